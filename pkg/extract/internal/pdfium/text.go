package pdfium

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tidy turns PDFium's text into lines that end in "\n" and hold no control
// characters. It gives nothing for text that is all white space.
func tidy(raw string) []byte {
	text := make([]byte, 0, len(raw)+1)
	var last rune
	for i, r := range raw {
		switch {
		case r >= ' ' && r < 0x7f, r == '\t':
			text = append(text, byte(r))
		case r == '\r', r == '\n' && last != '\r':
			text = append(bytes.TrimRight(text, " "), '\n')
		case r == 2, r == 0xfffe:
			// A hyphen at a line's end. Only one inside a word came from the line break.
			if next, _ := utf8.DecodeRuneInString(raw[i+utf8.RuneLen(r):]); !unicode.IsLetter(last) || !unicode.IsLetter(next) || unicode.IsUpper(next) != unicode.IsUpper(last) {
				text = append(text, '-')
			}
		case unicode.IsControl(r), r == 0xffff, r == 0xad:
		case isGlyphForm(r):
			text = append(text, strings.TrimSpace(norm.NFKC.String(string(r)))...)
		default:
			text = utf8.AppendRune(text, r)
		}
		last = r
	}
	text = bytes.TrimRightFunc(bytes.TrimLeft(text, "\n"), unicode.IsSpace)
	if len(text) == 0 {
		return nil
	}
	return append(text, '\n')
}

// isGlyphForm reports the characters that fonts use for the look of others:
// ligatures, shaped Arabic letters, and radicals in place of whole kanji.
func isGlyphForm(r rune) bool {
	return r >= 0xfb00 && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc || r >= 0x2f00 && r <= 0x2fd5
}
