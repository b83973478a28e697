package query

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"conch.example/conch.git/internal/table"
)

// addFunctions replaces sum, total and avg with ones that refuse text, where
// SQLite's own take "1,234" for 1 and "n/a" for 0. It adds number and iso_date,
// with which a query says how an ambiguous column is to be read.
func (r *run) addFunctions() error {
	const flags = sqlite3.SQLITE_UTF8 | sqlite3.SQLITE_DETERMINISTIC
	adding := func(name string, result uintptr) error {
		return r.check(sqlite3.Xsqlite3_create_window_function(r.tls, r.db, r.cString(name), 1, flags, 0, callback(addValue), result, result, callback(removeValue), 0))
	}
	scalar := func(name string, call uintptr) error {
		return r.check(sqlite3.Xsqlite3_create_function_v2(r.tls, r.db, r.cString(name), 2, flags, 0, call, 0, 0, 0))
	}
	return cmp.Or(
		adding("sum", callback(sumResult)),
		adding("total", callback(totalResult)),
		adding("avg", callback(averageResult)),
		scalar("number", callback(readNumber)),
		scalar("iso_date", callback(readDate)),
	)
}

// adder is the state of one sum. SQLite keeps it, and starts it as zeros.
type adder struct {
	sum   table.Sum
	count int64
	// exact is the sum as long as every number is an integer, and it fits one.
	exact   int64
	inexact bool
}

func adderOf(tls *libc.TLS, call uintptr) *adder {
	return at[adder](sqlite3.Xsqlite3_aggregate_context(tls, call, int32(unsafe.Sizeof(adder{}))))
}

func addValue(tls *libc.TLS, call uintptr, _ int32, argv uintptr) {
	add(tls, call, *at[uintptr](argv), 1)
}

func removeValue(tls *libc.TLS, call uintptr, _ int32, argv uintptr) {
	add(tls, call, *at[uintptr](argv), -1)
}

func add(tls *libc.TLS, call, value uintptr, sign int64) {
	a := adderOf(tls, call)
	var number float64
	switch sqlite3.Xsqlite3_value_type(tls, value) {
	case sqlite3.SQLITE_NULL:
		return
	case sqlite3.SQLITE_INTEGER:
		whole := sqlite3.Xsqlite3_value_int64(tls, value)
		number = float64(whole)
		a.exact += sign * whole
		a.inexact = a.inexact || math.Abs(number)+math.Abs(float64(a.exact)) >= 1<<62
	case sqlite3.SQLITE_FLOAT:
		number, a.inexact = sqlite3.Xsqlite3_value_double(tls, value), true
	default:
		// Text that a function made, as strftime does, is fine if it is plainly a number.
		text := string(textOf(tls, value))
		parsed, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(parsed) || math.IsInf(parsed, 0) || current.ambiguous != nil {
			refuse(tls, call, notAddable(text))
			return
		}
		number, a.inexact = parsed, true
	}
	a.count += sign
	a.sum.Add(float64(sign) * number)
}

func notAddable(text string) error {
	if current.ambiguous != nil {
		return notNumbers(current.ambiguous)
	}
	return fmt.Errorf("%.40q is text, and can't be added up; number(value, '.') gives NULL for what is no number", text)
}

func refuse(tls *libc.TLS, call uintptr, err error) {
	sqlite3.Xsqlite3_result_error_code(tls, call, current.fail(err))
}

func sumResult(tls *libc.TLS, call uintptr) {
	switch a := adderOf(tls, call); {
	case a.count == 0:
	case a.inexact:
		sqlite3.Xsqlite3_result_double(tls, call, a.sum.Value())
	default:
		sqlite3.Xsqlite3_result_int64(tls, call, a.exact)
	}
}

func totalResult(tls *libc.TLS, call uintptr) {
	sqlite3.Xsqlite3_result_double(tls, call, adderOf(tls, call).sum.Value())
}

func averageResult(tls *libc.TLS, call uintptr) {
	if a := adderOf(tls, call); a.count > 0 {
		sqlite3.Xsqlite3_result_double(tls, call, a.sum.Value()/float64(a.count))
	}
}

// readNumber is number(text, decimal mark).
func readNumber(tls *libc.TLS, call uintptr, argc int32, argv uintptr) {
	arguments := array[uintptr](argv, argc)
	spelling := table.DecimalPoint
	switch string(textOf(tls, arguments[1])) {
	case ".":
	case ",":
		spelling = table.DecimalComma
	default:
		refuse(tls, call, errors.New("the second argument of number() is the decimal mark: '.' or ','"))
		return
	}
	if sqlite3.Xsqlite3_value_type(tls, arguments[0]) != sqlite3.SQLITE_TEXT {
		sqlite3.Xsqlite3_result_value(tls, call, arguments[0])
	} else if value, ok := table.ReadNumber(textOf(tls, arguments[0]), spelling); ok {
		sqlite3.Xsqlite3_result_double(tls, call, value)
	}
}

// readDate is iso_date(text, order).
func readDate(tls *libc.TLS, call uintptr, argc int32, argv uintptr) {
	arguments := array[uintptr](argv, argc)
	spelling := table.DayFirst
	switch string(textOf(tls, arguments[1])) {
	case "dmy":
	case "mdy":
		spelling = table.MonthFirst
	default:
		refuse(tls, call, errors.New("the second argument of iso_date() is the order: 'dmy' or 'mdy'"))
		return
	}
	if date, ok := table.AppendDate(nil, textOf(tls, arguments[0]), spelling); ok {
		current.resultText(call, string(date))
	}
}
