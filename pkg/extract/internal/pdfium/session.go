package pdfium

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

// session is one worker's view of a file. It holds a slot in the pool while it
// has a worker, and replaces a worker that has ended.
type session struct {
	data   io.ReaderAt
	size   int64
	memory int64
	notice func(string)
	// onHeavy is called when the worker takes more than aloneMemory.
	onHeavy func()

	mu      sync.Mutex
	hasSlot bool
	process *process
	buf     []byte
}

// attempts is how often a request is sent to a worker that then dies. A worker
// reports its own crashes, so a silent death comes from outside.
const attempts = 3

// ask sends a request about the file, which it opens first if need be.
func (s *session) ask(ctx context.Context, request message) (reply message, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for range attempts {
		err = s.open(ctx)
		if err == nil && request.verb != openFile {
			reply, err = s.exchange(ctx, request)
		}
		if !errors.Is(err, Killed) {
			break
		}
	}
	return reply, err
}

func (s *session) open(ctx context.Context) error {
	if err := ctx.Err(); err != nil || s.process != nil {
		return err
	}
	if !s.hasSlot {
		select {
		case pool().slots <- struct{}{}:
			s.hasSlot = true
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	// An idle worker may have been killed long ago, which is no attempt at this file.
	for p := pool().takeIdle(); p != nil; p = pool().takeIdle() {
		if err := s.openIn(ctx, p); !errors.Is(err, Killed) {
			return err
		}
	}
	p, err := pool().start(ctx, s.notice)
	switch {
	case ctx.Err() != nil && err != nil:
		return ctx.Err()
	case errors.Is(err, io.EOF):
		return Killed
	case err != nil:
		return fmt.Errorf("%w: %w", NoWorker, err)
	}
	return s.openIn(ctx, p)
}

func (s *session) openIn(ctx context.Context, p *process) error {
	s.process = p
	_, err := s.exchange(ctx, message{verb: openFile, a: s.size, b: s.memory})
	if err != nil && s.process != nil {
		pool().put(s.process)
		s.process = nil
	}
	return err
}

func (s *session) exchange(ctx context.Context, request message) (message, error) {
	stop := context.AfterFunc(ctx, s.process.kill)
	reply, err := s.converse(request)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil || reply.verb == crashed {
		s.process.end()
		s.process = nil
	}
	if err == nil && reply.verb != answered {
		return message{work: reply.work}, Failure(reply.a)
	}
	return reply, err
}

// converse hands the worker the blocks that it asks for, until it answers.
func (s *session) converse(m message) (message, error) {
	for {
		// A worker that is past its limit has gone, and its last message says so.
		_ = m.write(s.process.in)
		reply, err := readMessage(s.process.out, nil)
		if err == nil && reply.verb == heavy {
			s.onHeavy()
			reply, err = readMessage(s.process.out, nil)
		}
		if err != nil {
			return message{}, Killed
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
		m = message{verb: block, body: s.buf[:n]}
	}
}

// release gives back the worker and the slot. The next request takes them anew.
func (s *session) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.process != nil {
		pool().put(s.process)
	}
	if s.hasSlot {
		<-pool().slots
	}
	s.process, s.hasSlot = nil, false
}
