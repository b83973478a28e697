// Package names makes a file name safe to show, to put in a prompt and to
// create on any file system.
//
// Most callers need [Clean], or [Path] for a name with folders in it.
package names

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"conch.example/conch.git/internal/scan"
)

const (
	maxBytes = 255
	// maxExtension tells an extension from the rest of a sentence after a dot.
	maxExtension = 32
)

// Clean returns the last segment of name, without invisible characters or
// anything that Windows forbids, in NFC and at most 255 bytes long. It is
// "file" when nothing is left. Cleaning a cleaned name changes nothing.
func Clean(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	// One step can uncover work for another: a cut can expose a trailing dot.
	for {
		cleaned := cleanOnce(name)
		if cleaned == name {
			return name
		}
		name = cleaned
	}
}

// Path cleans each segment of a slash-separated path. Empty, "." and ".."
// segments go, so the result never leads out of a folder.
func Path(p string) string {
	if isPlain(p) {
		return p
	}
	segments := strings.Split(p, "/")
	kept := segments[:0]
	for _, s := range segments {
		if s != "" && s != "." && s != ".." {
			kept = append(kept, Clean(s))
		}
	}
	if len(kept) == 0 {
		return Clean("")
	}
	return strings.Join(kept, "/")
}

// isPlain reports whether a path is one of the usual kind, which cleaning leaves as it is.
func isPlain(p string) bool {
	for i := range len(p) {
		if c := p[i]; c < ' ' || c > '~' || c == '\\' || isForbidden(rune(c)) {
			return false
		}
	}
	for s := range strings.SplitSeq(p, "/") {
		if s == "" || len(s) > maxBytes || s[len(s)-1] == '.' || s[len(s)-1] == ' ' || isDevice(s) {
			return false
		}
	}
	return true
}

// isForbidden reports whether Windows allows no name to have r.
func isForbidden(r rune) bool {
	return r == '<' || r == '>' || r == ':' || r == '"' || r == '|' || r == '?' || r == '*'
}

func cleanOnce(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' }) {
		name = norm.NFC.String(visible(strings.ToValidUTF8(name, "_")))
	}
	name = strings.Map(func(r rune) rune {
		if isForbidden(r) {
			return '_'
		}
		return r
	}, name)
	name = strings.TrimRight(name, ". ")
	if name == "" {
		return "file"
	}
	if isDevice(name) {
		name = "_" + name
	}
	return shorten(name)
}

// visible drops the characters that a person reading the name can't see.
func visible(name string) string {
	var b strings.Builder
	var last rune
	for len(name) > 0 {
		r, size := utf8.DecodeRuneInString(name)
		keep := !unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point)
		switch {
		case r == '\u200c' || r == '\u200d':
			keep = joins(last)
		case unicode.Is(unicode.Variation_Selector, r):
			keep = last != 0 && !unicode.Is(unicode.Variation_Selector, last)
		case name[:size] == scan.BlackFlag:
			size = flagSize(name)
		}
		if keep {
			b.WriteString(name[:size])
			last = r
		}
		name = name[size:]
	}
	return b.String()
}

// joins reports whether a joiner or non-joiner after r changes what is drawn:
// it does in an emoji sequence, and in Arabic and Indic scripts.
func joins(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.L, unicode.M, unicode.So, unicode.Sk, unicode.Sm) &&
		!unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Han)
}

// flagSize returns the size of the emoji that starts with a black flag.
func flagSize(s string) int {
	for _, tags := range scan.FlagTags {
		if strings.HasPrefix(s, scan.BlackFlag+tags) {
			return len(scan.BlackFlag + tags)
		}
	}
	return len(scan.BlackFlag)
}

// isDevice reports whether Windows takes the name for a device.
func isDevice(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	stem = strings.TrimRight(stem, " ")
	if len(stem) < len("CON") || len(stem) > len("CONOUT$") || strings.IndexByte("ACLNPaclnp", stem[0]) < 0 {
		return false
	}
	stem = strings.ToUpper(stem)
	switch stem {
	case "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$":
		return true
	}
	if !strings.HasPrefix(stem, "COM") && !strings.HasPrefix(stem, "LPT") {
		return false
	}
	digit := stem[3:]
	return utf8.RuneCountInString(digit) == 1 && strings.ContainsAny(digit, "0123456789¹²³")
}

func shorten(name string) string {
	if len(name) <= maxBytes {
		return name
	}
	ext := path.Ext(name)
	if strings.HasSuffix(name, ".tar"+ext) {
		ext = ".tar" + ext
	}
	if len(ext) > maxExtension {
		ext = ""
	}
	return scan.Prefix(name, maxBytes-len(ext)) + ext
}
