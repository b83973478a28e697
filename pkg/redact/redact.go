// Package redact masks keys and drops the characters that people can't see.
//
// [String] cleans a text that is in memory, and a [Filter] one that comes in
// pieces. Only what is certain is masked: private-key blocks, and tokens that
// start with their issuer's prefix. Line ends are never removed, so line
// numbers still agree with the source.
package redact

// Mark is a place where the text was changed.
type Mark struct {
	At int // the offset in the cleaned text
	// Key names what was masked, such as "GitHub token". It is empty where a
	// hidden character or a terminal code was dropped.
	Key string
}

// String returns s cleaned, and where it was changed.
func String(s string) (string, []Mark) {
	var f Filter
	text, marks := f.Next([]byte(s), true)
	return string(text), marks
}

// Filter cleans one text. The result is the same however the text is split.
// The zero value is ready to use.
type Filter struct {
	// Hidden text goes first, or it could break a key in two.
	hidden hiddenStage
	keys   keyStage
}

// Next takes the next piece of the text, and returns as much cleaned text as
// is settled, with marks that count from its start. A piece that ends with a
// line end and needs no change comes back as it is, uncopied. The results are
// valid until the next call.
func (f *Filter) Next(p []byte, last bool) ([]byte, []Mark) {
	text, marks := f.hidden.next(p, last)
	return f.keys.next(text, marks, last)
}

// Holding reports whether text has gone in that has not come out.
func (f *Filter) Holding() bool {
	return len(f.hidden.held) > 0 || len(f.keys.held) > 0 || len(f.keys.heldMarks) > 0
}

// needMore is the size of a match that the next piece must settle.
const needMore = -1

// carry joins what a stage held back to its next piece.
type carry struct {
	held   []byte
	joined []byte
}

func (c *carry) join(p []byte) []byte {
	if len(c.held) == 0 {
		return p
	}
	c.joined = append(append(c.joined[:0], c.held...), p...)
	return c.joined
}

func (c *carry) hold(p []byte) { c.held = append(c.held[:0], p...) }
