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
	// Problem says why it is not ready, or why its models can't be listed.
	Problem *Error  `json:"problem,omitempty"`
	Models  []Model `json:"models"`
}

// Check asks engines whether they are ready and, if withModels, for their
// models. It asks all at once, since some start a program to find out. An engine
// that has not answered when the context ends gets that as its problem.
func Check(ctx context.Context, all []Engine, withModels bool) []Status {
	statuses := make([]Status, len(all))
	var wg sync.WaitGroup
	for i, engine := range all {
		wg.Go(func() { statuses[i] = check(ctx, engine, withModels) })
	}
	wg.Wait()
	return statuses
}

func check(ctx context.Context, engine Engine, withModels bool) Status {
	err := engine.Ready(ctx)
	s := Status{Info: engine.Info(), Ready: err == nil, Models: []Model{}}
	if s.Ready && withModels {
		var models []Model
		models, err = engine.Models(ctx)
		s.Models = append(s.Models, models...)
	}
	switch why, known := errors.AsType[*Error](err); {
	case err == nil:
	case !known && ctx.Err() != nil:
		s.Problem = &Error{Code: NotReady, Message: s.Title + " did not answer in time"}
	case !known:
		s.Problem = &Error{Code: Failed, Message: err.Error()}
	case !s.Ready:
		s.Problem = &Error{Code: NotReady, Message: why.Message, Advice: why.Advice}
	default:
		s.Problem = why
	}
	return s
}

// Find returns the engine with this name. Its error has the code "unknown_engine".
func Find(all []Engine, name string) (Engine, error) {
	var names []string
	for _, e := range all {
		if e.Info().Name == name {
			return e, nil
		}
		names = append(names, e.Info().Name)
	}
	return nil, &Error{Code: "unknown_engine", Message: fmt.Sprintf("there is no engine %.40q: the engines are %s", name, strings.Join(names, ", "))}
}
