package pdfium

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"conch.example/conch.git/pkg/extract/internal/layout"
)

// Page is what one page holds. With an Err, it is the part that could be read.
type Page struct {
	layout.Page
	Details
	Err error

	work time.Duration
}

// Details is what a page holds beside its glyphs and shapes.
type Details struct {
	// Annotations has a line for each filled-in field and each comment.
	Annotations []string   `json:",omitempty"`
	Embedded    []Embedded `json:",omitempty"`
	// Picture says that the page shows its content in a way that gives no text,
	// as a scan does.
	Picture bool `json:",omitempty"`
	// Hidden says that it holds text that is not shown, and was left out.
	Hidden bool `json:",omitempty"`
	// Corrupt says that a stream that it uses is damaged.
	Corrupt bool `json:",omitempty"`
}

// pack makes the answer to readPage. a and b count the glyphs and the shapes.
func (p *Page) pack(buf []byte) message {
	details, _ := json.Marshal([]any{p.Details, p.Links}) // A failure shows as damage.
	for _, part := range [][]byte{memoryOf([]layout.Box{p.Box}), memoryOf(p.Glyphs), memoryOf(p.Shapes), details} {
		buf = append(buf, part...)
	}
	return message{verb: answered, a: int64(len(p.Glyphs)), b: int64(len(p.Shapes)), body: buf}
}

func (s *session) readPage(ctx context.Context, number int) Page {
	reply, err := s.ask(ctx, message{verb: readPage, a: int64(number)})
	page := Page{Page: layout.Page{Number: number}, Err: err, work: reply.work}
	if err != nil {
		return page
	}
	box, rest := unpack[layout.Box](reply.body, 1)
	page.Box = box[0]
	page.Glyphs, rest = unpack[layout.Glyph](rest, reply.a)
	page.Shapes, rest = unpack[layout.Shape](rest, reply.b)
	if json.Unmarshal(rest, &[]any{&page.Details, &page.Links}) != nil || page.Corrupt {
		page.Err = Damaged
	}
	return page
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

// Pages calls yield for the pages with these numbers, in order, until it returns
// an error. It returns [TooSlow] once the file has used up its allowance. Free
// workers share the pages of a long file.
func (f *File) Pages(ctx context.Context, numbers []int, yield func(Page) error) error {
	q := newQueue(ctx, f, numbers)
	defer q.stop()
	allowance := allowanceFor(f.first.size)
	for i := range numbers {
		if allowance.isUsedUp() {
			return TooSlow
		}
		// A worker becomes free when another file is done.
		q.addHelpers(len(numbers) - i)
		var page Page
		select {
		case page = <-q.lanes[i%lookahead]:
			<-q.ahead
		case <-ctx.Done():
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		allowance.charge(&page)
		if err := yield(page); err != nil {
			return err
		}
	}
	return nil
}

// queue hands a file's pages to its workers. The page at index i comes back
// through lanes[i%lookahead], which is free once a token can be put in ahead.
type queue struct {
	file    *File
	numbers []int
	taken   atomic.Int64
	lanes   [lookahead]chan Page
	ahead   chan struct{}
	helpers int

	// wanted ends when no more pages should be started, and working when those
	// under way should be given up.
	wanted, working context.Context
	finish, abort   context.CancelFunc
	running         sync.WaitGroup
}

func newQueue(ctx context.Context, f *File, numbers []int) *queue {
	q := &queue{file: f, numbers: numbers, ahead: make(chan struct{}, lookahead)}
	for i := range q.lanes {
		q.lanes[i] = make(chan Page, 1)
	}
	q.working, q.abort = context.WithCancel(ctx)
	q.wanted, q.finish = context.WithCancel(q.working)
	q.running.Go(func() { q.serve(q.working, f.first) })
	return q
}

// addHelpers takes as many free workers as the pages that are left repay.
func (q *queue) addHelpers(left int) {
	for q.helpers < left/helpedPages && q.file.light.Err() == nil && pool().takeHelperSlot() {
		q.helpers++
		q.running.Go(q.help)
	}
}

// help reads pages with a further worker, until the first needs its memory.
func (q *queue) help() {
	ctx, cancel := context.WithCancel(q.working)
	defer cancel()
	defer context.AfterFunc(q.file.light, cancel)()
	s := &session{data: q.file.first.data, size: q.file.first.size, memory: helperMemory, hasSlot: true}
	defer s.release()
	if _, err := s.ask(ctx, message{verb: openFile}); err == nil {
		q.serve(ctx, s)
	}
	if q.file.light.Err() != nil && s.process != nil {
		s.process.end()
		s.process = nil
	}
}

func (q *queue) serve(ctx context.Context, s *session) {
	for {
		select {
		case q.ahead <- struct{}{}:
		case <-q.wanted.Done():
			return
		case <-ctx.Done():
			return
		}
		i := int(q.taken.Add(1)) - 1
		if i >= len(q.numbers) || q.wanted.Err() != nil {
			return
		}
		page := s.readPage(ctx, q.numbers[i])
		if s != q.file.first && (errors.Is(page.Err, TooLarge) || ctx.Err() != nil) {
			page = q.file.first.readPage(q.working, q.numbers[i])
		}
		q.lanes[i%lookahead] <- page
	}
}

// stop gives a worker that is in the middle of a page a moment to finish, since
// that is quicker than starting another.
func (q *queue) stop() {
	q.finish()
	timer := time.AfterFunc(50*time.Millisecond, q.abort)
	q.running.Wait()
	timer.Stop()
	q.abort()
}
