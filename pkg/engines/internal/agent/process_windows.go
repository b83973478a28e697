package agent

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// apart keeps Ctrl-C for Conch, which then ends the program.
func apart() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// askToEnd ends the whole tree: Windows has no signal that asks.
func askToEnd(p *os.Process) error {
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run()
}

func killRest(*os.Process) {}
