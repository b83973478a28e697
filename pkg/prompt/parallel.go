package prompt

import (
	"context"
	"iter"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// onEveryCore calls work for each item, and returns one of its errors.
func onEveryCore[T any](items []T, work func(i int, item T) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, item := range items {
		group.Go(func() error { return work(i, item) })
	}
	return group.Wait()
}

// ahead is how many inputs may be worked on before the first of them is used.
const ahead = 64

type job[T any] struct {
	index  int
	in     Input
	result T
	err    error
	done   chan struct{}
}

// inOrder calls work for the inputs on every core, and use for each result in the
// order of the inputs. After a failure nobody waits for the work that is left,
// since it can be stuck on a pipe.
func inOrder[T any](ctx context.Context, inputs iter.Seq[Input], work func(context.Context, int, *Input) (T, error), use func(T) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	todo, order := make(chan *job[T], ahead), make(chan *job[T], ahead)
	worker := func() {
		for j := range todo {
			j.err = ctx.Err()
			if j.err == nil {
				j.result, j.err = work(ctx, j.index, &j.in)
			}
			close(j.done)
		}
	}
	go func() {
		defer close(order)
		defer close(todo)
		index := 0
		for in := range inputs {
			if index < runtime.GOMAXPROCS(0) {
				go worker()
			}
			j := &job[T]{index: index, in: in, done: make(chan struct{})}
			select {
			case order <- j:
				todo <- j
			case <-ctx.Done():
				return
			}
			index++
		}
	}()
	for j := range order {
		<-j.done
		if j.err != nil {
			return j.err
		}
		if err := use(j.result); err != nil {
			return err
		}
	}
	return ctx.Err()
}
