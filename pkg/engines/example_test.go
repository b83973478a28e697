package engines_test

import (
	"context"
	"fmt"
	"log"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/enginetest"
	"conch.example/conch.git/pkg/engines/ollama"
)

func Example() {
	provider := enginetest.Start()
	defer provider.Close()
	ctx := context.Background()
	var engine engines.Engine = ollama.New(func(name string) string { return map[string]string{"OLLAMA_HOST": provider.URL}[name] })

	model, err := engine.Model(ctx, "")
	if err != nil {
		log.Print(err)
		return
	}
	request := engines.Request{Model: model, Messages: []engines.Message{{Role: engines.User, Text: "Hello"}}}
	if err := engine.Send(ctx, request, func(e engines.Event) { fmt.Print(e.Text) }); err != nil {
		log.Print(err)
	}
	// Output:
	// Reply 1 from the test provider.
}
