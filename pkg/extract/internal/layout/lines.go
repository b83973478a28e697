package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A phrase is words on one baseline, from left to right.
type phrase struct {
	Box
	words []*word
}

func newPhrase(words []*word) phrase {
	p := phrase{words[0].Box, words}
	for _, w := range words[1:] {
		p.Box = p.union(w.Box)
	}
	return p
}

// A line is all the words on one baseline in a column of text.
type line struct {
	phrase
	// base, size and tag are those of its longest word.
	base, size float32
	tag        Tag
	// phrases are its parts between wide gaps.
	phrases []phrase
}

// linesOf groups words into lines, from the top down. It sorts words.
func linesOf(words []*word) []*line {
	slices.SortFunc(words, func(a, b *word) int {
		if a.base != b.base {
			return cmp.Compare(a.base, b.base)
		}
		return a.order - b.order
	})
	var lines []*line
	for len(words) > 0 {
		first, n := words[0], 1
		for n < len(words) && first.table == nil && words[n].table == nil && words[n].base-first.base <= 0.35*min(first.size, words[n].size) {
			n++
		}
		lines, words = append(lines, newLine(words[:n:n])), words[n:]
	}
	return lines
}

func newLine(words []*word) *line {
	slices.SortStableFunc(words, func(a, b *word) int { return cmp.Compare(a.Left, b.Left) })
	longest := slices.MaxFunc(words, func(a, b *word) int { return len(a.text) - len(b.text) })
	return &line{phrase: newPhrase(words), base: longest.base, size: longest.size, tag: longest.tag}
}

func wordsIn(lines []*line) (words []*word) {
	for _, l := range lines {
		words = append(words, l.words...)
	}
	return words
}

func boxOf(lines []*line) Box {
	box := lines[0].Box
	for _, l := range lines[1:] {
		box = box.union(l.Box)
	}
	return box
}

// gapAfter is the blank space between l and a later line, in ems.
func (l *line) gapAfter(next *line) float32 { return (next.Top - l.Bottom) / min(l.size, next.size) }

// split cuts the phrase between the words for which apart is true.
func (p phrase) split(apart func(a, b *word) bool) (parts []phrase) {
	start := 0
	for i := 1; i <= len(p.words); i++ {
		if i == len(p.words) || apart(p.words[i-1], p.words[i]) {
			parts, start = append(parts, newPhrase(p.words[start:i:i])), i
		}
	}
	return parts
}

// gapBetween is in ems.
func gapBetween(a, b *word) float32 { return -a.sharedX(b.Box) / max(a.size, b.size) }

// narrowestSpace is in ems, and huge for a phrase of one word.
func (p phrase) narrowestSpace() float32 {
	narrowest := float32(math.MaxInt16)
	for i, w := range p.words[1:] {
		if gap := gapBetween(p.words[i], w); gap > 0.15 {
			narrowest = min(narrowest, gap)
		}
	}
	return narrowest
}

// findPhrases splits the line where a table would have its cells' edges.
func (l *line) findPhrases(r *rules) {
	// A justified line has wide spaces, but they are all wide.
	wide := float32(0.8)
	if len(l.words) > 3 {
		wide = max(wide, min(2.2*l.narrowestSpace(), 1.5))
	}
	followsNumber := false // as the sign does in "5,00 €"
	l.phrases = l.split(func(a, b *word) bool {
		gap, wasSuffix := gapBetween(a, b), followsNumber
		followsNumber = isCurrency(b.text) && b.text != "$" && gap < 0.45 && isNumber(a.text)
		switch {
		case b.text == "$" && (isNumber(a.text) || endsWithAny(a.text, "%)—")):
			return true
		case gap < 0.2, followsNumber:
			return false
		case wasSuffix && isValue(b.text):
			return true
		case isCurrency(a.text) && isValue(b.text), b.text == ")", b.text == "%" && isValue(a.text), b.text == ")%":
			return false
		case (isBullet(a.text) || a.text == "☐" || a.text == "☒") && gap < 4 && hasLetter(b.text), isLeader(b.text) && gap < 2:
			return false
		case a == l.words[0] && a.isMarker() && gap < 3 && !isValue(b.text):
			return false
		case isLeader(a.text) && (len(a.text) > 3 || isNumber(b.text) && l.hasLeader()):
			return true
		case gap > 0.45 && (isNumber(a.text) && !endsWithAny(a.text, ".,;:") || a.text == "%") && (isNumber(b.text) || isCurrency(b.text)):
			return true
		case gap > 0.35 && r.uprightBetween(a.Box, b.Box):
			return true
		case a.style&b.style&Monospaced != 0:
			return b.Left-a.Right > 1.6*a.width()/float32(utf8.RuneCountInString(a.text))
		}
		return gap > wide
	})
}

