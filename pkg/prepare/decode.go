package prepare

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	fastutf8 "github.com/segmentio/asm/utf8"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"

	"conch.example/conch.git/pkg/sniff"
)

const (
	byteOrderMark = "\ufeff"
	replacement   = "\ufffd"
)

// CheckEncoding reports a name that [Options.Encoding] can't have.
func CheckEncoding(name string) error {
	if enc, _ := lookup(name); enc == nil && name != "" {
		return fmt.Errorf("unknown encoding %q", name)
	}
	return nil
}

// lookup returns an encoding, by its name on the web or with IANA, and its usual name.
func lookup(name string) (encoding.Encoding, string) {
	switch name = strings.ToLower(name); name {
	case "utf-32le":
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), name
	case "utf-32be":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), name
	case "gb-18030": // as the detector spells it
		name = "gb18030"
	case "cp932": // and these as Windows and Python do
		name = "shift_jis"
	case "cp949":
		name = "euc-kr"
	case "cp950":
		name = "big5"
	case "latin-1":
		name = "latin1"
	case "utf-8-sig":
		name = "utf-8"
	}
	if enc, err := htmlindex.Get(name); err == nil && enc != encoding.Replacement {
		name, _ = htmlindex.Name(enc)
		return enc, name
	}
	enc, _ := ianaindex.IANA.Encoding(name)
	return enc, name
}

// declared returns the label of an email's attachment, if it says something.
// Mail programs call any text ASCII or UTF-8.
func declared(label string) string {
	if enc, name := lookup(label); enc == nil || name == "utf-8" || strings.EqualFold(label, "us-ascii") {
		return ""
	}
	return label
}

func isWide(name string) bool {
	if name == "" {
		return false
	}
	_, name = lookup(name)
	return strings.HasPrefix(name, "utf-16") || strings.HasPrefix(name, "utf-32")
}

// decoder turns one input's chunks into UTF-8. A chunk that is UTF-8 already
// stays as it is, so the first accent may come at any point of a pipe.
type decoder struct {
	given    string // by the person
	name     string // of the encoding in use, if it is not UTF-8
	inferred bool
	broken   int64
	changed  bool

	isUTF8  bool // the text has shown that it is
	started bool
	legacy  transform.Transformer
	partial []byte // of a character in the legacy encoding
}

// start takes over the source, if its encoding is one in which no byte means
// what it does in ASCII.
func (d *decoder) start(src *source, clean bool) {
	name := ""
	if !clean {
		name = sniff.WideEncoding(src.buffered())
		d.inferred = name != "" && !slices.ContainsFunc([]string{"\xff\xfe", "\xfe\xff", "\x00\x00\xfe\xff"}, func(mark string) bool {
			return bytes.HasPrefix(src.buffered(), []byte(mark))
		})
	}
	if isWide(d.given) && !clean && (name == "" || d.inferred) || strings.EqualFold(d.given, "iso-2022-jp") {
		name, d.inferred = d.given, false
	}
	if name != "" {
		var enc encoding.Encoding
		enc, d.name = lookup(name)
		src.r = transform.NewReader(src.rest(), enc.NewDecoder())
	}
}

func (d *decoder) decode(chunk []byte, last bool) []byte {
	if !d.started && bytes.HasPrefix(chunk, []byte(byteOrderMark)) {
		chunk, d.isUTF8, d.changed = chunk[len(byteOrderMark):], true, true
	}
	d.started = true
	valid := fastutf8.Validate(chunk)
	switch {
	case len(d.partial) > 0:
		chunk = d.fromLegacy(append(d.partial, chunk...), last)
	case valid.IsUTF8():
		d.isUTF8 = d.isUTF8 || !valid.IsASCII()
	case d.legacy == nil && !d.chooseLegacy(chunk), mostlyUTF8(chunk) && d.inferred:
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

// chooseLegacy settles the encoding at the first chunk that is not UTF-8. It
// reports false for UTF-8 with some damage.
func (d *decoder) chooseLegacy(chunk []byte) bool {
	name := d.given
	if name == "" || isWide(name) {
		if d.isUTF8 || mostlyUTF8(chunk) {
			return false
		}
		name, d.inferred = infer(chunk), true
	}
	enc, name := lookup(name)
	if name != "utf-8" {
		d.legacy, d.name = enc.NewDecoder(), name
	}
	return d.legacy != nil
}

func (d *decoder) fromLegacy(chunk []byte, last bool) []byte {
	out := make([]byte, len(chunk)*len(replacement)+utf8.UTFMax)
	n, used, _ := d.legacy.Transform(out, chunk, last) // It fails only for want of the next chunk.
	d.partial, d.changed = bytes.Clone(chunk[used:]), true
	d.broken += int64(bytes.Count(out[:n], []byte(replacement)))
	return out[:n]
}

// repair replaces each run of NULs and broken sequences.
func (d *decoder) repair(chunk []byte) []byte {
	out := bytes.ToValidUTF8(bytes.ReplaceAll(chunk, []byte{0}, []byte{0xff}), []byte(replacement))
	d.broken += int64(bytes.Count(out, []byte(replacement)) - bytes.Count(chunk, []byte(replacement)))
	d.changed = true
	return out
}

// mostlyUTF8 reports whether p has as many good multi-byte characters as broken
// places. The detector takes a log with one broken byte for Latin-1.
func mostlyUTF8(p []byte) bool {
	good, broken, inBroken := 0, 0, false
	for len(p) > 0 {
		r, size := utf8.DecodeRune(p)
		bad := r == utf8.RuneError && size == 1
		if size > 1 {
			good++
		} else if bad && (!inBroken || utf8.RuneStart(p[0])) {
			broken++
		}
		p, inBroken = p[size:], bad
	}
	return good >= broken
}

// infer asks the detector about the lines that are not ASCII.
func infer(chunk []byte) string {
	const sampleSize = 32 << 10
	var sample []byte
	for line := range bytes.Lines(chunk) {
		if len(sample) < sampleSize && !fastutf8.Validate(line).IsASCII() {
			sample = append(sample, line...)
		}
	}
	// The scores of a few lines are close to chance, so another encoding must
	// lead the commonest one clearly. The detector orders equal scores by chance.
	const usual, lead = "windows-1252", 15
	best, score := usual, lead
	results, _ := chardet.NewTextDetector().DetectAll(sample)
	for _, r := range results {
		enc, name := lookup(r.Charset)
		if name == usual {
			r.Confidence += lead
		}
		ahead := r.Confidence > score || r.Confidence == score && best != usual && (name == usual || name < best)
		if ahead && enc != nil && !strings.HasPrefix(name, "utf-") {
			best, score = name, r.Confidence
		}
	}
	return best
}
