package wire

import (
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/turn"
)

// Optional is a part of a request that some servers refuse, and that a turn can do without.
type Optional int

// The optional parts, in the order in which they are given up.
const (
	ChatEndpoint    Optional = iota // some models have only the Responses API
	UsageField                      // stream_options, which asks for the usage
	CacheField                      // a cache_control at the top
	MaxTokensField                  // its older name, or a value from the table of limits
	PhaseField                      // of an earlier reply, which only newer models have
	ThinkingOff                     // which one Claude model has under another name
	ThinkingSummary                 // which OpenAI gives only to verified organisations
	StrictSchema                    // which OpenAI allows only for a subset of JSON Schema
	schemaField                     // without it, the system prompt asks for the schema
)

// phrases returns the words by which a server refuses the part.
func (o Optional) phrases() []string {
	switch o {
	case ChatEndpoint:
		return []string{"v1/responses", "responses api"}
	case UsageField:
		return []string{"stream_options", "include_usage"}
	case CacheField:
		return []string{"cache_control"}
	case MaxTokensField:
		return []string{"max_tokens"}
	case PhaseField:
		return []string{"phase"}
	case ThinkingOff:
		return []string{"between_tools"}
	case ThinkingSummary:
		return []string{"summar", "thinking", "thought", "reasoning"}
	}
	return []string{"schema", "response_format", "output_config.format", "output format", "json mode", "grammar", "samplers"}
}

// isRefusal reports whether the server would not take the request as it is.
func (f *failure) isRefusal() bool {
	return f.status == http.StatusBadRequest || f.status == http.StatusNotFound || f.status == http.StatusUnprocessableEntity
}

// dropOptional gives up a part that a refusal names, and reports whether that
// changes the request.
func (c *Conversation) dropOptional(dialect Dialect, f *failure) bool {
	if !f.isRefusal() {
		return false
	}
	before := c.outline(dialect)
	for part := ChatEndpoint; part <= schemaField; part++ {
		if c.Refused[part] || !turn.Mentions(f.cause.Message, part.phrases()...) {
			continue
		}
		c.Refused[part] = len(c.Schema) > 0 || part != schemaField
		if part == schemaField {
			c.Settings = turn.SchemaInPrompt(c.Settings)
		}
		if !reflect.DeepEqual(before, c.outline(dialect)) {
			return true
		}
	}
	return false
}

// outline returns the request's body without the bytes of its files.
func (c *Conversation) outline(dialect Dialect) Object {
	elided := *c
	elided.Encode = Elided
	post, _ := dialect(&elided) // One that fails has no body, and fails again when it is sent.
	return post.Body
}

// refusedSetting returns the JSON name of the person's setting that a refusal names, or "".
func (c *Conversation) refusedSetting(f *failure) string {
	if !f.isRefusal() || f.cause.Code != engines.Rejected {
		return ""
	}
	// APIs spell one name as top_p or topP.
	plain := func(s string) string { return strings.ReplaceAll(strings.ToLower(s), "_", "") }
	said := plain(f.cause.Message)
	switch {
	case slices.ContainsFunc(slices.Collect(maps.Keys(c.Options)), func(key string) bool { return strings.Contains(said, plain(key)) }):
		return "options"
	case c.Effort != "" && turn.Mentions(said, "effort", "think", "reasoning") && !turn.Mentions(said, "tool"):
		return "effort"
	case c.MaxOutput > 0 && turn.Mentions(said, "maxtokens", "maxoutputtokens", "maxcompletiontokens"):
		return "maxOutput"
	}
	return ""
}

// dropTools takes the tools out of a first request that was refused. Servers
// word that in too many ways to list, and llama-server even answers 500.
func (c *Conversation) dropTools(f *failure) bool {
	refused := f.cause.Code == engines.Rejected && f.status != 0 ||
		f.cause.Code == engines.Failed && turn.Mentions(f.cause.Message, "tool", "function call")
	if !refused || len(c.Tools) == 0 || len(c.Rounds) > 0 {
		return false
	}
	c.Tools = nil
	c.notices = append(c.notices, "The server refused the tools, so the model answers from what was sent, without them.")
	return true
}

// dropResults takes out the latest results if they have overflowed the context.
// Earlier ones stay, as signed thinking is bound to all that came before it.
func (c *Conversation) dropResults(f *failure) bool {
	const dropped = "Error: the result does not fit in your context."
	overflowed := f.cause.Code == engines.TooLong || f.cause.Code == engines.TooManyPictures
	if !overflowed || len(c.Rounds) == 0 {
		return false
	}
	calls := c.Rounds[len(c.Rounds)-1].Calls
	if strings.HasPrefix(calls[0].Result.Text, dropped) {
		return false
	}
	for _, call := range calls {
		call.Result, call.Failed = engines.Message{Text: dropped}, true
	}
	c.notices = nil
	c.endCalls("The last tool results did not fit in the model's context, so it answers without them.")
	return true
}
