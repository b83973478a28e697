package table

import (
	"bytes"
	"slices"
)

// body reads the rows below a header, and keeps out those that are not data.
type body struct {
	reader *Reader
	layout
	columns []*profile

	rows        int64 // of data, in the profiles
	stored      int64 // rows in the cell stores
	first, last int64
	// latest is the last row of data. It is counted only when another follows,
	// because the last of all may be a total in words that aren't known.
	latest       row
	ownsLatest   bool
	previous     int64 // the last line of the row before, whatever it was
	afterAside   bool  // that row was not data
	afterTotal   bool  // the last row with values was a total
	totals       totals
	listed       [reasons]listing
	skipped      []int64
	sample       []row // copies of the first stored rows
	hasSubtotals bool  // the sample has some, so it goes on
	jumps        [][2]int64
	labelColumn  int // the first that is not empty
}

func newBody(r *Reader, l layout) *body {
	b := &body{reader: r, layout: l, previous: l.header.last}
	for i := range l.width {
		name := ""
		if i < len(l.names) {
			name = l.names[i]
		}
		b.addColumn(name)
	}
	b.labelColumn = max(slices.IndexFunc(l.names, func(name string) bool { return name != "" }), 0)
	for _, title := range l.above {
		b.listed[above].add(title)
	}
	for _, more := range l.below {
		b.listed[moreHeader].add(more)
	}
	return b
}

func (b *body) addColumn(name string) {
	p := newProfile(name)
	if b.reader.opt.Keep {
		b.reader.cells += b.stored
		for range b.stored {
			p.cells.add(Cell{})
		}
	}
	b.columns = append(b.columns, p)
}

// add takes the next row. It returns false for the header of another table.
func (b *body) add(r row) bool {
	if b.isOrdinary(r) {
		b.previous = r.last
		b.hold(r)
		return true
	}
	if span(r.cells) == 0 {
		return true
	}
	gap := r.first - b.previous - 1
	apart := gap > 0 || b.afterAside
	b.previous = r.last
	isSheet := b.reader.opt.Format == Sheet
	switch {
	case b.repeatsHeader(r):
		b.leaveOut(headerAgain, r)
	case b.isRemark(r, apart):
		b.leaveOut(remark, r)
	case apart && b.startsTable(r, gap):
		return false
	case !isSheet && span(r.cells) > len(b.columns):
		b.leaveOut(tooLong, r)
	default:
		for len(b.columns) < span(r.cells) {
			b.addColumn("")
		}
		if b.takeTotal(r) {
			return true
		}
		if b.turnsToFormulas(r) {
			if gap > 0 && len(b.reader.tables) < maxTables-1 {
				return false
			}
			b.listed[maybeTotal].add(r)
		}
		if !isSheet && len(r.cells) < span(b.header.cells) {
			b.listed[tooShort].add(r)
		}
		b.resumeData()
		b.hold(r)
	}
	return true
}

// isOrdinary is a quick test that most rows of data pass, and no other row does.
func (b *body) isOrdinary(r row) bool {
	n := len(r.cells)
	if n != len(b.columns) || n <= b.labelColumn || r.first != b.previous+1 || b.afterAside {
		return false
	}
	label := r.cells[b.labelColumn].Text
	if len(label) == 0 || n > b.labelColumn+1 && len(r.cells[b.labelColumn+1].Text) == 0 {
		return false
	}
	if b.labelColumn < len(b.header.cells) && bytes.Equal(label, b.header.cells[b.labelColumn].Text) {
		return false
	}
	if b.reader.opt.Format == Sheet && (b.hasNewFormula(r) || b.changesShape(r)) {
		return false
	}
	return !mayBeTotal(label) && (n == b.labelColumn+1 || !mayBeTotal(r.cells[b.labelColumn+1].Text))
}

func (b *body) hold(r row) {
	b.commitLatest()
	b.latest, b.ownsLatest = r, false
	// The reader's next row must not overwrite this one's cells.
	b.reader.turn = 1 - b.reader.turn
}

// ownLatest copies the latest row out of memory that its caller will use again.
func (b *body) ownLatest() {
	if b.latest.cells != nil && !b.ownsLatest {
		b.latest, b.ownsLatest = b.latest.clone(), true
	}
}

func (b *body) commitLatest() {
	if b.latest.cells != nil {
		b.commit(b.latest)
		b.latest.cells = nil
	}
}

// commit counts a row as data.
func (b *body) commit(r row) {
	b.profile(r)
	b.store(r)
}

