package prompt

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/oneline"
	"conch.example/conch.git/internal/scan"
	"conch.example/conch.git/pkg/fence"
	"conch.example/conch.git/pkg/redact"
)

// numberer puts each line's number and a tab ahead of it.
type numberer struct {
	text    *text
	next    int64
	midLine bool
	added   int64 // characters
}

func (n *numberer) append(dst, p []byte) []byte {
	before, lineEnd := len(dst)+len(p), n.text.lineEnd
	for len(p) > 0 {
		line := p[:cmp.Or(bytes.IndexByte(p, lineEnd)+1, len(p))]
		p = p[len(line):]
		if !n.midLine {
			// Where lines were picked, jumps gives the number that follows a gap.
			n.next = cmp.Or(n.text.jumps[n.next], n.next)
			dst = append(strconv.AppendInt(dst, n.next, 10), '\t')
			n.next++
		}
		dst, n.midLine = append(dst, line...), line[len(line)-1] != lineEnd
	}
	n.added += int64(len(dst) - before)
	return dst
}

// numbered reports whether its lines get numbers. Those of [Sources.Diff] never do:
// a model would cite them as lines of the changed files.
func (t *text) numbered() bool {
	return t.c.opt.Numbers && (!slices.Contains(diffNames, t.file.Name) || t.in.Path != "")
}

// bodyWriter numbers and escapes a whole text that comes in pieces.
type bodyWriter struct {
	*fence.Escaper
	numbers numberer
	buf     []byte
}

func (t *text) newBodyWriter(w io.Writer) *bodyWriter {
	return &bodyWriter{Escaper: fence.NewEscaper(w, t.c.opt.Exists), numbers: numberer{text: t, next: 1}}
}

func (b *bodyWriter) Write(p []byte) (int, error) {
	if !b.numbers.text.numbered() {
		return b.Escaper.Write(p)
	}
	b.buf = b.numbers.append(b.buf[:0], p)
	_, err := b.Escaper.Write(b.buf)
	return len(p), err
}

// additions counts what numbering and escaping add to a whole text.
type additions struct{ numbers, escaped, mentions int64 }

// chars returns their length. All are ASCII.
func (a additions) chars() int64 { return a.numbers + a.escaped + a.mentions }

// finish writes what was held back, and returns what was added.
func (b *bodyWriter) finish() (additions, error) {
	err := b.Close()
	return additions{b.numbers.added, int64(b.Escaped), int64(b.Mentions)}, err
}

// measureHeld returns what numbering and escaping add to a text that is held.
func (t *text) measureHeld() additions {
	if t.numbered() {
		body := t.newBodyWriter(io.Discard)
		_, _ = body.Write(t.held)
		added, _ := body.finish()
		return added
	}
	_, escaped, mentions := fence.Escape(t.held, t.c.opt.Exists)
	return additions{0, int64(escaped), int64(mentions)}
}

// setBody gives a part its body.
func (c *composer) setBody(p *Part, body []byte) {
	var escaped []byte
	escaped, p.Escaped, p.Mentions = fence.Escape(body, c.opt.Exists)
	p.Body, p.Chars = body, scan.Chars(escaped)
	p.writeBody = func(w io.Writer) error {
		_, err := w.Write(escaped)
		return err
	}
}

// setWhole makes all of a text the part's body.
func (t *text) setWhole(p *Part) error {
	p.Spans = []excerpt.Span{{End: t.bytes}}
	p.WriteText = t.copyTo
	p.count(t.tally)
	if t.c.shared || !t.long && t.added.chars() == 0 {
		return t.loadWhole(p)
	}
	p.Chars, p.Escaped, p.Mentions = t.chars+t.added.chars(), int(t.added.escaped), int(t.added.mentions)
	p.writeBody = func(w io.Writer) error {
		if t.added.chars() == 0 {
			return t.copyTo(w)
		}
		body := t.newBodyWriter(w)
		if err := t.copyTo(body); err != nil {
			return err
		}
		return body.Close()
	}
	return nil
}

func (t *text) loadWhole(p *Part) error {
	body := t.held
	if t.long {
		var all bytes.Buffer
		if err := t.copyTo(&all); err != nil {
			return err
		}
		body = all.Bytes()
	}
	if t.added.chars() > 0 {
		t.c.setBody(p, t.join([]excerpt.Piece{{Text: body, Line: 1}}))
		return nil
	}
	p.Body, p.Chars = body, t.chars
	p.writeBody = func(w io.Writer) error {
		_, err := w.Write(body)
		return err
	}
	return nil
}

// join returns the pieces as one body, with the text's own lines numbered if asked.
func (t *text) join(pieces []excerpt.Piece) []byte {
	body := []byte{}
	for _, piece := range pieces {
		if t.numbered() && !piece.Added {
			body = (&numberer{text: t, next: piece.Line}).append(body, piece.Text)
		} else {
			body = append(body, piece.Text...)
		}
	}
	return body
}

// cutting is an excerpt that was made for a limit.
type cutting struct {
	*excerpt.Excerpt
	chars, limit int64
}

