package tools

import (
	"bytes"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"conch.example/conch.git/internal/filekind"
	"conch.example/conch.git/internal/table"
)

// maxCached bounds what a server over folders remembers of their documents.
const maxCached = 128 << 20

func mayBeCached(name string) bool { return filekind.IsDocument(name) || table.CanQuery("", name) }

// memoryCache keeps what was extracted from files that no store holds. The oldest goes first.
type memoryCache struct {
	mutex   sync.Mutex
	entries map[string][]byte
	order   []string
	size    int
	// onlyPages holds the answers of readsOnlyPages, by file and place.
	onlyPages map[string]bool
}

// fileCache is one file's part of a memoryCache.
type fileCache struct {
	*memoryCache
	file string
}

func (m *memoryCache) forFile(key string) fileCache { return fileCache{m, key + "\x00"} }

// readsOnlyPages reports whether a PDF's pages are to be extracted by themselves,
// which saves seconds as long as nothing has extracted all of it. The answer for a
// place never changes, so that an offset counts in the same text.
func (c fileCache) readsOnlyPages(name, place string) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	isKept := slices.ContainsFunc(c.order, func(key string) bool { return strings.HasPrefix(key, c.file) })
	if !isKept && strings.EqualFold(path.Ext(name), ".pdf") {
		c.onlyPages[c.file+place] = true
	}
	return c.onlyPages[c.file+place]
}

type entry struct{ *bytes.Reader }

func (entry) Close() error { return nil }

// Get is part of an input's Cache.
func (c fileCache) Get(key string) (io.ReadSeekCloser, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	data, ok := c.entries[c.file+key]
	return entry{bytes.NewReader(data)}, ok
}

// Put is part of an input's Cache.
func (c fileCache) Put(key string, fill func(io.Writer) error) {
	var data boundedBuffer
	if fill(&data) != nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	key = c.file + key
	if _, ok := c.entries[key]; ok {
		return
	}
	c.entries[key], c.order, c.size = data, append(c.order, key), c.size+len(data)
	for c.size > maxCached {
		c.size -= len(c.entries[c.order[0]])
		delete(c.entries, c.order[0])
		c.order = slices.Delete(c.order, 0, 1)
	}
}

type boundedBuffer []byte

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if len(*b)+len(p) > maxCached/2 {
		return 0, errors.New("too large to keep")
	}
	*b = append(*b, p...)
	return len(p), nil
}
