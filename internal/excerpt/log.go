package excerpt

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// logKind is a log, or a program's output. Each line that is not like an earlier one
// is worth something: more if it tells of a failure or stands near one that does,
// and less if many lines start as it does. Repeats are only counted.
type logKind struct {
	text   *Text
	shapes shapes
	// pending holds the lines at the start of s.rest that were measured, but wait to
	// see whether a failure follows them.
	pending []logLine
	size    int64 // so far
	lines   int64
	ended   bool
	// certain says that the name or the look of the text leaves no doubt that it is a log.
	certain   bool
	verdicts  []int64 // the offsets of the lines that say that something has ended badly
	nearAlarm float64 // what the last line passes on to the next
}

type logLine struct {
	sighting
	size      int
	inTrace   bool    // it goes on with an alarm's message
	sinceLast int64   // bytes since the last line like it
	alarm     float64 // its severity, lowered if it is one of many
	nearAlarm float64 // the most that it gets from the alarms around it
}

const (
	// A line's start says what it is. The rest is worth less, as a passage of its own.
	longLogLine = 400
	// logLookAhead is how much text waits for what follows it.
	logLookAhead = 4 << 10
	// How much of a failure's worth passes to each further line: in its stack trace or message,
	// in other lines after it, and in those ahead of it.
	inTrace, afterAlarm, aheadOfAlarm = 0.985, 0.85, 0.8
	// A stack trace is sent in full though parts of it stood this many bytes earlier.
	forgotten    = 64 << 10
	mostVerdicts = 100_000
	// lowWorth is the worth below which lines are taken in runs, and a repeat has none.
	lowWorth = 0.04
)

func newLog(t *Text, certain bool) *logKind {
	return &logKind{text: t, shapes: shapes{byKey: map[int]*shape{}}, certain: certain}
}

// looksLikeLog reports whether a text may be a log, and whether it surely is.
func looksLikeLog(name string, head []byte) (may, surely bool) {
	name = strings.TrimRight(strings.ToLower(path.Base(name)), ".-0123456789")
	ext := path.Ext(name)
	var lines, stamped, indented, alike int
	var seen shapes
	for line := range bytes.Lines(head[:min(len(head), 32<<10)]) {
		family := seen.familyOf(line, letterValues())
		*family++
		lines++
		switch {
		case isStamped(line):
			stamped++
		case line[0] == ' ', line[0] == '\t':
			indented++
		case *family > 3 && len(bytes.TrimSpace(line)) > 3:
			alike++
		}
	}
	isOutput := ext == "" || ext == ".txt" || ext == ".out" || ext == ".err"
	surely = stamped*4 > lines && (isOutput || ext == ".log" || ext == ".jsonl" || ext == ".ndjson" || ext == ".json")
	return surely || ext == ".log" || isOutput && (alike+stamped)*2 > lines-indented && indented*3 < lines, surely
}

// isStamped reports whether a line has a time of day, a level or a test's result near its start.
func isStamped(line []byte) bool {
	start := line[:min(len(line), 80)]
	for i := 2; i+4 < len(start); i++ {
		if start[i] == ':' && start[i+3] == ':' && isDigit(start[i-1]) && isDigit(start[i+1]) && isDigit(start[i+2]) && isDigit(start[i+4]) {
			return true
		}
	}
	for _, sign := range [...]string{"INFO", "DEBUG", "WARN", "level=", `"level":`, "PASS", "=== RUN", "✓", "... ok"} {
		if bytes.Contains(start, []byte(sign)) {
			return true
		}
	}
	return false
}

// isList reports whether all that was taken for a log is one kind of line, such as numbers.
func (k *logKind) isList() bool { return !k.certain && len(k.shapes.byKey) == 1 }

func (k *logKind) split(s *scanner) {
	k.size, k.ended = s.offset+int64(len(s.rest)), s.last
	k.measure(s.rest)
	lines := k.pending
	for i := len(lines) - 2; i >= 0; i-- {
		if nearAlarm := aheadOfAlarm * lines[i+1].nearAlarm; nearAlarm > lines[i].nearAlarm && nearAlarm > lowWorth/4 {
			lines[i].nearAlarm = nearAlarm
		}
	}
	// Where the words are in most lines, a match is no reason to set one apart.
	apart := len(s.hits) < len(lines)/4
	for len(lines) > 0 && (s.last || len(s.rest) > logLookAhead) {
		lines = lines[k.takeLines(s, lines, apart):]
	}
	k.pending = k.pending[:copy(k.pending, lines)]
}

