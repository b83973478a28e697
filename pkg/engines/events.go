package engines

import "encoding/json"

// Event is something that happened during a turn. Its kind says which fields are set.
type Event struct {
	Kind       EventKind
	Text       string
	Call       ToolCall
	Usage      Usage
	StopReason string
}

// EventKind says what an [Event] is.
type EventKind int

const (
	// Delta has the next piece of the reply in Text.
	Delta EventKind = iota
	// Replace has the whole reply so far in Text, where that differs from the
	// deltas, as when a broken stream was requested again.
	Replace
	// Notice has a sentence for the person in Text. It is no part of the reply.
	Notice
	// Thinking has the next piece of the model's thinking in Text. It is no
	// part of the reply, and belongs in no later request.
	Thinking
	// ToolCalled comes twice for each Call: before it runs, and then with its result.
	ToolCalled
	// Ended is the last event of a turn that the provider began to answer,
	// whether or not it failed. It has the Usage of all the turn's requests, and
	// a StopReason: "stop" for a complete reply, else "length", "refusal",
	// "content_filter", "tool_limit", "canceled", "error" or the provider's own word.
	Ended
)

// ToolCall is one call of a [Tool].
type ToolCall struct {
	// Number counts a turn's calls from 1.
	Number int    `json:"number"`
	Name   string `json:"name"`
	// Arguments is valid JSON: what the model wrote, or that as a string if it was not JSON.
	Arguments json.RawMessage `json:"arguments"`
	// Result is the text that the model got: the reason, if the call Failed.
	Result string `json:"result,omitempty"`
	Failed bool   `json:"failed,omitempty"`
}

// Usage counts tokens, as the provider reports them.
type Usage struct {
	Input  int `json:"input"`  // the cached ones included
	Cached int `json:"cached"` // read from the provider's cache
	Output int `json:"output"` // thinking included
}
