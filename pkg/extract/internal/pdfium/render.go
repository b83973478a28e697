package pdfium

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"math"
)

// renderSide is an A4 page's height at 150 dpi, near enough.
const renderSide = 1760

// PDFium's bitmap formats, and the flags with which pages are drawn.
const (
	formatGray = 1
	formatBGRx = 3

	drawAnnotations   = 0x01
	reverseByteOrder  = 0x10
	limitedImageCache = 0x200
)

func (e *engine) renderGrey(page int) message {
	pix, width, height := e.draw(page, 2*renderSide, formatGray)
	return message{verb: answered, a: int64(width), b: int64(height), body: pix}
}

func (e *engine) render(page int) []byte {
	pix, width, height := e.draw(page, renderSide, formatBGRx)
	for i := 3; i < len(pix); i += 4 {
		pix[i] = 255
	}
	return encode(&image.RGBA{Pix: pix, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)})
}

// isBlank reports whether the page is of one colour. Word processors and
// browsers paint a blank page's background.
func (e *engine) isBlank(page int) bool {
	pix, _, _ := e.draw(page, 200, formatGray)
	return bytes.Equal(pix[1:], pix[:len(pix)-1])
}

// draw draws the page on white, with side pixels along its longer side. A till
// receipt or the like gets more, and the same area.
func (e *engine) draw(page int, side float64, format int) (pix []byte, width, height int) {
	w, h := float64(max(e.double("FPDF_GetPageWidth", page), 1)), float64(max(e.double("FPDF_GetPageHeight", page), 1))
	scale := side / max(w, h)
	if max(w, h) > 2*min(w, h) {
		scale = min(side/math.Sqrt(2*w*h), 8*scale)
	}
	width, height = max(int(w*scale), 1), max(int(h*scale), 1)
	stride, flags := width, drawAnnotations|limitedImageCache
	if format == formatBGRx {
		stride, flags = 4*width, flags|reverseByteOrder
	}
	buf := e.alloc(stride * height)
	e.call("memset", buf, 0xff, stride*height)
	bitmap := e.call("FPDFBitmap_CreateEx", width, height, format, buf, stride)
	e.call("FPDF_RenderPageBitmap", bitmap, page, 0, 0, width, height, 0, flags)
	pix = bytes.Clone(e.heap.buf[buf : buf+stride*height])
	e.call("FPDFBitmap_Destroy", bitmap)
	e.call("free", buf)
	return pix, width, height
}

// encode gives a PNG of a drawing, where most pixels repeat their neighbour,
// and a JPEG of a scan or a photo.
func encode(img *image.RGBA) []byte {
	changes := 0
	for p := img.Pix; len(p) >= 8; p = p[4:] {
		if [4]byte(p) != [4]byte(p[4:]) {
			changes++
		}
	}
	var buf bytes.Buffer // It takes every write.
	if changes < len(img.Pix)/4/20 {
		_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&buf, img)
	} else {
		_ = jpeg.Encode(&buf, img, &jpeg.Options{Quality: 85})
	}
	return buf.Bytes()
}
