package engines_test

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/internal/enginetest"
	"conch.example/conch.git/pkg/engines"
)

func TestKnownModelCostsNoRequest(t *testing.T) {
	each(t, []target{{Engine: "anthropic"}, {Engine: "anthropic", Model: "claude-haiku-4-5"}, {Engine: "gemini"}, {Engine: "claude-code"}, {Engine: "codex"}}, func(r *rig) {
		r.send(words("hi"))
		if calls := r.provider.Calls(); len(calls) != 1 {
			r.Errorf("the calls are %q", calls)
		}
	})
}

func TestOtherModelIsAskedAboutOnce(t *testing.T) {
	each(t, apis, func(r *rig) {
		e := r.open()
		for range 3 {
			if m, err := e.Model(r.Context(), enginetest.Small); err != nil || !m.Capabilities.Images || m.Capabilities.ContextTokens != 8192 {
				r.Errorf("got %+v, %v", m, err)
			}
		}
		if calls := r.provider.Calls(); len(calls) != 1 {
			r.Errorf("the calls are %q", calls)
		}
		r.Model = enginetest.Small
		r.send(words("hi"))
	})
}

func TestUnknownModel(t *testing.T) {
	each(t, append(slices.Clone(apis), target{Engine: "mock"}), func(r *rig) {
		m, err := r.open().Model(r.Context(), "no-such-one")
		if err == nil {
			err = r.try(engines.Request{Model: m, Messages: []engines.Message{words("hi")}}).err
		}
		r.has(r.fails(err, engines.NoModel).Advice, "choose one of")
	})
}

func TestModelIsNeverAFlag(t *testing.T) {
	each(t, standIns, func(r *rig) {
		r.fails(r.try(engines.Request{Model: engines.Model{ID: "--help"}, Messages: []engines.Message{words("hi")}}).err, engines.NoModel)
	})
}

func TestPersonSaysWhatAModelTakes(t *testing.T) {
	each(t, []target{{Engine: "openai", Model: "my-own"}}, func(r *rig) {
		if r.request().Model.Capabilities.Images {
			r.Error("a model of which nothing is known is taken to see")
		}
		r.env["CONCH_OPENAI_VISION"], r.env["CONCH_OPENAI_CONTEXT"] = "true", "4096"
		if can := r.request().Model.Capabilities; !can.Images || can.ContextTokens != 4096 {
			r.Errorf("got %+v", can)
		}
		r.env["CONCH_OPENAI_CONTEXT"] = "32k"
		_, err := r.open().Model(r.Context(), r.Model)
		r.has(r.fails(err, engines.NotReady).Message, "CONCH_OPENAI_CONTEXT")
	})
}

func TestPDFGoesNatively(t *testing.T) {
	each(t, append(slices.Clone(apis), target{Engine: "openrouter", Model: "anthropic/claude-sonnet-5.6"}), func(r *rig) {
		m := words("Sum up.")
		m.PDFs = []engines.File{{Name: "a.pdf", Type: "application/pdf", Data: []byte("%PDF-1.4 /Type /Page")}}
		o := r.try(r.request(m))
		if r.Engine == "ollama" || r.Model == "gpt-4o" || r.Engine == "openrouter" && r.Model == "" {
			r.fails(o.err, engines.Rejected)
		} else if o.err != nil || !slices.Equal(r.provider.Last().Messages[0].PDFs[0].Data, m.PDFs[0].Data) {
			r.Errorf("got %v for %s", o.err, r.provider.Last())
		}
	})
}

func TestPDFIsNeverDroppedSilently(t *testing.T) {
	each(t, []target{{Engine: "ollama"}, {Engine: "codex"}}, func(r *rig) {
		req := r.request(words("Sum up."))
		req.Model.Capabilities.PDF = true
		req.Messages[0].PDFs = []engines.File{{Name: "a.pdf", Type: "application/pdf", Data: []byte("%PDF-1.4")}}
		r.fails(r.try(req).err, engines.Rejected)
	})
}

func TestHostFollowsTheSettings(t *testing.T) {
	each(t, slices.Concat(apis, standIns), func(r *rig) {
		is := func(want string) {
			r.Helper()
			if got := r.open().Host(); got != want {
				r.Errorf("the host is %q, want %q", got, want)
			}
		}
		is("localhost")
		switch r.Engine {
		case "claude-code":
			delete(r.env, "ANTHROPIC_BASE_URL")
			is("api.anthropic.com")
			r.write(".claude/settings.json", `{"env":{"ANTHROPIC_BASE_URL":"https://me:secret@Gateway.example/x"}}`)
			r.env["CLAUDE_CODE_USE_BEDROCK"] = "0"
			is("gateway.example")
			r.env["CLAUDE_CODE_USE_BEDROCK"] = "1"
			is("bedrock")
		case "codex":
			for config, want := range map[string]string{
				"": "api.openai.com", `openai_base_url = "https://gateway.example"`: "gateway.example",
				`model_provider = "ollama"`: "localhost", `model_provider = "amazon-bedrock"`: "amazon-bedrock",
			} {
				r.write(".codex/config.toml", config)
				is(want)
			}
		}
	})
}

