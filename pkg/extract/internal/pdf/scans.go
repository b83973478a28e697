package pdf

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"conch.example/conch.git/internal/ocr"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/pdfium"
)

// maxScans is how many pages of one file are read by OCR, at a second or two each.
const maxScans = 200

// A scanQueue keeps pages in their order, while those that are scans are read
// by OCR, one on each core.
type scanQueue struct {
	ctx      context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup
	file     *pdfium.File
	language string // "" if scans are not to be read
	// yield gets each page, and whether its glyphs were recognized.
	yield func(page pdfium.Page, recognized bool) error

	waiting []*scanJob
	started int
	// failed has the pages on which tesseract failed, for the last reason in why.
	failed, skipped []int
	why             ocr.Failure
}

type scanJob struct {
	page  pdfium.Page
	done  chan struct{} // nil for a page that is no scan
	lines []ocr.Line
	err   error
}

func (q *scanQueue) add(page pdfium.Page) error {
	job := &scanJob{page: page}
	switch {
	case !page.Picture || q.language == "" || page.Err != nil:
	case q.started == maxScans:
		q.skipped = append(q.skipped, page.Number)
	default:
		q.start(job)
	}
	q.waiting = append(q.waiting, job)
	// One more than the cores, so that none is idle while a page is drawn.
	return q.flush(runtime.GOMAXPROCS(0) + 1)
}

func (q *scanQueue) start(job *scanJob) {
	picture, err := q.file.RenderGrey(q.ctx, job.page.Number)
	if err != nil {
		job.page.Err = err
		return
	}
	q.started++
	job.done = make(chan struct{})
	q.running.Go(func() {
		defer close(job.done)
		job.lines, job.err = ocr.ReadPage(q.ctx, picture, q.language)
	})
}

// flush passes pages on, until at most this many wait behind a scan.
func (q *scanQueue) flush(most int) error {
	for len(q.waiting) > 0 && (q.waiting[0].done == nil || len(q.waiting) > most) {
		job := q.waiting[0]
		q.waiting = slices.Delete(q.waiting, 0, 1)
		if job.done != nil {
			<-job.done
		}
		if failure, ok := errors.AsType[ocr.Failure](job.err); ok {
			q.failed, q.why = append(q.failed, job.page.Number), failure
		} else if job.err != nil {
			return job.err
		}
		if len(job.lines) > 0 {
			job.page.Page = recognizedPage(job.lines, job.page.Page)
		}
		if err := q.yield(job.page, len(job.lines) > 0); err != nil {
			return err
		}
	}
	return nil
}

func (q *scanQueue) stop() {
	q.cancel()
	q.running.Wait()
}

func (q *scanQueue) tell(b *doc.Builder) {
	if len(q.failed) > 0 {
		b.Note(doc.MayPass, fmt.Sprintf("OCR failed on %s: %s.", pageNumbers(q.failed), q.why))
	}
	if len(q.skipped) > 0 {
		b.Note(doc.Lost, fmt.Sprintf("OCR reads %d pages of a file, and stopped before page %d.", maxScans, q.skipped[0]))
	}
}
