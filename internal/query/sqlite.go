package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// This package calls SQLite's C interface, as translated to Go, and not the
// database/sql driver, which has no limit on memory and boxes every value.

// SQLite counts its memory only if it is asked to before its first use.
func init() {
	tls := libc.NewTLS()
	defer tls.Close()
	arguments := tls.Alloc(8)
	defer tls.Free(8)
	sqlite3.Xsqlite3_config(tls, sqlite3.SQLITE_CONFIG_MEMSTATUS, libc.VaList(arguments, int32(1)))
}

const (
	maxSQL = 100_000
	// maxValue bounds a text that a query builds, and so the time of any one step.
	maxValue = 100_000
	// checkEvery is how many steps SQLite takes between looks at the limits.
	checkEvery = 1000
)

var errNotSelect = errors.New("only one SELECT statement can be run, and it can only read the tables")

// connection is an in-memory database, and the C memory that is freed with it.
type connection struct {
	tls       *libc.TLS
	db        uintptr
	statement uintptr
	allocated []uintptr
	scratch   []byte // C memory that texts pass through
}

// at returns the value at an address in C memory.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// array returns the values from an address in C memory on.
func array[T any](address uintptr, n int32) []T { return unsafe.Slice(at[T](address), n) }

// callback returns a function as the translated C calls it. It must not be a closure.
func callback[F any](f F) uintptr { return *(*uintptr)(unsafe.Pointer(&f)) }

func (c *connection) alloc(size uintptr) uintptr {
	p := libc.Xcalloc(c.tls, 1, libc.Tsize_t(size))
	c.allocated = append(c.allocated, p)
	return p
}

func (c *connection) cString(s string) uintptr {
	p := c.alloc(uintptr(len(s) + 1))
	copy(libc.GoBytes(p, len(s)), s)
	return p
}

func (c *connection) close() {
	if c.tls == nil {
		return
	}
	sqlite3.Xsqlite3_finalize(c.tls, c.statement)
	sqlite3.Xsqlite3_close_v2(c.tls, c.db)
	for _, p := range c.allocated {
		libc.Xfree(c.tls, p)
	}
	c.tls.Close()
}

// check turns SQLite's result code into an error.
func (r *run) check(code int32) error {
	switch {
	case code == sqlite3.SQLITE_OK:
		return nil
	case r.failure != nil:
		return r.failure
	case code == sqlite3.SQLITE_TOOBIG:
		return errors.New("the SQL, or a text that it builds, is over 100 KB, the limit")
	}
	return errors.New(libc.GoString(sqlite3.Xsqlite3_errmsg(r.tls, r.db)))
}

func (r *run) exec(sql string) error {
	return r.check(sqlite3.Xsqlite3_exec(r.tls, r.db, r.cString(sql), 0, 0, 0))
}

// open makes the database, with its tables, and then takes away all but reading.
func (r *run) open() error {
	r.tls = libc.NewTLS()
	out := r.alloc(16)
	code := sqlite3.Xsqlite3_open_v2(r.tls, r.cString(":memory:"), out, sqlite3.SQLITE_OPEN_READWRITE|sqlite3.SQLITE_OPEN_MEMORY|sqlite3.SQLITE_OPEN_NOMUTEX, 0)
	r.db = *at[uintptr](out)
	if err := r.check(code); err != nil {
		return err
	}
	// Otherwise a misspelt "name" is a string, and its sum is 0.
	sqlite3.Xsqlite3_db_config(r.tls, r.db, sqlite3.SQLITE_DBCONFIG_DQS_DML, libc.VaList(out, int32(0), uintptr(0)))
	sqlite3.Xsqlite3_drop_modules(r.tls, r.db, 0)
	if err := cmp.Or(r.exec("PRAGMA temp_store = MEMORY"), r.addFunctions(), r.addTables()); err != nil {
		return err
	}
	for limit, value := range map[int32]int32{
		sqlite3.SQLITE_LIMIT_ATTACHED:            0,
		sqlite3.SQLITE_LIMIT_SQL_LENGTH:          maxSQL,
		sqlite3.SQLITE_LIMIT_LENGTH:              maxValue,
		sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: 1000,
		sqlite3.SQLITE_LIMIT_VDBE_OP:             100_000,
		sqlite3.SQLITE_LIMIT_WORKER_THREADS:      0,
	} {
		sqlite3.Xsqlite3_limit(r.tls, r.db, limit, value)
	}
	sqlite3.Xsqlite3_progress_handler(r.tls, r.db, checkEvery, callback(pastLimit), 0)
	return r.check(sqlite3.Xsqlite3_set_authorizer(r.tls, r.db, callback(authorize), 0))
}

