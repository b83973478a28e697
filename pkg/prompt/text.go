package prompt

import (
	"bytes"
	"io"
	"sync"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/scan"
	"conch.example/conch.git/pkg/redact"
)

const (
	// heldWithoutBound is how much of a text stays in memory where no budget says.
	heldWithoutBound = 512 << 10
	// heldOfMessage is how much of all texts that can be read again stays in memory.
	heldOfMessage = 16 << 20
	// maxMarks bounds the masks and dropped codes whose places are remembered.
	maxMarks = 1 << 16
	// maxWebPage bounds a piped page that is kept, to be read as a page if it is too long.
	maxWebPage = 16 << 20
)

// text receives one file's text, measures it, and keeps what may be needed of it.
//
// A short text is held. A long one is passed on as it comes to what chooses its
// passages. To have it again there is the file itself, or else a tape.
type text struct {
	c    *composer
	in   *Input
	file *reading.File
	// alone says that it will not be pooled, so that a long one needs no tape.
	alone bool

	chars, bytes, lines int64
	lineEnd             byte
	endless             bool // it does not end with a line end
	landmarks           []excerpt.Landmark
	jumps               map[int64]int64 // see numberer
	marks               []redact.Mark
	tally               tally
	measured            bool      // it could be sent whole
	added               additions // and this is what it would gain

	long   bool // it is too long to hold
	held   []byte
	buffer *[]byte // from heldBuffers, if held lies in one
	tape   *reading.Tape
	whole  *bodyWriter // measures a long one that has no bound
	scan   *excerpt.Text
	survey *excerpt.File

	lastCut *cutting
}

// Landmark is part of [reading.Receiver].
func (t *text) Landmark(l excerpt.Landmark) {
	if l.Unit == excerpt.Line {
		t.addJump(l)
	}
	t.landmarks = append(t.landmarks, l)
	if t.scan != nil {
		t.scan.Mark(l)
	}
}

func (t *text) addJump(l excerpt.Landmark) {
	counted := l.Line // the number that the line would get by counting on
	for _, before := range t.landmarks {
		if before.Unit == excerpt.Line {
			counted = before.Number + l.Line - before.Line
		}
	}
	if t.jumps == nil {
		t.jumps = map[int64]int64{}
	}
	t.jumps[counted] = l.Number
}

// Text is part of [reading.Receiver].
func (t *text) Text(p []byte, marks []redact.Mark) error {
	t.tally.add(marks)
	for _, m := range marks[:max(0, min(len(marks), maxMarks-len(t.marks)))] {
		m.At += int(t.bytes)
		t.marks = append(t.marks, m)
	}
	if len(p) == 0 {
		return nil
	}
	if t.bytes == 0 {
		t.lineEnd = t.firstLineEnd(p)
	}
	t.chars += scan.Chars(p)
	t.bytes += int64(len(p))
	t.lines += int64(bytes.Count(p, []byte{t.lineEnd}))
	t.endless = p[len(p)-1] != t.lineEnd

	switch {
	case t.long:
		return t.pass(p)
	case t.chars <= t.c.holdLimit:
		t.hold(p)
		return nil
	}
	t.startLong()
	defer t.dropHeld()
	if err := t.pass(t.held); err != nil {
		return err
	}
	return t.pass(p)
}

// heldBuffers saves a folder's files from each getting memory that is new to the
// process, which costs more than reading them.
var heldBuffers = sync.Pool{New: func() any { return new([]byte) }}

// maxPooledBuffer keeps a few long files from making every buffer long.
const maxPooledBuffer = 160 << 10

func (t *text) hold(p []byte) {
	if t.buffer == nil {
		t.buffer = heldBuffers.Get().(*[]byte)
		t.held = (*t.buffer)[:0]
	}
	t.held = append(t.held, p...)
}

// dropHeld gives the buffer back. Nothing may refer to the held text any more.
func (t *text) dropHeld() {
	if t.buffer != nil && cap(t.held) <= maxPooledBuffer {
		*t.buffer = t.held
		heldBuffers.Put(t.buffer)
	}
	t.held, t.buffer = nil, nil
}

// firstLineEnd tells from the first piece how lines end. One picked line is whole,
// so no line feed is still to come after its carriage return.
func (t *text) firstLineEnd(p []byte) byte {
	if t.file.Picked != "" && bytes.IndexAny(p, "\r\n") == len(p)-1 && p[len(p)-1] == '\r' {
		return '\r'
	}
	return scan.LineEnd(p)
}

