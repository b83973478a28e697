package pdfium

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	gopdfium "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// engine drives PDFium inside a worker, for one file at a time.
type engine struct {
	lib  gopdfium.Pdfium
	heap *wasmHeap
	link *parentLink

	file *remoteFile
	size int64
	doc  references.FPDF_DOCUMENT
	form references.FPDF_FORMHANDLE // empty if the file has no form
	// ownHyphens says that a hyphen at a line's end belongs to its word.
	ownHyphens bool
}

// must is for calls that fail only when PDFium itself has trapped, after which
// its memory can't be trusted. answer recovers, and the worker ends.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func (e *engine) answer(request message) (reply message) {
	defer func() {
		p := recover()
		// PDFium also meets a failed allocation by leaving things out.
		if e.heap.exhausted || len(reply.body) > maxBody {
			reply = message{verb: crashed, a: int64(TooLarge)}
		} else if p != nil {
			reply = message{verb: crashed, a: int64(Damaged), body: fmt.Append(nil, p)}
		}
	}()
	if request.verb == openFile {
		e.heap.limit = uint64(request.b)
		return e.open(request.a)
	}
	// PDFium keeps all that it has read, a scan's pictures too, until the file is closed.
	if e.file.fetched > 16<<20 {
		e.close()
		if reply := e.open(e.size); reply.verb != opened {
			return message{verb: crashed, a: reply.a}
		}
		e.file.fetched = 0
	}
	loaded, err := e.lib.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: e.doc, Index: int(request.a) - 1})
	if errors.Is(err, pdferrors.ErrPage) {
		return message{verb: refused, a: int64(Damaged)}
	}
	page := requests.Page{ByReference: &must(loaded, err).Page}
	if request.verb == renderPage {
		reply = message{verb: rendered, body: encode(e.render(page, renderSide))}
	} else {
		reply = e.read(page)
	}
	must(e.lib.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page}))
	return reply
}

func (e *engine) open(size int64) message {
	e.file, e.size = &remoteFile{link: e.link}, size
	doc, err := e.lib.OpenDocument(&requests.OpenDocument{FileReader: io.NewSectionReader(e.file, 0, size), FileReaderSize: size})
	switch {
	case errors.Is(err, pdferrors.ErrPassword):
		return message{verb: refused, a: int64(Locked)}
	case errors.Is(err, pdferrors.ErrSecurity):
		return message{verb: refused, a: int64(Protected)}
	case errors.Is(err, pdferrors.ErrFormat), errors.Is(err, pdferrors.ErrFile):
		return message{verb: refused, a: int64(Damaged)}
	}
	e.doc = must(doc, err).Document
	e.openForm()
	e.ownHyphens = e.fromWordProcessor()
	reply := message{
		verb: opened,
		a:    int64(must(e.lib.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: e.doc})).PageCount),
		b:    int64(must(e.lib.FPDFDoc_GetAttachmentCount(&requests.FPDFDoc_GetAttachmentCount{Document: e.doc})).AttachmentCount),
	}
	table := must(e.lib.FPDF_DocumentHasValidCrossReferenceTable(&requests.FPDF_DocumentHasValidCrossReferenceTable{Document: e.doc}))
	if !table.DocumentHasValidCrossReferenceTable {
		reply.body = []byte("repaired")
	}
	return reply
}

func (e *engine) close() {
	if e.form != "" {
		must(e.lib.FPDFDOC_ExitFormFillEnvironment(&requests.FPDFDOC_ExitFormFillEnvironment{FormHandle: e.form}))
	}
	if e.doc != "" {
		must(e.lib.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: e.doc}))
	}
	e.doc, e.form = "", ""
}

// stampLength is the most text that a scanner adds to a page: its name, a date
// or a page number.
const stampLength = 40

