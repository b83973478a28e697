package excerpt

import (
	"bytes"
	"math/bits"

	"conch.example/conch.git/internal/filekind"
)

// A kind says what the passages of a text are, and what is always kept. The
// ranking, the choice and the markers are the same for all.
//
// To add one, embed [basic] in a struct, write split, and add a case to [kindOf].
type kind interface {
	// split cuts passages from the start of s.rest with s.take. It may leave an
	// unfinished one, which comes again with more text behind it. What it leaves
	// when s.last is set, or if it takes nothing, is cut into plain passages.
	split(s *scanner)

	// rank returns a passage's value: the higher, the sooner it is chosen. At 0
	// or less it is left out. match is how well it answers the words, from 0 to 1
	// for the text's best. rank is called during the scan, to decide what is worth
	// holding, and again for each choice, when the kind has seen all of the text.
	rank(p *passage, match float64) float64

	// summary returns whole lines of at most share characters, which stand ahead
	// of the passages, such as a table's profile. It may be called many times.
	summary(share int64) string

	// remark returns a few words for the marker that follows a passage, such as
	// how often its line is repeated.
	remark(p *passage) string
}

// kindOf picks the kind of a text. head is its first block, or all of it.
func kindOf(t *Text, head []byte) kind {
	switch {
	case isTable(t):
		return newTabular(t)
	case t.source.Document || filekind.IsMarkup(t.source.Name):
		return &document{text: t}
	case filekind.IsCode(t.source.Name) || bytes.HasPrefix(head, []byte("#!")):
		return newCode(t)
	case hasBlocks(t.source.Name):
		return &code{text: t, declared: declaredBlock}
	case isDiff(t.source.Name, head):
		return &diffKind{byName: map[string]*changedFile{}}
	}
	// A pipe or a paste has no name to go by.
	switch mayBeLog, isLog := looksLikeLog(t.source.Name, head); {
	case isJSON(t.source, head) && (!isLog || !isJSONLines(head)):
		return newJSON()
	case !isLog && looksLikeCode(head):
		return newCode(t)
	case !isLog && looksLikeMarkdown(head):
		return &document{text: t}
	case isLog, mayBeLog && t.ends != nil: // in a folder, only a text that is surely a log
		return newLog(t, isLog)
	}
	return &plain{}
}

// traits are what a kind says of a passage.
type traits struct {
	// worth is its value if no word matches. 1 is as much as the best match.
	worth float64
	// emphasis makes a match in it count for more, or for less: 1 doubles it.
	emphasis float64
	// always puts it ahead of all others, while those take under half of the share.
	always bool
	// needs is an earlier passage that is sent whenever this one is, such as a header.
	needs *passage
	// joined says that it goes on from the passage before, as the parts of one
	// page or function do. Such a group is also ranked as a whole.
	joined bool
	// whole keeps it from being cut up for a small share.
	whole bool
	// comments is how many of its bytes are, in code.
	comments int
	// id is for the kind's own use.
	id int
}

// filler is the worth of a passage that is only sent if there is room to spare.
const filler = 0.001

// basic has the methods that most kinds don't need to write.
type basic struct{}

func (basic) rank(p *passage, match float64) float64 { return match + p.worth }
func (basic) summary(int64) string                   { return "" }
func (basic) remark(*passage) string                 { return "" }

// spread returns a number from 0 to 1 for the nth of a series. However many of
// the highest are taken, they lie evenly over the series, whatever its length.
func spread(n int) float64 {
	zeros := bits.TrailingZeros32(uint32(n))
	// Among those with as many zeros, the reversed bits keep the order even.
	within := 1 - float64(bits.Reverse32(uint32(n)>>zeros>>1))/(1<<32)
	return (float64(zeros) + within) / 33
}

// isPlain reports whether a kind has no way of its own to choose, where no word matches.
func isPlain(k kind) bool {
	if log, ok := k.(*logKind); ok {
		return log.isList()
	}
	_, ok := k.(*plain)
	return ok
}

// plain is a text of no known kind. Its start and its end fill what the matches leave.
type plain struct {
	basic
	size int64 // so far
}

func (k *plain) split(s *scanner) {
	k.size = s.offset + int64(len(s.rest))
	for len(s.rest) > passageSize || s.last && len(s.rest) > 0 {
		s.take(naturalEnd(s.rest, passageSize), traits{})
	}
}

func (k *plain) rank(p *passage, match float64) float64 {
	fromEdge := min(p.offset, k.size-p.end())
	return match + nearStart(fromEdge)
}

// nearStart is the worth of a passage at an offset: much for the very first,
// which says what the text is, and then quickly less.
func nearStart(offset int64) float64 {
	return 0.5 / (1 + float64(offset)/200)
}
