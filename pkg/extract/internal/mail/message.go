package mail

import (
	"bytes"
	"cmp"
	"io"
	"net/url"
	"strings"

	"conch.example/conch.git/internal/charset"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/web"
)

const maxText = 32 << 20

// A message is one whose parts have been found, and are read where they lie.
type message struct {
	b        *doc.Builder
	data     *io.SectionReader
	root     *part
	pictures map[string]*part // and style sheets, by the addresses that a page may give them
	files    []*part
	textSize int64
	unclosed bool
	// inMailbox says that lines which start with "From " were escaped.
	inMailbox bool
	// failure is the first. What is around it is still read.
	failure error
}

// Read reads a message, or a web page that was saved as one.
func Read(b *doc.Builder, f doc.File) error { return read(b, f.Stream()) }

func read(b *doc.Builder, data *io.SectionReader) error {
	m, err := open(b, data)
	if err != nil {
		return err
	}
	m.addHeader()
	return m.addBody("")
}

// AddBody is like Read, without the header.
func AddBody(b *doc.Builder, data []byte) error {
	m, err := open(b, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	if err != nil {
		return err
	}
	return m.addBody("")
}

func open(b *doc.Builder, data *io.SectionReader) (*message, error) {
	head := make([]byte, 256)
	n, _ := data.ReadAt(head, 0) // The scanner meets the same error.
	if bytes.HasPrefix(head, []byte("\ufeff")) {
		data = io.NewSectionReader(data, 3, data.Size()-3)
	} else if wide, _ := charset.Wide(head[:n]); wide != "" {
		if data.Size() > 2*maxText {
			return nil, tooMuchText()
		}
		raw, err := io.ReadAll(data)
		if err != nil {
			return nil, err
		}
		text := b.Decode(raw, "")
		data = io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))
	}
	s := &scanner{b: b, data: data, window: make([]byte, 0, min(windowSize, data.Size()))}
	m := &message{b: b, data: data, root: s.readMessage(), pictures: map[string]*part{}, failure: s.err}
	if s.isCut {
		m.failure = cmp.Or(s.err, io.ErrUnexpectedEOF)
	}
	m.unclosed = s.unclosed && !s.isCut
	m.findPictures(m.root)
	return m, nil
}

func tooMuchText() error { return doc.PastLimit("Its text is larger than %d MB", maxText>>20) }

func (m *message) addHeader() {
	AddHeader(m.b, func(field string) (values []string) {
		for _, value := range m.root.header[strings.ToLower(field)] {
			values = append(values, decodeWords(m.b, value, m.root.params["charset"]))
		}
		return values
	})
}

// addBody writes the text, and attaches the files with folder before their names.
func (m *message) addBody(folder string) error {
	m.b.Add(m.text(m.root)...)
	if m.unclosed {
		m.b.NoteOnce(doc.Lost, "Its last part is not closed, so its end may be missing.")
	}
	for _, p := range m.files {
		if !p.inText {
			m.b.Attach(doc.Inner{Name: folder + p.fileName(), Size: -1, Charset: p.params["charset"], Open: m.opener(p)})
		}
	}
	return m.failure
}

func (m *message) opener(p *part) doc.Opener {
	cut, start, size, encoding, data := p.cut, p.start, p.end-p.start, p.transferEncoding(), m.data
	return func() (io.Reader, error) {
		if cut {
			return nil, io.ErrUnexpectedEOF
		}
		return undoTransfer(io.NewSectionReader(data, start, size), encoding), nil
	}
}

func (m *message) findPictures(p *part) {
	for _, child := range p.children {
		m.findPictures(child)
	}
	isStyleSheet := p.mediaType == "text/css" && !p.cut
	if (strings.HasPrefix(p.mediaType, "image/") || isStyleSheet) && !p.attached {
		m.pictures["cid:"+strings.Trim(p.field("content-id"), "<>")] = p
		m.pictures[p.field("content-location")] = p
	}
}

// picture finds the part that a page shows at an address.
func (m *message) picture(page *part, address string) doc.Picture {
	p := m.pictures[address]
	if base, err := url.Parse(page.field("content-location")); p == nil && err == nil {
		if full, err := base.Parse(address); err == nil {
			p = m.pictures[full.String()]
		}
	}
	if p == nil || address == "" {
		return doc.Picture{}
	}
	p.inText = true
	return doc.Picture{Name: p.fileName(), Open: m.opener(p)}
}

// text gives what a reader of the part sees, and lists the files in it.
func (m *message) text(p *part) doc.Blocks {
	switch p.role() {
	case encrypted:
		m.b.NoteOnce(doc.Lost, "Its body is encrypted.")
	case resource:
		m.b.Unshown()
	case file:
		if p.end > p.start || p.name != "" {
			m.files = append(m.files, p)
		}
	case body:
		blocks, err := m.body(p)
		m.failure = cmp.Or(m.failure, err)
		return blocks
	case container:
		var all, first, last doc.Blocks
		for _, child := range p.children {
			blocks := m.text(child)
			all = append(all, blocks...)
			if len(first) == 0 {
				first = blocks
			} else if len(blocks) > 0 {
				last = blocks
			}
		}
		if p.mediaType == "multipart/alternative" && len(last) > 0 {
			return BestBody(m.b, first, last)
		}
		return all
	}
	return nil
}

func (m *message) body(p *part) (doc.Blocks, error) {
	m.textSize += p.end - p.start
	if m.textSize > maxText {
		return nil, tooMuchText()
	}
	raw := make([]byte, p.end-p.start)
	if _, err := io.ReadFull(io.NewSectionReader(m.data, p.start, p.end-p.start), raw); err != nil {
		return nil, err
	}
	if m.inMailbox && bytes.Contains(raw, []byte(">From ")) {
		raw = bytes.ReplaceAll(append([]byte("\n"), raw...), []byte("\n>From "), []byte("\nFrom "))[1:]
	}
	if encoding := p.transferEncoding(); encoding != "" {
		var prose []byte
		if encoding == "base64" {
			raw, prose = cutProse(raw)
		}
		raw, _ = io.ReadAll(undoTransfer(bytes.NewReader(raw), encoding)) // Any bytes can be decoded.
		raw = append(raw, prose...)
	}
	if p.mediaType == "text/html" {
		find := func(address string) doc.Picture { return m.picture(p, address) }
		isSavedPage := p.field("content-location") != ""
		return capturePage(m.b, web.Page{Source: raw, Charset: p.params["charset"], IsMail: !isSavedPage, Picture: find})
	}
	text := m.b.Decode(raw, p.params["charset"])
	if strings.EqualFold(p.params["format"], "flowed") {
		text = unflow([]byte(unixLines(string(text))), strings.EqualFold(p.params["delsp"], "yes"))
	}
	return PlainBody(string(text)), nil
}
