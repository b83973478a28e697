package extract

import (
	"bytes"
	"strings"
)

// odf reads the OpenDocument formats, which share their text, tables and drawings.
type odf struct {
	*bundle
	styles       map[string]odfStyle // by family and name
	listStyles   map[string]*listStyle
	outline      *listStyle
	bullets      listStyle
	headings     listCounter
	list         odfList
	counters     map[string]*listCounter // by a list's id
	lastCounters map[*listStyle]*listCounter
	deletions    map[string]bool // the ids of tracked deletions
	deleting     string
	plain        bool     // text is wanted without Markdown
	links        []string // that plain text has left out
	embedded     bool
	slideTitle   *string // where a slide's title goes
}

func newODF(b *bundle) *odf {
	return &odf{
		bundle: b, styles: map[string]odfStyle{}, listStyles: map[string]*listStyle{}, deletions: map[string]bool{},
		counters: map[string]*listCounter{}, lastCounters: map[*listStyle]*listCounter{},
	}
}

func readOpenDocument(b *bundle) {
	b.parseIf("META-INF/manifest.xml", func(x *xmlScanner) {
		x.each("encryption-data", func() { b.fail(locked()) })
	})
	d := newODF(b)
	var margins string
	b.parseIf("styles.xml", func(x *xmlScanner) {
		for name := range x.children() {
			if string(name) == "master-styles" {
				margins = d.readMargins(x)
			} else {
				d.readStyles(x)
			}
		}
	})
	// A sheet's header, such as "Page 1", is there by default and is not wanted.
	b.found = 0
	b.parse("content.xml", func(x *xmlScanner) {
		for name := range x.descendants() {
			switch string(name) {
			case "automatic-styles":
				d.readStyles(x)
			case "scripts":
				x.skip()
			case "text":
				if d.blocks(x); margins != "" {
					b.found++
					b.paragraph(margins)
				}
			case "spreadsheet":
				d.readSheets(x)
			case "presentation":
				d.readSlides(x)
			}
		}
	})
}

func (d *odf) readMargins(x *xmlScanner) string {
	seen := map[string]bool{}
	return d.box(func() {
		for name := range x.descendants() {
			if kind, _, _ := strings.Cut(string(name), "-"); (kind == "header" || kind == "footer") && x.flag("display", true) {
				d.margin(seen, strings.ToUpper(kind[:1])+kind[1:], func() { d.blocks(x) })
			}
		}
	})
}

// blocks reads the paragraphs, lists, tables and drawings inside the current element.
func (d *odf) blocks(x *xmlScanner) {
	for name := range x.descendants() {
		d.blockElement(x, name)
	}
}

func (d *odf) blockElement(x *xmlScanner, name []byte) {
	switch string(name) {
	case "p", "h":
		d.readParagraph(x)
	case "list":
		d.readList(x)
	case "table":
		d.table(d.readRows(x))
	case "frame":
		d.readFrame(x)
	case "section":
		if x.is("display", "none") || x.flag("is-hidden", false) {
			x.skip()
		}
	case "tracked-changes":
		x.each("changed-region", func() {
			id := d.keepString(x.attr("id"))
			x.each("deletion", func() { d.deletions[id] = true })
		})
	case "change-start", "change-end":
		d.trackChange(x)
	case "annotation":
		d.paragraph(d.readComment(x, ""))
	case "notes":
		d.slideTitle = nil
		d.labelled("Speaker notes", d.apart(d.inCell, x))
	case "forms":
		x.skip()
	}
}

// apart captures an element's blocks, as if they stood outside any list.
func (d *odf) apart(inCell bool, x *xmlScanner) string {
	outer := d.list
	d.list = odfList{}
	text := d.capture(inCell, func() { d.blocks(x) })
	d.list = outer
	return text
}

// trackChange follows deleted text that is left in place between two marks.
func (d *odf) trackChange(x *xmlScanner) {
	if id := x.str("change-id"); string(x.name) == "change-start" && d.deletions[id] {
		d.deleting = id
	} else if id == d.deleting {
		d.deleting = ""
	}
}

func (d *odf) readParagraph(x *xmlScanner) {
	style, level, counted := d.style(x, "paragraph"), 0, false
	if string(x.name) == "h" {
		level, counted = x.number("outline-level", 1), !x.flag("is-list-header", false)
	} else if style.title {
		level = 1
	}
	marker, depth := d.marker(level, counted), d.list.depth
	l := &line{sink: d.sink}
	d.inline(x, l, span{marks: style.look.on & (unseen | struck)})
	d.endParagraph(l, level, depth, marker)
}

func (d *odf) inline(x *xmlScanner, l *line, look span) {
	write := func(text []byte) {
		if d.plain {
			look = span{}
		}
		if d.deleting == "" {
			l.write(text, look)
		}
	}
	for depth := x.depth; x.within(depth); {
		if x.token == xmlText {
			text := x.characters()
			// Line ends that are meant have an element, so these are pretty-printing.
			if bytes.IndexByte(text, '\n') >= 0 {
				text = l.collapse(text)
			}
			write(text)
		}
		if x.token != xmlStart {
			continue
		}
		switch inner := x.depth; string(x.name) {
		case "s":
			if n := max(x.number("c", 1), 0); d.hold(n) {
				write(bytes.Repeat([]byte(" "), n))
			}
		case "tab":
			write([]byte("\t"))
		case "line-break":
			write([]byte("\n"))
		default:
			d.inlineElement(x, l, look)
			x.leave(inner)
		}
	}
}

func (d *odf) inlineElement(x *xmlScanner, l *line, look span) {
	gone := d.deleting != "" || look.marks&unseen != 0
	switch string(x.name) {
	case "span":
		look.marks = d.style(x, "text").look.apply(look.marks)
	case "a":
		if link := x.str("href"); !strings.HasPrefix(link, "#") {
			look.link = link
		}
		if d.plain {
			d.links = append(d.links, look.link)
			d.hold(len(look.link) + entryCost)
		}
	case "change-start", "change-end":
		d.trackChange(x)
	case "note":
		if kind := x.str("note-class"); !gone {
			x.each("note-body", func() { l.label(d.note(kind, strings.TrimLeft(d.apart(false, x), blanks))) })
		}
		return
	case "annotation":
		if !gone {
			l.label(d.note("comment", d.readComment(x, "")))
		}
		return
	case "frame", "custom-shape", "g", "rect", "ellipse", "circle", "caption", "line", "connector", "polygon", "path":
		if !gone {
			d.readDrawing(x, l)
		}
		return
	case "number", "ruby-text", "script", "hidden-text", "hidden-paragraph":
		return
	}
	d.inline(x, l, look)
}

func (d *odf) readComment(x *xmlScanner, place string) string {
	author, outer := "", d.list
	d.list = odfList{}
	text := d.capture(false, func() {
		for name := range x.children() {
			if string(name) == "creator" {
				author = string(x.text())
			} else {
				d.blockElement(x, name)
			}
		}
	})
	d.list = outer
	return commentBy(author, place, text)
}
