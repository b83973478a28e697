package excerpt

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// places turns the lines of a text into the places that a person can ask for.
type places struct {
	parts    []Landmark // pages, slides and sheets
	headings []Landmark
	rows     []jump
	lines    []jump
}

// jump gives a line its number. The lines after it count on.
type jump struct{ line, number int64 }

// lineRange includes both of its ends.
type lineRange struct{ first, last int64 }

func (p *places) add(l Landmark) {
	switch l.Unit {
	case Page, Slide, Sheet:
		p.parts = append(p.parts, l)
	case Heading:
		p.headings = append(p.headings, l)
	case Row:
		if number, ok := p.row(l.Line); !ok || number != l.Number {
			p.rows = append(p.rows, jump{l.Line, l.Number})
		}
	case Line:
		p.lines = append(p.lines, jump{l.Line, l.Number})
	}
}

// paged reports whether places are pages, slides or sheets, and not lines.
func (p *places) paged() bool { return len(p.parts) > 0 }

// firstAfter returns the index of the first landmark that is below a line.
func firstAfter(landmarks []Landmark, line int64) int {
	return sort.Search(len(landmarks), func(i int) bool { return landmarks[i].Line > line })
}

// partAt returns the index of a line's page, slide or sheet. Lines above the
// first count as part of it.
func (p *places) partAt(line int64) int { return max(0, firstAfter(p.parts, line)-1) }

// sheetAfter returns where the first sheet below a line starts.
func (p *places) sheetAfter(line int64) (int64, bool) {
	i := firstAfter(p.parts, line)
	if i == len(p.parts) || p.parts[i].Unit != Sheet {
		return 0, false
	}
	return p.parts[i].Line, true
}

func lastJump(jumps []jump, line int64) (jump, bool) {
	i := sort.Search(len(jumps), func(i int) bool { return jumps[i].line > line })
	if i == 0 {
		return jump{}, false
	}
	return jumps[i-1], true
}

// row returns the number that a line has in its sheet, if it is a row.
func (p *places) row(line int64) (int64, bool) {
	j, ok := lastJump(p.rows, line)
	if !ok || j.number == 0 || p.paged() && j.line < p.parts[p.partAt(line)].Line {
		return 0, false
	}
	return j.number + line - j.line, true
}

// lineNumber returns the number that a line has in its file.
func (p *places) lineNumber(line int64) int64 {
	j, _ := lastJump(p.lines, line)
	return j.number + line - j.line
}

// spell returns ranges of lines, which are in order, as they are spelt after "#".
func (p *places) spell(ranges ...lineRange) string {
	var joined []lineRange
	for _, r := range ranges {
		if p.paged() {
			r = lineRange{int64(p.partAt(r.first)), int64(p.partAt(r.last))}
		}
		joined = appendRange(joined, r)
	}
	var numbers []lineRange
	var names []string
	for _, r := range joined {
		if !p.paged() {
			numbers = p.appendLines(numbers, r)
			continue
		}
		for _, part := range p.parts[r.first : r.last+1] {
			if part.Unit == Sheet {
				names = append(names, part.Title)
			} else {
				numbers = appendRange(numbers, lineRange{part.Number, part.Number})
			}
		}
	}
	for _, r := range numbers {
		names = append(names, r.String())
	}
	return strings.Join(names, ",")
}

// appendLines adds the file's numbers for a range of lines, which may jump.
func (p *places) appendLines(numbers []lineRange, r lineRange) []lineRange {
	for _, j := range p.lines {
		if r.first < j.line && j.line <= r.last {
			numbers = appendRange(numbers, lineRange{p.lineNumber(r.first), p.lineNumber(j.line - 1)})
			r.first = j.line
		}
	}
	return appendRange(numbers, lineRange{p.lineNumber(r.first), p.lineNumber(r.last)})
}

// appendRange adds a range, joining it to the last if they touch.
func appendRange(ranges []lineRange, r lineRange) []lineRange {
	if n := len(ranges) - 1; n >= 0 && ranges[n].first <= r.first && r.first <= ranges[n].last+1 {
		ranges[n].last = max(ranges[n].last, r.last)
		return ranges
	}
	return append(ranges, r)
}

// joinRanges returns the ranges in order, with those that touch made one.
func joinRanges(ranges []lineRange) []lineRange {
	slices.SortFunc(ranges, func(a, b lineRange) int { return cmp.Compare(a.first, b.first) })
	var joined []lineRange
	for _, r := range ranges {
		joined = appendRange(joined, r)
	}
	return joined
}

// overlaps reports whether any of some joined ranges has a number from first to last.
func overlaps(ranges []lineRange, first, last int64) bool {
	i := sort.Search(len(ranges), func(i int) bool { return ranges[i].last >= first })
	return i < len(ranges) && ranges[i].first <= last
}

func (r lineRange) String() string {
	if r.first == r.last {
		return strconv.FormatInt(r.first, 10)
	}
	return fmt.Sprintf("%d-%d", r.first, r.last)
}

// longestPlace returns the most characters that describe can give.
func (t *Text) longestPlace() int64 {
	p := &t.places
	digits := func(n int64) int64 { return int64(len(strconv.FormatInt(n, 10))) }
	longest := 2*digits(p.lineNumber(t.size.Lines)) + 1
	if p.paged() {
		longest = 0
	}
	for _, part := range p.parts {
		longest = max(longest, 2*digits(part.Number)+1)
		if part.Unit == Sheet {
			const rows = int64(len(":1048576-1048576"))
			longest = max(longest, length(part.Title)+rows, 2*length(part.Title)+length("1000-1000"))
		}
	}
	return length(t.source.Name) + 1 + longest
}

// describe names a range of lines for a marker, in the form that asks for them.
func (t *Text) describe(first, last int64) string {
	p := &t.places
	place := t.source.Name + "#"
	if !p.paged() {
		return place + lineRange{p.lineNumber(first), p.lineNumber(last)}.String()
	}
	start, end := p.parts[p.partAt(first)], p.parts[p.partAt(last)]
	switch between := p.partAt(last) - p.partAt(first); {
	case start.Unit != Sheet || between > 1: // A run of sheets goes by their numbers.
		return place + lineRange{start.Number, end.Number}.String()
	case between == 1:
		return place + start.Title + "," + end.Title
	}
	place += start.Title
	// The blank line that ends a sheet is not a row.
	if next, ok := p.sheetAfter(last); ok && last == next-1 && last > first {
		last--
	}
	to, ok := p.row(last)
	if !ok {
		return place
	}
	from, ok := p.row(first)
	if !ok {
		from = 1
	}
	return place + ":" + lineRange{from, to}.String()
}
