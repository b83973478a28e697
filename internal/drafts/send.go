package drafts

import (
	"context"
	"slices"
	"strings"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

// Send is the send of one revision of a draft. While it waits, it holds that
// revision's words and names its cards, and the draft's text is what was typed since.
type Send struct {
	Revision int64 `json:"revision"`
	// Key is the caller's own, by which it knows its send again.
	Key    string `json:"key,omitempty"`
	Engine string `json:"engine,omitempty"`
	Model  string `json:"model,omitempty"`
	// The person has agreed to leave out the cards with the keys in Without, to the
	// losses of the attachments in Warned, and to the keys in the words.
	Without  []string `json:"without,omitempty"`
	Warned   []string `json:"warned,omitempty"`
	WithKeys bool     `json:"withKeys,omitempty"`

	// The rest is set here, and not by the caller.
	Status string   `json:"status,omitempty"` // "waiting", "held" or "sent"
	Text   string   `json:"text,omitempty"`
	Cards  []string `json:"cards,omitempty"`
	// Why says what stopped a send that is held. Its words are back in the draft.
	Why *Hold `json:"why,omitempty"`
	// Chat is where the message went.
	Chat string `json:"conversationId,omitempty"`
}

// Hold is the reason that a send stopped.
type Hold struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

const (
	sendWaiting = "waiting"
	sendHeld    = "held"
	sendDone    = "sent"
)

func (d *Draft) sendIs(status string) bool { return d.Send != nil && d.Send.Status == status }

// waitsWith reports whether the card with a key is part of a send that waits.
func (d *Draft) waitsWith(key string) bool {
	return d.sendIs(sendWaiting) && slices.Contains(d.Send.Cards, key)
}

// Outgoing reports whether a send waits, and returns its cards.
func (d *Draft) Outgoing() (cards []Card, waiting bool) {
	if !d.sendIs(sendWaiting) {
		return nil, false
	}
	return slices.DeleteFunc(slices.Clone(d.Cards), func(c Card) bool { return !d.waitsWith(c.Key) }), true
}

// updateSend does what an edit means for the send. The edit has changed or removed
// the cards with the keys in touched.
func (d *Draft) updateSend(e Edit, touched []string) error {
	redirected := e.Data != nil || e.Replaces != nil
	switch {
	case d.sendIs(sendHeld) && (e.Cancel || redirected || len(touched) > 0 || len(e.Change) > 0):
		d.Send = nil
	case d.sendIs(sendHeld) && e.Text != nil:
		d.Send.WithKeys = false
	case !d.sendIs(sendWaiting):
	case e.Cancel:
		d.callOff()
	case redirected || slices.ContainsFunc(touched, d.waitsWith):
		d.hold(&Hold{Code: "changed", Message: "it was changed while it waited"})
	}
	if e.Send != nil {
		if err := d.startSend(*e.Send); err != nil {
			return err
		}
	}
	if cards, _ := d.Outgoing(); slices.ContainsFunc(cards, Card.stuck) {
		d.hold(&Hold{Code: "stuck", Message: "some cards can't go with it"})
	}
	return nil
}

func (d *Draft) startSend(send Send) error {
	switch {
	case d.Send != nil && d.Send.Revision == send.Revision && !d.sendIs(sendHeld):
		return nil
	case d.Revision != send.Revision || d.sendIs(sendWaiting):
		return home.ErrDraftChanged
	}
	send.Status, send.Text, send.Cards, send.Why, send.Chat = sendWaiting, d.Text, nil, nil, ""
	for _, c := range d.Cards {
		if !c.stuck() || !slices.Contains(send.Without, c.Key) {
			send.Cards = append(send.Cards, c.Key)
		}
	}
	d.Text, d.Send = "", &send
	return nil
}

// hold stops the send that waits, and puts its words before those typed since.
func (d *Draft) hold(why *Hold) {
	words := slices.DeleteFunc([]string{d.Send.Text, d.Text}, func(text string) bool { return text == "" })
	d.Text = strings.Join(words, "\n\n")
	d.Send.Status, d.Send.Text, d.Send.Cards, d.Send.Why = sendHeld, "", nil, why
}

// callOff forgets the latest send. If that waits, its words come back.
func (d *Draft) callOff() {
	if d.sendIs(sendWaiting) {
		d.hold(nil)
	}
	d.Send = nil
}

func (d *Draft) waitsFor(revision int64) bool {
	return d.sendIs(sendWaiting) && d.Send.Revision == revision
}

// finishSend takes off the draft what was sent, and the cards that were left out
// and have nothing to try again.
func (d *Draft) finishSend(revision int64, chat string) error {
	if cards, _ := d.Outgoing(); !d.waitsFor(revision) || len(cards) != len(d.Send.Cards) {
		return home.ErrDraftChanged
	}
	d.Cards = slices.DeleteFunc(d.Cards, func(c Card) bool {
		hopeless := c.Expired || c.Status == refused && !c.Pasted
		return d.waitsWith(c.Key) || hopeless && slices.Contains(d.Send.Without, c.Key)
	})
	d.Data, d.Replaces = nil, 0
	d.Send = &Send{Revision: revision, Key: d.Send.Key, Status: sendDone, Chat: chat}
	return nil
}

// Finish takes a revision off a chat's draft, in the transaction that records its
// message in the chat sentTo. It fails if that send no longer waits.
func Finish(ctx context.Context, h *home.Home, tx db.Querier, chat string, revision int64, sentTo string) error {
	return update(ctx, h, tx, chat, func(d *Draft) error { return d.finishSend(revision, sentTo) })
}

// HoldBack stops the send of a revision, if it still waits. The attachments in
// warned are those whose losses the person is now told.
func HoldBack(ctx context.Context, h *home.Home, chat string, revision int64, why Hold, warned []string) error {
	// A full disk may be the very reason.
	return home.Failed("hold the message back", h.WriteToFree(ctx, home.Durable, func(tx db.Querier) error {
		return update(ctx, h, tx, chat, func(d *Draft) error {
			if d.waitsFor(revision) {
				d.hold(&why)
				d.Send.Warned = append(d.Send.Warned, warned...)
			}
			return nil
		})
	}))
}

// Waiting returns the chats whose drafts have a send that waits.
func Waiting(ctx context.Context, h *home.Home) ([]string, error) {
	chats, err := db.Collect(ctx, h.DB, db.Column[string], "SELECT chat FROM drafts WHERE send ->> 'status' = ?", sendWaiting)
	return chats, home.Failed("list the drafts", err)
}