// hasLeader reports whether the phrase holds a row of dots.
func (p phrase) hasLeader() bool {
	dots := 0
	for _, w := range p.words {
		if !isLeader(w.text) {
			dots = 0
			continue
		}
		dots += len(w.text)
		if dots > 3 {
			return true
		}
	}
	return false
}

// String gives the words with single spaces, and a row of dots as three.
func (p phrase) String() string {
	if w := p.words[0]; len(p.words) == 1 && !w.raised && w.style&struck == 0 && !isLeader(w.text) {
		return w.text
	}
	var text strings.Builder
	text.Grow(8 * len(p.words))
	leads := p.hasLeader()
	var last *word
	words := wordsInReadingOrder(p.words)
	for i, w := range words {
		shown := w.text
		if leads && i+1 < len(words) && isLeader(words[i+1].text) && !isLeader(shown) {
			shown = strings.TrimSuffix(shown, ".") // the row's first dot
		}
		if w.raised {
			shown, _ = superscript(shown)
		}
		if leads && isLeader(shown) {
			shown = "..."
			if last != nil && isLeader(last.text) {
				continue
			}
		}
		wasStruck, isStruck := last != nil && last.style&struck != 0, w.style&struck != 0
		if wasStruck && !isStruck {
			text.WriteString("~~")
		}
		if last != nil && (shown == "..." || leads && isLeader(last.text) || hasSpace(last, w)) {
			text.WriteByte(' ')
		}
		if isStruck && !wasStruck {
			text.WriteString("~~")
		}
		text.WriteString(shown)
		last = w
	}
	if last.style&struck != 0 {
		text.WriteString("~~")
	}
	return withBracketsTurned(text.String())
}

func hasSpace(a, b *word) bool {
	gap := gapBetween(a, b)
	switch {
	case a.direction == Slanted:
		return true
	case isCurrency(a.text) && isValue(b.text) && (gap > 0.5 || a.text == "$"), (b.text == ")" || b.text == "%" && gap < 2 && !a.spaced) && isNumber(a.text):
		return false
	case isUnspaced(lastRune(a.text)) && isUnspaced(firstRune(b.text)):
		return gap > 0.45
	case a.spaced && b.order == a.order+1:
		return gap > 0.02 || gap < -0.3 || !b.raised && unicode.IsLetter(lastRune(a.text)) && !endsInLigature(a.text)
	}
	return gap > 0.15 || gap < -0.5
}

// endsInLigature is for the programs that put a space of no width after one.
func endsInLigature(s string) bool { return strings.HasSuffix(s, "fi") || strings.HasSuffix(s, "fl") }

// share gives the part of the phrase's letters that has a style.
func (p phrase) share(style Style) float32 {
	with, all := 0, 0
	for _, w := range p.words {
		if len(w.text) <= 3 && !strings.ContainsFunc(w.text, isLetterOrDigit) && w.style&style == 0 {
			continue
		}
		all += len(w.text)
		if w.style&style != 0 {
			with += len(w.text)
		}
	}
	return float32(with) / float32(max(all, 1))
}

func (p phrase) is(style Style) bool { return p.share(style) > 0.9 }

// spaced writes lines so that each word keeps its place across the page.
func spaced(lines []*line) string {
	const widest = 400 // characters
	box := boxOf(lines)
	// A character is as wide as in the densest phrase, so that none pushes the next along.
	step := box.width()
	for _, l := range lines {
		for _, p := range l.phrases {
			if n := len([]rune(p.String())); n > 2 {
				step = min(step, p.width()/float32(n))
			}
		}
		step = min(step, 0.62*l.size)
	}
	if first := lines[0].words[0]; first.style&Monospaced != 0 {
		step = first.width() / float32(len([]rune(first.text)))
	}
	step = max(step, box.width()/widest, 0.3*lines[0].size)

	var text []rune
	for i, l := range lines {
		if i > 0 {
			text = append(text, '\n')
			if lines[i-1].gapAfter(l) > 0.9 {
				text = append(text, '\n')
			}
		}
		start := len(text)
		for j, p := range l.phrases {
			words := p.String()
			column := int((p.Left-box.Left)/step + 0.5)
			// Figures are mostly aligned at their right.
			if isValue(words) && len(l.phrases) > 1 {
				column = int((p.Right-box.Left)/step+0.5) - len([]rune(words))
			}
			text = append(text, []rune(strings.Repeat(" ", max(column-(len(text)-start), min(j, 1)))+words)...)
		}
	}
	return string(text)
}
