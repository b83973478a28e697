package tools

import (
	"os"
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
