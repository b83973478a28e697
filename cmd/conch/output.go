package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/atotto/clipboard"
	"github.com/spf13/cobra"

	"conch.example/conch.git/internal/bytesize"
	"conch.example/conch.git/internal/scan"
)

// outputOptions are the flags that say where a command's text goes.
type outputOptions struct {
	path string
	copy bool
}

func (o *outputOptions) bind(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "write to this `file`, not to standard output")
	cmd.Flags().BoolVar(&o.copy, "copy", false, "put it on the clipboard, not on standard output")
	cmd.MarkFlagsMutuallyExclusive("copy", "output")
}

// open returns the output, and a function that ends it and takes the run's error.
func (o *outputOptions) open(a *app, attach *attachOptions, args []string) (out io.Writer, end func(error) error, err error) {
	switch {
	case o.copy:
		board := &clipboardOutput{}
		return board, func(failure error) error { return board.close(a, failure) }, nil
	case o.path != "" && o.path != "-":
		file, err := attach.openOutput(o.path, args)
		return file, file.close, err
	}
	widenPipe(a.stdout)
	return a.stdout, func(failure error) error { return failure }, nil
}

// outputFile is the file of -o. One that exists keeps its content until the
// first byte is written, so a run that fails early loses nothing.
type outputFile struct {
	file             *os.File
	info             fs.FileInfo
	created, written bool
}

// openOutput opens the file of -o, and keeps it from being attached.
func (o *attachOptions) openOutput(path string, args []string) (*outputFile, error) {
	_, err := os.Lstat(path)
	out := &outputFile{created: err != nil}
	out.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err == nil {
		out.info, err = out.file.Stat()
	}
	if err != nil {
		return nil, withHint(fmt.Errorf("can't write the output: %w", err), "give -o a file in a folder that you can write to")
	}
	for _, arg := range args {
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() && !out.created && os.SameFile(info, out.info) {
			return nil, out.close(usageError("give -o another file", "%s is both an input and the output", arg))
		}
	}
	o.gather.Walk.Output = append(o.gather.Walk.Output, out.info)
	return out, nil
}

func (o *outputFile) Write(p []byte) (int, error) {
	if !o.written && o.info.Mode().IsRegular() {
		if err := o.file.Truncate(0); err != nil {
			return 0, err
		}
	}
	o.written = true
	return o.file.Write(p)
}

// close removes a file that a failed run made.
func (o *outputFile) close(failure error) error {
	err := o.file.Close()
	if failure == nil {
		return err
	}
	if o.created {
		_ = os.Remove(o.file.Name())
	}
	return failure
}

// clipboardOutput gathers the output of --copy.
type clipboardOutput struct{ strings.Builder }

// close puts the text on the clipboard, unless the run has failed.
func (c *clipboardOutput) close(a *app, failure error) error {
	if failure != nil {
		return failure
	}
	if clipboard.Unsupported {
		return withHint(errors.New("there is no program for the clipboard"), "install wl-clipboard, xclip or xsel, or write a file with -o")
	}
	if err := clipboard.WriteAll(c.String()); err != nil {
		return withHint(fmt.Errorf("can't use the clipboard: %w", err), "it needs a desktop session; -o writes a file")
	}
	a.tell("copied %s to the clipboard", bytesize.String(int64(c.Len())))
	return nil
}

// jsonText writes text of any length as the inside of a JSON string.
type jsonText struct {
	w       io.Writer
	partial []byte // the start of a character
}

func (j *jsonText) Write(p []byte) (int, error) {
	text := append(j.partial, p...) //nolint:gocritic // What is left of it goes back below.
	whole := scan.WholeCharacters(text)
	line, err := jsonLine(string(whole))
	if err == nil {
		_, err = j.w.Write(line[1 : len(line)-len("\"\n")])
	}
	j.partial = append(j.partial[:0], text[len(whole):]...)
	return len(p), err
}
