package agent

import (
	"os"
	"strconv"
	"syscall"
)

// apart gives a program a session of its own, and ends it if Conch is killed.
func apart() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}

func processes() []int {
	entries, _ := os.ReadDir("/proc") // Without it, the process group must do.
	var pids []int
	for _, e := range entries {
		if pid, err := strconv.Atoi(e.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}
