package pdfium

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"conch.example/conch.git/pkg/extract/internal/layout"
)

// PDFium's subtypes of annotation, and the flag of one that is not shown.
const (
	annotLink   = 2
	annotPopup  = 16
	annotFile   = 17
	annotWidget = 20

	annotHidden = 2
)

// readAnnotations notes the filled-in fields, comments, links and pinned files, which
// are not part of a page's text.
func (e *engine) readAnnotations(page int) {
	for i := range e.call("FPDFPage_GetAnnotCount", page) {
		// The list may hold a null.
		if annotation := e.call("FPDFPage_GetAnnot", page, i); annotation != 0 {
			e.readAnnotation(annotation, i)
			e.call("FPDFPage_CloseAnnot", annotation)
		}
	}
}

func (e *engine) readAnnotation(annotation, index int) {
	p := &e.page
	var line string
	switch e.call("FPDFAnnot_GetSubtype", annotation) {
	case annotPopup:
	case annotLink:
		e.readLink(annotation)
	case annotWidget:
		line = e.field(annotation)
	case annotFile:
		name := e.text("FPDFAttachment_GetName", e.call("FPDFAnnot_GetFileAttachment", annotation))
		p.Embedded = append(p.Embedded, Embedded{Name: name, Page: p.Number, Index: index})
		fallthrough
	default:
		if comment := e.entry(annotation, "Contents"); strings.TrimSpace(comment) != "" {
			line = "[Comment] " + comment
		}
	}
	// A field with several widgets gives the same line for each.
	recent := p.Annotations[max(0, len(p.Annotations)-16):]
	switch {
	case line == "", slices.Contains(recent, line):
	case e.call("FPDFAnnot_GetFlags", annotation)&annotHidden != 0:
		p.Hidden = true
	default:
		p.Annotations = append(p.Annotations, line)
	}
}

// readLink notes a link that leads out of the file.
func (e *engine) readLink(annotation int) {
	const actionURI, longest = 3, 2000
	action := e.call("FPDFLink_GetAction", e.call("FPDFAnnot_GetLink", annotation))
	if e.call("FPDFAction_GetType", action) != actionURI {
		return
	}
	address := strings.Trim(string(e.bytes("FPDFAction_GetURIPath", e.doc, action)), "\x00 \r\n")
	if address == "" || len(address) > longest || strings.ContainsFunc(address, unicode.IsControl) || !e.ok("FPDFAnnot_GetRect", annotation, e.out) {
		return
	}
	// Its corners come in any order.
	r := e.outRect()
	e.page.Links = append(e.page.Links, layout.Link{Box: boxAround(point{r.Left, r.Top}, point{r.Right, r.Bottom}), Address: address})
}

// field gives a widget's label and value, or "" if it is not filled in.
func (e *engine) field(widget int) string {
	// A page that was cut from its form keeps its widgets' own entries.
	value := cmp.Or(e.text("FPDFAnnot_GetFormFieldValue", e.form, widget), e.entry(widget, "V"))
	if strings.TrimSpace(value) == "" || value == "Off" {
		return ""
	}
	// TU is the label for people.
	name := cmp.Or(e.entry(widget, "TU"), e.text("FPDFAnnot_GetFormFieldName", e.form, widget), e.entry(widget, "T"))
	return "[Form field] " + strings.TrimRight(name, ": ") + ": " + value
}

func (e *engine) entry(annotation int, key string) string {
	return e.text("FPDFAnnot_GetStringValue", annotation, e.key(key))
}
