package excerpt

import (
	"bytes"
	"strings"
)

// document is prose: Markdown that was made from a PDF or an office file, or
// text that was written in a markup language.
type document struct {
	basic
	text    *Text
	opening int64  // bytes of badges and logos that were passed over
	count   int    // passages so far
	joined  bool   // the next passage goes on from the last
	fence   string // that opened the present block of code, where "#" starts no heading
}

// looksLikeMarkdown reports whether a text has several headings that stand apart.
func looksLikeMarkdown(head []byte) bool { return bytes.Count(head, []byte("\n\n## ")) >= 3 }

// A table or a block of code is kept in one passage up to this size.
const longestBlock = 3 * passageSize

func (d *document) split(s *scanner) {
	for len(s.rest) > longestBlock || s.last && len(s.rest) > 0 {
		d.takeOne(s)
	}
}

// takeOne takes the lines up to the next page or heading, or as many as make a passage.
func (d *document) takeOne(s *scanner) {
	places := &d.text.places
	paged := places.paged() && places.parts[0].Line <= s.line
	nextPart := firstAfter(places.parts, s.line)
	if paged && places.parts[nextPart-1].Line == s.line && !s.midLine {
		d.joined = false
		if part := places.parts[nextPart-1]; part.Title != "" {
			s.enter(0, s.line, part.Title, part.Title)
		}
	}
	tr := traits{joined: d.joined}
	if n := decorationSize(s.rest); n > 0 && s.offset < 4*passageSize && !d.text.source.Document {
		d.opening += int64(n)
		s.take(n, tr)
		return
	}
	n, body, opens := 0, 0, false
	for line := s.line; n < len(s.rest); line++ {
		text := firstLine(s.rest[n:])
		if nextPart < len(places.parts) && places.parts[nextPart].Line == line {
			break
		}
		if n > 0 && s.offset < passageSize && !d.text.source.Document && d.fence == "" && isDecoration(text) {
			break
		}
		if n+len(text) > longestBlock || len(text) > passageSize && text[0] != '|' {
			if body == 0 {
				n += lineEnd(s.rest[n:n+len(text)], passageSize)
			}
			break
		}
		if level, title := d.heading(s, n, line); level > 0 {
			if body > 0 {
				break
			}
			s.enter(level, line, title, title)
			d.favourAskedHeading(s.section)
			opens = true
			tr.joined = tr.joined && paged
		} else if len(bytes.TrimSpace(text)) > 0 && (line > s.line || d.joined || !paged) {
			body += len(text)
		}
		d.followFence(bytes.TrimSpace(text))
		n += len(text)
		inBlock := d.fence != "" || text[0] == '|'
		if !inBlock && (n > passageSize*2/3 && len(bytes.TrimSpace(text)) == 0 || n > passageSize*3/2) {
			break
		}
	}
	// With no match, the opening comes first, then the starts of sections, spread evenly.
	tr.worth = filler * spread(d.count)
	switch {
	case s.offset-d.opening < passageSize:
		tr.worth = nearStart(s.offset - d.opening)
	case opens:
		tr.worth += 10 * filler / float64(1+s.section.depth)
	}
	if s.matches(n) {
		tr.emphasis = d.emphasis(s.rest[:n])
	}
	d.count++
	d.joined = true
	s.take(n, tr)
}

// askedHeadingGain is what a heading gains when the question has every word of it.
const askedHeadingGain = 3

// favourAskedHeading marks a section whose heading says nothing but what the words
// ask about, as "Employees" does for "How many employees are there?".
func (d *document) favourAskedHeading(s *section) {
	if !d.text.source.Document || len(s.counts) == 0 {
		return
	}
	var words, asked int32
	eachWord([]byte(s.name), func(start, end int) {
		if !d.text.terms.common[fold([]byte(s.name[start:end]))] {
			words++
		}
	})
	for _, c := range s.counts {
		if term := d.text.terms.list[c.term]; !term.vague && !strings.Contains(term.text, " ") {
			asked += c.n
		}
	}
	if asked >= words {
		s.named = askedHeadingGain
	}
}

