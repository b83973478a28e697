package main

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

const portInUse = windows.WSAEADDRINUSE

// launcher returns the command that opens a file in its usual program.
func launcher(file string) *exec.Cmd {
	return exec.Command("rundll32", "url.dll,FileProtocolHandler", file)
}
