package drafts

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

// editorLife is how long a repeat of an editor's last edit is recognised.
const editorLife = 90 * 24 * time.Hour

// Edit is a change to a draft. It says only what was changed, so the edits of
// several windows add up in any order.
type Edit struct {
	// Editor and Number, if set, make the edit safe to repeat. An editor numbers its
	// edits upward, and one whose number is not above its last changes nothing.
	Editor string `json:"editor"`
	Number int64  `json:"number"`

	// Text turns the words From into To, and keeps what others changed meanwhile.
	Text *textChange `json:"text"`
	// Add appends cards, or puts them in the place of those with the same keys.
	Add []Card `json:"add"`
	// Change sets fields of the cards that are still there.
	Change []cardChange `json:"change"`
	// Remove takes cards off by their keys.
	Remove   []string        `json:"remove"`
	Data     json.RawMessage `json:"data"`
	Replaces *int            `json:"replaces"`
	// FromNew makes the edit a move from the draft of a new chat: Text stands for all
	// its words, and Add for those cards that it still has.
	FromNew bool `json:"fromNew"`

	// Cancel calls off the send that waits.
	Cancel bool `json:"cancel"`
	// Send starts a send. It fails with the code draft_changed unless it names the
	// draft's revision, or that of a send which is waiting or done.
	Send *Send `json:"send"`
}

type textChange struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type cardChange struct {
	Key      string          `json:"key"`
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Status   string          `json:"status"`
	Problem  string          `json:"problem"`
	Data     json.RawMessage `json:"data"`
	NoRedact *bool           `json:"noRedact"`
	Place    *string         `json:"place"`
}

// Apply changes the draft of a chat, or for "" that of a new chat. It returns the
// uploads that it took off and that no other card has, for the caller to delete.
func Apply(ctx context.Context, h *home.Home, chat string, e Edit) (dropped []string, err error) {
	write := h.Write
	if len(e.Remove) > 0 {
		write = h.WriteToFree
	}
	err = write(ctx, home.Durable, func(tx db.Querier) error {
		dropped = nil
		if fresh, err := countEdit(ctx, h, tx, e); err != nil || !fresh {
			return err
		}
		edit := e
		if e.FromNew {
			if err := update(ctx, h, tx, NewChat, edit.takeFrom); err != nil {
				return err
			}
		}
		return update(ctx, h, tx, chat, func(d *Draft) (err error) {
			dropped, err = d.apply(edit)
			return err
		})
	})
	if err != nil {
		return nil, home.Failed("change the draft", err)
	}
	return slices.DeleteFunc(dropped, func(id string) bool {
		inUse, err := db.Exists(ctx, h.DB, "SELECT 1 FROM cards WHERE attachment = ?", id)
		return inUse || err != nil
	}), nil
}

// countEdit notes an edit's number, and reports whether it is new.
func countEdit(ctx context.Context, h *home.Home, tx db.Querier, e Edit) (bool, error) {
	if e.Editor == "" {
		return true, nil
	}
	now := h.Stamp()
	if err := db.Run(ctx, tx, "DELETE FROM editors WHERE used < ?", now.Add(-editorLife).UnixMicro()); err != nil {
		return false, err
	}
	return db.Affects(ctx, tx, `INSERT INTO editors VALUES (?1, ?2, ?3)
		ON CONFLICT DO UPDATE SET number = ?2, used = ?3 WHERE number < ?2`, home.Digest(e.Editor), e.Number, now.UnixMicro())
}

// takeFrom fills a move with what it takes off a draft.
func (e *Edit) takeFrom(d *Draft) error {
	if e.Text != nil {
		e.Text, d.Text = &textChange{To: d.Text}, ""
	}
	wanted := e.Add
	e.Add = nil
	d.Cards = slices.DeleteFunc(d.Cards, func(c Card) bool {
		moves := !d.waitsWith(c.Key) && slices.ContainsFunc(wanted, func(w Card) bool { return w.Key == c.Key })
		if moves {
			e.Add = append(e.Add, c)
		}
		return moves
	})
	return nil
}

// card returns the card with a key, or nil.
func (d *Draft) card(key string) *Card {
	i := slices.IndexFunc(d.Cards, func(c Card) bool { return c.Key == key })
	if i < 0 {
		return nil
	}
	return &d.Cards[i]
}

// apply makes an edit, and returns the uploads that the draft may no longer have.
func (d *Draft) apply(e Edit) (dropped []string, err error) {
	if e.Text != nil {
		d.Text = mergeText(e.Text.From, d.Text, e.Text.To)
	}
	touched := slices.Clone(e.Remove)
	for _, c := range e.Add {
		c.Key = cmp.Or(c.Key, c.ID)
		touched = append(touched, c.Key)
		if old := d.card(c.Key); old != nil {
			dropped = append(dropped, old.ID)
			*old = c
		} else {
			d.Cards = append(d.Cards, c)
		}
	}
	for _, change := range e.Change {
		dropped = append(dropped, change.ID)
		if c := d.card(change.Key); c != nil {
			change.applyTo(c)
		}
		if change.NoRedact != nil || change.Place != nil {
			touched = append(touched, change.Key)
		}
	}
	for _, key := range e.Remove {
		if c := d.card(key); c != nil {
			dropped = append(dropped, c.ID)
		}
	}
	d.Cards = slices.DeleteFunc(d.Cards, func(c Card) bool { return slices.Contains(e.Remove, c.Key) })
	if e.Data != nil {
		d.Data = e.Data
	}
	if e.Replaces != nil {
		d.Replaces = *e.Replaces
	}
	return slices.DeleteFunc(dropped, func(id string) bool { return id == "" }), d.updateSend(e, touched)
}

func (change cardChange) applyTo(c *Card) {
	// A card keeps its upload, whatever a slower window reports of its own try.
	if c.ID == "" && (change.ID != "" || change.Status != "") {
		c.ID, c.Name, c.Status, c.Problem = change.ID, cmp.Or(change.Name, c.Name), change.Status, change.Problem
	}
	if change.Data != nil {
		c.Data = change.Data
	}
	if change.NoRedact != nil {
		c.NoRedact = *change.NoRedact
	}
	c.Place = cmp.Or(change.Place, c.Place)
}
