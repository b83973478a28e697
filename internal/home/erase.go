package home

import (
	"context"
	"database/sql"
	"time"
)

// Vacuum writes the database anew. SQLite's secure_delete is not enough: it
// zeroes a row where it is, but not where it was before its page was rearranged.
func (h *Home) Vacuum(ctx context.Context) error {
	return h.withReserve(ctx, func() error {
		return h.alone(ctx, func(conn *sql.Conn) error {
			return h.runWhenUnlocked(ctx, conn, "PRAGMA synchronous = full; VACUUM")
		})
	})
}

// EmptyLog folds the log into the database, and cuts it to nothing. It must
// outwait every reader that began before; other writers go on between tries.
func (h *Home) EmptyLog(ctx context.Context) error {
	for start := time.Now(); time.Since(start) < h.Patience; {
		busy := false
		err := h.withReserve(ctx, func() (err error) {
			busy, err = h.tryEmptyLog(ctx)
			return err
		})
		if err != nil || !busy {
			return err
		}
		if err := pause(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
	return ErrBusy
}

func (h *Home) tryEmptyLog(ctx context.Context) (busy bool, err error) {
	err = h.alone(ctx, func(conn *sql.Conn) error {
		return impatiently(ctx, conn, func() error {
			return conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(truncate)").Scan(&busy, new(int), new(int))
		})
	})
	return busy, err
}
