package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// widenPipe lets a pipe hold 1 MB rather than 64 KB, so that its two ends wait
// for each other less. On anything else it fails, and changes nothing.
func widenPipe(stream any) {
	control(stream, func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
}

// spentPipe reports whether a pipe is empty and has no writer, as is the one
// that many programs give their children for want of any input.
func spentPipe(stream any) bool {
	poll := []unix.PollFd{{Events: unix.POLLIN}}
	control(stream, func(fd uintptr) {
		poll[0].Fd = int32(fd)
		_, _ = unix.Poll(poll, 0)
	})
	return poll[0].Revents == unix.POLLHUP
}

func control(stream any, do func(fd uintptr)) {
	if f, ok := stream.(*os.File); ok {
		if conn, err := f.SyscallConn(); err == nil {
			_ = conn.Control(do)
		}
	}
}
