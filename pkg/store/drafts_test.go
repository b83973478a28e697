package store

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"conch.example/conch.git/internal/drafts"
	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

func editOf(text string) (e drafts.Edit) {
	if err := json.Unmarshal([]byte(text), &e); err != nil {
		panic(err)
	}
	return e
}

func TestASendThatWasCalledOffIsNotRecorded(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	ok(t, drafts.Save(ctx, s.home, drafts.NewChat, drafts.Draft{Text: "words"}))
	must(drafts.Apply(ctx, s.home, drafts.NewChat, editOf(`{"send": {"revision": 1}}`)))
	must(drafts.Apply(ctx, s.home, drafts.NewChat, editOf(`{"cancel": true}`)))
	m := message("", "words")
	m.DraftRevision = 1
	fails(t, errorOf(s.Send(ctx, m)), home.ErrDraftChanged)

	must(drafts.Apply(ctx, s.home, drafts.NewChat, editOf(`{"send": {"revision": 3}}`)))
	m.DraftRevision = 3
	must(s.Send(ctx, m))
	fails(t, errorOf(s.Send(ctx, m)), home.ErrDraftChanged)
	must(drafts.Apply(ctx, s.home, drafts.NewChat, editOf(`{"text": {"to": "waits"}}`)))
	must(drafts.Apply(ctx, s.home, drafts.NewChat, editOf(`{"send": {"revision": 6}}`)))
	ok(t, drafts.Save(ctx, s.home, drafts.NewChat, drafts.Draft{Text: "saved over it"}))
	equal(t, "words", must(drafts.Read(ctx, s.home, drafts.NewChat)).Text, "waits\n\nsaved over it")
	equal(t, "chats", len(must(s.Chats(ctx, "", 0))), 1)
}

func TestADraftOfTheFirstFormatKeepsItsSwitches(t *testing.T) {
	homeDir, ctx := copyHome(t, "testdata/format1"), t.Context()
	// This is how the web app of that format kept them.
	const cardData, draftData = `{"key":"k","source":{"name":"card.txt","size":9},"noRedact":true}`, `{"choice":{"engine":"mock"}}`
	pool := must(sql.Open("sqlite", filepath.Join(homeDir, home.DatabaseFile)))
	ok(t, db.Run(ctx, pool, "UPDATE cards SET data = ?", cardData))
	ok(t, db.Run(ctx, pool, "UPDATE drafts SET data = ?", draftData))
	ok(t, db.Run(ctx, pool, "INSERT INTO cards SELECT draft, 1, ?, 'gone.txt', '' FROM cards", home.NewID()))
	ok(t, pool.Close())

	s := openAt(t, homeDir)
	chat := must(s.Chats(ctx, "", 0))[0].ID
	d := must(drafts.Read(ctx, s.home, chat))
	kept, gone := d.Cards[0], d.Cards[1]
	var attached Attachment
	ok(t, json.Unmarshal(kept.Attachment, &attached))
	equal(t, "draft", fmt.Sprint(d.Revision, " ", d.Text, " ", string(d.Data)), "1 And coffee? "+draftData)
	equal(t, "card", fmt.Sprint(kept.Key == kept.ID, kept.NoRedact, attached.Name, string(kept.Data)), "true truecard.txt"+cardData)
	equal(t, "expired card", fmt.Sprint(gone.Key == gone.ID, gone.NoRedact, gone.Expired), "true false true")
	must(drafts.Apply(ctx, s.home, chat, drafts.Edit{Send: &drafts.Send{Revision: 1, Without: []string{gone.Key}}}))
	equal(t, "waiting words", must(drafts.Read(ctx, s.home, chat)).Send.Text, "And coffee?")
}