// decorationSize returns the size of the badges, logos and bare tags that p starts
// with, as a README does. They tell a model nothing.
func decorationSize(p []byte) (size int) {
	for line := range bytes.Lines(p[:lineEnd(p, longestBlock)]) {
		if !isDecoration(line) && (size == 0 || len(bytes.TrimSpace(line)) > 0) {
			break
		}
		size += len(line)
	}
	return size
}

func isDecoration(line []byte) bool {
	line = bytes.TrimSpace(line)
	isOneTag := bytes.HasPrefix(line, []byte("<")) && bytes.IndexByte(line, '>') == len(line)-1
	return isOneTag || hasAnyPrefix(line, "[![", "![", ".. image::") || hasAnyPrefix(line, "<") && bytes.Contains(line, []byte("<img "))
}

// followFence notes where a block of code starts or ends.
func (d *document) followFence(line []byte) {
	if !bytes.HasPrefix(line, []byte("```")) {
		return
	}
	language := bytes.TrimLeft(line, "`")
	switch {
	case d.fence == "" && !bytes.Contains(language, []byte("`")):
		d.fence = string(line[:len(line)-len(language)])
	case len(language) == 0 && len(line) >= len(d.fence):
		d.fence = ""
	}
}

// heading returns the level and the title of a heading at s.rest[at:], or 0.
func (d *document) heading(s *scanner, at int, line int64) (int, string) {
	if at == 0 && s.midLine {
		return 0, ""
	}
	if d.text.source.Document {
		headings := d.text.places.headings
		if i := firstAfter(headings, line) - 1; i >= 0 && headings[i].Line == line && !isContentsLine([]byte(headings[i].Title)) {
			return max(1, headings[i].Level), headings[i].Title
		}
		return 0, ""
	}
	text := firstLine(s.rest[at:])
	title := bytes.TrimSpace(text)
	if d.fence != "" || len(title) == 0 || text[0] == ' ' {
		return 0, ""
	}
	if text[0] == '#' || text[0] == '=' && strings.HasSuffix(d.text.source.Name, "doc") {
		words := bytes.TrimLeft(title, string(text[0]))
		if len(words) > 1 && words[0] == ' ' {
			return len(title) - len(words), string(bytes.Trim(words, "#= "))
		}
		return 0, ""
	}
	under := bytes.TrimSpace(firstLine(s.rest[at+len(text):]))
	if len(under) >= max(3, len(title)/3) && bytes.Count(under, under[:1]) == len(under) {
		return strings.IndexByte("=-~^", under[0]) + 1, string(title)
	}
	return 0, ""
}

func (d *document) summary(share int64) string { return d.text.outlineSummary(share) }

// emphasis says how much more a match counts in a passage. A table states a fact
// once where prose repeats it, so counting words ranks it too low when the
// question is about figures. Contents and indexes have every word, and no answer.
func (d *document) emphasis(text []byte) float64 {
	var figures, pointers int
	for line := range bytes.Lines(text) {
		if isContentsLine(line) {
			pointers += len(line)
		} else if d.text.terms.asksFigures && isRowOfFigures(line) {
			figures += len(line)
		}
	}
	return min(1, 2*ratio(float64(figures), float64(len(text)))) - 0.7*ratio(float64(pointers), float64(len(text)))
}

// isContentsLine reports whether a line leads with dots to a page's number, as in a table of contents.
func isContentsLine(line []byte) bool {
	return bytes.Contains(line, []byte(" . . ")) || bytes.Contains(line, []byte("......"))
}

// isRowOfFigures reports whether a line ends with two or more numbers.
func isRowOfFigures(line []byte) bool {
	numbers, inNumber := 0, false
	for i := len(line) - 1; i >= 0 && (line[i] < 'a' || line[i] > 'z'); i-- {
		switch {
		case line[i] == ',' && !inNumber:
			return false // a list, as in an index
		case line[i] == ' ' || line[i] == '|':
			inNumber = false
		case classOf(rune(line[i])) == digit && !inNumber:
			numbers++
			inNumber = true
		}
		if numbers == 2 {
			return true
		}
	}
	return false
}
