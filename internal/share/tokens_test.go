package share

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"
)

func TestEstimatesErrOnTheSafeSide(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	repeat := func(line func() string) string {
		var b strings.Builder
		for b.Len() < 20_000 {
			b.WriteString(line())
		}
		return b.String()
	}
	random := func(n int) []byte {
		p := make([]byte, n)
		for i := range p {
			p[i] = byte(rng.Uint32())
		}
		return p
	}
	code, err := os.ReadFile("texts.go")
	if err != nil {
		t.Fatal(err)
	}
	vocabulary := codec.NewO200kBase()
	for name, text := range map[string]string{
		"code": string(code),
		"small numbers": repeat(func() string {
			return fmt.Sprintf("%d,%d,%d.%d\n", rng.IntN(9), rng.IntN(99), rng.IntN(9), rng.IntN(9))
		}),
		"spaced digits": repeat(func() string { return fmt.Sprintf("%d %d | -%d\n", rng.IntN(9), rng.IntN(9), rng.IntN(9)) }),
		"letters":       repeat(func() string { return fmt.Sprintf("%c,%c %c\n", 'a'+rng.IntN(26), 'a'+rng.IntN(26), 'a'+rng.IntN(26)) }),
		"hashes":        repeat(func() string { return fmt.Sprintf("%x\n", random(20)) }),
		"base64":        repeat(func() string { return base64.StdEncoding.EncodeToString(random(57)) + "\n" }),
		"JSON":          repeat(func() string { return fmt.Sprintf(`{"a":[%d,%d],"ok":true},`, rng.IntN(9), rng.IntN(999)) }),
		"Japanese": repeat(func() string {
			return "請求書の締め切りは来週の金曜日です。薔薇と檸檬を頼みました。\n"
		}),
		"Russian": repeat(func() string {
			return "Счёт нужно оплатить до пятницы, иначе поставка задержится.\n"
		}),
		"emoji": repeat(func() string { return string(rune(0x1F400 + rng.IntN(200))) }),
	} {
		want, _ := vocabulary.Count(text)
		if got := TextCost(text).Tokens; got < int64(want) || got > 3*int64(want) {
			t.Errorf("%s: %d tokens are estimated as %d", name, want, got)
		}
	}
}
