// Package ocr reads the text in a picture with tesseract, if that is on PATH.
// [Installed] says whether it is. [ReadPage] reads a scan, and [ReadScreen] any
// other picture.
package ocr

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/disintegration/imaging"
	"golang.org/x/sync/semaphore"
)

const (
	program = "tesseract"
	// DefaultLanguage is the one that tesseract comes with.
	DefaultLanguage = "eng"
	// mostSeconds bounds the work on one picture. A page takes one or two.
	mostSeconds = 120
)

// Installed reports whether tesseract is on PATH.
func Installed() bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// HowToInstall is a sentence for the person.
func HowToInstall() string {
	command := "apt install tesseract-ocr"
	switch runtime.GOOS {
	case "darwin":
		command = "brew install tesseract"
	case "windows":
		command = "winget install UB-Mannheim.TesseractOCR"
	}
	return "To have its text read, install tesseract (" + command + ")."
}

// CheckLanguages reports one that is not installed. Several are joined by "+".
func CheckLanguages(ctx context.Context, languages string) error {
	out, err := exec.CommandContext(ctx, program, "--list-langs").Output()
	if err != nil {
		return fmt.Errorf("tesseract can't be run: %w", err)
	}
	_, list, _ := strings.Cut(string(out), "\n")
	installed := slices.DeleteFunc(strings.Fields(list), func(name string) bool { return name == "osd" })
	for language := range strings.SplitSeq(languages, "+") {
		if !slices.Contains(installed, language) {
			return fmt.Errorf("tesseract has no language %q, only %s", language, strings.Join(installed, ", "))
		}
	}
	return nil
}

// Failure is why tesseract gave nothing. Another try may succeed.
type Failure string

func (f Failure) Error() string { return string(f) }

// Tesseract's page segmentation modes.
const (
	inColumns = "3"
	inLines   = "6" // across the picture, so that a name stays beside its value
)

// ReadPage gives the lines of a page that was drawn at about 300 dpi, and changes
// its pixels. An error is a [Failure], or the context's.
func ReadPage(ctx context.Context, page *image.Gray, languages string) ([]Line, error) {
	if err := cores().Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer cores().Release(1)
	eraseRules(page)
	return readUpright(ctx, page, inColumns, languages)
}

// ReadScreen gives the text in a PNG or a JPEG, with its indents and wide gaps.
// No side may be over [LongestSide]. An error is a [Failure], or the context's.
func ReadScreen(ctx context.Context, picture []byte, languages string) (string, error) {
	if err := cores().Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer cores().Release(1)
	screen, err := imaging.Decode(bytes.NewReader(picture))
	if err != nil {
		return "", Failure("the picture can't be decoded")
	}
	lines, err := readUpright(ctx, greyOf(enlarged(screen)), inLines, languages)
	return textOf(lines), err
}

var cores = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))) })

// readUpright turns a picture that gives mostly nonsense, as one does that went
// into the scanner upside down or on its side, and keeps the best reading.
func readUpright(ctx context.Context, picture *image.Gray, mode, languages string) ([]Line, error) {
	const fewestLetters = 20
	best, err := recognize(ctx, picture, mode, languages)
	for _, turn := range []func(image.Image) *image.NRGBA{imaging.Rotate180, imaging.Rotate270, imaging.Rotate90} {
		if err != nil {
			return nil, err
		}
		sure := sureLetters(best)
		if letters(best) < fewestLetters || 2*sure > letters(best) {
			break
		}
		var lines []Line
		lines, err = recognize(ctx, greyOf(turn(picture)), mode, languages)
		if sureLetters(lines) > 2*sure {
			best = lines
		}
	}
	if err != nil || isNoise(best) {
		return nil, err
	}
	return best, nil
}

// recognize runs tesseract. It always gets a PGM, since it takes input that it
// doesn't know for a list of files and addresses to open.
func recognize(ctx context.Context, picture *image.Gray, mode, languages string) ([]Line, error) {
	limited, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go stopLate(limited, cancel)
	cmd := exec.CommandContext(limited, program, "stdin", "stdout", "-l", languages, "--psm", mode, "-c", "tessedit_create_hocr=1")
	// Its own threads make a page slower on a busy machine.
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	header := fmt.Sprintf("P5 %d %d 255\n", picture.Rect.Dx(), picture.Rect.Dy())
	cmd.Stdin = io.MultiReader(strings.NewReader(header), bytes.NewReader(picture.Pix))
	hocr, err := cmd.Output()
	exit, _ := errors.AsType[*exec.ExitError](err)
	switch {
	case limited.Err() != nil:
		return nil, context.Cause(limited)
	case exit != nil && bytes.Contains(exit.Stderr, []byte("Failed loading language")):
		return nil, Failure(fmt.Sprintf("tesseract has no language %q", languages))
	case err != nil:
		return nil, Failure("tesseract ended with " + err.Error())
	}
	return parse(hocr)
}

// stopLate counts ticks and not the time, since none come while Conch is suspended.
func stopLate(ctx context.Context, cancel context.CancelCauseFunc) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for range mostSeconds {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
	cancel(Failure(fmt.Sprintf("tesseract took more than %d seconds", mostSeconds)))
}
