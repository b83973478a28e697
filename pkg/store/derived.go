package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

// derivedPath names a copy by the hash of its key, so that any key will do.
func derivedPath(id, key string) string {
	sum := sha256.Sum256([]byte(key))
	return path.Join(home.DerivedDir, id, hex.EncodeToString(sum[:16]))
}

// PutDerived stores what fill writes as a copy made from an attachment, such as
// its text or a thumbnail, in place of any with the same key. Readers get a
// whole copy or none, and copies go when their attachment does.
func (s *Store) PutDerived(ctx context.Context, id, key string, fill func(io.Writer) error) error {
	a, err := s.Attachment(ctx, id)
	if err != nil {
		return err
	}
	err = s.home.Stage(ctx, func(_, dir string) error {
		if err := s.home.WriteFolder(dir, home.NewFile{Name: "copy", Fill: fill}); err != nil {
			return err
		}
		// Under the write lock the attachment can't go between the look and the move.
		return s.home.Write(ctx, home.Quick, func(tx db.Querier) error {
			if _, err := findAttachment(ctx, tx, id); err != nil {
				return err
			}
			return s.home.Move(path.Join(dir, "copy"), derivedPath(id, key))
		})
	})
	return home.Failed("store a copy of "+a.Name, err)
}

// OpenDerived opens a copy that [Store.PutDerived] stored, or fails with
// [ErrNotFound].
func (s *Store) OpenDerived(ctx context.Context, id, key string) (*os.File, error) {
	a, err := s.Attachment(ctx, id)
	if err != nil {
		return nil, err
	}
	f, err := s.home.OpenFile(derivedPath(id, key))
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrNotFound
	}
	return f, home.Failed("read a copy of "+a.Name, err)
}
