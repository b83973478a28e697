package layout

import (
	"slices"
	"strings"
	"unicode"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// A table is lines whose words fall into columns. Its lines and columns are found
// first, by a grid or by alignment, and then its rows.
type table struct {
	Box
	lines   []*line
	rules   *rules
	hyphens *hyphenator
	// ruled says that it has a grid, and continues that it started on the page before.
	ruled, continues bool

	columns []Box
	// pieces has, for each line, its parts of the cells.
	pieces      [][]piece
	headerLines int

	rows   [][]string
	header [][]string
	// tallest is the most lines in one cell.
	tallest int
}

// A piece is one line of a cell, which lies over the columns first to last.
type piece struct {
	phrase
	text        string
	first, last int
	isValue     bool
}

func newPiece(p phrase, first, last int) piece {
	text := p.String()
	if p.hasLeader() {
		text = strings.Trim(strings.TrimRight(text, ". "), " ")
		text = strings.TrimPrefix(text, "... ")
	}
	// A symbol font's bullet is a private character, which means nothing to a model.
	if first := p.words[0].text; isBullet(first) && unicode.Is(unicode.Co, firstRune(first)) && len(p.words) > 1 {
		text = strings.Replace(text, first, "•", 1)
	}
	return piece{p, text, first, last, isValue(text)}
}

// isTitle reports whether the piece ends with a colon, as a section's title may.
func (pc *piece) isTitle() bool {
	words := pc.words
	for len(words) > 1 && words[len(words)-1].raised {
		words = words[:len(words)-1]
	}
	return strings.HasSuffix(words[len(words)-1].text, ":")
}

// A cell is pieces, one under the other.
type cell struct {
	piece      // the last one
	whole      string
	row, lines int
}

func (t *table) add(c *cell, pc piece) {
	c.whole = t.hyphens.join(c.whole, pc.text)
	c.Box, c.words, c.text, c.isValue = pc.Box, pc.words, pc.text, c.isValue || pc.isValue
	c.lines++
	t.tallest = max(t.tallest, c.lines)
}

// findRows fills rows from the pieces.
func (t *table) findRows() {
	t.headerLines = t.countHeaderLines()
	cells, rows := t.headerCells()
	headerRows := rows
	starts, byRules := t.rowStarts()
	// above has the last cell in each column, and tops the middle of each row's first line.
	above := make([]*cell, len(t.columns))
	var tops []float32
	for i := t.headerLines; i < len(t.lines); i++ {
		if starts[i] {
			rows++
			tops = append(tops, t.lines[i].middleY())
		}
		for _, pc := range t.pieces[i] {
			c := above[pc.first]
			if c != nil && (c.row == rows-1 || byRules && t.spansRows(c, pc)) {
				t.add(c, pc)
				continue
			}
			row := rows - 1
			// A cell that spans rows is written in the first of them.
			for byRules && (!pc.isValue || pc.first == 0) && row > headerRows && (c == nil || c.row < row-1) && t.isOpenBetween(tops[row-1-headerRows], tops[row-headerRows], pc) {
				row--
			}
			c = &cell{piece: pc, whole: pc.text, row: row, lines: 1}
			above[pc.first], cells = c, append(cells, c)
		}
	}
	t.write(cells, rows, headerRows)
}

// spansRows reports whether a piece goes on from a cell that began in a row above.
func (t *table) spansRows(c *cell, pc piece) bool {
	isClose := pc.Top-c.Bottom < 0.6*pc.height()
	return !c.isValue && !pc.isValue && isClose && t.isOpenBetween(c.middleY(), pc.middleY(), pc)
}

// isOpenBetween reports whether the rule between two rows leaves out a piece's column.
func (t *table) isOpenBetween(top, bottom float32, pc piece) bool {
	_, closed := crossing(t.rules.level, top, bottom, pc.middleX())
	return t.ruled && !closed && len(within(t.rules.level, top, bottom)) > 0
}

// write lays the cells out, without the rows and columns in which none starts. A
// header's cell is repeated over each column that it spans.
func (t *table) write(cells []*cell, rows, headerRows int) {
	used := make([]bool, len(t.columns))
	for _, c := range cells {
		used[c.first] = used[c.first] || c.first == c.last && c.whole != ""
	}
	for _, c := range cells {
		used[c.first] = used[c.first] || c.whole != "" && !slices.Contains(used[c.first:c.last+1], true)
	}
	t.rows = make([][]string, rows)
	for i := range t.rows {
		t.rows[i] = make([]string, len(t.columns))
	}
	for _, c := range cells {
		for column := c.first; column <= c.last; column++ {
			if !used[column] {
				continue
			}
			text := &t.rows[c.row][column]
			*text = strings.TrimSpace(*text + " " + c.whole)
			if c.row >= headerRows || c.first == 0 || c.isValue {
				break
			}
		}
	}
	for column := len(used) - 1; column >= 0 && t.ruled; column-- {
		for i := 0; i < len(t.rows) && !used[column]; i++ {
			t.rows[i] = slices.Delete(t.rows[i], column, column+1)
		}
	}
	if t.continues {
		t.rows = slices.Concat(t.header, t.rows)
	} else {
		t.header = slices.Clone(t.rows[:headerRows])
	}
	t.rows = slices.DeleteFunc(t.rows, func(row []string) bool { return filled(row) == 0 })
}

func filled(row []string) int { return count(row, func(cell string) bool { return cell != "" }) }

// fullRows counts the rows with more than one cell.
func (t *table) fullRows() int {
	return count(t.rows, func(row []string) bool { return filled(row) > 1 })
}

func (t *table) block() doc.Block {
	backwards := readsRightToLeft(wordsIn(t.lines))
	b := doc.Block{Kind: doc.Table, Rows: make([]doc.TableRow, len(t.rows))}
	for i, row := range t.rows {
		b.Rows[i] = make(doc.TableRow, len(row))
		for j, text := range row {
			b.Rows[i][j] = doc.Plain(text).Paragraphs()
		}
		if backwards {
			slices.Reverse(b.Rows[i])
		}
	}
	return b
}
