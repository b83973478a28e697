package mail

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

const (
	maxHeaders = 1 << 20
	maxParts   = 1000
	maxDepth   = 20
	// maxStrayLines is how many lines in a row may be no field, and still be in a header.
	maxStrayLines = 20
	// windowSize is how much of a message is in memory, and its longest line. A
	// longer one comes in pieces.
	windowSize = 64 << 10
)

// typeFields are the fields that say what a part is.
var typeFields = [...]string{"Content-Type", "Content-Disposition", "Content-Transfer-Encoding", "Content-ID", "Content-Location", "X-Mozilla-Status"}

// A scanner finds where the parts of a message lie. It takes what mail
// programs take: any mix of line ends, lines out of place in a header, and
// boundaries that are never closed. Once it has an error it is at its end.
type scanner struct {
	b      *doc.Builder
	data   *io.SectionReader
	err    error
	window []byte
	base   int64 // of the window

	line            []byte // without its end
	at, next        int64  // the starts of this line and the next
	before          int64  // the end of the text on the line before
	ended, goesOn   bool   // the line has a line end; it is a later piece of a long one
	boundaries      []string
	parts, headers  int
	unclosed, isCut bool
}

// lineEndLength gives the length of the line end that p starts with, or 0.
func lineEndLength(p []byte) int {
	for _, end := range [...]string{"\n", "\r\n", "\r\r\n", "\r"} {
		if len(p) >= len(end) && string(p[:len(end)]) == end {
			return len(end)
		}
	}
	return 0
}

// indexLineEnd is bytes.IndexAny for the two line ends, several times as fast. It
// looks a stretch at a time, as a message may have only one of them.
func indexLineEnd(p []byte) int {
	const stretch = 256
	for at := 0; at < len(p); at += stretch {
		part := p[at:min(at+stretch, len(p))]
		end := bytes.IndexByte(part, '\n')
		if end >= 0 {
			part = part[:end]
		}
		if i := bytes.IndexByte(part, '\r'); i >= 0 {
			return at + i
		}
		if end >= 0 {
			return at + end
		}
	}
	return -1
}

// seek stands on the line that starts at an offset.
func (s *scanner) seek(at int64) {
	s.before, s.at, s.next, s.line, s.goesOn = at, at, at, nil, false
	for s.more() {
		atEnd := s.base+int64(len(s.window)) == s.data.Size()
		if from := at - s.base; from >= 0 && from < int64(len(s.window)) {
			rest := s.window[from:]
			n := indexLineEnd(rest)
			// A line end may be three bytes long.
			s.ended = n >= 0 && (atEnd || n+3 <= len(rest))
			if s.ended || atEnd || from == 0 {
				if n < 0 {
					n = len(rest)
				}
				s.line, s.next = rest[:n], at+int64(n)
				if s.ended {
					s.next += int64(lineEndLength(rest[n:]))
				}
				return
			}
		}
		n, err := s.data.ReadAt(s.window[:cap(s.window)], at)
		s.window, s.base, s.err = s.window[:n], at, s.b.Context().Err()
		if err != nil && (!errors.Is(err, io.EOF) || at+int64(n) < s.data.Size()) {
			s.err = err
		}
	}
}

func (s *scanner) more() bool { return s.err == nil && s.at < s.data.Size() }

func (s *scanner) step() {
	before, goesOn := s.at+int64(len(s.line)), !s.ended
	s.seek(s.next)
	s.before, s.goesOn = before, goesOn
}

// delimiter gives the depth of the open multipart whose boundary the line is,
// or -1, and whether it is the closing one.
func (s *scanner) delimiter() (depth int, closes bool) {
	rest, ok := bytes.CutPrefix(s.line, []byte("--"))
	if !ok || s.goesOn {
		return -1, false
	}
	rest, depth = bytes.TrimRight(rest, " \t"), -1
	for i, boundary := range slices.Backward(s.boundaries) {
		if len(rest) < len(boundary) || boundary == "" || string(rest[:len(boundary)]) != boundary {
			continue
		}
		after := rest[len(boundary):]
		if len(after) == 0 {
			return i, false
		}
		if depth < 0 && bytes.HasPrefix(after, []byte("--")) {
			depth = i
		}
	}
	return depth, depth >= 0
}

func (s *scanner) inPart() bool {
	depth, _ := s.delimiter()
	return s.more() && depth < 0
}

// cutField splits a header's line. key is empty for a field that is not used.
func cutField(line []byte) (key string, value []byte, isField bool) {
	name, value, found := bytes.Cut(line, []byte(":"))
	name = bytes.TrimSpace(name)
	if !found || len(name) == 0 || bytes.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", nil, false
	}
	isNamed := func(field string) bool { return strings.EqualFold(field, string(name)) }
	if slices.ContainsFunc(shownFields[:], isNamed) || slices.ContainsFunc(typeFields[:], isNamed) {
		key = strings.ToLower(string(name))
	}
	return key, value, true
}

