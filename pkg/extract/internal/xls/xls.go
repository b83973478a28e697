// Package xls reads the workbooks of Excel 2 to 2003. It follows [MS-XLS].
package xls

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"conch.example/conch.git/pkg/extract/internal/cfb"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/numfmt"
	"conch.example/conch.git/pkg/extract/internal/officeart"
	"conch.example/conch.git/pkg/extract/internal/ole"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/sheet"
	"conch.example/conch.git/pkg/extract/internal/symbols"
)

// The versions of the format. BIFF5 is that of Excel 5 and 95, and BIFF8 the last.
const (
	biff2 = 2
	biff3 = 3
	biff4 = 4
	biff5 = 5
	biff8 = 8
)

// What a part of the stream is, as its first record says.
const (
	partGlobals   = 0x0005
	partChart     = 0x0020
	partWorkbook4 = 0x0100
)

var errNoStart = errors.New("a part of the workbook doesn't start where it should")

// A workbook has what its sheets share.
type workbook struct {
	b       *doc.Builder
	root    *cfb.Entry // nil for a bare stream
	records records
	version int
	// size is the stream's. The sheets that were read so far took sheetBytes of it.
	size, sheetBytes int64
	// isGraph is set for a chart of Microsoft Graph, which has its data on a sheet. See [MS-OGRAPH].
	isGraph bool

	book     *sheet.Book
	sheets   []sheet.Listed
	offsets  []int64 // of the sheets
	codePage raw.CodePage
	formats  numfmt.Table
	styles   []style
	shared   sheet.Strings
	fonts    []symbols.Font
	// fontPages has the code page of each font's text before BIFF8, or 0.
	fontPages  []raw.CodePage
	hasSymbols bool
	filters    map[int][2]int // the first and last row, by the sheet's number

	// What formulas need, if they were not worked out.
	hasEngine, isFromCalc bool
	references            raw.Bytes
	linkedBooks           int

	picturesAt int64
	pictures   *officeart.Store
	objects    *ole.Objects

	text, units, runs []byte
}

type style struct {
	sheet.Style
	codePage raw.CodePage
	formatID int
}

// Read reads a workbook in a compound file.
func Read(b *doc.Builder, root *cfb.Entry) error {
	stream := cmp.Or(root.Child("Workbook"), root.Child("Book")).Open()
	return read(b, root, stream, stream.Len())
}

// ReadBare reads records with no compound file around them, as Excel saved them up
// to version 4 and as some programs still export them.
func ReadBare(b *doc.Builder, f doc.File) error { return read(b, nil, f.Stream(), f.Size) }

func read(b *doc.Builder, root *cfb.Entry, stream io.ReaderAt, size int64) error {
	w := &workbook{
		b: b, root: root, size: size, records: records{window: cfb.Window{Stream: stream}}, book: sheet.NewBook(b),
		codePage: raw.Western, filters: map[int][2]int{},
		objects: ole.NewObjects(b), formats: numfmt.Table{BareDates: true},
	}
	if err := w.readGlobals(); err != nil {
		return err
	}
	w.book.Read(w.sheets, func(out *sheet.Sheet, i int) {
		err := w.readSheet(out, i)
		out.Finish()
		b.Fail(err)
	})
	return nil
}

func (w *workbook) readGlobals() error {
	r := &w.records
	if !r.scan() || !isBOF(r.id) {
		return errNoStart
	}
	w.version = versionOf(r.id, r.data)
	w.isGraph = r.data.U16(0) == 0x0680
	isLoneSheet := r.data.U16(2) != partGlobals
	if w.version == biff4 && r.data.U16(2) == partWorkbook4 {
		return doc.SaveAs("a bound workbook of Excel 4", ".xlsx")
	}
	for w.b.Err() == nil && r.scan() && r.id != recEOF && !isBOF(r.id) {
		if r.id == recFilePass && r.unlock(w.version) != nil {
			return doc.Locked()
		}
		w.readGlobal()
	}
	w.parseFormats()
	if isLoneSheet {
		// Its formats lie among its own records. If it is cut off, reading the sheet finds that.
		w.sheets, w.offsets, r.err = []sheet.Listed{{}}, []int64{0}, nil
	} else if r.err == nil {
		w.findSheets()
	}
	return r.err
}

// findSheets corrects the sheets' offsets, which some programs get wrong. The sheets
// then follow in their order.
func (w *workbook) findSheets() {
	r := &w.records
	startsWell := func(i int) bool { return isBOF(r.window.At(w.offsets[i], headerSize).U16(0)) }
	if len(w.sheets) == 0 || startsWell(0) && startsWell(len(w.sheets)-1) {
		return
	}
	for found, depth := 0, 0; found < len(w.sheets) && r.scan(); {
		switch {
		case r.id == recEOF:
			depth = max(0, depth-1)
		case isBOF(r.id) && depth == 0:
			w.offsets[found] = r.at
			found++
			depth++
		case isBOF(r.id):
			depth++
		}
	}
	// A sheet that is missing fails when its turn comes.
	r.err = nil
}

