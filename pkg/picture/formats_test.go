package picture

import (
	"bytes"
	"encoding/binary"
	"image/color"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
)

// The files here are written by vips, as a stand-in for other programs.

func TestFormatsFromOtherPrograms(t *testing.T) {
	dir := folderWith(t, "in.png", pngOf(quarters(128, 128)))
	for _, name := range []string{"a.webp", "a.webp[lossless]", "a.jpg[interlace]", "a.heic", "a.avif", "a.tif[compression=lzw]", "a.tif[compression=jpeg]"} {
		t.Run(name, func(t *testing.T) {
			_, m := fitOne(t, vips(t, dir, "copy", "in.png", name), Limits{Side: 64})
			wantQuarters(t, m, corners)
		})
	}
}

func TestWebPLosesItsMetadata(t *testing.T) {
	data := vips(t, folderWith(t, "in.png", pngOf(quarters(64, 64))), "copy", "in.png", "a.webp")
	data = slices.Concat(data, []byte("XMP "), binary.LittleEndian.AppendUint32(nil, uint32(len(secret))), []byte(secret))
	if p, _ := fitOne(t, data, Limits{}); p.Type != typeWebP || bytes.Contains(p.Data, []byte(secret)) || bytes.Contains(p.Data, []byte("EXIF")) {
		t.Errorf("got %s: %q", p.Type, p.Data)
	}
}

func TestLaterFramesAndPages(t *testing.T) {
	dir := folderWith(t, "in.gif", conversions()["gif"])
	_, m := fitOne(t, vips(t, dir, "copy", "in.gif[n=-1]", "a.webp[lossless]"), Limits{})
	wantQuarters(t, m, corners)
	p, m := fitOne(t, vips(t, dir, "copy", "in.gif[n=-1]", "a.tif"), Limits{})
	wantQuarters(t, m, corners)
	if !strings.Contains(p.Note, "first of its 2 pages") {
		t.Errorf("the note is %q", p.Note)
	}
}

func TestTransparentFormats(t *testing.T) {
	dir := folderWith(t, "in.png", pngOf(paint(64, 64, func(x, _ int) color.NRGBA { return []color.NRGBA{{}, red}[x/32] })))
	for _, name := range []string{"a.webp", "a.avif", "a.heic", "a.gif"} {
		_, m := fitOne(t, vips(t, dir, "copy", "in.png", name), Limits{Types: []string{typeJPEG}})
		wantQuarters(t, m, [4]color.NRGBA{white, red, white, red})
	}
}

func TestCMYKFollowsItsProfile(t *testing.T) {
	dir := folderWith(t, "in.png", pngOf(paint(64, 64, func(x, y int) color.NRGBA { return color.NRGBA{byte(4 * x), byte(4 * y), 90, 255} })))
	_, got := fitOne(t, vips(t, dir, "icc_transform", "in.png", "ink.jpg", "cmyk", "--input-profile", "srgb"), Limits{Types: []string{typePNG}})
	want, err := png.Decode(bytes.NewReader(vips(t, dir, "icc_transform", "ink.jpg", "back.png", "srgb", "--embedded", "--intent", "perceptual")))
	if err != nil {
		t.Fatal(err)
	}
	if d := meanDistance(got, want); d > 8 {
		t.Errorf("off by %.1f from vips's colours", d)
	}
}

func TestHEICWithoutAConverter(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	const header = "\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic"
	_, err := Fit(t.Context(), []byte(header), Limits{})
	wantReason(t, err, "export it as JPEG")
	_, err = Fit(t.Context(), []byte(header+"\x00\x00\x00\x14ispe\x00\x00\x00\x00\x00\x00\x80\x00\x00\x00\x80\x00"), Limits{})
	wantReason(t, err, "270 megapixels")
}

func wantSameInStrips(t *testing.T, data []byte) {
	t.Helper()
	s, err := inspect(t.Context(), data)
	if err != nil || len(s.strips()) < 2 {
		t.Fatalf("it is not cut into strips: %v", err)
	}
	got, err := s.decode(t.Context())
	want, wantErr := jpeg.Decode(bytes.NewReader(data))
	if err != nil || wantErr != nil || !bytes.Equal(imaging.Clone(got).Pix, imaging.Clone(want).Pix) {
		t.Errorf("the pixels differ: %v, %v", err, wantErr)
	}
}

func TestRestartMarkersGiveTheSamePixels(t *testing.T) {
	data, err := encodeJPEG(noise(99, 1301), 90)
	if err != nil {
		t.Fatal(err)
	}
	wantSameInStrips(t, data)
	_, err = Fit(t.Context(), data[:len(data)*3/4], Limits{})
	wantReason(t, err, "damaged")

	dir := folderWith(t, "in.png", pngOf(noise(99, 1301)))
	for _, options := range []string{"restart-interval=7", "restart-interval=5,subsample-mode=off"} {
		wantSameInStrips(t, vips(t, dir, "copy", "in.png", "a.jpg["+options+"]"))
	}
}
