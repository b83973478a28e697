package redact

import (
	"bytes"
	"strings"

	"conch.example/conch.git/internal/filekind"
)

// needs returns the grade from which a value is masked where it stands.
func (s *setting) needs(v value) grade {
	need := s.needsByPlace(v)
	switch {
	case s.file.kind == filekind.Translation, s.meaning == maybeSecret, s.meaning == secret && len(v.text) < 6:
		need = max(need, generated)
	case s.file.example, s.meaning == secret && (bytes.ContainsAny(v.text, " ") && !s.isVariable() || len(s.words) == 1 && !s.capitals && s.mayBeName(v.text)):
		need = max(need, made)
	}
	inCode := s.file.kind == filekind.Source || s.file.kind == filekind.Configuration
	switch {
	case !v.quoted && !s.isVariable() && isCode(v.text), s.file.kind == filekind.Source && s.meaning == password && isUUID(v.text):
		return never
	case s.meaning == maybeSecret && (base64|dashes|dot|percent|tilde).run(v.text) < len(v.text):
		return never
	case len(s.words) > 1 && s.quotedName && strings.HasPrefix(strings.Join(splitWords(v.text), " "), strings.Join(s.words, " ")):
		return never
	case s.noun == "token" && oneOf(string(v.text), " NextToken nextToken Marker NextMarker "): // the field that a paginator reads
		return never
	case inCode && s.meaning == maybeSecret && !s.capitals && !s.inParameters():
		return never
	case need == made && repeatsName(v.text) && !s.isVariable():
		return generated
	case need == plain && isExpression(v.text):
		return generated
	case need == plain && v.quoted && s.isVariable() && !inCode:
		return sentence
	}
	return need
}

// mayBeName reports whether the value of a bare "secret" or "token" could be a
// keyword, or the name of a secret that is kept elsewhere. An application's own
// settings hold the secret itself.
func (s *setting) mayBeName(v []byte) bool {
	return len(v) < 12 || !has(v, "az") && !has(v, "09") || repeatsName(v) && !hasAnyPrefix(s.file.name, "application", "appsettings")
}

// isVariable reports whether the setting has the form NAME=value, or a YAML file's form of that.
func (s *setting) isVariable() bool {
	return s.capitals && !s.quotedName && (s.link == equals && s.tight || s.link == colon && s.startsLine())
}

func (s *setting) needsByPlace(v value) grade {
	inCode := s.file.kind == filekind.Source || s.file.kind == filekind.Configuration
	rest := bytes.TrimSpace(v.rest)
	endsLine := len(rest) == 0 || rest[0] == '#'
	option := hasSuffix(s.lead, " ") && s.link == space && !s.startsLine() && !v.quoted
	switch {
	case inCode && !v.quoted:
		return s.needsUnquotedInCode(v)
	case s.link == mention && !hasPrefix(rest, "|") && s.meaning != password && (s.noun != "secret" || s.file.kind != filekind.Settings),
		s.link == mention && lower.run(v.text) == len(v.text)-1 && hasAnySuffix(v.text, "!", "?"):
		return generated
	case s.meaning == password && s.quotedName && s.link == colon && len(bytes.Trim(v.text, "0123456789")) == 0 && len(v.text) >= 6,
		s.link == space && v.quoted && s.meaning == password && !inCode && hasSuffix(s.lead, ":"), // as Clojure writes it
		s.link == space && v.quoted && hasSuffix(s.lead, "ENCRYPTED "):
		return plain
	case s.link == space && !v.quoted && !option && !endsLine:
		return never
	case s.link == space && (s.file.kind == filekind.Settings || s.file.kind == filekind.Script || s.words[0] == "requirepass") && s.meaning == password && (v.quoted || s.capitals || s.words[0] != "password") && !s.inComment():
		return plain
	case s.link == space && s.meaning != password && !option && !s.capitals:
		return generated
	case s.link == mention, s.link == space, s.link == comma && !s.capitals:
		return made
	case s.file.kind == filekind.Source:
		if s.meaning == password && s.link != comma && isChosenWord(v.text) {
			return plain
		}
		return made
	case s.file.kind == filekind.Configuration && (repeatsName(v.text) && !s.capitals || s.link == operator && !s.quotedName):
		return made
	case s.file.kind == filekind.Configuration:
		return plain
	case v.quoted && (s.file.kind == filekind.Settings || s.file.kind == filekind.Script), s.link == element, hasSuffix(s.lead, "${"):
		return plain
	case v.quoted && repeatsName(v.text) && !s.isVariable():
		return made
	case v.quoted && (s.meaning == password || s.capitals) && (s.link != operator || s.quotedName):
		return plain
	case v.quoted:
		return made
	case s.file.kind == filekind.Settings && s.startsLine() && (!s.inComment() || !bytes.Contains(v.text, []byte(" "))):
		return plain
	}
	return s.needsAnywhere(v, rest, endsLine)
}

