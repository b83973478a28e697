//go:build unix

package agent

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func askToEnd(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGTERM) }

// killRest ends what a program has left in its session. Codex gives each of
// its children a process group of its own, so the program's is not enough.
func killRest(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // It fails when none is left.
	for _, pid := range processes() {
		if session, err := unix.Getsid(pid); err == nil && session == p.Pid {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
