package chat_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"conch.example/conch.git/internal/enginetest"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/store"
)

type sendFunc func(ctx context.Context, req engines.Request, emit func(engines.Event)) error

// spy is an engine with the mock's models. It keeps its requests, and replies
// "ok" unless it is told otherwise.
type spy struct {
	engines.Engine
	name     string
	host     string
	relays   map[string]string // by model
	hears    string            // the model that takes sounds
	agent    bool
	tools    bool // all of its models call them
	notReady error

	mu       sync.Mutex
	requests []engines.Request
	next     []sendFunc
	always   sendFunc
}

func (s *spy) Info() engines.Info {
	info := s.Engine.Info()
	info.Name, info.Agent, info.Setup = s.name, s.agent, "Set up "+s.name+"."
	return info
}

func (s *spy) Host() string { return s.host }

func (s *spy) Ready(context.Context) error {
	return s.notReady
}

func (s *spy) Models(ctx context.Context) ([]engines.Model, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.Engine.Models(ctx)
}

func (s *spy) Model(ctx context.Context, id string) (engines.Model, error) {
	if s.notReady != nil {
		return engines.Model{}, s.notReady
	}
	m, err := s.Engine.Model(ctx, id)
	m.Capabilities.Paths, m.Relay = s.agent, s.relays[id]
	m.Capabilities.Tools = m.Capabilities.Tools || s.tools
	if m.ID == s.hears {
		m.Capabilities.MediaTypes = []string{"audio/wav"}
	}
	return m, err
}

func (s *spy) Send(ctx context.Context, req engines.Request, emit func(engines.Event)) error {
	s.mu.Lock()
	s.requests = append(s.requests, req)
	send := s.always
	if len(s.next) > 0 {
		send, s.next = s.next[0], s.next[1:]
	}
	s.mu.Unlock()
	if err := s.Engine.Send(ctx, checked(req), func(engines.Event) {}); err != nil {
		return err
	}
	if send != nil {
		return send(ctx, req, emit)
	}
	emit(engines.Event{Text: "ok"})
	return nil
}

func (s *spy) then(send ...sendFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.next = append(s.next, send...)
}

func (s *spy) last() engines.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[len(s.requests)-1]
}

// failing says some of a reply, and then fails.
func failing(partial string, code engines.Code) sendFunc {
	return func(_ context.Context, _ engines.Request, emit func(engines.Event)) error {
		if partial != "" {
			emit(engines.Event{Text: partial})
		}
		return &engines.Error{Engine: "api", Code: code, Message: "no"}
	}
}

