package redact

import (
	"bytes"
	"net/netip"
	"strings"

	"conch.example/conch.git/internal/filekind"
)

// The rules here find a password that only its place in a login gives away.

// bareAddress masks the password in user:password@host, with i at the @. With no
// scheme ahead of it, that is also the form of a label and an email address, as in
// from:ann2@example.com. So the host or the password must rule that out.
func (m *masker) bareAddress(i int) {
	user, password := loginAtEnd(m.before(i))
	if len(user) == 0 || oneOf(strings.ToLower(string(user)), " mailto sip sips xmpp acct ") || gradeOf(password) < made {
		return
	}
	rest := m.after(i + 1)
	host := bytes.TrimRight(rest[:(urlSafe|dot).run(rest)], ".")
	mayBeMailbox := (urlSafe|dot|base64).run(password) == len(password) && !isMixedWord(password)
	if isServer(host, rest[len(host):]) || isDomain(host) && !mayBeMailbox {
		m.maskPassword(i-len(password), password, host)
	}
}

// loginAtEnd returns the two halves of the user:password that p ends with, if it does.
func loginAtEnd(p []byte) (user, password []byte) {
	start := passwordStart(p)
	if start == 0 || p[start-1] != ':' {
		return nil, nil
	}
	end := start - 1
	for start = end; start > 0 && isNameByte(p[start-1]); {
		start--
	}
	if !isLetter(p[start]) || start > 0 && strings.IndexByte(" \t\n\"'`=+", p[start-1]) < 0 {
		return nil, nil
	}
	return p[start:end], p[end+1:]
}

// passwordStart returns the start of the word that p ends with.
func passwordStart(p []byte) int {
	start := len(p)
	for start > 0 && !endsPassword[p[start-1]] {
		start--
	}
	return start
}

// endsPassword has the bytes that a password in an address does not hold.
var endsPassword = [256]bool{
	'\t': true, '\n': true, '\r': true, ' ': true, '"': true, '\'': true, '`': true,
	':': true, '/': true, '<': true, '>': true, ',': true, ';': true, '@': true,
}

// isDomain reports whether a host ends with a dot and small letters.
func isDomain(host []byte) bool {
	top := bytes.LastIndexByte(host, '.') + 1
	return top > 0 && lower.run(host[top:]) == len(host)-top
}

// isMixedWord reports whether p has digits among capitals and small letters, and no dot.
func isMixedWord(p []byte) bool {
	return has(p, "AZ") && has(p, "az") && has(bytes.TrimRight(p, "0123456789"), "09") && !bytes.Contains(p, []byte("."))
}

// isServer reports whether a host is a number, or has a port at the start of rest.
func isServer(host, rest []byte) bool {
	if _, err := netip.ParseAddr(string(host)); err == nil {
		return true
	}
	if len(host) == 0 || !hasPrefix(rest, ":") {
		return false
	}
	port := rest[1 : 1+alnum.run(rest[1:])]
	return len(port) >= 2 && len(port) <= 5 && isPort(port)
}

// netrcEntry masks the password in "machine HOST login USER password PASSWORD", on
// one line or on several, as it is piped or as a script writes it.
func (m *masker) netrcEntry(i int) {
	const mostLines = 4
	at := i + len("machine ")
	host, rest, _ := bytes.Cut(m.lineAfter(at), []byte(" "))
	isProse := hasSuffix(m.before(i), " ") && !bytes.Contains(bytes.TrimRight(host, "."), []byte("."))
	if isProse || len(rest) > 0 && !hasPrefix(rest, "login ") && !hasPrefix(rest, "password ") {
		return
	}
	words := wordsAt(at, m.ahead(at, lookBack*mostLines, mostLines))
	for n := 1; n+1 < len(words); n += 2 {
		name := string(bytes.TrimLeft(words[n].text, "+-"))
		if name == "password" && gradeOf(words[n+1].text) >= m.least() {
			m.maskValue(0, words[n+1], "password")
		}
		if name != "login" && name != "account" {
			return
		}
	}
}

// wordsAt returns the words of p, which starts at an offset, without their quotes.
// A diff's sign that stands alone is no word.
func wordsAt(at int, p []byte) (words []value) {
	for field := range bytes.FieldsSeq(p) {
		gap := bytes.Index(p, field)
		at, p = at+gap+len(field), p[gap+len(field):]
		if text := bytes.TrimLeft(field, `"'`); len(bytes.Trim(text, "+-")) > 0 {
			words = append(words, value{text: bytes.TrimRight(text, `"'`), offset: at - len(text)})
		}
	}
	return words
}

// authCommand masks the last word of the AUTH that is said to Redis or to a mail
// server. A user's name or a method may stand ahead of it.
func (m *masker) authCommand(i int) {
	line := m.lineAfter(i)
	if !startsWord(m.before(i)) || hasSuffix(m.before(i), "_") || m.current().kind == filekind.Source || len(line) > lookBack {
		return
	}
	words := wordsAt(i, line)
	if len(words) < 2 || len(words) > 3 {
		return
	}
	last := words[len(words)-1]
	mayBeSentence := len(words) == 3 && !looksRandom(last.text) // such as "AUTH failed user01"
	isSetting := bytes.ContainsAny(bytes.TrimRight(last.text, "="), "=:")
	if gradeOf(last.text) >= made && has(last.text, "az") && !isCode(last.text) && !isSetting && !mayBeSentence {
		m.maskValue(0, last, "password")
	}
}

// pgpassLine masks the end of host:port:database:user:password, with i at the port's colon.
func (m *masker) pgpassLine(i int) {
	line := m.lineAfter(i)
	fields := bytes.SplitN(line, []byte(":"), 5)
	host := lastWord(m.before(i))
	if len(fields) < 5 || len(host) == 0 || bytes.Contains(host, []byte(":")) || bytes.ContainsAny(line[:len(line)-len(fields[4])], " \t/\"'") {
		return
	}
	m.maskArgument(i+len(line)-len(fields[4]), "", m.least())
}
