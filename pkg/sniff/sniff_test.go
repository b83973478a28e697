package sniff_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"conch.example/conch.git/pkg/sniff"
)

func ExampleReader() {
	info, _ := sniff.Reader(strings.NewReader("BMW,320i\nAudi,A4"), "cars.csv", "")
	fmt.Println(info.Kind, info.Family, info.Type, info.Lines)
	// Output: text data text/csv 2
}

func describe(i sniff.Info) string {
	return fmt.Sprintf("%s %s %s %d %dx%d", i.Kind, i.Family, i.Type, i.Lines, i.Width, i.Height)
}

func TestInputs(t *testing.T) {
	for name, want := range map[string]string{
		"cars.csv":             "text data text/csv 2 0x0",
		"tags.csv":             "text data text/csv 2 0x0",
		"cat.png":              "text code text/html 1 0x0",
		"logo.svg":             "text code image/svg+xml 1 0x0",
		"excel-utf8-bom.csv":   "text data text/csv 3 0x0",
		"excel-1252.csv":       "file data text/csv 0 0x0",
		"late-accent-1252.csv": "file data text/csv 0 0x0",
		"powershell-utf16.txt": "file text text/plain 0 0x0",
		"one-broken-byte.log":  "file text text/plain 0 0x0",
		"long-screenshot.png":  "image picture image/png 0 600x9000",
		"orders.xlsx":          "file sheet application/vnd.openxmlformats-officedocument.spreadsheetml.sheet 0 0x0",
	} {
		data, err := os.ReadFile("../../testdata/inputs/" + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range []io.Reader{bytes.NewReader(data), iotest.OneByteReader(bytes.NewReader(data))} {
			got, err := sniff.Reader(r, name, "")
			if err != nil || describe(got) != want || got.Size != int64(len(data)) {
				t.Errorf("%s: %s, %d bytes, %v; want %s", name, describe(got), got.Size, err, want)
			}
		}
	}
}

func TestBytesDecide(t *testing.T) {
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	if _, err := w.Create("a.txt"); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ data, name, claim, want string }{
		{"let a = 1\n", "a.ts", "video/mp2t", "text code text/x-typescript 1"},
		{"MZ,1\n", "a.csv", "", "text data text/csv 1"},
		{"GIF89a,1\n", "a.csv", "", "text data text/csv 1"},
		{"BMW;K\xf6ln\n", "a.csv", "", "file data text/csv 0"},
		{"%PDF-1.4\n1 0 obj\n", "a.txt", "", "file pdf application/pdf 0"},
		{"%PDF-1.4 is how it starts\n", "a.md", "", "text text text/markdown 1"},
		{"a,b\n", "export", "text/csv; charset=utf-8", "text data text/csv 1"},
		{`{"a": 1}`, "stdin", "", "text data application/json 1"},
		{"From: a@example.com\r\nMIME-Version: 1.0\r\nContent-Type: Multipart/Mixed;\r\n boundary=b\r\n\r\n", "stdin", "", "text document message/rfc822 5"},
		{strings.Repeat("Received: from a\n\tby b\n", 200), "1700000000.M1P2.host", "", "text document message/rfc822 400"},
		{"From: a@example.com\nMIME-Version: 1.0\nContent-Type: multipart/mixed\n\n", "a.txt", "", "text text text/plain 4"},
		{"MIME-Version: 1.0\nContent-Transfer-Encoding: base64\nContent-Type: text/plain\n\naGkh\n", "stdin", "", "text document message/rfc822 5"},
		{"From: a@example.com\nSubject: Lunch\n\nAt noon?\n", "stdin", "", "text text text/plain 4"},
		{"Received: from a\nMessage-ID: <1@example.com>\n", "stdin", "", "text text text/plain 2"},
		{"POST / HTTP/1.1\nMIME-Version: 1.0\nContent-Type: multipart/form-data\n\n", "stdin", "", "text text text/plain 4"},
		{"a\nb", "a.pdf", "application/pdf", "text text text/plain 2"},
		{"", "empty", "", "text text text/plain 0"},
		{"a\x00\x01\x02", "a.txt", "", "file other application/octet-stream 0"},
		{strings.Repeat("a\n", 5000) + "\x00", "a.txt", "", "file text text/plain 0"},
		{"cut \xe2\x9c", "a.txt", "", "file text text/plain 0"},
		{zipped.String(), "a.zip", "", "file archive application/zip 0"},
		{zipped.String(), "a.odt", "", "file document application/vnd.oasis.opendocument.text 0"},
	} {
		got, _ := sniff.Reader(strings.NewReader(c.data), c.name, c.claim)
		if describe(got) != c.want+" 0x0" {
			t.Errorf("%s holding %.20q: %s, want %s", c.name, c.data, describe(got), c.want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add([]byte("a€\n😀"), uint16(2))
	f.Add([]byte("\xf0\x9f\x98a"), uint16(1))
	f.Add([]byte(strings.Repeat("é", 3000)), uint16(4095))
	f.Fuzz(func(t *testing.T, data []byte, step uint16) {
		whole, _ := sniff.Reader(bytes.NewReader(data), "a", "")
		var pieces []io.Reader
		for piece := range slices.Chunk(data, int(step)+1) {
			pieces = append(pieces, bytes.NewReader(piece))
		}
		split, _ := sniff.Reader(io.MultiReader(pieces...), "a", "")
		clean := utf8.Valid(data) && !bytes.Contains(data, []byte{0})
		if split != whole || (whole.Kind == sniff.Text) != (clean && whole.Family != sniff.PDF) {
			t.Fatalf("whole %+v, split %+v, clean %v", whole, split, clean)
		}
	})
}

func TestNameTellsAContainersFormat(t *testing.T) {
	var book bytes.Buffer
	w := zip.NewWriter(&book)
	if _, err := w.Create("META-INF/"); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	compound := "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + strings.Repeat("\x00\x01", 600)
	for _, c := range []struct{ data, name, want string }{
		{book.String(), "a.epub", "document application/epub+zip"},
		{book.String(), "a.jar", "archive application/java-archive"},
		{compound, "a.xls", "sheet application/vnd.ms-excel"},
		{compound, "a.msg", "document application/vnd.ms-outlook"},
		{compound, "locked.pptx", "slides application/x-ole-storage"},
	} {
		if got, _ := sniff.Head([]byte(c.data), c.name, ""); fmt.Sprint(got.Family, " ", got.Type) != c.want {
			t.Errorf("%s: %+v", c.name, got)
		}
	}
}
