package store

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"conch.example/conch.git/internal/drafts"
	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

// A power cut can't be staged, but it can only show a part if this order breaks.
func TestInvariant1UploadIsDurableBeforeItIsNamed(t *testing.T) {
	s := newStore(t)
	var steps []string
	s.home.Fault = func(step string) error {
		if step == "mkdir" || step == "remove" {
			return nil
		}
		steps = append(steps, step)
		equal(t, "uploads visible at "+step, len(must(s.attachments(t.Context(), Listing{}))), 0)
		return nil
	}
	add(t, s, "a.txt", "whole")
	equal(t, "steps", strings.Join(steps, " "), "create write create write sync sync sync rename sync commit")
}

func TestInvariant1AcknowledgedWritesWaitForTheDisk(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	s.home.DB.SetMaxOpenConns(1)
	chat := send(t, s, "", "first")
	for name, write := range map[string]func() error{
		"Add":       func() error { return errorOf(s.Add(ctx, zeros(1), Upload{})) },
		"Send":      func() error { return errorOf(s.Send(ctx, message(chat, "more"))) },
		"Append":    func() error { return errorOf(s.Append(ctx, chat, said("reply"))) },
		"SaveDraft": func() error { return drafts.Save(ctx, s.home, chat, drafts.Draft{Text: "draft"}) },
	} {
		must(s.appendPieces(ctx, chat, said("piece")))
		ok(t, write())
		const full = 2
		equal(t, "synchronous for "+name, must(db.Column[int](s.home.DB.QueryRowContext(ctx, "PRAGMA synchronous"))), full)
	}
}

func TestInvariant1PartialUploadLeavesNothing(t *testing.T) {
	s := newStore(t)
	cancelled, cancel := context.WithCancel(t.Context())
	for want, r := range map[error]io.Reader{
		io.ErrUnexpectedEOF: io.MultiReader(zeros(200_000), iotest.ErrReader(io.ErrUnexpectedEOF)),
		ErrEmpty:            zeros(0),
		ErrTooLarge:         zeros(MaxSize + 1),
	} {
		fails(t, errorOf(s.Add(t.Context(), r, Upload{Name: "cut"})), want)
	}
	_, err := s.Add(cancelled, io.MultiReader(zeros(10), readerFunc(cancel), zeros(10)), Upload{})
	fails(t, err, context.Canceled)
	equal(t, "uploads", len(must(s.attachments(t.Context(), Listing{}))), 0)
	tidy(t, s)
}

// readerFunc is an empty reader that calls a function when it is reached.
type readerFunc func()

func (f readerFunc) Read([]byte) (int, error) {
	f()
	return 0, io.EOF
}

func TestInvariant2SendClaimsAllOrNone(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	a, b, gone := add(t, s, "a", "1"), add(t, s, "b", "2"), add(t, s, "gone", "3")
	ok(t, s.Remove(ctx, gone.ID))
	ok(t, drafts.Save(ctx, s.home, drafts.NewChat, drafts.Draft{Text: "words"}))
	m := message("", "words", a, gone, b)
	m.ClearDraft, m.Key = true, "key"
	fails(t, errorOf(s.Send(ctx, m)), ErrNotFound)
	equal(t, "unsent", len(must(s.attachments(ctx, Listing{Unsent: true}))), 2)
	equal(t, "chats", len(must(s.Chats(ctx, "", 0))), 0)
	equal(t, "hits", len(must(s.Search(ctx, "words", 0, 0))), 0)
	equal(t, "draft", must(drafts.Read(ctx, s.home, drafts.NewChat)).Text, "words")

	m.Attachments = slices.Delete(m.Attachments, 1, 2)
	chat := must(s.Send(ctx, m)).Chat
	equal(t, "unsent", len(must(s.attachments(ctx, Listing{Unsent: true}))), 0)
	equal(t, "held", len(must(s.attachments(ctx, Listing{Chat: chat}))), 2)
	equal(t, "draft", must(drafts.Read(ctx, s.home, drafts.NewChat)).Text, "")
	sound(t, s)
}

