package prompt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func ExampleSources_Inputs() {
	inputs, err := Sources{Args: []string{"-", "sources.go", "./sources.go"}, Stdin: strings.NewReader("FAIL\n"), StdinName: "test.log"}.Inputs(context.Background())
	if err != nil {
		fmt.Println(err)
		return
	}
	for in := range inputs {
		fmt.Println(in.Name)
	}
	// Output:
	// test.log
	// sources.go
}

// inProject makes the files, and goes to the folder "project" among them.
func inProject(t *testing.T, files ...string) {
	t.Helper()
	dir := t.TempDir()
	for _, f := range files {
		path := filepath.Join(dir, f)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("*.csv\n"), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(dir, "project"))
}

func TestInputs(t *testing.T) {
	inProject(t, "project/a.txt", "project/é.txt", "project/.env", "project/.conchignore", "project/src/b.txt", "project/src/c.csv", "x/notes.txt", "y/notes.txt")
	list := func(text string) Sources { return Sources{FilesFrom: "-", Stdin: strings.NewReader(text)} }
	for name, c := range map[string]struct {
		opt  Sources
		want []string
	}{
		"named files lead":    {Sources{Args: []string{"src", "a.txt"}, Recursive: true}, []string{"a.txt", "src/b.txt", "src/c.csv: ignored"}},
		"namesakes elsewhere": {Sources{Args: []string{"../x/notes.txt", "../y/notes.txt"}}, []string{"x/notes.txt", "y/notes.txt"}},
		"a folder elsewhere":  {Sources{Args: []string{"../x"}, Recursive: true}, []string{"x/notes.txt"}},
		"a named credential":  {Sources{Args: []string{".env"}}, []string{".env"}},
		"a list's rules":      {list(".env\nsrc/c.csv\nsrc\n"), []string{".env: with credentials", "src/c.csv: ignored", "src: not a regular file"}},
		"git's quoting":       {list(`"\303\251.txt"`), []string{"é.txt"}},
		"a list from Windows": {list("\ufeffa.txt\r\n\r\nsrc/b.txt\r\n"), []string{"a.txt", "src/b.txt"}},
	} {
		inputs, err := c.opt.Inputs(t.Context())
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		var got []string
		for in := range inputs {
			got = append(got, strings.TrimSuffix(in.Name+": "+string(in.LeftOut), ": "))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestWriteLeavesItsOwnOutputOut(t *testing.T) {
	inProject(t, "project/a.txt")
	out, err := os.Create("prompt.txt")
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	parts, err := Write(t.Context(), out, Sources{Args: []string{"."}, Recursive: true}, Options{})
	if err != nil || len(parts) != 2 || parts[0].Status != Whole || parts[1].Status != LeftOut {
		t.Errorf("%+v, %v", parts, err)
	}
}

func TestACallersMistakeIsAnError(t *testing.T) {
	for want, opt := range map[string]Options{`"middle"`: {Keep: "middle"}, `"latin-99"`: {Encoding: "latin-99"}, "a.txt: it has no Open": {}} {
		_, err := Compose(t.Context(), slices.Values([]Input{{Name: "a.txt"}}), opt)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
