// Package grid makes a table of cells that say only where they start, as those of
// DOC, RTF and PPT do.
package grid

import (
	"slices"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// A Cell is a cell's content, and the place of its left edge.
type Cell struct {
	Left   int
	Blocks doc.Blocks
}

// tolerance is how far apart two edges of one column may be. It is 1.4 mm on a page
// and 3.5 mm on a slide: a row's own indent or border shifts its edges by less.
const tolerance = 80

// batchSize is how many cells of a long table are gathered at a time. The first batch
// decides where the columns start.
const batchSize = 20_000

// A Table takes rows of cells. A cell that spans columns has its content in the first.
type Table struct {
	// Nested keeps all rows until End, for a table that can't be written before it.
	Nested bool

	batch   [][]Cell
	cells   int   // in the batch
	columns []int // where each starts
	rows    []doc.TableRow
}

// AddRow takes the next row.
func (t *Table) AddRow(b *doc.Builder, row []Cell) {
	b.Hold(doc.EntryCost)
	t.batch = append(t.batch, row)
	t.cells += len(row)
	if t.cells >= batchSize && !t.Nested {
		t.place(b)
	}
}

// End adds what is left of the table.
func (t *Table) End(b *doc.Builder) {
	t.place(b)
	b.Table(t.rows)
}

// place puts the cells of the batch into their columns.
func (t *Table) place(b *doc.Builder) {
	if t.columns == nil {
		t.columns = columnStarts(t.batch)
	}
	placed := doc.Block{Rows: make([]doc.TableRow, len(t.batch))}
	for i, row := range t.batch {
		var cells doc.TableRow
		for _, cell := range row {
			after, _ := slices.BinarySearch(t.columns, cell.Left+1)
			cells = b.Cells(cells, nil, after-1-len(cells))
			cells = b.Cells(cells, cell.Blocks, 1)
		}
		placed.Rows[i] = cells
	}
	for i, row := range placed.Rows {
		if i == 0 {
			// It may be written before the others, and the header sets a table's width.
			row = b.Cells(row, nil, placed.Width()-len(row))
		}
		t.rows = b.Rows(t.rows, row, 1)
	}
	t.batch, t.cells = nil, 0
}

func columnStarts(rows [][]Cell) []int {
	var edges, starts []int
	for _, row := range rows {
		for _, cell := range row {
			edges = append(edges, cell.Left)
		}
	}
	slices.Sort(edges)
	for _, edge := range edges {
		if len(starts) == 0 || edge-starts[len(starts)-1] > tolerance {
			starts = append(starts, edge)
		}
	}
	return starts
}

// Left returns the left edge of a row's cell, given the row's edges from its left
// end on. A cell that has none follows the last at a distance.
func Left(edges []int, cell int) int {
	const inch = 1440
	if cell < len(edges) {
		return edges[cell]
	}
	if len(edges) == 0 {
		return cell * inch
	}
	return edges[len(edges)-1] + (cell-len(edges)+1)*inch
}

// IsEmpty reports whether no cell of a row has content.
func IsEmpty(row []Cell) bool {
	return !slices.ContainsFunc(row, func(cell Cell) bool { return len(cell.Blocks) > 0 })
}
