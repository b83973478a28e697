package prompt

import (
	"cmp"
	"maps"
	"slices"

	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/picture"
)

// maxFigures bounds the pictures from inside documents and archives, for one message.
const maxFigures = 20

// figure is a picture inside a document or an archive.
type figure struct {
	*reading.Figure
	owner    *entry
	rank     float64
	turn     int // its position among its owner's
	pictures []picture.Picture
}

// chooseFigures gives room to the figures that best answer the words. One that
// can't be prepared leaves its place to the next, for a few rounds.
func (m *message) chooseFigures() error {
	const rounds = 3
	if !m.opt.Model.Images {
		return nil
	}
	// Only a file that is chosen from its pool sends its figures.
	if slices.ContainsFunc(m.entries, isPooledWithFigures) {
		if err := m.choosePooled(); err != nil {
			return err
		}
	}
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
			f.owner.file.LeftOut = "" // A scan in a folder was left out for want of text.
			sent += len(f.pictures)
		}
	}
	return err
}

func isPooledWithFigures(e *entry) bool {
	return e.decision.Text == share.Pooled && !e.file.Archive && len(e.file.Figures)+len(e.file.Scans) > 0
}

// rankedFigures returns those that could be sent, the best first. Those from folders
// come last, and among equals the files take turns.
func (m *message) rankedFigures() ([]*figure, error) {
	var named, found []*figure
	seen := map[[32]byte]bool{}
	for _, e := range m.entries {
		if !m.takesPicturesIn(e) || e.file.LeftOut != "" && len(e.file.Scans) == 0 {
			continue
		}
		// A picture that an earlier attachment has too is no loss.
		e.file.Figures = slices.DeleteFunc(e.file.Figures, func(f *reading.Figure) bool {
			sum := f.Fingerprint()
			repeat := seen[sum]
			seen[sum] = sum != [32]byte{}
			return repeat
		})
		figures, err := m.figuresOf(e)
		if err != nil {
			return nil, err
		}
		if e.file.Found && !e.file.Member {
			found = append(found, figures...)
		} else {
			named = append(named, figures...)
		}
	}
	for _, figures := range [][]*figure{named, found} {
		slices.SortStableFunc(figures, func(a, b *figure) int { return cmp.Or(cmp.Compare(b.rank, a.rank), a.turn-b.turn) })
	}
	return append(named, found...), nil
}

// figuresOf ranks each figure of a file by the text around it, or by its name. The
// scanned pages of a file that nobody named count as figures, since a folder may hold thousands.
func (m *message) figuresOf(e *entry) ([]*figure, error) {
	var figures []*figure
	var lines []int64
	for i, f := range e.file.Figures {
		figures = append(figures, &figure{Figure: f, owner: e, rank: m.question.Rank(f.Name), turn: i})
		lines = append(lines, f.Line)
	}
	if lines != nil && !e.file.Archive && e.text != nil && m.opt.Words != "" && (e.text.repeatable() || e.text.scan != nil) {
		scanned, err := e.text.scanned()
		if err != nil {
			return nil, err
		}
		for i, rank := range scanned.Ranks(lines) {
			figures[i].rank = rank
		}
	}
	if !e.file.Found {
		return figures, nil
	}
	for i, page := range e.file.Scans {
		figures = append(figures, &figure{Figure: page, owner: e, rank: m.question.Rank(e.file.Name), turn: i})
	}
	return figures, nil
}

func (m *message) prepareFigures(figures []*figure) error {
	byOwner := map[*entry][]*figure{}
	for _, f := range figures {
		byOwner[f.owner] = append(byOwner[f.owner], f)
	}
	owners := slices.Collect(maps.Keys(byOwner))
	return onEveryCore(owners, func(_ int, owner *entry) error { return m.prepareFiguresOf(owner, byOwner[owner]) })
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
