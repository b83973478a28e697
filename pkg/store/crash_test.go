package store

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"conch.example/conch.git/internal/home"
)

var kills = flag.Int("kills", sample(60, 300), "how many processes TestKilledAtRandom kills")

func init() {
	children["worker"] = work
	children["holder"] = func(ctx context.Context, homeDir string, args []string) {
		defer must(must(Open(ctx, homeDir)).home.HoldTurn(ctx, args[0], true))()
		fmt.Println("holding")
		_, _ = io.Copy(io.Discard, os.Stdin)
	}
}

// bytesOf gives each name its own content, of up to some 200 KB.
func bytesOf(name string) string {
	return strings.Repeat(name+"\n", 1<<(home.Digest(name)[0]%14))
}

// work does all that users do, to uploads and chats that other workers use too,
// until it is killed. It prints what it is about to try, and what was
// acknowledged. An error that no race explains makes it panic.
func work(ctx context.Context, homeDir string, args []string) {
	fmt.Println("ready -")
	s, random := must(Open(ctx, homeDir)), rand.New(rand.NewPCG(uint64(must(strconv.Atoi(args[0]))), 0))
	s.shelfSize = 8 * rowCost
	done := func(err error) bool {
		if err != nil && !errors.Is(err, ErrNotFound) && !errors.Is(err, home.ErrSent) {
			panic(err)
		}
		return err == nil
	}
	for {
		uploads, chats := must(s.attachments(ctx, Listing{Limit: 6})), must(s.Chats(ctx, "", 4))
		random.Shuffle(len(uploads), func(i, j int) { uploads[i], uploads[j] = uploads[j], uploads[i] })
		switch n := random.IntN(20); {
		case n < 7 || len(uploads) < 2:
			// Some are old at birth, so that sweeps and sends compete for them.
			name, age := "new-"+home.NewID(), time.Duration(0)
			if n < 3 {
				name, age = "old-"+home.NewID(), 2*home.UploadLife
			}
			s.home.Now = func() time.Time { return time.Now().Add(-age) }
			a := must(s.Add(ctx, strings.NewReader(bytesOf(name)), Upload{Name: name}))
			s.home.Now = time.Now
			fmt.Println("added", a.ID, name)
		case n < 12 || len(chats) == 0:
			chat := home.NewID()
			if n%2 == 0 && len(chats) > 0 {
				chat = chats[random.IntN(len(chats))].ID
			}
			m := message(chat, strings.Join([]string{"said-in-" + chat, uploads[0].ID, uploads[1].ID}, " "), uploads[:2]...)
			m.New = !slices.ContainsFunc(chats, func(c Chat) bool { return c.ID == chat })
			fmt.Println("sending", chat, uploads[0].ID, uploads[1].ID)
			release := must(s.home.HoldTurn(ctx, chat, true))
			if r, err := s.Send(ctx, m); done(err) {
				fmt.Println("sent", chat, r.Seq)
				// A deletion may take the folder away at any moment.
				if dir, err := s.home.AgentDir(chat, true); err == nil {
					_ = os.WriteFile(filepath.Join(dir, "copy"), []byte("said-in-"+chat), 0o600)
				}
				done(errorOf(s.appendPieces(ctx, chat, Entry{Type: "piece", Payload: []byte("said-in-" + chat)})))
			}
			release()
		case n < 14:
			done(s.PutDerived(ctx, uploads[0].ID, "text", writes(bytesOf(uploads[0].Name))))
		case n < 16:
			fmt.Println("removing", uploads[0].ID)
			if done(s.Remove(ctx, uploads[0].ID)) {
				fmt.Println("removed", uploads[0].ID)
			}
		case n < 18:
			chat := chats[random.IntN(len(chats))].ID
			fmt.Println("deleting", chat)
			if done(s.DeleteChat(ctx, chat)) {
				fmt.Println("deleted", chat)
			}
		default:
			must(s.Sweep(ctx, SweepOptions{}))
		}
	}
}

// journal is what the workers printed: by verb and subject, the further words.
type journal map[string]map[string][]string

func (j journal) read(output string) {
	for line := range strings.Lines(output) {
		words := strings.Fields(line)
		if j[words[0]] == nil {
			j[words[0]] = map[string][]string{}
		}
		j[words[0]][words[1]] = append(j[words[0]][words[1]], words[2:]...)
	}
}

func (j journal) has(verb, id string) bool {
	_, found := j[verb][id]
	return found
}

// mayBeGone reports whether anyone had leave to remove an upload.
func (j journal) mayBeGone(id, name string) bool {
	for chat := range j["deleting"] {
		if slices.Contains(j["sending"][chat], id) {
			return true
		}
	}
	return j.has("removing", id) || strings.HasPrefix(name, "old-")
}

