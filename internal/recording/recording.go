// Package recording takes the metadata out of audio and video.
package recording

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Strip blanks a recording's metadata, such as the place where it was made. It
// works in place and moves nothing, since a file's tables hold the offsets of its
// samples.
//
// It reports whether nothing but sound and picture can be left. That is not so in
// an unknown format, in a damaged file, or where a camera has added a track of data.
func Strip(data []byte) (clean bool) {
	data = stripID3(data)
	startsWith := func(signature string) bool { return bytes.HasPrefix(data, []byte(signature)) }
	switch {
	case isMP4(data):
		return stripBoxes(data, 0)
	case startsWith("RIFF"):
		return stripChunks(data, binary.LittleEndian, 0)
	case startsWith("FORM"):
		return stripChunks(data, binary.BigEndian, 0)
	case startsWith("fLaC"):
		return stripFLAC(data[4:])
	case startsWith("OggS"):
		return stripOgg(data)
	case startsWith("\x1a\x45\xdf\xa3"):
		return stripMatroska(data)
	}
	// What is left of an MP3 or AAC file is its frames, unless it has an APE tag.
	isFrame := len(data) > 1 && data[0] == 0xff && data[1] >= 0xe0
	return isFrame && !bytes.Contains(data, []byte("APETAGEX"))
}

// stripID3 empties the tags before and after a sound, and returns what follows the first.
func stripID3(data []byte) []byte {
	const header, oldTagSize = 10, 128
	if last := data[max(0, len(data)-oldTagSize):]; bytes.HasPrefix(last, []byte("TAG")) {
		clear(last[3:])
	}
	for len(data) >= header && string(data[:3]) == "ID3" {
		size := 0
		for _, b := range data[6:header] {
			size = size<<7 | int(b&0x7f)
		}
		end := min(header+size, len(data))
		data[5] = 0 // The flags may announce a further header.
		clear(data[header:end])
		data = data[end:]
	}
	return data
}

// stripChunks is for WAV, AVI and AIFF. It keeps only the chunks that a player needs.
func stripChunks(data []byte, order binary.ByteOrder, depth int) (clean bool) {
	const header, deepest = 8, 3
	lists := []string{"WAVE", "AVI ", "AVIX", "AIFF", "AIFC", "hdrl", "strl"}
	neededLists := []string{"movi", "odml"}
	needed := []string{"fmt ", "data", "fact", "avih", "strh", "strf", "indx", "vprp", "idx1", "COMM", "SSND", "FVER"}
	clean = true
	for len(data) >= header {
		// A recorder that was cut off, or wrote to a pipe, leaves a size that is too large.
		size := int(min(int64(order.Uint32(data[4:])), int64(len(data)-header)))
		name, body := string(data[:4]), data[header:header+size]
		isList := (name == "RIFF" || name == "FORM" || name == "LIST") && size >= 4
		switch {
		case isList && slices.Contains(lists, string(body[:4])) && depth < deepest:
			clean = stripChunks(body[4:], order, depth+1) && clean
		case isList && slices.Contains(neededLists, string(body[:4])):
		case name == "strh":
			clean = clean && (bytes.HasPrefix(body, []byte("vids")) || bytes.HasPrefix(body, []byte("auds")))
		case slices.Contains(needed, name):
		case depth == 0 || size != int(order.Uint32(data[4:])) || !isName(name):
			return false // These may be samples, behind a size that is too small.
		default:
			copy(data, "JUNK")
			clear(body)
		}
		data = data[min(header+size+size%2, len(data)):]
	}
	return clean
}

func isName(chunk string) bool {
	return !slices.ContainsFunc([]byte(chunk), func(b byte) bool { return b < ' ' || b > '~' })
}

// stripFLAC turns each block but the stream's own facts into padding.
func stripFLAC(data []byte) (clean bool) {
	const header, streamInfo, padding, seekTable, isLast = 4, 0, 1, 3, 0x80
	for len(data) >= header {
		end := header + int(binary.BigEndian.Uint32(data)&0xffffff)
		if end > len(data) {
			return false
		}
		if kind := data[0] &^ isLast; kind != streamInfo && kind != seekTable {
			data[0] = data[0]&isLast | padding
			clear(data[header:end])
		}
		if data[0]&isLast != 0 {
			return true
		}
		data = data[end:]
	}
	return false
}
