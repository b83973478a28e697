package redact

import "bytes"

// link is what joins a name to its value.
type link uint8

const (
	noLink   link = iota
	equals        // name = value
	colon         // name: value
	space         // name value, as after an option or in a server's settings
	operator      // name => "value", name("value") and the like, which need the quotes
	comma         // set("name", "value")
	element       // <name>value</name>
	mention       // the name is value, and | name | value |
	pair          // name="name" value="value", perhaps on two lines
)

// readLink reads what follows a name, and returns the offset of the value.
func (s *setting) readLink(name, p []byte) int {
	i := 0
	for i < min(len(p), 6) && (isQuote(p[i]) || p[i] == '\\' || p[i] == ']' || p[i] == '*' || p[i] == ')') {
		s.quotedName = s.quotedName || isQuote(p[i])
		i++
	}
	closed := i
	i += spaces(p[i:])
	rest, size := p[i:], 1
	switch {
	case (len(rest) == 0 || rest[0] != ':' && rest[0] != '=') && s.isPairName():
		s.link = pair
		return closed
	case hasPrefix(rest, ":: ") && i == 0: // base64 in LDIF
		s.link, size = colon, 2
	case len(rest) == 0, hasPrefix(rest, "::"), hasPrefix(rest, "://"), hasPrefix(rest, ":?"), hasPrefix(rest, ":+"):
	case hasPrefix(rest, "%3D"):
		s.link, s.tight = equals, true
		return i + len("%3D")
	case hasPrefix(rest, "&quot;:&quot;"):
		s.link, s.tight = equals, true
		return i + len("&quot;:&quot;")
	case hasPrefix(rest, "=> ") && hasPrefix(p, "] "): // as PHP prints an array
		s.link, size = colon, 2
	case hasPrefix(rest, "==="), hasPrefix(rest, "!=="), hasPrefix(rest, "||="):
		s.link, size = operator, 3
	case hasPrefix(rest, "=>"), hasPrefix(rest, "=="), hasPrefix(rest, "!="), hasPrefix(rest, "||"), hasPrefix(rest, "??"), hasPrefix(rest, "<-"):
		s.link, size = operator, 2
	case hasPrefix(rest, ":="), hasPrefix(rest, "?="):
		s.link, size = equals, 2
	case rest[0] == '=':
		s.link = equals
	case rest[0] == ':':
		s.link = colon
		if n := typeAndEquals(rest[1:]); n > 0 {
			s.link, size = equals, 1+n
		} else if hasPrefix(rest, ":** ") {
			size = 3
		} else if hasPrefix(rest, ":-") && hasSuffix(s.lead, "${") {
			size = 2
		}
	case rest[0] == '(' && i == 0:
		s.link = operator
	case rest[0] == ',' && s.quotedName && (name[0] == '-' || hasAnySuffix(bytes.TrimRight(s.lead, "\"' "), "(", "[[", ", [")):
		s.link = comma
	case rest[0] == ',' && i == 0 && hasSuffix(s.lead, "{"): // as Erlang writes it
		s.link = comma
	case rest[0] == '>' && i == 0 && !hasSuffix(s.lead, "/"):
		s.link = element
	case hasSuffix(s.lead, "<") && i > 0 && bytes.Contains(firstLine(rest), []byte(">")):
		s.link, size = element, bytes.IndexByte(rest, '>')+1
	case rest[0] == '|' && (bytes.Contains(lastLine(s.lead), []byte("| ")) || i > 0 && s.startsLine()):
		s.link = mention
	case i > closed && !isLineEnd(rest[0]):
		size = s.readWords(name, rest)
	}
	if s.link == noLink {
		return 0
	}
	gap := spaces(p[i+size:])
	s.tight = i == closed && gap == 0 && size == 1
	return i + size + gap
}

// readWords finds the link where only a space follows the name, and returns its size.
func (s *setting) readWords(name, rest []byte) int {
	switch {
	case hasPrefix(rest, "is "), hasPrefix(rest, "is: "):
		s.link = mention
		return 3
	case hasPrefix(rest, "or ") && !hasSuffix(s.lead, "`"):
		s.link = operator
		return 3
	case hasPrefix(rest, "string = "):
		s.link = equals
		return len("string =")
	case len(rest) > 2 && isDigit(rest[0]) && rest[1] == ' ' && startsWithMadeWord(rest[2:]): // a router's kind of encryption
		s.link = mention
		return 2
	case isQuote(rest[0]) && (!s.quotedName || bytes.Contains(s.lead, []byte(" set "))), name[0] == '-', s.startsLine():
		s.link = space
	case !s.quotedName && startsWithMadeWord(rest):
		s.link = mention
	}
	return 0
}

// startsWithMadeWord reports whether p starts with a word that has digits, and is no
// path and no part of code.
func startsWithMadeWord(p []byte) bool {
	word := p[:(base64 | dashes | dot).run(p)]
	if len(word) < 6 || word[0] == '/' && !looksRandom(word) {
		return false
	}
	return has(word, "09") && !hasPrefix(p[len(word):], "(") && !bytes.Contains(bytes.TrimRight(word, "="), []byte("="))
}

// typeAndEquals returns the size of the ` str =` in `name: str = "value"`, or 0.
func typeAndEquals(p []byte) int {
	for i := 1; i < min(len(p), 32) && p[0] == ' '; i++ {
		switch c := p[i]; {
		case c == '=' && p[i-1] == ' ' && i+2 < len(p) && p[i+1] == ' ' && isQuote(p[i+2]):
			return i + 1
		case !alnum.has(c) && bytes.IndexByte([]byte(" &'?|[]"), c) < 0:
			return 0
		}
	}
	return 0
}
