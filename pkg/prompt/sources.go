package prompt

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"conch.example/conch.git/internal/filekind"
	"conch.example/conch.git/internal/ignore"
	"conch.example/conch.git/internal/paths"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/names"
	"conch.example/conch.git/pkg/walk"
)

// Input is one attachment. [Sources.Inputs] makes them from paths. For other
// bytes, set its Name and its Open, a func() (io.ReadCloser, error). Its Place picks
// a part, as after "#", and its NoRedact leaves secrets in.
type Input = reading.Input

// Sources is what a person names on a command line.
type Sources struct {
	// Args holds files, which may end in #PLACE, folders, web addresses, and "-"
	// for Stdin.
	Args      []string
	Recursive bool      // walk folders, which are refused otherwise
	FilesFrom string    // a file that lists paths, or "-" for Stdin
	Null      bool      // that list's paths end in NUL, not in a line end
	Diff      string    // a git revision: the changes since then, and the files that they touch
	Stdin     io.Reader // os.Stdin if nil
	StdinName string    // "stdin" if empty
	Tree      bool      // start with a tree of the names
	NoRedact  bool
	Walk      walk.Options
}

type gatherer struct {
	Sources
	namer   *paths.Namer
	ignored func(path string) bool // says whose hunks a diff loses
	named   []Input
	folders []folder
	seen    map[string]bool // by resolved path
}

type folder struct{ path, resolved, name string }

// Inputs returns the named files in their order, then the listed ones, and then
// those found in folders. A file comes once, however often it is named.
//
// All that is named is checked first, so a mistake fails the run before it has
// printed or sent anything. A pipe's input can be opened only once; the sequence
// itself may be read again.
func (s Sources) Inputs(ctx context.Context) (iter.Seq[Input], error) {
	if s.Stdin == nil {
		s.Stdin = os.Stdin
	}
	g := &gatherer{Sources: s, namer: paths.NewNamer(s.Args), seen: map[string]bool{}}
	if !s.Walk.NoIgnore {
		g.ignored = ignore.WithheldInDiff(".")
	}
	if s.FilesFrom == "-" && slices.Contains(s.Args, "-") {
		return nil, errors.New("standard input can't be both an attachment and the list of files")
	}
	for _, arg := range s.Args {
		if err := g.argument(ctx, arg); err != nil {
			return nil, err
		}
	}
	if s.Diff != "" {
		if err := g.changes(ctx); err != nil {
			return nil, err
		}
	}
	if s.FilesFrom != "" {
		if err := g.list(); err != nil {
			return nil, err
		}
	}
	if s.Tree {
		all := slices.Collect(g.all)
		return slices.Values(append(tree(all), all...)), nil
	}
	return g.all, nil
}

func (g *gatherer) all(yield func(Input) bool) {
	unique := reading.UniqueNames{Taken: func(name string) bool {
		_, err := os.Lstat(name)
		return err == nil
	}}
	for _, in := range g.named {
		if in.Place == "" {
			in.Name = unique.Name(in.Name)
		}
		in.Name, in.NoRedact, in.Ignored = names.Path(in.Name), g.NoRedact, g.ignored
		if !yield(in) {
			return
		}
	}
	found := map[string]bool{}
	for _, f := range g.folders {
		for e := range walk.Folder(f.path, g.Walk) {
			path := filepath.Join(f.resolved, e.Path)
			if g.seen[path] || found[path] {
				continue
			}
			if len(g.folders) > 1 && e.Reason == "" {
				found[path] = true
			}
			in := g.file(path, unique.Name(strings.TrimPrefix(f.name+"/"+e.Path, "./")))
			in.Found, in.LeftOut, in.Detail = true, e.Reason, e.Detail
			if strings.HasSuffix(e.Path, "/") {
				in.Name += "/"
			}
			if !yield(in) {
				return
			}
		}
	}
}

func (g *gatherer) file(path, name string) Input {
	return Input{Name: name, Path: path, NoRedact: g.NoRedact, Ignored: g.ignored, Open: func() (io.ReadCloser, error) {
		// Should a pipe have taken the file's place, this does not wait for a writer.
		return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}}
}

func (g *gatherer) argument(ctx context.Context, arg string) error {
	if arg == "-" {
		if !g.once("-") {
			return nil
		}
		return g.pipe(io.NopCloser(g.Stdin), "standard input", cmp.Or(g.StdinName, "stdin"))
	}
	if isWebAddress(arg) {
		return g.fetch(ctx, arg)
	}
	path, place := splitPlace(arg)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return &reading.InputError{Name: arg, Err: err}
	case info.IsDir() && !g.Recursive:
		return &reading.InputError{Name: arg, Err: reading.ErrFolder}
	case info.IsDir() || info.Mode().IsRegular():
		link, _ := os.Lstat(path)
		return g.add(path, info, Input{Path: g.namer.Resolve(path, link), Place: place})
	case !g.once(arg):
		return nil
	}
	f, err := os.Open(arg)
	if err != nil {
		return &reading.InputError{Name: arg, Err: err}
	}
	return g.pipe(f, arg, g.namer.Name(arg))
}

// splitPlace takes "report.pdf#3" apart, unless a file has that very name.
func splitPlace(arg string) (path, place string) {
	if _, err := os.Lstat(arg); err == nil {
		return arg, ""
	}
	for i := strings.LastIndexByte(arg, '#'); i > 0; i = strings.LastIndexByte(arg[:i], '#') {
		if info, err := os.Stat(arg[:i]); err == nil && info.Mode().IsRegular() {
			return arg[:i], arg[i+1:]
		}
	}
	return arg, ""
}

// once reports whether this is the first time that it sees key.
func (g *gatherer) once(key string) bool {
	seen := g.seen[key]
	g.seen[key] = true
	return !seen
}

// add adds a regular file or a folder. How holds its resolved path, and what else
// is known of it already.
func (g *gatherer) add(path string, info fs.FileInfo, how Input) error {
	key := how.Path
	if how.Place != "" {
		key += "#" + how.Place
	}
	if !g.once(key) {
		return nil
	}
	// A file of which the person picked a part is not sent whole by a list or a folder.
	g.seen[how.Path] = true

	in := g.file(how.Path, g.namer.Name(path))
	in.Place, in.Listed, in.Changed, in.LeftOut = how.Place, how.Listed, how.Changed, how.LeftOut
	in.Credential = !how.Listed && filekind.IsCredential(filepath.ToSlash(how.Path))
	if in.LeftOut == "" && paths.IsOneOf(info, g.Walk.Output) {
		in.LeftOut = walk.Output
	}
	if in.LeftOut == "" {
		f, err := in.Open()
		if err != nil {
			return &reading.InputError{Name: path, Listed: how.Listed, Err: err}
		}
		_ = f.Close()
	}
	if info.IsDir() && how.LeftOut == "" {
		delete(g.seen, how.Path)
		g.folders = append(g.folders, folder{path, how.Path, g.namer.Name(path)})
		return nil
	}
	g.named = append(g.named, in)
	return nil
}

// pipe adds a stream, once it has shown that it is not empty.
func (g *gatherer) pipe(r io.ReadCloser, what, name string) error {
	buffered := bufio.NewReaderSize(r, 16)
	_, err := buffered.Peek(1)
	if err == io.EOF {
		err = reading.ErrEmpty
	}
	if err != nil {
		return &reading.InputError{Name: what, Err: err}
	}
	g.named = append(g.named, Input{Name: name, Open: func() (io.ReadCloser, error) {
		return struct {
			io.Reader
			io.Closer
		}{buffered, r}, nil
	}})
	return nil
}
