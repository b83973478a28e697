package openai_test

import (
	"context"
	"fmt"

	"conch.example/conch.git/pkg/engines/enginetest"
	"conch.example/conch.git/pkg/engines/openai"
)

func Example() {
	provider := enginetest.Start()
	defer provider.Close()
	env := map[string]string{"OPENAI_BASE_URL": provider.URL + "/openai/v1", "OPENAI_API_KEY": enginetest.Key}

	model, err := openai.New(func(name string) string { return env[name] }).Model(context.Background(), enginetest.Small)
	fmt.Println(model.Capabilities.Images, model.Capabilities.ContextTokens, err)
	// Output:
	// true 8192 <nil>
}
