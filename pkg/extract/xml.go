package extract

import (
	"bytes"
	"errors"
	"html"
	"io"
	"iter"
	"strconv"
)

const (
	// maxToken bounds one tag, or one run of text between tags.
	maxToken      = 16 << 20
	maxAttributes = 1000
	// maxValue is as much of an attribute as is read. One may be looked up for
	// every paragraph.
	maxValue = 8 << 10
	// Tags and attributes, not bytes, are what takes the time. A real workbook
	// has one or two for each byte of its file.
	markupFloor, markupPerByte = 30_000_000, 4
)

var errBadXML = errors.New("malformed XML")

type xmlToken int

const (
	xmlOther xmlToken = iota
	xmlStart
	xmlEnd
	xmlText
)

type xmlAttribute struct {
	name, value []byte
	prefixed    bool
}

// An xmlScanner walks XML without allocating, over ten times as fast as
// encoding/xml, and that is most of the time that a large sheet takes. It goes by local names, so
// the strict and the transitional namespaces read alike, and it expands no
// entity that a document declares. Its slices are valid until its next step.
type xmlScanner struct {
	sink   *sink
	r      io.Reader
	buf    []byte
	pos    int
	atEOF  bool
	depth  int
	closed bool // the current tag closes itself

	token      xmlToken
	name       []byte
	attributes []xmlAttribute
	raw        []byte // of a text token
	verbatim   bool   // the text is CDATA
	gathered   []byte
}

// newXMLScanner returns a scanner that stands on the root element.
func newXMLScanner(s *sink, r io.Reader, sizeHint uint64) *xmlScanner {
	x := &xmlScanner{sink: s, r: r, buf: make([]byte, 0, min(sizeHint, 64<<10)+1)}
	for x.next() {
		if x.token == xmlStart {
			return x
		}
	}
	s.fail(errBadXML)
	return x
}

func (x *xmlScanner) next() bool {
	if x.sink.err != nil {
		return false
	}
	if x.closed {
		x.closed, x.token = false, xmlEnd
		x.depth--
		return true
	}
	for {
		if n := x.scan(x.buf[x.pos:]); n > 0 {
			x.pos += n
			return x.sink.err == nil
		}
		if !x.fill() {
			return false
		}
	}
}

func (x *xmlScanner) fill() bool {
	rest := x.buf[x.pos:]
	switch {
	case x.atEOF:
		if x.depth > 0 {
			x.sink.fail(io.ErrUnexpectedEOF)
		}
		return false
	case x.sink.markup > markupFloor+markupPerByte*x.sink.meter.packed:
		x.sink.fail(pastLimit("It has far more markup than a file of its size can need"))
		return false
	case len(rest) >= maxToken:
		x.sink.fail(pastLimit("It has a run of text larger than %d MB", maxToken>>20))
		return false
	case len(rest) > cap(x.buf)/2:
		x.buf = make([]byte, 0, 2*cap(x.buf))
	}
	x.buf, x.pos = append(x.buf[:0], rest...), 0
	for len(x.buf) < cap(x.buf) && !x.atEOF {
		n, err := x.r.Read(x.buf[len(x.buf):cap(x.buf)])
		x.buf = x.buf[:len(x.buf)+n]
		if x.atEOF = err != nil; x.atEOF && err != io.EOF {
			x.sink.fail(err)
		}
	}
	return x.sink.err == nil
}

// scan takes the token that p starts with and returns its length, or 0 if p
// holds only a part of it.
func (x *xmlScanner) scan(p []byte) int {
	if len(p) < 2 {
		return 0
	}
	if p[0] != '<' {
		n := max(0, bytes.IndexByte(p, '<'))
		x.token, x.raw, x.verbatim = xmlText, p[:n], false
		return n
	}
	switch p[1] {
	case '/':
		n := bytes.IndexByte(p, '>') + 1
		if x.token = xmlEnd; n > 0 {
			x.depth--
		}
		return n
	case '?':
		return x.scanPast(p, "<?", "?>")
	case '!':
		const cdata = "<![CDATA["
		switch {
		case bytes.HasPrefix(p, []byte("<!--")):
			return x.scanPast(p, "<!--", "-->")
		case bytes.HasPrefix(p, []byte(cdata)):
			n := x.scanPast(p, cdata, "]]>")
			if n > 0 {
				x.token, x.raw, x.verbatim = xmlText, p[len(cdata):n-3], true
			}
			return n
		}
		return x.scanPast(p, "<!", ">")
	}
	return x.scanTag(p)
}

func (x *xmlScanner) scanPast(p []byte, start, end string) int {
	x.token = xmlOther
	if i := bytes.Index(p[len(start):], []byte(end)); i >= 0 {
		return len(start) + i + len(end)
	}
	return 0
}

