package extract

import "cmp"

// readDrawing puts a picture into the line, and anything with text after it.
func (d *odf) readDrawing(x *xmlScanner, l *line) {
	outer, pictures, found := d.list, d.pictures, d.found
	d.list = odfList{}
	text := d.box(func() {
		if string(x.name) == "frame" {
			d.readFrame(x)
		} else {
			d.blocks(x)
		}
	})
	if d.list = outer; d.found == found && d.pictures > pictures {
		l.label(text)
	} else {
		l.addBox(text)
	}
}

// readFrame reads the first of a frame's forms. A picture after it is a preview.
func (d *odf) readFrame(x *xmlScanner) {
	switch class := x.str("class"); {
	case x.flag("placeholder", false) || class == "page-number" || class == "date-time" || class == "header" || class == "footer":
		x.skip()
		return
	case class == "title" && d.slideTitle != nil && *d.slideTitle == "":
		title, plain := d.slideTitle, d.plain
		d.slideTitle, d.plain = nil, true
		*title = oneLine(d.apart(true, x))
		d.slideTitle, d.plain = title, plain
		return
	}
	read, isPicture, description := false, false, ""
	for name := range x.children() {
		switch string(name) {
		case "text-box":
			read = true
			d.blocks(x)
		case "table":
			read = true
			d.table(d.readRows(x))
		case "object":
			read = d.readObject(x.str("href"))
		case "image":
			isPicture = true
			d.blocks(x)
		case "title", "desc":
			description = cmp.Or(string(x.text()), description)
		}
	}
	if isPicture && !read {
		d.paragraph(d.picture(description))
	}
}

// readObject reads an embedded chart, formula or sheet, and reports whether it could.
func (d *odf) readObject(folder string) bool {
	found := d.found
	if d.embedded || folder == "" {
		return false
	}
	d.parseIf(folder+"/content.xml", func(x *xmlScanner) {
		inner := newODF(d.bundle)
		inner.embedded = true
		if string(x.name) == "math" {
			x.each("annotation", func() {
				d.found++
				d.paragraph(oneLine(string(x.text())))
			})
			return
		}
		for name := range x.descendants() {
			switch string(name) {
			case "chart":
				if c := inner.readChart(x); d.inSheet {
					d.paragraph(c.caption())
				} else {
					d.writeChart(c)
				}
			case "spreadsheet", "text":
				inner.blocks(x)
			}
		}
	})
	return d.found > found
}

func (d *odf) readChart(x *xmlScanner) (c chart) {
	d.plain = true
	for name := range x.descendants() {
		switch string(name) {
		case "title":
			const ofChart = 5
			isMain := x.depth == ofChart
			if title := oneLine(d.apart(true, x)); isMain {
				c.title = title
			} else if title != "" && d.hold(entryCost) {
				c.axes = append(c.axes, title)
			}
		case "table":
			if !d.inSheet {
				c.rows = d.readRows(x)
			}
		}
	}
	return c
}

// readRows reads a table in a text or on a slide. Empty repeats at its edges,
// with which a sheet fills itself out, are dropped.
func (d *odf) readRows(x *xmlScanner) (rows [][]string) {
	x.each("table-row", func() {
		var row []string
		repeats, pending, filled := x.number("number-rows-repeated", 1), 0, false
		for name := range x.children() {
			n, text := x.number("number-columns-repeated", 1), ""
			if string(name) == "table-cell" {
				text = d.apart(true, x)
			}
			if text == "" && n > 1 {
				pending += n
				continue
			}
			row, pending, filled = d.cells(d.cells(row, "", pending), text, n), 0, filled || text != ""
		}
		if !filled {
			repeats = 1
		}
		for ; repeats > 0 && d.hold(entryCost); repeats-- {
			rows = append(rows, row)
		}
	})
	return rows
}

func (d *odf) readSlides(x *xmlScanner) {
	number := 0
	for name := range x.children() {
		if string(name) == "page" {
			number++
			hidden, title := d.style(x, "drawing-page").hidden, ""
			d.slideTitle = &title
			body := d.apart(false, x)
			d.slide(number, hidden, title, body)
		}
	}
}
