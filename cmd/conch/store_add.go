package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"conch.example/conch.git/pkg/store"
)

type storeAddOptions struct {
	files []string
	name  string
	json  bool
}

func newStoreAddCommand(a *app) *cobra.Command {
	var o storeAddOptions
	cmd := &cobra.Command{
		Use:   "add [FILE|-]...",
		Short: "Store files, and print an id for each",
		Long: fmt.Sprintf(`Store files of up to %d MB, and print an id for each once it is on disk.
With no file, or for -, standard input is stored.

'conch ask --attach ID' sends one. What is not sent is swept after a day.`, store.MaxSize>>20),
		Example: `  conch store add report.pdf photo.jpg
  git diff | conch store add --name change.diff`,
		RunE: func(cmd *cobra.Command, args []string) error {
			o.files = args
			if len(args) == 0 {
				if isTerminal(a.stdin) {
					return usageError(seeHelp(cmd), "name a file to store, or pipe one in")
				}
				o.files = []string{"-"}
			}
			if o.name != "" && len(args) > 1 {
				return usageError("store the files one at a time", "--name can't name %d files", len(args))
			}
			return a.withStore(cmd.Context(), store.Open, func(s *store.Store) error { return runStoreAdd(cmd.Context(), a, s, o) })
		},
	}
	cmd.Flags().StringVar(&o.name, "name", "", "store under this `name` (default: the file's, or stdin)")
	cmd.Flags().BoolVar(&o.json, "json", false, "print one JSON object a file")
	return cmd
}

func runStoreAdd(ctx context.Context, a *app, s *store.Store, o storeAddOptions) error {
	return a.eachStored(o.files, func(file string) error {
		r, name := a.stdin, "stdin"
		if file != "-" {
			if info, err := os.Stat(file); err == nil && info.IsDir() {
				return withHint(fmt.Errorf("%s is a folder", file), "name the files in it, or put them in a zip file")
			}
			f, err := os.Open(file)
			if err != nil {
				return unreadable(file, err)
			}
			defer f.Close()
			r, name = f, file
		}
		added, err := s.Add(ctx, r, store.Upload{Name: cmp.Or(o.name, name)})
		if err != nil {
			return err
		}
		if o.json {
			return writeJSON(a.stdout, listedAttachment{added, false})
		}
		_, err = fmt.Fprintln(a.stdout, added.ID)
		return err
	})
}
