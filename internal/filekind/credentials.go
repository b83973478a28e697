package filekind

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
	return hasCredentialName(dir, name) || saysSecret(dir, name)
}

// hasCredentialName reports whether a program keeps secrets under this name.
func hasCredentialName(dir, name string) bool {
	switch name {
	case ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", "pgpass.conf", ".my.cnf", ".git-credentials", ".htpasswd",
		".dockercfg", ".dockerconfigjson", ".s3cfg", ".boto", ".vault-token", ".vault_pass", ".dev.vars", ".secrets",
		".bash_history", ".zsh_history", ".psql_history", ".mysql_history", "credentials", ".credentials.json",
		"kubeconfig", "rootkey.csv", "application_default_credentials.json":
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
	case ".example", ".sample", ".template", ".dist":
		return false
	case ".csv": // as AWS's console, browsers and password managers save them
		return name == "logins.csv" || strings.HasSuffix(name, "passwords.csv") || isVaultExport(name) ||
			strings.HasSuffix(name, "accesskeys.csv") || strings.HasSuffix(name, "_credentials.csv")
	case ".json":
		if strings.HasPrefix(name, "client_secret") || isVaultExport(name) {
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

// saysSecret reports whether a person named a file, or its folder, for the secrets
// in it. Code that handles secrets has such names too, and so have examples.
func saysSecret(dir, name string) bool {
	named := strings.HasPrefix(name, "secrets.") || strings.HasPrefix(name, "credentials.") || strings.Contains(name, ".env.")
	if !named && !inSecretsFolder(dir) {
		return false
	}
	switch kind := Of(name); {
	case kind == Source, kind == Configuration, IsExample(name):
		return false
	case kind == Script:
		return named // "secrets.sh" exports them, and "secrets/rotate.sh" does not
	case kind == Prose:
		return !strings.HasPrefix(name, "readme") && !strings.Contains("/"+dir, "/doc")
	}
	return name != "" && name != "readme" && name != "readme.txt" && !strings.HasPrefix(name, ".git")
}

// inSecretsFolder looks two folders up, as for "secrets/prod/db". A folder
// further up is more likely to be a project about secrets.
func inSecretsFolder(dir string) bool {
	if !strings.Contains(dir, "secrets/") {
		return false
	}
	parent := path.Dir(dir)
	for _, folder := range [...]string{parent, path.Dir(parent)} {
		if strings.TrimPrefix(path.Base(folder), ".") == "secrets" {
			return true
		}
	}
	return false
}

// IsExample reports whether a name in small letters says that the file is there to be copied and filled in.
func IsExample(name string) bool {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		switch word {
		case "example", "sample", "template", "dist", "tmpl", "tpl", "j2", "schema":
			return true
		}
	}
	return false
}

// original returns the name of the file that this one is a copy of, as an editor,
// a browser, the Finder or Explorer names one. A copy holds what the file held.
func original(name string) string {
	name = strings.Trim(name, "~#")
	for _, suffix := range [...]string{".gz", ".bak", ".old", ".orig", ".backup", ".swp"} {
		name = strings.TrimSuffix(name, suffix)
	}
	if !strings.ContainsAny(name, " (") {
		return name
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

// isVaultExport reports whether a password manager gives its export this name.
func isVaultExport(name string) bool {
	return strings.HasPrefix(name, "bitwarden_export") || strings.HasPrefix(name, "lastpass_") || strings.HasPrefix(name, "1passwordexport")
}
