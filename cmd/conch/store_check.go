package main

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"conch.example/conch.git/internal/bytesize"
	"conch.example/conch.git/pkg/store"
)

func newStoreCheckCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Verify the database and every attachment",
		Long: `Verify the database, its references, and every attachment's size and hash.
It lists what is damaged, and then fails. It changes nothing.`,
		Example: `  conch store check
  CONCH_HOME=/mnt/backup/conch conch store check`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withStore(cmd.Context(), store.OpenExisting, func(s *store.Store) error { return runStoreCheck(cmd.Context(), a, s, asJSON) })
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a problem")
	return cmd
}

func runStoreCheck(ctx context.Context, a *app, s *store.Store, asJSON bool) error {
	checked, err := s.Check(ctx)
	for _, p := range checked.Problems {
		// A closed pipe must not turn damage into success.
		if asJSON {
			_ = writeJSON(a.stdout, p)
		} else {
			fmt.Fprintln(a.stdout, printable(p.Path+": "+p.What))
		}
	}
	if len(checked.Problems) > 0 {
		return withHint(fmt.Errorf("%w: %s in %s", err, english.Plural(len(checked.Problems), "problem", ""), s.Home()),
			"restore those files from a backup, or delete what holds them with 'conch store rm' or 'conch chat rm'")
	}
	if err == nil && isTerminal(a.stdout) {
		a.tell("no damage in the database or in %s (%s)", english.Plural(checked.Attachments, "attachment", ""), bytesize.String(checked.Bytes))
	}
	return err
}
