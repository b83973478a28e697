package xlsb

import (
	"errors"
	"slices"

	"conch.example/conch.git/pkg/extract/internal/bundle"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/drawing"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/sheet"
	"conch.example/conch.git/pkg/extract/internal/xls"
	"conch.example/conch.git/pkg/extract/internal/xlsx"
)

type sheetReader struct {
	*workbook
	out         *sheet.Sheet
	member      string
	links       drawing.Reader
	row, column int
	// filtered has the rows that filters apply to, once a row is hidden.
	filtered [][2]int
}

func (w *workbook) readSheet(out *sheet.Sheet, member string) {
	if !w.IsNew("Sheet " + bundle.Key(member)) {
		w.Fail(errors.New("two sheets are one member"))
	}
	s := &sheetReader{workbook: w, out: out, member: member, links: drawing.In(w.Bundle, member)}
	for id, data := range w.records(member) {
		switch {
		case id == recRow:
			s.startRow(data)
		case id <= recFormulaError, id == recRichText:
			s.column = data.U32(0) + 1
			s.writeCell(id, data.From(4))
		case id <= recShortShared:
			// A short cell is the one after the last.
			s.column++
			s.writeCell(id-recShortBlank+recBlank, data)
		default:
			s.readOther(id, data)
		}
	}
	out.EndRow(s.row, 1)
	s.readComments(xlsx.AddThreads(s.links, out, w.people))
	xlsx.AddDrawing(s.links, out, nil)
	for _, object := range slices.Concat(s.links.Rels.ByKind["oleObject"], s.links.Rels.ByKind["package"]) {
		w.Embed(object)
	}
	out.Finish()
}

func (s *sheetReader) startRow(data raw.Bytes) {
	const outlineLevel, hidden = 0x7, 0x10
	s.out.EndRow(s.row, 1)
	s.row, s.column = data.U32(0)+1, 0
	if flags := data.U8(11); flags&hidden != 0 && flags&outlineLevel == 0 && !s.isFiltered() {
		s.out.HideRows(s.row, s.row)
	}
}

// isFiltered reports whether a filter applies to the row. The sheet's own filter
// stands after its rows, so this takes a second pass.
func (s *sheetReader) isFiltered() bool {
	if s.filtered == nil {
		s.filtered = [][2]int{}
		for _, member := range append([]string{s.member}, s.links.Rels.ByKind["table"]...) {
			_ = s.Try(func() { s.readFilters(member) }) // The first pass meets the same failure.
		}
	}
	return slices.ContainsFunc(s.filtered, func(rows [2]int) bool { return s.row > rows[0] && s.row <= rows[1] })
}

func (s *sheetReader) readFilters(member string) {
	const maxFilters = 256
	var rows [2]int
	for id, data := range s.records(member) {
		if id == recFilter {
			rows = [2]int{data.U32(0) + 1, data.U32(4) + 1}
		} else if id == recFilterColumn && len(s.filtered) < maxFilters && !slices.Contains(s.filtered, rows) {
			s.filtered = append(s.filtered, rows)
		}
	}
}

// writeCell takes a cell's record from its style on.
func (s *sheetReader) writeCell(id int, data raw.Bytes) {
	st := sheet.At(s.styles, data.U32(0)&0xFFFFFF)
	value, formula := data.From(4), id >= recFormulaText && id <= recFormulaError
	switch id {
	case recRK:
		s.out.Number(s.column, xls.Compact(value.U32(0)), st.Format, false)
	case recNumber, recFormulaNumber:
		s.out.Number(s.column, value.F64(0), st.Format, formula)
	case recBool, recFormulaBool:
		s.out.Bool(s.column, value.U8(0) != 0, formula)
	case recError, recFormulaError:
		s.out.Error(s.column, xls.ErrorName(value.U8(0)), formula)
	case recText, recFormulaText:
		s.out.Styled(s.column, s.plainText(value), st, formula)
	case recRichText:
		s.out.Styled(s.column, s.richText(value), st, false)
	case recSharedText:
		s.out.Styled(s.column, s.shared.At(s.Limits, value.U32(0)), st, false)
	}
}

func (s *sheetReader) readOther(id int, data raw.Bytes) {
	switch id {
	case recColumn:
		if data.U8(16)&1 != 0 || data.U32(8) == 0 {
			s.out.HideColumns(data.U32(0)+1, data.U32(4)+1)
		}
	case recLink:
		s.out.EndRow(s.row, 1)
		address := sheet.Range(data.U32(8)+1, data.U32(0)+1, data.U32(12)+1, data.U32(4)+1)
		s.out.Link(address, s.links.Rels.ByID[stringAt(data, 16)])
	case recMargins:
		s.out.EndRow(s.row, 1)
		// Those of odd pages come first. Those of even and of first pages have a flag each.
		used, rest := data.U16(0)<<1|1, data.From(2)
		for i := range 6 {
			var codes raw.Bytes
			codes, rest = cutString(rest)
			if used>>(i/2)&1 != 0 {
				s.out.Margin([...]string{"Header", "Footer"}[i%2], codes.UTF16())
			}
		}
	}
}

func (s *sheetReader) readComments(threaded map[string]bool) {
	member := s.links.Rels.First("comments")
	if !s.Has(member) {
		return
	}
	address := ""
	for id, data := range s.records(member) {
		if id == recComment {
			address = doc.Address(data.U32(12)+1, data.U32(4)+1)
		} else if id == recCommentText && !threaded[address] {
			// Excel starts the text with the author's name.
			s.out.Comment(address, "", stringAt(data, 1))
		}
	}
}
