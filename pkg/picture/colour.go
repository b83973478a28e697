package picture

import (
	"image"
	"image/color"

	"github.com/disintegration/imaging"
)

func isOpaque(img image.Image) bool {
	m, ok := img.(interface{ Opaque() bool })
	return ok && m.Opaque()
}

// isDeep reports 16 bits a channel, which some models' decoders clip to white.
func isDeep(m color.Model) bool {
	return m == color.Gray16Model || m == color.RGBA64Model || m == color.NRGBA64Model
}

// backdrop picks the grey level to put behind a transparent picture: white,
// unless nearly all that shows would vanish on it.
func backdrop(m *image.NRGBA) byte {
	var shown, pale int64
	for p := m.Pix; len(p) >= 4; p = p[4:] {
		shown += int64(p[3])
		if min(p[0], p[1], p[2]) >= 230 {
			pale += int64(p[3])
		}
	}
	if pale*100 > shown*99 {
		return 128
	}
	return 255
}

// withBackdrop gives a copy in which fully transparent pixels hold the
// backdrop's colour. It looks the same, and stays legible to a model whose
// decoder drops the alpha channel, where it would be black.
func withBackdrop(img image.Image) *image.NRGBA {
	m := imaging.Clone(img)
	level := backdrop(m)
	for p := m.Pix; len(p) >= 4; p = p[4:] {
		if p[3] == 0 {
			p[0], p[1], p[2] = level, level, level
		}
	}
	return m
}

// flatten lays img on its backdrop, in a form that the JPEG encoder is quick with.
func flatten(img image.Image) image.Image {
	switch img.(type) {
	case *image.YCbCr, *image.Gray:
		return img
	}
	m := imaging.Clone(img)
	if !m.Opaque() {
		level := int(backdrop(m))
		for p := m.Pix; len(p) >= 4; p = p[4:] {
			alpha := int(p[3])
			for i := range 3 {
				p[i] = byte((int(p[i])*alpha + level*(255-alpha) + 127) / 255)
			}
			p[3] = 255
		}
	}
	return (*image.RGBA)(m)
}

// toFullRange stretches WebP's video levels to the 0–255 of JPEG, which the
// image package assumes. Without it, black and white both turn grey.
func toFullRange(m *image.YCbCr) {
	var luma, chroma [256]byte
	for i := range 256 {
		luma[i] = byte(min(max(((i-16)*255+109)/219, 0), 255))
		chroma[i] = byte(min(max(((i-16)*255+224)/224, 0), 255))
	}
	for i, v := range m.Y {
		m.Y[i] = luma[v]
	}
	for i := range m.Cb {
		m.Cb[i], m.Cr[i] = chroma[m.Cb[i]], chroma[m.Cr[i]]
	}
}
