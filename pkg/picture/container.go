package picture

import (
	"encoding/binary"
	"image"
	"slices"

	"conch.example/conch.git/internal/exif"
)

// container is what a file says around its pixels. The readers here keep only
// the pieces that they know to be needed, so no metadata slips through under an
// unfamiliar name, and they leave it to the decoder to judge the result.
type container struct {
	data        []byte // the file without its metadata and later frames
	orientation orientation
	profile     [][]byte // the pieces of a JPEG's colour profile
	scans       int      // more than one in a progressive JPEG
	// These say where in data a baseline JPEG's frame header and coded pixels start, and
	// how many blocks lie between its restart markers.
	frameAt, scanAt, restartInterval int
	lossy                            bool
	pages                            int
	animated                         bool
	// An animation's first frame lies at offset on a canvas.
	canvas, offset image.Point
}

const (
	pngSignature  = "\x89PNG\r\n\x1a\n"
	profilePrefix = "ICC_PROFILE\x00" // then the piece's number, and their count
)

func readPNG(data []byte) container {
	c := container{data: append(make([]byte, 0, len(data)), pngSignature...)}
	for rest := data[len(pngSignature):]; len(rest) >= 12; {
		size := 12 + int64(binary.BigEndian.Uint32(rest))
		if size > int64(len(rest)) {
			break
		}
		switch string(rest[4:8]) {
		case "IHDR", "PLTE", "tRNS", "IDAT", "gAMA", "cHRM", "sRGB", "iCCP", "cICP":
			c.data = append(c.data, rest[:size]...)
		case "acTL":
			c.animated = size >= 16 && binary.BigEndian.Uint32(rest[8:]) > 1
		case "eXIf":
			c.orientation, _, _ = readTIFF(rest[8 : size-4])
		case "IEND":
			c.data = append(c.data, rest[:size]...)
			return c
		}
		rest = rest[size:]
	}
	return c
}

// readWebP rebuilds the file around its first frame alone.
func readWebP(data []byte) container {
	var c container
	var alpha, pixels []byte
	var canvas, size image.Point
	for rest := data[12:]; len(rest) >= 8; {
		length := int64(binary.LittleEndian.Uint32(rest[4:]))
		if 8+length > int64(len(rest)) {
			break
		}
		id, body := string(rest[:4]), rest[8:8+length]
		chunk := rest[:min(8+length+length%2, int64(len(rest)))]
		switch {
		case id == "EXIF":
			c.orientation, _, _ = readTIFF(body)
		case pixels != nil:
			c.animated = c.animated || id == "ANMF"
		case id == "VP8X" && length >= 10:
			canvas = point24(body[4:]).Add(image.Pt(1, 1))
			size = canvas
		case id == "ANMF" && length >= 16:
			c.canvas, c.offset, size = canvas, point24(body).Mul(2), point24(body[6:]).Add(image.Pt(1, 1))
			chunk = chunk[:24] // The frame's own chunks follow its header.
		case id == "ALPH":
			alpha = chunk
		case id == "VP8 ", id == "VP8L":
			pixels, c.lossy = chunk, id == "VP8 "
		}
		rest = rest[len(chunk):]
	}
	if alpha != nil && c.lossy {
		w, h := size.X-1, size.Y-1
		header := append([]byte("VP8X\x0a\x00\x00\x00\x10\x00\x00\x00"), byte(w), byte(w>>8), byte(w>>16), byte(h), byte(h>>8), byte(h>>16))
		pixels = slices.Concat(header, alpha, pixels)
	}
	c.data = slices.Concat(binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(4+len(pixels))), []byte("WEBP"), pixels)
	return c
}

func point24(b []byte) image.Point {
	return image.Pt(int(b[0])|int(b[1])<<8|int(b[2])<<16, int(b[3])|int(b[4])<<8|int(b[5])<<16)
}

// readTIFF reads a TIFF file, or EXIF data, which has the same form.
func readTIFF(data []byte) (orientation, image.Point, int) {
	o, size, pages := exif.Read(data)
	return orientation(o), size, pages
}

// isAnimatedGIF reports whether a GIF has a second frame, without decoding any.
func isAnimatedGIF(data []byte) bool {
	const header, extension, frame, frameHeader = 13, 0x21, 0x2c, 10
	palette := func(flags byte) int { return int(flags>>7) * (6 << (flags & 7)) }
	if len(data) < header {
		return false
	}
	frames := 0
	for at := header + palette(data[10]); at+frameHeader < len(data); at++ {
		switch data[at] {
		case extension:
			at += 2
		case frame:
			frames++
			at += frameHeader + palette(data[at+frameHeader-1]) + 1
		default:
			return frames > 1
		}
		// Either goes on in blocks that start with their size.
		for at < len(data) && data[at] != 0 {
			at += 1 + int(data[at])
		}
	}
	return frames > 1
}
