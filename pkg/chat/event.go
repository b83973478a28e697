package chat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	fastjson "github.com/segmentio/encoding/json"

	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/redact"
	"conch.example/conch.git/pkg/sniff"
	"conch.example/conch.git/pkg/store"
)

// The types of event. A turn is a message, a start, any notices and pieces, and
// an end. A retry starts it again, in place of all since its message.
const (
	// UserMessage has Text and Attachments.
	UserMessage = "user.message"
	// TurnStarted has Engine and Model. A retry's has Attachments too, as this
	// model gets them.
	TurnStarted = "turn.started"
	// TurnNotice has Kind, Text and perhaps Attachments.
	TurnNotice = "turn.notice"
	// ReplyDelta has the next piece in Text or, with Replace, all so far. Pieces
	// are kept until the next start, so the numbers of earlier turns have holes.
	ReplyDelta = "reply.delta"
	// TurnEnded has Status, the whole reply in Text, and perhaps Error.
	TurnEnded = "turn.ended"

	// stopRequest asks the process that runs a turn to stop it. Nobody else sees it.
	stopRequest = "turn.stop"
)

// Status says how a turn stands. One that has ended, and is not [Done], can be
// retried while it is the last.
type Status string

// The statuses.
const (
	Running     Status = "running"
	Done        Status = "done"
	Stopped     Status = "stopped"     // by the person
	Failed      Status = "failed"      // see its error
	Interrupted Status = "interrupted" // its process ended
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
	Kind    NoticeKind `json:"kind,omitempty"`
	Replace bool       `json:"replace,omitempty"`
	Status  Status     `json:"status,omitempty"`
	Error   *Error     `json:"error,omitempty"`
}

// Attachment is one of a message, with what the model gets of it.
type Attachment struct {
	ID   string `json:"id"` // empty if it is not stored
	Name string `json:"name"`
	sniff.Info
	Pasted   bool `json:"pasted"`
	NoRedact bool `json:"noRedact,omitempty"`
	// AsSent says that the input was past the store's limits, so what is stored
	// is the text that was sent of it.
	AsSent bool `json:"asSent,omitempty"`

	Status   prompt.Status    `json:"status"`
	Chars    int64            `json:"chars,omitempty"` // of the text that is sent
	Warnings []prompt.Warning `json:"warnings,omitempty"`
}

// Notice is a sentence for the person about a turn as a whole.
type Notice struct {
	Kind NoticeKind `json:"kind"`
	Text string     `json:"text"`
	// Attachments are earlier ones that the model doesn't get. A message that
	// lists their ids sends them again.
	Attachments []Attachment `json:"attachments,omitempty"`
}

// NoticeKind says what a notice is about.
type NoticeKind string

// The kinds of notice.
const (
	AboutHandoff     NoticeKind = "handoff"     // the chat moves to another provider
	AboutHistory     NoticeKind = "history"     // something earlier is not sent
	AboutIntegration NoticeKind = "integration" // one is offered, or can't be used
	AboutEngine      NoticeKind = "engine"
)

func (n Notice) event() Event {
	return Event{Type: TurnNotice, Kind: n.Kind, Text: n.Text, Attachments: n.Attachments}
}

// record is an event as it is saved, with what later turns need.
type record struct {
	Event
	Host   string   `json:"host,omitempty"`  // at a start: the engine's server
	Relay  string   `json:"relay,omitempty"` // at a start: the server behind that one
	Shape  *shape   `json:"shape,omitempty"` // at a start: how the attachments were read
	Sent   []*sent  `json:"sent,omitempty"`  // at a start: one for each attachment
	Told   []string `json:"told,omitempty"`  // at a start: the notices about the history
	Learnt learnt   `json:"learnt,omitzero"` // at an end
}

// learnt is what refusals have shown of a model. It holds while the chat stays
// with that model.
type learnt struct {
	Tokens int64 `json:"tokens,omitempty"` // that it takes, by Conch's estimate
	// FilesFrom is the first turn whose pictures and PDFs it takes.
	FilesFrom int `json:"filesFrom,omitempty"`
}

func (r record) entry() store.Entry {
	var payload bytes.Buffer
	enc := json.NewEncoder(&payload)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(r) // It holds only strings, numbers and lists of them.
	e := store.Entry{Type: r.Type, Payload: payload.Bytes()}
	switch r.Type {
	case UserMessage, TurnEnded:
		e.Text = masked(r.Text)
	case TurnStarted:
		// Not at the reply's own end, or a follower who is behind would miss pieces.
		e.Replaces = ReplyDelta
	}
	return e
}

func entries(records []record) []store.Entry {
	list := make([]store.Entry, len(records))
	for i, r := range records {
		list[i] = r.entry()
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
