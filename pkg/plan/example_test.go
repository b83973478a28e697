package plan_test

import (
	"context"
	"fmt"
	"io"
	"strings"

	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/prompt"
)

func ExampleBudget() {
	log := prompt.Sources{Args: []string{"-"}, Stdin: strings.NewReader(strings.Repeat("All is well.\n", 1000))}
	parts, err := prompt.Write(context.Background(), io.Discard, log, prompt.Options{Budget: &plan.Budget{Total: 500}})
	fmt.Println(parts[0].Status, err)
	// Output: cut <nil>
}
