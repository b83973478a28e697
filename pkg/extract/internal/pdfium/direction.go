package pdfium

import (
	"cmp"
	"math"
	"slices"
	"unicode"

	"github.com/klippa-app/go-pdfium/requests"
)

const firstRightToLeft = 0x590

func isRightToLeft(r rune) bool {
	return (r >= firstRightToLeft && r <= 0x8ff || r >= 0xfb1d && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// placedWord is a Hebrew or Arabic word, and how far along its line it lies.
type placedWord struct {
	letters []rune
	x       float64
}

// orderRightToLeft puts a page's Hebrew and Arabic in reading order. PDFium
// spells the words backwards in what browsers print, and lists them backwards
// in a line that is mostly Latin, so their places on the page decide.
func (t *textPage) orderRightToLeft() {
	for i := 0; i < len(t.chars); i++ {
		var phrase []placedWord
		first := i
		for isRightToLeft(t.at(i)) {
			start := i
			for isRightToLeft(t.at(i)) {
				i++
			}
			phrase = append(phrase, t.placeWord(start, i))
			if t.at(i) == ' ' && isRightToLeft(t.at(i+1)) {
				i++
			}
		}
		slices.SortStableFunc(phrase, rightmostFirst)
		for n, word := range phrase {
			if n > 0 {
				t.chars[first] = ' '
				first++
			}
			first += copy(t.chars[first:], word.letters)
		}
	}
}

func rightmostFirst(a, b placedWord) int { return cmp.Compare(b.x, a.x) }

func (t *textPage) placeWord(start, end int) placedWord {
	letters, angle := t.chars[start:end], t.angle(start)
	along := func(i int) float64 {
		origin := must(t.lib.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: t.ref, Index: start + i}))
		return origin.X*math.Cos(angle) + origin.Y*math.Sin(angle)
	}
	// The letters of a ligature share an origin and keep their order, and a mark
	// stays with the letter before it.
	var glyphs []placedWord
	for i, r := range letters {
		x := along(i)
		if last := len(glyphs) - 1; last >= 0 && (unicode.IsMark(r) || math.Abs(x-glyphs[last].x) < 0.01) {
			glyphs[last].letters = append(glyphs[last].letters, r)
		} else {
			glyphs = append(glyphs, placedWord{[]rune{r}, x})
		}
	}
	slices.SortStableFunc(glyphs, rightmostFirst)
	word := placedWord{x: glyphs[0].x}
	for _, glyph := range glyphs {
		word.letters = append(word.letters, glyph.letters...)
	}
	return word
}
