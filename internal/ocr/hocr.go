package ocr

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"
	"unicode"
)

// A Line is words on one baseline. Places are in pixels.
type Line struct {
	Words []Word
	// Size is the height of its letters, from their ascenders to their descenders.
	Size float64
	// Its baseline is at y = Base + Slope*x.
	Base, Slope float64
	// Turned says that it runs up or down the picture. It then has no baseline.
	Turned bool
}

// A Word is text without spaces, and its box.
type Word struct {
	Text string
	Box  image.Rectangle

	confidence int // from 0 to 100
}

// parse reads hOCR: XHTML whose title attributes hold the places.
func parse(hocr []byte) ([]Line, error) {
	var lines []Line
	decoder := xml.NewDecoder(bytes.NewReader(hocr))
	hasPage := false
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && hasPage {
			return slices.DeleteFunc(lines, func(l Line) bool { return len(l.Words) == 0 }), nil
		}
		if err != nil {
			return nil, Failure("tesseract wrote no hOCR")
		}
		element, _ := token.(xml.StartElement)
		title := attribute(element, "title")
		var box image.Rectangle
		property(title, "bbox", &box.Min.X, &box.Min.Y, &box.Max.X, &box.Max.Y)
		class := attribute(element, "class")
		switch {
		case class == "ocr_page":
			hasPage = true
		case class == "ocrx_word" && len(lines) > 0:
			word := Word{Box: box}
			property(title, "x_wconf", &word.confidence)
			// An error shows again at the next token.
			if decoder.DecodeElement(&word.Text, &element) == nil && strings.TrimSpace(word.Text) != "" {
				word.Text = strings.TrimSpace(word.Text)
				lines[len(lines)-1].Words = append(lines[len(lines)-1].Words, word)
			}
		case element.Name.Local == "span":
			var line Line
			property(title, "x_size", &line.Size)
			isTall := box.Dy() > box.Dx() && float64(box.Dy()) > 2*line.Size
			line.Turned = isTall || strings.Contains(title, "textangle")
			property(title, "baseline", &line.Slope, &line.Base)
			line.Base += float64(box.Max.Y) - line.Slope*float64(box.Min.X)
			lines = append(lines, line)
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// property scans the numbers after a name in a title, if it has that name.
func property(title, name string, numbers ...any) {
	if _, rest, found := strings.Cut(title, name+" "); found {
		values, _, _ := strings.Cut(rest, ";")
		_, _ = fmt.Sscan(values, numbers...)
	}
}

// isNoise reports what tesseract makes of a photo: a few short words, of which it
// is unsure.
func isNoise(lines []Line) bool {
	const shortest = 3
	good := lettersIn(lines, func(_ Line, w Word) bool {
		return w.isSure() && len(w.Text) >= shortest && strings.ContainsFunc(w.Text, isLetterOrDigit)
	})
	return 4*good < letters(lines)
}

// isSure also holds for what is as long as a key, of which tesseract is never sure.
func (w Word) isSure() bool {
	const sure, keyLength = 80, 16
	return w.confidence >= sure || len(w.Text) >= keyLength
}

func letters(lines []Line) int { return lettersIn(lines, func(Line, Word) bool { return true }) }

// sureLetters counts those that were read well, in lines that are level.
func sureLetters(lines []Line) int {
	return lettersIn(lines, func(l Line, w Word) bool { return w.isSure() && !l.Turned })
}

func lettersIn(lines []Line, counts func(Line, Word) bool) (n int) {
	for _, l := range lines {
		for _, w := range l.Words {
			if counts(l, w) {
				n += len(w.Text)
			}
		}
	}
	return n
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// textOf writes lines with their indents and wide gaps, as on a screen.
func textOf(lines []Line) string {
	var widths []float64
	left := 1 << 30
	for _, l := range lines {
		for _, w := range l.Words {
			widths = append(widths, float64(w.Box.Dx())/float64(len([]rune(w.Text))))
			left = min(left, w.Box.Min.X)
		}
	}
	if len(widths) == 0 {
		return ""
	}
	slices.Sort(widths)
	letter := max(widths[len(widths)/2], 1)
	var text []rune
	for _, l := range lines {
		start := len(text)
		for i, w := range l.Words {
			spaces := max(0, int(float64(w.Box.Min.X-left)/letter+0.5)-(len(text)-start))
			if i > 0 && (spaces < 2 || float64(w.Box.Min.X-l.Words[i-1].Box.Max.X) < 2*letter) {
				spaces = 1
			}
			text = append(text, []rune(strings.Repeat(" ", spaces)+w.Text)...)
		}
		text = append(text, '\n')
	}
	return string(text)
}
