package pdfium

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	gopdfium "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// A textPage holds a page's characters while they are put right. Each keeps
// its index, by which PDFium tells its font and its place.
type textPage struct {
	lib   gopdfium.Pdfium
	ref   references.FPDF_TEXTPAGE
	chars []rune
}

// dropped stands in place of a character that was taken out.
const dropped = 0

// pageText also reports whether much of the text is in fonts that can't be read.
func (e *engine) pageText(page requests.Page) (text string, garbled bool) {
	t := textPage{lib: e.lib, ref: must(e.lib.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})).TextPage}
	if t.load(); len(t.chars) > 0 {
		box := must(e.lib.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: page})).Rect
		t.crop(box)
		garbled = t.nameGlyphs()
		if slices.ContainsFunc(t.chars, isRightToLeft) {
			t.orderRightToLeft()
		} else {
			t.mendLines()
			t.joinOverlays()
		}
	}
	must(e.lib.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: t.ref}))
	return t.String(), garbled
}

func (t *textPage) load() {
	n := must(t.lib.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: t.ref})).Count
	if n <= 0 {
		return
	}
	// The whole text is far quicker to ask for, but it leaves out control codes.
	if t.chars = []rune(must(t.lib.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: t.ref, Count: n})).Text); len(t.chars) == n {
		return
	}
	t.chars = make([]rune, n)
	for i := range t.chars {
		t.chars[i] = rune(must(t.lib.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: t.ref, Index: i})).Unicode)
		if pair := utf16.DecodeRune(t.at(i-1), t.chars[i]); pair != unicode.ReplacementChar {
			t.chars[i-1], t.chars[i] = pair, dropped
		}
	}
}

func (t *textPage) String() string {
	return string(slices.DeleteFunc(t.chars, func(r rune) bool { return r == dropped }))
}

// at gives character i, or a space beyond either end.
func (t *textPage) at(i int) rune {
	if i < 0 || i >= len(t.chars) {
		return ' '
	}
	return t.chars[i]
}

// box gives the room that a character takes in its line, or none.
func (t *textPage) box(i int) structs.FPDF_FS_RECTF {
	got, err := t.lib.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: t.ref, Index: i})
	if err != nil {
		return structs.FPDF_FS_RECTF{}
	}
	return got.Rect
}

// angle gives the direction of a character's line.
func (t *textPage) angle(i int) float64 {
	matrix := must(t.lib.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: t.ref, Index: i})).Matrix
	return math.Atan2(float64(matrix.B), float64(matrix.A))
}

// crop drops what lies outside a page that is cropped, or has labels that are
// not meant to show.
func (t *textPage) crop(page structs.FPDF_FS_RECTF) {
	outside := func(i int) bool {
		b := t.box(i)
		return b.Right < page.Left || b.Left > page.Right || b.Top < page.Bottom || b.Bottom > page.Top
	}
	if !outside(0) && !outside(len(t.chars)-1) {
		return
	}
	// A line end has no place of its own, and stays if any of its line does.
	shown := false
	for i, r := range t.chars {
		switch {
		case r == '\r' && t.at(i+1) == '\n', r == '\n', r == ' ':
			if !shown {
				t.chars[i] = dropped
			}
			shown = shown && r != '\n'
		case outside(i):
			t.chars[i] = dropped
		default:
			shown = true
		}
	}
}

// mendLines takes out the line breaks that PDFium puts in the middle of a line,
// around a raised number or an index's punctuation. Asking for places is slow,
// so a line that starts with a letter is taken as it is.
func (t *textPage) mendLines() {
	for i := 1; i+2 < len(t.chars); i++ {
		last, next := t.chars[i-1], t.chars[i+2]
		if t.chars[i] != '\r' || t.chars[i+1] != '\n' || last == '\n' || unicode.IsLetter(next) {
			continue
		}
		a, b := t.box(i-1), t.box(i+2)
		height := max(a.Top-a.Bottom, b.Top-b.Bottom)
		shared, gap := min(a.Top, b.Top)-max(a.Bottom, b.Bottom), b.Left-a.Right
		if shared > 0.3*height && gap > -0.2*height && gap < height {
			t.chars[i], t.chars[i+1] = dropped, dropped
			// A footnote's mark must not become a number's last digit.
			if last != ' ' && next != ' ' && (gap > 0.15*height || unicode.IsDigit(last) && unicode.IsDigit(next)) {
				t.chars[i] = ' '
			}
		}
	}
}

// fromWordProcessor reports whether the file was made by a program that breaks
// no words unless it is asked to. There "third-party" must not become "thirdparty".
func (e *engine) fromWordProcessor() bool {
	for _, tag := range [...]string{"Producer", "Creator"} {
		meta, err := e.lib.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: e.doc, Tag: tag})
		if err == nil && slices.ContainsFunc([]string{"Word", "LibreOffice", "OpenOffice", "Skia/PDF"}, func(program string) bool {
			return strings.Contains(meta.Value, program)
		}) {
			return true
		}
	}
	return false
}
