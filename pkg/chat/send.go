package chat

import (
	"context"
	"fmt"
	"os"
	"runtime"

	"conch.example/conch.git/internal/scratch"
	"conch.example/conch.git/pkg/store"
)

// Send records a message, claims its attachments and starts the reply, which
// runs on whatever becomes of ctx. It first waits for the chat's earlier turn to
// end, in any process. With an error, nothing was recorded or sent.
//
// The request of a message with Inputs starts while they are saved. If that
// fails, the reply is paid for, so it runs on as with NoSave, and it is
// [Reply.Wait] that gives the error.
//
// An engine that is not ready is no such error: the message is kept, and its
// turn fails.
func (s *Service) Send(ctx context.Context, m Message) (*Reply, error) {
	o := s.newOutgoing(m)
	if r, err := s.repeated(ctx, o.m); r != nil || err != nil {
		return r, err
	}
	return s.start(ctx, o, false)
}

// Retry sends the last message of m.Chat again, if its reply was not finished or
// m.EvenIfDone is set. Of m, it also takes the choice, the settings, the budget,
// NoSave and the functions.
// It fails with store.ErrTurnRunning rather than wait.
func (s *Service) Retry(ctx context.Context, m Message) (*Reply, error) {
	running, err := s.endIfDead(ctx, m.Chat)
	if err != nil {
		return nil, err
	}
	if running {
		return nil, store.ErrTurnRunning
	}
	m.Key, m.Inputs, m.ClearDraft, m.Replaces = "", nil, false, 0
	return s.start(ctx, s.newOutgoing(m), true)
}

// repeated returns a reply that has ended if the message's key is known, and else nil.
func (s *Service) repeated(ctx context.Context, m Message) (*Reply, error) {
	if m.Key == "" || s.store == nil {
		return nil, nil
	}
	receipt, err := s.store.Sent(ctx, m.Key, m.identity())
	if err != nil || !receipt.Repeat {
		return nil, err
	}
	return repeat(receipt), nil
}

// start takes the chat's turn, prepares the message and starts the reply.
func (s *Service) start(ctx context.Context, o *outgoing, retry bool) (r *Reply, err error) {
	if o.m.Chat != "" && s.store == nil {
		return nil, store.ErrNoStore
	}
	ctx, done := s.untilClosed(ctx)
	defer done()
	lock, err := s.lockTurn(ctx, o.chat, !o.m.NoSave || o.m.Chat != "", o.m.Waiting)
	if err != nil {
		return nil, causeOf(ctx, err)
	}
	defer func() {
		err = causeOf(ctx, err)
		if r == nil || r.Repeat {
			o.folder.discard(o.turn)
			lock.release()
		}
	}()
	if o.m.Chat != "" {
		o.past, err = s.readHeld(ctx, o.chat, 0)
		if err != nil {
			return nil, err
		}
	}
	// The turn that this one waited for may have been the same message.
	if r, err := s.repeated(ctx, o.m); r != nil || err != nil {
		return r, err
	}
	if err := o.takePlace(retry); err != nil {
		return nil, err
	}
	if err := o.prepare(ctx, true); err != nil {
		return nil, err
	}
	if err := o.checkWorthSending(); err != nil {
		return nil, err
	}
	if o.m.Approve != nil {
		if err := o.m.Approve(o.turn.Attachments); err != nil {
			return nil, err
		}
	}
	if o.folder != nil && !o.m.NoSave {
		o.folder.keepOnly(append(replayed(o.past.Turns), o.turn))
	}
	return s.launch(ctx, o, lock)
}

// launch saves a prepared message, and runs its turn in the background.
func (s *Service) launch(ctx context.Context, o *outgoing, lock *turnLock) (*Reply, error) {
	d := newDelivery(s.life, o, o.request(ctx, true))
	// Storing inputs waits for the disk many times, which the model need not.
	ahead := o.m.Inputs != nil && o.m.Key == ""
	receipt, err := store.Receipt{Chat: o.m.Chat}, ctx.Err()
	if err == nil && !o.m.NoSave {
		if ahead {
			go d.first()      //nolint:errcheck // The next call gets the same error.
			runtime.Gosched() // The request takes this core, and saving waits for the next.
			ctx = context.WithoutCancel(ctx)
		}
		receipt, err = o.save(ctx, d.req.notices)
		if err != nil && ahead {
			o.m.NoSave, d.unsaved = true, fmt.Errorf("this turn is not saved: %w", err)
			receipt, err = store.Receipt{Chat: o.m.Chat}, nil
		}
	}
	if err != nil || receipt.Repeat {
		d.cancel(nil)
		d.req.close()
		if err != nil {
			return nil, err
		}
		return repeat(receipt), nil
	}
	reply := &Reply{Chat: receipt.Chat, cancel: d.cancel, ended: make(chan struct{})}
	lock.setRunning(reply)
	go func() {
		defer close(reply.ended)
		defer lock.release()
		defer d.cancel(nil)
		reply.err = d.run(receipt.Seq)
	}()
	return reply, nil
}

// Stop stops the chat's running turn, if it has one, and keeps the reply so far.
// A turn of this service has ended when Stop returns; another's ends soon after.
func (s *Service) Stop(ctx context.Context, chat string) error {
	if r := s.running(chat); r != nil {
		return r.halt(ctx, context.Canceled)
	}
	running, err := s.endIfDead(ctx, chat)
	if running {
		_, err = s.store.Append(ctx, chat, pieces(record{Event: Event{Type: stopRequest}})...)
	}
	return err
}

// Delete deletes chats with all that only they used, and ends their running
// turns. It goes on past one that it can't delete, and joins the errors.
func (s *Service) Delete(ctx context.Context, chats ...string) error {
	if s.store == nil {
		return store.ErrNoStore
	}
	// A turn that was killed has left copies outside the home.
	scratch.Sweep(os.TempDir(), false)
	if err := s.store.DeleteChat(ctx, chats...); err != nil {
		return err // The turns of those that are gone soon see it for themselves.
	}
	for _, chat := range chats {
		if r := s.running(chat); r != nil {
			if err := r.halt(ctx, errDeleted); err != nil {
				return err
			}
		}
	}
	return nil
}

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
