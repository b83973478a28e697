// Package typed holds the cells that workbook readers give to queries.
package typed

import (
	"math"
	"time"
)

// Type says what a [Cell] holds.
type Type uint8

// The types of cell.
const (
	Text Type = iota
	Number
	Date
	Duration // a time of day, or a length of time
	Bool
	Error // such as #DIV/0!, or a formula that was never worked out
)

// Cell is a cell of a sheet.
type Cell struct {
	Column int    // from 1
	Text   []byte // as the sheet shows it
	Type   Type
	// Formula says that the value was worked out.
	Formula bool
	// Number is the value in full precision: 0.125 where the sheet shows 13%. A
	// boolean is 0 or 1, a duration is in days, and a date in days since 1970.
	Number float64
}

// Time returns the value of a date, to the millisecond, as if its zone were UTC.
func (c Cell) Time() time.Time {
	const millisecondsADay = 24 * 60 * 60 * 1000
	return time.UnixMilli(int64(math.Round(c.Number * millisecondsADay))).UTC()
}
