package catalog

import (
	"context"
	"errors"
	"sync"

	"conch.example/conch.git/pkg/engines"
)

// Status is an engine's description, with whether it can be used now.
type Status struct {
	engines.Info
	Ready bool `json:"ready"`
	// Reason and Hint say why it is not ready, and what to do about that.
	Reason string `json:"reason,omitempty"`
	Hint   string `json:"hint,omitempty"`
}

// Check asks engines whether they are ready, all at once, since some start a
// program to find out. Its only error is the context's.
func Check(ctx context.Context, all []engines.Engine) ([]Status, error) {
	statuses := make([]Status, len(all))
	var wg sync.WaitGroup
	for i, engine := range all {
		wg.Go(func() {
			err := engine.Ready(ctx)
			statuses[i] = Status{Info: engine.Info(), Ready: err == nil}
			if why, ok := errors.AsType[*engines.Error](err); ok {
				statuses[i].Reason, statuses[i].Hint = why.Message, why.Advice
			}
		})
	}
	wg.Wait()
	return statuses, ctx.Err()
}
