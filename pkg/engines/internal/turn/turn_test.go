package turn

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode"

	"conch.example/conch.git/pkg/engines"
)

const key = "sk-0123456789abcdefghij"

var hello = engines.Request{Messages: []engines.Message{{Role: engines.User, Text: "hi"}}}

func provider(timeout string) Provider {
	return Provider{Name: "test", Secrets: Secrets{}.With("Bearer " + key), StallTimeout: time.Minute, Getenv: func(string) string { return timeout }}
}

func ExampleSecrets_WithURL() {
	secrets := Secrets{}.WithURL("https://me:hunter2@example.com/0123456789abcdef0123/v1?token=t0ps3cret")
	fmt.Println(secrets.Mask("hunter2 and t0ps3cret at /0123456789abcdef0123/v1"))
	// Output: [key] and [key] at /[key]/v1
}

func TestRefusal(t *testing.T) {
	for _, c := range []struct {
		status int
		said   string
		code   engines.Code
		holds  string
	}{
		{429, `{"error":{"message":"You exceeded your current quota","code":"insufficient_quota"}}`, engines.NoCredit, "current quota"},
		{429, `{"error":{"message":"Too many tokens for the context window this minute"}}`, engines.RateLimited, "this minute"},
		{429, `{"error":{"message":"Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 41000.","code":"rate_limit_exceeded"}}`, engines.TooLong, "Limit 30000"},
		{400, `{"error":{"message":"input length and max_tokens exceed context limit: 190000 + 32000 > 200000"}}`, engines.TooLong, "190000"},
		{400, `[{"error":{"code":400,"message":"The input token count (2000000) exceeds the maximum number of tokens allowed"}}]`, engines.TooLong, "2000000"},
		{400, `{"error":"This model's maximum prompt length is 131072"}`, engines.TooLong, "131072"},
		{400, `{"message":"Input is too long for requested model."}`, engines.TooLong, "requested model"},
		{400, `{"error":{"type":"invalid_request_error","message":"Your credit balance is too low"}}`, engines.NoCredit, "too low"},
		{404, `{"error":{"message":"No endpoints found that support image input","code":404}}`, engines.Rejected, "image input"},
		{404, "Cannot GET /models", engines.Failed, "/models"},
		{404, `{"error":{"code":"DeploymentNotFound","message":"The API deployment does not exist."}}`, engines.NoModel, "deployment"},
		{404, `{"error":{"type":"invalid_request_error","message":"Unknown request URL"}}`, engines.Failed, "request URL"},
		{400, `[{"error":{"code":400,"message":"API key not valid.","details":[{"reason":"API_KEY_INVALID"}]}}]`, engines.BadKey, "(400): API key not valid."},
		{400, `{"error":{"code":400,"message":"User location is not supported for the API use."}}`, denied, "location"},
		{403, `{"error":{"code":"unsupported_country_region_territory","message":"Country not supported"}}`, denied, "Country"},
		{403, `{"error":{"type":"forbidden","message":"Request not allowed"}}`, denied, "not allowed"},
		{403, `{"detail":"Invalid API key"}`, engines.BadKey, "(403): Invalid API key"},
		{403, `{"error":{"message":"Your input was flagged"}}`, engines.Rejected, "flagged"},
		{0, `{"error":{"code":402,"message":"Insufficient credits"}}`, engines.NoCredit, "credits"},
		{0, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`, engines.Failed, "Overloaded"},
		{400, `{"error":{"message":"Provider returned error","metadata":{"raw":"{\"message\":\"bad image\"}"}}}`, engines.Rejected, "error: bad image"},
		{413, "<html>nginx</html>", engines.TooLong, "Request Entity Too Large"},
		{500, `{"error":"out of memory"}`, engines.Failed, "out of memory"},
		{401, strings.Repeat("x", longestMessage-40) + key + key + key, engines.BadKey, "[key]"},
	} {
		if err := provider("").Refusal(c.status, c.said); err.Code != c.code || !strings.Contains(err.Message, c.holds) || strings.Contains(err.Message, "sk-") {
			t.Errorf("%d %s: got %#v", c.status, c.said, err)
		}
	}
}

func TestStatedLimit(t *testing.T) {
	for said, want := range map[string]int{
		"prompt is too long: 300000 tokens > 200000 maximum":                                      200_000,
		"This model's maximum context length is 8192 tokens. However, you requested 9000 tokens.": 8192,
		"The input token count (2000000) exceeds the maximum number of tokens allowed (1048576).": 1_048_576,
		"request (9000 tokens) exceeds the available context size (4096 tokens)":                  4096,
		"Too many images provided. This model supports up to 5 images":                            5,
		"At most 1 image(s) may be provided in one request.":                                      1,
		"the input length exceeds the context length":                                             0,
	} {
		if got := provider("").Refusal(400, said).Limit; got != want {
			t.Errorf("%s: got %d, want %d", said, got, want)
		}
	}
}

func FuzzRefusal(f *testing.F) {
	f.Add(400, `{"error":{"error":{"message":"\u001b[2J`+key+`"}}}`)
	f.Fuzz(func(t *testing.T, status int, said string) {
		message := provider("").Refusal(status, said).Message
		if strings.Contains(message, key) || strings.ContainsFunc(message, unicode.IsControl) || len([]rune(message)) > longestMessage+1 {
			t.Errorf("the message is %q", message)
		}
	})
}

func TestKeyIsMaskedHoweverTheReplyIsSplit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		text := "a sk-01 b sk-" + key + key + " sk-0123"
		var got strings.Builder
		err := provider("").Run(t.Context(), hello, func(e engines.Event) { got.WriteString(e.Text) }, func(_ context.Context, turn *Turn) error {
			for text != "" {
				n := 1 + random.IntN(min(len(text), 30))
				turn.Delta(text[:n])
				text = text[n:]
			}
			return nil
		})
		if want := "a sk-01 b sk-[key][key] sk-0123"; err != nil || got.String() != want {
			t.Fatalf("got %q, %v", got.String(), err)
		}
	}
}

func TestSlowReaderIsNoStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := provider("1s").Run(t.Context(), hello, func(engines.Event) { time.Sleep(time.Hour) }, func(ctx context.Context, turn *Turn) error {
			turn.Delta("hello")
			return ctx.Err()
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestEmptyReplyAndBadTimeout(t *testing.T) {
	for timeout, want := range map[string]string{"": "reply is empty", "soon": stallVariable} {
		err := provider(timeout).Run(t.Context(), hello, func(engines.Event) {}, func(context.Context, *Turn) error { return nil })
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
