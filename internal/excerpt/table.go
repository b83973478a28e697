package excerpt

import (
	"bytes"
	"fmt"
	"sort"
	"strings"

	"github.com/dustin/go-humanize"

	"conch.example/conch.git/internal/fair"
	"conch.example/conch.git/internal/table"
)

// tabular is a table in text, or a workbook's sheets. Each table gets its header,
// the rows that match, its first and last rows and an even sample, under a
// profile of all its rows.
type tabular struct {
	basic
	text   *Text
	sheets bool

	// The table or sheet that is being read.
	reader  *table.Reader
	title   string
	header  *passage
	runs    int // of its rows, so far
	telling []int

	queue profileQueue

	profiles [][]string // the lines of each table's
}

// profileQueue profiles a long table on another core, from a copy of each block,
// since that takes as long as all the rest. With a few blocks in hand, it never waits.
type profileQueue struct {
	slots [8]struct {
		block []byte
		done  chan struct{}
	}
	added int
	last  chan struct{} // closed when all blocks are done
}

func (q *profileQueue) add(to *table.Reader, block []byte) {
	slot := &q.slots[q.added%len(q.slots)]
	if slot.done != nil {
		<-slot.done
	}
	slot.block, slot.done = append(slot.block[:0], block...), make(chan struct{})
	before := q.last
	q.added, q.last = q.added+1, slot.done
	go func() {
		if before != nil {
			<-before
		}
		_, _ = to.Write(slot.block) // Close reports the error.
		close(slot.done)
	}()
}

// wait frees the copies once they are done.
func (q *profileQueue) wait() {
	if q.last != nil {
		<-q.last
	}
	*q = profileQueue{}
}

const (
	// sampleSize is the size of a run of rows in the sample: enough that its marker is a small part.
	sampleSize = 600
	// mostProfiles bounds the memory of a workbook of very many sheets.
	mostProfiles = 500
)

func isTable(t *Text) bool {
	isWorkbook := t.places.paged() && t.places.parts[0].Unit == Sheet
	return isWorkbook || !t.source.Document && table.FormatOf(t.source.Type, t.source.Name) == table.Separated
}

func newTabular(t *Text) *tabular { return &tabular{text: t, sheets: t.places.paged()} }

func (k *tabular) split(s *scanner) {
	if k.sheets {
		k.splitSheets(s)
		return
	}
	block := s.rest
	if k.reader == nil {
		k.reader = table.NewReader(table.Options{Format: table.Separated})
		k.takeHeader(s, len(block), table.Separated)
	}
	if !k.text.noSummary {
		k.queue.add(k.reader, block)
	}
	k.takeRows(s, len(s.rest), s.last)
	if s.last {
		k.queue.wait()
		k.endTable()
	}
}

// splitSheets goes from landmark to landmark: between two, the lines are all rows or all not.
func (k *tabular) splitSheets(s *scanner) {
	places := &k.text.places
	for len(s.rest) > 0 {
		sheet := places.parts[places.partAt(s.line)]
		if k.reader == nil || sheet.Line == s.line && !s.midLine {
			k.endTable()
			k.reader, k.title = table.NewReader(table.Options{Format: table.Sheet}), sheet.Title
			k.header = s.takeHeader(len(firstLine(s.rest)), traits{worth: 0.5, always: true})
			continue
		}
		end, endsSheet := places.sheetAfter(s.line)
		if !endsSheet {
			end = noLimit
		}
		if i := sort.Search(len(places.rows), func(i int) bool { return places.rows[i].line > s.line }); i < len(places.rows) {
			end = min(end, places.rows[i].line)
		}
		size := sizeOfLines(s.rest, end-s.line)
		row, isRow := places.row(s.line)
		if !isRow {
			for size > 0 {
				n := naturalEnd(s.rest[:size], passageSize)
				s.take(n, traits{worth: 0.05, needs: k.header})
				size -= n
			}
			continue
		}
		if !s.midLine {
			k.reader.SetRow(row)
		}
		if !k.text.noSummary {
			_, _ = k.reader.Write(s.rest[:size])
		}
		if k.runs == 0 {
			size -= k.takeHeader(s, size, table.Sheet)
		}
		_, goesOn := places.row(end)
		k.takeRows(s, size, size < len(s.rest) && !goesOn || size == len(s.rest) && s.last)
	}
	if s.last {
		k.endTable()
	}
}

// sizeOfLines returns the size of the first n lines of p.
func sizeOfLines(p []byte, n int64) (size int) {
	if n > int64(len(p)) {
		return len(p)
	}
	for ; n > 0 && size < len(p); n-- {
		size += len(firstLine(p[size:]))
	}
	return size
}

// takeHeader takes the lines down to the header, which every row needs, and returns their size.
func (k *tabular) takeHeader(s *scanner, size int, format table.Format) int {
	const most = 8000
	k.runs = 1
	head := s.rest[:lineEnd(s.rest[:size], 4*most)]
	headerLine := table.HeaderLine(head, format)
	above, all := sizeOfLines(head, headerLine-1), sizeOfLines(head, headerLine)
	if all == 0 || all > most {
		return 0
	}
	s.take(above, traits{worth: 0.4, needs: k.header})
	k.header = s.takeHeader(all-above, traits{worth: 0.5, always: true, needs: k.header})
	return all
}

