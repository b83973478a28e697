package extract

import (
	"bytes"
	"strconv"
	"strings"
)

// ods reads one sheet of an OpenDocument spreadsheet. Its cells are stored as
// they are shown, so there is nothing to format.
type ods struct {
	*odf
	sheet                 *sheet
	text                  line
	row, column, declared int
	stored, date          []byte
}

func (d *odf) readSheets(x *xmlScanner) {
	d.plain, d.inSheet = true, true
	for name := range x.children() {
		if string(name) != "table" {
			continue
		}
		r := ods{odf: d, sheet: newSheet(d.sink, x.str("name"), d.style(x, "table").hidden), text: line{sink: d.sink}}
		for name := range x.descendants() {
			r.element(x, name)
		}
		r.sheet.finish()
	}
}

func (r *ods) element(x *xmlScanner, name []byte) {
	hidden := x.attr("visibility") != nil && !x.is("visibility", "visible")
	switch string(name) {
	case "table-column":
		first := r.declared + 1
		if r.declared += max(1, x.number("number-columns-repeated", 1)); hidden {
			r.sheet.hiddenColumns = hide(r.sheet.hiddenColumns, first, r.declared)
		}
	case "table-row":
		repeats := max(1, x.number("number-rows-repeated", 1))
		if r.row++; hidden {
			r.sheet.hiddenRows = hide(r.sheet.hiddenRows, r.row, r.row+repeats-1)
		}
		r.column = 0
		for name := range x.children() {
			n := max(1, x.number("number-columns-repeated", 1))
			if r.column++; string(name) == "table-cell" {
				text := r.readCell(x)
				for i := 0; i < n && len(text) > 0 && r.err == nil; i++ {
					r.sheet.cell(r.column+i, text)
				}
			}
			r.column += n - 1
		}
		r.sheet.endRow(r.row, repeats)
		r.row += repeats - 1
	case "shapes":
		for range x.children() {
			r.readShape(x)
		}
	}
}

func (r *ods) readCell(x *xmlScanner) []byte {
	r.stored, r.date, r.text.text, r.links = r.stored[:0], r.date[:0], r.text.text[:0], r.links[:0]
	var formula []byte
	for _, a := range x.attributes {
		switch string(a.name) {
		case "date-value":
			r.date = append(r.date, a.value...)
			fallthrough
		case "value", "time-value", "boolean-value", "string-value":
			r.stored = append(r.stored[:0], unescapeXML(a.value)...)
		case "formula":
			formula = a.value
		}
	}
	if len(r.stored) == 0 && x.closed && x.attr("value-type") == nil {
		r.stored = append(r.stored, unescapeXML(bytes.TrimPrefix(formula, []byte("of:")))...)
	}
	paragraphs := 0
	for name := range x.children() {
		switch string(name) {
		case "p":
			if paragraphs++; paragraphs > 1 {
				r.text.write([]byte("\n"), span{})
			}
			r.inline(x, &r.text, span{})
		case "annotation":
			r.sheet.remark(oneLine(r.readComment(x, " on "+r.address())))
		default:
			r.readShape(x)
		}
	}
	for _, link := range r.links {
		if link != "" {
			r.sheet.remark("Link on " + r.address() + ": " + link)
		}
	}
	switch {
	case paragraphs == 0:
		return r.stored
	case len(r.date) > 0:
		return spellOutDate(r.text.text, func() string {
			day, _, _ := strings.Cut(string(r.date), "T")
			return day
		})
	case len(r.stored) > 0:
		// Formats pad numbers to line them up.
		return bytes.Trim(r.text.text, " ")
	}
	return r.text.text
}

func (r *ods) address() string { return columnName(r.column) + strconv.Itoa(r.row) }

func (r *ods) readShape(x *xmlScanner) {
	l := line{sink: r.sink}
	if r.readDrawing(x, &l); len(l.boxes) == 0 {
		return
	}
	text := oneLine(l.boxes[0])
	if !strings.HasPrefix(text, "[Chart") {
		text = "Text box: " + text
	}
	r.sheet.remark(text)
}
