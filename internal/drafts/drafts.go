// Package drafts keeps the messages that are being written in the web app.
//
// A draft has a revision, and a send names one. Edits say only what changed, so
// those of several windows add up, and a revision is sent once at most.
package drafts

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
	"conch.example/conch.git/pkg/names"
)

// NewChat stands for a chat's id in the draft of a chat that has not begun.
const NewChat = ""

// Draft is a message that is being written.
type Draft struct {
	// Revision rises with each change.
	Revision int64  `json:"revision"`
	Text     string `json:"text"`
	Cards    []Card `json:"cards"`
	// Data is the caller's own, such as the chosen model.
	Data json.RawMessage `json:"data,omitempty"`
	// Replaces is the number of the message that this one is an edit of, if any.
	Replaces int `json:"replaces,omitempty"`
	// Send is the latest send, which only [Apply] can start.
	Send   *Send     `json:"send,omitempty"`
	Edited time.Time `json:"edited,omitzero"`
}

// Card is an attachment of a draft, or one that is not there yet or has failed.
type Card struct {
	ID string `json:"id"` // empty without an upload
	// Name outlives the attachment. If empty, it becomes the attachment's.
	Name string `json:"name"`
	// Data is the caller's own, such as where the file came from.
	Data json.RawMessage `json:"data,omitempty"`
	// For a card with an id, Read sets one of these: the attachment, or that it is gone.
	Attachment json.RawMessage `json:"attachment,omitempty"`
	Expired    bool            `json:"expired,omitempty"`
	cardState
}

// cardState is kept as JSON, in one column.
type cardState struct {
	// Key names the card in its draft. If empty, it becomes the id.
	Key string `json:"key,omitempty"`
	// Status is "uploading", "failed" or "refused" until the card has an id.
	Status   string  `json:"status,omitempty"`
	Problem  string  `json:"problem,omitempty"`
	Pasted   bool    `json:"pasted,omitempty"`
	NoRedact bool    `json:"noRedact,omitempty"`
	Place    *string `json:"place,omitempty"`
}

const (
	uploading = "uploading"
	refused   = "refused"
)

// stuck reports whether the card will not be sendable unless the person acts.
func (c Card) stuck() bool { return c.Expired || c.ID == "" && c.Status != uploading }

// Save replaces the text, cards and data of a chat's draft, or for "" that of
// a new chat, and calls off a send that waits. Its cards are safe from the sweep
// for [home.DraftLife].
func Save(ctx context.Context, h *home.Home, chat string, d Draft) error {
	if len(d.Cards) > home.MaxAttachments {
		return home.Failed("save the draft", home.ErrTooMany)
	}
	return home.Failed("save the draft", h.Write(ctx, home.Durable, func(tx db.Querier) error {
		return update(ctx, h, tx, chat, func(old *Draft) error {
			old.Text, old.Cards, old.Data, old.Replaces = d.Text, d.Cards, d.Data, d.Replaces
			old.callOff()
			return nil
		})
	}))
}

// Read returns the draft of a chat, or for "" that of a new chat. It is empty
// if none was saved.
func Read(ctx context.Context, h *home.Home, chat string) (d Draft, err error) {
	err = h.Read(ctx, func(tx db.Querier) error {
		d, err = read(ctx, tx, chat)
		return err
	})
	return d, home.Failed("read the draft", err)
}

// update makes the next revision of a draft. An empty draft keeps its row, so
// that no revision is used twice.
func update(ctx context.Context, h *home.Home, tx db.Querier, chat string, change func(*Draft) error) error {
	d, err := read(ctx, tx, chat)
	if err != nil {
		return err
	}
	revision := d.Revision + 1
	if err := change(&d); err != nil {
		return err
	}
	if err := Delete(ctx, tx, chat); err != nil {
		return err
	}
	send, _ := json.Marshal(d.Send) // It holds only strings and numbers.
	err = db.Run(ctx, tx, "INSERT INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?)",
		chat, h.Stamp().UnixMicro(), d.Text, string(d.Data), revision, d.Replaces, string(send))
	for place, c := range d.Cards {
		if err == nil {
			err = insertCard(ctx, tx, chat, place, c)
		}
	}
	return err
}

func insertCard(ctx context.Context, tx db.Querier, chat string, place int, c Card) error {
	c.Key = cmp.Or(c.Key, c.ID)
	if !home.ValidID(c.ID) && (c.ID != "" || c.Key == "") {
		return home.NotFound("attachment", c.ID)
	}
	if c.Name == "" {
		err := tx.QueryRowContext(ctx, "SELECT meta ->> 'name' FROM attachments WHERE id = ?", c.ID).Scan(&c.Name)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
	}
	if c.ID != "" {
		c.Status, c.Problem = "", ""
	}
	state, _ := json.Marshal(c.cardState) // It holds only strings.
	return db.Run(ctx, tx, "INSERT INTO cards VALUES (?, ?, ?, ?, ?, ?)", chat, place, c.ID, names.Clean(c.Name), string(c.Data), string(state))
}

// Clear empties the draft that a message was written in.
func Clear(ctx context.Context, h *home.Home, tx db.Querier, chat string) error {
	return update(ctx, h, tx, chat, func(d *Draft) error {
		*d = Draft{}
		return nil
	})
}

// Delete deletes the draft of a chat that is deleted.
func Delete(ctx context.Context, tx db.Querier, chat string) error {
	return db.Run(ctx, tx, "DELETE FROM drafts WHERE chat = ?", chat)
}

func read(ctx context.Context, tx db.Querier, chat string) (Draft, error) {
	d := Draft{Cards: []Card{}}
	err := tx.QueryRowContext(ctx, "SELECT edited, text, nullif(data, ''), revision, replaces, send FROM drafts WHERE chat = ?", chat).
		Scan(home.ScanTime(&d.Edited), &d.Text, (*[]byte)(&d.Data), &d.Revision, &d.Replaces, jsonColumn{&d.Send})
	switch {
	case err == nil:
		d.Cards, err = readCards(ctx, tx, chat)
	case !errors.Is(err, sql.ErrNoRows):
	case chat == NewChat:
		err = nil
	default:
		err = checkChat(ctx, tx, chat)
	}
	if d.Text == "" && len(d.Cards) == 0 && len(d.Data) == 0 {
		d.Edited = time.Time{}
	}
	return d, err
}

func checkChat(ctx context.Context, tx db.Querier, chat string) error {
	there, err := db.Exists(ctx, tx, "SELECT 1 FROM chats WHERE id = ?", chat)
	if err == nil && !there {
		return home.NotFound("chat", chat)
	}
	return err
}

func readCards(ctx context.Context, tx db.Querier, chat string) ([]Card, error) {
	return db.Collect(ctx, tx, func(r db.Row) (c Card, err error) {
		err = r.Scan(&c.ID, &c.Name, (*[]byte)(&c.Data), jsonColumn{&c.cardState}, (*[]byte)(&c.Attachment))
		c.Expired = c.ID != "" && c.Attachment == nil
		return c, err
	}, `SELECT attachment, name, nullif(data, ''), state, iif(sent, json_set(meta, '$.sent', json('true')), meta)
		FROM cards LEFT JOIN attachments ON id = attachment WHERE draft = ? ORDER BY place`, chat)
}

// jsonColumn scans a column of JSON into what it points at.
type jsonColumn struct{ into any }

func (j jsonColumn) Scan(value any) error {
	text, _ := value.(string)
	if json.Unmarshal([]byte(text), j.into) != nil {
		return home.Damaged(home.DatabaseFile, "the record of a draft is unreadable")
	}
	return nil
}
