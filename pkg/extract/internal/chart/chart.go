// Package chart writes a chart as its title and a table of its values.
package chart

import (
	"cmp"
	"slices"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// A Chart holds the values that were saved with it.
type Chart struct {
	Title string
	Axes  []string // their titles
	Rows  []doc.TableRow
}

// A Series is one line, or one set of bars.
type Series struct {
	Name                      string
	Categories, Values, Sizes []string
	Scattered                 bool // its categories are X values
}

// AddTitle takes the title of the chart itself, or else of one of its axes.
func (c *Chart) AddTitle(isMain bool, title string) {
	if isMain {
		c.Title = title
	} else if title != "" {
		c.Axes = append(c.Axes, title)
	}
}

// Caption stands for the chart.
func (c Chart) Caption() doc.Text {
	if c.Title == "" {
		return doc.Label("[Chart]")
	}
	return doc.Plain("[Chart: " + c.Title + "]")
}

// Add writes the chart.
func (c Chart) Add(b *doc.Builder) {
	b.Paragraph(c.Caption())
	b.Labelled("Axes", doc.Plain(strings.Join(c.Axes, "; ")).Paragraphs())
	b.Table(c.Rows)
}

// Rows gives a column to each series, and another to its categories where they
// differ from those before.
func Rows(b *doc.Builder, series []Series) []doc.TableRow {
	var columns [][]string
	height := 0
	add := func(name string, points []string) {
		if len(points) > 0 {
			columns, height = append(columns, append([]string{name}, points...)), max(height, len(points)+1)
		}
	}
	var categories []string
	for _, s := range series {
		switch {
		case slices.Equal(s.Categories, categories):
		case s.Scattered:
			add("X", s.Categories)
		default:
			add("", s.Categories)
		}
		categories = s.Categories
		add(cmp.Or(s.Name, "Value"), s.Values)
		add("Size", s.Sizes)
	}
	rows := make([]doc.TableRow, height)
	for i := 0; i < height && b.OK(); i++ {
		for _, column := range columns {
			var cell doc.Blocks
			if i < len(column) {
				cell = doc.Plain(column[i]).Paragraphs()
			}
			rows[i] = b.Cells(rows[i], cell, 1)
		}
	}
	return rows
}
