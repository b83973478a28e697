package prepare

import (
	"bytes"
	"io"
	"unicode/utf8"

	"conch.example/conch.git/pkg/redact"
)

// collector masks the text that is written to it, measures it, and keeps what
// is wanted of it.
type collector struct {
	filter *redact.Filter // nil if nothing is to be masked
	keep   int64          // see Options.Keep
	// A text with no bound goes long past spillAt bytes, if that is set.
	spillAt int
	spill   func() (*Long, error)
	observe func() io.Writer

	text    Text
	endless bool // the text so far has no line end at its end
}

func (r *reader) collector(in Input) *collector {
	c := &collector{keep: r.opt.Keep, spillAt: heldOfStream, spill: newSpool, observe: r.opt.Observe}
	if !in.NoRedact {
		c.filter = new(redact.Filter)
	}
	return c
}

func (c *collector) write(p []byte, last bool) error {
	if c.filter == nil {
		return c.add(p, nil)
	}
	return c.add(c.filter.Next(p, last))
}

// enough reports whether the text is past what could be sent of it.
func (c *collector) enough() bool { return c.keep > 0 && c.text.Chars > c.keep }

func (c *collector) add(p []byte, marks []redact.Mark) error {
	t := &c.text
	full := c.enough()
	t.Chars += Chars(p)
	t.Bytes += int64(len(p))
	t.Lines += int64(bytes.Count(p, []byte{'\n'}))
	t.Changed = t.Changed || len(marks) > 0
	if len(p) > 0 {
		c.endless = p[len(p)-1] != '\n'
	}
	switch {
	case t.Long != nil:
		return c.pass(Stretch{p, marks})
	case full:
		if t.Tail.Text == nil {
			t.Tail = t.Head.clone()
		}
		// Sliding the window only once it has doubled copies each byte at most once more.
		if window := int(c.keep+1) * utf8.UTFMax; len(t.Tail.Text) > 2*window {
			kept := t.Tail.Slice(len(t.Tail.Text)-window, len(t.Tail.Text))
			t.Tail = Stretch{append(t.Tail.Text[:0], kept.Text...), kept.Marks}
		}
		t.Tail.append(p, marks)
	default:
		t.Head.append(p, marks)
		if c.keep == 0 && c.spillAt > 0 && len(t.Head.Text) > c.spillAt {
			return c.goLong()
		}
	}
	return nil
}

func (c *collector) goLong() (err error) {
	t := &c.text
	if t.Long, err = c.spill(); err != nil {
		return err
	}
	if c.observe != nil {
		t.Observer = c.observe()
	}
	held := t.Head
	t.Head = Stretch{}
	return c.pass(held)
}

func (c *collector) pass(s Stretch) error {
	t := &c.text
	t.Long.Tally.Add(s.Marks)
	if t.Observer != nil {
		if _, err := t.Observer.Write(s.Text); err != nil {
			return err
		}
	}
	return t.Long.keep(s.Text)
}

func (c *collector) finish() *Text {
	t := &c.text
	if c.endless {
		t.Lines++
	}
	if c.enough() {
		end := t.End()
		if t.More {
			end = Stretch{}
		}
		t.Head, t.Tail = t.Head.First(c.keep).clone(), end.Last(c.keep).clone()
	}
	return t
}
