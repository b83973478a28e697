package redact

import (
	"bytes"

	"conch.example/conch.git/internal/filekind"
)

func isBlockScalar(p []byte) bool {
	p = bytes.TrimSpace(p)
	return len(p) > 0 && (p[0] == '|' || p[0] == '>') && len(bytes.Trim(p[1:], "+-123456789")) == 0
}

// blockScalar masks the lines that YAML gives as a name's value.
func (m *masker) blockScalar(s *setting, at int) {
	column := len(lastLine(s.lead))
	_, i := m.line(at)
	for first := true; i < at+maxLine; first = false {
		line, next := m.line(i)
		indent := m.indent(line)
		if indent <= column || indent == len(line) {
			return
		}
		if first && (s.file.kind == filekind.Translation || gradeOf(line[indent:]) < made && !hasPrefix(line[indent:], blockStart)) {
			return
		}
		m.mask(i+indent, i+len(line), s.noun)
		i = next
	}
}

// opensGroup reports whether a name's value is on the lines below it. p is the
// rest of the name's line.
func (s *setting) opensGroup(p []byte) bool {
	isYAML := s.file.kind != filekind.Source && s.file.kind != filekind.Translation
	return isYAML && s.link == colon && len(bytes.TrimSpace(p)) == 0 && s.startsLine()
}

// namesSecrets reports whether a name is that of a secret or of a group of them,
// and sets their noun.
func (s *setting) namesSecrets(text []byte) bool {
	one := s.name
	if singular, ok := bytes.CutSuffix(text, []byte("s")); ok && s.meaning == ordinary {
		one = readName(singular)
		s.noun = one.noun
	}
	return one.meaning == secret || one.meaning == password
}

// opensList reports whether p starts a list in brackets.
func (s *setting) opensList(p []byte) bool {
	return (s.link == colon || s.link == equals) && s.file.kind != filekind.Source && s.file.kind != filekind.Translation &&
		len(p) > 1 && p[0] == '[' && (isQuote(p[1]) || p[1] <= ' ')
}

// list masks the strings in the list at an offset.
func (m *masker) list(s *setting, at int) {
	for at++; !m.short; {
		p := m.ahead(at, lookAhead, 2)
		rest := bytes.TrimLeft(p, " \t\r\n,+-")
		v, ok := quotedValue(firstLine(rest))
		if !ok {
			return
		}
		at += len(p) - len(rest)
		if isSecretItem(v.text) {
			m.maskValue(at, v, s.noun)
		}
		at += v.offset + len(v.text) + 1
	}
}

// isSecretItem judges an item of a group of secrets. Those often name other secrets,
// as "db_password2" does, so one with parts must look as if a machine made it.
func isSecretItem(v []byte) bool {
	return gradeOf(v) == generated || gradeOf(v) == made && !bytes.ContainsAny(v, "_-./: ")
}

// group masks the values on the lines below a name: one that stands alone, or
// those of a list or a map.
func (m *masker) group(s *setting, at int) {
	column := len(lastLine(s.lead))
	_, i := m.line(at)
	for i < at+maxLine {
		line, next := m.line(i)
		indent := m.indent(line)
		if indent <= column || indent == len(line) {
			return
		}
		text := bytes.TrimRight(bytes.TrimPrefix(line[indent:], []byte("- ")), " \r")
		end := i + len(bytes.TrimRight(line, " \r"))
		if key, value, ok := bytes.Cut(text, []byte(": ")); ok {
			text = value
			if words := splitWords(key); len(words) == 0 || oneOf(words[len(words)-1], describes+"key user username ") {
				text = nil
			}
		}
		if quoted, ok := quotedValue(text); ok {
			end, text = end-len(text)+quoted.offset+len(quoted.text), quoted.text
		}
		if isSecretItem(text) {
			m.mask(end-len(text), end, s.noun)
		}
		i = next
	}
}
