package ignore

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"conch.example/conch.git/internal/paths"
)

// OnDisk returns the tree at root, which is resolved. The ignore files of the
// folders above it hold too.
func OnDisk(root string) *Tree {
	top := topOf(root)
	global := sync.OnceValue(globalSettings)
	treeAt := func(dir string) *Tree {
		t := New(func(p string) []byte { return readRules(filepath.Join(dir, p)) })
		t.prefix, _ = paths.Prefix(top, dir)
		t.repository = func(sub string) *repository { return openRepository(filepath.Join(dir, sub), t.prefix+sub, global) }
		return t
	}
	t := treeAt(root)
	if t.prefix != "" {
		t.outer = *treeAt(top).scopeOf(parent(t.prefix))
	}
	// A folder that is asked for by name is wanted, though a rule above ignores it.
	for i, l := range t.outer.layers {
		if l.matcher != nil && l.matcher.Match(t.outer.repository.fold(t.prefix)) {
			t.outer.layers[i] = layer{}
		}
	}
	return t
}

// topOf returns the outermost folder whose ignore files speak for root: the top
// of its repository, or else the working folder if root lies in that.
func topOf(root string) string {
	for dir := root; ; dir = filepath.Dir(dir) {
		if _, _, ok := gitDirs(dir); ok {
			return dir
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	if wd, err := paths.Resolve("."); err == nil {
		if _, ok := paths.Within(wd, root); ok {
			return wd
		}
	}
	return root
}

// readRules returns nil for what is not a regular file: a pipe would block.
func readRules(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(path)
	// PowerShell's ">" writes UTF-16.
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data
}

// Withheld returns a function that reports whether a .conchignore keeps a file from
// models. It takes slash-separated paths from root, which is resolved, and is not
// safe for concurrent use.
func Withheld(root string) func(file string) bool {
	top := topOf(root)
	prefix, _ := paths.Prefix(top, root)
	t := New(func(p string) []byte {
		if path.Base(p) != fileNames[conchLayer] {
			return nil
		}
		return readRules(filepath.Join(top, p))
	})
	// Of the repository, only whether it ignores letter case counts here.
	t.outer.repository = openRepository(top, "", func() map[string]string { return nil })
	return func(file string) bool {
		for step := range Steps(prefix + file) {
			if t.Rule(step) != "" {
				return true
			}
		}
		return false
	}
}

// WithheldInDiff returns a function that reports whether a .conchignore names a
// path from a diff's header. Git writes such paths from the top of the repository,
// and other programs from the working folder, dir, so both are tried. Nothing is read
// before the first call, and the function is safe for concurrent use.
func WithheldInDiff(dir string) func(file string) bool {
	var mu sync.Mutex
	judges := sync.OnceValue(func() []func(string) bool {
		wd, err := paths.Resolve(dir)
		if err != nil {
			return nil
		}
		return []func(string) bool{Withheld(topOf(wd)), Withheld(wd)}
	})
	return func(file string) bool {
		file = path.Clean(file)
		if !filepath.IsLocal(file) || file == "." {
			return false
		}
		mu.Lock()
		defer mu.Unlock()
		return slices.ContainsFunc(judges(), func(withheld func(string) bool) bool { return withheld(file) })
	}
}
