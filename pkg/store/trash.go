package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

// trashed is something whose rows are gone, while its bytes may not be.
type trashed struct{ id, kind string }

const (
	trashedAttachment = "attachment"
	trashedChat       = "chat"
)

func (t trashed) note(ctx context.Context, tx db.Querier) error {
	return db.Run(ctx, tx, "INSERT OR IGNORE INTO trash VALUES (?, ?)", t.id, t.kind)
}

// remains returns the folders that t still has.
func (s *Store) remains(t trashed) []string {
	if !home.ValidID(t.id) {
		return nil
	}
	dirs := []string{path.Join(home.AttachmentsDir, t.id), path.Join(home.DerivedDir, t.id)}
	if t.kind == trashedChat {
		dirs = []string{path.Join(home.AgentsDir, t.id)}
	}
	return slices.DeleteFunc(dirs, func(dir string) bool {
		_, err := s.home.Root.Lstat(dir)
		return errors.Is(err, fs.ErrNotExist)
	})
}

// discard deletes an attachment's rows, and notes that its files must follow.
// The foreign key of holds refuses one that a chat has.
func discard(ctx context.Context, tx db.Querier, id string) error {
	if err := db.Run(ctx, tx, "DELETE FROM attachments WHERE id = ?", id); err != nil {
		return err
	}
	return trashed{id, trashedAttachment}.note(ctx, tx)
}

// emptyTrash removes the bytes of what was deleted, and only then the notes of
// it, so that a sweep can finish what is cut off. A folder that won't go
// doesn't keep the rest.
func (s *Store) emptyTrash(ctx context.Context, trash []trashed) error {
	var stuck error
	var done []string
	changed := map[string]bool{}
	for _, t := range trash {
		if err := ctx.Err(); err != nil {
			return err
		}
		var err error
		for _, dir := range s.remains(t) {
			err = cmp.Or(err, s.home.Remove(dir))
			changed[path.Dir(dir)] = true
		}
		stuck = cmp.Or(stuck, err)
		if err == nil {
			done = append(done, t.id)
		}
	}
	for dir := range changed {
		if err := s.home.Sync(dir); err != nil {
			return cmp.Or(stuck, err)
		}
	}
	if len(trash) == 0 {
		return nil
	}
	// An upload has one small row, which was zeroed, but the log has its old page.
	erase := s.home.EmptyLog
	if slices.ContainsFunc(trash, func(t trashed) bool { return t.kind == trashedChat }) {
		erase = s.erase
	}
	if err := erase(ctx); err != nil {
		return err
	}
	return cmp.Or(stuck, s.home.WriteToFree(ctx, home.Quick, func(tx db.Querier) error {
		for _, id := range done {
			if err := db.Run(ctx, tx, "DELETE FROM trash WHERE id = ?", id); err != nil {
				return err
			}
		}
		return nil
	}))
}

// clearStaged removes what crashes left half written, which may be a copy of
// something that was deleted since.
func (s *Store) clearStaged(ctx context.Context) error {
	staged, err := s.home.List(home.TmpDir)
	for _, id := range home.OnlyIDs(staged) {
		_, stuck := s.clearLock(ctx, id, false)
		err = cmp.Or(err, stuck)
	}
	return err
}

// finishDeleting empties the trash of one deletion, whose rows are gone. A
// caller that has stopped waiting still wants the bytes gone.
func (s *Store) finishDeleting(ctx context.Context, what string, trash []trashed) error {
	ctx = context.WithoutCancel(ctx)
	if err := cmp.Or(s.emptyTrash(ctx, trash), s.clearStaged(ctx)); err != nil {
		return fmt.Errorf("%s is deleted, but some of its bytes stay on disk until a sweep: %w", what, home.Classify(err))
	}
	return nil
}

// erase removes what deleted rows leave in the database's files: their entries
// in the search index, their bytes in its pages, and older pages in the log.
// A step that fails doesn't keep the others from running.
func (s *Store) erase(ctx context.Context) error {
	return cmp.Or(s.purgeIndex(ctx), s.home.Vacuum(ctx), s.home.EmptyLog(ctx))
}
