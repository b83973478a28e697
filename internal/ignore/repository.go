package ignore

import (
	"bytes"
	"context"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// repository is what git's own files say about a work tree. They are read here,
// and not by git, which would run the programs that a repository's settings name.
type repository struct {
	dir        string // of its top, as in patterns
	excludes   []patterns
	ignoreCase bool
	tracked    func() []string // sorted; in small letters with ignoreCase
}

// openRepository returns nil unless top is the top of a repository.
func openRepository(top, dir string, global func() map[string]string) *repository {
	own, common, ok := gitDirs(top)
	if !ok {
		return nil
	}
	excludes := globalExcludes(global()["core.excludesfile"])
	r := &repository{dir: dir, excludes: []patterns{
		{readRules(excludes), dir, excludes},
		{readRules(filepath.Join(common, "info", "exclude")), dir, dir + ".git/info/exclude"},
	}}
	settings := readSettings(readRules(filepath.Join(common, "config")))
	for _, s := range []map[string]string{global(), settings} {
		if value, ok := s["core.ignorecase"]; ok {
			r.ignoreCase = slices.Contains([]string{"", "true", "yes", "on", "1"}, strings.ToLower(value))
		}
	}
	hashSize := 20
	if settings["extensions.objectformat"] == "sha256" {
		hashSize = 32
	}
	r.tracked = sync.OnceValue(func() []string {
		paths := indexPaths(readRules(filepath.Join(own, "index")), hashSize)
		for i := range paths {
			paths[i] = r.fold(paths[i])
		}
		slices.Sort(paths)
		return paths
	})
	return r
}

// fold returns a path or a pattern in the form in which it is matched. r may be nil.
func (r *repository) fold(s string) string {
	if r == nil || !r.ignoreCase {
		return s
	}
	return strings.ToLower(s)
}

// tracks reports whether git tracks a file, or anything in a folder, whose path
// ends in a slash. r may be nil.
func (r *repository) tracks(path string) bool {
	if r == nil {
		return false
	}
	path, paths := r.fold(strings.TrimPrefix(path, r.dir)), r.tracked()
	bare, isDir := strings.CutSuffix(path, "/")
	// A submodule is a folder that is listed as a file is.
	if _, found := slices.BinarySearch(paths, bare); found || !isDir {
		return found
	}
	i, _ := slices.BinarySearch(paths, path)
	return i < len(paths) && strings.HasPrefix(paths[i], path)
}

// indexPaths returns the paths in git's index, of version 2, 3 or 4, up to any damage.
func indexPaths(index []byte, hashSize int) []string {
	const headerSize, statSize, extended = 12, 40, 0x40
	if len(index) < headerSize || string(index[:4]) != "DIRC" {
		return nil
	}
	version, count := binary.BigEndian.Uint32(index[4:]), binary.BigEndian.Uint32(index[8:])
	var paths []string
	path, rest := "", index[headerSize:]
	for fixed := statSize + hashSize + 2; count > 0 && len(rest) > fixed+2; count-- {
		at, kept := fixed, 0
		if rest[fixed-2]&extended != 0 {
			at += 2
		}
		if version == 4 {
			// A path is given as how much to take off the one before, and what to add.
			drop := int(rest[at] & 0x7f)
			for ; rest[at]&0x80 != 0 && at+1 < len(rest) && drop <= len(path); at++ {
				drop = (drop+1)<<7 | int(rest[at+1]&0x7f)
			}
			at, kept = at+1, len(path)-drop
		}
		size := bytes.IndexByte(rest[at:], 0)
		if size < 0 || kept < 0 || kept+size > maxPath {
			break
		}
		path = path[:kept] + string(rest[at:at+size])
		paths = append(paths, path)
		end := at + size + 1
		if version != 4 {
			end = (end + 7) &^ 7
		}
		rest = rest[min(end, len(rest)):]
	}
	return paths
}

const maxPath = 4096

// readSettings returns the plain settings in one of git's files, as "section.name".
func readSettings(data []byte) map[string]string {
	settings, section := map[string]string{}, ""
	for line := range strings.Lines(strings.ToLower(string(data))) {
		line, _, _ = strings.Cut(strings.ReplaceAll(line, ";", "#"), "#")
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok {
			section, line, _ = strings.Cut(name, "]")
		}
		name, value, _ := strings.Cut(line, "=")
		settings[section+"."+strings.TrimSpace(name)] = strings.Trim(value, " \t\r\n\"")
	}
	return settings
}

// globalSettings returns the person's own settings for git, or none without git.
func globalSettings() map[string]string {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, "git", "config", "--global", "--includes", "--list", "-z").Output()
	settings := map[string]string{}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		name, value, _ := strings.Cut(entry, "\n")
		settings[name] = value
	}
	return settings
}

// globalExcludes returns the path of the person's own ignore file.
func globalExcludes(setting string) string {
	home, _ := os.UserHomeDir()
	switch xdg := os.Getenv("XDG_CONFIG_HOME"); {
	case strings.HasPrefix(setting, "~/"):
		return filepath.Join(home, setting[len("~/"):])
	case setting != "":
		return setting
	case xdg != "":
		return filepath.Join(xdg, "git", "ignore")
	case home != "":
		return filepath.Join(home, ".config", "git", "ignore")
	}
	return ""
}

// gitDirs returns the folders with git's data, if dir is a repository's top: that
// of its work tree, and the one that all its work trees share. In a submodule or a
// linked work tree, ".git" is a file that points there.
func gitDirs(dir string) (own, common string, ok bool) {
	own = filepath.Join(dir, ".git")
	info, err := os.Stat(own)
	if err != nil || info.IsDir() {
		return own, own, err == nil
	}
	follow := func(from string, pointer []byte) string {
		to := string(bytes.TrimSpace(bytes.TrimPrefix(pointer, []byte("gitdir:"))))
		if filepath.IsAbs(to) {
			return to
		}
		return filepath.Join(from, to)
	}
	own = follow(dir, readRules(own))
	return own, follow(own, readRules(filepath.Join(own, "commondir"))), true
}
