package slides

import (
	"cmp"
	"slices"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// maxOrdered bounds the shapes that are arranged in rows and columns. More are a
// drawing, and are read from top to bottom.
const maxOrdered = 200

// A Box is where a shape lies, in any unit. It is zero if that is not known.
type Box struct{ Left, Top, Width, Height float64 }

// A Shape is a text box, a table, a picture or a group.
type Shape struct {
	Box
	Blocks doc.Blocks
}

// Group returns shapes as one, with their blocks in reading order. If the place of
// any is not known, they stay in the file's order.
func Group(shapes []Shape) Shape {
	shapes = slices.DeleteFunc(shapes, func(s Shape) bool { return len(s.Blocks) == 0 })
	if len(shapes) == 1 {
		return shapes[0]
	}
	var group Shape
	if len(shapes) > 0 && !slices.ContainsFunc(shapes, func(s Shape) bool { return s.Box == Box{} }) {
		group.Box = bounds(shapes)
		shapes = order(shapes)
	}
	all := make([]doc.Blocks, len(shapes))
	for i, s := range shapes {
		all[i] = s.Blocks
	}
	group.Blocks = slices.Concat(all...)
	return group
}

func bounds(shapes []Shape) Box {
	first := shapes[0]
	left, top, right, bottom := first.Left, first.Top, first.Left, first.Top
	for _, s := range shapes {
		left, right = min(left, s.Left), max(right, s.Left+s.Width)
		top, bottom = min(top, s.Top), max(bottom, s.Top+s.Height)
	}
	return Box{left, top, right - left, bottom - top}
}

// An axis gives a box's start and length, across the slide or down it.
type axis func(Box) (start, length float64)

func across(b Box) (float64, float64) { return b.Left, b.Width }
func down(b Box) (float64, float64)   { return b.Top, b.Height }

// split cuts shapes into columns or rows, wherever none reaches across. Boxes are
// drawn loosely, so their edges may overlap.
func split(shapes []Shape, along axis) (groups [][]Shape) {
	_, shortest := along(shapes[0].Box)
	for _, s := range shapes {
		_, length := along(s.Box)
		shortest = min(shortest, length)
	}
	extent := func(s Shape) (start, end float64) {
		start, length := along(s.Box)
		slack := min(0.15*length, 0.5*shortest)
		return start + slack, start + length - slack
	}
	shapes = slices.Clone(shapes)
	slices.SortStableFunc(shapes, func(a, b Shape) int {
		startA, _ := extent(a)
		startB, _ := extent(b)
		return cmp.Compare(startA, startB)
	})
	first := 0
	_, reach := extent(shapes[0])
	for i, s := range shapes {
		start, end := extent(s)
		if start > reach {
			groups, first = append(groups, shapes[first:i:i]), i
		}
		reach = max(reach, end)
	}
	return append(groups, shapes[first:])
}

// isStack reports whether each shape lies straight below the one before, as a title and
// its text most often do.
func isStack(shapes []Shape) bool {
	for i := 1; i < len(shapes); i++ {
		above := shapes[i-1]
		if shapes[i].Left != above.Left || shapes[i].Top <= above.Top+above.Height {
			return false
		}
	}
	return true
}

// order reads rows from the top, and the columns in each from the left.
func order(shapes []Shape) []Shape {
	if isStack(shapes) {
		return shapes
	}
	fromTop := func(a, b Shape) int { return cmp.Or(cmp.Compare(a.Top, b.Top), cmp.Compare(a.Left, b.Left)) }
	if len(shapes) > maxOrdered {
		slices.SortStableFunc(shapes, fromTop)
		return shapes
	}
	groups := joinColumns(split(shapes, down))
	if len(groups) == 1 {
		groups = lowestLast(split(shapes, across), bounds(shapes))
	}
	if len(groups) == 1 {
		// They overlap. Without the highest, such as a backdrop, the rest may not.
		slices.SortStableFunc(shapes, fromTop)
		groups = [][]Shape{shapes[:1], shapes[1:]}
	}
	var ordered []Shape
	for _, group := range groups {
		ordered = append(ordered, order(group)...)
	}
	return ordered
}

// lowestLast puts a column that lies at the foot of the others, such as a credit, after them.
func lowestLast(columns [][]Shape, all Box) [][]Shape {
	var high, low [][]Shape
	for _, column := range columns {
		if box := bounds(column); box.Top+box.Height/2 > all.Top+0.7*all.Height {
			low = append(low, column)
		} else {
			high = append(high, column)
		}
	}
	return append(high, low...)
}

// joinColumns joins rows that only continue the columns above them, so that an
// item stays under its heading.
func joinColumns(rows [][]Shape) [][]Shape {
	joined := rows[:1:1]
	for _, row := range rows[1:] {
		last := &joined[len(joined)-1]
		if continues(*last, row) {
			*last = slices.Concat(*last, row)
		} else {
			joined = append(joined, row)
		}
	}
	return joined
}

// continues reports whether a row lies in the columns above it, and they are read
// one after the other.
func continues(above, row []Shape) bool {
	columns := split(slices.Concat(above, row), across)
	if len(columns) < 2 || len(columns) != len(split(above, across)) {
		return false
	}
	// A narrow column before a wide one holds its labels, such as numbers or icons.
	first, second := bounds(columns[0]), bounds(columns[1])
	if first.Width < 0.6*second.Width && len(split(row, across)) > 1 {
		return false
	}
	// After a wide gap comes something else, such as a source at the slide's foot.
	top, all := bounds(above), bounds(slices.Concat(above, row))
	gap := bounds(row).Top - (top.Top + top.Height)
	return gap < all.Width/8
}
