package pdfium

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

func isRightToLeft(r rune) bool {
	return (r >= 0x590 && r <= 0x8ff || r >= 0xfb1d && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// placedWord is a Hebrew or Arabic word, and how far along its line it lies.
type placedWord struct {
	letters []rune
	x       float64
}

// rightToLeftText gives the text of a page that has Hebrew or Arabic. PDFium
// spells the words backwards in what browsers print, and lists them backwards
// in a line that is mostly Latin, so their places on the page decide.
func (e *engine) rightToLeftText(page references.FPDF_TEXTPAGE, count int) string {
	chars := make([]rune, count)
	for i := range chars {
		chars[i] = rune(must(e.lib.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: page, Index: i})).Unicode)
	}
	var text strings.Builder
	for i := 0; i < count; {
		if !isRightToLeft(chars[i]) {
			text.WriteRune(chars[i])
			i++
			continue
		}
		var phrase []placedWord
		for {
			start := i
			for i < count && isRightToLeft(chars[i]) {
				i++
			}
			phrase = append(phrase, e.placeWord(page, chars[start:i], start))
			if i+1 >= count || chars[i] != ' ' || !isRightToLeft(chars[i+1]) {
				break
			}
			i++
		}
		slices.SortStableFunc(phrase, func(a, b placedWord) int { return cmp.Compare(b.x, a.x) })
		for n, word := range phrase {
			if n > 0 {
				text.WriteByte(' ')
			}
			text.WriteString(string(word.letters))
		}
	}
	return text.String()
}

func (e *engine) placeWord(page references.FPDF_TEXTPAGE, letters []rune, start int) placedWord {
	matrix := must(e.lib.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: page, Index: start})).Matrix
	angle := math.Atan2(float64(matrix.B), float64(matrix.A))
	along := func(i int) float64 {
		origin := must(e.lib.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: page, Index: start + i}))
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
	slices.SortStableFunc(glyphs, func(a, b placedWord) int { return cmp.Compare(b.x, a.x) })
	word := placedWord{x: glyphs[0].x}
	for _, glyph := range glyphs {
		word.letters = append(word.letters, glyph.letters...)
	}
	return word
}
