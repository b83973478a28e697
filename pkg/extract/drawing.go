package extract

import "strings"

// alternatives reads the first form of an AlternateContent that gives anything. Each
// form holds the same content, for programs of different ages.
func (b *bundle) alternatives(x *xmlScanner, read func()) {
	before := b.found + b.pictures
	for range x.children() {
		if b.found+b.pictures == before {
			read()
		}
	}
}

// graphic reads the chart or the diagram that the current element points to.
func (b *bundle) graphic(x *xmlScanner, rels relations) {
	if string(x.name) == "chart" {
		b.parseIf(rels.byID[x.relationID()], func(x *xmlScanner) { b.writeChart(b.readChart(x)) })
		return
	}
	b.parseIf(rels.byID[x.str("dm")], func(x *xmlScanner) {
		x.each("t", func() { b.item(0, bullet, b.plainText(x)) })
	})
}

// plainText returns the text inside the current element, for a title or a label.
func (b *bundle) plainText(x *xmlScanner) string {
	l := line{sink: b.sink}
	for name := range x.descendants() {
		switch string(name) {
		case "t", "v":
			l.write(x.text(), span{})
		case "p", "br", "pt":
			l.write([]byte(" "), span{})
		}
	}
	return oneLine(l.finish())
}

// textBody reads the paragraphs of a shape or of a cell on a slide. bulleted
// says what a paragraph is that doesn't say.
func (b *bundle) textBody(x *xmlScanner, rels relations, bulleted bool) {
	var counter listCounter
	var style listStyle
	l := &line{sink: b.sink}
	x.each("p", func() {
		level, listed, own := 0, bulleted, listLevel{}
		for name := range x.descendants() {
			switch string(name) {
			case "pPr":
				level = clampLevel(x.number("lvl", 0))
			case "buNone":
				listed = false
			case "buChar", "buBlip":
				listed = true
			case "buAutoNum":
				listed, own = true, autoNumber(x.str("type"), x.number("startAt", 1), level)
			case "br":
				l.write([]byte("\n"), span{})
			case "r", "fld":
				b.textRun(x, rels, l)
			case "oMath":
				l.write([]byte(b.equation(x)), span{})
			}
		}
		if len(l.text) == 0 {
			return
		}
		if own != style[level] {
			style[level], counter.running[level] = own, false
		}
		marker := counter.next(&style, level)
		if !listed {
			marker = ""
		}
		b.endParagraph(l, 0, level, marker)
	})
}

func (b *bundle) textRun(x *xmlScanner, rels relations, l *line) {
	var look span
	for name := range x.descendants() {
		switch string(name) {
		case "rPr":
			var r restyle
			r.set(bold, x.flag("b", false))
			r.set(italic, x.flag("i", false))
			r.set(struck, x.attr("strike") != nil && !x.is("strike", "noStrike"))
			r.set(raised, x.number("baseline", 0) > 0)
			r.set(lowered, x.number("baseline", 0) < 0)
			look.marks = r.on
		case "hlinkClick":
			if !strings.HasPrefix(x.str("action"), "ppaction://hlinks") {
				look.link = rels.byID[x.relationID()]
			}
		case "t":
			l.write(x.text(), look)
		}
	}
}

// autoNumber reads a scheme such as "alphaLcParenR".
func autoNumber(scheme string, start, level int) listLevel {
	first := func(otherwise string, pairs ...string) string {
		for i := 0; i < len(pairs); i += 2 {
			if strings.Contains(scheme, pairs[i]) {
				return pairs[i+1]
			}
		}
		return otherwise
	}
	number := "%" + string(rune('1'+min(level, 8)))
	return listLevel{
		numbered: true,
		start:    start,
		format:   first("1", "alphaLc", "a", "alphaUc", "A", "romanLc", "i", "romanUc", "I"),
		pattern:  first(number+".", "ParenBoth", "("+number+")", "ParenR", number+")", "Plain", number),
	}
}
