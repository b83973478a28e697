// Package drawing reads what Word, Excel and PowerPoint files have in common: the
// text of shapes, pictures, charts, diagrams and equations.
package drawing

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/bundle"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/lists"
	"conch.example/conch.git/pkg/extract/internal/symbols"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// A Reader reads the drawings of one member.
type Reader struct {
	*bundle.Bundle
	Rels bundle.Relations
	// OmitsFields leaves out slide numbers and the date of the day.
	OmitsFields bool
	// Hides is asked about text in a plain colour, if it is set. The text is left out if
	// it returns true. A colour is one of the theme's names, or RRGGBB.
	Hides func(colour string) bool
}

// In returns a reader for a member.
func In(b *bundle.Bundle, member string) Reader { return Reader{Bundle: b, Rels: b.Relations(member)} }

// Target returns what the current element's r:id leads to.
func (r Reader) Target(x *xmlscan.Scanner) string { return r.Rels.ByID[x.RelationID()] }

// Alternatives reads the first form of an AlternateContent that gives anything. Each
// form holds the same content, for programs of different ages.
func (r Reader) Alternatives(x *xmlscan.Scanner, read func()) {
	before := r.Content()
	for range x.Children() {
		if r.Content() == before {
			read()
		}
	}
}

// Graphic reads the chart or the diagram that the current element points to.
func (r Reader) Graphic(x *xmlscan.Scanner) {
	if string(x.Name) == "chart" {
		r.ParseIf(r.Target(x), func(x *xmlscan.Scanner) { r.Chart(x, true).Add(r.Builder) })
		return
	}
	r.ParseIf(r.Rels.ByID[x.Str("dm")], func(x *xmlscan.Scanner) {
		x.Each("t", func() { r.Item(0, doc.Bullet, doc.Plain(r.PlainText(x))) })
	})
}

// PictureElement reads what the current element of a picture says of it.
func (r Reader) PictureElement(x *xmlscan.Scanner, p *doc.Picture) {
	switch string(x.Name) {
	case "cNvPr":
		if p.Description == "" {
			p.Description = x.Str("descr")
		}
	case "blip":
		*p = r.Picture(r.Rels.ByID[x.Str("embed")], p.Description)
	}
}

// PlainText returns the text inside the current element, for a title or a label.
func (r Reader) PlainText(x *xmlscan.Scanner) string {
	l := r.NewLine()
	for name := range x.Descendants() {
		switch string(name) {
		case "r", "fld":
			r.run(x, l)
		case "t", "v":
			l.Write(x.Text(), doc.Look{})
		case "p", "br", "pt":
			l.WriteString(" ", doc.Look{})
		}
	}
	return doc.OneLine(string(l.TakeWords()))
}

// TextBody reads the paragraphs of a shape or of a cell on a slide. bulleted
// says what a paragraph is that doesn't say.
func (r Reader) TextBody(x *xmlscan.Scanner, bulleted bool) {
	var list lists.Body
	l := r.NewLine()
	x.Each("p", func() {
		level, listed, own := 0, bulleted, lists.Level{}
		for name := range x.Descendants() {
			switch string(name) {
			case "pPr":
				level = lists.Clamp(x.Number("lvl", 0))
			case "buNone":
				listed = false
			case "buFont":
				own.Font = x.Str("typeface")
			case "buChar", "buBlip":
				listed, own.Bullet = true, x.Str("char")
			case "buAutoNum":
				listed, own = true, lists.AutoNumber(x.Str("type"), x.Number("startAt", 1), level)
			case "br":
				l.WriteString("\n", doc.Look{})
			case "r", "fld":
				r.run(x, l)
			case "oMath":
				l.WriteString(r.Equation(x), doc.Look{})
			}
		}
		if !l.IsEmpty() {
			l.End(list.Next(level, own, listed))
		}
	})
}

func (r Reader) run(x *xmlscan.Scanner, l *doc.Line) {
	var look doc.Look
	var font, privateFont symbols.Font
	colour, isField, isLink, isOutlined := "", string(x.Name) == "fld", false, false
	for name := range x.Descendants() {
		switch string(name) {
		case "rPr":
			var style doc.Restyle
			style.Set(doc.Bold, x.Flag("b", false))
			style.Set(doc.Italic, x.Flag("i", false))
			style.Set(doc.Struck, x.Attr("strike") != nil && !x.Is("strike", "noStrike"))
			style.Set(doc.Raised, x.Number("baseline", 0) > 0)
			style.Set(doc.Lowered, x.Number("baseline", 0) < 0)
			look.Marks = style.On
		case "latin":
			font = symbols.Named(x.Str("typeface"))
		case "sym":
			privateFont = symbols.Named(x.Str("typeface"))
		case "hlinkClick":
			isLink = true
			if !strings.HasPrefix(x.Str("action"), "ppaction://hlinks") {
				look.Link = r.Target(x)
			}
		case "solidFill":
			if r.Hides != nil {
				colour = Colour(x)
			}
		case "ln":
			isOutlined = true
		case "t":
			text := x.Text()
			isPlain := colour != "" && !isOutlined && !isLink && len(bytes.TrimSpace(text)) > 0
			switch {
			case isField && (r.OmitsFields || isStandIn(text)):
			case r.OmitsFields && isStandIn(text):
			case isPlain && r.Hides(colour):
			default:
				l.Write(font.Bytes(privateFont.Private(text)), look)
			}
		}
	}
}

// isStandIn knows what LibreOffice saves in place of a field that has no value.
func isStandIn(text []byte) bool {
	switch string(text) {
	case "<number>", "<date/time>", "<header>", "<footer>":
		return true
	}
	return false
}

// Colour reads the colour inside the current element. It is "" unless it is a plain one,
// with no tint or transparency.
func Colour(x *xmlscan.Scanner) string {
	colour, elements := "", 0
	for range x.Descendants() {
		colour = cmp.Or(x.Str("lastClr"), x.Str("val"))
		elements++
	}
	if elements != 1 {
		return ""
	}
	return colour
}

// Mentions reports whether a member has an element with any of these names. It reads
// the member once more, so it is for what is rarely asked.
func (r Reader) Mentions(member string, names ...string) bool {
	found := false
	err := r.Try(func() {
		r.ParseIf(member, func(x *xmlscan.Scanner) {
			for name := range x.Descendants() {
				found = found || slices.Contains(names, string(name))
			}
		})
	})
	return found || err != nil
}
