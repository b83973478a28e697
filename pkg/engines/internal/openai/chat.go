package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/anthropic"
	"conch.example/conch.git/pkg/engines/internal/turn"
	"conch.example/conch.git/pkg/engines/internal/wire"
)

// chatPost writes a request to the Chat Completions API.
func (e *engine) chatPost(c *wire.Conversation) (wire.Post, error) {
	body := wire.Object{"model": c.Model.ID, "stream": true, "messages": chatMessages(c)}
	if !c.Refused[wire.UsageField] {
		body["stream_options"] = wire.Object{"include_usage": true}
	}
	// Many servers ignore the newer name, and OpenAI's models that reason refuse the older.
	if c.Refused[wire.MaxTokensField] {
		wire.Set(body, "max_completion_tokens", c.MaxOutput)
	} else {
		wire.Set(body, "max_tokens", c.MaxOutput)
	}
	wire.Set(body, "reasoning_effort", c.Effort)
	if len(c.Schema) > 0 {
		body["response_format"] = wire.Object{"type": "json_schema", "json_schema": schemaFormat(c)}
	}
	if len(c.Tools) > 0 {
		body["tools"] = wire.FunctionTools(c.Tools)
		if c.MustAnswer {
			body["tool_choice"] = "none"
		}
	}
	if e.router {
		e.addRouterFields(c, body)
	}
	err := c.AddOptions(func(key string) (wire.Object, string) { return body, key })
	reader := &chatReader{round: len(c.Rounds), calls: map[int64]*wire.Call{}}
	return wire.Post{Path: "chat/completions", Body: body, Read: reader.read}, err
}

func (e *engine) addRouterFields(c *wire.Conversation, body wire.Object) {
	// By default, the middle of a prompt to a small model is dropped without a word.
	plugins := []wire.Object{{"id": "context-compression", "enabled": false}}
	if slices.ContainsFunc(c.Messages, func(m engines.Message) bool { return len(m.PDFs) > 0 }) {
		// By default, a PDF goes through paid OCR.
		plugins = append(plugins, wire.Object{"id": "file-parser", "pdf": wire.Object{"engine": "native"}})
	}
	body["plugins"] = plugins
	// By default, a setting that the model's host lacks is ignored.
	if _, own := c.Options["provider"]; !own && (c.Effort != "" || len(c.Options) > 0) {
		body["provider"] = wire.Object{"require_parameters": true}
	}
	// Anthropic's models cache a prompt only when asked to.
	isClaude := strings.HasPrefix(strings.TrimPrefix(c.Model.ID, "~"), "anthropic/")
	if isClaude && anthropic.Caches(c.Request, e.Getenv) && !c.Refused[wire.CacheField] {
		body["cache_control"] = anthropic.CacheMark()
	}
}

func chatMessages(c *wire.Conversation) []wire.Object {
	var list []wire.Object
	if !wire.Blank(c.System) {
		list = append(list, wire.Object{"role": "system", "content": c.System})
	}
	for _, m := range wire.Alternate(c.Messages) {
		list = append(list, chatMessage(m, c.Encode))
	}
	for _, round := range c.Rounds {
		var calls, results []wire.Object
		for _, call := range round.Calls {
			made := wire.Object{"id": call.ID, "type": "function", "function": wire.Object{"name": call.Name, "arguments": string(call.Input())}}
			if call.Extra != nil {
				made["extra_content"] = call.Extra
			}
			calls = append(calls, made)
			results = append(results, wire.Object{"role": "tool", "tool_call_id": call.ID, "content": call.Result.Text})
		}
		reply := wire.Object{"role": "assistant", "content": round.Text(), "tool_calls": calls}
		for _, echo := range round.Echo {
			echo.(*chatReasoning).addTo(reply)
		}
		list = append(append(list, reply), results...)
		if pictures := round.Pictures(); !turn.IsEmpty(pictures) {
			list = append(list, chatMessage(pictures, c.Encode))
		}
	}
	return list
}

func chatMessage(m engines.Message, encode wire.Encoding) wire.Object {
	// A plain string is the one form that every server takes.
	if len(m.Pictures)+len(m.PDFs) == 0 {
		return wire.Object{"role": m.Role, "content": m.Text}
	}
	var parts []wire.Object
	if m.Text != "" {
		parts = append(parts, wire.Object{"type": "text", "text": m.Text})
	}
	for _, f := range m.Pictures {
		parts = append(parts, wire.Object{"type": "image_url", "image_url": wire.Object{"url": encode.DataURL(f)}})
	}
	for _, f := range m.PDFs {
		parts = append(parts, wire.Object{"type": "file", "file": pdfFields(f, encode)})
	}
	return wire.Object{"role": m.Role, "content": parts}
}

// pdfFields returns the fields that carry a PDF in both APIs. OpenAI goes by the
// name's extension.
func pdfFields(f engines.File, encode wire.Encoding) wire.Object {
	f.Type = "application/pdf"
	return wire.Object{"filename": strings.TrimSuffix(path.Base(f.Name), ".pdf") + ".pdf", "file_data": encode.DataURL(f)}
}

