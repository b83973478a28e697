package ollama

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAddress(t *testing.T) {
	for value, want := range map[string]string{
		"":                     "http://127.0.0.1:11434/",
		"0.0.0.0":              "http://0.0.0.0:11434/",
		"ollama.com":           "https://ollama.com",
		":8000":                "http://127.0.0.1:8000/",
		`"box.example"`:        "http://box.example:11434/",
		"::1":                  "http://[::1]:11434/",
		"me:pw@[::1]:9/ollama": "http://me:pw@[::1]:9/ollama",
		"https://box.example":  "https://box.example",
	} {
		if got := address(value); got != want {
			t.Errorf("%q: got %s, want %s", value, got, want)
		}
	}
}

func TestContext(t *testing.T) {
	shown := func(trained int, parameters string) gjson.Result {
		return gjson.Parse(fmt.Sprintf(`{"parameters":%q,"model_info":{"general.architecture":"x","x.context_length":%d}}`, parameters, trained))
	}
	tokens := func(variable string, shown gjson.Result, inCloud bool) int {
		return New(func(name string) string { return map[string]string{"OLLAMA_CONTEXT_LENGTH": variable}[name] }).(*engine).contextTokens(shown, inCloud)
	}
	if got := tokens("", gjson.Result{}, false); got != usualContext {
		t.Errorf("a model that says nothing gets %d", got)
	}
	for want, got := range map[int]int{
		usualContext: tokens("", shown(131_072, ""), false),
		2048:         tokens("1000000", shown(2048, ""), false),
		65_536:       tokens("65536", shown(131_072, ""), false),
		9000:         tokens("65536", shown(131_072, "stop  x\nnum_ctx   9000"), false),
		131_072:      tokens("", shown(131_072, ""), true),
	} {
		if got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}
