package reading

import "conch.example/conch.git/internal/excerpt"

// Given is a stored attachment, and what a model was given of its text.
type Given struct {
	Input Input  // reads it whole, by the rules of its messages
	Place string // what the person picked of it
	// All says that it is all of the text that was picked. Otherwise Spans has the
	// bytes of that text, by the name of each file. It is nil if they are not known.
	All   bool
	Spans map[string][]excerpt.Span
	// Converted says that the text came by OCR, or is a web page's Markdown.
	Converted   bool
	OCRLanguage string // empty for the default
}
