// Package filekind says what a file is for, by its path alone.
package filekind

import (
	"path"
	"strings"
)

// Kind says how the values in a file are written.
type Kind uint8

// The kinds.
const (
	Unknown       Kind = iota // logs, plain text, and whatever has no name
	Prose                     // marked-up text for people
	Settings                  // a value needs no quotes, and may run to the end of its line
	Script                    // a value needs no quotes, and ends at a space
	Source                    // a value without quotes is an expression
	Configuration             // source code that is there to hold settings
	Translation               // the values are what a program shows to people
)

// Of returns the kind of the file at a slash-separated path.
func Of(p string) Kind {
	dir, name := path.Split(strings.ToLower(p))
	kind := byExtension(name)
	switch {
	case (kind == Settings || kind == Source) && isTranslation(dir, name):
		return Translation
	case kind == Source && (strings.Contains(name, "settings") || strings.HasSuffix(dir, "settings/") ||
		strings.HasPrefix(name, "wp-config") || strings.HasPrefix(name, "secrets.") || strings.HasPrefix(name, "credentials.")):
		return Configuration
	}
	return kind
}

// IsCode reports whether a file's extension is that of a program's source.
func IsCode(p string) bool {
	ext := strings.ToLower(path.Ext(p))
	kind := byExtension(ext)
	isStyle := ext == ".css" || ext == ".scss" || ext == ".less"
	return kind == Source && !isStyle || kind == Script || kind == Configuration
}

// IsMarkup reports whether a file's extension is that of Markdown, or of a
// language whose headings are as plain.
func IsMarkup(p string) bool {
	ext := strings.ToLower(path.Ext(p))
	return byExtension(ext) == Prose && ext != ".tex" && !strings.HasPrefix(ext, ".htm")
}

func byExtension(name string) Kind {
	switch ext := path.Ext(name); ext {
	case ".go", ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".m", ".mm", ".s", ".rs", ".zig", ".swift", ".java", ".kt", ".kts", ".scala",
		".groovy", ".clj", ".cs", ".fs", ".vb", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte", ".astro",
		".py", ".pyi", ".rb", ".rake", ".php", ".pl", ".pm", ".lua", ".r", ".jl", ".dart", ".ex", ".exs", ".erl", ".hs", ".ml", ".nim",
		".sol", ".proto", ".graphql", ".css", ".scss", ".less", ".cshtml", ".razor", ".pyx", ".hh", ".hxx", ".cu", ".d", ".v", ".sv",
		".mli", ".cljs", ".el", ".lisp", ".scm", ".elm", ".f", ".f90", ".pas", ".asm", ".cr", ".gd":
		return Source
	case ".tf", ".hcl", ".bicep", ".nix", ".gradle", ".sql":
		return Configuration
	case ".yml", ".yaml", ".json", ".jsonc", ".json5", ".toml", ".ini", ".cfg", ".cnf", ".conf", ".config", ".properties", ".xml",
		".plist", ".tfvars", ".env", ".service":
		return Settings
	case ".sh", ".bash", ".zsh", ".fish", ".ps1", ".bat", ".cmd", ".mk", ".dockerfile", ".bashrc", ".zshrc", ".profile", ".tcl", ".vim":
		return Script
	case ".md", ".mdx", ".markdown", ".rst", ".adoc", ".asciidoc", ".org", ".qmd", ".rmd", ".tex", ".html", ".htm":
		return Prose
	case ".po", ".pot", ".xlf", ".xliff", ".strings", ".arb", ".resx":
		return Translation
	case ".example", ".sample", ".template", ".dist", ".tmpl", ".tpl", ".j2", ".erb", ".bak", ".orig":
		return byExtension(strings.TrimSuffix(name, ext))
	}
	if strings.HasPrefix(name, "dockerfile") || name == "containerfile" || name == "makefile" || name == "procfile" {
		return Script
	}
	return Unknown
}

func isTranslation(dir, name string) bool {
	for folder := range strings.SplitSeq(dir, "/") {
		switch folder {
		case "locale", "locales", "lang", "langs", "languages", "i18n", "l10n", "translations", "_locales":
			return true
		}
	}
	return strings.HasPrefix(name, "messages") || name == "strings.xml"
}
