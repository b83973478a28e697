// Package cfb reads and writes compound files, the small file system that holds
// a DOC, XLS, PPT or MSG. It follows [MS-CFB].
//
// A stream's sectors are looked up once, so a read at any offset costs one
// system call. A chain that loops ends early, and the streams together are never
// more than a few times as large as the file.
package cfb

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/raw"
)

// Signature starts every compound file.
const Signature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

const (
	headerSize     = 512
	headerFATSlots = 109
	entrySize      = 128
	miniSectorSize = 64
	// Streams below this size lie in the mini stream.
	miniCutoff = 4096
	// maxEntries leaves room for a message with some thousands of recipients.
	maxEntries = 200_000
	maxDepth   = 64

	fatSector  = 0xFFFFFFFD
	endOfChain = 0xFFFFFFFE
	none       = 0xFFFFFFFF

	kindStorage = 1
	kindStream  = 2
	kindRoot    = 5
)

var errStructure = errors.New("the compound file's tables are broken")

// An Entry is a stream, or a storage that holds more entries. The methods take
// nil for an entry that is not there.
type Entry struct {
	Name     string
	Children []*Entry

	byName    map[string]*Entry
	class     [16]byte
	isStorage bool
	size      int64
	start     uint32
	space     *space
	stream    *Stream
	err       error
}

// Open returns the root storage.
func Open(r io.ReaderAt, size int64) (*Entry, error) {
	header := make(raw.Bytes, headerSize)
	if _, err := r.ReadAt(header, 0); err != nil {
		return nil, err
	}
	shift := header.U16(30)
	if string(header[:8]) != Signature || shift != 9 && shift != 12 {
		return nil, errStructure
	}
	main := &space{data: r, size: size, sectorSize: 1 << shift, first: 1 << shift}
	main.readFAT(header)

	directory := main.wholeChain(header.U32(48), maxEntries*entrySize)
	if len(directory) < entrySize || raw.Bytes(directory).U8(66) != kindRoot {
		return nil, errStructure
	}
	t := tree{directory: directory, main: main, mini: &space{sectorSize: miniSectorSize}, seen: make([]bool, len(directory)/entrySize)}
	root := t.entry(0, 0)
	// Some writers leave the mini stream's size out, so its chain decides.
	miniStream := main.follow(root.start, size)
	t.mini.data, t.mini.size = miniStream, miniStream.Len()
	t.mini.next = sectorNumbers(nil, main.wholeChain(header.U32(60), miniStream.Len()/miniSectorSize*4+main.sectorSize))
	return root, nil
}

// A tree turns the directory into entries.
type tree struct {
	directory  raw.Bytes
	main, mini *space
	seen       []bool
}

func (t *tree) entry(id, depth int) *Entry {
	fields := t.directory.Slice(id*entrySize, entrySize)
	e := &Entry{
		Name:      fields.Slice(0, min(fields.U16(64), 64)).UTF16(),
		class:     [16]byte(fields[80:96]),
		isStorage: fields.U8(66) != kindStream,
		start:     uint32(fields.U32(116)),
		size:      int64(fields.U32(120)),
		space:     t.main,
	}
	if !e.isStorage {
		if e.size < miniCutoff {
			e.space = t.mini
		}
		return e
	}
	t.seen[id] = true
	if depth > maxDepth {
		e.err = errStructure
		return e
	}
	// The siblings form a binary tree, which some writers make a long list.
	for pending := []int{fields.U32(76)}; len(pending) > 0; pending = pending[1:] {
		sibling := pending[0]
		if sibling == none || sibling == 0 {
			continue
		}
		if sibling >= len(t.seen) || t.seen[sibling] {
			e.err = errStructure
			continue
		}
		t.seen[sibling] = true
		links := t.directory.From(sibling * entrySize)
		pending = append(pending, links.U32(68), links.U32(72))
		if kind := links.U8(66); kind != kindStorage && kind != kindStream {
			continue
		}
		child := t.entry(sibling, depth+1)
		e.Children, e.err = append(e.Children, child), cmp.Or(e.err, child.err)
	}
	return e
}

// Child returns the entry with this name in any case, or nil.
func (e *Entry) Child(name string) *Entry {
	if e == nil {
		return nil
	}
	if e.byName == nil {
		e.byName = make(map[string]*Entry, len(e.Children))
		for _, child := range e.Children {
			e.byName[strings.ToUpper(child.Name)] = child
		}
	}
	return e.byName[strings.ToUpper(name)]
}

// Err says whether entries below e are missing. The others are good.
func (e *Entry) Err() error { return e.err }

// Open returns the entry's bytes, which are none unless it is a stream.
func (e *Entry) Open() *Stream {
	if e == nil || e.isStorage {
		return &Stream{}
	}
	if e.stream == nil {
		e.stream = e.space.follow(e.start, e.size)
	}
	return e.stream
}
