// Package ollama delivers requests to Ollama through its own API: the
// compatible one cuts a long prompt without a word.
package ollama

import (
	"cmp"
	"net"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/limits"
	"conch.example/conch.git/pkg/engines/internal/turn"
	"conch.example/conch.git/pkg/engines/internal/wire"
	"conch.example/conch.git/pkg/plan"
)

const (
	name  = "ollama"
	setup = "Install Ollama, start it and run 'ollama pull MODEL'; OLLAMA_HOST sets its address."
)

type engine struct {
	*wire.Client
	shown turn.Memo[gjson.Result]
}

// New returns the engine, set up from the variables that getenv gives.
func New(getenv func(string) string) engines.Engine {
	return &engine{Client: wire.New(wire.Config{
		Provider: turn.Provider{
			Name: name, KeyAdvice: "run 'ollama signin', or check OLLAMA_API_KEY and OLLAMA_HOST", Getenv: getenv, NoPDFs: true,
			StallTimeout: 10 * time.Minute, // Loading a model and reading a prompt are silent.
		},
		Dialect:     post,
		Base:        address(getenv("OLLAMA_HOST")),
		Variable:    "OLLAMA_HOST",
		Suffixes:    []string{"/api/chat", "/api", "/v1"},
		Credentials: wire.Credentials("Authorization", "Bearer ", getenv("OLLAMA_API_KEY"), ""),
	})}
}

// address completes OLLAMA_HOST as Ollama does: without a scheme, the host and
// the port each have a default.
func address(value string) string {
	value = strings.Trim(value, " \t\r\n\"'")
	if strings.Contains(value, "://") {
		return value
	}
	if value == "ollama.com" {
		return "https://ollama.com"
	}
	hostport, path, _ := strings.Cut(value, "/")
	at := strings.LastIndexByte(hostport, '@') + 1
	user, hostport := hostport[:at], hostport[at:]
	host, port, err := net.SplitHostPort(hostport)
	if err != nil {
		host = strings.Trim(hostport, "[]")
	}
	return "http://" + user + net.JoinHostPort(cmp.Or(host, "127.0.0.1"), cmp.Or(port, "11434")) + "/" + path
}

func (e *engine) Info() engines.Info {
	return engines.Info{Name: name, Title: "Ollama", Setup: setup, Capabilities: e.Limits("")}
}

// Limits returns the usual limits: only Ollama knows those of each model.
func (*engine) Limits(string) plan.Capabilities {
	return limits.Facts{Sees: true, Context: usualContext}.Capabilities()
}
