package enginetest

import (
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/catalog"
)

// Mock returns the mock engine.
func Mock() engines.Engine {
	engine, err := engines.Find(catalog.All(func(string) string { return "" }), "mock")
	if err != nil {
		panic(err)
	}
	return engine
}
