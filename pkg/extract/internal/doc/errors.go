package doc

import (
	"errors"
	"fmt"
)

// ErrEnough says that no more text of the current sheet or document is wanted.
var ErrEnough = errors.New("enough text")

// Error says why a document can't be read, or can't be read to its end. The
// parts before it are good.
type Error struct {
	// Reason is a plain sentence for the person and the model alike, such as
	// "It needs a password."
	Reason string
	// MayPass says that another try may succeed, as after a time limit.
	MayPass bool
	Err     error
}

func (e *Error) Error() string { return e.Reason }
func (e *Error) Unwrap() error { return e.Err }

// Damaged returns the error for a file that breaks its format's rules.
func Damaged(err error) *Error { return &Error{Reason: "It is damaged or incomplete.", Err: err} }

// Explain returns the [*Error] in err. Any other failure is taken for damage.
func Explain(err error) *Error {
	if plain, ok := errors.AsType[*Error](err); ok {
		return plain
	}
	return Damaged(err)
}

// Locked returns the error for an encrypted file.
func Locked() *Error { return &Error{Reason: "It needs a password."} }

// PastLimit makes the error for a limit from the start of a sentence.
func PastLimit(format string, args ...any) *Error {
	return &Error{Reason: fmt.Sprintf(format, args...) + ", which is past the limit."}
}

// SaveAs returns the error for a format that has no reader. what is such as "in
// Word 95's format".
func SaveAs(what, extension string) *Error {
	return &Error{Reason: "It is " + what + ", which can't be read. Save it as " + extension + " and attach that."}
}
