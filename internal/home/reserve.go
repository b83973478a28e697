package home

import (
	"context"
	"errors"
	"os"

	"conch.example/conch.git/internal/home/db"
)

// ReserveFile holds room, so that a full disk can be read and cleared. Opening the
// database and deleting from it both need some: a deletion writes the whole
// database to the log.
const ReserveFile = "reserve"

// reserveSize returns the room that rewriting the database takes, in whole MB
// so that it seldom changes.
func (h *Home) reserveSize(ctx context.Context) int64 {
	const pageHeader, spare = 24, mb / 2                  // The log has a header for each page.
	size, _ := db.Column[int64](h.DB.QueryRowContext(ctx, // If that fails, the smallest size will do.
		"SELECT page_count * (page_size + ?) FROM pragma_page_count, pragma_page_size", pageHeader))
	return (size + spare + mb - 1) / mb * mb
}

// FillReserve brings the reserve to its size.
func (h *Home) FillReserve(ctx context.Context) {
	info, err := h.Regular(ReserveFile)
	switch {
	case err == nil:
		h.resizeReserve(info.Size(), h.reserveSize(ctx), max(info.Size(), mb))
	case UnlessMissing(err) == nil:
		h.resizeReserve(0, h.reserveSize(ctx), mb)
	}
}

// resizeReserve takes the reserve from one size to another. On a disk that has
// no room for that, it keeps at most fallback bytes, since the rest of the room
// may be what the person has just freed.
func (h *Home) resizeReserve(from, to, fallback int64) {
	if from == to {
		return
	}
	f, err := h.Root.OpenFile(ReserveFile, os.O_WRONLY|os.O_CREATE, fileMode)
	if err != nil {
		return
	}
	defer f.Close()
	zeros := make([]byte, mb)
	for size := from; size < to; {
		n, err := f.WriteAt(zeros[:min(mb, to-size)], size)
		size += int64(n)
		if err != nil {
			if size > fallback {
				_ = f.Truncate(fallback)
			}
			return
		}
	}
	_ = f.Truncate(to)
}

// withReserve runs work, and if the disk is full, again in the reserve's room.
func (h *Home) withReserve(ctx context.Context, work func() error) error {
	err := work()
	if !errors.Is(Classify(err), ErrDiskFull) {
		return err
	}
	held := int64(mb)
	if info, err := h.Regular(ReserveFile); err == nil {
		held = max(held, info.Size())
		_ = h.Root.Remove(ReserveFile)
	}
	// The log keeps its size, also after a write that failed. It is emptied first
	// to give work its room, and afterwards to give that room back to the reserve.
	ctx = context.WithoutCancel(ctx)
	_, _ = h.tryEmptyLog(ctx)
	err = work()
	_, _ = h.tryEmptyLog(ctx)
	h.resizeReserve(0, h.reserveSize(ctx), held)
	h.usedReserve.Store(true)
	return err
}

// WriteToFree is write for work that must get by on a full disk, and that can be run twice.
func (h *Home) WriteToFree(ctx context.Context, begin string, work func(tx db.Querier) error) error {
	return h.withReserve(ctx, func() error { return h.Write(ctx, begin, work) })
}
