package home

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Error is a kind of failure. Its value is a code that never changes.
type Error string

// The kinds of failure.
const (
	ErrNotFound     Error = "not_found"
	ErrEmpty        Error = "empty"
	ErrTooLarge     Error = "too_large"
	ErrTooMany      Error = "too_many"
	ErrDiskFull     Error = "disk_full"
	ErrNoStore      Error = "no_store"
	ErrDamaged      Error = "damaged"
	ErrTurnRunning  Error = "turn_running"
	ErrSent         Error = "sent"
	ErrUnsentLimit  Error = "unsent_limit"
	ErrNoAccess     Error = "no_access"
	ErrNewerFormat  Error = "newer_format"
	ErrBusy         Error = "busy"
	ErrServing      Error = "serving"
	ErrKeyReused    Error = "key_reused"
	ErrDraftChanged Error = "draft_changed"
	ErrBadCode      Error = "bad_code"
	ErrBadTitle     Error = "bad_request"
)

func (e Error) Error() string {
	switch e {
	case ErrNotFound:
		return "not found"
	case ErrSent:
		return "it was sent in a chat"
	case ErrEmpty:
		return "it is empty"
	case ErrTooLarge:
		return fmt.Sprintf("it is larger than %d MB", MaxSize/mb)
	case ErrTooMany:
		return fmt.Sprintf("a message holds at most %d attachments", MaxAttachments)
	case ErrUnsentLimit:
		return fmt.Sprintf("unsent uploads would take more than %d MB in all", MaxUnsent/mb)
	case ErrDiskFull:
		return "the disk is full"
	case ErrNoAccess:
		return "the home can't be used"
	case ErrNewerFormat:
		return "a newer version of Conch wrote it"
	case ErrNoStore:
		return "nothing was ever stored there"
	case ErrDamaged:
		return "the store is damaged"
	case ErrBusy:
		return "another process keeps the database locked"
	case ErrTurnRunning:
		return "a reply is still being written"
	case ErrServing:
		return "another gateway is running there"
	case ErrKeyReused:
		return "its idempotency key was used for another message"
	case ErrDraftChanged:
		return "the draft has changed since that revision"
	case ErrBadCode:
		return "the sign-in link is wrong, used or expired"
	case ErrBadTitle:
		return fmt.Sprintf("a title has from 1 to %d characters", MaxTitle)
	}
	return string(e)
}

// Damage is an ErrDamaged that knows its place in the home.
type Damage struct{ Path, What string }

// Damaged says what is wrong with a file of the home.
func Damaged(path, what string) error { return &Damage{path, what} }

func (d *Damage) Error() string { return fmt.Sprintf("%v: %s: %s", ErrDamaged, d.Path, d.What) }
func (d *Damage) Unwrap() error { return ErrDamaged }

// DamagedIfMissing takes a missing file for damage.
func DamagedIfMissing(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return Damaged(name, "it is missing")
	}
	return err
}

// Failed says what couldn't be done, and gives err its kind. It passes nil on.
func Failed(action string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENOTDIR) || isReadOnly(err) {
		err = fmt.Errorf("%w: %w", ErrNoAccess, Classify(err))
	}
	return fmt.Errorf("can't %s: %w", action, Classify(err))
}

// Classify adds its kind to an error from the system or from SQLite.
func Classify(err error) error {
	if _, ok := errors.AsType[Error](err); ok {
		return err
	}
	if slices.ContainsFunc(DiskFullErrors(), func(full error) bool { return errors.Is(err, full) }) {
		return ErrDiskFull
	}
	e, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch primary := sqliteCode(e); {
	case primary == sqlite3.SQLITE_FULL, e.Code() == sqlite3.SQLITE_IOERR_SHMSIZE:
		return ErrDiskFull
	case primary == sqlite3.SQLITE_BUSY:
		return ErrBusy
	case primary == sqlite3.SQLITE_CORRUPT, primary == sqlite3.SQLITE_NOTADB:
		return Damaged(DatabaseFile, err.Error())
	}
	return fmt.Errorf("%s: %w", DatabaseFile, err)
}

// NotFound names what is missing. The id may be anything that a caller sent.
func NotFound(what, id string) error {
	return fmt.Errorf("%s %.40q: %w", what, id, ErrNotFound)
}

// MayHaveCommitted reports whether a transaction that failed with err may still turn up:
// a commit that was written, but not synced, comes back after a crash.
func MayHaveCommitted(err error) bool {
	return sqliteCode(err) == sqlite3.SQLITE_IOERR
}

func isReadOnly(err error) bool {
	return sqliteCode(err) == sqlite3.SQLITE_CANTOPEN || sqliteCode(err) == sqlite3.SQLITE_READONLY
}

// sqliteCode returns the primary code of an error from SQLite, and else 0.
func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}
