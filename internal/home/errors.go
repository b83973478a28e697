package home

import (
	"cmp"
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
	return cmp.Or(map[Error]string{
		ErrNotFound:     "not found",
		ErrSent:         "it was sent in a chat",
		ErrEmpty:        "it is empty",
		ErrTooLarge:     fmt.Sprintf("it is larger than %d MB", MaxSize/mb),
		ErrTooMany:      fmt.Sprintf("a message holds at most %d attachments", MaxAttachments),
		ErrUnsentLimit:  fmt.Sprintf("unsent uploads would take more than %d MB in all", MaxUnsent/mb),
		ErrDiskFull:     "the disk is full",
		ErrNoAccess:     "the home can't be used",
		ErrNewerFormat:  "a newer version of Conch wrote it",
		ErrNoStore:      "nothing was ever stored there",
		ErrDamaged:      "the store is damaged",
		ErrBusy:         "another process keeps the database locked",
		ErrTurnRunning:  "a reply is still being written",
		ErrServing:      "another gateway is running there",
		ErrKeyReused:    "its idempotency key was used for another message",
		ErrDraftChanged: "the draft has changed since that revision",
		ErrBadCode:      "the sign-in link is wrong, used or expired",
		ErrBadTitle:     fmt.Sprintf("a title has from 1 to %d characters", MaxTitle),
	}[e], string(e))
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
