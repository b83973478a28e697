package markdown

import (
	"bytes"
	"slices"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// maxListDepth bounds how far list items are indented.
const maxListDepth = 10

// A renderer turns blocks into lines.
type renderer struct {
	limits   *doc.Limits
	hasWords bool // of the document's own
	// notes wait for the end of the block that cites them. There they survive
	// a cut, which at the document's end they would not.
	notes      []string
	noteCounts [3]int
	pictures   []*doc.Picture
	spare      []byte // a buffer for the next paragraph
}

// A flow is a run of blocks: the document, or a cell, note or box in it.
type flow struct {
	text     []byte
	inCell   bool
	started  bool
	inList   bool
	joinNext bool  // no blank line comes before the next block
	indents  []int // of the list items that are open
}

// separate writes the blank line that goes before a block.
func (f *flow) separate(tight bool) {
	if f.started && !tight && !f.inCell && !f.joinNext {
		f.text = append(f.text, '\n')
	}
	f.joinNext = false
}

func (r *renderer) put(f *flow, prefix, text string, isItem bool) {
	if text == "" || !r.fits(len(f.text)+len(text)) {
		return
	}
	f.separate(isItem && f.inList)
	f.text = append(append(append(f.text, prefix...), text...), '\n')
	f.started, f.inList = true, isItem
}

// fits reports whether a block may have this size. Repeats and indents can make
// it far larger than what the reader held.
func (r *renderer) fits(size int) bool {
	if size > doc.MaxHeld+partSize {
		r.limits.Fail(doc.TooMuchHeld())
	}
	return r.limits.Err() == nil
}

func (r *renderer) putNotes(f *flow) {
	for _, note := range r.notes {
		r.put(f, "", note, false)
	}
	r.notes = nil
}

// nested returns blocks as a flow of their own, without its last line end.
func (r *renderer) nested(blocks doc.Blocks, inCell bool) string {
	if inCell && len(blocks) == 1 && blocks[0].Kind == doc.Paragraph {
		return r.paragraph(blocks[0].Text)
	}
	f := flow{inCell: inCell}
	for i := 0; i < len(blocks) && r.limits.Err() == nil; i++ {
		r.block(&f, &blocks[i])
	}
	// Each level copies the text again.
	r.limits.Spend(len(f.text))
	return view(bytes.TrimSuffix(f.text, newline))
}

func (r *renderer) block(f *flow, b *doc.Block) {
	f.joinNext = f.joinNext || b.Tight
	switch b.Kind {
	case doc.Paragraph, doc.Heading, doc.Table, doc.Comment:
		f.indents = f.indents[:0]
	}
	switch b.Kind {
	case doc.Paragraph:
		text := r.paragraph(b.Text)
		if !f.inCell {
			text = escapeHeadings(text)
		}
		r.put(f, "", text, false)
	case doc.Heading:
		r.put(f, "######"[:headingLevel(b.Level)]+" ", doc.OneLine(b.Label+" "+r.inline(b.Text)), false)
	case doc.Item:
		depth, _ := slices.BinarySearch(f.indents, b.Level)
		depth = min(depth, maxListDepth-1)
		f.indents = append(f.indents[:depth], b.Level)
		margin := strings.Repeat("    ", depth)
		r.put(f, margin+b.Label+" ", r.indent(doc.TrimStart(r.inline(b.Text)), margin+"  "), true)
	case doc.Continued:
		margin := strings.Repeat("    ", len(f.indents))
		r.put(f, margin, r.indent(r.inline(b.Text), margin), true)
	case doc.Code:
		r.put(f, "", r.code(b, f.inCell), false)
	case doc.Verbatim:
		r.put(f, "", r.inline(b.Text), false)
	case doc.Remark:
		r.put(f, "", r.inline(b.Text), true)
	case doc.Table:
		r.put(f, "", r.table(b, f.inCell), false)
	case doc.Quote:
		quoted := r.indent(r.nested(b.Blocks, f.inCell), "> ")
		r.put(f, "> ", strings.ReplaceAll(quoted, "\n\n", "\n>\n"), false)
	case doc.Box:
		r.box(f, b.Blocks)
	case doc.Labelled:
		text := r.nested(b.Blocks, f.inCell)
		if strings.Contains(text, "\n") {
			r.put(f, b.Label+":\n", text, false)
		} else {
			r.put(f, b.Label+": ", text, false)
		}
	case doc.Comment:
		prefix := strings.TrimSuffix("Comment by "+doc.OneLine(b.Label), " by ")
		r.put(f, prefix+": ", doc.TrimStart(r.nested(b.Blocks, false)), false)
	}
}

// box writes blocks as a flow of their own, at the end of f's text.
func (r *renderer) box(f *flow, blocks doc.Blocks) {
	before := *f
	f.separate(false)
	inner := flow{text: f.text, inCell: f.inCell}
	for i := 0; i < len(blocks) && r.limits.Err() == nil; i++ {
		r.block(&inner, &blocks[i])
	}
	if inner.started {
		f.text, f.started, f.inList = inner.text, true, false
	} else {
		*f = before
	}
}

func headingLevel(level int) int { return max(1, min(level, 6)) }

// paragraph keeps only a deliberate indent, as in code.
func (r *renderer) paragraph(t doc.Text) string {
	text := r.inline(t)
	if strings.HasPrefix(text, "  ") || strings.HasPrefix(text, "\t") {
		return text
	}
	return doc.TrimStart(text)
}

// escapeHeadings keeps a line such as "# of items" from reading as a heading.
func escapeHeadings(text string) string {
	if strings.IndexByte(text, '#') < 0 {
		return text
	}
	var escaped strings.Builder
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, "#")
		if n := len(line) - len(rest); n >= 1 && n <= 6 && (strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, "\t")) {
			escaped.WriteByte('\\')
		}
		escaped.WriteString(line)
	}
	return escaped.String()
}

