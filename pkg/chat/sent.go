package chat

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/internal/table"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/prompt"
)

// sent is what a model got of one attachment in one turn.
type sent struct {
	Text     blob     `json:"text"` // its tags and bodies
	Chars    int64    `json:"chars"`
	Tokens   int64    `json:"tokens,omitempty"` // estimated
	Body     bool     `json:"body,omitempty"`
	Several  bool     `json:"several,omitempty"` // it is made of several inputs
	Pictures []*blob  `json:"pictures,omitempty"`
	PDFs     []*blob  `json:"pdfs,omitempty"`
	Media    []*blob  `json:"media,omitempty"`
	Files    []placed `json:"files,omitempty"`
	// OnDisk lists the files of an attachment that was saved as sent, in JSON.
	OnDisk *blob `json:"onDisk,omitempty"`
	// Masking says what a stored file's own name doesn't about how to mask it.
	Masking masking `json:"masking,omitzero"`
	// More says that some of its text was not sent. Spans then has what was, by file.
	More  bool                      `json:"more,omitempty"`
	Spans map[string][]excerpt.Span `json:"spans,omitempty"`
	// Converted says that the text is not the plain one: OCR gave it, or it is a web page's Markdown.
	Converted bool `json:"converted,omitempty"`
	// Table says that it is, or holds, a table that can be queried.
	Table bool `json:"table,omitempty"`
	// Nested says that there are files inside it, as in an archive or an email.
	Nested bool `json:"nested,omitempty"`
	// Of is set if this is only some passages of an earlier attachment.
	Of *Attachment `json:"of,omitempty"`

	attachment *Attachment

	// These are known only while the message is new.
	fresh    bool // it was composed for this message
	repeated bool // it goes as it did in an earlier one
	inputs   []*input
	bodies   [][]byte // for search
}

// blob is bytes that were sent. They lie in the record itself, in a derived copy
// of the attachment, or in its original.
type blob struct {
	Inline   string `json:"inline,omitempty"`
	Sum      string `json:"sum,omitempty"`
	Original bool   `json:"original,omitempty"`
	Size     int64  `json:"size"`

	Name   string `json:"name,omitempty"`
	Type   string `json:"type,omitempty"`
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
	Pages  int    `json:"pages,omitempty"`

	data []byte // once it is in memory
}

func newBlob(data []byte) *blob { return &blob{Size: int64(len(data)), data: data} }

func sum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data))[:32] }

func (b *blob) key() string { return "sent-" + b.Sum }

// add takes in a part, without the files inside it.
func (s *sent) add(p *prompt.Part, named bool) {
	s.More = s.More || p.Status == prompt.Cut || p.Status == prompt.Omitted
	s.Nested = s.Nested || len(p.Files) > 0
	if !p.InBlock() {
		return
	}
	s.Converted = s.Converted || p.OCR || p.Extracted && reading.IsWebPage(p.Type)
	s.Table = s.Table || table.CanQuery(p.Type, p.Name)
	for _, pic := range p.Pictures {
		s.Pictures = append(s.Pictures, &blob{Name: p.Name, Type: pic.Type, Width: pic.Width, Height: pic.Height, Size: int64(len(pic.Data)), data: pic.Data})
	}
	original := &blob{Name: p.Name, Type: p.Type, Pages: p.Pages, Size: int64(len(p.Original)), data: p.Original}
	switch p.Status {
	case prompt.AsPDF:
		s.PDFs = append(s.PDFs, original)
	case prompt.AsMedia:
		s.Media = append(s.Media, original)
	}
	s.Body = s.Body || p.Chars > 0
	if p.Spans != nil {
		s.Spans[p.Name] = p.Spans
	}
	if named {
		s.bodies = append(s.bodies, []byte(p.Name))
	}
	s.bodies = append(s.bodies, p.Body)
}

func (s *sent) setText(text []byte) {
	cost := share.TextCost(text)
	s.Chars, s.Tokens, s.Text = cost.Chars, cost.Tokens, *newBlob(text)
}

// searchable returns the text that was sent, with its keys masked even if the
// model got them.
func (s *sent) searchable() string {
	text := string(bytes.Join(s.bodies, []byte("\n")))
	if s.attachment.NoRedact {
		return masked(text)
	}
	return text
}

func (s *sent) blobs() []*blob { return slices.Concat([]*blob{&s.Text}, s.Pictures, s.PDFs, s.Media) }

func (s *sent) measure() share.Sent {
	const pageText = 2000 // a guess at the bytes of text on a page of a PDF
	m := share.Sent{Text: share.SizeCost(s.Chars, s.Text.Size), Body: s.Body}
	m.Text.Tokens = cmp.Or(s.Tokens, m.Text.Tokens)
	for _, p := range s.Pictures {
		m.Pictures = append(m.Pictures, share.Picture{Width: p.Width, Height: p.Height, Bytes: p.Size})
		m.Types = append(m.Types, p.Type)
	}
	for _, p := range s.PDFs {
		m.PDF = m.PDF.Add(share.FileCost(p.Size, p.Pages, int64(p.Pages)*pageText))
	}
	for _, file := range s.Media {
		m.Media, m.MediaTypes = m.Media.Add(share.FileCost(file.Size, 0, 0)), append(m.MediaTypes, file.Type)
	}
	return m
}

func appendFiles(files []engines.File, blobs []*blob) []engines.File {
	for _, b := range blobs {
		files = append(files, engines.File{Name: b.Name, Type: b.Type, Data: b.data})
	}
	return files
}
