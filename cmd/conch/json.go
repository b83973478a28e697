package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

// jsonLine encodes v with every control character escaped. JSON lets some
// through that a terminal obeys.
func jsonLine(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, err
	}
	line := buf.Bytes()
	if bytes.IndexByte(line, 0x7f) >= 0 || bytes.IndexByte(line, 0xc2) >= 0 {
		for r := rune(0x7f); r < 0xa0; r++ {
			if control := []byte(string(r)); bytes.Contains(line, control) {
				line = bytes.ReplaceAll(line, control, fmt.Appendf(nil, `\u%04x`, r))
			}
		}
	}
	return line, nil
}

// writeJSON writes v as one line.
func writeJSON(w io.Writer, v any) error {
	line, err := jsonLine(v)
	if err == nil {
		_, err = w.Write(line)
	}
	return err
}

// listWriter takes the lines of a list for stdout, without a write for each.
func (a *app) listWriter() *bufio.Writer { return bufio.NewWriterSize(a.stdout, 64<<10) }

func printJSONLines[T any](a *app, rows []T) error {
	out := a.listWriter()
	for _, row := range rows {
		if err := writeJSON(out, row); err != nil {
			return err
		}
	}
	return out.Flush()
}
