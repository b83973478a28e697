// Package gemini delivers requests to Google's Gemini API. Files go inline: its
// Files API would keep a copy.
package gemini

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/limits"
	"conch.example/conch.git/pkg/engines/internal/turn"
	"conch.example/conch.git/pkg/engines/internal/wire"
)

const (
	defaultModel = "gemini-flash-latest"
	modelsPath   = "v1beta/models"
	requestBytes = 20_000_000
)

// New returns the engine, set up from the variables that getenv gives.
func New(getenv func(string) string) engines.Engine {
	// GOOGLE_API_KEY is often set for another of Google's services.
	variable := "GEMINI_API_KEY"
	if wire.Blank(getenv(variable)) && !wire.Blank(getenv("GOOGLE_API_KEY")) {
		variable = "GOOGLE_API_KEY"
	}
	config := wire.Config{
		Provider:    turn.Provider{Name: "gemini", KeyAdvice: "check " + variable, StallTimeout: 5 * time.Minute, Getenv: getenv},
		Dialect:     post,
		Base:        cmp.Or(getenv("GOOGLE_GEMINI_BASE_URL"), "https://generativelanguage.googleapis.com"),
		Variable:    "GOOGLE_GEMINI_BASE_URL",
		Suffixes:    []string{"/models", "/v1beta", "/v1"},
		Credentials: wire.Credentials("X-Goog-Api-Key", "", getenv(variable), ""),
		Setup:       "Set GEMINI_API_KEY to a key from Google AI Studio.",
	}
	if len(config.Credentials) == 0 {
		config.Missing = variable
	}
	return wire.Hosted{
		Client: wire.New(config), Title: "Gemini", DefaultModel: defaultModel,
		ModelsPath: modelsPath, PageSize: "pageSize", PageAfter: "pageToken", ReadPage: readPage, Describe: model,
	}
}

// mediaTypes maps the types of audio and video, as Conch finds them in a file's
// bytes, to Gemini's names for them.
func mediaTypes() map[string]string {
	return map[string]string{
		"audio/wav": "audio/wav", "audio/mpeg": "audio/mpeg", "audio/aiff": "audio/aiff", "audio/aac": "audio/aac",
		"audio/ogg": "audio/ogg", "audio/flac": "audio/flac", "audio/x-m4a": "audio/m4a", "audio/mp4": "audio/m4a",
		"video/mp4": "video/mp4", "video/x-m4v": "video/mp4", "video/mpeg": "video/mpeg", "video/quicktime": "video/mov",
		"video/x-msvideo": "video/avi", "video/x-flv": "video/x-flv", "video/webm": "video/webm",
		"video/x-ms-asf": "video/wmv", "video/3gpp": "video/3gpp",
	}
}

// model describes a model by the API's entry for it, which has its limits but
// not what it takes. Gemma takes only pictures; all others take every kind of file.
func model(id string, entry gjson.Result) engines.Model {
	facts := limits.Of(id)
	isGemma := strings.Contains(id, "gemma")
	if facts == (limits.Facts{}) && !isGemma {
		facts = limits.Of(defaultModel)
		facts.Output = 0
	}
	facts.Context = cmp.Or(int(entry.Get("inputTokenLimit").Int()), facts.Context)
	can := facts.Capabilities("image/webp")
	can.RequestBytes = requestBytes
	if !isGemma {
		can.PDF, can.PDFPages = true, 1000
		can.MediaTypes = slices.Sorted(maps.Keys(mediaTypes()))
	}
	return engines.Model{
		ID: id, Title: cmp.Or(entry.Get("displayName").Str, id), Default: id == defaultModel,
		Capabilities: can, ReplyTokens: cmp.Or(int(entry.Get("outputTokenLimit").Int()), facts.Output),
	}
}

// readPage gives the models that answer in text.
func readPage(page gjson.Result) (models []engines.Model, next string) {
	for _, entry := range page.Get("models").Array() {
		id := strings.TrimPrefix(entry.Get("name").Str, "models/")
		generates := entry.Get(`supportedGenerationMethods.#(=="generateContent")`).Exists()
		if generates && !turn.Mentions(id, "-tts", "-image", "nano-banana", "lyria") {
			models = append(models, model(id, entry))
		}
	}
	return models, page.Get("nextPageToken").Str
}
