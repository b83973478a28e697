package redact

import (
	"bytes"
	"strings"

	"conch.example/conch.git/internal/filekind"
)

const maxName = 96

// setting is a name, and the text around it.
type setting struct {
	name
	link       link
	lead       []byte // the text ahead of the name, as from [masker.before]
	quotedName bool
	tight      bool // there is no space around the link
	file       *file
}

// setting masks the value under the name that has a trigger at i.
func (m *masker) setting(i int) {
	if i < m.valueEnd || i < m.tokenEnd {
		return
	}
	lead, rest := m.before(i), m.after(i)
	start := i
	for i-start < maxName && len(lead) > 0 && isNameByte(lead[len(lead)-1]) {
		start, lead = start-1, lead[:len(lead)-1]
	}
	size := (urlSafe | dot).run(rest[:min(maxName, len(rest))])
	text := m.text[start : i+size]
	if inSentence(lead, text, rest[size:]) {
		return
	}
	s := setting{lead: lead}
	at := i + size + s.readLink(text, rest[size:])
	if s.link == noLink {
		return
	}
	// In a string, the name may follow an escaped line end.
	if hasSuffix(s.lead, `\`) && len(text) > 1 && (text[0] == 'n' || text[0] == 't') {
		text, s.lead = text[1:], nil
	}
	s.file = m.current()
	if s.link == equals || s.link == colon && s.file.kind == filekind.Source {
		at += wrapperSize(m.after(at))
	}
	if s.file.kind == filekind.Source && (s.link != equals || !s.tight) && s.link != pair && !mayBeLiteral(m.after(at)) && !hasSuffix(text, "ion") && !hasSuffix(text, "kie") {
		return
	}
	s.name = readName(text)
	s.readParameter(text)
	line := m.lineAfter(at)
	switch {
	case s.opensGroup(line) && s.namesSecrets(text):
		m.group(&s, at)
	case s.opensList(m.after(at)) && s.namesSecrets(text):
		m.list(&s, at)
	case s.meaning == ordinary:
	case s.link == pair:
		m.pairedValue(&s, at)
	case s.link == colon && s.quotedName && s.meaning <= password && hasPrefix(m.after(at), "{"):
		m.pairedValue(&s, at+1)
	default:
		m.valueOf(&s, at, line)
	}
}

// valueOf masks a setting's value at offset at, whose line goes on as p.
func (m *masker) valueOf(s *setting, at int, p []byte) {
	switch s.meaning {
	case authorization:
		m.authorization(s, at)
	case cookie:
		m.cookies(s, at)
	case seedPhrase:
		v, quoted := quotedValue(p)
		if !quoted {
			v.text = p
		}
		if words := bytes.Fields(v.text); len(words) >= 12 && len(words)%3 == 0 && lower.run(bytes.Join(words, nil)) == len(v.text)-len(words)+1 {
			m.maskValue(at, v, s.noun)
		}
	default:
		m.settingValue(s, at, p)
	}
}

// wrapperSize returns the size of a call that only converts the string in it, up to that string.
func wrapperSize(p []byte) int {
	n := (urlSafe | dot).run(p)
	if hasPrefix(p, "[]byte") {
		n = len("[]byte")
	} else if hasPrefix(p, "String::from") {
		n = len("String::from")
	}
	if n+1 >= len(p) || p[n] != '(' || !isQuote(p[n+1]) {
		return 0
	}
	name := p[bytes.LastIndexAny(p[:n], ".:]")+1 : n]
	if !oneOf(string(name), " byte GetBytes from encode Some SecretStr MD5 md5 SHA1 SHA2 crypt ") {
		return 0
	}
	return n + 1
}

// inSentence reports whether a name stands between other words, with no link after
// it. Most triggers do, so this must be quick.
func inSentence(lead, name, rest []byte) bool {
	n := len(lead)
	afterWord := n > 1 && lead[n-1] == ' ' && (alnum.has(lead[n-2]) || n > 2 && alnum.has(lead[n-3]) && (lead[n-2] == ',' || lead[n-2] == '>'))
	if !afterWord || !lower.has(name[0]) || len(rest) == 0 {
		return false
	}
	return rest[0] == '\n' ||
		len(rest) > 1 && rest[0] == ' ' && (alnum.has(rest[1]) || rest[1] == '/') && !hasPrefix(rest, " is") && !hasPrefix(rest, " or ") && !hasPrefix(rest, " string") &&
			!startsWithMadeWord(rest[1:]) && (len(rest) < 3 || rest[2] != ' ' || !isDigit(rest[1]))
}

// mayBeLiteral rules out most expressions, without the cost of reading their names.
// A literal may also start on the next line.
func mayBeLiteral(p []byte) bool {
	n := (base64 | dashes).run(p)
	return n >= longBareValue || n < 2 && n < len(p) && (isQuote(p[n]) || p[n] == '\\' || p[n] == '@') ||
		hasAnyPrefix(string(p[:min(len(p), 2)]), "\n", "\r", "(\n", "(\r")
}

func isNameByte(c byte) bool { return (urlSafe | dot).has(c) }

// isPairName reports whether the name is itself given as a value.
func (s *setting) isPairName() bool {
	lead := bytes.TrimRight(s.lead, "\"' \\")
	if hasSuffix(lead, "variable") {
		return s.quotedName
	}
	label := bytes.TrimRight(lead, "\"'\\:=> ")
	return len(label) < len(lead) && (hasSuffix(label, "name") || hasSuffix(label, "Name") || hasSuffix(label, "key") || hasSuffix(label, "Key"))
}

// startsLine reports whether the name is the first thing on its line, but for a
// list's dash, a diff's sign, a comment's mark or a word such as "export".
func (s *setting) startsLine() bool {
	lead := s.lead
	for _, word := range [...]string{"export ", "ENV ", "ARG ", "set ", "SET ", "$env:", "#define "} {
		if hasSuffix(lead, word) {
			lead = lead[:len(lead)-len(word)]
		}
	}
	for i := len(lead) - 1; i >= 0 && !isLineEnd(lead[i]); i-- {
		switch lead[i] {
		case ' ', '\t', '-', '+', '>', '<', '#', '*', '"', '\'', ':':
		default:
			return false
		}
	}
	return true
}

// inParameters reports whether the setting is in a URL's query or a connection string.
func (s *setting) inParameters() bool {
	return s.link == equals && s.tight && len(s.lead) > 0 && bytes.IndexByte([]byte("?&;"), s.lead[len(s.lead)-1]) >= 0
}

// readParameter gives their meaning to the names that have one only in some places.
func (s *setting) readParameter(text []byte) {
	last := ""
	if len(s.words) > 0 {
		last = s.words[len(s.words)-1]
	}
	switch {
	case string(text) == "PASS" && s.link != equals: // a test's result
		s.meaning = ordinary
	case string(text) == "secret" && s.link == colon && bytes.Contains(lastWord(s.lead), []byte(":secretsmanager:")): // its name at AWS
		s.meaning = ordinary
	case last == "sig" && len(s.words) == 1 && s.inParameters(), last == "signature" && s.link == equals && s.tight:
		s.meaning, s.noun = maybeSecret, "signature"
	case (last == "key" || last == "code") && len(s.words) == 1 && s.inParameters():
		s.meaning, s.noun = maybeSecret, last
	case strings.HasSuffix(last, "sessionid") && (s.link == pair || s.link == equals && s.tight):
		s.meaning, s.noun = maybeSecret, "cookie"
	case last == "pwd" && s.inParameters():
		s.meaning = password
	}
}

// pairedValue looks for the value that belongs to a name in the next few lines.
func (m *masker) pairedValue(s *setting, at int) {
	labels, lines := []string{"value", "Value", "<string", "<value"}, 4
	if hasSuffix(bytes.TrimRight(s.lead, `" `), "variable") {
		labels, lines = []string{"default"}, 6
	}
	for line := m.lineAfter(at); lines > 0; lines-- {
		rest := bytes.TrimPrefix(bytes.TrimPrefix(line, []byte("</key>")), []byte("</name>"))
		rest = bytes.TrimPrefix(bytes.TrimLeft(rest, " \t\"'\\,+-"), []byte("Parameter"))
		if hasPrefix(rest, ">") { // <entry key="name">value</entry>
			s.link = element
			m.valueOf(s, at+len(line)-len(rest)+1, rest[1:])
			return
		}
		for _, label := range labels {
			if !hasPrefix(rest, label) {
				continue
			}
			var found setting
			skip := len(label) + found.readLink([]byte(label), rest[len(label):])
			if found.link == equals || found.link == colon || found.link == element {
				s.link, s.lead, s.tight, s.quotedName = found.link, nil, false, true
				m.valueOf(s, at+len(line)-len(rest)+skip, rest[skip:])
				return
			}
		}
		// Only in a variable's block may any other setting stand between the two.
		isBetween := len(labels) == 1 || len(rest) == 0 || hasPrefix(rest, "sensitive") || hasPrefix(rest, `type"`)
		if !isBetween || hasPrefix(rest, "}") || len(line) > lookBack {
			return
		}
		_, at = m.line(at)
		line, _ = m.line(at)
	}
}

func spaces(p []byte) int {
	n := 0
	for n < len(p) && isSpace(p[n]) {
		n++
	}
	return n
}
