package table

import "slices"

// Subtotals that no word announces can be told only from the rows on both sides
// of them. So a table's first rows are copied, and looked at again at its end.
const (
	sampleCells = 100_000
	// longSampleCells holds for a query of a table whose first rows have such subtotals.
	longSampleCells = 4_000_000
	// maxRuns bounds the runs of rows that one row is compared with.
	maxRuns = 16
	// lastRows is how far from its end a block of formulas may have its total, which looks like its other rows.
	lastRows = 3
)

// sampledRow is a row of data in that copy.
type sampledRow struct {
	row
	stored     int64
	values     [][2]float64 // by column and Spelling
	isSubtotal bool
	mayBeOne   bool // it adds up, but perhaps by chance
	isSummary  bool // it is a formula with a label such as "Average"
}

// suspect is a row whose shape sets it apart from its neighbour.
type suspect struct {
	*sampledRow
	match
	byFormula    bool // it has a formula where that neighbour has a typed number
	endsFormulas bool // it is only a formula among the last rows
}

func (b *body) addToSample(r row) {
	if b.reader.opt.Format == JSONLines || b.stored != int64(len(b.sample)) {
		return
	}
	cells := b.stored * int64(len(b.columns))
	if cells >= sampleCells && !b.hasSubtotals && b.reader.opt.Keep {
		b.hasSubtotals = slices.ContainsFunc(b.markedSample(), func(r *sampledRow) bool { return r.isSubtotal })
	}
	if cells < sampleCells || b.hasSubtotals && cells < longSampleCells {
		b.sample = append(b.sample, r.clone())
	}
}

// markedSample returns the sample's rows of data, with the subtotals among them marked.
func (b *body) markedSample() (rows []*sampledRow) {
	for i, r := range b.sample {
		if _, skipped := slices.BinarySearch(b.skipped, int64(i)); !skipped {
			rows = append(rows, &sampledRow{row: r, stored: int64(i), isSummary: r.hasFormula() && labelOfRow(r) == summaryLabel})
		}
	}
	// A grand total adds up only once the subtotals are out, and they may stand on either side of their rows.
	for range 3 {
		b.markSubtotals(rows)
		b.markAggregates(rows)
		slices.Reverse(rows)
	}
	slices.Reverse(rows)
	return rows
}

// finishSubtotals takes out the rows that add up the rows next to them. In a
// table that is longer than its sample they stay, and a note warns of them.
func (b *body) finishSubtotals() {
	rows := b.markedSample()
	isWhole := b.stored == int64(len(b.sample))
	var data []row
	for i, r := range rows {
		besideTotal := slices.ContainsFunc(rows[max(i-2, 0):min(i+3, len(rows))], func(r *sampledRow) bool { return r.isSubtotal })
		switch {
		case r.isSubtotal && isWhole:
			b.takeBack(total, r)
			continue
		case r.isSummary && besideTotal && isWhole:
			b.takeBack(summary, r)
			continue
		case r.isSubtotal:
			b.listed[countedTotal].add(r.row)
		case r.mayBeOne, i == len(rows)-1 && isWhole && filled(r.cells) > 3 && labelOfRow(r.row) == partLabel:
			b.listed[maybeTotal].remove(r.first)
			b.listed[maybeTotal].add(r.row)
		}
		data = append(data, r.row)
	}
	if len(data) < len(rows) {
		slices.Sort(b.skipped)
		b.profileAgain(data)
	}
}

func (b *body) takeBack(why reason, r *sampledRow) {
	b.listed[maybeTotal].remove(r.first)
	b.listed[why].add(r.row)
	b.skipped = append(b.skipped, r.stored)
}

// profileAgain starts the profiles over, since a greatest value can't be taken back.
func (b *body) profileAgain(data []row) {
	for i, p := range b.columns {
		b.columns[i] = newProfile(p.name)
		b.columns[i].cells = p.cells
	}
	b.rows, b.last = 0, 0
	for _, r := range data {
		b.profile(r)
	}
}

// markSubtotals marks the rows that add up a run of the rows before them.
func (b *body) markSubtotals(rows []*sampledRow) {
	for _, alike := range b.findSuspects(rows) {
		var matched, ofSeveral, digits, covered int
		for _, s := range alike {
			if s.equal > 0 {
				matched++
			}
			// Values of both signs that cancel out reach any small number sooner or later.
			if s.digits >= 3 || s.largest >= float64(max(s.rows, 1)) {
				covered += int(s.rows) + 1
			}
			if s.equal > 0 && s.rows > 1 {
				ofSeveral++
				digits += s.digits
			}
		}
		// Small numbers add up by chance here and there, but not all through a table.
		isCommon := matched*2 >= len(alike) && covered*2 >= len(rows)
		isPattern := isCommon && matched > 1 && matched*4 >= len(alike)*3 && (ofSeveral > 1 || digits >= 3)
		for _, s := range alike {
			switch {
			case s.equal == 0:
			case isPattern && !s.endsFormulas, s.isSure() && (isCommon || s.endsFormulas), s.byFormula && s.rows > 1 && matched*2 >= len(alike):
				s.isSubtotal = true
			case s.rows > 1 && (isCommon || s.endsFormulas || s.byFormula || s.digits >= 5):
				s.mayBeOne = true
			}
		}
	}
}

