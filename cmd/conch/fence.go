package main

import (
	"bufio"
	"context"
	"fmt"
	"iter"
	"runtime"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"conch.example/conch.git/pkg/fence"
	"conch.example/conch.git/pkg/prompt"
)

type fenceOptions struct {
	attachOptions
	output        outputOptions
	engine, model string
	json          bool
}

func newFenceCommand(a *app) *cobra.Command {
	var o fenceOptions
	cmd := &cobra.Command{
		Use:   "fence [flags] [FILE[#PLACE]|DIR|URL|-]...",
		Short: "Print files as one prompt that none of them can break out of",
		Long: `Fence prints files, folders and standard input as one block of attachments,
followed by your own words. Documents become text, and secrets are masked. Of
what is past the budget, your words choose what stays; stderr tells you of each change.`,
		Example: `  conch fence -r src -m "Review this" | claude -p
  go test ./... 2>&1 | conch fence -m "Why does this fail?"
  conch fence 'report.pdf#390-410' 'orders.xlsx#Orders' --copy
  conch fence --diff main -n -m "Review this branch"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			args, err := o.orStdin(a, cmd, args)
			if err != nil {
				return err
			}
			return abandonable(cmd.Context(), func(ctx context.Context) error { return o.run(ctx, a, args) })
		},
	}
	o.bind(cmd)
	o.output.bind(cmd)
	f := cmd.Flags()
	f.BoolVar(&o.json, "json", false, "print one JSON object: the prompt, and what became of each attachment")
	f.StringVarP(&o.engine, "engine", "e", "", "fence as for this `engine`, by its built-in limits")
	f.StringVar(&o.model, "model", "", "and as for this `model` of it")
	return cmd
}

func (o *fenceOptions) run(ctx context.Context, a *app, args []string) (err error) {
	if err := o.chooseModel(a); err != nil {
		return err
	}
	out, closeOutput, err := o.output.open(a, &o.attachOptions, args)
	if err != nil {
		return err
	}
	defer func() { err = closeOutput(err) }()
	if o.gather.Recursive || o.gather.FilesFrom != "" {
		// The heap is so small that the garbage collector would run every few files. This
		// block makes it run less often. It is never touched, so it takes no real memory.
		defer runtime.KeepAlive(make([]byte, 24<<20))
	}
	widenPipe(a.stdin)
	inputs, err := o.inputs(ctx, a, args)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(out, 256<<10)
	if err := o.print(ctx, a, buffered, inputs); err != nil {
		return err
	}
	return buffered.Flush()
}

func (o *fenceOptions) chooseModel(a *app) error {
	if o.engine == "" {
		if o.model != "" {
			return usageError("add --engine; 'conch engines' lists them", "--model needs an engine")
		}
		return nil
	}
	engine, err := a.engine(o.engine)
	if err != nil {
		return err
	}
	o.prompt.Model = engine.Limits(o.model)
	// Fence keeps no copies, so only what lies on disk already has a path.
	o.prompt.Place = func(f prompt.File) (string, error) { return f.Path, nil }
	return nil
}

func (o *fenceOptions) print(ctx context.Context, a *app, out *bufio.Writer, inputs iter.Seq[prompt.Input]) error {
	block := fence.Writer{W: out}
	if o.json {
		// This stays in the buffer, unprinted, if the run fails before its first part.
		_, _ = out.WriteString(`{"prompt":"`)
		block.W = &jsonText{w: out}
	}
	var attachments, leftOut jsonList
	account := a.newAccount(&o.attachOptions)
	write := func(root *prompt.Part) error {
		for p := range root.All() {
			if p.Extracted && len(p.Pictures) > 0 {
				a.tell("%s: %s would get %s from it beside the prompt.", p.Name, o.engine, english.Plural(len(p.Pictures), "picture", ""))
			} else if len(p.Pictures) > 0 || p.Original != nil {
				a.tell("%s: %s would get it beside the prompt; only its tag is printed.", p.Name, o.engine)
			}
			switch {
			case !o.json || p.Input < 0:
			case p.Status == prompt.LeftOut:
				leftOut.add(p)
			default:
				attachments.add(p)
			}
		}
		return root.Write(&block)
	}
	if err := o.each(ctx, inputs, account, write); err != nil {
		return err
	}
	if account.tags == 0 {
		return errNothingToAttach()
	}
	if err := block.End(o.prompt.Words); err != nil || !o.json {
		return err
	}
	_, err := fmt.Fprintf(out, `","attachments":[%s],"leftOut":[%s]}`+"\n", attachments, leftOut)
	return err
}

// each reports on every part and writes it. With --strict nothing is written
// until all parts are known to be whole.
func (o *fenceOptions) each(ctx context.Context, inputs iter.Seq[prompt.Input], account *account, write func(*prompt.Part) error) error {
	if !o.strict {
		err := prompt.Stream(ctx, inputs, o.prompt, func(p *prompt.Part) error {
			account.add(p)
			return write(p)
		})
		if err != nil {
			return err
		}
		return account.finish()
	}
	parts, err := prompt.Compose(ctx, inputs, o.prompt)
	if err != nil {
		return err
	}
	defer prompt.Close(parts)
	for _, p := range parts {
		account.add(p)
	}
	err = account.finish()
	for i := 0; i < len(parts) && err == nil; i++ {
		err = write(parts[i])
	}
	return err
}

// jsonList holds the items of a JSON array.
type jsonList []byte

// add encodes a part at once, so that its content need not be kept.
func (l *jsonList) add(p *prompt.Part) {
	if len(*l) > 0 {
		*l = append(*l, ',')
	}
	line, _ := jsonLine(p) // A part holds nothing that JSON can't.
	*l = append(*l, line[:len(line)-1]...)
}
