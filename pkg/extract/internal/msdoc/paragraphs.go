package msdoc

import (
	"io"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/grid"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/word"
)

// The characters that end a paragraph.
const (
	cellMark      = 0x07
	pageBreak     = 0x0C
	paragraphMark = 0x0D
)

// A paragraph is a range of characters, of which the last is its mark.
type paragraph struct {
	start, end int
	paragraphFormat
	style *style
	mark  runFormat
	// unmarked says that the range ended before a mark came.
	unmarked bool
}

// A cursor walks the paragraphs of a range.
type cursor struct {
	*reader
	paragraph
	limit   int
	changes []byte // of the paragraph
}

// write adds the paragraphs and tables in a range of characters.
func (r *reader) write(start, end int) {
	r.written += max(0, end-start)
	if r.written > 2*r.starts[storyCount] {
		// Notes, boxes or headers lead to the same text again and again.
		r.b.Fail(errBroken)
	}
	outer := r.fields
	r.fields = word.Fields{}
	c := &cursor{reader: r, paragraph: paragraph{end: start}, limit: end}
	c.advance()
	c.blocks(0)
	r.fields = outer
}

func (c *cursor) more() bool { return c.start < c.limit && c.b.OK() }

// advance moves to the next paragraph.
func (c *cursor) advance() {
	c.paragraph = paragraph{start: c.end, end: c.end, style: &c.plain, unmarked: true}
	last := 0
	for c.end < c.limit && c.unmarked {
		ch := c.text.chunkAt(c.end, c.limit)
		data := c.text.bytes(ch)
		if data == nil || !c.b.OK() {
			c.b.Fail(io.ErrUnexpectedEOF)
			return
		}
		for i := 0; i < ch.count && c.unmarked; i++ {
			c.end++
			last = ch.char(data, i)
			if last <= paragraphMark {
				c.unmarked = last != paragraphMark && last != cellMark && (last != pageBreak || !c.endsSection(c.end))
			}
		}
	}
	if c.end > c.start {
		c.b.Spend(c.end - c.start + doc.EntryCost)
		c.readFormat(last)
	}
}

func (r *reader) endsSection(position int) bool {
	return r.sections.position(r.sections.find(position)) == position || position == r.starts[bodyStory+1]
}

// readFormat looks the paragraph's properties up. They belong to its last character.
func (c *cursor) readFormat(last int) {
	ch := c.text.chunkAt(c.end-1, c.end)
	data, _, ok := c.paragraphPages.find(ch.offset)
	if !ok {
		c.b.Fail(io.ErrUnexpectedEOF)
	}
	own, saved := properties{data.From(2), c.old}, c.text.changesOf(ch)
	c.b.Spend(len(saved.data))
	c.style = c.styleAt(data.U16(0))
	for code, operand := range saved.all() {
		if code == setParagraphStyle {
			c.style = c.styleAt(operand.U16(0))
		}
	}
	if own.data.U16(0) == setMoreInData && !c.old {
		at := own.data.U32(2)
		own.data = c.read(c.data, at+2, c.read(c.data, at, 2).U16(0))
		c.b.Spend(len(own.data))
	}
	// The page's bytes are only lent, and the format keeps some of them.
	c.changes = append(c.changes[:0], own.data...)
	own.data = c.changes
	c.paragraphFormat = c.style.paragraph
	c.changeParagraph(&c.paragraphFormat, own)
	c.changeParagraph(&c.paragraphFormat, saved)
	if last == cellMark {
		c.depth, c.endsCell = 1, true
	} else if c.depth <= 1 {
		c.endsCell, c.endsRow = false, false
	}
	c.mark, _ = c.runFormatAt(ch, c.style)
}

// blocks writes paragraphs up to the end of a cell at this depth, or of the range.
func (c *cursor) blocks(depth int) {
	l := c.b.NewLine()
	for ended := false; !ended && c.more() && c.depth >= depth; {
		if c.depth > depth {
			l.End(doc.Role{})
			c.table(depth + 1)
			continue
		}
		if c.endsRow {
			break
		}
		c.writeParagraph(l)
		ended = c.endsCell
		c.advance()
	}
	l.End(doc.Role{})
}

func (c *cursor) writeParagraph(l *doc.Line) {
	end := c.end - 1
	if c.unmarked {
		end = c.end
	}
	c.writeRuns(l, c.start, end, c.style)
	// A drop cap is a paragraph of its own, and a deleted mark joins two.
	if c.dropCap || c.mark.deleted || l.IsEmpty() && c.mark.marks&doc.Hidden != 0 {
		return
	}
	role := c.role(c.paragraphFormat)
	role.Heading = c.heading
	l.End(role)
}

// continuesAbove marks a cell that a vertical merge covers.
const continuesAbove = 1

func (c *cursor) table(depth int) {
	var table grid.Table
	var row []grid.Cell
	for c.more() && c.depth >= depth {
		if c.depth > depth || !c.endsRow {
			c.b.Hold(doc.EntryCost / 2)
			row = append(row, grid.Cell{Blocks: c.b.Capture(func() { c.blocks(depth) })})
			continue
		}
		if !c.mark.deleted || !grid.IsEmpty(row) {
			table.AddRow(c.b, c.place(row, c.paragraphFormat))
		}
		row = nil
		c.advance()
	}
	if len(row) > 0 {
		table.AddRow(c.b, c.place(row, paragraphFormat{}))
	}
	table.End(c.b)
}

// place gives a row's cells their edges, and empties those that a merge covers.
func (r *reader) place(row []grid.Cell, end paragraphFormat) []grid.Cell {
	count := end.cells.U8(0)
	edges := make([]int, count)
	for i := range edges {
		edges[i] = end.cells.I16(1 + 2*i)
	}
	for i := range row {
		row[i].Left = grid.Left(edges, i)
		const formatSize = 20
		format := raw.Bytes(nil)
		if !r.old {
			format = end.cells.Slice(3+2*count+i*formatSize, formatSize)
		}
		if format.U16(0)>>5&3 == continuesAbove || end.covered>>i&1 != 0 {
			row[i].Blocks = nil
		}
	}
	return row
}
