// Package engines is the contract between a chat and the providers of models.
//
// An [Engine] takes a [Request], which holds the whole conversation already
// fitted to the model, and streams the reply. Each provider has a subpackage.
package engines

import (
	"context"
	"io"
	"time"

	"conch.example/conch.git/pkg/plan"
)

// Engine delivers requests to one provider. It keeps nothing of a chat
// between calls, and is safe for concurrent use.
type Engine interface {
	// Info describes the engine without any I/O.
	Info() Info
	// Host names the server that a request would go to, as the variables and an
	// agent's settings stand now: [Local] for this machine, or "" if there is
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
	// Send delivers the request and calls emit, from one goroutine at a time,
	// as the reply arrives. It returns the context's error when that ends, and
	// an [*Error] for any other failure. No child process outlives it.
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

// Local is the [Engine.Host] of any server on this machine.
const Local = "localhost"

// Model is one model of an engine.
type Model struct {
	ID           string            `json:"id"`
	Title        string            `json:"title"`
	Default      bool              `json:"default,omitempty"`
	Capabilities plan.Capabilities `json:"capabilities"`
	// ReplyTokens is the longest reply to ask for, where the provider wants a limit.
	ReplyTokens int `json:"replyTokens,omitempty"`
	// Relay names the server that the engine's own passes this model's requests
	// on to, as Ollama does for a cloud model.
	Relay string `json:"-"`
}

// Request is one turn: the history, then the person's new message.
type Request struct {
	Model    Model
	Messages []Message
	// Dir is, for an agent, the absolute path of the folder that holds every
	// file the messages give a path of. The agent may read nothing else.
	Dir string
	// Integrations are those that the person has named in this chat.
	Integrations []Integration
}

// Role says who wrote a message.
type Role string

// The two sides of a chat.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one side's turn. Block or Text may be empty, but not both.
type Message struct {
	Role Role
	// Block is the fenced attachments, as package fence wrote them.
	Block string
	// Text is the person's own words, or the reply.
	Text string
	// Pictures and PDFs travel beside the block, in the order of their tags.
	Pictures []File
	PDFs     []File
	// HasPaths says that the block gives the path of a file under Request.Dir.
	HasPaths bool
}

// File is a prepared picture or a PDF.
type File struct {
	Name string
	Type string // MIME type
	Data []byte
}

// Integration is an MCP server, as config.toml lists it: a command or a URL.
type Integration struct {
	Name    string
	Command string
	Args    []string
	Env     map[string]string
	URL     string
	Headers map[string]string
}

// EventKind says what an [Event]'s text is.
type EventKind int

const (
	// Delta is the next piece of the reply.
	Delta EventKind = iota
	// Replace is the whole reply so far, where it differs from the deltas: a
	// broken stream was requested again.
	Replace
	// Notice is a sentence for the person, which is no part of the reply.
	Notice
)

// Event is something that happened during a turn.
type Event struct {
	Kind EventKind
	Text string
}

// Code sorts failures by what the person can do about them.
type Code string

// The ways in which a turn fails.
const (
	NotReady    Code = "not_ready"    // no key, no program, signed out or unreachable
	BadKey      Code = "bad_key"      // the provider refused the key
	NoCredit    Code = "no_credit"    // the account can't pay
	NoModel     Code = "no_model"     // the model is unknown, or none was chosen
	RateLimited Code = "rate_limited" // still refused after the retries
	TooLong     Code = "too_long"     // past the model's context or the size of a request
	Rejected    Code = "rejected"     // the provider refused what the request holds
	Stalled     Code = "stalled"      // nothing arrived for too long
	Failed      Code = "failed"       // anything else, such as an error in mid-stream
)

// Error is a failure of an engine. Its texts never hold a key.
type Error struct {
	Engine     string
	Code       Code
	Message    string // the cause
	Advice     string // what to do next
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Engine + ": " + e.Message }

// Hint says what to do next.
func (e *Error) Hint() string { return e.Advice }
