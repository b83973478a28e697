package anthropic

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/turn"
	"conch.example/conch.git/pkg/engines/internal/wire"
)

// Efforts returns the levels that the API's effort has.
func Efforts() []string { return []string{"low", "medium", "high", "xhigh", "max"} }

type dialect struct{ getenv func(string) string }

func (d dialect) post(c *wire.Conversation) (wire.Post, error) {
	if err := c.CheckSettings(append([]string{"none"}, Efforts()...)...); err != nil {
		return wire.Post{}, err
	}
	body := wire.Object{"model": c.Model.ID, "max_tokens": maxTokens(c), "stream": true, "messages": messages(c)}
	if !wire.Blank(c.System) {
		body["system"] = c.System
	}
	// The mark stands here and not on the last block, which would change a turn later.
	if Caches(c.Request, d.getenv) && !c.Refused[wire.CacheField] {
		body["cache_control"] = CacheMark()
	}
	output := wire.Object{}
	if len(c.Schema) > 0 {
		output["format"] = wire.Object{"type": "json_schema", "schema": c.Schema}
	}
	switch c.Effort {
	case "":
	case "none":
		body["thinking"] = wire.Object{"type": "disabled"}
		if c.Refused[wire.ThinkingOff] {
			body["thinking"] = wire.Object{"type": "between_tools"}
		}
	default:
		output["effort"] = c.Effort
		if !c.Refused[wire.ThinkingSummary] {
			body["thinking"] = wire.Object{"type": "adaptive", "display": "summarized"}
		}
	}
	if len(output) > 0 {
		body["output_config"] = output
	}
	var tools []wire.Object
	for _, t := range c.Tools {
		tools = append(tools, wire.Object{"name": t.Name, "description": t.Description, "input_schema": t.Schema})
	}
	if len(tools) > 0 {
		body["tools"] = tools
		if c.MustAnswer {
			body["tool_choice"] = wire.Object{"type": "none"}
		}
	}
	err := c.AddOptions(func(key string) (wire.Object, string) {
		if key == "stop" {
			return body, "stop_sequences"
		}
		return body, key
	})
	return wire.Post{Path: "v1/messages", Body: body, Read: new(reader).read}, err
}

// maxTokens asks for the model's longest reply, since thinking counts against it.
func maxTokens(c *wire.Conversation) int {
	const unknown, least = 32_000, 8192
	longest := cmp.Or(c.Model.ReplyTokens, unknown)
	switch {
	case c.MaxOutput > 0:
		return c.MaxOutput
	case c.Refused[wire.MaxTokensField]:
		return min(longest, least)
	}
	// Some models refuse a limit that passes what the prompt leaves of the context.
	left := c.Model.Capabilities.ContextTokens - int(turn.Cost(c.Request).Tokens)
	return min(longest, max(left, least))
}

func messages(c *wire.Conversation) []wire.Object {
	var list []wire.Object
	for _, m := range c.Messages {
		if blocks := Blocks(m, c.Encode); len(blocks) > 0 {
			list = append(list, wire.Object{"role": m.Role, "content": blocks})
		}
	}
	for _, round := range c.Rounds {
		var results []wire.Object
		for _, call := range round.Calls {
			content := Blocks(call.Result, c.Encode)
			result := wire.Object{"type": "tool_result", "tool_use_id": call.ID, "content": content}
			wire.Set(result, "is_error", call.Failed)
			results = append(results, result)
		}
		list = append(list, wire.Object{"role": "assistant", "content": round.Echo}, wire.Object{"role": "user", "content": results})
	}
	return list
}

// reader puts a reply's blocks together, since they go back as they came. The
// API sends one block at a time.
type reader struct {
	start           gjson.Result // the block as it began
	text, signature strings.Builder
	call            *wire.Call
}

func (b *reader) read(r *wire.Reply, event gjson.Result) (last bool) {
	switch event.Get("type").Str {
	case "message_start":
		r.Usage = Usage(event.Get("message.usage"))
	case "content_block_start":
		*b = reader{start: event.Get("content_block")}
		if b.start.Get("type").Str == "tool_use" {
			b.call = r.AddCall(b.start.Get("id").Str, b.start.Get("name").Str, "")
		}
		b.add(r, b.start)
	case "content_block_delta":
		b.add(r, event.Get("delta"))
	case "content_block_stop":
		b.finish(r)
	case "message_delta":
		// The counts are totals, and the input's may be left out here.
		usage := Usage(event.Get("usage"))
		r.Usage = engines.Usage{Input: max(r.Usage.Input, usage.Input), Cached: max(r.Usage.Cached, usage.Cached), Output: max(r.Usage.Output, usage.Output)}
		r.StopReason = cmp.Or(StopReason(event.Get("delta.stop_reason").Str), r.StopReason)
		r.Detail = cmp.Or(event.Get("delta.stop_details.explanation").Str, r.Detail)
	case "message_stop":
		return true
	}
	return false
}

func (b *reader) add(r *wire.Reply, delta gjson.Result) {
	text, thinking := delta.Get("text").Str, delta.Get("thinking").Str
	r.Say(text)
	r.Think(thinking)
	b.text.WriteString(text + thinking)
	b.signature.WriteString(delta.Get("signature").Str)
	if b.call != nil {
		b.call.Arguments.WriteString(delta.Get("partial_json").Str)
	}
}

func (b *reader) finish(r *wire.Reply) {
	switch kind := b.start.Get("type").Str; kind {
	case "text":
		if !wire.Blank(b.text.String()) {
			r.Echo = append(r.Echo, wire.Object{"type": kind, "text": b.text.String()})
		}
	case "thinking":
		r.Echo = append(r.Echo, wire.Object{"type": kind, "thinking": b.text.String(), "signature": b.signature.String()})
	case "redacted_thinking":
		r.Echo = append(r.Echo, wire.Object{"type": kind, "data": b.start.Get("data").Str})
	case "tool_use":
		// Some gateways give the arguments whole, at the block's start.
		if b.call.Arguments.Len() == 0 {
			b.call.Arguments.WriteString(b.start.Get("input").Raw)
		}
		r.Echo = append(r.Echo, wire.Object{"type": kind, "id": b.call.ID, "name": b.call.Name, "input": b.call.Input()})
	}
}
