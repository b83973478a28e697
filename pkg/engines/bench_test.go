package engines_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"conch.example/conch.git/internal/enginetest"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/catalog"
)

// stream returns a reply in so many pieces, as an engine's API sends it.
func stream(engine string, pieces int) string {
	piece := `data: {"id":"c1","object":"chat.completion.chunk","model":"m","choices":[{"index":0,"delta":{"content":"word "},"finish_reason":null}]}` + "\n\n"
	end := `data: {"choices":[{"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n"
	switch engine {
	case "anthropic":
		piece = "event: content_block_delta\n" + `data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"word "}}` + "\n\n"
		end = `data: {"type":"message_delta","delta":{"stop_reason":"end_turn"}}` + "\n\n"
	case "ollama":
		piece, end = `{"model":"m","message":{"role":"assistant","content":"word "},"done":false}`+"\n", `{"done":true,"done_reason":"stop"}`
	}
	return strings.Repeat(piece, pieces) + end
}

// sized runs a benchmark on three amounts for each engine. Its server does no
// work, where enginetest's would take most of the time to check the request.
func sized(b *testing.B, names []string, small, usual int, input func(n int) (messages []engines.Message, pieces int), do func(*testing.B, engines.Engine, engines.Request) error) {
	for _, name := range names {
		for i, n := range []int{small, usual, 10 * usual} {
			b.Run(name+"/"+[]string{"small", "usual", "tenfold"}[i], func(b *testing.B) {
				messages, pieces := input(n)
				reply := stream(name, pieces)
				server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					_, _ = io.Copy(io.Discard, r.Body)
					fmt.Fprint(w, reply)
				}))
				defer server.Close()
				env, err := (&enginetest.Provider{URL: server.URL}).Env(b.TempDir())
				if err != nil {
					b.Fatal(err)
				}
				engine, err := engines.Find(catalog.All(func(name string) string { return env[name] }), name)
				for err == nil && b.Loop() {
					err = do(b, engine, engines.Request{Model: engines.Model{ID: "m", Capabilities: engine.Limits("")}, Messages: messages})
				}
				if err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}

var overHTTP = []string{"anthropic", "openrouter", "openai", "ollama"}

func send(b *testing.B, e engines.Engine, req engines.Request) error {
	return e.Send(b.Context(), req, func(engines.Event) {})
}

// history has a file of 5 KB in each turn.
func history(turns int) (messages []engines.Message, pieces int) {
	file := strings.Repeat("\tif a < b && price > \"$limit\" { return nil }\n", 115)
	for range turns {
		messages = append(messages, engines.Message{Role: engines.User, Block: file, Text: "And this?"}, engines.Message{Role: engines.Assistant, Text: file[:1000]})
	}
	return append(messages, words("More")), 1
}

// BenchmarkHistory sends a chat of 2, 20 and 200 turns.
func BenchmarkHistory(b *testing.B) { sized(b, overHTTP, 2, 20, history, send) }

// BenchmarkAgentPrompt writes the same as an agent's input, and starts no program.
func BenchmarkAgentPrompt(b *testing.B) {
	sized(b, []string{"claude-code", "codex"}, 2, 20, history, func(_ *testing.B, e engines.Engine, req engines.Request) error {
		return e.Show(io.Discard, req)
	})
}

// BenchmarkPictures sends 1, 4 and 40 pictures of half a MB.
func BenchmarkPictures(b *testing.B) {
	sized(b, overHTTP, 1, 4, func(n int) ([]engines.Message, int) {
		m := words("Look")
		for range n {
			m.Pictures = append(m.Pictures, engines.File{Name: "a.jpg", Type: "image/jpeg", Data: bytes.Repeat([]byte{0xff, 0xd8, 7, 91}, 128<<10)})
		}
		return []engines.Message{m}, 1
	}, send)
}

// BenchmarkReply reads a reply of 20, 2,000 and 20,000 pieces.
func BenchmarkReply(b *testing.B) {
	sized(b, overHTTP, 20, 2000, func(n int) ([]engines.Message, int) { return []engines.Message{words("Go on")}, n }, send)
}
