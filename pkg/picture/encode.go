package picture

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"

	"github.com/disintegration/imaging"
)

// maxJPEGSide is the most that libjpeg decodes.
const maxJPEGSide = 65500

// encodeWithin gives the largest upright copy of img that is within limits.
func (s *source) encodeWithin(ctx context.Context, img image.Image, limits Limits) (Picture, error) {
	full := img.Bounds().Size()
	size := within(within(full, limits.Side), maxJPEGSide)
	for {
		if err := ctx.Err(); err != nil {
			return Picture{}, err
		}
		p, err := s.encode(s.orientation.apply(resize(img, size)), limits)
		if err != nil || limits.holds(p.Data) {
			return p, err
		}
		side := max(size.X, size.Y)
		if side <= 16 {
			return Picture{}, &Error{Reason: fmt.Sprintf("It can't be made to fit in %d bytes.", limits.Bytes)}
		}
		// The bytes grow with the area, roughly.
		shrink := 0.93 * math.Sqrt(float64(limits.Bytes)/float64(len(p.Data)))
		size = within(full, max(int(float64(side)*shrink), 16))
	}
}

// encode tries the formats from the most faithful to the smallest, and gives
// the first that is within limits, or else the last.
func (s *source) encode(img image.Image, limits Limits) (Picture, error) {
	p := Picture{Width: img.Bounds().Dx(), Height: img.Bounds().Dy()}
	opaque := isOpaque(img)
	if limits.takes(typePNG) && (!s.lossy || !opaque || !limits.takes(typeJPEG)) {
		var buf bytes.Buffer
		encoder := png.Encoder{CompressionLevel: png.BestSpeed}
		if err := encoder.Encode(&buf, forPNG(img, opaque)); err != nil {
			return Picture{}, unreadable(err)
		}
		p.Type, p.Data = typePNG, buf.Bytes()
		if limits.holds(p.Data) || !limits.takes(typeJPEG) {
			return p, nil
		}
	}
	flat := flatten(img)
	for _, quality := range []int{88, 72} {
		data, err := encodeJPEG(flat, quality)
		if err != nil {
			return Picture{}, unreadable(err)
		}
		p.Type, p.Data = typeJPEG, data
		// A phone's wide colours look faded without their profile, which is small.
		if s.config.ColorModel == color.YCbCrModel && len(s.profile) == 1 && len(s.profile[0]) < 4096 {
			p.Data = slices.Insert(data, 2, jpegSegment(0xe2, append([]byte(profilePrefix+"\x01\x01"), s.profile[0]...))...)
		}
		if limits.holds(p.Data) {
			break
		}
	}
	return p, nil
}

// forPNG gives a form that is written with 8 bits a channel.
func forPNG(img image.Image, opaque bool) image.Image {
	if !opaque {
		return withBackdrop(img)
	}
	switch img.(type) {
	case *image.Gray, *image.Paletted, *image.RGBA, *image.NRGBA:
		return img
	}
	return imaging.Clone(img)
}
