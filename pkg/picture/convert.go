package picture

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const convertTime = 30 * time.Second

// inspectConverted has an installed program turn a HEIC, AVIF or TIFF file
// into one that can be decoded here.
func inspectConverted(ctx context.Context, data []byte, format string, size image.Point) (*source, error) {
	if err := checkPixels(size); err != nil {
		return nil, err
	}
	program, err := exec.LookPath("sips")
	if err != nil {
		program, err = exec.LookPath("vips")
	}
	if err != nil {
		return nil, &Error{Err: err, Reason: fmt.Sprintf(
			"This %s picture needs a converter, and none is installed; export it as JPEG from a photo app, or install vips.", format)}
	}

	need := min(10*int64(size.X)*int64(size.Y), memoryBudget)
	if err := memory().Acquire(ctx, need); err != nil {
		return nil, err
	}
	converted, err := convert(ctx, program, data, "in."+strings.ToLower(format))
	memory().Release(need)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, &Error{Err: err, Reason: fmt.Sprintf(
			"The picture is damaged, or %s can't read %s here; export it as JPEG from a photo app.", filepath.Base(program), format)}
	}
	s, err := inspect(ctx, converted)
	if err != nil {
		return nil, err
	}
	s.lossy = true
	return s, nil
}

// convert works in a private folder, since sips reads and writes only files.
func convert(ctx context.Context, program string, data []byte, name string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "conch-picture-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
		return nil, err
	}

	// JPEG is much the quicker, but has no transparency.
	format, options := "jpeg", "[Q=92,background=255]"
	if header := data[:min(len(data), heifHeader)]; bytes.Contains(header, []byte("auxiliary:alpha")) || bytes.Contains(header, []byte("hevc:2015:auxid:1")) {
		format, options = "png", "[compression=1]"
	}
	out := "out." + format
	var args []string
	switch {
	case strings.HasPrefix(filepath.Base(program), "sips"):
		args = []string{"-s", "format", format, name, "--out", out}
	case filepath.Ext(name) == ".tiff":
		args = []string{"tiffload", name, out + options, "--fail"}
	default:
		args = []string{"heifload", name, out + options}
	}
	ctx, cancel := context.WithTimeout(ctx, convertTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	converted, err := os.ReadFile(filepath.Join(dir, out))
	if err == nil && !bytes.HasPrefix(converted, []byte("\xff\xd8")) && !bytes.HasPrefix(converted, []byte(pngSignature)) {
		return nil, fmt.Errorf("%s wrote no %s", program, format)
	}
	return converted, err
}

// heifHeader is how far into a file its properties are looked for.
const heifHeader = 64 << 10

// statedSize gives the largest of the sizes in a HEIC or AVIF header.
func statedSize(data []byte) (largest image.Point) {
	rest := data[:min(len(data), heifHeader)]
	for {
		var found bool
		_, rest, found = bytes.Cut(rest, []byte("\x00\x00\x00\x14ispe\x00\x00\x00\x00"))
		if !found || len(rest) < 8 {
			return largest
		}
		size := image.Pt(int(binary.BigEndian.Uint32(rest)), int(binary.BigEndian.Uint32(rest[4:])))
		if float64(size.X)*float64(size.Y) > float64(largest.X)*float64(largest.Y) {
			largest = size
		}
	}
}
