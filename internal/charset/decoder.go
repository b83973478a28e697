package charset

import (
	"bytes"
	"strings"
	"unicode/utf8"

	fastutf8 "github.com/segmentio/asm/utf8"
	"golang.org/x/text/transform"

	"conch.example/conch.git/internal/scan"
)

const (
	byteOrderMark = "\ufeff"
	replacement   = "\ufffd"
)

// A Decoder turns one text's chunks into UTF-8 with no NUL. A chunk that is UTF-8
// already stays as it is, so the first accent may come at any point of a pipe.
type Decoder struct {
	// Label is the encoding that the person gave or that was [Stated], if any.
	Label string

	Name    string // of the encoding in use, if it is not UTF-8
	Guessed bool   // no mark or label gave the name
	Broken  int64  // runs of bytes that were no text, and were replaced
	Changed bool   // Decode has returned other bytes than it got

	isUTF8  bool // the text has shown that it is
	started bool
	legacy  transform.Transformer
	partial []byte // of a character in the legacy encoding
}

// Start looks at the text's first bytes. If its encoding is one in which bytes
// don't mean what they do in ASCII, such as UTF-16, the whole text must pass
// through the result before it is cut into chunks. Otherwise that is nil.
func (d *Decoder) Start(head []byte) transform.Transformer {
	head = head[:min(len(head), headSize)]
	name, marked := Wide(head)
	switch label := strings.ToLower(d.Label); {
	case marked:
	case label == "utf-16" && name != "": // The bytes show the order that the label leaves open.
	case IsWide(label) && !IsText(scan.WholeCharacters(head)), strings.Contains(label, "2022"), label == "hz-gb-2312":
		name = label
	case name != "":
		d.Guessed = true
	default:
		return nil
	}
	enc, name := Lookup(name)
	if enc == nil {
		return nil
	}
	d.Name = name
	return enc.NewDecoder()
}

// Decode takes the next chunk, which must not end inside a UTF-8 character.
func (d *Decoder) Decode(chunk []byte, last bool) []byte {
	if !d.started && bytes.HasPrefix(chunk, []byte(byteOrderMark)) {
		chunk, d.isUTF8, d.Changed = chunk[len(byteOrderMark):], true, true
	}
	d.started = true
	valid := fastutf8.Validate(chunk)
	switch {
	case len(d.partial) > 0:
		chunk = d.fromLegacy(append(d.partial, chunk...), last)
	case valid.IsUTF8():
		d.isUTF8 = d.isUTF8 || !valid.IsASCII()
	case d.legacy == nil && !d.chooseLegacy(chunk), d.Guessed && mostlyUTF8(chunk):
		d.isUTF8 = true
		return d.repair(chunk)
	default:
		chunk = d.fromLegacy(chunk, last)
	}
	if bytes.IndexByte(chunk, 0) >= 0 {
		return d.repair(chunk)
	}
	return chunk
}

// chooseLegacy picks the encoding at the first chunk that is not UTF-8. It
// reports false for UTF-8 with some damage.
func (d *Decoder) chooseLegacy(chunk []byte) bool {
	name := d.Label
	if name == "" || IsWide(name) {
		if d.isUTF8 || mostlyUTF8(chunk) {
			return false
		}
		name, d.Guessed = guess(chunk), true
	}
	enc, name := Lookup(name)
	if enc != nil && name != "utf-8" {
		d.legacy, d.Name = enc.NewDecoder(), name
	}
	return d.legacy != nil
}

func (d *Decoder) fromLegacy(chunk []byte, last bool) []byte {
	out := make([]byte, len(chunk)*len(replacement)+utf8.UTFMax)
	n, used, _ := d.legacy.Transform(out, chunk, last) // It fails only for want of the next chunk.
	d.partial, d.Changed = bytes.Clone(chunk[used:]), true
	d.Broken += int64(bytes.Count(out[:n], []byte(replacement)))
	return out[:n]
}

// repair replaces each run of NULs and broken sequences.
func (d *Decoder) repair(chunk []byte) []byte {
	out := bytes.ToValidUTF8(bytes.ReplaceAll(chunk, []byte{0}, []byte{0xff}), []byte(replacement))
	d.Broken += int64(bytes.Count(out, []byte(replacement)) - bytes.Count(chunk, []byte(replacement)))
	d.Changed = true
	return out
}

// mostlyUTF8 reports whether p has as many good multi-byte characters as broken
// places. The detector takes a log with one broken byte for Latin-1. A character right
// after a broken place doesn't count, as Chinese and Korean text has many by chance.
func mostlyUTF8(p []byte) bool {
	good, broken, inBroken := 0, 0, false
	for len(p) > 0 {
		r, size := utf8.DecodeRune(p)
		bad := r == utf8.RuneError && size == 1
		if size > 1 && !inBroken {
			good++
		} else if bad && (!inBroken || utf8.RuneStart(p[0])) {
			broken++
		}
		p, inBroken = p[size:], bad
	}
	return good >= broken
}
