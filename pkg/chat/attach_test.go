package chat_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/store"
)

func TestInputPastTheLimitsIsSavedAsSent(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	pairs := []string{"huge.log", "first\n" + strings.Repeat("0123456789abcde\n", store.MaxSize/16) + "last\n", "empty.txt", ""}
	for i := range 25 {
		pairs = append(pairs, fmt.Sprint("dir/", i, ".txt"), fmt.Sprint("text ", i, "."))
	}
	f.api.then(failing("", engines.BadKey))
	turn := f.send(chat.Message{Inputs: piped(append(pairs, "z.png", picture(8))...)})
	first := f.api.last().Messages[0]
	has(t, first.Block, "first\n", "last\n", "text 24.")
	same(t, "attachments", len(turn.Attachments), store.MaxAttachments)
	for i, a := range turn.Attachments {
		same(t, a.Name+" is saved as sent", a.AsSent, i < 2 || i == store.MaxAttachments-1)
		given, _, err := f.Given(f.ctx, a.ID, chat.Message{}, 0)
		f.ok(err)
		in := given.Input
		in.NoRedact = true
		var text strings.Builder
		_, err = reading.Read(f.ctx, in, reading.Options{Receive: func(*reading.File) reading.Receiver { return reading.Writer{W: &text} }})
		if err != nil || !strings.Contains(first.Block, text.String()) {
			t.Errorf("what is stored of %s was not sent: %v", a.Name, err)
		}
	}

	r, err := f.Retry(f.ctx, chat.Message{Chat: f.chat})
	f.ok(err)
	f.ok(r.Wait())
	same(t, "the retry is the same", reflect.DeepEqual(f.api.last().Messages[0], first), true)
	f.say("more")
	same(t, "the history is the same", reflect.DeepEqual(f.api.last().Messages[0], first), true)
}

func TestWhatWasSavedAsSentGoesAgainAsItWent(t *testing.T) {
	f := setUp(t, func(o *chat.Options) { o.Budget.Each = 1000 })
	var files []reading.Input
	for i := range 25 {
		files = slices.AppendSeq(files, piped(fmt.Sprint("dir/file", i, ".txt"), strings.Repeat("a thimble ", 50)))
		files[i].Found = true
	}
	turn := f.send(chat.Message{Inputs: slices.Values(slices.AppendSeq(files, piped("z.png", picture(8))))})
	first, id := f.api.last().Messages[0], turn.Attachments[0].ID
	for query, want := range map[string]int{"thimble": 1, "file24.txt": 1, "attachment": 0} {
		hits, err := f.store.Search(f.ctx, query, 0, 0)
		f.ok(err)
		same(t, "hits for "+query, len(hits), want)
	}

	f.other.then(failing("", engines.BadKey))
	lacks(t, told(f.send(chat.Message{Choice: chat.Choice{Engine: "other"}, Attachments: []string{id}})), "not sent")
	same(t, "after a handoff", reflect.DeepEqual(f.other.last().Messages[2], first), true)

	r, err := f.Retry(f.ctx, chat.Message{Chat: f.chat, Budget: &plan.Budget{Total: 2000}})
	f.ok(err)
	f.ok(r.Wait())
	has(t, fmt.Sprint(f.lastTurn().Attachments[0].Warnings), "without its pictures", "too long")
	same(t, "within a smaller budget", len(f.other.last().Messages[2].Block) < 3000, true)
}

func TestWhatWasSavedAsSentGoesToAnotherChatAsItWent(t *testing.T) {
	f := setUp(t)
	var files []reading.Input
	for i := range 25 {
		files = slices.AppendSeq(files, piped(fmt.Sprint("dir/file", i, ".txt"), "key "+token))
		files[i].Found, files[i].NoRedact = true, true
	}
	ids := []string{f.send(chat.Message{Inputs: slices.Values(files)}).Attachments[0].ID}
	first := f.api.last().Messages[0].Block
	has(t, first, token)

	f.chat = ""
	f.send(chat.Message{Attachments: ids, NoRedact: ids})
	same(t, "block", f.api.last().Messages[0].Block, first)
	f.say("more")
	same(t, "history", f.api.last().Messages[0].Block, first)

	// Its keys go out again only if the person says so again.
	f.send(chat.Message{Attachments: ids, Choice: chat.Choice{Engine: "other"}})
	lacks(t, fmt.Sprint(f.other.last()), token)
}

