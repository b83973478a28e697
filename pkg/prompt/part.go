package prompt

import (
	"io"
	"iter"
	"slices"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/tokens"
	"conch.example/conch.git/pkg/fence"
	"conch.example/conch.git/pkg/picture"
	"conch.example/conch.git/pkg/walk"
)

// Status says what became of an attachment.
type Status string

// The statuses. The last two have no tag in the block.
const (
	Whole     Status = "whole"    // nothing in it, or in any file inside it, was lost
	Partial   Status = "partial"  // its text is not cut, but something in it or under it is missing
	Cut       Status = "cut"      // the body is part of its text
	AsPicture Status = "picture"  // it travels beside the block, as pictures
	AsPDF     Status = "pdf"      // it travels beside the block, as a PDF
	AsMedia   Status = "media"    // it travels beside the block, as audio or video
	ByPath    Status = "path"     // the model is told where to open it
	Noted     Status = "note"     // the model is only told of it
	Omitted   Status = "omitted"  // it did not fit, and one note counts all such
	LeftOut   Status = "left-out" // a folder's rules left it out, or it gives no text
)

// Span is the bytes of a text from Start up to End.
type Span = excerpt.Span

// Part is what the model gets of one attachment, and what the person is told.
// Its JSON is the account of it alone, without the content.
type Part struct {
	fence.Tag
	Status Status `json:"status"`
	// Input is the index of the input that it comes from, or -1 for the part that
	// tells of the files that did not fit.
	Input int `json:"-"`
	// Files are those inside it, such as an archive's members.
	Files []*Part `json:"-"`

	Archive   bool  `json:"-"`                // its own text only lists its Files
	Found     bool  `json:"found,omitempty"`  // in a folder or an archive
	Size      int64 `json:"size,omitempty"`   // of the file, in bytes
	Chars     int64 `json:"chars,omitempty"`  // of the body, as it is sent
	Tokens    int64 `json:"tokens,omitempty"` // of the body, if asked for
	TagTokens int64 `json:"-"`
	// Places says what is sent of a text that is cut, as it is spelt after "#".
	Places string `json:"places,omitempty"`
	// Spans are the bytes of its text that are sent.
	Spans []Span `json:"-"`
	// Why says why it was chosen from among files that don't all fit.
	Why string `json:"why,omitempty"`
	// Reason and Detail say why it was left out.
	Reason walk.Reason `json:"reason,omitempty"`
	Detail string      `json:"detail,omitempty"`
	// Warnings are about it, and never about one of its Files.
	Warnings []Warning `json:"warnings,omitempty"`

	// Body is the text before it is escaped. It is nil where there is none, and
	// can be for a long one in a message that has no total: [Part.Write] writes either.
	Body []byte `json:"-"`
	// WriteText writes all of its own text, masked, with no tag, cut or escape. It
	// is set for a text that is sent whole.
	WriteText func(io.Writer) error `json:"-"`
	Pictures  []picture.Picture     `json:"-"`
	// Original holds the file itself, for [AsPDF] and [AsMedia].
	Original []byte `json:"-"`

	writeBody func(io.Writer) error // escaped; nil if it has no body
	text      *text
	spool     *reading.Spool
	chosen    *excerpt.Excerpt // if its body is one
	tiles     int              // of a picture, sent or not
}

// All yields the part, and then the files inside it at every depth.
func (p *Part) All() iter.Seq[*Part] {
	return reading.Tree(p, func(p *Part) []*Part { return p.Files })
}

// InBlock reports whether the part itself has a tag.
func (p *Part) InBlock() bool { return p.Status != Omitted && p.Status != LeftOut }

// Write writes the tags and bodies of the part and of the files inside it. A
// [fence.Writer] makes a block of them.
func (p *Part) Write(w io.Writer) error {
	for q := range p.All() {
		if !q.InBlock() {
			continue
		}
		if err := q.Tag.Write(w, q.writeBody); err != nil {
			return err
		}
	}
	return nil
}

func (p *Part) countTokens() error {
	if !p.InBlock() {
		return nil
	}
	var body, tags tokens.Counter
	var writeBody func(io.Writer) error
	if p.writeBody != nil {
		writeBody = func(io.Writer) error { return p.writeBody(&body) }
	}
	err := p.Tag.Write(&tags, writeBody)
	p.Tokens, p.TagTokens = body.Total(), tags.Total()
	return err
}

// rollUp makes sure that a part is not Whole if it, or a file in it, has lost something.
// What a folder's rules leave out is no loss.
func (p *Part) rollUp() (lost bool) {
	lost = p.Status == Omitted || p.Status == Cut || slices.ContainsFunc(p.Warnings, func(w Warning) bool { return w.Kind.lessens() })
	for _, inner := range p.Files {
		lost = inner.rollUp() || lost
	}
	if lost && p.Status == Whole {
		p.Status = Partial
	}
	return lost
}

// freeText frees the texts of the part and of the files inside it, and so their bodies.
func (p *Part) freeText() {
	for q := range p.All() {
		if q.text == nil {
			continue
		}
		if q.text.tape != nil {
			q.text.tape.Free()
		}
		q.text.dropHeld()
		q.text, q.Body, q.writeBody, q.WriteText = nil, nil, nil, nil
	}
}

// dropContent leaves only the account of the part and of the files inside it.
func (p *Part) dropContent() {
	for q := range p.All() {
		q.Body, q.Pictures, q.Original = nil, nil, nil
		q.writeBody, q.chosen = nil, nil
	}
}
