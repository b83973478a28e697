package store

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"conch.example/conch.git/internal/drafts"
	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
	"conch.example/conch.git/pkg/sniff"
)

func TestAddDescribesTheBytes(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	a := must(s.Add(ctx, strings.NewReader("abc"), Upload{Name: "dir/notes.txt", Pasted: true}))
	equal(t, "attachment", must(s.Attachment(ctx, a.ID)), Attachment{
		ID: a.ID, Name: "notes.txt", Pasted: true, Created: a.Created,
		Info:   sniff.Info{Kind: sniff.Text, Family: "pasted", Type: "text/plain", Size: 3, Lines: 1},
		SHA256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
	})
	equal(t, "family of pasted bytes", must(s.Add(ctx, zeros(9), Upload{Pasted: true})).Family, sniff.Other)
	largest := must(s.Add(ctx, zeros(MaxSize), Upload{}))
	equal(t, "largest", largest.Size, MaxSize)
	sound(t, s)
}

func TestUnsentUploadsHaveACap(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	s.maxUnsent = 10
	a := add(t, s, "a", "123456")
	fails(t, errorOf(s.Add(ctx, zeros(5), Upload{})), home.ErrUnsentLimit)
	tidy(t, s)
	send(t, s, "", "words", a)
	must(s.Add(ctx, zeros(10), Upload{}))
}

func TestDerivedCopiesAreReplacedWhole(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	a := add(t, s, "a", "1")
	fails(t, errorOf(s.OpenDerived(ctx, a.ID, "text")), ErrNotFound)
	ok(t, s.PutDerived(ctx, a.ID, "text", writes("first")))
	ok(t, s.PutDerived(ctx, a.ID, "text", writes("second")))
	ok(t, s.PutDerived(ctx, a.ID, "Text", writes("another key")))
	fails(t, s.PutDerived(ctx, a.ID, "text", func(w io.Writer) error {
		ok(t, writes("half")(w))
		return io.ErrUnexpectedEOF
	}), io.ErrUnexpectedEOF)
	f := must(s.OpenDerived(ctx, a.ID, "text"))
	defer f.Close()
	equal(t, "copy", string(must(io.ReadAll(f))), "second")
	tidy(t, s)
}

func TestChatsArePagedByLastUse(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	var want, got []string
	for range 5 {
		want = append(want, send(t, s, "", "words"))
		later(s, -time.Hour) // The clock is put back.
	}
	send(t, s, want[0], "more")
	must(s.appendPieces(ctx, want[1], said("piece")))
	want = append(want[1:], want[0])
	slices.Reverse(want)
	for page := must(s.Chats(ctx, "", 2)); len(page) > 0; page = must(s.Chats(ctx, page[len(page)-1].Cursor(), 2)) {
		for _, c := range page {
			got = append(got, c.ID)
		}
	}
	equal(t, "order", fmt.Sprint(got), fmt.Sprint(want))
	fails(t, errorOf(s.Chats(ctx, "nonsense", 2)), ErrNotFound)
}

func TestChatKeepsItsEngineUntilTold(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	chat := send(t, s, "", "words")
	must(s.Send(ctx, Message{Chat: chat, Engine: "mock", Model: "small"}))
	engine := func() string {
		c := must(s.Chat(ctx, chat))
		return c.Engine + "/" + c.Model
	}
	send(t, s, chat, "words")
	equal(t, "kept", engine(), "mock/small")
	must(s.Send(ctx, Message{Chat: chat, Engine: "ollama"}))
	equal(t, "sent", engine(), "ollama/")
}

func TestEventsKeepTheirOrderAndBytes(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	chat, large := send(t, s, "", "words"), strings.Repeat("\x00\xff{ é", 100_000)
	must(s.appendPieces(ctx, chat, Entry{Type: "piece"}, Entry{Type: "piece"}))
	equal(t, "events", len(must(s.Events(ctx, chat, 1, 0))), 2)
	equal(t, "last", must(s.Append(ctx, chat, Entry{Type: "reply", Payload: []byte(large), Replaces: "piece"})), 4)
	events := must(s.Events(ctx, chat, 1, 0))
	if len(events) != 1 || events[0].Seq != 4 || events[0].Type != "reply" || string(events[0].Payload) != large {
		t.Errorf("got %.200s", fmt.Sprint(events))
	}
	equal(t, "limited", len(must(s.Events(ctx, chat, 0, 1))), 1)
	equal(t, "past the end", len(must(s.Events(ctx, chat, 4, 0))), 0)
	sound(t, s)
}

func TestSendIsSafeToRepeat(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	m := message("", "words", add(t, s, "a", "1"))
	m.Key, m.Request = "key", "body"
	equal(t, "known before", must(s.Sent(ctx, "key", "body")).Repeat, false)
	receipts := make([]Receipt, 6)
	var wg sync.WaitGroup
	for i := range receipts {
		other := openAt(t, s.Home())
		wg.Go(func() { receipts[i] = must(other.Send(ctx, m)) })
	}
	wg.Wait()
	chats := must(s.Chats(ctx, "", 0))
	equal(t, "chats", len(chats), 1)
	repeat := Receipt{Chat: chats[0].ID, Seq: 1, Repeat: true}
	equal(t, "known after", must(s.Sent(ctx, "key", "body")), repeat)
	equal(t, "first sends", len(slices.DeleteFunc(receipts, func(r Receipt) bool { return r == repeat })), 1)
	m.Request = "another body"
	fails(t, errorOf(s.Send(ctx, m)), home.ErrKeyReused)
}

