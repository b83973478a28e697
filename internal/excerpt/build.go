package excerpt

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"conch.example/conch.git/internal/scan"
)

// builder puts an excerpt together.
type builder struct {
	Excerpt
	text      *Text
	lines     []lineRange
	keptBytes int64
	midLine   bool
}

func (t *Text) piece(text []byte, offset, line int64) Piece {
	if t.source.Returns {
		text = swapLineEnds(text)
	}
	return Piece{Text: text, Offset: offset, Line: t.places.lineNumber(line)}
}

// keep adds a stretch of the text.
func (b *builder) keep(text []byte, offset, line int64) {
	if len(text) == 0 {
		return
	}
	piece := b.text.piece(text, offset, line)
	b.Pieces = append(b.Pieces, piece)
	b.Kept += scan.Chars(text)
	b.keptBytes += int64(len(text))
	b.midLine = !bytes.HasSuffix(piece.Text, newline)
	b.lines = append(b.lines, lineRange{line, line + int64(bytes.Count(text[:len(text)-1], newline))})
}

// add adds lines that are not the text's own.
func (b *builder) add(lines string) {
	if lines == "" {
		return
	}
	if b.midLine {
		lines = "\n" + lines
	}
	b.Pieces = append(b.Pieces, Piece{Text: []byte(lines), Added: true})
	b.Chars += length(lines)
	b.midLine = false
}

func (b *builder) finish() *Excerpt {
	b.Total = b.text.size
	b.Whole = b.Chars == 0 && b.keptBytes == b.Total.Bytes
	b.Chars += b.Kept
	b.Places = b.text.places.spell(b.lines...)
	return &b.Excerpt
}

// whole reports whether all of the text is chosen.
func (c *choice) whole() bool { return !c.text.dropped && c.count >= len(c.passages) }

// excerpt returns the chosen passages in order, with a marker for each gap.
func (c *choice) excerpt() *Excerpt {
	b := &builder{text: c.text}
	b.Matched = c.matched
	if !c.whole() {
		b.add(c.summary)
	}
	var before *passage
	for i := 0; i < len(c.passages); i++ {
		if !c.chosen[i] {
			continue
		}
		first := c.passages[i]
		if first.offset > 0 {
			b.add(c.gap(before, first))
		}
		text := slices.Clip(first.text)
		for ; c.follows(i+1) && c.chosen[i+1]; i++ {
			text = append(text, c.passages[i+1].text...)
		}
		b.keep(text, first.offset, first.line)
		before = c.passages[i]
	}
	if c.text.size.Bytes > 0 && (before == nil || before.end() < c.text.size.Bytes) {
		b.add(c.gap(before, nil))
	}
	return b.finish()
}

// gap returns the marker between two passages. They are nil at the text's ends.
func (c *choice) gap(before, after *passage) string {
	if c.short {
		return shortMarker
	}
	t := c.text
	first, last := int64(1), t.size.Lines
	var remark, situation string
	if before != nil {
		first, remark = before.line+before.breaks, t.kind.remark(before)
	}
	if after != nil {
		last, situation = after.line, t.situation(after)
		if !after.midLine {
			last--
		}
	}
	return gapMarker(t.describe(first, last), remark, situation)
}

func gapMarker(place, remark, situation string) string {
	return "[… left out: " + place + clause(remark) + clause(situation) + " …]\n"
}

func clause(s string) string {
	if s == "" {
		return ""
	}
	return "; " + s
}

// situation says where a passage stands, if its own first line doesn't.
func (t *Text) situation(p *passage) string {
	var where []string
	if t.places.paged() {
		part := t.places.parts[t.places.partAt(p.line)]
		if part.Line < p.line && part.Unit != Sheet {
			where = append(where, "on "+part.Unit.noun()+" "+strconv.FormatInt(part.Number, 10))
		}
	}
	above := p.section
	if _, isDocument := t.kind.(*document); isDocument && above != nil && above.line >= p.line {
		above = nil // Its own heading says enough.
	}
	for above != nil && above.line >= p.line {
		above = above.parent
	}
	if above != nil {
		where = append(where, "in "+above.path())
	}
	if where == nil {
		return ""
	}
	return "next is " + strings.Join(where, ", ")
}

func (u Unit) noun() string {
	if u == Slide {
		return "slide"
	}
	return "page"
}
