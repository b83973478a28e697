package layout

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A word is a run of glyphs, placed as if its text ran to the right. Distances
// between words are given in ems: multiples of the size.
type word struct {
	Box
	text       string
	base, size float32
	style      Style
	tag        Tag
	direction  Direction
	// order is its place in the order of drawing.
	order int
	// spaced says that the file has a space after it.
	spaced bool
	raised bool
	// looks has more than one entry if its style or its link changes part way.
	looks []look
	// table is set for a word that stands for a ruled table, and has no text.
	table *table
}

// The parts of an em that lie above and below the baseline.
const ascent, descent = 0.78, 0.22

func (w *word) setBase(base float32) {
	w.base, w.Top, w.Bottom = base, base-ascent*w.size, base+descent*w.size
}

// wordsOf groups glyphs that are drawn one after another and side by side.
func wordsOf(glyphs []Glyph) []*word {
	words := make([]word, 0, len(glyphs)/5+1)
	ends := make([]int, 0, cap(words))
	looks := make([]look, 0, cap(words))
	text := make([]byte, 0, len(glyphs)+len(glyphs)/8)
	for i := 0; i < len(glyphs); {
		if isBlank(glyphs[i].Rune) {
			if len(words) > 0 {
				words[len(words)-1].spaced = true
			}
			i++
			continue
		}
		w, n := nextWord(glyphs[i:])
		before := len(text)
		firstLook := len(looks)
		for part := range byLook(glyphs[i : i+n]) {
			looks = append(looks, look{len(text) - before, part[0].Style, part[0].link})
			text = appendGlyphs(text, part)
		}
		w.looks = looks[firstLook:]
		if len(text) > before && w.isFinite() {
			w.order = len(words)
			words, ends = append(words, w), append(ends, len(text))
		} else {
			text = text[:before]
		}
		i += n
	}
	all, start := string(text), 0
	list := make([]*word, len(words))
	for i := range words {
		words[i].text, start = all[start:ends[i]], ends[i]
		list[i] = &words[i]
	}
	for i := 1; i < len(list); i++ {
		shareBaseline(list[i-1], list[i])
	}
	return list
}

// byLook cuts a word where its style or its link changes. One that runs from right
// to left stays whole, since its glyphs are yet to be sorted.
func byLook(glyphs []Glyph) iter.Seq[[]Glyph] {
	return func(yield func([]Glyph) bool) {
		start := 0
		for i := 1; i < len(glyphs); i++ {
			changes := glyphs[i].Style != glyphs[start].Style || glyphs[i].link != glyphs[start].link
			if !changes || hasRightToLeft(glyphs) {
				continue
			}
			if !yield(glyphs[start:i]) {
				return
			}
			start = i
		}
		yield(glyphs[start:])
	}
}

// dropOverprints keeps one of the words that are drawn over each other, as some
// programs make bold type or a shadow.
func dropOverprints(lines []*line) {
	for _, l := range lines {
		l.words = slices.CompactFunc(l.words, func(a, b *word) bool {
			return a.text == b.text && abs(a.Left-b.Left) < 0.12*a.size && abs(a.base-b.base) < 0.12*a.size
		})
	}
}

func isBlank(r rune) bool { return r <= ' ' || r > unicode.MaxASCII && unicode.IsSpace(r) }

func (g *Glyph) baseline() float32 { return Box{g.X, g.Y, g.X, g.Y}.turned(g.Direction).Top }

// nextWord gives the word that glyphs start with, and its length.
func nextWord(glyphs []Glyph) (word, int) {
	const smallest = 1
	first := &glyphs[0]
	w := word{Box: first.turned(first.Direction), size: max(first.Size, smallest), style: first.Style, tag: first.Tag, direction: first.Direction}
	w.setBase(first.baseline())
	n, lastLeft, lettered := 1, w.Left, false
	for ; n < len(glyphs); n++ {
		g := &glyphs[n]
		if isBlank(g.Rune) || g.Direction != w.direction || (g.Style^w.style)&struck != 0 || isEdgeOfSign(glyphs, n) {
			break
		}
		box := g.turned(g.Direction)
		if g.Direction == Slanted {
			if !g.grown(w.size).touches(glyphs[n-1].Box) {
				break
			}
			continue
		}
		apart := -w.sharedX(box) > 0.4*w.size || box.Right < lastLeft-0.5*w.size && !hasRightToLeft(glyphs[:n+1])
		isMark := g.Rune > unicode.MaxLatin1 && unicode.IsMark(g.Rune) && -w.sharedX(box) < w.size
		if !isMark && (apart || abs(g.baseline()-w.base) > 0.15*w.size) {
			break
		}
		// The first letter gives the style, as a quote or a bracket may differ.
		lettered = lettered || isLetterOrDigit(glyphs[n-1].Rune)
		if !lettered && isLetterOrDigit(g.Rune) {
			w.style = g.Style
		}
		w.Left, w.Right, lastLeft = min(w.Left, box.Left), max(w.Right, box.Right), box.Left
	}
	return w, n
}