func TestInvariant2RemovalAndSendNeverBothWin(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	other := openAt(t, s.Home())
	for range 20 {
		a := add(t, s, "a", "contested")
		var removal error
		var wg sync.WaitGroup
		wg.Go(func() { removal = other.Remove(ctx, a.ID) })
		_, err := s.Send(ctx, message("", "words", a))
		wg.Wait()
		if err == nil {
			fails(t, removal, home.ErrSent)
			equal(t, "content", content(t, s, a.ID), "contested")
		} else {
			fails(t, err, ErrNotFound)
			ok(t, removal)
		}
	}
	tidy(t, s)
}

func TestInvariant3OnlyAnUnsentUploadCanBeRemoved(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	card, sent := add(t, s, "card", "on a card"), add(t, s, "sent", "in a chat")
	ok(t, s.PutDerived(ctx, card.ID, "text", writes("on a card, prepared")))
	ok(t, drafts.Save(ctx, s.home, drafts.NewChat, drafts.Draft{Cards: []drafts.Card{{ID: card.ID}}}))
	send(t, s, "", "words", sent)

	ok(t, s.Remove(ctx, card.ID))
	equal(t, "files with the card's text", len(holders(t, s.Home(), "on a card")), 0)
	equal(t, "cards", len(must(drafts.Read(ctx, s.home, drafts.NewChat)).Cards), 0)
	fails(t, s.Remove(ctx, card.ID), ErrNotFound)
	fails(t, s.Remove(ctx, sent.ID), home.ErrSent)
	equal(t, "content", content(t, s, sent.ID), "in a chat")
	tidy(t, s)
}

