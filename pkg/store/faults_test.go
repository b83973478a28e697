package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"conch.example/conch.git/internal/home"
)

// scene is a home with something to lose, and something for each action to do.
type scene struct{ Chat, Sent, Unsent, Doomed, Own, Old string }

func newScene(t *testing.T) (homeDir string, sc scene) {
	s := newStore(t)
	s.shelfSize = 4 * rowCost
	sent, own := add(t, s, "sent", "sent bytes"), add(t, s, "own", "zanzibar")
	sc = scene{Chat: send(t, s, "", "kept", sent), Sent: sent.ID, Doomed: send(t, s, "", "zanzibar", own), Own: own.ID}
	sc.Unsent = add(t, s, "unsent", "unsent bytes").ID
	ok(t, s.PutDerived(t.Context(), sc.Sent, "text", writes("before")))
	ok(t, s.PutDerived(t.Context(), sc.Own, "text", writes("zanzibar")))
	plant(t, s.Home(), "agents/"+sc.Doomed+"/copy", "zanzibar")
	later(s, -2*home.UploadLife)
	sc.Old = add(t, s, "old", "old bytes").ID
	ok(t, s.Close())
	ok(t, os.Remove(filepath.Join(s.Home(), home.ReserveFile)))
	return s.Home(), sc
}

func newBytes() string { return strings.Repeat("new bytes\n", 30_000) }

// act does one of the things that change a home.
func (sc scene) act(ctx context.Context, s *Store, action string) error {
	switch action {
	case "add":
		return errorOf(s.Add(ctx, strings.NewReader(newBytes()), Upload{Name: "new"}))
	case "derive":
		return s.PutDerived(ctx, sc.Sent, "text", writes("after"))
	case "send":
		return errorOf(s.Send(ctx, message(sc.Chat, "more", Attachment{ID: sc.Unsent})))
	case "remove":
		return s.Remove(ctx, sc.Old)
	case "delete":
		return s.DeleteChat(ctx, sc.Doomed)
	}
	return errorOf(s.Sweep(ctx, SweepOptions{}))
}

var allActions = []string{"add", "derive", "send", "remove", "delete", "sweep"}

// verify opens a home after an action, which was acknowledged or not. It must
// have happened whole, or not at all, and have lost nothing.
func (sc scene) verify(t *testing.T, homeDir, action string, acknowledged bool) {
	t.Helper()
	s, ctx := openAt(t, homeDir), t.Context()
	defer s.Close()
	sound(t, s)
	happened := map[string]bool{
		"send":   must(s.Chat(ctx, sc.Chat)).Seq == 2,
		"remove": errorOf(s.Attachment(ctx, sc.Old)) != nil,
		"delete": errorOf(s.Chat(ctx, sc.Doomed)) != nil,
	}
	happened["sweep"] = happened["remove"]
	must(s.Sweep(ctx, SweepOptions{}))
	tidy(t, s)
	equal(t, "sent", content(t, s, sc.Sent), "sent bytes")
	equal(t, "unsent", content(t, s, sc.Unsent), "unsent bytes")
	equal(t, "claimed", must(s.Attachment(ctx, sc.Unsent)).Sent, happened["send"])
	equal(t, "deleted text is gone", holders(t, homeDir, "zanzibar") == nil, happened["delete"])
	if newest := must(s.attachments(ctx, Listing{}))[0]; newest.Name == "new" {
		happened["add"] = true
		equal(t, "new upload is whole", content(t, s, newest.ID) == newBytes(), true)
	}
	f := must(s.OpenDerived(ctx, sc.Sent, "text"))
	defer f.Close()
	if text := string(must(io.ReadAll(f))); text != "before" {
		happened["derive"] = true
		equal(t, "copy", text, "after")
	}
	if acknowledged && !happened[action] {
		t.Fatalf("%s was acknowledged, and is lost", action)
	}
}

// copyHome copies a home as it would be if its user were killed just now.
func copyHome(t *testing.T, homeDir string) string {
	t.Helper()
	copied := filepath.Join(t.TempDir(), "home")
	ok(t, os.Mkdir(copied, 0o700))
	ok(t, fs.WalkDir(os.DirFS(homeDir), ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil, strings.HasSuffix(name, "-shm"), name == home.ReserveFile:
		case e.IsDir():
			err = os.MkdirAll(filepath.Join(copied, name), 0o700)
		default:
			plant(t, copied, name, string(must(os.ReadFile(filepath.Join(homeDir, name)))))
		}
		return err
	}))
	return copied
}

func eachAction(t *testing.T, test func(t *testing.T, homeDir string, sc scene, action string)) {
	t.Parallel()
	homeDir, sc := newScene(t)
	for _, action := range allActions {
		t.Run(action, func(t *testing.T) {
			t.Parallel()
			test(t, homeDir, sc, action)
		})
	}
}

func TestDeathAtEachStep(t *testing.T) {
	eachAction(t, func(t *testing.T, homeDir string, sc scene, action string) {
		s := openAt(t, copyHome(t, homeDir))
		var homes []string
		s.home.Fault = func(string) error {
			homes = append(homes, copyHome(t, s.Home()))
			return nil
		}
		ok(t, sc.act(t.Context(), s, action))
		sc.verify(t, copyHome(t, s.Home()), action, true)
		for _, dead := range homes {
			sc.verify(t, dead, action, false)
		}
	})
}

func TestFailureAtEachStep(t *testing.T) {
	broken := errors.New("input/output error")
	eachAction(t, func(t *testing.T, homeDir string, sc scene, action string) {
		// A disk may fail once, or from then on.
		for _, lasting := range []bool{false, true} {
			for at := 1; ; at++ {
				s, failedStep, cause, want := openAt(t, copyHome(t, homeDir)), "", broken, broken
				if lasting {
					cause, want = home.DiskFullErrors()[0], ErrDiskFull
				}
				steps := 0
				s.home.Fault = func(step string) error {
					steps++
					if steps == at || lasting && steps > at {
						failedStep = cmp.Or(failedStep, step)
						return cause
					}
					return nil
				}
				err := sc.act(t.Context(), s, action)
				ok(t, s.Close())
				// Only a failure to clear up may pass in silence.
				if failedStep != "" && (err != nil || failedStep != "remove") && !errors.Is(err, want) {
					t.Fatalf("%s, failing at step %d (%s): got %v, want %v", action, at, failedStep, err, want)
				}
				sc.verify(t, s.Home(), action, err == nil)
				if failedStep == "" {
					break
				}
			}
		}
	})
}

func TestErrorsNameTheThingAndTheCause(t *testing.T) {
	s := newStore(t)
	_, err := s.Add(t.Context(), zeros(MaxSize+1), Upload{Name: "big.mov"})
	equal(t, "message", fmt.Sprint(err), "can't store big.mov: it is larger than 30 MB")
}
