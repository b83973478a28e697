package odf

import (
	"cmp"
	"strconv"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/lists"
	"conch.example/conch.git/pkg/extract/internal/symbols"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

type style struct {
	parent string
	look   doc.Restyle
	hidden bool // a sheet or a slide
	title  bool
	font   string
	master string // the page that a sheet is printed on
}

// readStyles reads one of the elements that hold styles.
func (d *document) readStyles(x *xmlscan.Scanner) {
	for name := range x.Children() {
		switch string(name) {
		case "style":
			key := x.Str("family") + " " + x.Str("name")
			d.styles[key] = d.readStyle(x)
		case "list-style":
			name := x.Str("name")
			d.listStyles[name] = d.readListStyle(x)
		case "outline-style":
			d.outline = d.readListStyle(x)
		}
	}
}

func (d *document) readStyle(x *xmlscan.Scanner) style {
	s := style{parent: x.Str("parent-style-name"), title: x.Is("name", "Title")}
	s.master = x.Str("master-page-name")
	for name := range x.Children() {
		switch string(name) {
		case "text-properties":
			s.font = fontOf(x)
			d.hasSymbolFonts = d.hasSymbolFonts || symbols.Named(s.font) != 0
			set := func(m doc.Marks, attribute string, on func(string) bool) {
				if value := x.Str(attribute); value != "" {
					s.look.Set(m, on(value))
				}
			}
			set(doc.Bold, "font-weight", func(v string) bool { return v == "bold" || len(v) == 3 && v >= "600" })
			set(doc.Italic, "font-style", func(v string) bool { return v != "normal" })
			set(doc.Struck, "text-line-through-style", func(v string) bool { return v != "none" })
			set(doc.Hidden, "display", func(v string) bool { return v == "none" })
			set(doc.Raised, "text-position", func(v string) bool { return v[0] > '0' && v[0] <= '9' || len(v) > 2 && v[:3] == "sup" })
			set(doc.Lowered, "text-position", func(v string) bool { return v[0] == '-' || len(v) > 2 && v[:3] == "sub" })
		case "table-properties":
			s.hidden = !x.Flag("display", true)
		case "drawing-page-properties":
			s.hidden = x.Is("visibility", "hidden")
		}
	}
	return s
}

// fontOf gives the font that some text properties name. A second declaration of a
// font has a 1 after its name.
func fontOf(x *xmlscan.Scanner) string {
	return cmp.Or(x.Str("font-family"), strings.TrimSuffix(x.Str("font-name"), "1"))
}

// styleOf returns the style that the current element names, with what it inherits.
func (d *document) styleOf(x *xmlscan.Scanner, family string) style {
	name := x.Str("style-name")
	if name == "" {
		return style{}
	}
	s := d.styles[family+" "+name]
	for i, next := 0, s.parent; next != "" && i < maxInheritance; i++ {
		parent := d.styles[family+" "+next]
		s.look, s.title, s.font = s.look.Over(parent.look), s.title || parent.title, cmp.Or(s.font, parent.font)
		next = parent.parent
	}
	return s
}

func (d *document) readListStyle(x *xmlscan.Scanner) *lists.Style {
	d.Keep(lists.StyleCost)
	s := new(lists.Style)
	for name := range x.Children() {
		level := lists.Clamp(x.Number("level", 1) - 1)
		if string(name) == "list-level-style-bullet" {
			s[level] = lists.Level{Bullet: x.Str("bullet-char")}
			x.Each("text-properties", func() { s[level].Font = fontOf(x) })
			continue
		}
		if string(name) != "list-level-style-number" && string(name) != "outline-level-style" {
			continue
		}
		l := lists.Level{Numbered: true, Format: x.Str("num-format"), Start: x.Number("start-value", 1)}
		for i := max(0, level+1-x.Number("display-levels", 1)); i <= min(level, 8) && l.Format != ""; i++ {
			if l.Pattern != "" {
				l.Pattern += "."
			}
			l.Pattern += "%" + strconv.Itoa(i+1)
		}
		l.Pattern = x.Str("num-prefix") + l.Pattern + x.Str("num-suffix")
		s[level] = l
	}
	return s
}

// list is the list that is being read.
type list struct {
	style   *lists.Style
	counter *lists.Counter
	depth   int
	fresh   bool // the first paragraph of an item is still to come
}

func (d *document) readList(x *xmlscan.Scanner) {
	outer := d.list
	own := list{style: cmp.Or(d.listStyles[x.Str("style-name")], outer.style, &d.bullets), counter: outer.counter, depth: outer.depth + 1}
	if outer.depth == 0 {
		own.counter = d.counters[x.Str("continue-list")]
		if own.counter == nil && x.Flag("continue-numbering", false) {
			own.counter = d.lastCounters[own.style]
		}
		if own.counter == nil {
			own.counter = new(lists.Counter)
		}
		d.lastCounters[own.style] = own.counter
		if x.Attr("id") != nil {
			// Lists stand among the text, so their names are not taken for a table.
			id := x.Str("id")
			d.Keep(len(id) + doc.EntryCost)
			d.counters[id] = own.counter
		}
	}
	level := lists.Clamp(own.depth - 1)
	for name := range x.Children() {
		d.list = own
		if string(name) == "list-item" {
			if start := x.Number("start-value", -1); start >= 0 {
				own.counter.Restart(level, start)
			}
			d.list.fresh = true
		}
		d.blocks(x)
	}
	d.list = outer
}

// marker counts a paragraph in its list or in the outline. An item that holds
// only a deeper list takes no number.
func (d *document) marker(headingLevel int, counted bool) string {
	switch {
	case d.list.fresh:
		d.list.fresh = false
		return d.list.counter.Next(d.list.style, lists.Clamp(d.list.depth-1))
	case counted && d.list.depth == 0 && d.outline != nil:
		return d.headings.Next(d.outline, lists.Clamp(headingLevel-1))
	}
	return ""
}
