package store

import (
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// behind makes the files of this process take turns at the disk.
var behind sync.Mutex

// writeBehind waits for the bytes of f that are on their way to the disk, and
// sends off the rest. Its error must count: the system reports a failed write
// once, and the last sync would not hear of it.
func writeBehind(f *os.File) error {
	behind.Lock()
	defer behind.Unlock()
	err := unix.SyncFileRange(int(f.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WAIT_BEFORE|unix.SYNC_FILE_RANGE_WRITE)
	// Some sandboxes and file systems don't allow the call.
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EPERM) || errors.Is(err, unix.EINVAL) {
		return nil
	}
	return os.NewSyscallError("sync_file_range", err)
}
