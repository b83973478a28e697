package ocr

import (
	"image"
	"math"

	"github.com/disintegration/imaging"
)

const (
	tesseractSide = 30_000 // It takes none over 32,767.
	mostPixels    = 30e6
)

// LongestSide gives the length to which a picture of this size must shrink before
// it is read.
func LongestSide(width, height int) int {
	ratio := float64(max(width, height, 1)) / float64(max(min(width, height), 1))
	return int(min(math.Sqrt(mostPixels*ratio), tesseractSide))
}

// enlarged makes a screen's letters large enough for tesseract.
func enlarged(screen image.Image) *image.NRGBA {
	const mostScale, wantedPixels = 3, 9e6
	width, height := float64(screen.Bounds().Dx()), float64(screen.Bounds().Dy())
	scale := max(1, min(math.Sqrt(wantedPixels/(width*height)), mostScale, tesseractSide/max(width, height)))
	return imaging.Resize(screen, int(scale*width), int(scale*height), imaging.CatmullRom)
}

// greyOf lays a picture on white.
func greyOf(picture *image.NRGBA) *image.Gray {
	grey := image.NewGray(picture.Rect)
	for i := range grey.Pix {
		p := picture.Pix[4*i:]
		level := (77*int(p[0]) + 150*int(p[1]) + 29*int(p[2])) >> 8
		grey.Pix[i] = byte(255 - (255-level)*int(p[3])/255)
	}
	return grey
}

// eraseRules whitens the long, thin, level lines in a grey picture. OCR misreads
// the figures that stand on one.
func eraseRules(page *image.Gray) {
	const dark, shortest, thickest = 170, 100, 7
	pix, width := page.Pix, page.Stride
	isLight := func(row []byte) bool {
		light := 0
		for _, p := range row {
			if p >= dark {
				light++
			}
		}
		return 2*light > len(row)
	}
	var rules [][]byte
	step := thickest * width
	reach := 2 * step
	for start := reach; start < len(pix)-reach; start++ {
		end := start
		for end < len(pix)-reach && pix[end] < dark {
			end++
		}
		// The other line of a double rule may be in the way.
		endsAt := func(step int) bool {
			return isLight(pix[start+step:end+step]) || isLight(pix[start+2*step:end+2*step])
		}
		if end-start >= shortest && endsAt(-step) && endsAt(step) {
			rules = append(rules, pix[start-width:end-width], pix[start:end], pix[start+width:end+width])
		}
		start = end
	}
	for _, rule := range rules {
		for i := range rule {
			rule[i] = 255
		}
	}
}
