package main

import "golang.org/x/sys/unix"

// A script's empty standard input is a pipe that is closed just after the
// program starts. Until then it would pass for one that is still to be written.
func init() {
	programs["conch"] = func() {
		for {
			if _, err := unix.Poll([]unix.PollFd{{Fd: 0, Events: unix.POLLIN}}, 200); err != unix.EINTR {
				break
			}
		}
		main()
	}
}
