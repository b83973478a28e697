package preview

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/table"
	"conch.example/conch.git/pkg/server/internal/render"
)

// The types of window.
const (
	asLines    = "text"
	asTable    = "table"
	asDocument = "document"
)

// The bounds of a window. Its last item can take it past the bytes.
const (
	windowBytes = 32 << 10
	windowLines = 500
	windowRows  = 200
	longestItem = 64 << 10
)

// nearStart is how far into a document it is quicker to read than to extract all of it.
const nearStart = 8 * windowBytes

// Query says which window is wanted.
type Query struct {
	File      string // a path inside an archive or an email; empty for the attachment itself
	Place     string // as after "#"; if it is empty, Offset counts
	Offset    int64  // one past the end stands for the last window
	AsText    bool   // lines, even of a table or a document
	Converted bool   // as in [Contents]
}

// Window is part of a text, as lines, rows or blocks: its items.
type Window struct {
	Type   string          `json:"type"`
	Lines  [][]render.Node `json:"lines,omitempty"`
	Rows   [][]string      `json:"rows,omitempty"`
	Blocks [][]render.Node `json:"blocks,omitempty"`
	// Numbers has each line's or row's number, or 0 where it has none of its own.
	Numbers []int64 `json:"numbers,omitempty"`
	First   int64   `json:"first,omitempty"`
	// Offsets says where each item starts, and where the last ends.
	Offsets []int64 `json:"offsets,omitempty"`
	// Sought is the offset of the item at the place that was asked for.
	Sought    *int64   `json:"sought,omitempty"`
	Previous  string   `json:"previous,omitempty"`
	Next      string   `json:"next,omitempty"`
	Header    []string `json:"header,omitempty"` // a table's row 1
	Sheet     string   `json:"sheet,omitempty"`
	Language  string   `json:"language,omitempty"`
	Separator string   `json:"separator,omitempty"`
	Extracted bool     `json:"extracted,omitempty"`
	Note      string   `json:"note,omitempty"`
}

// item is a line, a row or a block.
type item struct {
	from, to   int // in the window's text
	number     int64
	line       int64
	page       int64 // that it starts
	startsPart bool
}

// cutter cuts a text into windows, always at the same places, and keeps the one
// that is wanted.
type cutter struct {
	Query
	place *reading.Place
	file  *reading.File
	shape string
	rows  rows
	block blocks

	start     int64
	text      []byte
	items     []item
	sheet     excerpt.Landmark
	sought    *int64
	more      bool // the window is complete, and text follows it
	endsSheet bool // that text is of the next sheet
	// head is the start of a file that is highlighted, to a little past the window.
	head []byte
}

// WindowOn returns a window on an attachment's text.
func WindowOn(ctx context.Context, g reading.Given, q Query) (Window, error) {
	c, in := &cutter{Query: q}, g.Input
	if q.Place != "" {
		c.place = reading.ParsePlace(q.Place)
	}
	opt := readingOf(g, q.Converted)
	opt.Glance = q.Offset < nearStart && q.Place == "" && q.File == ""
	opt.Receive = func(f *reading.File) reading.Receiver {
		if c.file != nil || f.Member != (q.File != "") || f.Member && pathIn(f.Name, in.Name) != q.File {
			return reading.Writer{W: io.Discard}
		}
		c.file = f
		return &lineReader{use: c.add, head: c.chooseShape}
	}
	whole, err := reading.Read(ctx, in, opt)
	if err != nil && !errors.Is(err, errEnough) {
		return Window{}, err
	}
	if len(c.items) == 0 {
		notes := notesOn(cmp.Or(c.file, whole))
		return Window{Type: "none", Note: cmp.Or(notes, "Conch reads no text in it.")}, nil
	}
	if c.place != nil && c.sought == nil {
		q.Place, q.Offset = "", 0
		w, err := WindowOn(ctx, g, q)
		w.Note = strings.TrimSpace(fmt.Sprintf("It has no text at #%s. %s", c.Place, w.Note))
		return w, err
	}
	return c.window(), nil
}

// pathIn returns a file's path in the attachment that holds it.
func pathIn(name, attachment string) string { return strings.TrimPrefix(name, attachment+"/") }

func notesOn(f *reading.File) string {
	return strings.TrimSpace(strings.Join(slices.Concat([]string{f.Problem}, f.Lost, f.HeldBack), " "))
}

func (c *cutter) chooseShape(head []byte) {
	switch f := c.file; {
	case c.AsText, f.Archive:
		c.shape = asLines
	case f.Extracted:
		c.shape = asDocument
	case table.FormatOf(f.Type, f.Name) == table.Separated:
		c.shape = asTable
		c.rows.separator, c.rows.skip = table.Separator(head[:min(len(head), longestItem)])
	default:
		c.shape = asLines
	}
}

