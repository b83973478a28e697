// Package exif reads the few facts of a picture's metadata that say how to show it.
package exif

import (
	"bytes"
	"encoding/binary"
	"image"
)

// Prefix stands before the data in a JPEG.
const Prefix = "Exif\x00\x00"

// OnItsSide reports whether the start of a JPEG, PNG, WebP or TIFF says that it is
// shown with its width and height swapped.
func OnItsSide(head []byte) bool {
	const firstSwapping = 5
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xd8")):
		_, head, _ = bytes.Cut(head, []byte(Prefix))
	case bytes.HasPrefix(head, []byte("\x89PNG")):
		_, head, _ = bytes.Cut(head, []byte("eXIf"))
	case bytes.HasPrefix(head, []byte("RIFF")):
		// The chunk comes after the pixels, and its name is followed by its length.
		at := bytes.LastIndex(head, []byte("EXIF"))
		head = bytes.TrimPrefix(head[min(at+8, len(head)):], []byte(Prefix))
	}
	if !bytes.HasPrefix(head, []byte("II*")) && !bytes.HasPrefix(head, []byte("MM\x00*")) {
		return false
	}
	orientation, _, _ := Read(head)
	return orientation >= firstSwapping
}

// Read reads the first page's orientation and size, and counts the pages, of
// a TIFF file, or of EXIF data, which has the same form.
func Read(data []byte) (o int, size image.Point, pages int) {
	const tagSubfileType, tagWidth, tagHeight, tagOrientation, reducedCopy = 254, 256, 257, 274, 1
	data = bytes.TrimPrefix(data, []byte(Prefix))
	if len(data) < 8 {
		return 0, size, 0
	}
	var order binary.ByteOrder = binary.LittleEndian
	if data[0] == 'M' {
		order = binary.BigEndian
	}
	// Directories that overlap or form a loop run out of this allowance.
	left := len(data)
	for at := int64(order.Uint32(data[4:])); at >= 8 && at+2 <= int64(len(data)) && left > 0; {
		entries, first := data[at+2:], pages == 0
		pages++
		for range order.Uint16(data[at:]) {
			if len(entries) < 12 {
				return o, size, pages
			}
			tag, value := order.Uint16(entries), order.Uint32(entries[8:])
			if order.Uint16(entries[2:]) == 3 { // a 16-bit number
				value = uint32(order.Uint16(entries[8:]))
			}
			switch {
			case first && tag == tagOrientation && value <= 8:
				o = int(value)
			case first && tag == tagWidth:
				size.X = int(value)
			case first && tag == tagHeight:
				size.Y = int(value)
			case !first && tag == tagSubfileType && value&reducedCopy != 0:
				pages--
			}
			entries, left = entries[12:], left-12
		}
		if len(entries) < 4 {
			break
		}
		at, left = int64(order.Uint32(entries)), left-6
	}
	return o, size, pages
}
