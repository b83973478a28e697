package store

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"conch.example/conch.git/internal/drafts"
	"conch.example/conch.git/internal/home"
)

func TestNamesStayInTheirFolder(t *testing.T) {
	s := newStore(t)
	long := strings.Repeat("x", 300) + ".txt"
	for given, want := range map[string]string{
		"../../escape": "escape", `..\..\escape`: "escape", "/etc/passwd": "passwd", "..": "file", ".": "file", "": "file",
		"CON": "_CON", "nul.txt": "_nul.txt", "conch.db": "conch.db", long: long[49:],
		"meta.json": "_meta.json", "META.JSON": "_META.JSON", "Meta.Json .": "_Meta.Json", "meta.jſon": "_meta.jſon",
		"META~1.JSO": "_META~1.JSO", "_meta.json": "_meta.json", "x/../meta.json": "_meta.json",
	} {
		a := add(t, s, given, "bytes of "+given)
		folder := files(t, filepath.Join(s.Home(), "attachments", a.ID))
		equal(t, "file of "+given, folder[want], "bytes of "+given)
		var meta Attachment
		ok(t, json.Unmarshal([]byte(folder["meta.json"]), &meta))
		equal(t, "meta.json of "+given, meta, a)
	}
	equal(t, "name", add(t, s, "meta.json", "{}").Name, "meta.json")
	equal(t, "beside the home", len(must(os.ReadDir(filepath.Dir(s.Home())))), 1)
	sound(t, s)
	tidy(t, s)
}

func TestBadIDsReachNothing(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	a := add(t, s, "a", "1")
	before := files(t, filepath.Dir(s.Home()))
	for _, id := range []string{
		"..", ".", "../../../../../..", "../" + home.DatabaseFile, "x/../" + a.ID, a.ID + "/", a.ID + "/meta.json", a.ID + "\x00", a.ID + " ",
		strings.ToUpper(a.ID), `aaaaaa\..\aaaaaa`, "aaaaaa/../aaaaaa", "NUL", "%", "' OR 1 --", home.SetupLock,
	} {
		_, _, opening := s.OpenAttachment(ctx, id)
		for _, err := range []error{
			opening, s.Remove(ctx, id), s.DeleteChat(ctx, id), s.Rename(ctx, id, "x"),
			s.PutDerived(ctx, id, "key", writes("x")), errorOf(s.OpenDerived(ctx, id, "key")),
			errorOf(s.home.HoldTurn(ctx, id, true)), errorOf(s.Events(ctx, id, 0, 0)),
			errorOf(s.Send(ctx, Message{Chat: id, New: true})), errorOf(s.Send(ctx, message("", "x", Attachment{ID: id}))),
			drafts.Save(ctx, s.home, id, drafts.Draft{Text: "x"}), drafts.Save(ctx, s.home, drafts.NewChat, drafts.Draft{Cards: []drafts.Card{{ID: id}}}),
		} {
			fails(t, err, ErrNotFound)
		}
	}
	equal(t, "unchanged", maps.Equal(before, files(t, filepath.Dir(s.Home()))), true)
	ok(t, s.PutDerived(ctx, a.ID, "../../conch.db", writes("x")))
	sound(t, s)
	tidy(t, s)
}

