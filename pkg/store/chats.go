package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"conch.example/conch.git/internal/drafts"
	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
	"conch.example/conch.git/internal/oneline"
)

// Chat describes a chat.
type Chat struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Engine  string    `json:"engine"`
	Model   string    `json:"model"`
	Created time.Time `json:"created"`
	Used    time.Time `json:"used"` // when it last got a Send or an Append
	Seq     int64     `json:"seq"`  // of its last event
}

const chatColumns = "id, title, engine, model, created, used, seq"

func scanChat(r db.Row) (c Chat, err error) {
	err = r.Scan(&c.ID, &c.Title, &c.Engine, &c.Model, home.ScanTime(&c.Created), home.ScanTime(&c.Used), &c.Seq)
	return c, err
}

func findChat(ctx context.Context, q db.Querier, id string) (Chat, error) {
	c, err := scanChat(q.QueryRowContext(ctx, "SELECT "+chatColumns+" FROM chats WHERE id = ?", id))
	if errors.Is(err, sql.ErrNoRows) {
		return c, home.NotFound("chat", id)
	}
	return c, home.Classify(err)
}

// Chat describes one chat, or fails with [ErrNotFound].
func (s *Store) Chat(ctx context.Context, id string) (Chat, error) {
	return findChat(ctx, s.home.DB, id)
}

// Holders returns the ids of the chats that hold an attachment.
func (s *Store) Holders(ctx context.Context, attachment string) ([]string, error) {
	chats, err := db.Collect(ctx, s.home.DB, db.Column[string], "SELECT chat FROM holds WHERE attachment = ?", attachment)
	return chats, home.Failed("list the chats", err)
}

// Cursor marks the chat's place in the list, for [Store.Chats].
func (c Chat) Cursor() string { return fmt.Sprintf("%d.%s", c.Used.UnixMicro(), c.ID) }

// Chats lists up to limit chats, or all for 0, the last used first. For the
// next page, after is the last chat's [Chat.Cursor]; for the first it is empty.
func (s *Store) Chats(ctx context.Context, after string, limit int) ([]Chat, error) {
	micros, id, _ := strings.Cut(after, ".")
	used, err := strconv.ParseInt(micros, 10, 64)
	if after == "" {
		used = math.MaxInt64
	} else if err != nil {
		return nil, home.NotFound("page", after)
	}
	chats, err := db.Collect(ctx, s.home.DB, scanChat,
		"SELECT "+chatColumns+" FROM chats WHERE (used, id) < (?, ?) ORDER BY used DESC, id DESC LIMIT ?", used, id, db.Limit(limit))
	return chats, home.Failed("list the chats", err)
}

func insertChat(ctx context.Context, tx db.Querier, c Chat) error {
	if !home.ValidID(c.ID) {
		return home.NotFound("chat", c.ID)
	}
	return db.Run(ctx, tx, "INSERT INTO chats (id, title, engine, model, created, used) VALUES (?1, ?2, ?3, ?4, ?5, ?5)",
		c.ID, c.Title, c.Engine, c.Model, c.Created.UnixMicro())
}

// Rename gives a chat a title, which search then finds. It puts the title on one
// line, and fails with the code bad_request if that is blank or too long.
func (s *Store) Rename(ctx context.Context, id, title string) error {
	title = oneline.Of(title)
	if title == "" || utf8.RuneCountInString(title) > home.MaxTitle {
		return home.ErrBadTitle
	}
	return home.Failed("rename the chat", s.home.Write(ctx, home.Durable, func(tx db.Querier) error {
		if err := updateChat(ctx, tx, id, "title = ?", title); err != nil {
			return err
		}
		if err := db.Run(ctx, tx, "DELETE FROM passages WHERE chat = ? AND seq = 0", id); err != nil {
			return err
		}
		return insertPassage(ctx, tx, id, 0, nil, title)
	}))
}

func updateChat(ctx context.Context, tx db.Querier, id, set string, args ...any) error {
	found, err := db.Affects(ctx, tx, "UPDATE chats SET "+set+" WHERE id = ?", append(args, id)...)
	if err == nil && !found {
		return home.NotFound("chat", id)
	}
	return err
}

// DeleteChat deletes chats with their events, drafts, search entries and agent
// folders, and each attachment that no other chat or draft has. A turn that is
// running fails at its next event, with [ErrNotFound]. It goes on past a chat
// that it can't delete, and joins the errors.
//
// To leave no text behind, it rewrites the whole database once, however many chats
// it is given.
func (s *Store) DeleteChat(ctx context.Context, ids ...string) error {
	var (
		trash []trashed
		gone  []string
		errs  []error
	)
	for _, id := range ids {
		its, err := s.deleteChat(ctx, id)
		errs = append(errs, home.Failed(fmt.Sprintf("delete chat %.40q", id), err))
		if err == nil {
			trash, gone = append(trash, its...), append(gone, id)
		} else if ctx.Err() != nil {
			break
		}
	}
	if len(gone) == 1 {
		errs = append(errs, s.finishDeleting(ctx, "chat "+gone[0], trash))
	} else if len(gone) > 1 {
		errs = append(errs, s.finishDeleting(ctx, fmt.Sprintf("each of %d chats", len(gone)), trash))
	}
	return errors.Join(errs...)
}

// deleteChat deletes a chat's rows, and returns what is left to remove.
func (s *Store) deleteChat(ctx context.Context, id string) (trash []trashed, err error) {
	err = s.home.WriteToFree(ctx, home.BeforeErase, func(tx db.Querier) error {
		trash = []trashed{{id, trashedChat}}
		own, err := db.Collect(ctx, tx, db.Column[string], `
			SELECT attachment FROM holds AS mine WHERE chat = ?1
			AND NOT EXISTS (SELECT 1 FROM holds WHERE attachment = mine.attachment AND chat <> ?1)
			UNION SELECT id FROM cards JOIN attachments ON id = attachment WHERE draft = ?1 AND NOT sent`, id)
		if err != nil {
			return err
		}
		if found, err := db.Affects(ctx, tx, "DELETE FROM chats WHERE id = ?", id); err != nil {
			return err
		} else if !found {
			return ErrNotFound
		}
		if err := drafts.Delete(ctx, tx, id); err != nil {
			return err
		}
		for _, attachment := range own {
			gone, err := letGo(ctx, tx, attachment)
			if err != nil {
				return err
			}
			if gone {
				trash = append(trash, trashed{attachment, trashedAttachment})
			}
		}
		return trash[0].note(ctx, tx)
	})
	return trash, err
}

// letGo discards an attachment that has lost its last chat. One that is a card
// of another draft becomes an unsent upload instead.
func letGo(ctx context.Context, tx db.Querier, id string) (gone bool, err error) {
	drafted, err := db.Exists(ctx, tx, "SELECT 1 FROM cards WHERE attachment = ?", id)
	if err != nil {
		return false, err
	}
	if !drafted {
		return true, discard(ctx, tx, id)
	}
	if err := db.Run(ctx, tx, "DELETE FROM passages WHERE attachment = ?", id); err != nil {
		return false, err
	}
	return false, db.Run(ctx, tx, "UPDATE attachments SET sent = 0 WHERE id = ?", id)
}
