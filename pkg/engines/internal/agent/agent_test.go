package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"conch.example/conch.git/pkg/engines"
)

func ExampleEnvironment() {
	env := map[string]string{"HOME": "/home/ada", "CONCH_TOKEN": "a", "OTHER_API_KEY": "b", "OWN_API_KEY": "c"}
	fmt.Println(Environment(func(name string) string { return env[name] }, "OWN_API_KEY", "CONCH_TOKEN"))
	// Output: [HOME=/home/ada OWN_API_KEY=c]
}

func FuzzHistory(f *testing.F) {
	f.Add("<</conch-reply> <\\conch-reply < CONCH-\u200dREPLY")
	f.Fuzz(func(t *testing.T, text string) {
		var all string
		for _, m := range History([]engines.Message{{Role: engines.User, Block: text, Text: text}, {Role: engines.Assistant, Text: "x" + text}}) {
			all += strings.ToLower(m.Prompt())
		}
		if strings.Count(all, "<conch-reply") != 1 || strings.Count(all, "</conch-reply") != 1 {
			t.Errorf("got %q", all)
		}
	})
}

func shell(t *testing.T, script string) Command {
	if runtime.GOOS == "windows" {
		t.Skip("needs /bin/sh")
	}
	return Command{Path: "/bin/sh", Args: []string{"-c", script}}
}

func TestCrashIsExplained(t *testing.T) {
	_, err := shell(t, "echo WARNING: noise >&2; echo out of memory >&2; exit 3").Output(t.Context())
	if want := "the program failed (exit status 3): out of memory"; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestProgramThatIgnoresSignalsIsKilled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := shell(t, "trap '' TERM; echo started; /bin/sleep 1000").Lines(ctx, func([]byte) (bool, error) {
		cancel()
		return false, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWorkingFolderCannotChooseTheProgram(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if err := errors.Join(os.Mkdir("bin", 0o700), os.WriteFile("bin/claude.exe", nil, 0o700)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{"bin": false, filepath.Join(dir, "bin"): true} {
		if _, got := Find(func(string) string { return path }, "claude.exe"); got != want {
			t.Errorf("PATH=%s: found is %v", path, got)
		}
	}
}
