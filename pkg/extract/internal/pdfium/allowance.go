package pdfium

import (
	"errors"
	"time"
)

// An allowance is the processor time that a file's pages may take. A tiny file can
// repeat one slow page for ever, so each page earns time by how much it holds.
type allowance struct{ left, used time.Duration }

const (
	firstAllowance = 2 * WorkLimit
	earnedByPage   = 50 * time.Millisecond
	earnedByItem   = 200 * time.Microsecond // a glyph or a shape
	earnedByByte   = 2 * time.Microsecond   // of the file
	mostEarned     = time.Second
	crashCost      = 500 * time.Millisecond
	mostWork       = 5 * time.Minute // for all the pages of a file
)

func allowanceFor(size int64) allowance {
	return allowance{left: firstAllowance + time.Duration(size)*earnedByByte}
}

func (a *allowance) charge(page *Page) {
	earned := earnedByPage + time.Duration(len(page.Glyphs)+len(page.Shapes))*earnedByItem
	a.left += min(earned, mostEarned) - page.work
	a.used += page.work
	if errors.Is(page.Err, TooLarge) || errors.Is(page.Err, Killed) {
		a.left -= crashCost
	}
}

func (a *allowance) isUsedUp() bool { return a.left <= 0 || a.used > mostWork }
