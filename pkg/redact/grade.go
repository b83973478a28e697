package redact

import (
	"bytes"
	"slices"
	"strings"
)

// grade says how much a value looks like a secret in use. The less its
// surroundings say, the higher the grade that it needs to be masked.
type grade uint8

const (
	harmless  grade = iota // a reference, a placeholder, a type or a hash
	sentence               // which is taken for a passphrase only in a variable
	plain                  // words, as in "sunshine", which could be a variable's name too
	made                   // letters with digits or signs, as people make passwords
	generated              // as a machine makes them
	never                  // what no value reaches
)

func gradeOf(v []byte) grade {
	if len(v) < 4 || isReference(v) || bytes.Count(v, v[:1]) == len(v) {
		return harmless
	}
	small := strings.ToLower(string(v))
	switch {
	case containsAny(small, "xxxx", "****", "...", "…", "••", "://", "redacted"), isHash(small), isPath(v):
		return harmless
	case len(v) >= 16 && looksRandom(v):
		return generated
	case hasAnyPrefix(small, "your", "vault:", "arn:", "ssm:", "env:", "file:", "classpath:", "secret:", "urn:", "workspace:", "npm:", `\u`, `\x`, "--"), isNumber(small):
		return harmless
	case bytes.ContainsAny(v, " \t"):
		return gradeOfPhrase(small)
	case len(v) >= 6 && (has(v, "az") || has(v, "AZ")) && (has(v, "09") || bytes.ContainsAny(v, "!@#$%^&*+?~")),
		len(v) >= 10 && looksRandom(v):
		return made
	case oneOf(small, plainValues), isPlaceholder(small), !has(v, "az") && !has(v, "AZ") && !has(v, "09") && v[0] < 0x80:
		return harmless
	}
	return plain
}

// plainValues are what stands under a secret's name in a schema, a switch or a message.
const plainValues = " true false null none undefined string number boolean bool bytes text object unknown required optional " +
	"password passwd pass secret token test read write inherit include omit enabled disabled default empty unset hidden masked filtered " +
	"sensitive expired invalid missing incorrect failed error auto always never prompt value bearer basic varchar file supported "

func isPlaceholder(small string) bool {
	return containsAny(small, "your", "example", "changeme", "change_me", "change-me", "changeit", "changethis", "placeholder", "dummy",
		"todo", "replace", "insert", "_here", "-here", "sample", "not-set", "not_set")
}

// gradeOfPhrase tells a passphrase from a sentence about one.
func gradeOfPhrase(small string) grade {
	words := strings.FieldsFunc(small, func(r rune) bool { return strings.ContainsRune(" \t.,:;!?()", r) })
	hasAny := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, list) })
	}
	switch {
	case hasAny(" enter here see passwords passphrase key "), hasAny(plainValues), isPlaceholder(small), len(words) > 8:
		return harmless
	case hasAny(" the a an to of for is are be was must or not no if with this that you used from "):
		return sentence
	}
	return plain
}

// looksRandom reports whether v changes between digits, capitals, small letters and
// signs more often than words and names do.
func looksRandom(v []byte) bool {
	kind := func(c byte) int {
		switch {
		case isDigit(c):
			return 1
		case isCapital(c):
			return 2
		case lower.has(c):
			return 3
		case c >= 0x80, strings.IndexByte(" -_./:", c) >= 0:
			return 0
		}
		return 4
	}
	changes, separators, hexDigits := 0, 0, 0
	for i, c := range v {
		switch {
		case kind(c) == 0:
			separators++
		case i > 0 && kind(v[i-1]) != 0 && kind(v[i-1]) != kind(c) && (kind(v[i-1]) != 2 || kind(c) != 3):
			changes++
		}
		if hex.has(c) || c == '-' {
			hexDigits++
		}
	}
	if hexDigits == len(v) && len(v) >= 16 {
		return changes > 0
	}
	// In one letter case only digits make a change, so there are fewer.
	if oneCase := !has(v, "az") || !has(v, "AZ"); oneCase && separators == 0 && len(v) >= 20 {
		return changes*7 >= len(v)
	}
	return changes*4 >= len(v) && bytes.Count(v, []byte(" "))*10 < len(v)
}

