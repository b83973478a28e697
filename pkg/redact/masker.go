package redact

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"conch.example/conch.git/internal/filekind"
)

// A rule sees no further than this along its line without asking, which is what
// makes the result the same wherever the pieces end.
const (
	lookBack  = 256
	lookAhead = 8192
	// maxLine bounds a line, or a block of lines, that is waited for.
	maxLine = 2 << 20
)

// masker finds the secrets in a text and replaces them. It makes one quick pass
// in search of triggers, and runs a rule at each. In a credential file, a diff
// and a table with a column of secrets, it also visits every line.
type masker struct {
	ignored func(path string) bool
	file    file
	diff    diff
	table   table
	schema  schema

	carry
	heldMarks []Mark // of the stage before, in the held text

	written []byte // the end of the text that is no longer held, unmasked
	text    []byte // what was held, and then the present piece
	last    bool   // nothing follows text
	// short is set by a rule that needs text which has not come yet. What it masked
	// is undone, and it runs again on the next piece.
	short bool
	spans []span
	offsets

	longLine bool // nextLine is in the middle of a line of over maxLine bytes
	out      []byte
	marks    []Mark
}

// offsets are the places in a masker's text that outlive a piece.
type offsets struct {
	searched int // triggers before this have had their rules run
	nextLine int // the start of the first line that has not been visited
	// The ends of the last token, value, Kubernetes Secret and SQL statement, in which no other is looked for.
	tokenEnd, valueEnd, yamlEnd, jsonEnd, rowsEnd int
}

func (o offsets) moved(n int) offsets {
	return offsets{o.searched + n, o.nextLine + n, o.tokenEnd + n, o.valueEnd + n, o.yamlEnd + n, o.jsonEnd + n, o.rowsEnd + n}
}

// span is a stretch to replace. One without a name is dropped without a trace.
type span struct {
	start, end int
	name       string
	token      bool // it is known by its own form, which gives the better name
}

// file is what the rules know of the text, or of one file in a diff.
type file struct {
	name       string // the last part of its path, in small letters
	kind       filekind.Kind
	credential bool
	example    bool
	public     bool // within a credential file, the lines are those of a certificate
	hasRows    bool // a row of it has been seen, so the next is no header
}

func fileOf(name string, credential, document bool) file {
	switch {
	case document:
		return file{kind: filekind.Prose}
	case name == "":
		return file{credential: credential}
	}
	f := file{name: strings.ToLower(path.Base(name)), kind: filekind.Of(name)}
	f.example = filekind.IsExample(f.name)
	// These lie among credentials, but are not secret.
	open := strings.HasSuffix(f.name, ".pub") || strings.Contains("/"+name, "/.git/") && !strings.HasPrefix(f.name, "c") || f.name == "commit_editmsg"
	f.credential = (credential || filekind.IsCredential(name)) && !open
	return f
}

func (m *masker) next(p []byte, marks []Mark, last bool) ([]byte, []Mark) {
	for _, mark := range marks {
		m.heldMarks = addMark(m.heldMarks, mark.moved(len(m.held)))
	}
	m.text, m.last = m.join(p), last
	if last {
		m.search(len(m.text))
		return m.write(len(m.text))
	}
	unsettled := max(0, len(m.text)-lookAhead-lookBack)
	m.search(unsettled + bytes.LastIndexByte(m.text[unsettled:], '\n') + 1)
	return m.write(m.searched - len(m.lineBefore(m.searched)))
}

// foundPool saves clearing the list for each of many small files.
var foundPool = sync.Pool{New: func() any { return new(offsetList) }}

// search runs the rules for all that starts before end, or until one is short of text.
func (m *masker) search(end int) {
	index := triggers()
	found := foundPool.Get().(*offsetList)
	defer foundPool.Put(found)
	for m.searched < end {
		start, stop := m.searched, min(end, m.searched+stretch)
		for _, offset := range index.find(m.text[start:], stop-start, found) {
			at := start + int(offset)
			if !m.visitLines(at) {
				return
			}
			if at < m.searched {
				continue // Its line was dropped.
			}
			m.searched = at
			if !m.try(func() { index.run(m, at) }) {
				return
			}
		}
		if !m.visitLines(stop - 1) {
			return
		}
		m.searched = max(m.searched, stop)
	}
}

// visitLines visits the lines that start at or before an offset, where lines are
// visited at all. It reports whether there was enough text.
func (m *masker) visitLines(upTo int) bool {
	for (m.file.credential || m.diff.state != noDiff || m.table.separator != 0) && m.nextLine <= upTo {
		m.searched = m.nextLine
		if !m.try(m.visitLine) {
			return false
		}
	}
	return true
}

// try runs rules, and undoes their work if they were short of text.
func (m *masker) try(rules func()) bool {
	spans, offsets, table := len(m.spans), m.offsets, m.table
	m.short = false
	rules()
	if m.short {
		m.spans, m.offsets, m.table = m.spans[:spans], offsets, table
	}
	return !m.short
}

// visitLine runs the rules that need every line on the next one.
func (m *masker) visitLine() {
	i := m.nextLine
	line, next := m.line(i)
	if m.short {
		return
	}
	m.nextLine = next
	switch {
	case m.diff.dropping() && m.longLine:
		m.drop(i, next, "")
	case m.longLine && m.current().credential:
		m.mask(i, i+len(line), "value")
	case m.longLine && (m.table.separator == sqlRows || m.table.separator == htmlRows):
		m.tableRow(i, line)
	case m.longLine:
	case m.file.credential:
		m.maskValues(&m.file, i, i+len(line))
	case m.diff.state == noDiff:
		m.tableRow(i, line)
	default:
		m.diffLine(i, line, next)
		m.tableRowInDiff(i, line)
	}
	m.longLine = !isLineEnd(m.text[next-1])
}

