package table

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
)

// headRows is how many rows that are not empty the header is looked for in.
const headRows = 60

// layout says what a table's first rows are.
type layout struct {
	above  []row // titles and the like
	header row
	names  []string
	named  bool // the format names the columns, so no header is missed
	units  row
	below  []row // further rows of the header
	data   int   // the index of the first row of data
	width  int
	// misfit says that the header has fewer cells than the rows, so it names nothing for sure.
	misfit bool
}

// typeOf returns what a cell looks like, taken alone. Codes count as numbers.
func typeOf(c Cell) Type {
	switch {
	case c.Type != Text || len(c.Text) == 0:
		return c.Type
	case readDate(c.Text).fits != 0:
		return Date
	case readNumber(c.Text).fits != 0:
		return Number
	}
	return Text
}

func hasValue(c Cell) bool { return len(c.Text) > 0 && !isMissing(c.Text) }

// shape is what most of a table's first rows have in common.
type shape struct {
	types               []Type
	filled, span, cells int
}

// firstBlock returns the rows down to the first empty one under some rows of
// values. What lies below it may be another table, of another shape.
func firstBlock(head []row) []row {
	const enough = 4
	widest := 0
	for _, r := range head {
		widest = max(widest, filled(r.cells))
	}
	run := 0
	for i, r := range head {
		if i > 0 && head[i-1].last+1 < r.first {
			if run >= enough {
				return head[:i]
			}
			run = 0
		}
		if n := filled(r.cells); (n > 2 || n == widest) && slices.ContainsFunc(r.cells, func(c Cell) bool { return typeOf(c) != Text }) {
			run++
		}
	}
	return head
}

func shapeOf(head []row) shape {
	usual := func(measure func([]Cell) int) (best int) {
		// Wide rows weigh more, since titles and notes may outnumber a short table's rows.
		weights := map[int]int{}
		for _, r := range head {
			n := measure(r.cells)
			weights[n] += 1 + 2*min(filled(r.cells)-1, 2)
			if weights[n] >= weights[best] {
				best = n
			}
		}
		return best
	}
	s := shape{filled: usual(filled), span: usual(span), cells: usual(func(cells []Cell) int { return len(cells) })}
	var votes [][3]int
	for _, r := range head {
		if !s.isWide(r) {
			continue
		}
		for i, c := range r.cells {
			if i == len(votes) {
				votes = append(votes, [3]int{})
			}
			if hasValue(c) {
				votes[i][typeOf(c)]++
			}
		}
	}
	for _, v := range votes {
		t := Number
		if v[Date] > v[Number] {
			t = Date
		}
		// Up to two of the words may be the header's.
		if v[t] == 0 || v[t] < v[Text]-2 {
			t = Text
		}
		s.types = append(s.types, t)
	}
	return s
}

func (s shape) isWide(r row) bool {
	n := filled(r.cells)
	return n*2 > s.filled || n >= 2 && span(r.cells) >= s.span
}

// compare counts a row's cells, in the columns of numbers and dates, that are such and that are not.
func (s shape) compare(r row) (alike, unlike int) {
	for i, c := range r.cells[:min(len(r.cells), len(s.types))] {
		switch {
		case s.types[i] == Text || !hasValue(c):
		case typeOf(c) == s.types[i]:
			alike++
		default:
			unlike++
		}
	}
	return alike, unlike
}

// isPeriods reports whether a row's numbers count up or down as years or months over columns do.
func (s shape) isPeriods(r row) bool {
	var values []float64
	for i, c := range r.cells[:min(len(r.cells), len(s.types))] {
		if s.types[i] == Number && len(c.Text) > 0 && typeOf(c) == Number {
			values = append(values, numberOf(c).value[DecimalPoint])
		}
	}
	if len(values) == 0 {
		return false
	}
	years, steps := true, len(values) >= 3 && len(values) < filled(r.cells)
	for i, v := range values {
		years = years && v >= 1900 && v <= 2100 && v == float64(int(v)) && (i == 0 || math.Abs(v-values[i-1]) <= 25)
		steps = steps && v == values[0]+float64(i)
	}
	return steps || years && (len(values) > 1 || filled(r.cells) > 1)
}

// findLayout finds the header among a table's first rows.
func findLayout(head []row, format Format) layout {
	s := shapeOf(firstBlock(head))
	at := s.findHeader(head)
	var l layout
	if at < 0 {
		l.data = max(slices.IndexFunc(head, s.isWide), 0)
		l.above, l.width = head[:l.data], s.cells
		return l
	}
	l.above, l.header, l.data = head[:at], head[at], at+1
	l.names = namesOf(head[at].cells)
	if at > 0 && head[at-1].last+1 == head[at].first {
		l.names = withGroups(l.names, namesOf(head[at-1].cells))
	}
	for ; l.data < len(head)-1; l.data++ {
		next := head[l.data]
		alike, unlike := s.compare(next)
		if isRule(next) {
			continue
		}
		isSubheading := unlike > 1 && namesTheUnnamed(next, l.names)
		if alike == 0 && l.units.cells == nil && isUnits(next, s) && !isSubheading {
			l.units = next
			continue
		}
		if alike > 0 || unlike < 2 {
			break
		}
		l.below = append(l.below, next)
		l.names = withSubheadings(l.names, namesOf(next.cells))
	}
	l.width = len(l.names)
	if format == Separated && s.span > l.width {
		l.misfit, l.names, l.width = true, nil, s.cells
	}
	return l
}

