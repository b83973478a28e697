package main

import (
	"context"

	"github.com/spf13/cobra"
)

func newStoreRmCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "rm ID...",
		Short: "Delete unsent uploads",
		Long: `Delete unsent uploads, with every copy made from them. An attachment that was
sent goes when its chats do: see 'conch chat rm'.`,
		Example: `  conch store rm 4k7wq2m5xd3vb6ha`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return runStoreRm(cmd.Context(), a, ids)
		},
	}
}

func runStoreRm(ctx context.Context, a *app, ids []string) error {
	s, err := a.openExistingStore(ctx)
	if err != nil {
		return err
	}
	defer s.Close()
	return a.eachStored(ids, func(id string) error { return s.Remove(ctx, id) })
}
