package excerpt

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"sync"

	"github.com/segmentio/asm/ascii"
)

// hit is a place where a term stands in a block.
type hit struct {
	at   int32
	term int32
}

// matcher finds a question's terms in text. It serves one goroutine at a time.
//
// Every byte of every input passes here, so ASCII lines go 64 bytes at a time:
// bit masks give the words' edges, a table of first letters rules out most
// words, and a cache answers for the rest, so a word is seldom stemmed twice.
type matcher struct {
	terms *terms
	cache [cacheSize]struct {
		key  uint64
		term int32
	}
	hits, nameHits []hit
	tally          tally
	padded         []byte

	// The last word that was a term, which may be the first of a phrase.
	before    int32
	beforeEnd int
}

const (
	cacheBits  = 14
	cacheSize  = 1 << cacheBits
	filterBits = 15
	// padding is how far past the end of a text the matcher reads.
	padding = 144
	noTerm  = -1
	// phraseGap is the most bytes between two words of a phrase: enough for " and ".
	phraseGap = 5

	ones = 0x0101010101010101
	mix  = 0x9E3779B97F4A7C15
)

func (t *terms) matcher() *matcher {
	if m, ok := t.matchers.Get().(*matcher); ok {
		return m
	}
	return &matcher{terms: t, tally: newTally(len(t.list))}
}

func (m *matcher) release() { m.terms.matchers.Put(m) }

// count adds up hits. The result is valid until the next call.
func (m *matcher) count(hits []hit) []count {
	if len(hits) == 0 {
		return nil
	}
	for _, h := range hits {
		m.tally.add(h.term, 1)
	}
	return m.tally.take()
}

// countIn counts the terms in a name, and leaves the last result of find as it is.
func (m *matcher) countIn(name string) []count {
	m.hits, m.nameHits = m.nameHits, m.hits
	m.padded = append(m.padded[:0], name...)
	counts := m.count(m.find(m.padded))
	m.hits, m.nameHits = m.nameHits, m.hits
	return counts
}

// find returns the hits in p, in order. They are valid until the next call.
func (m *matcher) find(p []byte) []hit {
	m.hits, m.before = m.hits[:0], noTerm
	if len(m.terms.list) == 0 {
		return nil
	}
	if cap(p)-len(p) < padding {
		m.padded = append(append(m.padded[:0], p...), make([]byte, padding)...)
		p = m.padded[:len(p)]
	}
	if ascii.Valid(p) {
		m.findASCII(p, 0, len(p))
		return m.hits
	}
	start := 0
	for at := 0; at < len(p); {
		line := firstLine(p[at:])
		if !ascii.Valid(line) {
			m.findASCII(p, start, at)
			m.findAny(p, at, at+len(line))
			start = at + len(line)
		}
		at += len(line)
	}
	m.findASCII(p, start, len(p))
	return m.hits
}

// findInHalves is find on two cores, for a block of a long text.
func (m *matcher) findInHalves(p []byte) []hit {
	half := len(p)/2 + len(firstLine(p[len(p)/2:]))
	if len(m.terms.list) == 0 || half == len(p) {
		return m.find(p)
	}
	other := m.terms.matcher()
	defer other.release()
	var second sync.WaitGroup
	second.Go(func() { other.find(p[half:]) })
	m.find(p[:half])
	second.Wait()
	for _, h := range other.hits {
		m.hits = append(m.hits, hit{h.at + int32(half), h.term})
	}
	return m.hits
}

// classes has a bit for each of 64 bytes.
type classes struct{ lower, upper, digit uint64 }

// Adding to each byte of an ASCII word sets its top bit if the byte is at least
// some value. Multiplying then gathers the eight top bits in the top byte.
const tops, gather = 0x80 * ones, 0x0002040810204081

func inRange(w, first, last uint64) uint64 {
	return (w + (0x80-first)*ones) &^ (w + (0x7F-last)*ones) & tops
}

// classify sorts the first n of 64 ASCII bytes.
func classify(p *[64]byte, n int, digits bool) classes {
	var letter, lower, digit uint64
	for i := 48; i >= 0; i -= 16 {
		w, x := binary.LittleEndian.Uint64(p[i:]), binary.LittleEndian.Uint64(p[i+8:])
		a, b := inRange(w|0x20*ones, 'a', 'z'), inRange(x|0x20*ones, 'a', 'z')
		letter = letter<<16 | a*gather>>56 | b*gather>>56<<8
		lower = lower<<16 | a&(w<<2)*gather>>56 | b&(x<<2)*gather>>56<<8
		if digits {
			digit = digit<<16 | inRange(w, '0', '9')*gather>>56 | inRange(x, '0', '9')*gather>>56<<8
		}
	}
	valid := uint64(1)<<max(n, 0) - 1
	return classes{lower & valid, letter &^ lower & valid, digit & valid}
}

// starts returns where words start, by the rules of [eachWord].
func (c classes) starts(before, after classes) uint64 {
	afterLower := c.lower<<1 | before.lower>>63
	afterUpper := c.upper<<1 | before.upper>>63
	afterDigit := c.digit<<1 | before.digit>>63
	beforeLower := c.lower>>1 | after.lower<<63
	return c.lower&^(afterLower|afterUpper) | c.upper&(^afterUpper|beforeLower) | c.digit&^afterDigit
}

