//go:build unix

package home

import (
	"errors"
	"os"
	"syscall"
)

// DiskFullErrors are those by which the system says that it has no room.
func DiskFullErrors() []error { return []error{syscall.ENOSPC, syscall.EDQUOT} }

func syncFolder(f *os.File) error {
	err := f.Sync()
	// Some network and FUSE file systems have no such call.
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}
