package engines_test

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/internal/enginetest"
	"conch.example/conch.git/pkg/engines"
)

// verdict has its properties out of alphabetical order, which a model follows.
const verdict = `{"type":"object","properties":{"why":{"type":"string"},"ok":{"type":"boolean"}},"required":["why","ok"],"additionalProperties":false}`

// api names the form of a target's requests.
func (r *rig) api() string {
	if r.Responses {
		return "responses"
	}
	return r.Engine
}

// sent checks fields of the latest request, each given as a path and its JSON.
func (r *rig) sent(fields ...string) {
	r.Helper()
	for pair := range slices.Chunk(fields, 2) {
		if got := gjson.GetBytes(r.provider.Last().Body, pair[0]).Raw; got != pair[1] {
			r.Errorf("%s is %s, want %s", pair[0], got, pair[1])
		}
	}
}

func allSettings() engines.Settings {
	return engines.Settings{
		System: "Be brief.", Schema: json.RawMessage(verdict), MaxOutput: 500, Effort: "low",
		Options: map[string]string{"top_p": "0.5", "stop": "END"},
	}
}

func TestSettingsTakeEachProvidersForm(t *testing.T) {
	chat := []string{"messages.0", `{"content":"Be brief.","role":"system"}`, "response_format.json_schema.schema", verdict, "max_tokens", "500",
		"reasoning_effort", `"low"`, "top_p", "0.5", "stop", `["END"]`}
	forms := map[string][]string{
		"openai": chat, "openrouter": append(slices.Clone(chat), "provider.require_parameters", "true"),
		"anthropic": {"system", `"Be brief."`, "output_config.format.schema", verdict, "max_tokens", "500",
			"output_config.effort", `"low"`, "top_p", "0.5", "stop_sequences", `["END"]`},
		"responses": {"instructions", `"Be brief."`, "text.format.schema", verdict, "max_output_tokens", "500",
			"reasoning.effort", `"low"`, "top_p", "0.5", "store", "false"},
		"gemini": {"systemInstruction.parts.0.text", `"Be brief."`, "generationConfig.responseJsonSchema", verdict, "generationConfig.maxOutputTokens", "500",
			"generationConfig.thinkingConfig.thinkingLevel", `"LOW"`, "generationConfig.topP", "0.5", "generationConfig.stopSequences", `["END"]`},
		"ollama": {"messages.0", `{"content":"Be brief.","role":"system"}`, "format", verdict, "options.num_predict", "500",
			"think", `"low"`, "options.top_p", "0.5", "options.stop", `["END"]`},
	}
	each(t, apis, func(r *rig) {
		req := r.request(words("hi"))
		req.Settings = allSettings()
		r.must(r.open().Accepts(req))
		r.must(r.try(req).err)
		r.sent(forms[r.api()]...)
	})
}

func TestOlderGeminiTakesEffortInTokens(t *testing.T) {
	each(t, []target{{Engine: "gemini", Model: "gemini-2.5-pro"}}, func(r *rig) {
		req := r.request(words("hi"))
		req.Effort = "medium"
		r.must(r.try(req).err)
		r.sent("generationConfig.thinkingConfig", `{"includeThoughts":true,"thinkingBudget":8192}`)
	})
}

func TestClaudeMayGiveItsLongestReply(t *testing.T) {
	each(t, []target{{Engine: "anthropic"}}, func(r *rig) {
		r.send(words("hi"))
		r.sent("max_tokens", "128000")
	})
}

func TestSettingThatCannotBeTakenIsAnError(t *testing.T) {
	each(t, everyOne, func(r *rig) {
		refused := map[string]engines.Settings{"effort": {Effort: "huge"}, "schema": {Schema: json.RawMessage("[")}}
		switch r.Engine {
		case "mock":
		case "codex":
			refused["maxOutput"] = engines.Settings{MaxOutput: 5}
			fallthrough
		case "claude-code", "ollama":
			refused["options"] = engines.Settings{Options: map[string]string{"temprature": "0"}}
		default:
			refused["options"] = engines.Settings{Options: map[string]string{"store": "true"}}
		}
		req := r.request(words("hi"))
		for setting, settings := range refused {
			req.Settings = settings
			for _, err := range []error{r.open().Accepts(req), r.open().Show(io.Discard, req), r.try(req).err} {
				if got := r.fails(err, engines.Unsupported).Setting; got != setting {
					r.Errorf("the setting is %q, want %q", got, setting)
				}
			}
		}
		if n := len(r.provider.Requests()); n > 0 {
			r.Errorf("%d requests were made", n)
		}
	})
}

func TestSettingThatTheProviderRefusesIsNamed(t *testing.T) {
	each(t, apis, func(r *rig) {
		req := r.request(words("hi"))
		req.Settings = allSettings()
		for said, setting := range map[string]string{"Unknown name topP": "options", "This model has no thinking effort": "effort"} {
			r.provider.Script(enginetest.Step{Status: 400, Message: said, Always: true})
			if got := r.fails(r.try(req).err, engines.Unsupported).Setting; got != setting {
				r.Errorf("%s: the setting is %q", said, got)
			}
		}
	})
}

