package engines_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/internal/enginetest"
	"conch.example/conch.git/pkg/engines"
)

type (
	step = enginetest.Step
	args = map[string]string
)

func call(name string, input any) enginetest.Call { return enginetest.Call{Name: name, Input: input} }

// together is the step in which the model makes several calls at once.
func together(calls ...enginetest.Call) step { return step{Calls: calls} }

func tool(name string, run func(ctx context.Context, arguments gjson.Result, maxBytes int) (engines.Message, error)) engines.Tool {
	return engines.Tool{
		Name: name, Description: "Runs " + name + ".",
		Schema: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},"words":{"type":"string"},"sql":{"type":"string"}}}`),
		Run: func(ctx context.Context, arguments json.RawMessage, maxBytes int) (engines.Message, error) {
			return run(ctx, gjson.ParseBytes(arguments), maxBytes)
		},
	}
}

// reportTools answer about a made-up report. Its "all" fills the room that it is
// given, and its "more" passes that.
func reportTools() []engines.Tool {
	return []engines.Tool{
		tool("search", func(_ context.Context, a gjson.Result, _ int) (engines.Message, error) {
			return engines.Message{Text: a.Get("words").Str + " is on page 40"}, nil
		}),
		tool("read", func(_ context.Context, a gjson.Result, maxBytes int) (engines.Message, error) {
			switch path := a.Get("path").Str; path {
			case "":
				return engines.Message{}, errors.New("the path is missing")
			case "all":
				return engines.Message{Text: strings.Repeat("word ", maxBytes/5-1) + "END"}, nil
			case "more":
				return engines.Message{Text: strings.Repeat("TOO-MUCH", maxBytes)}, nil
			case "chart":
				return engines.Message{Text: "a chart", Pictures: []engines.File{picture("chart.png", 33, 22)}}, nil
			default:
				return engines.Message{Text: "the text of " + path}, nil
			}
		}),
		tool("query", func(_ context.Context, a gjson.Result, _ int) (engines.Message, error) {
			if !strings.HasPrefix(a.Get("sql").Str, "SELECT ") {
				return engines.Message{}, errors.New("syntax error near SELEKT")
			}
			return engines.Message{Text: "the sum is 1234"}, nil
		}),
	}
}

func (r *rig) withTools(messages ...engines.Message) engines.Request {
	req := r.request(messages...)
	req.Tools = reportTools()
	return req
}

// calls is the step in which the model calls one of the request's tools.
func (r *rig) calls(name string, input args) step {
	if slices.Contains(realAgents, r.target) {
		return r.use("mcp__conch__"+name, input)
	}
	return step{Tool: name, Input: input}
}

var toolUsers = slices.Concat(apis, realAgents)

func TestModelSearchesReadsQueriesAndAnswers(t *testing.T) {
	each(t, toolUsers, func(r *rig) {
		search := r.calls("search", args{"words": "“net” pay 🐚"})
		search.Text = "Let me look."
		r.provider.Script(search, r.calls("read", args{"path": "report.pdf#40"}), r.calls("query", args{"sql": "SELECT sum(x) FROM t"}), step{Text: "It is 1234."})
		o := r.try(r.withTools(attached("report.pdf", "cut", "What is the net pay?")))
		r.must(o.err)
		r.has(r.provider.Last().Results(), "“net” pay 🐚 is on page 40", "the text of report.pdf#40", "the sum is 1234")
		if o.reply != "Let me look.\n\nIt is 1234." || o.notices != "" || o.ended.Usage.Output != 4*enginetest.OutputTokens || len(o.calls) != 3 {
			r.Fatalf("got %+v", o)
		}
		if got := o.calls[1]; got.Name != "read" || string(got.Arguments) != `{"path":"report.pdf#40"}` || got.Result != "the text of report.pdf#40" {
			r.Errorf("the second call is %+v", got)
		}
		r.leavesNoProcess()
	})
}

func TestParallelCallsAndSignedThinking(t *testing.T) {
	each(t, apis, func(r *rig) {
		both := together(call("read", args{"path": "one"}), call("read", args{"path": "two"}))
		both.Thinking = "Both pages."
		r.provider.Script(both)
		r.must(r.try(r.withTools(words("Compare."))).err)
		last := r.provider.Last()
		if one, two := strings.Index(last.Results(), "text of one"), strings.Index(last.Results(), "text of two"); one < 0 || two < one {
			r.Errorf("the results are %s", last.Results())
		}
		back := enginetest.Signature
		if r.api() == "openai" || r.api() == "ollama" {
			back = "Both pages."
		}
		r.has(string(last.Body), back)
		r.has(strings.Join(last.Tools, " "), "search read query")
	})
}

func TestCallsFromServersThatNumberThemOddly(t *testing.T) {
	each(t, []target{{Engine: "openai", Model: "gpt-4o"}}, func(r *rig) {
		req := r.withTools(words("hi"))
		for _, calls := range []string{
			`{"id":"a","function":{"name":"read","arguments":"{\"path\":\"one\"}"}},{"id":"b","function":{"name":"read","arguments":"{\"path\":\"two\"}"}}`,
			`{"index":0,"function":{"name":"read","arguments":{"path":"one"}}},{"index":0,"function":{"name":"read","arguments":{"path":"two"}}}`,
		} {
			r.answering("OPENAI_BASE_URL", map[string]string{"/chat/completions": `{"choices":[{"message":{"tool_calls":[` + calls + `]},"finish_reason":"stop"}]}`})
			if o := r.try(req); len(o.calls) < 2 || o.calls[0].Result != "the text of one" || o.calls[1].Result != "the text of two" {
				r.Errorf("%s: got %+v", calls, o.calls)
			}
		}
	})
}

func TestModelGetsItsMistakesAndGoesOn(t *testing.T) {
	each(t, apis, func(r *rig) {
		r.provider.Script(together(
			call("read", enginetest.Raw(`{"path": "a`)), call("read", enginetest.Raw("")), call("query", args{"sql": "SELEKT"}),
			call("delete", args{}), call("read", args{"path": "more"}),
		), step{Text: "Sorry."})
		o := r.try(r.withTools(words("hi")))
		r.must(o.err)
		results := r.provider.Last().Results()
		r.has(results, "the path is missing", "syntax error near SELEKT", "there is no tool", "ask for a smaller part")
		r.lacks(results, "TOO-MUCH")
		if r.Engine != "gemini" && r.Engine != "ollama" { // Their arguments are always an object.
			r.has(results, "not a valid JSON object")
		}
		if o.reply != "Sorry." || len(o.calls) != 5 || slices.ContainsFunc(o.calls, func(c engines.ToolCall) bool { return !c.Failed || !json.Valid(c.Arguments) }) {
			r.Errorf("got %+v", o)
		}
	})
}

