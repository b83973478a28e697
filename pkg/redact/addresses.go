package redact

import (
	"bytes"
	"strings"

	"conch.example/conch.git/internal/filekind"
)

// least returns the grade from which a value is masked where its place leaves no
// doubt that it is a credential. In code and manuals a plain word is an example.
func (m *masker) least() grade {
	if f := m.current(); f.kind == filekind.Source || f.kind == filekind.Translation || f.example {
		return made
	}
	return plain
}

// urlPassword masks the password in scheme://user:password@host, with i at the colon.
func (m *masker) urlPassword(i int) {
	const longest = 512
	start := i + len("://")
	p := m.after(start)
	colon, at := -1, -1
scan:
	for n, c := range p[:min(len(p), longest)] {
		switch {
		case c <= ' ', isQuote(c), c == '\\', c == '<':
			break scan
		case c == ':' && colon < 0:
			colon = n
		case c == '@':
			at = n
		case c == '/', c == '?', c == '#', c == ',':
			// People leave these unescaped in a password, but after a port they end the host.
			if colon < 0 || at > colon && (c == ',' || bytes.ContainsAny(p[at:n], ".:")) || p[0] == '[' || isPort(p[colon+1:n]) {
				break scan
			}
		}
	}
	switch {
	case at < 0:
	case colon >= 0 && colon < at:
		m.maskPassword(start+colon+1, p[colon+1:at], p[at+1:])
	case gradeOf(p[:at]) == generated: // a token in the user's place
		m.mask(start, start+at, "token")
	}
}

func isPort(p []byte) bool {
	return len(bytes.Trim(p, "0123456789")) == 0 || isReference(p) || string(p) == "port"
}

// maskPassword masks the password of an address, which goes on with host.
func (m *masker) maskPassword(at int, password, host []byte) {
	host = host[:(urlSafe | dot).run(host)]
	need := plain
	if len(host) == 0 || containsAny(string(host), "example.", "localhost") || !bytes.Contains(host, []byte(".")) {
		need = m.least()
	}
	if gradeOf(password) >= need {
		m.maskValue(at, value{text: password}, "password")
	}
}

// mysqlAddress masks the password in user:password@tcp(host), with i at the @.
func (m *masker) mysqlAddress(i int) {
	p := lastWord(m.before(i))
	if _, password, ok := bytes.Cut(p[bytes.LastIndexByte(p, '/')+1:], []byte(":")); ok {
		m.maskPassword(i-len(password), password, m.after(i+len("@tcp(")))
	}
}

// oracleAddress masks the password in oracle:thin:user/password@host.
func (m *masker) oracleAddress(i int) {
	p, _, _ := bytes.Cut(m.lineAfter(i), []byte(" "))
	login, host, ok := bytes.Cut(p, []byte("@"))
	user, password, _ := bytes.Cut(login, []byte("/"))
	if ok {
		m.maskPassword(i+len(user)+1, password, host)
	}
}

// authorization masks the value of such a header, but for the name of its scheme.
func (m *masker) authorization(s *setting, at int) {
	v, ok := s.headerValue(m.lineAfter(at))
	if !ok {
		return
	}
	need := generated
	if scheme, rest, spaced := bytes.Cut(v.text, []byte(" ")); spaced && urlSafe.run(scheme) == len(scheme) && !looksRandom(scheme) || spaced && hasPrefix(scheme, "AWS") {
		rest = bytes.TrimLeft(rest, " ")
		v.offset, v.text, need = v.offset+len(v.text)-len(rest), rest, made
		if oneOf(strings.ToLower(string(scheme)), " bearer basic token apikey bot ") && !repeatsName(rest) {
			need = m.least()
		}
	} else if !repeatsName(v.text) && (v.quoted || s.file.kind != filekind.Source) {
		need = made
	}
	// A scheme with parameters, such as Digest, takes the rest of the line.
	word, _, _ := bytes.Cut(v.text, []byte(" "))
	if name, first, ok := bytes.Cut(word, []byte("=")); ok && len(bytes.Trim(first, "=")) > 0 && urlSafe.run(name) == len(name) {
		if !isReference(first) && !containsAny(string(v.text), "{", "%s") && s.file.kind != filekind.Source {
			m.maskValue(at, v, s.noun)
		}
		return
	}
	if len(word) < len(v.text) {
		need = max(need, made)
	}
	v.text = bytes.TrimRight(word, ",;.)]")
	if gradeOf(word) != harmless && gradeOf(v.text) >= need && (v.quoted || s.file.kind != filekind.Source || need != generated || has(v.text, "09")) {
		m.maskValue(at, v, s.noun)
	}
}

// headerValue reads the value of a header as HTTP, JSON or a command line has it.
func (s *setting) headerValue(p []byte) (value, bool) {
	if s.link == mention || s.link == pair || s.link == element || len(p) == 0 {
		return value{}, false
	}
	list := len(p) - len(bytes.TrimLeft(p, "[{"))
	if v, ok := quotedValue(p[list:]); ok {
		v.offset += list
		return v, s.quotedName || !isOpen(s.lead, p[list])
	}
	if s.link != colon && s.link != equals {
		return value{}, false
	}
	if hasSuffix(s.lead, "[") || hasSuffix(s.lead, "] ") && list > 0 { // as Go prints a map
		p, _, _ = bytes.Cut(p, []byte("]"))
	} else {
		list = 0
	}
	for _, end := range [...]string{`\r`, `\n`, `\"`, `"`, "'", "`"} {
		if end[0] == '\\' || isOpen(s.lead, end[0]) {
			p, _, _ = bytes.Cut(p, []byte(end))
		}
	}
	return value{text: bytes.TrimRight(p[list:], " \t"), offset: list}, true
}

// cookies masks the values in a Cookie header, and the one in a Set-Cookie header.
func (m *masker) cookies(s *setting, at int) {
	v, ok := s.headerValue(m.lineAfter(at))
	if !ok {
		return
	}
	at += v.offset
	if !bytes.Contains(v.text, []byte("=")) && gradeOf(v.text) == generated && s.file.kind != filekind.Source {
		m.maskValue(at, value{text: v.text}, s.noun)
	}
	if !v.quoted && s.link == equals && !s.tight {
		return
	}
	for one := range bytes.SplitSeq(v.text, []byte(";")) {
		gap := spaces(one)
		name, text, ok := bytes.Cut(one[gap:], []byte("="))
		if !ok || len(name) == 0 || (urlSafe|dot|percent).run(name) < len(name) {
			return
		}
		text, _, _ = bytes.Cut(text, []byte(" "))
		if gradeOf(text) >= m.least() {
			m.maskValue(at, value{text: text, offset: gap + len(name) + 1}, s.noun)
		}
		if s.words[0] == "set" {
			return
		}
		at += len(one) + 1
	}
}

// bearer masks a token that is given without the header's name.
func (m *masker) bearer(i int) {
	at := i + len("Bearer ")
	p := m.after(at)
	p = bytes.TrimRight(p[:(base64|dashes|dot|tilde).run(p)], ".")
	if i >= m.valueEnd && gradeOf(p) == generated {
		m.maskValue(at, value{text: p}, "credential")
	}
}
