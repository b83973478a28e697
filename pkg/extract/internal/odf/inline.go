package odf

import (
	"bytes"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/symbols"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// A format is how a stretch of text is shown.
type format struct {
	doc.Look
	font symbols.Font
}

func (d *document) inline(x *xmlscan.Scanner, l *doc.Line, look format) {
	write := func(text []byte) {
		if d.plain {
			look.Look = doc.Look{Marks: look.Marks & doc.Hidden}
		}
		if d.deleting == "" {
			l.Write(look.font.Bytes(text), look.Look)
		}
	}
	for depth := x.Depth; x.Within(depth); {
		if x.Token == xmlscan.Characters {
			text := x.Chars()
			// Line ends that are meant have an element, so these are pretty-printing.
			if bytes.IndexByte(text, '\n') >= 0 {
				text = l.Collapse(string(text))
			}
			write(text)
		}
		if x.Token != xmlscan.Start {
			continue
		}
		inner := x.Depth
		switch string(x.Name) {
		case "s":
			if n := max(x.Number("c", 1), 0); d.Hold(n) {
				write(bytes.Repeat([]byte(" "), n))
			}
		case "tab":
			write([]byte("\t"))
		case "line-break":
			write([]byte("\n"))
		default:
			d.inlineElement(x, l, look)
			x.Leave(inner)
		}
	}
}

func (d *document) inlineElement(x *xmlscan.Scanner, l *doc.Line, look format) {
	gone := d.deleting != "" || look.Marks&doc.Hidden != 0
	if gone {
		d.Unshown()
	}
	switch string(x.Name) {
	case "span":
		own := d.styleOf(x, "text")
		look.Marks = own.look.Apply(look.Marks)
		if own.font != "" {
			look.font = symbols.Named(own.font)
		}
	case "page-number", "page-count", "sheet-name", "date", "time", "file-name", "title":
		if d.inMargin && d.isWorkbook {
			l.WriteString(fieldMark, doc.Look{})
		}
		if d.inMargin {
			return
		}
	case "a":
		if link := x.Str("href"); !strings.HasPrefix(link, "#") {
			look.Link = link
		}
		if d.plain {
			d.links = append(d.links, look.Link)
			d.Hold(len(look.Link) + doc.EntryCost)
		}
	case "change-start", "change-end":
		d.trackChange(x)
	case "note":
		kind := doc.Footnote
		if x.Is("note-class", "endnote") {
			kind = doc.Endnote
		}
		if !gone {
			x.Each("note-body", func() { l.Note(kind, d.apart(x)) })
		}
		return
	case "annotation":
		if !gone {
			l.Note(doc.CommentNote, d.readComment(x))
		}
		return
	case "frame", "custom-shape", "g", "rect", "ellipse", "circle", "caption", "line", "connector", "polygon", "path":
		if !gone {
			d.readDrawing(x, l)
		}
		return
	case "script", "hidden-text", "hidden-paragraph":
		d.Unshown()
		return
	case "number", "ruby-text":
		return
	}
	d.inline(x, l, look)
}

func (d *document) readComment(x *xmlscan.Scanner) doc.Blocks {
	author := ""
	blocks := d.outsideList(func() {
		for name := range x.Children() {
			if string(name) == "creator" {
				author = string(x.Text())
			} else {
				d.blockElement(x, name)
			}
		}
	})
	return doc.CommentBy(author, blocks)
}
