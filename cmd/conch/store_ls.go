package main

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"conch.example/conch.git/internal/bytesize"
	"conch.example/conch.git/pkg/store"
)

type storeLsOptions struct {
	store.Listing
	json bool
}

// listedAttachment always says whether it was sent.
type listedAttachment struct {
	store.Attachment
	Sent bool `json:"sent"`
}

func newStoreLsCommand(a *app) *cobra.Command {
	var o storeLsOptions
	cmd := &cobra.Command{
		Use:   "ls",
		Short: "List attachments, the newest first",
		Long: `List attachments, the newest first. A pipe gets tab-separated lines: id, sent or
unsent, bytes, when it was added, type and name.`,
		Example: `  conch store ls --limit 10
  conch store ls --unsent --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if o.Limit < 0 {
				return usageError(seeHelp(cmd), "--limit can't be negative")
			}
			err := a.withStore(cmd.Context(), store.OpenExisting, func(s *store.Store) error { return runStoreLs(cmd.Context(), a, s, o) })
			if errors.Is(err, store.ErrNoStore) && o.Chat == "" {
				return nil
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&o.Unsent, "unsent", false, "list only what no message holds")
	cmd.Flags().StringVar(&o.Chat, "chat", "", "list only the attachments of the chat with this `id`")
	cmd.Flags().IntVar(&o.Limit, "limit", 0, "list only the newest `n`")
	cmd.Flags().BoolVar(&o.json, "json", false, "print one JSON object an attachment")
	return cmd
}

func runStoreLs(ctx context.Context, a *app, s *store.Store, o storeLsOptions) error {
	if o.json {
		out := a.listWriter()
		err := s.EachAttachment(ctx, o.Listing, func(at store.Attachment) error { return writeJSON(out, listedAttachment{at, at.Sent}) })
		return cmp.Or(err, out.Flush())
	}
	size := func(n int64) string { return strconv.FormatInt(n, 10) }
	if isTerminal(a.stdout) {
		size = bytesize.String
	}
	t := a.newTable("ID", "STATE", "SIZE", "ADDED", "TYPE", "NAME")
	err := s.EachAttachment(ctx, o.Listing, func(at store.Attachment) error {
		state := "unsent"
		if at.Sent {
			state = "sent"
		}
		t.row(at.ID, state, size(at.Size), shortTime(at.Created), at.Type, at.Name)
		return nil
	})
	return cmp.Or(err, t.flush())
}
