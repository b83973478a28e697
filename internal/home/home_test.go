package home

import (
	"context"
	"path/filepath"
	"sync"
	"testing"

	"conch.example/conch.git/internal/home/db"
)

func newHome(t *testing.T) *Home {
	h := must(Open(t.Context(), t.TempDir(), true))
	t.Cleanup(func() { _ = h.Close() })
	return h
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestMigrationIsAllOrNothing(t *testing.T) {
	h, ctx := newHome(t), t.Context()
	equal(t, "migrations", len(migrations()), CurrentFormat)
	upgrade := func(steps ...string) error {
		return h.Write(ctx, Durable, func(tx db.Querier) error { return migrate(ctx, tx, append(migrations(), steps...)) })
	}
	if upgrade("CREATE TABLE added (x)", "nonsense") == nil {
		t.Fatal("a bad step passed")
	}
	equal(t, "format", must(ReadFormat(ctx, h.DB)), CurrentFormat)
	must(0, upgrade("CREATE TABLE added (x)", "INSERT INTO added VALUES (1)"))
	equal(t, "format", must(db.Column[int](h.DB.QueryRowContext(ctx, "PRAGMA user_version"))), CurrentFormat+2)
}

func TestTurnHasOneHolder(t *testing.T) {
	h, ctx := newHome(t), t.Context()
	chat, turns := NewID(), 0
	var holding sync.Mutex
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 50 {
				release := must(h.HoldTurn(ctx, chat, true))
				if !holding.TryLock() {
					panic("two hold the turn")
				}
				turns++
				if !must(h.locked(chat + TurnSuffix)) {
					t.Error("a held turn is not running")
				}
				holding.Unlock()
				release()
				release()
			}
		})
	}
	wg.Wait()
	equal(t, "turns", turns, 200)

	// Someone who only looks is never mistaken for a holder.
	looking, stop := context.WithCancel(ctx)
	wg.Go(func() {
		for looking.Err() == nil {
			must(h.locked(chat + TurnSuffix))
		}
	})
	for range 200 {
		l := must(h.tryLock(ctx, chat+TurnSuffix))
		equal(t, "taken", l != nil, true)
		l.Abandon()
	}
	stop()
	wg.Wait()
}

func TestALargeDatabaseIsWrittenAnewThroughItsOwnFolder(t *testing.T) {
	h, ctx := must(Open(t.Context(), filepath.Join(t.TempDir(), "it's"), true)), t.Context()
	defer h.Close()
	h.large = 0
	must(0, db.Run(ctx, h.DB, "CREATE TABLE t (x); INSERT INTO t VALUES (zeroblob(9e6)), (zeroblob(8e6)); DELETE FROM t WHERE rowid = 1"))
	must(0, h.Vacuum(ctx))
	equal(t, "free pages", must(db.Column[int](h.DB.QueryRowContext(ctx, "PRAGMA freelist_count"))), 0)
	equal(t, "files left there", len(must(h.List(TmpDir))), 0)

	conn := must(h.DB.Conn(ctx))
	defer conn.Close()
	setting := func(name string) string { return must(db.Column[string](conn.QueryRowContext(ctx, "PRAGMA "+name))) }
	const inFiles, inMemory = "1", "2"
	undo := keepTemporariesIn(ctx, conn, h.Path)
	equal(t, "meanwhile", setting("temp_store")+setting("temp_store_directory"), inFiles+h.Path)
	undo()
	equal(t, "afterwards", setting("temp_store"), inMemory)
}
