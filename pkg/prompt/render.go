package prompt

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/oneline"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/recording"
	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/fence"
	"conch.example/conch.git/pkg/walk"
)

// render carries out the plan as it stands. It may be called again.
func (m *message) render() ([]*Part, error) {
	m.takeDecisions()
	if err := m.choosePooled(); err != nil {
		return nil, err
	}
	parts, err := m.renderAll(m.inputs)
	if err != nil {
		return nil, err
	}
	if last := m.leftOut(parts); last != nil {
		parts = append(parts, last)
	}
	return parts, nil
}

func (m *message) renderAll(entries []*entry) (parts []*Part, err error) {
	for _, e := range entries {
		f := e.file
		p := &Part{
			Tag:    fence.Tag{Name: f.Name, Type: f.Type, Pages: f.Pages, Picked: f.Picked},
			Status: Noted, Input: e.input, Found: f.Found, Archive: f.Archive, Size: f.Size, Reason: f.LeftOut, Detail: f.Detail, text: e.text,
		}
		// A file that is sent as it is already holds the files inside it.
		if !e.decision.Native {
			p.Files, err = m.renderAll(e.files)
			if err != nil {
				return nil, err
			}
		}
		if err := m.renderOne(p, e); err != nil {
			return nil, err
		}
		parts = append(parts, p)
	}
	return parts, nil
}

func (m *message) renderOne(p *Part, e *entry) (err error) {
	f, d := e.file, e.decision
	switch {
	case f.LeftOut != "":
		renderLeftOut(p)
		return nil
	case m.opt.OnlyAnswers && e.chosen == nil, d.Text == share.Crowded, d.Text == share.Pooled && e.chosen == nil && !f.Archive:
		p.Status = Omitted
		return nil
	case d.Native:
		return renderNative(p, f)
	case e.text != nil:
		err = m.renderText(p, e)
	}
	if err != nil || m.opt.OnlyAnswers {
		return err
	}
	if f.Archive {
		m.tellOfMembers(p, e)
	} else {
		tellOfAttached(p)
	}
	m.renderPictures(p, e)
	if err := m.place(p, e); err != nil {
		return err
	}
	m.tellOfLosses(p, e)
	return nil
}

func renderLeftOut(p *Part) {
	p.Status = LeftOut
	if p.Reason != walk.Unreadable {
		return
	}
	// A reader's error is a whole sentence, but the operating system's is only a few words.
	sentence := p.Detail
	if !strings.HasSuffix(sentence, ".") {
		sentence = "It can't be read: " + sentence + "."
	}
	p.warn(Unread, sentence)
}

const keepsMetadata = "It goes with metadata that can't be taken out, and that may say where it was recorded."

func renderNative(p *Part, f *reading.File) (err error) {
	p.Original, err = f.Bytes()
	if f.Pages > 0 {
		p.Status, p.Note = AsPDF, "This PDF is attached beside this block."
		return err
	}
	p.Status, p.Note = AsMedia, "This recording is attached beside this block."
	if !recording.Strip(p.Original) {
		p.warn(Metadata, keepsMetadata)
	}
	return err
}

func (m *message) renderText(p *Part, e *entry) error {
	f, t := e.file, e.text
	p.Status, p.Encoding, p.Extracted = Whole, f.Encoding, f.Extracted
	p.OCR = f.OCR
	if f.Picked == "" {
		p.Lines = t.lines
	}
	if f.Guessed && f.Archive {
		p.warn(Guessed, "The names in it are not UTF-8, and were read as "+f.Encoding+", which is a guess.")
	} else if f.Guessed {
		p.warn(Guessed, "It is not UTF-8, and was read as "+f.Encoding+", which is a guess.")
	}
	if f.Broken > 0 {
		p.warn(Repaired, fmt.Sprintf("It has bytes that are not text, in %s; each is replaced by \ufffd.", plural(f.Broken, "place")))
	}
	if e.fromWebPage && m.opt.Keep != excerpt.Outline {
		p.tell(TooLong, "Its source is too long, so this is the page's readable text.")
	}
	switch pool := m.pools[e.decision.Pool]; {
	case e.chosen != nil:
		p.Why = cmp.Or(e.chosen.Reason, "it fits")
		t.setExcerpt(p, e.chosen.Excerpt)
	case e.decision.Text == share.Cut:
		chosen, err := t.cut(e.decision.Limit)
		if err != nil {
			return err
		}
		t.setExcerpt(p, chosen.Excerpt)
	case e.decision.Text == share.Pooled && !pool.keepsListing:
		m.setMap(p, pool.mapOfRest)
	default:
		return t.setWhole(p)
	}
	return nil
}

// tellOfMembers says on an archive what the model does not get of its members.
// Its pictures are counted with those of documents.
func (m *message) tellOfMembers(p *Part, e *entry) {
	var omitted []*Part
	textless := 0
	for i, member := range p.Files {
		omitted = member.omitted(omitted)
		if f := e.files[i].file; member.Reason == reading.NoText && !f.Picture && f.Size > 0 {
			textless++
		}
	}
	if len(omitted) > 0 {
		p.tell(NoRoom, m.didNotFit(omitted))
	}
	// The model sees these in the listing.
	if textless > 0 {
		p.warn(Skipped, "Not included, for want of text: "+plural(int64(textless), "file")+".")
	}
	if names := p.namesLeftOut(reading.Packed); names != "" {
		p.warn(Skipped, "Not opened, being packed or compressed inside it: "+names+".")
	}
}

