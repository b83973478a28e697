package redact

import (
	"bytes"
	"iter"
	"path"
	"slices"
	"strings"
)

// table follows the rows under a header that names a column of secrets, as in a
// CSV file, a sheet, a Markdown table, an SQL dump or what a database's client prints.
type table struct {
	separator byte     // 0 outside such a table; a space stands for two or more
	columns   []column // all that the header has
	guess     guess    // for the rows that the header does not fit
	// backslashes says that those escape a sign, and that cells have no double quotes.
	backslashes bool
	square      bool // its rows are JSON's arrays, and are read as an INSERT's are
	oneRow      bool // it ends with its first row
	returns     bool // its lines end in a carriage return alone
	misses      int  // lines in a row that were no rows of it

	// Where the last line ended: in which cell, inside which quote, and in how many brackets.
	index int
	quote byte
	depth int
}

// guess says which cells are masked in rows whose header is not in the text.
type guess uint8

const (
	noGuess guess = iota
	// guessBySigns takes only what could hardly be anything but a password or a key.
	guessBySigns
	// guessInAccounts also takes a word with digits.
	guessInAccounts
)

// isAboutAccounts reports whether a table or a file with this name is likely to hold passwords.
func isAboutAccounts(name string) bool {
	return containsAny(name, "user", "account", "login", "credential", "password", "member", "admin", "staff", "employee", "customer", "client")
}

// holds reports whether a cell of an unknown column looks like a secret.
func (g guess) holds(cell []byte) bool {
	isMail := bytes.Contains(cell, []byte("@")) && bytes.LastIndexByte(cell, '.') > bytes.IndexByte(cell, '@')
	if g == noGuess || isMail || len(cell) > maxName || !has(cell, "az") || (hex|dashes).run(cell) == len(cell) ||
		bytes.ContainsAny(cell, " /{") || gradeOf(cell) < made {
		return false
	}
	return g == guessInAccounts || mixed(cell) && bytes.ContainsAny(cell, "!@#$^&*?") || len(cell) >= 10 && has(cell, "AZ") && has(cell, "09") && looksRandom(cell)
}

func (t *table) hasSecrets() bool {
	return slices.ContainsFunc(t.columns, func(c column) bool { return c.noun != "" })
}

// maskCell masks the table's present cell, which starts at i, if it is a secret.
func (m *masker) maskCell(i int, cell []byte, mayGuess bool) {
	t := &m.table
	switch {
	case t.index < len(t.columns) && t.columns[t.index].holds(cell):
		m.mask(i, i+len(cell), t.columns[t.index].noun)
	case mayGuess && t.guess.holds(cell):
		m.mask(i, i+len(cell), "value")
	}
}

// cells yields each cell's offset and text, without its quotes and spaces. It notes
// in t.quote whether the last one goes on in the next line.
func (t *table) cells(line []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		hasQuotes := t.separator != '|' && t.separator != ' ' && !t.backslashes
		start, wasQuoted := 0, t.quote != 0
		for i := 0; i <= len(line); i++ {
			switch {
			case i == len(line), line[i] == t.separator && t.quote == 0 && (line[i] != ' ' || endsAlignedCell(line, i)):
				cell := bytes.TrimLeft(line[start:i], " ")
				if wasQuoted {
					cell = bytes.TrimPrefix(cell, []byte(`"`))
				}
				at := i - len(cell)
				cell = bytes.TrimRight(cell, " ")
				if wasQuoted {
					cell = bytes.TrimSuffix(cell, []byte(`"`))
				}
				if !yield(at, cell) {
					return
				}
				start, wasQuoted = i+1, false
			case line[i] == '"' && hasQuotes && (wasQuoted || spaces(line[start:i]) == i-start):
				t.quote ^= '"'
				wasQuoted = true
			}
		}
	}
}

func endsAlignedCell(line []byte, i int) bool {
	return i > 0 && line[i-1] != ' ' && hasPrefix(line[i:], "  ")
}

// count returns how many cells a line has, and how many of them hold anything. It
// changes only a copy of t.
func (t table) count(line []byte) (all, filled int) {
	for _, cell := range t.cells(line) {
		all++
		if len(cell) > 0 {
			filled++
		}
	}
	return all, filled
}

// tableRow masks the secrets in the line at i, or finds that the table has ended.
func (m *masker) tableRow(i int, line []byte) {
	t := &m.table
	switch {
	case t.separator == sqlRows:
		m.readValues(i, i+len(line))
		return
	case t.separator == htmlRows:
		m.readCells(i, i+len(line))
		return
	case t.quote == 0 && !t.startsRow(line):
		return
	}
	mayGuess := false
	if t.guess != noGuess {
		cells, _ := t.count(line)
		mayGuess = cells != len(t.columns)
	}
	for at, cell := range t.cells(line) {
		m.maskCell(i+at, cell, mayGuess)
		t.index++
	}
	t.index--
}

// startsRow reports whether a line is a row, and ends the table at one that can't be in it.
func (t *table) startsRow(line []byte) bool {
	t.index = 0
	isDrawn := t.separator == '|' || t.separator == ' '
	switch {
	case len(line) == 0 && !isDrawn, len(line) > 0 && len(bytes.Trim(line, "-+= ")) == 0:
		// an empty row, or a rule
	case len(t.columns) == 1, bytes.IndexByte(line, t.separator) >= 0 && !hasPrefix(line, "## ") && (t.separator != ' ' || bytes.Contains(line, []byte("  "))):
		t.misses = 0
		return true
	case t.guess != noGuess: // It ends with its file.
	case isDrawn, t.misses == 2, hasPrefix(line, "## "), string(line) == `\.`:
		*t = table{}
	default:
		t.misses++ // A sheet may have a subtitle between its rows.
	}
	return false
}

// tableRowInDiff is tableRow for a line that diffLine has seen. A table ends with its file.
func (m *masker) tableRowInDiff(i int, line []byte) {
	signs := min(m.diff.signs(), len(line))
	switch {
	case m.table.separator == 0, m.short, hasPrefix(line[min(m.diff.margin, len(line)):], "@@"):
	case m.diff.state != inHunk:
		m.table = table{}
	default:
		m.tableRow(i+signs, line[signs:])
	}
}

// tableInHunk prepares for the rows in a hunk, which may lie far below their
// header. above is the earlier line that git repeats at offset i, if there is one.
func (m *masker) tableInHunk(i int, above []byte, atTop bool) {
	t, name := &m.table, m.diff.file.name
	t.quote, t.depth, t.index = 0, 0, 0
	guess := guessBySigns
	if isAboutAccounts(name) {
		guess = guessInAccounts
	}
	switch ext := path.Ext(name); {
	case t.separator != 0, m.diff.file.example:
	case ext == ".sql" && !atTop:
		*t = table{separator: sqlRows, guess: guess}
	case strings.HasSuffix(ext, "sv") && len(ext) == len(".csv") && !atTop:
		_, next := m.line(i)
		first, _ := m.line(next)
		*t = table{separator: commonestSeparator(first), guess: guess}
	}
	if t.separator == 0 || t.separator == sqlRows || t.separator == htmlRows || len(above) == 0 {
		return
	}
	if header := (table{separator: t.separator}); header.readHeader(above) {
		t.columns = header.columns
		return
	}
	// Git cuts the line short, perhaps inside quotes.
	m.tableRow(i, above)
	t.quote = 0
}
