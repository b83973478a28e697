package engines_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"conch.example/conch.git/internal/enginetest"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/catalog"
)

// FuzzAnswers gives every dialect the same events, one a line, as the answer to each request.
func FuzzAnswers(f *testing.F) {
	f.Add(`{"type":"content_block_start","content_block":{"type":"tool_use","id":"a","name":"read","input":{}}}
{"type":"content_block_stop"}
{"type":"message_delta","delta":{"stop_reason":"tool_use"}}`)
	f.Add(`{"choices":[{"delta":{"content":"<think>a</think>b","reasoning_details":[{"index":0}],"tool_calls":[{"function":{"name":"read"}}]},"finish_reason":"stop"}]}`)
	f.Add(`{"type":"response.output_item.done","item":{"type":"function_call","name":"read","arguments":"["}}
{"type":"response.completed"}`)
	f.Add(`{"candidates":[{"content":{"parts":[{"text":"a"},{"functionCall":{"name":"read","args":1}}]},"finishReason":"STOP"}]}`)
	f.Add(`{"message":{"content":"a"},"done":true,"done_reason":"stop"}`)

	var answer atomic.Value
	var sentBadJSON atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !json.Valid(body) {
			sentBadJSON.Store(true)
		}
		fmt.Fprint(w, answer.Load())
	}))
	defer server.Close()
	env, err := (&enginetest.Provider{URL: server.URL}).Env(f.TempDir())
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, events string) {
		answer.Store("data: " + strings.ReplaceAll(events, "\n", "\n\ndata: ") + "\n\ndata: [DONE]\n\n")
		for _, tg := range apis {
			env["CONCH_OPENAI_API"] = map[bool]string{true: "responses"}[tg.Responses]
			engine, _ := engines.Find(catalog.All(func(name string) string { return env[name] }), tg.Engine)
			req := engines.Request{Model: engines.Model{ID: "m", Capabilities: engine.Limits("")}, Messages: []engines.Message{words("hi")}, Tools: reportTools()}
			var last engines.Event
			err := engine.Send(t.Context(), req, func(e engines.Event) { last = e })
			_, explained := errors.AsType[*engines.Error](err)
			if err != nil && !explained || (err == nil) != (last.StopReason == "stop") || sentBadJSON.Load() {
				t.Errorf("%s ended with %+v and %v", tg.Engine, last, err)
			}
		}
	})
}