// cut returns an excerpt that comes to at most limit characters as a body.
func (t *text) cut(limit int64) (*cutting, error) {
	if last := t.lastCut; last != nil && last.chars <= limit && limit <= last.limit {
		return last, nil
	}
	scanned, err := t.scanned()
	if err != nil {
		return nil, err
	}
	for share := limit; ; {
		chosen := scanned.Choose(share)
		chars := t.sentChars(chosen)
		if chars <= limit {
			t.lastCut = &cutting{chosen, chars, limit}
			return t.lastCut, nil
		}
		share = smallerShare(min(share, chosen.Chars), limit, chars)
	}
}

// sentChars returns an excerpt's length with its numbers and backslashes.
func (t *text) sentChars(e *excerpt.Excerpt) int64 { return t.c.escapedChars(t.join(e.Pieces)) }

func (c *composer) escapedChars(body []byte) int64 {
	escaped, _, _ := fence.Escape(body, c.opt.Exists)
	return scan.Chars(escaped)
}

// smallerShare returns the share to try after one came to chars, which is past
// limit. What numbers and backslashes add shows only afterwards.
func smallerShare(share, limit, chars int64) int64 {
	return max(0, min(share-1, int64(float64(share)*float64(limit)/float64(chars))))
}

// setExcerpt makes what was chosen of a text the part's body.
func (t *text) setExcerpt(p *Part, e *excerpt.Excerpt) {
	t.c.setBody(p, t.join(e.Pieces))
	p.Spans, p.chosen = e.Spans(), e
	if !e.Whole {
		p.Status, p.Truncated, p.Places = Cut, true, e.Places
		t.tellOfCut(p, e)
	}
	changes := t.changesIn(p.Spans)
	for _, piece := range e.Pieces {
		if piece.Added && len(t.tally.keys) > 0 {
			changes.add(masksIn(piece.Text))
		}
	}
	p.count(changes)
}

// masksIn finds the masks that an outline, a summary or a marker quotes from a text.
func masksIn(lines []byte) (marks []redact.Mark) {
	for _, rest := range bytes.Split(lines, []byte("[REDACTED"))[1:] {
		// A long heading may be shortened inside its mask.
		name, _, closed := bytes.Cut(rest, []byte("]"))
		if !closed || bytes.ContainsAny(name, "…\n") {
			name = nil
		}
		marks = append(marks, redact.Mark{Key: cmp.Or(string(bytes.TrimSpace(name)), "secret"), Count: 1})
	}
	return marks
}

func (t *text) tellOfCut(p *Part, e *excerpt.Excerpt) {
	switch {
	case t.c.opt.OnlyAnswers && len(t.c.opt.Sent[p.Name]) > 0:
		p.note("These passages fit the question, and add to what was sent of it earlier.")
		return
	case t.c.opt.OnlyAnswers:
		p.note("Only the passages that fit the question are included.")
		return
	case t.c.opt.Keep == excerpt.Outline:
		p.note("This is only its outline.")
		return
	}
	sentence := fmt.Sprintf("It is too long, so only %s included: %s of %s.", t.describe(e, p.Spans), humanize.Comma(e.Kept), plural(t.chars, "character"))
	switch {
	case isOnlyMarker(e):
		sentence = "There is no room for any of its " + plural(t.chars, "character") + "."
	case e.Kept == 0:
		sentence = "It is too long, so only a summary of its " + plural(t.chars, "character") + " is included."
	}
	// Among a folder's many files, the tag and the markers say enough.
	if p.Why == "" {
		p.note(sentence)
	}
	size := e.Total
	size.Pages = max(size.Pages, int64(t.file.Pages)) // A page without text has no landmark.
	if unit, total := unitOf(size); total > 0 && e.Places != "" {
		sentence += fmt.Sprintf(" Of its %s, the model gets all or part of %s.", plural(total, unit), oneline.Short(e.Places, 120))
	}
	p.warn(TooLong, sentence)
}

// isOnlyMarker reports whether an excerpt has at most the line that says what is missing.
func isOnlyMarker(e *excerpt.Excerpt) bool {
	return e.Kept == 0 && !strings.Contains(strings.TrimSpace(e.String()), "\n")
}

// describe says which of the text an excerpt has, with a verb.
func (t *text) describe(e *excerpt.Excerpt, spans []excerpt.Span) string {
	n := len(spans)
	hasStart, hasEnd := n > 0 && spans[0].Start == 0, n > 0 && spans[n-1].End == t.bytes
	switch {
	case e.Matched:
		return "the parts that best fit the question are"
	case n == 1 && hasStart:
		return "its start is"
	case n == 1 && hasEnd:
		return "its end is"
	case n == 2 && hasStart && hasEnd:
		return "its start and its end are"
	}
	return "parts of it are"
}

func unitOf(size excerpt.Size) (unit string, total int64) {
	switch {
	case size.Slides > 0:
		return "slide", size.Slides
	case size.Sheets > 1:
		return "sheet", size.Sheets
	}
	return "page", size.Pages
}
