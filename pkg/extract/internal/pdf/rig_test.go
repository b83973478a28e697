package pdf_test

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"conch.example/conch.git/pkg/extract"
)

// TestMain gives the tests one cache, so that PDFium is compiled once, and not
// into the person's own.
func TestMain(m *testing.M) {
	if os.Getenv(helperVariable) == "" {
		dir, err := os.MkdirTemp("", "conch-test-")
		if err != nil {
			log.Fatal(err)
		}
		defer os.RemoveAll(dir)
		for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
			_ = os.Setenv(name, dir)
		}
	}
	m.Run()
}

// helperVariable is set in a process that a test starts.
const helperVariable = "CONCH_TEST_PDF_HELPER"

// A page is its content, and further entries for its dictionary.
type page struct{ content, entries string }

func says(words string) page { return page{content: at(20, 150, words)} }

func at(x, y float64, words string) string {
	return fmt.Sprintf("BT /F 12 Tf %g %g Td (%s) Tj ET ", x, y, words)
}

func stream(entries, content string) string {
	if strings.HasPrefix(content, "\x78") { // zlib's first byte
		entries += "/Filter/FlateDecode"
	}
	return fmt.Sprintf("<<%s/Length %d>>stream\n%s\nendstream", entries, len(content), content)
}

func deflated(content string, times int) string {
	var packed strings.Builder
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	for range times {
		_, _ = io.WriteString(w, content)
	}
	w.Close()
	return packed.String()
}

// pdfOf builds a file of 200-point pages. They may use the font F, the red
// picture I, and the form X, which is slow to read and draws nothing.
func pdfOf(pages ...page) []byte { return pdfWith("", nil, pages...) }

// pdfWith adds entries to the catalog, and objects that are numbered from 5.
func pdfWith(catalog string, more []string, pages ...page) []byte {
	idle := "1000 0 0 0 900 900 d1" // As a glyph, X is a box.
	first := 5 + len(more)
	var kids strings.Builder
	for i, p := range pages {
		fmt.Fprintf(&kids, "%d 0 R ", first+2*i)
		if strings.Contains(p.content, "/X Do") {
			idle = strings.Repeat("q Q ", 100_000)
		}
	}
	objects := append([]string{
		"<</Type/Catalog/Pages 2 0 R" + catalog + ">>",
		fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 200 200]/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</I 3 0 R/X 4 0 R>>>>>>", len(pages), &kids),
		stream("/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceRGB/BitsPerComponent 8", "\xff\x00\x00"),
		stream("/Subtype/Form/BBox[0 0 1 1]", idle),
	}, more...)
	for i, p := range pages {
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/Contents %d 0 R%s>>", first+1+2*i, p.entries), stream("", p.content))
	}
	file, table := []byte("%PDF-1.4\n"), []byte("0000000000 65535 f \n")
	for i, object := range objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "xref\n0 %d\n%strailer<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, table, len(file))
}

var scan = page{content: "q 200 0 0 200 0 0 cm /I Do Q "}

func endlessPage() page { return page{content: strings.Repeat("/X Do ", 200_000)} }

func longPDF(n int) (data []byte, text string) {
	var pages []page
	var texts []string
	for i := 1; i <= n; i++ {
		pages = append(pages, says(fmt.Sprint("number ", i)))
		texts = append(texts, fmt.Sprintf("--- Page %d ---\nnumber %[1]d\n", i))
	}
	return pdfOf(pages...), strings.Join(texts, "\n")
}

func documentOf(data []byte) extract.Document {
	return extract.Document{Name: "a.pdf", Type: "application/pdf", Data: bytes.NewReader(data), Size: int64(len(data))}
}

// transcript gives a file's text, with the other parts and the failure in angle brackets.
func transcript(t testing.TB, file extract.Document, opt extract.Options) string {
	t.Helper()
	var out strings.Builder
	err := extract.Read(t.Context(), file, opt, func(p extract.Part) error {
		switch p.Kind {
		case extract.Text:
			if !utf8.Valid(p.Text) || !bytes.HasSuffix(p.Text, []byte("\n")) {
				t.Errorf("%q is not lines of UTF-8", p.Text)
			}
			out.Write(p.Text)
		case extract.Note:
			fmt.Fprintf(&out, "<%s: %s>\n", map[bool]string{false: "lost", true: "may pass"}[p.MayPass], p.Text)
		case extract.Unshown:
			out.WriteString("<unshown>\n")
		case extract.Page:
			fmt.Fprintf(&out, "<page %d>\n", p.Number)
		case extract.Picture:
			fmt.Fprintf(&out, "<figure on page %d>\n", p.Number)
		case extract.File:
			fmt.Fprintf(&out, "<file %s: %s>\n", p.Name, innerText(t, p))
		}
		return nil
	})
	if failure, ok := errors.AsType[*extract.Error](err); ok {
		if strings.HasPrefix(fmt.Sprint(failure.Err), "panic") {
			t.Error(failure.Err)
		}
		fmt.Fprintf(&out, "<%s: %s>\n", map[bool]string{false: "error", true: "error that may pass"}[failure.MayPass], failure.Reason)
	} else if err != nil {
		t.Errorf("%v is not an *Error", err)
	}
	return out.String()
}

func innerText(t testing.TB, p extract.Part) string {
	r, err := p.Open()
	if err != nil {
		return err.Error()
	}
	data, _ := io.ReadAll(r)
	if bytes.HasPrefix(data, []byte("%PDF")) {
		return textOf(t, data)
	}
	return string(data)
}

func textOf(t testing.TB, data []byte) string {
	t.Helper()
	return transcript(t, documentOf(data), extract.Options{})
}

func want(t *testing.T, data []byte, text string) {
	t.Helper()
	if got := textOf(t, data); got != text {
		t.Errorf("got\n%.2000s\nwant\n%.2000s", got, text)
	}
}

func wantWithin(t *testing.T, data []byte, text string) {
	t.Helper()
	if got := textOf(t, data); !strings.Contains(got, text) {
		t.Errorf("no %q in\n%s", text, got[max(0, len(got)-3000):])
	}
}

func publicPDF(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("../../../../../shared/public/pdf", name))
	if err != nil && os.Getenv("CONCH_TEST_ALL") == "" {
		t.Skip("needs the public test files in ../shared/public")
	} else if err != nil {
		t.Fatal(err)
	}
	return data
}
