package web_test

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/pkg/server/web"
)

func Example() {
	page, _ := fs.ReadFile(web.Files, "index.html")
	fmt.Printf("%.15s\n", page)
	// Output: <!doctype html>
}

// A module that the page doesn't name still loads, but late, which nothing else shows.
func TestEveryFileIsEmbeddedAndNamedByThePage(t *testing.T) {
	page, err := fs.ReadFile(web.Files, "index.html")
	if err != nil {
		t.Fatal(err)
	}
	unnamed := []string{"index.html", "scale-worker.js", "types.js"}
	err = fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) == ".go" {
			return err
		}
		if !slices.Contains(unnamed, name) && !strings.Contains(string(page), `"`+name+`"`) {
			t.Errorf("index.html doesn't name %s", name)
		}
		_, err = fs.Stat(web.Files, name)
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
