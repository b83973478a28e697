package query

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"conch.example/conch.git/internal/table"
)

// The functions here are the methods of a virtual table: https://sqlite.org/vtab.html.

// cTable and cCursor live in C memory, and lead to their Go halves by an index.
type cTable struct {
	sqlite3.Tsqlite3_vtab
	index int
}

type cCursor struct {
	sqlite3.Tsqlite3_vtab_cursor
	index         int
	position, end int
}

type cursor struct {
	table *Table
	used  []bool
	rows  []int32 // the rows to visit, or nil for all in their order
}

func (c *cursor) row(position int) int {
	if c.rows == nil {
		return position
	}
	return int(c.rows[position])
}

func (r *run) addTables() error {
	module := r.alloc(unsafe.Sizeof(sqlite3.Tsqlite3_module{}))
	*at[sqlite3.Tsqlite3_module](module) = sqlite3.Tsqlite3_module{
		FxCreate: callback(create), FxConnect: callback(connect), FxDisconnect: callback(release), FxDestroy: callback(release),
		FxBestIndex: callback(bestIndex), FxOpen: callback(openCursor), FxClose: callback(closeCursor),
		FxFilter: callback(filter), FxNext: callback(next), FxEof: callback(atEnd), FxColumn: callback(column), FxRowid: callback(rowID),
	}
	if err := r.check(sqlite3.Xsqlite3_create_module_v2(r.tls, r.db, r.cString("cells"), module, 0, 0)); err != nil {
		return err
	}
	var sql strings.Builder
	for i, t := range r.tables {
		fmt.Fprintf(&sql, "CREATE VIRTUAL TABLE %s USING cells(%d);", Quote(t.Name), i)
	}
	if len(r.tables) == 1 {
		sql.WriteString("CREATE VIRTUAL TABLE IF NOT EXISTS t USING cells(0);")
	}
	return r.exec(sql.String())
}

// SQLType returns the type that a column has in SQL.
func SQLType(c *table.Column) string {
	switch {
	case c.Type != table.Number:
		return "TEXT"
	case c.Whole:
		return "INTEGER"
	}
	return "REAL"
}

// create differs from connect only in being another function: were they the
// same, the module's own name would be a table.
func create(tls *libc.TLS, db, aux uintptr, argc int32, argv, out, message uintptr) int32 {
	return connect(tls, db, aux, argc, argv, out, message)
}

func connect(tls *libc.TLS, db, _ uintptr, argc int32, argv, out, _ uintptr) int32 {
	r := current
	index, _ := strconv.Atoi(libc.GoString(array[uintptr](argv, argc)[argc-1]))
	var columns, hidden []string
	for _, c := range r.tables[index].Columns {
		columns = append(columns, Quote(c.Name)+" "+SQLType(c))
		if c.HasWords {
			hidden = append(hidden, Quote(wordsName(c))+" TEXT HIDDEN")
		}
	}
	code := sqlite3.Xsqlite3_declare_vtab(tls, db, r.cString("CREATE TABLE x("+strings.Join(append(columns, hidden...), ",")+")"))
	p := r.alloc(unsafe.Sizeof(cTable{}))
	at[cTable](p).index = index
	*at[uintptr](out) = p
	return code
}

func release(*libc.TLS, uintptr) int32 { return sqlite3.SQLITE_OK }

// The plans that bestIndex chooses among. Plans from lookUp on add a column's index.
const (
	scan = iota
	scanInGroups
	lookUp
)

// bestIndex offers a lookup by one column, which keeps a join from comparing
// every pair of rows, or rows in the order of a GROUP BY, which saves a sort.
func bestIndex(tls *libc.TLS, vtab, address uintptr) int32 {
	t, info := current.tables[at[cTable](vtab).index], at[sqlite3.Tsqlite3_index_info](address)
	info.FestimatedRows, info.FestimatedCost = t.Rows+1, float64(t.Rows+10)
	for i, c := range array[sqlite3.Tsqlite3_index_constraint](info.FaConstraint, info.FnConstraint) {
		if c.Fusable == 0 || c.Fop != sqlite3.SQLITE_INDEX_CONSTRAINT_EQ || c.FiColumn < 0 {
			continue
		}
		if libc.GoString(sqlite3.Xsqlite3_vtab_collation(tls, address, int32(i))) == "BINARY" {
			array[sqlite3.Tsqlite3_index_constraint_usage](info.FaConstraintUsage, info.FnConstraint)[i].FargvIndex = 1
			info.FidxNum, info.FestimatedRows, info.FestimatedCost = lookUp+c.FiColumn, 10, 5
			return sqlite3.SQLITE_OK
		}
	}
	const groupBy = 1
	if info.FnOrderBy == 0 || sqlite3.Xsqlite3_vtab_distinct(tls, address) != groupBy {
		return sqlite3.SQLITE_OK
	}
	var key []string
	for _, term := range array[sqlite3.Tsqlite3_index_orderby](info.FaOrderBy, info.FnOrderBy) {
		if term.FiColumn < 0 || term.Fdesc != 0 {
			return sqlite3.SQLITE_OK
		}
		key = append(key, strconv.Itoa(int(term.FiColumn)))
	}
	info.FidxNum, info.FidxStr, info.ForderByConsumed = scanInGroups, current.cString(strings.Join(key, " ")), 1
	return sqlite3.SQLITE_OK
}

