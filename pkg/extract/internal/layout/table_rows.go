package layout

import "slices"

// rowStarts says which of the lines under the header start a row, and whether
// rules decided that.
func (t *table) rowStarts() (starts []bool, byRules bool) {
	starts = make([]bool, len(t.lines)+1)
	bands := t.bands()
	single := 0
	for i, start := range bands[:len(bands)-1] {
		if t.records(start, bands[i+1]) < 2 {
			single++
		}
	}
	n := len(bands) - 1
	byRules = t.ruled && n >= 2 || n >= 3 && 4*single >= 3*n
	for i, start := range bands[:n] {
		end := bands[i+1]
		starts[start] = true
		if !byRules || t.records(start, end) > 1 || t.isListOfRows(start, end) {
			t.splitByText(start, end, starts)
		}
	}
	// A tagged file says which row a line is in.
	for i := t.headerLines + 1; i < len(t.lines); i++ {
		if a, b := t.lines[i-1].tag.Row, t.lines[i].tag.Row; a != 0 && b != 0 && !t.ruled {
			starts[i] = a != b || t.isRecord(i) && t.isRecord(i-1)
		}
	}
	return starts, byRules
}

// bands gives the first line after each rule across the body, and then the end.
func (t *table) bands() []int {
	bands := []int{t.headerLines}
	for i := t.headerLines + 1; i < len(t.lines); i++ {
		top, bottom := t.lines[i-1].middleY(), t.lines[i].middleY()
		ruled := covered(t.rules.level, top, bottom, t.Box)
		if t.ruled && ruled > 0.1 || max(ruled, covered(t.rules.edges, top, bottom, t.Box)) > 0.7 && !t.isMidSentence(i) {
			bands = append(bands, i)
		}
	}
	return append(bands, len(t.lines))
}

// isMidSentence is for a shaded row that is painted one line at a time.
func (t *table) isMidSentence(i int) bool {
	_, ruled := crossing(t.rules.level, t.lines[i-1].middleY(), t.lines[i].middleY(), t.lines[i].middleX())
	return !ruled && !t.isRecord(i) && startsMidSentence(t.pieces[i][0].text)
}

// isRecord reports whether line i has a label of its own, and figures.
func (t *table) isRecord(i int) bool {
	pieces := t.pieces[i]
	return pieces[0].first == 0 && slices.ContainsFunc(pieces[1:], func(pc piece) bool { return pc.isValue })
}

// records counts the lines that surely are rows of their own: they have a label,
// and a figure in a column in which the others have one.
func (t *table) records(start, end int) int {
	values := make([]int, len(t.columns))
	for i := start; i < end; i++ {
		pieces := t.pieces[i]
		isLabelled := pieces[0].first == 0 || !pieces[0].isValue
		if !isLabelled || end-start <= 2 && i > start && startsMidSentence(pieces[0].text) {
			continue
		}
		for _, pc := range pieces[1:] {
			if pc.isValue {
				values[pc.first]++
			}
		}
	}
	return slices.Max(values)
}

// isListOfRows reports whether the lines between two rules are several rows of
// text, or a section's title and a row.
func (t *table) isListOfRows(start, end int) bool {
	const fewest = 3
	if t.ruled && slices.ContainsFunc(t.pieces[start], func(pc piece) bool { return isBullet(pc.words[0].text) && len(pc.words) > 1 }) {
		return false // A cell holds a list.
	}
	if first := t.pieces[start]; end-start > 1 && len(first) == 1 && first[0].first == 0 && !t.ruled && first[0].isTitle() {
		return true
	}
	for i := start + 1; i < end; i++ {
		startsAnew := !slices.ContainsFunc(t.pieces[i], func(pc piece) bool { return startsMidSentence(pc.text) || pc.isValue })
		if len(t.pieces[i]) > 1 && t.isFull(t.pieces[i]) && startsAnew && t.lines[i-1].gapAfter(t.lines[i]) > 0.9 {
			return true
		}
	}
	for _, pieces := range t.pieces[start:end] {
		if len(pieces) < 2 || !t.isFull(pieces) || slices.ContainsFunc(pieces, func(pc piece) bool { return startsMidSentence(pc.text) }) {
			return false
		}
	}
	return end-start >= fewest
}

