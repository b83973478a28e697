package xls

import (
	"cmp"
	"fmt"

	"conch.example/conch.git/pkg/extract/internal/chart"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/officeart"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/sheet"
	"conch.example/conch.git/pkg/extract/internal/symbols"
)

// A drawing is all the shapes of a sheet. Its records are cut into pieces, and
// after each shape's piece comes what Excel knows of it: an object.
type drawing struct {
	data    raw.Bytes
	objects []object
	written int // of the objects
}

// The kinds of object.
const (
	textObject     = 0x06
	buttonObject   = 0x07
	pictureObject  = 0x08
	checkBoxObject = 0x0B
	radioObject    = 0x0C
	noteObject     = 0x19
)

type object struct {
	kind, id int
	text     string
	checked  bool
	storage  int // the number of its embedded file
	chart    *drawnChart
}

// continueDrawing takes the rest of a record, and those that continue it.
func (s *sheetReader) continueDrawing(c cursor) {
	for c.more() && s.keep(2*len(c.rest)) {
		s.drawing.data = append(s.drawing.data, c.take(len(c.rest))...)
	}
}

func (s *sheetReader) addObject(data raw.Bytes) {
	o := object{kind: data.U16(4), id: data.U16(6)}
	if s.version == biff8 {
		o.readParts(data)
	} else {
		s.readOldObject(&o, data)
	}
	if s.keep(doc.EntryCost + len(o.text)) {
		s.drawing.objects = append(s.drawing.objects, o)
	}
	// In a large drawing, the next shape comes as if it continued the object.
	s.continueDrawing(cursor{w: s.workbook})
}

func (o *object) readParts(data raw.Bytes) {
	const pictureSource, checkState = 0x09, 0x12
	for ; data.U16(0) != 0; data = data.From(4 + data.U16(2)) {
		part := data.Slice(4, data.U16(2))
		switch data.U16(0) {
		case pictureSource:
			o.storage = part.U32(2 + part.U16(0))
		case checkState:
			o.checked = part.U16(0) == 1
		}
	}
}

// readOldObject reads an object of Excel 3 to 95. A text follows its name and macro.
func (s *sheetReader) readOldObject(o *object, data raw.Bytes) {
	if o.kind == pictureObject {
		o.storage = data.U32(len(data) - 4)
	}
	if o.kind != textObject && o.kind != buttonObject {
		return
	}
	even := func(n int) int { return n + n&1 }
	at := 70
	if s.version == biff5 && data.U16(30) > 0 {
		at += even(1 + data.U8(at))
	}
	o.text = s.codePage.Decode(data.Slice(at+even(data.U16(26)), data.U16(44)))
}

func (s *sheetReader) lastObject() *object {
	if len(s.drawing.objects) == 0 {
		return &object{}
	}
	return &s.drawing.objects[len(s.drawing.objects)-1]
}

// objectText reads a TxO and the records that continue it.
func (w *workbook) objectText(data raw.Bytes) string {
	count, fontsSize := data.U16(10), data.U16(12)
	c := cursor{w: w}
	if count == 0 || !c.more() {
		return ""
	}
	text := c.characters(nil, count, c.number(1)&1 != 0)
	c.rest = nil
	c.skip(fontsSize)
	return string(text)
}

func (s *sheetReader) addObjectText(data raw.Bytes) {
	text := s.objectText(data)
	s.keep(len(text))
	s.lastObject().text = text
	s.continueDrawing(cursor{w: s.workbook})
}

// A drawnChart has its values on a sheet, so only its words count.
type drawnChart struct {
	chart.Chart
	boxes []string
}

