// Package engines is the contract between a chat and the providers of models.
//
// An [Engine] takes a [Request], which holds the whole conversation already
// fitted to the model, and streams the reply as [Event]s. Package catalog gives
// the engines.
package engines

import (
	"context"
	"io"

	"conch.example/conch.git/pkg/plan"
)

// Engine delivers requests to one provider. It keeps nothing of a chat
// between calls, and is safe for concurrent use.
type Engine interface {
	// Info describes the engine without any I/O.
	Info() Info
	// Host names the server that a request would go to, as the variables and an
	// agent's settings stand now: "localhost" for this machine, or "" if there is
	// none or its address is bad. It asks no provider.
	Host() string
	// Limits returns what is built in about a model, without any I/O: Info's
	// capabilities for "", or for a model of which nothing is known.
	Limits(model string) plan.Capabilities
	// Ready returns nil if the engine can be used now, and else an [*Error]
	// whose hint says how to set it up.
	Ready(ctx context.Context) error
	// Models lists the models that the provider offers.
	Models(ctx context.Context) ([]Model, error)
	// Model returns the model with this id, or the default one for "". It runs
	// before every turn, so it asks the provider only what it must.
	Model(ctx context.Context, id string) (Model, error)
	// Accepts checks a request's model and [Settings] without any I/O. Send and
	// Show fail in the same way: with an [*Error] whose code is [Unsupported].
	Accepts(req Request) error
	// Send delivers the request, runs the tools that the model calls, and calls
	// emit, from one goroutine at a time, as the reply arrives. It returns nil
	// only if the provider says that the reply is complete, the context's error
	// when that ends, and else an [*Error]. No child process outlives it.
	Send(ctx context.Context, req Request, emit func(Event)) error
	// Show writes what Send would send, without keys, and sends nothing.
	Show(w io.Writer, req Request) error
}

// Info describes an engine.
type Info struct {
	Name  string `json:"name"`  // as given to --engine
	Title string `json:"title"` // as people call it
	// Agent says that the engine is a program with tools: it needs
	// [Request.Dir], and takes integrations.
	Agent bool `json:"agent"`
	// Setup is a sentence on how to make the engine ready.
	Setup string `json:"setup"`
	// Capabilities are the built-in limits, which hold until a model says more.
	Capabilities plan.Capabilities `json:"capabilities"`
}

// Model is one model of an engine.
type Model struct {
	ID           string            `json:"id"`
	Title        string            `json:"title"`
	Default      bool              `json:"default,omitempty"`
	Capabilities plan.Capabilities `json:"capabilities"`
	// ReplyTokens is the longest reply that the model can give, or 0 if that is unknown.
	ReplyTokens int `json:"replyTokens,omitempty"`
	// Relay names the server that the engine's own passes this model's requests
	// on to, as Ollama does for a cloud model.
	Relay string `json:"-"`
}