// isReference reports whether v names a value that is kept elsewhere, or is a
// template's gap for one. Random signs can look like the start of either.
func isReference(v []byte) bool {
	if len(v) == 0 {
		return false
	}
	first, last := v[0], v[len(v)-1]
	if i := strings.IndexByte("<[({%@`$", first); i >= 0 && last == ">])}%@`$"[i] && (first != '$' || !has(v, "09")) && (len(v) < 32 || !looksRandom(v)) {
		return true
	}
	switch rest := v[1:]; {
	case first == '\\':
		return len(rest) > 0 && (rest[0] == '$' || len(v) < 6)
	case first == '$' && (urlSafe|dot).run(rest) == len(rest) && (!has(rest, "az") || !has(bytes.TrimRight(rest, "0123456789"), "09")):
		return true
	case first == '$' && (isNameByte(rest[0]) || rest[0] == '$') && isReference(rest):
		return true
	case hasSuffix(v, "__") && hasPrefix(v, "__"):
		return true
	}
	// The gap may follow some ordinary text, as in "Bearer ${TOKEN}".
	start := bytes.IndexFunc(v, func(r rune) bool { return r >= 0x80 || !(urlSafe|dot).has(byte(r)) && !strings.ContainsRune(" /:=", r) })
	if start < 0 {
		return false
	}
	gap := string(v[start:])
	switch {
	case hasAnyPrefix(gap, "{{", "<%", "<?", "{%"), start == 0 && hasAnyPrefix(gap, "${", "$env:", "$this->", "%(", "%env("):
		return true
	case hasAnyPrefix(gap, "$(", `\(`):
		return len(v) < 32 || !looksRandom(v) || bytes.Contains(v, []byte(" "))
	case hasAnyPrefix(gap, "${", "#{", "%{", "{", "<"):
		inner := bytes.TrimLeft(v[start:], "$#%{<")
		name := inner[:(urlSafe | dot).run(inner)]
		return bytes.ContainsAny(inner, "}>") && (len(name) >= 3 && !looksRandom(name) || len(v) < 32 && bytes.IndexAny(inner, "}>") == len(name))
	case gap[0] == '%':
		return len(gap) > 1 && strings.IndexByte("svqdx@", gap[1]) >= 0 && (len(gap) == 2 || !alnum.has(gap[2])) && len(v) < 32
	case gap[0] == '$' && start > 0:
		return len(gap) > 3 && (upper|dashes).run(v[start+1:]) == len(gap)-1 && !has(v[start:], "09")
	case gap[0] == '(', gap[0] == '[':
		// A call or an index, as in os.Getenv("KEY").
		return start > 0 && !looksRandom(v[:start]) && (len(gap) == 1 || isQuote(gap[1]) || strings.IndexByte(")],;", last) >= 0)
	}
	return false
}

// isNumber reports whether a value is a version, a fraction or a constant in hexadecimal.
func isNumber(small string) bool {
	if digits, ok := strings.CutPrefix(strings.TrimPrefix(small, "-"), "0x"); ok {
		return len(digits) <= 8 && hex.run([]byte(digits)) == len(digits)
	}
	return strings.Contains(small, ".") && strings.Trim(small, "0123456789.^~<>=|vx* ") == "" && len(small) < 20
}

func isHash(small string) bool {
	return containsAny(small, "$2a$", "$2b$", "$2y$") ||
		hasAnyPrefix(small, "$1$", "$5$", "$6$", "$y$", "$apr1$", "$argon2", "$pbkdf2", "pbkdf2", "$scrypt", "sha1:", "sha256:", "sha512:",
			"sha256-", "sha512-", "{sha", "{ssha", "enc[", "enc(", "{cipher}", "$ansible_vault")
}

func isPath(v []byte) bool {
	s := string(v)
	if hasAnyPrefix(s, "./", "../", "~/") || len(s) > 3 && s[1:3] == `:\` || s[0] == '/' && !looksRandom(v) {
		return true
	}
	dot := strings.LastIndexByte(s, '.')
	return dot > 0 && oneOf(s[dot+1:], " pem key crt json txt yml yaml p12 pfx jks p8 pub gpg asc env html ")
}

// repeatsName reports whether v is made of words, of which one says secret, as the
// name of a field, a header or a variable is: "user.password", "X-Auth-Token".
func repeatsName(v []byte) bool {
	digits := 0
	for _, c := range v {
		if isDigit(c) {
			digits++
		} else if !(urlSafe | dot).has(c) && strings.IndexByte("/:[]@$*&", c) < 0 {
			return false
		}
	}
	if digits > 0 && isCapital(v[0]) && has(v, "az") && !bytes.ContainsAny(v, "._") {
		return false // "AdminPass1"
	}
	return digits <= 2 && slices.ContainsFunc(splitWords(v), func(word string) bool {
		return oneOf(word, " password passwords passwd pass pwd pw passphrase secret secrets token tokens key keys apikey credential credentials auth ")
	})
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func isUUID(v []byte) bool {
	return len(v) == 36 && (hex|dashes).run(v) == len(v) && bytes.Count(v, []byte("-")) == 4
}
