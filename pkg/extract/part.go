package extract

import (
	"errors"
	"io"
)

// Document is a file to read.
type Document struct {
	Name string // its cleaned name; a lone .gz member is named after it
	Type string // its MIME type, without parameters, as package sniff gives it
	Data io.ReaderAt
	Size int64
}

// Options connects a reader to the person who waits for it. Each field may be
// left out.
type Options struct {
	// Progress is told how many pages, slides or sheets are done.
	Progress func(done, total int)
	// Notice gets a sentence about the run, such as why it is slow this once.
	Notice func(sentence string)
	// Pages is told the number of pages of a PDF, before its first part.
	Pages func(n int)
}

// Kind says which fields of a [Part] are set.
type Kind int

const (
	// Text is the next piece of the document's text: valid UTF-8 that ends at
	// a line end.
	Text Kind = iota
	// Section starts a stretch of text that gets its own share of the budget,
	// such as a sheet. Text holds its heading.
	Section
	// File is an archive's member or an email's attachment.
	File
	// Page is a page that has no text. Open renders it as a picture.
	Page
	// Note is a plain sentence, in Text, about something that was not read.
	Note
)

// Part is one piece of a document. Its Text and Open are valid only until the
// function that was handed the part returns.
type Part struct {
	Kind Kind
	Text []byte

	// Name is a File's path inside the document, with slashes and not cleaned.
	Name string
	// Size is a File's unpacked size as the document states it, or -1.
	Size int64
	// Charset is the encoding that an email states for a File, if any.
	Charset string
	// Number is a Page's number, from 1.
	Number int
	// Open gives the bytes of a File or a Page, and costs nothing unless it is
	// called. It is nil for a member that is a link or a device.
	Open func() (io.Reader, error)
}

// ErrEnough is returned for a Text part to say that no more text of the current
// section is wanted. The reader goes on with the next Section or File, if the
// format has any, and does not count it as a failure.
var ErrEnough = errors.New("enough text")

// Error says why a document can't be read, or can't be read to its end. The
// parts before it are good.
type Error struct {
	// Reason is a plain sentence for the person and the model alike, such as
	// "It needs a password."
	Reason string
	Err    error
}

func (e *Error) Error() string { return e.Reason }
func (e *Error) Unwrap() error { return e.Err }
