// Package scan finds places in a text that is read a piece at a time.
package scan

import "bytes"

// Index returns the index of the first b in p[from:], counted from the start of
// p. It is len(p) if there is none, so the nearer of two finds is their minimum.
func Index(p []byte, from int, b byte) int {
	if i := bytes.IndexByte(p[from:], b); i >= 0 {
		return from + i
	}
	return len(p)
}

// Trail is the last few bytes of the pieces before the present one.
type Trail []byte

// reach is enough for one character, and for an escape such as "%3D".
const reach = 4

// Before returns the four bytes of the text ahead of p[i], or all if fewer.
func (t Trail) Before(p []byte, i int) []byte {
	if i >= reach {
		return p[i-reach : i]
	}
	b := append(bytes.Clone(t), p[:i]...)
	return b[max(0, len(b)-reach):]
}

// Pass moves the trail over p.
func (t *Trail) Pass(p []byte) { *t = append((*t)[:0], t.Before(p, len(p))...) }

// LineEnd returns the byte that ends the lines of a text that starts so. It is a
// carriage return, as in a CSV from an older Mac, if line feeds stand only between
// double quotes, where they are part of a cell.
func LineEnd(start []byte) byte {
	start = start[:min(len(start), lineEndHead)]
	hasReturn, hasLongCell := false, false
	for len(start) > 0 {
		feed := Index(start, 0, '\n')
		quote := Index(start[:feed], 0, '"')
		// A last carriage return may have its line feed in the next piece.
		hasReturn = hasReturn || bytes.IndexByte(start[:min(quote, len(start)-1)], '\r') >= 0
		if quote == len(start) {
			break
		}
		closing := Index(start, min(quote+1, len(start)), '"')
		if quote == feed || closing == len(start) && feed < len(start) && !hasLongCell {
			return '\n'
		}
		hasLongCell = hasLongCell || feed < closing
		start = start[min(closing+1, len(start)):]
	}
	if hasReturn {
		return '\r'
	}
	return '\n'
}

// lineEndHead is how many bytes [LineEnd] looks at. A log can start with a
// progress bar that is drawn many times over.
const lineEndHead = 64 << 10
