package tokens

import (
	"math/rand/v2"
	"testing"
)

func TestCountingByWordsChangesNoCount(t *testing.T) {
	pieces := []string{"a", "Zq", "the", "HTTP", "1", "2345", " ", "  ", "\n", "\r\n", "\t", "'", "'s", "'LL", ",", "/", "_", "(", "é", "\u0301", "接続", "٣", "🙂"}
	rng := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		var text []byte
		var counter Counter
		for range rng.IntN(30) {
			piece := []byte(pieces[rng.IntN(len(pieces))])
			text = append(text, piece...)
			_, _ = counter.Write(piece)
		}
		if got, want := counter.Total(), tokenize(text); got != want {
			t.Fatalf("%q has %d tokens, not %d", text, want, got)
		}
	}
}
