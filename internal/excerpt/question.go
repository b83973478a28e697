package excerpt

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Question is the person's words, ready to rank by. It is safe for concurrent use.
type Question struct {
	terms func() *terms
}

// Ask returns the question that some words ask. They may be empty. The work is
// put off until a text has to be cut.
func Ask(words string) *Question {
	return &Question{terms: sync.OnceValue(func() *terms { return compile(words) })}
}

// term is something to look for: a word in any of its forms, two words in a
// row, or an exact string.
type term struct {
	text      string // as the person wrote it
	weight    float64
	vague     bool // see vagueWords
	topic     bool // see topicWords
	part      bool // it may be part of a compound in the question
	first     int  // where the question first has it
	mentions  int
	inSubject bool
	// For a word: the phrases that it ends, and the strings that are looked for where it is.
	phrases []phrase
	exact   []exact
}

type phrase struct{ before, term int32 }

type exact struct {
	text   []byte
	offset int // of the word in text
	term   int32
}

// terms is a compiled question.
type terms struct {
	list       []term
	ids        map[string]int32 // words by their stems; phrases and strings by keys that no stem has
	roots      map[string]int32 // long words, which also match as the start of a compound
	language   *language
	common     map[string]bool
	filter     [1 << filterBits]int8 // all ones for the first three letters of each word
	firstFour  [1 << filterBits]bool
	initials   [1 << 12]bool // the same for text that is not ASCII
	hasNumbers bool
	hasDigit   bool // a number of one digit, which the filter can't hold
	signs
	matchers sync.Pool
}

const (
	// longestQuestion and mostTerms bound the work for words that are a long paste.
	longestQuestion = 64 << 10
	mostTerms       = 4000

	phraseWeight  = 0.5
	vagueWeight   = 0.5
	partWeight    = 0.4
	subjectWeight = 3.5
)

func compile(question string) *terms {
	text := firstChars(bytes.TrimSpace([]byte(question)), longestQuestion)
	signs := findSigns(string(text))
	for word := range strings.FieldsSeq(commonUnspaced) {
		text = bytes.ReplaceAll(text, []byte(word), bytes.Repeat([]byte(" "), len(word)))
	}
	var spans [][2]int
	var words []string
	eachWord(text, func(start, end int) {
		spans = append(spans, [2]int{start, end})
		words = append(words, fold(text[start:end]))
	})
	t := &terms{ids: map[string]int32{}, roots: map[string]int32{}, signs: signs}
	t.language, t.common = languageOf(words)
	vague, topic := setOf(vagueWords), setOf(topicWords)

	// Of several lines, the first is the subject, and so is a question on the last.
	subjectEnd, subjectWords := len(firstLine(text)), 0
	questionStart := len(text)
	if bytes.HasSuffix(text, []byte("?")) || bytes.HasSuffix(text, []byte("？")) {
		questionStart = bytes.LastIndexByte(text, '\n')
	}
	inSubject := func(at int) bool { return at < subjectEnd || at > questionStart }
	mention := func(id int32, at int) {
		term := &t.list[id]
		if term.mentions == 0 {
			term.first = at
		}
		term.mentions++
		term.inSubject = term.inSubject || inSubject(at)
	}
	before, beforeEnd := int32(noTerm), 0
	for i, word := range words {
		start, end := spans[i][0], spans[i][1]
		if !t.isUseful(text, start, end, word) || len(t.list) > mostTerms {
			continue
		}
		var id int32
		if vague[word] || topic[word] {
			id, _ = t.addStem(word, t.language.stemOf(word), word)
			t.list[id].vague, t.list[id].topic, t.list[id].weight = true, topic[word], vagueWeight
		} else {
			id = t.addWord(word, string(text[start:end]))
		}
		mention(id, start)
		if before != noTerm && before != id && start-beforeEnd <= phraseGap {
			mention(t.addPhrase(before, id), start)
		}
		before, beforeEnd = id, end
		if inSubject(start) {
			subjectWords++
		}
	}
	for _, word := range words {
		if !vague[word] && !topic[word] {
			t.addParts(word)
		}
	}
	for _, s := range t.strings {
		if id := t.addExact(s.text); id != noTerm {
			mention(id, s.at)
		}
	}
	// A line such as "Why does this fail?" above a paste is no subject.
	hasSubject := subjectEnd < len(text) && subjectWords > 1
	for i := range t.list {
		term := &t.list[i]
		term.weight *= math.Sqrt(float64(term.mentions))
		if hasSubject && term.inSubject {
			term.weight *= subjectWeight
		} else {
			// Far down a long message come lists of versions and the like.
			term.weight /= math.Sqrt(1 + float64(term.first)/500)
		}
	}
	return t
}

// isUseful reports whether the word at text[start:end] is worth looking for.
func (t *terms) isUseful(text []byte, start, end int, folded string) bool {
	first, size := utf8.DecodeRune(text[start:end])
	if classOf(first) != unspaced {
		// A digit alone is a word in "table 3", but not in "S3".
		isNumber := classOf(first) == digit && (start == 0 || !isNameByte(text[start-1]))
		return !t.common[folded] && (start+size < end || isNumber) && end-start < longestWord
	}
	// Japanese writes its grammar in Hiragana.
	if start+size < end {
		return !strings.ContainsFunc(folded, isHiragana)
	}
	// In Chinese any character may be a word. Elsewhere, one that stands alone is.
	previous, _ := utf8.DecodeLastRune(text[:start])
	next, _ := utf8.DecodeRune(text[end:])
	return isHan(first) && !isHan(previous) && !isHan(next)
}

