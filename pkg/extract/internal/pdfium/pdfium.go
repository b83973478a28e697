// Package pdfium reads PDF files with PDFium, compiled to WebAssembly. [Open]
// gives a [File], whose Pages method streams the text.
//
// WebAssembly that runs at full speed can't be interrupted, so PDFium runs in
// worker processes, which can be killed. A worker is the running program itself,
// taken over by this package's init function. It has no access to files but the
// blocks that its parent hands it, and it ends when its parent does.
package pdfium

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// MemoryLimit is the most that PDFium may use in one worker.
	MemoryLimit = 160 << 20
	// TimeLimit is the longest that a file may take to open, or a page to be
	// read or drawn.
	TimeLimit = 4 * time.Second
)

// Failure is why a file or a page can't be read.
type Failure int

// The failures.
const (
	Damaged   Failure = iota
	Locked            // by a password
	Protected         // by some other scheme
	TooLarge          // for MemoryLimit
	TooSlow           // for TimeLimit
	NoWorker
)

func (f Failure) Error() string {
	return [...]string{"damaged", "locked", "protected", "too large", "too slow", "no worker"}[f]
}

// File is an open PDF. It holds one of a few workers until it is closed, so a
// goroutine must not open a second file while it has one.
type File struct {
	PageCount   int
	Attachments int
	// Repaired says that the file's index was unusable, and was rebuilt.
	Repaired bool

	first *session
	// light ends once the first worker needs the memory that helpers would take.
	light context.Context
}

// Page is what one page holds.
type Page struct {
	Number int
	Text   []byte // whole lines, or nothing
	// Picture says that the page shows something that is not in Text.
	Picture bool
	Err     error
}

const (
	// helpedPages is how many pages repay the start of each further worker.
	helpedPages = 24
	// helperMemory is the limit of each further worker. A page that needs more
	// goes to the first, so that heavy pages are read one at a time.
	helperMemory = 48 << 20
	// aloneMemory is what the first worker may take before the others are ended.
	aloneMemory = 80 << 20
	// lookahead is how many pages may wait for an earlier one.
	lookahead = 16
)

// Open opens a PDF. notice, if not nil, is told when PDFium must be compiled
// first. An error is a [Failure], the context's, or data's own.
func Open(ctx context.Context, data io.ReaderAt, size int64, notice func(string)) (*File, error) {
	select {
	case pool().seats <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	f := &File{first: &session{data: data, size: size, memory: MemoryLimit, notice: notice, allowance: TimeLimit}}
	f.light, f.first.swollen = context.WithCancel(context.Background())
	if looksLong(data, size) {
		pool().warmUp()
	}
	reply, err := f.first.ask(ctx, message{verb: openFile})
	if err != nil {
		f.Close()
		return nil, err
	}
	f.PageCount, f.Attachments, f.Repaired = int(reply.a), int(reply.b), len(reply.body) > 0
	return f, nil
}

// looksLong guesses, before any worker can count the pages, whether to start a
// second one alongside the first. It goes by the number of objects, which
// stands at the file's end or where the end points.
func looksLong(data io.ReaderAt, size int64) bool {
	numberAfter := func(key string, offset int64) (n int64, found bool) {
		buf := make([]byte, 1024)
		length, _ := data.ReadAt(buf, max(offset, 0))
		at := bytes.LastIndex(buf[:length], []byte(key))
		if at < 0 {
			return 0, false
		}
		_, err := fmt.Fscan(bytes.NewReader(buf[at+len(key):length]), &n)
		return n, err == nil
	}
	if size < 50<<10 {
		return false
	}
	objects, found := numberAfter("/Size", size-1024)
	if !found {
		index, _ := numberAfter("startxref", size-1024)
		objects, found = numberAfter("/Size", index)
	}
	return !found || objects >= 200
}

// Close gives the file's worker back.
func (f *File) Close() { f.first.close() }

// Render draws a page as a PNG or a JPEG. It may be called during [File.Pages].
func (f *File) Render(ctx context.Context, number int) ([]byte, error) {
	reply, err := f.first.ask(ctx, message{verb: renderPage, a: int64(number)})
	return reply.body, err
}

// Pages calls yield for each page in order, until it returns an error or
// time runs out. Free workers share the pages of a long file.
func (f *File) Pages(ctx context.Context, yield func(Page) error) error {
	// Page n travels through lanes[n%lookahead], which is free once a token for
	// it can be put in ahead.
	var lanes [lookahead]chan Page
	for i := range lanes {
		lanes[i] = make(chan Page, 1)
	}
	ahead := make(chan struct{}, lookahead)
	var taken atomic.Int64

	// A worker that is in the middle of a page gets a moment to finish, since
	// that is quicker than starting another.
	work, abort := context.WithCancel(ctx)
	done := make(chan struct{})
	var running sync.WaitGroup
	defer func() {
		close(done)
		patience := time.AfterFunc(50*time.Millisecond, abort)
		running.Wait()
		patience.Stop()
		abort()
	}()
	helping, dismiss := context.WithCancel(work)
	defer context.AfterFunc(f.light, dismiss)()
	read := func(own context.Context, s *session) {
		for {
			select {
			case ahead <- struct{}{}:
			case <-done:
				return
			case <-own.Done():
				return
			}
			n := taken.Add(1)
			if n > int64(f.PageCount) || isClosed(done) {
				return
			}
			reply, err := s.ask(own, message{verb: readPage, a: n})
			if s != f.first && (errors.Is(err, TooLarge) || own.Err() != nil) {
				reply, err = f.first.ask(work, message{verb: readPage, a: n})
			}
			lanes[n%lookahead] <- Page{Number: int(n), Text: reply.body, Picture: reply.a == 1, Err: err}
			// A helper bows out before its own failures use up its time and end the file.
			if errors.Is(err, TooSlow) || s != f.first && s.allowance < TimeLimit/2 {
				return
			}
		}
	}
	running.Go(func() { read(work, f.first) })
	for helpers := f.PageCount / helpedPages; helpers > 0 && f.light.Err() == nil && pool().seatHelper(); helpers-- {
		running.Go(func() {
			s := &session{data: f.first.data, size: f.first.size, memory: helperMemory, allowance: TimeLimit}
			defer s.close()
			if _, err := s.ask(helping, message{verb: openFile}); err == nil {
				read(helping, s)
			}
			if f.light.Err() != nil && s.process != nil {
				s.process.end()
				s.process = nil
			}
		})
	}

	for n := 1; n <= f.PageCount; n++ {
		var page Page
		select {
		case page = <-lanes[n%lookahead]:
			<-ahead
		case <-ctx.Done():
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if errors.Is(page.Err, TooSlow) {
			return TooSlow
		}
		if err := yield(page); err != nil {
			return err
		}
	}
	return nil
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