// beforeLongRun returns the bytes that eight small letters follow, or may follow past the last.
func (c classes) beforeLongRun() uint64 {
	others := ^c.lower >> 1
	others |= others >> 1
	others |= others >> 2
	return ^(others | others>>4)
}

// prefixIndex returns where a filter has the first bytes of a word, in either case.
func prefixIndex(prefix uint32) uint32 {
	return prefix & 0x1F1F1F1F * 0x9E3779B1 >> (32 - filterBits)
}

// filterStarts keeps those of the starts where three letters pass the filter. It has no
// branch and no store, as either would cost more than the look-up.
func filterStarts(window *[128]byte, starts uint64, filter *[1 << filterBits]int8) uint64 {
	var passed uint64
	for ; starts != 0; starts &= starts - 1 {
		prefix := binary.LittleEndian.Uint32(window[bits.TrailingZeros64(starts)&63:]) & 0xFFFFFF
		passed |= starts & -starts & uint64(filter[prefixIndex(prefix)])
	}
	return passed
}

func (m *matcher) findASCII(p []byte, from, to int) {
	if from == to {
		return
	}
	all, digits := p[:cap(p)], m.terms.hasNumbers
	var before classes
	here := classify((*[64]byte)(all[from:]), to-from, digits)
	for at := from; at < to; at += 64 {
		window := (*[128]byte)(all[at:])
		after := classify((*[64]byte)(window[64:]), to-at-64, digits)
		starts := here.starts(before, after)
		likely := filterStarts(window, starts, &m.terms.filter)
		if m.terms.hasDigit {
			likely |= starts & here.digit &^ (here.digit >> 1)
		}
		if m.terms.language.compounds {
			likely |= starts & here.beforeLongRun()
		}
		if likely != 0 {
			edges := starts | ^(here.lower | here.upper | here.digit)
			edgesAfter := after.starts(here, classes{}) | ^(after.lower | after.upper | after.digit)
			m.tryWords(p, at, likely, edges, edgesAfter)
		}
		before, here = here, after
	}
}

// tryWords looks up the words that start at some of the 64 bytes from p[at].
// A word ends at the next edge, among those bytes or the 64 after them.
func (m *matcher) tryWords(p []byte, at int, starts, edges, edgesAfter uint64) {
	window := (*[128]byte)(p[at : at+128])
	for ; starts != 0; starts &= starts - 1 {
		i := bits.TrailingZeros64(starts) & 63
		size := bits.TrailingZeros64(edges>>1>>i|edgesAfter<<(63-i)|1<<(longestWord-1)) + 1
		key := (binary.LittleEndian.Uint64(window[i:]) | 0x20*ones) & (1<<((8*min(size, 8)-1)&63) - 1)
		if !m.terms.firstFour[prefixIndex(uint32(key))] && (size < shortestCompound || !m.terms.language.compounds) {
			continue
		}
		for j := 8; j < size; j += 8 {
			key = bits.RotateLeft64(key*mix, 29) ^ (binary.LittleEndian.Uint64(window[i+j:])|0x20*ones)<<(64-8*min(size-j, 8))
		}
		m.word(p, at+i, at+i+size, key)
	}
}

func (m *matcher) findAny(p []byte, from, to int) {
	eachWord(p[from:to], func(start, end int) {
		word := p[from+start : from+end]
		if !m.terms.mayStart(word) {
			return
		}
		key := uint64(len(word))
		for _, b := range word {
			key = bits.RotateLeft64((key^uint64(b))*mix, 29)
		}
		m.word(p, from+start, from+end, key)
	})
}

// word records the word at p[start:end] if it is a term, and the phrases and
// exact strings that it is part of.
func (m *matcher) word(p []byte, start, end int, key uint64) {
	cached := &m.cache[key*mix>>(64-cacheBits)]
	if cached.key != key {
		cached.key, cached.term = key, m.terms.lookUp(p[start:end])
	}
	id := cached.term
	if id == noTerm {
		return
	}
	term := &m.terms.list[id]
	if term.weight > 0 {
		m.hits = append(m.hits, hit{int32(start), id})
	}
	if start-m.beforeEnd <= phraseGap {
		for _, phrase := range term.phrases {
			if phrase.before == m.before {
				m.hits = append(m.hits, hit{int32(start), phrase.term})
			}
		}
	}
	m.before, m.beforeEnd = id, end
	for i := range term.exact {
		if e := &term.exact[i]; e.isAt(p, start-e.offset) {
			m.hits = append(m.hits, hit{int32(start), e.term})
		}
	}
}

// isAt reports whether the string stands at p[at:], and not inside a longer name.
func (e *exact) isAt(p []byte, at int) bool {
	end := at + len(e.text)
	if at < 0 || end > len(p) || p[end-1]|0x20 != e.text[len(e.text)-1]|0x20 || !bytes.EqualFold(p[at:end], e.text) {
		return false
	}
	joinedBefore := at > 0 && isNameByte(p[at-1]) && isNameByte(p[at])
	joinedAfter := end < len(p) && isNameByte(p[end]) && isNameByte(p[end-1])
	return !joinedBefore && !joinedAfter
}

func isNameByte(b byte) bool { return (b|0x20)-'a' < 26 || b-'0' < 10 || b == '_' }
