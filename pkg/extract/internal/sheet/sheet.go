package sheet

import (
	"math"
	"slices"
	"strconv"

	"conch.example/conch.git/internal/typed"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/numfmt"
)

// The largest sheet that Excel or LibreOffice can hold.
const (
	maxRows    = 1 << 24
	MaxColumns = 1 << 14
)

// A Sheet takes cells row by row, from left to right. Rows and columns count from 1.
type Sheet struct {
	b       *doc.Builder
	book    *Book
	name    string
	number  int
	started bool
	kept    int // what it has counted as kept, until it is finished

	row     doc.Row
	text    []byte // of the row's cells
	shown   []byte
	remarks []doc.Text

	hiddenRows    spans
	hiddenColumns []visibility // by column, as far as any is hidden
	droppedRows   spans        // the hidden rows that held something
}

type visibility uint8

const (
	visible visibility = iota
	hidden
	dropped // it is hidden, and held something
)

// spans are ranges of rows, in order.
type spans [][2]int

// add takes a range that lies after all the others, and reports whether it is a new one.
func (s *spans) add(first, last int) bool {
	if n := len(*s); n > 0 && (*s)[n-1][1]+1 >= first {
		(*s)[n-1][1] = max(last, (*s)[n-1][1])
		return false
	}
	*s = append(*s, [2]int{first, last})
	return true
}

func (s spans) has(row int) bool {
	i, _ := slices.BinarySearchFunc(s, row, func(span [2]int, row int) int { return span[1] - row })
	return i < len(s) && s[i][0] <= row
}

func (s *Sheet) keep(n int) bool {
	s.kept += n
	return s.b.Keep(n)
}

// HideRows says that the person can't see these rows. They must come in order, and
// before their EndRow. Rows that a filter or a folded group hides are data, and are
// not to be given here.
func (s *Sheet) HideRows(first, last int) {
	if s.hiddenRows.add(first, last) {
		s.keep(32)
	}
}

// HideColumns says, before any cell, that the person can't see these columns.
func (s *Sheet) HideColumns(first, last int) {
	if s.hiddenColumns == nil {
		s.hiddenColumns = make([]visibility, MaxColumns+1)
		s.b.Spend(MaxColumns)
	}
	for column := max(first, 1); column <= min(last, MaxColumns); column++ {
		s.hiddenColumns[column] = hidden
	}
	s.b.Spend(max(0, min(last, MaxColumns)-max(first, 1)))
}

func (s *Sheet) isHiddenColumn(column int) bool {
	return column >= 0 && column < len(s.hiddenColumns) && s.hiddenColumns[column] != visible
}

// Number adds a cell that holds a number, a date or a time. A nil format is General.
func (s *Sheet) Number(column int, v float64, format *numfmt.Format, formula bool) {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		s.Error(column, "#NUM!", formula)
		return
	}
	if cost := format.Cost(); cost > 0 {
		s.b.Hold(cost)
	}
	s.shown = format.Append(s.shown[:0], v, s.book.From1904)
	if len(s.shown) == 0 && v != 0 {
		s.b.Unshown() // Its format hides it.
	}
	cell := typed.Cell{Column: column, Text: s.shown, Formula: formula}
	cell.Type, cell.Number = format.Value(v, s.book.From1904)
	s.Cell(cell)
}

// Text adds a cell that holds text, in UTF-8.
func (s *Sheet) Text(column int, text []byte, format *numfmt.Format, formula bool) {
	s.Cell(typed.Cell{Column: column, Text: format.Text(text), Formula: formula})
}

// Styled is like Text, for text that may be in a symbol font.
func (s *Sheet) Styled(column int, t RichText, style Style, formula bool) {
	text := t.Text
	if style.Font != 0 {
		inCellFont := len(text) - t.InOwnFonts
		text = append(style.Font.Bytes(text[:inCellFont]), text[inCellFont:]...)
	}
	s.Text(column, text, style.Format, formula)
}

// Error adds a cell that shows an error, such as #DIV/0!.
func (s *Sheet) Error(column int, name string, formula bool) {
	s.Cell(typed.Cell{Column: column, Text: []byte(name), Type: typed.Error, Formula: formula})
}

// Bool adds a cell that holds TRUE or FALSE.
func (s *Sheet) Bool(column int, v, formula bool) {
	cell := typed.Cell{Column: column, Text: []byte("FALSE"), Type: typed.Bool, Formula: formula}
	if v {
		cell.Text, cell.Number = []byte("TRUE"), 1
	}
	s.Cell(cell)
}

// Cell adds any cell, and copies its text.
func (s *Sheet) Cell(cell typed.Cell) {
	if len(cell.Text) == 0 || !s.b.Hold(len(cell.Text)) {
		return
	}
	if n := len(s.row.Cells); n > 0 {
		cell.Column = max(cell.Column, s.row.Cells[n-1].Column+1)
	}
	cell.Column = max(cell.Column, 1)
	switch {
	case cell.Column > MaxColumns:
		s.b.Fail(tooLarge())
	case s.isHiddenColumn(cell.Column):
		s.hiddenColumns[cell.Column] = dropped
		s.b.Release(len(cell.Text))
	default:
		start := len(s.text)
		s.text = append(s.text, cell.Text...)
		cell.Text = s.text[start:len(s.text):len(s.text)]
		s.row.Cells = append(s.row.Cells, cell)
	}
}

func tooLarge() error {
	return doc.PastLimit("It has a sheet with more than 16,777,216 rows or 16,384 columns")
}

// EndRow writes the cells so far as this row, and as the repeats-1 rows after it.
func (s *Sheet) EndRow(row, repeats int) {
	row = max(row, 1)
	last := row + repeats - 1
	switch {
	case len(s.row.Cells) == 0:
	case last > maxRows:
		s.b.Fail(tooLarge())
	case s.hiddenRows.has(row):
		s.row.HiddenAbove += repeats
		if s.droppedRows.add(row, last) {
			s.keep(32)
		}
	default:
		s.start()
		for s.row.Number = row; s.row.Number <= last && s.b.Err() == nil; s.row.Number++ {
			s.b.Row(s.row)
			s.row.HiddenAbove = 0
		}
	}
	s.b.Release(doc.MaxHeld)
	s.row.Cells, s.text = s.row.Cells[:0], s.text[:0]
}

// start waits for something to put under the sheet's name.
func (s *Sheet) start() {
	if !s.started {
		s.started = true
		s.b.Add(doc.Block{Kind: doc.SheetStart, Level: s.number, Label: s.name})
	}
}

// Finish writes the remarks, and names what was hidden.
func (s *Sheet) Finish() {
	for _, remark := range s.remarks {
		s.start()
		s.b.Add(doc.Block{Kind: doc.Remark, Text: remark})
	}
	s.b.Keep(-s.kept)

	var rows, columns doc.Names
	for _, span := range s.droppedRows {
		rows.AddRange(strconv.Itoa(span[0]), strconv.Itoa(span[1]))
	}
	var droppedColumns spans
	for column, state := range s.hiddenColumns {
		if state == dropped {
			droppedColumns.add(column, column)
		}
	}
	for _, span := range droppedColumns {
		columns.AddRange(doc.ColumnName(span[0]), doc.ColumnName(span[1]))
	}
	if len(s.droppedRows)+len(droppedColumns) > 0 {
		s.book.tellHidden(s.name, rows, columns)
	}
	s.b.EndSheet()
}