func TestMessagesAndDraftsHaveALimit(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	a := add(t, s, "a", "1")
	send(t, s, "", "words", slices.Repeat([]Attachment{a}, MaxAttachments)...)
	fails(t, errorOf(s.Send(ctx, Message{New: true, Attachments: make([]Claim, MaxAttachments+1)})), ErrTooMany)
	fails(t, drafts.Save(ctx, s.home, drafts.NewChat, drafts.Draft{Cards: make([]drafts.Card, MaxAttachments+1)}), ErrTooMany)
}

func TestWritersGiveUpOnALockThatStays(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	ok(t, openAt(t, s.Home()).home.Write(ctx, home.Quick, func(db.Querier) error {
		short, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
		defer cancel()
		fails(t, errorOf(s.Send(short, message("", "words"))), context.DeadlineExceeded)
		s.home.Patience = 20 * time.Millisecond
		fails(t, errorOf(s.Add(ctx, zeros(1), Upload{})), home.ErrBusy)
		return nil
	}))
	send(t, s, "", "words")
	tidy(t, s)
}

func TestDraftSurvivesARestart(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	a, chat, gone := add(t, s, "a.txt", "1"), send(t, s, "", "words"), home.NewID()
	ok(t, drafts.Save(ctx, s.home, chat, drafts.Draft{Text: "half", Data: []byte(`{"m":1}`), Cards: []drafts.Card{{ID: gone, Name: "lost.png"}, {ID: a.ID, Data: []byte("true")}}}))
	send(t, s, chat, "from elsewhere")
	ok(t, s.Close())
	s = openAt(t, s.Home())
	d := must(drafts.Read(ctx, s.home, chat))
	equal(t, "draft", fmt.Sprintf("%s %s %s %t %s %s", d.Text, d.Data, d.Cards[0].Name, d.Cards[0].Expired, d.Cards[1].Name, d.Cards[1].Data),
		`half {"m":1} lost.png true a.txt true`)
	equal(t, "attachment", string(d.Cards[1].Attachment), string(must(json.Marshal(a))))
	equal(t, "draft of a new chat", must(drafts.Read(ctx, s.home, drafts.NewChat)).Text, "")
	ok(t, drafts.Save(ctx, s.home, chat, drafts.Draft{}))
	equal(t, "emptied", must(drafts.Read(ctx, s.home, chat)).Edited.IsZero(), true)
}

func TestSignIn(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	other := openAt(t, s.Home())
	code, stale, spare := must(other.home.NewCode(ctx, time.Hour)), must(other.home.NewCode(ctx, time.Minute)), must(other.home.NewCode(ctx, time.Hour))
	later(s, 2*time.Minute)
	token := must(s.home.Redeem(ctx, code))
	for _, bad := range []string{code, stale, token, "", string(home.Digest(spare))} {
		fails(t, errorOf(s.home.Redeem(ctx, bad)), home.ErrBadCode)
	}
	for _, bad := range []string{spare, "", string(home.Digest(token))} {
		equal(t, "signed in without the token", must(s.home.SignedIn(ctx, bad)), false)
	}
	equal(t, "signed in", must(other.home.SignedIn(ctx, token)), true)
	equal(t, "files with a secret", len(holders(t, s.Home(), token))+len(holders(t, s.Home(), spare)), 0)
	ok(t, other.home.SignOutAll(ctx))
	equal(t, "signed in afterwards", must(s.home.SignedIn(ctx, token)), false)
	fails(t, errorOf(s.home.Redeem(ctx, spare)), home.ErrBadCode)
}

func TestHomeHasOneGateway(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	other := openAt(t, s.Home())
	plant(t, s.Home(), "locks/gateway", "the long address of one that was killed\n")
	equal(t, "address of a dead one", must(other.home.Gateway()), "")
	release := must(s.home.HoldGateway(ctx, "127.0.0.1:7"))
	must(other.Sweep(ctx, SweepOptions{}))
	fails(t, errorOf(other.home.HoldGateway(ctx, "127.0.0.1:8")), home.ErrServing)
	equal(t, "address", must(other.home.Gateway()), "127.0.0.1:7")
	release()
	equal(t, "address afterwards", must(other.home.Gateway()), "")
	tidy(t, s)
}

func TestListingGoesOnPastAPage(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	const count = 2*listPage + 1
	var want []string
	ok(t, s.home.Write(ctx, home.Quick, func(tx db.Querier) error {
		for i := range count {
			a := Attachment{ID: home.NewID(), Name: "a"}
			want = slices.Insert(want, 0, a.ID)
			ok(t, db.Run(ctx, tx, "INSERT INTO attachments (id, created, size, meta) VALUES (?, ?, 0, ?)", a.ID, i/7, string(must(json.Marshal(a)))))
		}
		return nil
	}))
	for l, n := range map[Listing]int{{}: count, {Unsent: true}: count, {Limit: listPage + 3}: listPage + 3, {Limit: listPage}: listPage} {
		var got []string
		for _, a := range must(s.attachments(ctx, l)) {
			got = append(got, a.ID)
		}
		equal(t, fmt.Sprintf("%+v", l), slices.Equal(got, want[:n]), true)
	}
}
