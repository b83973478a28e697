package codex_test

import (
	"fmt"
	"os"

	"conch.example/conch.git/pkg/engines/codex"
)

func Example() {
	fmt.Println(codex.New(os.Getenv).Info().Setup)
	// Output:
	// Install Codex (npm install -g @openai/codex) and run 'codex login'.
}
