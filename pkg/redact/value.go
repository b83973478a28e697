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
	case s.link == operator, s.link == comma, len(p) == 0, isQuote(p[0]) && s.file.kind != filekind.Settings:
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
	case hasSuffix(s.lead, ";") && hasPrefix(p, "{") && gradeOf(p[1:max(1, bytes.IndexByte(p, '}'))]) >= made: // ODBC's quotes
		start = 1
		cut("}")
	case hasPrefix(p, "#") && s.link == colon && !s.tight:
		end = 0
	case hasSuffix(s.lead, "%"), hasSuffix(s.lead, "&quot;"):
		end = s.wordEnd(p)
		cut("%26", "&")
	case s.file.kind == filekind.Settings && s.link != space && s.link != mention && s.startsLine() && !s.inString() &&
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
