//go:build unix

package main

import (
	"os/exec"
	"runtime"
	"syscall"
)

const portInUse = syscall.EADDRINUSE

// launcher returns the command that opens a file in its usual program.
func launcher(file string) *exec.Cmd {
	program := "xdg-open"
	if runtime.GOOS == "darwin" {
		program = "open"
	}
	cmd := exec.Command(program, file)
	// Ctrl-C in the terminal is not meant for the browser.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}
