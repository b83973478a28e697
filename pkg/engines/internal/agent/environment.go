package agent

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/turn"
)

// common is what any program needs to start, find its keychain and reach the
// network, also through a version manager's shim.
const common = `PATH HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE TZ TMPDIR
	XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS
	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
	SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS NIX_SSL_CERT_FILE NIX_LD NIX_LD_LIBRARY_PATH DO_NOT_TRACK
	VOLTA_HOME ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR MISE_CONFIG_DIR
	SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE USERNAME HOMEDRIVE HOMEPATH
	APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES TEMP TMP`

// Environment returns the common variables and the agent's own, and no others:
// a list of what to leave out could never name every key. A name that ends in
// "*" stands for this process's variables that start so.
func Environment(getenv func(string) string, own ...string) []string {
	names := strings.Fields(common)
	for _, name := range own {
		prefix, wild := strings.CutSuffix(name, "*")
		if !wild {
			names = append(names, name)
			continue
		}
		for _, pair := range os.Environ() {
			if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, prefix) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	var env []string
	for _, name := range slices.Compact(names) {
		if value := getenv(name); value != "" && !strings.HasPrefix(name, "CONCH_") {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// Secrets returns the keys in an environment and in integrations.
func Secrets(env []string, integrations []engines.Integration) turn.Secrets {
	var s turn.Secrets
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		name = strings.ToUpper(name)
		switch {
		case strings.HasSuffix(name, "_URL"), strings.HasSuffix(name, "_PROXY") && name != "NO_PROXY":
			s = s.WithURL(value)
		case isSecret(name):
			s = s.With(value)
		}
	}
	for _, in := range integrations {
		s = s.WithURL(in.URL)
		for name, value := range in.Env {
			if isSecret(strings.ToUpper(name)) {
				s = s.With(value)
			}
		}
		for _, value := range in.Headers {
			s = s.With(value)
		}
	}
	return s
}

func isSecret(name string) bool {
	return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASS", "HEADERS"}, func(w string) bool { return strings.Contains(name, w) })
}

// Find looks for a program on getenv's PATH. It passes over relative entries,
// by which the working folder could choose the program.
func Find(getenv func(string) string, program string) (string, bool) {
	for _, dir := range filepath.SplitList(getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path, true
		}
	}
	return "", false
}

// isWord reports whether a name can stand in a command line or a setting as it
// is: it has only letters, digits and the given marks, and is no flag.
func isWord(s, marks string) bool {
	return s != "" && s[0] != '-' && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(marks, r)
	})
}

// DefaultModel is the id of the model that an agent would choose by itself.
const DefaultModel = "default"

// CheckModel refuses an id that no model has, and that a shell might read.
func CheckModel(p turn.Provider, id string) error {
	if id != "" && !isWord(id, "-_.:/@[]~+") {
		return p.Fail(engines.NoModel, fmt.Sprintf("there is no model %q", id))
	}
	return nil
}

// ServerName makes an integration's name one that both agents take.
func ServerName(in engines.Integration) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || isWord(string(r), "") {
			return r
		}
		return '_'
	}, in.Name)
}
