package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"conch.example/conch.git/internal/paths"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/names"
	"conch.example/conch.git/pkg/sniff"
)

type sniffOptions struct {
	json        bool
	name, claim string
}

func newSniffCommand(a *app) *cobra.Command {
	var o sniffOptions
	cmd := &cobra.Command{
		Use:   "sniff [flags] [FILE|-]...",
		Short: "Say what files are, by their bytes",
		Long: `Sniff prints each file's name, kind (text, image or file), family, MIME type and
size, and its lines or pixels. The bytes decide; a name only breaks ties.`,
		Example: `  conch sniff *
  curl -s https://example.com/ | conch sniff --json`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				args, err = a.stdinArgs(cmd)
				if err != nil {
					return err
				}
			}
			return abandonable(cmd.Context(), func(context.Context) error { return o.run(a, args) })
		},
	}
	cmd.Flags().BoolVar(&o.json, "json", false, "print one JSON object a line")
	cmd.Flags().StringVar(&o.name, "name", "stdin", "the `name` of standard input")
	cmd.Flags().StringVar(&o.claim, "type", "", "a MIME `type` that is claimed for the input, to break ties")
	return cmd
}

type sniffed struct {
	Name string `json:"name"`
	sniff.Info
	Lines *int64 `json:"lines,omitempty"` // for text, even if it has none
}

func (o *sniffOptions) run(a *app, args []string) error {
	files := make([]sniffed, len(args))
	namer := paths.NewNamer(args)
	for i, arg := range args {
		name := names.Path(namer.Name(arg))
		if arg == "-" {
			name = names.Path(o.name)
		}
		info, err := o.sniff(a, arg, name)
		if err != nil {
			return err
		}
		files[i] = sniffed{Name: name, Info: info}
		if info.Kind == sniff.Text {
			files[i].Lines = &info.Lines
		}
	}
	if o.json {
		return printJSONLines(a, files)
	}
	t := a.newTable("NAME", "KIND", "FAMILY", "TYPE", "BYTES", "")
	for _, f := range files {
		extent := ""
		if f.Lines != nil {
			extent = fmt.Sprintf("lines=%d", *f.Lines)
		} else if f.Width > 0 {
			extent = fmt.Sprintf("%dx%d", f.Width, f.Height)
		}
		t.row(f.Name, string(f.Kind), string(f.Family), f.Type, fmt.Sprint(f.Size), extent)
	}
	return t.flush()
}

func (o *sniffOptions) sniff(a *app, arg, name string) (sniff.Info, error) {
	if arg == "-" {
		info, err := sniff.Reader(a.stdin, name, o.claim)
		if err == nil && info.Size == 0 {
			err = unreadable("standard input", reading.ErrEmpty)
		}
		return info, err
	}
	f, err := os.Open(arg)
	if err != nil {
		return sniff.Info{}, unreadable(arg, err)
	}
	defer f.Close()
	info, err := sniff.Reader(f, name, o.claim)
	if err == nil {
		return info, nil
	}
	if stat, statErr := f.Stat(); statErr == nil && stat.IsDir() {
		return info, usageError("name the files in it, as in: conch sniff "+arg+"/*", "%s is a folder", arg)
	}
	return info, unreadable(arg, err)
}
