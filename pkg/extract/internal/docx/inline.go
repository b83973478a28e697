package docx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/symbols"
	"conch.example/conch.git/pkg/extract/internal/word"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// A format is how the text of a run is shown.
type format struct {
	doc.Look
	font  symbols.Font
	paint paint
}

func (d *document) inline(x *xmlscan.Scanner, l *doc.Line, look format) {
	for name := range x.Children() {
		d.inlineElement(x, name, l, look)
	}
}

func (d *document) inlineElement(x *xmlscan.Scanner, name []byte, l *doc.Line, look format) {
	switch string(name) {
	case "r":
		d.run(x, l, look)
	case "del", "moveFrom":
		d.Unshown()
	case "sdtPr", "rt":
	case "hyperlink":
		look.Link = d.Target(x)
		if anchor := x.Str("anchor"); anchor != "" && look.Link != "" {
			look.Link += "#" + anchor
		}
		d.inline(x, l, look)
	case "fldSimple":
		look.Link = cmp.Or(word.Link(x.Str("instr")), look.Link)
		d.inline(x, l, look)
	case "oMath":
		l.WriteString(d.Equation(x), look.Look)
	case "AlternateContent":
		d.Alternatives(x, func() { d.inline(x, l, look) })
	default:
		d.inline(x, l, look)
	}
}

func (d *document) run(x *xmlscan.Scanner, l *doc.Line, look format) {
	for name := range x.Children() {
		switch string(name) {
		case "rPr":
			own := d.runProperties(x)
			look.Marks, look.paint = own.look.Apply(look.Marks), own.paint.over(look.paint)
			if own.font != "" {
				look.font = symbols.Named(own.font)
			}
		case "delText":
			d.Unshown()
		case "fldChar":
			d.fieldMark(x, l, look)
		case "instrText":
			d.fields.Instruct(x.Text())
		default:
			if look.Marks&doc.Hidden != 0 {
				d.Unshown()
			} else if !d.fields.IsNested() {
				d.runContent(x, name, l, d.inField(look))
			}
		}
	}
}

func (d *document) runContent(x *xmlscan.Scanner, name []byte, l *doc.Line, look format) {
	switch string(name) {
	case "t":
		if text := x.Text(); d.hides(look.paint, text) {
			d.hasWhiteText = true
		} else {
			l.Write(look.font.Bytes(text), look.Look)
		}
	case "tab", "ptab":
		l.WriteString("\t", look.Look)
	case "br", "cr":
		l.WriteString("\n", look.Look)
	case "noBreakHyphen":
		l.WriteString("-", look.Look)
	case "sym":
		l.WriteString(symbol(x), look.Look)
	case "footnoteReference", "endnoteReference", "commentReference":
		kind := strings.TrimSuffix(string(name), "Reference")
		key := kind + x.Str("id")
		l.Note(doc.NoteKind(slices.Index(noteKinds[:], kind)), d.notes[key])
		delete(d.notes, key)
	case "drawing", "pict", "object":
		d.drawing(x, l)
	case "AlternateContent":
		d.Alternatives(x, func() { d.run(x, l, look) })
	case "ruby":
		d.inline(x, l, look)
	}
}

func (d *document) inField(look format) format {
	look.Link = cmp.Or(d.fields.Link(), look.Link)
	return look
}

func (d *document) fieldMark(x *xmlscan.Scanner, l *doc.Line, look format) {
	switch x.Str("fldCharType") {
	case "begin":
		d.fields.Begin(d.Builder)
		l.WriteString(formValue(x), look.Look)
	case "separate":
		d.fields.Separate()
	default:
		l.WriteString(d.fields.End(d.Builder), look.Look)
	}
}

// formValue returns what a form's check box or drop-down list shows.
func formValue(x *xmlscan.Scanner) string {
	value, chosen, entries := "", 0, 0
	for name := range x.Descendants() {
		switch string(name) {
		case "checkBox":
			value = symbols.CheckBox(false)
		case "default", "checked", "result":
			chosen = x.Number("val", 0)
			if value != "" {
				value = symbols.CheckBox(x.Flag("val", true))
			}
		case "listEntry":
			if entries == chosen {
				value = x.Str("val")
			}
			entries++
		}
	}
	return value
}

// symbol reads a character that was put in with Insert Symbol.
func symbol(x *xmlscan.Scanner) string {
	n, _ := strconv.ParseUint(x.Str("char"), 16, 16)
	return symbols.Inserted(x.Str("font"), rune(n))
}

// drawing reads the text boxes, charts, pictures and embedded files of one drawing.
func (d *document) drawing(x *xmlscan.Scanner, l *doc.Line) {
	description, depth := "", x.Depth
	for name := range x.Descendants() {
		switch string(name) {
		case "docPr":
			description = x.Str("descr")
			if x.Flag("hidden", false) {
				d.Unshown()
				x.Leave(depth)
			}
		case "shape":
			description = x.Str("alt")
		case "pic":
			member := ""
			x.Each("blip", func() { member = d.Rels.ByID[x.Str("embed")] })
			l.Picture(d.Picture(member, description))
		case "imagedata":
			l.Picture(d.Picture(d.Target(x), description))
		case "OLEObject", "objectEmbed":
			d.Embed(d.Target(x))
		case "textpath":
			l.Write(x.Attr("string"), doc.Look{})
		case "txbxContent":
			l.Box(d.Capture(func() { d.blocks(x) }))
		case "AlternateContent":
			d.Alternatives(x, func() { d.drawing(x, l) })
		case "chart", "relIds":
			l.Box(d.Capture(func() { d.Graphic(x) }))
		}
	}
}
