package table

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"

	"conch.example/conch.git/internal/scan"
)

// separators are the usual ones. Of two that fit as well, the earlier wins,
// because commas are the likeliest to stand inside a cell.
const separators = "\t;|,"

// splitter cuts text into rows of cells.
type splitter struct {
	separator, lineEnd byte
}

// Separator returns the separator of a table that starts with head: the one that
// gives the most rows of one width, or that a first line such as Excel's "sep=;"
// names. In that case skip is the size of that line.
func Separator(head []byte) (separator byte, skip int) {
	s := splitter{lineEnd: scan.LineEnd(bytes.TrimRight(head, "\r\n"))}
	line, rest, ended := bytes.Cut(head, []byte{s.lineEnd})
	named, ok := strings.CutPrefix(strings.Trim(string(line), "\r\""), "sep=")
	if ok && ended && len(named) == 1 && strings.Contains(separators, named) {
		return named[0], len(line) + 1
	}
	separator, best := ',', 0
	for _, candidate := range []byte(separators) {
		s.separator = candidate
		if score := s.agreement(head); score > best {
			separator, best = candidate, score
		}
	}
	if best > 0 && isOneColumn(line, rest, splitter{separator, s.lineEnd}) {
		return s.lineEnd, 0
	}
	return separator, 0
}

// agreement scores the first rows by how many have one width. A row counts half
// if it seems cut at the wrong places: a cell has a lone quote, or starts with a separator.
func (s splitter) agreement(head []byte) (most int) {
	const sample = 100
	widths := map[int]int{}
	var cells []Cell
	for rows := 0; rows < sample && len(head) > 0; rows++ {
		var size int
		cells, size, _ = s.row(cells[:0], head, true)
		head = head[size:]
		if len(cells) < 2 {
			continue
		}
		score := 2
		for _, c := range cells {
			if bytes.Count(c.Text, []byte(`"`))%2 == 1 || bytes.IndexAny(c.Text, separators) == 0 {
				score = 1
			}
		}
		widths[len(cells)] += score
		most = max(most, widths[len(cells)])
	}
	return most
}

// isOneColumn reports whether the separator only stands inside the values under
// a lone name, as a decimal comma or a list of tags does.
func isOneColumn(first, rest []byte, s splitter) bool {
	if bytes.IndexByte(first, s.separator) >= 0 {
		return false
	}
	lines, without, numbers := 0, 0, 0
	run, longestRun := 0, 0 // of lines with the separator
	for line := range bytes.SplitSeq(rest[:bytes.LastIndexByte(rest, s.lineEnd)+1], []byte{s.lineEnd}) {
		line = trim(line)
		if len(line) == 0 {
			continue
		}
		lines++
		run++
		if bytes.IndexByte(line, s.separator) < 0 {
			without++
			run = 0
		}
		longestRun = max(longestRun, run)
		if readNumber(line).fits != 0 {
			numbers++
		}
	}
	// A short table under a long preamble has its separators in one run of lines.
	isScattered := longestRun < 3 || longestRun*2 < lines-without
	return lines > 0 && numbers == lines || without > 20 && without*2 > lines && isScattered
}

// row appends the cells of the first row in p, and returns that row's size and
// how many line ends stand inside its cells. The size is 0 if the row may go on
// past p, unless p is the last of the text.
func (s splitter) row(cells []Cell, p []byte, last bool) (_ []Cell, size, innerLines int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	separators, lineEnds := ones*uint64(s.separator), ones*uint64(s.lineEnd)
	for start := 0; ; {
		end := start
		for end < len(p) && p[end] == ' ' {
			end++
		}
		var text []byte
		quoted := false
		if end < len(p) && p[end] == '"' {
			var length int
			text, length = s.quoted(p[end:], last)
			if length < 0 {
				return cells, 0, 0
			}
			quoted = length > 0
			end += length
		}
		if quoted {
			innerLines += bytes.Count(text, []byte{s.lineEnd})
		} else {
			// Eight bytes at a time: the lowest flag is on the first byte that matches.
			for ; end+8 <= len(p); end += 8 {
				word := binary.LittleEndian.Uint64(p[end:])
				a, b := word^separators, word^lineEnds
				if flags := ((a-ones)&^a | (b-ones)&^b) & highs; flags != 0 {
					end += bits.TrailingZeros64(flags) / 8
					break
				}
			}
			for end < len(p) && p[end] != s.separator && p[end] != s.lineEnd {
				end++
			}
			text = p[start:end]
		}
		if end == len(p) && !last {
			return cells, 0, 0
		}
		if len(cells) <= MaxColumns {
			cells = append(cells, Cell{Text: withoutFormula(trim(text))})
		}
		if end == len(p) || p[end] == s.lineEnd {
			return cells, min(end+1, len(p)), innerLines
		}
		start = end + 1
	}
}

// withoutFormula takes the text out of ="00417", which exports write so that Excel leaves it as it is.
func withoutFormula(p []byte) []byte {
	if len(p) >= 3 && p[0] == '=' && p[1] == '"' && p[len(p)-1] == '"' {
		return p[2 : len(p)-1]
	}
	return p
}

// quoted reads a cell that starts with a quote, up to its separator. The length
// is -1 if more text is needed to tell. It is 0 if no quote ends the cell: then
// the first is only a character, and must not swallow the rows after it.
func (s splitter) quoted(p []byte, last bool) (text []byte, length int) {
	if len(p) > maxRow/2 {
		p, last = p[:maxRow/2], true
	}
	doubled, stray := false, false
	for i := 1; ; {
		n := bytes.IndexByte(p[i:], '"')
		switch {
		case n < 0 && !last:
			return nil, -1
		case n < 0:
			return nil, 0
		}
		quote := i + n
		// Some programs leave inner quotes single, or put a backslash before them.
		// That is believed within one line.
		if stray && bytes.IndexByte(p[:quote], s.lineEnd) >= 0 {
			return nil, 0
		}
		end := quote + 1
		if end < len(p) && p[end] == '"' && (!stray || p[quote-1] != '\\') {
			doubled, i = true, end+1
			continue
		}
		for end < len(p) && p[end] != s.lineEnd && p[end] != s.separator && p[end] <= ' ' {
			end++
		}
		if end == len(p) && !last {
			return nil, -1
		}
		ends := end == len(p) || p[end] == s.separator || p[end] == s.lineEnd
		if !ends || stray && p[quote-1] == '\\' {
			// In `"5" disk,3` the quotes were the cell's own.
			if !stray && p[quote-1] != '\\' && p[quote-1] != ' ' {
				return nil, 0
			}
			stray, i = true, quote+1
			continue
		}
		text = p[1:quote]
		if doubled {
			text = bytes.ReplaceAll(text, []byte(`""`), []byte(`"`))
		}
		if stray {
			text = bytes.ReplaceAll(text, []byte(`\"`), []byte(`"`))
		}
		return text, end
	}
}
