package gemini

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/limits"
	"conch.example/conch.git/pkg/engines/internal/turn"
	"conch.example/conch.git/pkg/engines/internal/wire"
)

func post(c *wire.Conversation) (wire.Post, error) {
	thinking, err := thinkingConfig(c)
	if err != nil {
		return wire.Post{}, err
	}
	body, config := wire.Object{"contents": contents(c)}, wire.Object{}
	if !wire.Blank(c.System) {
		body["systemInstruction"] = wire.Object{"parts": []wire.Object{{"text": c.System}}}
	}
	wire.Set(config, "maxOutputTokens", c.MaxOutput)
	if len(c.Schema) > 0 {
		config["responseMimeType"], config["responseJsonSchema"] = "application/json", c.Schema
	}
	if len(thinking) > 0 {
		config["thinkingConfig"] = thinking
	}
	var functions []wire.Object
	for _, t := range c.Tools {
		functions = append(functions, wire.Object{"name": t.Name, "description": t.Description, "parametersJsonSchema": t.Schema})
	}
	if len(functions) > 0 {
		body["tools"] = []wire.Object{{"functionDeclarations": functions}}
		if c.MustAnswer {
			body["toolConfig"] = wire.Object{"functionCallingConfig": wire.Object{"mode": "NONE"}}
		}
	}
	err = c.AddOptions(func(key string) (wire.Object, string) {
		switch name := camelCase(key); name {
		case "stop":
			return config, "stopSequences"
		case "safetySettings", "serviceTier":
			return body, name
		default:
			return config, name
		}
	})
	if len(config) > 0 {
		body["generationConfig"] = config
	}
	return wire.Post{Path: modelsPath + "/" + url.PathEscape(c.Model.ID) + ":streamGenerateContent?alt=sse", Body: body, Read: read}, err
}

// thinkingConfig gives the effort as a level or, to Gemini 2, as a number of tokens.
func thinkingConfig(c *wire.Conversation) (wire.Object, error) {
	config := wire.Object{}
	if limits.Of(c.Model.ID).Reasons && c.Effort != "none" && !c.Refused[wire.ThinkingSummary] {
		config["includeThoughts"] = true
	}
	if !strings.HasPrefix(c.Model.ID, "gemini-2") {
		wire.Set(config, "thinkingLevel", strings.ToUpper(c.Effort))
		return config, c.CheckSettings("minimal", "low", "medium", "high")
	}
	if c.Effort != "" {
		config["thinkingBudget"] = map[string]int{"minimal": 512, "low": 1024, "medium": 8192, "high": 24_576}[c.Effort]
	}
	return config, c.CheckSettings("none", "minimal", "low", "medium", "high")
}

// camelCase spells a name such as top_p as this API does.
func camelCase(key string) string {
	words := strings.Split(key, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

func contents(c *wire.Conversation) []wire.Object {
	var list []wire.Object
	for _, m := range wire.Alternate(c.Messages) {
		role := "user"
		if m.Role == engines.Assistant {
			role = "model"
		}
		parts := fileParts(slices.Concat(m.Pictures, m.PDFs, m.Media), c.Encode)
		if !wire.Blank(m.Text) {
			parts = append(parts, wire.Object{"text": m.Text})
		}
		list = append(list, wire.Object{"role": role, "parts": parts})
	}
	for _, round := range c.Rounds {
		var results []wire.Object
		for _, call := range round.Calls {
			key := "output"
			if call.Failed {
				key = "error"
			}
			response := wire.Object{"name": call.Name, "response": wire.Object{key: call.Result.Text}}
			wire.Set(response, "id", call.ID)
			results = append(results, wire.Object{"functionResponse": response})
		}
		results = append(results, fileParts(round.Pictures().Pictures, c.Encode)...)
		list = append(list, wire.Object{"role": "model", "parts": round.Echo}, wire.Object{"role": "user", "parts": results})
	}
	return list
}

func fileParts(files []engines.File, encode wire.Encoding) []wire.Object {
	var parts []wire.Object
	for _, f := range files {
		parts = append(parts, wire.Object{"inlineData": wire.Object{"mimeType": cmp.Or(mediaTypes()[f.Type], f.Type), "data": encode(f)}})
	}
	return parts
}

// read takes one partial response. The stream has no last event: it just ends.
func read(r *wire.Reply, event gjson.Result) (last bool) {
	if usage := event.Get("usageMetadata"); usage.IsObject() {
		r.Usage = engines.Usage{
			Input:  int(usage.Get("promptTokenCount").Int()),
			Cached: int(usage.Get("cachedContentTokenCount").Int()),
			Output: int(usage.Get("candidatesTokenCount").Int() + usage.Get("thoughtsTokenCount").Int()),
		}
	}
	if blocked := event.Get("promptFeedback.blockReason").Str; blocked != "" {
		r.StopReason, r.Detail = turn.ContentFilter, "the prompt was blocked as "+blocked
		return true
	}
	candidate := event.Get("candidates.0")
	for _, part := range candidate.Get("content.parts").Array() {
		readPart(r, part)
	}
	if reason := candidate.Get("finishReason").Str; reason != "" {
		r.StopReason, r.Detail = stopReason(reason), candidate.Get("finishMessage").Str
		if r.StopReason == turn.ContentFilter {
			r.Detail = strings.TrimSpace(reason + " " + r.Detail)
		}
	}
	return false
}

func readPart(r *wire.Reply, part gjson.Result) {
	text, call := part.Get("text").Str, part.Get("functionCall")
	isThought := part.Get("thought").Bool()
	switch {
	case call.IsObject():
		r.AddCall(call.Get("id").Str, call.Get("name").Str, call.Get("args").Raw)
	case isThought:
		r.Think(text)
	default:
		r.Say(text)
	}
	// A part with a signature must go back exactly as it came.
	if call.IsObject() || part.Get("thoughtSignature").Exists() || text != "" && !isThought {
		r.Echo = append(r.Echo, json.RawMessage(part.Raw))
	}
}

func stopReason(reason string) string {
	switch reason {
	case "STOP":
		return turn.Complete
	case "MAX_TOKENS":
		return turn.Length
	case "SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII":
		return turn.ContentFilter
	}
	return reason
}
