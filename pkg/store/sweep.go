package store

import (
	"cmp"
	"context"
	"time"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
	"conch.example/conch.git/internal/oneline"
)

// SweepOptions say what a sweep does.
type SweepOptions struct {
	// OlderThan is the age past which an unsent upload goes, or 0 for
	// a day. For every age, give a nanosecond.
	OlderThan time.Duration
	// DryRun reports what would go, and changes nothing.
	DryRun bool
}

// Swept is what a sweep removed.
type Swept struct {
	Uploads []Attachment // unsent and too old
	Debris  []string     // paths in the home that a crash left behind
}

// Sweep removes old unsent uploads, and what crashes left behind. It fails with
// [ErrDamaged], and removes nothing, if it can't tell who holds what.
func (s *Store) Sweep(ctx context.Context, o SweepOptions) (Swept, error) {
	var swept Swept
	err := s.sweep(ctx, o, &swept)
	return swept, home.Failed("sweep", err)
}

func (s *Store) sweep(ctx context.Context, o SweepOptions, swept *Swept) error {
	if err := s.home.Read(ctx, func(tx db.Querier) error { return trustworthy(ctx, tx) }); err != nil {
		return err
	}
	if !o.DryRun {
		defer s.home.FillReserve(ctx)
		defer s.shelveNew(ctx)
	}
	// A file that won't go must not stop every sweep from now on.
	err := s.sweepTrash(ctx, o.DryRun, swept)
	err = cmp.Or(err, s.sweepUploads(ctx, o, swept))
	return cmp.Or(err, s.sweepDebris(ctx, o.DryRun, swept))
}

// trustworthy checks every table but those for search, which say nothing of who
// holds what, and are most of the database.
func trustworthy(ctx context.Context, tx db.Querier) error {
	if _, err := home.ReadFormat(ctx, tx); err != nil {
		return err
	}
	tables, err := db.Collect(ctx, tx, db.Column[string], "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('passages', 'postings')")
	if err != nil {
		return err
	}
	for _, table := range tables {
		verdict, err := db.Column[string](tx.QueryRowContext(ctx, "SELECT * FROM pragma_quick_check(?)", table))
		if err != nil {
			return err
		}
		if verdict != "ok" {
			return home.Damaged(home.DatabaseFile, oneline.Of(verdict))
		}
	}
	return nil
}

// sweepTrash finishes deletions that were cut off.
func (s *Store) sweepTrash(ctx context.Context, dryRun bool, swept *Swept) error {
	trash, err := db.Collect(ctx, s.home.DB, func(r db.Row) (t trashed, err error) {
		err = r.Scan(&t.id, &t.kind)
		return t, err
	}, "SELECT id, kind FROM trash")
	if err != nil {
		return err
	}
	for _, t := range trash {
		swept.Debris = append(swept.Debris, s.remains(t)...)
	}
	if dryRun {
		return nil
	}
	if len(trash) > 0 {
		return s.emptyTrash(ctx, trash)
	}
	return s.purgeIndex(ctx)
}

// sweepBatch keeps a large sweep from holding up other writers.
const sweepBatch = 256

func (s *Store) sweepUploads(ctx context.Context, o SweepOptions, swept *Swept) (err error) {
	if o.OlderThan == 0 {
		o.OlderThan = home.UploadLife
	}
	now := s.home.Stamp()
	expired := func(q db.Querier, limit int) ([]Attachment, error) {
		return db.Collect(ctx, q, func(r db.Row) (Attachment, error) { return scanAttachment(r) }, "SELECT "+attachmentColumns+` FROM attachments
			WHERE NOT sent AND created <= ?
			AND NOT EXISTS (SELECT 1 FROM cards JOIN drafts ON chat = draft WHERE attachment = id AND edited >= ?)
			ORDER BY created LIMIT ?`, now.Add(-o.OlderThan).UnixMicro(), now.Add(-home.DraftLife).UnixMicro(), db.Limit(limit))
	}
	if o.DryRun {
		swept.Uploads, err = expired(s.home.DB, 0)
		return err
	}
	for {
		var batch []Attachment
		var trash []trashed
		// Choosing and deleting are one transaction, so no send comes between.
		err := s.home.WriteToFree(ctx, home.Durable, func(tx db.Querier) (err error) {
			trash = nil
			batch, err = expired(tx, sweepBatch)
			for _, a := range batch {
				if err := discard(ctx, tx, a.ID); err != nil {
					return err
				}
				trash = append(trash, trashed{a.ID, trashedAttachment})
			}
			return err
		})
		if err != nil {
			return err
		}
		swept.Uploads = append(swept.Uploads, batch...)
		if err := s.emptyTrash(ctx, trash); err != nil || len(batch) < sweepBatch {
			return err
		}
	}
}
