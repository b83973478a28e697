package store

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"

	"conch.example/conch.git/internal/drafts"
	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

// Message is all that one send changes.
type Message struct {
	// Chat is the chat's id. With New, leave it empty to have one chosen.
	Chat string
	New  bool
	// Title names a new chat.
	Title string
	// Engine and Model, if Engine is set, are what the chat goes on with.
	Engine, Model string
	// Events are appended in order. The last one with a Text, or else the last
	// one, is the message that search shows the attachments under.
	Events      []Entry
	Attachments []Claim
	// ClearDraft deletes the draft that the message was written in: the chat's,
	// or with New the one for a new chat.
	ClearDraft bool
	// DraftRevision, if set, names the send that waits in that draft. The message is
	// taken off the draft, or fails with the code draft_changed if it was called off.
	DraftRevision int64
	// Key, if set, makes the send safe to repeat for as long as the chat exists.
	Key string
	// Request, with Key, is anything that tells this message from others, such
	// as the body of the request. The same key with another fails.
	Request string
}

// Claim is an attachment of a message, sent before or not.
type Claim struct {
	ID   string
	Text string // its prepared text, if any, for search
}

// Receipt says where a message went.
type Receipt struct {
	Chat string
	Seq  int64 // of the message's last event
	// Repeat says that the key was known, and nothing was changed.
	Repeat bool
}

// Send records a message and claims its attachments: all of it happens, and is
// on disk when Send returns, or none. It fails with [ErrNotFound] for a chat or
// an attachment that is gone, with [ErrTooMany], or with the code key_reused.
func (s *Store) Send(ctx context.Context, m Message) (Receipt, error) {
	if len(m.Attachments) > MaxAttachments {
		return Receipt{}, home.Failed("send", ErrTooMany)
	}
	if m.New {
		m.Chat = cmp.Or(m.Chat, home.NewID())
	}
	var receipt Receipt
	err := s.home.Write(ctx, home.Durable, func(tx db.Querier) (err error) {
		receipt, err = findSend(ctx, tx, m.Key, m.Request)
		if err != nil || receipt.Repeat {
			return err
		}
		receipt.Chat = m.Chat
		receipt.Seq, err = s.insertMessage(ctx, tx, m)
		return err
	})
	if err != nil {
		return Receipt{}, home.Failed("send", err)
	}
	s.shelveNew(ctx)
	return receipt, nil
}

func (s *Store) insertMessage(ctx context.Context, tx db.Querier, m Message) (last int64, err error) {
	draft := m.Chat
	if m.New {
		draft = drafts.NewChat
		err = insertChat(ctx, tx, Chat{ID: m.Chat, Title: m.Title, Engine: m.Engine, Model: m.Model, Created: s.home.Stamp()})
	} else if m.Engine != "" {
		err = updateChat(ctx, tx, m.Chat, "engine = ?, model = ?", m.Engine, m.Model)
	}
	if err != nil {
		return 0, err
	}
	last, err = s.insertEvents(ctx, tx, m.Chat, m.Events)
	if err != nil {
		return 0, err
	}
	seq := last
	for i, e := range m.Events {
		if e.Text != "" {
			seq = last - int64(len(m.Events)-1-i)
		}
	}
	for _, c := range m.Attachments {
		if err := claim(ctx, tx, m.Chat, seq, c); err != nil {
			return 0, err
		}
	}
	if m.DraftRevision > 0 {
		err = drafts.Finish(ctx, s.home, tx, draft, m.DraftRevision, m.Chat)
	} else if m.ClearDraft {
		err = drafts.Clear(ctx, s.home, tx, draft)
	}
	if err != nil {
		return 0, err
	}
	if m.Key != "" {
		if err := db.Run(ctx, tx, "INSERT INTO sends VALUES (?, ?, ?, ?)", home.Digest(m.Key), home.Digest(m.Request), m.Chat, last); err != nil {
			return 0, err
		}
	}
	return last, s.touch(ctx, tx, m.Chat)
}

// claim makes a chat hold an attachment, which is indexed once for all chats.
func claim(ctx context.Context, tx db.Querier, chat string, seq int64, c Claim) error {
	a, err := findAttachment(ctx, tx, c.ID)
	if err != nil {
		return err
	}
	if err := db.Run(ctx, tx, "UPDATE attachments SET sent = 1 WHERE id = ?", c.ID); err != nil {
		return err
	}
	if err := db.Run(ctx, tx, "INSERT INTO holds VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET seq = ?3 WHERE seq < 0", chat, c.ID, seq); err != nil {
		return err
	}
	// A later send may bring more of its text, as to a model with more room.
	text := clip(a.Name + "\n" + c.Text)
	indexed, err := db.Exists(ctx, tx, "SELECT 1 FROM passages WHERE attachment = ? AND octet_length(text) >= ?", c.ID, len(text))
	if err != nil || indexed {
		return err
	}
	if err := db.Run(ctx, tx, "DELETE FROM passages WHERE attachment = ?", c.ID); err != nil {
		return err
	}
	return insertPassage(ctx, tx, nil, nil, c.ID, text)
}

// Sent looks up an idempotency key, so that a repeat needs no preparing and
// waits for no turn. The receipt's Repeat says whether the key is known.
func (s *Store) Sent(ctx context.Context, key, request string) (Receipt, error) {
	receipt, err := findSend(ctx, s.home.DB, key, request)
	return receipt, home.Failed("send", err)
}

func findSend(ctx context.Context, q db.Querier, key, request string) (Receipt, error) {
	if key == "" {
		return Receipt{}, nil
	}
	var message []byte
	r := Receipt{Repeat: true}
	switch err := q.QueryRowContext(ctx, "SELECT message, chat, seq FROM sends WHERE key = ?", home.Digest(key)).Scan(&message, &r.Chat, &r.Seq); {
	case errors.Is(err, sql.ErrNoRows):
		return Receipt{}, nil
	case err != nil:
		return Receipt{}, err
	case !bytes.Equal(message, home.Digest(request)):
		return Receipt{}, home.ErrKeyReused
	}
	return r, nil
}
