package excerpt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// section is a declaration or a heading, and so the passages under it.
type section struct {
	parent *section
	level  int // a deeper one is higher
	depth  int // how many are above it
	line   int64
	name   string  // of what is declared, or the heading's words
	label  string  // its line in an outline
	counts []count // the question's terms in name
	named  float64 // how surely the words give this name, from 0
}

// outline lists a text's sections, up to a limit on memory.
type outline struct {
	sections []*section
	more     int
}

const (
	mostSections = 20_000
	longestName  = 60
	longestLabel = 160
)

// enter starts a section on a line. It holds the passages that are taken from
// now on, until one of the same level or a lower one starts.
func (s *scanner) enter(level int, line int64, name, label string) {
	s.leave(level)
	next := &section{parent: s.section, level: level, line: line, name: shorten(name, longestName), label: shorten(label, longestLabel)}
	if s.section != nil {
		next.depth = s.section.depth + 1
	}
	next.counts = slices.Clone(s.matcher.countIn(next.name))
	next.named = s.text.terms.symbols[next.name]
	s.section = next

	o := &s.text.outline
	if len(o.sections) < mostSections {
		o.sections = append(o.sections, next)
	} else {
		o.more++
	}
}

// leave ends the sections of a level, and the deeper ones.
func (s *scanner) leave(level int) {
	for s.section != nil && s.section.level >= level {
		s.section = s.section.parent
	}
}

// shorten returns s on one line of at most n characters.
func shorten(s string, n int64) string {
	if strings.ContainsAny(s, "\t\r\n") {
		s = strings.Join(strings.Fields(s), " ")
	}
	if int64(len(s)) <= n || length(s) <= n {
		return s
	}
	return string(firstChars([]byte(s), n-1)) + "…"
}

// path names the section, after the one that holds it.
func (s *section) path() string {
	switch {
	case s == nil:
		return ""
	case s.parent == nil:
		return s.name
	}
	return s.parent.name + " › " + s.name
}

// outlineLines lists the sections with their places, in at most share characters.
// If they don't all fit, the deepest go first, and the rest are thinned evenly.
func (t *Text) outlineLines(share int64) string {
	sections := t.outline.sections
	lines := make([]string, len(sections))
	order := make([]candidate, len(sections))
	need := int64(0)
	for i, s := range sections {
		lines[i] = fmt.Sprintf("%s%s #%s\n", strings.Repeat("  ", s.depth), s.label, t.places.spell(lineRange{s.line, s.line}))
		order[i] = candidate{passage: &passage{}, index: i, value: spread(i) - float64(s.depth)}
		need += length(lines[i])
	}
	if need <= share && t.outline.more == 0 {
		return strings.Join(lines, "")
	}
	missing := len(sections) + t.outline.more
	note := func() string { return "[… " + humanize.Comma(int64(missing)) + " more are not listed …]\n" }
	share -= length(note())
	sortCandidates(order)
	listed := make([]string, len(lines))
	for _, c := range order {
		share -= length(lines[c.index])
		if share < 0 {
			break
		}
		listed[c.index] = lines[c.index]
		missing--
	}
	if missing == len(sections)+t.outline.more {
		return ""
	}
	return strings.Join(listed, "") + note()
}

// outlineSummary is the outline as a kind's summary. The passages matter more,
// so it takes only a small part of the share.
func (t *Text) outlineSummary(share int64) string {
	const intro, outro = "[… outline, with places …]\n", "[… end of the outline …]\n"
	lines := t.outlineLines(share/6 - length(intro+outro))
	// A few headings out of many say less than the lines around them cost.
	const fewest = 8
	if listed := strings.Count(lines, "\n"); lines == "" || listed <= fewest && strings.HasSuffix(lines, "not listed …]\n") {
		return ""
	}
	return intro + lines + outro
}

// outlineExcerpt gives only the declarations or headings, or else the kind's summary.
func (t *Text) outlineExcerpt(share int64) *Excerpt {
	b := &builder{text: t}
	if t.size.Bytes == 0 {
		return b.finish()
	}
	marker := "[… only an outline of " + t.describe(1, t.size.Lines) + " …]\n"
	room := share - length(marker)
	lines := t.outlineLines(room)
	if lines == "" && room > 0 {
		lines = t.kind.summary(room)
	}
	if lines == "" {
		marker = gapMarker(t.describe(1, t.size.Lines), "", "")
	}
	if length(marker) <= share {
		b.add(marker + lines)
	} else if length(shortMarker) <= share {
		b.add(shortMarker)
	}
	return b.finish()
}
