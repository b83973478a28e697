package pptx

import (
	"cmp"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/drawing"
	"conch.example/conch.git/pkg/extract/internal/slides"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

type pageKind int

const (
	slidePage pageKind = iota
	notesPage
	layoutPage // or a master
)

// A page is a member that holds shapes.
type page struct {
	drawing.Reader
	backdrop
	member      string
	height      float64
	inGroups    int
	kind        pageKind
	parent      *page // a slide's layout, or a layout's master
	showsParent bool

	title         string
	hasUnseenText bool
	margins       []margin
	places        map[string]slides.Box // of a layout's placeholders, by index and by role
}

type margin struct {
	label  string
	blocks doc.Blocks
}

// A shape is one that is being read.
type shape struct {
	box         slides.Box
	role, index string // of a placeholder
	picture     doc.Picture
	name        string
	isPainted   bool
}

// free is the role of a shape that is no placeholder.
const free = "free"

func (p *page) read(x *xmlscan.Scanner) []slides.Shape {
	p.showsParent = x.Flag("showMasterSp", true)
	return p.shapes(x, nil)
}

// shapes reads those inside the current element. own gets the place of a group.
func (p *page) shapes(x *xmlscan.Scanner, own *slides.Box) (shapes []slides.Shape) {
	depth := x.Depth
	for name := range x.Descendants() {
		switch string(name) {
		case "sp", "cxnSp", "pic", "graphicFrame", "tbl":
			if s := p.shape(x); len(s.Blocks) > 0 && p.Hold(doc.EntryCost) {
				shapes = append(shapes, s)
			}
		case "grpSp":
			var box slides.Box
			p.inGroups++
			group := slides.Group(p.shapes(x, &box))
			p.inGroups--
			if len(group.Blocks) > 0 {
				shapes = append(shapes, slides.Shape{Box: cmp.Or(box, group.Box), Blocks: group.Blocks})
			}
		case "xfrm":
			if own != nil && x.Depth == depth+2 {
				*own = readBox(x)
			}
		case "cNvPr":
			if own != nil && x.Depth == depth+2 && p.skipHidden(x, depth) {
				return nil
			}
		case "AlternateContent":
			p.Alternatives(x, func() { shapes = append(shapes, p.shapes(x, nil)...) })
		case "bg":
			p.readBackground(x)
		case "clrMap":
			p.themeNames = map[string]string{"bg1": x.Str("bg1"), "bg2": x.Str("bg2"), "tx1": x.Str("tx1"), "tx2": x.Str("tx2")}
		case "overrideClrMapping", "contentPart":
			p.paint(slides.Box{})
		case "timing", "txStyles":
			x.Skip()
		}
	}
	return shapes
}

// skipHidden leaves the shape at this depth, if its properties hide it.
func (p *page) skipHidden(x *xmlscan.Scanner, depth int) bool {
	if !x.Flag("hidden", false) {
		return false
	}
	if p.kind != layoutPage {
		p.Unshown()
	}
	x.Leave(depth)
	return true
}

func readBox(x *xmlscan.Scanner) (box slides.Box) {
	const quarterTurn = 90 * 60_000
	turned := (x.Number("rot", 0)+4*quarterTurn+quarterTurn/2)/quarterTurn%2 == 1
	for name := range x.Children() {
		switch string(name) {
		case "off":
			box.Left, box.Top = float64(x.Number("x", 0)), float64(x.Number("y", 0))
		case "ext":
			box.Width, box.Height = float64(x.Number("cx", 0)), float64(x.Number("cy", 0))
		}
	}
	if turned {
		shift := (box.Width - box.Height) / 2
		return slides.Box{Left: box.Left + shift, Top: box.Top - shift, Width: box.Height, Height: box.Width}
	}
	return box
}

func (p *page) shape(x *xmlscan.Scanner) slides.Shape {
	s := shape{role: free, isPainted: string(x.Name) != "sp"}
	blocks := p.Capture(func() { p.shapeContent(x, &s) })
	switch {
	case !s.isPainted:
	case p.inGroups > 0 || s.role != free:
		// A group has its own scale, and a slide may move a placeholder.
		p.paint(slides.Box{})
	default:
		p.paint(s.box)
	}
	if s.role == free {
		return slides.Shape{Box: s.box, Blocks: blocks}
	}
	// A master has one placeholder of each role, and a layout tells its own apart by index.
	role := "role body"
	switch s.role {
	case "title", "ctrTitle":
		role = "role title"
	case "dt", "ftr", "hdr", "sldNum":
		role = "role " + s.role
	}
	for from := p.parent; from != nil && s.box == (slides.Box{}); from = from.parent {
		own, ok := from.places["index "+s.index]
		if !ok || from.parent == nil && p.kind == layoutPage {
			own = from.places[role]
		}
		s.box = own
	}
	if p.kind == layoutPage && p.Hold(2*doc.EntryCost) {
		if p.places == nil {
			p.places = map[string]slides.Box{}
		}
		p.places["index "+s.index], p.places[role] = s.box, cmp.Or(p.places[role], s.box)
	}
	return slides.Shape{Box: s.box, Blocks: blocks}
}

func (p *page) shapeContent(x *xmlscan.Scanner, s *shape) {
	depth, element := x.Depth, string(x.Name)
	if element == "tbl" {
		p.table(x)
		return
	}
	for name := range x.Descendants() {
		switch string(name) {
		case "cNvPr":
			if p.skipHidden(x, depth) {
				return
			}
			s.name = x.Str("name")
			p.PictureElement(x, &s.picture)
		case "solidFill", "gradFill", "blipFill", "pattFill", "grpFill", "style":
			s.isPainted = true
		case "custGeom", "prstGeom", "extLst":
			x.Skip()
		case "ph":
			s.role, s.index = x.Str("type"), x.Str("idx")
		case "xfrm":
			s.box = cmp.Or(s.box, readBox(x))
		case "txBody":
			p.text(x, s)
		default:
			if p.kind != layoutPage {
				p.graphic(x, s)
			}
		}
	}
	if p.kind != layoutPage && element == "pic" {
		p.Paragraph(s.picture.Text())
	}
}

func (p *page) graphic(x *xmlscan.Scanner, s *shape) {
	switch string(x.Name) {
	case "tbl":
		p.table(x)
	case "chart", "relIds":
		p.Graphic(x)
	case "oleObj":
		p.Embed(p.Target(x))
	case "pic": // An embedded object's preview.
		p.shapeContent(x, &shape{role: free})
	default:
		p.PictureElement(x, &s.picture)
	}
}

// marginRole returns the role of a shape's text. A header, footer, date or number that was
// pasted or converted is no placeholder any more, but keeps its name and its place.
func (p *page) marginRole(s *shape) string {
	kind, _, isNamed := strings.Cut(s.name, " Placeholder ")
	if s.role != free || !isNamed || p.kind == layoutPage || slides.LabelAt(s.box, p.height) == slides.Background {
		return s.role
	}
	return cmp.Or(map[string]string{"Header": "hdr", "Footer": "ftr", "Date": "dt"}[kind], free)
}

func (p *page) text(x *xmlscan.Scanner, s *shape) {
	role := p.marginRole(s)
	switch {
	case p.kind == layoutPage && role != free, role == "sldNum", role == "sldImg":
		x.Skip()
	case role == "hdr", role == "ftr", role == "dt":
		label, r := "Footer", p.Reader
		if role == "hdr" {
			label = "Header"
		}
		r.OmitsFields = role == "dt"
		p.margins = append(p.margins, margin{label, doc.Plain(r.PlainText(x)).Paragraphs()})
	case p.kind == slidePage && role == free && !s.isPainted && p.inGroups == 0:
		r, box := p.Reader, s.box
		r.Hides = func(colour string) bool { return p.hides(box, colour) }
		r.TextBody(x, false)
	case p.kind == layoutPage:
		p.Paragraph(doc.Plain(typedText(p.Reader, x)))
	case (role == "title" || role == "ctrTitle") && p.kind == slidePage && p.title == "":
		p.title = p.PlainText(x)
	default:
		p.TextBody(x, p.kind == slidePage && (role == "" || role == "body" || role == "obj"))
	}
}

func (p *page) table(x *xmlscan.Scanner) {
	var rows []doc.TableRow
	x.Each("tr", func() {
		var row doc.TableRow
		x.Each("tc", func() {
			var cell doc.Blocks
			if !x.Flag("hMerge", false) && !x.Flag("vMerge", false) {
				cell = p.Capture(func() { p.TextBody(x, false) })
			}
			row = p.Cells(row, cell, 1)
		})
		rows = p.Rows(rows, row, 1)
	})
	p.Table(rows)
}

// typedText gives a layout's words, unless they go with a field's stand-in, such as
// that for a slide's number.
func typedText(r drawing.Reader, x *xmlscan.Scanner) string {
	text := r.PlainText(x)
	if strings.Contains(text, "‹#›") || strings.Contains(text, "<number>") || strings.Contains(text, "<date/time>") {
		return ""
	}
	return text
}
