package chat

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"conch.example/conch.git/pkg/engines"
)

const mockEngine = "mock"

// Choice names an engine and one of its models. Either may be empty.
type Choice struct {
	Engine string `json:"engine,omitempty"`
	Model  string `json:"model,omitempty"`
}

// target is where a turn goes.
type target struct {
	engine engines.Engine
	info   engines.Info
	model  engines.Model
	// unreachable says why the engine could not be asked about the model, which
	// then has the built-in limits. The message is kept, and its turn fails.
	unreachable error
}

// choose completes what a message wants from its chat, or from the settings.
func (s *Service) choose(ctx context.Context, want, chat Choice) (t target, err error) {
	name := cmp.Or(want.Engine, chat.Engine, s.opt.Default.Engine)
	if name == "" {
		name, err = s.onlyReady(ctx)
		if err != nil {
			return t, err
		}
	}
	switch set := s.opt.Default; {
	case want.Model != "":
	case name == chat.Engine:
		want.Model = chat.Model
	case name == cmp.Or(set.Engine, name):
		want.Model = set.Model
	}
	t.engine, err = engines.Find(s.opt.Engines, name)
	if err != nil {
		return t, err
	}
	t.info = t.engine.Info()
	t.model, err = t.engine.Model(ctx, want.Model)
	switch {
	case ctx.Err() != nil:
		return t, ctx.Err()
	case err != nil && explain(err).Code == engines.NoModel:
		return t, explain(err)
	case err != nil:
		t.model, t.unreachable = engines.Model{ID: want.Model, Capabilities: t.info.Capabilities}, err
	}
	return t, nil
}

// checkHost keeps a variable or an agent's setting that is different today from
// taking a chat to a server that the person did not choose for it.
func (s *Service) checkHost(engine string, turns []*Turn) error {
	var before string
	for _, t := range turns {
		if t.Engine == engine {
			before = cmp.Or(t.host, before)
		}
	}
	if before == "" {
		return nil
	}
	e, err := engines.Find(s.opt.Engines, engine)
	if err != nil {
		return err
	}
	if now := e.Host(); now != before && now != "" && now != "localhost" {
		return &Error{Engine: engine, Code: "host_changed", Message: fmt.Sprintf(
			"this chat is with %s at %s, but that engine's address is now %s, so nothing was sent", engine, before, now)}
	}
	return nil
}

// onlyReady never picks among several: that would send a person's files to a
// provider that they did not choose.
func (s *Service) onlyReady(ctx context.Context) (string, error) {
	var ready, setups []string
	for _, e := range engines.Check(ctx, s.opt.Engines, false) {
		switch {
		case e.Name == mockEngine:
		case e.Ready:
			ready = append(ready, e.Name)
		default:
			setups = append(setups, fmt.Sprintf("\n  %-12s %s", e.Name, e.Setup))
		}
	}
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case len(ready) == 1:
		return ready[0], nil
	case len(ready) > 1:
		return "", &Error{Code: "no_engine", Message: "several engines are ready: " + strings.Join(ready, ", ")}
	case s.opt.OrMock:
		return mockEngine, nil
	}
	return "", &Error{Code: "no_engine", Message: "no engine is ready:" + strings.Join(setups, "")}
}
