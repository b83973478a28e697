// Package scratch keeps track of the files that a turn has outside Conch's
// home, so that they don't stay when its process is killed.
//
// A turn takes a path with [Take]. The file or folder there, and those whose
// names add an extension to it, go at [Place.Release], or else at a [Sweep].
package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"conch.example/conch.git/internal/filelock"
	"conch.example/conch.git/internal/paths"
)

const (
	prefix = "conch-turn-"
	// The lock is made before its files and removed after them.
	lockSuffix = ".lock"
)

// Path returns the path in dir for a name of letters and digits.
func Path(dir, name string) string { return filepath.Join(dir, prefix+name) }

// Place is a path that is taken.
type Place struct {
	Path string
	lock *os.File
}

// Take takes a path that [Path] gave, and first sweeps its folder. It makes
// nothing at the path itself. It fails with [fs.ErrExist] if another turn has it.
func Take(path string) (*Place, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	Sweep(filepath.Dir(path), false)
	for {
		f, err := os.OpenFile(path+lockSuffix, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return nil, err
		}
		if got, err := filelock.Take(f, f.Name(), os.Lstat); got || err != nil {
			return &Place{path, f}, nil //nolint:nilerr // Where there are no locks, a turn still runs, and nothing is swept.
		}
		// A sweep has taken the new lock for an abandoned one, and removes it.
		_ = f.Close()
		time.Sleep(50 * time.Millisecond)
	}
}

// Release removes the place's files. What won't go is left to a sweep.
func (p *Place) Release() { p.clear(false) }

// clear returns the paths of the files that went, or would.
func (p *Place) clear(dryRun bool) (removed []string) {
	dir, name := filepath.Split(p.Path)
	stuck := false
	for _, e := range entries(dir) {
		if stem, _, _ := strings.Cut(e.Name(), "."); stem != name || e.Name() == name+lockSuffix {
			continue
		}
		if path := filepath.Join(dir, e.Name()); dryRun || os.RemoveAll(path) == nil {
			removed = append(removed, path)
		} else {
			stuck = true
		}
	}
	if dryRun || stuck {
		_ = p.lock.Close()
		return removed
	}
	err := os.Remove(p.lock.Name())
	_ = p.lock.Close()
	if err != nil {
		_ = os.Remove(p.lock.Name()) // Windows removes no file that is open.
	}
	return removed
}

// CodexFolder returns Codex's own folder, where its turns keep their
// integrations, or "" if there is none.
func CodexFolder(getenv func(string) string) string {
	return paths.AgentFolder(getenv, "CODEX_HOME", ".codex")
}

// SweepAll sweeps every folder in which the engines keep a turn's files.
func SweepAll(getenv func(string) string, dryRun bool) []string {
	return append(Sweep(os.TempDir(), dryRun), Sweep(CodexFolder(getenv), dryRun)...)
}

// Sweep removes from dir the files of turns whose process has died, and returns
// their paths. With dryRun, it only returns them.
func Sweep(dir string, dryRun bool) (removed []string) {
	for _, e := range entries(dir) {
		path, ok := strings.CutSuffix(filepath.Join(dir, e.Name()), lockSuffix)
		if !ok || !e.Type().IsRegular() {
			continue
		}
		f, err := os.OpenFile(path+lockSuffix, os.O_RDWR, 0)
		if err != nil {
			continue // It has just gone, or is another user's.
		}
		if got, _ := filelock.Take(f, f.Name(), os.Lstat); got {
			removed = append(removed, (&Place{path, f}).clear(dryRun)...)
		} else {
			_ = f.Close()
		}
	}
	return removed
}

// entries lists what turns have in a folder, which need not exist.
func entries(dir string) (own []fs.DirEntry) {
	all, _ := os.ReadDir(dir)
	for _, e := range all {
		if strings.HasPrefix(e.Name(), prefix) {
			own = append(own, e)
		}
	}
	return own
}
