// Package reading turns an attachment into text that is decoded and masked.
//
// [Read] streams that text to a [Receiver], in bounded memory, and returns what
// else there is to know as a tree of [File] values. Prompts, previews, search and
// tools all read through it.
package reading

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"

	"conch.example/conch.git/internal/bytesize"
	"conch.example/conch.git/internal/charset"
	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/filekind"
	"conch.example/conch.git/pkg/extract"
	"conch.example/conch.git/pkg/picture"
	"conch.example/conch.git/pkg/redact"
	"conch.example/conch.git/pkg/sniff"
	"conch.example/conch.git/pkg/walk"
)

// Input is one attachment, as it was given.
type Input struct {
	Name    string // cleaned
	Claim   string // the type that a browser or a server gave it, if any
	Charset string // the encoding that a server or an email states for it
	// Open gives its bytes. If the result is a regular file, or has ReadAt and
	// Size, it is read in place, and Open may be called again.
	Open func() (io.ReadCloser, error)
	Path string // where it lies on disk, if it does
	// Place picks some of its pages, slides, sheets, lines or files, as after "#".
	Place string

	// Listed says that a program named it. It is served after those that the person did.
	Listed bool
	// Changed holds the lines at which a diff changes it.
	Changed []int64
	// Found says that a folder or an archive held it, and nobody named it. Only
	// its text is wanted; as an archive it is not opened.
	Found bool
	// LeftOut, with Detail, says why it is only counted, and never opened.
	LeftOut walk.Reason
	Detail  string

	// NoRedact leaves its keys and hidden characters in.
	NoRedact bool
	// Credential and Ignored are as in [redact.Filter].
	Credential bool
	Ignored    func(path string) bool

	// Cache, if set, keeps what was extracted from this attachment for next time.
	Cache Cache
}

// A Receiver takes the text of one file. An error that it returns ends the
// reading, and comes back from [Read] as it is.
type Receiver interface {
	// Landmark comes before the line that it is on.
	Landmark(excerpt.Landmark)
	// Text takes the next piece, with the places where it was masked. Both are
	// valid only until it returns.
	Text(p []byte, marks []redact.Mark) error
	// End says that there is no more.
	End() error
}

// Writer is a [Receiver] that wants nothing but the text.
type Writer struct{ W io.Writer }

// Landmark does nothing.
func (Writer) Landmark(excerpt.Landmark) {}

// Text writes p.
func (w Writer) Text(p []byte, _ []redact.Mark) error {
	_, err := w.W.Write(p)
	return err
}

// End does nothing.
func (Writer) End() error { return nil }

// Options says how to read.
type Options struct {
	// Receive is called before the first text of each file that has any. The
	// file's Name, Type, Found, Member and Extracted are set by then.
	Receive func(*File) Receiver
	// Encoding is that of text which is not UTF-8. If empty, it is guessed.
	Encoding string
	// Members holds the rules for an archive's members.
	Members walk.Options
	// Readable asks for a web page as Markdown, in place of its source.
	Readable bool
	// Glance says that only the start is wanted. A document whose extraction is not
	// kept yet is then read no further, and is not kept.
	Glance bool
	// Cells asks for a workbook's rows in place of their text; see [RowReceiver].
	Cells bool
	// OCR names the languages in which scans and named pictures are read, if
	// tesseract is installed. If it is empty, they are not read.
	OCR string
	// Hold keeps the bytes of a picture, a document or a recording that can be
	// opened only once, so that [File.Open] is set for it too.
	Hold bool

	// Progress is told how far a long piece of work has come; total may be 0.
	Progress func(name string, done, total int64)
	// Notice gets a sentence for the person about the run.
	Notice func(sentence string)
}

// The reasons for leaving out a found file, beside those of package walk.
const (
	NoText walk.Reason = "without text"
	Packed walk.Reason = "packed or compressed" // It is opened only if it is named.
)

// File is an attachment, or a file inside one.
type File struct {
	Name, Type string
	Size       int64 // in bytes, if known
	Found      bool
	Member     bool // it is one of the files inside the input
	Unpacked   bool // it stands for the input, which was this one file compressed
	LeftOut    walk.Reason
	Detail     string
	Archive    bool    // its text is a listing of its files
	Files      []*File // those inside it
	// Open gives its own bytes again, and is nil if they are gone.
	Open func() (io.ReadCloser, error)

	// Text is what [Options.Receive] returned, or nil if it gives no text.
	Text Receiver
	// Again gives the same text once more. It is set for a file that is text
	// itself and can be opened again.
	Again     func(context.Context, Receiver) error
	Picked    string // the place that the text is held to
	Extracted bool
	Encoding  string // what the text was decoded from, if not UTF-8
	Guessed   bool   // the encoding is a guess
	Broken    int64  // runs of bytes that were no text, and were replaced

	Picture bool      // it is a picture
	Pages   int       // of a PDF
	Scans   []*Figure // the pages that have no text
	// Figures are the pictures in it, but for icons and repeats. A picture that is
	// attached to a document is its own one figure.
	Figures []*Figure
	// OCR says that text was read from the picture, or from the pages in Recognized.
	OCR        bool
	Recognized []*Figure

	// Opaque says that it is nothing that Conch reads, though a program may.
	Opaque bool
	// Problem says in a plain sentence why it can't be read, or not to its end.
	Problem string
	// Lost and HeldBack hold plain sentences about parts that could not be read,
	// and parts that stay out because the person can't see them.
	Lost, HeldBack []string
	// Private says that something in it was masked, held back or left unread, so
	// that its own bytes must not travel.
	Private bool

	outer    *File // that holds it, if one does
	nth      int   // its position among the files in that, from 1
	cache    Cache
	cacheKey string                   // tells it from the other files of its input
	pick     func(extract.Place) bool // by which its figures were counted
}

