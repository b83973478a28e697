package ollama_test

import (
	"context"
	"fmt"

	"conch.example/conch.git/pkg/engines/enginetest"
	"conch.example/conch.git/pkg/engines/ollama"
)

func Example() {
	provider := enginetest.Start()
	defer provider.Close()
	env := map[string]string{"OLLAMA_HOST": provider.URL}

	model, err := ollama.New(func(name string) string { return env[name] }).Model(context.Background(), enginetest.Small)
	fmt.Println(model.Capabilities.Images, model.Capabilities.ContextTokens, err)
	// Output:
	// true 8192 <nil>
}
