package picture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/disintegration/imaging"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

const inputs = "../../testdata/inputs"

func TestOrientations(t *testing.T) {
	// Which stored quarter each upright quarter comes from.
	from := [9][4]int{1: {0, 1, 2, 3}, {1, 0, 3, 2}, {3, 2, 1, 0}, {2, 3, 0, 1}, {0, 2, 1, 3}, {2, 0, 3, 1}, {3, 1, 2, 0}, {1, 3, 0, 2}}
	for o := byte(1); o <= 8; o++ {
		for _, data := range [][]byte{taggedJPEG(quarters(120, 80), o), taggedPNG(quarters(120, 80), o)} {
			for _, side := range []int{120, 60} {
				p, m := fitOne(t, data, Limits{Side: side})
				wantQuarters(t, m, [4]color.NRGBA{corners[from[o][0]], corners[from[o][1]], corners[from[o][2]], corners[from[o][3]]})
				if (p.Height == side) != (o >= 5) || bytes.Contains(p.Data, []byte(secret)) {
					t.Errorf("orientation %d: %s of %d × %d, or with metadata", o, p.Type, p.Width, p.Height)
				}
			}
		}
	}
}

func TestPublicOrientations(t *testing.T) {
	const dir = "../../../shared/public/orientation"
	_, err := os.Stat(dir)
	need(t, "the public test files", err)
	var first image.Image
	for o := 1; o <= 8; o++ {
		_, m := fitOne(t, readFile(t, dir, fmt.Sprintf("Landscape_%d.jpg", o)), Limits{Side: 150})
		if o == 1 {
			first = m
		} else if d := meanDistance(first, m); d > 8 {
			t.Errorf("orientation %d differs from the first by %.1f", o, d)
		}
	}
}

func TestFittingPictureLosesOnlyItsMetadata(t *testing.T) {
	m := noise(50, 40)
	for _, c := range [][2][]byte{{taggedJPEG(m, 1), jpegOf(m)}, {taggedPNG(m, 1), pngOf(m)}} {
		if p, _ := fitOne(t, c[0], Limits{Side: 50, Bytes: int64(len(c[1]))}); !bytes.Equal(p.Data, c[1]) {
			t.Errorf("the %s is not the plain file", p.Type)
		}
	}
}

func TestLimitsHold(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 40 {
		m := noise(1+random.IntN(300), 1+random.IntN(300))
		data := [][]byte{pngOf(m), taggedJPEG(m, byte(1+random.IntN(8)))}[random.IntN(2)]
		limits := Limits{1 + random.IntN(300), 1500 + random.Int64N(40_000), [][]string{nil, {typePNG}, {typeJPEG}}[random.IntN(3)]}
		pictures, err := Fit(t.Context(), data, limits)
		if err != nil {
			t.Fatal(err)
		}
		again, _ := Fit(t.Context(), data, limits)
		for i, p := range pictures {
			decodePicture(t, p)
			if max(p.Width, p.Height) > limits.Side || int64(len(p.Data)) > limits.Bytes || limits.Types != nil && p.Type != limits.Types[0] {
				t.Errorf("%+v gave %s, %d × %d, %d bytes", limits, p.Type, p.Width, p.Height, len(p.Data))
			}
			if !bytes.Equal(p.Data, again[i].Data) {
				t.Error("a second call gave other bytes")
			}
		}
	}
}

func TestLongScreenshotIsTiled(t *testing.T) {
	data := readFile(t, inputs, "long-screenshot.png")
	whole, original := fitOne(t, data, Limits{Side: 9000})
	for _, side := range []int{1000, 2000, 8000} {
		pictures, err := Fit(t.Context(), data, Limits{Side: side})
		if err != nil {
			t.Fatal(err)
		}
		for i, area := range tiles(original.Bounds(), side) {
			p := pictures[i]
			if p.Width != whole.Width || p.Height > min(side, 1800) || meanDistance(decodePicture(t, p), imaging.Crop(original, area)) != 0 {
				t.Errorf("side %d: tile %d (%d × %d) is not its part of the original", side, i, p.Width, p.Height)
			}
		}
	}
	if p, err := Thumbnail(t.Context(), data, 300); err != nil || p.Width != 20 || p.Height != 300 {
		t.Errorf("the thumbnail is %d × %d, %v", p.Width, p.Height, err)
	}
}

