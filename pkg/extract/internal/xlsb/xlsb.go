// Package xlsb reads Excel's binary workbooks. They are laid out as XLSX is, with
// records in place of most of its XML. It follows [MS-XLSB].
package xlsb

import (
	"conch.example/conch.git/pkg/extract/internal/bundle"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/numfmt"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/sheet"
	"conch.example/conch.git/pkg/extract/internal/symbols"
)

type workbook struct {
	*bundle.Bundle
	styles     []sheet.Style
	fonts      []symbols.Font
	hasSymbols bool
	shared     sheet.Strings
	people     map[string]string
	text       []byte
}

// Read reads the workbook whose main member has this name.
func Read(b *bundle.Bundle, main string) {
	// Its names, caches and links to other workbooks are never looked at.
	b.Unshown()
	w, rels, book := &workbook{Bundle: b}, b.Relations(main), sheet.NewBook(b.Builder)
	var sheets []sheet.Listed
	var members []string
	for id, data := range w.records(main) {
		switch id {
		case recBookSettings:
			book.From1904 = data.U8(0)&1 != 0
		case recSheet:
			relation, rest := cutString(data.From(8))
			if len(relation) > 0 && rels.ByID[relation.UTF16()] == "" {
				// The beta of Excel 2007 has one more number before it.
				relation, rest = cutString(data.From(12))
			}
			if len(relation) > 0 && b.Keep(len(data)+doc.EntryCost) {
				sheets = append(sheets, sheet.Listed{Name: stringAt(rest, 0), Hidden: data.U32(0) != 0})
				members = append(members, rels.ByID[relation.UTF16()])
			}
		}
	}
	if member := rels.First("styles"); b.Has(member) {
		w.readStyles(member)
	}
	if member := rels.First("sharedStrings"); b.Has(member) {
		w.readSharedStrings(member)
	}
	w.people = b.People(rels.First("person"), "displayName")
	book.Read(sheets, func(out *sheet.Sheet, i int) { w.readSheet(out, members[i]) })
}

func (w *workbook) readStyles(member string) {
	formats := numfmt.Table{BareDates: true}
	ofCells := false
	for id, data := range w.records(member) {
		switch {
		case id == recFormat:
			formats.Define(w.Limits, data.U16(0), stringAt(data, 2))
		case id == recFont && w.Keep(2):
			font := symbols.Named(stringAt(data, 21))
			w.fonts, w.hasSymbols = append(w.fonts, font), w.hasSymbols || font != 0
		case id == recCellStyles, id == recCellStylesEnd:
			ofCells = id == recCellStyles
		case id == recStyle && ofCells && w.Keep(32):
			w.styles = append(w.styles, sheet.Style{Format: formats.Format(w.Limits, data.U16(2)), Font: sheet.At(w.fonts, data.U16(4))})
		}
	}
}

func (w *workbook) readSharedStrings(member string) {
	for id, data := range w.records(member) {
		if id == recSharedItem {
			w.shared.Add(w.Limits, w.richText(data))
		}
	}
}

// plainText returns the string that starts data, until the next call.
func (w *workbook) plainText(data raw.Bytes) sheet.RichText {
	units, _ := cutString(data)
	w.text = raw.AppendUTF16(w.text[:0], units)
	return sheet.RichText{Text: w.text}
}

// richText is like plainText, for a string that has flags before it and may have runs after it.
func (w *workbook) richText(data raw.Bytes) sheet.RichText {
	const hasRuns = 1
	text := w.plainText(data.From(1))
	if !w.hasSymbols || data.U8(0)&hasRuns == 0 {
		return text
	}
	_, runs := cutString(data.From(1))
	return sheet.ApplyFonts(text.Text, runs.Slice(4, 4*runs.U32(0)), w.fonts)
}
