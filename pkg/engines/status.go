package engines

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
)

// Status is an engine's description, with whether it can be used now.
type Status struct {
	Info
	Ready bool `json:"ready"`
	// Reason and Hint say why it is not ready, and what to do about that.
	Reason string `json:"reason,omitempty"`
	Hint   string `json:"hint,omitempty"`
}

// Check asks engines whether they are ready, all at once, since some start a
// program to find out. Its only error is the context's.
func Check(ctx context.Context, all []Engine) ([]Status, error) {
	statuses := make([]Status, len(all))
	var wg sync.WaitGroup
	for i, engine := range all {
		wg.Go(func() {
			err := engine.Ready(ctx)
			statuses[i] = Status{Info: engine.Info(), Ready: err == nil}
			if why, ok := errors.AsType[*Error](err); ok {
				statuses[i].Reason, statuses[i].Hint = why.Message, why.Advice
			}
		})
	}
	wg.Wait()
	return statuses, ctx.Err()
}

// Find returns the engine with this name, or an [*UnknownError].
func Find(all []Engine, name string) (Engine, error) {
	var names []string
	for _, e := range all {
		if names = append(names, e.Info().Name); e.Info().Name == name {
			return e, nil
		}
	}
	return nil, &UnknownError{Name: name, Names: names}
}

// UnknownError says that no engine has a name.
type UnknownError struct {
	Name  string
	Names []string // those that there are
}

func (e *UnknownError) Error() string {
	return fmt.Sprintf("there is no engine %.40q: the engines are %s", e.Name, strings.Join(e.Names, ", "))
}

// Hint says what to do next.
func (e *UnknownError) Hint() string { return "'conch engines' shows which are ready" }
