package store

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
)

const childVariable = "STORE_TEST_CHILD"

// children are the programs that the test binary can be. Each gets a home and
// its further arguments. Other test files add to them in an init function.
var children = map[string]func(ctx context.Context, home string, args []string){}

func TestMain(m *testing.M) {
	if name := os.Getenv(childVariable); name != "" {
		children[name](context.Background(), os.Args[1], os.Args[2:])
		return
	}
	os.Exit(m.Run())
}

// child returns a command that runs one of the children, in an empty environment.
func child(t *testing.T, name, home string, args ...any) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), home)
	for _, arg := range args {
		cmd.Args = append(cmd.Args, fmt.Sprint(arg))
	}
	// The race detector would otherwise wait a second at each exit.
	cmd.Env = []string{childVariable + "=" + name, "GORACE=atexit_sleep_ms=0"}
	return cmd
}
