package xls

import (
	"cmp"
	"math"
	"slices"

	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/sheet"
)

// cellCount returns how many cells with a value a record holds.
func cellCount(id int, data raw.Bytes) int {
	switch id {
	case recLabelSST, recNumber, recRK, recFormula, recBoolErr, recLabel, recRString,
		recFormula3, recFormula4, recInteger2, recNumber2, recLabel2, recBoolErr2:
		return 1
	case recMulRK:
		return max(0, len(data)-6) / 6
	}
	return 0
}

// A cellPlace says where a cell is on the sheet and in the stream.
type cellPlace struct {
	offset      uint32
	row, column uint16
	nextStyle   uint16
}

// writeCells reads the sheet a second time, now that it is known what is hidden.
func (s *sheetReader) writeCells(start int64) {
	if s.isSorted {
		s.eachRecord(start, func() {
			r := &s.records
			row, column := r.data.U16(0), r.data.U16(2)
			for i := range cellCount(r.id, r.data) {
				s.writeCell(row, column+i)
			}
		})
	} else {
		s.writeUnsorted(start)
	}
	s.out.EndRow(s.row+1, 1)
}

// writeUnsorted is for programs that write cells in the order in which they were
// filled. Of two values for one cell, the later counts.
func (s *sheetReader) writeUnsorted(start int64) {
	const placeCost = 24
	var places []cellPlace
	r := &s.records
	s.eachRecord(start, func() {
		for i := range cellCount(r.id, r.data) {
			s.b.Keep(placeCost)
			places = append(places, cellPlace{uint32(r.at), uint16(r.data.U16(0)), uint16(r.data.U16(2) + i), uint16(s.nextStyle)})
		}
	})
	defer s.b.Keep(-placeCost * len(places))
	slices.SortFunc(places, func(a, b cellPlace) int {
		return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.column, b.column), cmp.Compare(b.offset, a.offset))
	})
	for _, p := range slices.CompactFunc(places, func(a, b cellPlace) bool { return a.row == b.row && a.column == b.column }) {
		r.next, s.nextStyle = int64(p.offset), int(p.nextStyle)
		if !s.b.OK() || !r.scan() {
			return
		}
		s.writeCell(int(p.row), int(p.column))
	}
}

// writeCell writes a cell of the current record. Rows and columns count from 0.
func (s *sheetReader) writeCell(row, column int) {
	if row != s.row {
		s.out.EndRow(s.row+1, 1)
		s.row = row
	}
	id, data := s.records.id, s.records.data
	st, valueAt := sheet.At(s.styles, data.U16(4)), 6
	switch {
	case id == recMulRK:
		valueAt += 6 * (column - data.U16(2))
		st = sheet.At(s.styles, data.U16(valueAt-2))
	case id < recFormula || id == recFormula && s.version == biff2:
		st, valueAt = s.oldStyle(data), 7
	}
	if s.isGraph {
		st.Format = s.formats.Format(s.b.Limits, data.U16(5))
	}
	column++
	switch id {
	case recRK, recMulRK:
		s.out.Number(column, Compact(data.U32(valueAt)), st.Format, false)
	case recNumber, recNumber2:
		s.out.Number(column, data.F64(valueAt), st.Format, false)
	case recInteger2:
		s.out.Number(column, float64(data.U16(valueAt)), st.Format, false)
	case recLabelSST:
		s.out.Styled(column, s.shared.At(s.b.Limits, data.U32(valueAt)), st.Style, false)
	case recLabel, recRString:
		s.ownText(column, s.cursorAt(valueAt), 2, st, false)
	case recLabel2:
		s.ownText(column, s.cursorAt(valueAt), 1, st, false)
	case recBoolErr, recBoolErr2:
		s.boolOrError(column, data.U8(valueAt), data.U8(valueAt+1) != 0, false)
	default:
		s.formula(column, data.From(valueAt), st)
	}
}

// oldStyle returns the style of a cell in one of BIFF2's records.
func (s *sheetReader) oldStyle(cell raw.Bytes) style {
	const tooHigh = 0x3F
	index := cell.U8(4) & tooHigh
	if index == tooHigh {
		return sheet.At(s.styles, s.nextStyle)
	}
	st := sheet.At(s.styles, index)
	if s.version == biff2 {
		// The cell names its format itself, and the file need not list any styles.
		st.Format = s.formats.Format(s.b.Limits, cell.U8(5)&0x3F)
	}
	return st
}

// Compact returns the value of a number in four bytes, an RK.
func Compact(bits int) float64 {
	v := math.Float64frombits(uint64(bits&^3) << 32)
	if bits&2 != 0 {
		v = float64(int32(bits) >> 2)
	}
	if bits&1 != 0 {
		v /= 100
	}
	return v
}

// ErrorName returns what a cell shows for an error's code.
func ErrorName(code int) string {
	switch code {
	case 0x00:
		return "#NULL!"
	case 0x07:
		return "#DIV/0!"
	case 0x0F:
		return "#VALUE!"
	case 0x17:
		return "#REF!"
	case 0x1D:
		return "#NAME?"
	case 0x24:
		return "#NUM!"
	}
	return "#N/A"
}

func (s *sheetReader) boolOrError(column, value int, isError, formula bool) {
	if isError {
		s.out.Error(column, ErrorName(value), formula)
	} else {
		s.out.Bool(column, value != 0, formula)
	}
}

func (s *sheetReader) ownText(column int, c cursor, lengthSize int, st style, formula bool) {
	s.out.Styled(column, c.string(lengthSize, st.codePage), st.Style, formula)
}

// formula writes a formula's saved result, which starts its fields.
func (s *sheetReader) formula(column int, fields raw.Bytes, st style) {
	const isText, isBool, isError = 0, 1, 2
	switch kind := fields.U8(0); {
	case s.lacksResult(fields):
		s.out.Text(column, []byte(s.formulaText(fields)), nil, true)
	case fields.U16(6) != 0xFFFF:
		s.out.Number(column, fields.F64(0), st.Format, true)
	case kind == isBool, kind == isError:
		s.boolOrError(column, fields.U8(2), kind == isError, true)
	case kind == isText:
		r := &s.records
		for _, definition := range [...]int{recSharedFormula, recArray, recTable, recArray2} {
			r.scanIf(definition)
		}
		if r.scanIf(recString) {
			s.ownText(column, s.cursorAt(0), 2, st, true)
		} else if r.scanIf(recString2) {
			s.ownText(column, s.cursorAt(0), 1, st, true)
		}
	}
}
