package pdfium

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"
)

// session is one worker's view of a file. It holds a seat in the pool, and
// replaces a worker that a page has brought down.
type session struct {
	data   io.ReaderAt
	size   int64
	memory int64
	notice func(string)
	// swollen is called when the worker takes more than aloneMemory.
	swollen func()

	mu      sync.Mutex
	process *process
	opened  message
	// allowance is the time that the next request may take. Each answer earns
	// some back, so a long file may take long, and a file of slow pages may not.
	allowance time.Duration
	fetched   int // since the last page
	buf       []byte
}

const (
	// A page earns by its text and by the bytes that it is read from, since a
	// tiny file can repeat one slow, empty page for ever.
	earnedByPage    = 25 * time.Millisecond
	earnedByLetter  = time.Millisecond
	earnedByByte    = 2 * time.Microsecond
	mostEarned      = 250 * time.Millisecond
	earnedByPicture = 2 * time.Second
	crashCost       = 500 * time.Millisecond
)

// ask sends a request about the file, which it opens first if need be.
func (s *session) ask(ctx context.Context, request message) (message, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return message{}, err
	}
	if s.allowance <= 0 {
		return message{}, TooSlow
	}
	if err := s.open(ctx); err != nil || request.verb == openFile {
		return s.opened, err
	}
	return s.exchange(ctx, request)
}

func (s *session) open(ctx context.Context) (err error) {
	if s.process != nil {
		return nil
	}
	request := message{verb: openFile, a: s.size, b: s.memory}
	if idle := pool().takeIdle(); idle != nil && idle.await(ctx) == nil {
		s.process = idle
		// An idle worker may have been killed, through no fault of this file.
		if s.opened, err = s.exchange(ctx, request); !errors.Is(err, errGone) {
			return err
		}
	}
	if s.process, err = pool().start(ctx, s.notice); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return fmt.Errorf("%w: %w", NoWorker, err)
	}
	s.opened, err = s.exchange(ctx, request)
	return err
}

var errGone = fmt.Errorf("%w: the worker ended", Damaged)

func (s *session) exchange(ctx context.Context, request message) (message, error) {
	began := time.Now()
	limited, cancel := context.WithTimeout(ctx, s.allowance)
	defer cancel()
	spare := context.AfterFunc(limited, s.process.kill)
	reply, err := s.converse(request)
	killed := !spare()
	s.allowance -= time.Since(began)

	if killed || err != nil || reply.verb == crashed {
		s.process.end()
		s.process = nil
		s.allowance -= crashCost
	}
	switch {
	case ctx.Err() != nil:
		return message{}, ctx.Err()
	case killed:
		return message{}, TooSlow
	case err != nil:
		return message{}, err
	case reply.verb == refused, reply.verb == crashed:
		if request.verb == openFile && s.process != nil {
			pool().put(s.process)
			s.process = nil
		}
		return message{}, Failure(reply.a)
	}
	switch reply.verb {
	case pageRead:
		earned := min(earnedByPage+time.Duration(len(reply.body))*earnedByLetter+time.Duration(s.fetched)*earnedByByte, mostEarned)
		s.allowance, s.fetched = min(s.allowance+earned, TimeLimit), 0
	case rendered:
		s.allowance = min(s.allowance+earnedByPicture, TimeLimit)
	}
	return reply, nil
}

// converse hands the worker the blocks that it asks for, until it answers.
func (s *session) converse(m message) (message, error) {
	for {
		if m.write(s.process.in) != nil {
			return message{}, errGone
		}
		reply, err := readMessage(s.process.out, nil)
		if err == nil && reply.verb == swelling {
			s.swollen()
			reply, err = readMessage(s.process.out, nil)
		}
		if err != nil {
			return message{}, errGone
		}
		if reply.verb != needBlock {
			return reply, nil
		}
		length := int(min(max(reply.b, 0), maxFetch))
		s.buf = slices.Grow(s.buf[:0], length)[:length]
		n, err := io.NewSectionReader(s.data, 0, s.size).ReadAt(s.buf, reply.a)
		if err != nil && !errors.Is(err, io.EOF) {
			return message{}, err
		}
		m, s.fetched = message{verb: block, body: s.buf[:n]}, s.fetched+n
	}
}

// close gives back the worker and the seat.
func (s *session) close() {
	if s.process != nil {
		pool().put(s.process)
	}
	<-pool().seats
}