func (e *engine) read(page requests.Page) message {
	raw, garbled := e.pageText(page)
	if e.ownHyphens {
		raw = strings.NewReplacer("\x02", "-", "\ufffe", "-").Replace(raw)
	}
	text := tidy(raw)
	reply := message{verb: pageRead}
	if garbled || utf8.RuneCount(text) <= stampLength && e.isPicture(page, len(text) > 0) {
		reply.a = 1
	}
	if lines := e.annotations(page); len(lines) > 0 {
		if len(text) > 0 {
			text = append(text, '\n')
		}
		text = append(text, tidy(strings.Join(lines, "\n"))...)
	}
	reply.body = text
	return reply
}

// isPicture reports whether a page with little or no text shows something else.
func (e *engine) isPicture(page requests.Page, stamped bool) bool {
	const fewObjects = 16
	objects := must(e.lib.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})).Count
	width, height := e.pageSize(page)
	for i := range min(objects, fewObjects) {
		object := must(e.lib.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})).PageObject
		if must(e.lib.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})).Type != enums.FPDF_PAGEOBJ_IMAGE {
			continue
		}
		box := must(e.lib.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object}))
		if !stamped || float64((box.Right-box.Left)*(box.Top-box.Bottom)) > 0.6*width*height {
			return true
		}
	}
	if stamped || objects > fewObjects {
		return !stamped
	}
	if objects == 0 && must(e.lib.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})).Count == 0 {
		return false
	}
	// Word processors and browsers paint a blank page's background.
	pix := e.render(page, 200).Pix
	return !bytes.Equal(pix[4:], pix[:len(pix)-4])
}

func (e *engine) pageSize(page requests.Page) (width, height float64) {
	size := must(e.lib.GetPageSize(&requests.GetPageSize{Page: page}))
	return max(size.Width, 1), max(size.Height, 1)
}

// renderSide is an A4 page's height at 150 dpi, near enough.
const renderSide = 1760

// render draws the page on white, with side pixels along its longer side. A
// till receipt or the like gets more, and the same area.
func (e *engine) render(page requests.Page, side float64) *image.RGBA {
	w, h := e.pageSize(page)
	scale := side / max(w, h)
	if max(w, h) > 2*min(w, h) {
		scale = min(side/math.Sqrt(2*w*h), 8*scale)
	}
	width, height := max(int(w*scale), 1), max(int(h*scale), 1)
	const flags = enums.FPDF_RENDER_FLAG_ANNOT | enums.FPDF_RENDER_FLAG_REVERSE_BYTE_ORDER | enums.FPDF_RENDER_FLAG_RENDER_LIMITEDIMAGECACHE

	bitmap := must(e.lib.FPDFBitmap_Create(&requests.FPDFBitmap_Create{Width: width, Height: height})).Bitmap
	must(e.lib.FPDFBitmap_FillRect(&requests.FPDFBitmap_FillRect{Bitmap: bitmap, Width: width, Height: height, Color: 0xffffffff}))
	must(e.lib.FPDF_RenderPageBitmap(&requests.FPDF_RenderPageBitmap{Bitmap: bitmap, Page: page, SizeX: width, SizeY: height, Flags: flags}))
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	copy(img.Pix, must(e.lib.FPDFBitmap_GetBuffer(&requests.FPDFBitmap_GetBuffer{Bitmap: bitmap})).Buffer)
	must(e.lib.FPDFBitmap_Destroy(&requests.FPDFBitmap_Destroy{Bitmap: bitmap}))
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255
	}
	return img
}

// encode gives a PNG of a drawing, where most pixels repeat their neighbour,
// and a JPEG of a scan or a photo.
func encode(img *image.RGBA) []byte {
	changes := 0
	for p := img.Pix; len(p) >= 8; p = p[4:] {
		if [4]byte(p) != [4]byte(p[4:]) {
			changes++
		}
	}
	var buf bytes.Buffer
	if changes < len(img.Pix)/4/20 {
		must(0, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&buf, img))
	} else {
		must(0, jpeg.Encode(&buf, img, &jpeg.Options{Quality: 85}))
	}
	return buf.Bytes()
}
