package openai

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/limits"
	"conch.example/conch.git/pkg/engines/internal/turn"
	"conch.example/conch.git/pkg/engines/internal/wire"
	"conch.example/conch.git/pkg/plan"
)

const routerDefault = "openrouter/auto"

// list returns the entries of the server's chat models. The API itself gives
// only an id; one server or another adds more.
func (e *engine) list(ctx context.Context) ([]gjson.Result, error) {
	return e.listed.Get("", func() ([]gjson.Result, error) {
		list, err := e.Ask(ctx, "models", nil)
		if !list.IsArray() {
			list = list.Get("data")
		}
		return slices.DeleteFunc(list.Array(), func(entry gjson.Result) bool { return !chats(entry) }), err
	})
}

func chats(entry gjson.Result) bool {
	if outputs := entry.Get("architecture.output_modalities"); outputs.IsArray() {
		return holds(outputs, "text")
	}
	id := entry.Get("id").Str
	return id != "" && !turn.Mentions(id, "embed", "whisper", "tts", "dall-e", "moderation", "gpt-image", "transcribe", "realtime", "sora")
}

func holds(list gjson.Result, value string) bool {
	return slices.ContainsFunc(list.Array(), func(v gjson.Result) bool { return v.Str == value })
}

// setIfGiven takes a server's true or false over what was assumed.
func setIfGiven(fact *bool, given gjson.Result) {
	if given.IsBool() {
		*fact = given.Bool()
	}
}

// listedFacts returns what an entry says of a model, and else what the table does.
func (e *engine) listedFacts(id string, entry gjson.Result) limits.Facts {
	facts := limits.Of(id)
	host := e.Host()
	// A deployment has any name. Most are of models that see, and Azure refuses a picture for one that doesn't.
	if facts == (limits.Facts{}) && strings.HasSuffix(host, ".azure.com") {
		facts.Sees = true
	}
	if host == "api.groq.com" {
		facts.MaxImages = 5
	}
	facts.Context = cmp.Or(listedContext(entry), facts.Context)
	facts.Output = cmp.Or(int(entry.Get("top_provider.max_completion_tokens").Int()), facts.Output)
	if inputs := entry.Get("architecture.input_modalities"); inputs.IsArray() {
		facts.Sees = holds(inputs, "image")
	}
	if parameters := entry.Get("supported_parameters"); parameters.IsArray() {
		facts.NoTools = !holds(parameters, "tools")
	}
	// Mistral's entries have these.
	setIfGiven(&facts.Sees, entry.Get("capabilities.vision"))
	facts.NoTools = facts.NoTools || entry.Get("capabilities.function_calling").Type == gjson.False
	return facts
}

// listedContext reads the field of OpenRouter, vLLM, Groq or Mistral.
func listedContext(entry gjson.Result) int {
	return int(cmp.Or(entry.Get("context_length").Int(), entry.Get("max_model_len").Int(), entry.Get("context_window").Int(), entry.Get("max_context_length").Int()))
}

// askLlamaServer adds what llama-server says of a model. Other servers have no such route.
func (e *engine) askLlamaServer(ctx context.Context, id string, facts *limits.Facts) {
	props, _ := e.LookUp(ctx, "../props?model="+url.QueryEscape(id)) // Without it, the facts stand.
	facts.Context = cmp.Or(int(props.Get("default_generation_settings.n_ctx").Int()), facts.Context)
	setIfGiven(&facts.Sees, props.Get("modalities.vision"))
}

// askLMStudio adds what LM Studio says of a model. Other servers have no such route.
func (e *engine) askLMStudio(ctx context.Context, id string, facts *limits.Facts) {
	// It loads a model with this context unless the person has chosen another.
	const defaultContext = 4096
	list, _ := e.LookUp(ctx, "../api/v0/models") // Without it, the facts stand.
	if entry, ok := find(list.Get("data").Array(), id); ok {
		facts.Context = cmp.Or(int(entry.Get("loaded_context_length").Int()), defaultContext)
		facts.Sees = entry.Get("type").Str == "vlm"
	}
}

