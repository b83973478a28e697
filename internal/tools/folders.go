package tools

import (
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"conch.example/conch.git/internal/filekind"
	"conch.example/conch.git/internal/ignore"
	"conch.example/conch.git/internal/paths"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/walk"
)

// folders finds under some roots. It walks them anew for each path, so that the
// files and the ignore rules are those of that moment.
type folders struct {
	roots []root
	cache *memoryCache
}

type root struct {
	*os.Root
	given, resolved string // both absolute
	// name starts the names of its files, if there are several roots.
	name string
	// ignored reports whether a diff's hunks for a path must be dropped.
	ignored func(path string) bool
}

func openFolders(paths []string) (*folders, error) {
	f := &folders{cache: &memoryCache{entries: map[string][]byte{}, onlyPages: map[string]bool{}}}
	for _, p := range paths {
		if err := f.add(p, len(paths) > 1); err != nil {
			f.close()
			return nil, err
		}
	}
	return f, nil
}

func (f *folders) add(dir string, named bool) error {
	given, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	resolved, err := paths.Resolve(dir)
	if err != nil {
		return err
	}
	if filekind.IsCredential(filepath.ToSlash(resolved) + "/") {
		return fmt.Errorf("%s holds credentials", dir)
	}
	opened, err := os.OpenRoot(resolved)
	if err != nil {
		return err
	}
	r := root{Root: opened, given: given, resolved: resolved, ignored: ignore.WithheldInDiff(resolved)}
	if named {
		base := strings.Trim(filepath.Base(given), `/\`)
		r.name = base
		for n := 2; r.name == "" || slices.ContainsFunc(f.roots, func(other root) bool { return other.name == r.name }); n++ {
			r.name = fmt.Sprint(base, "-", n)
		}
	}
	f.roots = append(f.roots, r)
	return nil
}

func (f *folders) close() {
	for _, r := range f.roots {
		_ = r.Close()
	}
}

func (f *folders) describePath() string {
	if len(f.roots) == 1 {
		return "A file or folder under " + f.roots[0].given + ", relative to it or absolute."
	}
	return "A file or folder, absolute or starting with the name of one of these roots: " + f.list() + "."
}

func (f *folders) list() string {
	var all []string
	for _, r := range f.roots {
		all = append(all, strings.TrimSpace(r.name+" ("+r.given+")"))
	}
	return strings.Join(all, ", ")
}

func (f *folders) find(name string) (target, error) {
	clean := path.Clean(filepath.ToSlash(name))
	if clean == "." {
		all := target{folder: true}
		for _, r := range f.roots {
			t, _ := f.findIn(r, "") // Only a root with nothing in it fails.
			all.inputs = append(all.inputs, t.inputs...)
		}
		return all, nil
	}
	for _, r := range f.roots {
		if rel, ok := r.relative(clean); ok {
			return f.findIn(r, rel)
		}
	}
	return target{}, fmt.Errorf("%s: %w under the folders that can be read: %s", name, errNotFound, f.list())
}

// relative returns a clean path as seen from the root, if it lies there. The root's own is "".
func (r root) relative(name string) (rel string, ok bool) {
	switch {
	case filepath.IsAbs(name):
		rel, ok = paths.Within(r.given, name)
		if !ok {
			rel, ok = paths.Within(r.resolved, name)
		}
	case r.name == "":
		rel, ok = name, filepath.IsLocal(name)
	default:
		rel, ok = strings.TrimPrefix(strings.TrimPrefix(name, r.name), "/"), isUnder(name, r.name)
	}
	if rel == "." {
		rel = ""
	}
	return rel, ok
}

func (f *folders) findIn(r root, rel string) (target, error) {
	t := target{folder: true}
	for e := range walk.Folder(r.resolved, walk.Options{Only: rel}) {
		isNamed := isUnder(rel, strings.TrimSuffix(e.Path, "/"))
		switch {
		case isNamed && e.Reason != "":
			return target{}, fmt.Errorf("%s can't be read: a folder's rules leave out %s (%s)", path.Join(r.name, rel), e.Path, e.Reason)
		case isNamed:
			t = target{inputs: []source{f.source(r, e.Path, false)}}
			if e.Path != rel {
				t.inner = path.Join(r.name, rel)
			}
		case e.Reason == "" && (rel == "" || isUnder(e.Path, rel)):
			t.inputs = append(t.inputs, f.source(r, e.Path, true))
		}
	}
	if t.inputs == nil {
		return t, fmt.Errorf("%s: %w", path.Join(r.name, rel), errNotFound)
	}
	return t, nil
}

func (f *folders) source(r root, rel string, found bool) source {
	s := source{Input: prompt.Input{Name: path.Join(r.name, rel), Found: found, Ignored: r.ignored}}
	s.Open = func() (io.ReadCloser, error) {
		// Should a pipe have taken the file's place, this does not wait for a writer.
		return r.OpenFile(rel, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}
	// Most found files are plain text, which is quicker to read again than to look up.
	if found && !mayBeCached(rel) {
		return s
	}
	if info, err := r.Stat(rel); err == nil {
		s.key = fmt.Sprint(r.resolved, "/", rel, " ", info.Size(), " ", info.ModTime().UnixNano())
		s.Cache = f.cache.forFile(s.key)
	}
	return s
}
