package engines_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"image"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"conch.example/conch.git/internal/enginetest"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/catalog"
)

func TestMain(m *testing.M) {
	enginetest.Isolate()
	// Most of these tests wait on another process or on the clock.
	_ = flag.Set("test.parallel", "6") // The flag exists, and the command line still wins.
	testscript.Main(m, enginetest.Programs())
}

type target = enginetest.Target

var (
	apis       = []target{{Engine: "anthropic"}, {Engine: "openrouter"}, {Engine: "openai", Model: "gpt-4o"}, responses, {Engine: "gemini"}, {Engine: "ollama"}}
	responses  = target{Engine: "openai", Model: "gpt-5.5", Responses: true}
	standIns   = []target{{Engine: "claude-code"}, {Engine: "codex"}}
	realClaude = target{Engine: "claude-code", Real: true}
	realCodex  = target{Engine: "codex", Real: true}
	realAgents = []target{realClaude, realCodex}
	agents     = slices.Concat(standIns, realAgents)
	providers  = slices.Concat(apis, agents)
	everyOne   = append(slices.Clone(providers), target{Engine: "mock"})
)

// rig is one engine, with a provider and a home of its own.
type rig struct {
	*testing.T
	target
	provider *enginetest.Provider
	env      map[string]string
	home     string
	dir      string // the chat's folder
}

func each(t *testing.T, targets []target, test func(r *rig)) {
	enginetest.Each(t, targets, func(t *testing.T, tg target, s enginetest.Setup) {
		r := &rig{T: t, target: tg, provider: s.Provider, env: s.Env, home: s.Home}
		r.dir = filepath.Dir(r.write("chats/one, two/.keep", ""))
		test(r)
	})
}

// except returns the targets without an engine's.
func except(targets []target, engine string) []target {
	return slices.DeleteFunc(slices.Clone(targets), func(tg target) bool { return tg.Engine == engine })
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// write makes a file under the home, and returns its path.
func (r *rig) write(name, text string) string {
	path := filepath.Join(r.home, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// attach makes a file in the chat's folder, and returns its path.
func (r *rig) attach(name, text string) string {
	folder, err := filepath.Rel(r.home, r.dir)
	r.must(err)
	return r.write(filepath.Join(folder, name), text)
}

// configureCodex adds top-level keys and tables to Codex's settings.
func (r *rig) configureCodex(keys, tables string) {
	old, err := os.ReadFile(filepath.Join(r.home, ".codex", "config.toml"))
	r.must(err)
	r.write(".codex/config.toml", keys+"\n"+string(old)+tables)
}

func (r *rig) environ() []string {
	var env []string
	for _, name := range slices.Sorted(maps.Keys(r.env)) {
		env = append(env, name+"="+r.env[name])
	}
	return env
}

func (r *rig) open() engines.Engine {
	env := maps.Clone(r.env)
	e, err := engines.Find(catalog.All(func(name string) string { return env[name] }), r.Engine)
	r.must(err)
	return e
}

func (r *rig) request(messages ...engines.Message) engines.Request {
	r.Helper()
	model, err := r.open().Model(r.Context(), r.Model)
	r.must(err)
	return engines.Request{Model: model, Messages: messages, Dir: r.dir}
}

// outcome is what a turn gave.
type outcome struct {
	reply, notices, thinking string
	calls                    []engines.ToolCall // each as it was last reported
	ended                    engines.Event
	pieces                   int
	err                      error
}

// run sends a request, and calls then after each piece of the reply.
func (r *rig) run(ctx context.Context, req engines.Request, then func()) (o outcome) {
	o.err = r.open().Send(ctx, req, func(e engines.Event) {
		switch e.Kind {
		case engines.Notice:
			o.notices += e.Text + "\n"
			return
		case engines.Thinking:
			o.thinking += e.Text
			return
		case engines.ToolCalled:
			o.calls = append(o.calls[:e.Call.Number-1], e.Call)
			return
		case engines.Ended:
			o.ended = e
			return
		case engines.Replace:
			o.reply = ""
		}
		o.reply += e.Text
		o.pieces++
		then()
	})
	return o
}

func (r *rig) try(req engines.Request) outcome { return r.run(r.Context(), req, func() {}) }

// send runs a turn that must succeed.
func (r *rig) send(messages ...engines.Message) outcome {
	r.Helper()
	o := r.try(r.request(messages...))
	r.must(o.err)
	return o
}

// fails checks that an error is one clear line with this code, a hint and no key.
func (r *rig) fails(err error, code engines.Code) engines.Error {
	r.Helper()
	e, ok := errors.AsType[*engines.Error](err)
	if !ok || e.Code != code || e.Engine != r.Engine || e.Advice == "" || strings.Contains(e.Message, "\n") {
		r.Fatalf("got %#v, want %s with a hint", err, code)
	}
	r.lacks(e.Message+e.Advice, enginetest.Key, " --", "conch ", `{"`)
	return *e
}

func (r *rig) has(text string, wants ...string) {
	r.Helper()
	enginetest.Has(r, text, wants...)
}

func (r *rig) lacks(text string, unwanted ...string) {
	r.Helper()
	enginetest.Lacks(r, text, unwanted...)
}

// keptNowhere checks that no file under the home or the agent's TMPDIR holds a text.
func (r *rig) keptNowhere(text string) {
	r.Helper()
	for _, path := range enginetest.Keepers(r, text, r.home, r.env["TMPDIR"]) {
		if !strings.HasPrefix(path, r.dir) {
			r.Errorf("%s keeps %q", path, text)
		}
	}
}

func words(text string) engines.Message { return engines.Message{Role: engines.User, Text: text} }
func reply(text string) engines.Message { return engines.Message{Role: engines.Assistant, Text: text} }

func attached(name, body, text string) engines.Message {
	m := words(text)
	m.Block = "<attachments>\n<attachment name=\"" + name + "\" type=\"text/plain\">\n" + body + "</attachment>\n</attachments>\n"
	return m
}

func picture(name string, width, height int) engines.File {
	var b bytes.Buffer
	_ = png.Encode(&b, image.NewGray(image.Rect(0, 0, width, height))) // A buffer takes any write.
	return engines.File{Name: name, Type: "image/png", Data: b.Bytes()}
}

// running returns the command lines of the processes that have a rig's home in
// their environment. Without /proc, there are none.
func running(home string) []string {
	var lines []string
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		if env, _ := os.ReadFile("/proc/" + e.Name() + "/environ"); strings.Contains(string(env), "HOME="+home+"\x00") {
			line, _ := os.ReadFile("/proc/" + e.Name() + "/cmdline")
			lines = append(lines, strings.ReplaceAll(string(line), "\x00", " "))
		}
	}
	return lines
}
