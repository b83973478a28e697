package home

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"conch.example/conch.git/internal/home/db"
)

// CurrentFormat is the version of the layout and the schema that this package writes.
const CurrentFormat = 2

//go:embed schema.sql
var schema string

//go:embed format2.sql
var format2 string

// migrations returns the steps between formats: step n leads to format n+1.
func migrations() []string { return []string{schema, format2} }

const (
	logFile     = DatabaseFile + "-wal"
	busyTimeout = 30 * time.Second
	// SetupLock is held while the database is made.
	SetupLock = "setup"
)

// connect returns a pool of connections to a database in the home.
func (h *Home) connect(name string, options url.Values) (*sql.DB, error) {
	file := filepath.ToSlash(filepath.Join(h.Path, name))
	if !strings.HasPrefix(file, "/") {
		file = "/" + file // before a drive letter
	}
	options.Add("_pragma", fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()))
	uri := url.URL{Scheme: "file", Path: file, RawQuery: options.Encode()}
	return sql.Open("sqlite", uri.String())
}

func (h *Home) openDatabase(ctx context.Context, create bool) error {
	// SQLite opens files by path, outside the root's protection.
	for _, suffix := range []string{"-wal", "-shm", "-journal"} {
		if _, err := h.Regular(DatabaseFile + suffix); UnlessMissing(err) != nil {
			return err
		}
	}
	_, err := h.Regular(DatabaseFile)
	if errors.Is(err, fs.ErrNotExist) {
		err = h.createDatabase(ctx, create)
	} else if err == nil {
		err = h.refuseUnknown(ctx)
	}
	if err != nil {
		return err
	}
	h.DB, err = h.connect(DatabaseFile, url.Values{"mode": {"rw"}, "_pragma": {
		"foreign_keys(on)",
		"temp_store(memory)", // No text goes to a file outside the home.
		"fullfsync(on)",
		fmt.Sprintf("journal_size_limit(%d)", 8*mb),
	}})
	if err != nil {
		return err
	}
	h.DB.SetMaxOpenConns(maxConnections)
	h.DB.SetMaxIdleConns(maxConnections)
	var format int
	err = h.withReserve(ctx, func() (err error) {
		format, err = ReadFormat(ctx, h.DB)
		return err
	})
	if !create && isReadOnly(err) && !h.Has(logFile) {
		return h.openReadOnly(ctx)
	}
	if err == nil && create && !h.Has(logFile) {
		// A copy by VACUUM INTO has no log, and its readers would block writers.
		err = db.Run(ctx, h.DB, "PRAGMA journal_mode = wal")
	}
	if err != nil || format == CurrentFormat {
		return err
	}
	err = h.WriteToFree(ctx, Durable, func(tx db.Querier) error { return migrate(ctx, tx, migrations()) })
	if !create && isReadOnly(err) {
		return nil // All but the drafts can be read in every format so far.
	}
	return err
}

// openReadOnly opens a home where no log can be made, such as a backup's.
func (h *Home) openReadOnly(ctx context.Context) (err error) {
	_ = h.DB.Close()
	h.DB, err = h.connect(DatabaseFile, url.Values{"mode": {"ro"}, "immutable": {"1"}})
	if err == nil {
		_, err = ReadFormat(ctx, h.DB)
	}
	return err
}

// refuseUnknown looks at the format through a connection that changes nothing.
// An ordinary one makes a log when it opens, and folds it in when it closes.
func (h *Home) refuseUnknown(ctx context.Context) error {
	options := url.Values{"mode": {"ro"}}
	if !h.Has(logFile) {
		options.Set("immutable", "1")
	}
	pool, err := h.connect(DatabaseFile, options)
	if err != nil {
		return err
	}
	defer pool.Close()
	// Any other failure may come from a writer at work, and is met again if not.
	_, err = ReadFormat(ctx, pool)
	if _, ours := errors.AsType[Error](err); ours {
		return err
	}
	return nil
}

// ReadFormat returns the format of a database that this package can use.
func ReadFormat(ctx context.Context, q db.Querier) (int, error) {
	var format int
	switch err := q.QueryRowContext(ctx, "PRAGMA user_version").Scan(&format); {
	case err != nil:
		return 0, err
	case format > CurrentFormat:
		return 0, fmt.Errorf("%w (format %d; this one reads up to %d)", ErrNewerFormat, format, CurrentFormat)
	case format < 1:
		return 0, Damaged(DatabaseFile, "it is empty, or another program's")
	}
	return format, nil
}

// migrate takes the steps that a database has not taken yet.
func migrate(ctx context.Context, tx db.Querier, steps []string) error {
	var format int
	if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&format); err != nil {
		return err
	}
	for ; format < len(steps); format++ {
		if _, err := tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", steps[format], format+1)); err != nil {
			return err
		}
	}
	return nil
}

// createDatabase builds a database aside and moves it in, so that one which is
// empty or has no tables is always a damaged one.
func (h *Home) createDatabase(ctx context.Context, create bool) error {
	used, err := h.wasUsed()
	if err != nil {
		return err
	}
	// Looked for second: another process makes the database before all else.
	if _, err := h.Regular(DatabaseFile); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if used {
		// To a new database, every attachment would be nobody's.
		return Damaged(DatabaseFile, "it is missing")
	}
	if !create {
		return ErrNoStore
	}
	l, err := h.waitLock(ctx, SetupLock)
	if err != nil {
		return err
	}
	defer l.Release()
	if _, err := h.Regular(DatabaseFile); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return h.Stage(ctx, func(_, dir string) error {
		name := path.Join(dir, DatabaseFile)
		if err := h.buildDatabase(ctx, name); err != nil {
			return err
		}
		if err := h.mkdir(AttachmentsDir); err != nil {
			return err
		}
		return h.Publish(name, DatabaseFile)
	})
}

// wasUsed reports whether the home has anything that needs a database.
func (h *Home) wasUsed() (bool, error) {
	if h.Has(logFile) {
		return true, nil
	}
	ids, err := h.List(AttachmentsDir)
	return len(OnlyIDs(ids)) > 0, err
}

func (h *Home) buildDatabase(ctx context.Context, name string) error {
	// SQLite would make the file readable by all, and its log after it.
	f, err := h.Root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return err
	}
	defer f.Close()
	pool, err := h.connect(name, url.Values{"_pragma": {"journal_mode(memory)", "synchronous(off)"}})
	if err != nil {
		return err
	}
	defer pool.Close()
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := migrate(ctx, tx, migrations()); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	if _, err := pool.ExecContext(ctx, "PRAGMA journal_mode = wal"); err != nil {
		return err
	}
	if err := pool.Close(); err != nil {
		return err
	}
	return h.step("sync", f.Sync)
}
