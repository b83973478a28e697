package docx

import (
	"cmp"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/lists"
	"conch.example/conch.git/pkg/extract/internal/word"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// maxInheritance bounds a chain of styles, which may be a loop.
const maxInheritance = 16

// A style is a named style, or a paragraph's own properties.
type style struct {
	parent  string
	heading int    // from 1; -1 for body text; 0 to inherit
	list    string // a numId
	level   int    // from 1; 0 to inherit
	look    doc.Restyle
	paint   paint
	font    string // or "" to inherit
	joined  bool   // it runs on into the next: its mark was deleted, or it is a drop cap
}

type list struct {
	*word.List
	abstract string
}

type abstractList struct {
	word.Definition
	link string // the style that holds the real definition
}

func (d *document) readStyles(x *xmlscan.Scanner) {
	for name := range x.Descendants() {
		if string(name) == "style" {
			d.readStyle(x)
		} else {
			d.defaultPaint.read(x)
		}
	}
}

func (d *document) readStyle(x *xmlscan.Scanner) {
	id, isDefault := x.Str("styleId"), x.Flag("default", false)
	var s style
	named := 0
	for name := range x.Children() {
		switch string(name) {
		case "name":
			named = word.HeadingLevel(x.Str("val"))
		case "basedOn":
			s.parent = x.Str("val")
		case "pPr":
			d.paragraphProperties(x, &s)
		case "rPr":
			run := d.runProperties(x)
			s.look, s.font, s.paint = run.look, run.font, run.paint.over(s.paint)
		}
	}
	s.heading = cmp.Or(named, s.heading)
	d.styles[id] = s
	if isDefault {
		d.defaultPaint = s.paint.over(d.defaultPaint)
	}
}

// inherit fills in what style leaves to its parents.
func (d *document) inherit(s style) style {
	for i, id := 0, s.parent; id != "" && i < maxInheritance; i++ {
		parent, ok := d.styles[id]
		if !ok {
			parent.heading = word.HeadingLevel(id)
		}
		s.heading = cmp.Or(s.heading, parent.heading)
		s.list = cmp.Or(s.list, parent.list)
		s.font = cmp.Or(s.font, parent.font)
		s.level = cmp.Or(s.level, parent.level)
		s.look = s.look.Over(parent.look)
		s.paint = s.paint.over(parent.paint)
		id = parent.parent
	}
	return s
}

func (d *document) paragraphProperties(x *xmlscan.Scanner, s *style) {
	for name := range x.Descendants() {
		switch string(name) {
		case "pStyle":
			s.parent = x.Str("val")
		case "outlineLvl":
			s.heading = x.Number("val", 0) + 1
			if s.heading > 9 {
				s.heading = -1
			}
		case "numId":
			s.list = x.Str("val")
		case "ilvl":
			s.level = lists.Clamp(x.Number("val", 0)) + 1
		case "del", "moveFrom":
			s.joined = true
		case "framePr":
			s.joined = s.joined || x.Flag("dropCap", false)
		case "shd":
			s.paint.read(x)
		case "sectPr":
			d.section(x)
		case "pPrChange", "rPrChange":
			x.Skip()
		}
	}
}

func (d *document) runProperties(x *xmlscan.Scanner) style {
	var look doc.Restyle
	var colours paint
	font := ""
	for name := range x.Children() {
		switch string(name) {
		case "rStyle":
			named := d.inherit(style{parent: x.Str("val"), look: look, font: font, paint: colours})
			look, font, colours = named.look, named.font, named.paint
		case "rFonts":
			font = cmp.Or(x.Str("asciiTheme"), x.Str("ascii"), x.Str("hAnsi"), font)
		case "b":
			look.Set(doc.Bold, x.Flag("val", true))
		case "i":
			look.Set(doc.Italic, x.Flag("val", true))
		case "strike":
			look.Set(doc.Struck, x.Flag("val", true))
		case "dstrike":
			if x.Flag("val", true) {
				look.Set(doc.Struck, true)
			}
		case "vanish":
			look.Set(doc.Hidden, x.Flag("val", true))
		case "vertAlign":
			look.Set(doc.Raised, x.Is("val", "superscript"))
			look.Set(doc.Lowered, x.Is("val", "subscript"))
		default:
			colours.read(x)
		}
	}
	return style{look: look, font: font, paint: colours}
}

func (d *document) readNumbering(x *xmlscan.Scanner) {
	for name := range x.Children() {
		switch string(name) {
		case "abstractNum":
			d.Keep(lists.StyleCost)
			abstract := new(abstractList)
			d.abstractLists[x.Str("abstractNumId")] = abstract
			for name := range x.Children() {
				switch string(name) {
				case "numStyleLink":
					abstract.link = x.Str("val")
				case "lvl":
					level := lists.Clamp(x.Number("ilvl", 0))
					abstract.Style[level] = d.readListLevel(x, level)
				}
			}
		case "num":
			d.Keep(word.ListCost)
			own := &list{List: word.NewList(nil)}
			d.lists[x.Str("numId")] = own
			level := 0
			for name := range x.Descendants() {
				switch string(name) {
				case "abstractNumId":
					own.abstract = x.Str("val")
				case "lvlOverride":
					level = lists.Clamp(x.Number("ilvl", 0))
				case "startOverride":
					own.Restarts[level] = x.Number("val", 1)
				case "lvl":
					own.Overrides[level] = d.readListLevel(x, level)
				}
			}
		}
	}
}

func (d *document) readListLevel(x *xmlscan.Scanner, level int) lists.Level {
	const usualIndent = 720
	l := lists.Level{Numbered: true, Format: "1", Indent: (level + 1) * usualIndent}
	for name := range x.Descendants() {
		switch string(name) {
		case "start":
			l.Start = x.Number("val", 1)
		case "lvlText":
			l.Pattern = x.Str("val")
			l.Bullet = l.Pattern
		case "rFonts":
			l.Font = x.Str("ascii")
		case "isLgl":
			l.Arabic = x.Flag("val", true)
		case "ind":
			l.Indent = x.Number("left", x.Number("start", l.Indent))
		case "numFmt":
			switch x.Str("val") {
			case "bullet":
				l.Numbered = false
			case "none":
				l.Format = ""
			case "decimalZero":
				l.Format = "01"
			case "lowerLetter":
				l.Format = "a"
			case "upperLetter":
				l.Format = "A"
			case "lowerRoman":
				l.Format = "i"
			case "upperRoman":
				l.Format = "I"
			}
		}
	}
	return l
}

// role counts a paragraph in its list, if it is in one.
func (d *document) role(s style) doc.Role {
	if s.list == "" || s.list == "0" {
		return doc.Role{}
	}
	level := max(s.level-1, 0)
	own := d.lists[s.list]
	if own == nil || d.abstractLists[own.abstract] == nil {
		return doc.Role{Indent: level, Marker: doc.Bullet}
	}
	abstract := d.abstractLists[own.abstract]
	if linked := d.lists[d.styles[abstract.link].list]; abstract.link != "" && linked != nil {
		abstract = cmp.Or(d.abstractLists[linked.abstract], abstract)
	}
	own.Definition = &abstract.Definition
	return own.Next(level)
}
