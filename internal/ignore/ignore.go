// Package ignore says which files a .gitignore, a .conchignore or a glob leaves out.
//
// [OnDisk] and [New] give the rules of a whole tree. [Withheld] gives those of
// .conchignore alone, which hold even for files that a program lists.
package ignore

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
)

// The two kinds of ignore file are judged apart, so that a nested .gitignore
// can't bring back what a .conchignore keeps from models.
const (
	gitLayer = iota
	conchLayer
)

var fileNames = [...]string{gitLayer: ".gitignore", conchLayer: ".conchignore"}

// IsFile reports whether a slash-separated path names an ignore file.
func IsFile(p string) bool { return slices.Contains(fileNames[:], path.Base(p)) }

// Tree holds the ignore files of one tree. Its paths have slashes, and a folder's
// ends in one. It is not safe for concurrent use.
type Tree struct {
	read func(path string) []byte
	// repository returns the repository whose top is dir, or nil.
	repository func(dir string) *repository
	prefix     string // of the tree's paths, as seen from the outermost ignore file
	outer      scope  // what holds above the tree
	scopes     map[string]*scope
}

// New returns the tree whose ignore files read returns. It returns nil for one that is not there.
func New(read func(path string) []byte) *Tree {
	return &Tree{read: read, scopes: map[string]*scope{}}
}

// Rule returns the rule that leaves a path out, as "file:line: pattern", or "".
// It does not judge the folders above the path.
func (t *Tree) Rule(p string) (rule string) {
	s := t.scopeOf(parent(p))
	for i, l := range s.layers {
		if l.matcher == nil {
			continue
		}
		m := l.matcher.MatchDetail(s.repository.fold(t.prefix + p))
		// Git's rules don't hold for what it tracks.
		if m.Ignored && (i != gitLayer || !s.repository.tracks(t.prefix+p)) {
			rule = fmt.Sprintf("%s:%d: %s", m.Source, m.Line, m.Pattern)
		}
	}
	return rule
}

// Steps yields the folders above a path, from the outermost, and then the path.
func Steps(p string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(p) {
			if (p[i] == '/' || i == len(p)-1) && !yield(p[:i+1]) {
				return
			}
		}
	}
}

func parent(p string) string {
	return p[:strings.LastIndexByte(strings.TrimSuffix(p, "/"), '/')+1]
}

// Enter reads a folder's ignore files. It is optional, and saves looking for
// those that the folder does not have.
func (t *Tree) Enter(dir string, has func(name string) bool) {
	s := t.outer
	if dir != "" {
		s = *t.scopeOf(parent(dir))
	}
	if t.repository != nil && has(".git") {
		s.startRepository(t.repository(dir))
	}
	for i, name := range fileNames {
		if !has(name) {
			continue
		}
		if data := t.read(dir + name); len(data) > 0 {
			s.layers[i] = s.layers[i].with(s.repository, patterns{data, t.prefix + dir, t.prefix + dir + name})
		}
	}
	t.scopes[dir] = &s
}

func (t *Tree) scopeOf(dir string) *scope {
	if t.scopes[dir] == nil {
		t.Enter(dir, func(string) bool { return true })
	}
	return t.scopes[dir]
}

// scope holds the rules of one folder.
type scope struct {
	layers     [len(fileNames)]layer
	repository *repository // that the folder lies in, or nil
}

// startRepository ends the git rules of an outer repository, as git does. Those of
// a .conchignore go on, but are matched the new repository's way. repo may be nil.
func (s *scope) startRepository(repo *repository) {
	if repo == nil {
		return
	}
	s.repository = repo
	s.layers[gitLayer] = layer{}.with(repo, repo.excludes...)
	if l := s.layers[conchLayer]; l.matcher != nil {
		s.layers[conchLayer] = l.with(repo)
	}
}

// patterns is an ignore file, and the folder that it speaks for.
type patterns struct {
	data        []byte
	dir, source string
}

type layer struct {
	files   []patterns
	matcher *gitignore.Matcher
}

func (l layer) with(r *repository, files ...patterns) layer {
	l = layer{slices.Concat(l.files, files), gitignore.New("")}
	for _, f := range l.files {
		l.matcher.AddPatternsWithSource([]byte(r.fold(string(f.data))), r.fold(strings.TrimSuffix(f.dir, "/")), f.source)
	}
	return l
}
