package extract

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

const maxEmailText = 32 << 20

// An email is a message whose parts have been found, and are read where they lie.
type email struct {
	ctx      context.Context
	data     *io.SectionReader
	root     *emailPart
	files    []*emailPart
	notes    []string
	textSize int64
	// failure is the first. What is around it is still read.
	failure error
}

func readEmail(ctx context.Context, doc Document, _ Options, yield func(Part) error) error {
	e, err := openEmail(ctx, io.NewSectionReader(doc.Data, 0, doc.Size))
	if err != nil {
		return err
	}
	var parts []Part
	if text := bytes.Trim(slices.Concat(e.headers(), []byte("\n"), e.text(e.root)), "\n"); len(text) > 0 {
		parts = append(parts, Part{Kind: Text, Text: append(text, '\n')})
	}
	for _, note := range slices.Compact(e.notes) {
		parts = append(parts, Part{Kind: Note, Text: []byte(note)})
	}
	for _, p := range e.files {
		parts = append(parts, Part{Kind: File, Name: p.fileName(), Size: -1, Charset: p.params["charset"], Open: func() (io.Reader, error) {
			if p.cut {
				return nil, damaged(io.ErrUnexpectedEOF)
			}
			return fileBody{ctx, undoTransfer(e.content(p), p.transferEncoding())}, nil
		}})
	}
	for _, part := range parts {
		if err := yieldOn(yield, part); err != nil {
			return err
		}
	}
	return e.failure
}

func openEmail(ctx context.Context, data *io.SectionReader) (*email, error) {
	start := make([]byte, 3)
	_, _ = data.ReadAt(start, 0) // The scanner meets the same error.
	if string(start) == "\ufeff" {
		data = io.NewSectionReader(data, 3, data.Size()-3)
	} else if start[0] >= 0xfe { // UTF-16
		if data.Size() > 2*maxEmailText {
			return nil, tooMuchEmailText()
		}
		text, err := io.ReadAll(withoutBOM(data))
		if err != nil {
			return nil, err
		}
		data = io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))
	}
	s := &emailScanner{ctx: ctx, data: data, window: make([]byte, 0, min(emailWindow, data.Size()))}
	e := &email{ctx: ctx, data: data, root: s.readMessage()}
	if e.failure = s.err; s.isCut {
		e.failure = cmp.Or(s.err, io.ErrUnexpectedEOF)
	} else if s.unclosed {
		e.notes = append(e.notes, "Its last part is not closed, so its end may be missing.")
	}
	return e, nil
}

func tooMuchEmailText() error { return pastLimit("Its text is larger than %d MB", maxEmailText>>20) }

func (e *email) headers() (text []byte) {
	for _, key := range emailFields[:shownEmailFields] {
		var values []string
		for _, value := range e.root.header[strings.ToLower(key)] {
			// An encoded line break must not start a header of its own.
			if value = oneLine(decodeWords(value)); value != "" {
				values = append(values, value)
			}
		}
		if len(values) > 0 {
			text = append(text, key+": "+strings.Join(values, ", ")+"\n"...)
		}
	}
	return text
}

func (e *email) content(p *emailPart) io.Reader {
	return io.NewSectionReader(e.data, p.start, p.end-p.start)
}

// text gives what a reader of the part sees, and lists the files in it.
func (e *email) text(p *emailPart) []byte {
	switch p.role() {
	case emailEncrypted:
		e.notes = append(e.notes, "Its body is encrypted.")
	case emailFile:
		if p.end > p.start || p.name != "" {
			e.files = append(e.files, p)
		}
	case emailBody:
		text, err := e.body(p)
		e.failure = cmp.Or(e.failure, err)
		return text
	case emailContainer:
		var texts [][]byte
		for _, child := range p.children {
			if text := e.text(child); len(text) > 0 {
				texts = append(texts, text)
			}
		}
		if p.mediaType == "multipart/alternative" && len(texts) > 0 {
			return bestAlternative(texts)
		}
		return bytes.Join(texts, []byte("\n"))
	}
	return nil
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

func (e *email) body(p *emailPart) ([]byte, error) {
	if e.textSize += p.end - p.start; e.textSize > maxEmailText {
		return nil, tooMuchEmailText()
	}
	raw := make([]byte, p.end-p.start)
	if _, err := io.ReadFull(e.content(p), raw); err != nil {
		return nil, err
	}
	var prose []byte
	if p.transferEncoding() == "base64" {
		raw, prose = cutProse(raw)
	}
	raw, _ = io.ReadAll(undoTransfer(bytes.NewReader(raw), p.transferEncoding())) // Any bytes can be decoded.
	raw, label := append(raw, prose...), p.params["charset"]
	if p.mediaType == "text/html" {
		return htmlToMarkdown(e.ctx, decodeHTML(raw, label))
	}
	if !isStated(label) && !utf8.Valid(raw) && !looksWestern(raw) {
		// As a file, its encoding is inferred and the person is told.
		delete(p.params, "charset")
		e.files = append(e.files, p)
		return nil, nil
	}
	text := []byte(strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(decodeCharset(raw, label))))
	if strings.EqualFold(p.params["format"], "flowed") {
		text = unflow(text, strings.EqualFold(p.params["delsp"], "yes"))
	}
	if text = bytes.TrimRight(text, " \t\n"); len(text) == 0 {
		return nil, nil
	}
	return append(bytes.TrimLeft(text, "\n"), '\n'), nil
}
