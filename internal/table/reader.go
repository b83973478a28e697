package table

import (
	"bytes"
	"cmp"
	"slices"

	"conch.example/conch.git/internal/scan"
)

// headBytes is how much of a text the separator is found in.
const headBytes = 64 << 10

// Reader reads the tables of one file or sheet. Give it text with Write, or rows
// with Add. Its result does not depend on how the text is cut into pieces.
type Reader struct {
	opt Options
	err error

	split   splitter
	started bool
	line    int64  // how many lines have been read
	carry   []byte // the start of a row that is not yet whole
	retryAt int    // the size of carry at which it is worth splitting again
	// Rows take turns in these, so the one before is still whole.
	buffers [2][]Cell
	turn    int
	json    *jsonRows

	head   []row // the first rows of a table whose header is not yet known
	body   *body
	beside *sideReader // nil unless another table stands to the right of this one
	depth  int         // how many tables stand to the left
	tables []*Table
	// What has been kept, against the limits.
	bytes, cells int64
}

// row is a row of cells, with its first and last line, or its number in a sheet.
type row struct {
	cells       []Cell
	first, last int64
}

// NewReader returns a reader for one file or sheet.
func NewReader(opt Options) *Reader { return &Reader{opt: opt} }

// Write reads the next piece of a text in UTF-8.
func (r *Reader) Write(p []byte) (int, error) {
	size := len(p)
	r.count(int64(size))
	if !r.started && r.opt.Format == Sheet {
		r.start(nil)
	}
	// Only as much is copied as it takes to finish the row that was begun.
	for r.err == nil && len(p) > 0 && (len(r.carry) > 0 || !r.started) {
		n := min(len(p), max(headBytes, r.retryAt))
		if r.started && len(r.carry) >= r.retryAt {
			n = cmp.Or(bytes.IndexByte(p[:n], r.split.lineEnd)+1, n)
		}
		r.carry, p = append(r.carry, p[:n]...), p[n:]
		if len(r.carry) >= r.retryAt && (r.started || len(r.carry) >= headBytes) {
			r.read(r.carry, false)
		}
	}
	if r.err == nil && len(p) > 0 {
		r.read(p, false)
	}
	return size, r.err
}

// read reads the whole rows in p, and carries the rest over.
func (r *Reader) read(p []byte, last bool) {
	if !r.started {
		p = r.start(p)
	}
	tried := len(p)
	for len(p) > 0 && r.err == nil {
		size := r.readRow(p, last)
		if size == 0 {
			break
		}
		if size > maxRow {
			r.err = errLongRow
		}
		p = p[size:]
	}
	if r.body != nil {
		r.body.ownLatest()
	}
	r.retryAt = 0
	if len(p) == tried {
		// Waiting for twice as much keeps a long row from being split over and over.
		r.retryAt = 2 * len(p)
	}
	if len(p) > maxRow && r.err == nil {
		r.err = errLongRow
	}
	r.carry = append(r.carry[:0], p...)
}

func (r *Reader) start(p []byte) []byte {
	r.started = true
	head := p[:min(len(p), headBytes)]
	r.split = splitter{',', scan.LineEnd(bytes.TrimRight(head, "\r\n"))}
	switch r.opt.Format {
	case JSONLines:
		r.json = &jsonRows{columns: map[string]int{}}
		r.body = newBody(r, layout{named: true})
	case Separated:
		var skip int
		r.split.separator, skip = Separator(head)
		if skip > 0 {
			r.line++
		}
		return p[skip:]
	}
	return p
}

func (r *Reader) readRow(p []byte, last bool) (size int) {
	if r.json != nil {
		return r.readJSONLine(p, last)
	}
	cells, size, innerLines := r.split.row(r.buffers[r.turn][:0], p, last)
	r.buffers[r.turn] = cells
	if size > 0 {
		first := r.line + 1
		r.line = first + int64(innerLines)
		r.add(row{cells, first, r.line})
	}
	return size
}

// SetRow says that the next line of a sheet's text is this row.
func (r *Reader) SetRow(number int64) { r.line = number - 1 }

// HeaderLine returns the last line of the header of a table that starts with head, or 0.
func HeaderLine(head []byte, format Format) int64 {
	r := NewReader(Options{Format: format})
	_, _ = r.Write(head)
	tables, _ := r.Close()
	if len(tables) == 0 {
		return 0
	}
	return tables[0].Header
}

