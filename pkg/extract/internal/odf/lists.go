package odf

import (
	"cmp"
	"strconv"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/lists"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

func (d *document) readListStyle(x *xmlscan.Scanner) *lists.Style {
	d.Keep(lists.StyleCost)
	s := new(lists.Style)
	for name := range x.Children() {
		level := lists.Clamp(x.Number("level", 1) - 1)
		if string(name) == "list-level-style-bullet" {
			s[level] = lists.Level{Bullet: x.Str("bullet-char")}
			x.Each("text-properties", func() { s[level].Font = fontOf(x) })
			continue
		}
		if string(name) != "list-level-style-number" && string(name) != "outline-level-style" {
			continue
		}
		l := lists.Level{Numbered: true, Format: x.Str("num-format"), Start: x.Number("start-value", 1)}
		for i := max(0, level+1-x.Number("display-levels", 1)); i <= min(level, 8) && l.Format != ""; i++ {
			if l.Pattern != "" {
				l.Pattern += "."
			}
			l.Pattern += "%" + strconv.Itoa(i+1)
		}
		l.Pattern = x.Str("num-prefix") + l.Pattern + x.Str("num-suffix")
		s[level] = l
	}
	return s
}

// list is the list that is being read.
type list struct {
	style   *lists.Style
	counter *lists.Counter
	depth   int
	fresh   bool // the first paragraph of an item is still to come
}

func (d *document) readList(x *xmlscan.Scanner) {
	outer := d.list
	own := list{style: cmp.Or(d.listStyles[x.Str("style-name")], outer.style, &d.bullets), counter: outer.counter, depth: outer.depth + 1}
	if outer.depth == 0 {
		own.counter = d.counters[x.Str("continue-list")]
		if own.counter == nil && x.Flag("continue-numbering", false) {
			own.counter = d.lastCounters[own.style]
		}
		if own.counter == nil {
			own.counter = new(lists.Counter)
		}
		d.lastCounters[own.style] = own.counter
		if x.Attr("id") != nil {
			// Lists stand among the text, so their names are not taken for a table.
			id := x.Str("id")
			d.Keep(len(id) + doc.EntryCost)
			d.counters[id] = own.counter
		}
	}
	level := lists.Clamp(own.depth - 1)
	for name := range x.Children() {
		d.list = own
		if string(name) == "list-item" {
			if start := x.Number("start-value", -1); start >= 0 {
				own.counter.Restart(level, start)
			}
			d.list.fresh = true
		}
		d.blocks(x)
	}
	d.list = outer
}

// marker counts a paragraph in its list or in the outline. An item that holds
// only a deeper list takes no number.
func (d *document) marker(headingLevel int, counted bool) string {
	switch {
	case d.list.fresh:
		d.list.fresh = false
		return d.list.counter.Next(d.list.style, lists.Clamp(d.list.depth-1))
	case counted && d.list.depth == 0 && d.outline != nil:
		return d.headings.Next(d.outline, lists.Clamp(headingLevel-1))
	}
	return ""
}
