package layout

import (
	"slices"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// A column holds lines of plain text, while they are made into paragraphs.
type column struct {
	Box
	// usualGap is the blank space between two lines of a paragraph, in ems.
	usualGap float32
}

func newColumn(lines []*line) column {
	c := column{Box: boxOf(lines), usualGap: 0.25}
	var gaps []float32
	for i, l := range lines[1:] {
		above := lines[i]
		goesOn := startsMidSentence(l.words[0].text) || isUnspaced(firstRune(l.words[0].text)) && c.wraps(above, l)
		if goesOn && len(above.phrases) == 1 && above.width() > 0.6*c.width() && above.words[0].table == nil {
			gaps = append(gaps, above.gapAfter(l))
		}
	}
	if len(gaps) > 0 {
		slices.Sort(gaps)
		c.usualGap = min(max(gaps[len(gaps)/2], 0.1), 1.6)
	} else if isUnspaced(firstRune(lines[len(lines)/2].words[0].text)) {
		c.usualGap = 0.6
	}
	return c
}

// paragraphs writes lines as headings, paragraphs and list items.
func (d *Document) paragraphs(lines []*line, c column) (blocks doc.Blocks) {
	var item *line // the first line of the list item that is open
	for len(lines) > 0 {
		n := 1
		for n < len(lines) && c.continues(lines[:n], lines[n]) {
			n++
		}
		group, first := lines[:n], lines[0]
		lines = lines[n:]
		text := d.join(group, c)
		if level := d.headingLevel(group, text, c); level > 0 {
			blocks, item = append(blocks, doc.Block{Kind: doc.Heading, Level: level, Text: doc.Plain(text)}), nil
			continue
		}
		block := doc.Block{Text: d.marked(text, group)}
		marker := first.marker()
		rest, found := strings.CutPrefix(text, marker)
		switch {
		case marker != "" && found:
			rest := d.marked(rest, append([]*line{first.withoutMarker()}, group[1:]...))
			level := int(first.Left)
			if item != nil && first.isLevelWith(item) {
				level, first = int(item.Left), item
			}
			if !isNumbering(marker) {
				marker = doc.Bullet
			}
			block, item = doc.Block{Kind: doc.Item, Level: level, Label: marker, Text: rest}, first
		case item != nil && abs(first.Left-item.words[1].Left) < 0.3*first.size:
			block.Kind = doc.Continued
		default:
			item = nil
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// isLevelWith reports whether two items are of one list. Numbers are often aligned
// at their right, and so only a full em sets them apart.
func (l *line) isLevelWith(item *line) bool {
	if !isNumbering(l.marker()) && !isNumbering(item.marker()) {
		return abs(l.Left-item.Left) < 0.5*l.size
	}
	return abs(l.Left-item.Left) < l.size
}

func (l *line) withoutMarker() *line {
	if readsRightToLeft(l.words) {
		return newLine(l.words[:len(l.words)-1])
	}
	return newLine(l.words[1:])
}

// marker gives the bullet or the number that the line starts with, if any.
func (l *line) marker() string {
	if len(l.words) < 2 {
		return ""
	}
	words := wordsInReadingOrder(l.words)
	// A capital and a stop is a name's initial, unless a gap follows.
	isInitial := len(words[0].text) == 2 && words[0].text[0] >= 'A' && words[0].text[1] == '.' && gapBetween(words[0], words[1]) < 0.6
	if !words[0].isMarker() || words[0].raised || isInitial || !isBullet(words[0].text) && !hasSpace(words[0], words[1]) {
		return ""
	}
	return words[0].text
}

// continues reports whether next is a further line of the paragraph.
func (c column) continues(paragraph []*line, next *line) bool {
	first, last := paragraph[0], paragraph[len(paragraph)-1]
	gap, em := last.gapAfter(next), next.size
	resized := max(last.size, em) > 1.12*min(last.size, em)
	wraps := c.wraps(last, next)
	// Some programs tag each line as a paragraph, so a sentence that wraps goes on.
	if a, b := last.tag, next.tag; a.Block != 0 && b.Block != 0 {
		isUnfinished := wraps && !endsWithAny(last.words[len(last.words)-1].text, ".!?:") && a.Heading+b.Heading == 0
		if a.Block == b.Block && a.Heading > 0 || a.Block != b.Block && !isUnfinished {
			return a.Block == b.Block
		}
	}
	midSentence := startsMidSentence(next.words[0].text)
	runsOn := wraps && midSentence
	if gap > c.usualGap+0.3 || resized && !runsOn || last.sharedX(next.Box) < 0 && !wraps {
		return false
	}
	restyled := last.is(Bold) && next.share(Bold) == 0 || last.share(Bold) == 0 && next.is(Bold)
	if restyled && !runsOn || last.is(Italic) && next.share(Italic) < 0.5 && !wraps {
		return false
	}
	if marker := next.marker(); marker != "" {
		// A wrapped line may start with a dash or a number by chance.
		isInItem := first.marker() != "" && abs(next.Left-first.Left) < em
		return !isBullet(marker) && !isInItem && wraps && !endsWithAny(last.String(), ".:;") && abs(next.Left-last.Left) < 0.3*em
	}
	if next.words[0].raised && !wraps {
		return false // a footnote
	}
	indent := next.Left - last.Left
	isCentred := abs(next.middleX()-last.middleX()) < em
	switch {
	case isCentred || readsRightToLeft(next.words):
		return wraps || !endsWithAny(last.String(), ".!?") || indent < 0.5*em
	case first.marker() != "":
		return wraps || next.Left > first.Left+0.5*em
	case indent > 0.7*em:
		return wraps && (midSentence || len(paragraph) == 1 && !endsWithAny(last.String(), ".!?:"))
	}
	return wraps || indent > -0.7*em
}

// isWrapped reports whether next is the rest of a sentence that l had no room for.
func (c column) isWrapped(l, next *line) bool {
	return c.wraps(l, next) && l.gapAfter(next) < c.usualGap+0.15 && next.Left < l.Left+l.size
}

// wraps reports whether a line ended only because the next word had no room.
func (c column) wraps(l, next *line) bool {
	const fewestWords, narrowest = 4, 12 // words, ems
	lastWord, nextWord := l.words[len(l.words)-1], next.words[0]
	room, needed := c.Right-l.Right, nextWord.width()+0.4*l.size
	switch {
	case len(l.phrases) > 1 && l.hasLeader() || l.hasValues():
		return false
	case readsRightToLeft(l.words):
		room, needed = l.Left-c.Left, next.words[len(next.words)-1].width()+0.4*l.size
	case isUnspaced(lastRune(lastWord.text)):
		return room < 2*l.size && l.width() > narrowest*l.size
	case len(l.words) > 1 && strings.HasSuffix(lastWord.text, "-") && len(lastWord.text) > 1:
		return true
	case len(l.words) >= fewestWords && startsMidSentence(nextWord.text) && !endsWithAny(lastWord.text, ".:;!?") && !strings.ContainsAny(nextWord.text, "=:_"):
		// The column may hold wider things than this paragraph.
		return l.width()+needed > next.width() && l.width() > narrowest*l.size || room < needed
	}
	return room < needed+l.size && len(l.words) >= fewestWords && l.width() > narrowest*l.size
}

// join gives a paragraph's text, with a line end where a line was ended on purpose.
func (d *Document) join(lines []*line, c column) string {
	var text []byte
	var last string
	for i, l := range lines {
		words := l.withGaps()
		if i > 0 {
			drop, between := 0, "\n"
			if c.wraps(lines[i-1], l) {
				drop, between = d.hyphens.joint(last, words)
			}
			text = append(text[:len(text)-drop], between...)
		}
		text, last = append(text, words...), words
	}
	return string(text)
}

// withGaps gives the line's text, with a tab for each gap that is far wider than a space.
func (l *line) withGaps() string {
	const wide = 2.5
	if len(l.phrases) == 1 || l.hasLeader() {
		return l.String()
	}
	var parts []string
	for _, p := range l.split(func(a, b *word) bool { return gapBetween(a, b) > wide && !a.isMarker() && !isCurrency(a.text) }) {
		parts = append(parts, p.String())
	}
	if readsRightToLeft(l.words) {
		slices.Reverse(parts)
	}
	return strings.Join(parts, "\t")
}
