package mail

import (
	"bytes"
	"encoding/hex"
	"io"
	"mime"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// undoTransfer undoes a transfer encoding. The standard decoders stop at a
// stray byte, lost padding or a long line, where mail programs read on.
func undoTransfer(r io.Reader, encoding string) io.Reader {
	switch encoding {
	case "base64":
		return transform.NewReader(r, newBase64Decoder())
	case "quoted-printable":
		return transform.NewReader(r, quotedDecoder{})
	}
	return r
}

// base64Decoder passes over what is not in the alphabet, as RFC 2045 asks.
type base64Decoder struct {
	transform.NopResetter
	values     [256]int32 // -1 for what is no letter
	bits, held uint
}

func newBase64Decoder() *base64Decoder {
	d := new(base64Decoder)
	for c := range d.values {
		d.values[c] = -1
	}
	for i, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/" {
		d.values[c] = int32(i)
	}
	return d
}

func (d *base64Decoder) Transform(dst, src []byte, _ bool) (nDst, nSrc int, err error) {
	if len(src) > len(dst) {
		src, err = src[:len(dst)], transform.ErrShortDst
	}
	bits, held := d.bits, d.held
	for i := 0; i < len(src); i++ {
		// Nearly all comes in whole groups of four letters.
		for ; held == 0 && i+4 < len(src); i += 4 {
			v := &d.values
			group := v[src[i]]<<18 | v[src[i+1]]<<12 | v[src[i+2]]<<6 | v[src[i+3]]
			if group < 0 {
				break
			}
			dst[nDst], dst[nDst+1], dst[nDst+2] = byte(group>>16), byte(group>>8), byte(group)
			nDst += 3
		}
		c := src[i]
		if value := d.values[c]; value >= 0 {
			bits, held = bits<<6|uint(value), held+6
			if held >= 8 {
				held -= 8
				dst[nDst] = byte(bits >> (held & 7))
				nDst++
			}
		} else if c == '=' {
			held = 0
		}
	}
	d.bits, d.held = bits, held
	return nDst, len(src), err
}

// cutProse splits a body that claims to be base64 where plain text starts: a
// mailing list's footer, or all of it if a gateway has decoded it.
func cutProse(all []byte) (coded, prose []byte) {
	const longestWord = 40
	at := 0
	for line := range bytes.Lines(all) {
		text := bytes.TrimSpace(line)
		if space := bytes.IndexByte(text, ' '); space > 0 && space < longestWord || len(text) > 0 && (text[0] == '-' || text[0] == '_') {
			break
		}
		at += len(line)
	}
	return all[:at], all[at:]
}

// quotedDecoder reads quoted-printable, and keeps an equals sign that starts no code.
type quotedDecoder struct{ transform.NopResetter }

func (quotedDecoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	const reach = 80 // for the spaces that a gateway may add before a line's end
	for nSrc < len(src) {
		c, rest := src[nSrc], src[nSrc+1:]
		if nDst == len(dst) {
			return nDst, nSrc, transform.ErrShortDst
		}
		dst[nDst] = c
		if c == '=' {
			if len(rest) < reach && !atEOF {
				return nDst, nSrc, transform.ErrShortSrc
			}
			rest = rest[:min(len(rest), reach)]
			end := bytes.TrimLeft(rest, " \t")
			if n := lineEndLength(end); n > 0 || len(rest) == 0 {
				nSrc += 1 + len(rest) - len(end) + n
				continue
			}
			if n, _ := hex.Decode(dst[nDst:], rest[:min(len(rest), 2)]); n == 1 {
				nSrc += 2
			}
		}
		nDst, nSrc = nDst+1, nSrc+1
	}
	return nDst, nSrc, nil
}

// decodeWords reads a header's text, with its =?charset?…?= words. Bytes past ASCII
// outside of them are most likely in the body's encoding, which label names.
func decodeWords(b *doc.Builder, value, label string) string {
	if !utf8.ValidString(value) {
		value = string(b.Decode([]byte(value), label))
	}
	decoder := mime.WordDecoder{CharsetReader: func(label string, word io.Reader) (io.Reader, error) {
		raw, err := io.ReadAll(word)
		return bytes.NewReader(b.Decode(raw, label)), err
	}}
	decoded, err := decoder.DecodeHeader(value)
	if err != nil {
		return value
	}
	return string(b.Decode([]byte(decoded), ""))
}

// unflow joins the lines that the sender's program wrapped, which end in a space
// (RFC 3676). With dropSpace, that space was added, as inside a long link.
func unflow(text []byte, dropSpace bool) []byte {
	out := make([]byte, 0, len(text))
	open := -1 // the depth of quoting of a line that goes on
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		words := bytes.TrimLeft(line, ">")
		depth := len(line) - len(words)
		words = bytes.TrimPrefix(words, []byte(" "))
		isSignature := string(words) == "-- "
		if depth != open || isSignature {
			out = append(append(out, '\n'), line[:depth]...)
			if depth > 0 && len(words) > 0 {
				out = append(out, ' ')
			}
		}
		out, open = append(out, words...), -1
		if bytes.HasSuffix(words, []byte(" ")) && !isSignature {
			open = depth
			if dropSpace {
				out = out[:len(out)-1]
			}
		}
	}
	return out[1:]
}