func sweptNames(t *testing.T, s *Store, o SweepOptions) string {
	t.Helper()
	swept, err := s.Sweep(t.Context(), o)
	ok(t, err)
	names := swept.Debris
	for _, a := range swept.Uploads {
		names = append(names, a.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestInvariant4SweepTakesOnlyWhatNobodyHolds(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	add(t, s, "old", "1")
	sent, drafted := add(t, s, "sent", "2"), add(t, s, "drafted", "3")
	send(t, s, "", "words", sent)
	later(s, 23*time.Hour)
	ok(t, drafts.Save(ctx, s.home, drafts.NewChat, drafts.Draft{Cards: []drafts.Card{{ID: drafted.ID}}}))
	add(t, s, "young", "4")
	equal(t, "within a day", sweptNames(t, s, SweepOptions{}), "")

	later(s, 2*time.Hour)
	equal(t, "dry run", sweptNames(t, s, SweepOptions{DryRun: true}), "old")
	equal(t, "after a day", sweptNames(t, s, SweepOptions{}), "old")
	equal(t, "at any age", sweptNames(t, s, SweepOptions{OlderThan: 1}), "young")

	later(s, home.DraftLife-3*time.Hour)
	equal(t, "within 14 days of the edit", sweptNames(t, s, SweepOptions{}), "")
	later(s, 2*time.Hour)
	equal(t, "after 14 days", sweptNames(t, s, SweepOptions{}), "drafted")
	card := must(drafts.Read(ctx, s.home, drafts.NewChat)).Cards[0]
	if !card.Expired || card.Name != "drafted" || card.Attachment != nil {
		t.Errorf("the card doesn't say that it expired: %+v", card)
	}
	equal(t, "content", content(t, s, sent.ID), "2")
	tidy(t, s)
}

func TestInvariant4SweepSparesWorkInProgress(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	sweeper := openAt(t, s.Home())
	later(sweeper, 365*24*time.Hour) // as after a long sleep
	unborn := home.NewID()
	defer must(s.home.HoldTurn(ctx, unborn, true))()
	agent := must(s.home.AgentDir(unborn, true))
	s.home.Fault = func(step string) error {
		if step != "commit" && step != "remove" {
			equal(t, "swept at "+step, sweptNames(t, sweeper, SweepOptions{}), "")
			sound(t, sweeper)
		}
		return nil
	}
	a := add(t, s, "slow", "in progress")
	equal(t, "content", content(t, s, a.ID), "in progress")
	ok(t, errorOf(os.Stat(agent)))
}

func TestInvariant4SweepRemovesDebris(t *testing.T) {
	s := newStore(t)
	id := strings.Repeat("a", len(home.NewID())-1)
	for _, name := range []string{
		"tmp/" + id + "a/half", "attachments/" + id + "b/meta.json", "locks/" + id + "b", "attachments/" + id + "c/no-meta",
		"derived/" + id + "d/copy", "agents/" + id + "e/copy", "locks/" + id + "f.turn",
	} {
		plant(t, s.Home(), name, "")
	}
	want := strings.ReplaceAll("agents/*e attachments/*b attachments/*c derived/*d tmp/*a", "*", id)
	sound(t, s)
	before := files(t, s.Home())
	equal(t, "dry run", sweptNames(t, s, SweepOptions{DryRun: true}), want)
	equal(t, "unchanged by the dry run", maps.Equal(before, files(t, s.Home())), true)
	equal(t, "swept", sweptNames(t, s, SweepOptions{}), want)
	tidy(t, s)
}

func TestInvariant4SweepFailsWhenItCannotTell(t *testing.T) {
	// zeroTable wipes the first page of a table.
	zeroTable := func(table string) func([]byte, map[string]int) []byte {
		return func(pool []byte, roots map[string]int) []byte {
			clear(pool[(roots[table]-1)*4096:][:4096])
			return pool
		}
	}
	for name, harm := range map[string]func([]byte, map[string]int) []byte{
		"missing":   func([]byte, map[string]int) []byte { return nil },
		"empty":     func(pool []byte, _ map[string]int) []byte { return pool[:0] },
		"cut":       func(pool []byte, _ map[string]int) []byte { return pool[:len(pool)/2] },
		"no header": func(pool []byte, _ map[string]int) []byte { return pool[100:] },
		"holds":     zeroTable("holds"),
		"cards":     zeroTable("cards"),
		"events":    zeroTable("events"),
	} {
		t.Run(name, func(t *testing.T) {
			s, ctx := newStore(t), t.Context()
			send(t, s, "", "words", add(t, s, "sent", "1"))
			add(t, s, "unsent", "2")
			roots := map[string]int{}
			for _, table := range []string{"holds", "cards", "events"} {
				roots[table] = must(db.Column[int](s.home.DB.QueryRowContext(ctx, "SELECT rootpage FROM sqlite_schema WHERE name = ?", table)))
			}
			ok(t, s.Close())
			pool := filepath.Join(s.Home(), home.DatabaseFile)
			if harmed := harm(must(os.ReadFile(pool)), roots); harmed == nil {
				ok(t, os.Remove(pool))
			} else {
				ok(t, os.WriteFile(pool, harmed, 0o600))
			}
			before := files(t, s.Home())

			reopened, err := Open(ctx, s.Home())
			if err == nil {
				fails(t, errorOf(reopened.Check(ctx)), ErrDamaged)
				_, err = reopened.Sweep(ctx, SweepOptions{OlderThan: 1})
				ok(t, reopened.Close())
			}
			fails(t, err, ErrDamaged)
			equal(t, "home unchanged", maps.Equal(before, files(t, s.Home())), true)
		})
	}
}

func TestInvariant4SweepSparesFilesNewerThanTheDatabase(t *testing.T) {
	s := newStore(t)
	ok(t, s.Close())
	old := files(t, s.Home())[home.DatabaseFile]
	s = openAt(t, s.Home())
	a := add(t, s, "only copy", "precious")
	send(t, s, "", "words", a)
	ok(t, s.Close())
	plant(t, s.Home(), home.DatabaseFile, old)

	s = openAt(t, s.Home())
	for range 2 {
		equal(t, "swept", sweptNames(t, s, SweepOptions{OlderThan: 1}), "")
	}
	equal(t, "copies", len(holders(t, s.Home(), "precious")), 1)
	checked, err := s.Check(t.Context())
	fails(t, err, ErrDamaged)
	equal(t, "problem", checked.Problems[0].Path, a.dir())
}

// fillChat makes a chat that has the mark in every place where text can be.
func fillChat(t *testing.T, s *Store, mark string, shared ...Attachment) string {
	ctx := t.Context()
	own, card := add(t, s, mark+".txt", mark), add(t, s, mark+"-card.txt", mark)
	ok(t, s.PutDerived(ctx, own.ID, mark, writes(mark)))
	ok(t, drafts.Save(ctx, s.home, drafts.NewChat, drafts.Draft{Text: mark, Cards: []drafts.Card{{ID: own.ID}}}))
	m := message("", mark, append(shared, own)...)
	m.Title, m.Key, m.Request, m.ClearDraft = mark, mark, mark, true
	m.Attachments[len(shared)].Text = strings.Repeat(mark+" ", 2000)
	chat := must(s.Send(ctx, m)).Chat
	must(s.appendPieces(ctx, chat, Entry{Type: "piece", Payload: []byte(mark)}))
	must(s.Append(ctx, chat, Entry{Type: "reply", Payload: []byte(mark), Text: mark, Replaces: "piece"}))
	ok(t, s.Rename(ctx, chat, mark+" renamed"))
	ok(t, drafts.Save(ctx, s.home, chat, drafts.Draft{Text: mark, Data: []byte(mark), Cards: []drafts.Card{{ID: card.ID}}}))
	release := must(s.home.HoldTurn(ctx, chat, true))
	defer release()
	plant(t, must(s.home.AgentDir(chat, true)), "files/"+mark, mark)
	return chat
}

func TestInvariant5DeletedChatLeavesNoText(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	sound(t, openAt(t, s.Home())) // While another has it open, closing won't remove the log.
	shared, drafted := add(t, s, "shared", "in two chats"), add(t, s, "drafted", "in a chat and a draft")
	kept := fillChat(t, s, "keepsake", shared)
	chat := fillChat(t, s, "zanzibar秘密", shared, drafted)
	ok(t, drafts.Save(ctx, s.home, drafts.NewChat, drafts.Draft{Cards: []drafts.Card{{ID: drafted.ID}}}))
	plant(t, s.Home(), "tmp/"+home.NewID()+"/copy", "zanzibar, as a crash left it")

	ok(t, s.DeleteChat(ctx, chat))
	for _, text := range []string{"zanzibar", "秘密"} {
		if found := holders(t, s.Home(), text); found != nil {
			t.Errorf("%s stays in %v", text, found)
		}
		equal(t, "hits for "+text, len(must(s.Search(ctx, text, 0, 0))), 0)
	}
	fails(t, errorOf(s.Events(ctx, chat, 0, 0)), ErrNotFound)
	fails(t, s.DeleteChat(ctx, chat), ErrNotFound)
	equal(t, "shared", content(t, s, shared.ID), "in two chats")
	equal(t, "drafted is sent", must(s.Attachment(ctx, drafted.ID)).Sent, false)
	equal(t, "hits in the other chat", len(must(s.Search(ctx, "keepsake", 0, 0))), 4)
	sound(t, s)
	tidy(t, s)

	ok(t, s.DeleteChat(ctx, kept))
	fails(t, errorOf(s.Attachment(ctx, shared.ID)), ErrNotFound)
	tidy(t, s)
}

func TestInvariant5NothingComesBackAfterTheDeletion(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	a := add(t, s, "a", "1")
	chat := send(t, s, "", "words", a)
	release := must(s.home.HoldTurn(ctx, chat, true))
	agent := must(s.home.AgentDir(chat, true))
	err := s.PutDerived(ctx, a.ID, "text", func(w io.Writer) error {
		return errors.Join(s.DeleteChat(ctx, chat), writes("latecomer")(w))
	})
	fails(t, err, ErrNotFound)
	fails(t, errorOf(s.appendPieces(ctx, chat, said("latecomer"))), ErrNotFound)
	fails(t, drafts.Save(ctx, s.home, chat, drafts.Draft{Text: "latecomer"}), ErrNotFound)
	plant(t, agent, "copy", "latecomer")
	release()
	equal(t, "files", len(holders(t, s.Home(), "latecomer")), 0)
	tidy(t, s)
}
