package layout

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// tableExtent finds the lines that may form a table without a grid, around a line
// that has several phrases. It looks no further back than the first of lines.
func (p *page) tableExtent(lines []*line, seed int) (start, end int) {
	const mostLabelLines = 4
	end = seed + 1
	box, labelLines := lines[seed].Box, 0
	// model is the row against which the next lines are held.
	model, hasValues := lines[seed], lines[seed].hasValues()
	for i := seed + 1; i < len(lines) && labelLines <= mostLabelLines; i++ {
		l, gap := lines[i], lines[i-1].gapAfter(lines[i])
		// An invoice's rows may stand far apart, but their cells are aligned exactly.
		isFarRow := gap < 6 && len(l.phrases) > 1 && l.alignsWith(model) && abs(l.Left-model.Left) < 1.5 && abs(l.Right-model.Right) < 1.5
		if l.words[0].table != nil || gap > 3.5 && !isFarRow || l.size > 1.3*model.size || isCaption(l.phrases[0].String()) {
			break
		}
		if len(l.phrases) > 1 {
			isNewHeader := hasValues && !l.hasValues() && (gap > 1.2 || end < i && lines[end-1].gapAfter(lines[end]) > 1.2)
			// Addresses side by side are no header of the table under them.
			isUnderBlock := !hasValues && i-seed > 4 && p.isRuledOff(lines[i-1], l, box) && !l.hasValues() && l.clashesWith(model)
			if isNewHeader || isUnderBlock || (gap > 1.2 || end < i) && hasValues && l.clashesWith(model) || gap > 2.5 && !l.alignsWith(model) {
				break
			}
			if len(l.phrases) >= len(model.phrases) || !hasValues && l.hasValues() {
				model = l
			}
			box, hasValues, labelLines, end = box.union(l.Box), hasValues || l.hasValues(), 0, i+1
			continue
		}
		inFirstColumn := l.Left < model.phrases[0].Right && (hasValues || l.Left < model.phrases[1].Left-l.size)
		reachesOn := inFirstColumn && l.Right > model.phrases[1].Left+l.size && l.Left < box.Left+0.2*box.width()
		if gap > 2.5 || reachesOn && (l.width() > 0.7*box.width() || gap > 1 && endsWithAny(l.String(), ".:")) {
			break
		}
		if inFirstColumn || gap > 0.7 {
			labelLines++
		}
		// The rest of the last row's cell belongs to the table, whatever follows.
		isRest := !inFirstColumn || !reachesOn && (startsMidSentence(l.String()) && !l.words[0].isMarker() || gap < -0.1)
		if end == i && gap < 0.6 && isRest && !p.isRuledOff(lines[i-1], l, box) {
			end = i + 1
		}
	}
	return p.headerStart(lines, seed, box, model), end
}

// headerStart takes in the lines above a table's first full row that head its columns.
func (p *page) headerStart(lines []*line, start int, box Box, model *line) int {
	const most = 4
	for taken := 0; start > 0 && taken < most; taken++ {
		above, below := lines[start-1], lines[start]
		if above.words[0].table != nil || above.gapAfter(below) > 1.2 || above.size > 1.15*model.size {
			break
		}
		overColumns := above.Left > model.phrases[0].Right && above.Left > box.Left+0.15*box.width() && above.Right < box.Right+2*above.size
		isCellTop := above.Right < model.phrases[1].Left && above.gapAfter(below) < -0.1
		if !overColumns && !isCellTop || p.isRuledOff(above, below, box) || isCaption(above.String()) {
			break
		}
		start--
	}
	return start
}

// isRuledOff reports whether a rule as wide as the box lies between two lines.
func (p *page) isRuledOff(above, below *line, box Box) bool {
	return covered(p.rules.level, above.middleY(), below.middleY(), box) > 0.9
}

func (l *line) hasValues() bool {
	return slices.ContainsFunc(l.phrases[1:], func(p phrase) bool { return isValue(p.String()) })
}

// clashesWith reports whether a phrase of either line lies across two of the other.
func (l *line) clashesWith(other *line) bool {
	across := func(a, b *line) bool {
		return slices.ContainsFunc(a.phrases, func(p phrase) bool {
			return count(b.phrases, func(q phrase) bool { return p.sharedX(q.Box) > 0 }) > 1
		})
	}
	return across(l, other) || across(other, l)
}

// alignsWith reports whether each phrase stands under one of the other line.
func (l *line) alignsWith(other *line) bool {
	return !l.clashesWith(other) && !slices.ContainsFunc(l.phrases, func(p phrase) bool {
		return !slices.ContainsFunc(other.phrases, func(q phrase) bool { return p.sharedX(q.Box) > 0 })
	})
}

// A verdict says what lines with wide gaps are.
type verdict int

const (
	isText verdict = iota
	isTable
	isUnclear
)

// alignedTable makes a table of lines whose phrases stand in columns.
func (p *page) alignedTable(lines []*line) (*table, verdict) {
	gapped := count(lines, func(l *line) bool { return len(l.phrases) > 1 })
	valued := count(lines, (*line).hasValues)
	if isContents(lines) || isJustified(lines) {
		return nil, isText
	}
	t := &table{Box: boxOf(lines), lines: lines, rules: p.rules, hyphens: p.hyphens}
	if !t.findColumns() {
		return nil, isUnclear
	}
	if p.continueTable(t) {
		gapped++
	}
	if gapped < 2 {
		return nil, isText
	}
	t.findRows()
	full := t.fullRows()
	pieces := slices.Concat(t.pieces...)
	misplaced := count(pieces, func(pc piece) bool { return pc.first != pc.last && pc.isValue })
	spanning := count(slices.Concat(t.pieces[t.headerLines:]...), func(pc piece) bool { return pc.first != pc.last })
	switch {
	case t.isList(), t.isForm(), valued == 0 && (full < 2 || full < 3 && len(t.columns) < 3):
		return nil, isText
	case len(t.columns) < 2, full < 2 && !t.continues, 20*misplaced > len(pieces), 4*spanning > len(pieces):
		return nil, isUnclear
	case t.hasAxis(), p.inFigure(t.Box) && (valued < 3 || t.density() < 0.7), !slices.ContainsFunc(pieces, func(pc piece) bool { return hasLetter(pc.text) }) && t.density() < 0.7:
		return nil, isUnclear
	case len(t.columns) > 3 && t.density() < 0.3 && !t.hasFullHeader():
		return nil, isUnclear // such as the labels of a chart
	}
	return t, isTable
}

