package openrouter_test

import (
	"context"
	"fmt"

	"conch.example/conch.git/pkg/engines/enginetest"
	"conch.example/conch.git/pkg/engines/openrouter"
)

func Example() {
	provider := enginetest.Start()
	defer provider.Close()
	env := map[string]string{"OPENROUTER_BASE_URL": provider.URL + "/openrouter/v1", "OPENROUTER_API_KEY": enginetest.Key}

	model, err := openrouter.New(func(name string) string { return env[name] }).Model(context.Background(), enginetest.Small)
	fmt.Println(model.Capabilities.Images, model.Capabilities.ContextTokens, err)
	// Output:
	// true 8192 <nil>
}
