package picture

import (
	"encoding/binary"
	"image"
	"math"
	"runtime"
	"sync"

	"github.com/disintegration/imaging"
)

// resize scales img to size. Photos and screenshots are scaled as they are stored
// and in whole numbers, which takes a fraction of imaging's time.
func resize(img image.Image, size image.Point) image.Image {
	bounds := img.Bounds()
	if bounds.Size() == size {
		return img
	}
	switch m := img.(type) {
	case *image.Gray:
		out := image.NewGray(image.Rectangle{Max: size})
		plane{m.Pix, m.Stride, bounds.Size()}.scaleTo(plane{out.Pix, out.Stride, size}, 1)
		return out
	case *image.NRGBA:
		if m.Opaque() {
			return resize((*image.RGBA)(m), size)
		}
	case *image.RGBA:
		if m.Opaque() {
			out := image.NewRGBA(image.Rectangle{Max: size})
			plane{m.Pix, m.Stride, bounds.Size()}.scaleTo(plane{out.Pix, out.Stride, size}, 4)
			return out
		}
	case *image.YCbCr:
		out := image.NewYCbCr(image.Rectangle{Max: size}, image.YCbCrSubsampleRatio420)
		plane{m.Y, m.YStride, bounds.Size()}.scaleTo(plane{out.Y, out.YStride, size}, 1)
		from, to := chromaSize(m), chromaSize(out)
		plane{m.Cb, m.CStride, from}.scaleTo(plane{out.Cb, out.CStride, to}, 1)
		plane{m.Cr, m.CStride, from}.scaleTo(plane{out.Cr, out.CStride, to}, 1)
		return out
	}
	return imaging.Resize(img, size.X, size.Y, imaging.CatmullRom)
}

func chromaSize(m *image.YCbCr) image.Point {
	r := m.Rect
	return image.Pt(m.COffset(r.Max.X-1, r.Min.Y)+1, m.COffset(r.Min.X, r.Max.Y-1)/m.CStride+1)
}

// plane is one 8-bit channel, or the four of opaque RGBA.
type plane struct {
	pix    []byte
	stride int
	size   image.Point
}

// Weights are fixed-point numbers that add up to 1<<weightBits.
const weightBits = 16

// taps are the weights of the source samples, from first on, for one result.
type taps struct {
	first   int
	weights []int32
}

func catmullRomTaps(from, to int) []taps {
	step := float64(from) / float64(to)
	spread := max(step, 1)
	filter := imaging.CatmullRom
	all := make([]taps, to)
	var exact []float64
	for i := range all {
		centre := (float64(i)+0.5)*step - 0.5
		first := max(0, int(math.Ceil(centre-spread*filter.Support)))
		last := min(from-1, int(math.Floor(centre+spread*filter.Support)))
		exact = exact[:0]
		total := 0.0
		for j := first; j <= last; j++ {
			total += filter.Kernel((float64(j) - centre) / spread)
			exact = append(exact, total)
		}
		// Rounding the running sum keeps a flat area exactly flat.
		weights, given := make([]int32, len(exact)), int32(0)
		for j, sum := range exact {
			weights[j] = int32(math.Round(sum/total*(1<<weightBits))) - given
			given += weights[j]
		}
		all[i] = taps{first, weights}
	}
	return all
}

func (p plane) scaleTo(out plane, channels int) {
	across, down := catmullRomTaps(p.size.X, out.size.X), catmullRomTaps(p.size.Y, out.size.Y)
	scale := scaleRow
	if channels == 4 {
		scale = scaleColourRow
	}
	workers := runtime.GOMAXPROCS(0)
	var wg sync.WaitGroup
	for w := range workers {
		wg.Go(func() {
			row := make([]byte, channels*p.size.X)
			for y := out.size.Y * w / workers; y < out.size.Y*(w+1)/workers; y++ {
				p.blendRows(row, down[y])
				scale(out.pix[y*out.stride:], row, across)
			}
		})
	}
	wg.Wait()
}

// blendRows sets row to the weighted sum of the rows under t. It takes eight
// samples a step, two to each 64-bit sum.
func (p plane) blendRows(row []byte, t taps) {
	const lanes, half = 0xff<<32 | 0xff, 1<<(weightBits-1)<<32 | 1<<(weightBits-1)
	pix, stride := p.pix[t.first*p.stride:], p.stride
	x := 0
	for ; x+8 <= len(row); x += 8 {
		var a, b, c, d int64 = half, half, half, half
		at := x
		for _, weight := range t.weights {
			v, w := int64(binary.LittleEndian.Uint64(pix[at:at+8])), int64(weight)
			a += v & lanes * w
			b += v >> 8 & lanes * w
			c += v >> 16 & lanes * w
			d += v >> 24 & lanes * w
			at += stride
		}
		r := row[x : x+8]
		r[0], r[1], r[2], r[3] = sample(int32(a)), sample(int32(b)), sample(int32(c)), sample(int32(d))
		r[4], r[5], r[6], r[7] = sample(int32(a>>32)), sample(int32(b>>32)), sample(int32(c>>32)), sample(int32(d>>32))
	}
	for ; x < len(row); x++ {
		sum := int32(1 << (weightBits - 1))
		for i, w := range t.weights {
			sum += int32(pix[i*stride+x]) * w
		}
		row[x] = sample(sum)
	}
}

func scaleRow(out, row []byte, across []taps) {
	for x, t := range across {
		sum := int32(1 << (weightBits - 1))
		for i, v := range row[t.first:][:len(t.weights)] {
			sum += int32(v) * t.weights[i]
		}
		out[x] = sample(sum)
	}
}

func scaleColourRow(out, row []byte, across []taps) {
	for x, t := range across {
		const half = 1 << (weightBits - 1)
		var r, g, b int32 = half, half, half
		from := row[4*t.first:]
		for i, w := range t.weights {
			v := binary.LittleEndian.Uint32(from[4*i:])
			r, g, b = r+int32(v&0xff)*w, g+int32(v>>8&0xff)*w, b+int32(v>>16&0xff)*w
		}
		*(*[4]byte)(out[4*x:]) = [4]byte{sample(r), sample(g), sample(b), 255}
	}
}

func sample(sum int32) byte { return byte(min(max(sum>>weightBits, 0), 255)) }