func authorize(_ *libc.TLS, _ uintptr, action int32, _, name, _, _ uintptr) int32 {
	switch action {
	case sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE:
		if pastLimit(current.tls, 0) == 0 {
			return sqlite3.SQLITE_OK
		}
	case sqlite3.SQLITE_FUNCTION:
		if !strings.EqualFold(libc.GoString(name), "load_extension") {
			return sqlite3.SQLITE_OK
		}
	}
	current.fail(errNotSelect)
	return sqlite3.SQLITE_DENY
}

func pastLimit(tls *libc.TLS, _ uintptr) int32 {
	r := current
	switch {
	case r.ctx.Err() != nil:
		return r.fail(context.Cause(r.ctx))
	case sqlite3.Xsqlite3_memory_used(tls) > r.limits.Memory:
		return r.fail(fmt.Errorf("the query needs more than %d MB of memory, the limit", r.limits.Memory>>20))
	}
	return 0
}

// fail records why a callback stops the query, and returns the code that does it.
func (r *run) fail(err error) int32 {
	if r.failure == nil {
		r.failure = err
	}
	return sqlite3.SQLITE_ERROR
}

// prepare compiles a statement in place of any earlier one.
func (r *run) prepare(sql string) error {
	sqlite3.Xsqlite3_finalize(r.tls, r.statement)
	out, tail := r.alloc(8), r.alloc(8)
	err := r.check(sqlite3.Xsqlite3_prepare_v2(r.tls, r.db, r.cString(sql), -1, out, tail))
	r.statement = *at[uintptr](out)
	if err != nil {
		return r.withSchema(err)
	}
	goesOn := slices.ContainsFunc(tokenize(libc.GoString(*at[uintptr](tail))), func(t token) bool { return t.text != ";" })
	// VACUUM is the one statement that the authorizer is not asked about.
	if r.statement == 0 || sqlite3.Xsqlite3_stmt_readonly(r.tls, r.statement) == 0 || goesOn {
		return r.withSchema(errNotSelect)
	}
	return nil
}

func (r *run) columnNames() (names []string) {
	for i := range sqlite3.Xsqlite3_column_count(r.tls, r.statement) {
		names = append(names, libc.GoString(sqlite3.Xsqlite3_column_name(r.tls, r.statement, i)))
	}
	return names
}

// collect runs the statement, and keeps its rows within the limits.
func (r *run) collect() error {
	result, statement := &r.result, r.statement
	for size := 0; ; {
		switch code := sqlite3.Xsqlite3_step(r.tls, statement); code {
		case sqlite3.SQLITE_ROW:
		case sqlite3.SQLITE_DONE:
			return nil
		default:
			return r.check(code)
		}
		if len(result.Rows) == r.limits.Rows || size > r.limits.Bytes {
			result.More = true
			return nil
		}
		row := make([]any, len(result.Columns))
		for i := range row {
			row[i] = goValue(r.tls, sqlite3.Xsqlite3_column_value(r.tls, statement, int32(i)))
			if _, ok := row[i].(float64); ok {
				row[i], _ = strconv.ParseFloat(Text(row[i]), 64) // 0.1 * 3 is 0.3.
			}
			text, _ := row[i].(string)
			size += len(text) + 2
		}
		result.Rows = append(result.Rows, row)
	}
}

func goValue(tls *libc.TLS, value uintptr) any {
	switch sqlite3.Xsqlite3_value_type(tls, value) {
	case sqlite3.SQLITE_NULL:
		return nil
	case sqlite3.SQLITE_INTEGER:
		return sqlite3.Xsqlite3_value_int64(tls, value)
	case sqlite3.SQLITE_FLOAT:
		v := sqlite3.Xsqlite3_value_double(tls, value)
		if math.IsInf(v, 0) {
			return strconv.FormatFloat(v, 'g', -1, 64)
		}
		return v
	}
	return strings.ToValidUTF8(string(textOf(tls, value)), "\uFFFD")
}

// textOf returns a value as text, which is valid until the value changes.
func textOf(tls *libc.TLS, value uintptr) []byte {
	p := sqlite3.Xsqlite3_value_text(tls, value)
	return array[byte](p, sqlite3.Xsqlite3_value_bytes(tls, value))
}

// resultText gives a text as the result of a function or a column.
func (c *connection) resultText(call uintptr, text string) {
	if len(text) >= len(c.scratch) {
		size := 2*len(text) + 256
		c.scratch = libc.GoBytes(c.alloc(uintptr(size)), size)
		// A table's own cell may be longer than what a query may build.
		if size > maxValue {
			sqlite3.Xsqlite3_limit(c.tls, c.db, sqlite3.SQLITE_LIMIT_LENGTH, int32(2*size))
		}
	}
	copy(c.scratch, text)
	sqlite3.Xsqlite3_result_text(c.tls, call, uintptr(unsafe.Pointer(&c.scratch[0])), int32(len(text)), transient)
}

// transient tells SQLite to copy a text.
const transient = ^uintptr(0)
