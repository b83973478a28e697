package chat

import (
	"context"
	"encoding/json"
	"io"
	"iter"

	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/prompt"
)

// Message is what a person sends. Two messages with equal JSON count as one when
// a send is repeated.
type Message struct {
	Chat string `json:"chat"` // empty for a new chat
	Text string `json:"text"` // the person's own words
	// Choice overrides the chat's engine or model, from this message on.
	Choice
	Attachments []string `json:"attachments"` // ids in the store, sent before or not
	NoRedact    []string `json:"noRedact"`    // those of them whose keys stay in
	// Places picks pages, slides, sheets or lines of some of them, by id. One that
	// is not listed keeps what was last picked of it in this chat.
	Places map[string]string `json:"places,omitempty"`

	// Settings hold for this message, but its system prompt stays with the chat.
	Settings engines.Settings `json:"settings,omitzero"`
	// NoSystem ends the chat's system prompt.
	NoSystem bool `json:"noSystem,omitempty"`
	// NoTools keeps the model from searching, reading and querying the attachments.
	NoTools bool `json:"noTools,omitempty"`

	// Replaces, if set, is the number of the chat's last message, whose place this
	// one takes once its reply is done.
	Replaces int `json:"replaces,omitempty"`

	// EvenIfDone lets a retry ask again for a reply that was finished.
	EvenIfDone bool `json:"-"`
	// EvenIfUnread sends a message of which no attachment can be read.
	EvenIfUnread bool `json:"-"`
	// Key, if set, makes a send safe to repeat.
	Key string `json:"-"`
	// ClearDraft deletes the draft that the message was written in.
	ClearDraft bool `json:"-"`
	// DraftRevision, if set, is that of the draft's waiting send, which this message is.
	DraftRevision int64 `json:"-"`

	// Inputs are attachments that are not in the store, and follow those that
	// are. They may be past its limits.
	Inputs iter.Seq[prompt.Input] `json:"-"`
	// Reading says how to read the attachments, but for its Budget, Model, Words
	// and Place, which are ignored.
	Reading prompt.Options `json:"-"`
	// Budget, if set, overrides the service's, or that of a turn which is retried.
	Budget *plan.Budget `json:"-"`
	// NoSave leaves nothing of the turn in the store.
	NoSave bool `json:"-"`

	// Waiting, if set, is called when the chat's earlier turn has to end first.
	Waiting func() `json:"-"`
	// Review, if set, sees the attachments before they are saved or sent, and can
	// prevent both with an error. It sees them again if they have to shrink.
	Review func([]*prompt.Part) error `json:"-"`
	// Approve, if set, sees what the model would get of each attachment, and can
	// prevent the send with an error.
	Approve func([]Attachment) error `json:"-"`
	// Watch, if set, gets each event of the turn at once, one at a time.
	Watch func(Event) `json:"-"`
}

// identity tells a message from another that comes with the same key.
func (m Message) identity() string {
	if m.Key == "" {
		return ""
	}
	// No list and an empty one are the same message.
	m.Attachments, m.NoRedact = append([]string{}, m.Attachments...), append([]string{}, m.NoRedact...)
	data, _ := json.Marshal(m) // A schema that is not JSON fails the send anyway.
	return string(data)
}

// Plan is what a model would get.
type Plan struct {
	Choice
	Attachments []Attachment `json:"attachments"`
	// Prompt is the text of the message: the block, and then the words.
	Prompt string `json:"prompt"`
	// Usage says how much room the message takes. A limit of 0 is none.
	Usage struct {
		Chars     int64 `json:"chars"`     // of the attachments' text
		MaxChars  int64 `json:"maxChars"`  // the budget, or less for a small model
		Tokens    int64 `json:"tokens"`    // of the whole request with its history, estimated
		MaxTokens int64 `json:"maxTokens"` // the context, less the room for the reply
	} `json:"usage"`
	Notices []Notice `json:"notices"`
	// Tools says that the model can search, read and query the attachments itself.
	Tools bool `json:"tools,omitempty"`
	// Problem says why a send would fail. If the engine could not be asked about
	// the model, the plan is by its built-in limits.
	Problem *Error `json:"problem,omitempty"`
}

// Plan plans a message, which may be empty, as [Service.Send] would. It sends
// nothing, and saves only what makes the next plan or the send quicker. If request
// is not nil, it gets the whole request as the engine would send it.
func (s *Service) Plan(ctx context.Context, m Message, request io.Writer) (*Plan, error) {
	o, err := s.planned(ctx, m)
	if err != nil {
		return nil, err
	}
	req := o.request(ctx, request != nil)
	defer req.close()
	p := &Plan{
		Choice:      o.turn.Choice,
		Attachments: o.turn.Attachments,
		Prompt:      req.Messages[len(req.Messages)-1].Prompt(),
		Tools:       req.offersTools,
		Notices:     append([]Notice{}, req.notices...),
	}
	p.Usage.Tokens = req.cost.Tokens
	for _, sent := range o.turn.sent {
		p.Usage.Chars += sent.attachment.Chars
	}
	if budget, limits := o.turn.shape.Budget, o.messageLimits(); share.HasTotal(budget, limits) {
		p.Usage.MaxChars = share.Total(budget, limits)
	}
	if limits := o.limits(); limits.ContextTokens > 0 {
		p.Usage.MaxTokens = share.Room(limits).Tokens
	}
	if o.to.unreachable != nil {
		p.Problem = explain(o.to.unreachable)
	}
	if request == nil {
		return p, ctx.Err()
	}
	if err := o.checkWorthSending(); err != nil {
		return nil, err
	}
	return p, o.to.engine.Show(request, req.Request)
}

// planned decides what the model would get of a message.
func (s *Service) planned(ctx context.Context, m Message) (*outgoing, error) {
	o := s.newOutgoing(m)
	if m.Chat != "" {
		past, err := s.Turns(ctx, m.Chat, 0, 0)
		if err != nil {
			return nil, err
		}
		o.past = past
	}
	if err := o.takePlace(false); err != nil {
		return nil, err
	}
	return o, o.prepare(ctx, false)
}
