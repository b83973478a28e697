package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"path"
	"slices"
)

// trashed is something whose rows are gone, while its bytes may not be.
type trashed struct{ id, kind string }

const (
	trashedAttachment = "attachment"
	trashedChat       = "chat"
)

func (t trashed) note(ctx context.Context, tx querier) error {
	return run(ctx, tx, "INSERT OR IGNORE INTO trash VALUES (?, ?)", t.id, t.kind)
}

// remains returns the folders that t still has.
func (s *Store) remains(t trashed) []string {
	if !ValidID(t.id) {
		return nil
	}
	dirs := []string{path.Join(attachmentsDir, t.id), path.Join(derivedDir, t.id)}
	if t.kind == trashedChat {
		dirs = []string{path.Join(agentsDir, t.id)}
	}
	return slices.DeleteFunc(dirs, func(dir string) bool {
		_, err := s.root.Lstat(dir)
		return errors.Is(err, fs.ErrNotExist)
	})
}

// discard deletes an attachment's rows, and notes that its files must follow.
// The foreign key of holds refuses one that a chat has.
func discard(ctx context.Context, tx querier, id string) error {
	if err := run(ctx, tx, "DELETE FROM attachments WHERE id = ?", id); err != nil {
		return err
	}
	return trashed{id, trashedAttachment}.note(ctx, tx)
}

// emptyTrash removes the bytes of what was deleted, and only then the notes of
// it, so that a sweep can finish what is cut off.
func (s *Store) emptyTrash(ctx context.Context, trash []trashed) error {
	if len(trash) == 0 {
		return nil
	}
	changed, chats := map[string]bool{}, false
	for _, t := range trash {
		if err := ctx.Err(); err != nil {
			return err
		}
		chats = chats || t.kind == trashedChat
		for _, dir := range s.remains(t) {
			if err := s.remove(dir); err != nil {
				return err
			}
			changed[path.Dir(dir)] = true
		}
	}
	for dir := range changed {
		if err := s.sync(dir); err != nil {
			return err
		}
	}
	if chats {
		if err := s.erase(ctx); err != nil {
			return err
		}
	}
	return s.write(ctx, quick, func(tx querier) error {
		for _, t := range trash {
			if err := run(ctx, tx, "DELETE FROM trash WHERE id = ?", t.id); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Store) erase(ctx context.Context) error {
	return s.alone(ctx, func(conn *sql.Conn) error {
		var busy, frames, done int
		err := conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(truncate)").Scan(&busy, &frames, &done)
		if err == nil && busy != 0 {
			return ErrBusy
		}
		return err
	})
}
