package excerpt

import (
	"bytes"
	"cmp"
	"slices"
	"sync"
	"unicode/utf8"

	"conch.example/conch.git/internal/scan"
)

const (
	blockSize   = 128 << 10
	passageSize = 1500 // bytes in a passage, where its kind has no better edge
	// passageCost is about what a held passage takes in memory, besides its text.
	passageCost = 200
)

var blockPool = sync.Pool{New: func() any { return new([blockSize + padding]byte) }}

// blocks cuts a text into blocks that are the same however it was written, so
// that no later step has to care. A block ends with a line, unless the line is
// longer than half a block.
type blocks struct {
	buf []byte
	// use returns how many of the bytes it is done with, which must be some.
	use func(block []byte, last bool) int
}

func (b *blocks) write(p []byte) {
	for len(p) > 0 {
		if b.buf == nil {
			b.buf = blockPool.Get().(*[blockSize + padding]byte)[:0]
		}
		if len(b.buf) == blockSize {
			used := b.use(b.buf[:lineEnd(b.buf, blockSize-utf8.UTFMax)], false)
			b.buf = b.buf[:copy(b.buf, b.buf[used:])]
		}
		n := min(len(p), blockSize-len(b.buf))
		b.buf = append(b.buf, p[:n]...)
		p = p[n:]
	}
}

func (b *blocks) close() {
	b.use(b.buf, true)
	if b.buf != nil {
		blockPool.Put((*[blockSize + padding]byte)(b.buf[:blockSize+padding]))
	}
	b.buf = nil
}

// naturalEnd returns where to end a passage of at most size bytes: after a
// paragraph if one ends in its second half, or else as lineEnd does.
func naturalEnd(p []byte, size int) int {
	if len(p) <= size {
		return len(p)
	}
	end := 0
	for at := size/2 + len(firstLine(p[size/2:size])); at < size; {
		line := firstLine(p[at:size])
		at += len(line)
		if string(line) == "\n" || string(line) == "\r\n" {
			end = at
		}
	}
	if end > 0 {
		return end
	}
	return lineEnd(p, size)
}

// lineEnd returns the end of the last line in the second half of p[:size], or
// failing that of a sentence, a word or a character.
func lineEnd(p []byte, size int) int {
	if len(p) <= size {
		return len(p)
	}
	for _, edge := range [...]string{"\n", ". ", "。", " ", ","} {
		if i := bytes.LastIndex(p[size/2:size], []byte(edge)); i >= 0 {
			return size/2 + i + len(edge)
		}
	}
	for n := size; n > max(0, size-utf8.UTFMax); n-- {
		if utf8.RuneStart(p[n]) {
			return n
		}
	}
	return size
}

// firstLine returns the first line of p, with its line end.
func firstLine(p []byte) []byte {
	return p[:cmp.Or(bytes.IndexByte(p, '\n')+1, len(p))]
}

// passage is the unit of choice.
type passage struct {
	traits
	text    []byte
	offset  int64
	line    int64 // on which it starts
	breaks  int64 // line ends in it
	chars   int64
	midLine bool // it starts inside a line
	needed  bool // another passage needs it
	counts  []count
	section *section
}

func (p *passage) end() int64 { return p.offset + int64(len(p.text)) }

// lastLine returns the line of its last character.
func (p *passage) lastLine() int64 {
	if bytes.HasSuffix(p.text, newline) {
		return p.line + p.breaks - 1
	}
	return p.line + p.breaks
}

var newline = []byte{'\n'}

// scanner hands a text to its kind a block at a time, counts the question's
// terms in the passages, and holds the best of those.
type scanner struct {
	// What a kind reads: the text that is not yet taken, where that starts, and
	// whether it is the end of the text.
	rest   []byte
	offset int64
	line   int64
	last   bool

	text    *Text
	matcher *matcher
	hits    []hit // those in rest
	taken   int   // bytes of the block
	ascii   bool  // the block has one byte a character
	midLine bool
	section *section
	next    passage // kept here, so that one that is not held makes no garbage

	heldBytes, heldChars int64
	// Once passages have been dropped, a new one must be worth more than floor.
	floor     float64
	weights   []float64
	weighedAt int64 // the offset at which weights were last brought up to date
	best      float64
}

