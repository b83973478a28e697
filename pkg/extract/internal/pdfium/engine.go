package pdfium

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/klippa-app/go-pdfium/references"

	"conch.example/conch.git/pkg/extract/internal/layout"
)

// engine drives PDFium inside a worker, for one file at a time.
type engine struct {
	*library
	file   *remoteFile
	size   int64
	damage damageCheck

	access, doc                 int
	form, formInfo              int // 0 if the file has no form
	tagged, repaired, encrypted bool
	// original is a second handle to the file, once a page has been copied.
	original references.FPDF_DOCUMENT
	// batch is the first of the pages that were last tested together.
	batch        int
	batchIsSound bool

	// These keep their room from page to page.
	page        Page
	body        []byte
	textObjects []int
}

// What FPDF_GetLastError and FPDF_GetFormType give.
const (
	errPassword = 4
	errSecurity = 5

	formNone = 0
	formAcro = 1
)

func refuse(f Failure) message { return message{verb: refused, a: int64(f)} }

func (e *engine) answer(request message) (reply message) {
	defer func() {
		p := recover()
		// PDFium also meets a failed allocation by leaving things out.
		if e.heap.exhausted || p == TooLarge || len(reply.body) > maxBody {
			reply = message{verb: crashed, a: int64(TooLarge)}
		} else if p != nil {
			reply = message{verb: crashed, a: int64(Damaged), body: fmt.Append(nil, p)}
		}
	}()
	if request.verb == openFile {
		e.heap.limit = uint64(request.b)
		return e.open(request.a)
	}
	// PDFium keeps all that it has read, a scan's pictures too, until the file is
	// closed. It also keeps a damaged font, whose next page would pass for sound.
	if e.file.fetched > 16<<20 || e.damage.found {
		e.close()
		if reply := e.open(e.size); reply.verb != answered {
			return message{verb: crashed, a: reply.a}
		}
	}
	switch {
	case request.verb == describeFile:
		body, _ := json.Marshal(e.describe()) // Strings and numbers can't fail.
		return message{verb: answered, body: body}
	case request.verb == readEmbedded && request.a == 0:
		return e.readAttachment(e.call("FPDFDoc_GetAttachment", e.doc, int(request.b)))
	}
	e.damage.unreadable = false
	page := e.call("FPDF_LoadPage", e.doc, int(request.a)-1)
	if page == 0 {
		return refuse(Damaged)
	}
	switch request.verb {
	case renderPage:
		reply = message{verb: answered, body: e.render(page)}
	case renderGrey:
		reply = e.renderGrey(page)
	case readEmbedded:
		annotation := e.call("FPDFPage_GetAnnot", page, int(request.b))
		reply = e.readAttachment(e.call("FPDFAnnot_GetFileAttachment", annotation))
		e.call("FPDFPage_CloseAnnot", annotation)
	default:
		e.read(page, int(request.a))
		reply = e.page.pack(e.body[:0])
		e.body = reply.body
	}
	e.call("FPDF_ClosePage", page)
	return reply
}

func (e *engine) open(size int64) message {
	e.file.reset()
	e.size, e.batch = size, 0
	e.damage.file, e.damage.off = e.file, true
	access, _, err := e.files.CreateFileAccessReader(size, io.NewSectionReader(&e.damage, 0, size))
	if err != nil {
		panic(err)
	}
	e.access = int(*access)
	e.doc = e.call("FPDF_LoadCustomDocument", e.access, 0)
	if e.doc == 0 {
		switch e.call("FPDF_GetLastError") {
		case errPassword:
			return refuse(Locked)
		case errSecurity:
			return refuse(Protected)
		}
		return refuse(Damaged)
	}
	// PDFium needs this to resolve a field's inherited name and value.
	if e.call("FPDF_GetFormType", e.doc) != formNone {
		e.formInfo = e.call("FPDF_FORMFILLINFO_Create")
		e.form = e.call("FPDFDOC_InitFormFillEnvironment", e.doc, e.formInfo)
	}
	e.tagged = e.ok("FPDFCatalog_IsTagged", e.doc)
	e.repaired = !e.ok("FPDF_DocumentHasValidCrossReferenceTable", e.doc)
	e.encrypted = e.call("FPDF_GetSecurityHandlerRevision", e.doc) >= 0
	e.file.fetched, e.damage.found, e.damage.off = 0, false, e.encrypted
	return message{verb: answered}
}

