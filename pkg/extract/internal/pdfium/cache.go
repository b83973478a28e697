package pdfium

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"conch.example/conch.git/internal/filelock"
)

// cacheDir gives the folder for the compiled PDFium of this build, or "". What
// is kept there runs as native code, so a shared temporary folder won't do.
func cacheDir() string {
	base, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(base, "conch", "pdfium-"+buildID())
}

var buildID = sync.OnceValue(func() string {
	id := runtime.GOARCH
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if strings.HasSuffix(module.Path, "/go-pdfium") || strings.HasSuffix(module.Path, "/wazy") {
				id += module.Version
			}
		}
	}
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(id)))
})

// isWarm looks for a finished file in the folder that wazy makes under dir.
func isWarm(dir string) bool {
	if dir == "" {
		return false
	}
	folders, _ := os.ReadDir(dir)
	for _, folder := range folders {
		files, _ := os.ReadDir(filepath.Join(dir, folder.Name()))
		if slices.ContainsFunc(files, func(f os.DirEntry) bool { return filepath.Ext(f.Name()) != ".tmp" }) {
			return true
		}
	}
	return false
}

// openLock opens the file that is locked while PDFium is compiled into dir. It
// fails if nothing can be kept there.
func openLock(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(dir+".lock", os.O_RDWR|os.O_CREATE, 0o600)
}

// waitForLock waits while another run compiles PDFium, which takes 400 MB. On a
// file system without locks, each run compiles for itself.
func waitForLock(ctx context.Context, lock *os.File) error {
	stillOpen := func(string) (os.FileInfo, error) { return lock.Stat() }
	for {
		if got, err := filelock.Take(lock, lock.Name(), stillOpen); got || err != nil {
			return nil //nolint:nilerr // The lock only saves work.
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
