package extract

import (
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// withoutBOM drops a byte-order mark, and turns the UTF-16 that one announces into UTF-8.
func withoutBOM(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// isStated reports whether a label says how to read bytes past ASCII.
func isStated(label string) bool {
	_, name := charset.Lookup(label)
	return name != "" && name != "replacement" && !strings.Contains(strings.ToLower(label), "ascii")
}

// decodeCharset gives valid UTF-8. Text that is labelled Western is often UTF-8.
func decodeCharset(raw []byte, label string) []byte {
	if e, name := charset.Lookup(label); isStated(label) && name != "windows-1252" {
		if text, err := e.NewDecoder().Bytes(raw); err == nil && utf8.Valid(text) {
			return text
		}
	}
	return []byte(utf8Text(string(raw)))
}

// utf8Text reads text that has no label as UTF-8 or, failing that, as
// Windows-1252.
func utf8Text(s string) string {
	if !utf8.ValidString(s) {
		s, _ = charmap.Windows1252.NewDecoder().String(s) // Every byte has a reading.
	}
	return s
}

// ownCharset finds the label in an XML declaration or a meta element.
var ownCharset = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(?:\?xml|meta)[^>]*(?:encoding|charset)\s*=\s*["']?([\w-]+)`)
})

// decodeHTML gives a page in UTF-8, by the label that came with it or by its own.
func decodeHTML(page []byte, label string) []byte {
	if !isStated(label) {
		if utf8.Valid(page) {
			return page
		}
		if m := ownCharset().FindSubmatch(page[:min(len(page), 4<<10)]); m != nil {
			label = string(m[1])
		}
	}
	return decodeCharset(page, label)
}

// looksWestern goes by this: no Western word has four accented letters in a row.
func looksWestern(text []byte) bool {
	run := 0
	for _, b := range text {
		if run++; b < utf8.RuneSelf {
			run = 0
		}
		if run == 4 {
			return false
		}
	}
	return true
}