// current returns the file that the text at hand belongs to.
func (m *masker) current() *file {
	if m.diff.state == inHunk {
		return &m.diff.file
	}
	return &m.file
}

// line returns the text from i to its line end, and the start of the next line.
func (m *masker) line(i int) (line []byte, next int) {
	line = m.ahead(i, maxLine, 1)
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), i + len(line)
}

// ahead returns the text from i on, up to size bytes or to the end of some lines.
// Unlike after, it waits for text that has not come.
func (m *masker) ahead(i, size, lines int) []byte {
	p, end := m.text[i:min(len(m.text), i+size)], 0
	lineEnd := byte('\n')
	if m.table.returns {
		lineEnd = '\r'
	}
	for range lines {
		n := bytes.IndexByte(p[end:], lineEnd)
		if n < 0 {
			m.short = m.short || len(p) < size && !m.last
			return p
		}
		end += n + 1
	}
	return p[:end]
}

// before returns the text ahead of i, as far as a rule may look. Earlier lines may
// or may not be there, so the rule must take a line end as the start of the text.
func (m *masker) before(i int) []byte {
	return m.text[min(i, max(0, i-lookBack, m.searched-lookBack)):i]
}

// lineBefore is before without the earlier lines.
func (m *masker) lineBefore(i int) []byte {
	return lastLine(m.before(i))
}

func lastLine(p []byte) []byte { return p[bytes.LastIndexByte(p, '\n')+1:] }

// lastWord returns what follows the last space, line end or quote in p.
func lastWord(p []byte) []byte { return p[bytes.LastIndexAny(p, " \t\n\"'`")+1:] }

// after returns the text from i on, as far as a rule may look. The rule must stop
// at a line end: leaving that to it saves a search that most don't need.
func (m *masker) after(i int) []byte {
	return m.text[i:max(i, min(len(m.text), m.searched+lookAhead))]
}

// lineAfter is after without the later lines.
func (m *masker) lineAfter(i int) []byte { return firstLine(m.after(i)) }

func firstLine(p []byte) []byte {
	p, _, _ = bytes.Cut(p, []byte("\n"))
	p, _, _ = bytes.Cut(p, []byte("\r"))
	return p
}

func (m *masker) mask(start, end int, name string) {
	if start < end {
		m.spans = append(m.spans, span{start: start, end: end, name: name})
	}
}

func (m *masker) maskToken(start, end int, name string) {
	m.spans = append(m.spans, span{start, end, name, true})
	m.tokenEnd = end
}

// write returns the text up to end with its spans replaced, and holds the rest.
// Spans that overlap become one, so it stops ahead of any that go past end.
func (m *masker) write(end int) ([]byte, []Mark) {
	slices.SortStableFunc(m.spans, func(a, b span) int { return cmp.Or(a.start-b.start, a.rank()-b.rank()) })
	m.out, m.marks = m.out[:0], m.marks[:0]
	spans, marks, copied := m.spans, m.heldMarks, 0
	// copyTo passes on text and its marks. Those inside a secret land at its end.
	copyTo := func(to int) {
		for ; len(marks) > 0 && marks[0].At <= to; marks = marks[1:] {
			m.marks = addMark(m.marks, Mark{At: len(m.out) + max(0, marks[0].At-copied), Count: marks[0].Count})
		}
		if copied > 0 || to < end {
			m.out = append(m.out, m.text[copied:to]...)
		}
	}
	for len(spans) > 0 && spans[0].start < end {
		s, n := spans[0], 1
		for ; n < len(spans) && spans[n].start < s.end; n++ {
			s.end = max(s.end, spans[n].end)
		}
		if s.end > end {
			end = s.start
			break
		}
		copyTo(s.start)
		m.replace(s)
		copied, spans = s.end, spans[n:]
	}
	copyTo(end)

	m.spans, m.heldMarks, m.offsets = m.spans[:0], m.heldMarks[:0], m.moved(-end)
	for _, s := range spans {
		m.spans = append(m.spans, span{s.start - end, s.end - end, s.name, s.token})
	}
	for _, mark := range marks {
		m.heldMarks = append(m.heldMarks, mark.moved(-end))
	}
	if !m.last {
		m.written = append(m.written[:0], lastBytes(m.written, maxHeader-min(end, maxHeader))...)
		m.written = append(m.written, lastBytes(m.text[:end], maxHeader)...)
	}
	m.hold(m.text[end:])
	if copied == 0 {
		return m.text[:end], m.marks
	}
	return m.out, m.marks
}

// rank orders spans that start together. The first one's name is used.
func (s span) rank() int {
	switch {
	case s.name == "":
		return 0
	case s.token:
		return 1
	}
	return 2
}

func (m *masker) replace(s span) {
	if s.name == "" {
		return
	}
	m.marks = append(m.marks, Mark{At: len(m.out), Key: s.name, Count: 1, Dropped: s.name == ignoredHunk})
	if s.name == ignoredHunk {
		m.out = append(m.out, " [left out: .conchignore names this file]\n"...)
		return
	}
	m.out = append(append(append(m.out, "[REDACTED "...), s.name...), ']')
	for _, c := range m.text[s.start:s.end] {
		if isLineEnd(c) {
			m.out = append(m.out, c)
		}
	}
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }
