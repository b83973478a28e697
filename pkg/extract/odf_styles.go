package extract

import (
	"cmp"
	"strconv"
)

type odfStyle struct {
	parent string
	look   restyle
	hidden bool // a sheet or a slide
	title  bool
}

// readStyles reads one of the elements that hold styles.
func (d *odf) readStyles(x *xmlScanner) {
	for name := range x.children() {
		switch string(name) {
		case "style":
			key := x.str("family") + " " + d.keepString(x.attr("name"))
			d.styles[key] = d.readStyle(x)
		case "list-style":
			name := d.keepString(x.attr("name"))
			d.listStyles[name] = d.readListStyle(x)
		case "outline-style":
			d.outline = d.readListStyle(x)
		}
	}
}

func (d *odf) readStyle(x *xmlScanner) odfStyle {
	style := odfStyle{parent: d.keepString(x.attr("parent-style-name")), title: x.is("name", "Title")}
	for name := range x.children() {
		switch string(name) {
		case "text-properties":
			set := func(m marks, attribute string, on func(string) bool) {
				if value := x.str(attribute); value != "" {
					style.look.set(m, on(value))
				}
			}
			set(bold, "font-weight", func(v string) bool { return v == "bold" || len(v) == 3 && v >= "600" })
			set(italic, "font-style", func(v string) bool { return v != "normal" })
			set(struck, "text-line-through-style", func(v string) bool { return v != "none" })
			set(unseen, "display", func(v string) bool { return v == "none" })
			set(raised, "text-position", func(v string) bool { return v[0] > '0' && v[0] <= '9' || len(v) > 2 && v[:3] == "sup" })
			set(lowered, "text-position", func(v string) bool { return v[0] == '-' || len(v) > 2 && v[:3] == "sub" })
		case "table-properties":
			style.hidden = !x.flag("display", true)
		case "drawing-page-properties":
			style.hidden = x.is("visibility", "hidden")
		}
	}
	return style
}

// style returns the style that the current element names, with what it inherits.
func (d *odf) style(x *xmlScanner, family string) odfStyle {
	name := x.str("style-name")
	if name == "" {
		return odfStyle{}
	}
	style := d.styles[family+" "+name]
	for i, next := 0, style.parent; next != "" && i < maxInheritance; i++ {
		parent := d.styles[family+" "+next]
		style.look, style.title, next = style.look.over(parent.look), style.title || parent.title, parent.parent
	}
	return style
}

func (d *odf) readListStyle(x *xmlScanner) *listStyle {
	d.keep(listStyleCost)
	style := new(listStyle)
	for name := range x.children() {
		if string(name) != "list-level-style-number" && string(name) != "outline-level-style" {
			continue
		}
		level := clampLevel(x.number("level", 1) - 1)
		l := listLevel{numbered: true, format: d.keepString(x.attr("num-format")), start: x.number("start-value", 1)}
		for i := max(0, level+1-x.number("display-levels", 1)); i <= min(level, 8) && l.format != ""; i++ {
			if l.pattern != "" {
				l.pattern += "."
			}
			l.pattern += "%" + strconv.Itoa(i+1)
		}
		l.pattern = x.str("num-prefix") + l.pattern + x.str("num-suffix")
		d.keep(len(l.pattern))
		style[level] = l
	}
	return style
}

// odfList is the list that is being read.
type odfList struct {
	style   *listStyle
	counter *listCounter
	depth   int
	fresh   bool // the first paragraph of an item is still to come
}

func (d *odf) readList(x *xmlScanner) {
	outer := d.list
	list := odfList{style: cmp.Or(d.listStyles[x.str("style-name")], outer.style, &d.bullets), counter: outer.counter, depth: outer.depth + 1}
	if outer.depth == 0 {
		if list.counter = d.counters[x.str("continue-list")]; list.counter == nil && x.flag("continue-numbering", false) {
			list.counter = d.lastCounters[list.style]
		}
		if list.counter == nil {
			list.counter = new(listCounter)
		}
		if d.lastCounters[list.style] = list.counter; x.attr("id") != nil {
			d.counters[d.keepString(x.attr("id"))] = list.counter
		}
	}
	level := clampLevel(list.depth - 1)
	for name := range x.children() {
		d.list = list
		if string(name) == "list-item" {
			if start := x.number("start-value", -1); start >= 0 {
				list.counter.restart(level, start)
			}
			d.list.fresh = true
		}
		d.blocks(x)
	}
	d.list = outer
}

// marker counts a paragraph in its list or in the outline. An item that holds
// only a deeper list takes no number.
func (d *odf) marker(headingLevel int, counted bool) string {
	switch {
	case d.list.fresh:
		d.list.fresh = false
		return d.list.counter.next(d.list.style, clampLevel(d.list.depth-1))
	case counted && d.list.depth == 0 && d.outline != nil:
		return d.headings.next(d.outline, clampLevel(headingLevel-1))
	}
	return ""
}
