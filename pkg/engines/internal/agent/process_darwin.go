package agent

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// apart gives a program a session of its own.
func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func processes() []int {
	list, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid()) // Without it, the process group must do.
	var pids []int
	for i := range list {
		pids = append(pids, int(list[i].Proc.P_pid))
	}
	return pids
}
