package main

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"conch.example/conch.git/internal/reading"
)

// unreadable returns the error for a named file that can't be opened or read.
func unreadable(name string, err error) error {
	return adviseOnInput(&reading.InputError{Name: name, Err: err})
}

// adviseOnInput guesses what the person meant.
func adviseOnInput(e *reading.InputError) error {
	missing := errors.Is(e, fs.ErrNotExist)
	switch {
	case errors.Is(e, reading.ErrFolder):
		return usageError("pass -r to attach the files in it", "%w", e)
	case errors.Is(e, reading.ErrNULInList):
		return usageError("pass -0 for a list from 'find -print0' or 'git ls-files -z'", "%w", e)
	case errors.Is(e, reading.ErrEmpty) && e.Listed:
		return withHint(e, "check the command or the revision that it comes from")
	case errors.Is(e, reading.ErrEmpty):
		return withHint(e, "name a file, or pipe something in; 2>&1 pipes a command's errors too")
	case errors.Is(e, reading.ErrShallow):
		return withHint(e, "fetch the other branch and all of its history; in GitHub Actions, check out with fetch-depth: 0")
	case errors.Is(e, fs.ErrPermission):
		return withHint(e, "check its permissions")
	case missing && e.Listed:
		return withHint(e, "check the list; 'git diff --name-only --diff-filter=d' leaves deleted files out")
	case missing && asPlace(e.Name) != "":
		return withHint(e, "to pick lines, write "+asPlace(e.Name))
	case missing && strings.Contains(e.Name, "*"):
		return withHint(e, "arguments are paths; to match a pattern, pass -r FOLDER --include PATTERN")
	case missing && looksLikeWords(e.Name):
		return withHint(e, "check the path; if these are your own words, put -m before them")
	}
	if _, onDisk := errors.AsType[*fs.PathError](e); onDisk {
		return withHint(e, "check the path")
	}
	return e
}

func looksLikeWords(arg string) bool {
	sentence := strings.TrimRight(arg, ".!")
	return strings.HasSuffix(arg, "?") || strings.Contains(sentence, " ") && !strings.ContainsAny(sentence, "/.")
}

// asPlace respells "main.go:120" or "main.go:120:5", as compilers write them, with
// a "#". It returns "" unless such a file exists.
func asPlace(arg string) string {
	m := regexp.MustCompile(`^(.+?):(\d+(?:-\d+)?)(?::\d*)*$`).FindStringSubmatch(arg)
	if m == nil {
		return ""
	}
	if _, err := os.Stat(m[1]); err != nil {
		return ""
	}
	return m[1] + "#" + m[2]
}