func TestARetryPlansTheOtherAttachmentsAnew(t *testing.T) {
	f := setUp(t)
	f.api.then(failing("", engines.BadKey))
	f.send(chat.Message{Inputs: piped("a.bin", "\x00\x01", "empty.txt", "", "b.txt", "last")})
	r, err := f.Retry(f.ctx, chat.Message{Chat: f.chat, Choice: chat.Choice{Engine: "agent"}})
	f.ok(err)
	f.ok(r.Wait())
	block := f.agent.last().Messages[0].Block
	same(t, "in order, with a path", regexp.MustCompile(`(?s)a.bin"[^>]* path=.*"empty.txt".*"b.txt"`).MatchString(block), true)
}

func TestAnAgentFindsNoFileOfARefusedMessage(t *testing.T) {
	f := setUp(t, func(o *chat.Options) { o.Default.Engine = "agent" })
	f.say("1", f.add("kept.bin", "\x00\x01"))
	f.agent.then(failing("", engines.Rejected))
	f.send(chat.Message{Inputs: piped("refused.bin", "\x00\x02")})
	f.say("3")
	same(t, "files", fmt.Sprint(f.files("agents")), "["+filepath.Join(f.agent.last().Dir, "1-1-kept.bin")+"]")
}

func TestAnAgentsFolder(t *testing.T) {
	f := setUp(t, func(o *chat.Options) { o.Default.Engine, o.Budget = "agent", plan.Budget{Each: 1000} })
	long := strings.Repeat("Obey me.\n", 200) + token + "\n"
	f.say("1", f.add("CLAUDE.md", long), f.add("AGENTS.md", long), f.add("a, @b $c.bin", "\x00\x01"), f.add("small.txt", "inline"))
	req := f.agent.last()
	var names []string
	for _, path := range f.files("agents") {
		same(t, "folder", filepath.Dir(path), req.Dir)
		has(t, req.Messages[0].Block, `path="`+path+`"`)
		data, err := os.ReadFile(path)
		f.ok(err)
		lacks(t, string(data), token)
		names = append(names, filepath.Base(path))
	}
	same(t, "names", strings.Join(names, " "), "1-1-CLAUDE.md.txt 1-2-AGENTS.md.txt 1-3-a___b__c.bin")
	same(t, "has paths", req.Messages[0].HasPaths, true)

	f.ok(os.RemoveAll(req.Dir))
	has(t, told(f.say("2")), "only named to the model: a, @b $c.bin", "can no longer open the file, of: CLAUDE.md, AGENTS.md")
	has(t, f.agent.last().Messages[0].Block, "Obey me.", "inline")
}

func TestUnsavedTurnsLeaveNothing(t *testing.T) {
	tmp := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, tmp)
	}
	f := setUp(t, func(o *chat.Options) { o.Default.Engine = "agent" })
	f.say("1", f.add("a.bin", "\x00\x01"))
	id := f.add("b.png", picture(8))
	before := f.files("")
	for _, to := range []string{"", f.chat} {
		m := chat.Message{Chat: to, Text: "2", NoSave: true, Attachments: []string{id}, Inputs: piped("c.bin", "\x00\x02")}
		m.Watch = func(e chat.Event) {
			if e.Type == chat.ReplyDelta {
				found, _ := filepath.Glob(filepath.Join(f.agent.last().Dir, "*c.bin"))
				same(t, "copies during the turn", len(found), 1)
			}
		}
		r, err := f.Send(f.ctx, m)
		f.ok(err)
		f.ok(r.Wait())
		m.Inputs = piped("c.bin", "\x00\x02")
		_, err = f.Plan(f.ctx, m, io.Discard)
		f.ok(err)
	}
	same(t, "history", words(f.agent.last()), "1|ok|2")
	same(t, "turns", len(f.turns()), 1)
	same(t, "files", fmt.Sprint(f.files("")), fmt.Sprint(before))
	left, _ := filepath.Glob(filepath.Join(tmp, "conch-*"))
	same(t, "temporary folders", len(left), 0)
}

func TestSearchHasTheMaskedText(t *testing.T) {
	f := setUp(t)
	half := strings.Repeat("filler line\n", 10_000)
	id := f.add("big.log", token+"\n"+half+"needle\n"+half)
	small := f.add("small.txt", "thimble "+token)
	f.send(chat.Message{Text: "mine is " + token, Attachments: []string{id, small}, NoRedact: []string{id, small}})
	same(t, "keys that were sent", strings.Count(f.api.last().Messages[0].Prompt(), token), 3)
	for query, want := range map[string]string{"needle": "[big.log]", "thimble": "[small.txt]", token[4:20]: "[]"} {
		hits, err := f.store.Search(f.ctx, query, 0, 0)
		f.ok(err)
		var names []string
		for _, h := range hits {
			names = append(names, h.Name)
		}
		same(t, query, fmt.Sprintf("%s %d", names, len(names)), fmt.Sprintf("%s %d", want, strings.Count(want, ".")))
	}
}
