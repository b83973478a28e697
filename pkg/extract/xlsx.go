package extract

import (
	"strconv"
	"strings"
	"time"
)

// xlsx reads Excel's files.
type xlsx struct {
	*bundle
	shared   sharedStrings
	formats  []*numberFormat // by a cell's style
	people   map[string]string
	from1904 bool
	// uncalculated is set by programs that write formulas without working them out.
	uncalculated          bool
	value, formula, shown []byte
}

func readXLSX(b *bundle, x *xmlScanner, rels relations) {
	w := &xlsx{bundle: b, shared: sharedStrings{bundle: b, member: rels.byKind["sharedStrings"]}}
	b.inSheet = true
	var sheets []*sheet
	var members []string
	for name := range x.descendants() {
		switch string(name) {
		case "workbookPr":
			w.from1904 = x.flag("date1904", w.from1904)
		case "calcPr":
			w.uncalculated = x.flag("fullCalcOnLoad", false)
		case "sheet":
			// Old macro modules are listed as sheets that lead nowhere.
			if id := x.relationID(); id != "" && b.keep(entryCost) {
				hidden := x.is("state", "hidden") || x.is("state", "veryHidden")
				sheets, members = append(sheets, newSheet(b.sink, b.keepString(x.attr("name")), hidden)), append(members, rels.byID[id])
			}
		}
	}
	b.parseIf(rels.byKind["styles"], w.readStyles)
	w.people = b.readNames(rels.byKind["person"], "displayName")
	for i := 0; i < len(sheets) && b.err == nil; i++ {
		kept := b.kept - w.shared.size
		w.readSheet(sheets[i], members[i])
		sheets[i], b.kept = nil, kept+w.shared.size
		b.progress(i+1, len(sheets))
	}
}

func (w *xlsx) readStyles(x *xmlScanner) {
	codes, formats := map[int]string{}, map[int]*numberFormat{}
	for name := range x.children() {
		switch string(name) {
		case "numFmts":
			x.each("numFmt", func() { codes[x.number("numFmtId", -1)] = w.keepString(x.attr("formatCode")) })
		case "cellXfs":
			x.each("xf", func() {
				id := x.number("numFmtId", 0)
				if formats[id] == nil {
					code, ok := codes[id]
					if !ok {
						code = builtInFormat(id)
					}
					w.keep(4*entryCost + 64*len(code))
					formats[id] = parseNumberFormat(code)
				}
				w.keep(32)
				w.formats = append(w.formats, formats[id])
			})
		}
	}
}

func (w *xlsx) readSheet(s *sheet, member string) {
	rels := w.relations(member)
	w.parse(member, func(x *xmlScanner) {
		row := 0
		for name := range x.descendants() {
			switch string(name) {
			case "row":
				if row = x.number("r", row+1); x.flag("hidden", false) {
					s.hiddenRows = hide(s.hiddenRows, row, row)
				}
				w.readRow(x, s)
				s.endRow(row, 1)
			case "col":
				if x.flag("hidden", false) {
					s.hiddenColumns = hide(s.hiddenColumns, x.number("min", 1), x.number("max", 1))
				}
			case "hyperlink":
				if link := rels.byID[x.relationID()]; link != "" {
					s.remark("Link on " + x.str("ref") + ": " + link)
				}
			}
		}
	})
	w.readComments(s, rels)
	w.parseIf(rels.byKind["drawing"], func(x *xmlScanner) { w.readDrawing(x, s, w.relations(rels.byKind["drawing"])) })
	s.finish()
}

func (w *xlsx) readRow(x *xmlScanner, s *sheet) {
	column := 0
	for depth := x.depth; x.within(depth); {
		if x.token == xmlStart && string(x.name) == "c" {
			column = max(columnOf(x.attr("r")), column+1)
			s.cell(column, w.readCell(x))
		}
	}
}

// readCell returns what a cell shows.
func (w *xlsx) readCell(x *xmlScanner) []byte {
	var format *numberFormat
	if style := x.number("s", 0); style >= 0 && style < len(w.formats) {
		format = w.formats[style]
	}
	var scratch [16]byte
	kind := append(scratch[:0], x.attr("t")...)
	w.value, w.formula = w.value[:0], w.formula[:0]
	stored := false
	for depth := x.depth; x.within(depth); {
		if x.token != xmlStart {
			continue
		}
		switch string(x.name) {
		case "v":
			w.value, stored = append(w.value[:0], x.text()...), true
		case "is":
			w.value, stored = appendRichText(w.value[:0], x), true
		case "f":
			w.formula = append(append(w.formula[:0], '='), x.text()...)
		}
	}
	if len(w.formula) == 1 {
		w.formula = append(w.formula, "(the formula of its neighbours)"...)
	}
	if !stored {
		return w.formula
	}
	text := w.value
	switch string(kind) {
	case "s":
		text = w.shared.at(w.value)
	case "str":
		text = unescapeCell(w.value)
	case "inlineStr":
	case "e":
		return w.value
	case "b":
		if len(w.value) == 0 {
			return nil
		}
		if string(w.value) == "1" || string(w.value) == "true" {
			return []byte("TRUE")
		}
		return []byte("FALSE")
	case "d":
		return w.isoDate(format)
	default:
		if len(w.formula) > 0 && (len(w.value) == 0 || w.uncalculated && string(w.value) == "0") {
			return w.formula
		}
		if format != nil {
			w.spend(format.tokens)
		}
		w.shown = format.appendValue(w.shown[:0], w.value, w.from1904)
		return w.shown
	}
	return format.text(text)
}

// isoDate shows a date as the strict form of the format stores it.
func (w *xlsx) isoDate(format *numberFormat) []byte {
	for _, layout := range [...]string{"2006-01-02T15:04:05", time.DateOnly, time.TimeOnly} {
		t, err := time.Parse(layout, strings.TrimSuffix(string(w.value), "Z"))
		if err != nil || format == nil || !format.sections[0].isDate {
			continue
		}
		if layout == time.TimeOnly {
			t = t.AddDate(1899, 11, 29)
		}
		serial := float64(t.UnixMilli())/1000/secondsADay + unixEpochSerial
		return format.appendValue(nil, strconv.AppendFloat(nil, serial, 'f', -1, 64), false)
	}
	return w.value
}

func (w *xlsx) readComments(s *sheet, rels relations) {
	// A thread is also stored as a plain comment, with an apology to old programs.
	threaded := map[string]bool{}
	w.parseIf(rels.byKind["threadedComment"], func(x *xmlScanner) {
		x.each("threadedComment", func() {
			cell, author := w.keepString(x.attr("ref")), w.people[x.str("personId")]
			threaded[cell] = true
			x.each("text", func() { s.remark(commentBy(author, " on "+cell, oneLine(string(x.text())))) })
		})
	})
	w.parseIf(rels.byKind["comments"], func(x *xmlScanner) {
		x.each("comment", func() {
			// Excel starts the text with the author's name.
			if cell := x.str("ref"); !threaded[cell] {
				s.remark(commentBy("", " on "+cell, oneLine(string(appendRichText(nil, x)))))
			}
		})
	})
}

func (w *xlsx) readDrawing(x *xmlScanner, s *sheet, rels relations) {
	for name := range x.descendants() {
		switch string(name) {
		case "txBody":
			if text := w.plainText(x); text != "" {
				s.remark("Text box: " + text)
			}
		case "chart":
			w.parseIf(rels.byID[x.relationID()], func(x *xmlScanner) { s.remark(w.readChart(x).caption()) })
		case "Fallback":
			x.skip()
		}
		w.release()
	}
}
