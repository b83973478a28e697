package table

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// totals is what is known of a table's total rows.
//
// A word alone doesn't make a row a total: there is a firm called Total, and a
// film called Total Recall. So its numbers are checked against the rows above.
type totals struct {
	// marks holds each column's sums at the last few totals, which is where a
	// group of rows may have started.
	marks []mark
	// recent holds them before each of the last rows of a small table, since a
	// total may cover only the last few.
	recent []mark
	// unsure holds rows with a total's label whose numbers didn't add up.
	unsure []unsureRow
	// common says that there were so many of those that the label is a value like any other.
	common bool
	// trailing holds rows with empty cells that follow a total, such as the tax
	// on an invoice. They are data only if more data comes.
	trailing []unsureRow
}

type mark struct {
	rows int64
	sums [][2]float64 // by column and Spelling
}

type unsureRow struct {
	row
	stored int64
	label  label
}

const (
	maxRecent   = 100
	markedCells = 20_000
	maxMarks    = 32
	maxUnsure   = 50
	maxTrailing = 10
)

// takeTotal keeps a row out of the data if it is a total, or holds it until that can be told.
func (b *body) takeTotal(r row) bool {
	found, adds := labelOfRow(r), b.hasNewFormula(r)
	changes := b.changesShape(r)
	if found == noLabel && !adds && !changes && !b.isSparse(r) {
		return false
	}
	b.commitLatest()
	sparse := b.isSparse(r)
	adds = b.hasNewFormula(r)
	match, why := b.matchAny(r), total
	if adds || changes || found == totalLabel || found == partLabel && sparse {
		for _, m := range b.totals.recent {
			if next := b.matchSince(m, r); next.rows > 1 && next.equal > match.equal && (adds && next.unequal == 0 || next.digits >= 3) {
				match, why = next, partTotal
			}
		}
	}
	// One row's numbers can come again by chance, or as a copy.
	addsUp := match.equal > 0 && (match.rows > 1 || found >= partLabel && sparse || found == totalLabel)
	switch {
	case adds && addsUp && (sparse || match.equal >= match.unequal),
		changes && match.unequal == 0 && match.rows > 1 && match.digits >= 5,
		found >= partLabel && addsUp && (sparse || found == totalLabel || match.equal >= match.unequal),
		found == noLabel && match.isSure() && b.lacksLabel(r):
		b.leaveOutTotal(why, r)
	case found == totalLabel && r.hasFormula():
		b.leaveOutTotal(oddTotal, r)
	case found == summaryLabel && (sparse || b.afterTotal || adds):
		b.leaveOut(summary, r)
	case found == totalLabel, found == partLabel && sparse:
		b.holdUnsure(r, found)
	case (sparse || adds) && b.afterTotal && len(b.totals.trailing) < maxTrailing:
		b.totals.trailing = append(b.totals.trailing, unsureRow{r.clone(), b.stored, found})
		b.store(r)
	default:
		return false
	}
	return true
}

func (b *body) leaveOutTotal(why reason, r row) {
	b.leaveOut(why, r)
	b.afterTotal = true
	b.totals.marks = addMark(b.totals.marks, b.mark(), maxMarks)
}

func addMark(marks []mark, m mark, most int) []mark {
	return append(marks[max(0, len(marks)+1-most):], m)
}

// hasNewFormula reports whether a row has a formula in a column of typed numbers.
func (b *body) hasNewFormula(r row) bool {
	for i, p := range b.columns {
		if r.cell(i).Formula && !p.hasFormula && p.numbers.count > 0 {
			return true
		}
	}
	return false
}

// turnsToFormulas reports whether most of a row's numbers are formulas, where the
// rows above were typed. That is how a block of counts or averages starts.
func (b *body) turnsToFormulas(r row) bool {
	formulas, numbers := 0, 0
	for i, p := range b.columns {
		if c := r.cell(i); c.Type == Number && !p.hasFormula && p.numbers.count > 2 {
			numbers++
			if c.Formula {
				formulas++
			}
		}
	}
	return formulas > 1 && formulas*2 > numbers
}

// changesShape reports whether a row of a small sheet has formulas, and more or
// fewer cells than the row before, as a total under other formulas has.
func (b *body) changesShape(r row) bool {
	return b.isSmall() && b.latest.cells != nil && filled(r.cells) != filled(b.latest.cells) && r.hasFormula()
}

// isSmall reports whether the table is still small enough to compare each row with many runs of rows.
func (b *body) isSmall() bool { return b.rows*int64(len(b.columns)) < markedCells }

// isSparse reports whether a row is empty in a column that has had a value in nearly every row.
func (b *body) isSparse(r row) bool {
	for i, p := range b.columns {
		if len(r.cell(i).Text) == 0 && b.isFull(p, i) {
			return true
		}
	}
	return false
}

func (b *body) isFull(p *profile, i int) bool {
	count, rows := p.count(), b.rows
	if b.latest.cells != nil {
		count, rows = count+int64(min(len(b.latest.cell(i).Text), 1)), rows+1
	}
	return rows > 0 && count*10 >= rows*9
}

// lacksLabel reports whether a row is empty in most of the columns that name a row.
func (b *body) lacksLabel(r row) bool {
	empty, present := 0, 0
	for i, p := range b.columns {
		switch {
		case !b.isFull(p, i):
		case len(r.cell(i).Text) == 0:
			empty++
		case p.numbers.count == 0:
			present++
		}
	}
	return empty > 0 && present <= 1
}

