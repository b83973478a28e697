// Package query answers read-only SQL over tables that package table has read.
//
// The tables stay in Go's memory, column by column, and SQLite sees them as
// virtual tables of an empty in-memory database. So there is nothing to import,
// and only the columns that a query uses are ever converted.
package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"conch.example/conch.git/internal/table"
)

// Table is a table under the name that queries call it by.
type Table struct {
	Name string
	*table.Table
	*memo
}

// memo is what queries have worked out of a table, and the next can use.
type memo struct {
	vectors []*vector
	groups  grouping
	lines   []int64
}

// NewTable returns a table for queries.
func NewTable(name string, t *table.Table) *Table { return &Table{name, t, &memo{}} }

// Copy returns the same cells as a table that can get its own name and further notes.
func (t *Table) Copy() *Table {
	described := *t.Table
	described.Notes = slices.Clip(described.Notes)
	return &Table{t.Name, &described, t.memo}
}

// Limits bounds a query and its result.
type Limits struct {
	Time time.Duration
	// Memory is the most that SQLite may take to sort and to group, in bytes.
	Memory int64
	// The result ends with More set before it has more Rows, or more Bytes of values.
	Rows, Bytes int
}

// Result is the answer to a query.
type Result struct {
	Columns []string `json:"columns"`
	// Rows holds values that are nil, int64, float64 or string.
	Rows [][]any `json:"rows"`
	// More says that there are rows past the limits.
	More bool `json:"-"`
	// Notes are sentences on how the tables and columns that it used were read.
	Notes []string `json:"notes,omitempty"`
}

// Run answers one SELECT statement. A sole table is also called t.
func Run(ctx context.Context, tables []*Table, sql string, limits Limits) (*Result, error) {
	if strings.ContainsRune(sql, 0) {
		return nil, errors.New("the SQL holds a NUL character")
	}
	select {
	case turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limits.Time, fmt.Errorf("the query was stopped after %v, the limit", limits.Time))
	defer cancel()
	r := &run{ctx: ctx, tables: tables, limits: limits, used: map[*Table][]bool{}, result: Result{Rows: [][]any{}}}
	done := make(chan error, 1)
	// SQLite stops between its steps, and the caller need not wait for a long one.
	go func() {
		err := r.execute(sql)
		<-turn
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil {
			return nil, err
		}
		return &r.result, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Queries take turns, so that their memory doesn't add up. That also lets
// SQLite's callbacks find their query in one variable, with no lock.
var (
	turn    = make(chan struct{}, 1)
	current *run
)

// run is one query.
type run struct {
	ctx    context.Context
	tables []*Table
	limits Limits
	connection
	cursors []cursor
	result  Result
	// used has the tables that were opened, and for each the columns that were read.
	used map[*Table][]bool
	// ambiguous is a column that was read, and that stays text though it holds numbers or dates.
	ambiguous *table.Column
	// failure is why a callback stopped the query.
	failure error
}

func (r *run) execute(sql string) error {
	current = r
	defer func() { current = nil }()
	defer r.close()
	if err := r.open(); err != nil {
		return err
	}
	// Errors and the result's names come from the statement as it was written.
	if err := r.prepare(sql); err != nil {
		return err
	}
	r.result.Columns = r.columnNames()
	rewritten, note := keepFractions(sql)
	if note != "" {
		r.result.Notes = append(r.result.Notes, note)
	}
	if err := r.prepare(rewritten); err != nil {
		return err
	}
	if err := r.collect(); err != nil {
		return err
	}
	for _, t := range r.tables {
		if err := r.addNotes(t, sql); err != nil {
			return err
		}
	}
	return nil
}

// addNotes adds the notes on a table, if it was used, and checks that none of its
// text was taken for numbers.
func (r *run) addNotes(t *Table, sql string) error {
	used, opened := r.used[t]
	if !opened {
		return nil
	}
	prefix := ""
	if len(r.tables) > 1 {
		prefix = Quote(t.Name) + ": "
	}
	for i, c := range t.Columns {
		if used[i] && c.WhyText != "" && tokenize(sql).calculatesWith(c) {
			return notNumbers(c)
		}
	}
	r.result.Notes = append(r.result.Notes, t.NotesOn(prefix, func(column int) bool { return used[column] })...)
	return nil
}

// NotesOn returns the notes on a table and on some of its columns, each after a prefix.
func (t *Table) NotesOn(prefix string, wanted func(column int) bool) (notes []string) {
	for _, note := range t.Notes {
		notes = append(notes, prefix+note)
	}
	for i, c := range t.Columns {
		if remarks := t.Remarks(i); remarks != "" && wanted(i) {
			notes = append(notes, prefix+"Column "+Quote(c.Name)+": "+remarks)
		}
	}
	return notes
}

// Remarks returns what anyone who uses a column should know of it.
func (t *Table) Remarks(column int) string {
	c := t.Columns[column]
	remarks := c.Remarks()
	if c.HasWords {
		remarks = append(slices.Clip(remarks), "The column "+Quote(wordsName(c))+" has them.")
	}
	return strings.Join(remarks, " ")
}

// wordsName names the hidden column that gives a column's cells as text.
func wordsName(c *table.Column) string { return c.Name + " (as text)" }

func notNumbers(c *table.Column) error {
	name := Quote(c.Name)
	if c.Meant == table.Date {
		return fmt.Errorf("the column %s can't be used as dates: it stays text, because %s. "+
			"iso_date(%[1]s, 'dmy') reads it with the day first and iso_date(%[1]s, 'mdy') with the month first; both give NULL for what is no date", name, c.WhyText)
	}
	return fmt.Errorf("the column %s can't be calculated with or sorted: it stays text, because %s. "+
		"number(%s, '.') reads it with a decimal point and number(%s, ',') with a decimal comma; both give NULL for what is no number",
		name, c.WhyText, name, name)
}

// withSchema adds the names that there are to an error about one that is not.
func (r *run) withSchema(err error) error {
	const listed = 60
	if strings.Contains(err.Error(), "no such function") {
		return fmt.Errorf("%w; this is SQLite, where strftime('%%Y-%%m', day) takes a date apart", err)
	}
	if !strings.Contains(err.Error(), "no such table") && !strings.Contains(err.Error(), "no such column") && !errors.Is(err, errNotSelect) {
		return err
	}
	var tables []string
	for _, t := range r.tables[:min(len(r.tables), listed)] {
		var names []string
		for _, c := range t.Columns[:min(len(t.Columns), max(listed/len(r.tables), 5))] {
			names = append(names, Quote(c.Name))
		}
		if len(names) < len(t.Columns) {
			names = append(names, "…")
		}
		tables = append(tables, Quote(t.Name)+"("+strings.Join(names, ", ")+")")
	}
	why := ""
	// A title that was taken for the header, or the reverse, explains a missing column.
	if len(r.tables) == 1 && len(r.tables[0].Notes) > 0 && strings.Contains(err.Error(), "no such column") {
		why = ". " + strings.TrimSuffix(r.tables[0].Notes[0], ".")
	}
	return fmt.Errorf("%w; there is %s%s", err, strings.Join(tables, ", "), why)
}

// Text writes a value of a result.
func Text(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case float64:
		return table.FormatNumber(v)
	case string:
		return v
	}
	return fmt.Sprint(value)
}
