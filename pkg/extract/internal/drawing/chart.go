package drawing

import (
	"cmp"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/chart"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/numfmt"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// Chart reads a chart's member. In a workbook its values are not wanted, as the cells have them.
func (r Reader) Chart(x *xmlscan.Scanner, withValues bool) chart.Chart {
	var c chart.Chart
	var series []chart.Series
	var from1904 bool
	named, hasTitle := 0, false
	for name := range x.Descendants() {
		switch string(name) {
		case "date1904":
			from1904 = x.Flag("val", true)
		case "title":
			const ofChart = 3
			isMain := x.Depth == ofChart
			hasTitle = hasTitle || isMain
			c.AddTitle(isMain, r.PlainText(x))
		case "ser", "data":
			if r.Hold(doc.EntryCost) {
				series = append(series, r.series(x, withValues, from1904))
			}
		case "series":
			// The newer kinds, such as waterfalls, name a series apart from its data.
			if named < len(series) {
				series[named].Name = r.series(x, false, from1904).Name
				named++
			}
		}
	}
	if hasTitle && len(series) == 1 {
		// A title that nobody typed shows the name of the only series.
		c.Title = cmp.Or(c.Title, series[0].Name)
	}
	c.Rows = chart.Rows(r.Builder, series)
	return c
}

func (r Reader) series(x *xmlscan.Scanner, withValues, from1904 bool) chart.Series {
	var s chart.Series
	for name := range x.Children() {
		if !withValues && string(name) != "tx" {
			continue
		}
		switch string(name) {
		case "tx":
			s.Name = r.PlainText(x)
		case "cat", "xVal", "strDim":
			s.Scattered = name[0] == 'x'
			s.Categories = r.points(x, from1904)
		case "val", "yVal", "numDim":
			s.Values = r.points(x, from1904)
		case "bubbleSize":
			s.Sizes = r.points(x, from1904)
		}
	}
	return s
}

func (r Reader) points(x *xmlscan.Scanner, from1904 bool) []string {
	const pointCost = 48
	var points []string
	var format *numfmt.Format
	for name := range x.Descendants() {
		switch string(name) {
		case "formatCode":
			format = numfmt.Parse(string(x.Text()))
		case "pt":
			i := max(0, x.Number("idx", len(points)))
			for len(points) <= i {
				if !r.Hold(pointCost) {
					return nil
				}
				points = append(points, "")
			}
			text := doc.OneLine(string(x.Text()))
			if format != nil {
				text = string(format.AppendStored(nil, []byte(text), from1904))
			}
			// Categories on several levels come innermost first.
			points[i] = strings.TrimSpace(text + " " + points[i])
			r.Hold(len(points[i]))
		}
	}
	return points
}
