// Package paths says where a file really lies.
package paths

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Resolve returns a file's absolute path, with no link in it.
func Resolve(path string) (string, error) {
	// Links go first: "link/.." is not the folder that holds the link.
	path, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	wd, err := os.Getwd()
	if err == nil {
		wd, err = filepath.EvalSymlinks(wd)
	}
	return filepath.Join(wd, path), err
}

// Within returns path as seen from dir, with slashes, if it lies there.
func Within(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, path)
	rel = filepath.ToSlash(rel)
	return rel, err == nil && rel != ".." && !strings.HasPrefix(rel, "../")
}

// Prefix is [Within] for a folder: it returns what the paths of its files start
// with, which is empty or ends in a slash.
func Prefix(root, dir string) (string, bool) {
	rel, ok := Within(root, dir)
	if !ok || rel == "." {
		return "", ok
	}
	return rel + "/", true
}

// IsOneOf reports whether a file is among others, under whatever name.
func IsOneOf(file fs.FileInfo, others []fs.FileInfo) bool {
	return slices.ContainsFunc(others, func(other fs.FileInfo) bool { return os.SameFile(file, other) })
}