func (t *terms) add(key, text string) (id int32, isNew bool) {
	if id, ok := t.ids[key]; ok {
		return id, false
	}
	t.ids[key] = int32(len(t.list))
	t.list = append(t.list, term{text: text, weight: 1})
	return t.ids[key], true
}

const (
	// shortestRoot is the fewest letters of a stem that match the start of a longer word.
	shortestRoot = 6
	// In a language with compounds, a long word may be made of parts.
	shortestPart, shortestCompound = 4, 9
)

// addWord adds a word of the question, which also matches as the start of a longer one.
func (t *terms) addWord(word, written string) int32 {
	stem := t.language.stemOf(word)
	id, _ := t.addStem(word, stem, written)
	if first, _ := utf8.DecodeRuneInString(word); classOf(first) == lower && length(stem) >= shortestRoot {
		// A long word loses an ending, in case the stemmer is not of its language.
		letters := min(length(stem), max(length(word)-2, shortestCompound))
		t.roots[string(firstChars([]byte(word), letters))] = id
	}
	return id
}

// addParts adds what the parts of a compound could be: each start and each end
// of it. Those that are no words are never found.
func (t *terms) addParts(word string) {
	letters := []rune(word)
	if !t.language.compounds || len(letters) < shortestCompound || len(word) >= longestWord || len(t.list) > mostTerms {
		return
	}
	for cut := shortestPart; cut <= len(letters)-shortestPart; cut++ {
		for _, part := range [...]string{string(letters[:cut]), string(letters[cut:])} {
			if id, isNew := t.addStem(part, t.language.stemOf(part), part); isNew {
				t.list[id].weight, t.list[id].mentions, t.list[id].part = partWeight, 1, true
			}
		}
	}
}

// addStem adds a term for all the forms of a word.
func (t *terms) addStem(word, stem, written string) (id int32, isNew bool) {
	first, _ := utf8.DecodeRuneInString(word)
	t.initials[int(first)%len(t.initials)] = true
	t.hasNumbers = t.hasNumbers || classOf(first) == digit
	t.hasDigit = t.hasDigit || classOf(first) == digit && len(word) == 1
	t.allow(word)
	t.allow(stem)
	// The forms of a short stem differ within its first four letters: "make", "making".
	if classOf(first) == lower && (len(stem) == 3 || len(stem) == 4 && strings.ContainsAny(stem[3:], "eiy")) {
		for _, letter := range "aeiosy" + stem[2:3] {
			t.allow(stem[:3] + string(letter))
		}
	}
	return t.add(stem, written)
}

// allow lets words that start like this one through the filter.
func (t *terms) allow(word string) {
	var first [4]byte
	copy(first[:], word)
	prefix := binary.LittleEndian.Uint32(first[:])
	t.firstFour[prefixIndex(prefix)] = true
	t.filter[prefixIndex(prefix&0xFFFFFF)] = -1
	// Anything may follow a short word.
	for next := uint32(0); len(word) == 2 && next < 1<<5; next++ {
		t.filter[prefixIndex(prefix|next<<16)] = -1
	}
	for next := uint32(0); len(word) == 1 && word[0] > '9' && next < 1<<10; next++ {
		t.filter[prefixIndex(prefix|next&31<<8|next>>5<<16)] = -1
	}
}

// mayStart reports whether some term starts with the same character as word.
func (t *terms) mayStart(word []byte) bool {
	first, _ := utf8.DecodeRune(word)
	// Ligatures and full-width forms fold to other characters.
	return first >= 0xFB00 || t.language.compounds && len(word) >= shortestCompound || t.initials[int(unicode.ToLower(first))%len(t.initials)]
}

func (t *terms) addPhrase(before, after int32) int32 {
	id, isNew := t.add(" "+string([]rune{before, after}), t.list[before].text+" "+t.list[after].text)
	if isNew {
		t.list[after].phrases = append(t.list[after].phrases, phrase{before, id})
		t.list[id].weight, t.list[id].vague = phraseWeight, t.list[before].vague && t.list[after].vague
	}
	return id
}

// addExact adds a string that is looked for wherever its longest word is.
func (t *terms) addExact(s string) int32 {
	text := []byte(s)
	var from, to int
	eachWord(text, func(start, end int) {
		if end-start > to-from && end-start < longestWord {
			from, to = start, end
		}
	})
	if to == 0 || len(t.list) > mostTerms {
		return noTerm
	}
	word := t.addWord(fold(text[from:to]), s[from:to])
	id, isNew := t.add(`"`+strings.ToLower(s), s)
	if isNew {
		t.list[word].exact = append(t.list[word].exact, exact{text, from, id})
	}
	return id
}

// lookUp returns the term that a word of the text is a form of, or noTerm.
func (t *terms) lookUp(written []byte) int32 {
	word := fold(written)
	stem := t.language.stemOf(word)
	if id, ok := t.ids[stem]; ok && word[0] != ' ' {
		return id
	}
	for end := len(word) - 1; end >= shortestRoot; end-- {
		if id, ok := t.roots[word[:end]]; ok {
			return id
		}
	}
	// The last part of a compound says what it is.
	for start := shortestPart; t.language.compounds && len(word) >= shortestCompound && start <= len(stem)-shortestPart; start++ {
		if id, ok := t.ids[stem[start:]]; ok && !t.list[id].part {
			return id
		}
	}
	return noTerm
}
