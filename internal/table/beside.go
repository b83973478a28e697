package table

import (
	"cmp"
	"slices"
)

// maxBeside bounds the tables that stand side by side.
const maxBeside = 10

// sideReader reads what stands to the right of an empty column.
type sideReader struct {
	*Reader
	gap      int   // that column
	previous int64 // the last line of the last row that was not empty
}

// passRight hands on the cells to the right of the gap, and returns the others.
// A row that crosses the gap below an empty row starts something else, and stays whole.
func (r *Reader) passRight(next row) row {
	right := r.beside
	if span(next.cells) == 0 {
		return next
	}
	isApart := right.previous > 0 && next.first > right.previous+1
	right.previous = next.last
	if isApart && len(next.cell(right.gap).Text) > 0 && filled(next.cells) > 1 {
		r.endTables()
		return next
	}
	left, rest := next.cutAt(right.gap)
	right.count(0)
	right.add(rest.clone())
	r.err = cmp.Or(r.err, right.err)
	return left
}

// cutAt returns the cells up to a column, and those after it in their own columns.
func (r row) cutAt(column int) (left, right row) {
	n := min(column+1, len(r.cells))
	left, right = r, r
	left.cells, right.cells = r.cells[:n], slices.Concat(make([]Cell, n), r.cells[n:])
	return left, right
}

// gapBetweenTables returns the first empty column of some rows that has a table on each side, or 0.
func (r *Reader) gapBetweenTables(head []row) int {
	if r.beside != nil || r.depth == maxBeside || len(r.tables) >= maxTables {
		return 0
	}
	rows := firstBlock(head)
	var used []bool
	for _, next := range rows {
		used = append(used, make([]bool, max(0, span(next.cells)-len(used)))...)
		for i := range used {
			used[i] = used[i] || len(next.cell(i).Text) > 0
		}
	}
	tries := 0
	for gap := 1; gap < len(used)-2 && tries < maxBeside; gap++ {
		if used[gap] || !used[gap+1] {
			continue
		}
		tries++
		if areTwoTables(rows, gap) {
			return gap
		}
	}
	return 0
}

// areTwoTables tells two tables from one with an empty column in it. Each has its
// own header and its own names for its rows. They start with the same column, or
// end in different rows, or only the right one has a total.
func areTwoTables(rows []row, gap int) bool {
	var left, right []row
	for _, r := range rows {
		own, rest := r.cutAt(gap)
		if filled(own.cells) > 1 {
			left = append(left, own)
		}
		if filled(rest.cells) > 1 {
			right = append(right, rest)
		}
	}
	if len(left) < 3 || len(right) < 3 {
		return false
	}
	a, b := findLayout(left, Sheet), findLayout(right, Sheet)
	// Columns that only a few scattered rows fill belong to those rows.
	if a.names == nil || b.names == nil || len(right) < b.data+2 || right[b.data+1].first > b.header.last+3 {
		return false
	}
	types := shapeOf(right).types
	if len(types) < gap+3 || !slices.Contains(types[gap+2:], Number) {
		return false
	}
	hasLabels := types[gap+1] != Number
	sameStart := cmp.Or(a.names...) == cmp.Or(b.names...)
	leftEnd, rightEnd := left[len(left)-1].last, right[len(right)-1].last
	hasOwnTotal := rightEnd <= leftEnd && labelOfRow(right[len(right)-1]) >= partLabel && labelOfRow(left[len(left)-1]) == noLabel
	endApart := max(leftEnd-rightEnd, rightEnd-leftEnd) > 1 || hasOwnTotal
	return hasLabels && (sameStart || endApart) || sameStart && endApart
}
