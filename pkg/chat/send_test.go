package chat_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/store"
)

func TestSendClaimsAllOrNothing(t *testing.T) {
	f := setUp(t)
	id := f.add("a.txt", "a")
	var many []string
	for range store.MaxAttachments + 1 {
		many = append(many, f.add("n.txt", "n"))
	}
	for name, c := range map[string]struct {
		m    chat.Message
		err  error
		code string
	}{
		"unknown attachment":    {m: chat.Message{Attachments: []string{id, home.NewID()}}, err: store.ErrNotFound},
		"unknown chat":          {m: chat.Message{Chat: home.NewID(), Attachments: []string{id}}, err: store.ErrNotFound},
		"too many":              {m: chat.Message{Attachments: many}, err: store.ErrTooMany},
		"too many, one unknown": {m: chat.Message{Attachments: append([]string{home.NewID()}, many...)}, err: store.ErrTooMany},
		"too many in all":       {m: chat.Message{Attachments: many[1:], Inputs: piped("a", "a")}, err: store.ErrTooMany},
		"empty":                 {m: chat.Message{Text: " \n"}, code: "empty_message"},
		"unknown engine":        {m: chat.Message{Attachments: []string{id}, Choice: chat.Choice{Engine: "x"}}, code: "unknown_engine"},
		"unknown model":         {m: chat.Message{Attachments: []string{id}, Choice: chat.Choice{Model: "x"}}, code: "no_model"},
	} {
		if _, err := f.Send(f.ctx, c.m); codeOf(err) != c.code || c.err != nil && !errors.Is(err, c.err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	unsent := 0
	f.ok(f.store.EachAttachment(f.ctx, store.Listing{Unsent: true}, func(store.Attachment) error {
		unsent++
		return nil
	}))
	same(t, "unsent", unsent, len(many)+1)
	same(t, "requests", len(f.api.requests), 0)
	same(t, "one named twice", len(f.say("", id, id).Attachments), 1)
}

func TestAMessageThatCantBeSavedStillGetsItsReply(t *testing.T) {
	for _, engine := range []string{"api", "agent"} {
		f := setUp(t)
		id := f.add("a.txt", "a")
		var end chat.Event
		r := f.start(chat.Message{
			Choice: chat.Choice{Engine: engine}, Attachments: []string{id}, Inputs: piped("b.bin", "\x00\x01"),
			Review: func([]*prompt.Part) error { return f.store.Remove(f.ctx, id) },
			Watch: func(e chat.Event) {
				end = e
				if e.Chat != "" || e.Type == chat.UserMessage && e.Attachments[1].ID != "" {
					t.Errorf("%+v names what is not saved", e)
				}
			},
		})
		err := r.Wait()
		same(t, "error", errors.Is(err, store.ErrNotFound), true)
		has(t, err.Error(), "this turn is not saved")
		same(t, "end", fmt.Sprint(r.Chat, end.Status, " ", end.Text), "done ok")
		same(t, "files", fmt.Sprint(f.files("attachments"), f.files("locks"), f.files("agents")), "[] [] []")
	}
}

func TestTurnsReadsAPage(t *testing.T) {
	f := setUp(t)
	for i := range 5 {
		f.say(fmt.Sprint(i + 1))
	}
	whole, err := f.Turns(f.ctx, f.chat, 0, 0)
	f.ok(err)
	for page, want := range map[[2]int]string{{0, 2}: "45", {0, 9}: "12345", {4, 2}: "23", {3, 0}: "12", {1, 2}: "", {9, 1}: "5"} {
		got, err := f.Turns(f.ctx, f.chat, page[0], page[1])
		f.ok(err)
		var texts string
		for _, turn := range got.Turns {
			texts += turn.Text
			same(t, "reply", turn.Reply, "ok")
		}
		same(t, fmt.Sprint("before and limit ", page), texts, want)
		same(t, "the chat's last event", got.Seq, whole.Seq)
	}
}

func TestARepeatedSendIsOneMessage(t *testing.T) {
	f := setUp(t)
	m := chat.Message{Text: "once", Key: "k", Attachments: []string{f.add("a.txt", "a")}}
	var wg sync.WaitGroup
	chats := make([]string, 6)
	for i := range chats {
		wg.Go(func() {
			r, err := f.Send(f.ctx, m)
			if err == nil {
				chats[i], err = r.Chat, r.Wait()
			}
			same(t, "error", err, nil)
		})
	}
	wg.Wait()
	for _, id := range chats {
		same(t, "chat", id, chats[0])
	}
	same(t, "requests", len(f.api.requests), 1)
	m.Text = "another"
	_, err := f.Send(f.ctx, m)
	same(t, "a key for two messages", errors.Is(err, store.Error("key_reused")), true)
}

func TestSendsToOneChatTakeTurns(t *testing.T) {
	f := setUp(t)
	f.say("0")
	var wg sync.WaitGroup
	for i, g := range []*fixture{f, f, f, f.again(), f.again()} {
		wg.Go(func() {
			r, err := g.Send(f.ctx, chat.Message{Chat: f.chat, Text: fmt.Sprint(i + 1)})
			if err == nil {
				err = r.Wait()
			}
			same(t, "error", err, nil)
		})
	}
	wg.Wait()
	var want []string
	for i, turn := range f.turns() {
		want = append(want, turn.Text)
		same(t, "request", words(f.api.requests[i]), strings.Join(want, "|ok|"))
	}
	same(t, "turns", len(want), 6)
}

func TestTheReplyOutlivesItsCaller(t *testing.T) {
	f := setUp(t)
	release := make(chan struct{})
	f.api.then(hanging("all", release))
	ctx, cancel := context.WithCancel(f.ctx)
	r, err := f.Send(ctx, chat.Message{Text: "1"})
	f.ok(err)
	cancel()
	f.chat = r.Chat
	f.follow(0, chat.ReplyDelta)
	same(t, "while it runs", fmt.Sprint(f.lastTurn().Status, " ", f.lastTurn().Reply), "running all")
	_, err = f.Retry(f.ctx, chat.Message{Chat: f.chat})
	same(t, "a retry is refused", errors.Is(err, store.ErrTurnRunning), true)
	close(release)
	f.ok(r.Wait())
	_, err = f.Retry(f.ctx, chat.Message{Chat: f.chat})
	same(t, "a retry of a finished turn", codeOf(err), "nothing_to_retry")
}

func TestFollowFromAnyNumber(t *testing.T) {
	f := setUp(t)
	f.api.then(func(_ context.Context, _ engines.Request, emit func(engines.Event)) error {
		emit(engines.Event{Text: "false start"})
		emit(engines.Event{Kind: engines.Notice, Text: "again"})
		emit(engines.Event{Kind: engines.Replace})
		for i := range 100 {
			emit(engines.Event{Text: fmt.Sprint(i, " ")})
			time.Sleep(time.Millisecond)
		}
		return nil
	})
	f.start(chat.Message{Text: "count"})
	live := f.again().follow(0, chat.TurnEnded)
	text := ""
	for i, e := range live {
		same(t, "number", e.Seq, int64(i+1))
		if e.Replace {
			text = ""
		}
		if e.Type == chat.ReplyDelta {
			text += e.Text
		}
		if rest := f.follow(e.Seq-1, chat.TurnEnded); !reflect.DeepEqual(rest, live[i:]) {
			t.Errorf("from %d on, the events differ", e.Seq)
		}
	}
	same(t, "the pieces", text, live[len(live)-1].Text)
	has(t, text, "0 1 2 ", " 99 ")
	data, err := json.Marshal(live[0])
	f.ok(err)
	has(t, string(data), `"type":"user.message"`, `"text":"count"`, `"attachments":[]`)

	f.say("next")
	same(t, "events of an earlier turn", len(f.follow(0, chat.TurnEnded)), 4)
}

func TestEndingARunningTurn(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		end    func(f *fixture) error
		status string
	}{
		"stop":                    {func(f *fixture) error { return f.Stop(f.ctx, f.chat) }, "stopped"},
		"stop from elsewhere":     {func(f *fixture) error { return f.again().Stop(f.ctx, f.chat) }, "stopped"},
		"close":                   {func(f *fixture) error { f.Close(); return nil }, "interrupted"},
		"delete":                  {end: func(f *fixture) error { return f.Delete(f.ctx, f.chat) }},
		"deletion from elsewhere": {end: func(f *fixture) error { return f.again().Delete(f.ctx, f.chat) }},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t)
			f.agent.then(hanging("so far", nil))
			r := f.start(chat.Message{Choice: chat.Choice{Engine: "agent"}, Inputs: piped("a.bin", "\x00\x01", "a.png", picture(8))})
			f.follow(0, chat.ReplyDelta)
			f.ok(c.end(f))
			err := r.Wait()
			if c.status == "" {
				same(t, "code", codeOf(err), "deleted")
				same(t, "files", fmt.Sprint(f.files("agents"), f.files("attachments"), f.files("derived")), "[] [] []")
				same(t, "following", errors.Is(f.Wait(f.ctx, f.chat, 0), store.ErrNotFound), true)
				return
			}
			f = f.again()
			same(t, "turn", fmt.Sprint(f.lastTurn().Status, " ", f.lastTurn().Reply), c.status+" so far")
			r, err = f.Retry(f.ctx, chat.Message{Chat: f.chat})
			f.ok(err)
			f.ok(r.Wait())
			same(t, "after a retry", fmt.Sprint(len(f.turns()), " ", f.lastTurn().Reply), "1 ok")
			same(t, "the request", reflect.DeepEqual(f.agent.requests[0], f.agent.requests[1]), true)
		})
	}
}