// startLong sets up what a text goes to once it is too long to hold.
func (t *text) startLong() {
	c := t.c
	t.long = true
	switch {
	case !c.bounded:
		t.whole = t.newBodyWriter(io.Discard)
	case t.alone:
		t.scan = t.newScan()
	case t.file.Found && c.shared, c.opt.OnlyAnswers:
		t.survey = c.question.Survey(t.source())
	}
	// An agent gets the path of a document's whole text, but not of a pipe's.
	wanted := !c.bounded || !t.alone || t.isWebPage() || c.opt.Model.Paths && (t.file.Extracted || t.file.Unpacked)
	if wanted && t.file.Again == nil {
		t.tape = c.spool.NewTape()
	}
}

func (t *text) pass(p []byte) error {
	switch {
	case t.whole != nil:
		_, _ = t.whole.Write(p)
	case t.scan != nil:
		_, _ = t.scan.Write(p)
	case t.survey != nil:
		_, _ = t.survey.Write(p)
	}
	if t.tape != nil && t.scan != nil && t.isWebPage() && t.bytes > maxWebPage {
		t.tape.Free()
		t.tape = nil
	}
	if t.tape == nil {
		return nil
	}
	_, err := t.tape.Write(p)
	return err
}

// End is part of [reading.Receiver].
func (t *text) End() (err error) {
	if t.endless {
		t.lines++
	}
	switch {
	case !t.long:
		t.added, t.measured = t.measureHeld(), true
	case t.whole != nil:
		t.added, _ = t.whole.finish() // It only counts.
		t.whole, t.measured = nil, true
	}
	if !t.long && !t.alone {
		err = t.release()
	}
	if t.scan != nil {
		t.scan.Size() // It frees memory.
	}
	if t.survey != nil {
		_ = t.survey.Close() // It never fails.
	}
	return err
}

// release stops holding one of many texts, once they are too much to hold.
func (t *text) release() error {
	c := t.c
	all := c.heldChars.Add(t.chars)
	pooled := all > c.total && t.file.Found
	if pooled {
		t.survey = c.question.Survey(t.source())
		_, _ = t.survey.Write(t.held)
	}
	switch {
	case t.file.Again == nil:
		t.tape = c.spool.NewTape()
		if _, err := t.tape.Write(t.held); err != nil {
			return err
		}
	case c.oneByOne:
		return nil
	case !pooled && all <= heldOfMessage:
		fitted := bytes.Clone(t.held) // The buffer may be far larger.
		t.dropHeld()
		t.held = fitted
		return nil
	}
	t.dropHeld()
	t.long = true
	return nil
}

// repeatable reports whether [text.copyTo] works.
func (t *text) repeatable() bool { return !t.long || t.tape != nil || t.file.Again != nil }

// copyTo writes the whole text.
func (t *text) copyTo(w io.Writer) error {
	switch {
	case !t.long:
		_, err := w.Write(t.held)
		return err
	case t.tape != nil:
		return t.tape.Each(func(p []byte) error {
			_, err := w.Write(p)
			return err
		})
	}
	return t.file.Again(t.c.ctx, reading.Writer{W: w})
}

func (t *text) isWebPage() bool { return reading.IsWebPage(t.file.Type) && !t.file.Extracted }

func (t *text) source() excerpt.Source {
	return excerpt.Source{Name: t.file.Name, Type: t.file.Type, Document: t.file.Extracted, Returns: t.lineEnd == '\r', Changed: t.in.Changed}
}

func (t *text) newScan() *excerpt.Text {
	scanned := t.c.question.Scan(t.source(), t.c.opt.Keep, t.c.longest)
	for _, l := range t.landmarks {
		scanned.Mark(l)
	}
	return scanned
}

// scanned returns the text, ready for choosing from.
func (t *text) scanned() (*excerpt.Text, error) {
	if t.scan != nil {
		return t.scan, nil
	}
	scanned := t.newScan()
	err := t.copyTo(scanned)
	if err == nil && t.alone {
		t.scan = scanned // One of many is not kept, as they would add up.
	}
	return scanned, err
}

// changesIn counts the masks and dropped codes in some spans of the text. Where
// there are too many to know their places, it counts all.
func (t *text) changesIn(spans []excerpt.Span) (changes tally) {
	if len(t.marks) == maxMarks {
		return t.tally
	}
	for i, m := range t.marks {
		at := min(int64(m.At), t.bytes-1)
		for len(spans) > 0 && spans[0].End <= at {
			spans = spans[1:]
		}
		if len(spans) > 0 && spans[0].Start <= at {
			changes.add(t.marks[i : i+1])
		}
	}
	return changes
}
