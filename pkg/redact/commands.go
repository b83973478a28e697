package redact

import (
	"bytes"

	"conch.example/conch.git/internal/filekind"
)

// command is a program, or a line of settings, that takes a password with no name
// beside it that would say so.
type command struct {
	name   string
	option string // that the password follows; with a space at its end, unless the two are joined
	skip   int    // words between the option and the password
	after  string // what stands between a user's name and the password, in one word
}

var commands = [...]command{
	{name: "mysql", option: " -p"},
	{name: "mariadb", option: " -p"},
	{name: "mongosh", option: " -p "},
	{name: "mongodump", option: " -p "},
	{name: "mongorestore", option: " -p "},
	{name: "redis-cli", option: " -a "},
	{name: "sqlcmd", option: " -P "},
	{name: "sqlplus", option: " ", after: "/"},
	{name: "sshpass", option: " -p "},
	{name: "docker login", option: " -p "},
	{name: "podman login", option: " -p "},
	{name: "registry login", option: " -p "},
	{name: "az login", option: " -p "},
	{name: "oc login", option: " -p "},
	{name: "cf login", option: " -p "},
	{name: "ldapsearch", option: " -w "},
	{name: "ldapadd", option: " -w "},
	{name: "ldapmodify", option: " -w "},
	{name: "mosquitto_", option: " -P "},
	{name: "ipmitool", option: " -P "},
	{name: "zip -", option: " -P "},
	{name: "7z ", option: " -p"},
	{name: "smbclient", option: " -U ", after: "%"},
	{name: "curl", option: " -u", after: ":"},
	{name: "curl", option: " --user=", after: ":"},
	{name: "lftp", option: " -u ", after: ","},
	{name: "http -a", option: " -a ", after: ":"},
	{name: "https -a", option: " -a ", after: ":"},
	{name: "htpasswd -b", option: " ", skip: 3},
	{name: "rabbitmqctl", option: " add_user ", skip: 1},
	{name: "gh secret set", option: " --body "},
	{name: "net user", option: " user ", skip: 1},
	{name: "-SecureString", option: " "},
	{name: "-SecureString", option: " -String "},
	{name: "snmp-server", option: " community "},
	{name: "rocommunity", option: " "},
	{name: "rwcommunity", option: " "},
	{name: "isakmp key", option: " key "},
	{name: "-server key", option: " key "},
	{name: "pre-shared-key", option: " "},
	{name: "stats auth", option: " auth ", after: ":"},
	{name: "auth.user.info", option: "=", after: ":"},
	{name: "NEO4J_AUTH", option: "AUTH", after: "/"},
	{name: "temporary password is", option: ": "},
	{name: "Password for", option: ": "},
	{name: `type="password"`, option: " value="},
	{name: "Unseal Key", option: ": "},
}

// rule masks the password in the command that starts at i.
func (c command) rule(m *masker, i int) {
	p := m.after(i)
	p = firstLine(p[:min(len(p), lookBack)])
	option := bytes.Index(p, []byte(c.option))
	if option < 0 || bytes.ContainsAny(p[:option], "|;&") || isLetter(c.name[len(c.name)-1]) && !endsWord(p[len(c.name):]) {
		return
	}
	at := i + option + len(c.option)
	for range c.skip {
		word, _, _ := bytes.Cut(m.lineAfter(at), []byte(" "))
		at += min(len(word)+1, len(m.lineAfter(at)))
	}
	if c.after != "" {
		at += len(m.lineAfter(at)) - len(bytes.TrimLeft(m.lineAfter(at), ":= "))
	}
	need := m.least()
	if c.option[0] != ' ' || len(c.option) == 1 || c.option[1] != '-' {
		need = made // Only its place tells it from a word in a sentence.
	}
	m.maskArgument(at, c.after, need)
}

// endsWord reports whether p is the rest of a program's name, and a space or a sign after it.
func endsWord(p []byte) bool {
	p = p[lower.run(p):]
	return len(p) > 0 && (p[0] == ' ' || p[0] == '=' || p[0] == ':')
}

// maskArgument masks the word at an offset, or its part behind a separator.
func (m *masker) maskArgument(at int, separator string, need grade) {
	v := argument(m.lineAfter(at), m.before(at))
	isNumbers := len(bytes.Trim(v.text, "0123456789:")) == 0 && bytes.Contains(v.text, []byte(":")) // ports, or a user and a group
	user, password, _ := bytes.Cut(v.text, []byte(separator))
	if separator == "/" {
		password, _, _ = bytes.Cut(password, []byte("@"))
	}
	if gradeOf(password) >= need && password[0] != '-' && !isNumbers && !bytes.Equal(user, password) {
		m.maskValue(at, value{text: password, offset: v.offset + len(user) + len(separator)}, "password")
	}
}

// argument reads a word of a command line, which follows lead.
func argument(p, lead []byte) value {
	if v, ok := quotedValue(p); ok && !isOpen(lead, p[0]) {
		return v
	}
	s := setting{lead: lead}
	return value{text: p[:s.wordEnd(p)]}
}

// userAndPassword masks the password in curl's -u user:password.
func (m *masker) userAndPassword(i int) {
	lead := m.lineBefore(i)
	// The option may start a line that continues the command.
	if bytes.Contains(lead, []byte("curl")) || len(bytes.Trim(lead, " \t+-")) == 0 {
		m.maskArgument(i+1+bytes.IndexByte(m.lineAfter(i+1), ' ')+1, ":", m.least())
	}
}

// echoed masks the password that is piped to the command at i.
func (m *masker) echoed(i int) {
	lead := m.lineBefore(i)
	echo := bytes.LastIndex(lead, []byte("echo "))
	if echo < 0 || !bytes.Contains(lead[echo:], []byte("|")) {
		return
	}
	rest := bytes.TrimPrefix(lead[echo+len("echo "):], []byte("-n "))
	separator := ""
	if hasPrefix(m.after(i), "chpasswd") {
		separator = ":"
	}
	m.maskArgument(i-len(rest), separator, m.least())
}

// call is a function that takes a password after a user's name, with no name of its own.
type call struct {
	name  string
	index int // of that argument
}

var calls = [...]call{
	{"getConnection(", 2}, {"new PDO(", 2}, {"mysqli_connect(", 2}, {"mysql_connect(", 2}, {"new mysqli(", 2},
	{"Credential(", 1}, {"Credentials(", 1}, {"Authentication(", 1}, {"BasicAuth(", 1}, {"login(", 1}, {"auth=(", 1}, {"auth = (", 1},
}

// rule masks the password in the call that starts at i.
func (c call) rule(m *masker, i int) {
	at := i + len(c.name)
	p := m.after(at)
	p = firstLine(p[:min(len(p), lookBack)])
	for index := 0; ; index++ {
		rest := p[spaces(p):]
		v, quoted := quotedValue(rest)
		if index == c.index {
			if gradeOf(v.text) >= made && !repeatsName(v.text) && m.current().kind != filekind.Translation {
				m.maskValue(at+spaces(p), v, "password")
			}
			return
		}
		if quoted {
			rest = v.rest
		}
		end := bytes.IndexAny(rest, ",()")
		if end < 0 || rest[end] != ',' {
			return
		}
		at += len(p) - len(rest) + end + 1
		p = rest[end+1:]
	}
}
