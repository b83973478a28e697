package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"conch.example/conch.git/pkg/sniff"
	"conch.example/conch.git/pkg/store"
)

func newStoreCatCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "cat ID...",
		Short: "Write attachments to standard output",
		Long: `Write attachments to standard output, byte for byte, and fail if one doesn't
have the hash that it was stored with. A terminal gets only text, without
control characters.`,
		Example: `  conch store cat 4k7wq2m5xd3vb6ha > report.pdf`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return a.withStore(cmd.Context(), store.OpenExisting, func(s *store.Store) error { return runStoreCat(cmd.Context(), a, s, ids) })
		},
	}
}

func runStoreCat(ctx context.Context, a *app, s *store.Store, ids []string) error {
	for _, id := range ids {
		var err error
		if isTerminal(a.stdout) {
			err = showStored(ctx, a, s, id)
		} else {
			err = s.CopyAttachment(ctx, a.stdout, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// showStored writes an attachment in a way that can't drive a terminal.
func showStored(ctx context.Context, a *app, s *store.Store, id string) error {
	at, err := s.Attachment(ctx, id)
	if err != nil {
		return err
	}
	if at.Kind != sniff.Text {
		return withHint(fmt.Errorf("%s is not UTF-8 text, and would garble the terminal", at.Name), "send it to a file: conch store cat "+id+" > FILE")
	}
	var text strings.Builder
	if err := s.CopyAttachment(ctx, &text, id); err != nil {
		return err
	}
	_, err = fmt.Fprint(a.stdout, printable(text.String()))
	return err
}