func (s *scanner) use(block []byte, last bool) int {
	t := s.text
	if t.kind == nil {
		t.kind = kindOf(t, block)
	}
	s.rest, s.last, s.taken = block, last, 0
	s.ascii = scan.Chars(block) == int64(len(block))
	// A table's profile has the other core.
	if _, isTable := t.kind.(*tabular); isTable || s.offset < longText {
		s.hits = s.matcher.find(block)
	} else {
		s.hits = s.matcher.findInHalves(block)
	}
	if t.dropped && s.offset > s.weighedAt+s.weighedAt/16 {
		s.weights, s.weighedAt = t.stats.weights(t.terms), s.offset
	}
	t.kind.split(s)
	if last || s.taken == 0 {
		for len(s.rest) > 0 {
			s.take(naturalEnd(s.rest, passageSize), traits{worth: filler})
		}
	}
	return s.taken
}

// matches reports whether any of the question's terms is in s.rest[:n].
func (s *scanner) matches(n int) bool {
	return len(s.hits) > 0 && int(s.hits[0].at) < s.taken+n
}

// take makes a passage of the next n bytes. One that is not worth holding is only counted.
func (s *scanner) take(n int, tr traits) {
	p := s.cut(n, tr)
	if n > 0 && (!s.text.dropped || tr.always || s.isWorthHolding(p)) {
		s.hold(p)
	}
}

// takeHeader is take for a passage that later ones need. n must not be 0.
func (s *scanner) takeHeader(n int, tr traits) *passage {
	p := s.cut(n, tr)
	p.needed = true
	return s.hold(p)
}

func (s *scanner) cut(n int, tr traits) *passage {
	p := &s.next
	*p = passage{traits: tr, text: s.rest[:n], offset: s.offset, line: s.line, chars: int64(n), midLine: s.midLine, section: s.section}
	if n == 0 {
		return p
	}
	p.breaks = int64(bytes.Count(p.text, newline))
	if !s.ascii {
		p.chars = scan.Chars(p.text)
	}
	s.taken += n
	inside := 0
	for inside < len(s.hits) && int(s.hits[inside].at) < s.taken {
		inside++
	}
	p.counts = s.matcher.count(s.hits[:inside])
	s.text.stats.add(p.counts, int64(n))

	s.hits, s.rest = s.hits[inside:], s.rest[n:]
	s.offset += int64(n)
	s.line += p.breaks
	s.midLine = p.text[n-1] != '\n'
	return p
}

func (s *scanner) hold(next *passage) *passage {
	p := *next
	p.text, p.counts = bytes.Clone(p.text), slices.Clone(p.counts)
	s.text.held = append(s.text.held, &p)
	s.heldBytes += int64(len(p.text)) + passageCost
	s.heldChars += p.chars
	// A text that could still be sent whole stays whole, however small its passages.
	if s.heldBytes > s.text.holdLimit && s.heldChars > s.text.most {
		s.dropWorst(&p)
	}
	return &p
}

func (s *scanner) score(p *passage) float64 {
	return s.text.stats.score(s.weights, p.counts, int64(len(p.text)))
}

// value ranks a passage by what is known so far.
func (s *scanner) value(p *passage, score float64) float64 {
	return s.text.kind.rank(p, ratio(score, s.best)) + s.text.pointedAt(p)
}

// isWorthHolding compares a passage with those that stayed when the worst were
// last dropped. A better match than any of them changes the scale, so it stays.
func (s *scanner) isWorthHolding(p *passage) bool {
	score := s.score(p)
	return score > s.best || s.value(p, score) > s.floor
}

// dropWorst frees half of the memory. The newest passage stays, as it may be a
// header whose passages are still to come.
func (s *scanner) dropWorst(newest *passage) {
	t := s.text
	t.dropped = true
	s.weights, s.best = t.stats.weights(t.terms), 0
	for _, p := range t.held {
		s.best = max(s.best, s.score(p))
	}
	ranked := make([]candidate, len(t.held))
	for i, p := range t.held {
		ranked[i] = candidate{passage: p, value: s.value(p, s.score(p))}
	}
	sortCandidates(ranked)

	stays := map[*passage]bool{}
	s.heldBytes = 0
	keep := func(p *passage) {
		for ; p != nil && !stays[p]; p = p.needs {
			stays[p] = true
			s.heldBytes += int64(len(p.text)) + passageCost
		}
	}
	keep(newest)
	for _, c := range ranked {
		if s.heldBytes > t.holdLimit/2 {
			break
		}
		keep(c.passage)
		s.floor = c.value
	}
	t.held = slices.DeleteFunc(t.held, func(p *passage) bool { return !stays[p] })
	// A header that was dropped before any passage needed it comes back.
	for _, p := range t.held {
		delete(stays, p)
	}
	for p := range stays {
		t.held = append(t.held, p)
	}
	slices.SortFunc(t.held, byOffset)
}

func byOffset(a, b *passage) int { return cmp.Compare(a.offset, b.offset) }