// findHeader returns the index of the header, or -1. It is the fullest row of
// words above the first row of values.
func (s shape) findHeader(head []row) int {
	best := -1
	for i, r := range head {
		if !s.isWide(r) && (filled(r.cells) < 2 && s.span > 2 || span(r.cells) < s.span) || isRule(r) {
			continue
		}
		alike, unlike := s.compare(r)
		underNames := best >= 0 && s.isWide(head[best]) && filled(head[best].cells) >= filled(r.cells)-1
		if alike > 0 && alike >= unlike && (underNames || !s.isPeriods(r)) {
			if s.isAboveHeader(head, i, best) {
				continue
			}
			return best
		}
		afterGap := best >= 0 && head[i-1].last+1 < r.first && unlike > 0 && !isUnits(r, s)
		switch {
		case best < 0, distinctNames(r) > distinctNames(head[best]) && !isUnits(r, s), afterGap && distinctNames(r) == distinctNames(head[best]):
			best = i
		}
		if !slices.ContainsFunc(s.types, func(t Type) bool { return t != Text }) && span(r.cells) >= s.span {
			return best
		}
	}
	return best
}

// isAboveHeader reports whether a row with values is one such as "Account,1234",
// which a fuller row of names follows soon. best is the header so far, or -1.
func (s shape) isAboveHeader(head []row, i, best int) bool {
	names, soon := 0, 3
	if best >= 0 {
		names = filled(head[best].cells)
	} else if span(head[i].cells) < s.span {
		soon = 20
	}
	isApart := i+1 < len(head) && head[i].last+1 < head[i+1].first
	return slices.ContainsFunc(head[i+1:min(len(head), i+1+soon)], func(r row) bool {
		alike, unlike := s.compare(r)
		n := filled(r.cells)
		isNames := alike == 0 && unlike > 0 && (best < 0 || unlike > 1) || n > filled(head[i].cells) && n > 3 && s.isPeriods(r)
		return isNames && n > names && (n >= filled(head[i].cells) || isApart) && n >= s.filled
	})
}

func distinctNames(r row) int {
	names := slices.DeleteFunc(namesOf(r.cells), func(name string) bool { return name == "" })
	slices.Sort(names)
	return len(slices.Compact(names))
}

func namesOf(cells []Cell) []string {
	names := make([]string, len(cells))
	for i, c := range cells {
		names[i] = shorten(strings.Join(strings.Fields(composed(string(c.Text))), " "), 200)
	}
	return names
}

// withGroups completes names from the row above them: one that is missing, and
// those that are repeated under several groups.
func withGroups(names, groups []string) []string {
	if len(slices.DeleteFunc(slices.Clone(groups), func(g string) bool { return g == "" })) < 2 {
		return names
	}
	counts := map[string]int{}
	for _, name := range names {
		counts[name]++
	}
	group := ""
	for i, name := range names {
		own := i < len(groups) && groups[i] != ""
		if own {
			group = groups[i]
		}
		if name == "" && own || name != "" && counts[name] > 1 {
			names[i] = strings.TrimSpace(group + " " + name)
		}
	}
	return names
}

// namesTheUnnamed reports whether a row has a cell in a column that has no name yet.
func namesTheUnnamed(r row, names []string) bool {
	for i, name := range names {
		if i > 0 && name == "" && len(r.cell(i).Text) > 0 {
			return true
		}
	}
	return false
}

// withSubheadings completes names from the row below them. A name spans the
// empty cells to its right, as a merged cell does.
func withSubheadings(names, below []string) []string {
	group := ""
	for i, subheading := range below[:min(len(below), len(names))] {
		group = cmp.Or(names[i], group)
		if subheading != "" {
			names[i] = strings.TrimSpace(group + " " + subheading)
		}
	}
	return names
}

// isRule reports whether a row is a line of dashes, as under a Markdown table's header.
func isRule(r row) bool {
	return !slices.ContainsFunc(r.cells, func(c Cell) bool {
		return len(c.Text) > 0 && (len(c.Text) < 3 || len(bytes.Trim(c.Text, "-=:+")) > 0)
	})
}

// isUnits reports whether a row gives the columns' units, such as "kg" or "[m/s]".
func isUnits(r row, s shape) bool {
	units, others := 0, 0
	for i, c := range r.cells {
		overNumbers := i < len(s.types) && s.types[i] == Number
		switch {
		case !hasValue(c):
		case c.Text[0] == '[' || c.Text[0] == '(' || isUnit(c.Text):
			units++
		case !overNumbers || len(c.Text) > 12:
			others++
		case len(r.cells[0].Text) == 0 && len(c.Text) <= 5 && isWord(c.Text):
			units++
		}
	}
	return units > 0 && others*2 < units+1 && others < 2
}
