package xls

import (
	"cmp"

	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/sheet"
)

// A cursor reads on from a record into the Continue records that follow it.
type cursor struct {
	w    *workbook
	rest raw.Bytes
}

func (w *workbook) cursorAt(offset int) cursor { return cursor{w, w.records.data.From(offset)} }

// more reports whether there is another byte.
func (c *cursor) more() bool {
	for len(c.rest) == 0 {
		if !c.w.records.scanIf(recContinue) {
			return false
		}
		c.rest = c.w.records.data
	}
	return true
}

func (c *cursor) number(size int) int {
	n := 0
	for i := 0; i < size && c.more(); i++ {
		n |= int(c.rest[0]) << (8 * i)
		c.rest = c.rest[1:]
	}
	return n
}

// take returns up to n bytes of the current record.
func (c *cursor) take(n int) raw.Bytes {
	taken := c.rest.Slice(0, n)
	c.rest = c.rest[len(taken):]
	return taken
}

func (c *cursor) skip(n int) {
	for n > 0 && c.more() {
		n -= len(c.take(n))
	}
}

// characters appends those of a BIFF8 string. Each record that they run on into says
// again whether they take one byte or two.
func (c *cursor) characters(dst []byte, count int, wide bool) []byte {
	if !wide && count <= len(c.rest) {
		return raw.AppendNarrow(dst, c.take(count))
	}
	units := c.w.units[:0]
	for {
		if wide {
			units = append(units, c.take(min(2*count-len(units), len(c.rest)&^1))...)
		} else {
			for _, low := range c.take(count - len(units)/2) {
				units = append(units, low, 0)
			}
		}
		if len(units) == 2*count {
			break
		}
		c.rest = nil
		if !c.more() {
			break
		}
		wide = c.number(1)&1 != 0
	}
	c.w.units = units
	return raw.AppendUTF16(dst, units)
}

// string reads one whose length takes so many bytes. It is valid until the next.
func (c *cursor) string(lengthSize int, codePage raw.CodePage) sheet.RichText {
	const wide, hasPhonetics, hasFonts = 0x1, 0x4, 0x8
	w, count := c.w, c.number(lengthSize)
	if w.version < biff8 {
		w.text = cmp.Or(codePage, w.codePage).Append(w.text[:0], c.take(count))
		return sheet.RichText{Text: w.text}
	}
	flags, runs, phonetics := c.number(1), 0, 0
	if flags&hasFonts != 0 {
		runs = c.number(2)
	}
	if flags&hasPhonetics != 0 {
		phonetics = c.number(4)
	}
	w.text = c.characters(w.text[:0], count, flags&wide != 0)
	w.runs = w.runs[:0]
	for w.hasSymbols && len(w.runs) < 4*runs && c.more() {
		w.runs = append(w.runs, c.take(4*runs-len(w.runs))...)
	}
	c.skip(4*runs - len(w.runs) + phonetics)
	return sheet.ApplyFonts(w.text, w.runs, w.fonts)
}

// stringAt reads a string of the current record.
func (w *workbook) stringAt(offset, lengthSize int) string {
	c := w.cursorAt(offset)
	return string(c.string(lengthSize, 0).Text)
}

// readSharedStrings goes by the bytes, since programs state wrong counts.
func (w *workbook) readSharedStrings() {
	for c := w.cursorAt(8); w.b.Err() == nil && c.more(); {
		w.shared.Add(w.b.Limits, c.string(2, 0))
	}
}