// indent puts margin before each line of text but the first.
func (r *renderer) indent(text, margin string) string {
	if !r.fits(len(text) + len(margin)*strings.Count(text, "\n")) {
		return ""
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n", "\n"+margin), "\n"+margin+"\n", "\n\n")
}

// code puts lines in a fence that is longer than any in them.
func (r *renderer) code(b *doc.Block, inCell bool) string {
	r.hasWords = true
	lines := strings.TrimSuffix(b.Text.String(), "\n")
	if inCell {
		return lines
	}
	longest, run := 2, 0
	for i := range len(lines) {
		run++
		if lines[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	language := b.Label
	if len(language) > 32 || strings.ContainsAny(language, "`\r\n") {
		language = ""
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + lines + "\n" + fence
}

// table writes rows, the first as the header. Inside a cell, where Markdown
// has no tables, each row is a line.
func (r *renderer) table(b *doc.Block, inCell bool) string {
	width := b.Width()
	text := make([]byte, 0, min(8*width*len(b.Rows), doc.MaxHeld))
	for i, row := range b.Rows {
		text = append(text, '|')
		for column := range width {
			if !r.fits(len(text)) {
				return ""
			}
			text = append(text, ' ')
			if column < len(row) && len(row[column]) > 0 {
				text = appendCell(text, r.nested(row[column], true), inCell)
			}
			text = append(text, " |"...)
		}
		text = append(text, '\n')
		if i == 0 && b.Level == 0 && !inCell {
			text = append(text, "|"+strings.Repeat(" --- |", width)+"\n"...)
		}
	}
	return view(bytes.TrimSuffix(text, newline))
}

func appendCell(text []byte, cell string, inCell bool) []byte {
	if inCell {
		return append(text, cell...) // The outer table escapes it.
	}
	for i := range len(cell) {
		switch c := cell[i]; c {
		case '\n':
			text = append(text, "<br>"...)
		case '|':
			// Backslashes before a bar are doubled, or they would undo its escape.
			backslashes := text[len(bytes.TrimRight(text, `\`)):]
			text = append(append(text, backslashes...), `\|`...)
		default:
			text = append(text, c)
		}
	}
	return text
}
