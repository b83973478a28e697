package extract

import (
	"cmp"
	"strconv"
	"strings"
)

// maxInheritance bounds a chain of styles, which may be a loop.
const maxInheritance = 16

// A docxStyle is a named style, or a paragraph's own properties.
type docxStyle struct {
	parent  string
	heading int    // from 1; -1 for body text; 0 to inherit
	list    string // a numId
	level   int    // from 1; 0 to inherit
	look    restyle
	joined  bool // the paragraph's mark is a tracked deletion
}

type docxList struct {
	abstract  string
	overrides map[int]listLevel
	restarts  map[int]int
	style     *listStyle // once it is used
}

type docxAbstractList struct {
	style   listStyle
	link    string // the style that holds the real definition
	counter listCounter
}

func (d *docx) readStyles(x *xmlScanner) {
	x.each("style", func() {
		id := d.keepString(x.attr("styleId"))
		var style docxStyle
		named := 0
		for name := range x.children() {
			switch string(name) {
			case "name":
				named = headingLevelOf(x.str("val"))
			case "basedOn":
				style.parent = d.keepString(x.attr("val"))
			case "pPr":
				d.paragraphProperties(x, &style)
			case "rPr":
				style.look = d.runProperties(x)
			}
		}
		d.keep(len(style.list) + len(style.parent))
		style.heading = cmp.Or(named, style.heading)
		d.styles[id] = style
	})
}

// headingLevelOf goes by a built-in style's name, which is English in every
// language's files.
func headingLevelOf(styleName string) int {
	styleName = strings.ToLower(styleName)
	if styleName == "title" {
		return 1
	}
	if rest, ok := strings.CutPrefix(styleName, "heading"); ok {
		level, _ := strconv.Atoi(strings.TrimSpace(rest))
		return level
	}
	return 0
}

// inherit fills in what style leaves to its parents.
func (d *docx) inherit(style docxStyle) docxStyle {
	for i, id := 0, style.parent; id != "" && i < maxInheritance; i++ {
		parent, ok := d.styles[id]
		if !ok {
			parent.heading = headingLevelOf(id)
		}
		style.heading = cmp.Or(style.heading, parent.heading)
		style.list = cmp.Or(style.list, parent.list)
		style.level = cmp.Or(style.level, parent.level)
		style.look = style.look.over(parent.look)
		id = parent.parent
	}
	return style
}

func (d *docx) paragraphProperties(x *xmlScanner, style *docxStyle) {
	for name := range x.descendants() {
		switch string(name) {
		case "pStyle":
			style.parent = x.str("val")
		case "outlineLvl":
			if style.heading = x.number("val", 0) + 1; style.heading > 9 {
				style.heading = -1
			}
		case "numId":
			style.list = x.str("val")
		case "ilvl":
			style.level = clampLevel(x.number("val", 0)) + 1
		case "del", "moveFrom":
			style.joined = true
		case "sectPr":
			d.section(x)
		case "pPrChange", "rPrChange":
			x.skip()
		}
	}
}

func (d *docx) runProperties(x *xmlScanner) restyle {
	var look restyle
	for name := range x.children() {
		switch string(name) {
		case "rStyle":
			look = d.inherit(docxStyle{parent: x.str("val"), look: look}).look
		case "b":
			look.set(bold, x.flag("val", true))
		case "i":
			look.set(italic, x.flag("val", true))
		case "strike":
			look.set(struck, x.flag("val", true))
		case "dstrike":
			if x.flag("val", true) {
				look.set(struck, true)
			}
		case "vanish":
			look.set(unseen, x.flag("val", true))
		case "vertAlign":
			look.set(raised, x.is("val", "superscript"))
			look.set(lowered, x.is("val", "subscript"))
		}
	}
	return look
}

func (d *docx) readNumbering(x *xmlScanner) {
	for name := range x.children() {
		switch string(name) {
		case "abstractNum":
			d.keep(listStyleCost)
			list := new(docxAbstractList)
			d.abstractLists[d.keepString(x.attr("abstractNumId"))] = list
			for name := range x.children() {
				switch string(name) {
				case "numStyleLink":
					list.link = d.keepString(x.attr("val"))
				case "lvl":
					level := clampLevel(x.number("ilvl", 0))
					list.style[level] = d.readListLevel(x, level)
				}
			}
		case "num":
			d.keep(2 * listStyleCost)
			list := &docxList{overrides: map[int]listLevel{}, restarts: map[int]int{}}
			d.lists[d.keepString(x.attr("numId"))] = list
			level := 0
			for name := range x.descendants() {
				switch string(name) {
				case "abstractNumId":
					list.abstract = d.keepString(x.attr("val"))
				case "lvlOverride":
					level = clampLevel(x.number("ilvl", 0))
				case "startOverride":
					list.restarts[level] = x.number("val", 1)
				case "lvl":
					list.overrides[level] = d.readListLevel(x, level)
				}
			}
		}
	}
}

func (d *docx) readListLevel(x *xmlScanner, level int) listLevel {
	const usualIndent = 720
	l := listLevel{numbered: true, format: "1", indent: (level + 1) * usualIndent}
	for name := range x.descendants() {
		switch string(name) {
		case "start":
			l.start = x.number("val", 1)
		case "lvlText":
			l.pattern = d.keepString(x.attr("val"))
		case "isLgl":
			l.arabic = x.flag("val", true)
		case "ind":
			l.indent = x.number("left", x.number("start", l.indent))
		case "numFmt":
			switch x.str("val") {
			case "bullet":
				l.numbered = false
			case "none":
				l.format = ""
			case "decimalZero":
				l.format = "01"
			case "lowerLetter":
				l.format = "a"
			case "upperLetter":
				l.format = "A"
			case "lowerRoman":
				l.format = "i"
			case "upperRoman":
				l.format = "I"
			}
		}
	}
	return l
}

// marker counts a paragraph in its list, if it is in one.
func (d *docx) marker(style docxStyle) (indent int, marker string) {
	if style.list == "" || style.list == "0" {
		return 0, ""
	}
	level := max(style.level-1, 0)
	list := d.lists[style.list]
	if list == nil || d.abstractLists[list.abstract] == nil {
		return level, bullet
	}
	abstract := d.abstractLists[list.abstract]
	if linked := d.lists[d.styles[abstract.link].list]; abstract.link != "" && linked != nil {
		abstract = cmp.Or(d.abstractLists[linked.abstract], abstract)
	}
	if list.style == nil {
		list.style = new(abstract.style)
		for i, l := range list.overrides {
			list.style[i] = l
		}
		for i, n := range list.restarts {
			list.style[i].start = n
		}
	}
	// Lists with one definition count as one, unless they say to start again.
	if n, ok := list.restarts[level]; ok {
		abstract.counter.restart(level, n)
		delete(list.restarts, level)
	}
	// "List Bullet 2" is the first level of a list of its own, so only the
	// indent shows that it is nested.
	return list.style[level].indent*maxListLevels + level, abstract.counter.next(list.style, level)
}
