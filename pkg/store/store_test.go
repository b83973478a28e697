package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

func newStore(t testing.TB) *Store {
	t.Helper()
	return openAt(t, filepath.Join(t.TempDir(), "home"))
}

func openAt(t testing.TB, homeDir string) *Store {
	t.Helper()
	s, err := Open(t.Context(), homeDir)
	ok(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must stops a test, with a trace, at an error that it does not expect.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errorOf[T any](_ T, err error) error { return err }

func fails(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func add(t testing.TB, s *Store, name, content string) Attachment {
	t.Helper()
	a, err := s.Add(t.Context(), strings.NewReader(content), Upload{Name: name})
	ok(t, err)
	return a
}

func said(text string) Entry {
	return Entry{Type: "message", Payload: must(json.Marshal(text)), Text: text}
}

// message is a message for a chat, or for a new one if chat is empty.
func message(chat, text string, attachments ...Attachment) Message {
	m := Message{Chat: chat, New: chat == "", Title: "A chat", Events: []Entry{said(text)}}
	for _, a := range attachments {
		m.Attachments = append(m.Attachments, Claim{ID: a.ID})
	}
	return m
}

func send(t testing.TB, s *Store, chat, text string, attachments ...Attachment) string {
	t.Helper()
	r, err := s.Send(t.Context(), message(chat, text, attachments...))
	ok(t, err)
	return r.Chat
}

func content(t testing.TB, s *Store, id string) string {
	t.Helper()
	var b strings.Builder
	ok(t, s.CopyAttachment(t.Context(), &b, id))
	return b.String()
}

func writes(text string) func(io.Writer) error {
	return func(w io.Writer) error { return errorOf(io.WriteString(w, text)) }
}

// later moves a store's clock on.
func later(s *Store, d time.Duration) {
	before := s.home.Now
	s.home.Now = func() time.Time { return before().Add(d) }
}

func plant(t testing.TB, homeDir, name, text string) {
	t.Helper()
	name = filepath.Join(homeDir, name)
	ok(t, os.MkdirAll(filepath.Dir(name), 0o700))
	ok(t, os.WriteFile(name, []byte(text), 0o600))
}

// files returns the bytes of every plain file under a folder.
func files(t testing.TB, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	ok(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		// Windows locks a part of the log's index, which holds only numbers.
		if err == nil && e.Type().IsRegular() && !strings.HasSuffix(name, "-shm") {
			all[name] = string(must(os.ReadFile(filepath.Join(dir, name))))
		}
		return err
	}))
	return all
}

// holders returns the files under a folder whose name or bytes hold a text.
func holders(t testing.TB, dir, text string) (found []string) {
	t.Helper()
	for name, data := range files(t, dir) {
		if strings.Contains(name, text) || strings.Contains(data, text) {
			found = append(found, name)
		}
	}
	return found
}

func sound(t testing.TB, s *Store) {
	t.Helper()
	if c, err := s.Check(t.Context()); err != nil {
		t.Fatalf("check: %v: %v", err, c.Problems)
	}
}

// tidy fails if the home has anything that the database doesn't account for. It
// shares no code with the sweep.
func tidy(t testing.TB, s *Store) {
	t.Helper()
	var attachments, chats []string
	for _, a := range must(s.attachments(t.Context(), Listing{})) {
		attachments = append(attachments, a.ID)
		equal(t, "files of "+a.ID, len(must(os.ReadDir(filepath.Join(s.Home(), "attachments", a.ID)))), 2)
	}
	for _, c := range must(s.Chats(t.Context(), "", 0)) {
		chats = append(chats, c.ID)
	}
	for dir, allowed := range map[string][]string{
		".":           {"conch.db", "conch.db-wal", "conch.db-shm", "reserve", "attachments", "derived", "agents", "tmp", "locks"},
		"attachments": attachments, "derived": attachments, "agents": chats, "tmp": nil, "locks": nil,
	} {
		entries, err := os.ReadDir(filepath.Join(s.Home(), dir))
		ok(t, home.UnlessMissing(err))
		for _, e := range entries {
			if !slices.Contains(allowed, e.Name()) {
				t.Fatalf("debris: %s/%s", dir, e.Name())
			}
		}
	}
	equal(t, "trash", must(db.Exists(t.Context(), s.home.DB, "SELECT 1 FROM trash")), false)
}

func zeros(n int) io.Reader { return bytes.NewReader(make([]byte, n)) }

// needs skips a test that this machine can't run, unless it must run all.
func needs(t testing.TB, what string, err error) {
	t.Helper()
	if err == nil {
		return
	}
	if os.Getenv("CONCH_TEST_ALL") != "" {
		t.Fatalf("needs %s: %v", what, err)
	}
	t.Skipf("needs %s: %v", what, err)
}

func (s *Store) attachments(ctx context.Context, l Listing) (all []Attachment, err error) {
	err = s.EachAttachment(ctx, l, func(a Attachment) error {
		all = append(all, a)
		return nil
	})
	return all, err
}

func (s *Store) appendPieces(ctx context.Context, chat string, entries ...Entry) (int64, error) {
	for i := range entries {
		entries[i].Piece = true
	}
	return s.Append(ctx, chat, entries...)
}
