package store

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"testing"
)

const childVariable = "STORE_TEST_CHILD"

// children are the programs that the test binary can be. Each gets a home and
// its further arguments. Other test files add to them in an init function.
var children = map[string]func(ctx context.Context, homeDir string, args []string){}

func TestMain(m *testing.M) {
	if name := os.Getenv(childVariable); name != "" {
		children[name](context.Background(), os.Args[1], os.Args[2:])
		return
	}
	// The slow tests mostly wait for the disk.
	_ = flag.Set("test.parallel", "8") // The flag exists, and the command line still wins.
	os.Exit(m.Run())
}

// sample returns how much of a long test to run: all of it in CI.
func sample[T any](some, all T) T {
	if os.Getenv("CONCH_TEST_ALL") != "" {
		return all
	}
	return some
}

// child returns a command that runs one of the children, in an empty environment.
func child(t *testing.T, name, homeDir string, args ...any) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), homeDir)
	for _, arg := range args {
		cmd.Args = append(cmd.Args, fmt.Sprint(arg))
	}
	// The race detector would otherwise wait a second at each exit.
	cmd.Env = []string{childVariable + "=" + name, "GORACE=atexit_sleep_ms=0"}
	return cmd
}
