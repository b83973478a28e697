package ollama

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/wire"
)

// usualContext caps a local model's context, since Ollama takes the memory for
// all of it when it loads the model.
const usualContext = 32_768

// details is what /api/show says of a model.
type details struct {
	Capabilities []string
	Parameters   string
	RemoteHost   string         `json:"remote_host"`
	Info         map[string]any `json:"model_info"`
}

func (d details) chats() bool {
	return d.Capabilities == nil || slices.Contains(d.Capabilities, "completion")
}

// context is the Modelfile's num_ctx, else the person's, else the usual one,
// and never more than the model was trained for.
func (d details) context(wanted int) int {
	for line := range strings.Lines(d.Parameters) {
		if f := strings.Fields(line); len(f) == 2 && f[0] == "num_ctx" {
			wanted, _ = strconv.Atoi(f[1])
		}
	}
	length, _ := d.Info[fmt.Sprint(d.Info["general.architecture"], ".context_length")].(float64)
	trained := int(length)
	if d.RemoteHost != "" {
		wanted = trained
	}
	if wanted <= 0 {
		wanted = usualContext
	}
	return min(wanted, cmp.Or(trained, wanted))
}

// installed lists the models' names, the last one pulled first.
func (e *Engine) installed(ctx context.Context) ([]string, error) {
	var tags struct{ Models []struct{ Name string } }
	if err := e.client.Ask(ctx, "api/tags", nil, &tags); err != nil {
		return nil, err
	}
	var names []string
	for _, m := range tags.Models {
		names = append(names, m.Name)
	}
	return names, nil
}

func (e *Engine) noModels() error {
	return e.client.NotReady("Ollama has no chat model", "run 'ollama pull MODEL'")
}

// Ready checks that Ollama answers and has a model.
func (e *Engine) Ready(ctx context.Context) error {
	return e.client.Probe(ctx, func(ctx context.Context) error {
		names, err := e.installed(ctx)
		if err == nil && len(names) == 0 {
			return e.noModels()
		}
		return err
	})
}

func (e *Engine) describe(ctx context.Context, id string) (m engines.Model, chats bool, err error) {
	d, err := e.shown.Get(id, func() (d details, err error) {
		err = e.client.Ask(ctx, "api/show", map[string]string{"model": id}, &d)
		return d, err
	})
	wanted, _ := strconv.Atoi(strings.TrimSpace(e.client.Getenv("OLLAMA_CONTEXT_LENGTH"))) // Ollama too passes over a bad value.
	c := wire.Plain(slices.Contains(d.Capabilities, "vision"), d.context(wanted))
	return engines.Model{ID: id, Title: id, Capabilities: c}, d.chats(), err
}

// chatModels describes up to limit models, or all for 0. The first is the default.
func (e *Engine) chatModels(ctx context.Context, limit int) ([]engines.Model, error) {
	names, err := e.installed(ctx)
	if err != nil {
		return nil, err
	}
	var models []engines.Model
	for _, id := range names {
		m, chats, err := e.describe(ctx, id)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil || !chats { // One damaged model doesn't hide the rest.
			continue
		}
		m.Default = len(models) == 0
		if models = append(models, m); len(models) == limit {
			break
		}
	}
	if len(models) == 0 {
		return nil, e.noModels()
	}
	return models, nil
}

// Models lists the installed chat models.
func (e *Engine) Models(ctx context.Context) ([]engines.Model, error) { return e.chatModels(ctx, 0) }

// Model asks Ollama what a model takes. The default is the last one pulled.
func (e *Engine) Model(ctx context.Context, id string) (engines.Model, error) {
	if id == "" {
		models, err := e.chatModels(ctx, 1)
		if err != nil {
			return engines.Model{}, err
		}
		return models[0], nil
	}
	m, chats, err := e.describe(ctx, id)
	if refusal, ok := errors.AsType[*engines.Error](err); ok && refusal.Code == engines.NoModel {
		refusal.Advice = "fetch it with 'ollama pull', or " + refusal.Advice
	}
	if err == nil && !chats {
		err = e.client.Fail(engines.NoModel, id+" is not a chat model")
	}
	return m, err
}
