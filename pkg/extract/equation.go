package extract

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// equation writes Office's maths on one line, as in (a+b)/2 or x^2. Its bare
// text would turn a half into 12.
func (b *bundle) equation(x *xmlScanner) string {
	kind := string(x.name)
	switch kind {
	case "t":
		text := string(x.text())
		b.hold(len(text))
		return text
	case "del", "moveFrom":
		return ""
	}
	var all []string
	named := map[string]string{}
	for name := range x.children() {
		child := string(name)
		if strings.HasSuffix(child, "Pr") {
			for name := range x.children() {
				if property := string(name); strings.HasSuffix(strings.ToLower(property), "chr") && b.hold(entryCost) {
					named[property] = x.str("val")
				}
			}
		} else if text := b.equation(x); text != "" && b.hold(len(text)+16) {
			all, named[child] = append(all, text), text
		}
	}
	script := func(sign, name string) string {
		if named[name] == "" {
			return ""
		}
		return sign + grouped(named[name])
	}
	character := func(name, usual string) string {
		if c, ok := named[name]; ok && len(c) <= utf8.UTFMax {
			return c
		}
		return usual
	}
	switch kind {
	case "f":
		return grouped(named["num"]) + "/" + grouped(named["den"])
	case "sSup", "sSub", "sSubSup", "limLow", "limUpp":
		sign := "_"
		if kind == "limUpp" {
			sign = "^"
		}
		return named["e"] + script("_", "sub") + script("^", "sup") + script(sign, "lim")
	case "rad":
		return script("^", "deg") + "√" + grouped(named["e"])
	case "nary":
		return character("chr", "∫") + script("_", "sub") + script("^", "sup") + " " + named["e"]
	case "acc":
		return named["e"] + cmp.Or(character("chr", ""), "\u0302")
	case "d":
		return character("begChr", "(") + strings.Join(all, character("sepChr", "|")) + character("endChr", ")")
	case "func":
		return strings.Join(all, " ")
	case "mr":
		return strings.Join(all, ", ")
	case "m", "eqArr":
		return strings.Join(all, "; ")
	}
	return strings.Join(all, "")
}

// mathML does the same for the maths in a page.
func (w *htmlWriter) mathML(n *html.Node) string {
	kind := n.Data[strings.IndexByte(n.Data, ':')+1:]
	if n.Type == html.TextNode {
		return oneLine(n.Data)
	} else if strings.HasPrefix(kind, "annotation") || kind == "mphantom" {
		return ""
	}
	var all []string
	for c := range n.ChildNodes() {
		if text := w.mathML(c); (text != "" || c.Type == html.ElementNode) && w.hold(len(text)+16) {
			all = append(all, text)
		}
	}
	term := slices.Concat(all, []string{"", "", ""})
	switch kind {
	case "mfrac":
		return grouped(term[0]) + "/" + grouped(term[1])
	case "msup", "mover":
		return term[0] + "^" + grouped(term[1])
	case "msub", "munder":
		return term[0] + "_" + grouped(term[1])
	case "msubsup", "munderover":
		return term[0] + "_" + grouped(term[1]) + "^" + grouped(term[2]) + " "
	case "msqrt":
		return "√" + grouped(strings.Join(all, ""))
	case "mroot":
		return "^" + grouped(term[1]) + "√" + grouped(term[0])
	case "mfenced":
		return "(" + strings.Join(all, ", ") + ")"
	case "mtr":
		return strings.Join(all, ", ")
	case "mtable":
		return strings.Join(all, "; ")
	}
	return strings.Join(all, "")
}

func grouped(term string) string {
	if utf8.RuneCountInString(term) == 1 || strings.Trim(term, "0123456789") == "" {
		return term
	}
	return "(" + term + ")"
}
