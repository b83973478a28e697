package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"slices"
	"sync"

	"conch.example/conch.git/internal/exif"
)

// The second bytes of JPEG's markers. There are eight for restarts, which are used in turn.
const (
	markerBaseline = 0xc0
	markerRestart  = 0xd0
	markerEnd      = 0xd9
	markerScan     = 0xda
	markerInterval = 0xdd

	restartMarkers = 8
	// These are where a frame's header has the height, and how finely brightness is sampled.
	frameHeight, frameSampling = 5, 11
)

func readJPEG(data []byte) container {
	c := container{data: append(make([]byte, 0, len(data)), data[:2]...), lossy: true}
	rest := data[2:]
	for {
		// Cameras leave stray bytes between segments, which decoders skip.
		rest = rest[nextMarker(rest):]
		if len(rest) < 2 {
			return c
		}
		marker := rest[1]
		if marker == markerEnd { // What follows the end is a preview or a video, with metadata of its own.
			c.data = append(c.data, rest[:2]...)
			return c
		}
		if len(rest) < 4 {
			return c
		}
		size := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if size < 4 || size > len(rest) {
			return c
		}
		if marker == markerScan { // The coded pixels follow a scan's header.
			size += nextMarker(rest[size:])
			c.scans++
		}
		c.addSegment(marker, rest[:size])
		rest = rest[size:]
	}
}

// nextMarker finds the next marker that is not part of a scan's coded pixels.
func nextMarker(data []byte) int {
	for at := 0; ; at++ {
		i := bytes.IndexByte(data[at:], 0xff)
		at += i
		if i < 0 || at+1 == len(data) {
			return len(data)
		}
		if m := data[at+1]; m != 0 && m != 0xff && (m < markerRestart || m >= markerRestart+restartMarkers) {
			return at
		}
	}
}

func (c *container) addSegment(marker byte, segment []byte) {
	body := segment[4:]
	is := func(m byte, prefix string) bool { return marker == m && bytes.HasPrefix(body, []byte(prefix)) }
	switch {
	case marker == markerBaseline && len(segment) > frameSampling:
		c.frameAt = len(c.data)
	case marker == markerInterval && len(body) == 2:
		c.restartInterval = int(binary.BigEndian.Uint16(body))
	case marker == markerScan:
		c.scanAt = len(c.data) + 2 + int(binary.BigEndian.Uint16(segment[2:]))
	}
	switch {
	case is(0xe0, "JFIF\x00") && len(body) >= 14: // Cut short before its thumbnail.
		c.data = append(append(append(c.data, 0xff, 0xe0, 0, 16), body[:12]...), 0, 0)
	case is(0xe1, exif.Prefix) && c.orientation == 0:
		c.orientation, _, _ = readTIFF(body)
	case is(0xe2, profilePrefix) && len(body) > len(profilePrefix)+2:
		c.profile = append(c.profile, body[len(profilePrefix)+2:])
		c.data = append(c.data, segment...)
	case is(0xee, "Adobe"), marker < 0xe0: // Adobe's segment says how to read the colours.
		c.data = append(c.data, segment...)
	}
}

// stripHeight is a multiple of the encoder's blocks, and low enough that the
// widest strip has no more of them than a restart interval can count.
const stripHeight = 64

// encodeJPEG uses every core. Strips are encoded apart, with the same tables,
// and joined by the restart markers that the format has for this.
func encodeJPEG(img image.Image, quality int) ([]byte, error) {
	bounds := img.Bounds()
	strips := make([]bytes.Buffer, ceilDiv(bounds.Dy(), stripHeight))
	errs := make([]error, len(strips))
	var wg sync.WaitGroup
	for i := range strips {
		wg.Go(func() {
			top := bounds.Min.Y + i*stripHeight
			errs[i] = jpeg.Encode(&strips[i], crop(img, image.Rect(bounds.Min.X, top, bounds.Max.X, top+stripHeight)), &jpeg.Options{Quality: quality})
		})
	}
	wg.Wait()
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}

	block := 16
	if _, gray := img.(*image.Gray); gray {
		block = 8
	}
	interval := binary.BigEndian.AppendUint16(nil, uint16(ceilDiv(bounds.Dx(), block)*stripHeight/block))
	first := strips[0].Bytes()
	out, at := slices.Clone(first[:2]), 2
	for marker := byte(0); marker != markerScan; {
		segment := first[at:][:2+int(binary.BigEndian.Uint16(first[at+2:]))]
		marker = segment[1]
		switch marker {
		case markerBaseline:
			binary.BigEndian.PutUint16(segment[frameHeight:], uint16(bounds.Dy()))
		case markerScan:
			out = append(out, jpegSegment(markerInterval, interval)...)
		}
		out, at = append(out, segment...), at+len(segment)
	}
	for i := range strips {
		out = append(out, strips[i].Bytes()[at:]...)
		if i < len(strips)-1 {
			out[len(out)-1] = markerRestart + byte(i%restartMarkers) // in place of the marker for the end
		}
	}
	return out, nil
}

func jpegSegment(marker byte, body []byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(2+len(body))), body...)
}
