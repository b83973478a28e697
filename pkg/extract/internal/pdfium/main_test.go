package pdfium

import (
	"log"
	"os"
	"testing"
)

// TestMain keeps the compiled PDFium out of the person's own cache.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "conch-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		_ = os.Setenv(name, dir)
	}
	m.Run()
}
