package store

import (
	"context"
	"errors"
	"os"
)

// Opening the database and deleting from it both need room. The reserve is a
// file that holds that room, so that a full disk can be read and cleared.
const (
	reserveFile = "reserve"
	reserveSize = 1 * MB
)

// fillReserve makes the reserve as large as it should be, or as there is room for.
func (s *Store) fillReserve() {
	var size int64
	if info, err := s.regular(reserveFile); err == nil {
		size = info.Size()
	} else if unlessMissing(err) != nil {
		return
	}
	if size >= reserveSize {
		return
	}
	if f, err := s.root.OpenFile(reserveFile, os.O_WRONLY|os.O_CREATE, fileMode); err == nil {
		_, _ = f.WriteAt(make([]byte, reserveSize-size), size)
		_ = f.Close()
	}
}

// withReserve runs work, and if the disk is full, again in the reserve's room.
func (s *Store) withReserve(work func() error) error {
	err := work()
	if !errors.Is(classify(err), ErrDiskFull) || s.root.Remove(reserveFile) != nil {
		return err
	}
	defer s.fillReserve()
	return work()
}

// writeToFree is write for work that must get by on a full disk, and that can be run twice.
func (s *Store) writeToFree(ctx context.Context, begin string, work func(tx querier) error) error {
	return s.withReserve(func() error { return s.write(ctx, begin, work) })
}