func versionOf(id int, bof raw.Bytes) int {
	switch {
	case id != recBOF:
		return biff2 + id>>9
	case bof.U8(1) == 0x06:
		return biff8
	case bof.U8(1) >= biff2 && bof.U8(1) <= biff4:
		return bof.U8(1)
	}
	return biff5
}

func (w *workbook) readGlobal() {
	data := w.records.data
	switch w.records.id {
	case recCodePage:
		const mac = 32768
		w.codePage = raw.CodePage(data.U16(0))
		if w.codePage == mac {
			w.codePage = raw.MacRoman
		}
	case recDate1904:
		w.book.From1904 = data.U16(0) != 0
	case recBoundSheet:
		const module = 6
		if data.U8(5) != module && w.b.Keep(4*doc.EntryCost) {
			w.offsets = append(w.offsets, int64(data.U32(0)))
			listed := sheet.Listed{Hidden: data.U8(4)&3 != 0, Name: "Chart data"}
			if !w.isGraph {
				listed.Name = w.stringAt(6, 1)
			}
			w.sheets = append(w.sheets, listed)
		}
	case recFont, recFont3:
		w.readFont(data)
	case recFormat, recFormat2:
		w.readFormat(data)
	case recXF:
		w.addStyle(data.U16(0), data.U16(2))
	case recXF3, recXF4:
		w.addStyle(data.U8(0), data.U8(1))
	case recXF2:
		w.addStyle(data.U8(0), data.U8(2)&0x3F)
	case recSST:
		w.readSharedStrings()
	case recName:
		w.readFilterRange(data)
	case recEngine:
		w.hasEngine = true
	case recWriter:
		// LibreOffice works all formulas out, though it asks for that to be done again.
		w.isFromCalc = bytes.Contains(data.Slice(0, 8), []byte("Calc "))
	case recLinkedBook:
		w.linkedBooks++
	case recReferences:
		w.references = slices.Clone(data)
	case recDrawingGroup:
		w.picturesAt = cmp.Or(w.picturesAt, w.records.at)
	}
}

func (w *workbook) readFont(data raw.Bytes) {
	nameAt, codePage := 6, raw.CodePage(0)
	switch {
	case w.version == biff2:
		nameAt = 4
	case w.version >= biff5:
		nameAt, codePage = 14, raw.OfCharset(data.U8(12))
	}
	font := symbols.Named(w.stringAt(nameAt, 1))
	w.hasSymbols = w.hasSymbols || font != 0
	if len(w.fonts) == 4 {
		// No font has the number 4.
		w.fonts, w.fontPages = append(w.fonts, 0), append(w.fontPages, 0)
	}
	if w.b.Keep(32) {
		w.fonts, w.fontPages = append(w.fonts, font), append(w.fontPages, codePage)
	}
}

func (w *workbook) readFormat(data raw.Bytes) {
	// Before BIFF5, formats are numbered as they come.
	id, code := w.formats.Len(), ""
	switch {
	case w.records.id == recFormat2:
		code = w.stringAt(0, 1)
	case w.version < biff5:
		code = w.stringAt(2, 1)
	case w.version == biff5:
		id = data.U16(0)
		code = w.stringAt(2, 1)
	default:
		id = data.U16(0)
		code = w.stringAt(2, 2)
	}
	w.formats.Define(w.b.Limits, id, code)
}

func (w *workbook) addStyle(font, formatID int) {
	if w.b.Keep(64) {
		w.styles = append(w.styles, style{sheet.Style{Font: sheet.At(w.fonts, font)}, sheet.At(w.fontPages, font), formatID})
	}
}

// parseFormats waits for the last record, since a style may come before its format.
func (w *workbook) parseFormats() {
	for i := range w.styles {
		w.styles[i].Format = w.formats.Format(w.b.Limits, w.styles[i].formatID)
	}
}

// readFilterRange reads the built-in name that says which rows a sheet's filter covers.
func (w *workbook) readFilterRange(data raw.Bytes) {
	const builtIn, filterDatabase, area3D = 0x20, 0x0D, 0x1B
	name, rowsAt, mask := data.From(14), 15, 0x3FFF
	width := 1
	if w.version == biff8 {
		width += name.U8(0) & 1
		name, rowsAt, mask = name.From(1), 3, 0xFFFF
	}
	isFilter := data.U16(0)&builtIn != 0 && name.U8(0) == filterDatabase || string(name.Slice(0, data.U8(3))) == "_FilterDatabase"
	formula := name.From(width * data.U8(3))
	if isFilter && formula.U8(0)&0x1F == area3D {
		w.filters[data.U16(8)] = [2]int{formula.U16(rowsAt)&mask + 1, formula.U16(rowsAt+2)&mask + 1}
	}
}
