package picture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"runtime/debug"
	"slices"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"
)

// source is a picture whose header has been read.
type source struct {
	container
	mimeType string
	config   image.Config
	decoder  func(io.Reader) (image.Image, error)
}

// inspect reads the header, and refuses what is too large to decode.
func inspect(ctx context.Context, data []byte) (*source, error) {
	if len(data) == 0 {
		return nil, &Error{Reason: "The file is empty."}
	}
	s := &source{container: container{data: data}}
	var header func(io.Reader) (image.Config, error)
	kind := mimetype.Detect(data)
	switch {
	case kind.Is(typeJPEG):
		s.mimeType, s.container, header, s.decoder = typeJPEG, readJPEG(data), jpeg.DecodeConfig, jpeg.Decode
	case bytes.HasPrefix(data, []byte(pngSignature)):
		s.mimeType, s.container, header, s.decoder = typePNG, readPNG(data), png.DecodeConfig, png.Decode
	case kind.Is(typeWebP):
		s.mimeType, s.container, header, s.decoder = typeWebP, readWebP(data), webp.DecodeConfig, webp.Decode
	case kind.Is(typeGIF):
		s.mimeType, header, s.decoder = typeGIF, gif.DecodeConfig, gif.Decode
		s.animated = isAnimatedGIF(data)
	case kind.Is(typeBMP):
		s.mimeType, header, s.decoder = typeBMP, bmp.DecodeConfig, bmp.Decode
	case kind.Is(typeTIFF):
		s.mimeType, header, s.decoder = typeTIFF, tiff.DecodeConfig, tiff.Decode
		s.orientation, _, s.pages = readTIFF(data)
	case kind.Is(typeAVIF):
		return inspectConverted(ctx, data, "AVIF", statedSize(data))
	case Reads(kind.String()):
		return inspectConverted(ctx, data, "HEIC", statedSize(data))
	default:
		return nil, &Error{Reason: "It is not a picture in a format that can be read."}
	}
	var err error
	s.config, err = guarded(header, bytes.NewReader(s.data))
	if err != nil {
		return nil, unreadable(err)
	}
	if s.canvas == (image.Point{}) {
		s.canvas = image.Pt(s.config.Width, s.config.Height)
	}
	if s.config.Width <= 0 || s.config.Height <= 0 || s.canvas.X < s.config.Width || s.canvas.Y < s.config.Height {
		return nil, unreadable(errors.New("impossible size"))
	}
	if s.scans > maxScans {
		return nil, unreadable(errors.New("too many scans"))
	}
	return s, checkPixels(s.canvas)
}

func checkPixels(size image.Point) error {
	if float64(size.X)*float64(size.Y) > maxPixels {
		return &Error{Reason: fmt.Sprintf("At %d × %d pixels it is over the limit of %d megapixels.", size.X, size.Y, maxPixels/1_000_000)}
	}
	if max(size.X, size.Y) > maxSide {
		return &Error{Reason: fmt.Sprintf("At %d × %d pixels it is over the limit of %d pixels a side.", size.X, size.Y, maxSide)}
	}
	return nil
}

// memoryNeed estimates the bytes of the decoded picture and its working copies.
func (s *source) memoryNeed() int64 {
	perPixel := int64(10)
	if s.scans > 1 || isDeep(s.config.ColorModel) {
		perPixel = 16
	}
	return perPixel * int64(s.canvas.X) * int64(s.canvas.Y)
}

// releaseMemory collects a large picture before the next one may start, since
// the collector would otherwise let the heap reach twice the budget.
func releaseMemory(n int64) {
	if n > memoryBudget/2 {
		debug.FreeOSMemory()
	}
	memory().Release(n)
}

// decode gives every pixel of the picture, or of an animation's first frame.
func (s *source) decode(ctx context.Context) (image.Image, error) {
	var img image.Image
	var err error
	if strips := s.strips(); strips != nil {
		img, err = decodeStrips(ctx, strips, s.canvas)
	} else {
		img, err = guarded(s.decoder, interruptible{ctx, bytes.NewReader(s.data)})
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, unreadable(err)
	}
	switch m := img.(type) {
	case *image.Paletted:
		// An index past the palette would panic in one of imaging's goroutines.
		for len(m.Palette) < 256 {
			m.Palette = append(m.Palette, color.Black)
		}
	case *image.CMYK:
		img = fromInk(m, slices.Concat(s.profile...))
	case *image.YCbCr:
		if s.mimeType == typeWebP {
			toFullRange(m)
		}
	case *image.NYCbCrA:
		toFullRange(&m.YCbCr)
	}
	if img.Bounds() == (image.Rectangle{Max: s.canvas}) {
		return img, nil
	}
	canvas := image.NewNRGBA(image.Rectangle{Max: s.canvas})
	draw.Draw(canvas, img.Bounds().Add(s.offset), img, img.Bounds().Min, draw.Src)
	return canvas, nil
}

// usableAsIs reports whether every model sees the stripped file as it is meant.
func (s *source) usableAsIs(img image.Image) bool {
	model := s.config.ColorModel
	return (s.mimeType == typePNG || s.mimeType == typeJPEG || s.mimeType == typeWebP) &&
		s.orientation <= upright && model != color.CMYKModel && !isDeep(model) && isOpaque(img)
}

// guarded turns a decoder's panic on a malformed file into an error.
func guarded[T any](decode func(io.Reader) (T, error), r io.Reader) (result T, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("decoder: %v", p)
		}
	}()
	return decode(r)
}

func unreadable(err error) error {
	if _, ok := errors.AsType[jpeg.UnsupportedError](err); ok || errors.Is(err, bmp.ErrUnsupported) {
		return &Error{Reason: "It uses a variant of its format that can't be read; export it as PNG or JPEG.", Err: err}
	}
	return &Error{Reason: "The picture is damaged or incomplete.", Err: err}
}

// interruptible ends a long decode when its context does.
type interruptible struct {
	ctx context.Context
	*bytes.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