// needsAnywhere judges a value without quotes in a text that may be code, settings, a log or prose.
func (s *setting) needsAnywhere(v value, rest []byte, endsLine bool) grade {
	isName := (urlSafe | dot).run(bytes.TrimLeft(v.text, "&*$@:")) == len(bytes.TrimLeft(v.text, "&*$@:"))
	inExpression := len(rest) > 0 && strings.IndexByte(",;)({=?|+", rest[0]) >= 0
	oneWord := lower.run(v.text) == len(v.text) || has(v.text, "09")
	switch {
	case s.inParameters() && (!repeatsName(v.text) || s.meaning == password && has(v.text, "09")), s.isVariable() && (s.tight || !inExpression):
		return plain
	case s.link == equals && !s.tight && !endsLine, s.link == colon && s.tight && !s.quotedName && (inExpression || !isName):
		return generated
	case !s.tight && bytes.Count(v.text, []byte(".")) >= 2 && !looksRandom(v.text), isName && !s.tight && (inExpression && s.startsLine() || bytes.ContainsAny(v.text, ".") && !looksRandom(v.text)):
		return generated
	case s.link == equals && s.tight && !inExpression && (s.file.kind == filekind.Script || !repeatsName(v.text) && !bytes.ContainsAny(v.text, "_.")):
		return plain
	case s.meaning == password && s.link == colon && endsLine && s.followsPrefix() && alnum.run(v.text) == len(v.text) && !repeatsName(v.text):
		return plain
	case s.meaning == password && s.startsLine() && endsLine && (oneWord && !repeatsName(v.text) || s.link == colon && bytes.Contains(v.text, []byte("-"))):
		return plain
	}
	return made
}

// followsPrefix reports whether the name is set off from what stands ahead of it in
// its line, such as a log's time or the place that grep prints.
func (s *setting) followsPrefix() bool {
	return !s.startsLine() && (s.capitals || hasSuffix(s.lead, "  "))
}

// longBareValue is the length from which a word in code can be a key in a string of many lines.
const longBareValue = 32

// needsUnquotedInCode judges what is an expression, unless it stands inside a string.
func (s *setting) needsUnquotedInCode(v value) grade {
	inString := isOpen(s.lead, '"') || isOpen(s.lead, '\'') || isOpen(s.lead, '`')
	switch {
	case s.inParameters() && inString && s.meaning == password && !repeatsName(v.text):
		return plain
	case s.link == equals && s.tight && inString:
		return made
	case len(v.text) >= longBareValue && (base64|dashes).run(v.text) == len(v.text) && has(v.text, "09") && len(bytes.Trim(v.rest, " \"'`")) == 0:
		return generated
	}
	return never
}

func (s *setting) inComment() bool { return hasSuffix(bytes.TrimRight(s.lead, " \t-"), "#") }

// isChosenWord reports whether a plain value in code is more likely a password
// than a label or a key: one long word, or several with dashes between them.
func isChosenWord(v []byte) bool {
	small := strings.ToLower(string(v))
	if containsAny(small, "passw", "pwd") && len(v) < 16 || repeatsName(v) {
		return false
	}
	return len(v) >= 8 && lower.run(v) == len(v) || (lower|dashes).run(v) == len(v) && strings.Count(small, "-") >= 2 || len(v) >= 6 && !has(v, "az") && !has(v, "AZ") && hex.run(v) == len(v)
}

// isExpression reports whether a value that is all words names another one, as in
// var.db_password, DB_PASSWORD or a YAML alias or tag.
func isExpression(v []byte) bool {
	if len(v) < 2 {
		return false
	}
	word, _, spaced := bytes.Cut(v, []byte(" "))
	switch {
	case v[0] == '!' && spaced && alnum.run(word[1:]) == len(word)-1:
		return true
	case v[0] == '*':
		return (lower | dashes).run(v[1:]) == len(v)-1
	case bytes.Contains(v, []byte(".")), !has(v, "az") && bytes.Contains(v, []byte("_")):
		return repeatsName(v) || bytes.Count(v, []byte(".")) >= 3 && (lower|dot|dashes).run(v) == len(v) || hasAnyPrefix(string(v), "var.", "local.", "data.", "module.", "process.env")
	}
	return false
}

// isCode reports whether a value without quotes starts as an expression or a type does.
func isCode(v []byte) bool {
	if containsAny(string(v), "function(", "){", ");", "()", "++)", "=>") {
		return len(v) < 12 || !looksRandom(v) || bytes.Count(v, []byte("(")) > 1
	}
	text := bytes.TrimLeft(v, "&*$")
	n := (alnum | dashes | dot).run(text)
	name, rest := text[:n], string(text[n:])
	switch {
	case n == 0, isDigit(name[0]), n > 4 && looksRandom(name):
		return false
	case rest == "":
		return len(text) < len(v) && lower.has(name[0])
	case rest == "?", rest == "!":
		return bytes.Contains(name, []byte(".")) || oneOf(strings.ToLower(string(name)), plainValues)
	}
	// In "Sun(shine9" the bracket is one more sign.
	opens := rest[0] == '{' && hasSuffix(name, "Token") || strings.IndexByte("([{", rest[0]) >= 0 && (len(rest) == 1 || bytes.Contains(name, []byte(".")) || strings.ContainsAny(rest, ")]}'\"$") || lower.has(name[0]) && !has(text, "09"))
	return opens || hasAnyPrefix(rest, "->", "?.", "::")
}