func TestTilesCoverThePicture(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		w := 1 + random.IntN(3000)
		h := 3*w + 1 + random.IntN(100_000)
		areas, end := tiles(image.Rect(0, 0, w, h), random.IntN(9000)), 0
		for _, area := range areas {
			if area.Min.Y > end || area.Empty() || area.Dx() != w {
				t.Fatalf("%d × %d: %v", w, h, areas)
			}
			end = area.Max.Y
		}
		if end != h || len(areas) > maxTiles {
			t.Fatalf("%d × %d: %v", w, h, areas)
		}
	}
}

func TestTilesComeInReadingOrder(t *testing.T) {
	for o := byte(1); o <= 8; o++ {
		for _, stored := range []*image.NRGBA{quarters(40, 400), quarters(400, 40)} {
			_, whole := fitOne(t, taggedPNG(stored, o), Limits{})
			pictures, err := Fit(t.Context(), taggedPNG(stored, o), Limits{Side: 150})
			if err != nil || len(pictures) < 2 || distance(decodePicture(t, pictures[0]).At(0, 0), whole.At(0, 0)) != 0 {
				t.Errorf("orientation %d: the first of %d tiles is not the start; %v", o, len(pictures), err)
			}
		}
	}
}

func TestTransparencyIsNeverBlack(t *testing.T) {
	for ink, behind := range map[color.NRGBA]color.NRGBA{{A: 255}: white, white: {128, 128, 128, 255}} {
		logo := paint(64, 64, func(x, _ int) color.NRGBA { return []color.NRGBA{{}, ink}[x/32] })
		for _, limits := range []Limits{{}, {Side: 32}, {Types: []string{typeJPEG}}} {
			_, m := fitOne(t, pngOf(logo), limits)
			got := color.NRGBAModel.Convert(m.At(1, 1)).(color.NRGBA)
			got.A = 255
			if distance(got, behind) > 3 {
				t.Errorf("%+v: without alpha, %v lies on %v", limits, ink, got)
			}
		}
		if _, m := fitOne(t, pngOf(logo), Limits{}); meanDistance(m, logo) != 0 {
			t.Error("a transparent picture that fits has changed")
		}
	}
}

func conversions() map[string][]byte {
	m := quarters(40, 40)
	deep := image.NewNRGBA64(m.Rect)
	palette := color.Palette{red, green, blue, white}
	first, second := image.NewPaletted(m.Rect, palette), image.NewPaletted(m.Rect, palette)
	for i := range 40 * 40 {
		deep.Set(i%40, i/40, m.At(i%40, i/40))
		first.Set(i%40, i/40, m.At(i%40, i/40))
	}
	return map[string][]byte{
		"bmp":    encoded(func(w io.Writer) error { return bmp.Encode(w, m) }),
		"tiff":   encoded(func(w io.Writer) error { return tiff.Encode(w, deep, nil) }),
		"16-bit": pngOf(deep),
		"gif": encoded(func(w io.Writer) error {
			return gif.EncodeAll(w, &gif.GIF{Image: []*image.Paletted{first, second}, Delay: []int{1, 1}})
		}),
	}
}

func TestConversions(t *testing.T) {
	for name, data := range conversions() {
		if p, m := fitOne(t, data, Limits{}); p.Type != typePNG || isDeep(m.ColorModel()) || meanDistance(m, quarters(40, 40)) != 0 {
			t.Errorf("%s: the %s is not the same picture in 8 bits", name, p.Type)
		}
	}
	if p, _ := fitOne(t, readFile(t, inputs, "png-named.jpg"), Limits{}); p.Type != typePNG {
		t.Errorf("a PNG became %s", p.Type)
	}
}