// splitByText finds the rows among lines that no rule sets apart.
func (t *table) splitByText(start, end int, starts []bool) {
	// Where rows stand further apart than the lines of a cell, the gap tells.
	var gaps []float32
	for i := t.headerLines + 1; i < len(t.lines); i++ {
		if t.isRecord(i) || len(t.pieces[i]) > 1 && t.pieces[i][0].first == 0 && !startsMidSentence(t.pieces[i][0].text) {
			gaps = append(gaps, t.lines[i-1].gapAfter(t.lines[i]))
		}
	}
	slices.Sort(gaps)
	rowGap := float32(0)
	if len(gaps) > 0 {
		rowGap = gaps[len(gaps)/2]
	}
	row := make([]*piece, len(t.columns))
	for i := start; i < end; i++ {
		if i > start && !t.continuesRow(row, i, rowGap) {
			starts[i] = true
			clear(row)
		}
		for n := range t.pieces[i] {
			if pc := &t.pieces[i][n]; row[pc.first] == nil || !row[pc.first].isValue {
				row[pc.first] = pc
			}
		}
	}
}

// continuesRow reports whether line i is a further line of the row, which has its
// last piece in each column.
func (t *table) continuesRow(row []*piece, i int, rowGap float32) bool {
	pieces, gap := t.pieces[i], t.lines[i-1].gapAfter(t.lines[i])
	hasValues := false
	for _, pc := range pieces {
		above := row[pc.first]
		if above != nil && (above.isValue && (pc.isValue || pc.first > 0) || t.rules.levelBetween(above.Box, pc.Box) && above.isValue) {
			return false
		}
		hasValues = hasValues || pc.isValue && pc.first > 0
	}
	first, label := pieces[0], row[0]
	isTight := gap < rowGap-0.2
	onlyLabel := label != nil && count(row, func(pc *piece) bool { return pc != nil }) == 1
	switch {
	case gap < -0.15:
		return true // Cells are centred on the row.
	case gap > 0.75:
		return false
	case first.first > 0 && hasValues:
		return onlyLabel && !label.isTitle() || isTight && !slices.ContainsFunc(row, func(pc *piece) bool { return pc != nil && pc.isValue })
	case first.first > 0:
		return isTight || !slices.ContainsFunc(pieces, func(pc piece) bool { return !t.goesOn(row[pc.first], pc) }) || len(pieces) == 1
	case label == nil || first.isValue || label.isTitle() || label.is(Bold) != first.is(Bold):
		return false
	case onlyLabel:
		return t.goesOn(label, first)
	case hasValues:
		return false
	case len(pieces) == 1:
		// A label alone may as well start the next row, or a section.
		return startsMidSentence(first.text) || isTight && t.goesOn(label, first)
	}
	return isTight || !slices.ContainsFunc(pieces, func(pc piece) bool { return row[pc.first] == nil || !t.wraps(row[pc.first], pc) }) &&
		slices.ContainsFunc(pieces, func(pc piece) bool { return startsMidSentence(pc.text) && !startsMidSentence(row[pc.first].text) })
}

// goesOn reports whether the text of a piece goes on from the piece above it.
func (t *table) goesOn(above *piece, pc piece) bool {
	const fewestWords = 3
	if above == nil {
		return false
	}
	return startsMidSentence(pc.text) || endsWithAny(above.text, ",-&/") || len(above.words) >= fewestWords && t.wraps(above, pc)
}

// wraps reports whether the first word of a piece had no room in the line above.
func (t *table) wraps(above *piece, pc piece) bool {
	return !above.hasLeader() && above.Right+0.3*pc.height()+pc.words[0].width() > t.columns[above.last].Right
}
