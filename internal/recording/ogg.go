package recording

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/bits"
)

// The fields of an Ogg page's header, which a table of its segments' lengths follows.
const (
	oggStream, oggSequence, oggChecksum, oggSegments, oggHeader = 14, 18, 22, 26, 27
	// A packet ends with the first segment that is shorter than this.
	fullSegment = 255
)

// stripOgg empties the comments of Opus and Vorbis, which are each stream's second
// packet. That starts the stream's second page, and may go on over more.
func stripOgg(data []byte) (clean bool) {
	inComments := map[string]bool{}
	for len(data) > 0 {
		if len(data) < oggHeader || string(data[:4]) != "OggS" || len(data) < oggHeader+int(data[oggSegments]) {
			return false
		}
		lengths := data[oggHeader:][:data[oggSegments]]
		start := oggHeader + len(lengths)
		end, packetEnd, packetGoesOn := start, start, true
		for _, n := range lengths {
			end += int(n)
			if packetGoesOn {
				packetEnd, packetGoesOn = end, n == fullSegment
			}
		}
		if end > len(data) {
			return false
		}
		page, packet, stream := data[:end], data[start:packetEnd], string(data[oggStream:oggSequence])
		data = data[end:]
		switch {
		case inComments[stream]:
			clear(packet)
		case binary.LittleEndian.Uint32(page[oggSequence:]) != 1:
			continue
		case bytes.HasPrefix(packet, []byte("OpusTags")):
			clear(packet[8:])
		case bytes.HasPrefix(packet, []byte("\x03vorbis")) && len(packet) > 15:
			clear(packet[7:])
			packet[15] = 1 // This bit follows the two counts, which are now 0.
		default:
			return false
		}
		inComments[stream] = packetGoesOn
		setChecksum(page)
	}
	return true
}

// setChecksum uses IEEE's polynomial, but takes the bits in the opposite order.
func setChecksum(page []byte) {
	clear(page[oggChecksum:oggSegments])
	reversed := make([]byte, len(page))
	for i, b := range page {
		reversed[i] = bits.Reverse8(b)
	}
	sum := ^crc32.Update(^uint32(0), crc32.IEEETable, reversed)
	binary.LittleEndian.PutUint32(page[oggChecksum:], bits.Reverse32(sum))
}
