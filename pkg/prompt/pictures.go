package prompt

import (
	"runtime"
	"slices"

	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/picture"
)

// maxScans bounds the pages without text that go as pictures, for one document.
const maxScans = 20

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
		err := onEveryCore(batch, func(i int, e *entry) (err error) {
			fitted[i], err = e.file.Fit(m.ctx, m.pictureLimits())
			return err
		})
		if err != nil {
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

// takesPicturesIn reports whether the pictures in a file can go beside its text.
func (m *message) takesPicturesIn(e *entry) bool {
	d := e.decision
	sent := !d.Native && d.Text != share.Crowded && (d.Text != share.Pooled || e.file.Archive || e.chosen != nil)
	return m.opt.Model.Images && sent && e.file.Reopens() && !m.alwaysChooses()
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
