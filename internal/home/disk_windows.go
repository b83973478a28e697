package home

import (
	"os"

	"golang.org/x/sys/windows"
)

// DiskFullErrors are those by which the system says that it has no room.
func DiskFullErrors() []error {
	return []error{windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED}
}

// syncFolder does nothing: a folder opened for reading can't be flushed, and
// NTFS logs changes to names in order.
func syncFolder(*os.File) error { return nil }
