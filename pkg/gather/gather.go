// Package gather turns what a person names on a command line into inputs: files,
// folders, pipes and lists of files.
//
// [Inputs] checks all that is named before anything is read, so a mistake fails
// the run before it has printed or sent anything.
package gather

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"conch.example/conch.git/pkg/names"
	"conch.example/conch.git/pkg/prepare"
	"conch.example/conch.git/pkg/walk"
)

// Options says what to gather.
type Options struct {
	Args      []string // files, folders, and "-" for Stdin
	Recursive bool     // walk folders, which are refused otherwise
	FilesFrom string   // a file that lists paths, or "-" for Stdin
	Null      bool     // that list's paths end in NUL, not in a line end
	Stdin     io.Reader
	StdinName string // "stdin" if empty
	Tree      bool   // start with a tree of the names
	NoRedact  bool
	Walk      walk.Options
}

// Error is something named that can't be attached.
type Error struct {
	Err    error
	Advice string
	Usage  bool // the command line is wrong, whatever is on disk
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Hint says what to do next.
func (e *Error) Hint() string { return e.Advice }

type gatherer struct {
	opt     Options
	namer   *namer
	named   []prepare.Input
	folders []folder
	seen    map[string]bool // by resolved path
}

type folder struct{ path, resolved, name string }

// Inputs returns the named files in their order, and then those found in
// folders. A file comes once, however often it is named. A pipe's input can be
// opened only once; the sequence itself may be read again.
func Inputs(opt Options) (iter.Seq[prepare.Input], error) {
	g := &gatherer{opt: opt, namer: newNamer(opt.Args), seen: map[string]bool{}}
	if opt.FilesFrom == "-" && slices.Contains(opt.Args, "-") {
		return nil, &Error{errors.New("standard input can't be both an attachment and the list of files"), "put the list in a file", true}
	}
	for _, arg := range opt.Args {
		if err := g.argument(arg); err != nil {
			return nil, err
		}
	}
	if opt.FilesFrom != "" {
		if err := g.list(); err != nil {
			return nil, err
		}
	}
	if opt.Tree {
		all := slices.Collect(g.all)
		return slices.Values(append(tree(all), all...)), nil
	}
	return g.all, nil
}

func (g *gatherer) all(yield func(prepare.Input) bool) {
	for _, in := range g.named {
		if !yield(in) {
			return
		}
	}
	found := map[string]bool{}
	for _, f := range g.folders {
		for e := range walk.Folder(f.path, g.opt.Walk) {
			path := filepath.Join(f.resolved, e.Path)
			if g.seen[path] || found[path] {
				continue
			}
			if len(g.folders) > 1 && e.Reason == "" {
				found[path] = true
			}
			in := g.file(path, names.Path(f.name+"/"+e.Path))
			if in.Found, in.LeftOut, in.Detail = true, e.Reason, e.Detail; strings.HasSuffix(e.Path, "/") {
				in.Name += "/"
			}
			if !yield(in) {
				return
			}
		}
	}
}

func (g *gatherer) file(path, name string) prepare.Input {
	return prepare.Input{Name: name, Path: path, NoRedact: g.opt.NoRedact, Open: func() (io.ReadCloser, error) {
		// Should a pipe have taken the file's place, this does not wait for a writer.
		return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}}
}

func (g *gatherer) argument(arg string) error {
	if arg == "-" {
		if g.once("-") {
			return g.pipe(io.NopCloser(g.opt.Stdin), "standard input", names.Path(cmp.Or(g.opt.StdinName, "stdin")))
		}
		return nil
	}
	info, err := os.Stat(arg)
	switch {
	case err != nil:
		return Unreadable(arg, err)
	case info.IsDir() && !g.opt.Recursive:
		return &Error{fmt.Errorf("%s is a folder", arg), "pass -r to attach the files in it", true}
	case info.IsDir() || info.Mode().IsRegular():
		link, _ := os.Lstat(arg)
		return g.add(arg, g.namer.resolve(arg, link), info, "")
	case !g.once(arg):
		return nil
	}
	f, err := os.Open(arg)
	if err != nil {
		return Unreadable(arg, err)
	}
	return g.pipe(f, arg, g.namer.name(arg))
}

// once reports whether this is the first time that it sees key.
func (g *gatherer) once(key string) bool {
	seen := g.seen[key]
	g.seen[key] = true
	return !seen
}

// add adds a regular file or a folder, unless there is a reason to leave it out.
func (g *gatherer) add(path, resolved string, info fs.FileInfo, reason walk.Reason) error {
	if !g.once(resolved) {
		return nil
	}
	in := g.file(resolved, g.namer.name(path))
	if in.LeftOut = reason; reason == "" && g.opt.Walk.IsOutput(info) {
		in.LeftOut = walk.Output
	}
	if in.LeftOut == "" {
		f, err := in.Open()
		if err != nil {
			return Unreadable(path, err)
		}
		_ = f.Close()
	}
	if info.IsDir() && reason == "" {
		delete(g.seen, resolved)
		g.folders = append(g.folders, folder{path, resolved, g.namer.folder(path)})
		return nil
	}
	g.named = append(g.named, in)
	return nil
}

// pipe adds a stream, once it has shown that it is not empty.
func (g *gatherer) pipe(r io.ReadCloser, what, name string) error {
	buffered := bufio.NewReaderSize(r, 16)
	if _, err := buffered.Peek(1); err == io.EOF {
		return Empty(what)
	} else if err != nil {
		return Unreadable(what, err)
	}
	g.named = append(g.named, prepare.Input{Name: name, NoRedact: g.opt.NoRedact, Open: func() (io.ReadCloser, error) {
		return struct {
			io.Reader
			io.Closer
		}{buffered, r}, nil
	}})
	return nil
}

// Empty returns the error for a pipe that nothing came through.
func Empty(what string) *Error {
	return &Error{Err: fmt.Errorf("%s is empty", what), Advice: "name a file, or pipe something in; 2>&1 pipes a command's errors too"}
}

// Unreadable returns the error for a named file that can't be opened or read.
func Unreadable(path string, err error) *Error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	advice := "check the path"
	switch {
	case errors.Is(err, fs.ErrPermission):
		advice = "check its permissions"
	case errors.Is(err, fs.ErrNotExist) && strings.Contains(path, "*"):
		advice = "arguments are paths; to match a pattern, pass -r FOLDER --include PATTERN"
	case errors.Is(err, fs.ErrNotExist) && strings.Contains(path, " ") && !strings.ContainsAny(path, "/."):
		advice = "check the path; if these are your own words, put -m before them"
	}
	return &Error{Err: fmt.Errorf("%s: %w", path, err), Advice: advice}
}
