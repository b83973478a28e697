package extract

import "conch.example/conch.git/pkg/extract/internal/doc"

type (
	// Document is a file to read: its Name, Type, Data and Size.
	Document = doc.File
	// Options can Pick pages, slides or sheets, ask for a workbook's Cells, and be
	// told the Total, the Progress and any Notice.
	Options = doc.Options
	// Part is one piece of a document. Its Kind says which fields are set.
	Part = doc.Part
	// Place is a page, a slide or a sheet: its Unit, Number and Title, and a Row.
	Place = doc.Place
	// Unit is what a document is divided into.
	Unit = doc.Unit
	// Error says why a document can't be read to its end. The parts before it are good.
	Error = doc.Error
)

// The kinds of [Part]. Files come after all the text.
const (
	// Text is the next piece of the document's text: valid UTF-8 in whole lines.
	// Every page, slide, sheet and heading starts a new one.
	Text = doc.TextPart
	// File is an archive's member, an email's attachment or an embedded document.
	File = doc.FilePart
	// Page is a page that has no text. Open draws it as a picture.
	Page = doc.PagePart
	// Picture is a picture in the document. It follows the text that marks its place.
	Picture = doc.PicturePart
	// Note is a plain sentence, with its Cause.
	Note = doc.NotePart
	// Unshown says that the original holds more than its text, such as a tracked
	// deletion, so that it must not be sent in the text's place. It comes at most once.
	Unshown = doc.UnshownPart
	// Row is a visible row of a sheet, if the [Options] ask for Cells.
	Row = doc.RowPart
)

// The causes of a [Note].
const (
	Lost     = doc.Lost     // something could not be read
	HeldBack = doc.HeldBack // something is hidden from the person, and was left out
	Guessed  = doc.Guessed  // nothing is missing, but an encoding was guessed
)

// The units.
const (
	Pages  = doc.Pages
	Slides = doc.Slides
	Sheets = doc.Sheets
)

// ErrEnough is returned for a Text or Row part to say that no more text of the
// current sheet or document is wanted. The reader goes on with the next sheet or
// file, if there is one, and does not count it as a failure.
var ErrEnough = doc.ErrEnough
