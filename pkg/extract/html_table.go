package extract

import "golang.org/x/net/html"

// isLayout reports whether a table only places things on the page, as in most
// mail from machines.
func isLayout(table *html.Node) bool {
	if role, _ := htmlAttr(table, "role"); role == "presentation" {
		return true
	}
	rows, cells := 0, 0
	for d := range table.Descendants() {
		if d.Type != html.ElementNode {
			continue
		}
		switch d.Data {
		case "th":
			return false
		case "table":
			return true
		case "tr":
			rows++
		case "td":
			cells++
		}
	}
	return cells <= rows
}

func (w *htmlWriter) readTable(table *html.Node) {
	if isLayout(table) {
		w.blocks(table)
		return
	}
	var rows [][]string
	takenUntil := map[int]int{} // by column, the first row that a cell from above leaves free
	for group := range table.ChildNodes() {
		if group.Data == "caption" && !isHidden(group) {
			w.blocks(group)
			continue
		}
		for tr := range group.ChildNodes() {
			if tr.Type != html.ElementNode || tr.Data != "tr" || isHidden(group) || isHidden(tr) {
				continue
			}
			var row []string
			for td := range tr.ChildNodes() {
				if td.Type != html.ElementNode || td.Data != "td" && td.Data != "th" || isHidden(td) {
					continue
				}
				for takenUntil[len(row)] > len(rows) && w.err == nil {
					row = w.cells(row, "", 1)
				}
				const widestSpan = 1000 // as in browsers
				first := len(row)
				row = w.cells(w.cells(row, w.apart(true, td), 1), "", min(htmlNumber(td, "colspan", 1), widestSpan)-1)
				for column, height := first, htmlNumber(td, "rowspan", 1); column < len(row) && height > 1; column++ {
					takenUntil[column] = len(rows) + height
				}
			}
			rows = append(rows, row)
		}
	}
	w.table(rows)
}
