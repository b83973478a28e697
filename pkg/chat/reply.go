package chat

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/store"
)

var errDeleted = &Error{CodeDeleted, "the chat was deleted during the reply", ""}

// Reply is a turn that has started.
type Reply struct {
	Chat string // empty for a new chat that is not saved
	// Repeat says that the message's key was known, so nothing was started.
	Repeat bool

	cancel context.CancelCauseFunc
	ended  chan struct{}
	err    error
}

func repeat(receipt store.Receipt) *Reply {
	r := &Reply{Chat: receipt.Chat, Repeat: true, cancel: func(error) {}, ended: make(chan struct{})}
	close(r.ended)
	return r
}

// Stop stops the turn, and does not wait.
func (r *Reply) Stop() { r.cancel(context.Canceled) }

// Wait returns once the turn has ended and is on record. The error is
// context.Canceled if it was stopped, and else an [*Error] or one of the store.
func (r *Reply) Wait() error {
	<-r.ended
	return r.err
}

func (r *Reply) halt(ctx context.Context, cause error) error {
	r.cancel(cause)
	select {
	case <-r.ended:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// reply runs the turn in the background, and gives up the seat at its end.
func (w *work) reply(seat *seat, receipt store.Receipt, opening []record, req request) *Reply {
	ctx, cancel := context.WithCancelCause(w.life)
	r := &Reply{Chat: receipt.Chat, cancel: cancel, ended: make(chan struct{})}
	w.mu.Lock()
	seat.queue.running = r
	w.mu.Unlock()
	go func() {
		defer close(r.ended)
		defer seat.leave()
		defer cancel(nil)
		rec := &recorder{work: w, seq: receipt.Seq, wake: make(chan struct{}, 1), cancel: cancel}
		for _, e := range opening {
			rec.show(e.Event)
		}
		r.err = rec.run(ctx, req)
	}()
	return r
}

// recorder takes a turn's events to the watcher at once, and to the store in
// batches, so that the disk never holds up the reply.
type recorder struct {
	*work
	cancel context.CancelCauseFunc
	wake   chan struct{}
	seq    int64 // of the last event that was looked at
	whole  strings.Builder

	lock    sync.Mutex
	pending []record
}

const (
	flushEvery = 30 * time.Millisecond
	// lookEvery is how soon a turn sees that another process stops or deletes it.
	lookEvery = 200 * time.Millisecond
)

func (r *recorder) run(ctx context.Context, req request) error {
	var helpers sync.WaitGroup
	streaming := make(chan struct{})
	if r.m.NoSave {
		defer r.unfurnish()
	} else {
		helpers.Go(func() { r.index(ctx) })
		helpers.Go(func() { r.keepUp(context.WithoutCancel(ctx), streaming) })
	}
	err := causeOf(ctx, r.deliver(ctx, req))
	close(streaming)
	helpers.Wait()

	end := record{Event: Event{Type: TurnEnded, Turn: r.turn.Number, Text: r.whole.String(), Status: Done}, Room: r.room}
	switch {
	case err == nil:
	case errors.Is(err, context.Canceled):
		end.Status = Stopped
	case errors.Is(err, ErrClosed):
		end.Status, end.Error = Interrupted, errInterrupted
	default:
		end.Status, end.Error = Failed, explain(err)
		err = end.Error
	}
	defer r.show(end.Event)
	if r.m.NoSave {
		return err
	}
	switch _, saveErr := r.store.Append(context.WithoutCancel(ctx), r.chat, entries(append(r.pending, end))...); {
	case errors.Is(saveErr, store.ErrNotFound):
		return errDeleted
	case saveErr != nil:
		return errors.Join(err, saveErr)
	}
	return err
}

// deliver sends the request. The room in a context is only estimated, so while
// the provider finds a request too long, more of the history gives way.
func (r *recorder) deliver(ctx context.Context, req request) error {
	if r.unreachable != nil {
		return r.unreachable
	}
	told := req.notices
	for {
		err := r.engine.Send(ctx, req.Request, r.take)
		if !hasCode(err, engines.TooLong) || r.whole.Len() > 0 {
			return err
		}
		r.room = max(1, req.cost.Tokens*2/3)
		smaller := r.assemble(ctx, true)
		if smaller.cost.Tokens >= req.cost.Tokens {
			return err
		}
		req = smaller
		for _, n := range req.notices {
			if !slices.ContainsFunc(told, func(old Notice) bool { return old.Text == n.Text }) {
				told = append(told, n)
				r.add(n.event())
			}
		}
	}
}

func (r *recorder) take(e engines.Event) {
	text := strings.ToValidUTF8(e.Text, "\uFFFD")
	switch e.Kind {
	case engines.Notice:
		r.add(Notice{Kind: AboutEngine, Text: text}.event())
		return
	case engines.Replace:
		r.whole.Reset()
	}
	r.whole.WriteString(text)
	r.add(Event{Type: ReplyDelta, Text: text, Replace: e.Kind == engines.Replace})
}

func (r *recorder) add(e Event) {
	e.Turn = r.turn.Number
	defer r.show(e)
	if r.m.NoSave {
		return
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	r.pending = append(r.pending, record{Event: e})
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (r *recorder) show(e Event) {
	if e.Chat, e.Turn = r.chat, r.turn.Number; r.m.Watch != nil {
		r.m.Watch(e)
	}
}

// keepUp saves the pieces as they come, and looks out for other processes.
func (r *recorder) keepUp(ctx context.Context, streaming <-chan struct{}) {
	look := time.NewTicker(lookEvery)
	defer look.Stop()
	wake, rested := r.wake, (<-chan time.Time)(nil)
	for {
		select {
		case <-streaming:
			r.pending = joinPieces(r.pending)
			return
		case <-wake:
			r.flush(ctx)
			wake, rested = nil, time.After(flushEvery)
		case <-rested:
			wake = r.wake
		case <-look.C:
			r.lookOut(ctx)
		}
	}
}

func (r *recorder) flush(ctx context.Context) {
	r.lock.Lock()
	batch := joinPieces(r.pending)
	r.pending = nil
	r.lock.Unlock()
	if len(batch) == 0 {
		return
	}
	// A full disk need not cut the reply short: the batch waits for the next try.
	if _, err := r.store.AppendPiece(ctx, r.chat, entries(batch)...); err != nil {
		r.lock.Lock()
		r.pending = append(batch, r.pending...)
		r.lock.Unlock()
	}
}

// joinPieces makes one event of each run of pieces.
func joinPieces(records []record) (joined []record) {
	var text strings.Builder
	for _, r := range records {
		if n := len(joined); n == 0 || r.Type != ReplyDelta || r.Replace || joined[n-1].Type != ReplyDelta {
			text.Reset()
			joined = append(joined, r)
		}
		text.WriteString(r.Text)
		joined[len(joined)-1].Text = text.String()
	}
	return joined
}

func (r *recorder) lookOut(ctx context.Context) {
	events, err := r.store.Events(ctx, r.chat, r.seq, 0)
	if errors.Is(err, store.ErrNotFound) {
		r.cancel(errDeleted)
	}
	for _, e := range events {
		if r.seq = e.Seq; e.Type == stopRequest {
			r.cancel(context.Canceled)
		}
	}
}
