package walk

import (
	"path"
	"strings"
)

// IsCredential reports whether a slash-separated path names a file that exists
// to hold secrets, or lies in a folder that does.
func IsCredential(p string) bool {
	dir, name := path.Split(strings.ToLower(p))
	for folder := range strings.SplitSeq(dir, "/") {
		switch folder {
		case ".git", ".ssh", ".aws", ".azure", ".gnupg", ".kube", ".conch":
			return true
		}
	}
	name = original(name)
	switch name {
	case ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".git-credentials", ".htpasswd", ".dockercfg",
		".s3cfg", ".vault-token", ".dev.vars", ".bash_history", ".zsh_history", ".psql_history", ".mysql_history", "credentials", "credentials.json", ".credentials.json", "credentials.toml",
		"secrets.json", "secrets.toml", "secrets.yaml", "secrets.yml", "kubeconfig", "rootkey.csv", "credentials.csv",
		"application_default_credentials.json", "credentials.tfrc.json":
		return true
	case "config.json":
		return strings.HasSuffix(dir, ".docker/")
	case "hosts.yml":
		return path.Base(dir) == "gh"
	case "auth.json":
		return strings.HasSuffix(dir, ".codex/")
	}
	switch ext := path.Ext(name); ext {
	case ".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".tfstate":
		return true
	case ".example", ".sample", ".template":
		return false
	case ".csv": // as AWS's console saves them
		return strings.HasSuffix(name, "accesskeys.csv") || strings.HasSuffix(name, "_credentials.csv")
	case ".json":
		if strings.HasPrefix(name, "client_secret") {
			return true
		}
	case "", ".txt":
		for _, key := range [...]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"} {
			if strings.HasPrefix(name, key) {
				return true
			}
		}
	}
	rest, ok := strings.CutPrefix(name, ".env")
	return ok && strings.IndexAny(rest, ".-_0123456789") == 0
}

// original returns the name of the file that this one is a copy of, as an editor,
// a browser, the Finder or Explorer names one. A copy holds what the file held.
func original(name string) string {
	name = strings.Trim(name, "~#")
	for _, suffix := range [...]string{".gz", ".bak", ".old", ".orig", ".backup", ".swp"} {
		name = strings.TrimSuffix(name, suffix)
	}
	for _, mark := range [...]string{" - copy", " copy", " (", "("} {
		if before, after, ok := strings.Cut(name, mark); ok {
			if rest := strings.TrimLeft(after, " ()0123456789"); rest == "" || rest[0] == '.' {
				return before + rest
			}
		}
	}
	return name
}
