package extract

import (
	"archive/zip"
	"io"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/pkg/extract/internal/bundle"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
	"conch.example/conch.git/pkg/sniff"
)

// addFormat adds a row to the table, until the test's end.
func addFormat(t *testing.T, row format) {
	before := formats
	formats = append(slices.Clone(before), row)
	t.Cleanup(func() { formats = before })
}

// readNamed reads a file as a caller does that has only its name and its bytes.
func readNamed(t *testing.T, name string, data []byte) (mimeType, text string) {
	t.Helper()
	info, _ := sniff.Head(data, name, "")
	file := documentOf(info.Type, data)
	file.Name = name
	file.Type, _ = Identify(file)
	return file.Type, transcript(t.Context(), t, file)
}

func TestOneRowAddsAFormat(t *testing.T) {
	addFormat(t, format{types: []string{"application/x-memo"}, signature: "MEMO\x00\x01", read: func(b *doc.Builder, f doc.File) error {
		data, err := io.ReadAll(f.Stream())
		b.Heading(1, doc.Plain(string(data[6:])))
		return err
	}})
	addFormat(t, format{types: []string{"application/x-memos"}, extensions: []string{".memos"}, read: func(b *doc.Builder, f doc.File) error {
		return bundle.Read(b, f, func(b *bundle.Bundle) { b.Verbatim(string(b.Load("memo"))) })
	}})
	if mimeType, text := readNamed(t, "a", []byte("MEMO\x00\x01Lunch")); mimeType != "application/x-memo" || text != "# Lunch\n" {
		t.Errorf("by its first bytes: %s, %q", mimeType, text)
	}
	zipped := members{"memo": "Lunch"}.pack(t, zip.Store)
	if mimeType, text := readNamed(t, "a.MEMOS", zipped); mimeType != "application/x-memos" || text != "Lunch\n" {
		t.Errorf("by its name: %s, %q", mimeType, text)
	}
	if mimeType, _ := readNamed(t, "a.zip", zipped); mimeType != "application/zip" {
		t.Errorf("a zip is %s", mimeType)
	}
}

// Each reader here counts nothing itself, and never stops of its own accord.
func TestLimitsNeedNoCall(t *testing.T) {
	words := strings.Repeat("word ", 2000)
	for name, c := range map[string]struct {
		want string
		step func(b *bundle.Bundle)
	}{
		"paragraphs": {"times its size", func(b *bundle.Bundle) { b.Paragraph(doc.Plain(words)) }},
		"one line":   {"larger than 32 MB", func(b *bundle.Bundle) { b.NewLine().WriteString(words, doc.Look{}) }},
		"members":    {"times its size", func(b *bundle.Bundle) { b.Load("styles.xml") }},
		"a map by name": {"styles and notes take more", func(b *bundle.Bundle) {
			styles := map[string]bool{}
			b.Parse("styles.xml", func(x *xmlscan.Scanner) {
				x.Each("s", func() { styles[x.Str("n")] = true })
			})
		}},
		"a list of numbers": {"styles and notes take more", func(b *bundle.Bundle) {
			var numbers []int
			b.Parse("styles.xml", func(x *xmlscan.Scanner) {
				x.Each("s", func() { numbers = append(numbers, x.Number("n", 0), x.Number("m", 0)) })
			})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			addFormat(t, format{types: []string{"application/x-careless"}, read: func(b *doc.Builder, f doc.File) error {
				return bundle.Read(b, f, func(b *bundle.Bundle) {
					for b.OK() {
						c.step(b)
					}
				})
			}})
			file := members{"styles.xml": "<all>" + filled(9000, `<s n="¹"/>`) + "</all>"}
			err := Read(t.Context(), documentOf("application/x-careless", file.pack(t, zip.Store)), Options{}, func(Part) error { return nil })
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}