// chatReasoning is the thinking that DeepSeek and OpenRouter want back with the
// results of the calls that followed it.
type chatReasoning struct {
	content strings.Builder
	details []gjson.Result // OpenRouter's, in pieces
}

func (t *chatReasoning) addTo(message wire.Object) {
	wire.Set(message, "reasoning_content", t.content.String())
	var joined []wire.Object
	var text strings.Builder
	for _, piece := range t.details {
		// The pieces of one text have the same type and index, and its signature comes last.
		kind := piece.Get("type").Str
		n := len(joined)
		if n == 0 || kind == "reasoning.encrypted" || joined[n-1]["type"] != kind || joined[n-1]["index"] != piece.Get("index").Value() {
			joined = append(joined, wire.Object{})
			text.Reset()
		}
		detail := joined[len(joined)-1]
		for key, value := range piece.Map() {
			switch {
			case key == "text" || key == "summary":
				text.WriteString(value.Str)
				detail[key] = text.String()
			case value.Type == gjson.Number || value.Str != "":
				detail[key] = value.Value()
			}
		}
	}
	if joined != nil {
		message["reasoning_details"] = joined
	}
}

type chatReader struct {
	round     int
	calls     map[int64]*wire.Call // by the index that their pieces carry
	reasoning chatReasoning
	refused   bool
}

func (b *chatReader) read(r *wire.Reply, event gjson.Result) (last bool) {
	for _, usage := range []gjson.Result{event.Get("usage"), event.Get("x_groq.usage")} {
		if usage.IsObject() {
			r.Usage = engines.Usage{
				Input:  int(usage.Get("prompt_tokens").Int()),
				Cached: int(usage.Get("prompt_tokens_details.cached_tokens").Int()),
				Output: int(usage.Get("completion_tokens").Int()),
			}
		}
	}
	choice := event.Get("choices.0")
	delta := choice.Get("delta")
	if !delta.IsObject() {
		delta = choice.Get("message") // from a server that doesn't stream
	}
	b.readText(r, delta)
	for _, piece := range delta.Get("tool_calls").Array() {
		b.readCall(r, piece)
	}
	if reason := choice.Get("finish_reason").Str; reason != "" && (r.StopReason == "" || r.StopReason == turn.Complete) {
		r.StopReason, r.Detail = chatStopReason(reason)
		r.Echo = []any{&b.reasoning}
		if b.refused {
			r.StopReason = turn.Refusal
		}
	}
	return false
}

func (b *chatReader) readText(r *wire.Reply, delta gjson.Result) {
	thinking := delta.Get("reasoning_content").Str
	b.reasoning.content.WriteString(thinking)
	b.reasoning.details = append(b.reasoning.details, delta.Get("reasoning_details").Array()...)
	r.Think(cmp.Or(thinking, delta.Get("reasoning").Str))

	content := delta.Get("content")
	r.SayAfterThinking(content.Str)
	// Mistral's models that reason give a list of parts.
	if content.IsArray() {
		for _, part := range content.Array() {
			for _, thought := range part.Get("thinking").Array() {
				r.Think(thought.Get("text").Str)
			}
			r.SayAfterThinking(part.Get("text").Str)
		}
	}
	if refusal := delta.Get("refusal").Str; refusal != "" {
		b.refused = true
		r.Say(refusal)
	}
}

// readCall adds a piece to its call. Some servers give no index, or the same
// one to every call, so a new id also starts a call, as does a name without one.
func (b *chatReader) readCall(r *wire.Reply, piece gjson.Result) {
	index, id, name := piece.Get("index").Int(), piece.Get("id").Str, piece.Get("function.name").Str
	call := b.calls[index]
	if call == nil || name != "" && (id != "" && id != call.ID || id == "" && json.Valid([]byte(call.Arguments.String()))) {
		call = r.AddCall(cmp.Or(id, fmt.Sprintf("call%02d%03d", b.round, len(r.Calls))), "", "")
		b.calls[index] = call
	}
	call.Name = cmp.Or(call.Name, name)
	if arguments := piece.Get("function.arguments"); arguments.IsObject() {
		call.Arguments.WriteString(arguments.Raw)
	} else {
		call.Arguments.WriteString(arguments.Str)
	}
	if extra := piece.Get("extra_content"); extra.IsObject() { // Gemini's signature
		call.Extra = json.RawMessage(extra.Raw)
	}
}

func chatStopReason(said string) (reason, detail string) {
	word, detail, _ := strings.Cut(said, ": ")
	switch strings.ToLower(word) {
	case "stop", "eos", "eos_token", "end_turn", "stop_sequence":
		return turn.Complete, ""
	case "tool_calls":
		return wire.CallsTools, ""
	case "length", "max_tokens", "model_length":
		return turn.Length, ""
	case "content_filter":
		return turn.ContentFilter, detail
	}
	return said, ""
}
