package prompt

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/oneline"
	"conch.example/conch.git/internal/reading"
)

const (
	summaryLength = 300
	coverageSteps = 50
)

// Summary gives what a person needs to know of the part at a glance. It must not be closed yet.
//
// The words say what the model gets, such as "3 of 400 pages: 1, 48-49". Coverage is
// set if that is only some of a text or of an archive: it has a digit for each fiftieth,
// from 0 where nothing is sent to 9 where all is. Match is a place that the person's
// words chose: the best of a text, or a file of an archive.
func (p *Part) Summary() (words, coverage, match string) {
	switch {
	case p.Status == Omitted, p.Status == LeftOut:
		words = "Nothing of it"
	case p.Archive && len(p.Files) > 0:
		return p.summaryOfFiles()
	case p.Status == Cut && p.text != nil:
		match = p.bestMatch()
		return p.summaryOfCut(match), coverageOf(p.Spans, p.text.bytes), match
	case p.Status == AsPicture:
		words = p.summaryOfPictures()
	case p.Status == AsPDF:
		words = "As a PDF, with " + plural(int64(p.Pages), "page")
	case p.Status == AsMedia:
		words = "As it is"
	case p.Status == ByPath:
		words = "As a file that the model can open"
	case p.Status == Noted:
		words = "Only its name"
	case p.Picked != "" && p.text != nil:
		words = p.summaryOfPicked()
	case slices.ContainsFunc(p.Warnings, func(w Warning) bool { return w.Kind == Unread }):
		words = "The text that can be read"
	case p.Status == Partial:
		words = "All of its text"
	default:
		words = "All of it"
	}
	return oneline.Short(words, summaryLength), "", ""
}

// bestMatch returns the place of the passage that answers the words best, if it is sent.
func (p *Part) bestMatch() string {
	if !p.chosen.Matched || p.text.scan == nil {
		return ""
	}
	for _, best := range p.text.scan.Best(1) {
		end := best.Offset + int64(len(best.Text))
		isSent := slices.ContainsFunc(p.Spans, func(s excerpt.Span) bool { return s.Start < end && best.Offset < s.End })
		if runs, _, _ := p.text.runsOf([]excerpt.Piece{best.Piece}); isSent && len(runs) > 0 {
			return strings.TrimPrefix(runs[0].sheet+":"+runs[0].numbers(), ":")
		}
	}
	return ""
}

func (p *Part) summaryOfPictures() string {
	sent, first := int64(len(p.Pictures)), p.Pictures[0]
	switch {
	case p.Pages > 0:
		return outOf(sent, int64(p.Pages), "page") + ", as pictures"
	case p.tiles > len(p.Pictures):
		return "Only " + outOf(sent, int64(p.tiles), "tile")
	case p.tiles > 1:
		return "As a picture in " + plural(sent, "tile")
	case sent > 1:
		return "As " + plural(sent, "picture")
	case first.Scaled:
		return fmt.Sprintf("As a picture, scaled to %s × %s", humanize.Comma(int64(first.Width)), humanize.Comma(int64(first.Height)))
	}
	return "As a picture"
}

func (p *Part) summaryOfFiles() (words, coverage, match string) {
	var matched, others []string
	var sent []excerpt.Span
	var total, inPart int64
	for _, f := range p.Files {
		if f.Status == LeftOut {
			continue
		}
		total++
		if f.Status == Omitted {
			continue
		}
		sent = append(sent, excerpt.Span{Start: total - 1, End: total})
		if f.Status == Cut {
			inPart++
		}
		name := strings.TrimPrefix(f.Name, p.Name+"/")
		if f.chosen != nil && f.chosen.Matched {
			matched = append(matched, name)
		} else {
			others = append(others, name)
		}
	}
	words = outOf(int64(len(sent)), total, "file") + inPartClause(inPart)
	if inPart > 0 || int64(len(sent)) < total {
		coverage = coverageOf(sent, total)
	}
	if coverage != "" || p.Picked != "" {
		words = listAfter(words, append(matched, others...))
	}
	if len(matched) > 0 {
		match = matched[0]
	}
	return words, coverage, match
}

func inPartClause(n int64) string {
	if n == 0 {
		return ""
	}
	return ", " + humanize.Comma(n) + " in part"
}

// unit returns what the places in a text count.
func (t *text) unit() string {
	names := map[excerpt.Unit]string{excerpt.Page: "page", excerpt.Slide: "slide", excerpt.Sheet: "sheet"}
	for _, l := range t.landmarks {
		if name, ok := names[l.Unit]; ok {
			return name
		}
	}
	return "line"
}