// measure adds the lines of a block that are not yet pending.
func (k *logKind) measure(block []byte) {
	for i := range k.pending {
		block = block[k.pending[i].size:]
	}
	values := letterValues()
	for len(block) > 0 {
		text := firstLine(block)
		block = block[len(text):]
		k.pending = append(k.pending, logLine{size: len(text)})
		line := &k.pending[len(k.pending)-1]
		k.shapes.see(text, values, &line.sighting)
		if line.severity > 0 {
			line.alarm = line.severity * line.novelty()
		}
		// Go's traces indent only every other line.
		line.inTrace = k.nearAlarm > 0 && (continuesMessage(text) || continuesMessage(block))
		if line.inTrace {
			k.nearAlarm *= inTrace
		} else {
			k.nearAlarm *= afterAlarm
		}
		// Many harmless lines use words of failure, so such lines raise their neighbours less.
		if nearAlarm := line.alarm * line.severity; nearAlarm > k.nearAlarm {
			k.nearAlarm = nearAlarm
		}
		if k.nearAlarm < lowWorth/4 {
			k.nearAlarm = 0
		}
		line.nearAlarm = k.nearAlarm
		offset := k.size - int64(len(block))
		if line.shape != nil {
			line.sinceLast = offset - line.shape.last
			line.shape.last, line.shape.lastLine = offset, k.lines+1
		}
		if line.severity == verdict && line.alarm > 0.5 && len(k.verdicts) < mostVerdicts {
			k.verdicts = append(k.verdicts, offset)
		}
		if text[len(text)-1] == '\n' {
			k.lines++
		}
	}
}

// novelty is 1 for a line that is the first of its family, and falls with each one like it.
func (l *logLine) novelty() float64 {
	if l.earlier > 0 {
		return 1 / (1.5 + float64(l.earlier)/4)
	}
	return 1 / math.Sqrt(1+float64(l.alikeBefore)/60)
}

// continuesMessage reports whether a line is indented, after any time stamp.
func continuesMessage(line []byte) bool {
	if first, rest, ok := bytes.Cut(line[:min(len(line), 48)], []byte(" ")); ok && len(first) > 0 && isDigit(first[0]) {
		line = rest
	}
	return len(line) > 0 && (line[0] == ' ' || line[0] == '\t')
}

// isLowWorth is a quick test that saves working out the worth of most lines.
func (l *logLine) isLowWorth() bool {
	return l.nearAlarm == 0 && (l.earlier > 0 || l.alikeBefore > largeFamily && l.alarm < lowWorth/2) || l.worth() < lowWorth
}

func (l *logLine) worth() float64 {
	if l.earlier == 0 {
		rarity := 0.1 / (1 + float64(l.alikeBefore)/3)
		if l.inTrace {
			return filler + rarity/2 + max(l.alarm, l.nearAlarm)
		}
		return filler + rarity + max(l.alarm, 0.9*l.nearAlarm*math.Sqrt(l.novelty()))
	}
	// A repeat is sent where it completes the picture of a worse failure than before.
	worth := 0.4 * l.nearAlarm / (1 + float64(l.earlier)/20)
	switch {
	case l.key == 0: // a blank line or a rule
		worth = 0.7 * l.nearAlarm
	case l.sinceLast > passageSize && l.nearAlarm > 1.3*l.shape.nearAlarm, l.inTrace && l.sinceLast > forgotten:
		worth = 0.8 * l.nearAlarm
	case !l.inTrace && l.severity == 0 && l.nearAlarm > 0.3: // what went on at that moment
		worth = 0.3 * l.nearAlarm
	}
	if worth < 2*lowWorth {
		return 0
	}
	return worth
}

