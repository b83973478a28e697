package chat

import (
	"context"
	"errors"

	"conch.example/conch.git/pkg/store"
)

// queue puts one process's sends to a chat in order; the store's lock, which has
// no order of its own, keeps other processes out.
type queue struct {
	token   chan struct{}
	members int
	running *Reply
}

// turnLock is the right to run a chat's turn.
type turnLock struct {
	service  *Service
	chat     string
	queue    *queue
	hasToken bool
	unlock   func() // nil for a chat that is not in the store
}

// lockTurn waits until a chat has no running turn. If it is stored, that holds
// across processes, and waiting is called when it has to wait for another.
func (s *Service) lockTurn(ctx context.Context, chat string, stored bool, waiting func()) (*turnLock, error) {
	s.mu.Lock()
	if s.life.Err() != nil {
		s.mu.Unlock()
		return nil, errClosed
	}
	if s.queues[chat] == nil {
		s.queues[chat] = &queue{token: make(chan struct{}, 1)}
	}
	l := &turnLock{service: s, chat: chat, queue: s.queues[chat]}
	l.queue.members++
	s.busy.Add(1)
	s.mu.Unlock()

	var err error
	select {
	case l.queue.token <- struct{}{}:
		l.hasToken = true
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err == nil && stored {
		l.unlock, err = s.store.Internal().HoldTurn(ctx, chat, false)
	}
	if errors.Is(err, store.ErrTurnRunning) {
		if waiting != nil {
			waiting()
		}
		l.unlock, err = s.store.Internal().HoldTurn(ctx, chat, true)
	}
	if err != nil {
		l.release()
		return nil, err
	}
	return l, nil
}

// setRunning lets Stop and Delete find the reply.
func (l *turnLock) setRunning(r *Reply) {
	l.service.mu.Lock()
	defer l.service.mu.Unlock()
	l.queue.running = r
}

func (l *turnLock) release() {
	if l.unlock != nil {
		l.unlock()
	}
	l.service.mu.Lock()
	defer l.service.mu.Unlock()
	if l.hasToken {
		l.queue.running = nil
		<-l.queue.token
	}
	l.queue.members--
	if l.queue.members == 0 {
		delete(l.service.queues, l.chat)
	}
	l.service.busy.Done()
}

func (s *Service) running(chat string) *Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if q := s.queues[chat]; q != nil {
		return q.running
	}
	return nil
}