func (p *Part) summaryOfPicked() string {
	unit, place := p.text.unit(), strings.ReplaceAll(p.Picked, ",", ", ")
	if sheet, rows, ok := strings.Cut(place, ":"); ok {
		return "Rows " + rows + " of " + sheet
	}
	if strings.Contains(place, ",") || unit != "sheet" && strings.Contains(place, "-") {
		unit += "s"
	}
	words := strings.ToUpper(unit[:1]) + unit[1:] + " " + place
	if p.Pages > 0 {
		words += " of " + humanize.Comma(int64(p.Pages))
	}
	return words
}

// run is some pages, rows or lines that follow each other.
type run struct {
	sheet       string
	first, last int64
}

func (r run) numbers() string {
	if r.last > r.first {
		return fmt.Sprint(r.first, "-", r.last)
	}
	return fmt.Sprint(r.first)
}

func (p *Part) summaryOfCut(match string) string {
	switch {
	case isOnlyMarker(p.chosen):
		return "None of its text"
	case len(p.Spans) == 0:
		return "Only a summary of it"
	}
	runs, total, inPart := p.text.runsOf(p.chosen.Pieces)
	if p.Picked == "" {
		total = max(total, int64(p.Pages)) // A page without text has no landmark.
	}
	var sent int64
	var places []string
	for i, r := range runs {
		sent += r.last - r.first + 1
		place := r.numbers()
		if r.sheet != "" && (i == 0 || runs[i-1].sheet != r.sheet) {
			place = r.sheet + " " + place
		}
		places = append(places, place)
	}
	unit := strings.Replace(p.text.unit(), "sheet", "row", 1)
	words := outOf(sent, total, unit) + inPartClause(inPart)
	if sent >= total {
		words, places = "Parts of its "+plural(total, unit), nil
	}
	best := "best match at " + strings.Replace(match, ":", " ", 1)
	switch {
	case match == "":
	case places == nil:
		places = []string{best}
	default:
		places[0] = best + "; " + places[0]
	}
	return listAfter(words, places)
}

// runsOf returns the pages, slides, rows or lines that some pieces reach into,
// how many the text has, and how many pages or slides they hold only in part.
func (t *text) runsOf(pieces []excerpt.Piece) (runs []run, total, inPart int64) {
	var (
		spot         reading.Spot
		ahead        = t.landmarks
		sentUntil    int64
		last         run
		hits, misses int // lines of the last page
	)
	for line := int64(1); line <= t.lines; line++ {
		ahead = spot.Advance(line, ahead)
		for ; len(pieces) > 0 && (pieces[0].Added || pieces[0].Line <= line); pieces = pieces[1:] {
			if piece := pieces[0]; !piece.Added {
				sentUntil = piece.Line + int64(bytes.Count(piece.Text[:max(0, len(piece.Text)-1)], []byte{t.lineEnd}))
			}
		}
		here := run{first: cmp.Or(spot.Part.Number, spot.Line)}
		if spot.Part.Unit == excerpt.Sheet {
			here = run{sheet: spot.Part.Title, first: spot.Row}
		}
		isGap := len(ahead) > 0 && ahead[0].Unit == excerpt.Line && ahead[0].Line == line+1 // between picked lines
		if here.first == 0 || isGap {
			continue
		}
		here.last = here.first
		if here != last {
			total, last, hits, misses = total+1, here, 0, 0
		}
		// Nobody misses the blank line that ends a page.
		wasInPart := hits > 0 && misses > 1
		if line > sentUntil {
			misses++
		} else {
			hits++
		}
		if hits > 0 && misses > 1 && !wasInPart {
			inPart++
		}
		n := len(runs) - 1
		switch {
		case line > sentUntil:
		case n >= 0 && runs[n].sheet == here.sheet && here.first <= runs[n].last+1:
			runs[n].last = max(runs[n].last, here.last)
		default:
			runs = append(runs, here)
		}
	}
	return runs, total, inPart
}

func outOf(some, total int64, noun string) string {
	if some == total && total > 1 {
		return "All " + plural(total, noun)
	}
	return humanize.Comma(some) + " of " + plural(total, noun)
}

func listAfter(words string, items []string) string {
	if len(items) == 0 {
		return words
	}
	return oneline.Short(words+": "+strings.Join(items[:min(len(items), summaryLength)], ", "), summaryLength)
}

func coverageOf(spans []excerpt.Span, size int64) string {
	// With every figure multiplied by the number of steps, each step is size long.
	var sent [coverageSteps]int64
	size = max(size, 1)
	for _, s := range spans {
		start, end := s.Start*coverageSteps, s.End*coverageSteps
		for i := start / size; i*size < end && i < coverageSteps; i++ {
			sent[i] += min(end, (i+1)*size) - max(start, i*size)
		}
	}
	digits := make([]byte, coverageSteps)
	for i, n := range sent {
		digits[i] = '0' + byte((9*n+size-1)/size)
	}
	return string(digits)
}
