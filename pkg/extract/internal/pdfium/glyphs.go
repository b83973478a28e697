package pdfium

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"conch.example/conch.git/pkg/extract/internal/layout"
)

// What the codes of TeX's fonts stand for, sixteen to a line. A space is a
// glyph that means nothing alone.
const (
	texSymbols = "−⋅×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•" +
		"≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻" +
		"←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝" +
		"′∞∈∋△▽\u0338↦∀∃¬∅ℜℑ⊤⊥" +
		"ℵABCDEFGHIJKLMNO" +
		"PQRSTUVWXYZ∪∩⊎∧∨" +
		"⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀" +
		"√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠"
	texLarge = "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\" +
		"()()[]⌊⌋⌈⌉{}⟨⟩/\\" +
		"()[]⌊⌋⌈⌉{}⟨⟩/\\/\\" +
		"⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪|" +
		"⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂" +
		"∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁" +
		"∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}" +
		"√√√√√  ‖↑↓    ⇑⇓"
	texItalic = "ΓΔΘΛΞΠΣΥΦΨΩαβγδϵ" +
		"ζηθικλμνξπρστυϕχ" +
		"ψωεϑϖϱςφ↼↽⇀⇁  ▷◁" +
		"0123456789.,</>⋆" +
		"∂ABCDEFGHIJKLMNO" +
		"PQRSTUVWXYZ♭♮♯⌣⌢" +
		"ℓabcdefghijklmno" +
		"pqrstuvwxyzıȷ℘  "
	// A bitmap font has no name. These are the ligatures of TeX's older text
	// encoding, then the quotes, dashes and ligatures of its newer one.
	texBitmap = "           ﬀﬁﬂﬃﬄ" +
		"“”„«»–—  ı ﬀﬁﬂﬃﬄ"
)

// texTable gives the meanings of a font's codes, if it is one of TeX's.
func texTable(font string) []rune {
	for _, known := range [...][2]string{
		{"CMSY", texSymbols}, {"CMBSY", texSymbols}, {"LMMathSymbols", texSymbols},
		{"CMEX", texLarge}, {"LMMathExtension", texLarge},
		{"CMMI", texItalic}, {"LMMathItalic", texItalic},
	} {
		if strings.Contains(font, known[0]) {
			return []rune(known[1])
		}
	}
	if font == "" {
		return []rune(texBitmap)
	}
	return nil
}

// nameGlyphs deals with the glyphs whose font doesn't say what they stand for.
// PDFium gives their codes, so that TeX's ∑ reads as P, and its ≠ as 6=. It
// reports whether so many are unknown that only a picture can show the page.
func (t *textPage) nameGlyphs() (garbled bool) {
	var unnamed []int
	tables, lost := map[*font][]rune{}, 0
	for i := 0; i < len(t.glyphs); i++ {
		if n := plainRun(t.glyphs[i:]); n > 0 {
			i += n - 1
			continue
		}
		if t.call("FPDFText_HasUnicodeMapError", t.ref, i) != 1 {
			continue
		}
		f, g := t.fontOf[i], &t.glyphs[i]
		table, seen := tables[f]
		if !seen {
			table = texTable(f.name)
			tables[f] = table
		}
		code := g.Rune
		switch {
		case code < rune(len(table)) && table[code] != ' ':
			g.Rune = table[code]
		case code < ' ' || code > unicode.MaxLatin1:
			g.Rune = dropped
			lost++
		case code < rune(len(table)):
			g.Rune = dropped
		}
		// Many such fonts are laid out as ASCII, so the other codes may be right.
		if table == nil || f.name == "" {
			unnamed = append(unnamed, i)
		}
	}
	if lost > 0 {
		t.dropStrays()
	}
	// Spaces alone are more than a tenth of any text.
	garbled = lost > stampLength/4 && 10*lost > len(t.glyphs)
	if garbled {
		for _, i := range unnamed {
			t.glyphs[i].Rune = dropped
		}
	}
	return garbled
}

// plainRun gives the length of the space or ordinary word that glyphs start
// with. Asking about every character would add to a page's time.
func plainRun(glyphs []layout.Glyph) int {
	const shortest = 3
	if glyphs[0].Rune == ' ' || glyphs[0].Rune == dropped {
		return 1
	}
	n := 0
	for n < len(glyphs) && glyphs[n].Rune >= 'a' && glyphs[n].Rune <= 'z' {
		n++
	}
	if n < shortest {
		return 0
	}
	return n
}

// dropStrays drops the codes that cling to Arabic or Hebrew words. PDFium
// forgets that a glyph is unknown when it reverses a run.
func (t *textPage) dropStrays() {
	const hebrewStart = 0x590
	for i, g := range t.glyphs {
		if g.Rune > unicode.MaxLatin1 && g.Rune < hebrewStart && (layout.IsRightToLeft(t.at(i-1)) || layout.IsRightToLeft(t.at(i+1))) {
			t.glyphs[i].Rune = dropped
		}
	}
}

// joinOverlays makes one character of two that are drawn in one place, as TeX
// builds é, © and ≠.
func (t *textPage) joinOverlays() {
	for i := range t.glyphs {
		r := t.glyphs[i].Rune
		mark := overlayMark(r)
		if mark == 0 {
			continue
		}
		for _, base := range [...]int{i + 1, i - 1} {
			joined := []rune(overlay(t.at(base), mark))
			// The slash and the bar have no width, and always come first.
			isPrefix := base > i && (r == '\u0338' || r == '↦')
			if len(joined) == 0 || !isPrefix && !isOver(t.glyphs[i], t.glyphs[base]) {
				continue
			}
			first := min(i, base)
			t.glyphs[i] = t.glyphs[base]
			t.glyphs[first].Rune, t.glyphs[first+1].Rune = joined[0], append(joined, dropped)[1]
			break
		}
	}
}

// overlayMark gives the combining form of a glyph that is laid over others, or 0.
func overlayMark(r rune) rune {
	const (
		glyphs = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛\u0338◯○\u20dd↦"
		marks  = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0338\u20dd\u20dd\u20dd↦"
	)
	if r == '`' || r > unicode.MaxASCII {
		if before, _, found := strings.Cut(glyphs, string(r)); found {
			return []rune(marks)[len([]rune(before))]
		}
	}
	return 0
}

// overlay gives the one or two characters that base and mark make, or nothing.
func overlay(base, mark rune) string {
	switch {
	case mark == '\u20dd':
		return map[rune]string{'c': "©", 'C': "©", 'R': "®"}[base]
	case mark == '↦':
		return map[rune]string{'→': "↦"}[base]
	case base == 'ı':
		base = 'i'
	case mark == '\u0338' && !unicode.Is(unicode.Sm, base), mark != '\u0338' && !unicode.In(base, unicode.Ll, unicode.Lu):
		return ""
	}
	return norm.NFC.String(string([]rune{base, mark}))
}

// isOver reports whether the middle of a mark lies over base.
func isOver(mark, base layout.Glyph) bool {
	middle, margin := (mark.Left+mark.Right)/2, (base.Right-base.Left)/10
	return middle > base.Left+margin && middle < base.Right-margin && mark.Top < base.Bottom && mark.Bottom > base.Top && base.Direction == layout.Right
}
