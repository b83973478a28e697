package ppt

import (
	"cmp"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/officeart"
	"conch.example/conch.git/pkg/extract/internal/slides"
)

// A master is what shows behind slides. Only its fixed words count, such as
// "Sensitivity: Internal".
type master struct {
	page
	isRead  bool
	footer  string
	roles   [headerPlaceholder + 1]bool // that it has a placeholder for
	margins []slides.Shape
}

// masterOf reads a slide's master, once.
func (d *deck) masterOf(slide officeart.Record) *master {
	m := d.masters[slide.Child(recSlideAtom).Data.U32(12)]
	if m == nil {
		return &master{}
	}
	if m.isRead {
		return m
	}
	m.isRead = true
	record, err := d.load(m.object, recMaster)
	if err != nil {
		// The master of title slides is saved as a slide. Without any, the slide is still good.
		record, _ = d.load(m.object, recSlide)
	}
	s := &surface{deck: d, page: &m.page, kind: masterSurface}
	d.b.CaptureToKeep(func() { m.margins = s.read(record) })
	m.footer, m.roles = s.footer, s.roles
	return m
}

// marginsOf returns the fixed date and the footer that are turned on for a slide.
func (d *deck) marginsOf(slide officeart.Record) (date, footer string) {
	const showsTypedDate, showsFooter = 0x05, 0x20
	const dateString, footerString = 0, 2
	settings := slide.Child(recMargins)
	if settings.Type == 0 {
		settings = d.margins
	}
	flags := settings.Child(recMarginsAtom).Data.U16(2)
	if flags&showsTypedDate == showsTypedDate {
		date = doc.OneLine(stringOf(settings, dateString))
	}
	if flags&showsFooter != 0 {
		footer = cmp.Or(doc.OneLine(stringOf(settings, footerString)), d.masterOf(slide).footer)
	}
	return date, footer
}

func (d *deck) writeMargins(slide officeart.Record, s *surface) {
	// Without a placeholder, they have nowhere to show.
	m := d.masterOf(slide)
	if s.roles[datePlaceholder] || m.roles[datePlaceholder] {
		d.b.Margin("Footer", doc.Plain(s.date).Paragraphs())
	}
	if s.roles[footerPlaceholder] || m.roles[footerPlaceholder] {
		d.b.Margin("Footer", doc.Plain(s.footer).Paragraphs())
	}
	if showsMaster := slide.Child(recSlideAtom).Data.U16(20)&1 != 0; !showsMaster {
		return
	}
	for _, shape := range m.margins {
		d.b.Margin(slides.LabelAt(shape.Box, d.height), shape.Blocks)
	}
	m.margins = nil
}
