package doc

import (
	"cmp"
	"errors"
	"io"
	"strings"
)

// An Inner is a file inside the document.
type Inner struct {
	Name    string
	Size    int64 // or -1
	Charset string
	Open    Opener // nil for a link or a device
}

// File passes on an inner file at once. No text may follow it.
func (b *Builder) File(f Inner) { b.sink.Part(b.filePart(f)) }

// Attach passes on an inner file once the reader has returned.
func (b *Builder) Attach(f Inner) {
	if b.Keep(len(f.Name)+4*EntryCost) || errors.Is(b.err, ErrEnough) {
		b.attached = append(b.attached, b.filePart(f))
	}
}

func (b *Builder) filePart(f Inner) Part {
	name := strings.ToValidUTF8(f.Name, "\uFFFD")
	return Part{Kind: FilePart, Name: name, Size: f.Size, Charset: f.Charset, Open: b.Explained(f.Open)}
}

// Explained makes open, and what it opens, fail with an [*Error] or with the
// context's error.
func (l *Limits) Explained(open Opener) Opener {
	if open == nil {
		return nil
	}
	return func() (io.Reader, error) {
		r, err := open()
		if err != nil {
			return nil, l.explain(err)
		}
		return explained{l, r}, nil
	}
}

func (l *Limits) explain(err error) error { return cmp.Or[error](l.ctx.Err(), Explain(err)) }

type explained struct {
	limits *Limits
	r      io.Reader
}

func (e explained) Read(p []byte) (int, error) {
	if err := e.limits.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := e.r.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = e.limits.explain(err)
	}
	return n, err
}
