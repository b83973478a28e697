package engines_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/catalog"
)

func Example() {
	ctx := context.Background()
	engine, err := engines.Find(catalog.All(os.Getenv), "mock")
	if err != nil {
		log.Fatal(err)
	}
	model, err := engine.Model(ctx, "")
	if err != nil {
		log.Fatal(err)
	}
	request := engines.Request{Model: model, Messages: []engines.Message{{Role: engines.User, Text: "Hello"}}}
	err = engine.Send(ctx, request, func(e engines.Event) {
		if e.Kind == engines.Delta {
			fmt.Print(e.Text)
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// The mock engine received 1 message. Nothing was sent to a model.
	//
	// **Message 1**, from you
	//
	// - Words: `Hello`
}
