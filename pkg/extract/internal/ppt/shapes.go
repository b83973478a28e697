package ppt

import (
	"bytes"
	"cmp"
	"slices"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/grid"
	"conch.example/conch.git/pkg/extract/internal/officeart"
	"conch.example/conch.git/pkg/extract/internal/slides"
)

// What a placeholder stands for.
const (
	datePlaceholder   = 7
	numberPlaceholder = 8
	footerPlaceholder = 9
	headerPlaceholder = 10
)

type surfaceKind int

const (
	slideSurface surfaceKind = iota
	notesSurface
	masterSurface
)

// A surface is a page that is being read.
type surface struct {
	*deck
	*page
	number              int
	kind                surfaceKind
	title, date, footer string
	roles               [headerPlaceholder + 1]bool
	depth               int
}

func (s *surface) read(record officeart.Record) []slides.Shape {
	return s.shapes(record.Child(recDrawing).Child(officeart.Drawing).Child(officeart.GroupContainer))
}

// shapes reads the members of a group.
func (s *surface) shapes(group officeart.Record) (shapes []slides.Shape) {
	if s.depth == doc.MaxDepth {
		s.b.Fail(doc.TooDeep())
		return nil
	}
	s.depth++
	for record := range officeart.Records(group.Data) {
		shape := officeart.ShapeOf(record)
		if shape.Type == 0 || shape.IsHidden() || shape.IsDeleted() || !s.b.OK() {
			continue
		}
		var blocks doc.Blocks
		switch {
		case record.Type == officeart.ShapeContainer:
			blocks = s.b.Capture(func() { s.writeShape(shape) })
		case shape.IsTable():
			blocks = s.b.Capture(func() { s.writeTable(record) })
		default:
			blocks = slides.Group(s.shapes(record)).Blocks
		}
		if len(blocks) > 0 {
			shapes = append(shapes, slides.Shape{Box: boxOf(shape), Blocks: blocks})
		}
	}
	s.depth--
	return shapes
}

// boxOf returns where a shape lies on the slide, or in its group.
func boxOf(shape officeart.Shape) slides.Box {
	var left, top, right, bottom int
	switch child, own := shape.Child(officeart.ChildAnchor).Data, shape.Child(officeart.ClientAnchor).Data; {
	case len(child) > 0:
		left, top, right, bottom = child.I32(0), child.I32(4), child.I32(8), child.I32(12)
	case len(own) > 8:
		top, left, right, bottom = own.I32(0), own.I32(4), own.I32(8), own.I32(12)
	default:
		top, left, right, bottom = own.I16(0), own.I16(2), own.I16(4), own.I16(6)
	}
	return slides.Box{Left: float64(left), Top: float64(top), Width: float64(right - left), Height: float64(bottom - top)}
}

func (s *surface) writeShape(shape officeart.Shape) {
	client := shape.Child(officeart.ClientData)
	if s.kind != masterSurface {
		if reference := client.Child(recObjectReference); reference.Type != 0 {
			s.attach(reference.Data.U32(0))
		}
		if shape.HasPicture() {
			s.b.Paragraph(s.pictures.Picture(shape.Picture(), shape.Description()).Text())
		}
	}
	s.b.Paragraph(doc.Plain(string(breakLines([]byte(shape.WordArt())))))

	t := s.textOf(shape.Child(officeart.ClientTextbox))
	if own := tag(client, "___PPT9").Child(recNumberings); own.Type != 0 {
		t.numberings = own.Data
	}
	oneLine := func() string { return s.b.Capture(func() { s.writeText(t) }).OneLine() }
	role := cmp.Or(client.Child(recMarginRole).Data.U8(0), client.Child(recPlaceholder).Data.U8(4))
	if role < len(s.roles) {
		s.roles[role] = true
	}
	switch {
	case role == footerPlaceholder:
		s.footer = oneLine()
	case role == datePlaceholder && len(t.inserts) == 0:
		s.date = oneLine()
	case role == datePlaceholder, role == numberPlaceholder, role == headerPlaceholder:
	case s.kind == masterSurface && role != 0: // "Click to edit"
	case s.kind == slideSurface && t.isTitle() && s.title == "":
		s.title = oneLine()
	default:
		s.writeText(t)
	}
}

// textOf returns the text in a box, or the one in the outline that the box points to.
func (s *surface) textOf(box officeart.Record) text {
	var texts []text
	for record := range officeart.Records(box.Data) {
		if index := record.Data.U32(0); record.Type == recOutlineReference && index < len(s.outline) {
			return s.outline[index]
		}
		texts = s.gather(texts, record)
	}
	if len(texts) == 0 {
		return text{kind: otherText}
	}
	s.b.Keep(-len(texts) * doc.EntryCost)
	return texts[0]
}

func (s *surface) attach(object int) {
	id, ok := s.embedded[object]
	if !ok {
		return
	}
	delete(s.embedded, object)
	file, err := s.unpack(id)
	if err != nil {
		s.files.Unread("a damaged one")
		return
	}
	s.files.AddFile(embeddedFile{s.objects, id}, int64(len(file)))
}

// writeTable makes a table of a group's boxes. Its lines are shapes too, with no area.
func (s *surface) writeTable(group officeart.Record) {
	type placed struct {
		grid.Cell
		top int
	}
	var cells []placed
	for record := range group.Children(officeart.ShapeContainer) {
		shape := officeart.Shape{Record: record}
		box := boxOf(shape)
		if shape.IsGroup() || box.Width == 0 || box.Height == 0 || !s.b.Hold(doc.EntryCost) {
			continue
		}
		blocks := s.b.Capture(func() { s.writeShape(shape) })
		cells = append(cells, placed{grid.Cell{Left: int(box.Left), Blocks: blocks}, int(box.Top)})
	}
	slices.SortStableFunc(cells, func(a, b placed) int { return cmp.Or(a.top-b.top, a.Left-b.Left) })
	var table grid.Table
	var row []grid.Cell
	for i, cell := range cells {
		row = append(row, cell.Cell)
		if i+1 == len(cells) || cells[i+1].top != cell.top {
			table.AddRow(s.b, row)
			row = nil
		}
	}
	table.End(s.b)
}

// breakLines turns PowerPoint's two kinds of line end into the usual one, in place.
func breakLines(text []byte) []byte {
	for _, end := range [...]byte{'\v', '\r'} {
		for rest, at := text, bytes.IndexByte(text, end); at >= 0; at = bytes.IndexByte(rest, end) {
			rest[at] = '\n'
			rest = rest[at:]
		}
	}
	return text
}
