package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"strings"
	"time"

	fastjson "github.com/segmentio/encoding/json"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
	"conch.example/conch.git/pkg/sniff"
)

const metaFile = "meta.json"

// Attachment describes stored bytes, which never change.
type Attachment struct {
	ID   string `json:"id"`
	Name string `json:"name"` // cleaned
	sniff.Info
	Pasted  bool      `json:"pasted"`
	SHA256  string    `json:"sha256"` // of the bytes, in hexadecimal
	Created time.Time `json:"created"`
	// Sent says whether a message holds it. It is not in meta.json.
	Sent bool `json:"sent,omitempty"`
}

func (a Attachment) dir() string  { return path.Join(home.AttachmentsDir, a.ID) }
func (a Attachment) path() string { return path.Join(a.dir(), a.fileName()) }

// fileName is the name of the bytes in the attachment's folder. It stays clear
// of meta.json on a file system that ignores letter case, or that also knows
// meta.json by a short name, such as META~1.JSO.
func (a Attachment) fileName() string {
	upper := strings.ToUpper(a.Name)
	if strings.EqualFold(a.Name, metaFile) || len(upper) <= 12 && strings.Contains(upper, "~") && strings.HasSuffix(upper, ".JSO") {
		return "_" + a.Name
	}
	return a.Name
}

const attachmentColumns = "id, sent, meta"

