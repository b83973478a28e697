package redact

import (
	"bytes"
	"strings"

	"conch.example/conch.git/internal/filekind"
)

// value is a literal at the start of the rest of a line.
type value struct {
	text   []byte
	offset int
	quoted bool
	rest   []byte // the line after it
}

// settingValue masks the value at offset at, whose line goes on as p, if it is a secret.
func (m *masker) settingValue(s *setting, at int, p []byte) {
	if s.link == colon && s.startsLine() && isBlockScalar(p) {
		m.blockScalar(s, at)
		return
	}
	if anchor, rest, ok := bytes.Cut(p, []byte(" ")); ok && s.link == colon && hasPrefix(anchor, "&") && !hasSuffix(anchor, ",") {
		at, p = at+len(anchor)+1, rest
	}
	if s.continuesBelow(p) {
		_, next := m.line(at)
		line := firstLine(m.ahead(next, lookAhead, 1))
		p = line[m.indent(line):]
		at = next + len(line) - len(p)
		if s.link == element && !hasPrefix(p, "<") && gradeOf(bytes.TrimSpace(p)) >= made {
			m.maskValue(at, value{text: bytes.TrimSpace(p)}, s.noun)
		}
		if len(p) == 0 || !isQuote(p[0]) {
			return
		}
	}
	v, ok := quotedValue(p)
	switch {
	case ok && !s.quotedName && s.link != element && isOpen(s.lead, p[0]):
		return // The quote ends a string, as in "password=" + input + "&".
	case ok:
	case s.link == operator, s.link == comma, len(p) == 0, isQuote(p[0]) && s.kind != filekind.Settings:
		return
	default:
		v = s.bareValue(p)
	}
	if gradeOf(v.text) >= s.needs(v) {
		m.maskValue(at, v, s.noun)
		if v.quoted {
			m.furtherStrings(s, m.valueEnd+1)
		}
	}
}

// continuesBelow reports whether a line ends, as p, ahead of its value.
func (s *setting) continuesBelow(p []byte) bool {
	p = bytes.TrimSpace(p)
	return s.link == element && len(p) == 0 || s.link == equals && !s.tight && (len(p) == 0 || string(p) == "(")
}

// furtherStrings masks the strings that are joined to a secret one, which ends
// ahead of at, and the new value in Terraform's "old" -> "new".
func (m *masker) furtherStrings(s *setting, at int) {
	for !m.short {
		p := m.ahead(at, lookAhead, 2)
		rest := bytes.TrimLeft(p, " \t\r\n+\\->")
		joint := p[:len(p)-len(rest)]
		v, ok := quotedValue(firstLine(rest))
		isJoined := bytes.ContainsAny(firstLine(joint), "+\\>") || bytes.Contains(joint, []byte(" + "))
		if !ok || !isJoined || gradeOf(v.text) < made || hasPrefix(v.rest, ":") {
			return
		}
		m.maskValue(at+len(joint), v, s.noun)
		at = m.valueEnd + 1
	}
}

func (m *masker) maskValue(at int, v value, noun string) {
	m.valueEnd = at + v.offset + len(v.text)
	m.mask(at+v.offset, m.valueEnd, noun)
}

// isOpen reports whether the last line of lead leaves a string open.
func isOpen(lead []byte, quote byte) bool {
	return isQuote(quote) && bytes.Count(lastLine(lead), []byte{quote})%2 == 1
}

// quotedValue reads a string. Its quotes may be escaped, as in JSON inside JSON,
// and it may have a letter ahead of it, as in Python.
func quotedValue(p []byte) (value, bool) {
	start := 0
	if len(p) > 1 && strings.IndexByte("bruLN@", p[0]) >= 0 {
		start = 1
	}
	open := start
	for open < min(len(p), 4) && p[open] == '\\' {
		open++
	}
	if open == len(p) || !isQuote(p[open]) {
		return value{}, false
	}
	quote := p[start : open+1]
	for i := open + 1; i < len(p); i++ {
		if bytes.HasPrefix(p[i:], quote) {
			return value{p[open+1 : i], open + 1, true, p[i+len(quote):]}, true
		}
		if p[i] == '\\' && bytes.IndexByte(p[min(i+2, len(p)):], p[open]) >= 0 {
			i++
		}
	}
	return value{}, false
}

// bareValue reads a value that has no quotes.
func (s *setting) bareValue(p []byte) value {
	start, end := 0, len(p)
	cut := func(marks ...string) {
		for _, mark := range marks {
			if i := bytes.Index(p[start:end], []byte(mark)); i >= 0 {
				end = start + i
			}
		}
	}
	switch {
	case s.link == element && hasPrefix(p, "<![CDATA["):
		start = len("<![CDATA[")
		cut("]]>")
	case s.link == element:
		cut("</")
		if end == len(p) {
			end = 0
		}
	case hasSuffix(s.lead, "${"):
		cut("}")
	case hasPrefix(p, "#") && s.link == colon && !s.tight:
		end = 0
	case hasSuffix(s.lead, "%"), hasSuffix(s.lead, "&quot;"):
		end = s.wordEnd(p)
		cut("%26", "&")
	case s.kind == filekind.Settings && s.link != space && s.link != mention && s.startsLine() && !s.inString() &&
		(!s.tight || strings.HasSuffix(s.file.name, ".properties") || hasSuffix(s.lead, " - ") && !bytes.Contains(p, []byte("="))):
		cut(" #", "\t#", " ;", " //")
		if !bytes.Contains(p, []byte("{")) {
			cut(" }")
		}
		end = start + len(bytes.TrimRight(p[start:end], " \t,"))
	case s.inParameters() && hasSuffix(s.lead, ";") && s.meaning == password && endsParameter(p) > 0:
		end = endsParameter(p)
	default:
		end = s.wordEnd(p)
	}
	return value{text: p[start:end], offset: start, rest: p[end:]}
}

