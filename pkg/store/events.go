package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

// Entry is an event to record.
type Entry struct {
	Type    string
	Payload json.RawMessage // kept byte for byte, and never looked into
	// Text, if any, is what search finds this event by: a message's words, or a
	// finished reply.
	Text string
	// Replaces, if set, is a type of event whose earlier ones in the chat go
	// when this one comes, as a finished reply replaces its pieces. Their
	// numbers are not used again.
	Replaces string
	// HidesEvents and HidesAttachments are what search no longer finds in the chat,
	// such as a message that was edited. An attachment is found when it is sent again.
	HidesEvents      []int64
	HidesAttachments []string
	// Piece marks a piece of a streamed reply. Appending only pieces doesn't wait for
	// the disk, so a power cut, though not kill -9, may lose the last ones; and it
	// leaves the chat's place in the list alone.
	Piece bool
}

// Event is something that happened in a chat.
type Event struct {
	Seq     int64 // counts from 1 in each chat
	Type    string
	Time    time.Time
	Payload json.RawMessage
}

// Append adds events to a chat, all or none, and returns the number of the
// last. When it returns they are on disk, with all before them.
func (s *Store) Append(ctx context.Context, chat string, entries ...Entry) (last int64, err error) {
	begin := home.Quick
	if slices.ContainsFunc(entries, func(e Entry) bool { return !e.Piece }) {
		begin = home.Durable
	}
	err = s.home.Write(ctx, begin, func(tx db.Querier) error {
		last, err = s.insertEvents(ctx, tx, chat, entries)
		if err != nil || begin == home.Quick {
			return err
		}
		return s.touch(ctx, tx, chat)
	})
	if err != nil {
		return 0, home.Failed("save to the chat", err)
	}
	if begin == home.Durable {
		s.shelveNew(ctx)
		s.home.FillReserve(ctx)
	}
	return last, nil
}

// touch moves a chat to the top of the list, even if the clock has gone back.
func (s *Store) touch(ctx context.Context, tx db.Querier, chat string) error {
	return updateChat(ctx, tx, chat, "used = max(?, (SELECT max(used) + 1 FROM chats))", s.home.Stamp().UnixMicro())
}

func (s *Store) insertEvents(ctx context.Context, tx db.Querier, chat string, entries []Entry) (last int64, err error) {
	c, err := findChat(ctx, tx, chat)
	if err != nil {
		return 0, err
	}
	for _, e := range entries {
		c.Seq++
		if e.Replaces != "" {
			if err := db.Run(ctx, tx, "DELETE FROM events WHERE chat = ? AND type = ?", chat, e.Replaces); err != nil {
				return 0, err
			}
		}
		err := db.Run(ctx, tx, "INSERT INTO events VALUES (?, ?, ?, ?, ?)", chat, c.Seq, e.Type, s.home.Stamp().UnixMicro(), string(e.Payload))
		if err != nil {
			return 0, err
		}
		if err := insertPassage(ctx, tx, chat, c.Seq, nil, e.Text); err != nil {
			return 0, err
		}
		if err := hide(ctx, tx, chat, e); err != nil {
			return 0, err
		}
	}
	return c.Seq, updateChat(ctx, tx, chat, "seq = ?", c.Seq)
}

// pageBytes is the size of payloads past which a page of events ends.
const pageBytes = 256 << 10

// Events returns, in order, the events whose numbers are above after. With a
// limit above 0 it returns a page of at most that many, and of fewer if they are
// large. It fails with [ErrNotFound] if there is no such chat.
func (s *Store) Events(ctx context.Context, chat string, after int64, limit int) ([]Event, error) {
	before := int64(math.MaxInt64)
	if limit > 0 {
		var err error
		before, err = db.Column[int64](s.home.DB.QueryRowContext(ctx, `
			SELECT coalesce(max(seq), ?2) + 1 FROM (
				SELECT seq, sum(size) OVER (ORDER BY seq) - size AS earlier
				FROM (SELECT seq, octet_length(payload) AS size FROM events WHERE chat = ?1 AND seq > ?2 ORDER BY seq LIMIT ?3))
			WHERE earlier < ?4`, chat, after, limit, pageBytes))
		if err != nil {
			return nil, home.Failed(fmt.Sprintf("read chat %.40q", chat), err)
		}
	}
	return s.events(ctx, chat, after, before)
}

// Runs divides a chat's events into runs that each start with an event of one
// type, and returns the events of up to limit runs (all for 0): the last ones
// before the run with this number, which counts from 1, or for 0 the last of all.
// It reads no other event's payload.
func (s *Store) Runs(ctx context.Context, chat, start string, before, limit int) ([]Event, error) {
	nth := func(order string, under int64, n int) (int64, error) {
		return db.Column[int64](s.home.DB.QueryRowContext(ctx,
			"SELECT coalesce((SELECT seq FROM events WHERE chat = ? AND seq < ? AND type = ? ORDER BY seq "+order+" LIMIT 1 OFFSET ?), 0)", chat, under, start, n-1))
	}
	var first, end int64
	var err error
	if before > 0 {
		end, err = nth("ASC", math.MaxInt64, before)
	}
	end = cmp.Or(end, math.MaxInt64)
	if err == nil && limit > 0 {
		first, err = nth("DESC", end, limit)
	}
	if err != nil {
		return nil, home.Failed(fmt.Sprintf("read chat %.40q", chat), err)
	}
	return s.events(ctx, chat, first-1, end)
}

func (s *Store) events(ctx context.Context, chat string, after, before int64) ([]Event, error) {
	events, err := db.Collect(ctx, s.home.DB, func(r db.Row) (e Event, err error) {
		err = r.Scan(&e.Seq, &e.Type, home.ScanTime(&e.Time), (*[]byte)(&e.Payload))
		return e, err
	}, "SELECT seq, type, time, payload FROM events WHERE chat = ? AND seq > ? AND seq < ? ORDER BY seq", chat, after, before)
	if err != nil {
		return nil, home.Failed(fmt.Sprintf("read chat %.40q", chat), err)
	}
	if len(events) == 0 {
		_, err = s.Chat(ctx, chat)
	}
	return events, err
}

// Last returns the chat's last event of one of these types, without its payload. If
// there is none, the event's number is 0. It fails with [ErrNotFound] if there is no such chat.
func (s *Store) Last(ctx context.Context, chat string, types ...string) (e Event, err error) {
	list, _ := json.Marshal(types) // Strings always encode.
	err = s.home.DB.QueryRowContext(ctx,
		"SELECT seq, type, time FROM events WHERE chat = ? AND type IN (SELECT value FROM json_each(?)) ORDER BY seq DESC LIMIT 1", chat, string(list)).
		Scan(&e.Seq, &e.Type, home.ScanTime(&e.Time))
	if errors.Is(err, sql.ErrNoRows) {
		_, err = s.Chat(ctx, chat)
		return e, err
	}
	return e, home.Failed(fmt.Sprintf("read chat %.40q", chat), err)
}
