package preview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"strings"

	"conch.example/conch.git/internal/bytesize"
	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/oneline"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/chat"
)

const (
	maxHeadings  = 1000
	deepestLevel = 3
)

// Contents says what an attachment is made of, and what the model gets of that.
type Contents struct {
	Attachment chat.Attachment `json:"attachment"`
	// Converted says that the model gets a web page's Markdown, or text from OCR.
	// The offsets are then in that text, which a window has only if it is asked for.
	Converted bool `json:"converted,omitempty"`
	Marks
	// Unit is what a place counts: "page", "slide", "sheet", "file" or "line".
	Unit     string    `json:"unit,omitempty"`
	Sections []Section `json:"sections,omitempty"`
}

// Marks says which bytes of a text are sent.
type Marks struct {
	Size  int64          `json:"size,omitempty"`
	Spans []excerpt.Span `json:"spans,omitempty"`
}

// Section is a page, a slide, a sheet, what stands under a heading, or a file.
type Section struct {
	Title  string `json:"title"`
	Detail string `json:"detail,omitempty"`
	Place  string `json:"place,omitempty"` // picks it; empty if it can't be picked
	Picked bool   `json:"picked,omitempty"`
	// Sent is "all", "part" or "none", or empty if that is not known.
	Sent   string `json:"sent,omitempty"`
	Offset int64  `json:"offset,omitempty"`
	// A file has its path here if it has text, and marks of its own.
	File string `json:"file,omitempty"`
	Marks

	line, number int64
}

// surveyor takes a file's whole text. The spans that were sent count the bytes
// of what was picked, and it finds them in the whole.
type surveyor struct {
	lineReader
	Marks
	name   string
	place  *reading.Place // nil if nothing was picked
	sheets *reading.Place // the same, without any rows
	sent   []excerpt.Span
	known  bool

	pickedBytes int64
	lastPicked  int64 // the line
	parts       []Section
	headings    []Section
}

func newSurveyor(f *reading.File, g reading.Given, place string, picked bool) *surveyor {
	s := &surveyor{name: f.Name, known: g.All || g.Spans != nil}
	s.use = s.add
	if place != "" {
		sheets, _, _ := strings.Cut(place, ":")
		s.place, s.sheets = reading.ParsePlace(place), reading.ParsePlace(sheets)
	}
	switch {
	case picked && g.All:
		s.sent = []excerpt.Span{{End: 1 << 62}}
	case picked:
		s.sent = slices.SortedFunc(slices.Values(g.Spans[f.Name]), func(a, b excerpt.Span) int { return cmp.Compare(a.Start, b.Start) })
	}
	return s
}

func (s *surveyor) add(l *line) error {
	s.Size = l.end()
	// What stands around a sheet's rows goes along with any of them.
	picked := s.place == nil || s.place.Has(l.Spot) || l.Part.Unit == excerpt.Sheet && l.Row == 0 && s.sheets.Has(l.Spot)
	s.addSection(l, picked && s.place != nil)
	if !picked {
		return nil
	}
	if l.Part.Unit == 0 && s.lastPicked > 0 && l.Line > s.lastPicked+1 {
		s.pickedBytes += int64(len(reading.GapLine(s.name, s.lastPicked+1, l.Line-1)) + 1)
	}
	from, to := s.pickedBytes, s.pickedBytes+int64(len(l.text))
	s.pickedBytes, s.lastPicked = to, l.Line
	for ; len(s.sent) > 0 && s.sent[0].Start < to; s.sent = s.sent[1:] {
		s.mark(l.start+max(s.sent[0].Start, from)-from, l.start+min(s.sent[0].End, to)-from)
		if s.sent[0].End > to {
			break
		}
	}
	return nil
}

func (s *surveyor) mark(start, end int64) {
	switch last := len(s.Spans) - 1; {
	case start >= end:
	case last >= 0 && s.Spans[last].End >= start:
		s.Spans[last].End = max(s.Spans[last].End, end)
	default:
		s.Spans = append(s.Spans, excerpt.Span{Start: start, End: end})
	}
}

func (s *surveyor) addSection(l *line, picked bool) {
	const titleLength = 100
	switch last := len(s.parts) - 1; {
	case l.startsPart:
		s.parts = append(s.parts, sectionOf(l.Part))
		s.parts[last+1].Offset, s.parts[last+1].Picked = l.start, picked
	case l.heading.Unit == 0:
	case last >= 0:
		s.parts[last].Detail = cmp.Or(s.parts[last].Detail, oneline.Short(l.heading.Title, titleLength))
	case l.heading.Level <= deepestLevel && len(s.headings) < maxHeadings:
		s.headings = append(s.headings, Section{Title: oneline.Short(l.heading.Title, titleLength), Picked: picked, Offset: l.start, line: l.Line})
	}
}

func sectionOf(part excerpt.Landmark) Section {
	number := fmt.Sprint(part.Number)
	switch part.Unit {
	case excerpt.Sheet:
		return Section{Title: part.Title, Place: part.Title}
	case excerpt.Slide:
		return Section{Title: "Slide " + number, Detail: part.Title, Place: number}
	}
	return Section{Title: "Page " + number, Place: number, number: part.Number}
}

