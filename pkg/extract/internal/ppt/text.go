package ppt

import (
	"bytes"
	"slices"
	"strconv"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/lists"
	"conch.example/conch.git/pkg/extract/internal/officeart"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/symbols"
)

// The kinds of text.
const (
	titleText       = 0
	bodyText        = 1
	otherText       = 4
	centerTitleText = 6
	halfBodyText    = 7
	quarterBodyText = 8
)

// A text is the records of one shape's text.
type text struct {
	kind               int
	chars              raw.Bytes
	width              int // of a character
	length             int // in characters
	styles, numberings raw.Bytes
	inserts            []insert
	action             int // the link of the range that comes next
}

// An insert is a range of characters that has a link, or one that stands for a field.
type insert struct {
	start, end int
	link       string
	field      int // its type of record
}

func (t text) isTitle() bool { return t.kind == titleText || t.kind == centerTitleText }

// paragraphEnd returns where the paragraph that starts at a character ends.
func (t text) paragraphEnd(start int) int {
	for at := start * t.width; ; at++ {
		next := bytes.IndexByte(t.chars.From(at), '\r')
		if next < 0 {
			return t.length
		}
		at += next
		if t.width == 1 || at%2 == 0 && t.chars.U16(at) == '\r' {
			return at / t.width
		}
	}
}

// gather adds a record to the last text, or starts the next with it.
func (d *deck) gather(texts []text, record officeart.Record) []text {
	if record.Type == recTextHeader && d.b.Keep(doc.EntryCost) {
		return append(texts, text{kind: record.Data.U32(0)})
	}
	if len(texts) == 0 {
		return nil
	}
	t, data := &texts[len(texts)-1], record.Data
	switch record.Type {
	case recTextBytes:
		t.chars, t.width, t.length = data, 1, len(data)
	case recTextChars:
		t.chars, t.width, t.length = data, 2, len(data)/2
	case recTextStyles:
		t.styles = data
	case recAction:
		const followsLink = 4
		t.action = 0
		if atom := record.Child(recActionAtom).Data; atom.U8(8) == followsLink {
			t.action = atom.U32(4)
		}
	case recActionRange:
		if link := d.links[t.action]; link != "" && record.Instance == 0 {
			t.inserts = append(t.inserts, insert{start: data.U32(0), end: data.U32(4), link: link})
		}
	case recSlideNumberField, recDateField, recGenericDateField, recHeaderField, recFooterField, recRTFDateField:
		t.inserts = append(t.inserts, insert{start: data.U32(0), end: data.U32(0) + 1, field: record.Type})
	}
	return texts
}

// A textWriter goes through a text from its start. Each list loses the entries that
// it has passed.
type textWriter struct {
	*surface
	text
	line       *doc.Line
	paragraphs []paragraphRun
	characters []characterRun
	decoded    []byte
}

func (s *surface) writeText(t text) {
	if t.length == 0 {
		return
	}
	s.b.Spend(len(t.styles) + len(t.numberings) + len(t.inserts))
	w := &textWriter{surface: s, text: t, line: s.b.NewLine()}
	w.paragraphs, w.characters = parseStyles(t.styles, t.length)
	slices.SortStableFunc(w.inserts, func(a, b insert) int { return a.start - b.start })
	numberings := parseNumberings(t.numberings)
	var list lists.Body
	for start := 0; start < t.length && s.b.Err() == nil; {
		end := t.paragraphEnd(start)
		paragraph, first := w.paragraphAt(start), w.characterAt(start)
		w.writeRuns(start, end)
		start = end + 1
		if w.line.IsEmpty() {
			continue
		}
		depth := lists.Clamp(paragraph.level)
		level := lists.Level{Bullet: string(paragraph.bullet), Font: s.font(paragraph.bulletFont)}
		listed := paragraph.hasBullet
		if !paragraph.saysBullet {
			listed = s.kind == slideSurface && (t.kind == bodyText || t.kind == halfBodyText || t.kind == quarterBodyText)
		}
		if listed && first.numbering < len(numberings) && numberings[first.numbering].on {
			n := numberings[first.numbering]
			level = lists.AutoNumber(n.schemeName(), n.start, depth)
		}
		w.line.End(list.Next(depth, level, listed))
	}
}

func (d *deck) font(number int) string {
	if number < 0 || number >= len(d.fonts) {
		return ""
	}
	return d.fonts[number]
}

func (w *textWriter) paragraphAt(position int) paragraphRun {
	for len(w.paragraphs) > 0 && w.paragraphs[0].end <= position {
		w.paragraphs = w.paragraphs[1:]
	}
	if len(w.paragraphs) == 0 {
		return paragraphRun{bulletFont: -1}
	}
	return w.paragraphs[0]
}

func (w *textWriter) characterAt(position int) characterRun {
	for len(w.characters) > 0 && w.characters[0].end <= position {
		w.characters = w.characters[1:]
	}
	if len(w.characters) == 0 {
		return characterRun{end: w.length, font: -1, symbolFont: -1}
	}
	return w.characters[0]
}

// insertAt returns the link or the field at a position, or the stretch up to the next.
func (w *textWriter) insertAt(position int) insert {
	for len(w.inserts) > 0 && w.inserts[0].end <= position {
		w.inserts = w.inserts[1:]
	}
	switch {
	case len(w.inserts) == 0:
		return insert{end: w.length}
	case w.inserts[0].start > position:
		return insert{end: w.inserts[0].start}
	}
	return w.inserts[0]
}

func (w *textWriter) writeRuns(position, end int) {
	for position < end {
		run, in := w.characterAt(position), w.insertAt(position)
		stop := min(end, run.end, in.end)
		look := doc.Look{Marks: run.marks, Link: in.link}
		switch in.field {
		case 0:
			w.line.Write(w.decode(w.chars[position*w.width:stop*w.width], run), look)
		case recSlideNumberField:
			if w.surface.kind == slideSurface {
				w.line.WriteString(strconv.Itoa(w.number), look)
			}
		case recFooterField:
			w.line.WriteString(w.footer, look)
		case recDateField, recRTFDateField:
			// It shows the day on which the deck is opened.
			if w.surface.kind != notesSurface {
				w.line.WriteString("[Today's date]", look)
			}
		}
		position = stop
	}
}

func (w *textWriter) decode(chars raw.Bytes, run characterRun) []byte {
	if w.width == 1 {
		w.decoded = raw.AppendNarrow(w.decoded[:0], chars)
	} else {
		w.decoded = raw.AppendUTF16(w.decoded[:0], chars)
	}
	return symbols.Named(w.font(run.font)).Bytes(symbols.Named(w.font(run.symbolFont)).Private(breakLines(w.decoded)))
}