func TestCallInAReplyThatIsCutShortIsNotRun(t *testing.T) {
	each(t, apis, func(r *rig) {
		r.provider.Script(step{Tool: "read", Input: args{"path": "one"}, End: enginetest.Limit})
		o := r.try(r.withTools(words("hi")))
		r.fails(o.err, engines.Incomplete)
		if len(o.calls) > 0 {
			r.Errorf("it ran %+v", o.calls)
		}
	})
}

func TestWordsBeforeACallAreNoAnswer(t *testing.T) {
	each(t, apis, func(r *rig) {
		look := step{Text: "Let me look.", Tool: "read", Input: args{"path": "one"}}
		r.provider.Script(look, step{Thinking: "Hm."})
		req := r.withTools(words("hi"))
		r.has(r.fails(r.try(req).err, engines.Failed).Message, "empty")
		req.Schema = json.RawMessage(verdict)
		r.provider.Script(look, step{Text: "{}"})
		if o := r.try(req); o.reply != "{}" {
			r.Errorf("got %+v", o)
		}
	})
}

func TestModelThatNeverStopsCalling(t *testing.T) {
	each(t, toolUsers, func(r *rig) {
		again := r.calls("read", args{"path": "all"})
		again.Always = true
		r.provider.Script(again)
		o := r.try(r.withTools(words("hi")))
		r.fails(o.err, engines.Incomplete)
		r.has(r.provider.Last().Results(), "No more tools can be called")
		read := 0
		for _, c := range o.calls {
			read += len(c.Result)
		}
		if n := len(r.provider.Requests()); o.ended.StopReason != "tool_limit" || n > 25 || read > 401_000 {
			r.Errorf("it ended by %q after %d requests and %d bytes", o.ended.StopReason, n, read)
		}
		r.leavesNoProcess()
	})
}

func TestModelAnswersAtTheLimitOnRounds(t *testing.T) {
	forbids := map[string][]string{
		"anthropic": {"tool_choice.type", `"none"`}, "gemini": {"toolConfig.functionCallingConfig.mode", `"NONE"`}, "ollama": {"tools", ""},
		"openai": {"tool_choice", `"none"`}, "openrouter": {"tool_choice", `"none"`},
	}
	each(t, apis, func(r *rig) {
		r.provider.Script(slices.Repeat([]step{r.calls("read", args{"path": "one"})}, 12)...)
		o := r.try(r.withTools(words("hi")))
		r.must(o.err)
		r.has(o.notices, "limit on tools")
		r.sent(forbids[r.Engine]...)
	})
}

