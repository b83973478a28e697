// Package msdoc reads the documents of Word 6 to 2003. It follows [MS-DOC].
package msdoc

import (
	"cmp"
	"math/bits"
	"slices"

	"conch.example/conch.git/pkg/extract/internal/cfb"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/lists"
	"conch.example/conch.git/pkg/extract/internal/ole"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/word"
)

type reader struct {
	*file
	b                              *doc.Builder
	text                           *text
	characterPages, paragraphPages *formatPages
	sections                       plc

	plain            style
	styles           []style
	inCharacterStyle bool
	fonts            []font

	lists               []*word.List
	oldList, oldOutline lists.Counter
	oldOutlineStyle     lists.Style

	notes    []note // in the order of their marks
	authors  []string
	drawings *drawings
	pool     *cfb.Entry
	objects  *ole.Objects

	fields  word.Fields
	decoded []byte
	written int // characters
}

// Read reads a document in a compound file.
func Read(b *doc.Builder, root *cfb.Entry) error {
	f := openFile(root)
	switch {
	case len(f.fib) < pageSize:
		return errBroken
	case f.fib.U16(10)&fibEncrypted != 0:
		return doc.Locked()
	case f.fib.U16(2) < firstWord6:
		return doc.SaveAs("from a version of Word before 6", ".docx")
	}
	// Pieces may repeat each other, but only those of a broken file do so this much.
	if f.main.Err() == nil && int64(f.starts[storyCount]) > 4*f.main.Len() {
		return errBroken
	}
	text, err := f.readText()
	if err != nil {
		return err
	}
	r := &reader{
		file: f, b: b, text: text, objects: ole.NewObjects(b), pool: root.Child("ObjectPool"),
		characterPages: f.readFormatPages(atCharacterPages), paragraphPages: f.readFormatPages(atParagraphPages),
		sections: parsePLC(f.structure(atSections), 12),
	}
	r.readFonts()
	r.readStyles()
	// Without these, what is hidden can't be told from what is not.
	if f.missing != nil {
		return f.missing
	}
	r.readLists()
	r.readNotes()
	r.write(0, f.starts[bodyStory+1])
	r.writeOldBoxes()
	r.writeMargins()
	return cmp.Or(f.missing, f.main.Err())
}

// A note is a footnote, an endnote or a comment.
type note struct {
	mark       int // where it is cited
	kind       doc.NoteKind
	start, end int
	author     int
}

func (r *reader) readNotes() {
	commentSize, authorAt := 30, 20
	if r.old {
		commentSize, authorAt = 20, 10
	}
	add := func(kind doc.NoteKind, s story, marks plc, textsAt int) {
		texts := parsePLC(r.structure(textsAt), 0)
		for i := 0; i < marks.count && r.b.Keep(doc.EntryCost); i++ {
			n := note{mark: marks.position(i), kind: kind, author: marks.item(i).U16(authorAt)}
			n.start, n.end = r.span(s, texts, i)
			if n.mark < r.starts[bodyStory+1] {
				r.notes = append(r.notes, n)
			}
		}
	}
	add(doc.Footnote, footnoteStory, parsePLC(r.structure(atFootnoteMarks), 2), atFootnoteTexts)
	add(doc.Endnote, endnoteStory, parsePLC(r.structure(atEndnoteMarks), 2), atEndnoteTexts)
	add(doc.CommentNote, commentStory, parsePLC(r.structure(atCommentMarks), commentSize), atCommentTexts)
	slices.SortStableFunc(r.notes, func(a, b note) int { return a.mark - b.mark })

	for names := r.structure(atCommentAuthors); len(names) > 0 && r.b.Keep(doc.EntryCost); {
		name, size := names.Slice(2, 2*names.U16(0)).UTF16(), 2+2*names.U16(0)
		if r.old {
			name, size = r.codePage.Decode(names.Slice(1, names.U8(0))), 1+names.U8(0)
		}
		r.authors, names = append(r.authors, name), names.From(size)
	}
}

func (r *reader) writeNote(l *doc.Line, n note) {
	blocks := r.b.Capture(func() { r.write(n.start, n.end) })
	if n.kind == doc.CommentNote {
		author := ""
		if n.author < len(r.authors) {
			author = r.authors[n.author]
		}
		blocks = doc.CommentBy(author, blocks)
	}
	l.Note(n.kind, blocks)
}

// The headers and footers of a section, in the order of their texts.
const (
	evenHeader = iota
	oddHeader
	evenFooter
	oddFooter
	firstHeader
	firstFooter
	marginKinds
)

// writeMargins writes the headers and footers that the pages show. A section that has
// none of a kind takes that of the section before.
func (r *reader) writeMargins() {
	texts, settings := parsePLC(r.structure(atHeaders), 0), r.structure(atSettings)
	facingPages := settings.U8(0)&1 != 0
	// The first texts are the separators of notes. Word 6 has only those in use.
	next := marginKinds
	if r.old {
		next = bits.OnesCount8(uint8(settings.U8(1)))
	}
	var current [marginKinds][2]int
	for section := 0; section < r.sections.count && r.b.OK(); section++ {
		titlePage, present := r.sectionFormat(section)
		for kind := range marginKinds {
			if present>>kind&1 != 0 {
				if start, end := r.span(headerStory, texts, next); end > start {
					current[kind] = [2]int{start, end}
				}
				next++
			}
			if (kind == evenHeader || kind == evenFooter) && !facingPages || kind >= firstHeader && !titlePage {
				continue
			}
			label := "Footer"
			if kind == evenHeader || kind == oddHeader || kind == firstHeader {
				label = "Header"
			}
			r.b.Margin(label, r.b.Capture(func() { r.write(current[kind][0], current[kind][1]) }))
			current[kind] = [2]int{}
		}
	}
}

// sectionFormat says whether a section's first page differs, and has a bit for each
// kind of header and footer that it has a text for.
func (r *reader) sectionFormat(section int) (titlePage bool, present int) {
	const none = 0xFFFFFFFF
	var changes raw.Bytes
	if at := r.sections.item(section).U32(2); at != none {
		size, _ := r.main.Slice(at, 2) // A section with no properties is a plain one.
		changes, _ = r.main.Slice(at+2, size.U16(0))
		r.b.Spend(len(changes))
	}
	if !r.old {
		present = 1<<marginKinds - 1
	}
	for code, operand := range (properties{changes, r.old}).all() {
		if code == setTitlePage {
			titlePage = operand.U8(0) != 0
		} else if code == setOldHeaders && r.old {
			present = operand.U8(0)
		}
	}
	return titlePage, present
}
