package ollama

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/turn"
	"conch.example/conch.git/pkg/engines/internal/wire"
)

// knownOptions are those that Ollama acts on. It ignores any other silently.
const knownOptions = `num_ctx num_batch num_gpu main_gpu use_mmap num_thread num_keep seed num_predict top_k top_p min_p
	typical_p repeat_last_n temperature repeat_penalty presence_penalty frequency_penalty stop`

func post(c *wire.Conversation) (wire.Post, error) {
	if err := c.CheckSettings("none", "low", "medium", "high"); err != nil {
		return wire.Post{}, err
	}
	options := wire.Object{}
	// The same size every turn keeps the model loaded, and the prompt in its cache.
	wire.Set(options, "num_ctx", c.Model.Capabilities.ContextTokens)
	wire.Set(options, "num_predict", c.MaxOutput)
	// Unless truncate and shift are sent as false, Ollama drops the start of a
	// prompt that doesn't fit, or that the reply outgrows.
	body := wire.Object{"model": c.Model.ID, "truncate": false, "shift": false, "options": options, "messages": messages(c)}
	if len(c.Schema) > 0 {
		body["format"] = c.Schema
	}
	wire.Set(body, "think", c.Effort)
	if c.Effort == "none" {
		body["think"] = false
	}
	// Ollama has no way to forbid a call but to offer no tool.
	if len(c.Tools) > 0 && !c.MustAnswer {
		body["tools"] = wire.FunctionTools(c.Tools)
	}
	err := c.AddOptions(func(key string) (wire.Object, string) {
		switch {
		case key == "keep_alive":
			return body, key
		case slices.Contains(strings.Fields(knownOptions), key):
			return options, key
		}
		return nil, ""
	})
	return wire.Post{Path: "api/chat", Body: body, Read: new(reader).read}, err
}

func messages(c *wire.Conversation) []wire.Object {
	var list []wire.Object
	add := func(m engines.Message) {
		if turn.IsEmpty(m) {
			return
		}
		message := wire.Object{"role": m.Role, "content": m.Prompt()}
		var images []string
		for _, f := range m.Pictures {
			images = append(images, c.Encode(f))
		}
		if images != nil {
			message["images"] = images
		}
		list = append(list, message)
	}
	add(engines.Message{Role: "system", Text: c.System})
	for _, m := range c.Messages {
		add(m)
	}
	for _, round := range c.Rounds {
		var calls, results []wire.Object
		for _, call := range round.Calls {
			calls = append(calls, wire.Object{"function": wire.Object{"name": call.Name, "arguments": call.Input()}})
			results = append(results, wire.Object{"role": "tool", "tool_name": call.Name, "content": call.Result.Text})
		}
		reply := wire.Object{"role": "assistant", "content": round.Text(), "tool_calls": calls}
		if len(round.Echo) > 0 {
			reply["thinking"] = round.Echo[0]
		}
		list = append(append(list, reply), results...)
		add(round.Pictures())
	}
	return list
}

type reader struct{ thinking strings.Builder }

func (b *reader) read(r *wire.Reply, event gjson.Result) (last bool) {
	message := event.Get("message")
	thinking := message.Get("thinking").Str
	b.thinking.WriteString(thinking)
	r.Think(thinking)
	r.SayAfterThinking(message.Get("content").Str)
	for _, call := range message.Get("tool_calls").Array() {
		r.AddCall("", call.Get("function.name").Str, call.Get("function.arguments").Raw)
	}
	if !event.Get("done").Bool() {
		return false
	}
	if b.thinking.Len() > 0 {
		r.Echo = []any{b.thinking.String()}
	}
	// Ollama's words for a whole reply and for one at its limit are Conch's own.
	r.StopReason = event.Get("done_reason").Str
	r.Usage = engines.Usage{Input: int(event.Get("prompt_eval_count").Int()), Output: int(event.Get("eval_count").Int())}
	return true
}
