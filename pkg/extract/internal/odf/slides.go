package odf

import (
	"cmp"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/numfmt"
	"conch.example/conch.git/pkg/extract/internal/slides"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// A slide gathers what stands outside the flow of its shapes.
type slide struct {
	title   string
	margins []margin
}

func (d *document) readSlides(x *xmlscan.Scanner) {
	deck := slides.NewDeck(d.Builder)
	declared := map[string]string{} // headers and footers, by name
	for name := range x.Children() {
		switch string(name) {
		case "header-decl", "footer-decl":
			key := x.Str("name")
			declared[key] = doc.OneLine(string(x.Text()))
		case "page":
			if deck.Next(func() bool { return d.styleOf(x, "drawing-page").hidden }) {
				d.readSlide(x, deck, declared)
			}
		}
	}
	d.Options.Total(doc.Slides, deck.Finish())
}

func (d *document) readSlide(x *xmlscan.Scanner, deck *slides.Deck, declared map[string]string) {
	own := new(slide)
	for _, kind := range [...]string{"header", "footer"} {
		text := doc.Plain(declared[x.Str("use-"+kind+"-name")])
		own.margins = append(own.margins, margin{label: marginLabel(kind), blocks: text.Paragraphs()})
	}
	var shapes []slides.Shape
	var notes, comments doc.Blocks
	for name := range x.Children() {
		switch string(name) {
		case "notes":
			d.slide = nil
			notes = d.apart(x)
		case "annotation":
			comments = append(comments, d.readComment(x)...)
		default:
			d.slide = own
			shapes = d.appendShape(shapes, x)
		}
	}
	deck.Add(own.title, shapes)
	for _, m := range own.margins {
		d.Margin(m.label, m.blocks)
	}
	d.Labelled("Speaker notes", notes)
	d.Add(comments...)
}

func (d *document) appendShape(shapes []slides.Shape, x *xmlscan.Scanner) []slides.Shape {
	var shape slides.Shape
	switch {
	case string(x.Name) == "forms":
	case x.Is("display", "none"):
		d.Unshown()
	case string(x.Name) == "g" || string(x.Name) == "a":
		var inner []slides.Shape
		for range x.Children() {
			inner = d.appendShape(inner, x)
		}
		shape = slides.Group(inner)
	default:
		shape.Box = boxOf(x)
		shape.Blocks = d.Capture(func() { d.readShape(x) })
	}
	if len(shape.Blocks) == 0 || !d.Hold(doc.EntryCost) {
		return shapes
	}
	return append(shapes, shape)
}

func boxOf(x *xmlscan.Scanner) slides.Box {
	left, top := cmp.Or(x.Str("x"), x.Str("x1")), cmp.Or(x.Str("y"), x.Str("y1"))
	// A shape that is turned has its place at the end of its transform.
	if _, moved, ok := strings.Cut(x.Str("transform"), "translate"); ok {
		left, top, _ = strings.Cut(strings.Trim(moved, " ()"), " ")
	}
	return slides.Box{Left: points(left), Top: points(top), Width: points(x.Str("width")), Height: points(x.Str("height"))}
}

// points reads a length such as "2.5cm".
func points(length string) float64 {
	digits := strings.TrimRight(length, "cimnpt")
	n, _ := numfmt.Number([]byte(digits))
	switch length[len(digits):] {
	case "cm":
		return n * 72 / 2.54
	case "mm":
		return n * 7.2 / 2.54
	case "in":
		return n * 72
	}
	return n
}
