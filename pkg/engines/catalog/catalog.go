// Package catalog lists Conch's engines. [All] does no I/O: an engine
// looks for its program or server only when it is used.
package catalog

import (
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/anthropic"
	"conch.example/conch.git/pkg/engines/internal/claudecode"
	"conch.example/conch.git/pkg/engines/internal/codex"
	"conch.example/conch.git/pkg/engines/internal/gemini"
	"conch.example/conch.git/pkg/engines/internal/mock"
	"conch.example/conch.git/pkg/engines/internal/ollama"
	"conch.example/conch.git/pkg/engines/internal/openai"
)

// All returns every engine, set up from the variables that getenv gives, in
// the order in which to show them. The mock engine is the last.
func All(getenv func(string) string) []engines.Engine {
	return []engines.Engine{
		claudecode.New(getenv), codex.New(getenv), anthropic.New(getenv),
		openai.NewOpenRouter(getenv), openai.New(getenv), gemini.New(getenv), ollama.New(getenv), mock.New(),
	}
}
