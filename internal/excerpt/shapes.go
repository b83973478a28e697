package excerpt

import (
	"maps"
	"sync"
)

// shapes counts the lines of a log that are alike, in bounded memory.
//
// Lines have one shape if they differ only in numbers and hexadecimal IDs. Shapes
// are of one family if they start with the same words, as those from one
// statement in a program do.
type shapes struct {
	byKey    map[int]*shape
	families [1 << 14]uint32 // how many shapes each has had, by a hash
}

type shape struct {
	count          int64
	label          outcomeLabel
	severity       float64
	last, lastLine int64   // the offset and the number of its latest line
	nearAlarm      float64 // the most that one of its lines had
	example        string  // of one that is repeated often
}

const (
	mostShapes = 60_000
	often      = 50
	// A family of more shapes than this has free text in it, so that its lines
	// hardly ever repeat. Its further shapes are not kept.
	largeFamily = 2000
	// familyLetters is how many of the letters that count make a line's start.
	familyLetters = 12
)

// letterValues gives a random number to each byte that counts for a shape, and 0 to the rest.
var letterValues = sync.OnceValue(func() *[256]uint64 {
	values, state := new([256]uint64), uint64(0)
	for c := range values {
		state += 0x9e3779b97f4a7c15
		if small := c | 0x20; c >= 0x80 || small > 'f' && small <= 'z' {
			mixed := (state ^ state>>30) * 0xbf58476d1ce4e5b9
			values[c] = (mixed ^ mixed>>27) * 0x94d049bb133111eb
		}
	}
	return values
})

// keyOf adds up a line's letters. Unlike a hash that minds their order, a sum
// needs no step to wait for the one before, and skips an ID of any length for free.
func keyOf(line []byte, values *[256]uint64) int {
	var a, b uint64
	for ; len(line) >= 8; line = line[8:] {
		a += values[line[0]] + values[line[1]] + values[line[2]] + values[line[3]]
		b += values[line[4]] + values[line[5]] + values[line[6]] + values[line[7]]
	}
	for _, c := range line {
		a += values[c]
	}
	return int(a + b)
}

func (s *shapes) familyOf(line []byte, values *[256]uint64) *uint32 {
	var sum uint64
	for i, letters := 0, uint64(0); i < len(line) && letters < familyLetters; i++ {
		value := values[line[i]]
		sum += value
		letters += (value | -value) >> 63
	}
	return &s.families[sum>>50]
}

// sighting is what is known of a line when it is met.
type sighting struct {
	key         int
	shape       *shape // nil if it is not kept
	severity    float64
	earlier     int64  // lines of its shape before it
	alikeBefore uint32 // for the first of a shape: the shapes of its family before it
}

// see counts a line.
func (s *shapes) see(line []byte, values *[256]uint64, seen *sighting) {
	seen.key = keyOf(line, values)
	known := s.byKey[seen.key]
	if known == nil {
		family := s.familyOf(line, values)
		seen.alikeBefore = *family
		*family = min(*family+1, 1<<31)
		if seen.alikeBefore > largeFamily {
			seen.severity = severityOf(line)
			return
		}
		known = s.add(seen.key, findOutcomeLabel(line))
	}
	outcome, _ := known.label.outcome(line)
	if outcome > 0 {
		seen.key += int(10 * outcome)
		known = s.byKey[seen.key]
		if known == nil {
			known = s.add(seen.key, outcomeLabel{})
		}
	}
	if known.count == 0 {
		known.severity = max(outcome, severityOf(line))
	}
	seen.shape, seen.severity, seen.earlier = known, known.severity, known.count
	known.count++
	if known.count == often {
		known.example = string(line[:lineEnd(line, 2*longestLabel)])
	}
}

func (s *shapes) add(key int, label outcomeLabel) *shape {
	if len(s.byKey) >= mostShapes {
		s.forgetRarest()
	}
	s.byKey[key] = &shape{label: label}
	return s.byKey[key]
}

// forgetRarest makes room. The count of a shape that is forgotten starts again.
func (s *shapes) forgetRarest() {
	for most := int64(1); len(s.byKey) > mostShapes/2; most *= 2 {
		maps.DeleteFunc(s.byKey, func(_ int, known *shape) bool { return known.count <= most })
	}
}
