package store

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// Rows of many chats share the database's pages, and move between them as their
// neighbours come and go. None may leave a copy behind.
func TestDeletedTextLeavesNoCopyInSharedPages(t *testing.T) {
	s, ctx, random := newStore(t), t.Context(), rand.New(rand.NewPCG(1, 2))
	mark := func(i int) string { return fmt.Sprintf("secret%03dx", i) }
	var chats []string
	for i := range 40 {
		chats = append(chats, send(t, s, "", mark(i)))
	}
	for range 1500 {
		i := random.IntN(len(chats))
		must(s.AppendPiece(ctx, chats[i], said(strings.Repeat(mark(i), 1+random.IntN(1<<random.IntN(9))))))
	}
	for _, i := range random.Perm(len(chats)) {
		if holders(t, s.home, mark(i)) == nil {
			t.Fatalf("%s is not to be seen even before the deletion", mark(i))
		}
		ok(t, s.DeleteChat(ctx, chats[i]))
		if found := holders(t, s.home, mark(i)); found != nil {
			t.Errorf("%s stays in %v", mark(i), found)
		}
		sound(t, s)
	}
}

func TestDeletedTextLeavesNoHashesInTheIndex(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	send(t, s, "", "a")
	indexSize := func() int {
		return must(column[int](s.db.QueryRowContext(ctx, "SELECT sum(length(block)) FROM grams_data")))
	}
	before := indexSize()
	for range 30 {
		send(t, s, "", "a")
	}
	chat := send(t, s, "", randomText(rand.New(rand.NewPCG(1, 2)), 3000))
	if indexSize() < before+5000 {
		t.Fatal("the text is not in the index")
	}
	ok(t, s.DeleteChat(ctx, chat))
	equal(t, "purged by the deletion", indexSize() < before+100, true)

	// What a deletion leaves of a large index, a sweep purges.
	chat = send(t, s, "", randomText(rand.New(rand.NewPCG(3, 4)), 3000))
	ok(t, run(ctx, s.db, "DELETE FROM chats WHERE id = ?", chat))
	equal(t, "purged before the sweep", indexSize() < before+100, false)
	must(s.Sweep(ctx, SweepOptions{}))
	equal(t, "purged by the sweep", indexSize() < before+100, true)
}

func TestErasingOutwaitsAReaderOrSaysSo(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	s.patience = 30 * time.Millisecond
	chat := send(t, s, "", "zanzibar")
	reader := openAt(t, s.home)
	ok(t, reader.read(ctx, func(tx querier) error {
		must(findChat(ctx, tx, chat))
		err := s.DeleteChat(ctx, chat)
		fails(t, err, ErrBusy)
		equal(t, "says that it is deleted", strings.Contains(err.Error(), "is deleted, but"), true)
		return nil
	}))
	must(s.Sweep(ctx, SweepOptions{}))
	equal(t, "files after a sweep", len(holders(t, s.home, "zanzibar")), 0)
}

func FuzzPage(f *testing.F) {
	f.Add([]byte{tableInterior, 0, 0, 0, 1, 0, 16, 0, 0, 0, 0, 2, 0, 16, 9, 9, 0, 0, 0, 3})
	f.Add([]byte{tableLeaf, 0, 0, 255, 255, 0, 0, 0, 0, 0, 0, 0})
	f.Fuzz(func(t *testing.T, p []byte) {
		header := slices.Clone(p[:min(len(p), 8)])
		children := len(page(p).children())
		clear(page(p).gap())
		if !bytes.HasPrefix(p, header) || len(page(p).children()) != children {
			t.Fatal("the gap overlaps the header or the list of cells")
		}
	})
}
