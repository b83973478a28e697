package chat

import (
	"slices"
	"time"

	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/engines"
)

// Turn is a message with the latest try at its reply.
type Turn struct {
	Number      int          `json:"turn"`
	Seq         int64        `json:"seq"` // of its message
	Time        time.Time    `json:"time"`
	Text        string       `json:"text"`
	Attachments []Attachment `json:"attachments"`
	Choice
	Settings engines.Settings `json:"settings,omitzero"`
	Notices  []Notice         `json:"notices,omitempty"`
	Reply    string           `json:"reply"`
	Status   string           `json:"status"`
	Error    *Error           `json:"error,omitempty"`
	Outcome
	// Previous is the earlier try that this one was to replace. Until this one is
	// done, that is the one which later messages follow.
	Previous *Turn `json:"previous,omitempty"`

	host    string // empty if it is not known
	relay   string
	noTools bool
	shape   *shape
	sent    []*sent // one for each attachment, and then the passages of earlier ones
	told    []string
	learnt  learnt
	words   share.Cost // of Text and Reply, once it is measured
	// retriedElsewhere says that its words were written for another provider.
	retriedElsewhere bool
	// The events by which search finds its words and its reply.
	textSeq, replySeq int64
}

// setSent gives a new turn its attachments.
func (t *Turn) setSent(all []*sent) {
	t.sent, t.Attachments = all, make([]Attachment, len(all))
	for i, s := range all {
		t.Attachments[i] = *s.attachment
		s.attachment = &t.Attachments[i]
	}
}

// sentOf returns what was sent of one of its attachments, or else nil.
func (t *Turn) sentOf(id string) *sent {
	i := slices.IndexFunc(t.Attachments, func(a Attachment) bool { return a.ID == id })
	if i < 0 {
		return nil
	}
	return t.sent[i]
}

// nextTry returns the try that a start begins.
func (t *Turn) nextTry(start record) Turn {
	next := Turn{
		Number: t.Number, Seq: t.Seq, Time: t.Time, Text: t.Text, Attachments: t.Attachments, textSeq: t.textSeq,
		Choice: start.Choice, Settings: start.Settings, Status: Running, Previous: t.Previous,
		host: start.Host, relay: start.Relay, noTools: start.NoTools, shape: start.Shape, told: start.Told,
		sent: append(start.Sent, start.Passages...),
	}
	if start.Keeps {
		next.Previous = new(*t)
		next.Previous.Previous = nil
	}
	if start.Attachments != nil {
		next.Attachments = start.Attachments
	}
	if start.Edited {
		next.Text, next.textSeq = start.Text, start.Seq
	} else if t.Engine != "" {
		next.retriedElsewhere = t.retriedElsewhere || !t.sameProvider(&next)
	}
	return next
}

// worthKeeping reports whether a try that has ended is the one to stay while the
// turn is tried again: one that is done, or else the one that got furthest.
func (t *Turn) worthKeeping() bool {
	p := t.Previous
	return t.Status == Done || t.Reply != "" && (p == nil || p.Status != Done && len(p.Reply) <= len(t.Reply))
}

// refused reports whether the provider turned the request down for what it held.
func (t *Turn) refused() bool {
	return t.failedWith(engines.Rejected, engines.TooLong, engines.TooManyPictures)
}

func (t *Turn) failedWith(codes ...engines.Code) bool {
	return t.Error != nil && slices.Contains(codes, t.Error.Code)
}

// unanswered reports whether the provider failed or fell silent before any reply,
// which is how some answer a request that they can't handle.
func (t *Turn) unanswered() bool {
	return t.Reply == "" && t.failedWith(engines.Failed, engines.Stalled)
}

// sameProvider reports whether two turns went to one engine, on one server.
func (t *Turn) sameProvider(u *Turn) bool {
	return t.Engine == u.Engine && (t.host == u.host || t.host == "" || u.host == "") && (t.relay == u.relay || t.Model == u.Model)
}

func (t *Turn) sameModel(u *Turn) bool { return t.sameProvider(u) && t.Model == u.Model }

// lastOf returns the last turn, or an empty one that is done.
func lastOf(turns []*Turn) *Turn {
	if len(turns) == 0 {
		return &Turn{Status: Done}
	}
	return turns[len(turns)-1]
}
