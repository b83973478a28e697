// Package extract reads the text out of documents and archives.
//
// [Identify] says whether a file has a reader, and [Read] streams it as a
// series of [Part] values. The caller masks, escapes and budgets the text, and
// says so when there is none. Nothing is fetched, and nothing is unpacked to
// disk.
package extract

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/markdown"
)

// maxTime bounds a reader's own work on one document.
const maxTime = 2 * time.Minute

// Within returns the context in which to read the members or attachments of a
// file of this size, so that they share one limit on what they unpack to.
func Within(ctx context.Context, size int64) context.Context {
	return doc.Within(ctx, size)
}

// Read hands each part of file to yield, in order.
//
// An error from yield, other than [ErrEnough], ends the reading and is returned
// as it is, and so is ctx's. Every other failure is an [*Error].
func Read(ctx context.Context, file Document, opt Options, yield func(Part) error) error {
	f := formatOf(file.Type)
	switch {
	case f == nil:
		return &Error{Reason: "Its format can't be read."}
	case f.advice != "":
		return &Error{Reason: f.advice}
	case f.readRoot != nil:
		return supervise(ctx, maxTime, readCompound, file, opt, yield)
	case f.untimed:
		return supervise(ctx, math.MaxInt64, f.read, file, opt, yield)
	}
	return supervise(ctx, maxTime, f.read, file, opt, yield)
}

// supervise runs a reader under a time limit, and sorts out its failures.
func supervise(ctx context.Context, limit time.Duration, read doc.Reader, file Document, opt Options, yield func(Part) error) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	timed, cancel := context.WithCancel(ctx)
	defer cancel()
	var yielding atomic.Bool
	go watch(timed, limit, &yielding, cancel)

	var refused error
	defer func() {
		// A panic inside yield is the caller's, and no fault of the file.
		if !yielding.Load() {
			if p := recover(); p != nil {
				err = fmt.Errorf("panic: %v", p)
			}
		}
		switch {
		case refused != nil:
			err = refused
		case err == nil || errors.Is(err, ErrEnough):
			err = nil
		case ctx.Err() != nil:
			err = ctx.Err()
		case timed.Err() != nil:
			slow := doc.PastLimit("Reading it takes more than %.0f seconds", limit.Seconds())
			slow.MayPass = true
			err = slow
		default:
			err = doc.Explain(err)
		}
	}()
	limits := doc.NewLimits(timed, file.Size)
	b := doc.NewBuilder(limits, opt, markdown.NewWriter(limits, opt, func(p Part) error {
		if refused != nil {
			return refused
		}
		yielding.Store(true)
		err := yield(p)
		yielding.Store(false)
		if err != nil && !errors.Is(err, ErrEnough) {
			refused = err
		}
		return err
	}))
	b.Fail(read(b, file))
	return b.Close()
}

// watch calls expire once the reader has worked for so long. It counts ticks, so the
// clock stands still while the program is suspended, and while the caller works or
// waits for a slow pipe.
func watch(ctx context.Context, limit time.Duration, yielding *atomic.Bool, expire func()) {
	const step = 100 * time.Millisecond
	ticker := time.NewTicker(step)
	defer ticker.Stop()
	for limit > 0 {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if !yielding.Load() {
				limit -= step
			}
		}
	}
	expire()
}
