package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"conch.example/conch.git/pkg/names"
)

func newNameCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "name NAME...",
		Short: "Print names as Conch would clean them",
		Long: `Name prints each name as it would be stored and shown to a model: its last
segment, without invisible characters or anything that Windows forbids.`,
		Example: `  conch name '../../etc/passwd' 'what?.txt' CON.txt`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			for _, name := range args {
				if _, err := fmt.Fprintln(a.stdout, names.Clean(name)); err != nil {
					return err
				}
			}
			return nil
		},
	}
}
