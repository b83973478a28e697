package excerpt

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
)

// How much each sign adds to the rank of a passage in a folder. The words in its
// file count 1 at best. The file decides most, since a change or an answer
// seldom lies in just the lines that have the words.
const (
	byFileName    = 1.6  // times the words in the file's text
	byTest        = 0.2  // of the way to the score of the test that is named after it
	byNeighbour   = 0.15 // of the way to the best score in its folder
	byCentrality  = 0.25 // times its score
	byBestPassage = 0.8
	byDeclaration = 0.15 // for the file that declares a name in the words, and again for the passage
	byPassage     = 0.15
	byRankInFile  = 0.25
	byFileSize    = -0.05 // each time that it is e times as long
	byTaken       = -0.1  // in a large budget, as a power of how much of the file ranks higher
	byPath        = 0.3   // if the words give its path, and
	byFewPaths    = 0.7   // this, shared among all the files whose paths they give
	byLine        = 0.2   // times what pointedAt gives, for a line in the words
	byChange      = 2.0   // the same, for a line that was changed
)

// standing orders the files when their passages are not known.
func (m *member) standing() float64 { return m.match + m.worth/20 }

func (m *member) changed() bool { return len(m.source.Changed) > 0 && m.role != generated }

// matchFiles ranks the files by the words in them and in their paths.
func (f *Folder) matchFiles() {
	texts, names := newStats(f.terms), newStats(f.terms)
	inNames := make([][]count, len(f.files))
	matcher := f.terms.matcher()
	defer matcher.release()
	for i, m := range f.files {
		inNames[i] = slices.Clone(matcher.countIn(m.dir + "/" + stemOfName(m.source.Name)))
		names.add(inNames[i], 1)
		texts.add(m.counts, m.bytes)
	}
	f.weights = texts.weights(f.terms)
	f.strength = max(texts.strength(f.terms), names.strength(f.terms))
	nameWeights := names.weights(f.terms)

	tested := map[string]float64{}
	for i, m := range f.files {
		m.match = texts.score(f.weights, m.counts, m.bytes) + byFileName*bm25(nameWeights, inNames[i], 1)
		if m.role == test && m.match > 0 {
			subject := subjectOfTest(m.source.Name)
			tested[subject] = max(tested[subject], m.match)
		}
	}
	top, bestIn := 0.0, map[string]float64{}
	for _, m := range f.files {
		if m.role == source {
			m.match += byTest * max(0, tested[subjectOfTest(m.source.Name)]-m.match)
		}
		m.match *= roles[m.role].match
		top, bestIn[m.dir] = max(top, m.match), max(bestIn[m.dir], m.match)
	}
	for _, m := range f.files {
		if m.match > 0 {
			m.match += byNeighbour * (bestIn[m.dir] - m.match) * roles[m.role].match
			m.match *= (1 + byCentrality*m.central) / top
		}
	}
	f.matchPaths()
	for _, m := range f.files {
		if m.changed() {
			m.match += byPath
			f.strength = 1
		}
	}
}

// matchPaths raises the files whose paths are in the words.
func (f *Folder) matchPaths() {
	if len(f.terms.paths) == 0 {
		return
	}
	byStem := map[string][]*member{}
	for _, m := range f.files {
		stem := stemOfName(m.source.Name)
		byStem[stem] = append(byStem[stem], m)
	}
	for _, sign := range f.terms.paths {
		// Of the files that fit, those that share most of the path are meant.
		var meant []*member
		most := sign.leastShared()
		for _, part := range sign.parts {
			for _, m := range byStem[stemOfName(part)] {
				n := sign.shared(m.source.Name)
				if n > most {
					meant, most = nil, n
				}
				if n == most && !slices.Contains(meant[max(0, len(meant)-1):], m) {
					meant = append(meant, m)
				}
			}
		}
		for _, m := range meant {
			m.named = max(m.named, 1/float64(len(meant)))
		}
	}
	named := 0.0
	for _, m := range f.files {
		named += m.named
	}
	for _, m := range f.files {
		if m.named > 0 {
			m.match += m.named * (byPath + byFewPaths/max(1, named))
			f.strength = 1
		}
	}
}