// scanName returns the end of the name at p[i:], and the start of its local part.
func scanName(p []byte, i int) (local, end int) {
	for local = i; i < len(p); i++ {
		if c := p[i]; c <= '>' {
			if c == ':' {
				local = i + 1
			} else if c <= ' ' || c == '/' || c >= '=' {
				break
			}
		}
	}
	return local, i
}

func (x *xmlScanner) scanTag(p []byte) int {
	local, i := scanName(p, 1)
	x.token, x.name, x.attributes = xmlStart, p[local:i], x.attributes[:0]
	for i < len(p) {
		switch c := p[i]; {
		case c == '>':
			x.closed = p[i-1] == '/'
			x.sink.markup += int64(1 + len(x.attributes))
			if x.depth++; x.depth > maxDepth {
				x.sink.fail(tooDeep())
			}
			return i + 1
		case c <= ' ' || c == '/':
			i++
			continue
		}
		local, end := scanName(p, i)
		quote := end
		for quote < len(p) && (p[quote] <= ' ' || p[quote] == '=') {
			quote++
		}
		if quote == len(p) {
			return 0
		}
		if p[quote] != '"' && p[quote] != '\'' || len(x.attributes) == maxAttributes {
			x.sink.fail(errBadXML)
			return quote
		}
		n := bytes.IndexByte(p[quote+1:], p[quote])
		if n < 0 {
			return 0
		}
		if string(p[i:local]) != "xmlns:" {
			x.attributes = append(x.attributes, xmlAttribute{p[local:end], p[quote+1 : quote+1+n], local > i})
		}
		i = quote + n + 2
	}
	return 0
}

// within steps to the next token inside the element at this depth.
func (x *xmlScanner) within(depth int) bool {
	return x.depth >= depth && x.next() && x.depth >= depth
}

// children stands on each child of the current element in turn, and yields its
// name. What the loop leaves unread of a child is skipped.
func (x *xmlScanner) children() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for depth := x.depth; x.within(depth); {
			if x.token == xmlStart && x.depth == depth+1 && !yield(x.name) {
				return
			}
		}
	}
}

// descendants is like children, but goes into what the loop leaves unread.
func (x *xmlScanner) descendants() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for depth := x.depth; x.within(depth); {
			if x.token == xmlStart && !yield(x.name) {
				return
			}
		}
	}
}

// each is like descendants, for the elements of one name.
func (x *xmlScanner) each(name string, visit func()) {
	for found := range x.descendants() {
		if string(found) == name {
			visit()
		}
	}
}

// skip passes the rest of the current element.
func (x *xmlScanner) skip() { x.leave(x.depth) }

// leave passes the rest of the element at this depth.
func (x *xmlScanner) leave(depth int) {
	for x.within(depth) {
		continue
	}
}

// characters returns the current text token.
func (x *xmlScanner) characters() []byte {
	p := x.raw
	if bytes.IndexByte(p, '\r') >= 0 {
		p = bytes.ReplaceAll(bytes.ReplaceAll(p, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if x.verbatim {
		return p
	}
	return unescapeXML(p)
}

func unescapeXML(p []byte) []byte {
	if bytes.IndexByte(p, '&') < 0 {
		return p
	}
	return []byte(html.UnescapeString(string(p)))
}

// text reads all the text of the current element. The result is valid until
// the next call.
func (x *xmlScanner) text() []byte {
	x.gathered = x.gathered[:0]
	for depth := x.depth; x.within(depth); {
		if x.token == xmlText {
			if x.gathered = append(x.gathered, x.characters()...); len(x.gathered) > maxHeld {
				x.sink.hold(len(x.gathered))
			}
		}
	}
	return x.gathered
}

// attr returns an attribute of the current element, or nil.
func (x *xmlScanner) attr(name string) []byte {
	for i := range x.attributes {
		if a := &x.attributes[i]; string(a.name) == name {
			return unescapeXML(a.value[:min(len(a.value), maxValue)])
		}
	}
	return nil
}

func (x *xmlScanner) str(name string) string { return string(x.attr(name)) }

func (x *xmlScanner) is(name, value string) bool { return string(x.attr(name)) == value }

// flag reads a boolean attribute.
func (x *xmlScanner) flag(name string, absent bool) bool {
	switch string(x.attr(name)) {
	case "":
		return absent
	case "0", "false", "off", "none":
		return false
	}
	return true
}

// number reads a whole number, and keeps it small enough for sums and products
// to be safe.
func (x *xmlScanner) number(name string, absent int) int {
	value := x.attr(name)
	if len(value) == 0 {
		return absent
	}
	n, err := strconv.ParseInt(string(value), 10, 32)
	if errors.Is(err, strconv.ErrSyntax) {
		return absent
	}
	return int(n)
}

// relationID returns r:id, which may stand beside a plain id.
func (x *xmlScanner) relationID() string {
	for _, a := range x.attributes {
		if a.prefixed && string(a.name) == "id" {
			return string(a.value)
		}
	}
	return ""
}
