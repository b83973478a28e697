package pdf_test

import (
	"fmt"
	"image"
	"image/draw"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/internal/ocr"
	"conch.example/conch.git/pkg/extract"
)

// scanOf draws a page at 200 dpi, and gives the object that holds its picture.
func scanOf(t *testing.T, content string) string {
	t.Helper()
	var grey *image.Gray
	err := extract.Read(t.Context(), documentOf(pdfOf(page{content, "/MediaBox[0 0 634 634]"})), extract.Options{Draw: true}, func(p extract.Part) error {
		r, err := p.Open()
		if err != nil {
			return err
		}
		m, _, err := image.Decode(r)
		if err == nil {
			grey = image.NewGray(m.Bounds())
			draw.Draw(grey, m.Bounds(), m, image.Point{}, draw.Src)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	entries := fmt.Sprintf("/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceGray/BitsPerComponent 8", grey.Rect.Dx(), grey.Rect.Dy())
	return stream(entries, deflated(string(grey.Pix), 1))
}

func TestScansAreReadInTheirPlace(t *testing.T) {
	if !ocr.Installed() && os.Getenv("CONCH_TEST_ALL") == "" {
		t.Skip("needs tesseract")
	}
	letter := at(60, 560, "The tenant shall pay the rent on the first day of each month, and shall keep") +
		at(60, 545, "the garden and the windows in good order until the lease comes to its end.")
	for i, row := range [][3]string{{"Item name", "Paid in", "Paid out"}, {"Hall hire", "", "120"}, {"Ticket sales", "345", ""}, {"Posters", "", "678"}} {
		for j, cell := range row {
			letter += at(60+120*float64(j), 490-18*float64(i), cell)
		}
	}
	picture := scanOf(t, letter)
	const text = `<page 1>
--- Page 1 ---
The tenant shall pay the rent on the first day of each month, and shall keep the garden and the windows in good order until the lease comes to its end.

| Item name | Paid in | Paid out |
| --- | --- | --- |
| Hall hire |  | 120 |
| Ticket sales | 345 |  |
| Posters |  | 678 |

--- Page 2 ---
typed
<page 3>
`
	for _, degrees := range []string{"0", "90", "180", "270"} {
		tilted := page{"634 9 -9 634 0 0 cm /S Do", "/MediaBox[0 0 634 634]/Resources<</XObject<</S 5 0 R>>>>/Rotate " + degrees}
		got := transcript(t, documentOf(pdfWith("", []string{picture}, tilted, says("typed"), scan)), extract.Options{OCR: "eng"})
		if got != text {
			t.Errorf("turned by %s degrees, it gives\n%s", degrees, got)
		}
	}
}

func standInForTesseract(t *testing.T, script string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "tesseract"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
}

func TestFailedOCRMayPass(t *testing.T) {
	standInForTesseract(t, "exit 7")
	got := transcript(t, documentOf(pdfOf(scan, scan)), extract.Options{OCR: "eng"})
	if got != "<page 1>\n<page 2>\n<unshown>\n<may pass: OCR failed on pages 1-2: tesseract ended with exit status 7.>\n" {
		t.Errorf("got %q", got)
	}
}

func TestOCRStopsAtItsLimit(t *testing.T) {
	standInForTesseract(t, `echo "<div class='ocr_page'><span title='x_size 40'><span class='ocrx_word' title='bbox 0 0 99 40; x_wconf 99'>word</span></span></div>"`)
	strip := page{"0 0 5 5 re f 9 9 m 9 99 l S q 9 0 0 9 0 0 cm /I Do Q", "/MediaBox[0 0 10 14400]"}
	got := transcript(t, documentOf(pdfOf(slices.Repeat([]page{strip}, 202)...)), extract.Options{OCR: "eng"})
	if strings.Count(got, "word") != 200 || !strings.HasSuffix(got, "<page 201>\n<page 202>\n<unshown>\n<lost: OCR reads 200 pages of a file, and stopped before page 201.>\n") {
		t.Errorf("got %s", got[max(0, len(got)-300):])
	}
}
