//go:build unix

package store

import (
	"errors"
	"os"
	"syscall"
)

func diskFullErrors() []error { return []error{syscall.ENOSPC, syscall.EDQUOT} }

func syncFolder(f *os.File) error {
	err := f.Sync()
	// Some network and FUSE file systems have no such call.
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}

// tryLockFile locks f until it is closed, and reports false if someone is in the way.
func tryLockFile(f *os.File, exclusive bool) (bool, error) {
	how := syscall.LOCK_SH
	if exclusive {
		how = syscall.LOCK_EX
	}
	err := syscall.Flock(int(f.Fd()), how|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}
