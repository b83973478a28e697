// Package store keeps attachments and chats in one folder, the home.
//
// Most callers need [Open], [Store.Add] to take an upload, and [Store.Send] to
// put uploads into a chat. Any number of goroutines and processes may use one
// home at once.
//
// These invariants hold after kill -9 or a full disk at any point:
//
//  1. An upload or a message that was acknowledged is on disk, whole. A partial
//     one is never visible.
//  2. An upload belongs to nobody until it is sent. A send claims all of its
//     attachments or none.
//  3. Taking a card off deletes its upload, name and all. A sent attachment
//     can't be deleted that way.
//  4. The sweep removes unsent uploads older than a day, and what a crash left
//     half written. It never removes what a message holds, an upload in
//     progress, or the cards of a draft edited in the last 14 days. If it can't
//     tell who holds what, it removes nothing and fails.
//  5. Deleting a chat deletes what only it used, with every derived copy, its
//     search entries and its agent folder. None of its text stays readable in
//     the home.
//
// The database decides what exists. Files are durable before a row names them,
// and a row is gone before its files are; what lies between the two is on
// record, so that a sweep can finish it.
package store

import (
	"context"

	"conch.example/conch.git/internal/home"
)

// Limits.
const (
	mb = 1 << 20
	// MaxSize is the size of the largest attachment.
	MaxSize = home.MaxSize
	// MaxAttachments is how many attachments one message can hold.
	MaxAttachments = home.MaxAttachments
)

// Error is a kind of failure. Test for one with errors.Is. Its value is a code
// that never changes, by which a front end can choose its advice.
type Error = home.Error

// The kinds of failure that a caller may have to tell from the rest.
const (
	ErrNotFound    = home.ErrNotFound    // no such attachment, derived copy or chat
	ErrEmpty       = home.ErrEmpty       // an upload has no bytes
	ErrTooLarge    = home.ErrTooLarge    // an upload is past MaxSize
	ErrTooMany     = home.ErrTooMany     // a message is past MaxAttachments
	ErrDiskFull    = home.ErrDiskFull    // the disk, or the person's quota, is full
	ErrNoStore     = home.ErrNoStore     // OpenExisting found nothing to open
	ErrDamaged     = home.ErrDamaged     // the database or a file is not as it was written
	ErrTurnRunning = home.ErrTurnRunning // a reply in the chat is still being written
)

// Store is an open home. It is safe for concurrent use.
type Store struct {
	home      *home.Home
	maxUnsent int64
	shelfSize int
}

// Open opens the store in a folder, and makes both if need be. It fails with
// the code newer_format or [ErrDamaged] rather than touch what it can't understand.
func Open(ctx context.Context, dir string) (*Store, error) {
	return openStore(ctx, dir, true)
}

// OpenExisting is like [Open], but fails with [ErrNoStore] where Open would
// make a store. It can also read a home that is read-only.
func OpenExisting(ctx context.Context, dir string) (*Store, error) {
	return openStore(ctx, dir, false)
}

func openStore(ctx context.Context, dir string, create bool) (*Store, error) {
	h, err := home.Open(ctx, dir, create)
	if err != nil {
		return nil, err
	}
	return &Store{home: h, maxUnsent: home.MaxUnsent, shelfSize: shelfSize}, nil
}

// Home returns the absolute path of the home.
func (s *Store) Home() string { return s.home.Path }

// Internal returns the open folder and database, where Conch's own packages keep
// drafts, sign-ins and locks. Other programs have no use for it.
func (s *Store) Internal() *home.Home { return s.home }

// Close releases the home. All that was acknowledged is on disk without it.
func (s *Store) Close() error { return s.home.Close() }
