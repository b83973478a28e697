package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["attached"] = cmdAttached
	scriptCommands["expand"] = cmdExpand
	scriptCommands["lines"] = cmdLines
	scriptCommands["pack"] = cmdPack
	scriptCommands["write"] = cmdWrite
}

// attached NAME... checks that the last prompt has just these tags, in this order.
func cmdAttached(ts *testscript.TestScript, _ bool, args []string) {
	var got []string
	for _, m := range regexp.MustCompile(`<attachment name="([^"]*)"`).FindAllStringSubmatch(ts.ReadFile("stdout"), -1) {
		got = append(got, m[1])
	}
	if !slices.Equal(got, args) {
		ts.Fatalf("attached: %q", got)
	}
}

// expand FILE fills in a file's variables, so that no script holds what looks like a key.
func cmdExpand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

// write FILE TEXT [N] writes a text with Go's escapes, N times over.
func cmdWrite(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	n, err := strconv.Atoi(append(args, "1")[2])
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Repeat(text, n)), 0o600))
}

// lines FILE N writes "line 1" to "line N".
func cmdLines(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[1])
	ts.Check(err)
	var text []byte
	for i := range n {
		text = fmt.Appendf(text, "line %d\n", i+1)
	}
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o700))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), text, 0o600))
}

// pack ARCHIVE SOURCE makes a .zip or .tar.gz of a folder, or a .gz of a file.
func cmdPack(ts *testscript.TestScript, _ bool, args []string) {
	var data bytes.Buffer
	gz, dir := gzip.NewWriter(&data), os.DirFS(ts.MkAbs(args[1]))
	switch {
	case strings.HasSuffix(args[0], ".zip"):
		w := zip.NewWriter(&data)
		ts.Check(errors.Join(w.AddFS(dir), w.Close()))
	case strings.HasSuffix(args[0], ".tar.gz"):
		w := tar.NewWriter(gz)
		ts.Check(errors.Join(w.AddFS(dir), w.Close(), gz.Close()))
	default:
		_, err := gz.Write([]byte(ts.ReadFile(args[1])))
		ts.Check(errors.Join(err, gz.Close()))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data.Bytes(), 0o600))
}
