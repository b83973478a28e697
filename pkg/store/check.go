package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"sync"

	fastjson "github.com/segmentio/encoding/json"
	"golang.org/x/sync/errgroup"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
	"conch.example/conch.git/internal/oneline"
)

// Problem is one piece of damage.
type Problem struct {
	Path string `json:"path"` // in the home
	What string `json:"problem"`
}

// Checked is what a check read and found.
type Checked struct {
	Attachments int
	Bytes       int64
	Problems    []Problem
}

// Check verifies the database, its references, and each attachment's size, hash
// and meta.json. It changes nothing, and may run beside anything else. What a
// sweep would clear is no problem. With problems it fails with [ErrDamaged].
func (s *Store) Check(ctx context.Context) (Checked, error) {
	c := checker{Store: s}
	var steps errgroup.Group
	for _, step := range []func(context.Context) error{c.database, c.attachments, c.strays} {
		steps.Go(func() error {
			// One broken table doesn't keep the rest from being checked.
			err := home.Classify(step(ctx))
			if errors.Is(err, ErrDamaged) {
				c.problem(home.DatabaseFile, err)
				return nil
			}
			return err
		})
	}
	if err := steps.Wait(); err != nil {
		return c.Checked, home.Failed("check the store", err)
	}
	slices.SortFunc(c.Problems, func(a, b Problem) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.What, b.What)) })
	c.Problems = slices.Compact(c.Problems)
	if len(c.Problems) > 0 {
		return c.Checked, ErrDamaged
	}
	return c.Checked, nil
}

type checker struct {
	*Store
	Checked
	found sync.Mutex
}

// problem records err, under the path that it names if it names one.
func (c *checker) problem(name string, err error) {
	p := Problem{name, oneline.Of(err.Error())}
	if d, ok := errors.AsType[*home.Damage](err); ok {
		p = Problem(*d)
	}
	c.found.Lock()
	defer c.found.Unlock()
	c.Problems = append(c.Problems, p)
}

func (c *checker) database(ctx context.Context) error {
	conn, err := c.home.DB.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Each row is looked up in its indexes, which in the usual cache of 2 MB
	// means reading their pages over and over.
	if err := db.Run(ctx, conn, "PRAGMA cache_size = -8000"); err != nil {
		return err
	}
	defer func() { _ = db.Run(context.WithoutCancel(ctx), conn, "PRAGMA cache_size = -2000") }() // It only sets a number.
	for _, query := range []string{
		`SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'`,
		`SELECT DISTINCT format('%s refers to %s that are gone', "table", parent) FROM pragma_foreign_key_check`,
		`SELECT format('attachment %s is marked as %s', id, iif(sent, 'sent, but no chat holds it', 'unsent, but a chat holds it'))
			FROM attachments WHERE sent <> EXISTS (SELECT 1 FROM holds WHERE attachment = id)`,
		`SELECT 'the total of unsent uploads is wrong'
			WHERE (SELECT unsent FROM totals) IS NOT (SELECT coalesce(sum(size), 0) FROM attachments WHERE NOT sent)`,
		`SELECT format('chat %s lacks its last event', id) FROM chats
			WHERE seq <> (SELECT coalesce(max(seq), 0) FROM events WHERE chat = id)`,
		fmt.Sprintf(`SELECT '%s' WHERE (SELECT count(*) FROM postings) <> (SELECT count(*) FROM shelves) * %d`, badIndex, buckets),
	} {
		problems, err := db.Collect(ctx, conn, db.Column[string], query)
		if err != nil {
			return err
		}
		for _, p := range problems {
			c.problem(home.DatabaseFile, errors.New(p))
		}
	}
	return nil
}

