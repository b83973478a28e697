// Package doc is the model that every reader fills.
//
// A reader gets a [Builder] and hands it one [Block] after another. The builder
// counts all that passes against the [Limits], and passes it on to a [Sink],
// which makes the [Part] values that callers see.
package doc

import (
	"strings"
	"unicode/utf8"
)

// BlockKind says what a [Block] is, and which of its fields are set.
type BlockKind uint8

// The kinds of block.
const (
	Paragraph  BlockKind = iota // Text
	Heading                     // Text, at Level 1 to 6, after the number in Label
	Item                        // Text after the bullet or number in Label; a larger Level nests deeper
	Continued                   // Text, as a further paragraph of the list item that is open
	Code                        // Text, in the language that Label names
	Verbatim                    // Text that has its own layout, such as a plain email
	Table                       // Rows, the first as the header; with a Level, more rows of a table of so many columns
	Quote                       // Blocks
	Box                         // Blocks that stand apart from the flow, such as a text box
	Labelled                    // Blocks under a Label, such as "Speaker notes"
	Comment                     // Blocks, by the author in Label
	PageStart                   // the page whose number is in Level
	SlideStart                  // the slide whose number is in Level, with its title in Label
	SheetStart                  // the sheet whose number is in Level, with its name in Label
	Remark                      // Text, as one of the lines that follow a sheet's rows
)

// A Block is a paragraph, a table, or another piece of a document's flow. Its
// place is the page, slide or sheet that started last.
type Block struct {
	Kind BlockKind
	// Tight says that no blank line sets it apart from the block before.
	Tight  bool
	Level  int
	Label  string
	Text   Text
	Blocks Blocks
	Rows   []TableRow
}

// Blocks are the content of a cell, a note or a box.
type Blocks []Block

// A TableRow holds cells. An empty or covered one is nil.
type TableRow []Blocks

// Bullet is the Label of an [Item] that has no number.
const Bullet = "-"

// Marks are the kinds of formatting that can change what text means.
type Marks uint8

// The marks, in the order in which they nest.
const (
	Struck Marks = 1 << iota
	Bold
	Italic
	Raised
	Lowered
	Monospaced
	// Hidden text is dropped, and the original then holds more than its text.
	Hidden
)

// A Look is how a stretch of text looks, and where it leads.
type Look struct {
	Marks Marks
	Link  string
}

// A Restyle is what a style turns on and off.
type Restyle struct{ On, Off Marks }

// Set makes the style turn m on or off.
func (r *Restyle) Set(m Marks, on bool) {
	if on {
		r.On, r.Off = r.On|m, r.Off&^m
	} else {
		r.On, r.Off = r.On&^m, r.Off|m
	}
}

// Apply returns m as the style leaves it.
func (r Restyle) Apply(m Marks) Marks { return m&^r.Off | r.On }

// Over returns r with what it leaves to its parent.
func (r Restyle) Over(parent Restyle) Restyle {
	return Restyle{r.Apply(parent.On), r.Off | parent.Off&^r.On}
}

// A Run is a stretch of text with one look, a picture, or the citation of a note.
type Run struct {
	Text string
	Look Look
	// IsLabel is set for words of ours, such as "[Chart]". A document that has
	// nothing else holds no text.
	IsLabel bool
	Picture *Picture
	Note    *Note
}

func (r *Run) isWords() bool { return r.Picture == nil && r.Note == nil }

// Text is the content of a paragraph.
type Text []Run

// Blanks are the characters that show nothing.
const Blanks = " \t\n\u00a0"

// mayBeBlank reports whether c can be the first or last byte of one of the Blanks.
func mayBeBlank(c byte) bool { return c <= ' ' || c == 0xC2 || c == 0xA0 }

// TrimStart removes the Blanks at the start of text.
func TrimStart(text string) string {
	if text == "" || !mayBeBlank(text[0]) {
		return text
	}
	return strings.TrimLeft(text, Blanks)
}

// TrimEnd removes the Blanks at the end of text.
func TrimEnd(text string) string {
	if text == "" || !mayBeBlank(text[len(text)-1]) {
		return text
	}
	return strings.TrimRight(text, Blanks)
}

// Plain returns a document's words, with no formatting.
func Plain(words string) Text { return Text{{Text: words}} }

// Label returns words of ours.
func Label(words string) Text { return Text{{Text: words, IsLabel: true}} }

// IsEmpty reports whether t shows nothing.
func (t Text) IsEmpty() bool {
	for i := range t {
		if r := &t[i]; r.Picture != nil || r.Note != nil || TrimStart(r.Text) != "" {
			return false
		}
	}
	return true
}

// String returns the words alone.
func (t Text) String() string {
	if len(t) == 1 {
		return t[0].Text
	}
	var words strings.Builder
	for i := range t {
		words.WriteString(t[i].Text)
	}
	return words.String()
}

// Paragraphs returns t as the content of a cell, a note or a box.
func (t Text) Paragraphs() Blocks {
	if t.IsEmpty() {
		return nil
	}
	return Blocks{{Text: t}}
}

// Runs visits the runs of all the blocks, and of those inside them.
func (blocks Blocks) Runs(visit func(run *Run, startsBlock bool)) {
	for i := range blocks {
		b := &blocks[i]
		for j := range b.Text {
			visit(&b.Text[j], j == 0)
		}
		b.Blocks.Runs(visit)
		for _, row := range b.Rows {
			for _, cell := range row {
				cell.Runs(visit)
			}
		}
	}
}

// OneLine returns the words alone, on one line.
func (blocks Blocks) OneLine() string {
	var words strings.Builder
	blocks.Runs(func(run *Run, startsBlock bool) {
		if startsBlock {
			words.WriteByte(' ')
		}
		words.WriteString(run.Text)
	})
	return OneLine(words.String())
}

// OneLine turns each run of white space into one space, and trims the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Term puts a part of an equation in brackets, unless it is a number or one character.
func Term(term string) string {
	if utf8.RuneCountInString(term) == 1 || strings.Trim(term, "0123456789") == "" {
		return term
	}
	return "(" + term + ")"
}

// NoteKind says how a [Note] is counted and cited.
type NoteKind uint8

// The kinds of note.
const (
	Footnote NoteKind = iota
	Endnote
	CommentNote // its Blocks are those of [CommentBy]
)

// A Note is what a place in the text refers to.
type Note struct {
	Kind   NoteKind
	Blocks Blocks
}

// CommentBy returns a comment, or nil if it is empty. The author may be unknown.
func CommentBy(author string, body Blocks) Blocks {
	if len(body) == 0 {
		return nil
	}
	return Blocks{{Kind: Comment, Label: author, Blocks: body}}
}

// A Picture stands in the text, so that a model knows what it has not seen.
type Picture struct {
	Description string
	// Name is its file's name, if it has one.
	Name string
	// Open gives its bytes. It is nil if they can't be had. It may be called until
	// the block that holds the picture has been added.
	Open Opener
	// Unmarked says that the text is not to show where it is.
	Unmarked bool
}

// Text returns a text that holds only the picture.
func (p Picture) Text() Text { return Text{{Picture: &p}} }

func (b *Block) isEmpty() bool {
	switch b.Kind {
	case PageStart, SlideStart, SheetStart:
		return false
	case Quote, Box, Labelled, Comment:
		return len(b.Blocks) == 0
	case Table:
		return len(b.Rows) == 0 || b.Width() == 0
	}
	return b.Text.IsEmpty()
}
