package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	red, green  = color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}
	blue, white = color.NRGBA{0, 0, 255, 255}, color.NRGBA{255, 255, 255, 255}
	corners     = [4]color.NRGBA{red, green, blue, white}
)

// secret stands for a location in a picture's metadata.
const secret = "GPS 51.5N 0.1W"

func paint(w, h int, at func(x, y int) color.NRGBA) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			m.SetNRGBA(x, y, at(x, y))
		}
	}
	return m
}

func quarters(w, h int) *image.NRGBA {
	return paint(w, h, func(x, y int) color.NRGBA { return corners[2*x/w+2*(2*y/h)] })
}

func noise(w, h int) *image.NRGBA {
	random := rand.New(rand.NewPCG(1, 2))
	return paint(w, h, func(int, int) color.NRGBA {
		n := random.Uint32()
		return color.NRGBA{byte(n), byte(n >> 8), byte(n >> 16), 255}
	})
}

func encoded(encode func(io.Writer) error) []byte {
	var buf bytes.Buffer
	if err := encode(&buf); err != nil {
		panic(err)
	}
	return buf.Bytes()
}

func pngOf(m image.Image) []byte { return encoded(func(w io.Writer) error { return png.Encode(w, m) }) }

func jpegOf(m image.Image) []byte {
	return encoded(func(w io.Writer) error { return jpeg.Encode(w, m, &jpeg.Options{Quality: 90}) })
}

func exifData(o byte) []byte {
	return append([]byte{'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, o, 0, 0, 0, 0, 0, 0}, secret...)
}

func taggedJPEG(m image.Image, o byte) []byte {
	data := jpegOf(m)
	return slices.Concat(data[:2], jpegSegment(0xe1, append([]byte("Exif\x00\x00"), exifData(o)...)), jpegSegment(0xed, []byte(secret)),
		data[2:len(data)-2], jpegSegment(0xfe, []byte(secret)), data[len(data)-2:], []byte(secret))
}

func pngChunk(name string, body []byte) []byte {
	chunk := append(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), name...), body...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

func taggedPNG(m image.Image, o byte) []byte {
	data := pngOf(m)
	end := len(data) - 12
	return slices.Concat(data[:33], pngChunk("eXIf", exifData(o)), data[33:end], pngChunk("tEXt", []byte(secret)), data[end:], []byte(secret))
}

// decodePicture also checks that p describes its own data.
func decodePicture(t testing.TB, p Picture) image.Image {
	t.Helper()
	m, format, err := image.Decode(bytes.NewReader(p.Data))
	if err != nil {
		t.Fatal(err)
	}
	if p.Type != "image/"+format || m.Bounds() != image.Rect(0, 0, p.Width, p.Height) {
		t.Fatalf("said to be %s of %d × %d, is %s of %v", p.Type, p.Width, p.Height, format, m.Bounds())
	}
	return m
}

func fitOne(t *testing.T, data []byte, limits Limits) (Picture, image.Image) {
	t.Helper()
	pictures, err := Fit(t.Context(), data, limits)
	if err != nil || len(pictures) != 1 {
		t.Fatalf("got %d pictures, %#v", len(pictures), err)
	}
	return pictures[0], decodePicture(t, pictures[0])
}

func wantReason(t *testing.T, err error, want string) {
	t.Helper()
	if e, ok := errors.AsType[*Error](err); !ok || !strings.Contains(e.Reason, want) {
		t.Errorf("got %v, want an Error with %q", err, want)
	}
}

// distance is the largest difference in a channel, out of 255.
func distance(a, b color.Color) (d int) {
	p, q := color.RGBAModel.Convert(a).(color.RGBA), color.RGBAModel.Convert(b).(color.RGBA)
	for _, pair := range [][2]byte{{p.R, q.R}, {p.G, q.G}, {p.B, q.B}, {p.A, q.A}} {
		d = max(d, int(max(pair[0], pair[1])-min(pair[0], pair[1])))
	}
	return d
}

func meanDistance(a, b image.Image) float64 {
	sum, size := 0, a.Bounds().Size()
	for y := range size.Y {
		for x := range size.X {
			sum += distance(a.At(x, y), b.At(x, y))
		}
	}
	return float64(sum) / float64(size.X*size.Y)
}

func wantQuarters(t *testing.T, m image.Image, want [4]color.NRGBA) {
	t.Helper()
	size := m.Bounds().Size()
	for i, c := range want {
		if got := m.At(size.X*(1+2*(i%2))/4, size.Y*(1+2*(i/2))/4); distance(got, c) > 12 {
			t.Errorf("quarter %d is %v, want %v", i, got, c)
		}
	}
}

func need(t *testing.T, what string, err error) {
	t.Helper()
	if err != nil && os.Getenv("CONCH_TEST_ALL") != "" {
		t.Fatalf("needs %s: %v", what, err)
	} else if err != nil {
		t.Skipf("needs %s: %v", what, err)
	}
}

// vips runs the program in dir and gives the file that is its third argument.
func vips(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command("vips", args...)
	cmd.Dir = dir
	need(t, "vips with all its formats", cmd.Run())
	name, _, _ := strings.Cut(args[2], "[")
	return readFile(t, dir, name)
}

func readFile(t testing.TB, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func folderWith(t *testing.T, name string, data []byte) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}
