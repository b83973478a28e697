package reading

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/filekind"
	"conch.example/conch.git/pkg/extract"
	"conch.example/conch.git/pkg/redact"
	"conch.example/conch.git/pkg/walk"
)

const (
	maxNotes = 10
	// batchSize is how much of a reader's many small parts is joined before it is passed on.
	batchSize = 16 << 10
)

// document reads an input that package extract has a reader for.
func (r reader) document(in Input, src *source, f *File, at nesting) (*File, error) {
	if f.Archive && (in.Found || at.inArchive) || at.depth > maxDepth || at.embedded > maxEmbedded {
		// Its content was not checked for secrets, so no file around it may be sent as it is.
		f.Private = true
		if in.Found {
			f.LeftOut = Packed
		} else {
			f.Problem = "It is packed inside another file, and was not opened."
		}
		return f, f.finish(nil)
	}
	file := extract.Document{Name: path.Base(in.Name), Type: f.Type, Data: src.at, Size: f.Size}
	if src.at == nil {
		data, err := src.all(f.Size)
		// An archive that is cut off still gives the files before the cut.
		if err != nil && (data == nil || !f.Archive) {
			return f, f.finish(err)
		}
		f.Size = int64(len(data))
		file.Data, file.Size = bytes.NewReader(data), f.Size
		if r.opt.Hold && !in.Found {
			f.Open = OpenBytes(data)
		}
	}
	// Only the whole of a compound file tells which program saved it.
	f.Type, _ = extract.Identify(file)
	// The files inside share one limit on what they unpack to.
	inner := r
	if at.depth == 0 {
		inner.ctx = extract.Within(r.ctx, file.Size)
	}
	d := &document{reader: r, inner: inner, in: in, file: f, at: at}
	if f.Archive {
		return d.archive(file)
	}
	return f, d.finish(d.read(file))
}

// document receives the parts that package extract reads from one file.
type document struct {
	reader
	inner reader // for the files inside it
	in    Input
	file  *File
	at    nesting

	picker             *partPicker // nil if nothing was picked
	text               *masker     // nil until there is text
	rows               *rowMasker  // nil until there are cells
	sheet, maskedSheet string      // the name of their sheet
	ended              bool
	batch              []byte
	lines              int64 // in the text so far
	// These say what its extraction for the cache has found.
	hasScans, hasNotes bool
	// shift turns the reader's line numbers into those of the text that was picked.
	shift       int64
	pictures    int                     // seen so far
	examined    map[string]pictureFacts // by name
	pictureHead []byte
	repeats     map[[32]byte]bool
	files       UniqueNames
}

func (d *document) read(file extract.Document) error {
	opt := extract.Options{Notice: d.opt.Notice, Total: d.total, Cells: d.opt.Cells, Encoding: d.opt.Encoding, OCR: d.ocrLanguage(d.in)}
	if d.opt.Progress != nil {
		opt.Progress = func(done, total int) { d.opt.Progress(d.file.Name, int64(done), int64(total)) }
	}
	if d.in.Place != "" {
		d.picker, d.file.Picked = newPartPicker(d.in.Place), d.in.Place
	}
	if d.in.Cache != nil && !opt.Cells && opt.Encoding == "" {
		return d.readCached(file, opt)
	}
	return d.readAfresh(file, opt)
}

func (d *document) readAfresh(file extract.Document, opt extract.Options) error {
	if d.picker != nil {
		opt.Pick, d.file.pick = d.picker.pick, d.picker.pick
	}
	return extract.Read(d.ctx, file, opt, func(p extract.Part) error { return d.part(p, d.examine(p)) })
}

func (d *document) total(unit extract.Unit, n int) {
	if unit == extract.Pages {
		d.file.Pages = n
	}
	if d.picker != nil {
		d.picker.unit, d.picker.last = unit, n
	}
}

func (d *document) part(p extract.Part, facts pictureFacts) error {
	f := d.file
	if p.Kind == extract.Picture {
		d.pictures++
	}
	if d.picker != nil && (p.Kind == extract.File || p.Unit != "" && !d.picker.pick(p.Place)) {
		return nil
	}
	switch p.Kind {
	case extract.Text:
		if d.picker != nil && d.picker.rows != nil && p.Row > 0 {
			return d.picker.pickRows(p, d.write, d.skip)
		}
		return d.write(p)
	case extract.Row:
		return d.row(p)
	case extract.Note:
		d.note(p)
	case extract.Unshown:
		f.Private = true
	case extract.Page:
		if p.Recognized {
			f.OCR, f.Recognized = true, append(f.Recognized, &Figure{Page: p.Number})
		} else {
			f.Scans = append(f.Scans, &Figure{Page: p.Number})
		}
	case extract.Picture:
		d.figure(p, facts)
	case extract.File:
		return d.attachment(p)
	}
	return nil
}

var units = map[extract.Unit]excerpt.Unit{extract.Pages: excerpt.Page, extract.Slides: excerpt.Slide, extract.Sheets: excerpt.Sheet}

