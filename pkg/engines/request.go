package engines

import (
	"context"
	"encoding/json"
	"strings"
)

// Request is one turn: the history, then the person's new message.
type Request struct {
	Model    Model
	Messages []Message
	Settings
	// Tools are offered to a model whose capabilities have Tools.
	Tools []Tool
	// Dir is, for an agent, the absolute path of the folder that holds every
	// file the messages give a path of. The agent may read nothing else.
	Dir string
	// Integrations are those that the person has named in this chat.
	Integrations []Integration
}

// Settings say how the model is to answer. The zero value leaves all to the provider.
type Settings struct {
	// System is the system prompt.
	System string `json:"system,omitempty"`
	// Schema is a JSON Schema that the provider is asked to hold the reply to.
	// The caller still checks the reply: not every provider enforces it.
	Schema json.RawMessage `json:"schema,omitempty"`
	// MaxOutput limits the reply, thinking included, in tokens.
	MaxOutput int `json:"maxOutput,omitempty"`
	// Effort says how much the model thinks: none, minimal, low, medium, high,
	// xhigh or max. Each engine takes some of these.
	Effort string `json:"effort,omitempty"`
	// Options are further fields of the provider's request, such as temperature.
	// A value that is valid JSON is sent as that, and any other as a string.
	Options map[string]string `json:"options,omitempty"`
	// NoCache says that no turn will follow, so that the provider is not asked
	// to cache the prompt, which costs extra.
	NoCache bool `json:"-"`
}

// Tool is a function that the model can call during a turn.
type Tool struct {
	Name        string
	Description string
	// Schema is the JSON Schema of the arguments, which are an object.
	Schema json.RawMessage
	// Run answers one call with a message's Text and Pictures. The arguments are
	// a JSON object, not yet checked against the schema. A result with more than
	// maxBytes of text is not sent.
	// An error's text goes to the model, which can then try again.
	Run func(ctx context.Context, arguments json.RawMessage, maxBytes int) (Message, error)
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
	// These files travel beside the block, each list in the order of its tags.
	Pictures []File
	PDFs     []File
	Media    []File // audio and video
	// HasPaths says that the block gives the path of a file under Request.Dir.
	HasPaths bool
}

// Prompt joins the block and the person's words, which come last.
func (m Message) Prompt() string {
	if m.Block == "" || m.Text == "" {
		return m.Block + m.Text
	}
	return strings.TrimSuffix(m.Block, "\n") + "\n\n" + m.Text
}

// File is a prepared picture, a PDF, a sound or a film.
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
