package excerpt

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"sync"
)

// How bad a log's line says that things are.
const (
	warning = 0.15
	trouble = 0.4 // something went wrong, in words that a passing run has too
	failure = 0.7 // the line is marked as an error
	verdict = 1.0 // a test, a build or a program has ended badly
)

// alarm is a word or a phrase that tells of something bad.
type alarm struct {
	text string
	// inSentence is its severity among other words, and asLabel where it is in
	// capitals, in brackets, before a colon, or the value of a level.
	inSentence, asLabel float64
}

// These are the words in which programs of any kind report failure.
var alarmList = [...]alarm{
	{"error", trouble, failure}, {"errors", trouble, trouble}, {"err!", failure, failure}, {"err]", failure, failure}, {"err ", 0, failure},
	{"severe", 0, failure}, {"critical", 0, verdict}, {"crit", 0, verdict}, {"emerg", 0, verdict}, {"fatal", failure, verdict},
	{"fail", warning, verdict}, {"failed", trouble, verdict}, {"failure", trouble, verdict}, {"failures", trouble, failure}, {"failing", trouble, trouble},
	{"panic", trouble, verdict}, {"panicked", verdict, verdict}, {"traceback", warning, failure}, {"exception", trouble, failure},
	{"caused by", trouble, failure}, {"assertion", warning, failure}, {"not ok", 0, verdict},
	{"segmentation fault", verdict, verdict}, {"segfault", verdict, verdict}, {"sigsegv", verdict, verdict}, {"sigabrt", verdict, verdict},
	{"core dumped", verdict, verdict}, {"out of memory", verdict, verdict}, {"oomkilled", verdict, verdict}, {"no space left", failure, failure},
	{"deadlock", failure, failure}, {"data race", trouble, verdict}, {"crashed", failure, failure}, {"killed", warning, failure},
	{"aborted", trouble, failure}, {"aborting", trouble, failure}, {"timed out", trouble, failure}, {"exceeded", trouble, trouble},
	{"denied", trouble, trouble}, {"refused", trouble, trouble}, {"unauthorized", trouble, trouble}, {"forbidden", trouble, trouble},
	{"cannot", trouble, trouble}, {"can't", trouble, trouble}, {"could not", trouble, trouble}, {"couldn't", trouble, trouble},
	{"unable to", trouble, trouble}, {"no such", trouble, trouble}, {"not found", trouble, trouble}, {"undefined", trouble, trouble},
	{"unexpected", trouble, trouble}, {"expected", warning, trouble}, {"invalid", warning, trouble}, {"corrupt", trouble, trouble},
	{"warning", warning, warning}, {"warn", warning, warning},
	// Compilers, shells and databases translate their messages.
	{"fehler", trouble, failure}, {"fehlgeschlagen", trouble, failure}, {"erreur", trouble, failure}, {"erro", trouble, failure},
	{"errore", trouble, failure}, {"ошибка", trouble, failure}, {"错误", trouble, failure}, {"失败", trouble, failure},
	{"异常", trouble, failure}, {"エラー", trouble, failure}, {"失敗", trouble, failure}, {"오류", trouble, failure},
}

// alarmIndex finds alarms by the hash of their first four bytes.
type alarmIndex struct {
	bucket [1 << 15]uint8 // 0 for none
	alarms [256][]*alarm
}

var alarms = sync.OnceValue(func() *alarmIndex {
	x := new(alarmIndex)
	for i := range alarmList {
		bucket := &x.bucket[hashOfStart([]byte(alarmList[i].text))]
		*bucket = cmp.Or(*bucket, uint8(i+1))
		x.alarms[*bucket] = append(x.alarms[*bucket], &alarmList[i])
	}
	return x
})

func hashOfStart(p []byte) uint32 {
	return (binary.LittleEndian.Uint32(p) | 0x20202020) * 0x9e3779b1 >> 17
}

// skip returns an offset from i on, ahead of which no alarm starts.
func (x *alarmIndex) skip(line []byte, i int) int {
	for ; i+11 <= len(line); i += 8 {
		p := (*[11]byte)(line[i : i+11])
		at := func(i int) uint8 { return x.bucket[hashOfStart(p[i:])] }
		if at(0)|at(1)|at(2)|at(3)|at(4)|at(5)|at(6)|at(7) != 0 {
			break
		}
	}
	return i
}

// severityOf judges a line by its words.
func severityOf(line []byte) float64 {
	line = line[:min(len(line), longLogLine)]
	x, worst := alarms(), 0.0
	for from := x.skip(line, 0); from+4 <= len(line); from = x.skip(line, from+8) {
		for i := from; i < from+8 && i+4 <= len(line); i++ {
			for _, a := range x.alarms[x.bucket[hashOfStart(line[i:])]] {
				if end := i + len(a.text); end <= len(line) && bytes.EqualFold(line[i:end], []byte(a.text)) {
					worst = max(worst, a.severity(line[:i], bytes.TrimRight(line[i:end], " !]"), line[i:]))
				}
			}
		}
	}
	if worst > 0 && saysPassed(line) {
		return 0
	}
	return worst
}