// readHeader leaves the scanner on the first line of the content. A line that
// is no field goes on with the one before if the header resumes after it, and
// otherwise starts a body that no blank line sets apart.
func (s *scanner) readHeader() map[string][]string {
	header := map[string][]string{}
	var key string
	var value []byte
	flush := func() {
		if key != "" {
			header[key] = append(header[key], string(value))
		}
	}
	for first := true; s.inPart() && len(s.line) > 0; first = false {
		s.headers += len(s.line) + 1
		if s.headers > maxHeaders {
			s.err = doc.PastLimit("Its headers are larger than %d MB", maxHeaders>>20)
		}
		next, start, isField := cutField(s.line)
		switch {
		case s.goesOn, !first && (s.line[0] == ' ' || s.line[0] == '\t'):
			value = append(value, s.line...)
		case isField:
			flush()
			key, value = next, append(value[:0], start...)
		case bytes.HasSuffix(value, []byte(";")) && s.line[0] != '-' && bytes.ContainsRune(s.line, '='), s.headerResumes():
			value = append(append(value, ' '), s.line...)
		default:
			flush()
			return header
		}
		s.step()
	}
	flush()
	if s.inPart() {
		s.step()
	}
	return header
}

// headerResumes looks ahead for a field that only a header would have.
func (s *scanner) headerResumes() bool {
	before := s.before
	defer func(at int64) {
		s.seek(at)
		s.before = before
	}(s.at)
	for n := 0; n < maxStrayLines && len(s.line) > 0 && !bytes.HasPrefix(s.line, []byte("--")); n++ {
		if key, _, _ := cutField(s.line); key != "" || bytes.HasPrefix(s.line, []byte("X-")) || bytes.HasPrefix(s.line, []byte("Received:")) {
			return true
		}
		s.step()
	}
	return false
}

// readMessage gives the tree of parts, as far as it could be read.
func (s *scanner) readMessage() *part {
	// A message that was cut from a mailbox starts with blank lines or a separator.
	for s.seek(0); s.more() && (len(bytes.TrimSpace(s.line)) == 0 || bytes.HasPrefix(s.line, []byte("From "))); {
		s.step()
	}
	return s.readPart("text/plain")
}

// readPart leaves the scanner on a boundary of an outer part, or at the end.
func (s *scanner) readPart(usualType string) *part {
	p := &part{number: s.parts, header: s.readHeader()}
	p.readType(s.b, usualType)
	p.start, p.end = s.at, s.at
	if p.isMultipart() {
		s.readChildren(p)
	}
	for s.inPart() {
		s.step()
	}
	if s.err != nil {
		return p
	}
	p.end = max(p.start, s.before)
	if !s.more() {
		p.end = s.at
		// A last boundary that only lacks its dashes leaves an empty part.
		if len(s.boundaries) > 0 && !p.isMultipart() && (len(p.header) > 0 || p.end-p.start > 8) {
			p.cut = !s.ended
			s.unclosed, s.isCut = true, p.cut
		}
	}
	return p
}

func (s *scanner) readChildren(p *part) {
	own := len(s.boundaries)
	if own == maxDepth {
		s.err = doc.PastLimit("Its parts are nested more than %d deep", maxDepth)
	}
	s.boundaries = append(s.boundaries, strings.TrimSpace(p.params["boundary"]))
	defer func() { s.boundaries = s.boundaries[:own] }()
	s.findBoundary()
	usualType := "text/plain"
	if p.mediaType == "multipart/digest" {
		usualType = "message/rfc822"
	}
	for depth, closes := s.delimiter(); depth == own && s.err == nil; depth, closes = s.delimiter() {
		s.step()
		if closes {
			return
		}
		s.parts++
		if s.parts > maxParts {
			s.err = doc.PastLimit("It has more than 1,000 parts")
			return
		}
		p.children = append(p.children, s.readPart(usualType))
	}
}

// findBoundary passes the preamble. Where the header's boundary is lost or
// wrong, the first part shows what it is.
func (s *scanner) findBoundary() {
	for s.inPart() {
		if s.goesOn || !bytes.HasPrefix(s.line, []byte("--")) {
			s.step()
			continue
		}
		at, boundary := s.at, strings.TrimSpace(string(s.line[2:]))
		s.step()
		if key, _, _ := cutField(s.line); strings.HasPrefix(key, "content-") && boundary != "" {
			s.boundaries[len(s.boundaries)-1] = boundary
			s.seek(at)
		}
	}
}
