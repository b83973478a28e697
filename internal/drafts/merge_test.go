package drafts

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestMergeText(t *testing.T) {
	for _, c := range [][4]string{ // base, first, second, merged
		{"", "one", "two", "one two"},
		{"a b", "a b c", "z a b", "z a b c"},
		{"a wor", "a wor x", "a world", "a world x"},
		{"a b c", "a c", "a b c d", "a c d"},
		{"sent words", "", "sent words and more", "and more"},
		{"sent words", "", "before sent words after", "before  after"},
		{"a", "a b", "a b", "a b"},
		{"a old z", "a mine z", "a yours z", "a mine yours z"},
		{"你好", "", "你好吗", "吗"},
		{"x\n  y", "w\nx\n  y", "x\n  y\n  z", "w\nx\n  y\n  z"},
	} {
		if got := mergeText(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%q: got %q, want %q", c[:3], got, c[3])
		}
	}
}

func TestMergeKeepsEachWordOnceUnlessItWasRemoved(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var base []string
		for i := range random.IntN(12) {
			base = append(base, fmt.Sprint("w", i))
		}
		want := slices.Clone(base)
		change := func(writer string) string {
			words := slices.Clone(base)
			for i := range random.IntN(4) {
				at := random.IntN(len(words) + 1)
				if at < len(words) && random.IntN(2) == 0 {
					want = slices.DeleteFunc(want, func(w string) bool { return w == words[at] })
					words = slices.Delete(words, at, at+1)
					continue
				}
				words, want = slices.Insert(words, at, fmt.Sprint(writer, i)), append(want, fmt.Sprint(writer, i))
			}
			return strings.Join(words, " ")
		}
		first, second := change("a"), change("b")
		got := strings.Fields(mergeText(strings.Join(base, " "), first, second))
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("%v with %q and %q: got %v, want %v", base, first, second, got, want)
		}
	}
}
