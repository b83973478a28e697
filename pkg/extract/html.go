package extract

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// htmlToMarkdown converts a page in UTF-8. The result is valid UTF-8 that ends
// at a line end, or is empty.
func htmlToMarkdown(ctx context.Context, r io.Reader) ([]byte, error) {
	var text []byte
	m := &markdown{sink: newSink(ctx, 0, func(p Part) error {
		text = append(text, p.Text...)
		return nil
	})}
	m.writeHTML(r, false)
	err := m.close()
	return text, err
}

// writeHTML lays a page out as a word processor's file would be, so that cells,
// escapes and limits are the same for both.
func (m *markdown) writeHTML(r io.Reader, isXML bool) {
	root, err := parseHTML(r, isXML)
	if m.fail(err); m.err != nil {
		return
	}
	w := htmlWriter{markdown: m, line: line{sink: m.sink}}
	w.blocks(root)
}

type htmlWriter struct {
	*markdown
	line   line
	look   span
	level  int    // of the heading that is open
	depth  int    // of the lists that are open
	marker string // of the list item that has no text yet
	number int    // of the next item; bulleted for none
}

const bulleted = -1 << 31

func htmlAttr(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func htmlNumber(n *html.Node, name string, absent int) int {
	value, _ := htmlAttr(n, name)
	if number, err := strconv.ParseInt(value, 10, 32); err == nil {
		return int(number)
	}
	return absent
}

func (w *htmlWriter) endBlock() {
	if len(w.line.text) == 0 {
		return
	}
	if w.depth > 0 && w.marker == "" && w.level == 0 {
		margin := strings.Repeat("    ", len(w.indents))
		w.put(margin, w.indent(w.line.finish(), margin), true)
		return
	}
	w.endParagraph(&w.line, w.level, w.depth, w.marker)
	w.marker = ""
}

func (w *htmlWriter) blocks(n *html.Node) {
	w.endBlock()
	w.children(n)
	w.endBlock()
}

func (w *htmlWriter) children(n *html.Node) {
	for c := n.FirstChild; c != nil && w.err == nil; c = c.NextSibling {
		switch c.Type {
		case html.TextNode:
			w.line.write(w.line.collapse([]byte(c.Data)), w.look)
		case html.ElementNode:
			look := w.look
			w.element(c)
			w.look = look
		}
	}
}

func citesNote(n *html.Node) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		return strings.Contains(a.Val, "noteref") || strings.Contains(a.Val, "footnote-ref")
	})
}

func isHidden(n *html.Node) bool {
	_, hidden := htmlAttr(n, "hidden")
	style, _ := htmlAttr(n, "style")
	return hidden || strings.Contains(";"+strings.ReplaceAll(style, " ", ""), ";display:none")
}

func (w *htmlWriter) element(n *html.Node) {
	if isHidden(n) {
		return
	}
	switch strings.TrimPrefix(n.Data, inert) {
	case "template", "rp", "rt", "annotation", "annotation-xml":
		return
	case "p", "div", "section", "article", "aside", "header", "footer", "nav", "main", "figure", "figcaption",
		"dl", "dt", "dd", "address", "center", "details", "summary", "fieldset", "hr", "caption", "tr", "td", "th":
		w.blocks(n)
		return
	case "h1", "h2", "h3", "h4", "h5", "h6":
		w.endBlock()
		w.level = int(n.Data[1] - '0')
		w.blocks(n)
		w.level = 0
		return
	case "ul", "ol", "li", "blockquote", "pre", "table":
		w.endBlock()
		w.structure(n)
		return
	case "br":
		w.line.write([]byte("\n"), w.look)
	case "img":
		// Without a description it is most often a spacer or a tracker.
		if description, _ := htmlAttr(n, "alt"); strings.TrimSpace(description) != "" {
			w.line.label(w.picture(description))
		}
	case "a":
		// A link inside the document leads nowhere for a model.
		if link, _ := htmlAttr(n, "href"); strings.Contains(link, "://") || strings.HasPrefix(link, "mailto:") || strings.HasPrefix(link, "tel:") {
			w.look.link = strings.TrimSpace(link)
		} else if citesNote(n) {
			w.look.marks |= raised
		}
	case "b", "strong":
		w.look.marks |= bold
	case "i", "em":
		w.look.marks |= italic
	case "s", "strike", "del":
		w.look.marks |= struck
	case "sup":
		w.look.marks |= raised
	case "sub":
		w.look.marks |= lowered
	case "code", "kbd", "tt":
		w.look.marks |= code
	}
	w.children(n)
}

func (w *htmlWriter) structure(n *html.Node) {
	switch n.Data {
	case "ul", "ol":
		outer := w.number
		if w.number = bulleted; n.Data == "ol" {
			w.number = htmlNumber(n, "start", 1)
		}
		w.depth++
		w.blocks(n)
		w.depth--
		w.number = outer
	case "li":
		if w.marker = bullet; w.depth > 0 && w.number != bulleted {
			w.number = htmlNumber(n, "value", w.number) + 1
			w.marker = strconv.Itoa(w.number-1) + "."
		}
		w.blocks(n)
		w.marker = ""
	case "blockquote":
		text := w.apart(w.inCell, n)
		if w.hold(len(text)) {
			w.put("> ", strings.ReplaceAll(w.indent(text, "> "), "\n\n", "\n>\n"), false)
		}
	case "pre":
		w.preformatted(n)
	case "table":
		w.readTable(n)
	}
}

// apart captures an element's content, as if it stood outside any list.
func (w *htmlWriter) apart(inCell bool, n *html.Node) string {
	inner := htmlWriter{markdown: w.markdown, line: line{sink: w.sink}, look: w.look}
	return w.capture(inCell, func() { inner.blocks(n) })
}

func (w *htmlWriter) preformatted(n *html.Node) {
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			w.line.write([]byte(d.Data), span{})
		} else if d.Data == "br" {
			w.line.write([]byte("\n"), span{})
		}
	}
	text, fence := w.line.finish(), "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	if text != "" && !w.inCell {
		text = fence + "\n" + text + "\n" + fence
	}
	w.put("", text, false)
}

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
		if group.Data == "caption" {
			w.blocks(group)
			continue
		}
		for tr := range group.ChildNodes() {
			if tr.Type != html.ElementNode || tr.Data != "tr" {
				continue
			}
			var row []string
			for td := range tr.ChildNodes() {
				if td.Type != html.ElementNode || td.Data != "td" && td.Data != "th" {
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
