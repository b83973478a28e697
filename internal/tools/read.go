package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"conch.example/conch.git/internal/ocr"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/fence"
)

// maxPictures is the number of pictures after which a result takes no further page or figure.
const maxPictures = 4

func (c *call) read() (engines.Message, error) {
	offset, err := strconv.ParseUint(cmp.Or(string(c.Offset), "0"), 10, 48)
	if err != nil {
		return engines.Message{}, errors.New("offset must be a number that an earlier result gave")
	}
	t, err := c.resolve()
	if err != nil {
		return engines.Message{}, err
	}
	if t.folder {
		return engines.Message{}, errors.New("read needs the path of a file; outline lists those in a folder")
	}
	// The same file may have been attached twice, each time with other pages.
	var first error
	for _, s := range t.inputs {
		result, err := c.readFrom(t, s, int64(offset))
		if err == nil {
			return result, nil
		}
		first = cmp.Or(first, err)
	}
	return engines.Message{}, first
}

func (c *call) readFrom(t target, s source, offset int64) (engines.Message, error) {
	var w *window
	s.Found = false
	if cache, ok := s.Cache.(fileCache); ok && t.place != "" && t.inner == "" && cache.readsOnlyPages(s.Name, t.place) {
		s.Place, s.Cache = t.place, nil
	}
	// A model that sees gets the pictures themselves. MCP doesn't say whether one does, so it may ask.
	language := ""
	if c.opt.Pictures == nil || c.OCR {
		language = cmp.Or(c.opt.OCRLanguage, ocr.DefaultLanguage)
	}
	outer, err := reading.Read(c.ctx, s.Input, reading.Options{Encoding: c.opt.Encoding, Members: c.opt.Members, Hold: true, Readable: t.place == "",
		OCR: language,
		Receive: func(f *reading.File) reading.Receiver {
			if w != nil || t.inner != "" && f.Name != t.inner || t.inner == "" && f.Member {
				return reading.Writer{W: io.Discard}
			}
			w = newWindow(f, t.place, offset, c.maxBytes)
			return w
		}})
	if err != nil && !errors.Is(err, errEnough) {
		return engines.Message{}, err
	}
	if w != nil && w.file.Text != nil {
		return c.textResult(t, w)
	}
	for f := range outer.All() {
		switch {
		case t.inner != "" && f.Name != t.inner:
		case len(f.Scans) > 0 && c.opt.Pictures != nil:
			return c.textResult(t, newWindow(f, t.place, offset, c.maxBytes))
		default:
			return c.otherResult(outer, f)
		}
	}
	return engines.Message{}, fmt.Errorf("%s: %w; outline lists those in %s", t.inner, errNotFound, s.Name)
}

func (c *call) textResult(t target, w *window) (engines.Message, error) {
	f := w.file
	hasScans := slices.ContainsFunc(f.Scans, func(scan *reading.Figure) bool { return w.shows(scan, 0) })
	if w.size == 0 && t.place != "" && !hasScans {
		return engines.Message{}, quoting{fmt.Errorf("%s has nothing at #%s: %s", f.Name, t.place, w.extent())}
	}
	if w.offset > 0 && len(w.text) == 0 {
		return engines.Message{}, fmt.Errorf("the text ends at offset %d", w.size)
	}
	// The sentences about pictures are known only once the text is.
	const forPictures = 220
	shown := ""
	_, err := fit(len(w.text), c.maxBytes-forPictures, func(size int) (string, error) {
		shown = wholeLines(string(w.text), size)
		return w.render(t, shown, nil), nil
	})
	if err != nil {
		return engines.Message{}, err
	}
	pictures, sentences, err := c.picturesOf(w, w.figuresIn(len(shown), c.Picture))
	return engines.Message{Text: w.render(t, shown, sentences), Pictures: pictures}, err
}

// render writes the start of a window as a result.
func (w *window) render(t target, shown string, more []string) string {
	f, end := w.file, w.offset+int64(len(shown))
	tag := fence.Tag{
		Name: f.Name, Type: f.Type, Pages: f.Pages, Picked: cmp.Or(t.place, f.Picked), Extracted: f.Extracted, OCR: f.OCR, Encoding: f.Encoding,
		Truncated: w.offset > 0 || end < w.size, Redacted: w.keysIn(len(shown)),
		Note: strings.Join(slices.Concat(w.whereabouts(len(shown)), fileNotes(f), more), " "),
	}
	words := ""
	if end < w.size {
		words = fmt.Sprintf("There is more. For the next part, call read with the same path and offset %d.", end)
	}
	return fenced(tag, shown, words)
}

