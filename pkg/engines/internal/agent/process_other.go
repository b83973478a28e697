//go:build unix && !linux && !darwin

package agent

import "syscall"

// apart gives a program a session of its own.
func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func processes() []int { return nil }
