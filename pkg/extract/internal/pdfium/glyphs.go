package pdfium

import (
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/unicode/norm"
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
	tables, lost := map[string][]rune{}, 0
	for i := 0; i < len(t.chars); i++ {
		if n := plainRun(t.chars[i:]); n > 0 {
			i += n - 1
			continue
		}
		if !must(t.lib.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: t.ref, Index: i})).HasUnicodeMapError {
			continue
		}
		font := t.font(i)
		table, seen := tables[font]
		if !seen {
			table = texTable(font)
			tables[font] = table
		}
		switch code := t.chars[i]; {
		case code < rune(len(table)) && table[code] != ' ':
			t.chars[i] = table[code]
		case code < ' ' || code > unicode.MaxLatin1:
			t.chars[i] = dropped
			lost++
		case code < rune(len(table)):
			t.chars[i] = dropped
		}
		// Many such fonts are laid out as ASCII, so the other codes may be right.
		if table == nil || font == "" {
			unnamed = append(unnamed, i)
		}
	}
	if lost > 0 {
		t.dropStrays()
	}
	// Spaces alone are more than a tenth of any text.
	if garbled = lost > stampLength/4 && 10*lost > len(t.chars); garbled {
		for _, i := range unnamed {
			t.chars[i] = dropped
		}
	}
	return garbled
}

// plainRun gives the length of the space, line end or ordinary word that chars
// start with. Asking about every character would add a seventh to a page's time.
func plainRun(chars []rune) int {
	const shortest = 3
	if chars[0] == ' ' || chars[0] == dropped {
		return 1
	}
	if len(chars) > 1 && chars[0] == '\r' && chars[1] == '\n' {
		return 2
	}
	n := 0
	for n < len(chars) && chars[n] >= 'a' && chars[n] <= 'z' {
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
	for i, r := range t.chars {
		if r > unicode.MaxLatin1 && r < firstRightToLeft && (isRightToLeft(t.at(i-1)) || isRightToLeft(t.at(i+1))) {
			t.chars[i] = dropped
		}
	}
}

func (t *textPage) font(i int) string {
	info, err := t.lib.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: t.ref, Index: i})
	if err != nil {
		return "" // The library reports a missing name as an error.
	}
	return info.FontName
}

// joinOverlays makes one character of two that are drawn in one place, as TeX
// builds é, © and ≠.
func (t *textPage) joinOverlays() {
	for i, r := range t.chars {
		mark := overlayMark(r)
		if mark == 0 {
			continue
		}
		for _, base := range [...]int{i + 1, i - 1} {
			joined := []rune(overlay(t.at(base), mark))
			// The slash and the bar have no width, and always come first.
			if len(joined) > 0 && (base > i && (r == '\u0338' || r == '↦') || t.overlaps(i, base)) {
				copy(t.chars[min(i, base):], append(joined, dropped)[:2])
				break
			}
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

// overlaps reports whether the middle of character i lies over character base.
func (t *textPage) overlaps(i, base int) bool {
	a, b := t.box(i), t.box(base)
	middle, margin := (a.Left+a.Right)/2, (b.Right-b.Left)/10
	return middle > b.Left+margin && middle < b.Right-margin && a.Bottom < b.Top && a.Top > b.Bottom && isLevel(t.angle(base))
}

func isLevel(angle float64) bool { return angle > -0.1 && angle < 0.1 }
