package tools

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"conch.example/conch.git/internal/query"
	"conch.example/conch.git/internal/table"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/prompt"
)

// The limits of a query, for a model and for a person.
const (
	queryMemory = 512 << 20
	modelTime   = 20 * time.Second
	modelRows   = 500
	personTime  = 2 * time.Minute
	personRows  = 1_000_000
	personBytes = 256 << 20
	// maxFiles bounds the tables of a folder that one query loads.
	maxFiles = 50
)

// Query answers one SELECT statement over the tables of some inputs. With no SQL,
// it gives a row for each of their columns. A result of over a million rows is an error.
func Query(ctx context.Context, inputs []prompt.Input, sql string, opt Options) (*query.Result, error) {
	s := ForAttachments(inputs, opt)
	defer s.Close()
	var sources []source
	for i, in := range inputs {
		if in.LeftOut == "" && (!in.Found || table.CanQuery("", in.Name)) {
			sources = append(sources, source{in, fmt.Sprint(i)})
		}
	}
	tables, err := s.tablesOf(ctx, sources, "", "")
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(sql) == "" {
		return listColumns(tables), nil
	}
	result, err := query.Run(ctx, tables, sql, query.Limits{Time: personTime, Memory: queryMemory, Rows: personRows, Bytes: personBytes})
	if err != nil {
		return nil, err
	}
	if result.More {
		return nil, errors.New("the result has more than a million rows or 256 MB, the limit")
	}
	return result, nil
}

// tablesOf loads the tables of some inputs, and names them. With a title, it
// gives only the tables of that sheet.
func (s *Set) tablesOf(ctx context.Context, sources []source, inner, title string) ([]*query.Table, error) {
	var sheets []*sheet
	var tables []*query.Table
	var unread []string
	size := int64(0)
	for _, src := range sources {
		b, err := s.load(ctx, src, inner)
		if err != nil && (!src.Found || ctx.Err() != nil) {
			return nil, err
		}
		// One locked workbook must not keep a folder's other tables from being queried.
		if err != nil {
			unread = append(unread, err.Error())
			continue
		}
		size += b.Bytes
		if size > table.MaxBytes {
			return nil, errors.New("together the tables are over 500 MB, the most that a query reads")
		}
		for i, sheet := range b.Sheets {
			// A title chooses among the tables that are there, so it reaches nothing new.
			if title == "" || strings.EqualFold(strings.TrimSpace(sheet.Title), strings.TrimSpace(title)) {
				sheets, tables = append(sheets, sheet), append(tables, b.tables[i].Copy())
			}
		}
	}
	switch {
	case len(tables) == 0 && title != "":
		return nil, errors.New("here a place can only be a sheet's name; leave it out, and choose rows with WHERE")
	case len(tables) == 0:
		return nil, errors.New(cmp.Or(strings.Join(unread, " "), "there is no table there; queries read CSV, TSV, JSON Lines and workbooks"))
	}
	nameTables(tables, sheets)
	for _, t := range tables {
		t.Notes = append(t.Notes, unread...)
	}
	return tables, nil
}

// nameTables calls a sheet by its name, and a file's table t, or by the file's
// name among several. Where two would clash, the later gets a number.
func nameTables(tables []*query.Table, sheets []*sheet) {
	oneFile := !slices.ContainsFunc(sheets, func(s *sheet) bool { return s.File != sheets[0].File })
	taken := map[string]bool{}
	main := 0
	for i, s := range sheets {
		stem, _, _ := strings.Cut(strings.TrimLeft(path.Base(s.File), "."), ".")
		if oneFile {
			stem = "t"
		}
		name := strings.TrimSpace(strings.ReplaceAll(cmp.Or(s.Title, stem), "\x00", ""))
		if name == "" || strings.HasPrefix(strings.ToLower(name), "sqlite_") {
			name = "_" + name
		}
		tables[i].Name = table.UniqueName(name, taken)
		if s.Nth == 0 {
			main = i
			continue
		}
		tables[main].Notes = append(tables[main].Notes, fmt.Sprintf("Left out, as another table: %s, from %d to %d.",
			query.Quote(tables[i].Name), cmp.Or(s.Table.Header, s.Table.First), max(s.Table.Header, s.Table.Last)))
	}
}

