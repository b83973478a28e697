// Package excerpt chooses the passages of a text, or of a folder, that fit a
// share of a prompt. The person's words choose what stays.
//
// Start with [Ask]. Write one text to [Question.Scan] and call [Text.Choose], or
// write each file of a folder to [Question.Survey] and call [Folder.Choose].
//
// The package does no I/O. It is given valid UTF-8 that is already masked, in
// one pass, and the result does not depend on how the writes split it. Sizes
// are in characters, and lines count from 1.
package excerpt

// Keep says which part of a text stays when it is cut.
type Keep string

// The choices. The zero value is Auto.
const (
	Auto  Keep = "auto"
	Start Keep = "start"
	End   Keep = "end"
	Both  Keep = "both"
	// Outline keeps only declarations and headings, even of a text that fits.
	Outline Keep = "outline"
)

func (k Keep) byPosition() bool { return k == Start || k == End || k == Both }

// Source says what a text is.
type Source struct {
	Name string // as the model sees it, with forward slashes
	Type string // the media type of the file
	// Document says that the text is Markdown that was made from another format.
	Document bool
	// Returns says that its lines end in a carriage return alone.
	Returns bool
	// Changed are lines that matter whatever the words, as those that a diff changes do.
	Changed []int64
}

// Unit is what a [Landmark] starts.
type Unit uint8

// The units. The lines after a Row or a Line count on from its number, so only
// a jump needs a new landmark. A Row of number 0 starts lines that are no rows.
const (
	Page Unit = iota + 1
	Slide
	Sheet
	Heading
	Row
	Line // for a text that holds only some lines of its file
)

// Landmark says that a page, a heading or the like starts on a line of the text.
type Landmark struct {
	Unit   Unit
	Line   int64
	Number int64
	Title  string // of a sheet, a slide or a heading; masked
	Level  int    // of a heading, from 1
}

// Span is a range of bytes in a text. End is not part of it.
type Span struct {
	Start int64 `json:"start"`
	End   int64 `json:"end"`
}

// Piece is a stretch of the text, or lines that were added to it.
type Piece struct {
	Text []byte
	// Added says that it is a marker, an outline or a summary, and has no Offset or Line.
	Added  bool
	Offset int64 // of its first byte
	Line   int64 // on which it starts
}

// Size is how much there is in all of a text.
type Size struct {
	Chars, Bytes, Lines   int64
	Pages, Slides, Sheets int64
}

// Excerpt is what was chosen of one text. Its pieces, joined, are the body to send.
type Excerpt struct {
	Pieces []Piece
	Whole  bool  // the pieces are the text, with nothing added
	Chars  int64 // in the pieces
	Kept   int64 // of those, the text's own
	// Places says what was sent, in whole or in part, as it is spelt after "#".
	Places string
	// Matched says that the words chose some of it.
	Matched bool
	Total   Size
}

// Spans returns where the kept pieces stand in the text.
func (e *Excerpt) Spans() []Span {
	var spans []Span
	for _, p := range e.Pieces {
		if !p.Added {
			spans = append(spans, Span{p.Offset, p.Offset + int64(len(p.Text))})
		}
	}
	return spans
}

// String returns the pieces, joined.
func (e *Excerpt) String() string {
	var text []byte
	for _, p := range e.Pieces {
		text = append(text, p.Text...)
	}
	return string(text)
}

// Match is a passage that a search found.
type Match struct {
	Piece
	Place string // as it is spelt after "#"
}