func TestResultsStayWithinTheContext(t *testing.T) {
	each(t, apis, func(r *rig) {
		r.Model = enginetest.Small
		all := call("read", args{"path": "all"})
		r.provider.Script(together(all, all, all), together(all))
		o := r.try(r.withTools(words(strings.Repeat("word ", 2000))))
		r.must(o.err)
		for _, req := range r.provider.Requests() {
			if req.Refused != "" {
				r.Errorf("a request was refused: %s", req.Refused)
			}
		}
		if slices.ContainsFunc(o.calls[:3], func(c engines.ToolCall) bool { return c.Failed || len(c.Result) < 2000 }) {
			r.Error("the parallel calls did not share the room")
		}
	})
}

func TestResultsThatOverflowAreTakenBack(t *testing.T) {
	each(t, apis, func(r *rig) {
		r.provider.Script(r.calls("read", args{"path": "one"}), r.calls("read", args{"path": "two"}), step{Status: 400, Message: "prompt is too long"})
		o := r.try(r.withTools(words("hi")))
		r.must(o.err)
		r.has(o.notices, "did not fit")
		r.has(r.provider.Last().Results(), "text of one", "does not fit in your context")
		r.lacks(r.provider.Last().Results(), "text of two")
	})
}

func TestResultWithAPicture(t *testing.T) {
	each(t, append(slices.Clone(apis), realClaude), func(r *rig) {
		req := r.withTools(words("hi"))
		r.provider.Script(r.calls("read", args{"path": "chart"}))
		r.must(r.try(req).err)
		r.has(r.provider.Last().String(), "picture: image/png 33x22", "a chart")

		req.Model.Capabilities.Images = false
		r.provider.Script(r.calls("read", args{"path": "chart"}))
		r.must(r.try(req).err)
		r.has(r.provider.Last().Results(), "can't be shown")
		r.lacks(r.provider.Last().String(), "picture:")
	})
}

func TestCancelInMidLoop(t *testing.T) {
	each(t, toolUsers, func(r *rig) {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		req := r.request(words("hi"))
		req.Tools = []engines.Tool{tool("read", func(ctx context.Context, _ gjson.Result, _ int) (engines.Message, error) {
			cancel()
			<-ctx.Done()
			return engines.Message{}, ctx.Err()
		})}
		r.provider.Script(r.calls("read", args{}))
		o := r.run(ctx, req, func() {})
		if !errors.Is(o.err, context.Canceled) || o.ended.StopReason != "canceled" || len(o.calls) != 1 || !r.Real && len(r.provider.Requests()) != 1 {
			r.Errorf("got %+v after %d requests", o, len(r.provider.Requests()))
		}
		r.leavesNoProcess()
	})
}

func TestServerThatRefusesToolsGetsTheTurnWithoutThem(t *testing.T) {
	each(t, apis, func(r *rig) {
		for _, refusal := range []step{
			{Status: 400, Message: "model does not support tools"}, {Status: 422, Message: "Extra inputs are not permitted"},
			{Status: 500, Message: "tools param requires --jinja flag"}, {Status: 404, Message: "No endpoints found that support tool use"},
		} {
			r.provider.Script(refusal)
			o := r.try(r.withTools(words("hi")))
			if o.err != nil || !strings.Contains(o.notices, "refused the tools") || len(r.provider.Last().Tools) > 0 {
				r.Errorf("%s: got %+v: %v", refusal.Message, o, o.err)
			}
		}
		// A refusal that has another cause is not blamed on the tools.
		r.provider.Script(step{Status: 400, Always: true})
		o := r.try(r.withTools(words("hi")))
		r.fails(o.err, engines.Rejected)
		r.lacks(o.notices, "tools")

		req := r.withTools(words("hi"))
		req.Model.Capabilities.Tools = false
		r.provider.Script()
		if o := r.try(req); o.err != nil || len(r.provider.Last().Tools) > 0 {
			r.Errorf("a model without tools was offered %q: %v", r.provider.Last().Tools, o.err)
		}
	})
}

func TestMockUsesTheTools(t *testing.T) {
	each(t, []target{{Engine: "mock"}}, func(r *rig) {
		o := r.try(r.withTools(attached("a.txt", "cut", "net pay")))
		r.must(o.err)
		r.has(o.reply, "`search` gave 21 characters", "`read` gave")
		if len(o.calls) != 2 || o.calls[1].Result != "the text of a.txt#1" {
			r.Errorf("the calls are %+v", o.calls)
		}
	})
}
