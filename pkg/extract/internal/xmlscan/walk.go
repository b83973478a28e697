package xmlscan

import (
	"bytes"
	"errors"
	"html"
	"iter"
	"strconv"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// What a value counts as, over its text, if the reader may have kept it.
const (
	fieldCost = 16 // as a field of a record
	nameCost  = 80 // as the key of a map
)

// Within steps to the next token inside the element at this depth.
func (x *Scanner) Within(depth int) bool {
	return x.Depth >= depth && x.Next() && x.Depth >= depth
}

// Children stands on each child of the current element in turn, and yields its
// name. What the loop leaves unread of a child is skipped.
func (x *Scanner) Children() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for depth := x.Depth; x.Within(depth); {
			if x.Token == Start && x.Depth == depth+1 && !yield(x.Name) {
				return
			}
		}
	}
}

// Descendants is like Children, but goes into what the loop leaves unread.
func (x *Scanner) Descendants() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for depth := x.Depth; x.Within(depth); {
			if x.Token == Start && !yield(x.Name) {
				return
			}
		}
	}
}

// Each is like Descendants, for the elements of one name.
func (x *Scanner) Each(name string, visit func()) {
	for found := range x.Descendants() {
		if string(found) == name {
			visit()
		}
	}
}

// Skip passes the rest of the current element.
func (x *Scanner) Skip() { x.Leave(x.Depth) }

// Finish reads to the end, which is where a zip tests a member's checksum.
func (x *Scanner) Finish() {
	for x.Next() {
		continue
	}
	if cap(x.buf) == pooledSize {
		buffers.Put((*[pooledSize]byte)(x.buf[:pooledSize]))
	}
	x.buf, x.pos, x.atEOF = nil, 0, true
}

// Leave passes the rest of the element at this depth.
func (x *Scanner) Leave(depth int) {
	for x.Within(depth) {
		continue
	}
}

// Chars returns the current text token.
func (x *Scanner) Chars() []byte {
	p := x.raw
	if bytes.IndexByte(p, '\r') >= 0 {
		p = bytes.ReplaceAll(bytes.ReplaceAll(p, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if x.verbatim {
		return p
	}
	return Unescape(p)
}

// Unescape replaces references to characters.
func Unescape(p []byte) []byte {
	if bytes.IndexByte(p, '&') < 0 {
		return p
	}
	return []byte(html.UnescapeString(string(p)))
}

// Text reads all the text of the current element. The result is valid until
// the next call.
func (x *Scanner) Text() []byte {
	x.gathered = x.gathered[:0]
	for depth := x.Depth; x.Within(depth); {
		if x.Token == Characters {
			x.gathered = append(x.gathered, x.Chars()...)
			if len(x.gathered) > doc.MaxHeld {
				x.limits.Hold(len(x.gathered))
			}
		}
	}
	x.taken += fieldCost + len(x.gathered)
	return x.gathered
}

// Attr returns an attribute of the current element, or nil.
func (x *Scanner) Attr(name string) []byte {
	x.taken += fieldCost
	for i := range x.Attributes {
		if a := &x.Attributes[i]; string(a.Name) == name {
			return Unescape(a.Value[:min(len(a.Value), maxValue)])
		}
	}
	return nil
}

// Str is like Attr.
func (x *Scanner) Str(name string) string {
	value := x.Attr(name)
	if len(value) > 0 {
		x.taken += nameCost + len(value)
	}
	return string(value)
}

// Is reports whether an attribute has this value.
func (x *Scanner) Is(name, value string) bool { return string(x.Attr(name)) == value }

// Flag reads a boolean attribute.
func (x *Scanner) Flag(name string, absent bool) bool {
	switch string(x.Attr(name)) {
	case "":
		return absent
	case "0", "false", "off", "none":
		return false
	}
	return true
}

// Number reads a whole number, and keeps it small enough for sums and products
// to be safe.
func (x *Scanner) Number(name string, absent int) int {
	value := x.Attr(name)
	if len(value) == 0 {
		return absent
	}
	n, err := strconv.ParseInt(string(value), 10, 32)
	if errors.Is(err, strconv.ErrSyntax) {
		return absent
	}
	return int(n)
}

// RelationID returns r:id, which may stand beside a plain id.
func (x *Scanner) RelationID() string {
	for _, a := range x.Attributes {
		if a.prefixed && string(a.Name) == "id" {
			x.taken += nameCost + len(a.Value)
			return string(a.Value)
		}
	}
	return ""
}
