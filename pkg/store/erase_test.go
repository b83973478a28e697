package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"conch.example/conch.git/internal/drafts"
	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

// Rows of many chats share the database's pages, and move between them as their
// neighbours come and go. None may leave a copy behind.
func TestDeletedTextLeavesNoCopyInSharedPages(t *testing.T) {
	t.Parallel()
	s, ctx, random := newStore(t), t.Context(), rand.New(rand.NewPCG(1, 2))
	mark := func(i int) string { return fmt.Sprintf("secret%03dx", i) }
	var chats []string
	for i := range 40 {
		chats = append(chats, send(t, s, "", mark(i)))
	}
	for range 1500 {
		i := random.IntN(len(chats))
		must(s.appendPieces(ctx, chats[i], said(strings.Repeat(mark(i), 1+random.IntN(1<<random.IntN(9))))))
	}
	for _, i := range random.Perm(len(chats)) {
		if holders(t, s.Home(), mark(i)) == nil {
			t.Fatalf("%s is not to be seen even before the deletion", mark(i))
		}
		ok(t, s.DeleteChat(ctx, chats[i]))
		if found := holders(t, s.Home(), mark(i)); found != nil {
			t.Errorf("%s stays in %v", mark(i), found)
		}
		sound(t, s)
	}
}

func TestSeveralChatsGoAtOnceAndPastABadID(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	shared := add(t, s, "a.txt", "zanzibar")
	first, kept, last := send(t, s, "", "zanzibar", shared), send(t, s, "", "kept"), send(t, s, "", "zanzibar", shared)
	fails(t, s.DeleteChat(ctx, first, home.NewID(), last), ErrNotFound)
	equal(t, "files with their text", len(holders(t, s.Home(), "zanzibar")), 0)
	equal(t, "the latest chat", must(s.Chats(ctx, "", 0))[0].ID, kept)
	tidy(t, s)
}

func TestDeletedTextLeavesNoHashesInTheIndex(t *testing.T) {
	t.Parallel()
	s, ctx, random := newStore(t), t.Context(), rand.New(rand.NewPCG(1, 2))
	s.shelfSize = 3000
	var chats []string
	for range 12 {
		chats = append(chats, send(t, s, "", randomText(random, 500)))
	}
	// listed counts the ids in the index, and those that are no passage's.
	listed := func() (all, gone int) {
		known := must(db.Collect(ctx, s.home.DB, db.Column[int64], "SELECT id FROM passages"))
		for _, sh := range must(db.Collect(ctx, s.home.DB, scanShelf, "SELECT after, last FROM shelves")) {
			for _, data := range must(db.Collect(ctx, s.home.DB, db.Column[[]byte], "SELECT lists FROM postings WHERE id / ? = ?", buckets, sh.last)) {
				for nth := range bucketGrams {
					ids, _ := readList(data, nth, sh.after)
					all, gone = all+len(ids), gone+len(slices.DeleteFunc(ids, func(id int64) bool { return slices.Contains(known, id) }))
				}
			}
		}
		return all, gone
	}
	before, _ := listed()
	ok(t, s.DeleteChat(ctx, chats[4]))
	after, gone := listed()
	equal(t, "purged by the deletion", fmt.Sprint(0 < after, after < before, gone), "true true 0")

	// What a deletion that was cut off leaves, a sweep purges.
	ok(t, db.Run(ctx, s.home.DB, "DELETE FROM chats WHERE id = ?", chats[0]))
	_, gone = listed()
	equal(t, "there before the sweep", gone > 0, true)
	must(s.Sweep(ctx, SweepOptions{}))
	_, gone = listed()
	equal(t, "left by the sweep", gone, 0)

	ok(t, db.Run(ctx, s.home.DB, "DELETE FROM chats"))
	must(s.Sweep(ctx, SweepOptions{}))
	equal(t, "rows of an empty index", must(db.Column[int](s.home.DB.QueryRowContext(ctx, "SELECT count(*) FROM postings"))), 0)
	sound(t, s)
}

func TestErasingOutwaitsAReaderOrSaysSo(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	s.home.Patience = 30 * time.Millisecond
	chat := send(t, s, "", "zanzibar")
	reader := openAt(t, s.Home())
	ok(t, reader.home.Read(ctx, func(tx db.Querier) error {
		must(findChat(ctx, tx, chat))
		err := s.DeleteChat(ctx, chat)
		fails(t, err, home.ErrBusy)
		equal(t, "says that it is deleted", strings.Contains(err.Error(), "is deleted, but"), true)
		return nil
	}))
	must(s.Sweep(ctx, SweepOptions{}))
	equal(t, "files after a sweep", len(holders(t, s.Home(), "zanzibar")), 0)
}

func TestRemovedUploadLeavesNoName(t *testing.T) {
	t.Parallel()
	s, random := newStore(t), rand.New(rand.NewPCG(1, 2))
	var all []Attachment
	for i := range 120 {
		all = append(all, add(t, s, fmt.Sprintf("secret%03d%s.txt", i, strings.Repeat("x", random.IntN(80))), "bytes"))
		ok(t, drafts.Save(t.Context(), s.home, drafts.NewChat, drafts.Draft{Cards: []drafts.Card{{ID: all[i].ID}}}))
	}
	for _, i := range random.Perm(len(all)) {
		ok(t, s.Remove(t.Context(), all[i].ID))
		if found := holders(t, s.Home(), fmt.Sprintf("secret%03d", i)); found != nil {
			t.Errorf("the name of upload %d stays in %v", i, found)
		}
	}
}
