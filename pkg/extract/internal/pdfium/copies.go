package pdfium

import (
	"bytes"
	"fmt"
	"io"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// isDamaged reports whether a part of the page that has just been read was lost.
func (e *engine) isDamaged(page, number int) bool {
	// A page's copy holds the fonts and pictures that it shares with the others.
	const largestCopied = 16 << 20
	isEmpty := e.call("FPDFPage_CountObjects", page) == 0
	switch {
	case e.damage.found, isEmpty && e.damage.unreadable:
		return true
	case e.size > largestCopied:
		// This fails only on a page without content, and an empty one has nothing to move.
		return isEmpty && !e.ok("FPDFPage_TransFormWithClip", page, e.out, 0)
	case isEmpty, e.repaired, e.encrypted && !e.isInSoundBatch(number):
		return e.isCopyDamaged(number)
	}
	return false
}

// isCopyDamaged has PDFium save one page as a file. That is not encrypted, and
// lacks each entry whose object could not be found.
func (e *engine) isCopyDamaged(number int) bool {
	saved := e.copyOfPages(number, number)
	// A page that was made blank has no content either, but it has no fonts.
	hasForm := has(saved, "/AP") || has(saved, "/Widget")
	if !has(saved, "/Contents") && (has(saved, "/Font") || has(saved, "/XObject")) && !hasForm {
		return true
	}
	return e.encrypted && e.damage.isIn(saved)
}

// isInSoundBatch tests many pages in one copy, so that their fonts are tested once.
func (e *engine) isInSoundBatch(number int) bool {
	const batchSize = 64
	first := number - (number-1)%batchSize
	if e.batch != first {
		last := min(first+batchSize-1, e.call("FPDF_GetPageCount", e.doc))
		saved := e.copyOfPages(first, last)
		e.batch, e.batchIsSound = first, saved != nil && !e.damage.isIn(saved)
	}
	return e.batchIsSound
}

// isIn reports a damaged stream in a file that PDFium has written.
func (c *damageCheck) isIn(saved []byte) bool {
	for len(saved) > 0 {
		before, rest, _ := bytes.Cut(saved, []byte("stream\r\n"))
		data, after, _ := bytes.Cut(rest, []byte("\r\nendstream"))
		if !c.isSound(before, data) {
			return true
		}
		saved = after
	}
	return false
}

// copyOfPages gives nil if one of them can't be found. It goes through go-pdfium's
// own functions, as only they can save, and they need their own handle to the file.
func (e *engine) copyOfPages(first, last int) []byte {
	if e.original == "" {
		reader := io.NewSectionReader(e.file, 0, e.size)
		e.original = must(e.wrapper.FPDF_LoadCustomDocument(&requests.FPDF_LoadCustomDocument{Reader: reader, Size: e.size})).Document
	}
	target := must(e.wrapper.FPDF_CreateNewDocument(&requests.FPDF_CreateNewDocument{})).Document
	defer e.closeWrapped(target)
	pages := fmt.Sprintf("%d-%d", first, last)
	if _, err := e.wrapper.FPDF_ImportPages(&requests.FPDF_ImportPages{Source: e.original, Destination: target, PageRange: &pages}); err != nil {
		return nil
	}
	return *must(e.wrapper.FPDF_SaveAsCopy(&requests.FPDF_SaveAsCopy{Document: target})).FileBytes
}

func (e *engine) closeWrapped(doc references.FPDF_DOCUMENT) {
	if doc != "" {
		must(e.wrapper.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: doc}))
	}
}

// must panics as a trap in PDFium does, so that the worker reports a crash.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}
