package pdfium

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"conch.example/conch.git/pkg/extract/internal/layout"
)

// A textPage holds a page's characters while they are put right. Each keeps
// its index, by which PDFium tells its font and its place.
type textPage struct {
	*library
	ref    int
	glyphs []layout.Glyph
	// fontOf has the font of each glyph that is no space.
	fontOf []*font
	fonts  map[int]*font
	tags   map[int]layout.Tag
}

type font struct {
	name  string
	style layout.Style
	// widths and sizes are sums over its glyphs on the page.
	widths, sizes float32
}

// dropped stands in place of a character that was taken out.
const dropped = 0

// readGlyphs reports whether much of the text is in fonts that can't be read.
func (e *engine) readGlyphs(page int) (garbled bool) {
	e.reviveGlyphless()
	t := textPage{library: e.library, ref: e.call("FPDFText_LoadPage", page), glyphs: e.page.Glyphs, fonts: map[int]*font{}}
	t.loadRunes()
	if len(t.glyphs) > 0 {
		t.tags = e.readTags(page)
		t.place()
		t.restoreDoubles(e.textObjects)
		t.correctSizes()
		garbled = t.nameGlyphs()
		t.joinOverlays()
		e.page.Hidden = t.crop(e.page.Box)
	}
	e.call("FPDFText_ClosePage", t.ref)
	e.page.Glyphs = slices.DeleteFunc(t.glyphs, func(g layout.Glyph) bool { return g.Rune == dropped })
	if !slices.ContainsFunc(e.page.Glyphs, func(g layout.Glyph) bool { return !unicode.IsSpace(g.Rune) }) {
		e.page.Glyphs = e.page.Glyphs[:0]
	}
	return garbled
}

func (t *textPage) loadRunes() {
	n := t.call("FPDFText_CountChars", t.ref)
	if n <= 0 {
		return
	}
	// The whole text is far quicker to ask for, but it leaves out control codes.
	buf := t.alloc(2*n + 2)
	whole := t.call("FPDFText_GetText", t.ref, 0, n, buf) == n+1
	codes := units(t.heap.buf[buf : buf+2*n])
	t.call("free", buf)
	for i, code := range codes {
		r := rune(code)
		if !whole {
			r = rune(t.call("FPDFText_GetUnicode", t.ref, i))
		}
		// PDFium has two codes of its own for a hyphen at a line's end.
		if r == 0xfffe || r == 2 && t.call("FPDFText_IsHyphen", t.ref, i) == 1 {
			r = '-'
		}
		if pair := utf16.DecodeRune(t.at(i-1), r); pair != unicode.ReplacementChar {
			t.glyphs[i-1].Rune, r = pair, dropped
		}
		// Its line ends are guesses, which the glyphs' places make needless.
		if r == '\n' && t.at(i-1) == '\r' {
			t.glyphs[i-1].Rune, r = dropped, dropped
		}
		t.glyphs = append(t.glyphs, layout.Glyph{Rune: r})
	}
}

// at gives character i, or a space beyond either end.
func (t *textPage) at(i int) rune {
	if i < 0 || i >= len(t.glyphs) {
		return ' '
	}
	return t.glyphs[i].Rune
}

// place gives each glyph its box, and the font and baseline of its text object.
func (t *textPage) place() {
	t.fontOf = make([]*font, len(t.glyphs))
	var last layout.Glyph
	var lastFont *font
	var lastObject int
	for i := range t.glyphs {
		r := t.glyphs[i].Rune
		if r == ' ' || r == dropped {
			continue
		}
		t.call("FPDFText_GetLooseCharBox", t.ref, i, t.out)
		box := t.outRect()
		// Many files have an object for each glyph. One that goes on from the last
		// at the same height is taken to be like it, which saves five calls.
		goesOn := box.Top == last.Top && box.Bottom == last.Bottom && box.Left > last.Left && box.Left < last.Right+last.Size/8
		// A style most often ends at a space or a punctuation mark.
		if !goesOn || t.at(i-1) == ' ' || unicode.IsPunct(r) || unicode.IsPunct(t.at(i-1)) || lastFont == nil {
			if object := t.call("FPDFText_GetTextObject", t.ref, i); object != lastObject || lastFont == nil {
				last, lastFont = t.look(i, object)
				lastObject = object
			}
		}
		last.Rune, last.Box = r, box
		t.glyphs[i], t.fontOf[i] = last, lastFont
		lastFont.sizes += last.Size
		if last.Direction == layout.Up || last.Direction == layout.Down {
			lastFont.widths += box.Bottom - box.Top
		} else {
			lastFont.widths += box.Right - box.Left
		}
	}
}

