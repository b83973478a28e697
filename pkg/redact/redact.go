// Package redact masks secrets and drops the characters that people can't see.
//
// [String] cleans a text that is in memory, and a [Filter] one that
// comes in pieces. A secret is known by its own form, as a token with its issuer's
// prefix is, or by the name that it stands under. Names stay, and so do line ends,
// so line numbers still agree with the source. The one exception is a hunk that is
// dropped for [Filter.Ignored].
package redact

import "sync"

// Mark is a place where the text was changed.
type Mark struct {
	At int // the offset in the cleaned text
	// Key names what was masked, such as "GitHub token". It is empty where a
	// hidden character or a terminal code was dropped.
	Key string
	// Count is how many hidden characters and codes stood here in a row, or 1 for a key.
	Count int
	// Dropped says that a hunk was left out here for [Filter.Ignored].
	Dropped bool
}

// ignoredHunk is the Key of a mark that is Dropped.
const ignoredHunk = "ignored hunk"

// moved returns the mark at an offset that is larger by n.
func (m Mark) moved(n int) Mark {
	m.At += n
	return m
}

// addMark appends a mark to those before it, joining hidden text at one place, so
// that there are never many more marks than characters.
func addMark(marks []Mark, m Mark) []Mark {
	if n := len(marks) - 1; n >= 0 && m.Key == "" && marks[n].Key == "" && marks[n].At == m.At {
		marks[n].Count += m.Count
		return marks
	}
	return append(marks, m)
}

// String returns s cleaned, and where it was changed.
func String(s string) (string, []Mark) {
	f := filters.Get().(*Filter)
	defer filters.Put(f)
	*f = Filter{}
	text, marks := f.Next([]byte(s), true)
	if len(marks) == 0 {
		return s, nil
	}
	return string(text), marks
}

// filters serves [String], which is called for the name of every file in a folder.
var filters = sync.Pool{New: func() any { return new(Filter) }}

// Filter cleans one text. The result is the same however the text is split. The
// zero value is ready to use. The fields say what the text is, since the rules
// differ for settings, source code, prose and credential files.
type Filter struct {
	// Name is the file's name or slash-separated path. Where it says nothing
	// about the kind, as for a pipe, each line is judged by its looks.
	Name string
	// Credential says that the file exists to hold secrets, so that every value
	// in it is masked. It is needed where Name no longer shows that.
	Credential bool
	// Document says that the text was extracted from a document or a mail.
	Document bool
	// Ignored, if set, reports whether a path in a diff's header must be kept
	// from models. That file's hunks are dropped.
	Ignored func(path string) bool
	// Misread says that OCR gave the text, so that keys are misspelt. Unlike the
	// other fields, it may be set between two pieces.
	Misread bool

	// Hidden text goes first, or it could break a key in two.
	hidden hiddenStage
	masker masker
	// skipped sees only the lines that are given to Skip.
	skipped *masker
	started bool
	resumes bool // the next piece may not go on from the last
}

func (f *Filter) start() {
	if !f.started {
		f.started = true
		f.masker.ignored, f.masker.file = f.Ignored, fileOf(f.Name, f.Credential, f.Document)
	}
}

// Next takes the next piece of the text, and returns as much cleaned text as
// is final, with marks that count from its start. A piece that ends with a
// line end and needs no change comes back as it is, uncopied. The results are
// valid until the next call.
func (f *Filter) Next(p []byte, last bool) ([]byte, []Mark) {
	f.start()
	if f.resumes {
		p = withKeyStart(p)
	}
	f.resumes = false
	text, marks := f.hidden.next(p, last)
	text, marks = f.masker.next(text, marks, last)
	if f.Misread {
		return maskMisread(text, marks)
	}
	return text, marks
}

// Skip says that the next piece may not go on from the last, as at the start of a
// page, so it may start in the middle of a key. It takes any whole lines that are left
// out, since they may hold the header that tells which column of later rows is secret.
func (f *Filter) Skip(lines []byte) {
	f.start()
	f.resumes = true
	if len(lines) == 0 || f.masker.table.separator != 0 {
		return
	}
	if f.skipped == nil {
		f.skipped = &masker{file: f.masker.file}
	}
	f.skipped.next(lines, nil, false)
	if f.skipped.table.separator != 0 {
		f.masker.table, f.masker.nextLine = f.skipped.table, len(f.masker.held)
	}
}

// needMore is the size of a match that can't be judged without the next piece.
const needMore = -1

// carry joins what a stage held back to its next piece.
type carry struct {
	held   []byte
	joined []byte
}

func (c *carry) join(p []byte) []byte {
	if len(c.held) == 0 {
		return p
	}
	c.joined = append(append(c.joined[:0], c.held...), p...)
	return c.joined
}

func (c *carry) hold(p []byte) { c.held = append(c.held[:0], p...) }
