package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"strings"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
	"conch.example/conch.git/pkg/names"
	"conch.example/conch.git/pkg/sniff"
)

// Upload is what is known of some bytes before they arrive.
type Upload struct {
	Name   string // as given; Add cleans it
	Claim  string // the MIME type that a browser claims, if any
	Pasted bool   // it came from the clipboard
}

// Add stores all of r as an unsent upload, in bounded memory. When it returns,
// the upload is on disk. It fails with [ErrEmpty], [ErrTooLarge],
// the code unsent_limit, [ErrDiskFull] or r's own error, and then keeps nothing.
func (s *Store) Add(ctx context.Context, r io.Reader, u Upload) (Attachment, error) {
	a := Attachment{Name: names.Clean(u.Name), Pasted: u.Pasted}
	s.home.FillReserve(ctx)
	err := s.home.Stage(ctx, func(id, dir string) error {
		a.ID = id
		var meta bytes.Buffer
		err := s.home.WriteFolder(dir,
			home.NewFile{Name: a.fileName(), Fill: func(w io.Writer) error { return a.receive(ctx, w, r, u.Claim) }},
			home.NewFile{Name: metaFile, Fill: func(w io.Writer) error {
				// An upload's age counts from its end, however long it took.
				a.Created = s.home.Stamp()
				return json.NewEncoder(io.MultiWriter(w, &meta)).Encode(a)
			}})
		if err != nil {
			return err
		}
		return s.admit(ctx, a, strings.TrimSpace(meta.String()), dir)
	})
	if err != nil {
		return Attachment{}, home.Failed("store "+a.Name, err)
	}
	return a, nil
}

// receive copies r to w, and describes the bytes in a.
func (a *Attachment) receive(ctx context.Context, w io.Writer, r io.Reader, claim string) error {
	hash := sha256.New()
	copied := io.TeeReader(io.LimitReader(contextReader{ctx, r}, MaxSize+1), io.MultiWriter(w, hash))
	info, err := sniff.Reader(copied, a.Name, claim)
	switch {
	case err != nil:
		return err
	case info.Size == 0:
		return ErrEmpty
	case info.Size > MaxSize:
		return ErrTooLarge
	}
	a.Info, a.SHA256 = info, hex.EncodeToString(hash.Sum(nil))
	if a.Pasted && a.Kind == sniff.Text {
		a.Family = "pasted"
	}
	return nil
}

// admit moves a staged upload into place, and records it.
func (s *Store) admit(ctx context.Context, a Attachment, meta, dir string) (err error) {
	err = s.home.Publish(dir, a.dir())
	if err == nil {
		err = s.home.Write(ctx, home.Durable, func(tx db.Querier) error {
			unsent, err := db.Column[int64](tx.QueryRowContext(ctx, "SELECT unsent FROM totals"))
			if err != nil {
				return err
			}
			if unsent+a.Size > s.maxUnsent {
				return home.ErrUnsentLimit
			}
			return db.Run(ctx, tx, "INSERT INTO attachments (id, created, size, meta) VALUES (?, ?, ?, ?)", a.ID, a.Created.UnixMicro(), a.Size, meta)
		})
	}
	if err != nil && !home.MayHaveCommitted(err) {
		_ = s.home.Remove(a.dir()) // What stays is swept.
	}
	return err
}

// contextReader stops reading when its context ends.
type contextReader struct {
	ctx context.Context
	r   io.Reader
}

func (c contextReader) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}
