// Package preview shows an attachment's text as the model would read it: decoded,
// extracted and masked.
//
// [WindowOn] gives one bounded part of that text, as lines, rows or formatted
// blocks. [ContentsOf] lists its pages, sheets or files, and says what is sent.
// Both stream it, and count in its bytes.
package preview

import (
	"bytes"
	"cmp"
	"errors"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/ocr"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/scan"
	"conch.example/conch.git/pkg/redact"
)

// longestLine is the size in bytes past which a line comes in pieces.
const longestLine = 8 << 10

// errEnough ends a reading that has all that is wanted.
var errEnough = errors.New("enough")

// line is a line of a text, or a piece of a long one.
type line struct {
	reading.Spot
	text      []byte // with its line end; valid until the next line
	start     int64
	continued bool // it is a piece after the first
	// startsPart says that it is the first of its page, slide or sheet.
	startsPart bool
	heading    excerpt.Landmark // the one that it is, if any
}

func (l *line) end() int64 { return l.start + int64(len(l.text)) }

// lineReader is a [reading.Receiver] that calls use for each line.
type lineReader struct {
	use func(*line) error
	// head, if set, gets the start of the text before the first line.
	head func([]byte)

	lineEnd byte
	line    line
	ahead   []excerpt.Landmark
	rest    []byte // the start of a line whose end is still to come
	midLine bool
}

func (r *lineReader) Landmark(l excerpt.Landmark) { r.ahead = append(r.ahead, l) }

func (r *lineReader) Text(p []byte, _ []redact.Mark) error {
	if r.lineEnd == 0 && len(p) > 0 {
		r.lineEnd = scan.LineEnd(p)
		if r.head != nil {
			r.head(p)
		}
	}
	if len(r.rest) > 0 {
		r.rest = append(r.rest, p...)
		p = r.rest
	}
	for {
		size := bytes.IndexByte(p[:min(len(p), longestLine)], r.lineEnd) + 1
		if size == 0 && len(p) < longestLine {
			r.rest = append(r.rest[:0], p...)
			return nil
		}
		if size == 0 {
			size = len(scan.WholeCharacters(p[:longestLine]))
		}
		if err := r.pass(p[:size]); err != nil {
			return err
		}
		p = p[size:]
	}
}

func (r *lineReader) End() error {
	if len(r.rest) == 0 {
		return nil
	}
	return r.pass(r.rest)
}

func (r *lineReader) pass(text []byte) error {
	l := &r.line
	l.start, l.text = l.end(), text
	l.continued, l.startsPart, l.heading.Unit = r.midLine, false, 0
	if !r.midLine {
		rest := l.Advance(l.Line+1, r.ahead)
		for _, mark := range r.ahead[:len(r.ahead)-len(rest)] {
			l.startsPart = l.startsPart || mark == l.Part
			if mark.Unit == excerpt.Heading {
				l.heading = mark
			}
		}
		r.ahead = rest
	}
	r.midLine = text[len(text)-1] != r.lineEnd
	return r.use(l)
}

// readingOf returns the options that give the text which a model got.
func readingOf(g reading.Given, converted bool) (opt reading.Options) {
	switch {
	case converted && reading.IsWebPage(g.Input.Claim):
		opt.Readable = true
	case converted:
		opt.OCR = cmp.Or(g.OCRLanguage, ocr.DefaultLanguage)
	}
	return opt
}
