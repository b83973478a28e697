// Package xlsx reads Excel's files.
package xlsx

import (
	"conch.example/conch.git/pkg/extract/internal/bundle"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/drawing"
	"conch.example/conch.git/pkg/extract/internal/numfmt"
	"conch.example/conch.git/pkg/extract/internal/sheet"
	"conch.example/conch.git/pkg/extract/internal/symbols"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

type workbook struct {
	*bundle.Bundle
	rels   bundle.Relations
	shared sharedStrings
	styles []style
	rich   []richValue // once a cell has one
	people map[string]string
	// uncalculated is set by programs that write formulas without working them out.
	uncalculated   bool
	value, formula []byte
	inCellFont     int // how much of value is
}

type style struct {
	format *numfmt.Format
	font   symbols.Font
}

// A listedSheet is a sheet as the workbook lists it.
type listedSheet struct {
	name, member string
	hidden       bool
	filterRange  string
}

// Read reads the workbook whose main member x stands in.
func Read(b *bundle.Bundle, x *xmlscan.Scanner, rels bundle.Relations) {
	w := &workbook{Bundle: b, rels: rels, shared: sharedStrings{Bundle: b, member: rels.First("sharedStrings")}}
	book := sheet.NewBook(b.Builder)
	var sheets []listedSheet
	for name := range x.Descendants() {
		switch string(name) {
		case "workbookPr":
			book.From1904 = x.Flag("date1904", book.From1904)
		case "calcPr":
			w.uncalculated = x.Flag("fullCalcOnLoad", false)
		case "sheet":
			// Old macro modules are listed as sheets that lead nowhere.
			if id := x.RelationID(); id != "" {
				hidden := x.Is("state", "hidden") || x.Is("state", "veryHidden")
				sheets = append(sheets, listedSheet{name: x.Str("name"), member: rels.ByID[id], hidden: hidden})
			}
		case "definedName":
			if i := x.Number("localSheetId", -1); i >= 0 && i < len(sheets) && x.Is("name", "_xlnm._FilterDatabase") {
				sheets[i].filterRange = string(x.Text())
				b.Keep(len(sheets[i].filterRange))
			}
		}
	}
	b.Options.Total(doc.Sheets, len(sheets))
	b.ParseIf(rels.First("styles"), w.readStyles)
	w.people = b.People(rels.First("person"), "displayName")
	for i := 0; i < len(sheets) && b.OK(); i++ {
		if s := book.Sheet(sheets[i].name, sheets[i].hidden); s != nil {
			w.readSheet(s, sheets[i], book.From1904)
		}
		b.Options.Progress(i+1, len(sheets))
	}
	book.Finish()
}

func (w *workbook) readStyles(x *xmlscan.Scanner) {
	var formats numfmt.Table
	symbolFonts := map[int]symbols.Font{}
	for name := range x.Children() {
		switch string(name) {
		case "numFmts":
			x.Each("numFmt", func() { formats.Define(w.Limits, x.Number("numFmtId", -1), x.Str("formatCode")) })
		case "fonts":
			number := 0
			for range x.Children() {
				x.Each("name", func() {
					if font := symbols.Named(x.Str("val")); font != 0 && w.Keep(doc.EntryCost) {
						symbolFonts[number] = font
					}
				})
				number++
			}
		case "cellXfs":
			x.Each("xf", func() {
				format := formats.Format(w.Limits, x.Number("numFmtId", 0))
				w.Keep(32)
				w.styles = append(w.styles, style{format, symbolFonts[x.Number("fontId", 0)]})
			})
		}
	}
}

func (w *workbook) readSheet(s *sheet.Sheet, listed listedSheet, from1904 bool) {
	r := drawing.In(w.Bundle, listed.member)
	filters := filters{Reader: r, member: listed.member}
	w.Parse(listed.member, func(x *xmlscan.Scanner) {
		row := 0
		for name := range x.Descendants() {
			switch string(name) {
			case "row":
				row = x.Number("r", row+1)
				folded := x.Number("outlineLevel", 0) > 0
				if x.Flag("hidden", false) && !folded && !filters.cover(row) || x.Is("ht", "0") && !x.Flag("hidden", false) {
					s.HideRows(row, row)
				}
				w.readRow(x, s, row, from1904)
				s.EndRow(row, 1)
			case "sheetPr":
				if x.Flag("filterMode", false) {
					filters.add(listed.filterRange)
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
				text, _ := appendRichText(w.Limits, nil, x)
				s.Comment(cell, "", string(text))
			}
		})
	})
	AddDrawing(r, s)
	s.Finish()
}

// AddThreads adds a sheet's threaded comments, and returns the cells that have one.
// Each is also stored as a plain comment, with an apology to old programs.
func AddThreads(r drawing.Reader, s *sheet.Sheet, people map[string]string) map[string]bool {
	threaded := map[string]bool{}
	r.ParseIf(r.Rels.First("threadedComment"), func(x *xmlscan.Scanner) {
		x.Each("threadedComment", func() {
			cell, author := x.Str("ref"), people[x.Str("personId")]
			threaded[cell] = true
			x.Each("text", func() { s.Comment(cell, author, string(x.Text())) })
		})
	})
	return threaded
}

// AddDrawing adds a sheet's text boxes, pictures and charts.
func AddDrawing(ofSheet drawing.Reader, s *sheet.Sheet) {
	member := ofSheet.Rels.First("drawing")
	ofSheet.ParseIf(member, func(x *xmlscan.Scanner) {
		r := drawing.In(ofSheet.Bundle, member)
		for name := range x.Descendants() {
			switch string(name) {
			case "cNvPr":
				shape := x.Depth - 2
				if isHidden(x) {
					r.Unshown()
					x.Leave(shape)
				}
			case "txBody":
				s.TextBox(r.PlainText(x))
			case "pic":
				var p doc.Picture
				hidden := false
				for range x.Descendants() {
					hidden = hidden || x.Flag("hidden", false)
					r.PictureElement(x, &p)
				}
				if hidden {
					r.Unshown()
				} else {
					s.Remark(p.Text())
				}
			case "chart":
				r.ParseIf(r.Target(x), func(x *xmlscan.Scanner) { s.Remark(r.Chart(x, false).Caption()) })
			case "Fallback":
				x.Skip()
			}
			r.Release(doc.MaxHeld)
		}
	})
}

// isHidden reads a shape's properties. A button or a check box is marked as hidden
// only so that old programs don't draw it twice.
func isHidden(x *xmlscan.Scanner) bool {
	hidden := x.Flag("hidden", false)
	x.Each("compatExt", func() { hidden = false })
	return hidden
}