// Each part of the layout in turn becomes a link to a decoy with the same
// content, outside the home or elsewhere in it. Nothing may read or change that.
func TestPlantedLinksReachNothing(t *testing.T) {
	t.Parallel()
	needs(t, "symbolic links", os.Symlink("x", filepath.Join(t.TempDir(), "link")))
	for _, part := range []string{
		"attachments", "attachments/ID", "attachments/ID/a.txt", "attachments/ID/meta.json", "derived", "derived/ID", "COPY",
		"agents", "agents/CHAT", "agents/CHAT/files", "tmp", "tmp/DEAD", "locks", "locks/CHAT.turn",
		"conch.db", "conch.db-wal", "conch.db-shm", "reserve",
	} {
		for _, decoys := range []string{"../decoys", "decoys"} {
			t.Run(part+" to "+decoys, func(t *testing.T) {
				s, ctx := newStore(t), t.Context()
				a, dead := add(t, s, "a.txt", "bytes"), home.NewID()
				ok(t, s.PutDerived(ctx, a.ID, "key", writes("copy")))
				chat := send(t, s, "", "words", a)
				ok(t, s.Close())
				for _, name := range []string{"agents/" + chat + "/files/x", "tmp/" + dead + "/x", "locks/" + chat + ".turn", "conch.db-wal", "conch.db-shm", "reserve"} {
					plant(t, s.Home(), name, "")
				}
				name := strings.NewReplacer("ID", a.ID, "CHAT", chat, "DEAD", dead, "COPY", derivedPath(a.ID, "key")).Replace(part)
				link, decoy := filepath.Join(s.Home(), name), filepath.Join(s.Home(), decoys, "decoy")
				ok(t, os.Mkdir(filepath.Dir(decoy), 0o700))
				ok(t, os.Rename(link, decoy))
				ok(t, os.Symlink(must(filepath.Rel(filepath.Dir(link), decoy)), link))
				before := files(t, filepath.Dir(decoy))

				if s, err := Open(ctx, s.Home()); err != nil {
					fails(t, err, ErrDamaged)
				} else {
					useEverything(t, s, a, chat, name)
				}
				equal(t, "decoy unchanged", maps.Equal(before, files(t, filepath.Dir(decoy))), true)
			})
		}
	}
}

func useEverything(t *testing.T, s *Store, a Attachment, chat, link string) {
	defer s.Close()
	ctx := t.Context()
	through := func(name string, err error) {
		t.Helper()
		if strings.HasPrefix(name, link) {
			fails(t, err, ErrDamaged)
		}
	}
	through(a.path(), s.CopyAttachment(ctx, &strings.Builder{}, a.ID))
	through(a.dir()+"/meta.json", errorOf(s.Check(ctx)))
	f, err := s.OpenDerived(ctx, a.ID, "key")
	through(derivedPath(a.ID, "key"), err)
	_ = f.Close()
	release, err := s.home.HoldTurn(ctx, chat, false)
	through("locks/"+chat+".turn", err)
	if err == nil {
		through("agents/"+chat, errorOf(s.home.AgentDir(chat, true)))
		release()
	}
	// These may fail or not: what counts is the decoy.
	_, _ = s.Add(ctx, zeros(1), Upload{})
	_ = s.PutDerived(ctx, a.ID, "key", writes("changed"))
	_, _ = s.Sweep(ctx, SweepOptions{OlderThan: 1})
	_ = s.DeleteChat(ctx, chat)
}

func TestHomeIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	s := newStore(t)
	chat := fillChat(t, s, "mark")
	defer must(s.home.HoldTurn(t.Context(), chat, true))()
	ok(t, filepath.WalkDir(s.Home(), func(name string, e fs.DirEntry, err error) error {
		want := fs.FileMode(0o600)
		if e.IsDir() {
			want = fs.ModeDir | 0o700
		}
		equal(t, name, must(e.Info()).Mode(), want)
		return err
	}))
}

func TestReadOnlyAgentFolderGoesWithItsChat(t *testing.T) {
	s := newStore(t)
	chat := fillChat(t, s, "mark")
	for _, dir := range []string{"files", "."} {
		ok(t, os.Chmod(filepath.Join(s.Home(), home.AgentsDir, chat, dir), 0o500))
	}
	ok(t, s.DeleteChat(t.Context(), chat))
	tidy(t, s)
}

func TestHomeMayHaveAnyName(t *testing.T) {
	name := "a b#c%20é&mode=ro"
	if runtime.GOOS != "windows" {
		name += "?x"
	}
	s := openAt(t, filepath.Join(t.TempDir(), name, "deep"))
	send(t, s, "", "words", add(t, s, "a", "1"))
	tidy(t, s)
	equal(t, "beside the home", len(must(os.ReadDir(filepath.Join(s.Home(), "../..")))), 1)
}
