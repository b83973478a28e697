package prompt

import (
	"io"
	"strings"

	"conch.example/conch.git/pkg/fence"
	"conch.example/conch.git/pkg/picture"
	"conch.example/conch.git/pkg/prepare"
	"conch.example/conch.git/pkg/walk"
)

// Status says what became of an attachment.
type Status string

// The statuses. The last two have no tag in the block.
const (
	Whole     Status = "whole"    // its text is the body
	Cut       Status = "cut"      // part of its text is
	AsPicture Status = "picture"  // it travels beside the block, as pictures
	AsPDF     Status = "pdf"      // it travels beside the block, as a PDF
	ByPath    Status = "path"     // the model is told where to open it
	Noted     Status = "note"     // the model is only told of it
	Omitted   Status = "omitted"  // it did not fit, and one note names all such
	LeftOut   Status = "left-out" // a folder's rules left it out, or it gives no text
)

// Part is what the model gets of one attachment, and what the person is told.
// Its JSON is the account, without the content.
type Part struct {
	fence.Tag
	Status Status `json:"status"`
	// Input is the index of the input that it comes from, or -1 for the note of
	// what did not fit.
	Input  int   `json:"-"`
	Found  bool  `json:"found,omitempty"`  // in a folder or an archive
	Size   int64 `json:"size,omitempty"`   // of the file, in bytes
	Chars  int64 `json:"chars,omitempty"`  // of the body
	Tokens int64 `json:"tokens,omitempty"` // of the body, if asked for
	// Reason and Detail say why it was left out.
	Reason   walk.Reason `json:"reason,omitempty"`
	Detail   string      `json:"detail,omitempty"`
	Warnings []Warning   `json:"warnings,omitempty"`

	// Body is the escaped text, but for a long one with no budget: [Part.Write]
	// writes either.
	Body     []byte            `json:"-"`
	Pictures []picture.Picture `json:"-"`
	Pages    int               `json:"pages,omitempty"` // of a PDF
	PDF      []byte            `json:"-"`

	long      *prepare.Long
	writeLong func(io.Writer) error
}

// InBlock reports whether the part has a tag.
func (p *Part) InBlock() bool { return p.Status != Omitted && p.Status != LeftOut }

// Write writes the part's tag and body, if it has any.
func (p *Part) Write(w io.Writer) error {
	if !p.InBlock() {
		return nil
	}
	tag := make([]byte, 0, 256)
	if p.Status != Whole && p.Status != Cut {
		_, err := w.Write(p.AppendEmpty(tag))
		return err
	}
	_, err := w.Write(p.AppendOpen(tag))
	switch {
	case err != nil:
	case p.writeLong != nil:
		err = p.writeLong(w)
	default:
		_, err = w.Write(p.Body)
	}
	if err == nil {
		_, err = io.WriteString(w, fence.Close)
	}
	return err
}

// Writer writes parts as one block. It writes nothing until a part has a tag.
type Writer struct {
	W     io.Writer
	Count int // the tags written
}

// Add writes the next part.
func (b *Writer) Add(p *Part) error {
	if !p.InBlock() {
		return nil
	}
	if b.Count++; b.Count == 1 {
		if _, err := io.WriteString(b.W, fence.Start); err != nil {
			return err
		}
	}
	return p.Write(b.W)
}

// End closes the block, and writes the person's words after it.
func (b *Writer) End(words string) error {
	end := ""
	if b.Count > 0 {
		end = fence.End
	}
	if words != "" {
		if b.Count > 0 {
			end += "\n"
		}
		end += strings.TrimSuffix(words, "\n") + "\n"
	}
	_, err := io.WriteString(b.W, end)
	return err
}

// Write writes the parts as a block, and then the person's words, if any.
func Write(w io.Writer, parts []*Part, words string) error {
	b := Writer{W: w}
	for _, p := range parts {
		if err := b.Add(p); err != nil {
			return err
		}
	}
	return b.End(words)
}
