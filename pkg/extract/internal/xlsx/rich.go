package xlsx

import (
	"strconv"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/drawing"
	"conch.example/conch.git/pkg/extract/internal/sheet"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// A richValue is a picture in a cell, or a linked value such as a city or a share.
// For older programs, its cell holds #VALUE!.
type richValue struct {
	isPicture    bool
	text, member string
}

// addRichValue adds the value of this number, from 1, and reports whether there is one.
func (w *workbook) addRichValue(s *sheet.Sheet, column, row, number int) bool {
	if number < 1 {
		return false
	}
	if w.rich == nil {
		w.rich = w.readRichValues()
	}
	// Where the file doesn't say what the value is, it is most often a picture.
	value := richValue{isPicture: len(w.rich) == 0 && string(w.value.Text) == "#VALUE!"}
	if number <= len(w.rich) {
		value = w.rich[number-1]
	}
	if value.isPicture {
		p := w.Picture(value.member, value.text)
		p.Unmarked = true
		if p.Open != nil && s.Shows(doc.Address(column, row)) {
			s.Remark(p.Text())
		}
		value.text = strings.TrimSuffix("[Picture: "+doc.OneLine(value.text), ": ") + "]"
	}
	s.Text(column, []byte(value.text), nil, len(w.formula) > 0)
	return value.text != ""
}

// readRichValues follows the lists that lead from a cell's number to its value.
func (w *workbook) readRichValues() []richValue {
	var types [][]string // the names of each one's fields
	w.ParseIf(w.rels.First("rdRichValueStructure"), func(x *xmlscan.Scanner) {
		x.Each("s", func() {
			var fields []string
			x.Each("k", func() { fields = append(fields, x.Str("n")) })
			types = append(types, fields)
		})
	})
	var pictures []string
	member := w.rels.First("richValueRel")
	w.ParseIf(member, func(x *xmlscan.Scanner) {
		r := drawing.In(w.Bundle, member)
		x.Each("rel", func() { pictures = append(pictures, r.Target(x)) })
	})
	var values []richValue
	w.ParseIf(w.rels.First("rdRichValue"), func(x *xmlscan.Scanner) {
		x.Each("rv", func() { values = append(values, readRichValue(x, sheet.At(types, x.Number("s", 0)), pictures)) })
	})
	var blocks []richValue
	byNumber := []richValue{}
	w.ParseIf(w.rels.First("sheetMetadata"), func(x *xmlscan.Scanner) {
		for name := range x.Descendants() {
			switch string(name) {
			case "rvb":
				blocks = append(blocks, sheet.At(values, x.Number("i", -1)))
			case "cellMetadata":
				x.Skip()
			case "rc":
				byNumber = append(byNumber, sheet.At(blocks, x.Number("v", -1)))
			}
		}
	})
	return byNumber
}

func readRichValue(x *xmlscan.Scanner, fields, pictures []string) (value richValue) {
	i := 0
	x.Each("v", func() {
		switch sheet.At(fields, i) {
		case "_rvRel:LocalImageIdentifier":
			n, _ := strconv.Atoi(string(x.Text()))
			value.isPicture, value.member = true, sheet.At(pictures, n)
		case "WebImageIdentifier":
			value.isPicture = true
		case "Text", "_DisplayString":
			value.text = string(x.Text())
		}
		i++
	})
	return value
}
