package extract

import (
	"bytes"
	"io"
	"path"
	"strings"
)

// docx reads Word's files.
type docx struct {
	*bundle
	docxStory
	styles        map[string]docxStyle
	lists         map[string]*docxList
	abstractLists map[string]*docxAbstractList
	noteTexts     map[string]string // by kind and id, until they are cited
	evenPages     bool              // have headers of their own
	margins       []docxMargin
}

// A docxStory is the state of one member: the body, the notes or a header.
type docxStory struct {
	rels   relations
	fields []docxField
}

type docxMargin struct{ label, member string }

func readDOCX(b *bundle, x *xmlScanner, rels relations) {
	d := &docx{
		bundle: b, docxStory: docxStory{rels: rels},
		styles: map[string]docxStyle{}, noteTexts: map[string]string{},
		lists: map[string]*docxList{}, abstractLists: map[string]*docxAbstractList{},
	}
	b.parseIf(rels.byKind["styles"], d.readStyles)
	b.parseIf(rels.byKind["numbering"], d.readNumbering)
	b.parseIf(rels.byKind["settings"], func(x *xmlScanner) {
		x.each("evenAndOddHeaders", func() { d.evenPages = x.flag("val", true) })
	})
	for _, kind := range [...]string{"footnote", "endnote", "comment"} {
		d.readNotes(kind, rels.byKind[kind+"s"])
	}
	x.each("body", func() { d.blocks(x) })

	seen := map[string]bool{}
	for _, margin := range d.margins {
		d.story(margin.member, func(x *xmlScanner) {
			d.margin(seen, margin.label, func() { d.blocks(x) })
		})
	}
}

func (d *docx) story(member string, walk func(*xmlScanner)) {
	d.parseIf(member, func(x *xmlScanner) {
		outer := d.docxStory
		d.docxStory = docxStory{rels: d.relations(member)}
		walk(x)
		d.docxStory = outer
	})
}

func (d *docx) readNotes(kind, member string) {
	found := d.found
	d.story(member, func(x *xmlScanner) {
		for range x.children() {
			id, author := x.str("id"), x.str("author")
			text := strings.TrimLeft(d.capture(false, func() { d.blocks(x) }), blanks)
			if kind == "comment" {
				text = commentBy(author, "", text)
			}
			d.keep(len(id) + len(text) + entryCost)
			d.noteTexts[kind+id] = text
			d.release()
		}
	})
	d.found = found
}

// section notes the headers and footers that a section shows.
func (d *docx) section(x *xmlScanner) {
	var first []docxMargin
	for name := range x.children() {
		switch string(name) {
		case "headerReference", "footerReference":
			margin := docxMargin{"Footer", d.rels.byID[x.relationID()]}
			if name[0] == 'h' {
				margin.label = "Header"
			}
			d.keep(entryCost)
			if x.is("type", "first") {
				first = append(first, margin)
			} else if d.evenPages || !x.is("type", "even") {
				d.margins = append(d.margins, margin)
			}
		case "titlePg":
			if x.flag("val", true) {
				d.margins, first = append(d.margins, first...), nil
			}
		}
	}
}

// blocks reads the paragraphs and tables inside the current element.
func (d *docx) blocks(x *xmlScanner) {
	l := &line{sink: d.sink}
	for name := range x.descendants() {
		d.blockElement(x, name, l)
	}
	d.endParagraph(l, 0, 0, "")
}

func (d *docx) blockElement(x *xmlScanner, name []byte, l *line) {
	switch string(name) {
	case "p":
		d.readParagraph(x, l)
	case "tbl":
		d.endParagraph(l, 0, 0, "")
		d.readTable(x)
	case "sectPr":
		d.section(x)
	case "altChunk":
		d.importedChunk(d.rels.byID[x.relationID()])
	case "AlternateContent":
		d.alternatives(x, func() { d.blocks(x) })
	case "del", "moveFrom", "sdtPr":
		x.skip()
	}
}

func (d *docx) readParagraph(x *xmlScanner, l *line) {
	var style docxStyle
	var look span
	for name := range x.children() {
		if string(name) != "pPr" {
			d.inlineElement(x, name, l, look)
			continue
		}
		d.paragraphProperties(x, &style)
		style = d.inherit(style)
		look.marks = style.look.on & (unseen | struck)
	}
	if !style.joined {
		indent, marker := d.marker(style)
		d.endParagraph(l, style.heading, indent, marker)
	}
}

func (d *docx) readTable(x *xmlScanner) {
	var rows [][]string
	x.each("tr", func() {
		var row []string
		deleted := false
		for name := range x.descendants() {
			switch string(name) {
			case "gridBefore":
				row = d.cells(row, "", x.number("val", 0))
			case "del":
				deleted = true
			case "trPrChange", "sdtPr":
				x.skip()
			case "tc":
				row = d.readCell(x, row)
			}
		}
		if !deleted && d.hold(entryCost) {
			rows = append(rows, row)
		}
	})
	d.table(rows)
}

func (d *docx) readCell(x *xmlScanner, row []string) []string {
	columns, covered := 1, false
	text := d.capture(true, func() {
		l := &line{sink: d.sink}
		for name := range x.descendants() {
			switch string(name) {
			case "gridSpan":
				columns = x.number("val", 1)
			case "vMerge":
				covered = !x.is("val", "restart")
			case "tcPrChange":
				x.skip()
			default:
				d.blockElement(x, name, l)
			}
		}
		d.endParagraph(l, 0, 0, "")
	})
	if covered {
		text = ""
	}
	return d.cells(d.cells(row, text, 1), "", columns-1)
}

// importedChunk reads content that Word converts when it opens the file. Report
// generators put the whole text there.
func (d *docx) importedChunk(member string) {
	switch strings.ToLower(path.Ext(member)) {
	case ".html", ".htm", ".xhtml":
		d.writePage(member, false)
	case ".mht", ".mhtml":
		data := d.load(member)
		e, err := openEmail(d.meter.ctx, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
		if d.fail(err); err == nil {
			d.importedText(e.text(e.root))
			d.fail(e.failure)
		}
	case ".txt":
		d.importedText(bytes.ReplaceAll(decodeCharset(d.load(member), ""), []byte("\r\n"), []byte("\n")))
	default:
		d.send(Note, "A part of it is in another format and was not read. Saving it again in Word converts that part.")
	}
}

func (d *docx) importedText(text []byte) {
	l := &line{sink: d.sink}
	l.write(text, span{})
	d.endParagraph(l, 0, 0, "")
}
