package paths

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Namer gives files the names that they are attached under. One under the working
// folder keeps its relative path. One elsewhere is named by its last segment, or
// by as many as tell it from the others.
type Namer struct {
	wd   string
	dirs map[string]string // resolved, by their paths as given
	// ends counts the paths that end in each run of segments.
	ends map[string]int
}

// NewNamer returns a Namer that tells these paths apart.
func NewNamer(paths []string) *Namer {
	n := &Namer{dirs: map[string]string{}, ends: map[string]int{}}
	n.wd, _ = os.Getwd()
	located := make([]string, len(paths))
	allInside := true
	for i, path := range paths {
		var inside bool
		located[i], inside = n.Locate(path)
		allInside = allInside && inside
	}
	if allInside {
		return n
	}
	slices.Sort(located)
	for _, p := range slices.Compact(located) {
		for _, end := range ends(p) {
			n.ends[end]++
		}
	}
	return n
}

// ends returns a path's last segment, its last two, and so on.
func ends(p string) []string {
	var out []string
	for i := len(p) - 1; i >= 0; i-- {
		if p[i] == '/' {
			out = append(out, p[i+1:])
		}
	}
	return append(out, p)
}

// Locate returns a path with slashes: relative if it lies under the working
// folder, and else absolute.
func (n *Namer) Locate(path string) (p string, inside bool) {
	abs := filepath.Clean(path)
	if !filepath.IsAbs(abs) {
		abs = filepath.Join(n.wd, abs)
	}
	if rel, ok := Within(n.wd, abs); ok {
		return rel, true
	}
	// The working folder may have another path, as /tmp has on a Mac.
	wd, _ := n.resolveDir(".")
	dir, _ := n.resolveDir(filepath.Dir(abs))
	if rel, ok := Within(wd, filepath.Join(dir, filepath.Base(abs))); ok && dir != "" {
		return rel, true
	}
	return filepath.ToSlash(abs), false
}

// Name returns a name before cleaning, which is "." for the working folder.
func (n *Namer) Name(path string) string {
	p, inside := n.Locate(path)
	if !inside {
		for _, end := range ends(p) {
			if n.ends[end] <= 1 {
				return end
			}
		}
	}
	return p
}

// Resolve is [Resolve], with what it learns of folders kept for a long list.
// Info is from os.Lstat. A file with no other path, such as a deleted one behind
// /dev/stdin, keeps the one it has.
func (n *Namer) Resolve(path string, info fs.FileInfo) string {
	dir, base := filepath.Split(path)
	if info != nil && info.Mode().IsRegular() {
		if dir, err := n.resolveDir(dir + "."); err == nil {
			return filepath.Join(dir, base)
		}
	} else if resolved, err := Resolve(path); err == nil {
		return resolved
	}
	return path
}

func (n *Namer) resolveDir(dir string) (string, error) {
	if resolved, ok := n.dirs[dir]; ok {
		return resolved, nil
	}
	resolved, err := Resolve(dir)
	if err == nil {
		n.dirs[dir] = resolved
	}
	return resolved, err
}
