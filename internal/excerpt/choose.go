package excerpt

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"conch.example/conch.git/internal/scan"
)

// choice is what has been chosen of one text so far.
type choice struct {
	text     *Text
	file     int   // its index, in a folder
	limit    int64 // on used
	tag      int64 // what it costs to send anything of it, besides used
	summary  string
	passages []*passage
	chosen   []bool
	count    int
	used     int64 // never less than the excerpt's characters
	matched  bool
	atomic   bool // it is sent whole or not at all
	// marker is the most that a marker takes, without a remark or a heading.
	marker int64
	short  bool // the share is too small for markers that say where
}

// candidate is a passage with its rank.
type candidate struct {
	*passage
	choice *choice
	index  int
	match  float64 // how well it answers the words, or stands near what does
	own    bool    // the words are in it, or name it
	value  float64
}

func (c candidate) matches() bool { return c.own }

// sortCandidates puts the best first. Equal ones keep their order.
func sortCandidates(candidates []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		switch {
		case a.always == b.always:
			return cmp.Compare(b.value, a.value)
		case a.always:
			return -1
		}
		return 1
	})
}

// newChoice starts a choice of at most limit characters. The kind is asked for
// a summary that suits a share of summarised characters.
func (t *Text) newChoice(limit, summarised int64) *choice {
	c := &choice{text: t, limit: limit}
	c.marker = length(gapMarker("", "", "")) + t.longestPlace() + 1
	if limit < 5*c.marker {
		c.short, c.marker = true, length(shortMarker)+1
	}
	if summarised > 0 {
		c.summary = t.kind.summary(min(summarised, limit-c.marker) / 2)
	}
	c.passages = t.divided(max(smallestPassage, limit/4))
	c.chosen = make([]bool, len(c.passages))
	return c
}

const smallestPassage = 40

// divided returns the held passages, with those over size characters cut up, so
// that a small share still gets the lines that match.
func (t *Text) divided(size int64) []*passage {
	tooLong := func(p *passage) bool { return p.chars > size && !p.needed && !p.whole }
	if !slices.ContainsFunc(t.held, tooLong) {
		return t.held
	}
	m := t.terms.matcher()
	defer m.release()
	var passages []*passage
	for _, p := range t.held {
		if !tooLong(p) {
			passages = append(passages, p)
			continue
		}
		for rest := *p; len(rest.text) > 0; {
			part := rest
			n := naturalEnd(rest.text, int(size))
			// A short line ahead of a long one is better than half of the long one.
			if i := bytes.LastIndexByte(rest.text[:n], '\n'); i >= 0 && n < len(rest.text) {
				n = i + 1
			}
			part.text = rest.text[:n:n]
			part.chars, part.breaks = scan.Chars(part.text), int64(bytes.Count(part.text, newline))
			part.counts = slices.Clone(m.count(m.find(part.text)))
			passages = append(passages, &part)

			rest.text, rest.offset, rest.line = rest.text[n:], part.end(), part.line+part.breaks
			rest.worth = p.worth / 2 // Its first part says most.
			rest.midLine, rest.joined = part.text[n-1] != '\n', true
		}
	}
	return passages
}

// chooseAlways chooses what a kind always keeps, as far as it fits, and returns its cost.
func chooseAlways(candidates []candidate, room int64) int64 {
	always := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return !c.always })
	sortCandidates(always)
	used := int64(0)
	for _, c := range always {
		// The summary comes with the first passage, and has room of its own.
		used += c.choice.choose(c, min(2*room, room+length(c.choice.summary))-used)
	}
	return used
}

// fill chooses the best candidates that fit in total characters, and returns
// how many of those are left.
func fill(candidates []candidate, total int64) int64 {
	slices.SortFunc(candidates, func(a, b candidate) int {
		if a.value != b.value {
			return cmp.Compare(b.value, a.value)
		}
		return cmp.Or(a.choice.file-b.choice.file, a.index-b.index)
	})
	room := total
	// Once a good passage has not fitted, smaller ones are only taken to close a gap.
	full := false
	for _, c := range candidates {
		if c.value <= 0 || full && !c.choice.touches(c.index) {
			continue
		}
		room -= c.choice.choose(c, room)
		full = full || !c.choice.chosen[c.index] && c.chars > room && room < min(total, max(total/20, passageSize))
	}
	// A gap that is shorter than its marker is closed.
	for _, c := range candidates {
		if c.choice.touches(c.index) {
			room -= c.choice.choose(c, 0)
		}
	}
	return room
}