func scanAttachment(r db.Row, more ...any) (Attachment, error) {
	var (
		a        Attachment
		id, meta string
		sent     bool
	)
	if err := r.Scan(append([]any{&id, &sent, &meta}, more...)...); err != nil {
		return a, err
	}
	// The id and the name become a path. With encoding/json, decoding would be most
	// of a listing's time.
	if fastjson.Unmarshal([]byte(meta), &a) != nil || a.ID != id || !home.ValidID(id) || a.Name != path.Base(a.Name) || strings.Contains(a.Name, `\`) {
		return Attachment{}, home.Damaged(home.DatabaseFile, fmt.Sprintf("the record of attachment %.40q is unreadable", id))
	}
	a.Sent = sent
	return a, nil
}

func findAttachment(ctx context.Context, q db.Querier, id string) (Attachment, error) {
	a, err := scanAttachment(q.QueryRowContext(ctx, "SELECT "+attachmentColumns+" FROM attachments WHERE id = ?", id))
	if errors.Is(err, sql.ErrNoRows) {
		return a, home.NotFound("attachment", id)
	}
	return a, home.Classify(err)
}

// Attachment describes one attachment, or fails with [ErrNotFound].
func (s *Store) Attachment(ctx context.Context, id string) (Attachment, error) {
	return findAttachment(ctx, s.home.DB, id)
}

// Listing chooses attachments. The zero value chooses all.
type Listing struct {
	Unsent bool   // only those that no message holds
	Chat   string // only those that this chat holds
	Intact bool   // only those whose files are there, with the right size
	Limit  int    // only among the newest so many, if above 0
}

// listPage is how many attachments are read at once.
const listPage = 200

// EachAttachment visits attachments, the newest first, until visit fails.
// A slow visit, such as a pager's, holds up nobody.
func (s *Store) EachAttachment(ctx context.Context, l Listing, visit func(Attachment) error) error {
	where := "rowid < ?2 ORDER BY rowid DESC"
	if l.Unsent {
		where = "NOT sent AND (created, rowid) < (?1, ?2) ORDER BY created DESC, rowid DESC"
	}
	if l.Chat != "" {
		if _, err := s.Chat(ctx, l.Chat); err != nil {
			return err
		}
		where = "id IN (SELECT attachment FROM holds WHERE chat = ?3) AND " + where
	}
	created, number := int64(math.MaxInt64), int64(math.MaxInt64)
	scan := func(r db.Row) (Attachment, error) { return scanAttachment(r, &created, &number) }
	for left := cmp.Or(max(l.Limit, 0), math.MaxInt); left > 0; left -= listPage {
		page, err := db.Collect(ctx, s.home.DB, scan, "SELECT "+attachmentColumns+", created, rowid FROM attachments WHERE "+where+" LIMIT ?4",
			created, number, l.Chat, min(left, listPage))
		if err != nil {
			return home.Failed("list the attachments", err)
		}
		for _, a := range page {
			if l.Intact && !s.isIntact(a) {
				continue
			}
			if err := visit(a); err != nil {
				return err
			}
		}
		if len(page) < listPage {
			break
		}
	}
	return nil
}

func (s *Store) isIntact(a Attachment) bool {
	info, err := s.home.Root.Lstat(a.path())
	return err == nil && info.Mode().IsRegular() && info.Size() == a.Size
}

// OpenAttachment opens an attachment's bytes for reading, from any offset. It
// fails with [ErrNotFound], or with [ErrDamaged] if the file is gone or has
// another size; the description is good in that case.
func (s *Store) OpenAttachment(ctx context.Context, id string) (*os.File, Attachment, error) {
	a, err := s.Attachment(ctx, id)
	if err != nil {
		return nil, a, err
	}
	var f *os.File
	err = home.DamagedIfMissing(a.path(), s.home.Within(a.dir(), func(folder *home.Disk) (err error) {
		f, err = openBytes(folder, a)
		return err
	}))
	if err != nil {
		// It may have been removed, in good order, a moment ago.
		if _, gone := s.Attachment(ctx, id); gone != nil {
			return nil, Attachment{}, gone
		}
	}
	return f, a, home.Failed("read "+a.Name, err)
}

// openBytes opens an attachment's file, on the disk of its folder.
func openBytes(d *home.Disk, a Attachment) (*os.File, error) {
	info, err := d.Regular(a.fileName())
	if err != nil {
		return nil, err
	}
	if info.Size() != a.Size {
		return nil, home.Damaged(a.path(), fmt.Sprintf("it has %d bytes, not %d", info.Size(), a.Size))
	}
	return d.Root.Open(a.fileName())
}

// Remove deletes an unsent upload, with its derived copies and its cards. It
// fails with the code sent if a message holds it.
func (s *Store) Remove(ctx context.Context, id string) error {
	err := s.home.WriteToFree(ctx, home.Durable, func(tx db.Querier) error {
		sent, err := db.Column[bool](tx.QueryRowContext(ctx, "SELECT sent FROM attachments WHERE id = ?", id))
		switch {
		case errors.Is(err, sql.ErrNoRows):
			return ErrNotFound
		case err != nil:
			return err
		case sent:
			return home.ErrSent
		}
		if err := db.Run(ctx, tx, "UPDATE drafts SET revision = revision + 1 WHERE chat IN (SELECT draft FROM cards WHERE attachment = ?)", id); err != nil {
			return err
		}
		if err := db.Run(ctx, tx, "DELETE FROM cards WHERE attachment = ?", id); err != nil {
			return err
		}
		return discard(ctx, tx, id)
	})
	if err != nil {
		return home.Failed(fmt.Sprintf("remove attachment %.40q", id), err)
	}
	return s.finishDeleting(ctx, "attachment "+id, []trashed{{id, trashedAttachment}})
}

// derivedPath names a copy by the hash of its key, so that any key will do.
func derivedPath(id, key string) string {
	sum := sha256.Sum256([]byte(key))
	return path.Join(home.DerivedDir, id, hex.EncodeToString(sum[:16]))
}

// PutDerived stores what fill writes as a copy made from an attachment, such as
// its text or a thumbnail, in place of any with the same key. Readers get a
// whole copy or none, and copies go when their attachment does.
func (s *Store) PutDerived(ctx context.Context, id, key string, fill func(io.Writer) error) error {
	a, err := s.Attachment(ctx, id)
	if err != nil {
		return err
	}
	err = s.home.Stage(ctx, func(_, dir string) error {
		if err := s.home.WriteFolder(dir, home.NewFile{Name: "copy", Fill: fill}); err != nil {
			return err
		}
		// Under the write lock the attachment can't go between the look and the move.
		return s.home.Write(ctx, home.Quick, func(tx db.Querier) error {
			if _, err := findAttachment(ctx, tx, id); err != nil {
				return err
			}
			return s.home.Move(path.Join(dir, "copy"), derivedPath(id, key))
		})
	})
	return home.Failed("store a copy of "+a.Name, err)
}

// OpenDerived opens a copy that [Store.PutDerived] stored, or fails with
// [ErrNotFound].
func (s *Store) OpenDerived(ctx context.Context, id, key string) (*os.File, error) {
	a, err := s.Attachment(ctx, id)
	if err != nil {
		return nil, err
	}
	f, err := s.home.OpenFile(derivedPath(id, key))
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrNotFound
	}
	return f, home.Failed("read a copy of "+a.Name, err)
}
