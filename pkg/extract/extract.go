// Package extract reads the text out of documents and archives.
//
// [Reads] says whether a type has a reader, and [Read] streams a document as a
// series of [Part] values. The caller masks, escapes and budgets the text, and
// says so when there is none. Nothing is fetched, and nothing is unpacked to
// disk.
package extract

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A reader streams the parts of one format. An error that is not an [Error]
// is taken for damage.
type reader = func(ctx context.Context, doc Document, opt Options, yield func(Part) error) error

func readerFor(mimeType string) reader {
	switch mimeType {
	case "application/pdf":
		return readPDF
	case "message/rfc822":
		return readEmail
	case "application/x-ipynb+json":
		return readNotebook
	case "application/zip":
		return readZip
	case "application/x-tar":
		return readTar
	case "application/gzip":
		return readGzip
	}
	return officeReader(mimeType)
}

// Reads reports whether [Read] knows the type. For some, such as Word 97, all
// that it knows is how to say why there is no text.
func Reads(mimeType string) bool { return readerFor(mimeType) != nil }

// IsArchive reports whether the type is zip, tar or gzip.
func IsArchive(mimeType string) bool {
	return mimeType == "application/zip" || mimeType == "application/x-tar" || mimeType == "application/gzip"
}

// Read hands each part of doc to yield, in order.
//
// An error from yield, other than [ErrEnough], ends the reading and is returned
// as it is, and so is ctx's. Every other failure is an [*Error].
func Read(ctx context.Context, doc Document, opt Options, yield func(Part) error) error {
	read := readerFor(doc.Type)
	if read == nil {
		return &Error{Reason: "Its format can't be read."}
	}
	return supervise(ctx, maxTime, read, doc, opt, yield)
}

// supervise runs a reader under a time limit, and sorts out its failures.
func supervise(ctx context.Context, limit time.Duration, read reader, doc Document, opt Options, yield func(Part) error) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	if opt.Progress == nil {
		opt.Progress = func(int, int) {}
	}
	if opt.Notice == nil {
		opt.Notice = func(string) {}
	}
	if opt.Pages == nil {
		opt.Pages = func(int) {}
	}
	timed, cancel := context.WithCancel(ctx)
	defer cancel()
	timer, left, since := time.AfterFunc(limit, cancel), limit, time.Now()
	defer timer.Stop()

	var yielding bool
	var refused error
	var plain *Error
	defer func() {
		// A panic inside yield is the caller's, and no fault of the file.
		if !yielding {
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
			err = pastLimit("Reading it takes more than %.0f seconds", limit.Seconds())
		case errors.As(err, &plain):
			err = plain
		default:
			err = damaged(err)
		}
	}()
	return read(timed, doc, opt, func(p Part) error {
		if refused != nil {
			return refused
		}
		// The clock stands still while the caller works, or waits for a slow pipe.
		timer.Stop()
		left -= time.Since(since)
		yielding = true
		err := yield(p)
		yielding = false
		since = time.Now()
		timer.Reset(left)
		if err != nil && !errors.Is(err, ErrEnough) {
			refused = err
		}
		return err
	})
}

func damaged(err error) *Error {
	return &Error{Reason: "It is damaged or incomplete.", Err: err}
}

func locked() *Error { return &Error{Reason: "It needs a password."} }
