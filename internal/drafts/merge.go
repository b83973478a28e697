package drafts

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mergeText returns base with the changes of two writers. A word that either has
// removed is gone, and a word that either has added is there.
func mergeText(base, first, second string) string {
	switch {
	case first == base:
		return second
	case second == base, second == first:
		return first
	}
	words := splitWords(base)
	keptA, addedA := compareWords(words, splitWords(first))
	keptB, addedB := compareWords(words, splitWords(second))
	var merged strings.Builder
	var last rune
	write := func(words ...string) {
		for _, word := range words {
			start, _ := utf8.DecodeRuneInString(word)
			if merged.Len() > 0 && inWord(last) && inWord(start) {
				merged.WriteByte(' ')
			}
			merged.WriteString(word)
			last, _ = utf8.DecodeLastRuneInString(word)
		}
	}
	for i := range len(words) + 1 {
		write(addedA[i]...)
		if !slices.Equal(addedA[i], addedB[i]) {
			write(addedB[i]...)
		}
		if i < len(words) && keptA[i] && keptB[i] {
			write(words[i])
		}
	}
	if first == "" && base != "" {
		// What is left of a message that was sent starts with the gap after it.
		return strings.TrimLeftFunc(merged.String(), unicode.IsSpace)
	}
	return merged.String()
}

// inWord reports whether a character joins its neighbours. In a script that is
// written without spaces, each stands alone.
func inWord(r rune) bool {
	return !unicode.IsSpace(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// splitWords cuts a text into words and single other characters.
func splitWords(text string) (words []string) {
	for text != "" {
		end := strings.IndexFunc(text, func(r rune) bool { return !inWord(r) })
		switch end {
		case -1:
			end = len(text)
		case 0:
			_, end = utf8.DecodeRuneInString(text)
		}
		words, text = append(words, text[:end]), text[end:]
	}
	return words
}

// maxCompared bounds the pairs of words that are compared. Past it, all from the
// first change to the last counts as written anew, which loses nothing.
const maxCompared = 4 << 20

// compareWords says which words of base are kept in next, and what next adds
// before each, or after the last.
func compareWords(base, next []string) (kept []bool, added map[int][]string) {
	kept, added = make([]bool, len(base)), map[int][]string{}
	start := 0
	for len(base) > 0 && len(next) > 0 && base[0] == next[0] {
		kept[start] = true
		start, base, next = start+1, base[1:], next[1:]
	}
	for len(base) > 0 && len(next) > 0 && base[len(base)-1] == next[len(next)-1] {
		kept[start+len(base)-1] = true
		base, next = base[:len(base)-1], next[:len(next)-1]
	}
	if int64(len(base))*int64(len(next)) > maxCompared || len(base) == 0 || len(next) == 0 {
		added[start] = next
		return kept, added
	}
	common := commonLengths(base, next)
	for i, j := 0, 0; j < len(next); {
		switch {
		case i < len(base) && base[i] == next[j]:
			kept[start+i] = true
			i, j = i+1, j+1
		case i == len(base) || common[i][j+1] >= common[i+1][j]:
			added[start+i] = append(added[start+i], next[j])
			j++
		default:
			i++
		}
	}
	return kept, added
}

// commonLengths gives, at [i][j], how much a[i:] and b[j:] have in common, in order.
// A word counts for far more than a space.
func commonLengths(a, b []string) [][]int32 {
	common := make([][]int32, len(a)+1)
	common[len(a)] = make([]int32, len(b)+1)
	for i := len(a) - 1; i >= 0; i-- {
		common[i] = make([]int32, len(b)+1)
		weight := int32(1)
		if strings.TrimSpace(a[i]) != "" {
			weight = 100
		}
		for j := len(b) - 1; j >= 0; j-- {
			common[i][j] = max(common[i+1][j], common[i][j+1])
			if a[i] == b[j] {
				common[i][j] = common[i+1][j+1] + weight
			}
		}
	}
	return common
}
