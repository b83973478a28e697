package tools

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"sync"

	"conch.example/conch.git/internal/query"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/table"
)

// book holds the tables of one input.
type book struct {
	Sheets []*sheet
	Bytes  int64 // of text in them

	key    string
	tables []*query.Table
	kept   io.Closer // the file that their cells are read from, if any
}

// sheet is one table, with where it comes from.
type sheet struct {
	File, Title string
	Nth         int // among the tables of its sheet or file, from 0
	Table       *table.Table
}

func (b *book) cells() (tables []*table.Table) {
	for _, s := range b.Sheets {
		tables = append(tables, s.Table)
	}
	return tables
}

func (b *book) close() {
	if b.kept != nil {
		_ = b.kept.Close()
	}
}

// thisBuild tells one build of the program from another. Tables are kept masked,
// so a build with other masking rules must not use them. The file's size and time
// tell apart the builds of uncommitted changes, which have one version.
var thisBuild = sync.OnceValue(func() string {
	build, _ := debug.ReadBuildInfo()
	program, _ := os.Executable() // Stat then fails too.
	file, err := os.Stat(program)
	if err != nil {
		return rand.Text()
	}
	return fmt.Sprintln(build, file.Size(), file.ModTime().UnixNano())
})

// load returns the tables of an input, or of what a path names inside it. A book
// that is in memory or in the input's cache is not read again.
func (s *Set) load(ctx context.Context, src source, inner string) (*book, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	key := src.key + "\x00" + src.Place + "\x00" + inner
	if i := slices.IndexFunc(s.loaded, func(b *book) bool { return b.key == key }); i >= 0 && src.key != "" {
		b := s.loaded[i]
		s.loaded = append(slices.Delete(s.loaded, i, i+1), b)
		return b, nil
	}
	cache := src.Cache
	if _, inMemory := cache.(fileCache); inMemory {
		cache = nil
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", []any{thisBuild(), src.Name, src.Place, inner, src.NoRedact, src.Credential, s.opt.Encoding, s.opt.Members}))
	cacheKey := fmt.Sprintf("tables-%x", sum[:12])
	b := keptBook(cache, cacheKey)
	if b == nil {
		l := &loader{book: &book{}, inner: inner}
		if err := l.read(ctx, src.Input, s.opt); err != nil {
			return nil, err
		}
		b = l.book
		// A small table is quicker to read again than to keep.
		if cache != nil && !l.lossy && b.Bytes > 64<<10 {
			cache.Put(cacheKey, func(w io.Writer) error { return table.Save(w, b, b.cells()) })
		}
	}
	b.key = key
	for _, sheet := range b.Sheets {
		b.tables = append(b.tables, query.NewTable("", sheet.Table))
	}
	s.remember(b)
	return b, nil
}

// remember adds a book, and forgets the oldest once they are too much to hold.
// One that is forgotten may still be in use, so its file is left to the collector.
func (s *Set) remember(b *book) {
	s.loaded = append(s.loaded, b)
	size := int64(0)
	for i, other := range slices.Backward(s.loaded) {
		size += other.Bytes + 64<<10
		if size > table.MaxBytes/2 && other != b {
			s.loaded = slices.Delete(s.loaded, 0, i+1)
			return
		}
	}
}

func keptBook(cache reading.Cache, key string) *book {
	if cache == nil {
		return nil
	}
	entry, ok := cache.Get(key)
	if !ok {
		return nil
	}
	b := &book{kept: entry}
	size, err := entry.Seek(0, io.SeekEnd)
	file, ok := entry.(io.ReaderAt)
	if err != nil || !ok || table.Load(io.NewSectionReader(file, 0, size), b, b.cells) != nil {
		b.close()
		return nil
	}
	return b
}
