package tools

import (
	"bytes"
	"errors"
	"io"
	"slices"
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
}

// fileCache is one file's part of a memoryCache.
type fileCache struct {
	*memoryCache
	file string
}

func (m *memoryCache) forFile(key string) fileCache { return fileCache{m, key + "\x00"} }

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
	if c.entries == nil {
		c.entries = map[string][]byte{}
	}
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