// fileNotes returns the sentences about what is missing from a file's text.
func fileNotes(f *reading.File) []string {
	notes := slices.Concat(f.Lost, f.HeldBack)
	if f.Problem != "" {
		notes = append(notes, f.Problem)
	}
	if f.Guessed {
		notes = append(notes, "Its encoding was guessed to be "+f.Encoding+".")
	}
	if f.Broken > 0 {
		notes = append(notes, "Some bytes in it are no text, and were replaced.")
	}
	var inside []string
	for _, inner := range f.Files {
		if inner.LeftOut == "" && !f.Archive && len(inside) < 20 {
			inside = append(inside, inner.Name)
		}
	}
	if inside != nil {
		notes = append(notes, "These files are inside it: "+strings.Join(inside, ", ")+".")
	}
	return notes
}

// figuresIn returns the scanned pages and the figures that stand in the first
// size bytes of a window, or with allPages its pages.
func (w *window) figuresIn(size int, allPages bool) (figures []*reading.Figure) {
	f := w.file
	candidates := slices.Concat(f.Scans, f.Figures)
	if allPages && f.Pages > 0 {
		for _, page := range w.parts {
			candidates = append(candidates, &reading.Figure{Page: int(page.Number)})
		}
	}
	seen := map[int]bool{}
	for _, figure := range candidates {
		if figure.Name == "" && !seen[figure.Page] && w.shows(figure, size) {
			figures = append(figures, figure)
			seen[figure.Page] = figure.Page > 0
		}
	}
	slices.SortStableFunc(figures, func(a, b *reading.Figure) int { return a.Page - b.Page })
	return figures
}

// picturesOf prepares the first few figures, and says which. A page on which
// something was masked is never drawn.
func (c *call) picturesOf(w *window, figures []*reading.Figure) (pictures []engines.File, sentences []string, err error) {
	f := w.file
	allowed := slices.DeleteFunc(slices.Clone(figures), func(figure *reading.Figure) bool {
		return c.opt.Pictures == nil || !f.Reopens() || w.isMasked(figure.Page)
	})
	var fitted []reading.Fitted
	if len(allowed) > 0 {
		fitted, err = f.FitFigures(c.ctx, allowed[:min(len(allowed), maxPictures)], *c.opt.Pictures)
	}
	var given []string
	next := 0
	// A long or wide figure comes as several pictures.
	for ; next < len(fitted) && len(pictures) < maxPictures; next++ {
		place := fmt.Sprint("page ", allowed[next].Page)
		if allowed[next].Page == 0 {
			place = fmt.Sprint("line ", allowed[next].Line)
		}
		for _, p := range fitted[next].Pictures {
			pictures = append(pictures, engines.File{Name: f.Name + ", " + place, Type: p.Type, Data: p.Data})
		}
		if len(fitted[next].Pictures) > 0 {
			given = append(given, place)
		}
	}
	if given != nil {
		sentences = append(sentences, "The pictures beside this are of "+strings.Join(given, ", ")+".")
	}
	if len(given) < len(figures) {
		sentences = append(sentences, fmt.Sprintf("Pictures or scanned pages that are not given: %d.", len(figures)-len(given)))
	}
	if next < len(allowed) && allowed[next].Page > 0 {
		sentences = append(sentences, fmt.Sprintf("For the next ones, read #%d-%d.", allowed[next].Page, allowed[next].Page+maxPictures-1))
	}
	return pictures, sentences, err
}

// otherResult gives a file that has no text: as a picture, or else the reason.
func (c *call) otherResult(outer, f *reading.File) (engines.Message, error) {
	var fitted reading.Fitted
	var err error
	member := slices.IndexFunc(outer.Figures, func(figure *reading.Figure) bool { return outer.Name+"/"+figure.Name == f.Name })
	switch {
	case f.Picture && c.opt.Pictures == nil:
		fitted.Problem = "It is a picture, and this model doesn't take pictures."
	case f.Picture && f.Open != nil:
		fitted, err = f.Fit(c.ctx, *c.opt.Pictures)
	case f.Picture && member >= 0 && outer.Open != nil:
		var all []reading.Fitted
		all, err = outer.FitFigures(c.ctx, outer.Figures[member:member+1], *c.opt.Pictures)
		fitted = all[0]
	case f.LeftOut != "":
		fitted.Problem = fmt.Sprintf("It is left out (%s).", f.LeftOut)
	}
	if err != nil {
		return engines.Message{}, err
	}
	if len(fitted.Pictures) == 0 {
		return engines.Message{}, fmt.Errorf("%s can't be read. %s", f.Name, cmp.Or(fitted.Problem, f.Problem, "It is "+cmp.Or(f.Type, "empty")+", which has no text."))
	}
	var result engines.Message
	for _, p := range fitted.Pictures {
		result.Pictures = append(result.Pictures, engines.File{Name: f.Name, Type: p.Type, Data: p.Data})
	}
	note := strings.TrimSpace("It is given as a picture beside this. " + fitted.Pictures[0].Note)
	result.Text = fenced(fence.Tag{Name: f.Name, Type: f.Type, Note: note}, "", "")
	return result, nil
}
