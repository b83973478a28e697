package redact

import (
	"bytes"
	"strings"

	"conch.example/conch.git/internal/filekind"
)

const (
	// sqlRows is the separator of a table whose rows are those of an INSERT.
	sqlRows = '('
	// maxColumnList bounds the list of a statement's columns, in bytes.
	maxColumnList = 32 << 10
	maxDepth      = 10 // of the brackets in such a list
	// maxSchema is how many tables' columns are remembered.
	maxSchema = 10_000
)

// schema is what the text has said of its SQL tables so far.
type schema struct {
	columns map[string][]column // by table
	// A dump repeats one INSERT up to its VALUES, so the last is kept with its table.
	insert []byte
	table  table
}

// createTable remembers a table's columns, since a dump's INSERT may not name them.
func (m *masker) createTable(i int) {
	name, at := m.tableName(i + len("create "))
	columns, _ := m.columnList(at)
	if m.short || columns == nil || len(m.schema.columns) == maxSchema {
		return
	}
	if m.schema.columns == nil {
		m.schema.columns = map[string][]column{}
	}
	m.schema.columns[name], m.schema.insert = columns, nil
}

// readInsert returns the table of the INSERT at i, and where its VALUES end. The
// table has no separator if there is nothing to mask.
func (m *masker) readInsert(i int) (t table, end int) {
	if last := m.schema.insert; last != nil && bytes.HasPrefix(m.text[i:], last) {
		return m.schema.table, i + len(last)
	}
	name, at := m.tableName(i + alnum.run(m.after(i)))
	columns, at := m.columnList(at)
	at = m.skipBlanks(at)
	if m.short || name == "" || !hasPrefixFold(m.text[at:], "values") {
		return table{}, at
	}
	if columns == nil {
		columns = m.schema.columns[name]
	}
	t = table{columns: columns, backslashes: bytes.Contains(m.text[i:at], []byte("`"))}
	if columns == nil && isAboutAccounts(name) {
		t.guess = guessInAccounts
	}
	if t.guess != noGuess || t.hasSecrets() {
		t.separator = sqlRows
	}
	end = at + len("values")
	m.schema.insert, m.schema.table = bytes.Clone(m.text[i:end]), t
	return t, end
}

// insert masks the secret columns of the INSERT or REPLACE statement at i.
func (m *masker) insert(i int) {
	if i < m.rowsEnd || m.table.separator != 0 && m.table.separator != sqlRows {
		return
	}
	t, at := m.readInsert(i)
	if t.separator != 0 {
		m.followRows(t, at)
	}
}

// followRows masks the rows in brackets that start at an offset, and may go on for many lines.
func (m *masker) followRows(t table, at int) {
	// Most end soon. One line may hold thousands, which must not each search for its end.
	spans, near := len(m.spans), min(len(m.text), at+lookAhead)
	m.table = t
	m.rowsEnd = m.readValues(at, near)
	if m.table.separator == 0 && m.rowsEnd+1 < near {
		return
	}
	m.spans = m.spans[:spans]
	_, next := m.line(at)
	if m.short {
		return
	}
	m.table = t
	m.rowsEnd = m.readValues(at, next)
	if m.table.separator != 0 {
		m.nextLine, m.longLine = max(m.nextLine, next), m.text[next-1] != '\n'
	}
}

// copyRows starts to follow the rows under PostgreSQL's COPY at i.
func (m *masker) copyRows(i int) {
	_, at := m.tableName(i + len("COPY"))
	columns, at := m.columnList(at)
	t := table{separator: '\t', columns: columns, backslashes: true}
	if !t.hasSecrets() {
		return
	}
	if rest, next := m.line(at); hasPrefixFold(rest, " from stdin") {
		m.table, m.nextLine, m.longLine = t, next, false
	}
}

// tableName reads past the keywords from at on, and returns the table's name
// without its schema, in small letters, and where it ends.
func (m *masker) tableName(at int) (name string, end int) {
	for range 6 {
		p := m.after(at)
		gap := spaces(p)
		size := bytes.IndexAny(p[gap:min(len(p), gap+maxName)], " \t\r\n(")
		if size <= 0 {
			break
		}
		word := strings.ToLower(string(p[gap : gap+size]))
		at += gap + size
		if !oneOf(word, " into ignore or replace table temporary unlogged if not exists ") {
			return strings.Trim(word[strings.LastIndexByte(word, '.')+1:], "`\"'[]\\"), at
		}
	}
	return "", at
}

// skipBlanks returns the end of the spaces, line ends and diff's signs from at on.
func (m *masker) skipBlanks(at int) int {
	p := m.ahead(at, lookBack, 2)
	return at + len(p) - len(bytes.TrimLeft(p, blanks))
}

