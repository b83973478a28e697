package picture

import (
	"image"

	"github.com/disintegration/imaging"
)

// orientation is EXIF's number for how the stored pixels lie, or 0.
type orientation int

const upright orientation = 1

func (o orientation) apply(img image.Image) image.Image {
	var turned *image.NRGBA
	switch o {
	case 2:
		turned = imaging.FlipH(img)
	case 3:
		turned = imaging.Rotate180(img)
	case 4:
		turned = imaging.FlipV(img)
	case 5:
		turned = imaging.Transpose(img)
	case 6:
		turned = imaging.Rotate270(img)
	case 7:
		turned = imaging.Transverse(img)
	case 8:
		turned = imaging.Rotate90(img)
	default:
		return img
	}
	return turned
}

// reverses reports whether the stored picture's long side runs backwards once
// it is upright.
func (o orientation) reverses(size image.Point) bool {
	if size.X > size.Y {
		return o == 2 || o == 3 || o == 7 || o == 8
	}
	return o == 3 || o == 4 || o == 6 || o == 7
}

const (
	maxTiles = 20
	// Providers shrink what is much longer than this, whatever they accept.
	readableSide = 1500
)

// longRatio is the ratio of sides past which a picture that must shrink is cut into tiles.
const longRatio = 3

func isLong(size image.Point) bool { return max(size.X, size.Y) > longRatio*min(size.X, size.Y) }

// tiles cuts a long picture across, into equal areas that overlap by a line or
// two of text. They need to shrink only if the picture is too broad for side,
// or too long for maxTiles.
func tiles(bounds image.Rectangle, side int) []image.Rectangle {
	long, short := max(bounds.Dx(), bounds.Dy()), min(bounds.Dx(), bounds.Dy())
	length := max(3*short, readableSide)
	if side > 0 {
		length = min(length, max(side, short))
	}
	overlap := min(length, long/2) / 32
	n := min(max(ceilDiv(long-overlap, length-overlap), 2), maxTiles)
	length = ceilDiv(long+(n-1)*overlap, n)

	areas := make([]image.Rectangle, n)
	for i := range areas {
		start := (long - length) * i / (n - 1)
		areas[i] = image.Rect(0, start, short, start+length)
		if bounds.Dx() > bounds.Dy() {
			areas[i] = image.Rect(start, 0, start+length, short)
		}
	}
	return areas
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// crop shares the pixels of img, which is one of the image package's types.
func crop(img image.Image, area image.Rectangle) image.Image {
	return img.(interface {
		SubImage(image.Rectangle) image.Image
	}).SubImage(area)
}

// within scales size down, in proportion, until neither side is over side.
func within(size image.Point, side int) image.Point {
	long := max(size.X, size.Y)
	if side <= 0 || long <= side {
		return size
	}
	scale := func(n int) int { return max(1, int((int64(n)*int64(side)+int64(long/2))/int64(long))) }
	return image.Pt(scale(size.X), scale(size.Y))
}
