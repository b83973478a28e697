package web

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// mathML writes maths on one line, as in (a+b)/2 or x^2.
func (r *reader) mathML(n *html.Node) string {
	kind := n.Data[strings.IndexByte(n.Data, ':')+1:]
	if n.Type == html.TextNode {
		return doc.OneLine(n.Data)
	}
	if strings.HasPrefix(kind, "annotation") || kind == "mphantom" {
		return ""
	}
	var all []string
	for c := range n.ChildNodes() {
		if text := r.mathML(c); (text != "" || c.Type == html.ElementNode) && r.Hold(len(text)+16) {
			all = append(all, text)
		}
	}
	term := slices.Concat(all, []string{"", "", ""})
	switch kind {
	case "mfrac":
		return fraction(n, doc.Term(term[0]), doc.Term(term[1]))
	case "msup", "mover":
		return term[0] + "^" + doc.Term(term[1])
	case "msub", "munder":
		return term[0] + "_" + doc.Term(term[1])
	case "msubsup", "munderover":
		return term[0] + "_" + doc.Term(term[1]) + "^" + doc.Term(term[2]) + " "
	case "msqrt":
		return "√" + doc.Term(strings.Join(all, ""))
	case "mroot":
		return "^" + doc.Term(term[1]) + "√" + doc.Term(term[0])
	case "mfenced":
		return "(" + strings.Join(all, ", ") + ")"
	case "mtr":
		return strings.Join(all, ", ")
	case "mtable":
		return strings.Join(all, "; ")
	}
	return strings.Join(all, "")
}

func fraction(n *html.Node, above, below string) string {
	if strings.TrimRight(attr(n, "linethickness"), "emptx") == "0" {
		return above + " choose " + below
	}
	next := n.NextSibling
	for next != nil && next.Type != html.ElementNode {
		next = next.NextSibling
	}
	// A factor after it would read as part of the divisor. An operator would not.
	if next != nil && !strings.HasSuffix(next.Data, "mo") && !strings.HasSuffix(n.Parent.Data, "mfrac") {
		return "(" + above + "/" + below + ")"
	}
	return above + "/" + below
}
