// Package anthropic delivers requests to Anthropic's Messages API.
package anthropic

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/limits"
	"conch.example/conch.git/pkg/engines/internal/turn"
	"conch.example/conch.git/pkg/engines/internal/wire"
)

const defaultModel = "claude-sonnet-5-6"

// New returns the engine, set up from the variables that getenv gives.
func New(getenv func(string) string) engines.Engine {
	custom := getenv("ANTHROPIC_CUSTOM_HEADERS")
	credentials := wire.Credentials("X-Api-Key", "", getenv("ANTHROPIC_API_KEY"), custom)
	if credentials.Get("X-Api-Key") == "" {
		credentials = wire.Credentials("Authorization", "Bearer ", getenv("ANTHROPIC_AUTH_TOKEN"), custom)
	}
	config := wire.Config{
		Provider:    turn.Provider{Name: "anthropic", KeyAdvice: "check ANTHROPIC_API_KEY", StallTimeout: 3 * time.Minute, Getenv: getenv},
		Dialect:     dialect{getenv}.post,
		Base:        cmp.Or(getenv("ANTHROPIC_BASE_URL"), "https://api.anthropic.com"),
		Variable:    "ANTHROPIC_BASE_URL",
		Suffixes:    []string{"/v1/messages", "/v1"},
		Credentials: credentials,
		Headers:     http.Header{"Anthropic-Version": {"2023-06-01"}},
		Setup:       "Set ANTHROPIC_API_KEY to a key from the Claude Console.",
	}
	if credentials.Get("X-Api-Key")+credentials.Get("Authorization")+credentials.Get("Api-Key") == "" {
		config.Missing = "ANTHROPIC_API_KEY"
	}
	return wire.Hosted{
		Client: wire.New(config), Title: "Anthropic", DefaultModel: defaultModel,
		ModelsPath: "v1/models", PageSize: "limit", PageAfter: "after_id", ReadPage: readPage, Describe: model,
	}
}

// model describes a model by the API's entry for it. Gateways leave fields out,
// and the table of limits fills them in.
func model(id string, entry gjson.Result) engines.Model {
	facts := limits.Of(id)
	if !strings.Contains(id, "claude") {
		facts = limits.Of("claude")
	}
	facts.Context = cmp.Or(int(entry.Get("max_input_tokens").Int()), facts.Context)
	facts.Sees = entry.Get("capabilities.image_input.supported").Type != gjson.False
	can := facts.Capabilities("image/gif", "image/webp")
	if entry.Get("capabilities.pdf_input.supported").Type != gjson.False {
		can.PDF, can.PDFPages = true, 100
		if can.ContextTokens >= 1_000_000 {
			can.PDFPages = 600
		}
	}
	return engines.Model{
		ID: id, Title: cmp.Or(entry.Get("display_name").Str, id), Default: id == defaultModel,
		Capabilities: can, ReplyTokens: cmp.Or(int(entry.Get("max_tokens").Int()), facts.Output),
	}
}

func readPage(page gjson.Result) (models []engines.Model, next string) {
	for _, entry := range page.Get("data").Array() {
		if entry.Get("lifecycle").Str != "retired" {
			models = append(models, model(entry.Get("id").Str, entry))
		}
	}
	if !page.Get("has_more").Bool() {
		return models, ""
	}
	return models, page.Get("last_id").Str
}
