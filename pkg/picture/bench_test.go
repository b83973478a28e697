package picture

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"
)

// benchSizes fits a small picture, a usual one and one of ten times its area to 2,000 pixels.
func benchSizes(b *testing.B, sizes [3]image.Point, build func(image.Point) ([]byte, error)) {
	for i, name := range []string{"small", "usual", "tenfold"} {
		b.Run(name, func(b *testing.B) {
			data, err := build(sizes[i])
			if err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Fit(b.Context(), data, Limits{Side: 2000, Bytes: 5 << 20}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// grainyPhoto has a sensor's grain, so that it weighs what a phone's does.
func grainyPhoto(size image.Point) ([]byte, error) {
	random := rand.New(rand.NewPCG(1, 2))
	m := image.NewYCbCr(image.Rectangle{Max: size}, image.YCbCrSubsampleRatio420)
	for i := range m.Y {
		m.Y[i] = byte(40 + (i%size.X+i/size.X)/16%160 + random.IntN(14))
	}
	for i := range m.Cb {
		m.Cb[i], m.Cr[i] = byte(100+i%m.CStride/32%50), byte(100+i/m.CStride/32%50)
	}
	var buf bytes.Buffer
	err := jpeg.Encode(&buf, m, &jpeg.Options{Quality: 89})
	return buf.Bytes(), err
}

// screenOfText has lines of dark specks on white.
func screenOfText(size image.Point) ([]byte, error) {
	random := rand.New(rand.NewPCG(1, 2))
	m := image.NewRGBA(image.Rectangle{Max: size})
	copy(m.Pix, bytes.Repeat([]byte{255}, len(m.Pix)))
	for y := range size.Y {
		for x := 0; y%40 < 16 && x < size.X*2/3; x += 2 + random.IntN(16) {
			copy(m.Pix[m.PixOffset(x, y):], []byte{30, 30, 60, 255, 120, 120, 160})
		}
	}
	var buf bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&buf, m)
	return buf.Bytes(), err
}

var photoSizes = [3]image.Point{{640, 480}, {4032, 3024}, {12_750, 9563}}

func BenchmarkPhoto(b *testing.B) { benchSizes(b, photoSizes, grainyPhoto) }

// A phone that is held upright stores its photos on their side.
func BenchmarkTurnedPhoto(b *testing.B) {
	const tags = "Exif\x00\x00" + "MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	benchSizes(b, photoSizes, func(size image.Point) ([]byte, error) {
		data, err := grainyPhoto(size)
		return slices.Insert(data, 2, jpegSegment(0xe1, []byte(tags))...), err
	})
}

func BenchmarkScreenshot(b *testing.B) {
	benchSizes(b, [3]image.Point{{800, 600}, {2880, 1800}, {9107, 5692}}, screenOfText)
}

func BenchmarkLongScreenshot(b *testing.B) {
	benchSizes(b, [3]image.Point{{400, 1600}, {1170, 5000}, {1170, 50_000}}, screenOfText)
}
