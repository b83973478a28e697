package extract

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/emersion/go-message/textproto"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxEmailHeader = 1 << 20
	maxEmailText   = 32 << 20
	maxEmailParts  = 1000
	maxEmailDepth  = 20
)

// readEmail goes through the message twice, for its text and then for its
// files, since they may alternate and a file is too large to hold.
func readEmail(ctx context.Context, doc Document, _ Options, yield func(Part) error) error {
	eol, err := emailLineEnd(ctx, doc)
	if err != nil {
		return err
	}
	root, err := openEmail(ctx, doc, eol)
	if err != nil {
		return err
	}
	walk := &emailWalk{ctx: ctx}
	body, failure := walk.text(root, 0)
	text := slices.Concat(emailHeaders(root.header), []byte("\n"), body)
	if text = bytes.Trim(text, "\n"); len(text) > 0 {
		if err := yield(Part{Kind: Text, Text: append(text, '\n')}); err != nil && !errors.Is(err, ErrEnough) {
			return err
		}
	}
	if walk.encrypted {
		if err := yield(Part{Kind: Note, Text: []byte("Its body is encrypted.")}); err != nil {
			return err
		}
	}
	if !walk.hasFiles {
		return failure
	}
	if root, err = openEmail(ctx, doc, eol); err != nil {
		return err
	}
	return cmp.Or((&emailWalk{ctx: ctx}).files(root, 0, yield), failure)
}

func openEmail(ctx context.Context, doc Document, eol string) (*emailPart, error) {
	data := transform.NewReader(io.NewSectionReader(doc.Data, 0, doc.Size), unicode.BOMOverride(transform.Nop))
	if eol != "" {
		data = transform.NewReader(data, evenLineEnds{eol: eol})
	}
	limited := &io.LimitedReader{R: fileBody{ctx, data}, N: maxEmailHeader}
	r := bufio.NewReader(limited)
	// A message that was cut from a mailbox starts with blank lines or a separator.
	for {
		start, _ := r.Peek(5)
		if len(start) == 0 || start[0] != '\r' && start[0] != '\n' && string(start) != "From " {
			break
		}
		_, _ = r.ReadString('\n') // ReadHeader meets the same error.
	}
	header, err := textproto.ReadHeader(r)
	if limited.N == 0 {
		return nil, headersTooLarge()
	} else if err != nil {
		return nil, err
	}
	limited.N = math.MaxInt64
	return newEmailPart(header, r), nil
}

func headersTooLarge() *Error {
	return pastLimit("Its headers are larger than %d MB", maxEmailHeader>>20)
}

func emailHeaders(h textproto.Header) (text []byte) {
	for _, key := range []string{"From", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject"} {
		// An encoded line break must not start a header of its own.
		if value := strings.Join(strings.Fields(decodeWords(strings.Join(h.Values(key), ", "))), " "); value != "" {
			text = append(text, key+": "+value+"\n"...)
		}
	}
	return text
}

// emailWalk is one pass through a message's tree of parts.
type emailWalk struct {
	ctx                 context.Context
	parts, textSize     int
	hasFiles, encrypted bool
}

func (w *emailWalk) children(p *emailPart, depth int, visit func(*emailPart) error) error {
	if depth >= maxEmailDepth {
		return pastLimit("Its parts are nested more than %d deep", maxEmailDepth)
	}
	limited := &io.LimitedReader{R: p.raw}
	parts := textproto.NewMultipartReader(limited, p.params["boundary"])
	for {
		limited.N = maxEmailHeader
		child, err := parts.NextPart()
		if limited.N == 0 {
			return headersTooLarge()
		}
		limited.N = math.MaxInt64
		if err == io.EOF { //nolint:errorlint // A wrapped EOF means that the message was cut short.
			return nil
		} else if err != nil {
			return err
		}
		if w.parts++; w.parts > maxEmailParts {
			return pastLimit("It has more than 1,000 parts")
		}
		if err := visit(newEmailPart(child.Header, child)); err != nil {
			return err
		}
		// What is left of this part must not count as the next one's headers.
		if _, err := io.Copy(io.Discard, child); err != nil {
			return err
		}
	}
}

// text gives what a reader of the part sees, as far as it can be read.
func (w *emailWalk) text(p *emailPart, depth int) ([]byte, error) {
	switch p.role() {
	case emailEncrypted:
		w.encrypted = true
	case emailFile:
		w.hasFiles = true
	case emailBody:
		return w.body(p)
	case emailContainer:
		var texts [][]byte
		err := w.children(p, depth, func(child *emailPart) error {
			text, err := w.text(child, depth+1)
			if len(text) > 0 {
				texts = append(texts, text)
			}
			return err
		})
		if p.mediaType == "multipart/alternative" && len(texts) > 0 {
			return bestAlternative(texts), err
		}
		return bytes.Join(texts, []byte("\n")), err
	}
	return nil, nil
}

// bestAlternative takes the plainest form, which comes first, unless it is a
// stub such as "This message needs HTML".
func bestAlternative(texts [][]byte) []byte {
	plain, rich := texts[0], texts[len(texts)-1]
	if len(plain) < 300 && len(rich) > 3*len(plain) {
		return rich
	}
	return plain
}

func (w *emailWalk) body(p *emailPart) ([]byte, error) {
	raw, failure := io.ReadAll(io.LimitReader(p.content(), int64(maxEmailText-w.textSize)+1))
	if w.textSize += len(raw); w.textSize > maxEmailText {
		return nil, pastLimit("Its text is larger than %d MB", maxEmailText>>20)
	}
	text := decodeCharset(raw, p.params["charset"])
	if p.mediaType == "text/html" {
		markdown, err := htmlToMarkdown(w.ctx, bytes.NewReader(text))
		return markdown, cmp.Or(err, failure)
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if strings.EqualFold(p.params["format"], "flowed") {
		text = unflow(text, strings.EqualFold(p.params["delsp"], "yes"))
	}
	if text = bytes.TrimRight(text, " \t\r\n"); len(text) == 0 {
		return nil, failure
	}
	return append(bytes.TrimLeft(text, "\n"), '\n'), failure
}

func (w *emailWalk) files(p *emailPart, depth int, yield func(Part) error) error {
	switch p.role() {
	case emailContainer:
		return w.children(p, depth, func(child *emailPart) error { return w.files(child, depth+1, yield) })
	case emailFile:
		return yieldFile(yield, Part{Kind: File, Name: p.fileName(w.parts), Size: -1, Charset: p.params["charset"], Open: func() (io.Reader, error) {
			return fileBody{w.ctx, p.content()}, nil
		}})
	}
	return nil
}