func openCursor(tls *libc.TLS, vtab, out uintptr) int32 {
	r := current
	t := r.tables[at[cTable](vtab).index]
	if r.used[t] == nil {
		r.used[t] = make([]bool, 2*len(t.Columns))
	}
	p := libc.Xcalloc(tls, 1, libc.Tsize_t(unsafe.Sizeof(cCursor{})))
	at[cCursor](p).index = len(r.cursors)
	r.cursors = append(r.cursors, cursor{table: t, used: r.used[t]})
	*at[uintptr](out) = p
	return sqlite3.SQLITE_OK
}

func closeCursor(tls *libc.TLS, p uintptr) int32 {
	r := current
	r.cursors[at[cCursor](p).index] = cursor{}
	// A subquery opens a cursor for each outer row, and the list must not grow with them.
	for len(r.cursors) > 0 && r.cursors[len(r.cursors)-1].table == nil {
		r.cursors = r.cursors[:len(r.cursors)-1]
	}
	libc.Xfree(tls, p)
	return sqlite3.SQLITE_OK
}

func filter(tls *libc.TLS, p uintptr, plan int32, key uintptr, _ int32, argv uintptr) int32 {
	r, state := current, at[cCursor](p)
	c := &r.cursors[state.index]
	var err error
	c.rows = nil
	switch {
	case plan == scanInGroups:
		c.rows, err = c.table.inGroups(libc.GoString(key))
	case plan >= lookUp:
		var v *vector
		v, err = r.use(c, int(plan-lookUp))
		if err == nil {
			c.rows = v.find(goValue(tls, *at[uintptr](argv)))
		}
	}
	if err != nil {
		return r.fail(err)
	}
	state.position, state.end = 0, len(c.rows)
	if c.rows == nil {
		state.end = int(c.table.Rows)
	}
	return sqlite3.SQLITE_OK
}

func next(_ *libc.TLS, p uintptr) int32 {
	at[cCursor](p).position++
	return sqlite3.SQLITE_OK
}

func atEnd(_ *libc.TLS, p uintptr) int32 {
	state := at[cCursor](p)
	return libc.Bool32(state.position >= state.end)
}

// rowID gives a row's line or its number in the sheet, by which the notes name it.
func rowID(_ *libc.TLS, p, out uintptr) int32 {
	state := at[cCursor](p)
	c := &current.cursors[state.index]
	if c.table.lines == nil {
		c.table.lines = c.table.Lines()
	}
	*at[int64](out) = c.table.lines[c.row(state.position)]
	return sqlite3.SQLITE_OK
}

// use returns a column's values, and records that the query read it.
func (r *run) use(c *cursor, index int) (*vector, error) {
	v, err := c.table.vector(index)
	c.used[index] = err == nil
	if index < len(c.table.Columns) && c.table.Columns[index].WhyText != "" {
		r.ambiguous = c.table.Columns[index]
	}
	return v, err
}

func column(tls *libc.TLS, p, call uintptr, index int32) int32 {
	r, state := current, at[cCursor](p)
	c := &r.cursors[state.index]
	if !c.used[index] {
		if _, err := r.use(c, int(index)); err != nil {
			return r.fail(err)
		}
	}
	v, row := c.table.vectors[index], c.row(state.position)
	// A column with no result is NULL.
	switch {
	case v.texts != nil:
		if text := v.texts[v.indexes[row]]; text != "" {
			r.resultText(call, text)
		}
	case math.IsNaN(v.numbers[row]):
	case v.whole:
		sqlite3.Xsqlite3_result_int64(tls, call, int64(v.numbers[row]))
	default:
		sqlite3.Xsqlite3_result_double(tls, call, v.numbers[row])
	}
	return sqlite3.SQLITE_OK
}