// findSuspects compares each row that stands out with the runs of rows that end
// at it. It groups these rows by their shape, since subtotals look alike.
func (b *body) findSuspects(rows []*sampledRow) map[string][]suspect {
	if !b.anyStandsOut(rows) {
		return nil
	}
	suspects := map[string][]suspect{}
	sums := mark{sums: make([][2]float64, len(b.columns))}
	var starts []mark
	var neighbour *sampledRow
	for i, r := range rows {
		if r.isSubtotal || i > 0 && (rows[i-1].last+1 < r.first || r.last+1 < rows[i-1].first) {
			starts = addMark(starts, sums.clone(), maxRuns)
		}
		if r.isSubtotal || r.isSummary {
			continue
		}
		s := suspect{sampledRow: r}
		standsOut := neighbour != nil && b.standsOut(r.row, neighbour.row)
		if standsOut {
			s.match = b.bestRun(starts, sums, r.row)
			s.byFormula = hasFormulaBeside(r.row, neighbour.row)
			suspects[r.shape()] = append(suspects[r.shape()], s)
		} else if i >= len(rows)-lastRows && r.hasFormula() {
			s.match = b.bestRun(starts, sums, r.row)
			s.endsFormulas = true
			suspects[""] = append(suspects[""], s)
		}
		if s.equal == 0 {
			sums.add(r)
			neighbour = r
		}
		if standsOut {
			starts = addMark(starts, sums.clone(), maxRuns)
		}
	}
	return suspects
}

func (b *body) anyStandsOut(rows []*sampledRow) bool {
	for i := 1; i < len(rows); i++ {
		if rows[i].hasFormula() || b.standsOut(rows[i].row, rows[i-1].row) {
			return true
		}
	}
	return false
}

// standsOut reports whether a row has a formula that its neighbour lacks, or
// lacks a word or a date that its neighbour has, and has at most one of its own.
func (b *body) standsOut(r, neighbour row) bool {
	lacks, words := false, 0
	for i, p := range b.columns {
		// The first column names the row, even where it holds numbers.
		if p.numbers.count*2 > p.count() && i != b.labelColumn {
			continue
		}
		if len(r.cell(i).Text) > 0 {
			words++
		} else if len(neighbour.cell(i).Text) > 0 {
			lacks = true
		}
	}
	return lacks && words <= 1 || hasFormulaBeside(r, neighbour)
}

func hasFormulaBeside(r, neighbour row) bool {
	for i, c := range r.cells {
		if other := neighbour.cell(i); c.Formula && other.Type == Number && !other.Formula {
			return true
		}
	}
	return false
}

// bestRun returns the best match of a row with the sums since the first row, or since a later start.
func (b *body) bestRun(starts []mark, end mark, r row) (best match) {
	for _, start := range append([]mark{{}}, starts...) {
		m := b.matchBetween(start, end, r)
		if m.rows > 0 && m.equal > best.equal && (m.equal > m.unequal || m.equal == m.unequal && m.digits >= 4) {
			best = m
		}
	}
	return best
}

func (r row) hasFormula() bool {
	return slices.ContainsFunc(r.cells, func(c Cell) bool { return c.Formula })
}

// shape has a letter for each cell, which says whether it is empty.
func (r row) shape() string {
	letters := make([]byte, span(r.cells))
	for i := range letters {
		letters[i] = "-x"[min(len(r.cells[i].Text), 1)]
	}
	return string(letters)
}

func (m mark) clone() mark { return mark{m.rows, slices.Clone(m.sums)} }

func (m *mark) add(r *sampledRow) {
	m.rows++
	for i := range m.sums {
		value := r.value(i)
		m.sums[i][0] += value[0]
		m.sums[i][1] += value[1]
	}
}

// value returns a cell's number in each spelling, or zeros.
func (r *sampledRow) value(column int) [2]float64 {
	if r.values == nil {
		r.values = make([][2]float64, len(r.cells))
		for i, c := range r.cells {
			if len(c.Text) > 0 {
				r.values[i] = numberOf(c).value
			}
		}
	}
	if column >= len(r.values) {
		return [2]float64{}
	}
	return r.values[column]
}