// isEdgeOfSign reports whether a row of dots starts or ends before glyph n, or a
// bullet ends there.
func isEdgeOfSign(glyphs []Glyph, n int) bool {
	const fewest = 4
	isDot := func(g Glyph) bool { return g.Rune == '.' || g.Rune == '…' }
	before, after := isDot(glyphs[n-1]), isDot(glyphs[n])
	switch {
	case before == after:
		return glyphs[n-1].Rune == '•'
	case after:
		return count(glyphs[n:min(n+fewest, len(glyphs))], isDot) == fewest
	}
	return count(glyphs[max(0, n-fewest):n], isDot) == fewest
}

func appendGlyphs(text []byte, glyphs []Glyph) []byte {
	if hasRightToLeft(glyphs) {
		glyphs = inReadingOrder(glyphs)
	}
	for i := range glyphs {
		r := glyphs[i].Rune
		switch {
		case r < 0x7f:
			text = append(text, byte(r))
		case r == softHyphen && glyphs[i].width() > 0, r == '‐', r == '‑':
			text = append(text, '-')
		case unicode.IsControl(r), r == softHyphen, r == 0xffff, r == 0xfeff, r == 0x200b:
		case isGlyphForm(r):
			text = append(text, strings.TrimSpace(norm.NFKC.String(string(r)))...)
		default:
			text = utf8.AppendRune(text, r)
		}
	}
	return text
}

const softHyphen = 0xad

// isGlyphForm reports the characters that fonts use for the look of others:
// ligatures, shaped Arabic letters, and radicals in place of whole kanji.
func isGlyphForm(r rune) bool {
	return r >= 0xfb00 && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc || r >= 0x2f00 && r <= 0x2fd5
}

// shareBaseline moves a raised, lowered or dropped word onto the line of the
// word that is drawn next to it.
func shareBaseline(a, b *word) {
	small, large := a, b
	if a.size >= b.size {
		small, large = b, a
	}
	gap, rise := b.Left-a.Right, large.base-small.base
	if a.direction != b.direction || gap < -0.6*large.size || gap > 0.6*large.size || rise == 0 {
		return
	}
	isDropCap := large == a && a.size > 2*b.size && utf8.RuneCountInString(a.text) == 1 && rise > b.size && rise < a.size
	if !isDropCap {
		raise(small, large)
		return
	}
	a.size, a.Right, a.spaced = b.size, b.Left, a.spaced && (a.text == "A" || a.text == "I")
	a.setBase(b.base)
}

// attachMarks does the same for footnote marks that are drawn apart from their words.
func attachMarks(lines []*line) {
	const longest, most = 6, 40
	for i := 1; i < len(lines); i++ {
		marks, below := lines[i-1], lines[i]
		if marks.gapAfter(below) > -0.2 || len(marks.words) > most {
			continue
		}
		for j, mark := range marks.words {
			// A word in a sentence may lie as near to a line of the next column.
			inSentence := j > 0 && gapBetween(marks.words[j-1], mark) < 0.6 || j+1 < len(marks.words) && gapBetween(mark, marks.words[j+1]) < 0.6
			if len(mark.text) > longest || inSentence {
				continue
			}
			next := count(below.words, func(w *word) bool { return w.Left < mark.Left })
			if next > 0 && below.words[next-1].size > mark.size {
				shareBaseline(below.words[next-1], mark)
			}
			// At the start of a line, a mark may hang well before its note.
			if next < len(below.words) && below.words[next].size > 1.1*mark.size && (next == 0 || gapBetween(mark, below.words[next]) < 0.6) && !mark.raised {
				raise(mark, below.words[next])
			}
		}
	}
}

// raise puts a smaller word on the baseline of a larger one, if it is near that.
func raise(small, large *word) {
	rise := large.base - small.base
	if small.size < 0.92*large.size && rise < 0.65*large.size && rise > -0.4*large.size && gapBetween(small, large) < 4 {
		small.raised = rise > 0.2*large.size && !isBullet(small.text)
		small.size = large.size
		small.setBase(large.base)
	}
}

// mainDirection is the one in which most of the text runs.
func mainDirection(glyphs []Glyph) Direction {
	var letters [Slanted + 1]int
	for i := range glyphs {
		if glyphs[i].Rune > ' ' {
			letters[glyphs[i].Direction]++
		}
	}
	return Direction(slices.Index(letters[:], slices.Max(letters[:Slanted])))
}

func abs(x float32) float32 { return max(x, -x) }

// isFinite is false for NaN too, which would upset every sort.
func (b Box) isFinite() bool {
	const far = 1e6
	return b.Left > -far && b.Right < far && b.Left <= b.Right && b.Top > -far && b.Bottom < far
}
