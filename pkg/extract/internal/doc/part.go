package doc

import (
	"io"
	"strconv"

	"conch.example/conch.git/internal/typed"
)

// A Reader fills b with the document in f. An error that is not an [Error] is
// taken for damage, and so is a panic.
type Reader = func(b *Builder, f File) error

// File is a file to read.
type File struct {
	Name string // its cleaned name
	Type string // its MIME type, without parameters, as package sniff gives it
	Data io.ReaderAt
	Size int64
}

// Stream returns the file's bytes from their start.
func (f File) Stream() *io.SectionReader { return io.NewSectionReader(f.Data, 0, f.Size) }

// Options says what is wanted of a document. Each field may be left out.
type Options struct {
	// Pick is asked about each page, slide and sheet, and only those for
	// which it returns true are read. It is told the Title only of a sheet. It is
	// never asked in a document that has none of these.
	Pick func(Place) bool
	// Cells asks for a workbook's rows as Row parts, in place of their text. It serves Conch's queries.
	Cells bool
	// Draw asks for each picked page of a PDF as a Page part, in place of its text.
	Draw bool
	// OCR names the languages in which tesseract reads a PDF's scanned pages, such
	// as "eng" or "deu+eng". If it is empty, they are not read.
	OCR string
	// Encoding is that of text which states none and is not UTF-8, as in a mail or
	// an archive's names. If it is empty, there is a guess.
	Encoding string

	// Total is told how many pages, slides or sheets there are, picked or not,
	// before the first part. OpenDocument files tell it after the last.
	Total func(unit Unit, n int)
	// Progress is told how many pages, slides or sheets are done.
	Progress func(done, total int)
	// Notice gets a sentence about the run, such as why it is slow this once.
	Notice func(sentence string)
}

// Unit is what a document is divided into.
type Unit string

// The units.
const (
	Pages  Unit = "page"
	Slides Unit = "slide"
	Sheets Unit = "sheet"
)

// Place is a page, a slide or a sheet. It is zero in a document that has none.
type Place struct {
	Unit   Unit
	Number int    // from 1; hidden slides and sheets count
	Title  string // a sheet's name, or a slide's title
	// Row is a sheet's row, from 1. In a Text part it is that of the first line,
	// and each later line is the next row, though the part's last row may take
	// several lines. It is 0 for lines that are no rows.
	Row int
}

// PartKind says which fields of a [Part] are set.
type PartKind int

// The kinds of part. Package extract explains them.
const (
	TextPart PartKind = iota
	FilePart
	PagePart
	PicturePart
	NotePart
	UnshownPart
	RowPart
)

// Cause says what a note tells of.
type Cause int

// The causes. Package extract explains them.
const (
	Lost Cause = iota
	HeldBack
	MayPass // becomes Lost, with the part's MayPass set
	Guessed
)

// An Opener gives the bytes of a file or a picture.
type Opener = func() (io.Reader, error)

// Part is one piece of a document. Its Text, Cells and Open are valid only until
// the function that was handed the part returns.
type Part struct {
	Kind PartKind
	// Text holds the lines of a Text part, the sentence of a Note, or the
	// description of a Picture.
	Text []byte

	// Place is where a Text, Page, Picture or Row stands.
	Place
	// Line is the number, from 1, of a Text part's first line in the document's
	// text, or of the line that stands for a Picture.
	Line int
	// Starts says that the first line of a Text part is the marker of its Place.
	Starts bool
	// Heading and Level are set if the first line of a Text part is a heading.
	Heading string
	Level   int

	// Recognized says that the text of a Page follows it, as read by OCR.
	Recognized bool
	// Cause is set for a Note. MayPass says that another try may read what was Lost.
	Cause   Cause
	MayPass bool
	// Cells are those of a Row that are not empty, from left to right.
	Cells []typed.Cell

	// Name is a File's or a Picture's path inside the document, with slashes and
	// not cleaned. A picture may have none.
	Name string
	// Size is a File's unpacked size as the document states it, or -1.
	Size int64
	// Charset is the encoding that an email states for a File, or the one that a
	// Guessed note names.
	Charset string
	// Open gives the bytes of a File, a Page or a Picture, and costs nothing unless
	// it is called. It is nil for a member that is a link or a device.
	Open Opener
}

// ColumnName returns the letters of a column, which counts from 1.
func ColumnName(column int) string {
	name := ""
	for ; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}

// Address returns a cell's address, such as "B2".
func Address(column, row int) string { return ColumnName(column) + strconv.Itoa(row) }

// A Row is a row of a sheet that has cells.
type Row struct {
	Number int
	Cells  []typed.Cell
	// HiddenAbove counts the hidden rows between this and the row before.
	HiddenAbove int
}
