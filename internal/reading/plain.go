package reading

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"

	"golang.org/x/text/transform"

	"conch.example/conch.git/internal/charset"
	"conch.example/conch.git/pkg/redact"
)

// progressFrom is the size from which reading a text takes long enough to show.
const progressFrom = 32 << 20

var errRewritten = errors.New("it was rewritten while it was being read")

// masker masks a file's text on its way to a receiver.
type masker struct {
	filter *redact.Filter // nil if nothing is to be masked
	to     Receiver
	masked bool // it has changed something
}

func newMasker(in Input, document bool, to Receiver) *masker {
	m := &masker{to: to}
	if !in.NoRedact {
		m.filter = &redact.Filter{Name: in.Name, Credential: in.Credential, Document: document, Ignored: in.Ignored}
		m.filter.Skip(nil) // A pipe may give only the end of a text.
	}
	return m
}

func (m *masker) write(p []byte, last bool) error {
	var marks []redact.Mark
	if m.filter != nil {
		p, marks = m.filter.Next(p, last)
	}
	m.masked = m.masked || len(marks) > 0
	if err := m.to.Text(p, marks); err != nil || !last {
		return err
	}
	return m.to.End()
}

// plainText is a file that is text itself.
type plainText struct {
	in    Input
	label string // of its encoding, if that is known
	size  int64
	// checksums has one for each chunk. The tag that goes ahead of a body was made
	// from the first reading, so a second must find the same.
	checksums []uint32
	unchanged bool // the text is the file's own bytes
}

// text reads an input that is text itself.
func (r *reader) text(in Input, src *source, f *File, label string) error {
	t := &plainText{in: in, label: label, size: f.Size}
	if f.Open != nil {
		f.Again = t.again
	}
	f.Picked = in.Place
	f.Text = r.opt.Receive(f)
	to, err := pickLines(in, f.Text)
	if err != nil {
		return err
	}
	decoder, masker := newDecoder(src, label), newMasker(in, false, to)
	var read int64
	err = src.chunks(r.ctx, func(chunk []byte, last bool) error {
		if f.Again != nil {
			t.checksums = append(t.checksums, crc32.ChecksumIEEE(chunk))
		}
		read += int64(len(chunk))
		if read > progressFrom && r.opt.Progress != nil {
			r.opt.Progress(in.Name, read, f.Size)
		}
		return masker.write(decoder.Decode(chunk, last), last)
	})
	t.unchanged = !decoder.Changed && !masker.masked
	f.Size, f.Private = max(f.Size, read), f.Private || masker.masked
	f.Encoding, f.Guessed, f.Broken = decoder.Name, decoder.Guessed, decoder.Broken
	// An installer, say, is a script with a binary behind it.
	if decoder.Broken > 100 && decoder.Broken > read/12 && decoder.Name == "" {
		f.Text, f.Broken, f.Opaque = nil, 0, true
	}
	if err == nil {
		err = src.brokeOff
	}
	return err
}

// CheckEncoding reports a name that [Options.Encoding] can't have.
func CheckEncoding(name string) error {
	if enc, _ := charset.Lookup(name); enc == nil && name != "" {
		return fmt.Errorf("unknown encoding %q", name)
	}
	return nil
}

// newDecoder returns the decoder for a source's chunks.
func newDecoder(src *source, label string) *charset.Decoder {
	d := &charset.Decoder{Label: label}
	if wide := d.Start(src.buffered()); wide != nil {
		src.r = transform.NewReader(src.rest(), wide)
	}
	return d
}

// again reads the file a second time, up to its first size.
func (t *plainText) again(ctx context.Context, to Receiver) error {
	rc, err := t.in.Open()
	if err != nil {
		return err
	}
	src, err := newSource(rc, io.LimitReader(rc, t.size))
	if err != nil {
		return err
	}
	defer src.close()
	to, err = pickLines(t.in, to)
	if err != nil {
		return err
	}
	in := t.in
	in.NoRedact = in.NoRedact || t.unchanged
	decoder, masker, checksums := newDecoder(src, t.label), newMasker(in, false, to), t.checksums
	return src.chunks(ctx, func(chunk []byte, last bool) error {
		if len(checksums) == 0 || crc32.ChecksumIEEE(chunk) != checksums[0] || last && len(checksums) > 1 {
			return &fs.PathError{Op: "read", Path: in.Name, Err: errRewritten}
		}
		checksums = checksums[1:]
		if !t.unchanged {
			chunk = decoder.Decode(chunk, last)
		}
		return masker.write(chunk, last)
	})
}
