package ocr

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// hocrOf writes lines as tesseract does, in letters of 10 pixels.
func hocrOf(confidence int, lines ...string) []byte {
	text := `<?xml version="1.0" encoding="UTF-8"?><html><body><div class='ocr_page' title='bbox 0 0 900 900'>`
	for i, line := range lines {
		text += fmt.Sprintf(`<span class='ocr_line' title="bbox 100 %d 900 %d; baseline 0.01 -4; x_size 20">`, 30*i, 30*i+20)
		x := 100
		for word := range strings.SplitSeq(line, " ") {
			text += fmt.Sprintf(`<span class='ocrx_word' title='bbox %d 0 %d 20; x_wconf %d'>%s</span>`, x, x+10*len(word), confidence, strings.ReplaceAll(word, "<", "&lt;"))
			x += 10*len(word) + 10
		}
		text += "</span>"
	}
	return []byte(text + "</div></body></html>")
}

func TestTextKeepsIndentsAndColumns(t *testing.T) {
	screen := []string{"while count < 3:", "    retry()", "Name      Paid in   Paid out", "Hall hire           120"}
	lines, err := parse(hocrOf(95, screen...))
	if got := textOf(lines); err != nil || got != strings.Join(screen, "\n")+"\n" {
		t.Fatalf("got %v and\n%s", err, got)
	}
	if l := lines[1]; l.Size != 20 || l.Base+100*l.Slope != 46 {
		t.Errorf("got %+v", l)
	}
}

func TestNoiseIsNoTextButAKeyIs(t *testing.T) {
	if lines, err := parse(hocrOf(40, "ee ~ aS", "wre. 7")); !isNoise(lines) || err != nil {
		t.Errorf("noise gives %v, %v", lines, err)
	}
	if lines, err := parse(hocrOf(40, "R8dK2mQ7VvLxOZt4NbY6wHs")); len(lines) != 1 || isNoise(lines) || err != nil {
		t.Errorf("a key gives %v, %v", lines, err)
	}
}

func TestOtherOutputIsAFailure(t *testing.T) {
	whole := hocrOf(95, "some words")
	for _, output := range [][]byte{nil, []byte("some words\n"), whole[:len(whole)-30]} {
		if _, err := parse(output); !errors.As(err, new(Failure)) {
			t.Errorf("%q gives %v", output, err)
		}
	}
}

func TestTesseractIsEndedAtItsTimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancelCause(t.Context())
		defer cancel(nil)
		start := time.Now()
		stopLate(ctx, cancel)
		if got := context.Cause(ctx); !errors.Is(got, Failure("tesseract took more than 120 seconds")) || time.Since(start) != 2*time.Minute {
			t.Errorf("got %v after %v", got, time.Since(start))
		}
	})
}

func TestLongestSideBoundsThePixels(t *testing.T) {
	for _, c := range [][3]int{{16_000, 12_000, 6324}, {0, 0, 5477}, {1000, 200_000, 30_000}} {
		if got := LongestSide(c[0], c[1]); got != c[2] {
			t.Errorf("%d by %d gives %d", c[0], c[1], got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(hocrOf(95, "one  two", " three"))
	f.Fuzz(func(t *testing.T, hocr []byte) {
		lines, _ := parse(hocr)
		for _, l := range lines {
			if len(l.Words) == 0 || l.Words[0].Text == "" {
				t.Errorf("got an empty line: %+v", l)
			}
		}
	})
}
