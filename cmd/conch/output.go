package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"

	"conch.example/conch.git/pkg/sniff"
)

// outputFile is the file of -o. One that exists keeps its content until the
// first byte is written, so a run that fails early loses nothing.
type outputFile struct {
	file             *os.File
	info             fs.FileInfo
	created, written bool
}

func openOutput(path string) (*outputFile, error) {
	_, err := os.Lstat(path)
	o := &outputFile{created: err != nil}
	if o.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666); err == nil {
		o.info, err = o.file.Stat()
	}
	if err != nil {
		return nil, withHint(fmt.Errorf("can't write the output: %w", err), "give -o a file in a folder that you can write to")
	}
	return o, nil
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

// jsonText writes text of any length as the inside of a JSON string.
type jsonText struct {
	w       io.Writer
	partial []byte // the start of a character
}

func (j *jsonText) Write(p []byte) (int, error) {
	text := append(j.partial, p...) //nolint:gocritic // What is left of it goes back below.
	whole := sniff.WholeCharacters(text)
	line, err := jsonLine(string(whole))
	if err == nil {
		_, err = j.w.Write(line[1 : len(line)-len("\"\n")])
	}
	j.partial = append(j.partial[:0], text[len(whole):]...)
	return len(p), err
}
