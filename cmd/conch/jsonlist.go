package main

import "bufio"

// jsonList prints one JSON object a line, without a write for each.
type jsonList struct{ out *bufio.Writer }

func (a *app) newJSONList() jsonList { return jsonList{bufio.NewWriterSize(a.stdout, 64<<10)} }

func (l jsonList) add(v any) error {
	line, err := jsonLine(v)
	if err == nil {
		_, err = l.out.Write(line)
	}
	return err
}

func (l jsonList) flush() error { return l.out.Flush() }

func printJSONLines[T any](a *app, rows []T) error {
	list := a.newJSONList()
	for _, row := range rows {
		if err := list.add(row); err != nil {
			return err
		}
	}
	return list.flush()
}
