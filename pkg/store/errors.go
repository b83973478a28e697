package store

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Error is a kind of failure. Test for one with errors.Is.
type Error int

// The kinds of failure.
const (
	ErrNotFound    Error = iota + 1 // no such attachment, derived copy or chat
	ErrSent                         // a message holds the attachment
	ErrEmpty                        // an upload has no bytes
	ErrTooLarge                     // an upload is past MaxSize
	ErrTooMany                      // a message or a draft is past MaxAttachments
	ErrUnsentLimit                  // the unsent uploads would be past MaxUnsent
	ErrDiskFull                     // the disk, or the person's quota, is full
	ErrNoAccess                     // the home is read-only, someone else's, or no folder
	ErrNewerFormat                  // a later version wrote the home
	ErrNoStore                      // OpenExisting found nothing to open
	ErrDamaged                      // the database or a file is not as it was written
	ErrBusy                         // another process keeps the database locked
	ErrTurnRunning                  // someone else holds the chat's turn
	ErrServing                      // the home has a gateway
	ErrKeyReused                    // an idempotency key came with another message
	ErrBadCode                      // a sign-in code is wrong, used or expired
	ErrBadTitle                     // a title is blank, or past MaxTitle
)

func (e Error) Error() string {
	message, _ := e.words()
	return message
}

// Hint says what the person can do next.
func (e Error) Hint() string {
	_, hint := e.words()
	return hint
}

func (e Error) words() (message, hint string) {
	switch e {
	case ErrNotFound:
		return "not found", "'conch store ls' lists attachments and 'conch chat ls' chats; an upload that is not sent expires after a day"
	case ErrSent:
		return "it was sent in a chat", "it goes when its chats do: see 'conch chat rm'"
	case ErrEmpty:
		return "it is empty", "check that the file was saved, or has finished downloading"
	case ErrTooLarge:
		return fmt.Sprintf("it is larger than %d MB", MaxSize/MB), "attach a part of it, or name it to 'conch fence' or 'conch ask', which take any size"
	case ErrTooMany:
		return fmt.Sprintf("a message holds at most %d attachments", MaxAttachments), "send the rest in another message, or put them in a zip file"
	case ErrUnsentLimit:
		return fmt.Sprintf("unsent uploads would take more than %d MB in all", MaxUnsent/MB), "send or remove some, or run 'conch store sweep --older-than 0'"
	case ErrDiskFull:
		return "the disk is full", "free some space and try again; what was stored before is safe"
	case ErrNoAccess:
		return "the home can't be used", "check that it is a folder that you own and may write to, or set CONCH_HOME to one"
	case ErrNewerFormat:
		return "a newer version of Conch wrote it", "upgrade Conch, or set CONCH_HOME to another folder"
	case ErrNoStore:
		return "nothing was ever stored there", "check CONCH_HOME"
	case ErrDamaged:
		return "the store is damaged", "restore the home from a backup, or move it aside to start afresh; 'conch store check' lists the damage"
	case ErrBusy:
		return "another process keeps the database locked", "try again when it has finished; it may be suspended"
	case ErrTurnRunning:
		return "a reply is still being written", "wait for it to end, or stop it"
	case ErrServing:
		return "another 'conch serve' is running there", "use that one, stop it, or set CONCH_HOME to another folder"
	case ErrKeyReused:
		return "its idempotency key was used for another message", "give each message a key of its own"
	case ErrBadCode:
		return "the sign-in link is wrong, used or expired", "get a new link: see 'conch serve --help'"
	case ErrBadTitle:
		return fmt.Sprintf("a title has from 1 to %d characters", MaxTitle), "give another title"
	}
	return fmt.Sprintf("store error %d", int(e)), ""
}

// damage is an ErrDamaged that knows its place in the home.
type damage Problem

func (d *damage) Error() string { return fmt.Sprintf("%v: %s: %s", ErrDamaged, d.Path, d.What) }
func (d *damage) Unwrap() error { return ErrDamaged }

func damagedIfMissing(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return &damage{name, "it is missing"}
	}
	return err
}

// failed says what couldn't be done, and gives err its kind. It passes nil on.
func failed(action string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENOTDIR) || isReadOnly(err) {
		err = fmt.Errorf("%w: %w", ErrNoAccess, classify(err))
	}
	return fmt.Errorf("can't %s: %w", action, classify(err))
}

// classify adds its kind to an error from the system or from SQLite.
func classify(err error) error {
	if _, ok := errors.AsType[Error](err); ok {
		return err
	}
	if slices.ContainsFunc(diskFullErrors(), func(full error) bool { return errors.Is(err, full) }) {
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
		return &damage{databaseFile, err.Error()}
	}
	return fmt.Errorf("%s: %w", databaseFile, err)
}

// notFound names what is missing. The id may be anything that a caller sent.
func notFound(what, id string) error {
	return fmt.Errorf("%s %.40q: %w", what, id, ErrNotFound)
}

// inDoubt reports whether a transaction that failed with err may still turn up:
// a commit that was written, but not synced, comes back after a crash.
func inDoubt(err error) bool {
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
