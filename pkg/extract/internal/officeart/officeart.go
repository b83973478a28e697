// Package officeart reads the drawings in DOC, XLS and PPT files. It follows
// [MS-ODRAW]. PowerPoint lays all of its own records out in the same way.
package officeart

import (
	"iter"

	"conch.example/conch.git/pkg/extract/internal/raw"
)

// HeaderSize is the size of what comes before a record's data.
const HeaderSize = 8

// The types of record.
const (
	DrawingGroup    = 0xF000
	BlipStore       = 0xF001
	Drawing         = 0xF002
	GroupContainer  = 0xF003
	ShapeContainer  = 0xF004
	BlipEntry       = 0xF007
	shapeAtom       = 0xF00A
	primaryOptions  = 0xF00B
	ClientTextbox   = 0xF00D
	ChildAnchor     = 0xF00F
	ClientAnchor    = 0xF010
	ClientData      = 0xF011
	tertiaryOptions = 0xF122
)

// A Record is an atom, or a container whose data is more records. The zero
// value stands for one that is not there.
type Record struct {
	Type     int
	Instance int
	Data     raw.Bytes
	// Size is what the header states, which is more than len(Data) if it is cut off.
	Size int
}

// Parse returns the record at the start of data.
func Parse(data raw.Bytes) Record {
	return Record{Type: data.U16(2), Instance: data.U16(0) >> 4, Size: data.U32(4), Data: data.Slice(HeaderSize, data.U32(4))}
}

// Records returns the records that follow each other in data.
func Records(data raw.Bytes) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for rest := data; len(rest) >= HeaderSize; {
			r := Parse(rest)
			if !yield(r) {
				return
			}
			rest = rest.From(HeaderSize + len(r.Data))
		}
	}
}

// Child returns a container's first record of a type.
func (r Record) Child(recordType int) Record {
	for child := range Records(r.Data) {
		if child.Type == recordType {
			return child
		}
	}
	return Record{}
}

// Children returns a container's records of a type.
func (r Record) Children(recordType int) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for child := range Records(r.Data) {
			if child.Type == recordType && !yield(child) {
				return
			}
		}
	}
}

// A Shape is a record of the type ShapeContainer.
type Shape struct{ Record }

// ShapeOf returns a record as a shape, or for a group the shape that stands for it.
func ShapeOf(r Record) Shape {
	if r.Type == GroupContainer {
		r = r.Child(ShapeContainer)
	}
	if r.Type != ShapeContainer {
		return Shape{}
	}
	return Shape{r}
}

// ID returns the number by which the document refers to the shape.
func (s Shape) ID() int { return s.Child(shapeAtom).Data.U32(0) }

func (s Shape) flags() int { return s.Child(shapeAtom).Data.U32(4) }

// IsGroup reports whether the shape stands for the group that it is the first of.
func (s Shape) IsGroup() bool { return s.flags()&0x1 != 0 }

// IsDeleted reports whether the shape is only left over.
func (s Shape) IsDeleted() bool { return s.flags()&0x8 != 0 }

// IsHidden reports whether the shape is set not to be shown.
func (s Shape) IsHidden() bool {
	const hiddenAndStated = 0x00020002
	value, _ := s.property(0x03BF)
	return value&hiddenAndStated == hiddenAndStated
}

// IsTable reports whether the shape's group is a table on a slide.
func (s Shape) IsTable() bool {
	value, _ := s.property(0x039F)
	return value&1 != 0
}

// Picture returns the number of the shape's picture in the store, from 1, or 0.
func (s Shape) Picture() int {
	value, _ := s.property(0x0104)
	return value
}

// HasPicture reports whether the shape shows a picture, its own or a linked one.
func (s Shape) HasPicture() bool {
	const pictureFrame = 75
	return s.Picture() != 0 || s.Child(shapeAtom).Instance == pictureFrame
}

// TextID returns the number of the shape's text among a Word document's text
// boxes, from 1, or 0.
func (s Shape) TextID() int {
	value, _ := s.property(0x0080)
	return value >> 16
}

// ObjectID is like TextID, for the box that stands in for the shape's embedded object.
func (s Shape) ObjectID() int {
	value, _ := s.property(0x010B)
	return value >> 16
}

// Description returns the shape's alternative text.
func (s Shape) Description() string {
	_, data := s.property(0x0381)
	return data.UTF16()
}

// WordArt returns the text that is drawn as the shape.
func (s Shape) WordArt() string {
	_, data := s.property(0x00C0)
	return data.UTF16()
}

// property returns a property's value, and its data if it has any.
func (s Shape) property(id int) (int, raw.Bytes) {
	const entrySize, hasData = 6, 0x8000
	for table := range Records(s.Data) {
		if table.Type != primaryOptions && table.Type != tertiaryOptions {
			continue
		}
		dataAt := table.Instance * entrySize
		for at := 0; at < min(table.Instance*entrySize, len(table.Data)); at += entrySize {
			key, value, size := table.Data.U16(at), table.Data.U32(at+2), 0
			if key&hasData != 0 {
				size = dataSize(key&0x3FFF, value, table.Data.From(dataAt))
			}
			if key&0x3FFF == id {
				return value, table.Data.Slice(dataAt, size)
			}
			dataAt += size
		}
	}
	return 0, nil
}

// dataSize corrects the stated size of a list of points, which Office sometimes
// gives without the list's header.
func dataSize(id, stated int, data raw.Bytes) int {
	const vertices, connectionSites, wrapPolygon, arrayHeader = 0x0145, 0x0151, 0x0383, 6
	if id != vertices && id != connectionSites && id != wrapPolygon || stated == 0 {
		return stated
	}
	elementSize := data.U16(4)
	if elementSize == 0xFFF0 {
		elementSize = 4
	}
	if data.U16(0)*elementSize == stated {
		return stated + arrayHeader
	}
	return stated
}
