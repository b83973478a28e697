package odf

import (
	"cmp"

	"conch.example/conch.git/pkg/extract/internal/chart"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// readDrawing puts a picture into the line, and anything with text after it.
func (d *document) readDrawing(x *xmlscan.Scanner, l *doc.Line) {
	blocks := d.outsideList(func() { d.readShape(x) })
	if blocks.OneLine() != "" {
		l.Box(blocks)
		return
	}
	blocks.Runs(func(run *doc.Run, _ bool) {
		if run.Picture != nil {
			l.Picture(*run.Picture)
		}
	})
}

func (d *document) readShape(x *xmlscan.Scanner) {
	if string(x.Name) == "frame" {
		d.readFrame(x)
	} else {
		d.blocks(x)
	}
}

// words returns an element's text on one line.
func (d *document) words(x *xmlscan.Scanner) string { return d.apart(x).OneLine() }

// readFrame reads the first of a frame's forms. A picture after it is a preview.
func (d *document) readFrame(x *xmlscan.Scanner) {
	switch class := x.Str("class"); {
	case x.Flag("placeholder", false) || class == "page-number" || class == "date-time":
		x.Skip()
		return
	case marginLabel(class) != "":
		blocks := d.apart(x)
		if d.slide != nil {
			d.slide.margins = append(d.slide.margins, margin{label: marginLabel(class), blocks: blocks})
		}
		return
	case class == "title" && d.slide != nil && d.slide.title == "":
		d.slide.title = d.words(x)
		return
	}
	read, isPicture, member, description := false, false, "", ""
	for name := range x.Children() {
		switch string(name) {
		case "text-box":
			read = true
			d.blocks(x)
		case "table":
			read = true
			d.Table(d.readRows(x))
		case "object":
			read = d.readObject(x)
		case "object-ole":
			d.embed(x.Str("href"))
		case "image":
			// A drawing may be followed by a copy in pixels, which models can take.
			isPicture, member = true, x.Str("href")
			d.blocks(x)
		case "title", "desc":
			description = cmp.Or(string(x.Text()), description)
		}
	}
	if isPicture && !read {
		d.Paragraph(d.Picture(member, description).Text())
	}
}

func (d *document) embed(member string) {
	if member == "" { // A flat file has it in base64.
		d.NoteOnce(doc.Lost, "It has embedded objects that were not read.")
	}
	d.Embed(member)
}

// readObject reads an embedded chart, formula or sheet, and reports whether it could.
func (d *document) readObject(x *xmlscan.Scanner) bool {
	if d.embedded {
		return false
	}
	before := d.Content()
	inner := newDocument(d.Bundle)
	inner.embedded, inner.inSheet = true, d.inSheet
	if folder := x.Str("href"); folder != "" {
		d.ParseIf(folder+"/content.xml", inner.readEmbedded)
	} else { // A flat file has it in place.
		for range x.Children() {
			inner.readEmbedded(x)
		}
	}
	return d.Content() > before
}

func (d *document) readEmbedded(x *xmlscan.Scanner) {
	if string(x.Name) == "math" {
		x.Each("annotation", func() { d.Paragraph(doc.Plain(doc.OneLine(string(x.Text())))) })
		return
	}
	for name := range x.Descendants() {
		switch string(name) {
		case "chart":
			c := d.readChart(x)
			if d.inSheet {
				d.Paragraph(c.Caption())
			} else {
				c.Add(d.Builder)
			}
		case "spreadsheet":
			d.readEmbeddedSheets(x)
		case "automatic-styles":
			d.readStyles(x)
		case "text":
			d.blocks(x)
		}
	}
}

func (d *document) readChart(x *xmlscan.Scanner) (c chart.Chart) {
	d.plain = true
	// The chart itself is an element of the same name inside this one.
	ownTitles := x.Depth + 2
	for name := range x.Descendants() {
		switch string(name) {
		case "title":
			isMain := x.Depth == ownTitles
			c.AddTitle(isMain, d.words(x))
		case "table":
			if !d.inSheet {
				c.Rows = d.readRows(x)
			}
		}
	}
	return c
}

// readRows reads a table in a text or on a slide. Empty repeats at its edges,
// with which a sheet fills itself out, are dropped.
func (d *document) readRows(x *xmlscan.Scanner) (rows []doc.TableRow) {
	x.Each("table-row", func() {
		if x.Is("visibility", "collapse") { // in an embedded sheet
			d.Unshown()
			return
		}
		var row doc.TableRow
		repeats, pending, filled := x.Number("number-rows-repeated", 1), 0, false
		for name := range x.Children() {
			n := x.Number("number-columns-repeated", 1)
			var cell doc.Blocks
			if string(name) == "table-cell" {
				cell = d.apart(x)
			}
			if len(cell) == 0 && n > 1 {
				pending += n
				continue
			}
			row = d.Cells(d.Cells(row, nil, pending), cell, n)
			pending, filled = 0, filled || len(cell) > 0
		}
		if !filled {
			repeats = 1
		}
		rows = d.Rows(rows, row, repeats)
	})
	return rows
}
