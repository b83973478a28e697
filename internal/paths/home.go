package paths

import (
	"path/filepath"
	"runtime"
)

// Home returns the person's home folder, by the variables that getenv gives.
func Home(getenv func(string) string) string {
	if runtime.GOOS == "windows" {
		return getenv("USERPROFILE")
	}
	return getenv("HOME")
}

// AgentFolder returns an agent's own folder: the variable's, or the one with this
// name in the person's home. It is "" if there is neither.
func AgentFolder(getenv func(string) string, variable, name string) string {
	if dir := getenv(variable); dir != "" {
		// The agent starts in another folder, where a relative path means nothing.
		dir, _ = filepath.Abs(dir)
		return dir
	}
	if home := Home(getenv); filepath.IsAbs(home) {
		return filepath.Join(home, name)
	}
	return ""
}
