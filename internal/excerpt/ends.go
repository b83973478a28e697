package excerpt

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"conch.example/conch.git/internal/fair"
	"conch.example/conch.git/internal/scan"
)

// ends holds the start and the end of a text, or of one sheet.
type ends struct {
	offset, line         int64 // where it starts
	bytes, chars, breaks int64
	// head is all of it, or its start. tail is then its end, and may overlap.
	head, tail []byte
	tailChars  int64
}

func (e *ends) add(p []byte, chars, breaks, most int64) {
	whole := e.tail == nil
	e.bytes += int64(len(p))
	e.chars += chars
	e.breaks += breaks
	if whole {
		e.head = append(e.head, p...)
		e.trim(most)
		return
	}
	e.tail = append(e.tail, p...)
	e.tailChars += chars
	if e.tailChars > 4*most+blockSize {
		e.tail = e.tail[:copy(e.tail, lastChars(e.tail, most+1))]
		e.tailChars = most + 1
	}
}

// trim lets go of all but most characters at each end. The tail has one more,
// which tells whether the rest of it starts a line.
func (e *ends) trim(most int64) {
	if e.chars <= most {
		return
	}
	e.tail = bytes.Clone(lastChars(e.last(), most+1))
	e.tailChars = scan.Chars(e.tail)
	e.head = bytes.Clone(firstChars(e.head, most))
}

func (e *ends) last() []byte {
	if e.tail == nil {
		return e.head
	}
	return e.tail
}

// addToEnds starts new ends with each sheet, where sheets share the budget.
func (t *Text) addToEnds(p []byte, chars, breaks int64) {
	for len(t.ends) > 0 {
		e := t.ends[len(t.ends)-1]
		next, found := t.places.sheetAfter(e.line)
		ahead := next - e.line - e.breaks
		if !found || !t.keep.byPosition() || ahead > breaks {
			e.add(p, chars, breaks, t.most)
			return
		}
		n := 0
		for range ahead {
			n += len(firstLine(p[n:]))
		}
		before := scan.Chars(p[:n])
		e.add(p[:n], before, ahead, t.most)
		p, chars, breaks = p[n:], chars-before, breaks-ahead
		// Trimming whenever the count doubles keeps both time and memory in bounds.
		if count := len(t.ends); count&(count-1) == 0 {
			level := fair.Level(t.sheetSizes(), t.most)
			for _, e := range t.ends {
				e.trim(level)
			}
		}
		t.ends = append(t.ends, &ends{offset: e.offset + e.bytes, line: next})
	}
}

func (t *Text) sheetSizes() []int64 {
	sizes := make([]int64, len(t.ends))
	for i, e := range t.ends {
		sizes[i] = e.chars
	}
	return sizes
}

// chooseEnds keeps the start, the end or both. Sheets share as attachments do.
func (t *Text) chooseEnds(share int64, keep Keep) *Excerpt {
	b := &builder{text: t}
	level := fair.Level(t.sheetSizes(), share)
	if len(t.ends) > 1 && level < 2*int64(len(shortMarker)) && t.size.Chars > share {
		if share >= length(shortMarker) {
			b.add(shortMarker)
		}
		return b.finish()
	}
	for _, e := range t.ends {
		if e.chars <= level {
			b.keep(slices.Clip(e.head), e.offset, e.line)
		} else {
			b.keepEnds(e, level, keep)
		}
	}
	return b.finish()
}

const shortMarker = "[…]\n"

// keepEnds adds at most share characters: the ends of e around a marker line.
func (b *builder) keepEnds(e *ends, share int64, keep Keep) {
	lastLine := e.line + e.breaks
	if bytes.HasSuffix(e.last(), newline) {
		lastLine--
	}
	// Room for the marker at its longest, and for a line end ahead of it.
	reserve := length(b.text.endsMarker(e.chars, max(e.line, lastLine-1), lastLine)) + 1
	if b.text.places.paged() {
		reserve = length(b.text.endsMarker(e.chars, e.line, e.line)) - length(b.text.describe(e.line, e.line)) + b.text.longestPlace() + 1
	}
	short := share < 3*reserve
	if short {
		reserve = length(shortMarker) + 1
	}
	if share < reserve {
		return
	}
	room := min(share-reserve, e.chars-1)
	var head, tail []byte
	if keep != End {
		part := room
		if keep != Start {
			part = (room + 1) / 2
		}
		head = firstChars(e.head, part)
		// A line end that would cost more than half of the share is too far away.
		if i := bytes.LastIndexByte(head, '\n') + 1; i > len(head)/2 {
			head = head[:i]
		}
		room -= part
	}
	midLine := false
	if room > 0 {
		end := e.last()
		tail = lastChars(end, room)
		midLine = !bytes.HasSuffix(end[:len(end)-len(tail)], newline)
		if i := bytes.IndexByte(tail, '\n') + 1; midLine && i > 0 && i <= len(tail)/2 {
			tail, midLine = tail[i:], false
		}
	}
	tailLine := e.line + e.breaks - int64(bytes.Count(tail, newline))
	if len(tail) > 0 {
		lastLine = tailLine
		if !midLine {
			lastLine--
		}
	}
	marker := shortMarker
	if !short {
		missing := e.chars - scan.Chars(head) - scan.Chars(tail)
		marker = b.text.endsMarker(missing, e.line+int64(bytes.Count(head, newline)), lastLine)
	}
	b.keep(slices.Clip(head), e.offset, e.line)
	b.add(marker)
	b.keep(tail, e.offset+e.bytes-int64(len(tail)), tailLine)
}

func (t *Text) endsMarker(chars, first, last int64) string {
	where := "line " + humanize.Comma(t.places.lineNumber(first))
	switch {
	case t.places.paged():
		where = t.describe(first, last)
	case last != first:
		where = fmt.Sprintf("lines %s to %s", humanize.Comma(t.places.lineNumber(first)), humanize.Comma(t.places.lineNumber(last)))
	}
	return fmt.Sprintf("[… %s characters left out, in %s …]\n", humanize.Comma(chars), where)
}

func length(s string) int64 { return int64(utf8.RuneCountInString(s)) }

// firstChars returns the first n characters of p, or all if there are fewer.
func firstChars(p []byte, n int64) []byte {
	end := 0
	for n > 0 && end < len(p) {
		// No character is shorter than a byte, so this never goes too far.
		next := end + int(min(n, int64(len(p)-end)))
		for next < len(p) && !utf8.RuneStart(p[next]) {
			next++
		}
		n -= scan.Chars(p[end:next])
		end = next
	}
	return p[:end]
}

// lastChars returns the last n characters of p, or all if there are fewer.
func lastChars(p []byte, n int64) []byte {
	start := len(p)
	for n > 0 && start > 0 {
		next := start - int(min(n, int64(start)))
		for next > 0 && !utf8.RuneStart(p[next]) {
			next--
		}
		n -= scan.Chars(p[next:start])
		start = next
	}
	return p[start:]
}
