package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"conch.example/conch.git/pkg/store"
)

func newStoreCommand(a *app) *cobra.Command {
	return group(&cobra.Command{
		Use:   "store",
		Short: "Keep, list, sweep and check attachments",
		Long: `Work with the attachments in Conch's home: CONCH_HOME, or ~/.conch.
These commands are safe to run while others use the same home.`,
		Example: `  conch ask --attach "$(conch store add report.pdf)" -m "Sum this up"
  conch store ls --unsent
  conch store check`,
	},
		newStoreAddCommand(a),
		newStoreLsCommand(a),
		newStoreCatCommand(a),
		newStoreRmCommand(a),
		newStoreSweepCommand(a),
		newStoreCheckCommand(a),
	)
}

// opener is store.Open, or store.OpenExisting for a command that adds nothing.
type opener func(ctx context.Context, home string) (*store.Store, error)

// withStore runs work on the store in Conch's home.
func (a *app) withStore(ctx context.Context, open opener, work func(*store.Store) error) error {
	home, err := a.home()
	if err != nil {
		return err
	}
	s, err := open(ctx, home)
	if err != nil {
		return err
	}
	defer s.Close()
	return work(s)
}

// eachStored runs do for each argument, and goes on past one that fails.
func (a *app) eachStored(args []string, do func(string) error) error {
	var errs []error
	for _, arg := range args {
		err := do(arg)
		errs = append(errs, err)
		if errors.Is(err, context.Canceled) {
			break
		}
	}
	return a.lastOf(errors.Join(errs...))
}

// shortTime writes a time for a table.
func shortTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func newStoreRmCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "rm ID...",
		Short: "Delete unsent uploads",
		Long: `Delete unsent uploads, with every copy made from them. An attachment that was
sent goes when its chats do: see 'conch chat rm'.`,
		Example: `  conch store rm 4k7wq2m5xd3vb6ha`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return a.withStore(cmd.Context(), store.OpenExisting, func(s *store.Store) error {
				return a.eachStored(ids, func(id string) error { return s.Remove(cmd.Context(), id) })
			})
		},
	}
}