func (b *body) mark() mark {
	m := mark{rows: b.rows, sums: make([][2]float64, 0, len(b.columns))}
	for _, p := range b.columns {
		m.sums = append(m.sums, [2]float64{p.numbers.sum(DecimalPoint), p.numbers.sum(DecimalComma)})
	}
	return m
}

// match says how a row's numbers compare with the sums of some rows.
type match struct {
	rows           int64
	equal, unequal int     // zeros count as neither
	digits         int     // the significant digits of the equal ones
	largest        float64 // of the equal ones, without its sign
}

// isSure reports whether the numbers alone show a total: chance doesn't give so many equal digits.
func (m match) isSure() bool {
	return m.rows > 1 && m.equal >= m.unequal && (m.digits >= 4 || m.unequal == 0 && m.rows > 2 && m.digits >= 3)
}

// matchAny compares a row with all rows so far, and with those since each recent total.
func (b *body) matchAny(r row) match {
	now := b.mark()
	best := b.matchBetween(mark{}, now, r)
	for _, m := range b.totals.marks {
		if next := b.matchBetween(m, now, r); next.equal > best.equal {
			best = next
		}
	}
	return best
}

func (b *body) matchSince(start mark, r row) match {
	return b.matchBetween(start, b.mark(), r)
}

// matchBetween compares a row with the sums of the rows between two marks.
func (b *body) matchBetween(start, end mark, r row) match {
	m := match{rows: end.rows - start.rows}
	for i, p := range b.columns {
		c := r.cell(i)
		if len(c.Text) == 0 || p.numbers.count == 0 {
			continue
		}
		n := numberOf(c)
		if n.fits == 0 || n.value == [2]float64{} {
			continue
		}
		m.unequal++
		for s := range Spelling(2) {
			sum := end.sums[i][s]
			if i < len(start.sums) {
				sum -= start.sums[i][s]
			}
			if n.fits.has(s) && nearlyEqual(n.value[s], sum, m.rows) {
				m.equal, m.unequal = m.equal+1, m.unequal-1
				m.largest = max(m.largest, math.Abs(n.value[s]))
				m.digits += significantDigits(n.value[s])
				break
			}
		}
	}
	return m
}

func significantDigits(v float64) int {
	digits := strings.ReplaceAll(strconv.FormatFloat(math.Abs(v), 'f', -1, 64), ".", "")
	return len(strings.Trim(digits, "0"))
}

// nearlyEqual allows for a total of values that were rounded to be shown.
func nearlyEqual(total, sum float64, rows int64) bool {
	if math.Abs(total-sum) > math.Abs(sum)*1e-4 {
		return false
	}
	text := strconv.FormatFloat(total, 'f', -1, 64)
	_, decimals, _ := strings.Cut(text, ".")
	rounding := math.Pow10(-len(decimals)) * math.Sqrt(float64(rows))
	return math.Abs(total-sum) <= max(rounding, math.Abs(sum)*1e-12)
}

// holdUnsure stores a row, and leaves it to the end to say whether it is data.
func (b *body) holdUnsure(r row, found label) {
	t := &b.totals
	t.unsure = append(t.unsure, unsureRow{r.clone(), b.stored, found})
	b.store(r)
	t.marks = addMark(t.marks, b.mark(), maxMarks)
	t.common = t.common || len(t.unsure) > maxUnsure
	if t.common {
		for _, u := range t.unsure {
			b.profile(u.row)
			b.listed[maybeTotal].add(u.row)
		}
		t.unsure = t.unsure[:0]
	}
}

// resumeData notes that a row of data follows whatever was kept out.
func (b *body) resumeData() {
	for _, u := range b.totals.trailing {
		b.profile(u.row)
	}
	b.totals.trailing, b.afterAside, b.afterTotal = nil, false, false
}

// finishTotals decides on the last row, and on the rows that were unsure.
func (b *body) finishTotals() {
	if last := b.latest; last.cells != nil {
		m := b.matchAny(last)
		label := last.cell(b.labelColumn)
		switch {
		case m.isSure() && (typeOf(label) == Text || b.isSparse(last)):
			b.listed[total].add(last)
			b.latest.cells = nil
		case m.rows > 2 && m.equal > 0 && m.unequal == 0 && typeOf(label) == Text:
			b.listed[maybeTotal].add(last)
		}
		b.commitLatest()
	}
	unsure := b.totals.unsure
	var data []row
	for _, u := range unsure {
		atEdge := len(unsure) <= 2 && u.label == totalLabel && u.first > b.last
		switch {
		case b.matchSince(mark{}, u.row).equal > 0 && b.rows > 1:
			b.listed[total].add(u.row)
		case b.rows > 0 && (atEdge || b.isSparse(u.row)):
			b.listed[oddTotal].add(u.row)
		default:
			b.listed[maybeTotal].add(u.row)
			data = append(data, u.row)
			continue
		}
		b.skipped = append(b.skipped, u.stored)
	}
	for _, r := range data {
		b.profile(r)
	}
	for _, u := range b.totals.trailing {
		b.listed[summary].add(u.row)
		b.skipped = append(b.skipped, u.stored)
	}
	slices.Sort(b.skipped)
}