func TestRefusedSchemaIsAskedForInWords(t *testing.T) {
	each(t, append(slices.Clone(apis), realCodex), func(r *rig) {
		req := r.request(words("hi"))
		req.Schema = json.RawMessage(verdict)
		steps := []enginetest.Step{{Status: 400, Message: "Invalid schema"}}
		if r.Engine == "openai" || r.Engine == "openrouter" {
			steps = append(steps, steps[0]) // It is first asked for again, without strict.
		}
		r.provider.Script(steps...)
		r.must(r.try(req).err)
		r.has(r.provider.Last().String(), "fits this JSON Schema:\n"+verdict)
		r.lacks(string(r.provider.Last().Body), `"required":["why","ok"]`)
	})
}

func TestOptionalFieldIsLeftOutWhereItIsRefused(t *testing.T) {
	for said, c := range map[string]struct {
		target
		then []string
	}{
		"cache_control: Extra inputs are not permitted":               {target{Engine: "anthropic"}, []string{"cache_control", ""}},
		"Extra inputs are not permitted: stream_options":              {target{Engine: "openai", Model: "gpt-4o"}, []string{"stream_options", ""}},
		"'max_tokens' is not supported. Use 'max_completion_tokens'":  {target{Engine: "openai", Model: "gpt-4o"}, []string{"max_completion_tokens", "9", "max_tokens", ""}},
		"This model is only supported in v1/responses":                {target{Engine: "openai", Model: "gpt-5.5"}, []string{"store", "false"}},
		"Unknown parameter: 'input[1].phase'.":                        {responses, []string{"input.1", `{"content":"ok","role":"assistant"}`}},
		"Your organization must be verified for reasoning summaries.": {responses, []string{"reasoning", ""}},
	} {
		t.Run(said, func(t *testing.T) {
			each(t, []target{c.target}, func(r *rig) {
				req := r.request(words("hi"), reply("ok"), words("And?"))
				req.MaxOutput = 9
				r.provider.Script(enginetest.Step{Status: 400, Message: said})
				r.must(r.try(req).err)
				r.sent(c.then...)
			})
		})
	}
}

func TestThinkingIsTurnedOffByTheNameThatTheModelTakes(t *testing.T) {
	each(t, []target{{Engine: "anthropic"}}, func(r *rig) {
		req := r.request(words("hi"))
		req.Effort = "none"
		r.provider.Script(enginetest.Step{Status: 400, Message: `"thinking.type.disabled" is not supported for this model. Use "thinking.type.between_tools"`})
		r.must(r.try(req).err)
		r.sent("thinking.type", `"between_tools"`)

		r.provider.Script(enginetest.Step{Status: 400, Message: `"thinking.type.disabled" is not supported for this model.`, Always: true})
		if got := r.fails(r.try(req).err, engines.Unsupported).Setting; got != "effort" {
			r.Errorf("the setting is %q", got)
		}
	})
}

func TestAgentTakesSettings(t *testing.T) {
	each(t, realAgents, func(r *rig) {
		req := r.request(words("hi"))
		req.Settings = engines.Settings{System: "Be \"brief\".\nVery.", Schema: json.RawMessage(verdict), Effort: "low"}
		const answer = `{"why":"fine","ok":true}`
		r.provider.Script(enginetest.Step{Text: answer})
		fields := []string{"reasoning.effort", `"low"`, "text.format.schema.required", `["why","ok"]`}
		if r.Engine == "claude-code" {
			r.provider.Script(enginetest.Step{Text: "Here it is.", Tool: "StructuredOutput", Input: enginetest.Raw(answer)})
			fields = []string{"output_config.effort", `"low"`}
		}
		o := r.run(r.Context(), req, func() { r.lacks(fmt.Sprint(running(r.home)), "brief") })
		if o.err != nil || o.reply != answer {
			r.Errorf("got %+v: %v", o, o.err)
		}
		r.has(r.bodies(), `Be \"brief\".\nVery.`)
		r.sent(fields...)
		r.keptNowhere("Very.")
	})
}

func TestClaudeStopsAtTheLimitGiven(t *testing.T) {
	each(t, []target{realClaude}, func(r *rig) {
		req := r.request(words("hi"))
		req.MaxOutput = 500
		r.provider.Script(enginetest.Step{Text: "Half", End: enginetest.Limit, Always: true})
		o := r.try(req)
		r.fails(o.err, engines.Incomplete)
		r.sent("max_tokens", "500")
		if o.reply != "Half" {
			r.Errorf("the reply is %q", o.reply)
		}
		req.MaxOutput = 0
		r.fails(r.try(req).err, engines.Incomplete)
	})
}

func TestMockHonoursSettings(t *testing.T) {
	each(t, []target{{Engine: "mock"}}, func(r *rig) {
		req := r.request(words("hi"))
		req.Settings = engines.Settings{System: "Be brief.", Effort: "low", MaxOutput: 15}
		o := r.try(req)
		r.fails(o.err, engines.Incomplete)
		r.has(o.reply+o.thinking, "**System prompt**: `Be", "low effort")
		req.Settings = engines.Settings{Schema: json.RawMessage(verdict)}
		if got := r.try(req).reply; got != `{"why":"mock","ok":false}` {
			r.Errorf("the reply is %s", got)
		}
	})
}