func TestCloseReleasesThoseWhoWait(t *testing.T) {
	f := setUp(t)
	f.api.then(hanging("", nil))
	f.start(chat.Message{Text: "1"})
	g, errs, waiting := f.again(), make(chan error), make(chan struct{})
	go func() { errs <- g.Wait(f.ctx, f.chat, 1<<40) }()
	go func() {
		_, err := g.Send(f.ctx, chat.Message{Chat: f.chat, Text: "2", Waiting: func() { close(waiting) }})
		errs <- err
	}()
	<-waiting
	g.Close()
	same(t, "codes", codeOf(<-errs)+" "+codeOf(<-errs), "closed closed")
	same(t, "the other's turn", f.lastTurn().Status, chat.Running)
}

func TestAFollowerSeesATurnDie(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.chat = home.NewID()
	held, err := f.store.Internal().HoldTurn(f.ctx, f.chat, true)
	f.ok(err)
	_, err = f.store.Send(f.ctx, store.Message{Chat: f.chat, New: true, Events: []store.Entry{
		{Type: chat.UserMessage, Payload: []byte(`{"turn":1,"text":"1"}`)},
		{Type: chat.TurnStarted, Payload: []byte(`{"turn":1,"engine":"api"}`)},
		{Type: chat.ReplyDelta, Payload: []byte(`{"turn":1,"text":"so far"}`)},
	}})
	f.ok(err)
	time.AfterFunc(50*time.Millisecond, held)
	end := f.follow(3, chat.TurnEnded)[0]
	same(t, "end", fmt.Sprint(end.Status, " ", end.Text), "interrupted so far")
}

