// Package chat runs the turns of a chat: it prepares a message's attachments,
// fits the history to the model, delivers both and records the reply.
//
// Most callers need [New], [Service.Send] and [Reply.Wait]. [Service.Plan]
// tells beforehand what the model would get. Any number of services, in any
// number of processes, may work on one store.
//
// What the model got of each attachment is kept when the message is sent, and
// later turns send those very bytes or a note in their place.
package chat

import (
	"context"
	"errors"
	"sync"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/store"
)

// Options are the person's settings.
type Options struct {
	// Engines are those to choose from, such as catalog.All gives.
	Engines []engines.Engine
	// Default is for a new chat whose message chooses nothing. If its engine is
	// empty, the one real engine that is ready is taken.
	Default Choice
	// OrMock takes the mock engine where no real one is chosen, set or ready.
	OrMock bool
	// System is the system prompt of a new chat whose message has none.
	System       string
	Budget       plan.Budget
	Integrations []Integration
	// OCRLanguage is that of scans, such as "deu+eng", where a message names none.
	OCRLanguage string
	// NoTools offers no model any tools, whatever a message says.
	NoTools bool
}

// Service runs turns. It is safe for concurrent use.
type Service struct {
	store *store.Store
	opt   Options

	life  context.Context // ends at Close
	close context.CancelCauseFunc
	busy  sync.WaitGroup

	mu     sync.Mutex
	queues map[string]*queue
}

// New returns a service on a store, which must stay open until after
// [Service.Close]. With a nil store, it can only plan and send messages that
// belong to no chat, and saves none.
func New(st *store.Store, opt Options) *Service {
	s := &Service{store: st, opt: opt, queues: map[string]*queue{}}
	s.life, s.close = context.WithCancelCause(context.Background())
	return s
}

// Close ends the running turns as interrupted, and returns once they are on
// record and no agent is left. Those who wait get an error with the code closed.
func (s *Service) Close() {
	s.mu.Lock()
	s.close(errClosed)
	s.mu.Unlock()
	s.busy.Wait()
}

// untilClosed returns a context that also ends when the service closes.
func (s *Service) untilClosed(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(s.life, func() { cancel(errClosed) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// causeOf gives the reason that ctx ended in place of an error that followed it.
func causeOf(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Error is a failure that the person can act on. Its code is an engine's, or one of:
//
//	empty_message     the message has no words and no attachment
//	unread            none of its attachments can be read
//	bad_place         an attachment has nothing at the place that was picked
//	no_engine         none is chosen, and none or several are ready
//	host_changed      the chat's engine has another address than before
//	bad_schema        the schema is no JSON Schema
//	bad_reply         the reply does not fit the schema
//	nothing_to_retry  the last turn is done
//	not_last          the message to replace is not the last
//	no_picture        the attachment has no thumbnail
//	deleted           the chat was deleted during the reply
//	interrupted       the process ended during the reply
//	closed            the service has closed
//
// Failures of the store keep their own type, store.Error.
type Error = engines.Error

var (
	errEmpty       = &Error{Code: "empty_message", Message: "the message is empty"}
	errNoRetry     = &Error{Code: "nothing_to_retry", Message: "the last turn did not fail, so there is nothing to retry"}
	errNotLast     = &Error{Code: "not_last", Message: "only the last message of a chat can be edited"}
	errDeleted     = &Error{Code: "deleted", Message: "the chat was deleted during the reply"}
	errInterrupted = &Error{Code: "interrupted", Message: "Conch ended before the reply did"}
	errClosed      = &Error{Code: "closed", Message: "Conch is shutting down"}
)

// explain gives any error the form in which a turn's end records it.
func explain(err error) *Error {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return &Error{Code: engines.Failed, Message: err.Error()}
	}
	return &Error{Code: e.Code, Message: e.Error(), Advice: e.Advice, Setting: e.Setting, Limit: e.Limit}
}