// model describes a model by what the server says, else by the table, and lets
// the person's variables override both.
func (e *engine) model(ctx context.Context, id string, entry gjson.Result, alone bool) (engines.Model, error) {
	facts := e.listedFacts(id, entry)
	if owner := entry.Get("owned_by").Str; e.compatible && entry.Exists() && owner != "system" && owner != "openai" {
		if alone || owner == "llamacpp" {
			e.askLlamaServer(ctx, entry.Get("id").Str, &facts)
		}
		if owner == "organization_owner" || owner != "llamacpp" && e.Host() == wire.Local && listedContext(entry) == 0 {
			e.askLMStudio(ctx, id, &facts)
		}
	}
	if err := cmp.Or(ctx.Err(), e.override(&facts)); err != nil {
		return engines.Model{}, err
	}
	m := engines.Model{ID: id, Title: cmp.Or(entry.Get("name").Str, id), Capabilities: e.capabilities(facts, entry), ReplyTokens: facts.Output}
	if e.compatible && e.Host() == wire.Local {
		m.Relay = limits.OllamaCloud(id) // Ollama has this API too.
	}
	return m, nil
}

func (e *engine) capabilities(facts limits.Facts, entry gjson.Result) plan.Capabilities {
	can := facts.Capabilities()
	// OpenRouter would run paid OCR on a PDF for a model that doesn't take files.
	if facts.Sees && e.api() == "responses" || e.router && holds(entry.Get("architecture.input_modalities"), "file") {
		can.PDF, can.PDFPages = true, 100
	}
	return can
}

func (e *engine) override(facts *limits.Facts) error {
	var err error
	variable := "CONCH_" + e.prefix + "_VISION"
	if value := strings.TrimSpace(e.Getenv(variable)); value != "" {
		facts.Sees, err = strconv.ParseBool(value)
		if err != nil {
			return e.badValue(variable, "set it to true or false")
		}
	}
	variable = "CONCH_" + e.prefix + "_CONTEXT"
	if value := strings.TrimSpace(e.Getenv(variable)); value != "" {
		facts.Context, err = strconv.Atoi(value)
		if err != nil || facts.Context <= 0 {
			return e.badValue(variable, "set it to a number of tokens, such as 32768")
		}
	}
	return nil
}

func (e *engine) badValue(variable, advice string) error {
	return e.NotReady(fmt.Sprintf("%s: bad value %q", variable, strings.TrimSpace(e.Getenv(variable))), advice)
}

// Limits returns what the table says of a model.
func (e *engine) Limits(id string) plan.Capabilities {
	facts := limits.Of(id)
	if facts == (limits.Facts{}) {
		return limits.Facts{Sees: true}.Capabilities()
	}
	return e.capabilities(facts, gjson.Result{})
}

// Models lists the server's chat models. A lone one is the default.
func (e *engine) Models(ctx context.Context) ([]engines.Model, error) {
	entries, err := e.list(ctx)
	if err != nil {
		return nil, err
	}
	var models []engines.Model
	for _, entry := range entries {
		m, err := e.model(ctx, entry.Get("id").Str, entry, len(entries) == 1)
		if err != nil {
			return nil, err
		}
		m.Default = len(entries) == 1 || e.router && m.ID == routerDefault
		models = append(models, m)
	}
	return models, nil
}

// Model looks a model up in the server's list, unless that is OpenAI's own,
// which says nothing of a model but its name.
func (e *engine) Model(ctx context.Context, id string) (engines.Model, error) {
	if id == "" {
		models, err := e.Models(ctx)
		if err != nil {
			return engines.Model{}, err
		}
		return turn.Pick(e.info.Name, models, "")
	}
	if !e.compatible && (!e.router || e.Configured() != nil) {
		return e.model(ctx, id, gjson.Result{}, false)
	}
	entries, err := e.list(ctx)
	if err != nil && (e.router || !wire.Unanswered(err)) {
		return engines.Model{}, err
	}
	entry, found := find(entries, id)
	if !found && e.router && !strings.Contains(id, "@preset/") {
		return engines.Model{}, e.Fail(engines.NoModel, fmt.Sprintf("there is no model %q", id))
	}
	return e.model(ctx, id, entry, len(entries) == 1)
}

func find(entries []gjson.Result, id string) (gjson.Result, bool) {
	// A variant such as ":nitro" is not listed, and takes what its model does.
	base, _, _ := strings.Cut(id, ":")
	for _, want := range []string{id, base} {
		if i := slices.IndexFunc(entries, func(entry gjson.Result) bool { return entry.Get("id").Str == want }); i >= 0 {
			return entries[i], true
		}
	}
	// llama-server answers to any name with its one model.
	if len(entries) == 1 && entries[0].Get("owned_by").Str == "llamacpp" {
		return entries[0], true
	}
	return gjson.Result{}, false
}
