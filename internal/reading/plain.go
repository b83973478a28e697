package reading

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"

	"golang.org/x/text/transform"

	"conch.example/conch.git/internal/charset"
)

// progressFrom is the size from which reading a text takes long enough to show.
const progressFrom = 32 << 20

var errRewritten = errors.New("it was rewritten while it was being read")

// plainText is a file that is text itself, with what is needed to read it again.
type plainText struct {
	file  *File
	rules maskRules
	label string // of its encoding, if that is known
	size  int64
	// checksums has one for each chunk. The tag that goes ahead of a body was made
	// from the first reading, so a second must find the same.
	checksums []uint32
	unchanged bool // the text is the file's own bytes
}

// text reads an input that is text itself.
func (r reader) text(in *Input, src *source, f *File, label string) error {
	var t *plainText
	if f.Open != nil {
		t = &plainText{file: f, rules: rulesOf(in), label: label, size: f.Size}
		f.Again = t.again
	}
	f.Picked = in.Place
	f.Text = r.opt.Receive(f)
	to, err := pickLines(f, f.Text)
	if err != nil {
		return err
	}
	decoder, masker := newDecoder(src, label), newMasker(rulesOf(in), to)
	defer masker.free()
	var read int64
	err = src.chunks(r.ctx, func(chunk []byte, last bool) error {
		if t != nil {
			t.checksums = append(t.checksums, crc32.ChecksumIEEE(chunk))
		}
		read += int64(len(chunk))
		if read > progressFrom && r.opt.Progress != nil {
			r.opt.Progress(f.Name, read, f.Size)
		}
		return masker.write(decoder.Decode(chunk, last), last)
	})
	if t != nil {
		t.unchanged = !decoder.Changed && !masker.masked
	}
	f.Size, f.Private = max(f.Size, read), f.Private || masker.masked
	f.Encoding, f.Guessed, f.Broken = decoder.Name, decoder.Guessed, decoder.Broken
	// An installer, say, is a script with a binary behind it.
	if decoder.Broken > 100 && decoder.Broken > read/12 && decoder.Name == "" {
		f.Text, f.Broken, f.Opaque = nil, 0, true
	}
	return cmp.Or(err, src.brokeOff)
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
	rc, err := t.file.Open()
	if err != nil {
		return err
	}
	src, err := newSource(rc, io.LimitReader(rc, t.size))
	if err != nil {
		return err
	}
	defer src.close()
	to, err = pickLines(t.file, to)
	if err != nil {
		return err
	}
	rules := t.rules
	rules.off = rules.off || t.unchanged
	decoder, masker, checksums := newDecoder(src, t.label), newMasker(rules, to), t.checksums
	defer masker.free()
	return src.chunks(ctx, func(chunk []byte, last bool) error {
		if len(checksums) == 0 || crc32.ChecksumIEEE(chunk) != checksums[0] || last && len(checksums) > 1 {
			return &fs.PathError{Op: "read", Path: t.file.Name, Err: errRewritten}
		}
		checksums = checksums[1:]
		if !t.unchanged {
			chunk = decoder.Decode(chunk, last)
		}
		return masker.write(chunk, last)
	})
}
