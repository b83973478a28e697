// Package sheet writes the sheets of a workbook, whatever its format. It leaves out
// what the person can't see, and says so.
package sheet

import (
	"cmp"
	"strconv"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// A Book takes a workbook's sheets, in order.
type Book struct {
	// From1904 says that it counts days from that year.
	From1904 bool

	b      *doc.Builder
	count  int
	hidden doc.Names
	// partlyHidden counts the sheets with hidden rows or columns. Those past the first
	// few are only listed, in others.
	partlyHidden int
	others       doc.Names
}

// NewBook returns a workbook that fills b.
func NewBook(b *doc.Builder) *Book { return &Book{b: b} }

// Sheet starts the next sheet. It returns nil for one that is not to be read, as it
// is hidden or was not picked. Any other must be finished.
func (k *Book) Sheet(name string, hidden bool) *Sheet {
	k.count++
	name = cmp.Or(name, "Sheet"+strconv.Itoa(k.count))
	if !k.b.Options.Pick(doc.Place{Unit: doc.Sheets, Number: k.count, Title: name}) {
		return nil
	}
	if hidden {
		k.hidden.Add(quoted(name))
		return nil
	}
	return &Sheet{b: k.b, book: k, name: name, number: k.count}
}

// Listed is a sheet as its workbook lists it.
type Listed struct {
	Name   string
	Hidden bool
}

// Read goes through a whole workbook. It calls read to fill and finish each sheet that is wanted.
func (k *Book) Read(sheets []Listed, read func(s *Sheet, index int)) {
	k.b.Options.Total(doc.Sheets, len(sheets))
	for i := 0; i < len(sheets) && k.b.OK(); i++ {
		if s := k.Sheet(sheets[i].Name, sheets[i].Hidden); s != nil {
			read(s, i)
		}
		k.b.Options.Progress(i+1, len(sheets))
	}
	k.Finish()
}

// tellHidden names a sheet's hidden rows and columns.
func (k *Book) tellHidden(name string, rows, columns doc.Names) {
	const maxDetailed = 4
	k.partlyHidden++
	if k.partlyHidden > maxDetailed {
		k.others.Add(quoted(name))
		return
	}
	k.b.Hidden("row", rows, " of sheet "+quoted(name))
	k.b.Hidden("column", columns, " of sheet "+quoted(name))
}

func quoted(name string) string { return "“" + doc.OneLine(name) + "”" }

// Finish names the hidden sheets, and returns how many sheets there were in all.
func (k *Book) Finish() int {
	if list := k.others.String(); list != "" {
		k.b.Note(doc.HeldBack, "Hidden rows or columns were also left out of "+list+".")
	}
	k.b.Hidden("sheet", k.hidden, "")
	return k.count
}
