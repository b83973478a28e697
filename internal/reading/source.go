package reading

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"sync"

	"conch.example/conch.git/internal/scan"
)

// chunkSize is small enough for a chunk to stay in the processor's cache while
// each step passes over it.
const chunkSize = 256 << 10

var chunkPool = sync.Pool{New: func() any { return new([chunkSize]byte) }}

var errTooLarge = errors.New("too large to hold in memory")

// source reads an input in chunks that depend on its bytes alone, not on how
// they arrive.
type source struct {
	closer  io.Closer
	at      *io.SectionReader // the whole input, if it can be read again
	r       io.Reader
	buf     *[chunkSize]byte
	from    int // buf[from:to] has not been handed out
	to      int
	eof     bool
	started bool // a chunk has been handed out
	// brokeOff says why a packed file ended early. What came before that is good.
	brokeOff error
}

// open opens an input and reads its first chunk.
func open(in Input) (*source, error) {
	rc, err := in.Open()
	if err != nil {
		return nil, err
	}
	size := sizeOf(rc)
	if size == 0 {
		return newSource(rc, rc)
	}
	at := io.NewSectionReader(steadyFile{rc.(io.ReaderAt), in.Name, size}, 0, size)
	s, err := newSource(rc, io.NewSectionReader(at, 0, size))
	if err == nil {
		s.at = at
	}
	return s, err
}

func newSource(closer io.Closer, r io.Reader) (*source, error) {
	s := &source{closer: closer, r: r, buf: chunkPool.Get().(*[chunkSize]byte)}
	if err := s.fill(); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// steadyFile fails where a file has shrunk, which would otherwise pass for its end.
type steadyFile struct {
	file io.ReaderAt
	name string
	size int64
}

func (f steadyFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.file.ReadAt(p, offset)
	// The files of /sys end sooner than their size says, but keep that size.
	if err == io.EOF && offset+int64(n) < f.size && sizeOf(f.file) != f.size {
		err = &fs.PathError{Op: "read", Path: f.name, Err: errRewritten}
	}
	return n, err
}

// sizeOf returns the size of what can be read in place, and else 0. That is the
// size that files such as those of /proc claim, too.
func sizeOf(r any) int64 {
	switch r := r.(type) {
	case interface {
		io.ReaderAt
		Stat() (fs.FileInfo, error)
	}:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	case interface {
		io.ReaderAt
		Size() int64
	}:
		return r.Size()
	}
	return 0
}

func (s *source) close() {
	_ = s.closer.Close()
	chunkPool.Put(s.buf)
}

func (s *source) buffered() []byte { return s.buf[s.from:s.to] }

func (s *source) fill() error {
	s.from, s.to = 0, copy(s.buf[:], s.buffered())
	// Not io.ReadFull, which takes a stream that broke off for one that ended.
	for !s.eof && s.to < chunkSize {
		n, err := s.r.Read(s.buf[s.to:])
		s.to += n
		s.eof = err != nil
		switch {
		case err == nil || err == io.EOF:
		case reasonOf(err) != "" && (s.to > 0 || s.started):
			s.brokeOff = err
		default:
			return err
		}
	}
	return nil
}

// chunks hands each chunk to use. A chunk ends at a line end where it can.
func (s *source) chunks(ctx context.Context, use func(chunk []byte, last bool) error) error {
	for {
		if err := cmp.Or(s.fill(), ctx.Err()); err != nil {
			return err
		}
		chunk := s.buffered()
		if !s.eof {
			chunk = wholeLines(chunk)
		}
		s.from += len(chunk)
		s.started = true
		if err := use(chunk, s.eof); err != nil || s.eof {
			return err
		}
	}
}

func wholeLines(full []byte) []byte {
	// Where there is none, a search from the start says so many times faster.
	if bytes.IndexByte(full[chunkSize/2:], '\n') >= 0 {
		return full[:bytes.LastIndexByte(full, '\n')+1]
	}
	return scan.WholeCharacters(full)
}

// rest hands over all that has not been handed out, as one stream.
func (s *source) rest() io.Reader {
	var r io.Reader = bytes.NewReader(bytes.Clone(s.buffered()))
	if !s.eof {
		r = io.MultiReader(r, s.r)
	}
	s.from, s.to, s.eof = 0, 0, false
	return r
}

// all reads the whole input, whose size may be known, into memory.
func (s *source) all(size int64) ([]byte, error) {
	if size > maxHeld {
		return nil, errTooLarge
	}
	var data bytes.Buffer
	data.Grow(int(max(size, 0)) + bytes.MinRead)
	if _, err := data.ReadFrom(io.LimitReader(s.rest(), maxHeld+1)); err != nil {
		return nil, err
	}
	if data.Len() > maxHeld {
		return nil, errTooLarge
	}
	return data.Bytes(), s.brokeOff
}

// OpenBytes returns an [Input.Open] for bytes that are in memory.
func OpenBytes(data []byte) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) { return heldBytes{bytes.NewReader(data)}, nil }
}

type heldBytes struct{ *bytes.Reader }

func (heldBytes) Close() error { return nil }