// tellOfAttached names the files in a mail or another document that get no tag.
// An archive's listing does that for its members.
func tellOfAttached(p *Part) {
	if names := p.namesLeftOut(walk.Credential); names != "" {
		p.tell(HeldBack, "Attached to it, but not read, for holding credentials: "+names+".")
	}
	if names := p.namesLeftOut(reading.NoText, reading.Packed); names != "" {
		p.tell(Skipped, "Attached to it, but not included: "+names+".")
	}
}

// namesLeftOut names the files in p that are left out for these reasons, or counts them if they are many.
func (p *Part) namesLeftOut(reasons ...walk.Reason) string {
	const named = 5
	var names []string
	for _, inner := range p.Files {
		if slices.Contains(reasons, inner.Reason) {
			names = append(names, oneline.Short(strings.TrimPrefix(inner.Name, p.Name+"/"), 100))
		}
	}
	if len(names) > named {
		return plural(int64(len(names)), "file")
	}
	return strings.Join(names, ", ")
}

func (m *message) tellOfLosses(p *Part, e *entry) {
	f, whyNotNative := e.file, e.decision.Note
	if f.Problem != "" {
		p.tell(Unread, f.Problem)
	}
	if f.Pages > 0 && m.opt.Model.PDF && f.Private && f.Picked == "" && !f.Found && !f.Member {
		whyNotNative = "It can't go as it is, since something in it was masked, held back or left unread."
	}
	switch {
	case f.Opaque && p.Path == "":
		p.tell(Unread, cmp.Or(whyNotNative, "It holds no text that could be read, and this model can't open it."))
	case f.Pages > 0 && whyNotNative != "":
		p.warn(AsText, whyNotNative)
	}
	for _, sentence := range f.Lost {
		p.tell(Unread, sentence)
	}
	for _, sentence := range f.HeldBack {
		p.tell(HeldBack, sentence)
	}
}

// place gives the part the path of its whole text if that was cut, and of its original.
func (m *message) place(p *Part, e *entry) (err error) {
	if m.opt.Place == nil || !m.opt.Model.Paths {
		return nil
	}
	f := e.file
	if e.decision.Text == share.Cut && p.Status == Cut && e.text.repeatable() {
		file := File{Write: e.text.copyTo}
		if f.Again != nil && !f.Private && f.Encoding == "" {
			file.Path = e.in.Path
		}
		p.Path, err = m.placeOnce(e, file)
		if err != nil {
			return err
		}
		if p.Path != "" {
			p.note("The whole text is at the path.")
		}
	}
	if !e.decision.Path {
		return nil
	}
	path, err := m.placeOriginal(p, e)
	switch {
	case path == "":
	case p.Path != "":
		p.note("The original is at " + path + ".")
	case p.Status == Noted:
		p.Status, p.Path = ByPath, path
	default:
		p.Path = path
	}
	return err
}

// placeOriginal gives an agent a copy of a recording without its metadata, where it can.
func (m *message) placeOriginal(p *Part, e *entry) (string, error) {
	const largestStripped = 512 << 20 // It is held in memory.
	f := e.file
	original := File{Original: true, Path: e.in.Path, Write: func(w io.Writer) error { return copyOriginal(w, f) }}
	if !strings.HasPrefix(f.Type, "audio/") && !strings.HasPrefix(f.Type, "video/") {
		return m.placeOnce(e, original)
	}
	clean := false
	if f.Size <= largestStripped {
		data, err := f.Bytes()
		if err != nil {
			return "", err
		}
		clean = recording.Strip(data)
		original.Write = func(w io.Writer) error { return copyStripped(w, f) }
	}
	path, err := m.placeOnce(e, original)
	if path != "" && (!clean || path == e.in.Path) {
		p.warn(Metadata, keepsMetadata)
	}
	return path, err
}

func copyStripped(w io.Writer, f *reading.File) error {
	data, err := f.Bytes()
	if err != nil {
		return err
	}
	recording.Strip(data)
	_, err = w.Write(data)
	return err
}

// placeOnce remembers a path, since a message may be rendered again.
func (m *message) placeOnce(e *entry, file File) (string, error) {
	if path, ok := e.paths[file.Original]; ok {
		return path, nil
	}
	file.Input, file.Name = e.input, e.file.Name
	if e.file.Unpacked {
		file.Path = ""
	}
	path, err := m.opt.Place(file)
	if e.paths == nil {
		e.paths = map[bool]string{}
	}
	e.paths[file.Original] = path
	return path, err
}

func copyOriginal(w io.Writer, f *reading.File) error {
	r, err := f.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	_, err = io.CopyN(w, r, f.Size)
	return err
}
