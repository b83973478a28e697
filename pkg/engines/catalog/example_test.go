package catalog_test

import (
	"fmt"
	"os"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/catalog"
)

func ExampleAll() {
	_, err := engines.Find(catalog.All(os.Getenv), "gpt")
	fmt.Println(err)
	// Output:
	// there is no engine "gpt": the engines are claude-code, codex, anthropic, openrouter, openai, gemini, ollama, mock
}
