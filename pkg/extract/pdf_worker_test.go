package extract

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// TestPDFParentToKill is the other process of the test below.
func TestPDFParentToKill(t *testing.T) {
	if os.Getenv("CONCH_TEST_PDF_PARENT") == "" {
		t.Skip("run by TestPDF")
	}
	err := Read(t.Context(), documentOf(pdfType, pdfOf(pdfSays("one"), endlessPDFPage())), Options{}, func(Part) error {
		time.AfterFunc(100*time.Millisecond, func() { fmt.Println("busy") })
		return nil
	})
	t.Fatalf("not killed: %v", err)
}

func testPDFWorkerEndsWithItsParent(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("finds the workers through /proc")
	}
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestPDFParentToKill$")
	parent.Env = []string{"CONCH_TEST_PDF_PARENT=1", "XDG_CACHE_HOME=" + os.Getenv("XDG_CACHE_HOME")}
	out, err := parent.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(out).ReadString('\n'); line != "busy\n" {
		t.Fatalf("got %q, %v", line, err)
	}
	// After the name come the state and the parent's id.
	status := func(path string) []string {
		stat, _ := os.ReadFile(path)
		return strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	}
	var workers []string
	all, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range all {
		if s := status(path); len(s) > 1 && s[1] == fmt.Sprint(parent.Process.Pid) {
			workers = append(workers, path)
		}
	}
	if err := parent.Process.Kill(); err != nil || len(workers) == 0 {
		t.Fatalf("%d workers, %v", len(workers), err)
	}
	_ = parent.Wait()
	deadline := time.Now().Add(3 * time.Second)
	for _, path := range workers {
		for s := status(path); len(s) > 0 && s[0] != "Z"; s = status(path) {
			if time.Now().After(deadline) {
				t.Fatalf("%s outlives its parent", filepath.Dir(path))
			}
			time.Sleep(5 * time.Millisecond)
		}
	}
}
