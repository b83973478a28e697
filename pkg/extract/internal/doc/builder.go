package doc

import (
	"strings"
	"unicode"

	"conch.example/conch.git/internal/charset"
)

// A Sink turns a document into parts. It reports failures to the [Limits], and
// keeps no text of a block or a row after the call.
type Sink interface {
	Block(Block)
	Row(Row)
	// Part passes on a part that is not text, after the text before it.
	Part(Part)
	// Flush passes on the text so far.
	Flush()
}

// What a block, a run and a cell count as, over their text. A cell's cost includes
// most of that of its first block and run, since a table has so many.
const (
	blockCost      = 96
	firstBlockCost = 12
	runCost        = 48
	cellCost       = 48
)

// A Builder takes a document from its reader.
type Builder struct {
	*Limits
	// Options has no nil functions.
	Options Options

	sink         Sink
	captured     Blocks // by all the captures that are open
	captureStart int    // of the innermost
	depth        int    // of the captures that are open
	content      int
	seen         map[string]bool
	attached     []Part
	unshown      bool
	table        openTable

	spareLine lineBuffers
	collapsed []byte
	slabs     slabs
}

// NewBuilder returns a builder that fills sink.
func NewBuilder(limits *Limits, opt Options, sink Sink) *Builder {
	if opt.Pick == nil {
		opt.Pick = func(Place) bool { return true }
	}
	if opt.Total == nil {
		opt.Total = func(Unit, int) {}
	}
	if opt.Progress == nil {
		opt.Progress = func(int, int) {}
	}
	if opt.Notice == nil {
		opt.Notice = func(string) {}
	}
	return &Builder{Limits: limits, Options: opt, sink: sink, seen: map[string]bool{}}
}

// Add takes the next blocks, and drops those that are empty.
func (b *Builder) Add(blocks ...Block) {
	for i := range blocks {
		block := &blocks[i]
		b.gaveText = true
		if b.err != nil || block.isEmpty() {
			continue
		}
		b.content++
		if b.depth > 0 {
			cost := blockCost
			if len(b.captured) == b.captureStart {
				cost = firstBlockCost
			}
			b.Hold(cost)
			b.captured = append(b.captured, *block)
		} else {
			b.sink.Block(*block)
			b.table.citesNote = false
			b.Release(b.held)
		}
	}
}

// Content counts the words, pictures and blocks so far. A reader compares two
// counts to see whether an element gave anything.
func (b *Builder) Content() int { return b.content }

// Capture returns the blocks that fill adds, in place of passing them on.
func (b *Builder) Capture(fill func()) Blocks {
	if b.depth == MaxDepth {
		b.Fail(TooDeep())
		return nil
	}
	start, outer := len(b.captured), b.captureStart
	b.captureStart = start
	b.depth++
	fill()
	b.depth--
	b.captureStart = outer
	if len(b.captured) == start {
		return nil
	}
	blocks := b.slabs.blocks.clone(b.captured[start:])
	b.captured = b.captured[:start]
	return blocks
}

// CaptureToKeep is Capture for blocks that are kept for long, such as footnotes
// that are read before the text that cites them.
func (b *Builder) CaptureToKeep(fill func()) Blocks {
	held, content := b.held, b.content
	blocks := b.Capture(fill)
	b.slabs.seal()
	if cost := b.held - held; cost > 0 {
		b.Keep(cost + EntryCost)
		b.Spend(cost)
	}
	b.held, b.content = held, content
	return blocks
}

// Paragraph adds a paragraph.
func (b *Builder) Paragraph(text Text) { b.Add(Block{Text: text}) }

// Heading adds a heading, at a level from 1.
func (b *Builder) Heading(level int, text Text) {
	b.Add(Block{Kind: Heading, Level: level, Text: text})
}

// Item adds a list item. It is nested under the open items of a smaller indent,
// which may be in any unit. marker is [Bullet], or a label such as "2.1".
func (b *Builder) Item(indent int, marker string, text Text) {
	b.Add(Block{Kind: Item, Level: indent, Label: marker, Text: text})
}

