package chat_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/store"
)

func saying(events ...engines.Event) sendFunc {
	return func(_ context.Context, _ engines.Request, emit func(engines.Event)) error {
		for _, e := range events {
			emit(e)
		}
		return nil
	}
}

func TestAServiceWithNoStore(t *testing.T) {
	f := setUp(t)
	s := chat.New(nil, f.opt)
	defer s.Close()
	r, err := s.Send(f.ctx, chat.Message{Text: "hi", Key: "k", Inputs: piped("a.txt", "a thimble")})
	f.ok(err)
	f.ok(r.Wait())
	has(t, f.api.last().Messages[0].Block, "a thimble")
	id := home.NewID()
	for _, m := range []chat.Message{{Chat: id, Text: "hi"}, {Attachments: []string{id}}} {
		_, sendErr := s.Send(f.ctx, m)
		_, planErr := s.Plan(f.ctx, m, nil)
		_, retryErr := s.Retry(f.ctx, m)
		for _, err := range []error{sendErr, planErr, retryErr, s.Stop(f.ctx, id), s.Delete(f.ctx, id)} {
			same(t, fmt.Sprint(err), errors.Is(err, store.ErrNoStore), true)
		}
	}
}

func TestAnEndlessReplyIsCutOff(t *testing.T) {
	t.Parallel()
	for _, kind := range []engines.EventKind{engines.Delta, engines.Thinking} {
		f := setUp(t)
		f.api.then(func(ctx context.Context, _ engines.Request, emit func(engines.Event)) error {
			for piece := strings.Repeat("€", 300_001); ctx.Err() == nil; {
				emit(engines.Event{Kind: kind, Text: piece})
			}
			return ctx.Err()
		})
		turn := f.send(chat.Message{Text: "go on"})
		same(t, "code", turn.Error.Code, engines.Incomplete)
		same(t, "what is kept", turn.Reply+turn.Thinking == strings.Repeat("€", 16<<20/3), true)
	}
}

func TestThinkingStaysOutOfTheReplyAndTheHistory(t *testing.T) {
	f := setUp(t)
	f.api.then(saying(
		engines.Event{Kind: engines.Thinking, Text: "a private "}, engines.Event{Kind: engines.Thinking, Text: "musing"}, engines.Event{Text: "Yes."},
		engines.Event{Kind: engines.Ended, StopReason: "stop", Usage: engines.Usage{Input: 9, Cached: 2, Output: 5}},
	))
	turn := f.say("1")
	same(t, "turn", fmt.Sprint(turn.Reply, turn.Thinking, *turn.Usage, turn.StopReason), "Yes.a private musing{9 2 5}stop")
	f.say("2")
	same(t, "history", words(f.api.last()), "1|Yes.|2")
}

func TestOnlyTheSystemPromptStaysWithAChat(t *testing.T) {
	f := setUp(t, func(o *chat.Options) { o.System = "Be kind." })
	settings := func(m chat.Message) string {
		m.Text = "hi"
		f.send(m)
		return fmt.Sprint(f.api.last().System, f.api.last().MaxOutput)
	}
	same(t, "a new chat", settings(chat.Message{}), "Be kind.0")
	same(t, "another prompt", settings(chat.Message{Settings: engines.Settings{System: "Be brief.", MaxOutput: 7}}), "Be brief.7")
	same(t, "the next turn", settings(chat.Message{}), "Be brief.0")
	same(t, "ending it", settings(chat.Message{NoSystem: true})+settings(chat.Message{}), "00")

	f.api.then(failing("half", engines.Incomplete))
	settings(chat.Message{Settings: engines.Settings{MaxOutput: 7}})
	r, err := f.Retry(f.ctx, chat.Message{Chat: f.chat})
	f.ok(err)
	f.ok(r.Wait())
	same(t, "a retry", f.api.last().MaxOutput, 7)
}

func TestAReplyMustFitItsSchema(t *testing.T) {
	f := setUp(t)
	for _, draft := range []string{"", "http://json-schema.org/draft-04/schema#", "https://json-schema.org/draft/2019-09/schema"} {
		schema := fmt.Sprintf(`{"$schema":%q,"type":"object","required":["ok"],"properties":{"ok":{"type":"boolean"}},"additionalProperties":false}`, draft)
		for reply, want := range map[string]string{
			`{"ok":false}`: `{"ok":false}`, "```json\n{\"ok\":true}\n```\n": `{"ok":true}`,
			`{"ok":"yes"}`: "", `{}`: "", `{"ok":true,"x":1}`: "", `{"ok":true} and more`: "", `Sure!`: "", "```": "",
		} {
			f.chat = ""
			f.api.then(saying(engines.Event{Text: reply}))
			turn := f.send(chat.Message{Text: "hi", Settings: engines.Settings{Schema: json.RawMessage(schema)}})
			if want == "" {
				same(t, reply, fmt.Sprint(turn.Status, turn.Error.Code, turn.Reply), "failedbad_reply"+reply)
			} else {
				same(t, reply, turn.Status+turn.Reply, "done"+want)
			}
		}
	}
	for _, schema := range []string{`{`, `[1]`, `{"$ref":"other.json"}`, `{"pattern":"("}`} {
		_, err := f.Send(f.ctx, chat.Message{Text: "hi", Settings: engines.Settings{Schema: json.RawMessage(schema)}})
		same(t, schema, codeOf(err), "bad_schema")
	}
}

// file returns the input of a file on disk.
func file(path string, found bool) prompt.Input {
	return prompt.Input{Name: filepath.Base(path), Path: path, Found: found, Open: func() (io.ReadCloser, error) { return os.Open(path) }}
}

func TestAFileSavedDuringASendIsStoredAsItWasSent(t *testing.T) {
	for _, found := range []bool{false, true} {
		f, path := setUp(t), filepath.Join(t.TempDir(), "notes.txt")
		f.ok(os.WriteFile(path, []byte("as it was\n"), 0o600))
		turn := f.send(chat.Message{
			Inputs: slices.Values([]prompt.Input{file(path, found)}),
			Review: func([]*prompt.Part) error { return os.WriteFile(path, []byte("as it is by now\n"), 0o600) },
		})
		var stored strings.Builder
		f.ok(f.store.CopyAttachment(f.ctx, &stored, turn.Attachments[0].ID))
		has(t, stored.String(), "as it was\n")
		has(t, f.api.last().Messages[0].Block, stored.String())
		same(t, "only the text that was sent", turn.Attachments[0].AsSent, found)
	}
}

func TestAMessageOfWhichNothingCanBeReadIsNotSent(t *testing.T) {
	f := setUp(t)
	broken, binary := f.add("a.pdf", "%PDF-1.7\nbroken"), f.add("a.bin", "\x00\x01")
	_, err := f.Send(f.ctx, chat.Message{Text: "Sum up", Attachments: []string{broken, binary}})
	same(t, "code", codeOf(err), "unread")
	same(t, "requests", len(f.api.requests), 0)
	f.say("Sum up", broken, f.add("a.txt", "text"))
	_, err = f.Send(f.ctx, chat.Message{Chat: f.chat, Text: "And this", Attachments: []string{broken}})
	same(t, "code in a chat", codeOf(err), "unread")
}
