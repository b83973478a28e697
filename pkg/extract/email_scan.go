package extract

import (
	"bytes"
	"context"
	"errors"
	"io"

	"golang.org/x/text/transform"
)

// emailLineEnd gives the line end to read a message with. Filters and editors
// leave a mix, in which a boundary goes unseen. It gives "" if the line ends
// agree, or if a NUL shows that some of them may be a binary part's bytes.
func emailLineEnd(ctx context.Context, doc Document) (string, error) {
	r := fileBody{ctx, io.NewSectionReader(doc.Data, 0, doc.Size)}
	buf := make([]byte, 1+32<<10) // The first byte is the one before this block.
	var cr, lf, crlf int
	for {
		n, err := r.Read(buf[1:])
		block := buf[1 : 1+n]
		cr, lf = cr+bytes.Count(block, []byte("\r")), lf+bytes.Count(block, []byte("\n"))
		crlf += bytes.Count(buf[:1+n], []byte("\r\n"))
		buf[0] = buf[n]
		switch {
		case bytes.IndexByte(block, 0) >= 0:
			return "", nil
		case err == nil:
		case !errors.Is(err, io.EOF):
			return "", err
		case cr == 0, cr == crlf && lf == crlf:
			return "", nil
		case 2*crlf > lf:
			return "\r\n", nil
		default:
			return "\n", nil
		}
	}
}

// evenLineEnds turns each CR, LF or CRLF into eol.
type evenLineEnds struct {
	transform.NopResetter
	eol string
}

func (e evenLineEnds) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	for ; nSrc < len(src); nSrc++ {
		switch c, more := src[nSrc], nSrc+1 < len(src); {
		case nDst+len(e.eol) > len(dst):
			return nDst, nSrc, transform.ErrShortDst
		case c == '\r' && !more && !atEOF:
			return nDst, nSrc, transform.ErrShortSrc
		case c == '\r' && more && src[nSrc+1] == '\n':
		case c == '\r', c == '\n':
			nDst += copy(dst[nDst:], e.eol)
		default:
			dst[nDst] = c
			nDst++
		}
	}
	return nDst, nSrc, nil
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
		signature := string(words) == "-- "
		if depth != open || signature {
			if out = append(append(out, '\n'), line[:depth]...); depth > 0 && len(words) > 0 {
				out = append(out, ' ')
			}
		}
		if out, open = append(out, words...), -1; bytes.HasSuffix(words, []byte(" ")) && !signature {
			if open = depth; dropSpace {
				out = out[:len(out)-1]
			}
		}
	}
	return out[1:]
}