// answering points an engine at a server that gives each path its one answer.
func (r *rig) answering(variable string, answers map[string]string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		fmt.Fprint(w, cmp.Or(answers[req.URL.Path+" "+strings.TrimSpace(string(body))], answers[req.URL.Path]))
	}))
	r.Cleanup(server.Close)
	r.env[variable] = server.URL
}

func TestCloudModelIsNotTheDefault(t *testing.T) {
	each(t, []target{{Engine: "ollama"}}, func(r *rig) {
		r.answering("OLLAMA_HOST", map[string]string{
			"/api/tags": `{"models":[{"name":"big:cloud","remote_host":"https://cloud.example:443"},{"name":"embed"},{"name":"small"}]}`,
			"/api/show": `{"capabilities":["completion"]}`, `/api/show {"model":"embed"}`: `{"capabilities":["embedding"]}`,
			`/api/show {"model":"big:cloud"}`: `{"remote_host":"https://cloud.example:443"}`,
		})
		models, err := r.open().Models(r.Context())
		r.must(err)
		if m := r.request().Model; m.ID != "small" || m.Relay != "" || len(models) != 2 || !models[0].Default || models[1].Relay != "cloud.example" {
			r.Errorf("the default is %+v of %+v", m, models)
		}
	})
}

func TestCloudNameIsRelayed(t *testing.T) {
	each(t, []target{{Engine: "ollama"}, {Engine: "openai"}}, func(r *rig) {
		r.answering("OLLAMA_HOST", map[string]string{
			"/api/tags": `{"models":[{"name":"big:120b-cloud"},{"name":"small"}]}`, "/api/show": `{"capabilities":["completion"]}`,
			"/models": `{"data":[{"id":"small"}]}`,
		})
		r.env["OPENAI_BASE_URL"] = r.env["OLLAMA_HOST"]
		for id, want := range map[string]string{"": "", "cloud": "", "cloud-ops:7b": "", "big:cloud": "ollama.com", "big:120b-Cloud": "ollama.com"} {
			if m, err := r.open().Model(r.Context(), id); err != nil || m.Relay != want {
				r.Errorf("%q is relayed to %q, want %q: %v", id, m.Relay, want, err)
			}
		}
	})
}

func TestLimitsComeFromTheTable(t *testing.T) {
	each(t, []target{{Engine: "openai"}}, func(r *rig) {
		for id, want := range map[string]string{
			"gemini-3.5-flash": "1048576 true 0", "models/gemini-2.5-pro": "1048576 true 0", "gpt-5.6-sol": "922000 true 0", "gpt-5.4-mini": "272000 true 0",
			"gpt-5-2025-08-07": "272000 true 0", "gpt-4.1": "1000000 true 0", "gpt-4": "8192 false 0", "o3-mini": "200000 false 0", "chatgpt-4o-latest": "128000 true 0",
			"grok-4.5": "256000 true 0", "gemma3:27b": "128000 true 0", "google/gemma-3-1b-it": "32768 false 0", "prod-gpt-4o": "128000 true 0",
			"us.anthropic.claude-sonnet-5-6": "1000000 true 4784", "Qwen/Qwen2.5-VL-7B": "128000 true 0", "deepseek-chat": "128000 false 0",
			"deepseek-v4-pro": "1000000 false 0", "kimi-k2.6": "256000 true 0", "Qwen/Qwen3.5-27B": "128000 true 0", "Qwen/Qwen3-32B": "128000 false 0",
		} {
			r.Model = id
			if can := r.request().Model.Capabilities; fmt.Sprint(can.ContextTokens, can.Images, can.ImageTokens) != want {
				r.Errorf("%s has %+v, want %s", id, can, want)
			}
		}
	})
}

func TestLMStudioSaysWhatItLoaded(t *testing.T) {
	each(t, []target{{Engine: "openai"}}, func(r *rig) {
		const unknownPath = `{"error":"Unexpected endpoint or method. (GET /models). Returning 200 anyway"}`
		r.answering("OPENAI_BASE_URL", map[string]string{
			"/models": unknownPath, "/props": unknownPath,
			"/v1/models":     `{"data":[{"id":"a","owned_by":"organization_owner"},{"id":"gemma-3","owned_by":"organization_owner"}]}`,
			"/api/v0/models": `{"data":[{"id":"a","type":"vlm","max_context_length":131072,"loaded_context_length":16000},{"id":"gemma-3","type":"llm"}]}`,
		})
		for id, want := range map[string]string{"a": "16000 true", "gemma-3": "4096 false"} {
			r.Model = id
			if can := r.request().Model.Capabilities; fmt.Sprint(can.ContextTokens, can.Images) != want {
				r.Errorf("%s has %+v, want %s", id, can, want)
			}
		}
	})
}

