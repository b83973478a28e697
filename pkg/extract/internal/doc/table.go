package doc

import "slices"

// A long table is written in pieces of at least this size. The rows of the first
// give it its number of columns.
const (
	pieceSize = 512 << 10
	pieceRows = 200
)

// openTable is what the builder knows of the table that is being read.
type openTable struct {
	lastWidth int  // of its last row
	written   int  // its number of columns, once a piece of it has been written
	citesNote bool // It is then kept whole, since the note has to follow it.
}

// Cells appends a cell to a table's row n times.
func (b *Builder) Cells(row TableRow, cell Blocks, n int) TableRow {
	cost := cellCost
	if n > 1 {
		cost = TableRow{cell}.cost()
	}
	if row == nil && n > 0 {
		row = make(TableRow, 0, b.table.lastWidth)
	}
	for ; n > 0 && b.Hold(cost); n-- {
		row = append(row, cell)
	}
	return row
}

// Rows appends a row to a table n times. It may write the rows so far, so that a long
// table is never held whole, and then returns none.
func (b *Builder) Rows(rows []TableRow, row TableRow, n int) []TableRow {
	cost := EntryCost
	if n > 1 {
		cost += row.cost()
	}
	for ; n > 0 && b.Hold(cost); n-- {
		rows = append(rows, row)
	}
	b.table.lastWidth = len(row)
	if b.depth > 0 || b.held < pieceSize || len(rows) < pieceRows || b.table.citesNote || row.isEmpty() {
		return rows
	}
	piece := b.piece(rows)
	b.table.written = piece.Width()
	b.Add(piece)
	return nil
}

// cost is what a copy of the row counts as. Copies share their memory, but each is
// written out, and tables of copies can be nested.
func (row TableRow) cost() int {
	cost := 0
	for _, cell := range row {
		cost += cellCost
		for i := range cell {
			b := &cell[i]
			cost += firstBlockCost + len(b.Text) + len(b.Text.String())
			if len(b.Blocks) > 0 {
				cost += TableRow{b.Blocks}.cost()
			}
			for _, inner := range b.Rows {
				cost += EntryCost + inner.cost()
			}
		}
	}
	return cost
}

func (row TableRow) isEmpty() bool {
	return !slices.ContainsFunc(row, func(cell Blocks) bool { return len(cell) > 0 })
}

// Table adds a table, whose first row is its header.
func (b *Builder) Table(rows []TableRow) {
	if b.depth > 0 {
		b.Add(Block{Kind: Table, Rows: rows})
		return
	}
	b.Add(b.piece(rows))
	b.table = openTable{}
}

func (b *Builder) piece(rows []TableRow) Block {
	return Block{Kind: Table, Rows: rows, Level: b.table.written, Tight: b.table.written > 0}
}

// Width returns the number of columns of a table: that of its widest row with content.
func (b *Block) Width() int {
	width := b.Level
	for _, row := range b.Rows {
		if len(row) > width && !row.isEmpty() {
			width = len(row)
		}
	}
	return width
}
