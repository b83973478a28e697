package tools

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/redact"
)

// A finder decides what a path may reach.
type finder interface {
	// find returns what a path without a place names. The empty path names all.
	find(path string) (target, error)
	describePath() string
	close()
}

// target is what a path names.
type target struct {
	inputs []source
	// folder says that the path names all of the inputs. Otherwise they have one name.
	folder bool
	// inner is the full name of a file or folder inside the input, if the path leads into it.
	inner string
	place string
}

// source is an input, with a key that changes when its content does.
type source struct {
	prompt.Input
	key string
}

var errNotFound = errors.New("there is no such file")

// resolve takes a path apart. As on the command line, a file whose name holds a
// "#" wins over a place.
func (c *call) resolve() (target, error) {
	name := strings.TrimSpace(c.Path)
	t, err := c.files.find(name)
	for i := len(name); err != nil || strings.Contains(t.innerPath(), "#"); {
		i = strings.LastIndexByte(name[:i], '#')
		if i < 0 {
			break
		}
		shorter, shorterErr := c.files.find(name[:i])
		switch {
		case shorterErr == nil && !shorter.folder:
			t, err = shorter, nil
			t.place = name[i+1:]
		case shorterErr != nil && errors.Is(err, errNotFound):
			err = shorterErr
		}
	}
	if errors.Is(err, errNotFound) {
		err = c.withAdvice(err, name)
	}
	return t, err
}

// withAdvice guesses what was meant by a path that names nothing.
func (c *call) withAdvice(err error, name string) error {
	file, _, _ := strings.Cut(name, "#")
	base, lines, hasColon := strings.Cut(path.Base(file), ":")
	switch {
	case hasColon: // as in a stack trace
		return fmt.Errorf("%w; a place is written as %s#%s", err, path.Join(path.Dir(file), base), lines)
	case strings.Contains(file, "*"):
		return fmt.Errorf("%w; a path takes no pattern, so name a folder", err)
	}
	const most = 10
	var alike []string
	all, _ := c.files.find("") // With no files, there is no advice.
	for _, s := range all.inputs {
		if strings.EqualFold(path.Base(s.Name), base) && len(alike) < most {
			alike = append(alike, s.Name)
		}
	}
	if alike == nil {
		return err
	}
	return quoting{fmt.Errorf("%w; these have that name: %s", err, strings.Join(alike, ", "))}
}

// innerPath returns the path inside the input, or "".
func (t target) innerPath() string {
	if t.inner == "" {
		return ""
	}
	return t.inner[len(t.inputs[0].Name)+1:]
}

// covers reports whether a file that was read from the target is what the path names.
func (t target) covers(name string) bool { return t.inner == "" || isUnder(name, t.inner) }

func isUnder(name, folder string) bool {
	return name == folder || strings.HasPrefix(name, folder+"/")
}

// attachments finds among a chat's inputs, by the names on their tags.
type attachments []prompt.Input

func (attachments) describePath() string {
	return "An attachment's name, as on its tag, or a folder in those names."
}

func (attachments) close() {}

func (all attachments) find(name string) (target, error) {
	var exact, under, around, byBase []source
	var names []string
	name = strings.TrimPrefix(path.Clean(name), "./")
	for i, in := range slices.Backward(all) {
		if in.LeftOut != "" {
			continue
		}
		if !in.NoRedact {
			in.Name, _ = redact.String(in.Name)
		}
		names = append(names, in.Name)
		s := source{in, fmt.Sprint(i)}
		switch {
		case in.Name == name:
			exact = append(exact, s)
		case name == "." || isUnder(in.Name, name):
			under = append(under, s)
		case isUnder(name, in.Name) && (around == nil || around[0].Name == in.Name):
			around = append(around, s)
		case strings.HasSuffix(in.Name, "/"+name):
			byBase = append(byBase, s)
		}
	}
	slices.Reverse(under)
	switch {
	case exact != nil:
		return target{inputs: exact}, nil
	case under != nil:
		return target{inputs: under, folder: len(under) > 1 || name != "."}, nil
	case around != nil:
		return target{inputs: around, inner: name}, nil
	case len(byBase) == 1:
		return target{inputs: byBase}, nil
	}
	const listed = 20
	slices.Reverse(names)
	if len(names) > listed {
		names = append(names[:listed], "…")
	}
	return target{}, quoting{fmt.Errorf("%s: %w; the attachments are: %s", name, errNotFound, strings.Join(names, ", "))}
}
