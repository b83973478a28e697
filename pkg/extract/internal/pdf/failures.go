package pdf

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/pdfium"
)

// failedPages has the numbers of the pages that could not be read in full.
type failedPages map[pdfium.Failure][]int

// tell adds a note for each kind of failure.
func (f failedPages) tell(b *doc.Builder) {
	for _, failure := range slices.Sorted(maps.Keys(f)) {
		pages := pageNumbers(f[failure])
		why := describe(failure, "Reading "+pages)
		switch {
		case failure == pdfium.Damaged:
			b.Note(doc.Lost, "The file is damaged at "+pages+".")
		case why.MayPass:
			b.Note(doc.MayPass, why.Reason)
		default:
			b.Note(doc.Lost, why.Reason)
		}
	}
}

// pageNumbers writes rising numbers, such as "pages 2, 5-9 and 12".
func pageNumbers(pages []int) string {
	const mostRanges = 20
	if len(pages) == 1 {
		return "page " + strconv.Itoa(pages[0])
	}
	var names []string
	for len(pages) > 0 && len(names) < mostRanges {
		n := 1
		for n < len(pages) && pages[n] == pages[0]+n {
			n++
		}
		name := strconv.Itoa(pages[0])
		if n > 1 {
			name += "-" + strconv.Itoa(pages[n-1])
		}
		names, pages = append(names, name), pages[n:]
	}
	if len(pages) > 0 {
		names = append(names, fmt.Sprintf("%d more", len(pages)))
	}
	if len(names) == 1 {
		return "pages " + names[0]
	}
	return "pages " + strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// explain words a failure of the given step, and leaves other errors alone.
func explain(err error, step string) error {
	failure, ok := errors.AsType[pdfium.Failure](err)
	if !ok {
		return err
	}
	why := describe(failure, step)
	why.Err = err
	return why
}

func describe(failure pdfium.Failure, step string) *doc.Error {
	switch failure {
	case pdfium.Locked:
		return doc.Locked()
	case pdfium.Protected:
		return &doc.Error{Reason: "It is protected by a certificate or by rights management."}
	case pdfium.TooLarge:
		return doc.PastLimit("%s takes more than %d MB of memory", step, pdfium.MemoryLimit>>20)
	case pdfium.TooSlow:
		why := doc.PastLimit("%s takes more than %.0f seconds of processor time", step, pdfium.WorkLimit.Seconds())
		why.MayPass = true
		return why
	case pdfium.Killed:
		return &doc.Error{Reason: step + " failed, as something kept ending the process that reads PDFs.", MayPass: true}
	case pdfium.NoWorker:
		return &doc.Error{Reason: step + " failed, as the process that reads PDFs could not be started.", MayPass: true}
	default:
		return doc.Damaged(failure)
	}
}
