package reading

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/scan"
	"conch.example/conch.git/pkg/extract"
	"conch.example/conch.git/pkg/redact"
)

// span includes both of its ends.
type span struct{ first, last int64 }

type spans []span

// parseSpans reads "100-200,250" or "100-", and returns nil for anything else.
// The spans are in order, and none touches another.
func parseSpans(s string) spans {
	var all spans
	for item := range strings.SplitSeq(strings.ReplaceAll(s, "–", "-"), ",") {
		from, to, isRange := strings.Cut(item, "-")
		first, last := number(from), number(to)
		switch {
		case !isRange:
			last = first
		case strings.TrimSpace(to) == "":
			last = math.MaxInt64 - 1
		}
		if first < 1 || last < first {
			return nil
		}
		all = append(all, span{first, last})
	}
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	joined := all[:1]
	for _, s := range all[1:] {
		if before := &joined[len(joined)-1]; s.first <= before.last+1 {
			before.last = max(before.last, s.last)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// number returns 0 for what is no number. Links write a line as "L100", and a page as "page=3".
func number(s string) int64 {
	s = strings.TrimPrefix(strings.TrimSpace(s), "page=")
	n, _ := strconv.ParseUint(strings.TrimPrefix(s, "L"), 10, 48)
	return int64(n)
}

// startsPast reports whether a span starts after the last page, row or line.
func (all spans) startsPast(last int) bool {
	return len(all) > 0 && all[len(all)-1].first > int64(last)
}

func (all spans) has(n int64) bool {
	return slices.ContainsFunc(all, func(s span) bool { return s.first <= n && n <= s.last })
}

// partPicker picks a document's pages, slides or sheets.
type partPicker struct {
	place   string
	numbers spans
	sheets  []string
	rows    spans // of the one sheet, as in "Orders:100-200"

	unit    extract.Unit
	last    int      // the highest number that the document has
	titles  []string // its sheets' names
	lastRow int      // of the picked sheet's text
	matched bool
}

func newPartPicker(place string) *partPicker {
	p := &partPicker{place: place, numbers: parseSpans(place), sheets: append(strings.Split(place, ","), place)}
	// No sheet's name has a colon.
	if sheet, rows, ok := strings.Cut(place, ":"); ok && parseSpans(rows) != nil {
		p.sheets, p.rows, p.numbers = []string{sheet}, parseSpans(rows), parseSpans(sheet)
	}
	return p
}

func (p *partPicker) pick(at extract.Place) bool {
	p.unit, p.last = at.Unit, max(p.last, at.Number)
	picked := p.numbers.has(int64(at.Number))
	if at.Unit == extract.Sheets {
		if !slices.Contains(p.titles, at.Title) {
			p.titles = append(p.titles, at.Title)
		}
		picked = picked || slices.ContainsFunc(p.sheets, func(name string) bool {
			return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(at.Title))
		})
	}
	p.matched = p.matched || picked
	return picked
}

// check reports a place that the document does not have.
func (p *partPicker) check(name string) error {
	switch {
	case p.unit == "":
		return nil // Its lines were picked.
	case p.unit == extract.Sheets && (!p.matched || p.namesUnknownSheet()):
		titles, _ := redact.String(strings.Join(p.titles, ", "))
		return &PlaceError{name, p.place, "its sheets are " + titles}
	case p.lastRow > 0 && p.rows.startsPast(p.lastRow):
		return &PlaceError{name, p.place, fmt.Sprintf("the sheet's last row is %d", p.lastRow)}
	case p.unit == extract.Sheets:
	case p.numbers == nil:
		return &PlaceError{name, p.place, fmt.Sprintf("its %ss are picked as in #3 or #10-20,25", p.unit)}
	case p.numbers.startsPast(p.last):
		return &PlaceError{name, p.place, fmt.Sprintf("its last %s is %d", p.unit, p.last)}
	}
	return nil
}

// namesUnknownSheet reports whether one of several names is no sheet's.
func (p *partPicker) namesUnknownSheet() bool {
	unknown := func(name string) bool {
		return !slices.ContainsFunc(p.titles, func(title string) bool { return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(title)) })
	}
	last := len(p.sheets) - 1
	return p.numbers == nil && unknown(p.sheets[last]) && slices.ContainsFunc(p.sheets[:last], unknown)
}

// pickRows calls use for each picked row of a sheet's text, and skip for the others
// up to the last of those.
func (p *partPicker) pickRows(part extract.Part, use, skip func(extract.Part) error) error {
	for rest := part.Text; len(rest) > 0; part.Row++ {
		size, lines := firstRow(rest)
		part.Text, rest = rest[:size], rest[size:]
		if size > len("\n") {
			p.lastRow = part.Row
		}
		var err error
		switch row := int64(part.Row); {
		case p.rows.has(row):
			err = use(part)
		case row < p.rows[len(p.rows)-1].last:
			err = skip(part)
		}
		if err != nil {
			return err
		}
		part.Line += lines
	}
	return nil
}

// firstRow measures the first row of some CSV, where a cell in quotes may take several lines.
func firstRow(text []byte) (size, lines int) {
	quotes := 0
	for line := range bytes.Lines(text) {
		size, lines = size+len(line), lines+1
		quotes += bytes.Count(line, []byte{'"'})
		if quotes%2 == 0 {
			break
		}
	}
	return size, lines
}

// linePicker passes on some lines of a text. It comes after masking, which needs
// the lines around them. One marker line stands for each gap between two spans.
type linePicker struct {
	to    Receiver
	file  *File
	spans spans

	lineEnd byte
	line    int64 // that the next byte is on, in the file
	sent    int64 // lines that were passed on
	gapFrom int64 // the line after the last span that ended
	inSpan  bool
	midLine bool
	ahead   []excerpt.Landmark // whose lines are still to come
}

// pickLines returns to itself if nothing of the file was picked.
func pickLines(f *File, to Receiver) (Receiver, error) {
	if f.Picked == "" {
		return to, nil
	}
	picked := parseSpans(f.Picked)
	if picked == nil {
		return nil, &PlaceError{f.Name, f.Picked, "it has only lines, which are picked as in #100-200,250"}
	}
	return &linePicker{to: to, file: f, spans: picked, line: 1}, nil
}

func (l *linePicker) Landmark(mark excerpt.Landmark) { l.ahead = append(l.ahead, mark) }

func (l *linePicker) Text(p []byte, marks []redact.Mark) error {
	if l.lineEnd == 0 && len(p) > 0 {
		l.lineEnd = scan.LineEnd(p)
	}
	for from := 0; from < len(p) && len(l.spans) > 0; {
		picked := l.line >= l.spans[0].first
		until := l.spans[0].first
		if picked {
			until = l.spans[0].last + 1
		}
		first, to := l.line, from
		for to < len(p) && l.line < until {
			i := bytes.IndexByte(p[to:], l.lineEnd)
			l.midLine = i < 0
			if l.midLine {
				to = len(p)
				break
			}
			to += i + 1
			l.line++
		}
		if picked {
			if err := l.pass(first, p[from:to], marksIn(marks, from, to)); err != nil {
				return err
			}
		}
		from = to
	}
	return nil
}

// pass passes on text from the current span that starts on a line.
func (l *linePicker) pass(first int64, p []byte, marks []redact.Mark) error {
	if !l.inSpan {
		if err := l.startSpan(first); err != nil {
			return err
		}
	}
	for ; len(l.ahead) > 0 && l.ahead[0].Line < l.line; l.ahead = l.ahead[1:] {
		if mark := l.ahead[0]; mark.Line >= first {
			mark.Line += l.sent + 1 - first
			l.to.Landmark(mark)
		}
	}
	l.sent += l.line - first
	if l.line > l.spans[0].last {
		l.spans, l.inSpan, l.gapFrom = l.spans[1:], false, l.line
	}
	return l.to.Text(p, marks)
}

func (l *linePicker) startSpan(first int64) error {
	l.inSpan = true
	if l.gapFrom > 0 {
		l.sent++
		if err := l.to.Text([]byte(GapLine(l.file.Name, l.gapFrom, first-1)+string(l.lineEnd)), nil); err != nil {
			return err
		}
	}
	l.to.Landmark(excerpt.Landmark{Unit: excerpt.Line, Line: l.sent + 1, Number: first})
	return nil
}

// GapLine returns what stands for the lines between two picked spans, without its line end.
func GapLine(name string, first, last int64) string {
	gap := fmt.Sprint(first)
	if last > first {
		gap += fmt.Sprint("-", last)
	}
	return fmt.Sprintf("[… left out: %s#%s …]", name, gap)
}

func (l *linePicker) End() error {
	// A span that has begun may reach past the end, but each must have begun.
	if len(l.spans) == 0 || len(l.spans) == 1 && l.inSpan {
		return l.to.End()
	}
	last := l.line
	if !l.midLine {
		last--
	}
	return &PlaceError{l.file.Name, l.file.Picked, fmt.Sprintf("its last line is %d", last)}
}

// marksIn returns the marks of text[from:to], counted from there.
func marksIn(marks []redact.Mark, from, to int) (inside []redact.Mark) {
	for _, m := range marks {
		if from <= m.At && m.At < to {
			m.At -= from
			inside = append(inside, m)
		}
	}
	return inside
}
