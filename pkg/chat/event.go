package chat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	fastjson "github.com/segmentio/encoding/json"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/redact"
	"conch.example/conch.git/pkg/sniff"
	"conch.example/conch.git/pkg/store"
)

// The types of event. A turn is a message, a start, any notices and pieces, and
// an end. A retry, or a smaller request after a refusal, starts it again, in place
// of all since its message.
const (
	// UserMessage has Text and Attachments.
	UserMessage = "user.message"
	// TurnStarted has Engine and Model. Any but a turn's first has Attachments
	// too, as the model now gets them. With Edited, Text is the message's new words.
	// With Keeps, the try before it becomes the turn's Previous.
	TurnStarted = "turn.started"
	// TurnNotice has Kind, Text and perhaps Attachments.
	TurnNotice = "turn.notice"
	// ReplyDelta has the next piece of the reply in Text or, with Replace, all so
	// far; and the next piece of the model's thinking in Thinking. Pieces are kept
	// until the next start, so the numbers of earlier turns have holes.
	ReplyDelta = "reply.delta"
	// TurnEnded has Status, the whole reply in Text, the Outcome, and perhaps Error.
	TurnEnded = "turn.ended"

	// stopRequest asks the process that runs a turn to stop it. Nobody else sees it.
	stopRequest = "turn.stop"
)

// The statuses of a turn. One that has ended and is not done is "stopped" by the
// person, "failed", or "interrupted" by the end of its process. It can be retried
// while it is the last.
const (
	Running = "running"
	Done    = "done"

	stopped     = "stopped"
	failed      = "failed"
	interrupted = "interrupted"
)

// Event is something that happened in a chat. Its type says which fields are set.
type Event struct {
	Type string    `json:"type"`
	Chat string    `json:"-"`             // empty if the turn is not saved
	Seq  int64     `json:"seq,omitempty"` // rises in each chat; 0 until it is saved
	Time time.Time `json:"time,omitzero"`
	Turn int       `json:"turn"` // the number of its message, from 1

	Text        string       `json:"text"`
	Attachments []Attachment `json:"attachments,omitzero"`
	Choice
	Kind    string `json:"kind,omitempty"`
	Keeps   bool   `json:"keeps,omitempty"`
	Edited  bool   `json:"edited,omitempty"`
	Replace bool   `json:"replace,omitempty"`
	Status  string `json:"status,omitempty"`
	Error   *Error `json:"error,omitempty"`
	Outcome
}

// Outcome is what a turn gave beside its reply. No later request holds any of it.
type Outcome struct {
	Thinking   string             `json:"thinking,omitempty"`
	ToolCalls  []engines.ToolCall `json:"toolCalls,omitempty"`
	Usage      *engines.Usage     `json:"usage,omitempty"`
	StopReason string             `json:"stopReason,omitempty"`
}

// Attachment is one of a message, with what the model gets of it.
type Attachment struct {
	ID   string `json:"id"` // empty if it is not stored
	Name string `json:"name"`
	sniff.Info
	Pasted   bool `json:"pasted"`
	NoRedact bool `json:"noRedact,omitempty"`
	// Place is what the person picked of it, as after "#".
	Place string `json:"place,omitempty"`
	// AsSent says that the input was past the store's limits, so what is stored
	// is the text that was sent of it.
	AsSent bool `json:"asSent,omitempty"`

	Status   prompt.Status    `json:"status"`
	Chars    int64            `json:"chars,omitempty"`    // of the text that is sent
	Included string           `json:"included,omitempty"` // the places that are sent of a text that is cut
	Warnings []prompt.Warning `json:"warnings,omitempty"`
	// These three are as in [prompt.Part.Summary].
	Summary  string `json:"summary,omitempty"`
	Coverage string `json:"coverage,omitempty"`
	Match    string `json:"match,omitempty"`

	unread bool // nothing of it could be read
}

// Notice is a sentence for the person about a turn as a whole.
type Notice struct {
	Kind string `json:"kind"` // handoff, history, excerpt, tool, integration or engine
	Text string `json:"text"`
	// Attachments are earlier ones that the model doesn't get. A message that
	// lists their ids sends them again.
	Attachments []Attachment `json:"attachments,omitempty"`
}

const (
	aboutHandoff     = "handoff"     // the chat moves to another provider
	aboutHistory     = "history"     // something earlier is not sent
	aboutExcerpt     = "excerpt"     // more of something earlier is sent
	aboutTool        = "tool"        // the model calls one
	aboutIntegration = "integration" // one is offered, or can't be used
	aboutEngine      = "engine"
)

func (n Notice) event() Event {
	return Event{Type: TurnNotice, Kind: n.Kind, Text: n.Text, Attachments: n.Attachments}
}

// record is an event as it is saved, with what later turns need.
type record struct {
	Event

	// At a start:
	Host     string           `json:"host,omitempty"`  // the engine's server
	Relay    string           `json:"relay,omitempty"` // the server behind that one
	Settings engines.Settings `json:"settings,omitzero"`
	NoTools  bool             `json:"noTools,omitempty"`
	Shape    *shape           `json:"shape,omitempty"` // how the attachments were read
	Sent     []*sent          `json:"sent,omitempty"`  // one for each attachment
	// Passages are what the message adds of earlier attachments.
	Passages []*sent  `json:"passages,omitempty"`
	Told     []string `json:"told,omitempty"` // the notices about the history

	// At an end:
	Learnt learnt `json:"learnt,omitzero"`

	// What search no longer finds once it is saved:
	hiddenEvents      []int64
	hiddenAttachments []string
}

// link tells all that a start has sent which attachment it is of, and reports
// whether the record is sound.
func (r record) link(attachments []Attachment) bool {
	if len(r.Sent) != len(attachments) || slices.Contains(r.Sent, nil) {
		return false
	}
	for i, s := range r.Sent {
		s.attachment = &attachments[i]
	}
	for _, s := range r.Passages {
		if s == nil || s.Of == nil {
			return false
		}
		s.attachment = s.Of
	}
	return true
}

func (r record) entry() store.Entry {
	var payload bytes.Buffer
	enc := json.NewEncoder(&payload)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(r) // It holds only strings, numbers and lists of them.
	e := store.Entry{Type: r.Type, Payload: payload.Bytes(), HidesEvents: r.hiddenEvents, HidesAttachments: r.hiddenAttachments}
	switch r.Type {
	case UserMessage, TurnEnded:
		e.Text = masked(r.Text)
	case TurnStarted:
		// Not at the reply's own end, or a follower who is behind would miss pieces.
		e.Replaces, e.Text = ReplyDelta, masked(r.Text)
	}
	return e
}

func entries(records []record) (list []store.Entry) {
	for _, r := range records {
		list = append(list, r.entry())
	}
	return list
}

// pieces is entries for what need not wait for the disk.
func pieces(records ...record) []store.Entry {
	list := entries(records)
	for i := range list {
		list[i].Piece = true
	}
	return list
}

func decode(chat string, e store.Event) (r record, err error) {
	// Each turn reads the whole chat, and encoding/json would take most of that time.
	if err := fastjson.Unmarshal(e.Payload, &r); err != nil {
		return r, fmt.Errorf("event %d of chat %s: %w: %w", e.Seq, chat, store.ErrDamaged, err)
	}
	r.Type, r.Chat, r.Seq, r.Time = e.Type, chat, e.Seq, e.Time
	return r, nil
}

// masked is a text as search and titles may show it.
func masked(text string) string {
	text, _ = redact.String(text)
	return text
}
