package openai

import (
	"testing"

	"github.com/tidwall/gjson"
)

// Nothing here makes a request.
func TestWhatAnAddressSays(t *testing.T) {
	at := func(address string) *engine {
		return New(func(name string) string { return map[string]string{"OPENAI_BASE_URL": address}[name] }).(*engine)
	}
	for address, want := range map[string]string{
		"": "responses", "https://eu.api.openai.com/v1": "responses", "https://api.openai.com.example/v1": "chat", "http://localhost:8080": "chat",
	} {
		if got := at(address).api(); got != want {
			t.Errorf("%q is spoken to by %s, want %s", address, got, want)
		}
	}
	var unlisted gjson.Result
	if !at("https://mine.openai.azure.com/openai/v1").listedFacts("prod", unlisted).Sees || at("https://box.example").listedFacts("prod", unlisted).Sees {
		t.Error("only a deployment on Azure is taken to see")
	}
	if got := at("https://api.groq.com/openai/v1").listedFacts("llama-4-scout", unlisted).MaxImages; got != 5 {
		t.Errorf("Groq takes %d pictures", got)
	}
}
