package chat

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"conch.example/conch.git/pkg/store"
)

// Transcript is a chat as it stands. Follow it on from its Seq.
type Transcript struct {
	store.Chat
	Turns []*Turn `json:"turns"`
}

// Turns reads a chat, or fails with store.ErrNotFound. It reads only the last limit
// turns (all for 0) whose numbers are under before, or for 0 the last of all.
func (s *Service) Turns(ctx context.Context, chat string, before, limit int) (*Transcript, error) {
	if _, err := s.endIfDead(ctx, chat); err != nil {
		return nil, err
	}
	return s.read(ctx, chat, before, limit)
}

func (s *Service) read(ctx context.Context, chat string, before, limit int) (*Transcript, error) {
	c, err := s.store.Chat(ctx, chat)
	if err != nil {
		return nil, err
	}
	events, err := s.store.Runs(ctx, chat, UserMessage, before, limit)
	if err != nil {
		return nil, err
	}
	all := &Transcript{Chat: c, Turns: []*Turn{}}
	var reply, thinking strings.Builder
	for _, e := range events {
		all.Seq = max(all.Seq, e.Seq)
		r, err := decode(chat, e)
		if err != nil {
			return nil, err
		}
		t := lastOf(all.Turns)
		switch r.Type {
		case UserMessage:
			all.Turns = append(all.Turns, &Turn{Number: r.Turn, Seq: r.Seq, Time: r.Time, Text: r.Text, Attachments: r.Attachments, textSeq: r.Seq})
		case TurnStarted:
			reply.Reset()
			thinking.Reset()
			*t = t.nextTry(r)
			if !r.link(t.Attachments) {
				return nil, fmt.Errorf("event %d of chat %s: %w", e.Seq, chat, store.ErrDamaged)
			}
		case TurnNotice:
			t.Notices = append(t.Notices, Notice{r.Kind, r.Text, r.Attachments})
		case ReplyDelta:
			if r.Replace {
				reply.Reset()
			}
			reply.WriteString(r.Text)
			thinking.WriteString(r.Thinking)
			t.Reply, t.Thinking = reply.String(), thinking.String()
		case TurnEnded:
			t.Reply, t.Status, t.Error, t.Outcome, t.learnt = r.Text, r.Status, r.Error, r.Outcome, r.Learnt
			t.replySeq = r.Seq
			if t.Status == Done {
				t.Previous = nil
			}
		}
	}
	// A message may have come since the turns were counted.
	if limit > 0 {
		all.Turns = all.Turns[max(0, len(all.Turns)-limit):]
	}
	return all, nil
}

// readHeld reads the last turns of a chat whose turn the caller holds. One that
// has no end then died with its process, and gets one.
func (s *Service) readHeld(ctx context.Context, chat string, limit int) (*Transcript, error) {
	all, err := s.read(ctx, chat, 0, limit)
	if err != nil || lastOf(all.Turns).Status != Running {
		return all, err
	}
	t := lastOf(all.Turns)
	t.Status, t.Error = interrupted, errInterrupted
	end := record{Event: Event{Type: TurnEnded, Turn: t.Number, Text: t.Reply, Status: t.Status, Error: t.Error, Outcome: t.Outcome}}
	// As a piece, it leaves the chat's place in the list alone.
	all.Seq, err = s.store.Append(ctx, chat, pieces(end)...)
	return all, err
}

// endIfDead ends the last turn if its process has died, and reports whether it runs.
func (s *Service) endIfDead(ctx context.Context, chat string) (running bool, err error) {
	if s.store == nil {
		return false, store.ErrNoStore
	}
	last, err := s.store.Last(ctx, chat, TurnStarted, TurnEnded)
	if err != nil || last.Type != TurnStarted {
		return false, err
	}
	release, err := s.store.Internal().HoldTurn(ctx, chat, false)
	if errors.Is(err, store.ErrTurnRunning) {
		return true, nil
	}
	if err == nil {
		defer release()
		_, err = s.readHeld(ctx, chat, 1)
	}
	if errors.Is(err, store.ErrDiskFull) {
		err = nil // The chat can still be read.
	}
	return false, err
}

// Wait returns once a chat has an event whose number is above after, from any
// process. It fails once the chat is deleted or the service closes.
func (s *Service) Wait(ctx context.Context, chat string, after int64) error {
	const poll = 100 * time.Millisecond // for what another process does
	ctx, done := s.untilClosed(ctx)
	defer done()
	for polls := 1; ; polls++ {
		written := s.store.Internal().NextWrite()
		c, err := s.store.Chat(ctx, chat)
		if err == nil && c.Seq <= after && polls%10 == 0 {
			_, err = s.endIfDead(ctx, chat)
		}
		if err != nil || c.Seq > after {
			return causeOf(ctx, err)
		}
		select {
		case <-written:
		case <-time.After(poll):
		case <-ctx.Done():
		}
	}
}

// Events returns a page of the events whose numbers are above after, in order,
// and the number after which the next page starts.
func (s *Service) Events(ctx context.Context, chat string, after int64) (events []Event, last int64, err error) {
	const page = 256
	stored, err := s.store.Events(ctx, chat, after, page)
	for _, e := range stored {
		r, err := decode(chat, e)
		if err != nil {
			return nil, after, err
		}
		after = e.Seq
		if e.Type != stopRequest {
			events = append(events, r.Event)
		}
	}
	return events, after, err
}