// Code adds lines of code. The language may be unknown.
func (b *Builder) Code(language, lines string) {
	b.Add(Block{Kind: Code, Label: language, Text: Plain(lines)})
}

// Verbatim adds lines that keep their own layout.
func (b *Builder) Verbatim(lines string) { b.Add(Block{Kind: Verbatim, Text: Plain(lines)}) }

// Box adds blocks that stand apart from the flow.
func (b *Builder) Box(blocks Blocks) { b.Add(Block{Kind: Box, Blocks: blocks}) }

// Labelled adds blocks under a label, such as "Speaker notes".
func (b *Builder) Labelled(label string, blocks Blocks) {
	b.Add(Block{Kind: Labelled, Label: label, Blocks: blocks})
}

// Margin adds a "Header" or a "Footer", unless it was added before or is a bare
// page number.
func (b *Builder) Margin(label string, blocks Blocks) {
	words := blocks.OneLine()
	isPageNumber := !strings.ContainsFunc(words, unicode.IsLetter) && len(words) < 8
	if isPageNumber || !b.IsNew(label+words) {
		return
	}
	if first := &blocks[0]; len(first.Text) > 0 {
		first.Text[0].Text = strings.TrimLeft(first.Text[0].Text, Blanks)
	}
	b.Labelled(label, blocks)
}

// IsNew reports whether this is the first call with this text.
func (b *Builder) IsNew(text string) bool {
	if b.seen[text] || !b.Keep(len(text)+EntryCost) {
		return false
	}
	b.seen[text] = true
	return true
}

// Page starts a page. One on which nothing is added leaves no marker.
func (b *Builder) Page(number int) { b.Add(Block{Kind: PageStart, Level: number}) }

// Row adds a row to the sheet that started last.
func (b *Builder) Row(row Row) {
	if b.err == nil {
		b.sink.Row(row)
		b.Release(b.held)
	}
}

// EndSheet lets the reader go on to the next sheet if the caller had enough of this one.
func (b *Builder) EndSheet() {
	b.sink.Flush()
	b.Resume()
}

// Scan passes on a page that has no text of its own, with a way to draw it.
func (b *Builder) Scan(number int, recognized bool, draw Opener) {
	b.sink.Part(Part{Kind: PagePart, Place: Place{Unit: Pages, Number: number}, Recognized: recognized, Open: draw})
}

// Note tells, in a plain sentence, of something that is not in the text.
func (b *Builder) Note(cause Cause, sentence string) {
	b.Unshown()
	note := Part{Kind: NotePart, Cause: cause, Text: []byte(strings.ToValidUTF8(sentence, "\uFFFD"))}
	if cause == MayPass {
		note.Cause, note.MayPass = Lost, true
	}
	b.sink.Part(note)
}

// NoteOnce is like Note, unless the same was told before.
func (b *Builder) NoteOnce(cause Cause, sentence string) {
	if b.IsNew(sentence) {
		b.Note(cause, sentence)
	}
}

// Decode turns bytes into UTF-8, and tells if it had to guess. The label may be empty.
func (b *Builder) Decode(raw []byte, label string) []byte {
	if b.Options.Encoding != "" && charset.Stated(label) == "" {
		label = b.Options.Encoding
	}
	text, guessed := charset.Text(raw, label)
	b.Guess(guessed)
	return text
}

// Guess tells that some text had no label, and was read in this encoding, if any.
func (b *Builder) Guess(name string) {
	if name == "" || !b.IsNew("Guess "+name) {
		return
	}
	sentence := "Its encoding is not stated, and was guessed to be " + name + "."
	b.sink.Part(Part{Kind: NotePart, Cause: Guessed, Charset: name, Text: []byte(sentence)})
}

// Unshown records that the original holds more than its text, such as a tracked
// deletion. Hidden text and notes record it themselves.
func (b *Builder) Unshown() {
	if !b.unshown {
		b.unshown = true
		b.sink.Part(Part{Kind: UnshownPart})
	}
}

// Close passes on what is left, which is good even after damage, and returns the
// first error.
func (b *Builder) Close() error {
	b.sink.Flush()
	for _, part := range b.attached {
		b.sink.Part(part)
	}
	return b.err
}