// takeRows takes the next size bytes: a row that matches alone, and the others in runs.
func (k *tabular) takeRows(s *scanner, size int, endsTable bool) {
	telling := k.tellingHits(s, size)
	for size > 0 {
		run := rowsEnd(s.rest[:size], sampleSize)
		size -= run
		// The last rows often hold the totals.
		worth := 0.01 + 0.1*spread(k.runs-1)
		if endsTable && size < sampleSize/2 {
			worth = 0.11
		}
		k.runs++
		tr := traits{worth: worth, needs: k.header}
		for end := s.taken + run; s.taken < end; {
			rows := s.rest[:end-s.taken]
			for len(telling) > 0 && telling[0] < s.taken {
				telling = telling[1:]
			}
			if len(telling) == 0 || telling[0] >= end {
				s.take(len(rows), tr)
				break
			}
			start, next := 0, rowsEnd(rows, 1)
			for s.taken+next <= telling[0] {
				start, next = next, next+rowsEnd(rows[next:], 1)
			}
			s.take(start, tr)
			s.take(next-start, tr)
		}
	}
}

// tellingHits returns where the question's terms stand in the next size bytes. It
// leaves out a term that is in most rows, since that tells no row from another.
func (k *tabular) tellingHits(s *scanner, size int) []int {
	const fewRows = 20
	hits := s.hits[:sort.Search(len(s.hits), func(i int) bool { return int(s.hits[i].at) >= s.taken+size })]
	counts := make([]int, len(k.text.terms.list))
	for _, h := range hits {
		counts[h.term]++
	}
	most := fewRows + bytes.Count(s.rest[:size], newline)/2
	k.telling = k.telling[:0]
	for _, h := range hits {
		if counts[h.term] <= most {
			k.telling = append(k.telling, int(h.at))
		}
	}
	return k.telling
}

// rowsEnd returns the end of the first row that ends at or after size. A line
// end between quotes doesn't end a row, as long as the row stays of a usual length.
func rowsEnd(p []byte, size int) int {
	const longest = 4 * passageSize
	if len(p) <= size {
		return len(p)
	}
	first := size - 1 + len(firstLine(p[size-1:]))
	if first > longest {
		return lineEnd(p, longest)
	}
	quotes := bytes.Count(p[:first], []byte(`"`))
	for end := first; end <= longest; {
		if quotes%2 == 0 {
			return end
		}
		line := firstLine(p[end:])
		if len(line) == 0 {
			break
		}
		quotes += bytes.Count(line, []byte(`"`))
		end += len(line)
	}
	return first
}

func (k *tabular) endTable() {
	if k.reader == nil {
		return
	}
	tables, err := k.reader.Close()
	k.reader, k.runs = nil, 0
	name, unit := "Table", "lines"
	if k.sheets {
		name, unit = "Sheet "+k.title, "rows"
	}
	if err != nil {
		k.profiles = append(k.profiles, []string{fmt.Sprintf("%s: no profile, as %v.\n", name, err)})
	}
	for _, t := range tables[:max(0, min(len(tables), mostProfiles-len(k.profiles)))] {
		first := fmt.Sprintf("%s: %s rows of data, %d columns", name, humanize.Comma(t.Rows), len(t.Columns))
		if t.Rows > 0 {
			first += fmt.Sprintf(", in %s %s", unit, lineRange{t.First, t.Last})
		}
		lines := []string{first + "\n"}
		for _, note := range t.Notes {
			lines = append(lines, note+"\n")
		}
		for _, c := range t.Columns {
			line := fmt.Sprintf("- %s (%v): %s. %s", c.Name, c.Type, c.Profile(t.Rows), strings.Join(c.Remarks(), " "))
			lines = append(lines, strings.TrimSpace(line)+"\n")
		}
		k.profiles = append(k.profiles, lines)
	}
}

func (k *tabular) summary(share int64) string {
	start := "[A profile of ALL rows"
	if k.sheets {
		start += ", by their values as shown, which may be rounded"
	}
	start += ":\n"
	end := "Any rows below are only a sample, with those that match the question. Don't count them or add them up.]\n"
	const more = "… (there is more)\n"
	needs := make([]int64, len(k.profiles))
	room := share - length(start) - length(end) - length(more)
	// Every table is named before any has its columns listed.
	named := 0
	for ; named < len(k.profiles) && length(k.profiles[named][0]) <= room; named++ {
		room -= length(k.profiles[named][0])
		needs[named] = length(strings.Join(k.profiles[named][1:], ""))
	}
	if named == 0 {
		return ""
	}
	level, whole := fair.Level(needs, room), named == len(k.profiles)
	var out strings.Builder
	for _, lines := range k.profiles[:named] {
		out.WriteString(lines[0])
		left := level
		for _, line := range lines[1:] {
			left -= length(line)
			if left < 0 {
				whole = false
				break
			}
			out.WriteString(line)
		}
	}
	if !whole {
		out.WriteString(more)
	}
	return start + out.String() + end
}
