package redact

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"conch.example/conch.git/internal/filekind"
	"conch.example/conch.git/internal/scan"
)

const (
	cellSeparators = ",;\t|"
	// maxHeader is how far a header's ends, and the line above it, are looked for.
	maxHeader = 4096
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
	isBusy := i < m.rowsEnd || m.table.separator == sqlRows || m.table.returns
	if f.credential || f.example || f.kind != filekind.Unknown && f.kind != filekind.Prose || isBusy {
		return
	}
	if !endsCell(m.after(i)) {
		m.htmlHeader(i)
		return
	}
	t := table{guess: m.table.guess}
	above, header, next := m.linesAround(i, &t)
	if header == nil {
		return
	}
	t.separator = commonestSeparator(header)
	isCSV := strings.HasSuffix(f.name, ".csv")
	if isCSV && t.separator == ' ' && len(above) == 0 {
		t.separator = ',' // It has one column.
	}
	// Under another row, the word is a value, as in a list of what people searched for.
	if _, filled := t.count(above); filled > 1 {
		return
	}
	// Code and prose put a space after a comma.
	if t.separator == ',' && !isCSV && bytes.Contains(header, []byte(", ")) {
		return
	}
	if m.diff.state == inHunk && t.guess == noGuess {
		t.guess = guessBySigns // The diff may add a column.
	}
	if t.readHeader(header) {
		m.table, m.nextLine, m.longLine = t, next, false
	}
}

// linesAround returns the line that holds offset i and the one above it, without a
// diff's signs, and where the next one starts. line is nil if it can't be a header.
// It notes in t how the lines end.
func (m *masker) linesAround(i int, t *table) (above, line []byte, next int) {
	behind, ahead, signs := m.behind(i), m.ahead(i, maxHeader, 1), m.diff.signs()
	rest := firstLine(ahead)
	next = i + len(ahead)
	if signs == 0 && len(ahead) > len(rest)+len("\r\n") && scan.LineEnd(m.ahead(i, maxHeader, maxHeader)) == '\r' {
		t.returns, next = true, i+len(rest)+1
		behind = bytes.ReplaceAll(behind, []byte("\r"), []byte("\n"))
	}
	lead := lastLine(behind)
	if m.short || max(len(lead), len(rest)) == maxHeader || len(lead) < signs || hasPrefix(lead, "@@") || len(ahead) == maxHeader && !t.returns {
		return nil, nil, 0
	}
	above = firstLine(lastLine(bytes.TrimSuffix(behind[:len(behind)-len(lead)], []byte("\n"))))
	if hasPrefix(above, "@@") {
		above = nil
	}
	return above[min(signs, len(above)):], slices.Concat(lead[signs:], rest), next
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
	return t.quote == 0 && (found > 0 || found == 0 && (len(t.columns) > 2 || hasUsers || len(t.columns) == 1 && t.separator == ','))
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
	case n.meaning == secret && n.words[0] != "pwd":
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
