package pdfium

import (
	"math"
	"slices"

	"conch.example/conch.git/pkg/extract/internal/layout"
)

// reviveGlyphless saves the Chinese, Japanese and Korean text of a font that is not
// embedded. PDFium has no glyphs to put in its place, and skips a text object whose
// ink has no width. An outline gives it one.
func (e *engine) reviveGlyphless() {
	const sampleStep, strokeText = 7, 1
	var sample []int
	for i := 0; i < len(e.textObjects); i += sampleStep {
		sample = append(sample, e.call("FPDFTextObj_GetFont", e.textObjects[i]))
	}
	slices.Sort(sample)
	if !slices.ContainsFunc(slices.Compact(sample), e.lacksIdeographs) {
		return
	}
	for _, object := range e.textObjects {
		if box := e.bounds(object, fromPDF()); box.Right-box.Left < 0.1 {
			e.call("FPDFTextObj_SetTextRenderMode", object, strokeText)
			e.call("FPDFPageObj_SetStrokeWidth", object, floatArgument(1))
			// Setting the matrix anew has it measure the ink again.
			e.call("FPDFPageObj_GetMatrix", object, e.out)
			e.call("FPDFPageObj_SetMatrix", object, e.out)
		}
	}
}

func (l *library) lacksIdeographs(font int) bool {
	isEmbedded := l.call("FPDFFont_GetIsEmbedded", font) != 0
	return !isEmbedded && l.ok("FPDFFont_GetGlyphWidth", font, '中', floatArgument(1), l.out) && l.outFloat(0) >= 1
}

func floatArgument(x float32) int { return int(math.Float32bits(x)) }

// restoreDoubles brings back the second letter of an italic "ff". PDFium drops a
// text object that overlaps an equal one, as some programs make bold type so, and
// it then sees a gap. objects are the page's, in the order of drawing.
func (t *textPage) restoreDoubles(objects []int) {
	var next map[int]int
	for i := 1; i+1 < len(t.glyphs); i++ {
		before := t.glyphs[i-1]
		if before.Rune != 'f' || t.glyphs[i].Rune != ' ' || before.Direction != layout.Right || t.call("FPDFText_IsGenerated", t.ref, i) != 1 {
			continue
		}
		if next == nil {
			next = make(map[int]int, len(objects))
			for n := 1; n < len(objects); n++ {
				next[objects[n-1]] = objects[n]
			}
		}
		first := t.call("FPDFText_GetTextObject", t.ref, i-1)
		second := next[first]
		if second == 0 || second == t.call("FPDFText_GetTextObject", t.ref, i+1) {
			continue
		}
		a, b := t.bounds(first, fromPDF()), t.bounds(second, fromPDF())
		shift := b.Left - a.Left
		isAlike := a.Top == b.Top && a.Bottom == b.Bottom && max(b.Right-a.Right-shift, shift+a.Right-b.Right) < 0.01*before.Size
		if isAlike && shift > 0.2*before.Size && shift < 0.5*before.Size {
			before.Left, before.Right = before.Left+shift, before.Right+shift
			t.glyphs[i], t.fontOf[i] = before, t.fontOf[i-1]
		}
	}
}
