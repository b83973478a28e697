// Package xmlscan walks XML without allocating.
//
// It is over ten times as fast as encoding/xml, and that is most of the time that
// a large sheet takes. It goes by local names, so the strict and the transitional
// namespaces read alike, and it expands no entity that a document declares.
package xmlscan

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

const (
	// maxToken bounds one tag, or one run of text between tags.
	maxToken      = 16 << 20
	maxAttributes = 1000
	// maxValue is as much of an attribute as is read. One may be looked up for
	// every paragraph.
	maxValue = 8 << 10
)

var errBadXML = errors.New("malformed XML")

// Token is a kind of token.
type Token int

// The kinds of token.
const (
	Other Token = iota
	Start
	End
	Characters
)

// An Attribute has a name without its prefix, and a value that is still escaped.
type Attribute struct {
	Name, Value []byte
	prefixed    bool
}

// A Scanner stands on one token. Its slices are valid until its next step. After
// a failure, which goes to the limits, it is at its end.
type Scanner struct {
	Token      Token
	Name       []byte // of a start tag, without its prefix
	Attributes []Attribute
	Depth      int  // 1 on the root element
	Closed     bool // the current tag closes itself

	limits   *doc.Limits
	r        io.Reader
	buf      []byte
	pos      int
	atEOF    bool
	markup   int    // tags and attributes that the limits have not been told of
	taken    int    // the memory of what the reader took from them
	raw      []byte // of a text token
	verbatim bool   // the text is CDATA
	gathered []byte
}

const pooledSize = 64 << 10

// buffers pass from one member to the next, as a deck has thousands.
var buffers = sync.Pool{New: func() any { return new([pooledSize]byte) }}

// New returns a scanner that stands on the root element.
func New(limits *doc.Limits, r io.Reader, sizeHint uint64) *Scanner {
	x := &Scanner{limits: limits, r: r}
	if sizeHint < 512 {
		x.buf = make([]byte, 0, sizeHint+1)
	} else {
		x.buf = buffers.Get().(*[pooledSize]byte)[:0]
	}
	for x.Next() {
		if x.Token == Start {
			return x
		}
	}
	limits.Fail(errBadXML)
	return x
}

// Next steps to the next token, and reports whether there is one.
func (x *Scanner) Next() bool {
	if x.limits.Err() != nil {
		return false
	}
	if x.Closed {
		x.Closed, x.Token = false, End
		x.Depth--
		return true
	}
	for {
		if n := x.scan(x.buf[x.pos:]); n > 0 {
			x.pos += n
			return x.limits.Err() == nil
		}
		if !x.fill() {
			return false
		}
	}
}

func (x *Scanner) countMarkup() bool {
	x.limits.Taken(x.taken)
	ok := x.limits.Markup(x.markup)
	x.markup, x.taken = 0, 0
	return ok
}

func (x *Scanner) fill() bool {
	rest := x.buf[x.pos:]
	switch {
	case !x.countMarkup():
		return false
	case x.atEOF:
		if x.Depth > 0 {
			x.limits.Fail(io.ErrUnexpectedEOF)
		}
		return false
	case len(rest) >= maxToken:
		x.limits.Fail(doc.PastLimit("It has a run of text larger than %d MB", maxToken>>20))
		return false
	case len(rest) > cap(x.buf)/2:
		x.buf = make([]byte, 0, 2*cap(x.buf))
	}
	x.buf, x.pos = append(x.buf[:0], rest...), 0
	for len(x.buf) < cap(x.buf) && !x.atEOF {
		n, err := x.r.Read(x.buf[len(x.buf):cap(x.buf)])
		x.buf = x.buf[:len(x.buf)+n]
		x.atEOF = err != nil
		if x.atEOF && err != io.EOF {
			x.limits.Fail(err)
		}
	}
	return x.limits.Err() == nil
}

// scan takes the token that p starts with and returns its length, or 0 if p
// holds only a part of it.
func (x *Scanner) scan(p []byte) int {
	if len(p) < 2 {
		return 0
	}
	if p[0] != '<' {
		n := max(0, bytes.IndexByte(p, '<'))
		x.Token, x.raw, x.verbatim = Characters, p[:n], false
		return n
	}
	switch p[1] {
	case '/':
		n := bytes.IndexByte(p, '>') + 1
		x.Token = End
		if n > 0 {
			x.Depth--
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
				x.Token, x.raw, x.verbatim = Characters, p[len(cdata):n-3], true
			}
			return n
		}
		return x.scanPast(p, "<!", ">")
	}
	return x.scanTag(p)
}

func (x *Scanner) scanPast(p []byte, start, end string) int {
	x.Token = Other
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

func (x *Scanner) scanTag(p []byte) int {
	local, i := scanName(p, 1)
	x.Token, x.Name, x.Attributes = Start, p[local:i], x.Attributes[:0]
	for i < len(p) {
		switch c := p[i]; {
		case c == '>':
			x.Closed = p[i-1] == '/'
			x.markup += 1 + len(x.Attributes)
			x.Depth++
			if x.Depth > doc.MaxDepth {
				x.limits.Fail(doc.TooDeep())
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
		if p[quote] != '"' && p[quote] != '\'' || len(x.Attributes) == maxAttributes {
			x.limits.Fail(errBadXML)
			return quote
		}
		n := bytes.IndexByte(p[quote+1:], p[quote])
		if n < 0 {
			return 0
		}
		if string(p[i:local]) != "xmlns:" {
			x.Attributes = append(x.Attributes, Attribute{p[local:end], p[quote+1 : quote+1+n], local > i})
		}
		i = quote + n + 2
	}
	return 0
}
