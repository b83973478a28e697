package pdf

import (
	"math"
	"slices"
	"strings"

	"conch.example/conch.git/internal/ocr"
	"conch.example/conch.git/pkg/extract/internal/layout"
)

const pointsPerPixel = 72.0 / 300

// recognizedPage puts what OCR read in place of a page's own glyphs, with the scan's
// tilt taken out.
func recognizedPage(lines []ocr.Line, original layout.Page) layout.Page {
	tilt := median(lines, func(l ocr.Line) float64 { return l.Slope })
	usualSize := median(lines, func(l ocr.Line) float64 { return l.Size })
	page := layout.Page{Number: original.Number}
	page.Box = layout.Box{Right: original.Box.Right - original.Box.Left, Bottom: original.Box.Bottom - original.Box.Top}
	for _, l := range lines {
		// Sizes are estimates, and small differences would pass for headings. Figures
		// and capitals alone are often taken for small letters of a larger size.
		size := l.Size
		hasSmall := slices.ContainsFunc(l.Words, func(w ocr.Word) bool { return strings.ContainsAny(w.Text, "aenrt") })
		if math.Abs(size-usualSize) < 0.25*usualSize || !hasSmall && size < 1.7*usualSize {
			size = usualSize
		}
		first, last := l.Words[0].Box, l.Words[len(l.Words)-1].Box
		middle := float64(first.Min.X+last.Max.X) / 2
		base := l.Base + (l.Slope-tilt)*middle
		model := layout.Glyph{Y: float32(base * pointsPerPixel), Size: float32(size * pointsPerPixel)}
		if l.Turned {
			model.Direction = layout.Slanted // It keeps tesseract's order.
		}
		for _, w := range l.Words {
			page.Glyphs = appendWord(page.Glyphs, w, model, tilt*base)
		}
	}
	return page
}

// appendWord spreads a word's letters evenly over its box, moved to the right by shift.
func appendWord(glyphs []layout.Glyph, w ocr.Word, g layout.Glyph, shift float64) []layout.Glyph {
	runes := []rune(w.Text)
	left, step := float64(w.Box.Min.X)+shift, float64(w.Box.Dx())/float64(len(runes))
	if layout.IsRightToLeft(runes[0]) {
		slices.Reverse(runes)
	}
	for i, r := range runes {
		g.Rune, g.X = r, float32((left+float64(i)*step)*pointsPerPixel)
		g.Box = layout.Box{Left: g.X, Top: g.Y - g.Size, Right: g.X + float32(step*pointsPerPixel), Bottom: g.Y}
		glyphs = append(glyphs, g)
	}
	return append(glyphs, layout.Glyph{Rune: ' '})
}

// median weighs each line by its words, as a long one tells more.
func median(lines []ocr.Line, of func(ocr.Line) float64) float64 {
	var values []float64
	for _, l := range lines {
		values = append(values, slices.Repeat([]float64{of(l)}, len(l.Words))...)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
