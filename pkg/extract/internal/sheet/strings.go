package sheet

import (
	"errors"
	"unicode/utf16"
	"unicode/utf8"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/numfmt"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/symbols"
)

const stringsPerPage = 512

// A Style is what matters of a cell's look. The zero value is General, in a usual font.
type Style struct {
	Format *numfmt.Format
	Font   symbols.Font
}

// A RichText is a cell's text, which may change its font on the way.
type RichText struct {
	Text []byte
	// InOwnFonts counts the bytes at its end that the cell's font doesn't apply to.
	InOwnFonts int
}

// ApplyFonts translates the runs of a text that are in a symbol font. Each run takes
// four bytes, as XLS and XLSB store it: its first character, and its font's number.
func ApplyFonts(text []byte, runs raw.Bytes, fonts []symbols.Font) RichText {
	if len(runs) == 0 {
		return RichText{Text: text}
	}
	var font symbols.Font
	shown := make([]byte, 0, len(text))
	position, firstRun, inCellFont := 0, runs.U16(0), 0
	for _, c := range string(text) {
		if position < firstRun {
			inCellFont += utf8.RuneLen(c)
		}
		for ; len(runs) >= 4 && runs.U16(0) <= position; runs = runs[4:] {
			font = At(fonts, runs.U16(2))
		}
		shown = utf8.AppendRune(shown, font.Rune(c))
		position += utf16.RuneLen(c)
	}
	return RichText{shown, len(shown) - inCellFont}
}

// At returns an element of one of a workbook's lists, or the zero value if there is none.
func At[T any](list []T, i int) (element T) {
	if i >= 0 && i < len(list) {
		return list[i]
	}
	return element
}

// Strings is a workbook's table of shared text. It holds strings end to end, at
// eight bytes each over their text.
type Strings struct {
	pages []*stringPage
	count int
}

type stringPage struct {
	text       []byte
	ends       [stringsPerPage + 1]uint32
	inOwnFonts [stringsPerPage]uint32
}

// Len returns the number of strings.
func (s *Strings) Len() int { return s.count }

// Add copies the next string, and counts it against the limits.
func (s *Strings) Add(limits *doc.Limits, t RichText) {
	n := s.count % stringsPerPage
	if n == 0 {
		s.pages = append(s.pages, new(stringPage))
	}
	page := s.pages[len(s.pages)-1]
	before := cap(page.text)
	page.text = append(page.text, t.Text...)
	page.ends[n+1], page.inOwnFonts[n] = uint32(len(page.text)), uint32(t.InOwnFonts)
	s.count++
	limits.Keep(cap(page.text) - before + 8)
}

// At returns a string by its number from 0. If there is none, the workbook is damaged.
func (s *Strings) At(limits *doc.Limits, i int) RichText {
	if i < 0 || i >= s.count {
		limits.Fail(errors.New("a cell refers to a string that is not there"))
		return RichText{}
	}
	page, n := s.pages[i/stringsPerPage], i%stringsPerPage
	return RichText{page.text[page.ends[n]:page.ends[n+1]], int(page.inOwnFonts[n])}
}