// columnList reads the names or the definitions in the brackets that follow at, if
// any do, and returns where they end.
func (m *masker) columnList(at int) (columns []column, end int) {
	if p := m.after(at); !hasPrefix(p[spaces(p):], "(") && len(bytes.TrimSpace(firstLine(p))) > 0 {
		return nil, at
	}
	start := m.skipBlanks(at)
	if !hasPrefix(m.text[start:], "(") {
		return nil, at
	}
	p := m.text[start:min(len(m.text), start+maxColumnList)]
	depth, quoted, named := 0, false, false
	for i := 0; i < len(p); i++ {
		switch c := p[i]; {
		case c == '\'':
			quoted = !quoted
		case quoted:
		case hasPrefix(p[i:], "-- ") && p[i-1] != '\n':
			i += len(firstLine(p[i:]))
		case c == ';', c == '@' && p[i-1] == '\n', depth > maxDepth: // The list was cut off.
			return nil, at
		case c == '(':
			depth++
		case c == ')' && depth == 1:
			return columns, start + i + 1
		case c == ')':
			depth--
		case c == ',' && depth == 1:
			named = false
		case !named && (isLetter(c) || c >= 0x80):
			name := p[i : i+max(0, bytes.IndexAny(p[i:], " \t\r\n,()`\"]\\"))]
			columns, named = append(columns, columnNamed(name)), true
		}
	}
	m.short = m.short || len(p) < maxColumnList && !m.last
	return nil, at
}

// readValues follows the rows of an INSERT from i to the end of the line or of the
// statement, and at most to limit. It returns where it stopped.
func (m *masker) readValues(i, limit int) int {
	t, inCode := &m.table, m.current().kind == filekind.Source
	opener, closer := byte('('), byte(')')
	if t.square {
		opener, closer = '[', ']'
	}
	for ; i < limit; i++ {
		if t.quote != 0 {
			i = m.readString(i, limit, inCode)
			if i == limit {
				break
			}
			if m.text[i] != '\n' {
				continue
			}
		}
		switch c := m.text[i]; {
		case c == '\n':
			return i + 1
		case c == '-' && hasPrefix(m.text[i:limit], "--"):
			i += len(firstLine(m.text[i:limit])) - 1
		case c == opener:
			t.depth++
		case c == closer && t.depth > 0:
			t.depth--
		case c == ',' && t.depth == 0:
			t.index = 0
		case c == ',' && t.depth == 1:
			t.index++
		case c <= ' ':
		case t.depth == 0, c == ';', c == '"' && inCode:
			*t = table{}
			return i
		case c == '\'', c == '"':
			t.quote = c
		}
	}
	return limit
}

// readString masks the rest of a string if its column is secret. It returns the
// offset of its closing quote, or else of the line's end, or limit.
func (m *masker) readString(start, limit int, inCode bool) int {
	t, p := &m.table, m.text[:limit]
	i := start
	for ; i < limit && p[i] != '\n'; i++ {
		next := p[min(i+1, limit-1)]
		if p[i] == t.quote && (next != t.quote || i+1 == limit) {
			t.quote = 0
			break
		}
		// Only MySQL escapes with a backslash. Elsewhere a string may end in one.
		endsValue := next == t.quote && i+2 < limit && (p[i+2] == ',' || p[i+2] == ')')
		if p[i] == t.quote || p[i] == '\\' && next != '\n' && (t.backslashes || !endsValue) {
			i = min(i+1, limit-1)
		}
	}
	// Code builds its statements from pieces, which are no values.
	cell := bytes.TrimSuffix(p[start:i], []byte("\r"))
	if !inCode || gradeOf(cell) >= made && !bytes.ContainsAny(cell, `" `) {
		m.maskCell(start, cell, t.index >= len(t.columns))
	}
	return i
}

// identifiedBy masks the password in IDENTIFIED [WITH plugin] BY 'password'.
func (m *masker) identifiedBy(i int) {
	p := m.after(i)
	p = firstLine(p[:min(len(p), 64)])
	by := max(bytes.Index(p, []byte(" BY ")), bytes.Index(p, []byte(" by ")))
	if by < 0 || !hasPrefix(p, "ID") && !hasSuffix(m.before(i), "' ") {
		return
	}
	at := i + by + len(" by ")
	v := argument(m.lineAfter(at), m.before(at))
	if grade := gradeOf(v.text); grade >= made || v.quoted && grade >= m.least() {
		m.maskValue(at, v, "password")
	}
}

func hasPrefixFold(p []byte, s string) bool {
	return len(p) >= len(s) && bytes.EqualFold(p[:len(s)], []byte(s))
}
