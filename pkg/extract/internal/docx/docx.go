// Package docx reads Word's files.
package docx

import (
	"path"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/bundle"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/drawing"
	"conch.example/conch.git/pkg/extract/internal/mail"
	"conch.example/conch.git/pkg/extract/internal/symbols"
	"conch.example/conch.git/pkg/extract/internal/word"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

type document struct {
	story
	styles        map[string]style
	lists         map[string]*list
	abstractLists map[string]*abstractList
	notes         map[string]doc.Blocks // by kind and id, until they are cited
	evenPages     bool                  // have headers of their own
	margins       []margin

	defaultPaint paint
	hasBackdrop  *bool // once white text makes it matter
	hasWhiteText bool
}

// A story is the state of one member: the body, the notes or a header.
type story struct {
	drawing.Reader
	fields word.Fields
	onPage bool // in the body, and in no table
}

type margin struct{ label, member string }

// noteKinds has the names that the file gives to the kinds of note.
var noteKinds = [...]string{doc.Footnote: "footnote", doc.Endnote: "endnote", doc.CommentNote: "comment"}

// Read reads the document whose main member x stands in.
func Read(b *bundle.Bundle, x *xmlscan.Scanner, rels bundle.Relations) {
	d := &document{
		story:  story{Reader: drawing.Reader{Bundle: b, Rels: rels}, onPage: true},
		styles: map[string]style{}, notes: map[string]doc.Blocks{},
		lists: map[string]*list{}, abstractLists: map[string]*abstractList{},
	}
	b.ParseIf(rels.First("styles"), d.readStyles)
	b.ParseIf(rels.First("numbering"), d.readNumbering)
	b.ParseIf(rels.First("settings"), func(x *xmlscan.Scanner) {
		x.Each("evenAndOddHeaders", func() { d.evenPages = x.Flag("val", true) })
	})
	for _, kind := range noteKinds {
		d.readNotes(kind, rels.First(kind+"s"))
	}
	x.Each("body", func() { d.blocks(x) })
	for _, m := range d.margins {
		d.readStory(m.member, func(x *xmlscan.Scanner) {
			d.Margin(m.label, d.Capture(func() { d.blocks(x) }))
		})
	}
	if d.hasWhiteText {
		d.Note(doc.HeldBack, "White text on the white page was left out.")
	}
	if len(d.notes) > 0 { // Nothing that is shown cites them.
		d.Unshown()
	}
}

func (d *document) readStory(member string, walk func(*xmlscan.Scanner)) {
	d.ParseIf(member, func(x *xmlscan.Scanner) {
		outer := d.story
		d.story = story{Reader: drawing.In(d.Bundle, member)}
		walk(x)
		d.story = outer
	})
}

func (d *document) readNotes(kind, member string) {
	d.readStory(member, func(x *xmlscan.Scanner) {
		for range x.Children() {
			if strings.Contains(strings.ToLower(x.Str("type")), "separator") || x.Is("type", "continuationNotice") {
				continue
			}
			id, author := x.Str("id"), x.Str("author")
			blocks := d.CaptureToKeep(func() { d.blocks(x) })
			if kind == "comment" {
				blocks = doc.CommentBy(author, blocks)
			}
			if len(blocks) > 0 {
				d.notes[kind+id] = blocks
			}
		}
	})
}

// section notes the headers and footers that a section shows.
func (d *document) section(x *xmlscan.Scanner) {
	var first []margin
	for name := range x.Children() {
		switch string(name) {
		case "headerReference", "footerReference":
			m := margin{"Footer", d.Target(x)}
			if name[0] == 'h' {
				m.label = "Header"
			}
			if x.Is("type", "first") {
				first = append(first, m)
			} else if d.evenPages || !x.Is("type", "even") {
				d.margins = append(d.margins, m)
			}
		case "titlePg":
			if x.Flag("val", true) {
				d.margins, first = append(d.margins, first...), nil
			}
		}
	}
}

// blocks reads the paragraphs and tables inside the current element.
func (d *document) blocks(x *xmlscan.Scanner) {
	l := d.NewLine()
	for name := range x.Descendants() {
		d.blockElement(x, name, l)
	}
	l.End(doc.Role{})
}

func (d *document) blockElement(x *xmlscan.Scanner, name []byte, l *doc.Line) {
	switch string(name) {
	case "p":
		d.readParagraph(x, l)
	case "tbl":
		l.End(doc.Role{})
		d.readTable(x)
	case "sectPr":
		d.section(x)
	case "altChunk":
		d.importedChunk(d.Target(x))
	case "AlternateContent":
		d.Alternatives(x, func() { d.blocks(x) })
	case "del", "moveFrom":
		d.Unshown()
		x.Skip()
	case "sdtPr":
		x.Skip()
	}
}

func (d *document) readParagraph(x *xmlscan.Scanner, l *doc.Line) {
	var own style
	var look format
	for name := range x.Children() {
		if string(name) != "pPr" {
			d.inlineElement(x, name, l, look)
			continue
		}
		d.paragraphProperties(x, &own)
		own = d.inherit(own)
		look.Marks = own.look.On & (doc.Hidden | doc.Struck)
		look.font, look.paint = symbols.Named(own.font), own.paint
	}
	if !own.joined {
		role := d.role(own)
		role.Heading = own.heading
		l.End(role)
	}
}

func (d *document) readTable(x *xmlscan.Scanner) {
	onPage := d.onPage
	d.onPage = false
	defer func() { d.onPage = onPage }()
	var rows []doc.TableRow
	x.Each("tr", func() {
		var row doc.TableRow
		deleted := false
		for name := range x.Descendants() {
			switch string(name) {
			case "gridBefore":
				row = d.Cells(row, nil, x.Number("val", 0))
			case "del":
				deleted = true
			case "trPrChange", "sdtPr":
				x.Skip()
			case "tc":
				row = d.readCell(x, row)
			}
		}
		if deleted {
			d.Unshown()
		} else {
			rows = d.Rows(rows, row, 1)
		}
	})
	d.Table(rows)
}

func (d *document) readCell(x *xmlscan.Scanner, row doc.TableRow) doc.TableRow {
	columns, covered := 1, false
	cell := d.Capture(func() {
		l := d.NewLine()
		for name := range x.Descendants() {
			switch string(name) {
			case "gridSpan":
				columns = x.Number("val", 1)
			case "vMerge":
				covered = !x.Is("val", "restart")
			case "tcPrChange":
				x.Skip()
			default:
				d.blockElement(x, name, l)
			}
		}
		l.End(doc.Role{})
	})
	if covered && len(cell) > 0 {
		cell = nil
		d.Unshown()
	}
	return d.Cells(d.Cells(row, cell, 1), nil, columns-1)
}

// importedChunk reads content that Word converts when it opens the file. Report
// generators put the whole text there.
func (d *document) importedChunk(member string) {
	switch strings.ToLower(path.Ext(member)) {
	case ".html", ".htm", ".xhtml":
		d.AddPage(member, false)
	case ".mht", ".mhtml":
		d.Fail(mail.AddBody(d.Builder, d.Load(member)))
	case ".txt":
		d.Add(mail.PlainBody(string(d.Decode(d.Load(member), "")))...)
	case ".docx", ".docm", ".dotx", ".rtf":
		d.Embed(member)
	default:
		d.Note(doc.Lost, "A part of it is in another format and was not read. Saving it again in Word converts that part.")
	}
}
