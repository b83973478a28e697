package excerpt

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"sync"

	"conch.example/conch.git/internal/scan"
)

// Text takes one text in pieces, and holds what could be chosen of it. Once it
// has been asked for a choice it takes no more, and is safe for concurrent use.
type Text struct {
	question *Question
	source   Source
	keep     Keep
	most     int64
	// noSummary saves making the profile of a table, which takes longer than all the rest.
	noSummary bool

	size    Size
	endless bool // the text so far does not end with a line end
	places  places
	ends    []*ends // one for each sheet; none for a file of a folder

	// The scan starts only when the text proves too long, or is cut after all.
	blocks    *blocks
	scanner   *scanner
	terms     *terms
	kind      kind
	stats     stats
	pointed   []lineRange // the lines that the words name, or that were changed
	held      []*passage  // in the text's order
	holdLimit int64
	dropped   bool // held is not all of the text
	outline   outline

	pending         []byte // the piece that is being scanned
	writing         sync.WaitGroup
	closed, scanned sync.Once
}

// The least that is held of a text. A report or a manual is held whole, so that
// it is ranked with full knowledge.
const leastHeld, leastHeldOfDocument = 2 << 20, 6 << 20

// Scan returns a Text to write one text to. most is the largest share that will
// be asked of it, which bounds its memory; 0 is no bound.
func (q *Question) Scan(source Source, keep Keep, most int64) *Text {
	most = min(cmp.Or(most, noLimit), noLimit)
	t := &Text{question: q, source: source, keep: keep, most: most, holdLimit: max(leastHeld, 16*most)}
	if source.Document {
		t.holdLimit = max(t.holdLimit, leastHeldOfDocument)
	}
	t.ends = []*ends{{line: 1}}
	return t
}

const noLimit = 1 << 50

// Mark adds a landmark. Landmarks come in order, each before its line is written.
func (t *Text) Mark(l Landmark) {
	t.writing.Wait()
	t.places.add(l)
	switch l.Unit {
	case Page:
		t.size.Pages++
	case Slide:
		t.size.Slides++
	case Sheet:
		t.size.Sheets++
	}
}

// Write takes the next piece of the text. It never fails.
func (t *Text) Write(p []byte) (int, error) {
	t.writing.Wait()
	if t.size.Bytes < longText || len(p) < blockSize/4 {
		t.write(p)
		return len(p), nil
	}
	// The caller reads and masks the next piece while this one is scanned.
	t.pending = append(t.pending[:0], p...)
	t.writing.Go(func() { t.write(t.pending) })
	return len(p), nil
}

// longText is the size from which a second core is worth a copy of each piece.
const longText = 2 << 20

func (t *Text) write(p []byte) {
	if len(p) == 0 {
		return
	}
	if t.source.Returns {
		p = swapLineEnds(p)
	}
	chars, lines := scan.Chars(p), int64(bytes.Count(p, newline))
	if t.blocks == nil && !t.keep.byPosition() && t.size.Chars+chars > t.most {
		t.startScan()
	}
	if t.blocks != nil {
		t.blocks.write(p)
	}
	t.addToEnds(p, chars, lines)
	t.size.Chars += chars
	t.size.Bytes += int64(len(p))
	t.size.Lines += lines
	t.endless = p[len(p)-1] != '\n'
}

// swapLineEnds exchanges carriage returns and line feeds, so that all other code
// knows one line end. Doing it again gives the text back.
func swapLineEnds(p []byte) []byte {
	p = bytes.Clone(p)
	for i, b := range p {
		if b == '\r' || b == '\n' {
			p[i] ^= '\r' ^ '\n'
		}
	}
	return p
}

func (t *Text) startScan() {
	t.terms = t.question.terms()
	t.stats = newStats(t.terms)
	t.pointed = t.terms.linesIn(t.source.Name, t.ends != nil)
	for _, line := range t.source.Changed {
		t.pointed = append(t.pointed, lineRange{line, line})
	}
	t.pointed = joinRanges(t.pointed)
	t.scanner = &scanner{text: t, line: 1, matcher: t.terms.matcher()}
	t.blocks = &blocks{use: t.scanner.use}
	for _, e := range t.ends {
		t.blocks.write(e.head)
	}
}

