// Package walk lists the files of a folder that are worth attaching.
//
// [Folder] walks one on disk. [Members] holds the same rules against paths
// from elsewhere, such as an archive's members.
package walk

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"conch.example/conch.git/internal/filekind"
	"conch.example/conch.git/internal/ignore"
	"conch.example/conch.git/internal/paths"
)

// Options adjusts the rules.
type Options struct {
	Hidden   bool // take hidden files too, but still no credentials
	NoIgnore bool // read no .gitignore or .conchignore
	// Include and Exclude hold globs with "**". One without a slash matches a
	// name at any depth, and one that matches a folder covers all that is in it.
	Include, Exclude []string
	// Output lists files that are being written, and must not be read.
	Output []fs.FileInfo
	// Only, if set, is the one file or folder to walk, as a slash-separated path
	// from the root. The rules of the folders above it hold all the same.
	Only string
}

// Reason says why a file or folder is left out. It reads well after a number.
type Reason string

// The reasons.
const (
	Ignored    Reason = "ignored"
	Excluded   Reason = "excluded"
	Hidden     Reason = "hidden"
	Credential Reason = "with credentials"
	Repository Reason = "of git's own"
	Link       Reason = "linked elsewhere"
	Special    Reason = "not a regular file"
	Unreadable Reason = "unreadable"
	Output     Reason = "being written"
)

// Entry is a file to attach, or a file or folder that is left out.
type Entry struct {
	Path   string // from the folder that was walked, with slashes; a folder's ends in one
	Reason Reason // why it is left out, or ""
	Detail string // the rule or the error behind the reason
}

// Folder walks root in the order of its names. It follows no link to a folder,
// and opens nothing but folders and ignore files.
func Folder(root string, opt Options) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		resolved, err := paths.Resolve(root)
		if err != nil {
			yield(Entry{Reason: Unreadable, Detail: cause(err)})
			return
		}
		w := walker{root: resolved, yield: yield}
		w.opt, w.top, w.shown = opt, filepath.Base(resolved)+"/", shownFrom(resolved)
		if !opt.NoIgnore {
			w.ignored = ignore.OnDisk(resolved)
		}
		w.folder("")
	}
}

// Members returns a function that judges a file of another tree, such as an archive,
// and the folders above it. It is not safe for concurrent use. All paths have
// slashes. read returns an ignore file of the tree, or nil if there is none.
func Members(opt Options, read func(path string) []byte) func(file string) Entry {
	r := rules{opt: opt, ignored: ignore.New(read)}
	return r.judgeSteps
}

// rules judges the paths of one tree.
type rules struct {
	opt     Options
	ignored *ignore.Tree // not used with NoIgnore
	top     string       // the name of the tree's own folder, with a slash
	shown   string       // what the tree's paths start with, as the person sees them
}

// judge looks at the last segment of a path, which ends in a slash for a folder.
func (r *rules) judge(p string) Entry {
	name := path.Base(p)
	e := Entry{Path: p}
	switch {
	case name == ".git":
		e.Reason = Repository
	case filekind.IsCredential(r.top + p):
		e.Reason = Credential
	case name[0] == '.' && name != ".github" && !r.opt.Hidden:
		e.Reason = Hidden
	case len(r.opt.Include)+len(r.opt.Exclude) > 0 && ignore.Filtered(r.opt.Include, r.opt.Exclude, p, r.shown+p):
		e.Reason = Excluded
	case !r.opt.NoIgnore:
		e.Detail = r.ignored.Rule(p)
		if e.Detail != "" {
			e.Reason = Ignored
		}
	}
	return e
}

// judgeSteps judges a file and the folders above it.
func (r *rules) judgeSteps(file string) Entry {
	for step := range ignore.Steps(file) {
		if e := r.judge(step); e.Reason != "" {
			return e
		}
	}
	return Entry{Path: file}
}

// shownFrom returns the prefix that root's files have in the working folder.
func shownFrom(root string) string {
	if wd, err := paths.Resolve("."); err == nil {
		if prefix, ok := paths.Prefix(wd, root); ok {
			return prefix
		}
	}
	return filepath.Base(root) + "/"
}

type walker struct {
	rules
	root  string
	yield func(Entry) bool
}

// folder walks dir, which is empty or ends in a slash.
func (w *walker) folder(dir string) bool {
	entries, err := os.ReadDir(filepath.Join(w.root, dir))
	if err != nil {
		return w.yield(Entry{Path: dir, Reason: Unreadable, Detail: cause(err)})
	}
	if !w.opt.NoIgnore {
		w.ignored.Enter(dir, func(name string) bool {
			_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
			return found
		})
	}
	for _, d := range entries {
		path := dir + d.Name()
		if !w.opt.leadsTo(path) {
			continue
		}
		if d.IsDir() {
			path += "/"
		}
		e := w.judge(path)
		switch {
		case e.Reason != "":
		case d.IsDir():
			if !w.folder(path) {
				return false
			}
			continue
		case d.Type()&fs.ModeSymlink != 0:
			e.Reason, e.Detail = w.link(path)
		case !d.Type().IsRegular():
			e.Reason = Special
		}
		if e.Reason == "" && w.isOutput(path) {
			e.Reason = Output
		}
		if !w.yield(e) {
			return false
		}
	}
	return true
}

// leadsTo reports whether a path is Only, or lies above or below it.
func (o *Options) leadsTo(path string) bool {
	return o.Only == "" || strings.HasPrefix(path+"/", o.Only+"/") || strings.HasPrefix(o.Only, path+"/")
}

// link lets a link stand for a file only if that file could be attached itself.
func (w *walker) link(path string) (Reason, string) {
	target, err := filepath.EvalSymlinks(filepath.Join(w.root, path))
	if err != nil {
		return Link, "it leads nowhere"
	}
	rel, ok := paths.Within(w.root, target)
	if !ok {
		return Link, "it leads out of the folder"
	}
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() {
		return Link, "it leads to " + rel + ", which is not a file"
	}
	if e := w.judgeSteps(rel); e.Reason != "" {
		return e.Reason, "it leads to " + rel
	}
	return "", ""
}

func (w *walker) isOutput(path string) bool {
	if len(w.opt.Output) == 0 {
		return false
	}
	info, err := os.Stat(filepath.Join(w.root, path))
	return err == nil && paths.IsOneOf(info, w.opt.Output)
}

// cause returns an error's last clause, without the path.
func cause(err error) string {
	s := err.Error()
	return strings.TrimSpace(s[strings.LastIndexByte(s, ':')+1:])
}
