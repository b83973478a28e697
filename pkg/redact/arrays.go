package redact

import (
	"bytes"
	"slices"

	"conch.example/conch.git/internal/filekind"
)

// blanks may stand between the parts of JSON or SQL. A diff puts a sign ahead of each line.
const blanks = " \t\r\n+-"

// arrayHeader masks a table in JSON whose rows are arrays, if the word at i is in its
// array of names. That is the first of the rows, or stands under a key such as "columns".
func (m *masker) arrayHeader(i int) {
	f := m.current()
	if f.kind == filekind.Source || f.kind == filekind.Translation || f.example || m.table.separator != 0 || i < m.rowsEnd {
		return
	}
	// Most such words are keys, which a colon follows.
	rest := m.after(i)
	rest = bytes.TrimLeft(rest[min(len(rest), urlSafe.run(rest)+1):], " ")
	if hasPrefix(rest, ":") {
		return
	}
	behind := m.behind(i)
	open := bytes.LastIndexByte(behind, '[')
	if open < 0 || bytes.ContainsAny(behind[open:], ":]{") {
		return
	}
	lead := bytes.TrimRight(behind[:open], blanks+":")
	isFirstRow := hasSuffix(lead, "[")
	if !isFirstRow && !hasAnySuffix(lead, `columns"`, `headers"`, `header"`, `fields"`, `cols"`) {
		return
	}
	tail, _, closed := bytes.Cut(m.ahead(i, maxHeader, maxHeader), []byte("]"))
	t := table{separator: sqlRows, square: true, backslashes: true}
	for name := range bytes.SplitSeq(slices.Concat(behind[open+1:], tail), []byte(",")) {
		t.columns = append(t.columns, columnNamed(bytes.Trim(name, blanks)))
	}
	// Two cells that start with the name are a setting and its value.
	isPair := isFirstRow && len(t.columns) == 2 && t.columns[0].noun != ""
	if !closed || isPair || !t.hasSecrets() {
		return
	}
	at := i + len(tail) + 1
	if !isFirstRow {
		at = m.firstRow(at)
	}
	if at > 0 {
		m.followRows(t, at)
	}
}

// firstRow returns the offset of the first array in an array from at on, or 0. A
// few plain arrays may come first, as the index does in a table that pandas saves.
func (m *masker) firstRow(at int) int {
	const mostArrays = 3
	end := min(len(m.text), at+maxLine)
	p := m.text[at:end]
	for range mostArrays {
		n := bytes.IndexAny(p, "[{}")
		if n >= 0 && p[n] != '[' {
			return 0
		}
		p = bytes.TrimLeft(p[n+1:], blanks)
		if n < 0 || len(p) == 0 {
			m.short = m.short || end < at+maxLine && !m.last
			return 0
		}
		if p[0] == '[' {
			return end - len(p)
		}
	}
	return 0
}
