package chat

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"conch.example/conch.git/pkg/store"
)

const (
	// maxPiece bounds what a follower must hold of a running reply at once.
	maxPiece   = 64 << 10
	flushEvery = 30 * time.Millisecond
	// pollEvery is how soon a turn sees that another process stops or deletes it.
	pollEvery = 200 * time.Millisecond
)

// recorder takes a turn's events to the watcher at once, and to the store in
// batches, so that the disk never holds up the reply.
type recorder struct {
	store *store.Store // nil if the turn is not saved
	chat  string
	turn  int
	watch func(Event)

	wake chan struct{}
	seq  int64 // of the last event that was polled

	mu      sync.Mutex
	pending []record
}

func (r *recorder) show(e Event) {
	e.Chat, e.Turn = r.chat, r.turn
	if r.watch != nil {
		r.watch(e)
	}
}

func (r *recorder) add(e record) {
	e.Turn = r.turn
	defer r.show(e.Event)
	if r.store == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending = append(r.pending, e)
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// finish saves what is pending and the turn's end, once keepUp has returned.
func (r *recorder) finish(ctx context.Context, end record) (err error) {
	end.Turn = r.turn
	if r.store != nil {
		_, err = r.store.Append(ctx, r.chat, entries(append(joinPieces(r.pending), end))...)
	}
	r.show(end.Event)
	return err
}

// keepUp saves the events as they come, and cancels the turn when another process
// stops it or deletes its chat.
func (r *recorder) keepUp(ctx context.Context, streaming <-chan struct{}, cancel context.CancelCauseFunc) {
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	wake, rested := r.wake, (<-chan time.Time)(nil)
	for {
		select {
		case <-streaming:
			return
		case <-wake:
			r.flush(ctx)
			wake, rested = nil, time.After(flushEvery)
		case <-rested:
			wake = r.wake
		case <-poll.C:
			if cause := r.poll(ctx); cause != nil {
				cancel(cause)
			}
		}
	}
}

func (r *recorder) flush(ctx context.Context) {
	r.mu.Lock()
	batch := joinPieces(r.pending)
	r.pending = nil
	r.mu.Unlock()
	if len(batch) == 0 {
		return
	}
	// A full disk need not cut the reply short: the batch waits for the next try.
	if _, err := r.store.Append(ctx, r.chat, pieces(batch...)...); err != nil {
		r.mu.Lock()
		r.pending = append(batch, r.pending...)
		r.mu.Unlock()
	}
}

// joinPieces makes one event of each short run of pieces.
func joinPieces(records []record) (joined []record) {
	var text, thinking strings.Builder
	for _, r := range records {
		n := len(joined)
		if n == 0 || r.Type != ReplyDelta || r.Replace || joined[n-1].Type != ReplyDelta || text.Len()+thinking.Len() >= maxPiece {
			text.Reset()
			thinking.Reset()
			joined = append(joined, r)
		}
		text.WriteString(r.Text)
		thinking.WriteString(r.Thinking)
		last := &joined[len(joined)-1]
		last.Text, last.Thinking = text.String(), thinking.String()
	}
	return joined
}

// poll returns the reason that another process has given to end the turn, if any.
func (r *recorder) poll(ctx context.Context) error {
	events, err := r.store.Events(ctx, r.chat, r.seq, 0)
	if errors.Is(err, store.ErrNotFound) {
		return errDeleted
	}
	for _, e := range events {
		r.seq = e.Seq
		if e.Type == stopRequest {
			return context.Canceled
		}
	}
	return nil
}
