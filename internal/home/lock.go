package home

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"time"

	"conch.example/conch.git/internal/filelock"
)

// Lock is a file in the locks folder that the system keeps locked for as long
// as its holder lives. Unlike a time or a process id, that stays true across
// sleep and restarts. A file that nobody holds marks work cut off by a crash.
type Lock struct {
	disk *Disk
	name string
	file *os.File
}

// tryLock takes the lock of an id, or returns nil if it is held.
func (d *Disk) tryLock(ctx context.Context, id string) (*Lock, error) {
	if err := d.mkdir(LocksDir); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		if l, err := d.take(id, os.O_CREATE); l != nil || err != nil {
			return l, err
		}
		// Someone who only looks is in the way for a moment, too.
		if held, err := d.locked(id); held || err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// TakeAbandoned takes a lock whose holder died. Where there is no such file it
// makes none, since that would look like a crash to another sweep.
func (d *Disk) TakeAbandoned(id string) (l *Lock, busy bool, err error) {
	l, err = d.take(id, 0)
	return l, l == nil && err == nil, UnlessMissing(err)
}

// take tries a lock once, and returns nil if someone is in the way.
func (d *Disk) take(id string, create int) (*Lock, error) {
	name := path.Join(LocksDir, id)
	if _, err := d.Regular(name); UnlessMissing(err) != nil {
		return nil, err
	}
	f, err := d.Root.OpenFile(name, os.O_RDWR|create, fileMode)
	if err != nil {
		return nil, err
	}
	got, err := filelock.Take(f, name, d.Root.Lstat)
	if !got {
		_ = f.Close()
		return nil, err
	}
	return &Lock{d, name, f}, nil
}

// waitLock takes the lock of an id as soon as it is free.
func (d *Disk) waitLock(ctx context.Context, id string) (*Lock, error) {
	for wait := time.Millisecond; ; wait = min(2*wait, 50*time.Millisecond) {
		if l, err := d.tryLock(ctx, id); l != nil || err != nil {
			return l, err
		}
		if err := pause(ctx, wait); err != nil {
			return nil, err
		}
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// locked reports whether someone holds the lock of an id.
func (d *Disk) locked(id string) (bool, error) {
	f, err := d.OpenFile(path.Join(LocksDir, id))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer f.Close()
	return filelock.Held(f)
}

// Release ends a lock whose work is finished. A file that stays is swept.
func (l *Lock) Release() {
	_ = l.disk.Remove(l.name)
	l.Abandon()
}

// Abandon ends a lock as a crash would, so that a sweep clears up after it.
func (l *Lock) Abandon() { _ = l.file.Close() }

// Stage runs work with a new id and a private folder, which goes afterwards
// unless work has moved it.
func (h *Home) Stage(ctx context.Context, work func(id, dir string) error) error {
	id := NewID()
	l, err := h.waitLock(ctx, id)
	if err != nil {
		return err
	}
	dir := path.Join(TmpDir, id)
	err = h.mkdir(dir)
	if err == nil {
		err = work(id, dir)
	}
	_ = h.Remove(dir) // What stays is swept.
	if err != nil && h.Has(path.Join(AttachmentsDir, id)) {
		l.Abandon()
		return err
	}
	l.Release()
	return err
}