// Add reads a sheet's next row. Rows count from 1, and empty ones may be left out.
func (r *Reader) Add(number int64, cells []Cell) error {
	for i, c := range cells {
		cells[i].Text = trim(c.Text)
		r.count(int64(len(c.Text)))
	}
	if r.err == nil {
		r.add(row{cells, number, number})
	}
	if r.body != nil {
		r.body.ownLatest()
	}
	return r.err
}

func (r *Reader) count(size int64) {
	r.bytes += size
	if r.opt.Keep && (r.bytes > MaxBytes || r.cells > maxCells) {
		r.err = ErrTooLarge
	}
}

func (r *Reader) add(next row) {
	if len(next.cells) > MaxColumns {
		r.err = errTooWide
		return
	}
	if r.beside != nil {
		next = r.passRight(next)
	}
	r.addOwn(next)
}

// addOwn takes a row that has no cells of a table beside this one.
func (r *Reader) addOwn(next row) {
	switch {
	case r.body != nil:
		if !r.body.add(next) {
			r.endTable()
			r.addOwn(next)
		}
	case span(next.cells) > 0:
		r.head = append(r.head, next.clone())
		if len(r.head) >= headRows {
			r.startBody()
		}
	}
}

// startBody finds the header in the first rows, and reads those below it.
func (r *Reader) startBody() {
	head := r.head
	r.head = nil
	if gap := r.gapBetweenTables(head); gap > 0 {
		r.beside = &sideReader{Reader: NewReader(r.opt), gap: gap}
		r.beside.split, r.beside.depth = r.split, r.depth+1
		for _, next := range head {
			r.add(next)
		}
		return
	}
	l := findLayout(head, r.opt.Format)
	r.body = newBody(r, l)
	for _, next := range head[l.data:] {
		r.addOwn(next)
	}
}

func (r *Reader) endTable() {
	r.tables = append(r.tables, r.body.finish())
	r.body = nil
}

// endTables ends the table that is being read, and any beside it.
func (r *Reader) endTables() {
	for r.err == nil && len(r.head) > 0 {
		r.startBody()
	}
	if r.err == nil && r.body != nil {
		r.endTable()
	}
	if right := r.beside; right != nil {
		right.endTables()
		r.tables, r.cells = append(r.tables, right.tables...), r.cells+right.cells
		r.beside, r.err = nil, cmp.Or(r.err, right.err)
	}
}

// Close returns the tables: the one with the most cells, then any others that
// stand around it. There are none if there was no text.
func (r *Reader) Close() ([]*Table, error) {
	if r.err == nil && len(r.carry) > 0 {
		r.read(r.carry, true)
	}
	r.endTables()
	if r.err != nil {
		return nil, r.err
	}
	tables := slices.DeleteFunc(r.tables, func(t *Table) bool { return len(t.Columns) == 0 })
	if len(tables) > 1 {
		largest := slices.MaxFunc(tables, func(a, b *Table) int {
			return cmp.Compare(a.Rows*int64(len(a.Columns)), b.Rows*int64(len(b.Columns)))
		})
		i := slices.Index(tables, largest)
		tables = slices.Insert(slices.Delete(tables, i, i+1), 0, largest)
	}
	return tables, nil
}

// lineWord is what the numbers of rows are called in notes.
func (r *Reader) lineWord() string {
	if r.opt.Format == Sheet {
		return "row"
	}
	return "line"
}

func (r row) clone() row {
	size := 0
	for _, c := range r.cells {
		size += len(c.Text)
	}
	text := make([]byte, 0, size)
	r.cells = slices.Clone(r.cells)
	for i, c := range r.cells {
		text = append(text, c.Text...)
		r.cells[i].Text = text[len(text)-len(c.Text):]
	}
	return r
}

// span returns the number of cells up to the last that is not empty.
func span(cells []Cell) int {
	n := len(cells)
	for n > 0 && len(cells[n-1].Text) == 0 {
		n--
	}
	return n
}

func filled(cells []Cell) (n int) {
	for _, c := range cells {
		if len(c.Text) > 0 {
			n++
		}
	}
	return n
}
