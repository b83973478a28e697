package chat_test

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/walk"
)

// calling calls a tool as an engine would, and replies with its result or its error.
func calling(name, arguments string) sendFunc {
	return func(ctx context.Context, req engines.Request, emit func(engines.Event)) error {
		i := slices.IndexFunc(req.Tools, func(tool engines.Tool) bool { return tool.Name == name })
		if i < 0 {
			emit(engines.Event{Text: "no tools"})
			return nil
		}
		call := engines.ToolCall{Number: 1, Name: name, Arguments: json.RawMessage(arguments)}
		emit(engines.Event{Kind: engines.ToolCalled, Call: call})
		result, err := req.Tools[i].Run(ctx, call.Arguments, 40_000)
		call.Result, call.Failed = result.Text, err != nil
		if err != nil {
			call.Result = err.Error()
		}
		emit(engines.Event{Kind: engines.ToolCalled, Call: call})
		emit(engines.Event{Text: "done"})
		return nil
	}
}

// result sends a message whose model calls a tool, and returns what that gave.
func (f *fixture) result(m chat.Message, name, arguments string) string {
	f.t.Helper()
	engine := f.api
	if m.Engine == "other" {
		engine = f.other
	}
	engine.then(calling(name, arguments))
	m.Text = "Please."
	turn := f.send(m)
	if len(turn.ToolCalls) == 0 {
		return turn.Reply
	}
	return turn.ToolCalls[0].Result
}

func TestToolsAreOfferedForWhatIsCutOrATable(t *testing.T) {
	f := setUp(t, small)
	const sum = `{"path":"a.csv","sql":"SELECT sum(price) FROM t"}`
	same(t, "for a whole text", f.result(chat.Message{Inputs: piped("a.txt", "whole")}, "outline", `{}`), "no tools")
	has(t, f.result(chat.Message{Inputs: piped("a.csv", "item,price\ntea,1200\ncoffee,34\n")}, "query", sum), "1234")
	has(t, told(f.lastTurn()), "The model calls query: ", "sum(price)")
	has(t, f.again().result(chat.Message{}, "query", sum), "1234")
	lacks(t, fmt.Sprint(f.api.last().Messages), "1234")
	same(t, "when turned off", f.result(chat.Message{NoTools: true}, "query", sum), "no tools")

	f.chat = ""
	has(t, f.result(chat.Message{Inputs: piped("manual.md", manual()+token)}, "search", `{"words":"badger"}`), "The badger eats")
	masked := f.result(chat.Message{}, "read", `{"path":"manual.md#1600-1700"}`)
	has(t, masked, "REDACTED")
	lacks(t, masked, token)
	has(t, f.result(chat.Message{}, "read", `{"path":"a.csv"}`), "no such file")
	has(t, told(f.lastTurn()), "The call of read failed")

	f.chat = ""
	has(t, f.result(chat.Message{Inputs: slices.Values(folder(f))}, "read", `{"path":"file39.txt"}`), "The lynx eats")
	has(t, f.result(chat.Message{}, "read", `{"path":"file38.txt"}`), "The badger eats")
}

func TestToolsReachOnlyWhatThisEngineWasGiven(t *testing.T) {
	f := setUp(t, small)
	id := f.add("manual.md", manual())
	picked := chat.Message{Attachments: []string{id}, Places: map[string]string{id: "1-800"}}
	has(t, f.result(picked, "search", `{"words":"walrus"}`), "The walrus eats")
	lacks(t, f.result(chat.Message{}, "search", `{"words":"lynx"}`), "lynx eats")
	lacks(t, f.result(chat.Message{}, "read", `{"path":"manual.md#1300-1500"}`), "lynx eats")

	other := chat.Message{Choice: chat.Choice{Engine: "other"}}
	same(t, "after a handoff", f.result(other, "search", `{"words":"walrus"}`), "no tools")
	other.Inputs = piped("a.csv", "a,b\n1,2\n")
	has(t, f.result(other, "read", `{"path":"manual.md"}`), "no such file")

	var data strings.Builder
	z := zip.NewWriter(&data)
	f.ok(z.AddFS(fstest.MapFS{"manual.md": {Data: []byte(manual())}, "private.txt": {Data: []byte("ruled out")}}))
	f.ok(z.Close())
	f.chat = ""
	archive := chat.Message{Inputs: piped("a.zip", data.String()), Reading: prompt.Options{Members: walk.Options{Exclude: []string{"private.txt"}}}}
	has(t, f.result(archive, "search", `{"words":"lynx"}`), "The lynx eats")
	lacks(t, f.result(chat.Message{Inputs: piped("b.txt", "more")}, "read", `{"path":"a.zip/private.txt"}`), "ruled out")
	lacks(t, f.result(chat.Message{Inputs: piped("b.zip", data.String())}, "read", `{"path":"a.zip/private.txt"}`), "ruled out")
}

func TestALongChatLeavesRoomForTools(t *testing.T) {
	f := setUp(t)
	f.api.tools = true
	model := chat.Choice{Model: "mock-small"}
	f.send(chat.Message{Text: "1", Choice: model, Inputs: piped("a.csv", "item,price\ntea,1200\n")})
	for range 80 {
		f.say(strings.Repeat("many words ", 40))
	}
	free := func(m chat.Message) float64 {
		m.Chat = f.chat
		p, err := f.Plan(f.ctx, m, nil)
		f.ok(err)
		same(t, "tools", p.Tools, !m.NoTools)
		return 1 - float64(p.Usage.Tokens)/float64(p.Usage.MaxTokens)
	}
	if with, without := free(chat.Message{}), free(chat.Message{NoTools: true}); with < 0.06 || without > 0.04 {
		t.Errorf("%.2f of the context is free with tools, and %.2f without", with, without)
	}
}
