// Package catalog lists Conch's engines. [All] and [Find] do no I/O: an engine
// looks for its program or server only when it is used.
package catalog

import (
	"os"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/anthropic"
	"conch.example/conch.git/pkg/engines/claudecode"
	"conch.example/conch.git/pkg/engines/codex"
	"conch.example/conch.git/pkg/engines/mock"
	"conch.example/conch.git/pkg/engines/ollama"
	"conch.example/conch.git/pkg/engines/openai"
	"conch.example/conch.git/pkg/engines/openrouter"
	"conch.example/conch.git/pkg/engines/scratch"
)

// All returns every engine, set up from the variables that getenv gives, in
// the order in which to show them. The mock engine is the last.
func All(getenv func(string) string) []engines.Engine {
	return []engines.Engine{
		claudecode.New(getenv), codex.New(getenv), anthropic.New(getenv),
		openrouter.New(getenv), openai.New(getenv), ollama.New(getenv), mock.New(),
	}
}

// Find returns the engine with this name, or an [*engines.UnknownError].
func Find(getenv func(string) string, name string) (engines.Engine, error) {
	return engines.Find(All(getenv), name)
}

// Sweep removes what the engines left on disk when their process was killed,
// and returns the paths. With dryRun, it only returns them.
func Sweep(getenv func(string) string, dryRun bool) []string {
	return append(scratch.Sweep(os.TempDir(), dryRun), scratch.Sweep(codex.Folder(getenv), dryRun)...)
}