func (c *cutter) add(l *line) error {
	highlighted := c.shape == asLines && !c.file.Extracted && l.end() <= render.MaxHighlighted
	if highlighted {
		c.head = append(c.head, l.text...)
	}
	if !c.more {
		c.cut(l)
	}
	// A comment that starts in the window is only known by its end.
	if c.more && (!highlighted || l.start > c.end()+windowBytes) {
		return errEnough
	}
	return nil
}

func (c *cutter) end() int64 { return c.start + int64(len(c.text)) }

// cut adds a line to the window, or finds that the window is complete.
func (c *cutter) cut(l *line) {
	startsSheet := l.startsPart && l.Part.Unit == excerpt.Sheet && !c.AsText
	joins := c.joins(l) && !startsSheet && len(c.items) > 0 && len(c.text)-c.items[len(c.items)-1].from < longestItem
	if !joins && len(c.items) > 0 && (startsSheet || c.isFull()) {
		if c.sought != nil || c.place == nil && c.Offset < l.start {
			c.more, c.endsSheet = true, startsSheet
			return
		}
		c.start, c.text, c.items = l.start, c.text[:0], c.items[:0]
	}
	if startsSheet {
		c.shape, c.sheet, c.rows = asTable, l.Part, rows{separator: ','}
	}
	if !joins {
		c.items = append(c.items, c.newItem(l))
	}
	c.text = append(c.text, l.text...)
	last := &c.items[len(c.items)-1]
	last.to = len(c.text)
	c.follow(l, last)
	if c.sought == nil && c.place != nil && c.place.Has(l.Spot) {
		c.sought = new(c.start + int64(last.from))
	}
}

func (c *cutter) isFull() bool {
	return len(c.text) >= windowBytes || c.shape == asLines && len(c.items) >= windowLines || c.shape == asTable && len(c.items) >= windowRows
}

// joins reports whether a line belongs to the item above it.
func (c *cutter) joins(l *line) bool {
	switch c.shape {
	case asTable:
		return l.continued || c.rows.inQuotes
	case asDocument:
		return c.block.joins(l)
	}
	return false
}

func (c *cutter) newItem(l *line) item {
	it := item{from: len(c.text), line: l.Line, startsPart: l.startsPart}
	c.rows.inQuotes = false
	switch {
	case c.shape == asDocument && l.startsPart && l.Part.Unit == excerpt.Page:
		it.page = l.Part.Number
	case l.continued:
	case c.shape == asLines:
		it.number = l.Line
	case c.sheet.Unit != 0:
		it.number = l.Row
	case c.shape == asTable && l.start >= int64(c.rows.skip):
		c.rows.count++
		it.number = c.rows.count
	}
	return it
}

// follow notes what a line means for those after it.
func (c *cutter) follow(l *line, it *item) {
	switch {
	case c.shape == asDocument:
		c.block.follow(l)
	case c.shape == asTable && it.number > 0:
		c.rows.follow(l)
		if it.number == 1 {
			c.rows.header = bytes.Clone(c.text[it.from:it.to])
		}
	}
}

func (c *cutter) window() Window {
	w := Window{Type: c.shape, Sought: c.sought, Sheet: c.sheet.Title, Extracted: c.file.Extracted, Note: notesOn(c.file)}
	if c.start > 0 {
		w.Previous = strconv.FormatInt(c.start-1, 10)
	}
	if c.more {
		w.Next = strconv.FormatInt(c.end(), 10)
	}
	switch c.shape {
	case asTable:
		c.drawRows(&w)
	case asDocument:
		c.drawBlocks(&w)
	default:
		c.drawLines(&w)
	}
	for _, it := range c.items {
		w.Offsets = append(w.Offsets, c.start+int64(it.from))
		w.First = cmp.Or(w.First, it.number)
		if c.shape != asDocument {
			w.Numbers = append(w.Numbers, it.number)
		}
	}
	w.Offsets = append(w.Offsets, c.end())
	return w
}

func (c *cutter) drawLines(w *Window) {
	name, text, start := "", c.text, 0
	if c.end() <= int64(len(c.head)) {
		name, text, start = c.file.Name, c.head, int(c.start)
	}
	ends := make([]int, len(c.items))
	for i, it := range c.items {
		ends[i] = start + it.to
	}
	w.First = c.items[0].line
	w.Lines, w.Language = render.Lines(name, string(text), start, ends)
}
