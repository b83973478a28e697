package layout

import (
	"cmp"
	"slices"
	"sort"
)

const maxColumns = 100

// overlapped gives the first and the last column that a box lies over. If there
// is none, first is where it would go, and last is one less.
func overlapped(columns []Box, box Box) (first, last int) {
	first = sort.Search(len(columns), func(i int) bool { return columns[i].Right > box.Left })
	last = sort.Search(len(columns), func(i int) bool { return columns[i].Left >= box.Right }) - 1
	return first, last
}

// findColumns sets the columns and the pieces by where the phrases stand. It
// reports false if there are too many.
func (t *table) findColumns() bool {
	// The body decides, as a header may stand over several columns. Within each,
	// narrow phrases go first, so that one which spans two columns finds both.
	body := max(0, slices.IndexFunc(t.lines, (*line).hasValues))
	var columns []Box
	for _, part := range []struct {
		lines   []*line
		isLoose bool
	}{{t.lines[body:], false}, {t.lines[:body], true}} {
		var boxes []Box
		for _, l := range part.lines {
			for _, p := range l.phrases {
				if len(l.phrases) > 1 || !part.isLoose && !isValue(p.String()) && p.Left < t.Left+t.width()/4 || !part.isLoose && isValue(p.String()) {
					boxes = append(boxes, p.Box)
				}
			}
		}
		slices.SortStableFunc(boxes, func(a, b Box) int { return cmp.Compare(a.width(), b.width()) })
		for _, box := range boxes {
			first, last := overlapped(columns, box)
			switch {
			case first > last:
				columns = slices.Insert(columns, first, box)
			case first == last:
				columns[first] = columns[first].union(box)
			}
			if len(columns) > maxColumns {
				return false
			}
		}
	}
	t.columns = columns
	// Phrases stay whole at first, as those that lie across a false gap show it to be false.
	whole := func(p phrase, _ bool) []phrase { return []phrase{p} }
	t.placePhrases(body, whole)
	for c := len(t.columns) - 2; c >= 0; c-- {
		if t.areOneColumn(c, body) {
			t.columns[c] = t.columns[c].union(t.columns[c+1])
			t.columns = slices.Delete(t.columns, c+1, c+2)
			t.placePhrases(body, whole)
		}
	}
	t.placePhrases(body, t.splitAtColumns)
	return true
}

// areOneColumn reports whether column c and the next are one, whose cells are
// indented or aligned in different ways. body is the first line under the header.
func (t *table) areOneColumn(c, body int) bool {
	var both, across, acrossInBody int
	var inHeader, inBody, values [2]int
	for i, pieces := range t.pieces {
		var in [2]bool
		for _, pc := range pieces {
			side := pc.first - c
			switch {
			case pc.first <= c && pc.last > c:
				across++
				if i >= body {
					acrossInBody++
				}
			case pc.first == pc.last && (side == 0 || side == 1):
				in[side] = true
				if i >= body {
					inBody[side]++
				} else if len(pieces) > 1 && pc.sharedX(t.columns[pc.first]) > 0.9*pc.width() {
					inHeader[side]++
				}
				if pc.isValue {
					values[side]++
				}
			}
		}
		if in[0] && in[1] {
			both++
		}
	}
	left, right := t.columns[c], t.columns[c+1]
	if _, ruled := crossing(t.rules.upright, left.Right, right.Left, t.middleY()); ruled {
		return false
	}
	switch {
	case values[0] > 0 && values[1] > 0:
		// Figures that never share a row may still be money in and money out.
		return both == 0 && right.Left-left.Right < 0.5*t.lines[0].size
	case inHeader[0] > 0 && inHeader[1] > 0 && across == 0:
		return false
	case both == 0:
		return across > 0 || inBody[0] == 0 || inBody[1] == 0 || values == [2]int{}
	}
	return acrossInBody > 2*both && values[1] <= both
}

// placePhrases makes the pieces of each line.
func (t *table) placePhrases(body int, split func(p phrase, inBody bool) []phrase) {
	t.pieces = make([][]piece, len(t.lines))
	for i, l := range t.lines {
		var pieces []piece
		for _, whole := range l.phrases {
			for _, p := range split(whole, i >= body) {
				first, last := t.columnsOf(p.Box)
				// Phrases in one column are one cell.
				if n := len(pieces) - 1; n >= 0 && pieces[n].last >= first {
					switch {
					case pieces[n].first < first && pieces[n].last == last:
						pieces[n].last = first - 1
					case pieces[n].last < last:
						first = pieces[n].last + 1
					default:
						p, first = newPhrase(slices.Concat(pieces[n].words, p.words)), pieces[n].first
						pieces = pieces[:n]
					}
				}
				pieces = append(pieces, newPiece(p, first, last))
			}
		}
		t.pieces[i] = pieces
	}
}

// columnsOf gives the columns that a box lies over. One in the gap between two
// goes to the nearer, or to both if it is in the middle.
func (t *table) columnsOf(box Box) (first, last int) {
	first, last = overlapped(t.columns, box)
	// A long header may reach a little way over the next column.
	grazes := func(c, other int) bool {
		return box.sharedX(t.columns[c]) < 0.25*min(box.width(), t.columns[c].width()) && box.sharedX(t.columns[other]) > 0.75*t.columns[other].width()
	}
	switch {
	case last == first+1 && grazes(last, first):
		return first, first
	case last == first+1 && grazes(first, last):
		return last, last
	case first <= last:
		return first, last
	case last < 0:
		return 0, 0
	case first == len(t.columns):
		return last, last
	}
	before, after := box.Left-t.columns[last].Right, t.columns[first].Left-box.Right
	switch {
	case last == 0 && t.columns[0].width() > t.columns[1].width() && after < 2*before, after < before/2:
		return first, first
	case before < after/2:
		return last, last
	}
	return last, first
}

// splitAtColumns cuts a phrase that is several cells with little room between them.
func (t *table) splitAtColumns(p phrase, inBody bool) []phrase {
	first, last := overlapped(t.columns, p.Box)
	if first >= last {
		return []phrase{p}
	}
	narrowest := p.narrowestSpace()
	return p.split(func(a, b *word) bool {
		_, left := t.columnsOf(a.Box)
		right, _ := t.columnsOf(b.Box)
		if isCurrency(a.text) {
			return false
		}
		gap := gapBetween(a, b)
		// The spaces of a justified line are wide too, but all alike.
		isWider := gap > 0.35 && gap > 1.25*narrowest
		isWide := gap > 0.55 && a.style&b.style&Monospaced == 0 || gap > 0.7
		wide := isWider || isWide && (len(p.words) <= last-first+2 || isValue(b.text))
		endsColumn := func(w *word, c int) bool { return abs(w.Right-t.columns[c].Right) < 1.5 }
		isAligned := endsColumn(b, right) && isValue(b.text) || left > 0 && endsColumn(a, left) && endsColumn(p.words[len(p.words)-1], right)
		startsColumn := inBody && left > 0 && abs(b.Left-t.columns[right].Left) < 0.3
		// Two headers may stand only a space apart, each flush with its column.
		isFlush := abs(b.Left-t.columns[last].Left) < 1.5 || endsColumn(p.words[len(p.words)-1], last)
		if !inBody && last == first+1 && first > 0 && gap > 0.15 && endsColumn(a, first) && isFlush {
			return true
		}
		return left < right && (wide || gap > 0.15 && (isAligned || startsColumn))
	})
}
