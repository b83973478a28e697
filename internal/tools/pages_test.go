package tools

import (
	"strings"
	"testing"
)

func TestOnlyPagesThatMayBeSeenAreDrawn(t *testing.T) {
	pdf := pdfOf("one", "two "+token, "three", "four")
	for place, want := range map[string]string{"": "page 1, page 3.", "2-4": "page 3."} {
		r := withAttachments(t, input("a.pdf", place, pdf))
		r.has(r.call("read", "path", "a.pdf#1-3", "picture", true), "are of "+want, "not given: 1")
		if len(r.pictures) == 0 || len(r.pictures[0].Data) == 0 {
			t.Errorf("no picture came for #%s", place)
		}
	}
}

func TestAPictureInADocumentComesWithItsLines(t *testing.T) {
	const relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	r := withAttachments(t, input("a.docx", "", zipOf(
		"[Content_Types].xml", "<Types/>",
		"_rels/.rels", `<Relationships><Relationship Id="r" Type="`+relation+`/officeDocument" Target="word/document.xml"/></Relationships>`,
		"word/document.xml", `<document xmlns:r="`+relation+`"><body><p><r><t>First</t></r></p><p><r><t>Second</t></r></p>`+
			`<p><r><t>The chart</t><drawing><inline><pic><blip r:embed="p"/></pic></inline></drawing></r></p></body></document>`,
		"word/_rels/document.xml.rels", `<Relationships><Relationship Id="p" Type="`+relation+`/image" Target="media/a.png"/></Relationships>`,
		"word/media/a.png", pngOf(400),
	)))
	r.has(r.call("read", "path", "a.docx"), "The chart", "The pictures beside this are of line")
	if len(r.pictures) != 1 || len(r.pictures[0].Data) == 0 {
		t.Errorf("the document gives %d pictures", len(r.pictures))
	}
	r.has(r.call("read", "path", "a.docx#1"), "First")
	if len(r.pictures) != 0 {
		t.Errorf("its first line gives %d pictures", len(r.pictures))
	}
}

func TestScannedPagesComeAsPictures(t *testing.T) {
	r := withAttachments(t, input("scan.pdf", "", pdfOf("", "", "", "", "", "")), input("mixed.pdf", "", pdfOf("", "Some words stand here", "")),
		input("picked.pdf", "2", pdfOf("", "", "")))
	for path, want := range map[string]string{
		"scan.pdf": "page 1, page 2, page 3, page 4.", "scan.pdf#5-8": "page 5, page 6.",
		"mixed.pdf": "page 1, page 3.", "mixed.pdf#3": "page 3.", "picked.pdf#1-3": "page 2.",
	} {
		r.has(r.call("read", "path", path), "are of "+want)
		if len(r.pictures) != strings.Count(want, "page") {
			t.Errorf("%s gives %d pictures", path, len(r.pictures))
		}
	}
	r.has(r.call("read", "path", "scan.pdf"), "read #5-8")
	r.has(r.call("read", "path", "scan.pdf#9"), "error", "page 6")
}

func TestAFoldersOutlineNamesItsScans(t *testing.T) {
	r := withFolders(t, writeFiles(t, "letter.pdf", pdfOf(""), "main.go", "package main\n\nfunc main() {}\n"))
	text := r.call("outline")
	r.has(text, "func main", "\nletter.pdf\n")
	r.lacks(text, "\nmain.go\n")
}

func TestPagesInAnArchiveComeAsPictures(t *testing.T) {
	packed := zipOf("scan.pdf", pdfOf(""), "keys.pdf", pdfOf("one", "two "+token))
	for _, r := range []*rig{withFolders(t, writeFiles(t, "a.zip", packed)), withAttachments(t, input("a.zip", "", packed))} {
		r.has(r.call("read", "path", "a.zip/scan.pdf"), "are of page 1.")
		if len(r.pictures) != 1 || len(r.pictures[0].Data) == 0 {
			t.Errorf("the scan gives %d pictures", len(r.pictures))
		}
		r.has(r.call("read", "path", "a.zip/keys.pdf", "picture", true), "are of page 1.", "not given: 1")
	}
}
