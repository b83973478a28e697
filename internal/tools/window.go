package tools

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/scan"
	"conch.example/conch.git/pkg/redact"
)

// errEnough ends the reading of a plain text once the rest can't matter.
var errEnough = errors.New("enough text")

// window receives a file's text, and keeps some bytes of what stands at a place.
// It only ever sees what the person picked, so no place can reach more than that.
type window struct {
	file   *reading.File
	place  *reading.Place // nil for all of the text
	offset int64
	limit  int

	text   []byte
	lines  []windowLine
	keys   []int // where text was masked
	passed int64 // the page of the last line before the offset
	size   int64 // of all that stands at the place, as far as it was read

	lineEnd byte
	line    int64 // of the received text, from 1
	midLine bool
	picked  bool // the current line stands at the place
	gap     bool // lines were passed over since the last that did
	spot    reading.Spot
	ahead   []excerpt.Landmark
	parts   []excerpt.Landmark // the pages, slides or sheets that were seen
	masked  map[int64]bool     // by page
}

// windowLine is a line that was kept, or the part of one.
type windowLine struct {
	start int
	line  int64
	spot  reading.Spot
}

func newWindow(f *reading.File, place string, offset int64, limit int) *window {
	w := &window{file: f, offset: offset, limit: limit, masked: map[int64]bool{}}
	if place != "" {
		w.place = reading.ParsePlace(place)
	}
	return w
}

// Landmark is part of [reading.Receiver].
func (w *window) Landmark(l excerpt.Landmark) { w.ahead = append(w.ahead, l) }

// End is part of [reading.Receiver].
func (w *window) End() error { return nil }

// Text is part of [reading.Receiver].
func (w *window) Text(p []byte, marks []redact.Mark) error {
	if w.lineEnd == 0 && len(p) > 0 {
		w.lineEnd = scan.LineEnd(p)
	}
	for from := 0; from < len(p); {
		if !w.midLine {
			w.startLine()
		}
		to := len(p)
		if i := bytes.IndexByte(p[from:], w.lineEnd); i >= 0 {
			to = from + i + 1
		}
		w.midLine = p[to-1] != w.lineEnd
		kept := len(w.text)
		if w.picked {
			w.keep(p[from:to])
		}
		for ; len(marks) > 0 && (marks[0].At < to || to == len(p)); marks = marks[1:] {
			w.masked[w.spot.Part.Number] = w.masked[w.spot.Part.Number] || marks[0].Key != ""
			if len(w.text) > kept && marks[0].Key != "" {
				w.keys = append(w.keys, kept+marks[0].At-from)
			}
		}
		from = to
	}
	// A document is read to its end, for its notes and its count of pages.
	isPast := w.place != nil && w.size > 0 && w.place.EndsBefore(w.spot.Line)
	if !w.file.Extracted && (isPast || w.size > w.offset+int64(w.limit)) {
		return errEnough
	}
	return nil
}

func (w *window) startLine() {
	w.line++
	before := w.spot.Part
	w.ahead = w.spot.Advance(w.line, w.ahead)
	if w.spot.Part != before {
		w.parts = append(w.parts, w.spot.Part)
	}
	w.picked = w.place == nil || w.place.Has(w.spot)
	if w.picked && w.gap && w.size > 0 {
		w.keep([]byte("[…]\n"))
	}
	w.gap = !w.picked
}

func (w *window) keep(p []byte) {
	skip := min(max(w.offset-w.size, 0), int64(len(p)))
	if skip > 0 {
		w.passed = w.spot.Part.Number
	}
	w.size += int64(len(p))
	p = p[skip:]
	for len(w.text) == 0 && len(p) > 0 && !utf8.RuneStart(p[0]) {
		p, w.offset = p[1:], w.offset+1
	}
	// A character that is cut here lies past what a result can hold.
	p = p[:min(len(p), w.limit-len(w.text))]
	if len(p) > 0 {
		w.lines = append(w.lines, windowLine{len(w.text), w.line, w.spot})
		w.text = append(w.text, p...)
	}
}

// linesIn returns the lines in the first size bytes.
func (w *window) linesIn(size int) []windowLine {
	n, _ := slices.BinarySearchFunc(w.lines, size, func(l windowLine, size int) int { return l.start - size })
	return w.lines[:n]
}

func (w *window) keysIn(size int) int {
	n, _ := slices.BinarySearch(w.keys, size)
	return n
}

// whereabouts says where the first size bytes stand, unless they are the whole file.
func (w *window) whereabouts(size int) []string {
	lines := w.linesIn(size)
	if len(lines) == 0 || w.place == nil && w.size == int64(size) {
		return nil
	}
	first, last := describeSpot(lines[0].spot), describeSpot(lines[len(lines)-1].spot)
	if first == last {
		return []string{"From " + first + "."}
	}
	return []string{"From " + first + " to " + last + "."}
}

func describeSpot(s reading.Spot) string {
	switch {
	case s.Part.Unit == excerpt.Page:
		return fmt.Sprint("page ", s.Part.Number)
	case s.Part.Unit == excerpt.Slide:
		return fmt.Sprint("slide ", s.Part.Number)
	case s.Part.Unit == excerpt.Sheet && s.Row > 0:
		return fmt.Sprint("row ", s.Row, " of sheet ", s.Part.Title)
	case s.Part.Unit == excerpt.Sheet:
		return "sheet " + s.Part.Title
	}
	return fmt.Sprint("line ", s.Line)
}

// shows reports whether a figure stands in the first size bytes. A scanned page
// has no line there, so it goes by the pages around it.
func (w *window) shows(figure *reading.Figure, size int) bool {
	lines, page := w.linesIn(size), int64(figure.Page)
	if page == 0 {
		return slices.ContainsFunc(lines, func(l windowLine) bool { return l.line == figure.Line })
	}
	isPicked := w.place == nil || w.place.Has(reading.Spot{Part: excerpt.Landmark{Unit: excerpt.Page, Number: page}})
	if len(lines) == 0 {
		return isPicked
	}
	isEarlier := page <= w.passed && page < lines[0].spot.Part.Number
	isLater := w.offset+int64(size) < w.size && page > lines[len(lines)-1].spot.Part.Number
	return isPicked && !isEarlier && !isLater
}

func (w *window) isMasked(page int) bool { return page > 0 && w.masked[int64(page)] }

// extent says what places the text has, for one that was not found.
func (w *window) extent() string {
	switch {
	case w.file.Picked != "":
		return "the person gave only #" + w.file.Picked
	case w.file.Pages > 0:
		return fmt.Sprintf("it ends with page %d, and pages are picked as in #3-5", w.file.Pages)
	case len(w.parts) == 0:
		return fmt.Sprintf("it has %d lines, which are picked as in #100-200", w.line)
	case w.parts[0].Unit != excerpt.Sheet:
		return "it ends with " + describeSpot(w.spot)
	}
	var titles []string
	for _, part := range w.parts {
		titles = append(titles, part.Title)
	}
	return "its sheets are " + strings.Join(titles, ", ") + "; rows are picked as in #SHEET:100-200"
}