// Size ends the text, frees what is no longer needed, and returns how much there is.
func (t *Text) Size() Size {
	t.closed.Do(func() {
		t.writing.Wait()
		t.pending = nil
		if t.endless {
			t.size.Lines++
		}
		if t.blocks != nil {
			t.scanned.Do(t.endScan)
		}
		for _, e := range t.ends {
			e.trim(t.most)
		}
	})
	return t.size
}

func (t *Text) finishScan() {
	t.Size()
	t.scanned.Do(t.endScan)
}

func (t *Text) endScan() {
	if t.blocks == nil {
		t.startScan()
	}
	t.blocks.close()
	// Many long texts may wait for their shares, so each keeps only a few times its own.
	t.holdLimit = max(4*t.most, 4*blockSize)
	if t.dropped && t.scanner.heldBytes > t.holdLimit {
		t.holdLimit *= 2
		t.scanner.dropWorst(nil)
	}
	t.scanner.matcher.release()
	t.blocks, t.scanner = nil, nil
	t.restoreHeaders()
}

// restoreHeaders brings back those that were dropped before a passage needed them.
func (t *Text) restoreHeaders() {
	if !t.dropped {
		return
	}
	for _, p := range t.held {
		for header := p.needs; header != nil; header = header.needs {
			t.held = append(t.held, header)
		}
	}
	slices.SortFunc(t.held, byOffset)
	t.held = slices.Compact(t.held)
}

// Choose returns at most share characters of the text, markers included. A text
// that fits is returned whole.
func (t *Text) Choose(share int64) *Excerpt {
	share = min(share, t.most)
	switch {
	case t.keep == Outline:
		t.finishScan()
		return t.outlineExcerpt(share)
	case t.Size().Chars <= share || t.keep.byPosition():
		return t.chooseEnds(share, t.keep)
	}
	t.finishScan()
	c := t.newChoice(share, share)
	candidates := c.rank(t.choiceWeights())
	if isPlain(t.kind) && !slices.ContainsFunc(candidates, candidate.matches) {
		return t.chooseEnds(share, Both)
	}
	fill(candidates, share-chooseAlways(candidates, share/2))
	if c.count == 0 && c.summary == "" {
		return t.chooseEnds(share, Both)
	}
	return c.excerpt()
}

// Answers returns at most share characters of the passages that answer the
// words and were not sent before. It returns nil if there are none. The text
// must have been scanned with [Auto].
func (t *Text) Answers(share int64, sent []Span) *Excerpt {
	t.finishScan()
	c := t.newChoice(share, 0)
	fill(answers(c.rank(t.choiceWeights()), func(*choice) []Span { return sent }), share)
	if c.count == 0 {
		return nil
	}
	return c.excerpt()
}

// Best returns the n passages that answer the words best, the best first. The
// text must have been scanned with [Auto].
func (t *Text) Best(n int) []Match {
	t.finishScan()
	candidates := t.newChoice(noLimit, 0).rank(t.stats.weights(t.terms))
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return !c.own })
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.match, a.match) })
	var matches []Match
	for _, c := range candidates[:min(n, len(candidates))] {
		matches = append(matches, Match{t.piece(c.text, c.offset, c.line), t.places.spell(lineRange{c.line, c.lastLine()})})
	}
	return matches
}

// Ranks returns how well the text at each of some lines answers the words, from
// 0 for not at all. The text must have been scanned with [Auto].
func (t *Text) Ranks(lines []int64) []float64 {
	t.finishScan()
	candidates := t.newChoice(noLimit, 0).rank(t.stats.weights(t.terms))
	ranks := make([]float64, len(lines))
	for i, line := range lines {
		at := sort.Search(len(candidates), func(j int) bool { return candidates[j].lastLine() >= line })
		if at < len(candidates) && candidates[at].line <= line {
			ranks[i] = candidates[at].match
		}
	}
	return ranks
}
