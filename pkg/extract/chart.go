package extract

import (
	"cmp"
	"strings"
)

// A chart holds the values that were saved with it.
type chart struct {
	title string
	axes  []string
	rows  [][]string
}

type chartSeries struct {
	name                      string
	categories, values, sizes []string
	scattered                 bool
}

func (c chart) caption() string { return "[" + strings.TrimSuffix("Chart: "+c.title, ": ") + "]" }

func (b *bundle) writeChart(c chart) {
	b.paragraph(c.caption())
	b.labelled("Axes", strings.Join(c.axes, "; "))
	b.table(c.rows)
}

func (b *bundle) readChart(x *xmlScanner) chart {
	var c chart
	var series []chartSeries
	var from1904 bool
	named := 0
	for name := range x.descendants() {
		switch string(name) {
		case "date1904":
			from1904 = x.flag("val", true)
		case "title":
			const ofChart = 3
			isMain := x.depth == ofChart
			if title := b.plainText(x); isMain {
				c.title = title
			} else if title != "" && b.hold(entryCost) {
				c.axes = append(c.axes, title)
			}
		case "ser", "data":
			b.hold(entryCost)
			series = append(series, b.readSeries(x, from1904))
		case "series":
			// The newer kinds, such as waterfalls, name a series apart from its data.
			if s := b.readSeries(x, from1904); named < len(series) {
				series[named].name = s.name
				named++
			}
		}
	}
	c.rows = b.chartRows(series)
	return c
}

func (b *bundle) readSeries(x *xmlScanner, from1904 bool) chartSeries {
	var s chartSeries
	for name := range x.children() {
		switch string(name) {
		case "tx":
			s.name = b.plainText(x)
		case "cat", "xVal", "strDim":
			s.scattered = name[0] == 'x'
			s.categories = b.readPoints(x, from1904)
		case "val", "yVal", "numDim":
			s.values = b.readPoints(x, from1904)
		case "bubbleSize":
			s.sizes = b.readPoints(x, from1904)
		}
	}
	return s
}

func (b *bundle) readPoints(x *xmlScanner, from1904 bool) []string {
	var points []string
	var format *numberFormat
	for name := range x.descendants() {
		switch string(name) {
		case "formatCode":
			format = parseNumberFormat(string(x.text()))
		case "pt":
			if b.inSheet {
				continue
			}
			i := max(0, x.number("idx", len(points)))
			if points = b.cells(points, "", i+1-len(points)); b.err != nil {
				return nil
			}
			text := oneLine(string(x.text()))
			if format != nil {
				text = string(format.appendValue(nil, []byte(text), from1904))
			}
			// Categories on several levels come innermost first.
			points[i] = strings.TrimSpace(text + " " + points[i])
			b.hold(len(points[i]))
			b.found++
		}
	}
	return points
}

// chartRows gives a column to each series, and another to its categories where
// they differ from those before.
func (b *bundle) chartRows(series []chartSeries) [][]string {
	var columns [][]string
	height, last := 0, ""
	add := func(name string, points []string) {
		if len(points) > 0 {
			columns, height = append(columns, append([]string{name}, points...)), max(height, len(points)+1)
		}
	}
	for _, s := range series {
		if key := strings.Join(s.categories, "\n"); key != last {
			if last = key; s.scattered {
				add("X", s.categories)
			} else {
				add("", s.categories)
			}
		}
		add(cmp.Or(s.name, "Value"), s.values)
		add("Size", s.sizes)
	}
	rows := make([][]string, height)
	for i := 0; i < height && b.err == nil; i++ {
		for _, column := range columns {
			if i < len(column) {
				rows[i] = b.cells(rows[i], column[i], 1)
			} else {
				rows[i] = b.cells(rows[i], "", 1)
			}
		}
	}
	return rows
}
