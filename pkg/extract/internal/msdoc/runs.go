package msdoc

import (
	"io"
	"slices"
	"unicode/utf16"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/symbols"
)

// The characters that stand for something else.
const (
	pictureMark    = 0x01
	shapeMark      = 0x08
	lineBreak      = 0x0B
	columnBreak    = 0x0E
	fieldBegin     = 0x13
	fieldSeparator = 0x14
	fieldEnd       = 0x15
	fixedHyphen    = 0x1E
	symbolMark     = '('
)

// runFormatAt returns the formatting at the start of a chunk, and how many of the
// chunk's characters have it.
func (r *reader) runFormatAt(ch chunk, s *style) (runFormat, int) {
	data, end, ok := r.characterPages.find(ch.offset)
	if !ok {
		r.b.Fail(io.ErrUnexpectedEOF)
	}
	f, saved := s.run, r.text.changesOf(ch)
	r.b.Spend(len(saved.data) + len(data))
	r.changeRun(&f, properties{data, r.old}, s.run.marks)
	r.changeRun(&f, saved, s.run.marks)
	// A heading's bold is no emphasis.
	f.marks &^= s.run.marks &^ (doc.Hidden | doc.Struck)
	return f, max(1, min(ch.count, (end-ch.offset+ch.width-1)/ch.width))
}

func (f *runFormat) isShown() bool { return !f.deleted && f.marks&doc.Hidden == 0 }

// writeRuns adds a range of one paragraph to a line.
func (r *reader) writeRuns(l *doc.Line, position, end int, s *style) {
	for position < end && r.b.Err() == nil {
		ch := r.text.chunkAt(position, end)
		f, count := r.runFormatAt(ch, s)
		ch.count = min(ch.count, count)
		data := r.text.bytes(ch)
		if data == nil {
			r.b.Fail(io.ErrUnexpectedEOF)
			return
		}
		next, isMark := slices.BinarySearchFunc(r.notes, position, func(n note, position int) int { return n.mark - position })
		if isMark {
			// Word formats the marks of comments as hidden, and shows the comments.
			if !f.deleted && (f.isShown() || r.notes[next].kind == doc.CommentNote) && !r.fields.InInstruction() {
				r.writeNote(l, r.notes[next])
			}
			position++
			continue
		}
		if next < len(r.notes) {
			ch.count = min(ch.count, r.notes[next].mark-position)
		}
		plain := plainCount(ch, data, f.symbol != 0)
		if plain > 0 {
			r.writePlain(l, data[:plain*ch.width], ch.width, &f)
		} else {
			r.writeSpecial(l, ch.char(data, 0), position, &f)
		}
		position += max(plain, 1)
	}
}

// plainCount returns how many characters at the start stand for themselves.
func plainCount(ch chunk, data raw.Bytes, isSymbol bool) int {
	for i := range ch.count {
		if c := ch.char(data, i); c < ' ' && c != '\t' || isSymbol && c == symbolMark {
			return i
		}
	}
	if last := rune(ch.char(data, ch.count-1)); ch.count > 1 && utf16.IsSurrogate(last) && last < 0xDC00 {
		// The character's second half is in the next chunk.
		return ch.count - 1
	}
	return ch.count
}

func (r *reader) writePlain(l *doc.Line, data raw.Bytes, width int, f *runFormat) {
	font := r.font(f.font)
	switch {
	case width == 2:
		r.decoded = raw.AppendUTF16(r.decoded[:0], data)
	case font.symbols != 0:
		r.decoded = raw.AppendNarrow(r.decoded[:0], data)
	default:
		r.decoded = font.codePage.Append(r.decoded[:0], data)
	}
	r.writeText(l, font.symbols.Bytes(r.decoded), f)
}

func (r *reader) writeText(l *doc.Line, text []byte, f *runFormat) {
	switch {
	case f.deleted:
	case r.fields.InInstruction():
		r.fields.Instruct(text)
	default:
		l.Write(text, doc.Look{Marks: f.marks, Link: r.fields.Link()})
	}
}

func (r *reader) writeSpecial(l *doc.Line, c, position int, f *runFormat) {
	switch c {
	case lineBreak, pageBreak, columnBreak:
		r.writeText(l, []byte("\n"), f)
	case fixedHyphen:
		r.writeText(l, []byte("-"), f)
	case symbolMark:
		r.writeText(l, []byte(symbols.Inserted(r.font(f.symbolFont).name, f.symbol)), f)
	case fieldBegin:
		r.fields.Begin(r.b)
	case fieldSeparator:
		r.fields.Separate()
		r.addObject(f)
	case fieldEnd:
		r.writeText(l, []byte(r.fields.End(r.b)), f)
	case pictureMark:
		r.writeInline(l, f)
	case shapeMark:
		if f.isShown() && !r.old {
			r.writeShapeAt(l, position)
		}
	}
}

// writeInline writes a picture in the text, or what a form's field shows.
func (r *reader) writeInline(l *doc.Line, f *runFormat) {
	switch {
	case !f.isShown() || !f.special:
	case f.isData:
		const headerSize, maxSize = 68, 16 << 10
		data, _ := r.data.Slice(f.location, 4) // Without it, the field shows its result.
		data, _ = r.data.Slice(f.location+headerSize, min(data.U32(0)-headerSize, maxSize))
		r.b.Spend(len(data))
		l.WriteString(formValue(data), doc.Look{Marks: f.marks})
	case r.fields.InInstruction():
	case f.isObject:
		r.addObject(f)
		l.Picture(doc.Picture{})
	default:
		r.writePicture(l, f.location)
	}
}

// formValue returns what a check box or a drop-down list shows, from its FFData.
func formValue(data raw.Bytes) string {
	const version, checkBox, dropDown, useDefault = 0xFFFFFFFF, 1, 2, 25
	kind, chosen := data.U16(4)&3, data.U16(4)>>2&31
	if data.U32(0) != version || kind != checkBox && kind != dropDown {
		return ""
	}
	skipText := func(rest raw.Bytes) raw.Bytes { return rest.From(4 + 2*rest.U16(0)) }
	rest := skipText(data.From(10))
	if chosen == useDefault {
		chosen = rest.U16(0)
	}
	if kind == checkBox {
		return symbols.CheckBox(chosen != 0)
	}
	rest = rest.From(2)
	for range 5 {
		// Its format, two texts of help and two macros.
		rest = skipText(rest)
	}
	rest = rest.From(6)
	for range chosen {
		rest = rest.From(2 + 2*rest.U16(0))
	}
	return rest.Slice(2, 2*rest.U16(0)).UTF16()
}
