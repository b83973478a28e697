package odf

import (
	"bytes"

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
	master := x.Str("master-page-name")
	for _, kind := range [...]string{"header", "footer"} {
		if text := declared[x.Str("use-"+kind+"-name")]; text != "" {
			own.margins = append(own.margins, margin{label: marginLabel(kind), blocks: doc.Plain(text).Paragraphs()})
		}
	}
	if len(d.margins) > 0 && d.IsNew("Master "+master) {
		own.margins = append(own.margins, d.marginsOf(master)...)
	}
	shapes := make([]slides.Shape, 0, 4)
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
	d.slide = nil
	d.Reuse()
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

func boxOf(x *xmlscan.Scanner) (box slides.Box) {
	for _, a := range x.Attributes {
		switch string(a.Name) {
		case "x", "x1":
			box.Left = points(a.Value)
		case "y", "y1":
			box.Top = points(a.Value)
		case "width":
			box.Width = points(a.Value)
		case "height":
			box.Height = points(a.Value)
		}
	}
	// A shape that is turned has its place at the end of its transform.
	if _, moved, ok := bytes.Cut(x.Attr("transform"), []byte("translate")); ok {
		left, top, _ := bytes.Cut(bytes.Trim(moved, " ()"), []byte(" "))
		box.Left, box.Top = points(left), points(top)
	}
	return box
}

// points reads a length such as "2.5cm".
func points(length []byte) float64 {
	const unitSize = 2
	digits := max(0, len(length)-unitSize)
	n, _ := numfmt.Number(length[:digits])
	switch string(length[digits:]) {
	case "cm":
		return n * 72 / 2.54
	case "mm":
		return n * 7.2 / 2.54
	case "in":
		return n * 72
	}
	return n
}