func TestAddressAsPeopleTypeIt(t *testing.T) {
	typed := map[string][]string{
		"anthropic":  {"ANTHROPIC_BASE_URL", "/", "/v1", "/v1/", "/v1/messages"},
		"openai":     {"OPENAI_BASE_URL", "/openai", "/openai/", "/openai/v1/", "/openai/v1/v1", "/openai/v1/chat/completions"},
		"openrouter": {"OPENROUTER_BASE_URL", "/openrouter"},
		"gemini":     {"GOOGLE_GEMINI_BASE_URL", "/gemini/", "/gemini/v1beta"},
		"ollama":     {"OLLAMA_HOST", "/v1", "/api/"},
	}
	each(t, apis, func(r *rig) {
		variable, req := typed[r.Engine][0], r.request(words("hi"))
		for _, path := range typed[r.Engine][1:] {
			r.env[variable] = r.provider.URL + path
			r.send(words("hi"))
			if models, err := r.open().Models(r.Context()); len(models) < 3 {
				r.Errorf("%s lists %d models: %v", path, len(models), err)
			}
		}
		r.env[variable] = r.provider.URL + "/elsewhere"
		r.has(r.fails(r.try(req).err, engines.Failed).Advice, variable)
	})
}

func TestTheSDKsVariables(t *testing.T) {
	each(t, apis, func(r *rig) {
		const custom = "X-Team: blue\nX-Gateway-Key: gateway-secret"
		maps.Copy(r.env, map[string]string{
			"ANTHROPIC_CUSTOM_HEADERS": custom, "OPENAI_CUSTOM_HEADERS": custom + "\nApi-Key: " + enginetest.Key, "OPENAI_API_KEY": "",
			"OPENAI_ORG_ID": "org-1", "OPENAI_PROJECT_ID": "proj-1", "OLLAMA_API_KEY": "ollama-secret", "GEMINI_API_KEY": "", "GOOGLE_API_KEY": enginetest.Key,
		})
		r.provider.Script(enginetest.Step{Status: 400, Message: "no"})
		r.fails(r.try(r.request(words("hi"))).err, engines.Rejected)
		got := fmt.Sprint(r.provider.Last().Header)
		r.has(got, map[string][]string{
			"anthropic": {"X-Team:[blue]", "gateway-secret"}, "openai": {"X-Team:[blue]", "Openai-Organization:[org-1]", "Openai-Project:[proj-1]"},
			"ollama": {"Bearer ollama-secret"}, "gemini": {"X-Goog-Api-Key:"},
		}[r.Engine]...)
		if r.Engine != "openai" {
			r.lacks(got, "org-1")
		}
	})
}

func TestSoundAndFilmReachOnlyGemini(t *testing.T) {
	each(t, apis, func(r *rig) {
		req := r.request(words("What is said?"))
		types := req.Model.Capabilities.MediaTypes
		if r.Engine != "gemini" {
			req.Messages[0].Media = []engines.File{{Name: "a.mp3", Type: "audio/mpeg", Data: []byte("ID3")}}
			r.fails(r.try(req).err, engines.Rejected)
			return
		}
		for _, kind := range types {
			req.Messages[0].Media = append(req.Messages[0].Media, engines.File{Name: "a", Type: kind, Data: []byte(kind)})
		}
		r.must(r.try(req).err)
		r.has(r.provider.Last().String(), "media: audio/mpeg, 10 bytes", "media: video/mov, 15 bytes")
		if got := len(r.provider.Last().Messages[0].Media); got != len(types) {
			r.Errorf("%d of %d files arrived", got, len(types))
		}
	})
}

func TestReplyMayComeAsParts(t *testing.T) {
	each(t, []target{{Engine: "openai", Model: "reasoner"}}, func(r *rig) {
		r.answering("OPENAI_BASE_URL", map[string]string{"/chat/completions": `data: {"choices":[{"delta":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm"}]}]}}]}

data: {"choices":[{"delta":{"content":[{"type":"text","text":"Yes"}],"refusal":null}}]}

data: {"choices":[{"delta":{"content":", it is."},"finish_reason":"stop"}]}

`})
		if got := r.send(words("Is it?")).reply; got != "Yes, it is." {
			r.Errorf("the reply is %q", got)
		}
	})
}
