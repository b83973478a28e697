package openai

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/limits"
	"conch.example/conch.git/pkg/engines/internal/turn"
	"conch.example/conch.git/pkg/engines/internal/wire"
)

// responsesPost writes a request to the Responses API.
func responsesPost(c *wire.Conversation) (wire.Post, error) {
	// Without store: false, OpenAI keeps the chat for 30 days or more.
	body := wire.Object{"model": c.Model.ID, "stream": true, "store": false, "input": responsesInput(c)}
	wire.Set(body, "instructions", c.System)
	wire.Set(body, "max_output_tokens", c.MaxOutput)
	if len(c.Schema) > 0 {
		format := schemaFormat(c)
		format["type"] = "json_schema"
		body["text"] = wire.Object{"format": format}
	}
	reasons := limits.Of(c.Model.ID).Reasons || c.Effort != ""
	reasoning := wire.Object{}
	wire.Set(reasoning, "effort", c.Effort)
	if _, own := c.Options["reasoning"]; reasons && !own && c.Effort != "none" && !c.Refused[wire.ThinkingSummary] {
		reasoning["summary"] = "auto"
	}
	if len(reasoning) > 0 {
		body["reasoning"] = reasoning
	}
	var tools []wire.Object
	for _, t := range c.Tools {
		// Strict tools, the default here, can have no optional argument.
		tools = append(tools, wire.Object{"type": "function", "name": t.Name, "description": t.Description, "parameters": t.Schema, "strict": false})
	}
	if len(tools) > 0 {
		body["tools"] = tools
		if c.MustAnswer {
			body["tool_choice"] = "none"
		}
		// As nothing is stored, the thinking before a call must come back in the next request.
		if reasons {
			body["include"] = []string{"reasoning.encrypted_content"}
		}
	}
	err := c.AddOptions(func(key string) (wire.Object, string) { return body, key })
	return wire.Post{Path: "responses", Body: body, Read: new(responsesReader).read}, err
}

func responsesInput(c *wire.Conversation) []any {
	var input []any
	for _, m := range c.Messages {
		switch {
		case turn.IsEmpty(m):
		case m.Role == engines.Assistant:
			// What a chat keeps of a reply is its answer, never its commentary alone.
			message := wire.Object{"role": m.Role, "content": m.Text}
			if limits.Of(c.Model.ID).Reasons && !c.Refused[wire.PhaseField] {
				message["phase"] = "final_answer"
			}
			input = append(input, message)
		default:
			input = append(input, wire.Object{"role": m.Role, "content": responsesParts(m, c.Encode)})
		}
	}
	for _, round := range c.Rounds {
		input = append(input, round.Echo...)
		for _, call := range round.Calls {
			var output any = call.Result.Text
			if len(call.Result.Pictures) > 0 {
				output = responsesParts(call.Result, c.Encode)
			}
			input = append(input, wire.Object{"type": "function_call_output", "call_id": call.ID, "output": output})
		}
	}
	return input
}

func responsesParts(m engines.Message, encode wire.Encoding) []wire.Object {
	var parts []wire.Object
	for _, f := range m.Pictures {
		parts = append(parts, wire.Object{"type": "input_image", "image_url": encode.DataURL(f), "detail": "auto"})
	}
	for _, f := range m.PDFs {
		part := pdfFields(f, encode)
		part["type"] = "input_file"
		parts = append(parts, part)
	}
	if text := m.Prompt(); !wire.Blank(text) {
		parts = append(parts, wire.Object{"type": "input_text", "text": text})
	}
	return parts
}

type responsesReader struct {
	streamed bool   // the current message has come in pieces
	gap      string // goes before the next message's text
	refused  bool
}

func (b *responsesReader) read(r *wire.Reply, event gjson.Result) (last bool) {
	switch kind := event.Get("type").Str; kind {
	case "response.output_text.delta", "response.refusal.delta":
		b.say(r, event.Get("delta").Str)
		b.streamed = true
		b.refused = b.refused || kind == "response.refusal.delta"
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		r.Think(event.Get("delta").Str)
	case "response.reasoning_summary_part.done":
		r.Think("\n\n")
	case "response.output_item.done":
		b.readItem(r, event.Get("item"))
	case "response.completed", "response.incomplete", "response.failed":
		b.readEnd(r, kind, event.Get("response"))
		return true
	}
	return false
}

func (b *responsesReader) say(r *wire.Reply, text string) {
	if text != "" {
		r.Say(b.gap + text)
		b.gap = ""
	}
}

// readItem takes a finished item, and keeps what must go back with the results
// of calls. Ids stay out of that: they name items that were not stored.
func (b *responsesReader) readItem(r *wire.Reply, item gjson.Result) {
	switch item.Get("type").Str {
	case "reasoning":
		if item.Get("encrypted_content").Str != "" {
			r.Echo = append(r.Echo, json.RawMessage(item.Raw))
		}
	case "function_call":
		call := r.AddCall(item.Get("call_id").Str, item.Get("name").Str, item.Get("arguments").Str)
		r.Echo = append(r.Echo, wire.Object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": string(call.Input())})
	case "message":
		text := ""
		for _, part := range item.Get("content").Array() {
			text += part.Get("text").Str + part.Get("refusal").Str
			b.refused = b.refused || part.Get("type").Str == "refusal"
		}
		if !b.streamed {
			b.say(r, text)
		}
		b.streamed = false
		if text != "" {
			b.gap = "\n\n"
			message := wire.Object{"role": "assistant", "content": text}
			wire.Set(message, "phase", item.Get("phase").Str)
			r.Echo = append(r.Echo, message)
		}
	}
}

func (b *responsesReader) readEnd(r *wire.Reply, kind string, response gjson.Result) {
	r.Usage = engines.Usage{
		Input:  int(response.Get("usage.input_tokens").Int()),
		Cached: int(response.Get("usage.input_tokens_details.cached_tokens").Int()),
		Output: int(response.Get("usage.output_tokens").Int()),
	}
	status := cmp.Or(response.Get("status").Str, kind[len("response."):])
	switch reason := response.Get("incomplete_details.reason").Str; {
	case b.refused:
		r.StopReason = turn.Refusal
	case kind == "response.completed" && status == "completed":
		r.StopReason = turn.Complete
	case reason == "max_output_tokens":
		r.StopReason = turn.Length
	default:
		r.StopReason = cmp.Or(reason, status)
	}
}
