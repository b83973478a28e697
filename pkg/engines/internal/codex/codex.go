// Package codex delivers requests to the Codex CLI, the program "codex" on
// PATH, with the sign-in and provider that the person has there. Its reads are
// held to the chat's folder, and it keeps no copy of the chat.
package codex

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"conch.example/conch.git/internal/paths"
	"conch.example/conch.git/internal/scratch"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/agent"
	"conch.example/conch.git/pkg/engines/internal/turn"
)

const (
	name    = "codex"
	program = "codex"
	setup   = "Install Codex (npm install -g @openai/codex) and run 'codex login'."
	signIn  = "run 'codex login'"
	// schemaFile is in the working folder.
	schemaFile = "schema.json"
)

type engine struct {
	getenv func(string) string
	listed turn.Memo[[]entry]
}

// New returns the engine, set up from the variables that getenv gives.
func New(getenv func(string) string) engines.Engine { return &engine{getenv: getenv} }

// Info describes the engine.
func (*engine) Info() engines.Info {
	return engines.Info{Name: name, Title: "Codex", Agent: true, Setup: setup, Capabilities: entry{}.capabilities()}
}

// install is Codex as the person has set it up.
type install struct {
	turn.Provider
	path   string
	home   string // CODEX_HOME
	config config
	env    []string
}

// provider waits long for a sign of life, since Codex says nothing until a message is whole.
func (e *engine) provider() turn.Provider {
	return turn.Provider{Name: name, KeyAdvice: signIn + ", or check the key of its provider", StallTimeout: 10 * time.Minute, Getenv: e.getenv, NoPDFs: true}
}

func (e *engine) find(integrations []engines.Integration) (*install, error) {
	in := &install{Provider: e.provider(), home: scratch.CodexFolder(e.getenv)}
	var ok bool
	in.path, ok = agent.Find(e.getenv, program)
	if !ok {
		return nil, in.NotReady("the program codex is not on PATH", setup)
	}
	if in.home == "" {
		return nil, in.NotReady("can't find Codex's own folder", "set HOME or CODEX_HOME")
	}
	scratch.Sweep(in.home, false)
	var err error
	in.config, err = readConfig(in.home)
	if err != nil {
		return nil, in.NotReady(err.Error(), "fix the file")
	}
	provider := in.config.provider()
	in.env = agent.Environment(e.getenv, provider.variables()...)
	if e.getenv("CODEX_HOME") != "" {
		in.env = append(in.env, "CODEX_HOME="+in.home)
	}
	in.Secrets = agent.Secrets(in.env, integrations).WithURL(provider.BaseURL).With(provider.Token, e.getenv(provider.EnvKey))
	return in, nil
}

// ask runs one of Codex's short commands, away from the working folder, whose
// settings it would read.
func (in *install) ask(ctx context.Context, args ...string) ([]byte, error) {
	folder, err := agent.NewScratch("")
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	return agent.Command{Path: in.path, Args: args, Env: in.env, Dir: folder.Work}.Output(ctx)
}

// Ready checks that Codex is signed in, or has the key of its own provider.
func (e *engine) Ready(ctx context.Context) error {
	in, err := e.find(nil)
	if err != nil {
		return err
	}
	return in.ready(ctx)
}

func (in *install) ready(ctx context.Context) error {
	switch p := in.config.provider(); {
	case p.EnvKey != "" && in.Getenv(p.EnvKey) == "":
		return in.NotReady(p.EnvKey+" is not set", "set it: the provider in Codex's config.toml takes its key from there")
	case !p.NeedsSignIn, in.Getenv("CODEX_API_KEY") != "":
		return nil
	}
	_, err := in.ask(ctx, "login", "status")
	if exit, ok := errors.AsType[*agent.ExitError](err); ok {
		if strings.Contains(exit.Stderr, "Not logged in") {
			return in.NotReady("Codex is not signed in", signIn)
		}
		return in.NotReady(exit.Error(), signIn)
	}
	return in.Wrap(ctx, err)
}