func (c *checker) attachments(ctx context.Context) error {
	var group errgroup.Group
	group.SetLimit(4) // They share their waits for the disk; more only crowd each other.
	// A page at a time, since a long read would keep a deletion from emptying the log.
	for after, more := int64(0), true; more; {
		page, err := db.Collect(ctx, c.home.DB, func(r db.Row) (Attachment, error) {
			a, err := scanAttachment(r, &after)
			if errors.Is(err, ErrDamaged) {
				c.problem(home.DatabaseFile, err)
				err = nil
			}
			return a, err
		}, "SELECT "+attachmentColumns+", rowid FROM attachments WHERE rowid > ? ORDER BY rowid LIMIT ?", after, listPage)
		if err != nil {
			return errors.Join(err, group.Wait())
		}
		more = len(page) == listPage
		for _, a := range page {
			if a.ID != "" && ctx.Err() == nil {
				c.Attachments++
				c.Bytes += a.Size
				group.Go(func() error {
					c.attachment(ctx, a)
					return nil
				})
			}
		}
	}
	return errors.Join(group.Wait(), ctx.Err())
}

func (c *checker) attachment(ctx context.Context, a Attachment) {
	report := func(name string, err error) {
		if err == nil {
			return
		}
		// It may have been removed, in good order, a moment ago.
		if _, gone := c.Attachment(ctx, a.ID); gone == nil {
			c.problem(a.dir(), home.DamagedIfMissing(name, err))
		}
	}
	report(a.dir(), c.home.Within(a.dir(), func(folder *home.Disk) error {
		report(a.path(), verifyBytes(folder, a))
		report(path.Join(a.dir(), metaFile), verifyMeta(folder, a))
		return nil
	}))
}

func verifyBytes(d *home.Disk, a Attachment) error {
	f, err := openBytes(d, a)
	if err != nil {
		return err
	}
	defer f.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, io.LimitReader(f, a.Size)); err != nil {
		return err
	}
	return a.verifyHash(hash.Sum(nil))
}

func (a Attachment) verifyHash(sum []byte) error {
	if hex.EncodeToString(sum) != a.SHA256 {
		return home.Damaged(a.path(), "its bytes are not the ones that were stored")
	}
	return nil
}

// CopyAttachment writes an attachment's bytes to w, and then fails with
// [ErrDamaged] if they don't have their hash.
func (s *Store) CopyAttachment(ctx context.Context, w io.Writer, id string) error {
	f, a, err := s.OpenAttachment(ctx, id)
	if err != nil {
		return err
	}
	defer f.Close()
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(w, hash), contextReader{ctx, f}); err != nil {
		return err
	}
	return home.Failed("read "+a.Name, a.verifyHash(hash.Sum(nil)))
}

func verifyMeta(d *home.Disk, a Attachment) error {
	data, err := d.ReadSmall(metaFile)
	if err != nil {
		return err
	}
	name := path.Join(a.dir(), metaFile)
	meta := Attachment{Sent: a.Sent}
	if err := fastjson.Unmarshal(data, &meta); err != nil {
		return home.Damaged(name, fmt.Sprintf("it can't be read: %v", err))
	}
	if meta != a {
		return home.Damaged(name, "it differs from the database")
	}
	return nil
}

// strays finds whole attachments that the database has never heard of.
func (c *checker) strays(ctx context.Context) error {
	ids, err := c.unknown(ctx, "attachments", home.AttachmentsDir)
	if err != nil {
		return err
	}
	for _, id := range ids {
		// The looks follow an attachment's life (lock, row, trash, no folder), so
		// that one which is coming or going can't slip between them.
		if c.home.Has(path.Join(home.LocksDir, id)) {
			continue
		}
		known, err := db.Exists(ctx, c.home.DB, "SELECT 1 FROM attachments WHERE id = ?1 UNION ALL SELECT 1 FROM trash WHERE id = ?1", id)
		if err != nil {
			return err
		}
		if !known && c.isWhole(id) {
			c.problem(path.Join(home.AttachmentsDir, id), errors.New("the database doesn't know it, and may be older than the files; move it out of the home"))
		}
	}
	return nil
}
