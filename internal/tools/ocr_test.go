package tools

import (
	"os"
	"path/filepath"
	"testing"

	"conch.example/conch.git/internal/ocr"
	"conch.example/conch.git/pkg/picture"
)

func TestReadGivesAScansTextToAModelThatCannotSee(t *testing.T) {
	if !ocr.Installed() && os.Getenv("CONCH_TEST_ALL") == "" {
		t.Skip("needs tesseract")
	}
	read := func(opt Options) string {
		set, err := ForFolders([]string{"../../testdata/inputs"}, opt)
		if err != nil {
			t.Fatal(err)
		}
		defer set.Close()
		return (&rig{T: t, set: set, maxBytes: 20_000}).call("read", "path", "scan.pdf")
	}
	r, text := &rig{T: t}, read(Options{})
	r.has(text, `ocr="true"`, "The lease ends on the last day of March.")
	r.lacks(text, "R8dK", "GoPi5")
	r.lacks(read(Options{OCRLanguage: "tlh"}), "The lease")

	seeing := Options{Pictures: &picture.Limits{}}
	r.lacks(read(seeing), "The lease")
	set, err := ForFolders([]string{"../../testdata/inputs"}, seeing)
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	text = (&rig{T: t, set: set, maxBytes: 20_000}).call("read", "path", "scan.pdf", "ocr", true)
	r.has(text, "The lease ends on the last day of March.")
	r.lacks(text, "R8dK", "GoPi5")
}

func TestAFoldersOutlineNamesItsScans(t *testing.T) {
	dir := t.TempDir()
	for name, data := range map[string]string{"letter.pdf": string(pdfOf("")), "main.go": "package main\n\nfunc main() {}\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	set, err := ForFolders([]string{dir}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	r := &rig{T: t, set: set, maxBytes: 20_000}
	text := r.call("outline")
	r.has(text, "func main", "\nletter.pdf\n")
	r.lacks(text, "\nmain.go\n")
}
