// Package pdfium reads PDF files with PDFium, compiled to WebAssembly. [Open]
// gives a [File], whose Pages method streams what each page draws.
//
// PDFium runs in worker processes, so that each page's processor time can be
// measured and its memory given back. A worker is the running program itself,
// taken over by this package's init function. It has no access to files but the
// blocks that its parent hands it, and it ends when its parent does.
package pdfium

import (
	"context"
	"encoding/json"
	"image"
	"io"
	"time"
)

const (
	// MemoryLimit is the most that PDFium may use in one worker.
	MemoryLimit = 160 << 20
	// WorkLimit is the most processor time that a file may take to open, or a
	// page to be read or drawn.
	WorkLimit = 5 * time.Second
)

// Failure is why a file or a page can't be read.
type Failure int

// The failures.
const (
	Damaged   Failure = iota
	Locked            // by a password
	Protected         // by some other scheme
	TooLarge          // for MemoryLimit
	TooSlow           // for WorkLimit
	Killed            // from outside, at each attempt
	NoWorker
)

func (f Failure) Error() string {
	return [...]string{"damaged", "locked", "protected", "too large", "too slow", "killed", "no worker"}[f]
}

// File is an open PDF. It holds one of a few workers until [File.Release], so a
// goroutine must call that before it opens a second file.
type File struct {
	Info

	first *session
	// light ends once the first worker needs the memory that helpers would take.
	light context.Context
}

// Info is what a file says about itself.
type Info struct {
	PageCount int
	// Repaired says that the file's index was unusable, and was rebuilt.
	Repaired bool
	// XFA says that it has a form of that kind, whose data is on no page.
	XFA bool
	// Makers names the programs that made it.
	Makers string
	// Bookmarks has the level of each bookmark's title, from 1.
	Bookmarks map[string]int
	Embedded  []Embedded
}

// Embedded is a file inside a PDF.
type Embedded struct {
	Name string
	// Page is the page that it is pinned to, or 0. Index is its place in that
	// page's annotations, or in the PDF's own list.
	Page, Index int
}

// Open opens a PDF. notice, if not nil, is told when PDFium must be compiled
// first. An error is a [Failure], the context's, or data's own.
func Open(ctx context.Context, data io.ReaderAt, size int64, notice func(string)) (*File, error) {
	f := &File{first: &session{data: data, size: size, memory: MemoryLimit, notice: notice}}
	f.light, f.first.onHeavy = context.WithCancel(context.Background())
	reply, err := f.first.ask(ctx, message{verb: describeFile})
	if err == nil {
		err = json.Unmarshal(reply.body, &f.Info)
	}
	if err != nil {
		f.Release()
		return nil, err
	}
	return f, nil
}

// Release gives the file's worker back. The file can still be used, and must
// then be released again.
func (f *File) Release() { f.first.release() }

// Render draws a page as a PNG or a JPEG, at about 150 dpi. It may be called
// during [File.Pages].
func (f *File) Render(ctx context.Context, number int) ([]byte, error) {
	reply, err := f.first.ask(ctx, message{verb: renderPage, a: int64(number)})
	return reply.body, err
}

// RenderGrey is like [File.Render], at the 300 dpi that OCR wants.
func (f *File) RenderGrey(ctx context.Context, number int) (*image.Gray, error) {
	reply, err := f.first.ask(ctx, message{verb: renderGrey, a: int64(number)})
	width, height := int(reply.a), int(reply.b)
	return &image.Gray{Pix: reply.body, Stride: width, Rect: image.Rect(0, 0, width, height)}, err
}

// ReadEmbedded gives the bytes of a file inside the PDF.
func (f *File) ReadEmbedded(ctx context.Context, file Embedded) ([]byte, error) {
	reply, err := f.first.ask(ctx, message{verb: readEmbedded, a: int64(file.Page), b: int64(file.Index)})
	return reply.body, err
}
