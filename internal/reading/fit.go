package reading

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"conch.example/conch.git/pkg/extract"
	"conch.example/conch.git/pkg/picture"
)

// Fitted is a picture that was prepared for a model: one copy, or its tiles.
type Fitted struct {
	Pictures []picture.Picture
	Problem  string // a plain sentence, if there are none
}

func fit(ctx context.Context, data []byte, readErr error, limits picture.Limits) (Fitted, error) {
	var pictures []picture.Picture
	err := readErr
	if err == nil {
		pictures, err = picture.Fit(ctx, data, limits)
	}
	if reason := reasonOf(err); reason != "" {
		return Fitted{Problem: reason}, nil
	}
	return Fitted{Pictures: pictures}, err
}

// Fit prepares a file that is a picture. Its Open must be set.
func (f *File) Fit(ctx context.Context, limits picture.Limits) (Fitted, error) {
	key := f.pictureKey(&Figure{}, limits)
	if fitted, ok := f.cachedPicture(key); ok {
		return fitted, nil
	}
	data, err := f.Bytes()
	fitted, err := fit(ctx, data, err, limits)
	f.cachePicture(key, fitted)
	return fitted, err
}

// Bytes returns all of the file's own bytes. Its Open must be set.
func (f *File) Bytes() ([]byte, error) {
	src, err := open(Input{Name: f.Name, Open: f.Open})
	if err != nil {
		return nil, err
	}
	defer src.close()
	return src.all(f.Size)
}

// FitFigures prepares some of the file's figures or scans, in one more pass over
// it. It must be one that [File.Reopens]. One that the pass doesn't find gets no pictures.
func (f *File) FitFigures(ctx context.Context, figures []*Figure, limits picture.Limits) ([]Fitted, error) {
	if f.Picture {
		own, err := f.Fit(ctx, limits)
		return []Fitted{own}, err
	}
	fitted := make([]Fitted, len(figures))
	var missing []*Figure
	for i, figure := range figures {
		var ok bool
		fitted[i], ok = f.cachedPicture(f.pictureKey(figure, limits))
		if !ok {
			missing = append(missing, figure)
		}
	}
	if len(missing) == 0 {
		return fitted, nil
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	err := f.openFigures(ctx, missing, func(figure *Figure, data []byte, readErr error) {
		group.Go(func() (err error) {
			i := slices.Index(figures, figure)
			fitted[i], err = fit(ctx, data, readErr, limits)
			f.cachePicture(f.pictureKey(figure, limits), fitted[i])
			return err
		})
	})
	if reasonOf(err) != "" {
		err = nil // The first pass has told of it.
	}
	return fitted, cmp.Or(group.Wait(), err)
}

// openFigures hands the bytes of each wanted figure to use.
func (f *File) openFigures(ctx context.Context, wanted []*Figure, use func(*Figure, []byte, error)) error {
	opt, counted := extract.Options{Pick: f.pick}, extract.Picture
	if f.Archive {
		counted = extract.File
	}
	if f.Pages > 0 {
		opt.Draw = true
		opt.Pick = func(at extract.Place) bool {
			return slices.ContainsFunc(wanted, func(w *Figure) bool { return w.Page == at.Number })
		}
	}
	nth := 0
	done := map[*Figure]bool{}
	return f.extractAgain(ctx, opt, func(p extract.Part) error {
		if p.Kind == counted {
			nth++
		} else if p.Kind != extract.Page {
			return nil
		}
		for _, w := range wanted {
			isPage := w.Page > 0 && w.Page == p.Number
			if !done[w] && p.Open != nil && (isPage || w.Page == 0 && w.nth == nth) {
				done[w] = true
				data, err := readPart(p)
				use(w, data, err)
			}
		}
		if len(done) == len(wanted) {
			return errFound
		}
		return nil
	})
}

// Reopens reports whether the file's own bytes can be had again, for [File.FitFigures].
func (f *File) Reopens() bool { return f.Open != nil || f.outer != nil && f.outer.Reopens() }

// reopen opens the file, or unpacks it again from the one that holds it. So an
// archive's documents need not be held in case their pictures are wanted.
func (f *File) reopen(ctx context.Context) (*source, error) {
	if f.Open != nil {
		return open(Input{Name: f.Name, Open: f.Open})
	}
	var data []byte
	nth := 0
	err := f.outer.extractAgain(ctx, extract.Options{}, func(p extract.Part) (err error) {
		if p.Kind == extract.File {
			nth++
		}
		if nth < f.nth || p.Open == nil {
			return nil
		}
		data, err = readPart(p)
		return cmp.Or(err, errFound)
	})
	if err != nil {
		return nil, err
	}
	return open(Input{Name: f.Name, Open: OpenBytes(data)})
}

var errFound = errors.New("all that was wanted is found")

// extractAgain makes one more pass over a document, until yield returns errFound.
func (f *File) extractAgain(ctx context.Context, opt extract.Options, yield func(extract.Part) error) error {
	src, err := f.reopen(ctx)
	if err != nil {
		return err
	}
	defer src.close()
	if src.at == nil {
		return nil
	}
	err = extract.Read(ctx, extract.Document{Name: path.Base(f.Name), Type: f.Type, Data: src.at, Size: src.at.Size()}, opt, yield)
	if errors.Is(err, errFound) {
		return nil
	}
	return err
}

// readPart returns the bytes of a picture or a file in a document.
func readPart(p extract.Part) ([]byte, error) {
	r, err := p.Open()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r, maxHeld+1))
	if len(data) > maxHeld {
		return nil, errTooLarge
	}
	return data, err
}