func TestAnEngineThatIsNotReadyKeepsTheMessage(t *testing.T) {
	f := setUp(t)
	f.api.notReady = &engines.Error{Engine: "api", Code: engines.NotReady, Message: "no key", Advice: "set one"}
	turn := f.send(chat.Message{Text: "1", Inputs: piped("stdin", "piped once")})
	same(t, "error", *turn.Error, chat.Error{Code: "not_ready", Message: "api: no key", Advice: "set one"})
	f.api.notReady = nil
	r, err := f.Retry(f.ctx, chat.Message{Chat: f.chat})
	f.ok(err)
	f.ok(r.Wait())
	has(t, f.api.last().Messages[0].Block, "piped once")
}

func TestChoice(t *testing.T) {
	type choice = chat.Choice
	for name, c := range map[string]struct {
		ready     string
		orMock    bool
		set, want choice
		got       string // the engine and the model, or part of the error
	}{
		"the one that is ready":        {ready: "other", got: "other mock"},
		"several":                      {ready: "api other", orMock: true, got: "several engines are ready: api, other"},
		"none":                         {got: "Set up agent."},
		"none, or mock":                {orMock: true, got: "mock mock"},
		"set":                          {ready: "api other", set: choice{"other", "mock-text"}, got: "other mock-text"},
		"a set model keeps its engine": {ready: "api other", set: choice{"other", "mock-text"}, want: choice{Engine: "api"}, got: "api mock"},
		"a model that is set alone":    {ready: "api", set: choice{Model: "mock-text"}, got: "api mock-text"},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, func(o *chat.Options) { o.Default, o.OrMock = c.set, c.orMock })
			for _, s := range []*spy{f.api, f.other, f.agent} {
				if !strings.Contains(c.ready, s.name) {
					s.notReady = errors.New("not ready")
				}
			}
			p, err := f.Plan(f.ctx, chat.Message{Choice: c.want}, nil)
			if err != nil {
				has(t, err.Error(), c.got)
				return
			}
			same(t, "choice", p.Engine+" "+p.Model, c.got)
		})
	}
}

func TestAChatGoesOnFromTheReplyThatAFailedRetryLeft(t *testing.T) {
	f := setUp(t)
	kept := f.say("first").Reply
	f.api.then(failing("half a new reply", engines.Failed))
	r, err := f.Retry(f.ctx, chat.Message{Chat: f.chat, EvenIfDone: true})
	f.ok(err)
	same(t, "the retry", codeOf(r.Wait()), "failed")
	f.say("second")
	same(t, "the history", f.api.last().Messages[1].Text, kept)
}

func TestWaitSeesAnotherProcess(t *testing.T) {
	f := setUp(t)
	f.say("1")
	all, err := f.Turns(f.ctx, f.chat, 0, 0)
	f.ok(err)
	f.ok(f.Wait(f.ctx, f.chat, all.Seq-1))
	short, cancel := context.WithTimeout(f.ctx, 10*time.Millisecond)
	defer cancel()
	same(t, "with nothing new", f.Wait(short, f.chat, all.Seq), context.DeadlineExceeded)

	other := f.again()
	var wg sync.WaitGroup
	wg.Go(func() { other.say("2") })
	f.ok(f.Wait(f.ctx, f.chat, all.Seq))
	wg.Wait()
	wg.Go(func() { f.ok(other.Delete(f.ctx, f.chat)) })
	same(t, "after the deletion", errors.Is(f.Wait(f.ctx, f.chat, 1<<40), store.ErrNotFound), true)
	wg.Wait()
}
