package claudecode_test

import (
	"context"
	"fmt"

	"conch.example/conch.git/pkg/engines/claudecode"
)

func Example() {
	engine := claudecode.New(func(string) string { return "" })
	fmt.Println(engine.Ready(context.Background()))
	// Output:
	// claude-code: the program claude is not on PATH
}
