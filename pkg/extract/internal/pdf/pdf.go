// Package pdf reads a PDF: package pdfium gives what each page draws, and package
// layout makes blocks of it.
package pdf

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/layout"
	"conch.example/conch.git/pkg/extract/internal/pdfium"
)

const maxPages = 50_000

type reader struct {
	b      *doc.Builder
	file   *pdfium.File
	layout *layout.Document

	numbers []int // of the pages that were picked
	done    int
	hasText bool
	failed  failedPages
}

// Read is the [doc.Reader] for PDFs.
func Read(b *doc.Builder, f doc.File) error {
	if f.Size == 0 {
		return doc.Damaged(io.ErrUnexpectedEOF)
	}
	if f.Size > math.MaxInt32 {
		return doc.PastLimit("It is larger than 2 GB")
	}
	file, err := pdfium.Open(b.Context(), f.Data, f.Size, b.Options.Notice)
	if err != nil {
		return explain(err, "Opening it")
	}
	defer file.Release()
	if file.PageCount > maxPages {
		return doc.PastLimit("It has more than 50,000 pages")
	}
	b.Options.Total(doc.Pages, file.PageCount)
	r := &reader{b: b, file: file, layout: layout.NewDocument(file.Makers, file.Bookmarks), failed: failedPages{}}
	for n := 1; n <= file.PageCount; n++ {
		if b.Options.Pick(doc.Place{Unit: doc.Pages, Number: n}) {
			r.numbers = append(r.numbers, n)
		}
	}
	if b.Options.Draw {
		for _, n := range r.numbers {
			b.Scan(n, false, r.draw(n))
		}
		return nil
	}

	r.attach(file.Embedded)
	err = r.readPages()
	if err == nil && file.Repaired && !hasEnd(f) {
		return doc.Damaged(io.ErrUnexpectedEOF)
	}
	return err
}

func (r *reader) readPages() error {
	if r.file.XFA {
		r.b.Note(doc.Lost, "It has an XFA form, whose fields were not read.")
	}
	scans := &scanQueue{file: r.file, language: r.b.Options.OCR, yield: r.page}
	scans.ctx, scans.cancel = context.WithCancel(r.b.Context())
	defer scans.stop()
	err := r.file.Pages(r.b.Context(), r.numbers, scans.add)
	if err == nil || errors.Is(err, pdfium.TooSlow) {
		err = cmp.Or(scans.flush(0), err)
	}
	if err == nil && !r.hasText && len(r.failed[pdfium.Damaged]) == r.file.PageCount {
		return doc.Damaged(pdfium.Damaged)
	}
	r.failed.tell(r.b)
	scans.tell(r.b)
	if errors.Is(err, pdfium.TooSlow) {
		reason := fmt.Sprintf("Its pages take too much work, so those from page %d on were not read.", r.numbers[r.done])
		return &doc.Error{Reason: reason, MayPass: true, Err: err}
	}
	return err
}

func (r *reader) page(page pdfium.Page, recognized bool) error {
	b := r.b
	if failure, ok := errors.AsType[pdfium.Failure](page.Err); ok {
		r.failed[failure] = append(r.failed[failure], page.Number)
	} else if page.Err != nil {
		return page.Err
	}
	if page.Hidden {
		b.Unshown()
	}
	blocks, hasFigure := r.layout.Read(page.Page)
	for i, line := range page.Annotations {
		blocks = append(blocks, doc.Block{Text: doc.Plain(printable(line)), Tight: i > 0})
	}
	// The caller must know where the text comes from before it masks that.
	if recognized {
		b.Scan(page.Number, true, r.draw(page.Number))
	}
	b.Page(page.Number)
	b.Add(blocks...)
	r.hasText = r.hasText || len(blocks) > 0
	switch {
	case recognized:
	case page.Picture:
		b.Scan(page.Number, false, r.draw(page.Number))
	case hasFigure && len(blocks) > 0:
		b.Add(doc.Block{Text: doc.Picture{Open: r.draw(page.Number), Unmarked: true}.Text(), Tight: true})
	}
	r.attach(page.Embedded)
	r.done++
	b.Options.Progress(r.done, len(r.numbers))
	return b.Err()
}

// printable gives the text of a field or a comment with plain line ends.
func printable(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimSpace(text))
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

func (r *reader) draw(number int) doc.Opener {
	return func() (io.Reader, error) {
		picture, err := r.file.Render(r.b.Context(), number)
		return bytes.NewReader(picture), explain(err, fmt.Sprintf("Drawing page %d", number))
	}
}

// attach passes on embedded files, which come after Read has returned.
func (r *reader) attach(files []pdfium.Embedded) {
	for _, file := range files {
		// The caller may leave one out, or find no text in it.
		r.b.Unshown()
		r.b.Attach(doc.Inner{Name: printable(file.Name), Size: -1, Open: func() (io.Reader, error) {
			// It may be a PDF itself, which then needs the worker.
			defer r.file.Release()
			data, err := r.file.ReadEmbedded(r.b.Context(), file)
			return r.b.Unpack(bytes.NewReader(data)), explain(err, "Unpacking it")
		}})
	}
}

// hasEnd tells a file that was written sloppily from one that was cut short,
// whose missing pages would pass for blank ones.
func hasEnd(f doc.File) bool {
	tail := make([]byte, min(f.Size, 4096))
	n, _ := f.Data.ReadAt(tail, f.Size-int64(len(tail)))
	return bytes.Contains(tail[:n], []byte("%%EOF"))
}