// takeLines takes the first line, or a run of those of low worth, and returns how many.
func (k *logKind) takeLines(s *scanner, lines []logLine, apart bool) int {
	first := &lines[0]
	worth, size := first.worth(), first.size
	if first.shape != nil && worth > 0 {
		first.shape.nearAlarm = max(first.shape.nearAlarm, first.nearAlarm)
	}
	alone := func(l *logLine, end int) bool {
		atEdge := s.offset < longLogLine || s.last && len(s.rest)-end < longLogLine
		return atEdge || l.size > passageSize || apart && s.matches(end)
	}
	if worth >= lowWorth || alone(first, size) {
		tr := traits{worth: worth}
		if first.earlier == 0 || worth > 0 {
			tr.id = first.key
		}
		for limit := longLogLine; size > 0; limit = passageSize {
			n := size
			if size > limit*3/2 {
				n = lineEnd(s.rest, limit)
			}
			s.take(n, tr)
			size -= n
			tr.worth, tr.joined = tr.worth*0.8, true
		}
		return 1
	}
	n := 1
	for ; n < len(lines) && size+lines[n].size <= passageSize; n++ {
		next := &lines[n]
		if (next.earlier > 0) != (first.earlier > 0) || !next.isLowWorth() || alone(next, size+next.size) {
			break
		}
		size += next.size
	}
	tr := traits{worth: worth}
	if n == 1 && first.earlier == 0 {
		tr.id = first.key
	}
	s.take(size, tr)
	return n
}

// sharpness says how well the words in a passage set it apart, from 0 to 1. "Why does
// the request fail?" must not bring in every line that says "request".
func (k *logKind) sharpness(p *passage) float64 {
	stats := &k.text.stats
	rarest := stats.units
	for _, c := range p.counts {
		rarest = min(rarest, stats.having[c.term])
	}
	// One without the words stands beside a match, whose words are not known here.
	if len(p.counts) == 0 {
		for _, having := range stats.having {
			rarest = min(rarest, cmp.Or(having, rarest))
		}
	}
	if 2*rarest > stats.units {
		return 0
	}
	return 1 - math.Log(float64(max(1, rarest)))/math.Log(float64(stats.units+1))
}

func (k *logKind) rank(p *passage, match float64) float64 {
	if k.ended && k.isList() {
		return (&plain{size: k.size}).rank(p, match)
	}
	value := p.worth
	if match > 0 {
		if sharpness := k.sharpness(p); value > 0 || sharpness > 0.2 && match >= leastAnswer {
			value += 1.2 * match * sharpness
		}
	}
	edge := nearStart(p.offset)
	if k.ended {
		// What ended a run comes late in it, and shortly ahead of the verdict.
		near := k.nearVerdict(p.offset)
		if known := k.shapes.byKey[p.id]; known != nil {
			near = max(near, k.nearVerdict(known.last))
		}
		value *= 0.35 + 0.55*near + 0.1*float64(p.offset)/float64(k.size)
		edge = max(edge, 0.7/(1+float64(k.size-p.end())/300))
	}
	if p.worth > 0 || p.offset < longLogLine || k.ended && k.size-p.end() < longLogLine {
		return max(value, edge) + min(value, edge)/4
	}
	return value
}

// nearVerdict is 1 at a verdict, and falls slowly with the distance ahead of it and quickly behind.
func (k *logKind) nearVerdict(offset int64) float64 {
	i, _ := slices.BinarySearch(k.verdicts, offset)
	next, last := k.size, int64(math.MinInt32)
	if i < len(k.verdicts) {
		next = k.verdicts[i]
	}
	if i > 0 {
		last = k.verdicts[i-1]
	}
	return max(1/(1+float64(next-offset)/20_000), 1/(1+float64(offset-last)/5000))
}

func (k *logKind) remark(p *passage) string {
	known := k.shapes.byKey[p.id]
	if p.id == 0 || known == nil || known.count < 3 {
		return ""
	}
	remark := "the line above comes " + humanize.Comma(known.count) + " times"
	if known.severity >= failure {
		remark += fmt.Sprint(", last at #", k.text.places.lineNumber(known.lastLine))
	}
	return remark
}

// summary lists the lines that make up most of the log, and the errors that recur.
func (k *logKind) summary(share int64) string {
	const most = 12
	var common []*shape
	for _, known := range k.shapes.byKey {
		if known.count >= often && (known.count*50 >= k.lines || known.severity >= failure) && strings.TrimSpace(known.example) != "" {
			common = append(common, known)
		}
	}
	slices.SortFunc(common, func(a, b *shape) int { return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.example, b.example)) })
	const intro, end = "[… Lines that differ only in numbers and IDs are left out. The most repeated:\n", "…]\n"
	list := ""
	for _, known := range common[:min(len(common), most)] {
		line := fmt.Sprintf("%s × %s\n", humanize.Comma(known.count), shorten(known.example, longestLabel))
		if length(intro+list+line+end) > share/6 {
			break
		}
		list += line
	}
	if list == "" {
		return ""
	}
	return intro + list + end
}