// severity judges an alarm's word where it stands. from is the line from the word on.
func (a *alarm) severity(before, word, from []byte) float64 {
	after := from[len(word):]
	prior, next := byte(' '), byte(' ')
	if len(before) > 0 {
		prior = before[len(before)-1]
	}
	if len(after) > 0 && after[0] > ' ' {
		next = after[0]
	}
	joins := func(c byte) bool { return isAlnum(c) || c == '_' || c == '/' || c == '\\' }
	switch {
	case joins(next), next == '(', (next == '.' || next == '-') && len(after) > 1 && isAlnum(after[1]):
		return 0 // part of a name
	case isAlnum(prior) && (string(word) == "Error" || string(word) == "Exception"):
		// The type of what was thrown, ahead of its message.
		if next == ':' || len(bytes.TrimSpace(after)) == 0 {
			return failure
		}
		return 0
	case joins(prior), prior == '.' && len(before) > 1 && isAlnum(before[len(before)-2]), prior == '-' && next != ':':
		return 0
	case a.text != "panic" && a.text != "fatal" && isNone(before, after):
		return 0
	}
	isLevel := prior == '=' || prior == '"' && next == '"' && bytes.HasSuffix(bytes.TrimRight(before, `" `), []byte(":"))
	isFail := a.text[:4] == "fail" // which a sentence may have ahead of a colon too
	startsLine := len(bytes.TrimSpace(before)) == 0
	switch {
	case next == '=', prior == '"' && next == '"' && !isLevel:
		return min(a.inSentence, warning) // the name of a field
	case word[len(word)-1] <= 'Z', next == ']', next == '[', isLevel, startsLine && a.text == "not ok":
		return a.asLabel
	case next == ':' && (startsLine || !isFail), a.text == "traceback" && next == ' ' && word[0] == 'T':
		return a.asLabel
	case isFail && endsInUnitOfWork(before):
		return verdict
	}
	return a.inSentence
}

// isNone reports whether the words around an alarm deny it, as in "0 errors" and "failed=0".
func isNone(before, after []byte) bool {
	for _, denial := range [...]string{" 0 ", "(0 ", " no ", "No ", "without "} {
		if bytes.HasSuffix(before, []byte(denial)) || string(before) == denial[1:] {
			return true
		}
	}
	value := bytes.TrimLeft(after, `:=" `)
	if len(value) == len(after) || !bytes.ContainsAny(after[:len(after)-len(value)], ":=") {
		return false
	}
	for _, none := range [...]string{"0", "null", "nil", "<nil>", "false", "none", "None"} {
		if rest, ok := bytes.CutPrefix(value, []byte(none)); ok && (len(rest) == 0 || !isAlnum(rest[0]) && rest[0] != '.') {
			return true
		}
	}
	return false
}

// endsInUnitOfWork reports whether a text ends as in "Build failed" or "3 failed".
func endsInUnitOfWork(before []byte) bool {
	words := bytes.Fields(bytes.ToLower(before[max(0, len(before)-16):]))
	if len(words) > 1 && string(words[len(words)-1]) == "as" {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	switch string(last) {
	case "build", "job", "step", "test", "tests", "task", "command", "compilation", "execution":
		return true
	}
	return len(bytes.Trim(last, "0123456789")) == 0
}

// saysPassed reports whether a line is about a test that starts or has passed, whatever its name says.
func saysPassed(line []byte) bool {
	for _, sign := range [...]string{"PASS", "=== RUN", "✓", "✔", "... ok", "XFAIL"} {
		if bytes.Contains(line, []byte(sign)) {
			return !bytes.Contains(line, []byte(" FAIL"))
		}
	}
	return bytes.HasPrefix(bytes.TrimSpace(line), []byte("ok "))
}

// outcomeLabels stand ahead of a number that tells success from failure. The last
// three lack their first letter, which may be a capital.
var outcomeLabels = [...]string{"status", "Status", "HTTP/", "exit", "Exit", "code", "Code", "ailures", "ailed", "rrors"}

// outcomeLabel is a label, and where it stood in the first line of a shape.
type outcomeLabel struct {
	name string // "" for none
	at   int
}

// findOutcomeLabel returns the label in a line that has a number after it.
func findOutcomeLabel(line []byte) outcomeLabel {
	for _, name := range outcomeLabels {
		label := outcomeLabel{name, bytes.Index(line, []byte(name))}
		if _, ok := label.outcome(line); ok {
			return label
		}
	}
	return outcomeLabel{}
}

// find looks near the label's first place before it searches the whole line, since
// the numbers ahead of it move it only a little.
func (l outcomeLabel) find(line []byte) int {
	if l.at < 0 || l.name == "" {
		return -1
	}
	from := min(len(line), max(0, l.at-8))
	if i := bytes.Index(line[from:min(len(line), from+32)], []byte(l.name)); i >= 0 {
		return from + i
	}
	return bytes.Index(line, []byte(l.name))
}

// outcome judges the number after the label. Lines that differ only in their
// numbers have one shape, so this is what tells status 500 from status 200.
func (l outcomeLabel) outcome(line []byte) (severity float64, found bool) {
	name, at := l.name, l.find(line)
	if at < 0 {
		return 0, false
	}
	rest := line[at+len(name):]
	if name == "HTTP/" {
		_, rest, _ = bytes.Cut(rest, []byte(" "))
	}
	gap := 0
	for gap < len(rest) && gap < 4 && (rest[gap] == ' ' || rest[gap] == '=' || rest[gap] == ':' || rest[gap] == '"') {
		gap++
	}
	isCount := name == "ailures" || name == "ailed" || name == "rrors"
	number, digits := 0, 0
	for rest = rest[gap:]; digits < len(rest) && digits < 4 && isDigit(rest[digits]); digits++ {
		number = number*10 + int(rest[digits]-'0')
	}
	switch {
	case digits == 0, digits > 3, digits < len(rest) && isAlnum(rest[digits]):
		return 0, false
	case number == 0, number == 200 && !isCount:
		return 0, true
	case isCount:
		return verdict, true
	case bytes.Contains(line[max(0, at-20):at+len(name)], []byte("xit")):
		return verdict, true
	case number >= 500 && number < 600:
		return failure, true
	case number >= 400 && number < 500:
		return warning, true
	}
	return 0, true
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
func isAlnum(c byte) bool { return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' }