// close may be called with no file open, as PDFium's functions accept null.
func (e *engine) close() {
	e.call("FPDFDOC_ExitFormFillEnvironment", e.form)
	e.call("FPDF_CloseDocument", e.doc)
	e.call("free", e.formInfo)
	e.call("free", e.access)
	e.closeWrapped(e.original)
	e.access, e.doc, e.form, e.formInfo, e.original = 0, 0, 0, 0, ""
}

const maxEmbedded = 10_000

func (e *engine) describe() Info {
	info := Info{
		PageCount: e.call("FPDF_GetPageCount", e.doc),
		Repaired:  e.repaired,
		XFA:       e.call("FPDF_GetFormType", e.doc) > formAcro,
		Makers:    e.text("FPDF_GetMetaText", e.doc, e.key("Producer")) + " " + e.text("FPDF_GetMetaText", e.doc, e.key("Creator")),
		Bookmarks: e.bookmarks(),
	}
	for i := range min(e.call("FPDFDoc_GetAttachmentCount", e.doc), maxEmbedded) {
		name := e.text("FPDFAttachment_GetName", e.call("FPDFDoc_GetAttachment", e.doc, i))
		info.Embedded = append(info.Embedded, Embedded{Name: name, Index: i})
	}
	return info
}

// bookmarks goes level by level, so that a huge outline, or one that loops,
// still gives its top.
func (e *engine) bookmarks() map[string]int {
	const most, deepest = 1000, 6
	levels, left := map[string]int{}, most
	parents := []int{0}
	for level := 1; level <= deepest; level++ {
		var found []int
		for _, parent := range parents {
			mark := e.call("FPDFBookmark_GetFirstChild", e.doc, parent)
			for ; mark != 0 && left > 0; left-- {
				if title := e.text("FPDFBookmark_GetTitle", mark); levels[title] == 0 {
					levels[title] = level
				}
				found = append(found, mark)
				mark = e.call("FPDFBookmark_GetNextSibling", e.doc, mark)
			}
		}
		parents = found
	}
	return levels
}

func (e *engine) readAttachment(attachment int) message {
	if !e.ok("FPDFAttachment_GetFile", attachment, 0, 0, e.out) || e.damage.found {
		return refuse(Damaged)
	}
	size := e.int(e.out)
	buf := e.alloc(size + 1)
	e.call("FPDFAttachment_GetFile", attachment, buf, size, e.out)
	body := bytes.Clone(e.heap.buf[buf : buf+size])
	e.call("free", buf)
	return message{verb: answered, body: body}
}

// stampLength is the most text that a scanner adds to a page: its name, a date
// or a page number.
const stampLength = 40

// read fills e.page.
func (e *engine) read(page, number int) {
	p := &e.page
	*p = Page{Page: layout.Page{Number: number, Glyphs: p.Glyphs[:0], Shapes: p.Shapes[:0]}}
	e.call("FPDF_GetPageBoundingBox", page, e.out)
	p.Box = e.outRect()
	e.readShapes(page)
	garbled := e.readGlyphs(page)
	e.readAnnotations(page)
	p.Corrupt = e.isDamaged(page, number)

	isWhole := func(s layout.Shape) bool {
		return s.Kind == layout.Image && (s.Right-s.Left)*(s.Bottom-s.Top) > 0.6*(p.Box.Right-p.Box.Left)*(p.Box.Bottom-p.Box.Top)
	}
	switch {
	case garbled:
		p.Picture = true
	case len(p.Glyphs) > stampLength:
	case len(p.Glyphs) > 0:
		p.Picture = slices.ContainsFunc(p.Shapes, isWhole)
	case slices.ContainsFunc(p.Shapes, func(s layout.Shape) bool { return s.Kind == layout.Image }):
		p.Picture = true
	case e.call("FPDFPage_CountObjects", page) > 0 || e.call("FPDFPage_GetAnnotCount", page) > 0:
		const fewShapes = 16
		p.Picture = len(p.Shapes) > fewShapes || !e.isBlank(page)
	}
}

// outRect reads an FS_RECTF. PDF's y grows up the page, so it is negated.
func (l *library) outRect() layout.Box {
	return layout.Box{Left: l.outFloat(0), Top: -l.outFloat(1), Right: l.outFloat(2), Bottom: -l.outFloat(3)}
}
