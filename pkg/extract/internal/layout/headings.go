package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An openHeading is one whose section has not ended.
type openHeading struct {
	// rank grows with how much it stands out.
	rank  float32
	level int
}

// titleKey is what a heading and its bookmark have in common.
func titleKey(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

// headingLevel gives 0 for a paragraph that is no heading.
func (d *Document) headingLevel(lines []*line, text string, c column) int {
	const mostLines, longest, longestPlain = 3, 200, 110
	first, length := lines[0], utf8.RuneCountInString(text)
	if len(lines) > mostLines || length > longest || count([]rune(text), unicode.IsLetter) < 2 || first.hasLeader() || isBullet(first.words[0].text) {
		return 0
	}
	all := newPhrase(wordsIn(lines))
	isLarge, isBold := first.size >= 1.15*d.body.size, all.is(Bold) && !d.body.isMostly(d.body.bold)
	rank := first.size
	if isBold {
		rank += 0.3
	}
	if strings.ToUpper(text) == text {
		rank += 0.2
	}
	if all.is(Italic) {
		rank -= 0.15
	}
	if tagged := int(first.tag.Heading); tagged > 0 {
		return d.openSection(rank, tagged)
	}
	if level := d.bookmarks[titleKey(text)]; level > 0 && (isLarge || isBold || len(first.phrases) == 1 && !endsWithAny(text, "0123456789.:") && len(all.words) > 1) && !first.hasValues() {
		return d.openSection(rank, level)
	}
	isSentence := endsWithAny(text, ".,;。") && len(all.words) > 6 || endsWithAny(text, ",;") || unicode.IsLower(firstRune(text)) && !isLarge
	isAddress := !isBold && strings.Count(text, "\n") > 1 && first.size < 1.5*d.body.size
	if isSentence || isAddress || strings.Contains(text, "://") || isCaption(text) || first.hasValues() || len(first.phrases) > 2 || first.size < 0.9*d.body.size || d.page.inFigure(all.Box) {
		return 0
	}
	isItalicTitle := all.is(Italic) && len(lines) == 1 && len(all.words) <= 8 && unicode.IsUpper(firstRune(text)) &&
		!endsWithAny(text, ".:)") && first.Left < c.Left+3*first.size
	isPlainTitle := (isBold || isItalicTitle) && length <= longestPlain && (!endsWithAny(text, ":") || len(all.words) <= 6 && len(lines) == 1) && text[0] != '(' && !strings.Contains(text, "\t")
	if !isLarge && !isPlainTitle {
		return 0
	}
	// "2.1" is one level under "2", even in the same type.
	if number := strings.TrimRight(first.words[0].text, "."); strings.Trim(number, "0123456789.") == "" {
		rank -= 0.1 * float32(strings.Count(number, "."))
	}
	return d.openSection(rank, 0)
}

// openSection gives a heading the level below the last one that stands out more,
// unless the file states its level.
func (d *Document) openSection(rank float32, stated int) int {
	const alike, deepest = 0.08, 6
	level := stated
	if same := slices.IndexFunc(d.open, func(h openHeading) bool { return abs(h.rank-rank) < alike }); same >= 0 && stated == 0 {
		level = d.open[same].level
	}
	d.open = slices.DeleteFunc(d.open, func(h openHeading) bool {
		return level > 0 && h.level >= level || level == 0 && h.rank < rank
	})
	if level == 0 {
		level = 1
		if n := len(d.open); n > 0 {
			level = min(d.open[n-1].level+1, deepest)
		}
	}
	if len(d.open) < deepest {
		d.open = append(d.open, openHeading{rank, level})
	}
	return level
}

// A bodyType is what the document's ordinary text has looked like so far.
type bodyType struct {
	size float32
	// These count letters: all of them, those in each style, and those of each size in half points.
	letters, bold, italic, monospaced int
	sizes                             [160]int
}

func (b *bodyType) isMostly(letters int) bool { return 3*letters > 2*b.letters }

func (b *bodyType) measure(lines []*line) {
	const proseWords, proseWeight = 8, 10
	for _, l := range lines {
		// Tables are often set smaller than the text, and may outweigh it.
		weight := 1
		if count(l.words, func(w *word) bool { return firstRune(w.text) >= 'a' }) >= proseWords {
			weight = proseWeight
		}
		for _, w := range l.words {
			letters := weight * len(w.text)
			b.letters += letters
			b.sizes[min(int(2*l.size+0.5), len(b.sizes)-1)] += letters
			if w.style&Bold != 0 {
				b.bold += letters
			}
			if w.style&Italic != 0 {
				b.italic += letters
			}
			if w.style&Monospaced != 0 {
				b.monospaced += letters
			}
		}
	}
	b.size = float32(slices.Index(b.sizes[:], slices.Max(b.sizes[:]))) / 2
}
