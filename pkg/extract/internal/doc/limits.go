package doc

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
)

const (
	// MaxUnpacked bounds the bytes that are unpacked from one document, and the
	// bytes of text that it gives.
	MaxUnpacked = 1 << 30
	// maxRatio bounds how far data may swell once it is past RatioFloor.
	// Spreadsheets reach about 100, and deflate's own ceiling is 1,032.
	maxRatio = 250
	// RatioFloor is what any document may unpack to.
	RatioFloor = 64 << 20
	// MaxDepth bounds the nesting of markup and of blocks.
	MaxDepth = 256
	// MaxHeld bounds what is gathered for one paragraph, table, row or slide.
	MaxHeld = 32 << 20
	// maxKept bounds what stays in memory for a whole document: shared strings,
	// styles and notes.
	maxKept = 96 << 20
	// EntryCost is a generous guess at the memory of one entry in a map.
	EntryCost = 160
)

// TooDeep returns the error for nesting past [MaxDepth].
func TooDeep() *Error { return PastLimit("It is nested more than %d levels deep", MaxDepth) }

// TooMuchHeld returns the error for a block past [MaxHeld].
func TooMuchHeld() *Error {
	return PastLimit("It has a paragraph, table or row larger than %d MB", MaxHeld>>20)
}

// CheckRatio refuses data that swells as only a bomb does.
func CheckRatio(packed, unpacked uint64) error {
	if unpacked > RatioFloor && unpacked/maxRatio > packed {
		return PastLimit("It unpacks to more than %d times its size", maxRatio)
	}
	return nil
}

// ArchiveLimit is the most that an archive of this size may unpack to. Its
// members are streamed, so it may be far larger than a document, as long as it
// swells no more than text does.
func ArchiveLimit(size int64) int64 { return max(MaxUnpacked, 32*size) }

// allowance is what the documents and archives inside one file may unpack to
// together. Each has limits of its own, but a small zip can hold thousands.
type allowance struct {
	limit int64
	used  atomic.Int64
}

type allowanceKey struct{}

// Within returns a context in which the files inside a file of this size share
// one limit on what they unpack to.
func Within(ctx context.Context, size int64) context.Context {
	limit := min(max(4*RatioFloor, maxRatio*size), ArchiveLimit(size))
	return context.WithValue(ctx, allowanceKey{}, &allowance{limit: limit})
}

// Limits counts what reading one document takes, and holds its first error. Once
// there is one, nothing more is added to the document, so a reader only has to
// ask [Limits.OK] in its loops. It is for one goroutine.
type Limits struct {
	ctx    context.Context
	shared *allowance // nil for a file that lies in no other
	size   int64
	err    error

	held, kept             int
	work, unpacked, markup int64

	// These are about the current stretch of markup.
	gaveText   bool
	keptBefore int
}

// NewLimits returns the limits for a file of this size.
func NewLimits(ctx context.Context, size int64) *Limits {
	shared, _ := ctx.Value(allowanceKey{}).(*allowance)
	return &Limits{ctx: ctx, shared: shared, size: size}
}

// Context ends when the caller gives up, or the time limit has passed.
func (l *Limits) Context() context.Context { return l.ctx }

// Err returns the first error.
func (l *Limits) Err() error { return l.err }

// OK reports whether the reader may go on.
func (l *Limits) OK() bool {
	l.Fail(l.ctx.Err())
	return l.err == nil
}

// Fail records err, unless it is nil or not the first.
func (l *Limits) Fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

// Resume lets the reader go on to the next sheet after the caller had enough of one.
func (l *Limits) Resume() {
	if errors.Is(l.err, ErrEnough) {
		l.err = nil
	}
}

// Hold counts memory that is in use until the current block has been written, and
// reports whether the reader may go on. Lines, tables and captured blocks count
// themselves.
func (l *Limits) Hold(n int) bool {
	l.held += n
	l.gaveText = true
	if l.held > MaxHeld {
		l.Fail(TooMuchHeld())
	}
	return l.err == nil
}

// Release ends up to n bytes of what Hold counted, for something that is not written.
func (l *Limits) Release(n int) {
	n = min(n, l.held)
	l.held -= n
	l.gaveText = true
	l.Spend(n)
}

// Try runs a step whose failure need not end the document, and returns that failure.
func (l *Limits) Try(step func()) error {
	if !l.OK() {
		return nil
	}
	held := l.held
	step()
	err := l.err
	if err != nil {
		l.held, l.err = held, l.ctx.Err()
	}
	return err
}

// Keep is Hold for memory that is in use until the document's end. A negative n gives
// some back. What is read from XML is counted without it, by [Limits.Taken].
func (l *Limits) Keep(n int) bool {
	l.kept += n
	if l.kept > maxKept {
		l.Fail(PastLimit("Its shared text, styles and notes take more than %d MB", maxKept>>20))
	}
	return l.err == nil
}

// Spend counts work, in bytes handled. Repeats can make it far more than the file.
func (l *Limits) Spend(n int) { l.Fail(l.count(&l.work, n)) }

func (l *Limits) count(used *int64, n int) error {
	*used += int64(n)
	if *used > MaxUnpacked {
		return PastLimit("It unpacks to more than %d GB", MaxUnpacked>>30)
	}
	if err := CheckRatio(uint64(l.size), uint64(*used)); err != nil {
		return err
	}
	return l.Share(n)
}

// Share counts n bytes only against what the files beside this one may unpack to.
// It fails past that, and once the context ends.
func (l *Limits) Share(n int) error {
	if a := l.shared; a != nil && a.used.Add(int64(n)) > a.limit {
		return PastLimit("With the files packed beside it, it unpacks to more than %d MB", a.limit>>20)
	}
	return l.ctx.Err()
}

// Markup counts tags and attributes, which take a parser more time than bytes do,
// and reports whether it may go on. A real workbook has one or two for each byte of
// its file.
func (l *Limits) Markup(n int) bool {
	const floor, perByte = 30_000_000, 4
	l.markup += int64(n)
	if l.markup > floor+perByte*l.size {
		l.Fail(PastLimit("It has far more markup than a file of its size can need"))
	}
	return l.err == nil
}

// Taken is how a parser tells the memory of what the reader took from a stretch of
// markup. If the stretch gave no text, that can only have gone into a table, such as
// the styles, so it counts as kept.
func (l *Limits) Taken(n int) {
	if !l.gaveText {
		alreadyCounted := max(0, l.kept-l.keptBefore)
		l.Keep(max(0, n-alreadyCounted))
	}
	l.gaveText, l.keptBefore = false, l.kept
}

// Unpack returns r, with all that is read from it counted as unpacked.
func (l *Limits) Unpack(r io.Reader) io.Reader { return &metered{l, r} }

// Unpacked returns how many bytes were read through Unpack.
func (l *Limits) Unpacked() int64 { return l.unpacked }

type metered struct {
	limits *Limits
	r      io.Reader
}

func (m *metered) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	if err := m.limits.count(&m.limits.unpacked, n); err != nil {
		return 0, err
	}
	return n, err
}
