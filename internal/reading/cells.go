package reading

import (
	"bytes"
	"encoding/csv"
	"slices"

	"conch.example/conch.git/internal/typed"
	"conch.example/conch.git/pkg/extract"
	"conch.example/conch.git/pkg/redact"
)

// A RowReceiver gets a workbook's rows, masked, if [Options.Cells] is set. The
// cells are valid only until it returns.
type RowReceiver interface {
	Receiver
	Row(at extract.Place, cells []typed.Cell) error
}

// rowMasker masks a sheet's cells. It writes each row as a line of the
// workbook's text, and masks that, since a secret may be known by the cell beside
// it or the row above it. So a query sees no value that the text would mask.
type rowMasker struct {
	to     RowReceiver
	filter *redact.Filter // nil if nothing is to be masked
	sheet  int
	picked spans // nil for all rows. The others are masked too, for the header among them
	last   int64 // the number of the last row
	line   []byte
	// The filter may hold text back. These rows wait for theirs, of which masked has the start.
	waiting []waitingRow
	masked  []byte
}

type waitingRow struct {
	at    extract.Place
	cells []typed.Cell
	line  []byte
}

// row passes on a Row part.
func (d *document) row(p extract.Part) error {
	if err := d.start(); err != nil {
		return err
	}
	to, wanted := d.file.Text.(RowReceiver)
	if !wanted {
		return extract.ErrEnough
	}
	if d.rows == nil || d.rows.sheet != p.Number {
		if err := d.rows.end(); err != nil {
			return err
		}
		d.rows = &rowMasker{to: to, filter: newFilter(d.maskRules()), sheet: p.Number}
		if d.picker != nil {
			d.rows.picked = d.picker.rows
		}
	}
	if p.Title != d.sheet {
		d.sheet, d.maskedSheet = p.Title, d.masked(p.Title)
	}
	p.Title = d.maskedSheet
	return d.rows.add(p.Place, p.Cells)
}

func (m *rowMasker) add(at extract.Place, cells []typed.Cell) error {
	if m.filter == nil {
		return m.give(at, cells)
	}
	m.line = m.line[:0]
	if int64(at.Row) > m.last+1 {
		m.line = append(m.line, '\n') // As in the text, an empty row parts two tables.
	}
	m.line, m.last = appendRow(m.line, cells), int64(at.Row)
	masked, _ := m.filter.Next(m.line, false)
	if len(m.waiting) == 0 && bytes.Equal(masked, m.line) {
		return m.give(at, cells)
	}
	cells = slices.Clone(cells)
	for i := range cells {
		cells[i].Text = bytes.Clone(cells[i].Text)
	}
	m.waiting = append(m.waiting, waitingRow{at, cells, bytes.Clone(m.line)})
	return m.pass(masked)
}

func (m *rowMasker) give(at extract.Place, cells []typed.Cell) error {
	if m.picked != nil && !m.picked.has(int64(at.Row)) {
		return nil
	}
	return m.to.Row(at, cells)
}

func (m *rowMasker) end() error {
	if m == nil || m.filter == nil {
		return nil
	}
	masked, _ := m.filter.Next(nil, true)
	return m.pass(masked)
}

// pass passes on the rows whose lines have come back. Masking removes no line end.
func (m *rowMasker) pass(masked []byte) error {
	m.masked = append(m.masked, masked...)
	for len(m.waiting) > 0 {
		row, end := m.waiting[0], 0
		for range bytes.Count(row.line, []byte{'\n'}) {
			n := bytes.IndexByte(m.masked[end:], '\n')
			if n < 0 {
				return nil
			}
			end += n + 1
		}
		if !bytes.Equal(m.masked[:end], row.line) {
			replaceMasked(row.cells, m.masked[:end])
		}
		m.waiting, m.masked = m.waiting[1:], m.masked[end:]
		if err := m.give(row.at, row.cells); err != nil {
			return err
		}
	}
	return nil
}

// appendRow appends the cells as a line of CSV, each in its column.
func appendRow(line []byte, cells []typed.Cell) []byte {
	column := 1
	for _, c := range cells {
		for ; column < c.Column; column++ {
			line = append(line, ',')
		}
		if bytes.ContainsAny(c.Text, ",\"\r\n") {
			line = append(append(append(line, '"'), bytes.ReplaceAll(c.Text, []byte(`"`), []byte(`""`))...), '"')
		} else {
			line = append(line, c.Text...)
		}
	}
	return append(line, '\n')
}

// replaceMasked makes text of each cell that a masked line does not have as it was.
func replaceMasked(cells []typed.Cell, line []byte) {
	reader := csv.NewReader(bytes.NewReader(line))
	reader.LazyQuotes = true
	fields, _ := reader.Read() // What can't be read counts as masked.
	for i, c := range cells {
		text := "[REDACTED]"
		// A mask that took a comma with it has moved the later cells.
		if len(fields) == cells[len(cells)-1].Column {
			text = fields[c.Column-1]
		}
		if text != string(c.Text) {
			cells[i] = typed.Cell{Column: c.Column, Text: []byte(text)}
		}
	}
}
