package main

import (
	"bufio"
	"strings"
	"text/tabwriter"
)

var oneCell = strings.NewReplacer("\t", " ", "\n", " ")

// table lists rows: aligned under a header on a terminal, and else as bare
// tab-separated lines.
type table struct {
	out     *bufio.Writer
	aligned *tabwriter.Writer
}

func (a *app) newTable(header ...string) *table {
	t := &table{out: bufio.NewWriter(a.stdout)}
	if isTerminal(a.stdout) {
		t.aligned = tabwriter.NewWriter(t.out, 0, 0, 2, ' ', 0)
		t.row(header...)
	}
	return t
}

// row adds a row. A failure to write shows in flush.
func (t *table) row(cells ...string) {
	for i, c := range cells {
		cells[i] = oneCell.Replace(printable(c))
	}
	line := strings.Join(cells, "\t") + "\n"
	if t.aligned != nil {
		_, _ = t.aligned.Write([]byte(line))
		return
	}
	_, _ = t.out.WriteString(line)
}

func (t *table) flush() error {
	if t.aligned != nil {
		if err := t.aligned.Flush(); err != nil {
			return err
		}
	}
	return t.out.Flush()
}
