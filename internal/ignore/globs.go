package ignore

import (
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// CheckGlobs reports a glob that can't be read.
func CheckGlobs(globs []string) error {
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a glob", glob)
		}
	}
	return nil
}

// Filtered reports whether a file or folder is left out by globs with "**". One
// without a slash matches a name at any depth, and one that matches a folder covers
// all that is in it. Further paths are other ways to write the first.
func Filtered(include, exclude []string, paths ...string) bool {
	isDir := strings.HasSuffix(paths[0], "/")
	return matches(exclude, paths) || len(include) > 0 && !isDir && !matches(include, paths)
}

func matches(globs, paths []string) bool {
	for _, glob := range globs {
		glob = strings.TrimSuffix(glob, "/")
		anywhere := !strings.Contains(glob, "/")
		glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
		for i, p := range paths {
			// The name of the walked folder itself is matched only as part of a path.
			if i > 0 && anywhere {
				break
			}
			for p := strings.TrimSuffix(p, "/"); p != "." && p != "/"; p = path.Dir(p) {
				if anywhere && doublestar.MatchUnvalidated(glob, path.Base(p)) || doublestar.MatchUnvalidated(glob, p) {
					return true
				}
			}
		}
	}
	return false
}
