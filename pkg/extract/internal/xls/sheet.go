package xls

import (
	"errors"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/sheet"
)

// A sheetReader goes through a sheet twice: for all but its cells, and then for those.
type sheetReader struct {
	*workbook
	out *sheet.Sheet
	row int // that is being written, from 0
	// nextStyle is that of the next cell, where BIFF2 gives it a record of its own.
	nextStyle int
	// onChart is called on the first record of a chart, and must read to its last.
	onChart func()

	isSorted   bool
	lastCell   int
	hiddenRows []bool
	isFiltered bool
	results    results

	margins      [][2]string // each a label and its codes
	links, notes []remark
	drawing      drawing
	kept         int
}

// A remark is a link or a note on some cells.
type remark struct {
	address, text string
	object        int // that has a note's text, in BIFF8
}

func (w *workbook) readSheet(out *sheet.Sheet, index int) error {
	r := &w.records
	r.next = w.offsets[index]
	if !r.scan() || !isBOF(r.id) {
		return errNoStart
	}
	if r.data.U16(2) == partChart {
		w.readChart().write(out)
		return r.err
	}
	start := r.next
	s := &sheetReader{workbook: w, out: out, isSorted: true, lastCell: -1}
	defer func() { w.b.Keep(-s.kept) }()
	s.onChart = s.addChart
	s.eachRecord(start, s.survey)
	w.sheetBytes += r.next - start
	if w.sheetBytes > w.size {
		return errors.New("the sheets overlap")
	}
	s.hideRows(w.filters[index+1])

	s.onChart = func() { w.readChart() }
	s.writeCells(start)
	err := r.err
	if w.isGraph {
		r.next = start
		w.readChart().write(out)
	}
	s.writeRemarks()
	return err
}

func (s *sheetReader) keep(n int) bool {
	s.kept += n
	return s.b.Keep(n)
}

func (s *sheetReader) eachRecord(start int64, visit func()) {
	r := &s.records
	r.next = start
	for s.b.Err() == nil && r.scan() && r.id != recEOF {
		switch {
		case r.id == recCellStyle2:
			s.nextStyle = r.data.U16(0)
		case !isBOF(r.id):
			visit()
		case r.data.U16(2) == partChart:
			s.onChart()
		default:
			// The next sheet starts, though this one has not said that it ends.
			return
		}
	}
}

// survey takes any record in the first pass.
func (s *sheetReader) survey() {
	id, data := s.records.id, s.records.data
	if n := cellCount(id, data); n > 0 {
		first := data.U16(0)<<16 + data.U16(2)
		s.isSorted = s.isSorted && first > s.lastCell
		s.lastCell = first + n - 1
		if id == recFormula {
			s.results.add(data.From(6))
		}
		return
	}
	switch id {
	case recRow:
		const outlineLevel, hidden = 0x7, 0x20
		if flags := data.U8(12); flags&outlineLevel == 0 && (flags&hidden != 0 || data.U16(6) == 0 && flags&0x40 != 0) {
			s.hideRow(data.U16(0))
		}
	case recColInfo:
		if flags := data.U16(8); flags&1 != 0 || data.U16(4) == 0 {
			s.out.HideColumns(data.U16(0)+1, data.U16(2)+1)
		}
	case recColumnWidth2:
		if data.U16(2) == 0 && s.version == biff2 {
			s.out.HideColumns(data.U8(0)+1, data.U8(1)+1)
		}
	case recIndex:
		s.results.hasIndex = true
	case recFilterMode:
		s.isFiltered = true
	case recViewBegin:
		// A saved view repeats the page's settings as they were then.
		for s.records.id != recViewEnd && s.records.scan() {
			continue
		}
	case recHeader:
		s.addMargin("Header", s.cursorAt(0))
	case recFooter:
		s.addMargin("Footer", s.cursorAt(0))
	case recMoreMargins:
		s.addMoreMargins(data)
	case recHLink:
		s.addLink(data)
	case recNote:
		s.addNote(data)
	case recDrawing:
		s.continueDrawing(s.cursorAt(0))
	case recObj:
		s.addObject(data)
	case recTxO:
		s.addObjectText(data)
	}
}

