package home

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"conch.example/conch.git/internal/home/db"
)

// maxConnections bounds the memory of the page caches, 2 MB each.
const maxConnections = 4

// How a transaction that writes begins. It takes the lock at once, since SQLite
// can't wait for it after a read.
const (
	// Durable outlives a power cut.
	Durable = "PRAGMA secure_delete = on; PRAGMA synchronous = full; BEGIN IMMEDIATE"
	// Quick outlives its process, and a power cut after the next durable one.
	Quick = "PRAGMA secure_delete = on; PRAGMA synchronous = normal; BEGIN IMMEDIATE"
	// BeforeErase is durable, but leaves the zeroing of freed pages to Vacuum. So
	// it needs little room in the log, however much it deletes.
	BeforeErase = "PRAGMA secure_delete = fast; PRAGMA synchronous = full; BEGIN IMMEDIATE"
)

// Write runs work in a transaction: all of it happens, or none.
func (h *Home) Write(ctx context.Context, begin string, work func(tx db.Querier) error) error {
	defer func() { close(*h.written.Swap(new(make(chan struct{})))) }()
	return h.alone(ctx, func(conn *sql.Conn) error {
		if err := h.runWhenUnlocked(ctx, conn, begin); err != nil {
			return err
		}
		return finish(ctx, conn, func(tx db.Querier) error {
			// A newer version may have migrated the home since it was opened.
			if _, err := ReadFormat(ctx, tx); err != nil {
				return err
			}
			if err := work(tx); err != nil {
				return err
			}
			return h.step("commit", ctx.Err)
		})
	})
}

// NextWrite returns a channel that closes when this process next ends a [Home.Write].
func (h *Home) NextWrite() <-chan struct{} { return *h.written.Load() }

// runWhenUnlocked runs a statement that takes the write lock. It waits in short
// spells, since SQLite's own wait can't be cancelled, and looks so seldom that
// busy writers would starve it.
func (h *Home) runWhenUnlocked(ctx context.Context, conn *sql.Conn, statement string) error {
	return impatiently(ctx, conn, func() error {
		for start := time.Now(); ctx.Err() == nil; {
			err := db.Run(context.WithoutCancel(ctx), conn, statement)
			if !errors.Is(Classify(err), ErrBusy) || time.Since(start) > h.Patience {
				return err
			}
			time.Sleep(time.Millisecond)
		}
		return ctx.Err()
	})
}

// impatiently runs work on a connection that waits only briefly for a lock.
func impatiently(ctx context.Context, conn *sql.Conn, work func() error) error {
	ctx = context.WithoutCancel(ctx)
	if err := db.Run(ctx, conn, "PRAGMA busy_timeout = 8"); err != nil {
		return err
	}
	// This only sets a number, and can't fail where the same just worked.
	defer func() { _ = db.Run(ctx, conn, fmt.Sprintf("PRAGMA busy_timeout = %d", busyTimeout.Milliseconds())) }()
	return work()
}

// alone runs work while no other goroutine of this process writes.
func (h *Home) alone(ctx context.Context, work func(*sql.Conn) error) error {
	select {
	case h.writing <- struct{}{}:
		defer func() { <-h.writing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	conn, err := h.DB.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return work(conn)
}

// Read runs work on one snapshot of the database.
func (h *Home) Read(ctx context.Context, work func(tx db.Querier) error) error {
	conn, err := h.DB.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := db.Run(context.WithoutCancel(ctx), conn, "BEGIN"); err != nil {
		return err
	}
	return finish(ctx, conn, work)
}

// finish runs work in a transaction that has begun, and ends it.
func finish(ctx context.Context, conn *sql.Conn, work func(tx db.Querier) error) error {
	// Cancelling the end would leave the outcome unknown.
	steady := context.WithoutCancel(ctx)
	committed := false
	defer func() {
		if committed {
			return
		}
		// After some errors, such as a full disk, SQLite has rolled back by itself.
		if db.Run(steady, conn, "ROLLBACK") != nil && db.Run(steady, conn, "BEGIN; ROLLBACK") != nil {
			// Its state is unknown, so the pool must not hand it out again.
			_ = conn.Raw(func(any) error { return driver.ErrBadConn })
		}
	}()
	if err := work(conn); err != nil {
		return err
	}
	_, err := conn.ExecContext(steady, "COMMIT")
	committed = err == nil
	return err
}
