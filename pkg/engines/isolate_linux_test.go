package engines_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const isolatedVariable = "CONCH_TEST_ISOLATED"

// isolate runs the tests again in a network namespace that has only loopback,
// where the system allows one.
func isolate() {
	if os.Getenv(isolatedVariable) != "" {
		if err := raiseLoopback(); err != nil {
			fmt.Fprintln(os.Stderr, "can't bring loopback up:", err)
			os.Exit(1)
		}
		return
	}
	if start(true).Run() != nil {
		fmt.Fprintln(os.Stderr, "no network namespace here: a proxy setting keeps the real programs on loopback")
		return
	}
	cmd := start(false)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	_ = cmd.Run() // Its status is passed on.
	os.Exit(cmd.ProcessState.ExitCode())
}

// start makes the command for this binary in a namespace. A trial runs no tests.
func start(trial bool) *exec.Cmd {
	self, _ := os.Executable()
	cmd := exec.Command(self, os.Args[1:]...)
	if trial {
		cmd = exec.Command(self, "-test.run=^$")
	}
	cmd.Env = append(os.Environ(), isolatedVariable+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: uid, Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: gid, Size: 1}}
	}
	return cmd
}

func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	lo, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	lo.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, lo)
}

// running returns the command lines of the processes that have a rig's home in
// their environment.
func running(home string) []string {
	var lines []string
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		if env, _ := os.ReadFile("/proc/" + e.Name() + "/environ"); strings.Contains(string(env), "HOME="+home+"\x00") {
			line, _ := os.ReadFile("/proc/" + e.Name() + "/cmdline")
			lines = append(lines, strings.ReplaceAll(string(line), "\x00", " "))
		}
	}
	return lines
}
