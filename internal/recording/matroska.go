package recording

import "math/bits"

// The ids of Matroska's elements.
const (
	segment, info, tracks, trackEntry, cluster = 0x18538067, 0x1549a966, 0x1654ae6b, 0xae, 0x1f43b675
	tags, attachments, chapters                = 0x1254c367, 0x1941a469, 0x1043a770
	title, date, fileName, trackName           = 0x7ba9, 0x4461, 0x7384, 0x536e
	checksum, void, trackType                  = 0xbf, 0xec, 0x83
)

// stripMatroska is for WebM and MKV. It steps into the elements that hold others,
// and so needs no size for those: a browser's recorder writes none.
func stripMatroska(data []byte) (clean bool) {
	const video, audio = 1, 2
	clean = true
	for len(data) > 0 {
		id, idLength := varint(data)
		size, sizeLength := varint(data[idLength:])
		if idLength == 0 || sizeLength == 0 {
			return false
		}
		header := idLength + sizeLength
		if id == segment || id == info || id == tracks || id == trackEntry || id == cluster {
			data = data[header:]
			continue
		}
		size &^= 1 << (7 * sizeLength) // the bit that marks its length
		if size > uint64(len(data)-header) {
			return false
		}
		element := data[:header+int(size)]
		switch id {
		case tags, attachments, chapters, title, date, fileName, trackName, checksum, void:
			makeVoid(element)
		case trackType:
			kind := element[len(element)-1]
			clean = clean && (kind == video || kind == audio)
		}
		data = data[len(element):]
	}
	return clean
}

// varint reads a number whose leading zeros tell its length. That is 0 if it is damaged.
func varint(data []byte) (value uint64, length int) {
	if len(data) == 0 || data[0] == 0 || bits.LeadingZeros8(data[0]) >= len(data) {
		return 0, 0
	}
	length = bits.LeadingZeros8(data[0]) + 1
	for _, b := range data[:length] {
		value = value<<8 | uint64(b)
	}
	return value, length
}

// makeVoid puts an element that players skip in the place of another.
func makeVoid(element []byte) {
	sizeLength := min(len(element)-1, 8)
	size := uint64(len(element)-1-sizeLength) | 1<<(7*sizeLength)
	clear(element)
	element[0] = void
	for i := range sizeLength {
		element[sizeLength-i] = byte(size >> (8 * i))
	}
}
