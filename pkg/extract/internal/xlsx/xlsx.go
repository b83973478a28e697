// Package xlsx reads Excel's files.
package xlsx

import (
	"conch.example/conch.git/pkg/extract/internal/bundle"
	"conch.example/conch.git/pkg/extract/internal/drawing"
	"conch.example/conch.git/pkg/extract/internal/numfmt"
	"conch.example/conch.git/pkg/extract/internal/sheet"
	"conch.example/conch.git/pkg/extract/internal/symbols"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

type workbook struct {
	*bundle.Bundle
	rels    bundle.Relations
	book    *sheet.Book
	formats numfmt.Table
	shared  sharedStrings
	styles  []sheet.Style
	rich    []richValue // once a cell has one
	people  map[string]string
	// uncalculated is set by programs that write formulas without working them out.
	uncalculated bool
	// What the current cell holds.
	value   sheet.RichText
	formula []byte
}

// Read reads the workbook whose main member x stands in.
func Read(b *bundle.Bundle, x *xmlscan.Scanner, rels bundle.Relations) {
	w := &workbook{Bundle: b, rels: rels, book: sheet.NewBook(b.Builder)}
	w.shared = sharedStrings{Bundle: b, member: rels.First("sharedStrings")}
	var sheets []sheet.Listed
	var members []string
	filterRanges := map[int]string{}
	for name := range x.Descendants() {
		switch string(name) {
		case "workbookPr":
			w.book.From1904 = x.Flag("date1904", w.book.From1904)
			// LibreOffice sets this in the workbooks that it converts from Excel's.
			w.formats.BareDates = w.formats.BareDates || !x.Flag("dateCompatibility", true)
		case "calcPr":
			w.uncalculated = x.Flag("fullCalcOnLoad", false)
		case "sheet":
			// Old macro modules are listed as sheets that lead nowhere.
			if id := x.RelationID(); id != "" {
				hidden := x.Is("state", "hidden") || x.Is("state", "veryHidden")
				sheets = append(sheets, sheet.Listed{Name: x.Str("name"), Hidden: hidden})
				members = append(members, rels.ByID[id])
			}
		case "definedName":
			if i := x.Number("localSheetId", -1); i >= 0 && i < len(sheets) && x.Is("name", "_xlnm._FilterDatabase") {
				filterRanges[i] = string(x.Text())
			}
		}
	}
	b.ParseIf(rels.First("styles"), w.readStyles)
	w.people = b.People(rels.First("person"), "displayName")
	w.book.Read(sheets, func(s *sheet.Sheet, i int) { w.readSheet(s, members[i], filterRanges[i]) })
}

func (w *workbook) readStyles(x *xmlscan.Scanner) {
	var fonts []symbols.Font
	for name := range x.Children() {
		switch string(name) {
		case "numFmts":
			x.Each("numFmt", func() { w.formats.Define(w.Limits, x.Number("numFmtId", -1), x.Str("formatCode")) })
		case "fonts":
			for range x.Children() {
				var font symbols.Font
				x.Each("name", func() { font = symbols.Named(x.Str("val")) })
				fonts = append(fonts, font)
			}
		case "cellXfs":
			x.Each("xf", func() {
				format := w.formats.Format(w.Limits, x.Number("numFmtId", 0))
				w.styles = append(w.styles, sheet.Style{Format: format, Font: sheet.At(fonts, x.Number("fontId", 0))})
			})
		}
	}
}

func (w *workbook) readSheet(s *sheet.Sheet, member, filterRange string) {
	r := drawing.In(w.Bundle, member)
	filters := filters{Reader: r, member: member}
	marks := map[string]string{}
	w.Parse(member, func(x *xmlscan.Scanner) {
		row := 0
		for name := range x.Descendants() {
			switch string(name) {
			case "row":
				row = x.Number("r", row+1)
				folded := x.Number("outlineLevel", 0) > 0
				if x.Flag("hidden", false) && !folded && !filters.cover(row) || x.Is("ht", "0") && !x.Flag("hidden", false) {
					s.HideRows(row, row)
				}
				w.readRow(x, s, row)
				s.EndRow(row, 1)
			case "sheetPr":
				if x.Flag("filterMode", false) {
					filters.add(filterRange)
				}
			case "col":
				if x.Flag("hidden", false) || x.Is("width", "0") {
					s.HideColumns(x.Number("min", 1), x.Number("max", 1))
				}
			case "hyperlink":
				s.Link(x.Str("ref"), r.Target(x))
			case "oddHeader", "evenHeader", "firstHeader":
				s.Margin("Header", string(unescape(x.Text())))
			case "oddFooter", "evenFooter", "firstFooter":
				s.Margin("Footer", string(unescape(x.Text())))
			case "control":
				marks[x.Str("shapeId")] = checkMark(r, r.Target(x))
			case "oleObject":
				w.Embed(r.Target(x))
			}
		}
	})
	threaded := AddThreads(r, s, w.people)
	w.ParseIf(r.Rels.First("comments"), func(x *xmlscan.Scanner) {
		x.Each("comment", func() {
			// Excel starts the text with the author's name.
			if cell := x.Str("ref"); !threaded[cell] {
				s.Comment(cell, "", string(readRichText(w.Limits, nil, x).Text))
			}
		})
	})
	AddDrawing(r, s, marks)
	s.Finish()
}