func listColumns(tables []*query.Table) *query.Result {
	result := &query.Result{Columns: []string{"table", "rows", "column", "type", "profile"}}
	for _, t := range tables {
		result.Notes = append(result.Notes, t.NotesOn(query.Quote(t.Name)+": ", func(int) bool { return true })...)
		for _, c := range t.Columns {
			result.Rows = append(result.Rows, []any{t.Name, t.Rows, c.Name, c.Type.String(), c.Profile(t.Rows)})
		}
	}
	return result
}

// tablesAt loads the tables that a path names.
func (c *call) tablesAt(t target) ([]*query.Table, error) {
	sources := t.inputs[:min(len(t.inputs), 1)]
	if t.folder {
		sources = slices.DeleteFunc(slices.Clone(t.inputs), func(s source) bool { return !table.CanQuery(s.Claim, s.Name) })
	}
	if len(sources) > maxFiles {
		return nil, fmt.Errorf("that path has %d tables, and a query takes at most %d; name one file", len(sources), maxFiles)
	}
	return c.tablesOf(c.ctx, sources, t.inner, t.place)
}

func (c *call) query() (engines.Message, error) {
	t, err := c.resolve()
	if err != nil {
		return engines.Message{}, err
	}
	if strings.TrimSpace(c.SQL) == "" {
		return c.describe(t)
	}
	tables, err := c.tablesAt(t)
	if err != nil {
		return engines.Message{}, err
	}
	result, err := query.Run(c.ctx, tables, c.SQL, query.Limits{Time: modelTime, Memory: queryMemory, Rows: modelRows, Bytes: c.maxBytes})
	if err != nil {
		return engines.Message{}, quoting{err}
	}
	notes := ""
	for _, note := range result.Notes {
		notes += "\nNote: " + note
	}
	if len(notes) > c.maxBytes/2 {
		notes = wholeLines(notes, c.maxBytes/2) + "\nNote: More notes did not fit. Select fewer columns to see them."
	}
	text, err := fit(len(result.Rows), c.maxBytes, func(rows int) (string, error) {
		words := ""
		if result.More || rows < len(result.Rows) {
			words = fmt.Sprintf("There are more rows. For the next ones, run it again with ORDER BY, and LIMIT %d with an OFFSET that is %[1]d higher; or group or filter them.", rows)
		}
		return t.fenced("(tables)", asCSV(result.Columns, result.Rows[:rows])+notes, words), nil
	})
	return engines.Message{Text: text}, err
}

func asCSV(columns []string, rows [][]any) string {
	var out strings.Builder
	w := csv.NewWriter(&out)
	_ = w.Write(columns) // A builder never fails.
	for _, row := range rows {
		texts := make([]string, len(row))
		for i, value := range row {
			texts[i] = "NULL"
			if value != nil {
				texts[i] = query.Text(value)
			}
		}
		_ = w.Write(texts)
	}
	w.Flush()
	return out.String()
}

// describe gives the tables at a path, and their columns.
func (c *call) describe(t target) (engines.Message, error) {
	tables, err := c.tablesAt(t)
	if err != nil {
		return engines.Message{}, err
	}
	var out strings.Builder
	for _, table := range tables {
		fmt.Fprintf(&out, "Table %s: %s %s, %s\n", query.Quote(table.Name), humanize.Comma(table.Rows),
			english.PluralWord(int(table.Rows), "row", ""), english.Plural(len(table.Columns), "column", ""))
	}
	for _, table := range tables {
		if len(tables) > 1 {
			fmt.Fprintf(&out, "\n%s:\n", query.Quote(table.Name))
		}
		for _, note := range table.Notes {
			fmt.Fprintln(&out, note)
		}
		for i, column := range table.Columns {
			fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprintf("- %s %s: %s. %s", query.Quote(column.Name), query.SQLType(column), column.Profile(table.Rows), table.Remarks(i))))
		}
	}
	text, err := fit(out.Len(), c.maxBytes, func(size int) (string, error) {
		words := ""
		if size < out.Len() {
			words = "There is more. For one sheet, end the path in #SHEET; for all of a table's column names, query SELECT * with LIMIT 0."
		}
		return t.fenced("(tables)", wholeLines(out.String(), size), words), nil
	})
	return engines.Message{Text: text}, err
}
