package home

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// behind makes the files of this process take turns at the disk. Unlike a mutex,
// it serves them in order, so few are ready to run ahead of other requests.
var behind = make(chan struct{}, 1)

// writeBehind waits for the bytes of f that are on their way to the disk, and
// sends off the rest. Its error must count: the system reports a failed write
// once, and the last sync would not hear of it.
func writeBehind(f *os.File) error {
	behind <- struct{}{}
	defer func() { <-behind }()
	err := unix.SyncFileRange(int(f.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WAIT_BEFORE|unix.SYNC_FILE_RANGE_WRITE)
	// Some sandboxes and file systems don't allow the call.
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EPERM) || errors.Is(err, unix.EINVAL) {
		return nil
	}
	return os.NewSyscallError("sync_file_range", err)
}
