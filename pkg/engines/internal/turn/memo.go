package turn

import (
	"sync"
	"time"
)

// memoLife is short, since a local server's models come and go.
const memoLife = time.Minute

// Memo keeps a provider's answers for a minute, so that a running gateway
// doesn't ask before every turn. Failures aren't kept. Its zero value is ready.
type Memo[T any] struct {
	mu      sync.Mutex
	answers map[string]answer[T]
}

type answer[T any] struct {
	value T
	at    time.Time
}

// Get returns the answer for a key, asking for it if need be.
func (m *Memo[T]) Get(key string, ask func() (T, error)) (T, error) {
	m.mu.Lock()
	a, ok := m.answers[key]
	m.mu.Unlock()
	if ok && time.Since(a.at) < memoLife {
		return a.value, nil
	}
	value, err := ask()
	if err != nil {
		return value, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.answers == nil {
		m.answers = map[string]answer[T]{}
	}
	m.answers[key] = answer[T]{value, time.Now()}
	return value, nil
}
