package store

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

func diskFullErrors() []error {
	return []error{windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED}
}

// syncFolder does nothing: a folder opened for reading can't be flushed, and
// NTFS logs changes to names in order.
func syncFolder(*os.File) error { return nil }

// tryLockFile locks f until it is closed, and reports false if someone is in the way.
func tryLockFile(f *os.File, exclusive bool) (bool, error) {
	flags := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if exclusive {
		flags |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	// Locked bytes can't be read, so the lock lies far past the end.
	err := windows.LockFileEx(windows.Handle(f.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1})
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}