// choose adds the passage and those that it needs, if they fit, and returns their cost.
func (c *choice) choose(cand candidate, room int64) int64 {
	if c.atomic {
		cost := c.chooseWhole(room)
		c.matched = c.matched || cand.own && c.count > 0
		return cost
	}
	if c.chosen[cand.index] {
		return 0
	}
	added := make([]int, 0, 4)
	var cost, tag int64
	if c.count == 0 {
		cost, tag = c.marker+length(c.summary), c.tag
	}
	for i := cand.index; i >= 0 && !c.chosen[i]; i = c.indexOf(c.passages[i].needs) {
		cost += c.cost(i)
		c.chosen[i] = true
		added = append(added, i)
	}
	if cost+tag > room || c.used+cost > c.limit {
		for _, i := range added {
			c.chosen[i] = false
		}
		return 0
	}
	c.count += len(added)
	c.used += cost
	c.matched = c.matched || cand.own
	return cost + tag
}

// chooseWhole adds all of the text, if it fits, and returns the cost.
func (c *choice) chooseWhole(room int64) int64 {
	size := c.text.size.Chars
	cost := size - c.used
	if c.count == 0 {
		cost += c.tag
	}
	if c.text.dropped || c.count > 0 && c.whole() || size > c.limit || cost > room {
		return 0
	}
	for i := range c.chosen {
		c.chosen[i] = true
	}
	c.count, c.used = max(1, len(c.chosen)), size
	return cost
}

func (c *choice) indexOf(p *passage) int {
	if p == nil {
		return -1
	}
	i, _ := slices.BinarySearchFunc(c.passages, p, byOffset)
	return i
}

// follows reports whether passage i starts where the one before it ends.
func (c *choice) follows(i int) bool {
	return i > 0 && i < len(c.passages) && c.passages[i-1].end() == c.passages[i].offset
}

// touches reports whether passage i is next to one that is chosen.
func (c *choice) touches(i int) bool {
	return c.follows(i) && c.chosen[i-1] || c.follows(i+1) && c.chosen[i+1]
}

// cost returns how much longer the excerpt gets with passage i, markers included.
func (c *choice) cost(i int) int64 {
	p := c.passages[i]
	cost := p.chars
	switch {
	case c.follows(i) && c.chosen[i-1]:
		cost -= c.remarkCost(c.passages[i-1])
	case p.offset > 0:
		cost += c.markerCost(p)
	}
	switch {
	case c.follows(i+1) && c.chosen[i+1]:
		cost -= c.markerCost(c.passages[i+1])
	case p.end() == c.text.size.Bytes:
		cost -= c.marker
	default:
		cost += c.remarkCost(p)
	}
	return cost
}

func (c *choice) markerCost(next *passage) int64 {
	if c.short {
		return c.marker
	}
	return c.marker + length(clause(c.text.situation(next)))
}

func (c *choice) remarkCost(before *passage) int64 {
	if c.short {
		return 0
	}
	return length(clause(c.text.kind.remark(before)))
}

// leastAnswer is how well a passage must match, next to the best, to be an answer.
const leastAnswer = 0.4

// answers returns the candidates that answer the words and were not sent.
func answers(candidates []candidate, sent func(*choice) []Span) []candidate {
	top := 0.0
	for _, c := range candidates {
		top = max(top, c.match)
	}
	joined := map[*choice][]Span{}
	var found []candidate
	for _, c := range candidates {
		if !c.own || c.match < leastAnswer*top {
			continue
		}
		if _, ok := joined[c.choice]; !ok {
			joined[c.choice] = joinSpans(sent(c.choice))
		}
		spans := joined[c.choice]
		i := sort.Search(len(spans), func(i int) bool { return spans[i].End >= c.end() })
		if i == len(spans) || spans[i].Start > c.offset {
			found = append(found, c)
		}
	}
	return found
}

// joinSpans returns the spans in order, with those that touch made one.
func joinSpans(spans []Span) []Span {
	var joined []Span
	for _, s := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return cmp.Compare(a.Start, b.Start) }) {
		if n := len(joined) - 1; n >= 0 && s.Start <= joined[n].End {
			joined[n].End = max(joined[n].End, s.End)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}
