package store

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

// sweepDebris removes what dead processes left. Whoever works on an id holds
// its lock from before the first byte until after the last row, so what is
// found under a free lock is nobody's.
func (s *Store) sweepDebris(ctx context.Context, dryRun bool, swept *Swept) error {
	suspects, err := s.suspects(ctx)
	if err != nil {
		return err
	}
	for _, name := range suspects {
		debris, stuck := s.clearLock(ctx, name, dryRun)
		if stuck != nil {
			err = cmp.Or(err, stuck)
			continue
		}
		for _, d := range debris {
			// A dry run has not emptied the trash, and meets it again here.
			if !dryRun || !slices.Contains(swept.Debris, d) {
				swept.Debris = append(swept.Debris, d)
			}
		}
	}
	return err
}

// suspects returns the locks under which there may be debris.
func (s *Store) suspects(ctx context.Context) ([]string, error) {
	locks, err := s.home.List(home.LocksDir)
	if err != nil {
		return nil, err
	}
	locks = slices.DeleteFunc(locks, func(name string) bool {
		return name != home.SetupLock && !home.ValidID(strings.TrimSuffix(name, home.TurnSuffix))
	})
	staged, err := s.home.List(home.TmpDir)
	if err != nil {
		return nil, err
	}
	attachments, err := s.unknown(ctx, "attachments", home.AttachmentsDir, home.DerivedDir)
	if err != nil {
		return nil, err
	}
	chats, err := s.unknown(ctx, "chats", home.AgentsDir)
	for _, chat := range chats {
		locks = append(locks, chat+home.TurnSuffix)
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(locks, home.OnlyIDs(staged), attachments)))), err
}

// unknown returns the ids in some folders that a table has no row for.
func (s *Store) unknown(ctx context.Context, table string, dirs ...string) ([]string, error) {
	var ids []string
	for _, dir := range dirs {
		names, err := s.home.List(dir)
		if err != nil {
			return nil, err
		}
		ids = append(ids, home.OnlyIDs(names)...)
	}
	known, err := db.Collect(ctx, s.home.DB, db.Column[string], "SELECT id FROM "+table+" ORDER BY id")
	return slices.DeleteFunc(ids, func(id string) bool {
		_, found := slices.BinarySearch(known, id)
		return found
	}), err
}

// clearLock removes the debris under one lock, unless it is held, and names it.
func (s *Store) clearLock(ctx context.Context, name string, dryRun bool) ([]string, error) {
	abandoned, busy, err := s.home.TakeAbandoned(name)
	if busy || err != nil {
		return nil, err
	}
	debris, trash, err := s.debrisUnder(ctx, name, abandoned != nil)
	if err == nil && !dryRun && len(trash) > 0 {
		// This write also overwrites a failed commit that a crash could bring back.
		err = s.home.WriteToFree(ctx, home.Durable, func(tx db.Querier) error { return trash[0].note(ctx, tx) })
	}
	if err == nil && !dryRun {
		err = cmp.Or(s.home.Remove(path.Join(home.TmpDir, name)), s.emptyTrash(ctx, trash))
	}
	switch {
	case abandoned == nil:
	case err != nil || dryRun:
		abandoned.Abandon()
	default:
		abandoned.Release()
	}
	return debris, err
}

// debrisUnder names the debris under a lock that nobody else holds. What of it
// is not staged is also returned as trash.
func (s *Store) debrisUnder(ctx context.Context, name string, crashed bool) (debris []string, trash []trashed, err error) {
	if staged := path.Join(home.TmpDir, name); s.home.Has(staged) {
		debris = append(debris, staged)
	}
	t, table := trashed{name, trashedAttachment}, "attachments"
	if chat, ok := strings.CutSuffix(name, home.TurnSuffix); ok {
		t, table = trashed{chat, trashedChat}, "chats"
	}
	known, err := db.Exists(ctx, s.home.DB, "SELECT 1 FROM "+table+" WHERE id = ?", t.id)
	if err != nil {
		return nil, nil, err
	}
	// A whole attachment that no crash accounts for means that the database is
	// older than the files. It may be someone's only copy: Check reports it.
	stray := !crashed && t.kind == trashedAttachment && s.isWhole(t.id)
	if left := s.remains(t); !known && !stray && len(left) > 0 {
		debris, trash = append(debris, left...), []trashed{t}
	}
	return debris, trash, nil
}

// isWhole reports whether an attachment's folder was completed, or may have been.
func (s *Store) isWhole(id string) bool {
	_, err := s.home.Regular(path.Join(home.AttachmentsDir, id, metaFile))
	return !errors.Is(err, fs.ErrNotExist)
}
