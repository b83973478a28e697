package odf

import (
	"bytes"
	"strings"
	"time"

	"conch.example/conch.git/internal/typed"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/markdown"
	"conch.example/conch.git/pkg/extract/internal/numfmt"
	"conch.example/conch.git/pkg/extract/internal/sheet"
	"conch.example/conch.git/pkg/extract/internal/symbols"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// fieldMark stands for a field, such as the page's number, in a sheet's header.
const fieldMark = "\x01"

// A table is a sheet that is being read. Its cells are stored as they are shown, so
// there is nothing to format.
type table struct {
	*document
	sheet                 *sheet.Sheet
	text                  *doc.Line
	row, column, declared int
	stored                []byte
}

func (d *document) readSheets(x *xmlscan.Scanner) {
	d.plain, d.inSheet = true, true
	book := sheet.NewBook(d.Builder)
	for name := range x.Children() {
		if string(name) == "tracked-changes" && !x.Closed {
			d.Unshown()
		}
		if string(name) != "table" {
			continue
		}
		own := d.styleOf(x, "table")
		t := table{document: d, sheet: book.Sheet(x.Str("name"), own.hidden), text: d.NewLine()}
		if t.sheet == nil {
			continue
		}
		t.readGroup(x, false)
		for _, m := range d.marginsOf(own.master) {
			t.sheet.Margin(m.label, marginCodes(m.blocks))
		}
		t.sheet.Finish()
	}
	d.Options.Total(doc.Sheets, book.Finish())
}

// marginCodes writes a header as Excel would, with a section for each paragraph.
func marginCodes(blocks doc.Blocks) string {
	codes := ""
	for _, b := range blocks[:min(len(blocks), 30)] {
		codes += "&C" + strings.NewReplacer("&", "&&", fieldMark, "&P").Replace(b.Text.String())
	}
	return codes
}

// readEmbeddedSheets gives the sheets of a workbook inside another document as tables.
func (d *document) readEmbeddedSheets(x *xmlscan.Scanner) {
	x.Each("table", func() {
		if d.styleOf(x, "table").hidden {
			d.Unshown()
			x.Skip()
		} else {
			d.Table(d.readRows(x))
		}
	})
}

// readGroup reads rows and columns. folded says that a group around them is folded.
func (t *table) readGroup(x *xmlscan.Scanner, folded bool) {
	for name := range x.Children() {
		switch string(name) {
		case "table-column":
			first := t.declared + 1
			t.declared += max(1, x.Number("number-columns-repeated", 1))
			if x.Attr("visibility") != nil && !x.Is("visibility", "visible") {
				t.sheet.HideColumns(first, t.declared)
			}
		case "table-row":
			t.readRow(x, folded)
		case "shapes":
			for range x.Children() {
				t.readDrawing(x)
			}
		default:
			t.readGroup(x, folded || string(name) == "table-row-group" && !x.Flag("display", true))
		}
	}
}

func (t *table) readRow(x *xmlscan.Scanner, folded bool) {
	repeats := max(1, x.Number("number-rows-repeated", 1))
	t.row++
	if x.Is("visibility", "collapse") && !folded {
		t.sheet.HideRows(t.row, t.row+repeats-1)
	}
	t.column = 0
	for name := range x.Children() {
		n := max(1, x.Number("number-columns-repeated", 1))
		t.column++
		if string(name) == "table-cell" {
			cell := t.readCell(x)
			for i := 0; i < n && len(cell.Text) > 0 && t.Err() == nil; i++ {
				cell.Column = t.column + i
				t.sheet.Cell(cell)
			}
		} else if !x.Closed { // A merged cell covers it.
			t.Unshown()
		}
		t.column += n - 1
	}
	t.sheet.EndRow(t.row, repeats)
	t.row += repeats - 1
}

// readValue reads a cell's attributes, and leaves its value as text in t.stored.
func (t *table) readValue(x *xmlscan.Scanner) (cell typed.Cell) {
	t.stored = t.stored[:0]
	var formula []byte
	isError := false
	for _, a := range x.Attributes {
		switch string(a.Name) {
		case "value", "date-value", "time-value", "boolean-value", "string-value":
			t.stored = append(t.stored[:0], xmlscan.Unescape(a.Value)...)
			cell.Type, cell.Number = t.value(a.Name[0])
		case "value-type":
			isError = isError || string(a.Value) == "error"
		case "formula":
			formula, cell.Formula = a.Value, true
		}
	}
	if len(t.stored) == 0 && cell.Formula && x.Closed && x.Attr("value-type") == nil {
		t.stored, isError = append(t.stored, xmlscan.Unescape(bytes.TrimPrefix(formula, []byte("of:")))...), true
	}
	if isError {
		cell.Type, cell.Number = typed.Error, 0
	}
	return cell
}

// value reads the stored value by the first letter of its attribute's name.
func (t *table) value(kind byte) (typed.Type, float64) {
	const day = 24 * time.Hour
	switch kind {
	case 'v':
		if !t.Options.Cells { // The text doesn't need it, and it takes a tenth of the time.
			return typed.Number, 0
		}
		if v, ok := numfmt.Number(t.stored); ok {
			return typed.Number, v
		}
	case 'b':
		if string(t.stored) == "true" {
			return typed.Bool, 1
		}
		return typed.Bool, 0
	case 'd':
		layout := "2006-01-02T15:04:05"
		if len(t.stored) == len(time.DateOnly) {
			layout = time.DateOnly
		}
		if date, err := time.Parse(layout, strings.TrimSuffix(string(t.stored), "Z")); err == nil {
			return typed.Date, float64(date.UnixMilli()) / float64(day.Milliseconds())
		}
	case 't': // such as PT09H30M00S
		if length, err := time.ParseDuration(strings.Replace(strings.ToLower(string(t.stored)), "pt", "", 1)); err == nil {
			return typed.Duration, float64(length) / float64(day)
		}
	}
	return typed.Text, 0
}

func (t *table) readCell(x *xmlscan.Scanner) typed.Cell {
	look := format{}
	if t.hasSymbolFonts {
		look.font = symbols.Named(t.styleOf(x, "table-cell").font)
	}
	cell := t.readValue(x)
	t.links = t.links[:0]
	paragraphs := 0
	for name := range x.Children() {
		switch string(name) {
		case "p":
			if paragraphs > 0 {
				t.text.WriteString("\n", doc.Look{})
			}
			paragraphs++
			t.inline(x, t.text, look)
		case "annotation":
			for _, comment := range t.readComment(x) {
				t.sheet.Comment(doc.Address(t.column, t.row), comment.Label, markdown.String(t.Limits, comment.Blocks))
			}
		default:
			t.readDrawing(x)
		}
	}
	for _, link := range t.links {
		t.sheet.Link(doc.Address(t.column, t.row), link)
	}
	cell.Text = t.text.TakeWords()
	switch {
	case paragraphs == 0:
		cell.Text = t.stored
	case cell.Type == typed.Date && isDayZero(t.stored):
		cell.Text, cell.Type, cell.Number = []byte("0"), typed.Duration, 0
	case cell.Type == typed.Date:
		cell.Text = numfmt.SpellOutDate(cell.Text, func() string { return string(t.stored[:len(time.DateOnly)]) })
	case len(t.stored) > 0:
		// Formats pad numbers to line them up.
		cell.Text = bytes.Trim(cell.Text, " ")
	}
	return cell
}

// isDayZero knows the date that a formula gives for an empty cell.
func isDayZero(stored []byte) bool {
	return string(bytes.TrimSuffix(stored, []byte("T00:00:00"))) == "1899-12-30"
}

func (t *table) readDrawing(x *xmlscan.Scanner) {
	blocks := t.Capture(func() { t.readShape(x) })
	switch words := blocks.OneLine(); {
	case words == "":
		blocks.Runs(func(run *doc.Run, _ bool) { t.sheet.Remark(doc.Text{*run}) })
	case strings.HasPrefix(words, "[Chart"):
		t.sheet.Remark(doc.Plain(words))
	default:
		t.sheet.TextBox(markdown.String(t.Limits, blocks))
	}
}
