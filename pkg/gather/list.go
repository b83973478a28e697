package gather

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"conch.example/conch.git/pkg/prepare"
	"conch.example/conch.git/pkg/walk"
)

// list adds the files of Options.FilesFrom. A program made the list, so what a
// person would not have meant to send is left out, as in a folder.
func (g *gatherer) list() error {
	paths, err := g.readList()
	if err != nil {
		return err
	}
	g.namer = newNamer(append(paths, g.opt.Args...))
	wd, _ := g.namer.resolveDir(".")
	withheld := walk.Withheld(wd)
	for _, path := range paths {
		info, err := os.Lstat(path)
		// Git puts a name with accents in quotes, with octal escapes.
		if unquoted, qerr := strconv.Unquote(path); err != nil && qerr == nil {
			path = unquoted
			info, err = os.Lstat(path)
		}
		if err != nil {
			e := Unreadable(path, err)
			if errors.Is(err, fs.ErrNotExist) {
				e.Advice = "check the list; 'git diff --name-only --diff-filter=d' leaves deleted files out"
			}
			return e
		}
		resolved := g.namer.resolve(path, info)
		if info.Mode()&fs.ModeSymlink != 0 {
			if info, err = os.Stat(path); err != nil {
				g.named = append(g.named, prepare.Input{Name: g.namer.name(path), LeftOut: walk.Link, Detail: "it leads nowhere"})
				continue
			}
		}
		if err := g.add(path, resolved, info, g.listRules(path, resolved, info, withheld)); err != nil {
			return err
		}
	}
	return nil
}

func (g *gatherer) listRules(path, resolved string, info fs.FileInfo, withheld func(string) string) walk.Reason {
	name, inside := g.namer.locate(path)
	wd, _ := g.namer.resolveDir(".")
	target, stays := walk.Within(wd, resolved)
	switch {
	case walk.IsCredential(name), walk.IsCredential(filepath.ToSlash(target)):
		return walk.Credential
	case inside && !stays:
		return walk.Link
	case !info.IsDir() && g.opt.Walk.Filters(name):
		return walk.Excluded
	case stays && target != "." && !g.opt.Walk.NoIgnore && withheld(target) != "":
		return walk.Ignored
	case !info.Mode().IsRegular() && (!info.IsDir() || !g.opt.Recursive):
		return walk.Special
	}
	return ""
}

func (g *gatherer) readList() ([]string, error) {
	var data []byte
	var err error
	if g.opt.FilesFrom == "-" {
		data, err = io.ReadAll(g.opt.Stdin)
	} else {
		data, err = os.ReadFile(g.opt.FilesFrom)
	}
	if err != nil {
		return nil, Unreadable(g.opt.FilesFrom, err)
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	ends := "\r\n"
	if g.opt.Null {
		ends = "\x00"
	} else if strings.Contains(string(data), "\x00") {
		return nil, &Error{errors.New("the list of files holds NUL bytes"), "pass -0 for a list from 'find -print0' or 'git ls-files -z'", true}
	}
	paths := strings.FieldsFunc(string(data), func(r rune) bool { return strings.ContainsRune(ends, r) })
	if len(paths) == 0 && len(g.opt.Args) == 0 {
		return nil, &Error{Err: errors.New("the list of files is empty"), Advice: "check the command that makes it"}
	}
	return paths, nil
}
