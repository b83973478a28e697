// Package symbols turns text in the Symbol, Wingdings and Webdings fonts into the
// characters that it shows: there, "m" is "μ".
package symbols

import (
	"bytes"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Font is one of these fonts. The zero value is any other, which changes nothing.
type Font uint8

// Symbol is the font of that name.
const Symbol Font = 1

var names = [...]string{Symbol: "symbol", "wingdings", "wingdings2", "wingdings3", "webdings"}

var tables = sync.OnceValue(func() [len(names)][]rune {
	return [...][]rune{Symbol: []rune(symbol), []rune(wingdings), []rune(wingdings2), []rune(wingdings3), []rune(webdings)}
})

// Named returns the font of this name, which may stand in quotes or lack its space.
func Named(name string) Font {
	// Most names are told apart by their first letter.
	name = strings.Trim(name, `"' `)
	if name == "" || name[0]|0x20 != 's' && name[0]|0x20 != 'w' {
		return 0
	}
	name = strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(name, " ", "")), "mt")
	for font := Symbol; int(font) < len(names); font++ {
		if name == names[font] {
			return font
		}
	}
	return 0
}

// IsPrivate reports whether c is one of the private characters as which Office
// stores the codes of such a font.
func IsPrivate(c rune) bool { return c>>8 == 0xF0 }

// Rune returns what a character shows.
func (f Font) Rune(c rune) rune {
	if code := c & 0xFF; f != 0 && code >= ' ' && (c == code && c != '\u00a0' || IsPrivate(c)) {
		return tables()[f][code-' ']
	}
	return c
}

// Bytes returns what text in UTF-8 shows.
func (f Font) Bytes(text []byte) []byte {
	if f == 0 {
		return text
	}
	shown := make([]byte, 0, 2*len(text))
	for _, c := range string(text) {
		shown = utf8.AppendRune(shown, f.Rune(c))
	}
	return shown
}

// Private is like Bytes, for a font that only the private characters are in.
func (f Font) Private(text []byte) []byte {
	if f == 0 {
		return text
	}
	return bytes.Map(func(c rune) rune {
		if IsPrivate(c) {
			return f.Rune(c)
		}
		return c
	}, text)
}

// Text returns what text in the font of this name shows.
func Text(font, text string) string { return strings.Map(Named(font).Rune, text) }

// Inserted returns what a character shows that was put in with Word's Insert Symbol.
func Inserted(fontName string, c rune) string {
	if font := Named(fontName); font != 0 {
		return string(font.Rune(c))
	}
	if c <= 0xFF || IsPrivate(c) { // Only its font knows what it shows.
		return "\uFFFD"
	}
	return string(c)
}

// IsCheckMark reports whether text is a box, a tick or a cross.
func IsCheckMark(text string) bool {
	return utf8.RuneCountInString(text) == 1 && strings.ContainsAny(text, "☐☑☒✓✔✗✘✅❌")
}

// CheckBox returns what a form's check box shows.
func CheckBox(checked bool) string {
	if checked {
		return "☒"
	}
	return "☐"
}
