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
			rest := raw[i+utf8.RuneLen(r):]
			if next, _ := utf8.DecodeRuneInString(rest); !unicode.IsLetter(last) || !unicode.IsLetter(next) || unicode.IsUpper(next) != unicode.IsUpper(last) || isCode(text, rest) {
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

// isCode reports whether the text around a hyphen is an identifier, such as a
// key or a UUID, which is broken only at hyphens of its own.
func isCode(before []byte, after string) bool {
	const reach, fewest = 32, 12
	outside := func(r rune) bool {
		return r >= utf8.RuneSelf || r != '-' && r != '_' && r != 2 && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	before, after = before[max(0, len(before)-reach):], after[:min(len(after), reach)]
	if i := strings.IndexFunc(after, outside); i >= 0 {
		after = after[:i]
	}
	word := string(before[bytes.LastIndexFunc(before, outside)+1:]) + after
	// Digits at its end may be a footnote's mark.
	return len(word) >= fewest && strings.ContainsAny(strings.Trim(word, "0123456789"), "0123456789")
}

// isGlyphForm reports the characters that fonts use for the look of others:
// ligatures, shaped Arabic letters, and radicals in place of whole kanji.
func isGlyphForm(r rune) bool {
	return r >= 0xfb00 && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc || r >= 0x2f00 && r <= 0x2fd5
}
