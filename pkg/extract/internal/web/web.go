// Package web reads HTML: a saved page, a chapter of a book, or an email's body.
package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/lists"
	"conch.example/conch.git/pkg/extract/internal/symbols"
)

// A Page is HTML with what is known of it.
type Page struct {
	Source  []byte
	Charset string // as stated by what holds it, if at all
	IsXML   bool
	// IsMail says that hidden text needs no note: most mail hides a line for the inbox to show.
	IsMail bool
	// Picture, if set, finds the picture or the style sheet that an address leads
	// to. Its Open is nil if there is none.
	Picture func(address string) doc.Picture
}

// Read reads a saved page.
func Read(b *doc.Builder, f doc.File) error {
	source, err := Load(f.Stream())
	if err == nil {
		Page{Source: source}.Add(b)
	}
	return err
}

// Add lays the page out as a word processor's file would be.
func (p Page) Add(b *doc.Builder) {
	r := reader{Builder: b, page: &p, styles: newHiding(), line: b.NewLine()}
	root, err := r.parse(decode(b, p.Source, p.Charset))
	if err != nil {
		b.Fail(err)
		return
	}
	r.blocks(root)
}

type reader struct {
	*doc.Builder
	page   *Page
	styles *hiding
	line   *doc.Line
	look   doc.Look
	font   symbols.Font
	level  int    // of the heading that is open
	depth  int    // of the lists that are open
	marker string // of the list item that has no text yet
	number int    // of the next item
	format string // of the open list's numbers, as in [lists.Level]; none for bullets
}

func attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func has(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func number(n *html.Node, name string, absent int) int {
	if value, err := strconv.ParseInt(attr(n, name), 10, 32); err == nil {
		return int(value)
	}
	return absent
}

func (r *reader) endBlock() {
	switch {
	case r.line.IsEmpty():
	case r.depth > 0 && r.marker == "" && r.level == 0:
		r.Add(doc.Block{Kind: doc.Continued, Text: r.line.Take()})
	default:
		r.line.End(doc.Role{Heading: r.level, Indent: r.depth, Marker: r.marker})
		r.marker = ""
	}
}

func (r *reader) blocks(n *html.Node) {
	r.endBlock()
	r.children(n)
	r.endBlock()
}

func (r *reader) children(n *html.Node) {
	for c := n.FirstChild; c != nil && r.Err() == nil; c = c.NextSibling {
		switch {
		case c.Type == html.TextNode:
			r.line.Write(r.font.Bytes(r.line.Collapse(c.Data)), r.look)
		case c.Type == html.ElementNode && !r.isHidden(c):
			look, font := r.look, r.font
			if family := cmp.Or(property(attr(c, "style"), "font-family"), attr(c, "face")); family != "" {
				family, _, _ = strings.Cut(family, ",")
				r.font = symbols.Named(family)
			}
			r.element(c)
			r.look, r.font = look, font
		}
	}
}

func (r *reader) element(n *html.Node) {
	switch name := strings.TrimPrefix(n.Data, inert); name {
	case "template", "rp", "rt":
	case "math", "m:math", "mml:math":
		r.line.WriteString(r.mathML(n), r.look)
	case "p", "div", "section", "article", "aside", "header", "footer", "nav", "main", "figure", "figcaption",
		"form", "legend", "option", "dl", "dt", "dd", "address", "center", "details", "summary", "fieldset", "hr", "caption", "tr", "td", "th":
		r.blocks(n)
	case "h1", "h2", "h3", "h4", "h5", "h6":
		r.endBlock()
		r.level = int(name[1] - '0')
		r.blocks(n)
		r.level = 0
	case "ul", "ol", "li", "blockquote", "pre", "table":
		r.endBlock()
		r.structure(n)
	case "br":
		r.line.WriteString("\n", r.look)
	case "img", "image":
		r.picture(n)
	case "input":
		r.checkBox(n)
	default:
		r.restyle(n, name)
		r.children(n)
	}
}

func (r *reader) restyle(n *html.Node, name string) {
	switch name {
	case "a":
		// A link inside the document leads nowhere for a model.
		link := attr(n, "href")
		if strings.Contains(link, "://") || strings.HasPrefix(link, "mailto:") || strings.HasPrefix(link, "tel:") {
			r.look.Link = strings.TrimSpace(link)
		} else if citesNote(n) {
			r.look.Marks |= doc.Raised
		}
	case "b", "strong":
		r.look.Marks |= doc.Bold
	case "i", "em":
		r.look.Marks |= doc.Italic
	case "s", "strike", "del":
		r.look.Marks |= doc.Struck
	case "sup":
		r.look.Marks |= doc.Raised
	case "sub":
		r.look.Marks |= doc.Lowered
	case "code", "kbd", "tt":
		r.look.Marks |= doc.Monospaced
	}
}

func citesNote(n *html.Node) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		return strings.Contains(a.Val, "noteref") || strings.Contains(a.Val, "footnote-ref")
	})
}

func (r *reader) picture(n *html.Node) {
	var p doc.Picture
	if r.page.Picture != nil {
		p = r.page.Picture(cmp.Or(attr(n, "src"), attr(n, "href")))
	}
	p.Description = strings.TrimSpace(attr(n, "alt"))
	// One from elsewhere that has no description is most often a spacer or a tracker.
	if p.Open != nil || p.Description != "" {
		p.Unmarked = p.Description == ""
		r.line.Picture(p)
	}
}

func (r *reader) checkBox(n *html.Node) {
	switch {
	case !strings.EqualFold(attr(n, "type"), "checkbox"):
	case has(n, "checked"):
		r.line.WriteString("☒", doc.Look{})
	default:
		r.line.WriteString("☐", doc.Look{})
	}
}

func (r *reader) structure(n *html.Node) {
	switch n.Data {
	case "ul", "ol":
		next, format := r.number, r.format
		r.format = ""
		if n.Data == "ol" {
			r.number, r.format = number(n, "start", 1), cmp.Or(attr(n, "type"), "1")
		}
		r.depth++
		r.blocks(n)
		r.depth--
		r.number, r.format = next, format
	case "li":
		r.marker = doc.Bullet
		if r.format != "" {
			r.number = number(n, "value", r.number) + 1
			r.marker = lists.Number(r.number-1, r.format) + "."
		}
		r.blocks(n)
		r.marker = ""
	case "blockquote":
		r.Add(doc.Block{Kind: doc.Quote, Blocks: r.apart(n)})
	case "pre":
		r.verbatim(n)
		r.Code("", strings.TrimLeft(strings.TrimRight(r.line.Take().String(), doc.Blanks), "\n"))
	case "table":
		r.table(n)
	}
}

// apart captures an element's content, as if it stood outside any list.
func (r *reader) apart(n *html.Node) doc.Blocks {
	inner := reader{Builder: r.Builder, page: r.page, styles: r.styles, line: r.line, look: r.look}
	return r.Capture(func() { inner.blocks(n) })
}

// verbatim writes text with its own spaces. Editors put each line of code in a block.
func (r *reader) verbatim(n *html.Node) {
	for c := range n.ChildNodes() {
		switch {
		case c.Type == html.TextNode:
			r.line.WriteString(c.Data, doc.Look{})
		case !r.isHidden(c):
			r.verbatim(c)
			if c.Data == "br" || (c.Data == "div" || c.Data == "p") && r.line.LastByte() != '\n' {
				r.line.WriteString("\n", doc.Look{})
			}
		}
	}
}
