package odf

import (
	"cmp"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/symbols"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

type styleName struct{ family, name string }

type style struct {
	parent string
	look   doc.Restyle
	hidden bool // a sheet or a slide
	title  bool
	font   string
	master string  // the page that a sheet is printed on
	height float64 // of a page
}

// readStyles reads one of the elements that hold styles.
func (d *document) readStyles(x *xmlscan.Scanner) {
	for name := range x.Children() {
		switch string(name) {
		case "style", "page-layout":
			key := styleName{cmp.Or(x.Str("family"), "page-layout"), x.Str("name")}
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
		case "page-layout-properties":
			s.height = points(x.Attr("page-height"))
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
	name := x.Attr("style-name")
	if name == nil {
		return style{}
	}
	s := d.styles[styleName{family, string(name)}]
	for i, next := 0, s.parent; next != "" && i < maxInheritance; i++ {
		parent := d.styles[styleName{family, next}]
		s.look, s.title, s.font = s.look.Over(parent.look), s.title || parent.title, cmp.Or(s.font, parent.font)
		next = parent.parent
	}
	return s
}
