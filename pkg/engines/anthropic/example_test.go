package anthropic_test

import (
	"context"
	"fmt"

	"conch.example/conch.git/pkg/engines/anthropic"
	"conch.example/conch.git/pkg/engines/enginetest"
)

func Example() {
	provider := enginetest.Start()
	defer provider.Close()
	env := map[string]string{"ANTHROPIC_BASE_URL": provider.URL, "ANTHROPIC_API_KEY": enginetest.Key}

	model, err := anthropic.New(func(name string) string { return env[name] }).Model(context.Background(), enginetest.Small)
	fmt.Println(model.Capabilities.Images, model.Capabilities.ContextTokens, err)
	// Output:
	// true 8192 <nil>
}