// look gives what glyph i shares with the rest of its text object.
func (t *textPage) look(i, object int) (layout.Glyph, *font) {
	f := t.font(t.call("FPDFTextObj_GetFont", object))
	t.call("FPDFText_GetCharOrigin", t.ref, i, t.out, t.out+8)
	g := layout.Glyph{X: t.outDouble(0), Y: -t.outDouble(1), Style: f.style}
	size := t.double("FPDFText_GetFontSize", t.ref, i)
	t.call("FPDFText_GetMatrix", t.ref, i, t.out)
	m := t.outMatrix()
	// The height is measured across the baseline, since a slant stretches the upright.
	height := float64(m.a*m.d-m.b*m.c) / max(math.Hypot(float64(m.a), float64(m.b)), 1e-9)
	g.Size = float32(math.Abs(float64(size) * height))
	g.Direction = direction(m.a*size, m.b*size)
	if t.tags != nil {
		g.Tag = t.tags[t.call("FPDFPageObj_GetMarkedContentID", object)]
	}
	return g, f
}

func direction(x, y float32) layout.Direction {
	const slope = 0.1
	level, upright := max(y, -y) <= slope*max(x, -x), max(x, -x) <= slope*max(y, -y)
	switch {
	case level && x >= 0:
		return layout.Right
	case level:
		return layout.Left
	case upright && y > 0:
		return layout.Up
	case upright:
		return layout.Down
	}
	return layout.Slanted
}

func (t *textPage) font(handle int) *font {
	if f := t.fonts[handle]; f != nil {
		return f
	}
	const fixedPitch, italic, forceBold = 1, 1 << 6, 1 << 18
	f := &font{name: strings.TrimRight(string(t.bytes("FPDFFont_GetBaseFontName", handle)), "\x00")}
	t.fonts[handle] = f
	flags := max(t.call("FPDFFont_GetFlags", handle), 0)
	// A subset's name starts with six random letters and a plus.
	name := strings.ToLower(f.name[strings.IndexByte(f.name, '+')+1:])
	named := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	if flags&forceBold != 0 || named("bold", "black", "heavy", "demi", "-medi", "cmbx", "cmb10", "sfbx", "-bd") && !named("-medium") {
		f.style |= layout.Bold
	}
	// The slant of a formula's letters is no emphasis.
	if (flags&italic != 0 || named("ital", "oblique", "cmti", "cmsl")) && !named("math", "cmmi", "cmsy") {
		f.style |= layout.Italic
	}
	// Japanese body fonts have a fixed pitch too, and so has the unseen text over a scan.
	if flags&fixedPitch != 0 && !named("mincho", "gothic", "sun", "hei", "ming", "glyphless") ||
		named("mono", "courier", "consol", "menlo", "monaco", "cmtt", "cmsltt", "sftt", "nimbusmon", "typewriter", "sourcecode", "txtt") && !named("monotype") {
		f.style |= layout.Monospaced
	}
	return f
}

// correctSizes goes by the glyphs' widths where a font's stated size can't be
// true. A Type 3 font may be drawn at any scale.
func (t *textPage) correctSizes() {
	const usualWidth = 0.5
	for i, f := range t.fontOf {
		if f == nil || f.sizes == 0 || t.glyphs[i].Direction == layout.Slanted {
			continue
		}
		if width := f.widths / f.sizes; width > 2 || f.name == "" && width > 0 && width < 0.15 {
			t.glyphs[i].Size *= width / usualWidth
		}
	}
}

// crop drops what lies outside a page that is cropped, or has labels that are
// not meant to show. It reports whether there was any.
func (t *textPage) crop(page layout.Box) (hidden bool) {
	for i := range t.glyphs {
		g := &t.glyphs[i]
		inside := g.Right >= page.Left && g.Left <= page.Right && g.Bottom >= page.Top && g.Top <= page.Bottom
		if t.fontOf[i] != nil && !inside {
			g.Rune, hidden = dropped, true
		}
	}
	return hidden
}