// density is the share of the cells that hold text.
func (t *table) density() float32 {
	return float32(filled(slices.Concat(t.rows...))) / float32(max(1, len(t.rows)*len(t.columns)))
}

// hasAxis reports whether a column counts down in even steps, with little beside
// it, as the scale of a chart does.
func (t *table) hasAxis() bool {
	const fewestSteps = 3
	for c := range t.columns {
		var last, step float64
		steps := 0
		for _, row := range t.rows {
			value, err := strconv.ParseFloat(strings.ReplaceAll(strings.Trim(row[c], "$€£% "), ",", ""), 64)
			if err != nil {
				continue
			}
			if value < last && math.Abs(last-value-step) < step/1000 {
				steps++
			}
			last, step = value, last-value
		}
		if steps >= fewestSteps && t.density() < 0.7 {
			return true
		}
	}
	return false
}

func (t *table) hasFullHeader() bool {
	return count(t.rows[0], func(cell string) bool { return cell != "" }) >= len(t.columns)-1
}

// isForm reports lines of labels and their entries, which stand wherever each label
// ends, and so leave most cells empty.
func (t *table) isForm() bool {
	isLabelled := func(l *line) bool { return len(l.phrases) > 1 && endsWithAny(l.phrases[0].String(), ":") }
	labelled := count(t.lines, isLabelled)
	return labelled > 2 && 2*labelled >= len(t.lines) && len(t.columns) > 3 && t.density() < 0.7 && isLabelled(t.lines[0])
}

// isList reports whether the first of two columns holds only bullets or numbering.
func (t *table) isList() bool {
	return len(t.columns) == 2 && !slices.ContainsFunc(t.pieces, func(pieces []piece) bool {
		pc := pieces[0]
		return pc.first == 0 && (len(pc.words) > 1 || !pc.words[0].isMarker() && !pc.words[0].raised) || len(pieces) > 1 && pieces[1].isValue
	})
}

// isContents reports whether the lines are a table of contents or an index: titles,
// each followed by nothing but page numbers.
func isContents(lines []*line) bool {
	hasFigures := slices.ContainsFunc(lines, func(l *line) bool {
		return isNumber(l.words[len(l.words)-1].text) && !isCount(l.words[len(l.words)-1].text)
	})
	if !hasFigures && 2*count(lines, (*line).leadsToPage) > len(lines) {
		return true
	}
	entries, led, falls, last := 0, 0, 0, 0
	for _, l := range lines {
		n := len(l.phrases)
		if n == 1 {
			continue
		}
		if n > 3 || n == 3 && !hasLetter(l.phrases[1].String()) && !l.phrases[1].hasLeader() {
			return false
		}
		number, err := strconv.Atoi(l.phrases[n-1].words[0].text)
		if err != nil {
			if isValue(l.phrases[n-1].String()) && !l.hasLeader() {
				return false
			}
			continue
		}
		entries++
		if l.hasLeader() {
			led++
		}
		if number < last {
			falls++
		}
		last = number
	}
	gapped := count(lines, func(l *line) bool { return len(l.phrases) > 1 })
	titled := count(lines, func(l *line) bool { return len(l.words) > 2 && hasLetter(l.String()) })
	const fewest = 5
	return 4*entries >= 3*gapped && (2*led > entries || entries >= fewest && falls == 0 && 2*titled > len(lines))
}

// leadsToPage reports whether the line ends in a row of dots and one whole number.
func (l *line) leadsToPage() bool {
	n := len(l.words)
	return n > 2 && isCount(l.words[n-1].text) && isLeader(l.words[n-2].text) && l.hasLeader()
}

// isJustified reports whether the gaps are only the wide spaces of justified text.
func isJustified(lines []*line) bool {
	const widestSpace = 2.5
	right := boxOf(lines).Right
	full := count(lines, func(l *line) bool {
		return l.Right > right-l.size/3 && len(l.words) > 3 && !isValue(l.words[len(l.words)-1].text)
	})
	return 2*full > len(lines) && !slices.ContainsFunc(lines, func(l *line) bool {
		return len(l.split(func(a, b *word) bool { return gapBetween(a, b) > widestSpace })) > 1
	})
}

// continueTable gives a table at the top of a page the columns and the header of
// the one that ended the page before. A column may be empty on this page.
func (p *page) continueTable(t *table) bool {
	before := p.openTable
	if before == nil || t.Top > p.textTop+2*t.lines[0].size || !t.lines[0].hasValues() || len(t.columns) > len(before.columns) {
		return false
	}
	moved := make([]int, len(t.columns))
	for c, column := range t.columns {
		first, last := overlapped(before.columns, column)
		if first != last || c > 0 && first <= moved[c-1] {
			return false
		}
		moved[c] = first
	}
	for _, pieces := range t.pieces {
		for i := range pieces {
			pieces[i].first, pieces[i].last = moved[pieces[i].first], moved[pieces[i].last]
		}
	}
	t.columns, t.header, t.continues = before.columns, before.header, true
	return true
}
