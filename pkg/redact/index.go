package redact

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// index finds hundreds of triggers in one pass, at close to the speed of memory.
//
// Each trigger is known by its anchor: the four bytes of it that are rarest in
// ordinary text. Wherever an anchor lies, its first three bytes or its last three
// start at an odd offset. So the first step looks up only those offsets, in a table
// of hashes. The second tries all four bytes at the few places that passed, and only
// what passes that is compared with the triggers. Both steps count what they find
// without a branch, since a wrong guess by the processor costs as much as 50 bytes do.
type index struct {
	threes  [1 << 16]uint8  // anchorRest and anchorStart
	fours   [1 << 10]uint64 // a bit for each anchor
	buckets [1 << 13]uint16 // the first trigger in each, as an index of list
	list    []trigger       // from 1 on
}

const (
	anchorRest  = 1 << iota // an anchor may start one byte ahead
	anchorStart             // or right here
)

// followsShort reports whether c may follow a trigger of three bytes, and complete its anchor.
func followsShort(c byte) bool {
	return (urlSafe | dot | tilde | percent).has(c) || isLineEnd(c) || c == ':' || c == '*' || c == '<'
}

type trigger struct {
	text   string
	rule   rule
	four   uint32 // its anchor
	anchor uint16 // the anchor's offset in text
	next   uint16 // the next trigger in its bucket, or 0
}

// hash3 takes the low three bytes of four. The fourth is multiplied out of range.
// Of many factors, this one let the least of real code and logs through.
func hash3(four uint32) uint32 { return four * 0xa5313300 >> 16 }

func hash4(four uint32) uint32 { return four * 0x85ebca6b >> 16 }

func load(p []byte) uint32 { return binary.LittleEndian.Uint32(p) }

func (x *index) add(text string, r rule) {
	t := trigger{text: text, anchor: uint16(rarest(text)), rule: r}
	var anchor [4]byte
	copy(anchor[:], text[t.anchor:])
	if len(text) > 3 {
		x.addAnchor(t, anchor)
		return
	}
	for c := range byte(128) {
		if followsShort(c) {
			anchor[3] = c
			x.addAnchor(t, anchor)
		}
	}
}

// addAnchor puts a trigger last in its bucket, so that rules run in the order of adding.
func (x *index) addAnchor(t trigger, anchor [4]byte) {
	t.four = load(anchor[:])
	h := hash4(t.four)
	x.threes[hash3(t.four)] |= anchorStart
	x.threes[hash3(t.four>>8)] |= anchorRest
	x.fours[h/64] |= 1 << (h % 64)
	link := &x.buckets[h/8]
	for *link != 0 {
		link = &x.list[*link].next
	}
	*link = uint16(len(x.list))
	x.list = append(x.list, t)
}

// addWord adds a word in small letters, in capitals, and with a capital first.
func (x *index) addWord(word string, r rule) {
	_, size := utf8.DecodeRuneInString(word)
	for _, form := range slices.Compact([]string{word, strings.ToUpper(word[:size]) + word[size:], strings.ToUpper(word)}) {
		x.add(form, r)
	}
}

// rarest returns the offset of the four bytes that text is least likely to share
// with prose, code and logs.
func rarest(text string) int {
	const byFrequency = "jqzxkvwybghmfpudlc_./0:srnioat e-"
	const common = " red ook use ser pro org mon ock ass ent ion ith loa "
	best, least := 0, 1<<30
	for i := 0; i+4 <= len(text); i++ {
		frequency := 0
		for _, c := range []byte(text[i : i+4]) {
			frequency += strings.IndexByte(byFrequency, c)
		}
		if oneOf(text[i:i+3], common) || oneOf(text[i+1:i+4], common) {
			frequency *= 2
		}
		if frequency < least {
			best, least = i, frequency
		}
	}
	return best
}

const (
	block = 32
	// stretch is how much text is searched at once.
	stretch = 128 * block
)

// offsetList has room for each offset of a stretch as an anchor's, and as an @.
type offsetList [2*stretch + 1]uint16

// find lists the offsets below size, which is at most stretch, where a rule may have to run in p.
func (x *index) find(p []byte, size int, found *offsetList) []uint16 {
	list := x.findAnchors(p, size, found)
	anchors := len(list)
	// An @ is too short to be an anchor. Most are in email addresses, with no colon ahead.
	for i := 0; ; i++ {
		n := bytes.IndexByte(p[i:size], '@')
		if n < 0 {
			break
		}
		i += n
		if start := passwordStart(p[:i]); i+4 <= len(p) && (start == 0 || p[start-1] == ':') {
			list = append(list, uint16(i))
		}
	}
	if len(list) == anchors {
		return list
	}
	slices.Sort(list)
	return slices.Compact(list)
}

func (x *index) findAnchors(p []byte, size int, found *offsetList) []uint16 {
	var blocks [stretch/block + 1]uint64
	i := min(size, max(0, len(p)-3)) / block * block
	count := x.findBlocks(p[:min(len(p), i+3)], &blocks)
	n := 0
	for _, entry := range blocks[:count] {
		// Few blocks have more than two places, so two are tried before a branch.
		hits := uint32(entry)
		try := func() {
			at := int(entry>>32) + bits.TrailingZeros32(hits)%block
			found[n] = uint16(at)
			n += x.hasFour(load(p[at:])) & int(-uint64(hits)>>63)
			hits &= hits - 1
		}
		try()
		try()
		for hits != 0 {
			try()
		}
	}
	for ; i < size && i+4 <= len(p); i++ {
		found[n] = uint16(i)
		n += x.hasFour(load(p[i:]))
	}
	return found[:n]
}

// findBlocks lists the blocks in which an anchor may start, and returns their number.
// An entry has the block's offset, and below that a bit for each place in it.
func (x *index) findBlocks(p []byte, blocks *[stretch/block + 1]uint64) (count int) {
	threes := &x.threes
	for i := 0; i+block+3 <= len(p); i += block {
		b := (*[block + 3]byte)(p[i : i+block+3])
		at := func(i int) uint64 { return uint64(threes[hash3(load(b[i:]))]) }
		// The compiler unrolls no loops.
		hits := at(1) + 4*(at(3)+4*(at(5)+4*(at(7)+4*(at(9)+4*(at(11)+4*(at(13)+4*at(15)))))))
		hits += (at(17) + 4*(at(19)+4*(at(21)+4*(at(23)+4*(at(25)+4*(at(27)+4*(at(29)+4*at(31)))))))) << 16
		blocks[count] = uint64(i)<<32 | hits
		count += int(-hits >> 63)
	}
	return count
}

// hasFour returns 1 if four bytes may be an anchor, and else 0.
func (x *index) hasFour(four uint32) int {
	h := hash4(four)
	return int(x.fours[h/64] >> (h % 64) & 1)
}

// run runs the rule of each trigger whose anchor is at i.
func (x *index) run(m *masker, i int) {
	if m.text[i] == '@' {
		m.bareAddress(i)
	}
	four := load(m.text[i:])
	for k := x.buckets[hash4(four)/8]; k != 0; k = x.list[k].next {
		t := &x.list[k]
		start := i - int(t.anchor)
		if t.four == four && start >= 0 && hasPrefix(m.text[start:], t.text) {
			t.rule(m, start)
		}
	}
}

func hasPrefix(p []byte, s string) bool { return len(p) >= len(s) && string(p[:len(s)]) == s }

func hasSuffix(p []byte, s string) bool { return len(p) >= len(s) && string(p[len(p)-len(s):]) == s }

func hasAnySuffix(p []byte, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(s string) bool { return hasSuffix(p, s) })
}
