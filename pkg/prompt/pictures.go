package prompt

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"conch.example/conch.git/internal/ocr"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/picture"
)

const (
	maxScans   = 20 // pages without text that go as pictures, for one document
	maxFigures = 20 // pictures from inside documents and archives, for one message
)

func measurePicture(p picture.Picture) share.Picture {
	return share.Picture{Width: p.Width, Height: p.Height, Bytes: int64(len(p.Data))}
}

func (m *message) pictureLimits() picture.Limits {
	model := m.opt.Model
	return picture.Limits{Side: model.ImageSide, Bytes: model.ImageBytes, Types: model.ImageTypes}
}

// preparePictures prepares the attachments that are pictures, in their order,
// until the model has no room for more.
func (m *message) preparePictures() error {
	if !m.opt.Model.Images {
		return nil
	}
	pictures := slices.DeleteFunc(slices.Clone(m.entries), func(e *entry) bool {
		return !e.file.Picture || e.file.Found || e.file.Member || e.file.Problem != ""
	})
	var used share.Cost
	room := share.MessageRoom(*m.opt.Budget, m.opt.Model)
	for batch := range slices.Chunk(pictures, 2*runtime.GOMAXPROCS(0)) {
		fitted := make([]reading.Fitted, len(batch))
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, e := range batch {
			group.Go(func() (err error) {
				fitted[i], err = e.file.Fit(m.ctx, m.pictureLimits())
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for i, e := range batch {
			e.takeFitted(fitted[i])
			for _, p := range e.pictures {
				used = used.Add(share.PictureCost(m.opt.Model, measurePicture(p)))
			}
			if !used.Fits(room) {
				return nil
			}
		}
	}
	return nil
}

// takeFitted gives a file that is a picture its prepared copies.
func (e *entry) takeFitted(fitted reading.Fitted) {
	e.pictures, e.file.Problem = fitted.Pictures, fitted.Problem
	if len(e.pictures) > 0 && e.pictures[0].Note != "" {
		e.file.Lost = append(e.file.Lost, e.pictures[0].Note)
	}
}

// takesFiguresOf reports whether the pictures in a file can go beside its text.
func (m *message) takesFiguresOf(e *entry) bool {
	d := e.decision
	sent := !d.Native && d.Text != share.Crowded && (d.Text != share.Pooled || e.file.Archive)
	return m.opt.Model.Images && sent && !e.file.Found && e.file.Open != nil && !m.alwaysChooses()
}

// prepareScans draws the first pages that have no text. One that can't be drawn as
// a single picture ends them, and is named in a note with the rest.
func (m *message) prepareScans(e *entry) error {
	scans := e.file.Scans
	fitted, err := e.file.FitFigures(m.ctx, scans[:min(len(scans), maxScans)], m.pictureLimits())
	for _, page := range fitted {
		if len(page.Pictures) != 1 {
			break
		}
		e.pictures = append(e.pictures, page.Pictures[0])
	}
	return err
}

// figure is a picture inside a document or an archive.
type figure struct {
	*reading.Figure
	owner    *entry
	rank     float64
	pictures []picture.Picture
}

// chooseFigures gives room to the figures that best answer the words. One that
// can't be prepared leaves its place to the next, for a few rounds.
func (m *message) chooseFigures() error {
	const rounds = 3
	waiting, err := m.rankedFigures()
	sent := 0
	for round := 0; round < rounds && err == nil && len(waiting) > 0 && sent < maxFigures; round++ {
		batch := waiting[:min(len(waiting), maxFigures-sent)]
		waiting = waiting[len(batch):]
		err = m.prepareFigures(batch)
		for _, f := range batch {
			if sent+len(f.pictures) > maxFigures || len(f.pictures) == 0 {
				continue
			}
			measured := make([]share.Picture, len(f.pictures))
			for i, p := range f.pictures {
				measured[i] = measurePicture(p)
			}
			if !m.plan.AddFigure(measured) {
				return err
			}
			f.owner.figures = append(f.owner.figures, f)
			sent += len(f.pictures)
		}
	}
	return err
}

// rankedFigures returns those that could be sent, the best first. Among equals
// the attachments take turns.
func (m *message) rankedFigures() ([]*figure, error) {
	var all []*figure
	turn := map[*figure]int{}
	seen := map[[32]byte]bool{}
	for _, e := range m.entries {
		if len(e.file.Figures) == 0 || !m.takesFiguresOf(e) {
			continue
		}
		// A picture that an earlier attachment has too is no loss.
		e.file.Figures = slices.DeleteFunc(e.file.Figures, func(f *reading.Figure) bool {
			sum := f.Fingerprint()
			repeat := seen[sum]
			seen[sum] = sum != [32]byte{}
			return repeat
		})
		ranks, err := m.rankFigures(e)
		if err != nil {
			return nil, err
		}
		for i, f := range e.file.Figures {
			all = append(all, &figure{Figure: f, owner: e, rank: ranks[i]})
			turn[all[len(all)-1]] = i
		}
	}
	slices.SortStableFunc(all, func(a, b *figure) int { return cmp.Or(cmp.Compare(b.rank, a.rank), turn[a]-turn[b]) })
	return all, nil
}

// rankFigures ranks each figure of a file by the text around it, or by its name.
func (m *message) rankFigures(e *entry) ([]float64, error) {
	figures := e.file.Figures
	ranks, lines := make([]float64, len(figures)), make([]int64, len(figures))
	for i, f := range figures {
		ranks[i], lines[i] = m.question.Rank(f.Name), f.Line
	}
	if e.file.Archive || e.text == nil || m.opt.Words == "" || !e.text.repeatable() && e.text.scan == nil {
		return ranks, nil
	}
	scanned, err := e.text.scanned()
	if err != nil {
		return nil, err
	}
	return scanned.Ranks(lines), nil
}

func (m *message) prepareFigures(figures []*figure) error {
	byOwner := map[*entry][]*figure{}
	for _, f := range figures {
		byOwner[f.owner] = append(byOwner[f.owner], f)
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for owner, own := range byOwner {
		group.Go(func() error { return m.prepareFiguresOf(owner, own) })
	}
	return group.Wait()
}

func (m *message) prepareFiguresOf(e *entry, figures []*figure) error {
	wanted := make([]*reading.Figure, len(figures))
	for i, f := range figures {
		wanted[i] = f.Figure
	}
	fitted, err := e.file.FitFigures(m.ctx, wanted, m.pictureLimits())
	if err != nil {
		return err
	}
	for i, f := range figures {
		f.pictures = fitted[i].Pictures
	}
	if e.file.Picture {
		e.takeFitted(fitted[0])
	}
	return nil
}

// renderPictures gives a part its pictures, and tells of those that don't go.
func (m *message) renderPictures(p *Part, e *entry) {
	sent := e.decision.Pictures
	p.Pictures = slices.Clip(e.pictures[:sent])
	switch f := e.file; {
	case f.Picture && f.OCR:
		p.tell(Skipped, "Only the picture's text is included. It was read by OCR, and may hold mistakes.")
	case f.Picture && f.Member:
		m.renderAttachedPicture(p, e)
	case f.Picture:
		tellOfPicture(p, e)
	case f.OCR:
		p.tell(Skipped, "The text of "+pageList(f.Recognized)+" was read by OCR, and may hold mistakes.")
		fallthrough
	default:
		tellOfScans(p, f.Scans, sent)
	}
	m.suggestOCR(p, e.file)
	if !e.file.Picture {
		m.addFigures(p, e)
	}
	if len(p.Pictures) > 0 && p.Status == Noted {
		p.Status = AsPicture
	}
}

// renderAttachedPicture renders one that is attached to a mail or another
// document. Like any figure, it is no loss if it does not go.
func (m *message) renderAttachedPicture(p *Part, e *entry) {
	switch {
	case len(e.figures) > 0:
		p.Pictures = e.pictures
		tellOfPicture(p, e)
	case e.file.Problem != "":
	case !m.opt.Model.Images:
		p.tell(Skipped, "It is a picture, and this model gets text only.")
	case len(e.file.Figures) == 0:
		p.note("It is an icon, or a repeat of another picture, and is not included.")
	default:
		p.tell(Skipped, "It is a picture, and is not included.")
	}
}

// suggestOCR adds to the warning about a scan or a picture that tesseract would read.
func (m *message) suggestOCR(p *Part, f *reading.File) {
	unread := len(f.Scans) > 0 || f.Picture && !f.Member && f.Problem == ""
	if last := len(p.Warnings) - 1; last >= 0 && unread && !f.Found && m.ocrLanguage() != "" && !ocr.Installed() {
		p.Warnings[last].Text += " " + ocr.HowToInstall()
	}
}

func tellOfPicture(p *Part, e *entry) {
	p.tiles = len(e.pictures)
	if len(p.Pictures) > 0 {
		p.Type = p.Pictures[0].Type
	}
	if len(p.Pictures) > 0 && len(e.pictures) > 1 {
		p.note(fmt.Sprintf("It is attached beside this block as %d overlapping tiles, in reading order.", len(e.pictures)))
		if len(p.Pictures) < len(e.pictures) {
			p.note(fmt.Sprintf("Only the first %d of them are there.", len(p.Pictures)))
		}
	}
	if e.decision.Note != "" {
		p.tell(Unseen, e.decision.Note)
	}
}

func tellOfScans(p *Part, scans []*reading.Figure, sent int) {
	if sent > 0 {
		p.note("Attached beside this block as pictures, for want of text: " + pageList(scans[:sent]) + ".")
	}
	if sent < len(scans) {
		p.tell(Unread, "There is no text on "+pageList(scans[sent:])+", and what is pictured there is not included.")
	}
}

func (m *message) addFigures(p *Part, e *entry) {
	var places []string
	for _, want := range e.file.Figures {
		i := slices.IndexFunc(e.figures, func(f *figure) bool { return f.Figure == want })
		if i < 0 {
			continue
		}
		if e.file.Archive {
			member := p.Files[want.Member]
			member.Status, member.Reason, member.Pictures = AsPicture, "", e.figures[i].pictures
			member.Type = member.Pictures[0].Type
			continue
		}
		place := want.String()
		if n := len(e.figures[i].pictures); n > 1 {
			place += fmt.Sprintf(", as %d tiles", n)
		}
		p.Pictures, places = append(p.Pictures, e.figures[i].pictures...), append(places, place)
	}
	if places != nil {
		p.note("Pictures from it are attached beside this block, in this order: " + strings.Join(places, "; ") + ".")
	}
	if unsent := len(e.file.Figures) - len(e.figures); unsent > 0 && !m.alwaysChooses() {
		sentence := "Not included: " + plural(int64(unsent), "picture") + " in it."
		if e.file.Pages > 0 {
			sentence = "Of the figures on " + plural(int64(unsent), "page") + ", only the text is included."
		}
		p.tell(Skipped, sentence)
	}
}

// pageList names pages, with ranges, in bounded room.
func pageList(pages []*reading.Figure) string {
	const most = 20
	var ranges []string
	for i := 0; i < len(pages); i++ {
		if len(ranges) == most {
			ranges = append(ranges, fmt.Sprintf("and %d more", len(pages)-i))
			break
		}
		first := i
		for i+1 < len(pages) && pages[i+1].Page == pages[i].Page+1 {
			i++
		}
		name := fmt.Sprint(pages[first].Page)
		if i > first {
			name += fmt.Sprintf("-%d", pages[i].Page)
		}
		ranges = append(ranges, name)
	}
	if len(pages) == 1 {
		return "page " + ranges[0]
	}
	return "pages " + strings.Join(ranges, ", ")
}