func (b *body) profile(r row) {
	if b.rows == 0 {
		b.first = r.first
	}
	if b.isSmall() {
		b.totals.recent = addMark(b.totals.recent, b.mark(), maxRecent)
	}
	b.rows++
	b.first, b.last = min(b.first, r.first), max(b.last, r.last)
	for i, p := range b.columns[:min(len(b.columns), len(r.cells))] {
		if c := &r.cells[i]; len(c.Text) > 0 {
			p.add(c, r.first)
			p.hasFormula = p.hasFormula || c.Formula
		}
	}
}

func (b *body) store(r row) {
	b.addToSample(r)
	b.stored++
	if !b.reader.opt.Keep {
		return
	}
	if n := len(b.jumps) - 1; n < 0 || b.jumps[n][1]-b.jumps[n][0] != r.first-(b.stored-1) {
		b.jumps = append(b.jumps, [2]int64{b.stored - 1, r.first})
	}
	b.reader.cells += int64(len(b.columns))
	for i, p := range b.columns {
		p.cells.add(r.cell(i))
	}
}

func (r row) cell(i int) Cell {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return Cell{}
}

func (b *body) leaveOut(why reason, r row) {
	b.listed[why].add(r)
	b.afterAside = true
}

func (b *body) repeatsHeader(r row) bool {
	header := b.header.cells[:span(b.header.cells)]
	return len(header) > 0 && slices.EqualFunc(r.cells[:span(r.cells)], header, func(a, b Cell) bool { return bytes.Equal(a.Text, b.Text) })
}

// isRemark reports whether a row is a lone piece of text, such as a footnote or
// the heading of a group. Directly under other rows, it is data with empty cells.
func (b *body) isRemark(r row, apart bool) bool {
	if isRule(r) {
		return true
	}
	at, n := span(r.cells)-1, filled(r.cells)
	// A heading may have a word far beside it, where a header would have no gaps.
	if apart && n == 2 && at >= 3 && len(r.cells[at-1].Text) == 0 && at < len(b.columns) && b.holdsValues(at) && !slices.ContainsFunc(r.cells, isNoWord) {
		return true
	}
	if n > 1 || typeOf(r.cells[at]) != Text {
		return false
	}
	if bytes.HasPrefix(r.cells[at].Text, []byte("```")) {
		return true
	}
	if max(filled(b.header.cells), filled(b.latest.cells)) < 2 {
		return false
	}
	noSeparator := b.reader.opt.Format == Separated && len(r.cells) == 1
	return noSeparator || at >= len(b.columns) || b.holdsValues(at) || apart && len(b.columns) > 2 || b.afterTotal
}

// holdsValues reports whether a column has had only numbers or dates so far.
func (b *body) holdsValues(i int) bool {
	p, latest := b.columns[i], b.latest.cell(i)
	if hasValue(latest) {
		return p.words.count == 0 && typeOf(latest) != Text
	}
	return p.words.count == 0 && p.numbers.count+p.dates.count > 0
}

func isNoWord(c Cell) bool { return len(c.Text) > 0 && (typeOf(c) != Text || isMissing(c.Text)) }

// startsTable reports whether a row that stands apart begins another table. It
// has words where this one has numbers or dates, and is a header, or comes after
// a total or a wide gap.
func (b *body) startsTable(r row, gap int64) bool {
	if len(b.reader.tables) >= maxTables-1 || b.rows == 0 && b.latest.cells == nil || filled(r.cells) < 2 {
		return false
	}
	s := shape{types: make([]Type, len(r.cells))}
	unlike := false
	for i, c := range r.cells {
		isUnused := i < len(b.columns) && b.afterTotal && b.columns[i].count() == 0 && b.isSparse(r)
		if i >= len(b.columns) || b.holdsValues(i) || isUnused {
			s.types[i] = Number
			unlike = unlike || len(c.Text) > 0 && !isNoWord(c)
		}
	}
	if !slices.ContainsFunc(r.cells, isNoWord) {
		return unlike
	}
	if labelOfRow(r) != noLabel {
		return false
	}
	return unlike && (b.afterTotal || gap > 1 && b.reader.opt.Format == Sheet) || filled(r.cells) > 2 && b.afterTotal && s.isPeriods(r)
}

// finish describes the table.
func (b *body) finish() *Table {
	b.finishTotals()
	b.finishSubtotals()
	t := &Table{Rows: b.rows, Header: max(b.header.last, b.units.last), First: b.first, Last: b.last, Skipped: b.skipped, Jumps: b.jumps}
	t.Columns = b.describeColumns()
	t.Notes = b.notes()
	return t
}
