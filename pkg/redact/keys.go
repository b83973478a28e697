package redact

import (
	"bytes"
	"math/bits"
	"sync"

	"conch.example/conch.git/pkg/internal/scan"
)

// keyStage masks keys, and moves the marks of the stage before it along.
type keyStage struct {
	carry
	heldMarks []Mark
	trail     scan.Trail // ahead of held
	out       []byte
	marks     []Mark
}

// longestPrefix bounds the text at a piece's end that could start a key.
const longestPrefix = 40

func (s *keyStage) next(p []byte, marks []Mark, last bool) ([]byte, []Mark) {
	for _, m := range marks {
		s.heldMarks = Add(s.heldMarks, m.Moved(len(s.held)))
	}
	p, marks = s.join(p), s.heldMarks
	s.out, s.marks = s.out[:0], s.marks[:0]
	copied, end := 0, len(p)
	if !last {
		end = max(0, end-longestPrefix)
		end += bytes.LastIndexByte(p[end:], '\n') + 1
	}
	// settle passes on the marks up to an offset of p. Those inside a key land at its end.
	settle := func(upTo int) {
		for ; len(marks) > 0 && marks[0].At <= upTo; marks = marks[1:] {
			s.marks = Add(s.marks, Mark{At: len(s.out) + max(0, marks[0].At-copied), Count: marks[0].Count})
		}
	}
	// mask replaces size bytes from p[i] on, and returns their end.
	mask := func(i, size int, name string) int {
		settle(i)
		s.out = append(s.out, p[copied:i]...)
		s.marks = append(s.marks, Mark{At: len(s.out), Key: name, Count: 1})
		s.out = appendMask(s.out, name, p[i:i+size])
		copied, end = i+size, max(end, i+size)
		return copied
	}
	filter := prefixes()
	for i := filter.find(p, 0); i < end; i = filter.find(p, i) {
		skip, size, t := s.match(filter, p, i, last)
		switch size {
		case needMore:
			end = i
		case 0:
			i++
		default:
			if i = mask(i+skip, size, t.name); t.rules&paired == 0 {
				continue
			}
			if skip, size = awsSecret(p[i:], true); size > 0 {
				i = mask(i+skip, size, t.name)
			}
		}
	}
	settle(end)
	s.heldMarks = s.heldMarks[:0]
	for _, m := range marks {
		s.heldMarks = append(s.heldMarks, m.Moved(-end))
	}
	s.trail.Pass(p[:end])
	s.hold(p[end:])
	if copied == 0 {
		return p[:end], s.marks
	}
	s.out = append(s.out, p[copied:end]...)
	return s.out, s.marks
}

// match looks for a key at p[i]: skip bytes stay, and size bytes are masked.
func (s *keyStage) match(f *prefixFilter, p []byte, i int, last bool) (skip, size int, found *token) {
	for _, t := range f.byFirst[p[i]] {
		if !bytes.HasPrefix(p[i:], []byte(t.prefix)) {
			continue
		}
		switch t.prefix {
		case blockStart:
			return 0, privateKey(p[i:], last), t
		case puttyStart:
			return 0, puttyKey(p[i:], last), t
		}
		if t.rules&midWord == 0 && !startsWord(s.trail.Before(p, i)) {
			continue
		}
		if skip, size = t.match(p[i:], last); size != 0 {
			return skip, size, t
		}
	}
	return 0, 0, nil
}

// startsWord reports whether a word can start after these bytes. One can after
// "\n" in a string and "%3D" in a URL.
func startsWord(before []byte) bool {
	n := len(before)
	return n == 0 || !alnum.has(before[n-1]) || n >= 2 && before[n-2] == '\\' || n >= 3 && before[n-3] == '%'
}

func appendMask(out []byte, name string, key []byte) []byte {
	out = append(append(append(out, "[REDACTED "...), name...), ']')
	for _, c := range key {
		if c == '\n' || c == '\r' {
			out = append(out, c)
		}
	}
	return out
}

// prefixFilter finds where a prefix may start, by a shift-or search over the
// first four bytes of all prefixes at once. The prefixes are dealt into eight
// buckets, one for each bit of a byte.
type prefixFilter struct {
	// Byte 3-k of miss[c] has a bucket's bit set if none of its prefixes has c at k.
	miss    [256]uint64
	byFirst [256][]*token
}

var prefixes = sync.OnceValue(func() *prefixFilter {
	f := new(prefixFilter)
	for c := range f.miss {
		f.miss[c] = 0xffffffff
	}
	for i := range tokens {
		t := &tokens[i]
		f.byFirst[t.prefix[0]] = append(f.byFirst[t.prefix[0]], t)
		for k := range 4 {
			bit := uint64(1) << (8*(3-k) + t.bucket())
			if k < len(t.prefix) {
				f.miss[t.prefix[k]] &^= bit
				continue
			}
			for c := range f.miss {
				f.miss[c] &^= bit
			}
		}
	}
	return f
})

// find returns the first index from i on where a prefix may start, or len(p).
func (f *prefixFilter) find(p []byte, i int) int {
	state := uint64(0xffffff)
	for ; i+4 <= len(p); i += 4 {
		q := p[i : i+4 : i+4]
		state |= f.miss[q[0]] | f.miss[q[1]]<<8 | f.miss[q[2]]<<16 | f.miss[q[3]]<<24
		if hits := ^uint32(state); hits != 0 {
			return i + bits.TrailingZeros32(hits)/8 - 3
		}
		state >>= 32
	}
	var q [4]byte
	copy(q[:], p[min(i, len(p)):])
	if hits := ^uint32(state | f.miss[q[0]] | f.miss[q[1]]<<8 | f.miss[q[2]]<<16 | f.miss[q[3]]<<24); hits != 0 {
		return min(len(p), i+bits.TrailingZeros32(hits)/8-3)
	}
	return len(p)
}