// Accepts refuses options and a limit on the reply, which Codex has no way to pass on.
func (e *engine) Accepts(req engines.Request) error {
	p := e.provider()
	if req.MaxOutput > 0 {
		return p.Unsupported("maxOutput", "it takes no limit on the reply")
	}
	return cmp.Or(agent.CheckModel(p, req.Model.ID), p.CheckSettings(req.Settings, turn.Efforts()...), p.RefuseOptions(req.Settings))
}

// Send runs Codex for one turn. The reply comes a whole message at a time.
func (e *engine) Send(ctx context.Context, req engines.Request, emit func(engines.Event)) error {
	in, err := e.find(req.Integrations)
	if err != nil {
		return err
	}
	if err := cmp.Or(e.Accepts(req), in.ready(ctx)); err != nil {
		return err
	}
	return in.Run(ctx, req, emit, func(ctx context.Context, t *turn.Turn) error {
		box := in.confine(ctx, req, t)
		return agent.WithTools(ctx, t, req, in.env, func(ctx context.Context, req engines.Request, env []string) error {
			onlyLast := len(req.Schema) > 0
			for {
				err := in.exec(ctx, req, env, box, &reader{Provider: in.Provider, turn: t, onlyLast: onlyLast})
				// Codex won't start without a server that it was told to wait for.
				switch broken, why := brokenIntegration(err, in.config, req.Integrations); {
				case broken >= 0:
					t.Notice("Codex can't use the integration %s: %s", req.Integrations[broken].Name, why)
					req.Integrations = slices.Delete(slices.Clone(req.Integrations), broken, broken+1)
				case len(req.Schema) > 0 && refusesSchema(err):
					req.Settings = turn.SchemaInPrompt(req.Settings)
				default:
					return err
				}
			}
		})
	})
}

// refusesSchema recognises OpenAI's answer to a schema outside the subset that
// it enforces. Codex always asks it to enforce one.
func refusesSchema(err error) bool {
	e, ok := errors.AsType[*engines.Error](err)
	return ok && e.Code == engines.Rejected && turn.Mentions(e.Message, "schema")
}

func (in *install) exec(ctx context.Context, req engines.Request, env []string, box sandbox, output *reader) error {
	folder, err := agent.NewScratch(req.Dir)
	if err != nil {
		return err
	}
	defer folder.Remove()
	files := map[string][]byte{}
	for i, f := range pictures(req) {
		files[pictureName(i, f)] = f.Data
	}
	if len(req.Schema) > 0 {
		files[schemaFile] = req.Schema
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(folder.Work, name), data, 0o600); err != nil {
			return err
		}
	}
	var profile string
	if needsProfile(req) {
		place, err := scratch.Take(scratch.Path(in.home, rand.Text()))
		if err != nil {
			return err
		}
		defer place.Release()
		if err := writeProfile(place.Path+profileSuffix, in.config, req); err != nil {
			return err
		}
		profile = filepath.Base(place.Path)
	}
	cmd := agent.Command{
		Path: in.path, Args: arguments(req, in.config, box, profile), Env: env, Dir: folder.Work,
		Stdin: []byte(prompt(req, installedSkills(in.home, paths.Home(in.Getenv)))),
	}
	return cmd.Lines(ctx, output.line)
}

// Show writes the command line and its input. It doesn't start Codex, so it
// shows the confinement that a current version gets.
func (e *engine) Show(w io.Writer, req engines.Request) error {
	if err := e.Accepts(req); err != nil {
		return err
	}
	home := scratch.CodexFolder(e.getenv)
	config, _ := readConfig(home) // Send reports a broken file.
	var profile string
	if needsProfile(agent.WithToolServer(req, "")) {
		profile = "conch"
	}
	if err := agent.Show(w, program, arguments(req, config, heldTo(req), profile), req.System); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w, prompt(req, installedSkills(home, paths.Home(e.getenv))))
	return err
}