// All yields the file, and then those inside it at every depth.
func (f *File) All() iter.Seq[*File] {
	return Tree(f, func(f *File) []*File { return f.Files })
}

// Read reads one input. What is wrong with its content is told in the result.
// The error is one of reading the input, of its Place, of the context or of a receiver.
func Read(ctx context.Context, in Input, opt Options) (*File, error) {
	return reader{ctx, opt}.input(in, nesting{})
}

type reader struct {
	ctx context.Context
	opt Options
}

// nesting says where an input lies.
type nesting struct {
	depth     int
	embedded  int // how many of the files around it are neither mail nor archives
	inArchive bool
	alone     bool   // it is all that the input holds
	size      int64  // as stated by what holds it
	key       string // its position in each file around it
}

const (
	// maxDepth bounds emails that are attached to emails.
	maxDepth = 8
	// maxEmbedded bounds documents that are embedded in documents.
	maxEmbedded = 1
	// maxHeld bounds a picture, or a document that is not a file on disk.
	maxHeld = 100 << 20

	noText = "It holds no text."
	empty  = "It is empty: the file has 0 bytes."
)

func (r reader) input(in Input, at nesting) (*File, error) {
	if !in.NoRedact {
		in.Name, _ = redact.String(in.Name)
	}
	f := &File{
		Name: in.Name, Size: at.size, Found: in.Found, Member: at.depth > 0 && !at.alone, Unpacked: at.alone, LeftOut: in.LeftOut, Detail: in.Detail,
		Private: in.LeftOut != "" || in.Place != "", cache: in.Cache, cacheKey: at.key,
	}
	if in.LeftOut != "" {
		return f, nil
	}
	src, err := open(in)
	if err != nil {
		return f, f.finish(err)
	}
	defer src.close()
	if src.at != nil {
		f.Size, f.Open = src.at.Size(), in.Open
	}
	head := src.buffered()
	info, textual := sniff.Head(head, in.Name, in.Claim)
	documentType, isArchive := extract.Identify(extract.Document{Name: in.Name, Type: info.Type, Data: bytes.NewReader(head), Size: int64(len(head))})
	f.Type = cmp.Or(documentType, info.Type)
	switch {
	case len(head) == 0 && filekind.IsDocument(in.Name):
		f.Type, f.Problem = "", empty
	case len(head) > 0 && documentType != "" && (!IsWebPage(info.Type) || r.opt.Readable):
		f.Archive = isArchive
		return r.document(in, src, f, at)
	case textual, charset.IsWide(r.opt.Encoding) && info.Family == sniff.Other:
		err = r.text(&in, src, f, cmp.Or(r.opt.Encoding, charset.Stated(in.Charset)))
	case in.Place != "":
		err = &PlaceError{in.Name, in.Place, "it has no pages or lines"}
	case in.Found && at.inArchive && picture.Reads(info.Type):
		f.Figures = []*Figure{{Name: f.Name, facts: examine(head, fmt.Sprint(f.Size))}} // The archive takes it over.
	case picture.Reads(info.Type) && !f.Member && r.ocrLanguage(in) != "":
		f.Picture = true
		err = r.recognize(in, src, f)
	default:
		f.Picture = picture.Reads(info.Type) && !in.Found
		f.Opaque = !f.Picture
		if f.Picture && f.Member {
			f.addOwnFigure(head)
		}
		err = r.hold(src, f, info)
	}
	return f, f.finish(err)
}

// IsWebPage reports whether a type is one that [Options.Readable] turns into Markdown.
func IsWebPage(mimeType string) bool {
	return mimeType == "text/html" || mimeType == "application/xhtml+xml"
}

// hold keeps the bytes of a picture or a recording that can't be opened again.
func (r reader) hold(src *source, f *File, info sniff.Info) error {
	recording := !f.Member && !f.Found && (info.Family == sniff.Audio || info.Family == sniff.Video)
	if f.Open != nil || !r.opt.Hold || !f.Picture && !recording {
		return nil
	}
	data, err := src.all(f.Size)
	if err == nil {
		f.Size, f.Open = int64(len(data)), OpenBytes(data)
	}
	return err
}

// finish takes the error that ended a file's reading, and returns it unless it
// is the file's own fault.
func (f *File) finish(err error) error {
	_, unreadable := errors.AsType[*fs.PathError](err)
	switch reason := reasonOf(err); {
	case reason != "":
		f.Problem = reason
	case unreadable && f.Found && !errors.Is(err, errSpool):
		f.Text, f.LeftOut, f.Detail = nil, walk.Unreadable, errors.Unwrap(err).Error()
	case err != nil:
		return err
	}
	for _, inner := range f.Files {
		f.Private = f.Private || inner.Private || inner.Opaque
	}
	broken := f.Problem != "" && f.Problem != noText && f.Problem != empty
	f.Private = f.Private || broken
	switch {
	case f.Text != nil || f.LeftOut != "" || !f.Found:
	case broken:
		f.LeftOut, f.Detail = walk.Unreadable, f.Problem
	default:
		f.LeftOut = NoText
	}
	return nil
}

// reasonOf returns the plain sentence of an error that is about content.
func reasonOf(err error) string {
	if e, ok := errors.AsType[*extract.Error](err); ok {
		return e.Reason
	}
	if e, ok := errors.AsType[*picture.Error](err); ok {
		return e.Reason
	}
	if errors.Is(err, errTooLarge) {
		return fmt.Sprintf("It is over %s, the limit for a picture, or for a document that is piped or packed in another.", bytesize.String(maxHeld))
	}
	return ""
}
