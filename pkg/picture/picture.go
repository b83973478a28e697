// Package picture makes a picture fit a model's limits. [Fit] gives the copy
// that a model gets, and [Thumbnail] a small one to show.
//
// Both decode the whole picture first, turn it upright and leave its metadata
// behind. The same input gives the same bytes. They may be called from many
// goroutines: large pictures wait for each other, so that memory stays bounded.
package picture

import (
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/image/tiff"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// Limits says what a model takes. A zero field sets no limit.
type Limits struct {
	Side  int      // pixels along either side
	Bytes int64    // size of each encoded picture
	Types []string // MIME types
}

func (l Limits) takes(mimeType string) bool {
	return len(l.Types) == 0 || slices.Contains(l.Types, mimeType)
}

func (l Limits) holds(data []byte) bool { return l.Bytes <= 0 || int64(len(data)) <= l.Bytes }

func (l Limits) spans(size image.Point) bool { return l.Side <= 0 || max(size.X, size.Y) <= l.Side }

// Picture is an encoded, upright picture without metadata.
type Picture struct {
	Type          string
	Data          []byte
	Width, Height int
	// Scaled says that it is a whole picture, with fewer pixels than the file has.
	Scaled bool
	// Note is a plain sentence about a part of the file that is not shown, such
	// as the later pages of a TIFF. It is usually empty.
	Note string
}

// Error says why a picture can't be used.
type Error struct {
	// Reason is a plain sentence for the person and the model alike.
	Reason string
	// Err is what the decoder or the converter reported, if anything.
	Err error
}

func (e *Error) Error() string { return e.Reason }

const (
	typePNG  = "image/png"
	typeJPEG = "image/jpeg"
	typeGIF  = "image/gif"
	typeWebP = "image/webp"
	typeBMP  = "image/bmp"
	typeTIFF = "image/tiff"
	typeHEIC = "image/heic"
	typeAVIF = "image/avif"

	maxPixels = 270_000_000
	maxSide   = 250_000
	// maxScans bounds the passes over a JPEG, each of which takes a few bytes
	// and visits every pixel. Encoders write about ten.
	maxScans = 100
	// memoryBudget is shared by the pictures in hand. One that needs more than
	// all of it is worked on alone.
	memoryBudget = 512 << 20
)

var memory = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(memoryBudget) })

// Reads reports whether [Fit] knows the type. HEIC and AVIF count even where no
// converter is installed, since Fit's error then says how to export them.
func Reads(mimeType string) bool {
	switch mimeType {
	case typePNG, typeJPEG, typeGIF, typeWebP, typeBMP, typeTIFF, typeHEIC, typeAVIF,
		"image/apng", "image/vnd.mozilla.apng", "image/x-ms-bmp",
		"image/heif", "image/heic-sequence", "image/heif-sequence":
		return true
	}
	return false
}

// Fit prepares data for a model. It gives one picture or, for a long one that
// must shrink, overlapping tiles in reading order. A picture that already fits
// keeps its pixels. The error is an [*Error], or the context's.
func Fit(ctx context.Context, data []byte, limits Limits) ([]Picture, error) {
	return fit(ctx, data, limits, true)
}

// Thumbnail gives the whole picture as one PNG or JPEG, at most side pixels
// wide and high.
func Thumbnail(ctx context.Context, data []byte, side int) (Picture, error) {
	pictures, err := fit(ctx, data, Limits{Side: side, Types: []string{typePNG, typeJPEG}}, false)
	if err != nil {
		return Picture{}, err
	}
	return pictures[0], nil
}

func fit(ctx context.Context, data []byte, limits Limits, mayTile bool) ([]Picture, error) {
	var pictures []Picture
	src, err := inspect(ctx, data)
	if err == nil {
		pictures, err = src.prepare(ctx, limits, mayTile)
	}
	// Scanners and print shops write kinds of TIFF that the decoder lacks.
	if e, ok := errors.AsType[*Error](err); ok && errors.As(e.Err, new(tiff.UnsupportedError)) {
		_, size, pages := readTIFF(data)
		src, err = inspectConverted(ctx, data, "TIFF", size)
		if err == nil {
			src.pages = pages
			pictures, err = src.prepare(ctx, limits, mayTile)
		}
	}
	return pictures, err
}

func (s *source) prepare(ctx context.Context, limits Limits, mayTile bool) ([]Picture, error) {
	need := min(s.memoryNeed(), memoryBudget)
	if err := memory().Acquire(ctx, need); err != nil {
		return nil, err
	}
	defer releaseMemory(need)

	img, err := s.decode(ctx)
	if err != nil {
		return nil, err
	}
	pictures, err := s.fit(ctx, img, limits, mayTile)
	if err != nil {
		return nil, err
	}
	size := img.Bounds().Size()
	pictures[0].Scaled = len(pictures) == 1 && pictures[0].Width*pictures[0].Height < size.X*size.Y
	if s.animated {
		pictures[0].Note = "Only the first frame of its animation is shown."
	}
	if s.pages > 1 {
		pictures[0].Note = fmt.Sprintf("Only the first of its %d pages is shown; save it as a PDF to send them all.", s.pages)
	}
	return pictures, nil
}

func (s *source) fit(ctx context.Context, img image.Image, limits Limits, mayTile bool) ([]Picture, error) {
	size := img.Bounds().Size()
	if limits.spans(size) && limits.takes(s.mimeType) && s.usableAsIs(img) && limits.holds(s.data) {
		return []Picture{{Type: s.mimeType, Data: s.data, Width: size.X, Height: size.Y}}, nil
	}
	if !limits.takes(typePNG) && !limits.takes(typeJPEG) {
		return nil, &Error{Reason: "The model takes neither PNG nor JPEG, so the picture can't be converted for it."}
	}
	if !mayTile || !isLong(size) || limits.spans(size) {
		whole, err := s.encodeWithin(ctx, img, limits)
		if err != nil {
			return nil, err
		}
		if !mayTile || !isLong(size) || whole.Width*whole.Height == size.X*size.Y {
			return []Picture{whole}, nil
		}
	}
	areas := tiles(img.Bounds(), limits.Side)
	pictures := make([]Picture, len(areas))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, area := range areas {
		group.Go(func() (err error) {
			pictures[i], err = s.encodeWithin(ctx, crop(img, area), limits)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if s.orientation.reverses(size) {
		slices.Reverse(pictures)
	}
	return pictures, nil
}
