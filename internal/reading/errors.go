package reading

import (
	"errors"
	"fmt"
	"io/fs"
)

// InputError says why something that was named can't be attached.
type InputError struct {
	Name   string
	Listed bool // a list named it
	Err    error
}

// What can be wrong with an input, beside the system's own errors.
var (
	ErrFolder    = errors.New("is a folder")
	ErrEmpty     = errors.New("is empty")
	ErrNULInList = errors.New("holds NUL bytes")
	ErrShallow   = errors.New("this is a shallow clone")
)

func (e *InputError) Error() string {
	if errors.Is(e.Err, ErrFolder) || errors.Is(e.Err, ErrEmpty) || errors.Is(e.Err, ErrNULInList) {
		return e.Name + " " + e.Err.Error()
	}
	cause := e.Err
	if withPath, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = withPath.Err
	}
	return e.Name + ": " + cause.Error()
}

func (e *InputError) Unwrap() error { return e.Err }

// PlaceError says that a file has nothing at the place that was picked.
type PlaceError struct {
	Name, Place string
	Has         string // what the file has instead, as a clause
}

func (e *PlaceError) Error() string {
	return fmt.Sprintf("%s has nothing at #%s: %s", e.Name, e.Place, e.Has)
}