func TestRefusals(t *testing.T) {
	photo := jpegOf(noise(64, 64))
	billion := slices.Concat([]byte(pngSignature), pngChunk("IHDR", []byte{0, 0, 0x80, 0, 0, 0, 0x80, 0, 8, 6, 0, 0, 0}), pngChunk("IDAT", nil))
	for _, c := range []struct {
		data   []byte
		limits Limits
		want   string
	}{
		{nil, Limits{}, "empty"},
		{[]byte("<html>"), Limits{}, "not a picture"},
		{readFile(t, inputs, "half-downloaded.png"), Limits{}, "damaged"},
		{photo[:len(photo)/2], Limits{}, "damaged"},
		{billion, Limits{}, "32768 × 32768 pixels it is over the limit of 270 megapixels"},
		{pngOf(image.NewGray(image.Rect(0, 0, 300_000, 1))), Limits{}, "250000 pixels a side"},
		{photo, Limits{Bytes: 10}, "10 bytes"},
		{photo, Limits{Types: []string{typeGIF}}, "neither PNG nor JPEG"},
	} {
		_, err := Fit(t.Context(), c.data, c.limits)
		wantReason(t, err, c.want)
	}
}

func TestLargePicturesWaitTheirTurn(t *testing.T) {
	if err := memory().Acquire(t.Context(), memoryBudget); err != nil {
		t.Fatal(err)
	}
	defer memory().Release(memoryBudget)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Fit(ctx, pngOf(noise(8, 8)), Limits{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with no memory to spare, got %v", err)
	}
}

func TestPlanesScaleAsImagingDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 30 {
		area := image.Rect(0, 0, 3+random.IntN(200), 3+random.IntN(200))
		gray, colour := image.NewGray(area), image.NewNRGBA(area)
		for i := range gray.Pix {
			level := func() byte { return byte(40 + random.IntN(176)) }
			gray.Pix[i] = level()
			copy(colour.Pix[4*i:], []byte{level(), level(), level(), 255})
		}
		for _, m := range []image.Image{gray, colour, crop(colour, area.Add(image.Pt(1, 1)))} {
			size := within(m.Bounds().Size(), 1+random.IntN(min(100, area.Dx()-2)))
			if d := meanDistance(resize(m, size), imaging.Resize(m, size.X, size.Y, imaging.CatmullRom)); d > 1 {
				t.Errorf("%T of %v to %v: off by %.2f", m, m.Bounds(), size, d)
			}
		}
	}
}

func TestStripsJoinIntoTheSameJPEG(t *testing.T) {
	gray := image.NewGray(image.Rect(0, 0, 37, 700))
	copy(gray.Pix, noise(37, 700).Pix)
	for _, m := range []image.Image{noise(1, 1), noise(33, 64), noise(50, 650), gray} {
		data, err := encodeJPEG(m, 90)
		if err != nil {
			t.Fatal(err)
		}
		size := m.Bounds().Size()
		if meanDistance(decodePicture(t, Picture{Type: typeJPEG, Data: data, Width: size.X, Height: size.Y}),
			decodePicture(t, Picture{Type: typeJPEG, Data: jpegOf(m), Width: size.X, Height: size.Y})) != 0 {
			t.Errorf("%v: the pixels differ", size)
		}
	}
}

func FuzzFit(f *testing.F) {
	for _, data := range conversions() {
		f.Add(data)
	}
	f.Add(taggedJPEG(noise(9, 70), 6))
	f.Add(taggedPNG(noise(9, 9), 3))
	inStrips, _ := encodeJPEG(noise(1, 600), 10)
	f.Add(inStrips)
	f.Add([]byte("RIFF\x1a\x00\x00\x00WEBPVP8L\x0d\x00\x00\x00/\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00"))
	f.Setenv("PATH", "")
	f.Fuzz(func(t *testing.T, data []byte) {
		if s, err := inspect(t.Context(), data); err == nil && s.canvas.X*s.canvas.Y > 1<<20 {
			t.Skip("too slow to fuzz")
		}
		pictures, err := Fit(t.Context(), data, Limits{Side: 24, Types: []string{typePNG, typeJPEG}})
		if err != nil {
			wantReason(t, err, ".")
		}
		for _, p := range pictures {
			decodePicture(t, p)
			if max(p.Width, p.Height) > 24 {
				t.Errorf("got %d × %d", p.Width, p.Height)
			}
		}
	})
}
