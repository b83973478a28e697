// Package pptx reads PowerPoint's files.
package pptx

import (
	"cmp"
	"strconv"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/bundle"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/drawing"
	"conch.example/conch.git/pkg/extract/internal/slides"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

type presentation struct {
	*bundle.Bundle
	height, notesHeight float64
	unseen              doc.Names // the slides with text that can't be seen
	authors             map[string]string
	layouts             map[string]*page // and masters, by member
}

// Read reads the presentation whose main member x stands in.
func Read(b *bundle.Bundle, x *xmlscan.Scanner, rels bundle.Relations) {
	p := &presentation{Bundle: b, layouts: map[string]*page{}}
	var members []string
	for name := range x.Children() {
		switch string(name) {
		case "sldIdLst":
			x.Each("sldId", func() { members = append(members, rels.ByID[x.RelationID()]) })
		case "sldSz":
			p.height = float64(x.Number("cy", 0))
		case "notesSz":
			p.notesHeight = float64(x.Number("cy", 0))
		}
	}
	p.authors = b.People(cmp.Or(rels.First("authors"), rels.First("commentAuthors")), "name")
	b.Options.Total(doc.Slides, len(members))
	deck := slides.NewDeck(b.Builder)
	for i := 0; i < len(members) && b.OK(); i++ {
		var slide *xmlscan.Scanner
		isHidden := func() bool {
			slide = b.Scan(members[i])
			return !slide.Flag("show", true)
		}
		if deck.Next(isHidden) {
			p.readSlide(deck, slide, members[i], i+1)
		}
		b.Options.Progress(i+1, len(members))
	}
	deck.Finish()
	if numbers := p.unseen.String(); numbers != "" {
		b.Note(doc.HeldBack, "Text in the colour of its background was left out of slide "+numbers+".")
	}
}

func (p *presentation) readSlide(deck *slides.Deck, x *xmlscan.Scanner, member string, number int) {
	r := drawing.In(p.Bundle, member)
	slide := &page{Reader: r, member: member, height: p.height, kind: slidePage, parent: p.layout(r.Rels.First("slideLayout"), "slideMaster")}
	shapes := slide.read(x)
	x.Finish()
	deck.Add(slide.title, shapes)
	if slide.hasUnseenText {
		p.unseen.Add(strconv.Itoa(number))
	}
	for from := slide; from != nil; from = from.parent {
		for _, m := range from.margins {
			p.Margin(m.label, m.blocks)
		}
		if !from.showsParent {
			break
		}
	}
	notes := r.Rels.First("notesSlide")
	p.ParseIf(notes, func(x *xmlscan.Scanner) {
		var blocks doc.Blocks
		printed := &page{Reader: drawing.In(p.Bundle, notes), height: p.notesHeight, kind: notesPage}
		printed.OmitsFields = true
		for _, shape := range printed.read(x) {
			blocks = append(blocks, shape.Blocks...)
		}
		p.Labelled("Speaker notes", blocks)
	})
	p.ParseIf(r.Rels.First("comments"), func(x *xmlscan.Scanner) { p.comments(x, r) })
}

// layout reads a layout or a master once. It tells where placeholders lie, and may
// have text of its own, such as "Sensitivity: Internal".
func (p *presentation) layout(member, parentKind string) *page {
	if known, ok := p.layouts[member]; ok || !p.Has(member) {
		return known
	}
	layout := &page{Reader: drawing.In(p.Bundle, member), kind: layoutPage}
	if parentKind != "" {
		layout.parent = p.layout(layout.Rels.First(parentKind), "")
	}
	p.layouts[member] = layout
	p.CaptureToKeep(func() {
		p.ParseIf(member, func(x *xmlscan.Scanner) {
			for _, shape := range layout.read(x) {
				layout.margins = append(layout.margins, margin{slides.LabelAt(shape.Box, p.height), shape.Blocks})
			}
		})
	})
	return layout
}

func (p *presentation) comments(x *xmlscan.Scanner, r drawing.Reader) {
	author := p.authors[x.Str("authorId")]
	// The replies to a comment come before its own text.
	var replies doc.Blocks
	for name := range x.Children() {
		switch string(name) {
		case "cm", "reply":
			p.comments(x, r)
		case "replyLst":
			replies = p.Capture(func() { p.comments(x, r) })
		case "text":
			p.Add(doc.CommentBy(author, doc.Plain(strings.TrimSpace(string(x.Text()))).Paragraphs())...)
		case "txBody":
			p.Add(doc.CommentBy(author, doc.Plain(r.PlainText(x)).Paragraphs())...)
		}
	}
	p.Add(replies...)
}
