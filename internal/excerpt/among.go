package excerpt

import "math"

// Usage says for each of a question's terms how much a text uses it: the part of its
// passages that have the term, and 1 more if its name does.
type Usage []float64

// Usage returns how much the text uses the words. It must have been scanned with [Auto].
func (t *Text) Usage() Usage {
	t.finishScan()
	usage := make(Usage, len(t.terms.list))
	for id, having := range t.stats.having {
		usage[id] = ratio(float64(having), float64(t.stats.units))
	}
	matcher := t.terms.matcher()
	defer matcher.release()
	for _, c := range matcher.countIn(t.source.Name) {
		usage[c.term]++
	}
	return usage
}

// Interest returns how strongly the words point to each of several texts and not
// to the others: 0 for not at all, and about 1 for each word that only one text is
// about, as a company's name is among reports. Words that all texts use point to none,
// so a question about all of them favours none.
func (q *Question) Interest(texts []Usage) []float64 {
	terms := q.terms().list
	heaviest := 0.0
	for _, term := range terms {
		heaviest = max(heaviest, term.weight)
	}
	interest, use := make([]float64, len(texts)), make([]float64, len(texts))
	for id, term := range terms {
		if term.vague {
			continue
		}
		for i, usage := range texts {
			use[i] = usage[id]
		}
		addVote(interest, use, ratio(term.weight, heaviest))
	}
	return interest
}

// chance is the part of a text's passages that can have a word without being about it.
const chance = 0.002

// addVote gives a term's weight to the texts by how much each uses it. It gives
// less as their uses are more alike.
func addVote(interest, use []float64, weight float64) {
	sum := 0.0
	for _, u := range use {
		sum += u + chance
	}
	entropy := 0.0
	for _, u := range use {
		part := (u + chance) / sum
		entropy -= part * math.Log(part)
	}
	uneven := 1 - entropy/math.Log(float64(len(use)))
	for i, u := range use {
		interest[i] += weight * uneven * uneven * u / sum
	}
}
