package tools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/table"
	"conch.example/conch.git/internal/typed"
	"conch.example/conch.git/pkg/extract"
	"conch.example/conch.git/pkg/redact"
)

// loader reads the tables of one input.
type loader struct {
	*book
	inner string
	// lossy says that something could not be read, which another try might.
	lossy bool
}

func (l *loader) read(ctx context.Context, in reading.Input, opt Options) error {
	in.Found = false
	outer, err := reading.Read(ctx, in, reading.Options{Encoding: opt.Encoding, Members: opt.Members, Cells: true, Receive: func(f *reading.File) reading.Receiver {
		isNamed := f.Name == l.inner || l.inner == "" && !f.Member
		wanted := isNamed || (l.inner == "" || isUnder(f.Name, l.inner)) && table.CanQuery(f.Type, f.Name)
		if !wanted {
			return reading.Writer{W: io.Discard}
		}
		return &tableFile{loader: l, file: f}
	}})
	if err != nil {
		return err
	}
	why := "It holds no table. Queries read CSV, TSV, JSON Lines and workbooks."
	for f := range outer.All() {
		_, isTable := f.Text.(*tableFile)
		switch {
		case f.Problem != "" && (isTable || f.Archive):
			// A sum over the rows before some damage would look like the whole sum.
			return fmt.Errorf("%s can't be queried. %s", f.Name, f.Problem)
		case f.Problem != "" && f == outer:
			why = f.Problem
		case f.Size == 0 && f == outer:
			why = "It is empty."
		}
		for _, s := range l.Sheets {
			if s.File == f.Name {
				l.lossy = l.lossy || len(f.Lost) > 0
				s.Table.Notes = append(s.Table.Notes, fileNotes(f)...)
			}
		}
	}
	if len(l.Sheets) == 0 {
		return fmt.Errorf("%s can't be queried. %s", cmp.Or(l.inner, outer.Name), why)
	}
	return nil
}

// tableFile receives the text of one file, or the rows of its sheets.
type tableFile struct {
	*loader
	file   *reading.File
	reader *table.Reader
	title  string
	// unsure says that only its content can show it to be a table.
	unsure  bool
	tooWide bool // the sheet has cells past the last column that is read
	cells   []table.Cell
	text    []byte
}

// Landmark is part of [reading.Receiver].
func (*tableFile) Landmark(excerpt.Landmark) {}

// Text is part of [reading.Receiver].
func (t *tableFile) Text(p []byte, _ []redact.Mark) error {
	if t.file.Extracted || len(p) == 0 {
		return nil
	}
	if t.reader == nil {
		format, err := t.formatOf(bytes.TrimSpace(p))
		if err != nil {
			return t.refuse(err)
		}
		t.reader = table.NewReader(table.Options{Format: format, Keep: true})
	}
	_, err := t.reader.Write(p)
	return t.count(len(p), err)
}

func (t *tableFile) formatOf(head []byte) (table.Format, error) {
	format := table.FormatOf(t.file.Type, t.file.Name)
	switch {
	case t.file.Size > table.MaxBytes && t.file.Picked == "":
		return 0, table.ErrTooLarge
	case reading.IsWebPage(t.file.Type):
		return 0, errors.New("it is a web page; save its table as CSV or XLSX")
	case format != table.Separated && bytes.HasPrefix(head, []byte("[")) && (format != 0 || t.file.Type == "application/json"):
		return 0, errors.New("it is one JSON array, and not an object on each line; jq -c '.[]' makes it so")
	case format != 0:
		return format, nil
	case bytes.HasPrefix(head, []byte("{")):
		format = table.JSONLines
	}
	t.unsure = true
	return cmp.Or(format, table.Separated), nil
}

func (t *tableFile) count(size int, err error) error {
	t.Bytes += int64(size)
	if err == nil && t.Bytes > table.MaxBytes {
		err = table.ErrTooLarge
	}
	return t.refuse(err)
}

func (t *tableFile) refuse(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s can't be queried: %w", t.file.Name, err)
}

// Row is part of [reading.RowReceiver].
func (t *tableFile) Row(at extract.Place, cells []typed.Cell) error {
	if t.reader == nil || at.Title != t.title {
		if err := t.End(); err != nil {
			return err
		}
		t.reader, t.title = table.NewReader(table.Options{Format: table.Sheet, Keep: true}), at.Title
	}
	t.cells, t.text = t.cells[:0], t.text[:0]
	for _, c := range cells {
		if c.Column > table.MaxColumns {
			t.tooWide = true
			break
		}
		for len(t.cells) < c.Column-1 {
			t.cells = append(t.cells, table.Cell{})
		}
		start := len(t.text)
		var stated table.Type
		t.text, stated = appendValue(t.text, c)
		t.cells = append(t.cells, table.Cell{Text: t.text[start:], Type: stated, Formula: c.Formula})
	}
	return t.count(len(t.text)+len(t.cells), t.reader.Add(int64(at.Row), t.cells))
}

// End is part of [reading.Receiver].
func (t *tableFile) End() error {
	if t.reader == nil {
		return nil
	}
	tables, err := t.reader.Close()
	t.reader = nil
	for i, found := range tables {
		isProse := t.unsure && len(found.Columns) == 1 && found.Columns[0].Type == table.Text
		if t.tooWide {
			found.Notes = append(found.Notes, "Left out: the cells past the first 1,000 columns.")
		}
		if !isProse {
			t.Sheets = append(t.Sheets, &sheet{File: t.file.Name, Title: t.title, Nth: i, Table: found})
		}
	}
	t.tooWide = false
	return t.refuse(err)
}

// appendValue appends what a query sees of a sheet's cell: the value that the
// sheet's formulas work with, and not the rounded one that it shows.
func appendValue(dst []byte, c typed.Cell) ([]byte, table.Type) {
	shown := c.Text
	switch c.Type {
	case typed.Number:
		// A format such as 00000 makes a code of a number, and one without digits hides it.
		isCode := len(shown) > 1 && shown[0] == '0' && len(bytes.Trim(shown, "0123456789")) == 0
		if !isCode && (c.Number == 0 || bytes.ContainsAny(shown, "0123456789")) {
			return strconv.AppendFloat(dst, c.Number, 'f', -1, 64), table.Number
		}
	case typed.Date:
		t, layout := c.Time().Round(time.Second), time.DateTime
		if t.Equal(t.Truncate(24 * time.Hour)) {
			layout = time.DateOnly
		}
		return t.AppendFormat(dst, layout), table.Date
	}
	return append(dst, shown...), table.Text
}
