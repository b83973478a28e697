package xlsx

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"

	"conch.example/conch.git/pkg/extract/internal/bundle"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/numfmt"
	"conch.example/conch.git/pkg/extract/internal/sheet"
	"conch.example/conch.git/pkg/extract/internal/symbols"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

func (w *workbook) readRow(x *xmlscan.Scanner, s *sheet.Sheet, row int) {
	column := 0
	for depth := x.Depth; x.Within(depth); {
		if x.Token == xmlscan.Start && string(x.Name) == "c" {
			column = max(sheet.ColumnOf(x.Attr("r")), column+1)
			w.readCell(x, s, column, row)
		}
	}
}

// readContent fills w.value and w.formula, and reports whether a value is stored.
func (w *workbook) readContent(x *xmlscan.Scanner) (stored bool) {
	w.value, w.formula = sheet.RichText{Text: w.value.Text[:0]}, w.formula[:0]
	for depth := x.Depth; x.Within(depth); {
		if x.Token != xmlscan.Start {
			continue
		}
		switch string(x.Name) {
		case "v":
			w.value, stored = sheet.RichText{Text: append(w.value.Text[:0], x.Text()...)}, true
		case "is":
			w.value, stored = readRichText(w.Limits, w.value.Text, x), true
		case "f":
			w.formula = append(append(w.formula[:0], '='), x.Text()...)
		}
	}
	if len(w.formula) == 1 {
		w.formula = append(w.formula, "(the formula of its neighbours)"...)
	}
	return stored
}

func (w *workbook) readCell(x *xmlscan.Scanner, s *sheet.Sheet, column, row int) {
	style := sheet.At(w.styles, x.Number("s", 0))
	var scratch [16]byte
	kind := append(scratch[:0], x.Attr("t")...)
	rich := 0
	if string(kind) == "e" {
		rich = x.Number("vm", 0)
	}
	stored := w.readContent(x)
	value, isFormula := w.value.Text, len(w.formula) > 0
	isNumber := len(kind) == 0 || string(kind) == "n"
	if !stored || isFormula && isNumber && (len(value) == 0 || w.uncalculated && string(value) == "0") {
		s.Error(column, string(w.formula), true)
		return
	}
	switch string(kind) {
	case "s":
		s.Styled(column, w.shared.at(value), style, isFormula)
	case "str":
		s.Styled(column, sheet.RichText{Text: unescape(value)}, style, isFormula)
	case "inlineStr":
		s.Styled(column, w.value, style, isFormula)
	case "e":
		if !w.addRichValue(s, column, row, rich) {
			s.Error(column, string(value), isFormula)
		}
	case "b":
		if len(value) > 0 {
			s.Bool(column, string(value) == "1" || string(value) == "true", isFormula)
		}
	default:
		v, ok := numfmt.Number(value)
		if string(kind) == "d" && style.Format.IsDate() {
			v, ok = isoSerial(string(value), w.book.From1904)
		}
		switch {
		case ok:
			s.Number(column, v, style.Format, isFormula)
		case string(value) == "NaN":
			s.Error(column, "#NUM!", isFormula)
		default:
			s.Text(column, value, nil, isFormula)
		}
	}
}

// isoSerial reads a date as the strict form of the format stores it.
func isoSerial(stored string, from1904 bool) (float64, bool) {
	stored = strings.TrimSuffix(stored, "Z")
	if t, err := time.Parse(time.TimeOnly, stored); err == nil {
		return numfmt.Serial(t.AddDate(1899, 11, 29), false), true
	}
	for _, layout := range [...]string{"2006-01-02T15:04:05", time.DateOnly} {
		if t, err := time.Parse(layout, stored); err == nil {
			return numfmt.Serial(t, from1904), true
		}
	}
	return 0, false
}

// sharedStrings reads a workbook's table of text only as far as cells ask for
// it, so that stopping early in a large sheet skips most of it.
type sharedStrings struct {
	*bundle.Bundle
	member string
	x      *xmlscan.Scanner
	table  sheet.Strings
	text   []byte
}

func (s *sharedStrings) at(index []byte) sheet.RichText {
	if len(index) == 0 {
		return sheet.RichText{}
	}
	i, err := strconv.Atoi(string(bytes.TrimSpace(index)))
	s.Fail(err)
	if s.x == nil {
		s.x = s.Scan(s.member)
	}
	for i >= s.table.Len() && s.x.Within(1) {
		if s.x.Token == xmlscan.Start && string(s.x.Name) == "si" {
			read := readRichText(s.Limits, s.text, s.x)
			s.table.Add(s.Limits, read)
			s.text = read.Text
		}
	}
	return s.table.At(s.Limits, i)
}

// readRichText reads text that may come in runs, without its phonetic guide. It reuses buf.
func readRichText(limits *doc.Limits, buf []byte, x *xmlscan.Scanner) sheet.RichText {
	text := buf[:0]
	var font symbols.Font
	inCellFont := math.MaxInt
	for depth := x.Depth; x.Within(depth); {
		if x.Token != xmlscan.Start {
			continue
		}
		switch string(x.Name) {
		case "t":
			text, font = append(text, font.Bytes(unescape(x.Text()))...), 0
			if len(text) > doc.MaxHeld {
				limits.Fail(doc.TooMuchHeld())
			}
		case "rFont":
			font, inCellFont = symbols.Named(x.Str("val")), min(inCellFont, len(text))
		case "rPh":
			x.Skip()
		}
	}
	return sheet.RichText{Text: text, InOwnFonts: max(0, len(text)-inCellFont)}
}

// unescape decodes the likes of _x000D_, and drops that carriage return.
func unescape(text []byte) []byte {
	const size = len("_x0000_")
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for len(text) > 0 {
		if len(text) >= size && text[0] == '_' && text[1] == 'x' && text[size-1] == '_' {
			if c, err := strconv.ParseUint(string(text[2:size-1]), 16, 16); err == nil {
				text = text[size:]
				if c != '\r' {
					plain = append(plain, string(rune(c))...)
				}
				continue
			}
		}
		plain, text = append(plain, text[0]), text[1:]
	}
	return plain
}
