package agent

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestChildInAGroupOfItsOwnIsKilled(t *testing.T) {
	if _, err := os.Stat("/bin/bash"); err != nil {
		t.Skip("needs bash, which makes process groups without a terminal")
	}
	out, err := Command{Path: "/bin/bash", Args: []string{"-c", "set -m; /bin/sleep 20 >/dev/null 2>&1 & echo $!"}}.Output(t.Context())
	if err != nil || len(out) == 0 {
		t.Fatalf("got %q, %v", out, err)
	}
	for end := time.Now().Add(5 * time.Second); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		// One that has ended has no command line, even before it is reaped.
		if line, _ := os.ReadFile("/proc/" + strings.TrimSpace(string(out)) + "/cmdline"); len(line) == 0 {
			return
		}
	}
	t.Error("the child is still running")
}
