package pdfium

import (
	"cmp"
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// openForm sets up what PDFium needs to resolve a field's inherited name and
// value. The library insists on callbacks for an interface that isn't there.
func (e *engine) openForm() {
	if must(e.lib.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: e.doc})).FormType == enums.FPDF_FORMTYPE_NONE {
		return
	}
	e.form = must(e.lib.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{
		Document: e.doc,
		FormFillInfo: structs.FPDF_FORMFILLINFO{
			FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
			FFI_SetCursor:          func(enums.FXCT) {},
			FFI_SetTimer:           func(int, func(int)) int { return 0 },
			FFI_KillTimer:          func(int) {},
			FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
			FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
			FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return 0 },
			FFI_ExecuteNamedAction: func(string) {},
		},
	})).FormHandle
}

// annotations gives a line for each filled-in field and each comment, which are
// not part of a page's text.
func (e *engine) annotations(page requests.Page) (lines []string) {
	for i := range must(e.lib.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})).Count {
		got, err := e.lib.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		if err != nil {
			continue // The list may hold a null.
		}
		// A field with several widgets gives the same line for each.
		if line := e.describe(got.Annotation); line != "" && !slices.Contains(lines[max(0, len(lines)-16):], line) {
			lines = append(lines, line)
		}
		must(e.lib.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: got.Annotation}))
	}
	return lines
}

func (e *engine) describe(annot references.FPDF_ANNOTATION) string {
	subtype := must(e.lib.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: annot})).Subtype
	if subtype == enums.FPDF_ANNOT_SUBTYPE_LINK || subtype == enums.FPDF_ANNOT_SUBTYPE_POPUP {
		return ""
	}
	if must(e.lib.FPDFAnnot_GetFlags(&requests.FPDFAnnot_GetFlags{Annotation: annot})).Flags&enums.FPDF_ANNOT_FLAG_HIDDEN != 0 {
		return ""
	}
	if subtype == enums.FPDF_ANNOT_SUBTYPE_WIDGET {
		if name, value := e.field(annot); strings.TrimSpace(value) != "" && value != "Off" {
			return "[Form field] " + strings.TrimRight(name, ": ") + ": " + value
		}
		return ""
	}
	if comment := e.entry(annot, "Contents"); strings.TrimSpace(comment) != "" {
		return "[Comment] " + comment
	}
	return ""
}

// field gives a widget's label and value. The library reports a missing string
// as an error.
func (e *engine) field(annot references.FPDF_ANNOTATION) (name, value string) {
	if e.form != "" {
		if got, err := e.lib.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: e.form, Annotation: annot}); err == nil {
			value = got.FormFieldValue
		}
		if got, err := e.lib.FPDFAnnot_GetFormFieldName(&requests.FPDFAnnot_GetFormFieldName{FormHandle: e.form, Annotation: annot}); err == nil {
			name = got.FormFieldName
		}
	}
	// TU is the label for people. A page that was cut from its form keeps its widgets' own entries.
	return cmp.Or(e.entry(annot, "TU"), name, e.entry(annot, "T")), cmp.Or(value, e.entry(annot, "V"))
}

func (e *engine) entry(annot references.FPDF_ANNOTATION, key string) string {
	got, err := e.lib.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: annot, Key: key})
	if err != nil {
		return ""
	}
	return got.Value
}
