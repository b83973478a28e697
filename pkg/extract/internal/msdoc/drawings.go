package msdoc

import (
	"strconv"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/officeart"
)

// drawings are the shapes that float over the body and the headers.
type drawings struct {
	pictures officeart.Store
	// shapes has each shape or group by its identifier, until it is written.
	shapes map[int]officeart.Record
	body   layer
	header layer
}

// A layer has the anchors and the text boxes of the body, or of the headers.
type layer struct {
	anchors, boxes plc
	anchorStory    story
	boxStory       story
	written        map[int]bool // linked boxes share one text
}

const boxSize = 22

func (r *reader) readDrawings() *drawings {
	const anchorSize = 26
	readLayer := func(anchorsAt, boxesAt int, anchorStory, boxStory story) layer {
		anchors, boxes := parsePLC(r.structure(anchorsAt), anchorSize), parsePLC(r.structure(boxesAt), boxSize)
		return layer{anchors, boxes, anchorStory, boxStory, map[int]bool{}}
	}
	data := r.structure(atDrawings)
	group := officeart.Parse(data)
	d := &drawings{
		pictures: officeart.NewStore(group.Child(officeart.BlipStore), r.main),
		shapes:   map[int]officeart.Record{},
		body:     readLayer(atBodyShapes, atBodyBoxes, bodyStory, bodyBoxStory),
		header:   readLayer(atHeaderShapes, atHeaderBoxes, headerStory, headerBoxStory),
	}
	// A byte before each drawing says which layer it is.
	for rest := data.From(officeart.HeaderSize + group.Size); len(rest) > 0; {
		drawing := officeart.Parse(rest.From(1))
		for record := range officeart.Records(drawing.Child(officeart.GroupContainer).Data) {
			if r.b.Keep(doc.EntryCost) {
				d.shapes[officeart.ShapeOf(record).ID()] = record
			}
		}
		rest = rest.From(1 + officeart.HeaderSize + drawing.Size)
	}
	return d
}

// writeShapeAt writes the shape that is anchored at a character.
func (r *reader) writeShapeAt(l *doc.Line, position int) {
	if r.drawings == nil {
		r.drawings = r.readDrawings()
	}
	in := &r.drawings.body
	if position >= r.starts[headerStory] {
		in = &r.drawings.header
	}
	position -= r.starts[in.anchorStory]
	if i := in.anchors.find(position); i >= 0 && in.anchors.position(i) == position {
		id := in.anchors.item(i).U32(0)
		record := r.drawings.shapes[id]
		delete(r.drawings.shapes, id)
		r.writeShapes(l, in, record, 0)
	}
}

func (r *reader) writeShapes(l *doc.Line, in *layer, record officeart.Record, depth int) {
	shape := officeart.ShapeOf(record)
	switch {
	case depth == doc.MaxDepth:
		r.b.Fail(doc.TooDeep())
	case shape.IsHidden():
	case record.Type == officeart.GroupContainer:
		for child := range officeart.Records(record.Data) {
			r.writeShapes(l, in, child, depth+1)
		}
	default:
		r.boxText(in, shape.ObjectID()) // This attaches the object. The shape has its picture.
		if text := r.boxText(in, shape.TextID()); len(text) > 0 {
			l.Box(text)
		} else {
			writeShape(l, shape, r.drawings.pictures, shape.Picture())
		}
	}
}

// boxText reads the text box with a number from 1, unless it was read before.
func (r *reader) boxText(in *layer, number int) doc.Blocks {
	if number == 0 || in.written[number] {
		return nil
	}
	in.written[number] = true
	return r.b.Capture(func() { r.write(r.span(in.boxStory, in.boxes, number-1)) })
}

func writeShape(l *doc.Line, shape officeart.Shape, pictures officeart.Store, picture int) {
	if text := shape.WordArt(); text != "" {
		l.WriteString(text, doc.Look{})
	} else if shape.HasPicture() {
		l.Picture(pictures.Picture(picture, shape.Description()))
	}
}

// writePicture writes a picture in the text. Its shape and its bytes follow a header
// in the data stream.
func (r *reader) writePicture(l *doc.Line, location int) {
	const hasShape, hasShapeAndName, headSize = 0x64, 0x66, 16 << 10
	head, _ := r.data.Slice(location, headSize) // Less will do, and none makes it a bare picture.
	r.b.Spend(len(head))
	at := head.U16(4)
	switch head.U16(6) {
	case hasShape:
	case hasShapeAndName:
		at += 1 + head.U8(at)
	default:
		l.Picture(doc.Picture{})
		return
	}
	shape := officeart.Shape{Record: officeart.Parse(head.From(at))}
	at += officeart.HeaderSize + shape.Size
	writeShape(l, shape, officeart.StoreAt(r.data, int64(location+at), head.From(at)), 1)
}

func (r *reader) addObject(f *runFormat) {
	if f.isShown() && f.isObject && !r.fields.InInstruction() {
		r.objects.Add(r.pool.Child("_" + strconv.Itoa(int(int32(f.location)))))
	}
}

// writeOldBoxes writes the text boxes of Word 6, after the body.
func (r *reader) writeOldBoxes() {
	if r.old {
		r.write(r.starts[bodyBoxStory], r.starts[storyCount])
	}
}