// readChart reads to a chart's end.
func (w *workbook) readChart() *drawnChart {
	const toTitle, deleted, maxBoxes = 1, 0x40, 100
	c := new(drawnChart)
	text, seriesName, seriesCount, inLabel, isDeleted := "", "", 0, false, false
	for r := &w.records; r.scan() && r.id != recEOF; {
		switch {
		case r.id == recSeries:
			seriesName, inLabel = "", false
			seriesCount++
		case r.id == recChartText:
			text, inLabel, isDeleted = "", true, r.data.U16(24)&deleted != 0
		case r.id == recSeriesText && inLabel:
			text = w.stringAt(2, 1)
		case r.id == recSeriesText:
			seriesName = w.stringAt(2, 1)
		case r.id == recObjectLink && r.data.U16(0) == toTitle && !isDeleted:
			if seriesCount == 1 {
				// A title that nobody typed shows the name of the only series.
				text = cmp.Or(text, seriesName)
			}
			c.Title = doc.OneLine(text)
		case r.id == recTxO && len(c.boxes) < maxBoxes:
			c.boxes = append(c.boxes, w.objectText(r.data))
		}
	}
	return c
}

func (c *drawnChart) write(out *sheet.Sheet) {
	out.Remark(c.Caption())
	for _, text := range c.boxes {
		out.TextBox(text)
	}
}

func (s *sheetReader) addChart() {
	s.lastObject().chart = s.readChart()
	s.continueDrawing(cursor{w: s.workbook})
}

func (s *sheetReader) writeDrawing() {
	s.writeShapes(officeart.Parse(s.drawing.data), false, 0)
	// Before BIFF8, objects have no shapes.
	for _, o := range s.drawing.objects[s.drawing.written:] {
		s.writeObject(o)
		if o.kind == pictureObject {
			s.out.Remark(doc.Picture{}.Text())
		}
	}
}

func (s *sheetReader) writeShapes(container officeart.Record, hidden bool, depth int) {
	if depth == doc.MaxDepth {
		s.b.Fail(doc.TooDeep())
		return
	}
	d := &s.drawing
	for child := range officeart.Records(container.Data) {
		if child.Type == officeart.GroupContainer {
			s.writeShapes(child, hidden, depth+1)
		}
		shape := officeart.Shape{Record: child}
		if child.Type != officeart.ShapeContainer || shape.Child(officeart.ClientData).Type == 0 || d.written == len(d.objects) {
			continue
		}
		o := d.objects[d.written]
		d.written++
		if hidden || shape.IsHidden() || shape.IsDeleted() || !s.showsPlace(shape.Child(officeart.ClientAnchor).Data) {
			hidden = hidden || shape.IsGroup()
			continue
		}
		s.writeObject(o)
		s.out.TextBox(shape.WordArt())
		if shape.HasPicture() {
			s.out.Remark(s.pictureStore().Picture(shape.Picture(), shape.Description()).Text())
		}
	}
}

// showsPlace reports whether a shape has any room. Deleting or hiding its cells leaves it none.
func (s *sheetReader) showsPlace(anchor raw.Bytes) bool {
	if len(anchor) < 18 {
		return true
	}
	isFlat := anchor.U32(2) == anchor.U32(10) || anchor.U32(6) == anchor.U32(14)
	shows := func(at int) bool { return s.out.Shows(doc.Address(anchor.U16(at)+1, anchor.U16(at+4)+1)) }
	return !isFlat && (shows(2) || shows(10))
}

func (s *sheetReader) writeObject(o object) {
	switch {
	case o.kind == noteObject:
	case o.chart != nil:
		o.chart.write(s.out)
	case o.kind == checkBoxObject, o.kind == radioObject:
		s.out.TextBox(symbols.CheckBox(o.checked) + " " + o.text)
	default:
		s.out.TextBox(o.text)
	}
	if o.storage != 0 {
		s.objects.Add(s.root.Child(fmt.Sprintf("MBD%08X", o.storage)))
	}
}

// pictureStore reads the workbook's pictures once a sheet shows one.
func (w *workbook) pictureStore() *officeart.Store {
	if w.pictures != nil {
		return w.pictures
	}
	const maxSize = 64 << 20
	var data raw.Bytes
	r := &w.records
	r.next = w.picturesAt
	for len(data) < maxSize && (r.scanIf(recDrawingGroup) || r.scanIf(recContinue)) {
		if data == nil {
			data = make(raw.Bytes, 0, min(officeart.HeaderSize+r.data.U32(4), maxSize))
		}
		data = append(data, r.data...)
	}
	w.pictures = new(officeart.NewStore(officeart.Parse(data).Child(officeart.BlipStore), nil))
	return w.pictures
}