// inString reports whether the name starts a string that holds its value too.
func (s *setting) inString() bool {
	return !s.quotedName && len(s.lead) > 0 && isQuote(s.lead[len(s.lead)-1])
}

// wordEnd returns the end of a value in the midst of other text.
func (s *setting) wordEnd(p []byte) int {
	end := 0
	for ; end < len(p) && !isSpace(p[end]); end++ {
		c, rest := p[end], p[end+1:]
		if isQuote(c) && (isOpen(s.lead, c) || len(rest) == 0 || !alnum.has(rest[0])) || c == '<' && hasPrefix(rest, "/") ||
			c == '\\' && len(rest) > 0 && strings.IndexByte(`nr"`, rest[0]) >= 0 && !s.startsLine() ||
			(c == ';' || c == '&' || c == ',') && (startsParameter(rest) || s.inParameters() && hasSuffix(s.lead, string(c))) {
			break
		}
	}
	closers := ",;"
	if !s.startsLine() {
		closers = ",;.)]}>|*"
	}
	if end > 0 && (isReference(p[:end]) || p[0] == '<' || p[0] == '[') {
		return 0
	}
	return len(bytes.TrimRight(p[:end], closers))
}

// endsParameter returns the offset of the semicolon after a connection string's value, or 0.
func endsParameter(p []byte) int {
	end := bytes.IndexAny(p, `;"'`)
	if end < 0 || p[end] != ';' || !startsParameter(p[end+1:]) {
		return 0
	}
	return end
}

// startsParameter reports whether p starts with a name, such as "User Id", and an equals sign.
func startsParameter(p []byte) bool {
	p = bytes.TrimPrefix(p, []byte("amp;"))
	for i, c := range p[:min(len(p), 32)] {
		if !isNameByte(c) && c != ' ' {
			return c == '=' && i > 1
		}
	}
	return false
}

// needs returns the grade from which a value is masked where it stands.
func (s *setting) needs(v value) grade {
	need := s.needsByPlace(v)
	switch {
	case s.kind == filekind.Translation, s.meaning == maybeSecret, s.meaning == secret && len(v.text) < 6:
		need = max(need, generated)
	case s.file.example, s.meaning == secret && (bytes.ContainsAny(v.text, " ") && !s.isVariable() || len(s.words) == 1 && !s.capitals && s.mayBeName(v.text)):
		need = max(need, made)
	}
	inCode := s.kind == filekind.Source || s.kind == filekind.Configuration
	switch {
	case !v.quoted && !s.isVariable() && isCode(v.text), s.kind == filekind.Source && s.meaning == password && isUUID(v.text):
		return never
	case s.meaning == maybeSecret && (base64|dashes|dot|percent|tilde).run(v.text) < len(v.text):
		return never
	case len(s.words) > 1 && s.quotedName && strings.HasPrefix(strings.Join(splitWords(v.text), " "), strings.Join(s.words, " ")):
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
	inCode := s.kind == filekind.Source || s.kind == filekind.Configuration
	rest := bytes.TrimSpace(v.rest)
	endsLine := len(rest) == 0 || rest[0] == '#'
	option := hasSuffix(s.lead, " ") && s.link == space && !s.startsLine() && !v.quoted
	switch {
	case inCode && !v.quoted:
		return s.needsUnquotedInCode(v)
	case s.link == mention && !hasPrefix(rest, "|") && s.meaning != password && !(s.noun == "secret" && s.kind == filekind.Settings),
		s.link == mention && lower.run(v.text) == len(v.text)-1 && hasAnySuffix(v.text, "!", "?"):
		return generated
	case s.meaning == password && s.quotedName && s.link == colon && len(bytes.Trim(v.text, "0123456789")) == 0 && len(v.text) >= 6,
		s.link == space && v.quoted && hasSuffix(s.lead, "ENCRYPTED "):
		return plain
	case s.link == space && !v.quoted && !option && !endsLine:
		return never
	case s.link == space && (s.kind == filekind.Settings || s.kind == filekind.Script || s.words[0] == "requirepass") && s.meaning == password && (v.quoted || s.capitals || s.words[0] != "password") && !s.inComment():
		return plain
	case s.link == space && s.meaning != password && !option && !s.capitals:
		return generated
	case s.link == mention, s.link == space, s.link == comma && !s.capitals:
		return made
	case s.kind == filekind.Source:
		if s.meaning == password && s.link != comma && isChosenWord(v.text) {
			return plain
		}
		return made
	case s.kind == filekind.Configuration && (repeatsName(v.text) && !s.capitals || s.link == operator && !s.quotedName):
		return made
	case s.kind == filekind.Configuration:
		return plain
	case v.quoted && (s.kind == filekind.Settings || s.kind == filekind.Script), s.link == element, hasSuffix(s.lead, "${"):
		return plain
	case v.quoted && repeatsName(v.text) && !s.isVariable():
		return made
	case v.quoted && (s.meaning == password || s.capitals) && (s.link != operator || s.quotedName):
		return plain
	case v.quoted:
		return made
	case s.kind == filekind.Settings && s.startsLine() && (!s.inComment() || !bytes.Contains(v.text, []byte(" "))):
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
	case s.link == equals && s.tight && !inExpression && (s.kind == filekind.Script || !repeatsName(v.text) && !bytes.ContainsAny(v.text, "_.")):
		return plain
	case s.meaning == password && s.startsLine() && endsLine && (oneWord && !repeatsName(v.text) || s.link == colon && bytes.Contains(v.text, []byte("-"))):
		return plain
	}
	return made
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
