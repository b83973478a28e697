package redact

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"conch.example/conch.git/internal/filekind"
)

const (
	cellSeparators = ",;\t|"
	// maxHeader is how far back a header's start, and the line above it, are looked for.
	maxHeader = 2048
	// maxColumnName is in bytes. A longer cell is taken for a sentence.
	maxColumnName = 60
)

// passwordAbroad has the word in other languages. Programs name their settings in
// English everywhere, but people write their own sheets and notes in their own words.
var passwordAbroad = [...]string{"passwort", "kennwort", "wachtwoord", "mot de passe", "contraseña", "senha", "пароль", "密码", "パスワード", "비밀번호"}

// column has no noun if it holds no secrets.
type column struct {
	noun  string
	least grade
}

// tableHeader starts to follow a table, if the word at i is in its header.
func (m *masker) tableHeader(i int) {
	f := m.current()
	inSQL := i < m.rowsEnd || m.table.separator == sqlRows
	if f.credential || f.example || f.kind != filekind.Unknown && f.kind != filekind.Prose || inSQL || !endsCell(m.after(i)) {
		return
	}
	behind := m.behind(i)
	lead := lastLine(behind)
	signs := m.diff.signs()
	if len(lead) == maxHeader || len(lead) < signs {
		return
	}
	rest, next := m.line(i)
	if m.short || len(rest) > lookAhead {
		return
	}
	header := append(bytes.Clone(lead[signs:]), rest...)
	above := lastLine(bytes.TrimSuffix(behind[:len(behind)-len(lead)], []byte("\n")))
	above = bytes.TrimSuffix(above, []byte("\r"))
	t := table{separator: commonestSeparator(header), guess: m.table.guess}
	// Under another row, the word is a value, as in a list of what people searched for.
	if _, filled := t.count(above[min(signs, len(above)):]); filled > 1 && !hasPrefix(above, "@@") || hasPrefix(lead, "@@") {
		return
	}
	// Code and prose put a space after a comma.
	isCSV := strings.HasSuffix(f.name, ".csv")
	if t.separator == ',' && !isCSV && bytes.Contains(header, []byte(", ")) {
		return
	}
	if signs > 0 && t.guess == noGuess {
		t.guess = guessBySigns // The diff may add a column.
	}
	if t.readHeader(header) {
		m.table, m.nextLine, m.longLine = t, next, false
	}
}

// endsCell reports whether p starts with the end of a column's name.
func endsCell(p []byte) bool {
	for i, c := range p[:min(len(p), maxColumnName)] {
		if hasPrefix(p[i:], "  ") {
			return true
		}
		if !isNameByte(c) && c < utf8.RuneSelf && !strings.ContainsRune(` "*`, rune(c)) {
			return isLineEnd(c) || strings.IndexByte(cellSeparators, c) >= 0
		}
	}
	return false
}

// behind returns the maxHeader bytes ahead of i, also those that were written out.
func (m *masker) behind(i int) []byte {
	if i >= maxHeader {
		return m.text[i-maxHeader : i]
	}
	return lastBytes(append(bytes.Clone(m.written), m.text[:i]...), maxHeader)
}

func lastBytes(p []byte, n int) []byte { return p[max(0, len(p)-n):] }

func commonestSeparator(line []byte) byte {
	best, most := byte(' '), 0
	for _, c := range []byte(cellSeparators) {
		if n := bytes.Count(line, []byte{c}); n > most {
			best, most = c, n
		}
	}
	return best
}

// readHeader reports whether a line is a row of names, of which one says secret.
func (t *table) readHeader(line []byte) bool {
	found, hasUsers := -1, false
	for _, cell := range t.cells(line) {
		if len(cell) > maxColumnName {
			return false
		}
		c := columnNamed(bytes.Trim(cell, "*\ufeff\""))
		if c.noun != "" {
			found = len(t.columns)
		}
		hasUsers = hasUsers || oneOf(strings.ToLower(string(cell)), " id user username login email account ")
		t.columns = append(t.columns, c)
	}
	// A manual's table, unlike a list of accounts, has plain words under any heading.
	if (t.separator == '|' || t.separator == ' ') && !hasUsers {
		for i := range t.columns {
			t.columns[i].least = max(t.columns[i].least, made)
		}
	}
	// Two cells that start with the name are a setting and its value.
	return t.quote == 0 && (found > 0 || found == 0 && len(t.columns) > 2)
}

func columnNamed(cell []byte) column {
	if bytes.ContainsAny(cell, "=:(){}<>`/") {
		return column{}
	}
	n := readName(cell)
	if slices.Contains(passwordAbroad[:], strings.ToLower(string(cell))) {
		n.meaning, n.noun = password, "password"
	}
	switch {
	case len(n.words) > 3, n.meaning != password && n.meaning != secret:
		return column{}
	case n.noun == "token":
		return column{n.noun, generated} // It may be a column of words.
	case n.meaning == secret && n.noun != "password":
		return column{n.noun, made}
	}
	return column{n.noun, plain}
}

// holds reports whether a cell of the column is a secret.
func (c column) holds(cell []byte) bool {
	if c.noun == "" {
		return false
	}
	isPIN := len(cell) >= 4 && len(bytes.Trim(cell, "0123456789")) == 0
	return gradeOf(cell) >= c.least || c.least == plain && isPIN
}

// settingAbroad masks the value after one of passwordAbroad at i, as in a note.
func (m *masker) settingAbroad(i int) {
	p := m.lineAfter(i)
	end := bytes.IndexAny(p[:min(len(p), 20)], ":=：")
	if end < 0 || m.current().kind == filekind.Translation || m.current().kind == filekind.Source {
		return
	}
	if slices.Contains(passwordAbroad[:], strings.ToLower(string(bytes.Trim(p[:end], " *")))) {
		rest := bytes.TrimLeft(p[end:], ":=： *")
		if len(rest) > 0 && rest[0] < utf8.RuneSelf {
			m.maskArgument(i+len(p)-len(rest), "", made)
		}
	}
}
