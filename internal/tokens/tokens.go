// Package tokens counts the tokens of a text.
package tokens

import (
	"bytes"
	"sync"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"

	"conch.example/conch.git/internal/scan"
)

// Vocabulary names what tokens are counted by. The count is exact
// for OpenAI's current models, and an estimate for others.
const Vocabulary = "o200k_base"

var tokenizer = sync.OnceValue(codec.NewO200kBase)

const (
	// longestWord bounds what is counted at once: the work on a run without a
	// break grows with the square of its length.
	longestWord = 2048
	// The counts of so many words, of up to this size, are remembered.
	rememberedWords, rememberedSize = 1 << 16, 32
)

// wordCounts holds maps of words to their tokens. Most words of any text have
// been seen before, and the tokenizer takes ten times as long as a map.
var wordCounts = sync.Pool{New: func() any { return map[string]int64{} }}

// Count counts the tokens of a text.
func Count(text []byte) int64 {
	var c Counter
	_, _ = c.Write(text)
	return c.Total()
}

// Counter counts the tokens of what is written to it.
type Counter struct {
	held []byte
	n    int64
}

// Write takes the next piece. It never fails.
func (c *Counter) Write(p []byte) (int, error) {
	known := wordCounts.Get().(map[string]int64)
	defer wordCounts.Put(known)
	rest := append(c.held, p...) //nolint:gocritic // What is left of it goes back below.
	for end := wordEnd(rest); end > 0; end = wordEnd(rest) {
		word := rest[:end]
		n, ok := known[string(word)]
		if !ok {
			n = tokenize(word)
			if len(known) == rememberedWords {
				clear(known)
			}
			if end <= rememberedSize {
				known[string(word)] = n
			}
		}
		c.n, rest = c.n+n, rest[end:]
	}
	c.held = append(c.held[:0], rest...)
	return len(p), nil
}

// Total returns the count so far.
func (c *Counter) Total() int64 {
	return c.n + tokenize(c.held)
}

func tokenize(p []byte) int64 {
	n, _ := tokenizer().Count(string(p)) // It fails only on a time-out, and has none.
	return int64(n)
}

// wordEnd returns the first place in p that no token spans, or 0 if more text
// must come first. A token that has letters or digits ends where they do, unless
// an apostrophe follows.
func wordEnd(p []byte) int {
	letter := func(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
	digit := func(c byte) bool { return c >= '0' && c <= '9' }
	for i := 1; i < min(len(p), longestWord); i++ {
		if a, b := p[i-1], p[i]; b < utf8.RuneSelf && (letter(a) && !letter(b) && b != '\'' || digit(a) && !digit(b)) {
			return i
		}
	}
	if len(p) < longestWord {
		return 0
	}
	if i := bytes.LastIndexByte(p[:longestWord], '\n'); i >= 0 {
		return i + 1
	}
	return len(scan.WholeCharacters(p[:longestWord]))
}