// declarations returns how strongly the words point to each declaration that
// they name: less if the name is common, or if many files declare it.
func (f *Folder) declarations(choices []*choice) map[*section]float64 {
	files := map[string]map[int]bool{}
	strength := map[*section]float64{}
	for _, c := range choices {
		for _, s := range c.text.outline.sections {
			if s.named == 0 {
				continue
			}
			if files[s.name] == nil {
				files[s.name] = map[int]bool{}
			}
			files[s.name][c.file] = true
			for _, count := range s.counts {
				strength[s] = max(strength[s], s.named*f.weights[count.term]*roles[f.files[c.file].role].match)
			}
		}
	}
	top := 0.0
	for s := range strength {
		strength[s] /= math.Sqrt(float64(len(files[s.name])))
		top = max(top, strength[s])
	}
	for s := range strength {
		strength[s] = ratio(strength[s], top)
	}
	return strength
}

// rank returns the passages of all the files as candidates, by how well they match.
func (f *Folder) rank(choices []*choice) []candidate {
	declared := f.declarations(choices)
	scores := make([][]float64, len(choices))
	top, count := 0.0, 0
	for i, c := range choices {
		scores[i] = c.scores(f.weights)
		top = max(top, highest(scores[i])*roles[f.files[c.file].role].match)
		count += len(c.passages)
	}
	candidates := make([]candidate, 0, count)
	for i, c := range choices {
		m, t := f.files[c.file], c.text
		scale := ratio(roles[m.role].match, top)
		declares := 0.0
		for _, s := range t.outline.sections {
			if s.named > 0 {
				declares = max(declares, declared[s])
			}
		}
		file := m.match + byBestPassage*highest(scores[i])*scale + byDeclaration*declares + byFileSize*math.Log1p(float64(m.chars)/2000)

		// Within the file, a word that is all over it tells nothing.
		weights := slices.Clone(f.weights)
		for term := range weights {
			weights[term] *= t.stats.rarity(t.stats.having[term])
		}
		inFile := c.scores(weights)
		bestInFile, gains := highest(inFile), c.pointing()
		byPointing := byLine
		if m.changed() {
			byPointing = byChange
		}
		for j, p := range c.passages {
			pointed, match := gains[j], ratio(inFile[j], bestInFile)
			cand := candidate{passage: p, choice: c, index: j, own: len(p.counts) > 0 || pointed == pointedGain}
			base := file + byPassage*scores[i][j]*scale + byPointing*pointed
			if p.section != nil && p.section.named > 0 {
				base += byDeclaration * declared[p.section]
			}
			// A search wants the passages that have the words, and not all of their file.
			cand.match = base * (0.2 + match + pointed)
			rank := min(t.kind.rank(p, match), 2)
			switch _, isCode := t.kind.(*code); {
			case m.match == 0 || rank <= 0 && pointed == 0:
			case isCode:
				cand.value = base + byRankInFile*rank
			default:
				// Outside code, the rest of a file seldom bears on the passage that matches.
				cand.value = (base + byRankInFile) * min(1, 0.25+rank+pointed)
			}
			candidates = append(candidates, cand)
		}
	}
	return candidates
}

// widen ranks the candidates, which come the best first, for what is left of a large
// budget. If the best matches lack the answer, the words are a poor guide, so central
// source counts for more, and so does a file of which little has been taken.
func (f *Folder) widen(candidates []candidate) []candidate {
	taken := map[*choice]float64{}
	for i := range candidates {
		c := &candidates[i]
		c.value *= (1 + byCentrality*f.files[c.choice.file].central) * math.Pow(1+taken[c.choice]/10_000, byTaken)
		taken[c.choice] += float64(c.chars)
	}
	return candidates
}

// closeToBest returns the candidates whose match is not a matter of chance.
func closeToBest(candidates []candidate) []candidate {
	top := 0.0
	for _, c := range candidates {
		top = max(top, c.value)
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.value < top/5 })
}

// reason says why a file was chosen.
func (f *Folder) reason(c *choice) string {
	m := f.files[c.file]
	switch {
	case m.changed():
		return "changed"
	case m.named > 0:
		return "named in the words"
	case !c.matched || m.match == 0:
		return m.reason
	}
	counts := slices.Clone(m.counts)
	slices.SortStableFunc(counts, func(a, b count) int { return cmp.Compare(f.weights[b.term], f.weights[a.term]) })
	var words []string
	for _, count := range counts {
		if word := f.terms.list[count.term].text; len(words) < 3 && !strings.Contains(word, " ") {
			words = append(words, shorten(word, longestName))
		}
	}
	if words == nil {
		return "matches the words"
	}
	return "matches " + strings.Join(words, ", ")
}

// folderName returns the name by which a file's folder is imported.
func folderName(dir string) string {
	if base := path.Base(dir); base != "src" && base != "lib" {
		return base
	}
	return path.Base(path.Dir(dir))
}
