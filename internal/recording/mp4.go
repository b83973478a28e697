package recording

import (
	"encoding/binary"
	"slices"
)

func isMP4(data []byte) bool {
	firstBoxes := []string{"ftyp", "moov", "mdat", "wide", "free", "skip", "pnot"}
	return len(data) >= headerSize && slices.Contains(firstBoxes, string(data[4:8]))
}

const (
	// A box starts with its size and its kind. A size of 1 says that a longer one follows.
	headerSize, longHeaderSize = 8, 16
	// maxDepth is that of moov/trak/mdia.
	maxDepth = 3
)

func stripBoxes(data []byte, depth int) (clean bool) {
	clean = true
	// QuickTime may end a list of boxes with four zeros.
	for len(data) >= headerSize {
		size, header := boxSize(data)
		if size < header || size > uint64(len(data)) {
			return false
		}
		kind, body := data[4:8], data[header:size]
		switch string(kind) {
		case "moov", "trak", "mdia", "moof", "traf":
			clean = depth < maxDepth && stripBoxes(body, depth+1) && clean
		case "udta", "meta", "uuid", "sefd", "free", "skip":
			// Samsung keeps its tags in sefd, and editors leave old metadata behind in free space.
			copy(kind, "free")
			clear(body)
		case "hdlr":
			clean = clean && isSoundOrPicture(body)
		case "cmov": // The tables are compressed, with the metadata among them.
			clean = false
		}
		data = data[size:]
	}
	return clean
}

func boxSize(data []byte) (size, header uint64) {
	size = uint64(binary.BigEndian.Uint32(data))
	switch {
	case size == 0: // It reaches to the end.
		return uint64(len(data)), headerSize
	case size == 1 && len(data) >= longHeaderSize:
		return binary.BigEndian.Uint64(data[headerSize:]), longHeaderSize
	}
	return size, headerSize
}

// isSoundOrPicture reads a track's handler. A time code only numbers the picture's frames.
func isSoundOrPicture(handler []byte) bool {
	const from, to = 8, 12
	return len(handler) >= to && slices.Contains([]string{"soun", "vide", "tmcd"}, string(handler[from:to]))
}