// runAndKill kills a worker a moment after it has printed some lines, which
// makes for the same work on a slow machine. It returns all that it printed.
func runAndKill(t *testing.T, homeDir string, seed, lines int, moment time.Duration) string {
	cmd := child(t, "worker", homeDir, seed)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout := bufio.NewReader(must(cmd.StdoutPipe()))
	must(0, cmd.Start())
	var output strings.Builder
	for range lines {
		line, _ := stdout.ReadString('\n')
		output.WriteString(line)
	}
	time.Sleep(moment)
	_ = cmd.Process.Kill()
	must(io.Copy(&output, stdout))
	_ = cmd.Wait()
	if stderr.Len() > 0 {
		t.Errorf("worker %d failed: %s", seed, &stderr)
	}
	return output.String()
}

func TestKilledAtRandom(t *testing.T) {
	t.Parallel()
	homeDir, ctx, j := filepath.Join(t.TempDir(), "home"), t.Context(), journal{}
	const workers = 4
	outputs := make([]string, *kills)
	var wg sync.WaitGroup
	for w := range workers {
		wg.Go(func() {
			random := rand.New(rand.NewPCG(uint64(w), 5))
			for seed := w; seed < *kills && !t.Failed(); seed += workers {
				outputs[seed] = runAndKill(t, homeDir, seed, 1+random.IntN(6), time.Duration(random.IntN(8000))*time.Microsecond)
			}
		})
	}
	wg.Wait()
	j.read(strings.Join(outputs, ""))
	s := openAt(t, homeDir)
	sound(t, s)
	verifyJournal(t, s, j)

	swept := must(s.Sweep(ctx, SweepOptions{}))
	t.Logf("%d kills; acknowledged: %d uploads, sends to %d chats, %d removals, %d deletions; %d pieces of debris at the end",
		*kills, len(j["added"]), len(j["sent"]), len(j["removed"]), len(j["deleted"]), len(swept.Debris))
	if len(j["added"]) == 0 || len(j["sent"]) == 0 || len(j["deleting"]) == 0 {
		t.Error("the workers got too little done")
	}
	tidy(t, s)
	sound(t, s)
	verifyJournal(t, s, j)
	everything := fmt.Sprint(files(t, homeDir))
	for chat := range j["deleting"] {
		if errorOf(s.Chat(ctx, chat)) != nil && strings.Contains(everything, "said-in-"+chat) {
			t.Errorf("the text of chat %s stays in %v", chat, holders(t, homeDir, "said-in-"+chat))
		}
	}
}

func verifyJournal(t *testing.T, s *Store, j journal) {
	ctx := t.Context()
	for id, name := range j["added"] {
		if err := errorOf(s.Attachment(ctx, id)); err != nil && !j.mayBeGone(id, name[0]) {
			t.Errorf("an acknowledged upload is lost: %v", err)
		}
	}
	for _, a := range must(s.attachments(ctx, Listing{})) {
		equal(t, a.ID+" is whole", content(t, s, a.ID) == bytesOf(a.Name), true)
		equal(t, a.ID+" was removed", j.has("removed", a.ID), false)
		if f, err := s.OpenDerived(ctx, a.ID, "text"); err == nil {
			equal(t, a.ID+"'s copy is whole", string(must(io.ReadAll(f))) == bytesOf(a.Name), true)
			ok(t, f.Close())
		}
	}
	for chat, numbers := range j["sent"] {
		for _, seq := range numbers {
			events, err := s.Events(ctx, chat, int64(must(strconv.Atoi(seq)))-1, 1)
			if (err != nil || len(events) == 0 || events[0].Type != "message") && !j.has("deleting", chat) {
				t.Errorf("acknowledged message %s of chat %s is lost: %v", seq, chat, err)
			}
		}
	}
	for _, c := range must(s.Chats(ctx, "", 0)) {
		equal(t, c.ID+" was deleted", j.has("deleted", c.ID), false)
		var named, held []string
		for _, e := range must(s.Events(ctx, c.ID, 0, 0)) {
			var text string
			if e.Type == "message" {
				ok(t, json.Unmarshal(e.Payload, &text))
				named = append(named, strings.Fields(text)[1:]...)
			}
		}
		for _, a := range must(s.attachments(ctx, Listing{Chat: c.ID})) {
			held = append(held, a.ID)
		}
		slices.Sort(named)
		slices.Sort(held)
		equal(t, "what chat "+c.ID+" holds", fmt.Sprint(held), fmt.Sprint(slices.Compact(named)))
	}
}

func TestTurnEndsWithItsProcess(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	chat := send(t, s, "", "words")
	cmd := child(t, "holder", s.Home(), chat)
	defer must(cmd.StdinPipe()).Close()
	stdout := bufio.NewReader(must(cmd.StdoutPipe()))
	ok(t, cmd.Start())
	equal(t, "child", must(stdout.ReadString('\n')), "holding\n")
	must(s.Sweep(ctx, SweepOptions{}))
	fails(t, errorOf(s.home.HoldTurn(ctx, chat, false)), ErrTurnRunning)

	ok(t, cmd.Process.Kill())
	_ = cmd.Wait()
	must(s.home.HoldTurn(ctx, chat, true))()
	must(s.home.HoldTurn(ctx, chat, false))()
}