// hanging says some of a reply, and then waits to be stopped or released.
func hanging(partial string, release <-chan struct{}) sendFunc {
	return func(ctx context.Context, _ engines.Request, emit func(engines.Event)) error {
		emit(engines.Event{Text: partial})
		select {
		case <-release:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// fixture is a service on a home of its own, with two providers and an agent.
type fixture struct {
	*chat.Service
	t                 testing.TB
	ctx               context.Context
	home              string
	store             *store.Store
	api, other, agent *spy
	opt               chat.Options
	chat              string // that say goes on with
}

func setUp(t testing.TB, change ...func(*chat.Options)) *fixture {
	t.Helper()
	f := &fixture{t: t, ctx: t.Context(), home: t.TempDir(), api: &spy{Engine: enginetest.Mock(), name: "api"}, other: &spy{Engine: enginetest.Mock(), name: "other"}, agent: &spy{Engine: enginetest.Mock(), name: "agent", agent: true}}
	f.opt = chat.Options{Engines: []engines.Engine{f.api, f.other, f.agent, enginetest.Mock()}, Default: chat.Choice{Engine: "api"}, Budget: plan.DefaultBudget}
	for _, c := range change {
		c(&f.opt)
	}
	return f.again()
}

// again opens the same home as another process would.
func (f *fixture) again() *fixture {
	g := *f
	var err error
	g.store, err = store.Open(f.ctx, f.home)
	f.ok(err)
	g.Service = chat.New(g.store, f.opt)
	f.t.Cleanup(func() {
		g.Close()
		_ = g.store.Close()
	})
	return &g
}

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) add(name, content string) string {
	f.t.Helper()
	a, err := f.store.Add(f.ctx, strings.NewReader(content), store.Upload{Name: name})
	f.ok(err)
	return a.ID
}

// start sends a message to the fixture's chat.
func (f *fixture) start(m chat.Message) *chat.Reply {
	f.t.Helper()
	m.Chat = f.chat
	r, err := f.Send(f.ctx, m)
	f.ok(err)
	f.chat = r.Chat
	return r
}

// send runs a turn to its end, however that goes.
func (f *fixture) send(m chat.Message) *chat.Turn {
	f.t.Helper()
	_ = f.start(m).Wait()
	return f.lastTurn()
}

// say runs a turn that must go well.
func (f *fixture) say(text string, attachments ...string) *chat.Turn {
	f.t.Helper()
	f.ok(f.start(chat.Message{Text: text, Attachments: attachments}).Wait())
	return f.lastTurn()
}

// retry asks again for the last reply, however that goes.
func (f *fixture) retry(m chat.Message) *chat.Turn {
	f.t.Helper()
	m.Chat, m.EvenIfDone = f.chat, true
	r, err := f.Retry(f.ctx, m)
	f.ok(err)
	_ = r.Wait()
	return f.lastTurn()
}

func (f *fixture) turns() []*chat.Turn {
	f.t.Helper()
	all, err := f.Turns(f.ctx, f.chat, 0, 0)
	f.ok(err)
	return all.Turns
}

func (f *fixture) lastTurn() *chat.Turn {
	f.t.Helper()
	turns := f.turns()
	return turns[len(turns)-1]
}

// follow returns the events above a number, up to the first of a type.
func (f *fixture) follow(after int64, until string) (all []chat.Event) {
	f.t.Helper()
	for {
		f.ok(f.Wait(f.ctx, f.chat, after))
		events, last, err := f.Events(f.ctx, f.chat, after)
		f.ok(err)
		for _, e := range events {
			all = append(all, e)
			if e.Type == until {
				return all
			}
		}
		after = last
	}
}

// files lists the files under a folder of the home.
func (f *fixture) files(dir string) (all []string) {
	_ = filepath.WalkDir(filepath.Join(f.home, dir), func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			all = append(all, path)
		}
		return nil
	})
	return all
}

// piped gives inputs that can be read only once, from names and contents.
func piped(pairs ...string) iter.Seq[reading.Input] {
	var inputs []reading.Input
	for pair := range slices.Chunk(pairs, 2) {
		r := io.NopCloser(strings.NewReader(pair[1]))
		inputs = append(inputs, reading.Input{Name: pair[0], Open: func() (io.ReadCloser, error) { return r, nil }})
	}
	return slices.Values(inputs)
}

func picture(side int) string {
	var b bytes.Buffer
	check(png.Encode(&b, image.NewGray(image.Rect(0, 0, side, side))))
	return b.String()
}

func workbook() string {
	data, err := os.ReadFile("../../testdata/inputs/orders.xlsx")
	check(err)
	return string(data)
}

// token is put together here, so that no scanner takes this file for a leak.
var token = "ghp_" + strings.Repeat("aB3dE6gH9", 4)

func words(req engines.Request) string {
	var texts []string
	for _, m := range req.Messages {
		texts = append(texts, m.Text)
	}
	return strings.Join(texts, "|")
}

func told(t *chat.Turn) (all string) {
	for _, n := range t.Notices {
		all += n.Text + "\n"
	}
	return all
}

func codeOf(err error) string {
	if e, ok := errors.AsType[*chat.Error](err); ok {
		return string(e.Code)
	}
	return ""
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func has(t *testing.T, text string, wanted ...string) {
	t.Helper()
	enginetest.Has(t, text, wanted...)
}

func lacks(t *testing.T, text, unwanted string) {
	t.Helper()
	enginetest.Lacks(t, text, unwanted)
}

// checked returns a request for the mock engine, which refuses what its model
// can't take. The slow model would take its time over that.
func checked(req engines.Request) engines.Request {
	req.Model.ID, req.Tools, req.MaxOutput = "mock", nil, 0
	return req
}
