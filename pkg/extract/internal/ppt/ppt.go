// Package ppt reads the presentations of PowerPoint 97 to 2003. It follows [MS-PPT].
package ppt

import (
	"io"

	"conch.example/conch.git/pkg/extract/internal/cfb"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/officeart"
	"conch.example/conch.git/pkg/extract/internal/ole"
	"conch.example/conch.git/pkg/extract/internal/slides"
)

// A deck has what its slides share.
type deck struct {
	*objects
	b        *doc.Builder
	slides   []*page
	notes    map[int]*page // by identifier
	masters  map[int]*master
	height   float64
	fonts    []string
	links    map[int]string
	embedded map[int]int // the identifier of each object's file, until it is attached
	files    *ole.Objects
	pictures officeart.Store
	margins  officeart.Record // the footer of slides that have none of their own
}

// A page is a slide or its notes. The texts of its title and its lists may be kept
// apart from it, in the document's outline.
type page struct {
	object, id int
	outline    []text
}

// Read reads a presentation in a compound file.
func Read(b *doc.Builder, root *cfb.Entry) error {
	if dual := root.Child("PP97_DUALSTORAGE"); dual != nil {
		root = dual
	} else if root.Child("Header") != nil && root.Child("Text_Content") != nil {
		return doc.SaveAs("from PowerPoint 95", ".pptx")
	}
	objects, err := readDirectory(b.Limits, root)
	if err != nil {
		return err
	}
	document, err := objects.load(objects.document, recDocument)
	if err != nil {
		return err
	}
	d := &deck{
		objects: objects, b: b, notes: map[int]*page{}, masters: map[int]*master{},
		links: map[int]string{}, embedded: map[int]int{}, files: ole.NewObjects(b),
	}
	var pictures io.ReaderAt
	if objects.ciphers == nil {
		pictures = root.Child("Pictures").Open()
	}
	d.pictures = officeart.NewStore(document.Child(recDrawingGroup).Child(officeart.DrawingGroup).Child(officeart.BlipStore), pictures)
	d.readDocument(document)

	out := slides.NewDeck(b)
	b.Options.Total(doc.Slides, len(d.slides))
	for i := 0; i < len(d.slides) && b.OK(); i++ {
		b.Fail(d.readSlide(out, d.slides[i], i+1))
		b.Options.Progress(i+1, len(d.slides))
	}
	out.Finish()
	return nil
}

func (d *deck) readDocument(document officeart.Record) {
	d.height = float64(document.Child(recDocumentAtom).Data.I32(4))
	for font := range document.Child(recEnvironment).Child(recFontCollection).Children(recFont) {
		d.fonts = append(d.fonts, font.Data.Slice(0, 64).UTF16())
	}
	for item := range officeart.Records(document.Child(recObjectList).Data) {
		const address = 1
		if item.Type == recLink && d.b.Keep(doc.EntryCost) {
			d.links[item.Child(recLinkAtom).Data.U32(0)] = stringOf(item, address)
		} else if item.Type == recEmbeddedObject && d.b.Keep(doc.EntryCost) {
			atom := item.Child(recObjectAtom).Data
			d.embedded[atom.U32(8)] = atom.U32(16)
		}
	}
	for margins := range document.Children(recMargins) {
		if isForSlides := margins.Instance == 3; isForSlides {
			d.margins = margins
		}
	}
	const slideList, masterList, notesList = 0, 1, 2
	for list := range document.Children(recSlideList) {
		pages := d.readPages(list)
		switch list.Instance {
		case slideList:
			d.slides = pages
		case masterList:
			for _, p := range pages {
				d.masters[p.id] = &master{page: *p}
			}
		case notesList:
			for _, p := range pages {
				d.notes[p.id] = p
			}
		}
	}
	d.readOutlineNumberings(tag(document.Child(recDocumentInfo), "___PPT9").Child(recOutlineNumbering))
}

func (d *deck) readPages(list officeart.Record) (pages []*page) {
	for record := range officeart.Records(list.Data) {
		switch {
		case record.Type == recSlidePersist && d.b.Keep(doc.EntryCost):
			pages = append(pages, &page{object: record.Data.U32(0), id: record.Data.U32(12)})
		case len(pages) > 0:
			last := pages[len(pages)-1]
			last.outline = d.gather(last.outline, record)
		}
	}
	return pages
}

func (d *deck) readOutlineNumberings(container officeart.Record) {
	byID := map[int]*page{}
	for _, p := range d.slides {
		byID[p.id] = p
	}
	var header officeart.Record
	for record := range officeart.Records(container.Data) {
		if record.Type == recOutlineHeader {
			header = record
		} else if p := byID[header.Data.U32(0)]; p != nil && header.Instance < len(p.outline) {
			p.outline[header.Instance].numberings = record.Data
		}
	}
}

// stringOf returns one of a container's strings, by its instance.
func stringOf(container officeart.Record, instance int) string {
	for s := range container.Children(recString) {
		if s.Instance == instance {
			return s.Data.UTF16()
		}
	}
	return ""
}

// tag returns the records that a later version of PowerPoint has added to a container.
func tag(container officeart.Record, name string) officeart.Record {
	for binary := range container.Child(recTags).Children(recBinaryTag) {
		if stringOf(binary, 0) == name {
			return binary.Child(recTagData)
		}
	}
	return officeart.Record{}
}

func (d *deck) readSlide(out *slides.Deck, p *page, number int) error {
	var record officeart.Record
	var err error
	isHidden := func() bool {
		const hidden = 0x4
		record, err = d.loadSlide(p.object)
		return record.Child(recSlideShowInfo).Data.U16(10)&hidden != 0
	}
	if !out.Next(isHidden) || err != nil {
		return err
	}
	s := &surface{deck: d, page: p, number: number, kind: slideSurface}
	s.date, s.footer = d.marginsOf(record)
	shapes := s.read(record)
	out.Add(s.title, shapes)
	d.writeMargins(record, s)

	notesID := record.Child(recSlideAtom).Data.U32(16)
	if notes := d.notes[notesID]; notes != nil {
		delete(d.notes, notesID)
		record, err := d.load(notes.object, recNotes)
		if err != nil {
			return err
		}
		s = &surface{deck: d, page: notes, kind: notesSurface}
		d.b.Labelled("Speaker notes", slides.Group(s.read(record)).Blocks)
	}
	for comment := range tag(record, "___PPT10").Children(recComment) {
		const author, words = 0, 1
		body := doc.Plain(string(breakLines([]byte(stringOf(comment, words))))).Paragraphs()
		d.b.Add(doc.CommentBy(stringOf(comment, author), body)...)
	}
	return nil
}