func (s *sheetReader) hideRow(row int) {
	if s.hiddenRows == nil {
		s.hiddenRows = make([]bool, 1<<16)
		s.b.Spend(len(s.hiddenRows))
	}
	s.hiddenRows[row] = true
}

func (s *sheetReader) hideRows(filter [2]int) {
	for i, hidden := range s.hiddenRows {
		if row := i + 1; hidden && (!s.isFiltered || row <= filter[0] || row > filter[1]) {
			s.out.HideRows(row, row)
		}
	}
}

// addMargin takes a header or a footer, and returns what follows it.
func (s *sheetReader) addMargin(label string, c cursor) cursor {
	lengthSize := 1
	if s.version == biff8 {
		lengthSize = 2
	}
	if codes := c.string(lengthSize, 0).Text; s.keep(len(codes) + doc.EntryCost) {
		s.margins = append(s.margins, [2]string{label, string(codes)})
	}
	return c
}

// addMoreMargins takes the headers and footers of even pages, and of the first.
func (s *sheetReader) addMoreMargins(data raw.Bytes) {
	isOfView := data.U64(12) != 0
	c := s.cursorAt(38)
	for i, label := range [...]string{"Header", "Footer", "Header", "Footer"} {
		if !isOfView && data.U16(30+2*i) > 0 {
			c = s.addMargin(label, c)
		}
	}
}

func (s *sheetReader) addLink(data raw.Bytes) {
	address := sheet.Range(data.U16(4)+1, data.U16(0)+1, data.U16(6)+1, data.U16(2)+1)
	link := linkTarget(data.From(28))
	if s.keep(len(link) + doc.EntryCost) {
		s.links = append(s.links, remark{address: address, text: link})
	}
}

// linkTarget reads a Hyperlink Object of [MS-OSHARED] from its flags on. A place in
// the workbook itself gives "".
func linkTarget(data raw.Bytes) string {
	const hasTarget, hasPlace, hasName, hasFrame, targetIsText = 0x1, 0x8, 0x10, 0x80, 0x100
	flags, rest := data.U32(0), data.From(4)
	take := func(size int) raw.Bytes {
		field := rest.Slice(0, size)
		rest = rest.From(size)
		return field
	}
	text := func() string { return take(2 * take(4).U32(0)).UTF16() }
	for _, label := range [...]int{hasName, hasFrame} {
		if flags&label != 0 {
			text()
		}
	}
	const urlClass, inUTF16 = 0x79EAC9E0, 3
	target := ""
	switch {
	case flags&hasTarget == 0:
		return ""
	case flags&targetIsText != 0:
		target = text()
	case take(16).U32(0) == urlClass:
		target = take(take(4).U32(0)).UTF16()
	default:
		parents := strings.Repeat(`..\`, min(take(2).U16(0), 32))
		target = parents + raw.Western.Decode(take(take(4).U32(0)))
		take(24)
		if long := take(take(4).U32(0)); long.U16(4) == inUTF16 {
			target = parents + long.From(6).UTF16()
		}
	}
	if flags&hasPlace != 0 {
		target += "#" + text()
	}
	return target
}

func (s *sheetReader) addNote(data raw.Bytes) {
	const continues = 0xFFFF
	note := remark{address: doc.Address(data.U16(2)+1, data.U16(0)+1), object: data.U16(6)}
	if s.version < biff8 {
		note.text = s.codePage.Decode(data.Slice(6, data.U16(4)))
	}
	if !s.keep(len(note.text) + doc.EntryCost) {
		return
	}
	if last := len(s.notes) - 1; s.version < biff8 && last >= 0 && data.U16(0) == continues {
		s.keep(len(s.notes[last].text))
		s.notes[last].text += note.text
	} else {
		s.notes = append(s.notes, note)
	}
}

func (s *sheetReader) writeRemarks() {
	for _, link := range s.links {
		s.out.Link(link.address, link.text)
	}
	texts := map[int]string{}
	for _, o := range s.drawing.objects {
		texts[o.id] = o.text
	}
	for _, note := range s.notes {
		if s.version == biff8 {
			note.text = texts[note.object]
		}
		// Excel starts the text with the author's name.
		s.out.Comment(note.address, "", note.text)
	}
	s.writeDrawing()
	for _, margin := range s.margins {
		s.out.Margin(margin[0], margin[1])
	}
}
