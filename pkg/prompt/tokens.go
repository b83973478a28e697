package prompt

import (
	"bytes"
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"

	"conch.example/conch.git/pkg/sniff"
)

// Tokenizer names the vocabulary that tokens are counted by. The count is exact
// for OpenAI's current models, and an estimate for others.
const Tokenizer = "o200k_base"

var vocabulary = sync.OnceValue(codec.NewO200kBase)

// tokenPiece bounds what is counted at once: the work on a run without a break
// grows with the square of its length.
const tokenPiece = 2048

// tokenCounter counts the tokens of a text that comes in pieces. A nil one
// counts nothing.
type tokenCounter struct {
	held []byte
	n    int64
}

func (c *tokenCounter) add(p []byte) {
	if c == nil {
		return
	}
	rest := append(c.held, p...) //nolint:gocritic // What is left of it goes back below.
	for len(rest) > tokenPiece {
		end := tokenBreak(rest[:tokenPiece])
		c.count(rest[:end])
		rest = rest[end:]
	}
	c.held = append(c.held[:0], rest...)
}

func (c *tokenCounter) total() int64 {
	if c == nil {
		return 0
	}
	c.count(c.held)
	c.held = nil
	return c.n
}

func (c *tokenCounter) count(p []byte) {
	n, _ := vocabulary().Count(string(p)) // It fails only on a time-out, and has none.
	c.n += int64(n)
}

// tokenBreak returns a place in p that no token spans, if there is one: the end
// of a word, ahead of white space or punctuation.
func tokenBreak(p []byte) int {
	for i := len(p) - 1; i > 0; i-- {
		if c := p[i-1] | 0x20; (c >= 'a' && c <= 'z' || p[i-1] >= '0' && p[i-1] <= '9') && bytes.IndexByte([]byte(" \t\r\n,.;:\"()"), p[i]) >= 0 {
			return i
		}
	}
	if i := bytes.LastIndexByte(p, '\n'); i >= 0 {
		return i + 1
	}
	return len(sniff.WholeCharacters(p))
}
