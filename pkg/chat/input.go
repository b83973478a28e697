package chat

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/store"
)

// errNotAsSent says that the bytes which a message was made of can't be had again.
var errNotAsSent = errors.New("it has changed since it was sent, or was a pipe too long to keep")

// input is one file or pipe of an attachment. A folder has very many, so it is small.
type input struct {
	given prompt.Input
	// stored says that given reads from the store, and so has the same bytes each time.
	stored bool

	// The first reading sets the rest.
	mu      sync.Mutex
	opened  bool
	spent   bool   // it is a pipe that was too long to hold
	held    []byte // its bytes, if they are in memory
	file    fileStamp
	ignored []string // the files whose hunks a diff lost
}

// fileStamp says where a file lies, and how to tell that it is still what was sent.
// That of a pipe has no Path.
type fileStamp struct {
	Path     string `json:"path"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"` // in nanoseconds since 1970
}

func (f fileStamp) matches(info fs.FileInfo, err error) bool {
	return err == nil && info.Mode().IsRegular() && info.Size() == f.Size && info.ModTime().UnixNano() == f.Modified
}

// masking is what a file's first surroundings said about its secrets. Every later
// reading must follow it, though it has only the bytes.
type masking struct {
	Credential bool     `json:"credential,omitempty"`
	Ignored    []string `json:"ignored,omitempty"`
}

// origin is the record of an input that is not stored.
type origin struct {
	Name    string  `json:"name"`
	Place   string  `json:"place,omitempty"`
	Found   bool    `json:"found,omitempty"`
	Listed  bool    `json:"listed,omitempty"`
	Changed []int64 `json:"changed,omitempty"`
	fileStamp
	masking
}

func (in *input) origin() origin {
	g := in.given
	return origin{g.Name, g.Place, g.Found, g.Listed, g.Changed, in.file, masking{g.Credential, in.ignored}}
}

func (f origin) input(noRedact bool) *input {
	return &input{file: f.fileStamp, ignored: f.Ignored, given: prompt.Input{
		Name: f.Name, Path: f.Path, Place: f.Place, Found: f.Found, Listed: f.Listed, Changed: f.Changed,
		NoRedact: noRedact, Credential: f.Credential,
	}}
}

// first returns a new input for its first reading, which makes later ones possible.
// Up to the size that the store takes, a pipe's bytes are held in memory, and with
// hold a file's too.
func (in *input) first(ctx context.Context, hold bool) prompt.Input {
	if hold {
		in.given.Cache = new(pendingCache)
	}
	first := in.given
	first.Open = func() (io.ReadCloser, error) { return in.open(ctx, hold) }
	first.Ignored = in.noteIfIgnored
	return first
}

// later returns the input for any other reading.
func (in *input) later() prompt.Input {
	later := in.given
	later.Open, later.Ignored = in.reopen, nil
	if ignored := in.ignored; ignored != nil {
		later.Ignored = func(path string) bool { return slices.Contains(ignored, path) }
	}
	return later
}

func (in *input) noteIfIgnored(path string) bool {
	ignored := in.given.Ignored != nil && in.given.Ignored(path)
	in.mu.Lock()
	defer in.mu.Unlock()
	if ignored && !slices.Contains(in.ignored, path) {
		in.ignored = append(in.ignored, path)
	}
	return ignored
}

// reopen gives the same bytes as the first reading got, or an error.
func (in *input) reopen() (io.ReadCloser, error) {
	switch {
	case in.stored:
		return in.given.Open()
	case in.held != nil:
		return reading.OpenBytes(in.held)()
	case !in.file.matches(os.Stat(in.file.Path)):
		// It is looked at first, since opening a pipe that has taken its place would block.
		return nil, errNotAsSent
	}
	return os.Open(in.file.Path)
}

func (in *input) open(ctx context.Context, hold bool) (io.ReadCloser, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case in.opened && in.held == nil && in.file.Path != "":
		return in.given.Open()
	case in.opened:
		return in.reopen()
	}
	r, err := in.given.Open()
	if err != nil {
		return nil, err
	}
	in.opened = true
	info := regularInfo(r)
	if info == nil || in.given.Path == "" {
		return in.hold(abandonable(ctx, r))
	}
	path, _ := filepath.Abs(in.given.Path) // Without it, the file only can't be read again.
	in.file = fileStamp{path, info.Size(), info.ModTime().UnixNano()}
	if !hold || in.file.Size > store.MaxSize {
		return r, nil
	}
	return in.hold(r)
}

// hold reads r into memory, unless it turns out too long, and returns its bytes.
func (in *input) hold(r io.ReadCloser) (io.ReadCloser, error) {
	start := bytes.NewBuffer(make([]byte, 0, in.file.Size+bytes.MinRead))
	_, err := start.ReadFrom(io.LimitReader(r, store.MaxSize+1))
	if err == nil && start.Len() > store.MaxSize {
		in.spent = true
		return struct {
			io.Reader
			io.Closer
		}{io.MultiReader(start, r), r}, nil
	}
	_ = r.Close()
	if err != nil {
		return nil, err
	}
	in.held = start.Bytes()
	return in.reopen()
}

func regularInfo(r io.Reader) fs.FileInfo {
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return info
		}
	}
	return nil
}

// abandonable returns a reader that fails when ctx ends, though r is silent.
func abandonable(ctx context.Context, r io.ReadCloser) io.ReadCloser {
	out, in := io.Pipe()
	stop := context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		defer r.Close()
		defer stop()
		_, err := io.CopyBuffer(in, struct{ io.Reader }{r}, make([]byte, 256<<10))
		in.CloseWithError(err)
	}()
	return out
}
