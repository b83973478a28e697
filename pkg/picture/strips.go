package picture

import (
	"bytes"
	"context"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A strip is some rows of a JPEG, as a file of its own.
type strip struct {
	top  int
	data []byte
}

// strips cuts a JPEG at its restart markers, which phones and many cameras write,
// so that each core can decode a part. It gives nil for any other file.
func (s *source) strips() (strips []strip) {
	const fewestRows = 256
	if s.scans != 1 || s.restartInterval == 0 || s.frameAt == 0 || s.config.ColorModel != color.YCbCrModel {
		return nil
	}
	sampling := s.data[s.frameAt+frameSampling]
	blockWidth, blockHeight := 8*max(int(sampling>>4), 1), 8*max(int(sampling&0x0f), 1)
	blocksInRow := ceilDiv(s.config.Width, blockWidth)
	intervals := restartIntervals(s.data[s.scanAt:])
	if len(intervals) != ceilDiv(blocksInRow*ceilDiv(s.config.Height, blockHeight), s.restartInterval) {
		return nil
	}
	add := func(top, bottom int, intervals [][]byte) {
		data := slices.Concat(append([][]byte{s.data[:s.scanAt]}, intervals...)...)
		binary.BigEndian.PutUint16(data[s.frameAt+frameHeight:], uint16(bottom-top))
		data[len(data)-1] = markerEnd
		strips = append(strips, strip{top, data})
	}
	rows := max(fewestRows, s.config.Height/(4*runtime.GOMAXPROCS(0)))
	first, top := 0, 0
	// A file's markers count from 0 to 7, so a strip can start only after every eighth.
	for i := restartMarkers; i < len(intervals); i += restartMarkers {
		blocks := i * s.restartInterval
		y := blocks / blocksInRow * blockHeight
		if blocks%blocksInRow == 0 && y-top >= rows {
			add(top, y, intervals[first:i])
			first, top = i, y
		}
	}
	if first > 0 {
		add(top, s.config.Height, intervals[first:])
	}
	return strips
}

// restartIntervals cuts a scan's coded pixels after each marker. It gives nil unless
// the markers are in order and the file's end follows them.
func restartIntervals(scan []byte) (intervals [][]byte) {
	start := 0
	for at := 0; ; at++ {
		i := bytes.IndexByte(scan[at:], 0xff)
		at += i
		if i < 0 || at+1 == len(scan) {
			return nil
		}
		switch scan[at+1] {
		case 0, 0xff: // part of the pixels, and padding
		case markerRestart + byte(len(intervals)%restartMarkers):
			intervals, start = append(intervals, scan[start:at+2]), at+2
		case markerEnd:
			return append(intervals, scan[start:at+2])
		default:
			return nil
		}
	}
}

func decodeStrips(ctx context.Context, strips []strip, size image.Point) (image.Image, error) {
	var whole *image.YCbCr
	var allocate sync.Once
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range strips {
		group.Go(func() error {
			decoded, err := guarded(jpeg.Decode, interruptible{ctx, bytes.NewReader(s.data)})
			if err != nil {
				return err
			}
			part, ok := decoded.(*image.YCbCr)
			if !ok {
				return jpeg.FormatError("its headers disagree")
			}
			allocate.Do(func() { whole = image.NewYCbCr(image.Rectangle{Max: size}, part.SubsampleRatio) })
			copyRows(whole.Y[whole.YOffset(0, s.top):], whole.YStride, plane{part.Y, part.YStride, part.Rect.Size()})
			copyRows(whole.Cb[whole.COffset(0, s.top):], whole.CStride, plane{part.Cb, part.CStride, chromaSize(part)})
			copyRows(whole.Cr[whole.COffset(0, s.top):], whole.CStride, plane{part.Cr, part.CStride, chromaSize(part)})
			return nil
		})
	}
	err := group.Wait()
	return whole, err
}

func copyRows(to []byte, stride int, from plane) {
	for y := range from.size.Y {
		copy(to[y*stride:], from.pix[y*from.stride:][:from.size.X])
	}
}