// write passes on a part's text, with the landmarks on its first line.
func (d *document) write(p extract.Part) error {
	if err := d.start(); err != nil {
		return err
	}
	if p.Starts && len(d.batch) > 0 || len(d.batch) >= batchSize {
		if err := d.text.write(d.batch, false); err != nil {
			return err
		}
		d.batch = d.batch[:0]
	}
	if filter := d.text.filter; filter != nil {
		filter.Misread = d.file.OCR
		if p.Starts {
			filter.Skip(nil)
		}
	}
	line := d.lines + 1
	d.shift = line - int64(p.Line)
	if p.Starts {
		d.text.to.Landmark(excerpt.Landmark{Unit: units[p.Unit], Line: line, Number: int64(p.Number), Title: d.masked(p.Title)})
	}
	if p.Heading != "" {
		d.text.to.Landmark(excerpt.Landmark{Unit: excerpt.Heading, Line: line, Title: d.masked(p.Heading), Level: p.Level})
	}
	if p.Unit == extract.Sheets {
		d.text.to.Landmark(excerpt.Landmark{Unit: excerpt.Row, Line: line, Number: int64(p.Row)})
	}
	d.lines += int64(bytes.Count(p.Text, []byte{'\n'}))
	d.batch = append(d.batch, p.Text...)
	return nil
}

// skip shows the filter a row that was not picked, which may be the header.
func (d *document) skip(p extract.Part) error {
	if d.text == nil || d.text.filter == nil {
		return nil
	}
	err := d.text.write(d.batch, false)
	d.batch = d.batch[:0]
	d.text.filter.Skip(p.Text)
	return err
}

// start asks for the text's receiver. In a document without pages, a place picks lines.
func (d *document) start() (err error) {
	if d.text != nil {
		return nil
	}
	f := d.file
	f.Extracted = true
	f.Text = d.opt.Receive(f)
	to := f.Text
	if d.picker != nil && d.picker.unit == "" {
		to, err = pickLines(f, to)
	}
	if err == nil {
		d.text = newMasker(d.maskRules(), to)
	}
	return err
}

func (d *document) maskRules() maskRules {
	rules := rulesOf(&d.in)
	rules.document = true
	return rules
}

func (d *document) endText() error {
	if d.text == nil || d.ended {
		return nil
	}
	d.ended = true
	if err := d.rows.end(); err != nil {
		return err
	}
	// From a cache, the last picked part ends with the blank line ahead of the next.
	if d.picker != nil && d.picker.unit != "" && bytes.HasSuffix(d.batch, []byte("\n\n")) {
		d.batch = d.batch[:len(d.batch)-1]
	}
	err := d.text.write(d.batch, true)
	d.file.Private = d.file.Private || d.text.masked
	return err
}

func (d *document) masked(s string) string {
	if s != "" && !d.in.NoRedact {
		s, _ = redact.String(s)
	}
	return s
}

func (d *document) note(p extract.Part) {
	f := d.file
	notes := &f.Lost
	switch p.Cause {
	case extract.Guessed:
		f.Encoding, f.Guessed = p.Charset, true
		return
	case extract.HeldBack:
		notes = &f.HeldBack
	}
	f.Private = true
	if len(*notes) < maxNotes {
		*notes = append(*notes, string(p.Text))
	}
}

func (d *document) attachment(p extract.Part) error {
	if err := d.endText(); err != nil {
		return err
	}
	name := d.files.Next(memberPath(p))
	in := d.member(name, p)
	if filekind.IsCredential(name) {
		in.LeftOut = walk.Credential
	}
	at := d.inside(len(d.file.Files), p.Size)
	if !isMail(d.file.Type) {
		at.embedded++
	}
	return d.add(in, len(d.file.Files)+1, at)
}

func isMail(mimeType string) bool {
	others := []string{"application/mbox", "application/vnd.ms-outlook", "application/vnd.ms-tnef", "application/x-mimearchive"}
	return strings.HasPrefix(mimeType, "message/") || slices.Contains(others, mimeType)
}

// inside returns the nesting of the nth file in the document.
func (d *document) inside(nth int, size int64) nesting {
	at := nesting{depth: d.at.depth + 1, embedded: d.at.embedded, inArchive: d.at.inArchive, size: max(size, 0)}
	if d.in.Cache != nil {
		at.key = fmt.Sprintf("%s-%d", d.at.key, nth)
	}
	return at
}

// add reads the nth file inside the document, counted from 1.
func (d *document) add(in Input, nth int, at nesting) error {
	inner, err := d.inner.input(in, at)
	if err != nil {
		return err
	}
	inner.outer, inner.nth = d.file, nth
	d.file.Files = append(d.file.Files, inner)
	return nil
}

// member returns the input for a file inside the document.
func (d *document) member(name string, p extract.Part) Input {
	in := d.in
	return Input{
		Name: in.Name + "/" + name, Charset: p.Charset, Found: in.Found, NoRedact: in.NoRedact, Ignored: in.Ignored, Cache: in.Cache,
		Open: func() (io.ReadCloser, error) {
			if p.Open == nil {
				return nil, &extract.Error{Reason: "It is a link or a device."}
			}
			r, err := p.Open()
			return io.NopCloser(r), err
		},
	}
}

func memberPath(p extract.Part) string { return strings.ReplaceAll(p.Name, `\`, "/") }

// finish ends the document. The text ahead of some damage is good.
func (d *document) finish(err error) error {
	f := d.file
	if err != nil && reasonOf(err) == "" {
		return f.finish(err)
	}
	if err := d.endText(); err != nil {
		return err
	}
	if err == nil && d.picker != nil {
		err = d.picker.check(f.Name)
	}
	if err == nil && f.Text == nil && len(f.Scans) == 0 {
		// Where all that was asked for is hidden or damaged, that is the reason.
		reasons := f.HeldBack
		if d.picker != nil {
			reasons, f.Lost = append(f.Lost, reasons...), nil
		}
		f.Problem, f.HeldBack = cmp.Or(strings.Join(reasons, " "), noText), nil
	}
	return f.finish(err)
}
