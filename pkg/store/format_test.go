package store

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"conch.example/conch.git/internal/drafts"
	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

var writeFixture = flag.Bool("write-fixture", false, "write the fixture of the present format, if there is none")

const fixtureText = "Tea costs 4 € in Zürich. 明天去北京开会。\n"

// A fixture stands for the homes that people have, so it is written once.
func TestEveryFormatHasAFixture(t *testing.T) {
	homeDir := fmt.Sprintf("testdata/format%d", home.CurrentFormat)
	if _, err := os.Stat(homeDir); err == nil || !*writeFixture {
		ok(t, err)
		return
	}
	s, ctx := openAt(t, homeDir), t.Context()
	s.home.Now = func() time.Time { return time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC) }
	notes, meta, card := add(t, s, "notes.txt", fixtureText), add(t, s, "meta.json", `{"mine":true}`), add(t, s, "card.txt", "on a card")
	add(t, s, "unsent.txt", "never sent")
	ok(t, s.PutDerived(ctx, notes.ID, "text", writes("prepared")))
	m := message("", "What does tea cost?", notes, meta)
	m.Title, m.Engine, m.Model, m.Key, m.Request, m.Attachments[0].Text = "Prices", "mock", "small", "key", "request", fixtureText
	chat := must(s.Send(ctx, m)).Chat
	s.shelfSize = 3 * rowCost
	must(s.Append(ctx, chat, said("Four euros.")))
	ok(t, drafts.Save(ctx, s.home, chat, drafts.Draft{Text: "And coffee?", Cards: []drafts.Card{{ID: card.ID}}}))
	ok(t, s.Close())
	ok(t, os.Remove(filepath.Join(homeDir, home.ReserveFile)))
}

func TestOpensEveryFormat(t *testing.T) {
	for format := 1; format <= home.CurrentFormat; format++ {
		t.Run(fmt.Sprint(format), func(t *testing.T) { useFixture(t, fmt.Sprint("testdata/format", format)) })
	}
}

func useFixture(t *testing.T, homeDir string) {
	s, ctx := openAt(t, copyHome(t, homeDir)), t.Context()
	equal(t, "format", must(home.ReadFormat(ctx, s.home.DB)), home.CurrentFormat)
	s.home.Now = func() time.Time { return time.Date(2027, 1, 3, 0, 0, 0, 0, time.UTC) }
	sound(t, s)
	c := must(s.Chats(ctx, "", 0))[0]
	equal(t, "chat", fmt.Sprintf("%s %s %s %s", c.Title, c.Engine, c.Model, c.Created.Format(time.DateTime)), "Prices mock small 2027-01-01 12:00:00")
	var reply string
	ok(t, json.Unmarshal(must(s.Events(ctx, c.ID, 1, 0))[0].Payload, &reply))
	equal(t, "reply", reply, "Four euros.")
	equal(t, "receipt", must(s.Sent(ctx, "key", "request")), Receipt{c.ID, 1, true})
	equal(t, "card", content(t, s, must(drafts.Read(ctx, s.home, c.ID)).Cards[0].ID), "on a card")

	held := must(s.attachments(ctx, Listing{Chat: c.ID}))
	equal(t, "meta.json", content(t, s, held[0].ID), `{"mine":true}`)
	equal(t, "notes.txt", content(t, s, held[1].ID), fixtureText)
	derived := must(s.OpenDerived(ctx, held[1].ID, "text"))
	equal(t, "derived copy", string(must(io.ReadAll(derived))), "prepared")
	ok(t, derived.Close())
	for _, query := range []string{"zurich", "北", "北京开", "€", "otes.t"} {
		hits := must(s.Search(ctx, query, 0, 0))
		if len(hits) != 1 || hits[0].Name != "notes.txt" {
			t.Errorf("%s finds %v", query, hits)
		}
	}

	equal(t, "swept", sweptNames(t, s, SweepOptions{}), "unsent.txt")
	send(t, s, c.ID, "more", add(t, s, "new", "1"))
	ok(t, s.DeleteChat(ctx, c.ID))
	equal(t, "attachments left", len(must(s.attachments(ctx, Listing{}))), 0)
	tidy(t, s)
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	send(t, s, "", "words", add(t, s, "a", "1"))
	ok(t, db.Run(ctx, s.home.DB, fmt.Sprintf("PRAGMA user_version = %d", home.CurrentFormat+1)))
	// One that was open before the upgrade stops writing.
	fails(t, errorOf(s.Send(ctx, message("", "words"))), home.ErrNewerFormat)
	plant(t, s.Home(), "tmp/"+home.NewID(), "means something else now")
	fails(t, errorOf(s.Sweep(ctx, SweepOptions{})), home.ErrNewerFormat)
	killed := copyHome(t, s.Home()) // Its new number is only in the log.
	ok(t, s.Close())

	for _, homeDir := range []string{s.Home(), killed} {
		before, changed := files(t, homeDir), must(os.Stat(homeDir)).ModTime()
		fails(t, errorOf(Open(ctx, homeDir)), home.ErrNewerFormat)
		fails(t, errorOf(OpenExisting(ctx, homeDir)), home.ErrNewerFormat)
		equal(t, "files unchanged", maps.Equal(before, files(t, homeDir)), true)
		if homeDir != killed {
			equal(t, "folder last changed", must(os.Stat(homeDir)).ModTime(), changed)
		}
	}
}

