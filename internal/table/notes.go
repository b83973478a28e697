package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"conch.example/conch.git/internal/scan"
)

// reason is why a row is named in a note.
type reason int

const (
	above reason = iota
	moreHeader
	headerAgain
	remark
	total
	partTotal
	oddTotal
	summary
	tooLong
	notJSON
	countedTotal
	maybeTotal
	tooShort
	reasons
)

func (r reason) sentence() string {
	return [reasons]string{
		above:        "Left out, above the table",
		moreHeader:   "Left out, as more of the header",
		headerAgain:  "Left out, as the header again",
		remark:       "Left out, as text that is no row of the table",
		total:        "Left out, as a total of other rows",
		partTotal:    "Left out, as a total of only the last few rows above it",
		oddTotal:     "Left out, as a total, though the rows don't add up to it",
		summary:      "Left out, as a summary of other rows",
		tooLong:      "Left out of every count and sum, for having more cells than the header (a separator in a cell needs quotes)",
		notJSON:      "Left out of every count and sum, for not being a JSON object",
		countedTotal: "Counted as data, so every sum is too high: subtotals, which the query must leave out by their empty cells. The table is too long to find them all; among the first are",
		maybeTotal:   "Counted as data, but perhaps a total that a sum should leave out by its rowid",
		tooShort:     "Counted as data, but with fewer cells than the header, so values may be missing or in the wrong column",
	}[r]
}

// maxListed is how many rows a note names.
const maxListed = 5

// listing counts the rows of one note, and remembers the first few.
type listing struct {
	count int64
	first []listedRow
}

type listedRow struct {
	line int64
	text string
}

func (l *listing) add(r row) {
	l.count++
	if len(l.first) == maxListed {
		return
	}
	var texts []string
	for _, c := range r.cells {
		switch {
		case len(c.Text) == 0 || len(texts) == 4:
		case c.Type == Number:
			texts = append(texts, FormatNumber(numberOf(c).value[DecimalPoint]))
		default:
			texts = append(texts, shorten(string(c.Text), 60))
		}
	}
	l.first = append(l.first, listedRow{r.first, shorten(strings.Join(texts, " | "), 60)})
}

// remove takes back a row that is among the first few.
func (l *listing) remove(line int64) {
	if i := slices.IndexFunc(l.first, func(r listedRow) bool { return r.line == line }); i >= 0 {
		l.first = slices.Delete(l.first, i, i+1)
		l.count--
	}
}

func (b *body) notes() (notes []string) {
	word := b.reader.lineWord()
	switch {
	case b.misfit:
		notes = append(notes, fmt.Sprintf("The header in %s %d has %d cells, but the rows have %d, so the columns go by number. A separator in a cell needs quotes.",
			word, b.header.first, len(b.header.cells), b.width))
	case b.header.cells == nil && !b.named:
		notes = append(notes, "No row looks like a header, so the columns go by number.")
	}
	if b.units.cells != nil {
		notes = append(notes, fmt.Sprintf("Left out, as the columns' units: %s %d.", word, b.units.first))
	}
	for why, l := range b.listed {
		if l.count == 0 {
			continue
		}
		slices.SortFunc(l.first, func(a, b listedRow) int { return cmp.Compare(a.line, b.line) })
		var rows []string
		for _, r := range l.first {
			rows = append(rows, fmt.Sprintf("%s %d (%q)", word, r.line, r.text))
		}
		if more := l.count - int64(len(rows)); more > 0 {
			rows = append(rows, "and "+humanize.Comma(more)+" more")
		}
		notes = append(notes, reason(why).sentence()+": "+strings.Join(rows, ", ")+".")
	}
	return notes
}

// Remarks returns the sentences that anyone who uses the column should see.
func (c *Column) Remarks() []string {
	if c.WhyText == "" {
		return c.Notes
	}
	return append([]string{"It stays text, because " + c.WhyText + "."}, c.Notes...)
}

// Profile sums up the column's values in a line, given the table's number of rows.
func (c *Column) Profile(rows int64) string {
	const listed = 12
	var facts []string
	values := rows - c.Empty
	switch c.Type {
	case Number:
		mean, _ := strconv.ParseFloat(strconv.FormatFloat(c.Sum/float64(values), 'g', 6, 64), 64)
		facts = append(facts, fmt.Sprintf("%s to %s, sum %s, mean %s", c.Min, c.Max, FormatNumber(c.Sum), FormatNumber(mean)))
	case Date:
		facts = append(facts, c.Min+" to "+c.Max)
	}
	switch n := len(c.Common); {
	case c.Type == Text && c.Examples != nil:
		var quoted []string
		for _, example := range c.Examples {
			quoted = append(quoted, strconv.Quote(shorten(example, 40)))
		}
		facts = append(facts, "many values, such as "+strings.Join(quoted, ", "))
	case n > 0 && (c.Type == Text || n <= listed && int64(n)*2 < values):
		var counts []string
		for i, v := range c.Common {
			// The rarest say as much as the commonest.
			if i < listed-3 || i >= n-3 {
				counts = append(counts, fmt.Sprintf("%q (%s)", shorten(v.Value, 40), humanize.Comma(v.Rows)))
			} else if i == listed-3 {
				counts = append(counts, "…")
			}
		}
		facts = append(facts, english.Plural(n, "value", "")+": "+strings.Join(counts, ", "))
	}
	if c.Empty > 0 {
		facts = append(facts, humanize.Comma(c.Empty)+" empty")
	}
	return strings.Join(facts, "; ")
}

// shorten cuts a text to about size bytes.
func shorten(s string, size int) string {
	if len(s) <= size {
		return s
	}
	return scan.Prefix(s, size) + "…"
}