// share says how much of some bytes is sent.
func (s *surveyor) share(start, end int64) string {
	const blankLines = 2 // at the end of a page, where nobody misses them
	var sent int64
	for i := sort.Search(len(s.Spans), func(i int) bool { return s.Spans[i].End > start }); i < len(s.Spans) && s.Spans[i].Start < end; i++ {
		sent += min(s.Spans[i].End, end) - max(s.Spans[i].Start, start)
	}
	switch {
	case !s.known:
		return ""
	case sent == 0:
		return "none"
	case sent+blankLines < end-start:
		return "part"
	}
	return "all"
}

// sections returns the pages, slides or sheets, or else the headings.
func (s *surveyor) sections() []Section {
	all := s.parts
	if len(all) == 0 {
		all = s.headings
	}
	end, lastLine := s.Size, s.line.Line
	for i := len(all) - 1; i >= 0; i-- {
		all[i].Sent = s.share(all[i].Offset, end)
		if all[i].Place == "" {
			all[i].Place = fmt.Sprintf("%d-%d", all[i].line, lastLine)
		}
		end, lastLine = all[i].Offset, all[i].line-1
	}
	return all
}

// ContentsOf reads an attachment, and finds in it what a model is given.
func ContentsOf(ctx context.Context, g reading.Given, card chat.Attachment) (*Contents, error) {
	in := g.Input
	in.Name, in.NoRedact = card.Name, card.NoRedact
	var isArchive bool
	opt := readingOf(g, g.Converted)
	opt.Receive = func(f *reading.File) reading.Receiver {
		isArchive = isArchive || f.Archive
		switch {
		case f.Archive:
			return reading.Writer{W: io.Discard}
		case !f.Member || g.Place == "":
			return newSurveyor(f, g, g.Place, true)
		}
		// To pick lines of an email is to leave its files out.
		inner, picked := reading.PicksMember(g.Place, pathIn(f.Name, in.Name))
		return newSurveyor(f, g, inner, picked && isArchive)
	}
	root, err := reading.Read(ctx, in, opt)
	if err != nil {
		return nil, err
	}
	c := &Contents{Attachment: card, Converted: g.Converted}
	if s, ok := root.Text.(*surveyor); ok {
		c.Marks, c.Sections = s.Marks, s.sections()
		if len(c.Sections) == 0 && len(root.Files) > 0 {
			c.Sections = []Section{{Title: "Its own text", Sent: s.share(0, s.Size)}} // the way back from a file in it
		}
		c.Unit = cmp.Or(map[excerpt.Unit]string{excerpt.Page: "page", excerpt.Slide: "slide", excerpt.Sheet: "sheet"}[s.line.Part.Unit], "line")
	}
	if root.Pages > 0 {
		c.Unit, c.Sections = "page", withEmptyPages(c.Sections, root.Pages, g.Place)
	}
	if root.Archive {
		c.Unit = "file"
	}
	for f := range root.All() {
		if f != root {
			c.Sections = append(c.Sections, sectionOfFile(f, pathIn(f.Name, in.Name), root.Archive, g.Place))
		}
	}
	return c, nil
}

// withEmptyPages adds the pages that have no text, such as scans.
func withEmptyPages(written []Section, pages int, place string) []Section {
	all, picked := make([]Section, pages), reading.ParsePlace(place)
	for i := range all {
		page := excerpt.Landmark{Unit: excerpt.Page, Number: int64(i + 1)}
		if len(written) > 0 && written[0].number == page.Number {
			all[i], written = written[0], written[1:]
			continue
		}
		all[i] = sectionOf(page)
		all[i].Detail, all[i].Picked = "No text", picked.Has(reading.Spot{Part: page})
	}
	return all
}

func sectionOfFile(f *reading.File, path string, inArchive bool, place string) Section {
	section := Section{Title: path, Detail: bytesize.String(f.Size)}
	if f.LeftOut != "" {
		section.Detail = "Left out: " + string(f.LeftOut)
	}
	if inArchive && (f.LeftOut == "" || f.Picture) {
		section.Place = path
		_, section.Picked = reading.PicksMember(place, path)
	}
	if f.Picture {
		section.Detail = "Picture"
	}
	if s, ok := f.Text.(*surveyor); ok {
		section.File, section.Marks, section.Sent = path, s.Marks, s.share(0, s.Size)
	}
	return section
}

// listing takes an archive's own text, and then ends the reading.
type listing struct {
	lineReader
	paths []string
}

func (l *listing) End() error { return errEnough }

// Members lists the paths in an archive, without reading its files.
func Members(ctx context.Context, in reading.Input) ([]string, error) {
	list := new(listing)
	list.use = func(l *line) error {
		entry := string(l.text)
		if i := strings.LastIndex(entry, " ("); i > 0 && !strings.HasPrefix(entry[i:], " (left out") {
			list.paths = append(list.paths, entry[:i])
		}
		return nil
	}
	_, err := reading.Read(ctx, in, reading.Options{Receive: func(f *reading.File) reading.Receiver {
		if !f.Archive {
			list.use = func(*line) error { return errEnough } // It is one compressed file.
		}
		return list
	}})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return list.paths, err
}
