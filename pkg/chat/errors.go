package chat

import (
	"errors"

	"conch.example/conch.git/pkg/engines"
)

// Error is a failure that the person can act on. Failures of the store keep
// their own type, store.Error.
type Error struct {
	// Code is one of those below, or an engine's: not_ready, bad_key, no_credit,
	// no_model, rate_limited, too_long, rejected, stalled or failed.
	Code    string `json:"code"`
	Message string `json:"message"`
	Advice  string `json:"hint,omitempty"`
}

// The codes of the failures that are not an engine's.
const (
	CodeEmpty         = "empty_message"
	CodeNoEngine      = "no_engine" // none is chosen, and none or several are ready
	CodeUnknownEngine = "unknown_engine"
	CodeNoFit         = "no_fit" // a folder's files are past the budget
	CodeNoRetry       = "nothing_to_retry"
	CodeNoPicture     = "no_picture"
	CodeClosed        = "closed"
	CodeDeleted       = "deleted"
	CodeInterrupted   = "interrupted"
)

func (e *Error) Error() string { return e.Message }

// Hint says what to do next.
func (e *Error) Hint() string { return e.Advice }

// ErrClosed says that the service has closed.
var ErrClosed = &Error{CodeClosed, "Conch is shutting down", "try again when it is back"}

var errInterrupted = &Error{CodeInterrupted, "Conch ended before the reply did", "retry the turn"}

// explain gives any error the form in which a turn's end records it.
func explain(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*engines.Error](err); ok {
		return &Error{string(e.Code), e.Error(), e.Advice}
	}
	return &Error{Code: string(engines.Failed), Message: err.Error()}
}

func hasCode(err error, code engines.Code) bool {
	return err != nil && explain(err).Code == string(code)
}