func TestManyMayMakeOneHome(t *testing.T) {
	homeDir := filepath.Join(t.TempDir(), "home")
	fails(t, errorOf(OpenExisting(t.Context(), homeDir)), ErrNoStore)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			s := must(Open(context.Background(), homeDir))
			defer s.Close()
			must(s.Add(context.Background(), zeros(1), Upload{}))
		})
	}
	wg.Wait()
	s := openAt(t, homeDir)
	equal(t, "uploads", len(must(s.attachments(t.Context(), Listing{}))), 8)
	tidy(t, s)
}

func TestCheckFindsEachKindOfDamage(t *testing.T) {
	t.Parallel()
	for want, harm := range map[string]func(s *Store, a Attachment) error{
		"a.txt: it is missing":        func(s *Store, a Attachment) error { return s.home.Root.Remove(a.path()) },
		"it has 3 bytes, not 5":       func(s *Store, a Attachment) error { return s.home.Root.WriteFile(a.path(), []byte("byt"), 0) },
		"not the ones that were":      func(s *Store, a Attachment) error { return s.home.Root.WriteFile(a.path(), []byte("bytez"), 0) },
		"meta.json: it is missing":    func(s *Store, a Attachment) error { return s.home.Root.Remove(a.dir() + "/meta.json") },
		"meta.json: it can't be read": func(s *Store, a Attachment) error { return s.home.Root.WriteFile(a.dir()+"/meta.json", nil, 0) },
		"differs from the database": func(s *Store, a Attachment) error {
			return s.home.Root.WriteFile(a.dir()+"/meta.json", []byte("{}"), 0)
		},
		"holds refers to attachments":  statement("PRAGMA foreign_keys = off; DELETE FROM attachments"),
		"unsent, but a chat holds it":  statement("UPDATE attachments SET sent = 0"),
		"sent, but no chat holds it":   statement("DELETE FROM holds"),
		"total of unsent uploads":      statement("UPDATE totals SET unsent = 1"),
		"lacks its last event":         statement("DELETE FROM events"),
		"the search index lacks texts": statement("INSERT INTO shelves (last, after) VALUES (1, 0)"),
		"is unreadable":                statement(`UPDATE attachments SET meta = json_set(meta, '$.name', '../../conch.db')`),
	} {
		s := newStore(t)
		a := add(t, s, "a.txt", "bytes")
		send(t, s, "", "words", a)
		ok(t, harm(s, a))
		checked, err := s.Check(t.Context())
		fails(t, err, ErrDamaged)
		var got string
		for _, p := range checked.Problems {
			got += p.Path + ": " + p.What + "\n"
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %swant %s", got, want)
		}
		_, _ = s.Sweep(t.Context(), SweepOptions{OlderThan: 1})
		equal(t, "the folder is there after a sweep", s.home.Has(a.dir()), true)
	}
}

func statement(text string) func(*Store, Attachment) error {
	return func(s *Store, _ Attachment) error { return db.Run(context.Background(), s.home.DB, text) }
}
