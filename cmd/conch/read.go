package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/prompt"
)

type readOptions struct {
	attachOptions
	output outputOptions
}

func newReadCommand(a *app) *cobra.Command {
	var o readOptions
	cmd := &cobra.Command{
		Use:   "read [flags] [FILE[#PLACE]|URL|-]...",
		Short: "Print a file's text, with documents as Markdown",
		Long: `Read prints all of a file's text, with no fence and no budget. Documents and web
pages become Markdown, and secrets are masked. Where there is more than one file,
a line with its name goes before each.`,
		Example: `  conch read report.docx > report.md
  conch read 'manual.pdf#390-410' 'orders.xlsx#Orders'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			args, err := o.orStdin(a, cmd, args)
			if err != nil {
				return err
			}
			return abandonable(cmd.Context(), func(ctx context.Context) error { return o.run(ctx, a, args) })
		},
	}
	o.prompt = prompt.Options{Budget: &plan.Budget{}, Readable: true, Exists: func(string) bool { return false }}
	o.bindReading(cmd)
	o.output.bind(cmd)
	return cmd
}

func (o *readOptions) run(ctx context.Context, a *app, args []string) (err error) {
	output, closeOutput, err := o.output.open(a, &o.attachOptions, args)
	if err != nil {
		return err
	}
	defer func() { err = closeOutput(err) }()
	inputs, err := o.inputs(ctx, a, args)
	if e, ok := errors.AsType[*reading.InputError](err); ok && errors.Is(e, reading.ErrFolder) {
		return usageError("name the files in it, or use 'conch fence -r'", "%w", e)
	}
	if err != nil {
		return err
	}
	out, account := bufio.NewWriterSize(output, 256<<10), a.newAccount(&o.attachOptions)
	var textless []string
	printed := 0
	err = prompt.Stream(ctx, inputs, o.prompt, func(root *prompt.Part) error {
		account.add(root)
		before := printed
		for p := range root.All() {
			if p.WriteText == nil {
				continue
			}
			if printed > 0 {
				fmt.Fprintln(out)
			}
			if len(args) > 1 || p != root {
				fmt.Fprintf(out, "--- %s ---\n", p.Name)
			}
			printed++
			if err := p.WriteText(out); err != nil {
				return err
			}
		}
		if printed == before {
			textless = append(textless, root.Name)
		}
		return nil
	})
	if err := cmp.Or(err, out.Flush()); err != nil {
		return err
	}
	if err := account.finish(); err != nil || textless == nil {
		return err
	}
	return fmt.Errorf("%s gave no text", english.WordSeries(textless, "and"))
}
