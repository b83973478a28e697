package excerpt

import (
	"math"
	"slices"
)

// count is how often a term is in a passage or a file.
type count struct {
	term int32
	n    int32
}

// stats say how common each term is among the passages of a text, or the files
// of a folder. They are what BM25 needs.
type stats struct {
	units, bytes int64
	having       []int64 // for each term, the units that have it
	times        []int64 // and how often they have it, up to a few each
}

func newStats(t *terms) stats {
	return stats{having: make([]int64, len(t.list)), times: make([]int64, len(t.list))}
}

func (s *stats) add(counts []count, bytes int64) {
	s.units++
	s.bytes += bytes
	for _, c := range counts {
		s.having[c.term]++
		s.times[c.term] += int64(min(c.n, 8))
	}
}

// weights returns what each term is worth: more if it is rare, and more if it
// comes in bursts, as the words of a subject do and words like "provided" don't.
func (s *stats) weights(t *terms) []float64 {
	weights := make([]float64, len(t.list))
	for i, term := range t.list {
		bursts := math.Sqrt(float64(s.times[i]+2) / float64(s.having[i]+2))
		weights[i] = term.weight * s.rarity(s.having[i]) * bursts
	}
	return weights
}

func (s *stats) rarity(having int64) float64 {
	return math.Log(1 + (float64(s.units-having)+0.5)/(float64(having)+0.5))
}

// score is the BM25 of a unit with these counts.
func (s *stats) score(weights []float64, counts []count, bytes int64) float64 {
	if len(counts) == 0 {
		return 0
	}
	return bm25(weights, counts, float64(bytes)*float64(s.units)/float64(s.bytes))
}

// bm25 scores a unit that is size times as long as the usual one.
func bm25(weights []float64, counts []count, size float64) float64 {
	const saturation, lengthEffect = 1.2, 0.9
	half := saturation * (1 - lengthEffect + lengthEffect*size)
	sum := 0.0
	for _, c := range counts {
		sum += weights[c.term] * float64(c.n) / (float64(c.n) + half)
	}
	return sum
}

func ratio(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return part / whole
}

// scores returns how well each passage answers the words, on no fixed scale.
func (c *choice) scores(weights []float64) []float64 {
	scores := make([]float64, len(c.passages))
	sums := newTally(len(weights))
	for start := 0; start < len(scores); {
		end := start + 1
		for c.follows(end) && c.passages[end].joined {
			end++
		}
		size := 0
		for _, p := range c.passages[start:end] {
			size += len(p.text)
			for _, count := range p.counts {
				sums.add(count.term, count.n)
			}
		}
		group := bm25(weights, sums.take(), float64(size)/(2*passageSize))
		for i, p := range c.passages[start:end] {
			own := bm25(weights, p.counts, float64(len(p.text))/passageSize)
			scores[start+i] = (own + group/2 + p.section.score(weights)) * (1 + p.emphasis)
		}
		start = end
	}
	c.shareWithNeighbours(scores, func(int) float64 { return nearness })
	return scores
}

// score is what the words in a section's name, and in those above it, add to its passages.
func (s *section) score(weights []float64) float64 {
	if s == nil {
		return 0
	}
	return bm25(weights, s.counts, 1)*(1+s.named) + s.parent.score(weights)/2
}

// nearness is how much of a passage's score reaches the one next to it.
const nearness = 0.5

// shareWithNeighbours gives each passage some of its neighbours' scores, as an answer often
// stands beside the words that lead to it. part says how much passes between
// passage i and the one before it.
func (c *choice) shareWithNeighbours(scores []float64, part func(i int) float64) {
	for i := range scores {
		if c.follows(i) {
			scores[i] = max(scores[i], part(i)*scores[i-1])
		}
	}
	for i := len(scores) - 1; i > 0; i-- {
		if c.follows(i) {
			scores[i-1] = max(scores[i-1], part(i)*scores[i])
		}
	}
}

func highest(scores []float64) float64 {
	if len(scores) == 0 {
		return 0
	}
	return slices.Max(scores)
}

// choiceWeights returns the weights to choose by. They are 0 if all that the
// words say of the text is something like "summarize this report".
func (t *Text) choiceWeights() []float64 {
	weights := t.stats.weights(t.terms)
	if t.stats.strength(t.terms) > 0 {
		return weights
	}
	inHeadings := make([]float64, len(weights))
	for _, s := range t.outline.sections {
		for _, c := range s.counts {
			if t.terms.list[c.term].topic {
				inHeadings[c.term] = weights[c.term]
			}
		}
	}
	return inHeadings
}

// strength says how well the words can tell the units apart, from 0 to 1. One
// word that few of them have is enough.
func (s *stats) strength(t *terms) float64 {
	sum := 0.0
	for i, term := range t.list {
		if s.having[i] > 0 && !term.vague && term.weight > 0 {
			sum += s.rarity(s.having[i]) / s.rarity(1)
		}
	}
	return min(1, 2*sum)
}

// rank returns the passages of one text as candidates, in the text's order.
func (c *choice) rank(weights []float64) []candidate {
	scores := c.scores(weights)
	top, gains := highest(scores), c.pointing()
	candidates := make([]candidate, len(scores))
	for i, p := range c.passages {
		match, pointed := ratio(scores[i], top), gains[i]
		candidates[i] = candidate{
			passage: p, choice: c, index: i,
			match: match + pointed,
			own:   bm25(weights, p.counts, 1) > 0 || pointed == pointedGain,
			value: c.text.kind.rank(p, match) + pointed,
		}
	}
	return candidates
}

// pointedGain puts a place that is asked for ahead of any match.
const pointedGain = 3

// pointing returns what each passage gains if it is pointed at, or stands near
// one that is: half as much in the same function or page.
func (c *choice) pointing() []float64 {
	gains := make([]float64, len(c.passages))
	if len(c.text.pointed)+len(c.text.terms.pages) == 0 {
		return gains
	}
	for i, p := range c.passages {
		gains[i] = c.text.pointedAt(p)
	}
	c.shareWithNeighbours(gains, func(i int) float64 {
		if c.passages[i].joined {
			return nearness
		}
		return nearness / 4
	})
	return gains
}

// pointedAt returns what a passage gains if the words name its line or its page.
func (t *Text) pointedAt(p *passage) float64 {
	if len(t.pointed) > 0 && overlaps(t.pointed, t.places.lineNumber(p.line), t.places.lineNumber(p.lastLine())) {
		return pointedGain
	}
	if len(t.terms.pages) > 0 && t.places.paged() {
		page := t.places.parts[t.places.partAt(p.line)]
		if page.Unit != Sheet && page.Line <= p.line && overlaps(t.terms.pages, page.Number, page.Number) {
			return pointedGain
		}
	}
	return 0
}

// tally adds up counts without making garbage.
type tally struct {
	n      []int32 // by term
	counts []count
	taken  []count
}

func newTally(terms int) tally { return tally{n: make([]int32, terms)} }

func (t *tally) add(term, n int32) {
	if t.n[term] == 0 {
		t.counts = append(t.counts, count{term: term})
	}
	t.n[term] = min(t.n[term]+n, 1<<30)
}

// take returns the sums, which are valid until the next call, and starts again.
func (t *tally) take() []count {
	for i, c := range t.counts {
		t.counts[i].n = t.n[c.term]
		t.n[c.term] = 0
	}
	t.counts, t.taken = t.taken[:0], t.counts
	return t.taken
}
