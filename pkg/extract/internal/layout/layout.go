// Package layout finds the headings, paragraphs, lists, code and tables on pages
// of positioned glyphs. [NewDocument] gives a [Document], whose Read method takes
// one [Page] after another.
//
// A page goes through these steps:
//
//  1. Glyphs become words, turned so that most of them run to the right.
//  2. Tables with a grid of rules are taken out.
//  3. Running headers and footers are set apart.
//  4. The rest is cut into columns of text, in the order of reading.
//  5. In each column, lines whose gaps align become tables, and the others code,
//     headings, paragraphs and list items.
//
// Where lines might be a table but their columns are unclear, they keep their
// spacing, so that no number moves to another column.
package layout

import (
	"slices"
	"strings"
	"unicode"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// A Document remembers what its earlier pages tell about the next.
type Document struct {
	bookmarks map[string]int
	hyphens   *hyphenator
	margins   map[string]marginLine
	open      []openHeading
	page      *page
	body      bodyType
}

// NewDocument takes the names of the programs that made the file, and the level
// of each bookmark's title. Both may be empty.
func NewDocument(makers string, bookmarks map[string]int) *Document {
	d := &Document{bookmarks: map[string]int{}, hyphens: newHyphenator(makers), margins: map[string]marginLine{}, page: &page{}}
	for title, level := range bookmarks {
		if key := titleKey(title); d.bookmarks[key] == 0 || level < d.bookmarks[key] {
			d.bookmarks[key] = level
		}
	}
	return d
}

// page is the one that is being read, once it is turned.
type page struct {
	number  int
	box     Box
	rules   *rules
	figures []Box
	links   []Link
	hyphens *hyphenator
	// textTop is where the body starts.
	textTop float32
	// openTable ended the page before, and lastTable has ended this one so far.
	openTable, lastTable *table
}

// The most on a page whose layout is worked out. A map may have more.
const maxWords, maxLines = 20_000, 2000

// Read gives a page's blocks, and reports whether it holds a figure. It may
// change the page's glyphs and shapes.
func (d *Document) Read(in Page) (blocks doc.Blocks, hasFigure bool) {
	markVertical(in.Glyphs)
	direction := mainDirection(in.Glyphs)
	for i := range in.Shapes {
		in.Shapes[i].Box = in.Shapes[i].turned(direction)
	}
	p := &page{number: in.Number, box: in.Box.turned(direction), rules: rulesOf(in.Shapes), links: in.Links, hyphens: d.hyphens}
	if d.page.number+1 == p.number {
		p.openTable = d.page.lastTable
	}
	d.page = p
	if direction == Right {
		markStruck(in.Glyphs, p.rules.level)
	}
	markLinks(in.Glyphs, in.Links)
	words := wordsOf(in.Glyphs)
	d.hyphens.learn(words)
	if len(words) > maxWords {
		return plainLines(words), true
	}
	words, turned := p.takeTurned(words, direction)
	lines := linesOf(words)
	dropOverprints(lines)
	attachMarks(lines)
	words = withCheckboxes(wordsIn(lines), in.Shapes)
	p.figures = findFigures(in.Shapes, words, p.box)
	if len(lines) > maxLines {
		return append(plainLines(words), plainLines(turned)...), true
	}
	d.body.measure(lines)
	words = p.takeRuledTables(words)
	header, body, footer := d.takeMargins(p, linesOf(withDrawnBullets(words, in.Shapes)))

	if len(body) > 0 {
		p.textTop = body[0].Top
		for _, lines := range columnsOf(body, 0) {
			blocks = d.appendColumn(blocks, d.readColumn(lines))
		}
	}
	return slices.Concat(marginBlocks(header), blocks, plainLines(turned), marginBlocks(footer)), len(p.figures) > 0
}

// appendColumn joins a sentence that goes on from the foot of one column to the next.
func (d *Document) appendColumn(blocks, column doc.Blocks) doc.Blocks {
	if len(blocks) == 0 || len(column) == 0 || column[0].Kind != doc.Paragraph {
		return append(blocks, column...)
	}
	const shortest = 60
	last := &blocks[len(blocks)-1]
	text, next := last.Text.String(), column[0].Text.String()
	if last.Kind != doc.Paragraph && last.Kind != doc.Item || len(text) < shortest || endsWithAny(text, ".!?:") || !unicode.IsLower(firstRune(next)) {
		return append(blocks, column...)
	}
	drop, between := d.hyphens.joint(text, next)
	end := &last.Text[len(last.Text)-1]
	end.Text = end.Text[:len(end.Text)-drop] + between
	last.Text = append(last.Text, column[0].Text...)
	return append(blocks, column[1:]...)
}

func marginBlocks(lines []*line) (blocks doc.Blocks) {
	for _, l := range lines {
		blocks = append(blocks, doc.Block{Text: doc.Plain(l.withGaps())})
	}
	return blocks
}

// readColumn finds the tables and the code among lines that are read from the top down.
func (d *Document) readColumn(lines []*line) (blocks doc.Blocks) {
	p := d.page
	for _, l := range lines {
		l.findPhrases(p.rules)
	}
	c := newColumn(lines)
	// The lines from done to i are plain text that waits to be written.
	done := 0
	put := func(start, end int, t *table, found ...doc.Block) {
		blocks = append(blocks, d.paragraphs(lines[done:start], c)...)
		blocks = append(blocks, found...)
		done, p.lastTable = end, t
	}
	for i := 0; i < len(lines); i = max(i+1, done) {
		if t := lines[i].words[0].table; t != nil {
			put(i, i+1, t, t.block())
			continue
		}
		if n := d.codeLength(lines[i:]); n > 1 || n == 1 && (i == done || !c.isWrapped(lines[i-1], lines[i])) {
			put(i, i+n, nil, spacedBlock(lines[i:i+n]))
			continue
		}
		if len(lines[i].phrases) < 2 {
			continue
		}
		if isCaption(lines[i].String()) && !lines[i].hasValues() {
			lines[i].phrases = []phrase{lines[i].phrase}
			continue
		}
		start, end := p.tableExtent(lines[done:], i-done)
		start, end = start+done, end+done
		blockEnd := tightEnd(lines, end)
		if beside := p.sideBySide(lines[start:blockEnd]); beside != nil {
			put(start, blockEnd, nil, d.addressBlocks(beside)...)
			continue
		}
		switch t, verdict := p.alignedTable(lines[start:end]); verdict {
		case isTable:
			put(start, end, t, t.block())
		case isUnclear:
			put(start, end, nil, spacedBlock(lines[start:end]))
		case isText:
			i = end - 1
		}
	}
	if len(lines)-done > 2 {
		p.lastTable = nil
	}
	return append(blocks, d.paragraphs(lines[done:], c)...)
}

func spacedBlock(lines []*line) doc.Block {
	return doc.Block{Kind: doc.Code, Text: doc.Plain(spaced(lines))}
}

// codeLength counts the lines of code at the start. They are in a typewriter's
// font, which tables of figures and whole documents also use.
func (d *Document) codeLength(lines []*line) (n int) {
	for n < len(lines) && lines[n].words[0].table == nil && (n == 0 || lines[n-1].gapAfter(lines[n]) < 3) {
		l := lines[n]
		// A comment may be set in another font.
		isCommented := n > 0 && l.words[0].style&Monospaced != 0 && l.share(Monospaced) > 0.5 && lines[n-1].gapAfter(l) < 0.4
		if len(l.phrases) > 1 && l.phrases[0].is(Monospaced) && strings.ContainsRune("#/%;", firstRune(l.phrases[len(l.phrases)-1].words[0].text)) {
			isCommented = true
		}
		isItem := l.words[0].style&Monospaced == 0 && l.marker() != ""
		if !l.is(Monospaced) && !isCommented || isItem {
			break
		}
		n++
	}
	const fewestRows = 5
	isTyped := d.body.isMostly(d.body.monospaced)
	if isTyped && count(lines[:n], func(l *line) bool { return len(l.phrases) > 2 && l.hasValues() }) >= min(fewestRows, n) {
		return 0
	}
	return n
}

// takeTurned separates the words that run in another direction than most. Those
// in a grid stay, as they head its narrow columns.
func (p *page) takeTurned(words []*word, main Direction) (level, turned []*word) {
	if !slices.ContainsFunc(words, func(w *word) bool { return w.direction != main }) {
		return words, nil
	}
	grids := p.rules.grids()
	var others []*word
	for _, w := range words {
		if w.direction == main {
			level = append(level, w)
		} else {
			others = append(others, w)
		}
	}
	for _, run := range runsOf(others) {
		first := run.words[0]
		// Turning by the opposite direction undoes a turn.
		box := run.turned((Slanted - first.direction) % Slanted).turned(main)
		inGrid := slices.ContainsFunc(grids, func(g *grid) bool { return g.holds(box) && len(g.upright) > 3 && len(g.level) > 2 })
		if first.direction == Slanted || !inGrid {
			turned = append(turned, run.words...)
			continue
		}
		// The lines of one header stand side by side.
		if n := len(level) - 1; n >= 0 && level[n].direction == Slanted && level[n].sharedY(box) > 0 && -level[n].sharedX(box) < 0.6*first.size &&
			!p.rules.uprightBetween(level[n].Box, box) && !p.rules.uprightBetween(box, level[n].Box) {
			level[n].text = p.hyphens.join(level[n].text, run.String())
			level[n].Left, level[n].Right = min(level[n].Left, box.Left), max(level[n].Right, box.Right)
			continue
		}
		w := &word{direction: Slanted, Box: box, text: run.String(), size: first.size, order: first.order, spaced: true}
		// It goes by its foot, where the headers in a row are level.
		w.setBase(box.Bottom - w.size/2)
		level = append(level, w)
	}
	return level, turned
}

// runsOf groups words into lines by the order of drawing alone.
func runsOf(words []*word) []phrase {
	return phrase{words: words}.split(func(a, b *word) bool {
		return a.direction != b.direction || a.direction != Slanted && (abs(a.base-b.base) > 0.4*a.size || gapBetween(a, b) > 2)
	})
}

// plainLines gives words in the order of drawing.
func plainLines(words []*word) (blocks doc.Blocks) {
	for i, run := range runsOf(words) {
		blocks = append(blocks, doc.Block{Text: doc.Plain(run.String()), Tight: i > 0})
	}
	return blocks
}
