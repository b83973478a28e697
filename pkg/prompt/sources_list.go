package prompt

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"conch.example/conch.git/internal/filekind"
	"conch.example/conch.git/internal/ignore"
	"conch.example/conch.git/internal/paths"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/walk"
)

// list adds the files of Sources.FilesFrom.
func (g *gatherer) list() error {
	files, err := g.readList()
	if err != nil {
		return err
	}
	wd, _ := paths.Resolve(".")
	return g.addListed(wd, files, nil)
}

// addListed adds files that a program listed, with any changed lines by path.
// What a person would not have meant to send is left out, as in a walk of root.
func (g *gatherer) addListed(root string, files []string, changed map[string][]int64) error {
	g.namer = paths.NewNamer(append(files, g.Args...))
	withheld := ignore.Withheld(root)
	for _, path := range files {
		info, err := os.Lstat(path)
		// Git puts a name with accents in quotes, with octal escapes.
		if unquoted, qerr := strconv.Unquote(path); err != nil && qerr == nil {
			path = unquoted
			info, err = os.Lstat(path)
		}
		if err != nil {
			return &reading.InputError{Name: path, Listed: true, Err: err}
		}
		how := Input{Path: g.namer.Resolve(path, info), Listed: true, Changed: changed[path]}
		if info.Mode()&fs.ModeSymlink != 0 {
			info, err = os.Stat(path)
		}
		if err != nil {
			g.named = append(g.named, Input{Name: g.namer.Name(path), Listed: true, LeftOut: walk.Link, Detail: "it leads nowhere"})
			continue
		}
		how.LeftOut = g.listRules(root, path, how.Path, info, withheld)
		if err := g.add(path, info, how); err != nil {
			return err
		}
	}
	return nil
}

func (g *gatherer) listRules(root, path, resolved string, info fs.FileInfo, withheld func(string) bool) walk.Reason {
	name, inside := g.namer.Locate(path)
	if _, underRoot := paths.Within(root, path); underRoot {
		inside = true
	}
	target, stays := paths.Within(root, resolved)
	switch {
	case filekind.IsCredential(name), filekind.IsCredential(filepath.ToSlash(target)):
		return walk.Credential
	case inside && !stays:
		return walk.Link
	case !info.IsDir() && ignore.Filtered(g.Walk.Include, g.Walk.Exclude, name):
		return walk.Excluded
	case stays && target != "." && !g.Walk.NoIgnore && withheld(target):
		return walk.Ignored
	case !info.Mode().IsRegular() && (!info.IsDir() || !g.Recursive):
		return walk.Special
	}
	return ""
}

func (g *gatherer) readList() ([]string, error) {
	const name = "the list of files"
	var data []byte
	var err error
	if g.FilesFrom == "-" {
		data, err = io.ReadAll(g.Stdin)
	} else {
		data, err = os.ReadFile(g.FilesFrom)
	}
	if err != nil {
		return nil, &reading.InputError{Name: g.FilesFrom, Err: err}
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	ends := "\r\n"
	if g.Null {
		ends = "\x00"
	} else if strings.Contains(string(data), "\x00") {
		return nil, &reading.InputError{Name: name, Listed: true, Err: reading.ErrNULInList}
	}
	files := strings.FieldsFunc(string(data), func(r rune) bool { return strings.ContainsRune(ends, r) })
	if len(files) == 0 && len(g.Args) == 0 && g.Diff == "" {
		return nil, &reading.InputError{Name: name, Listed: true, Err: reading.ErrEmpty}
	}
	return files, nil
}
