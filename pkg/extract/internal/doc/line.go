package doc

import (
	"bytes"
	"slices"
	"strings"
	"unsafe"
)

// A Line gathers a paragraph. Editors split text into runs at will, so
// neighbours that look alike are joined.
type Line struct {
	b *Builder
	lineBuffers
	// boxes are anchored in the paragraph, and follow it.
	boxes []Blocks
}

// lineBuffers pass from each line that ends to the next that starts.
type lineBuffers struct {
	text []byte
	runs []Run
	ends []int // of each run in text
}

// NewLine returns an empty line, which can be used for one paragraph after another.
func (b *Builder) NewLine() *Line { return &Line{b: b} }

// Write adds the document's own text, in UTF-8.
func (l *Line) Write(text []byte, look Look) {
	hasWords := len(text) > 0 && (!mayBeBlank(text[0]) || len(bytes.TrimLeft(text, Blanks)) > 0)
	if look.Marks&Hidden != 0 {
		if hasWords {
			l.b.Unshown()
		}
		return
	}
	if len(text) == 0 || !l.b.Hold(len(text)) {
		return
	}
	if hasWords {
		l.b.content++
	}
	if last := len(l.runs) - 1; last < 0 || l.runs[last].Look != look || !l.runs[last].isWords() {
		l.add(Run{Look: look})
	}
	l.text = append(l.text, text...)
	l.ends[len(l.ends)-1] = len(l.text)
}

// WriteString is like Write.
func (l *Line) WriteString(text string, look Look) { l.Write([]byte(text), look) }

func (l *Line) add(run Run) {
	if l.runs == nil {
		l.lineBuffers, l.b.spareLine = l.b.spareLine, lineBuffers{}
	}
	if len(l.runs) > 0 {
		l.b.Hold(runCost)
	}
	l.runs = append(l.runs, run)
	l.ends = append(l.ends, len(l.text))
}

// Picture adds a picture.
func (l *Line) Picture(p Picture) {
	l.b.content++
	l.b.Hold(len(p.Description) + EntryCost)
	l.add(Run{Picture: &p})
}

// Note cites a footnote, an endnote or a comment, unless that is empty.
func (l *Line) Note(kind NoteKind, blocks Blocks) {
	if len(blocks) > 0 {
		l.b.content++
		l.b.table.citesNote = true
		l.add(Run{Note: &Note{kind, blocks}})
	}
}

// Box anchors blocks in the paragraph, such as a text box. They follow it.
func (l *Line) Box(blocks Blocks) {
	if len(blocks) > 0 && l.b.Hold(EntryCost) {
		l.boxes = append(l.boxes, blocks)
	}
}

// IsEmpty reports whether nothing, not even a space, has been added.
func (l *Line) IsEmpty() bool { return len(l.runs) == 0 }

// LastByte returns the end of the text so far: a line end if there is none, and
// a bracket after a picture or a note.
func (l *Line) LastByte() byte {
	for _, run := range slices.Backward(l.runs) {
		if run.isWords() {
			return l.text[len(l.text)-1]
		}
		if run.Note != nil || !run.Picture.Unmarked {
			return ']'
		}
	}
	return '\n'
}

// Collapse turns each run of white space in the line's next text into one space. The
// result is valid until the next call.
func (l *Line) Collapse(text string) []byte {
	l.b.collapsed = append(l.b.collapsed[:0], text...)
	plain := l.b.collapsed
	n, last := 0, max(l.LastByte(), ' ')
	for _, c := range plain {
		c = max(c, ' ')
		plain[n] = c
		if c|last != ' ' { // They are not both spaces.
			n++
		}
		last = c
	}
	return plain[:n]
}

// TakeWords is like Take for the words alone, which are valid until the line is written to.
func (l *Line) TakeWords() []byte {
	words := l.text
	l.text, l.runs, l.ends = l.text[:0], l.runs[:0], l.ends[:0]
	return words
}

// Take returns the paragraph's text, and starts the next.
func (l *Line) Take() Text {
	if l.IsEmpty() {
		return nil
	}
	return l.fill(l.b.slabs.runs.clone(l.runs), l.b.slabs.words.clone(l.text))
}

// borrow is like Take without copying. The text is valid until any line is written to.
func (l *Line) borrow() Text {
	return l.fill(l.runs, l.text)
}

// fill gives each run its part of the words, and ends the line.
func (l *Line) fill(runs Text, text []byte) Text {
	words := unsafe.String(unsafe.SliceData(text), len(text))
	start := 0
	for i, end := range l.ends {
		runs[i].Text = words[start:end]
		start = end
	}
	if l.runs != nil {
		l.TakeWords()
		l.b.spareLine, l.lineBuffers = l.lineBuffers, lineBuffers{}
	}
	return runs
}

// A Role is what a word processor's paragraph is. The zero value is body text.
type Role struct {
	Heading int    // its level, from 1
	Marker  string // [Bullet], or its number in a list or in the outline
	Indent  int    // as for [Builder.Item]
}

// End adds the paragraph in its role, then its boxes, and starts the next.
func (l *Line) End(role Role) {
	take := l.Take
	if l.b.depth == 0 { // It is written at once.
		take = l.borrow
	}
	text := take()
	switch {
	case role.Heading > 0:
		l.b.Add(Block{Kind: Heading, Level: role.Heading, Label: strings.TrimPrefix(role.Marker, Bullet), Text: text})
	case role.Marker != "":
		l.b.Item(role.Indent, role.Marker, text)
	default:
		l.b.Paragraph(text)
	}
	for _, box := range l.boxes {
		l.b.Box(box)
	}
	l.boxes = nil
}
