package extract

import (
	"strconv"
	"strings"
)

// maxInstruction is as much of a field's instruction as a link needs.
const maxInstruction = 8 << 10

// A docxField is a field that is open, such as a link or a table of contents.
// Its instruction is hidden, and its result is shown.
type docxField struct {
	instruction []byte
	inResult    bool
	hidden      bool // it is inside another field's instruction
	link        string
}

func (d *docx) inline(x *xmlScanner, l *line, look span) {
	for name := range x.children() {
		d.inlineElement(x, name, l, look)
	}
}

func (d *docx) inlineElement(x *xmlScanner, name []byte, l *line, look span) {
	switch string(name) {
	case "r":
		d.run(x, l, look)
	case "del", "moveFrom", "sdtPr", "rt":
	case "hyperlink":
		look.link = d.rels.byID[x.relationID()]
		if anchor := x.str("anchor"); anchor != "" && look.link != "" {
			look.link += "#" + anchor
		}
		d.inline(x, l, look)
	case "fldSimple":
		if link := fieldLink(x.str("instr")); link != "" {
			look.link = link
		}
		d.inline(x, l, look)
	case "oMath":
		l.write([]byte(d.equation(x)), look)
	case "AlternateContent":
		d.alternatives(x, func() { d.inline(x, l, look) })
	default:
		d.inline(x, l, look)
	}
}

func (d *docx) run(x *xmlScanner, l *line, look span) {
	for name := range x.children() {
		switch string(name) {
		case "rPr":
			look.marks = d.runProperties(x).apply(look.marks)
		case "fldChar":
			d.fieldMark(x, l, look)
		case "instrText":
			if n := len(d.fields); n > 0 && len(d.fields[n-1].instruction) < maxInstruction {
				text := x.text()
				d.fields[n-1].instruction = append(d.fields[n-1].instruction, text[:min(len(text), maxInstruction)]...)
			}
		default:
			if look.marks&unseen == 0 && (len(d.fields) == 0 || !d.fields[len(d.fields)-1].hidden) {
				d.runContent(x, name, l, d.inField(look))
			}
		}
	}
}

func (d *docx) runContent(x *xmlScanner, name []byte, l *line, look span) {
	switch string(name) {
	case "t":
		l.write(x.text(), look)
	case "tab", "ptab":
		l.write([]byte("\t"), look)
	case "br", "cr":
		l.write([]byte("\n"), look)
	case "noBreakHyphen":
		l.write([]byte("-"), look)
	case "sym":
		l.write([]byte(symbol(x.str("font"), x.str("char"))), look)
	case "footnoteReference", "endnoteReference", "commentReference":
		kind := strings.TrimSuffix(string(name), "Reference")
		key := kind + x.str("id")
		if mark := d.note(kind, d.noteTexts[key]); mark != "" {
			d.found++
			l.label(mark)
			delete(d.noteTexts, key)
		}
	case "drawing", "pict", "object":
		d.drawing(x, l)
	case "AlternateContent":
		d.alternatives(x, func() { d.run(x, l, look) })
	case "ruby":
		d.inline(x, l, look)
	}
}

func (d *docx) inField(look span) span {
	if n := len(d.fields); n > 0 && d.fields[n-1].link != "" {
		look.link = d.fields[n-1].link
	}
	return look
}

func (d *docx) inInstruction() bool {
	n := len(d.fields)
	return n > 0 && (d.fields[n-1].hidden || !d.fields[n-1].inResult)
}

func (d *docx) fieldMark(x *xmlScanner, l *line, look span) {
	switch n := len(d.fields); {
	case x.is("fldCharType", "begin"):
		if n == maxDepth {
			d.fail(tooDeep())
		}
		d.fields = append(d.fields, docxField{hidden: d.inInstruction()})
		l.write([]byte(formValue(x)), look)
	case n == 0:
	case x.is("fldCharType", "separate"):
		field := &d.fields[n-1]
		field.inResult, field.link = true, fieldLink(string(field.instruction))
	default:
		d.fields = d.fields[:n-1]
	}
}

// formValue returns what a form's check box or drop-down list shows.
func formValue(x *xmlScanner) string {
	value, chosen, entries := "", 0, 0
	for name := range x.descendants() {
		switch string(name) {
		case "checkBox":
			value = "☐"
		case "default", "checked", "result":
			if chosen = x.number("val", 0); value != "" {
				if value = "☐"; x.flag("val", true) {
					value = "☒"
				}
			}
		case "listEntry":
			if entries == chosen {
				value = x.str("val")
			}
			entries++
		}
	}
	return value
}

// fieldLink returns the address in an instruction such as HYPERLINK "address".
func fieldLink(instruction string) string {
	rest, ok := strings.CutPrefix(strings.TrimSpace(instruction), "HYPERLINK ")
	if rest = strings.TrimSpace(rest); !ok || strings.HasPrefix(rest, `\`) {
		return ""
	}
	end := " "
	if strings.HasPrefix(rest, `"`) {
		rest, end = rest[1:], `"`
	}
	link, switches, _ := strings.Cut(rest, end)
	if _, anchor, ok := strings.Cut(switches, `\l "`); ok {
		anchor, _, _ = strings.Cut(anchor, `"`)
		link += "#" + anchor
	}
	return link
}

// symbol translates a character of the two picture fonts that Word's Insert
// Symbol offers first.
func symbol(font, hex string) string {
	n, _ := strconv.ParseUint(hex, 16, 16)
	c := rune(n & 0xFF)
	var from, to string
	switch {
	case n > 0xFF && n>>8 != 0xF0:
		return string(rune(n))
	case font == "Symbol":
		from = "abcdefghijklmnopqrstuvwxyzDFGLPQSWXY£¥¬®°±³´·¸¹»ÒÓÔÖå-"
		to = "αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΞΨ≤∞←→°±≥×•÷≠≈®©™√∑−"
	case font == "Wingdings":
		from, to = "JLoq¨ûüýþxßàçè§(*", "☺☹☐☐☐✗✓☒☑☒←→←→▪☎✉"
	}
	if before, _, ok := strings.Cut(from, string(c)); ok {
		return string([]rune(to)[len([]rune(before))])
	}
	if font == "Symbol" && c >= ' ' && c < '@' {
		return string(c)
	}
	return "\uFFFD"
}

// drawing reads the text boxes, charts and pictures of one drawing.
func (d *docx) drawing(x *xmlScanner, l *line) {
	description := ""
	for name := range x.descendants() {
		switch string(name) {
		case "docPr":
			description = x.str("descr")
		case "shape":
			description = x.str("alt")
		case "pic", "imagedata":
			l.label(d.picture(description))
		case "textpath":
			l.write(x.attr("string"), span{})
		case "txbxContent":
			l.addBox(d.box(func() { d.blocks(x) }))
		case "AlternateContent":
			d.alternatives(x, func() { d.drawing(x, l) })
		case "chart", "relIds":
			l.addBox(d.box(func() { d.graphic(x, d.rels) }))
		}
	}
}
