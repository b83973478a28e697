package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// widenPipe lets a pipe hold 1 MB rather than 64 KB, so that its two ends wait
// for each other less. On anything else it fails, and changes nothing.
func widenPipe(stream any) {
	if f, ok := stream.(*os.File); ok {
		if conn, err := f.SyscallConn(); err == nil {
			_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
		}
	}
}
