package home

import (
	"context"
	"database/sql"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"conch.example/conch.git/internal/home/db"
)

// largeDatabase is the size past which writing it anew takes a third of a second.
const largeDatabase = 64 * mb

// Vacuum writes the database anew. SQLite's secure_delete is not enough: it
// zeroes a row where it is, but not where it was before its page was rearranged.
// Readers go on meanwhile, and writers wait.
func (h *Home) Vacuum(ctx context.Context) error {
	large := h.reserveSize(ctx) > h.large
	if large {
		h.awaitLull()
	}
	// The copy would take twice the database's size in memory.
	onDisk := large && h.mkdir(TmpDir) == nil
	return h.withReserve(ctx, func() error {
		defer func() { onDisk = false }() // The reserve has no room for the copy.
		return h.alone(ctx, func(conn *sql.Conn) error {
			if onDisk {
				defer keepTemporariesIn(ctx, conn, filepath.Join(h.Path, TmpDir))()
			}
			return h.runWhenUnlocked(ctx, conn, "PRAGMA synchronous = full; VACUUM")
		})
	})
}

// awaitLull lets a reply that is being saved, or a run of uploads, end first.
func (h *Home) awaitLull() {
	const lull, longest = 100 * time.Millisecond, 10 * time.Second
	for start := time.Now(); time.Since(start) < longest; {
		select {
		case <-h.NextWrite():
		case <-time.After(lull):
			return
		}
	}
}

// temporaries guards SQLite's folder for temporary files, of which a process has one.
var temporaries sync.Mutex

// keepTemporariesIn makes a connection use files in dir in place of memory, until
// the caller undoes that. Where it fails, memory still does the job.
func keepTemporariesIn(ctx context.Context, conn *sql.Conn, dir string) (undo func()) {
	ctx = context.WithoutCancel(ctx)
	temporaries.Lock()
	quoted := "'" + strings.ReplaceAll(dir, "'", "''") + "'"
	_ = db.Run(ctx, conn, "PRAGMA temp_store_directory = "+quoted+"; PRAGMA temp_store = file")
	return func() {
		defer temporaries.Unlock()
		_ = db.Run(ctx, conn, "PRAGMA temp_store = memory; PRAGMA temp_store_directory = ''")
	}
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
