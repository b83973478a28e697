// Package odf reads the OpenDocument formats, which share their text, tables and drawings.
package odf

import (
	"slices"
	"strings"

	"conch.example/conch.git/internal/charset"
	"conch.example/conch.git/pkg/extract/internal/bundle"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/lists"
	"conch.example/conch.git/pkg/extract/internal/slides"
	"conch.example/conch.git/pkg/extract/internal/symbols"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// maxInheritance bounds a chain of styles, which may be a loop.
const maxInheritance = 16

type document struct {
	*bundle.Bundle
	styles       map[styleName]style
	listStyles   map[string]*lists.Style
	outline      *lists.Style
	bullets      lists.Style
	headings     lists.Counter
	list         list
	counters     map[string]*lists.Counter // by a list's id
	lastCounters map[*lists.Style]*lists.Counter
	margins      []margin
	deletions    map[string]bool // the ids of tracked deletions
	deleting     string

	isWorkbook bool
	embedded   bool
	inSheet    bool     // so a chart's values are in the cells
	inMargin   bool     // of a sheet or a slide, where a field holds only a sample
	plain      bool     // text is wanted without its look
	links      []string // that plain text has left out
	slide      *slide

	hasSymbolFonts bool // in any style
}

// A margin is a header or a footer.
type margin struct {
	master, label string
	blocks        doc.Blocks
}

func newDocument(b *bundle.Bundle) *document {
	return &document{
		Bundle: b, styles: map[styleName]style{}, listStyles: map[string]*lists.Style{}, deletions: map[string]bool{},
		counters: map[string]*lists.Counter{}, lastCounters: map[*lists.Style]*lists.Counter{},
	}
}

// Read reads a text, a spreadsheet or a presentation.
func Read(b *doc.Builder, f doc.File) error {
	return bundle.Read(b, f, func(b *bundle.Bundle) {
		b.ParseIf("META-INF/manifest.xml", func(x *xmlscan.Scanner) {
			x.Each("encryption-data", func() { b.Fail(doc.Locked()) })
		})
		d := newDocument(b)
		d.isWorkbook = strings.Contains(f.Type, "spreadsheet")
		b.ParseIf("styles.xml", d.read)
		b.Parse("content.xml", d.read)
	})
}

// ReadFlat is like Read, for a document that was saved as one XML file.
func ReadFlat(b *doc.Builder, f doc.File) error {
	b.Unshown() // Its macros and embedded files are not read.
	d := newDocument(&bundle.Bundle{Builder: b})
	d.isWorkbook = strings.Contains(f.Type, "spreadsheet")
	d.read(xmlscan.New(b.Limits, b.Unpack(charset.SkipMark(f.Stream())), uint64(f.Size)))
	return nil
}

// read reads the styles and the body under a root element. Nothing may follow the body.
func (d *document) read(x *xmlscan.Scanner) {
	for name := range x.Descendants() {
		switch string(name) {
		case "styles", "automatic-styles":
			d.readStyles(x)
		case "master-page":
			d.readMargins(x)
		case "scripts", "handout-master":
			x.Skip()
		case "text":
			d.blocks(x)
			for _, m := range d.margins {
				d.Margin(m.label, m.blocks)
			}
			return
		case "spreadsheet":
			d.readSheets(x)
			return
		case "presentation":
			d.readSlides(x)
			return
		}
	}
}

// readMargins reads a master page's headers and footers. On a slide they are any of its shapes with words.
func (d *document) readMargins(x *xmlscan.Scanner) {
	master, page := x.Str("name"), d.styles[styleName{"page-layout", x.Str("page-layout-name")}]
	for name := range x.Children() {
		kind, _, _ := strings.Cut(string(name), "-")
		label := marginLabel(kind)
		switch class := x.Str("class"); {
		case class != "":
			label = marginLabel(class)
		case kind == "frame", kind == "custom":
			label = slides.LabelAt(boxOf(x), page.height)
		}
		d.inMargin = d.isWorkbook || marginLabel(kind) == ""
		if label != "" && x.Flag("display", true) {
			d.margins = append(d.margins, margin{master, label, d.CaptureToKeep(func() { d.blocks(x) })})
		}
	}
	d.inMargin = false
}

func (d *document) marginsOf(master string) []margin {
	d.Spend(len(d.margins))
	return slices.DeleteFunc(slices.Clone(d.margins), func(m margin) bool { return m.master != master })
}

func marginLabel(kind string) string {
	switch kind {
	case "header":
		return "Header"
	case "footer":
		return "Footer"
	}
	return ""
}

// blocks reads the paragraphs, lists, tables and drawings inside the current element.
func (d *document) blocks(x *xmlscan.Scanner) {
	for name := range x.Descendants() {
		d.blockElement(x, name)
	}
}

func (d *document) blockElement(x *xmlscan.Scanner, name []byte) {
	switch string(name) {
	case "p", "h":
		d.readParagraph(x)
	case "list":
		d.readList(x)
	case "table":
		d.Table(d.readRows(x))
	case "frame":
		d.readFrame(x)
	case "section":
		if x.Is("display", "none") || x.Flag("is-hidden", false) {
			d.Unshown()
			x.Skip()
		}
	case "tracked-changes":
		x.Each("changed-region", func() {
			id := x.Str("id")
			x.Each("deletion", func() {
				d.deletions[id] = true
				d.Unshown()
			})
		})
	case "change-start", "change-end":
		d.trackChange(x)
	case "annotation":
		d.Add(d.readComment(x)...)
	case "forms", "notes": // Only a slide has notes.
		x.Skip()
	}
}

// apart captures an element's blocks, as if they stood outside any list.
func (d *document) apart(x *xmlscan.Scanner) doc.Blocks { return d.outsideList(func() { d.blocks(x) }) }

func (d *document) outsideList(fill func()) doc.Blocks {
	outer := d.list
	d.list = list{}
	blocks := d.Capture(fill)
	d.list = outer
	return blocks
}

// trackChange follows deleted text that is left in place between two marks.
func (d *document) trackChange(x *xmlscan.Scanner) {
	id := x.Str("change-id")
	if string(x.Name) == "change-start" && d.deletions[id] {
		d.deleting = id
	} else if id == d.deleting {
		d.deleting = ""
	}
}

func (d *document) readParagraph(x *xmlscan.Scanner) {
	own, level, counted := d.styleOf(x, "paragraph"), 0, false
	if string(x.Name) == "h" {
		level, counted = x.Number("outline-level", 1), !x.Flag("is-list-header", false)
	} else if own.title {
		level = 1
	}
	marker, depth := d.marker(level, counted), d.list.depth
	l := d.NewLine()
	d.inline(x, l, format{doc.Look{Marks: own.look.On & (doc.Hidden | doc.Struck)}, symbols.Named(own.font)})
	l.End(doc.Role{Heading: level, Indent: depth, Marker: marker})
}
