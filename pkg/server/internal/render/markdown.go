package render

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

var markdownParser = sync.OnceValue(func() parser.Parser {
	const beforeEmphasis, beforeLinks = 450, 50
	return parser.New(
		parser.WithParseDelimiterFunc(parseDelimiter),
		parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser()),
		parser.WithInlineParsers(
			util.Prioritized[parser.InlineParser](inlineMaths{}, beforeEmphasis),
			util.Prioritized[parser.InlineParser](loneTilde{}, beforeEmphasis),
			util.Prioritized[parser.InlineParser](numberedNote{}, beforeLinks),
		),
		parser.WithBlockParsers(util.Prioritized[parser.BlockParser](displayMaths{}, 0)),
	)
})

// Markdown renders GitHub's flavour of Markdown. Raw HTML and formulas stay
// text, only an http, https or mailto link can be followed, and an image becomes
// a link.
func Markdown(text string) []Node {
	if tooCostly(text) {
		return Plain(text)
	}
	c := converter{source: []byte(text), code: newHighlighter(replyPatience).block, targets: new(int)}
	return c.children(nil, markdownParser().Parse(c.source))
}

// converter turns a parsed document into nodes.
type converter struct {
	source  []byte
	code    func(language, code string) []Node
	targets *int // the bytes of links' targets so far
	depth   int
	inLink  bool
}

func (c converter) children(out []Node, parent ast.Node) []Node {
	// The parser cuts text at each character that might have been syntax.
	var run strings.Builder
	flush := func() {
		if run.Len() > 0 {
			out = append(out, run.String())
			run.Reset()
		}
	}
	for n := range parent.Children() {
		t, ok := n.(*ast.Text)
		if !ok {
			flush()
			out = c.node(out, n)
			continue
		}
		run.WriteString(t.Value.Value(c.source))
		// Models write verse and addresses with single line ends, and mean them.
		if t.SoftLineBreak() || t.HardLineBreak() {
			flush()
			out = append(out, element("br"))
		}
	}
	flush()
	return out
}

// node appends what stands for n, which may be any number of nodes.
func (c converter) node(out []Node, n ast.Node) []Node {
	switch n := n.(type) {
	case *ast.CodeBlock:
		pre := element("pre")
		pre.Language, _ = n.Language(c.source)
		pre.Children = c.code(pre.Language, strings.TrimSuffix(n.Value.Str(c.source), "\n"))
		return append(out, pre)
	case *ast.HTMLBlock:
		return append(out, brokenLines(n.Value.Str(c.source)))
	case *ast.RawHTML:
		if lineBreak().MatchString(n.Value.Str(c.source)) {
			return append(out, element("br"))
		}
		return append(out, n.Value.Str(c.source))
	case *gfm.FootnoteReference:
		return append(out, element("sup", n.Label.Value(c.source)))
	case *ast.CodeSpan:
		return append(out, element("code", n.Value.Value(c.source)))
	case *ast.AutoLink:
		label := n.Label.Value(c.source)
		if a := c.link(n.Destination); a != nil {
			a.Children = []Node{label}
			return append(out, a)
		}
		return append(out, label)
	}
	e := c.container(n)
	if e == nil || c.depth >= maxDepth {
		return c.withPath(out, c.children(nil, n), n)
	}
	c.depth++
	c.inLink = c.inLink || e.Tag == "a"
	e.Children = c.children(e.Children, n)
	if e.Tag == "a" && len(e.Children) == 0 {
		e.Children = []Node{e.Href}
	}
	if _, ok := n.(*gfm.TableHeader); ok {
		e = element("thead", e)
	}
	return append(out, e)
}

// withPath appends n's children. If n is a link to a file, which can't be
// followed from here, its path comes after them.
func (c converter) withPath(out, children []Node, n ast.Node) []Node {
	var path string
	switch n := n.(type) {
	case *ast.Link:
		path = n.Destination.Value(c.source)
	case *ast.Image:
		path = n.Destination.Value(c.source)
	}
	u, err := url.Parse(path)
	if err != nil || u.Scheme != "" || u.Path == "" || *c.targets > maxTargets {
		return append(out, children...)
	}
	*c.targets += len(path)
	if plain, err := url.PathUnescape(path); err == nil && utf8.ValidString(plain) {
		path = plain
	}
	if label := textOf(children); label == "" || label == path {
		return append(out, element("code", path))
	}
	return append(append(out, children...), " (", element("code", path), ")")
}

// container returns the element around n's children, or nil if they stand alone.
func (c converter) container(n ast.Node) *Element {
	switch n := n.(type) {
	case *ast.Paragraph:
		return paragraph(n)
	case *ast.Heading:
		return element("h" + strconv.Itoa(n.Level))
	case *ast.ThematicBreak:
		return element("hr")
	case *ast.Blockquote:
		return element("blockquote")
	case *gfm.FootnoteDefinition:
		return &Element{Attributes{Tag: "div", Class: "footnote"}, []Node{element("sup", n.Label.Value(c.source))}}
	case *ast.List:
		return list(n)
	case *ast.ListItem:
		return listItem(n)
	case *ast.Emphasis:
		return element("em")
	case *ast.Strong:
		return element("strong")
	case *gfm.Strikethrough:
		return element("del")
	case *ast.Link:
		return c.link(n.Destination)
	case *ast.Image:
		a := c.link(n.Destination)
		if a != nil {
			a.Class = "image"
		}
		return a
	case *gfm.Table:
		return element("table")
	case *gfm.TableBody:
		return element("tbody")
	case *gfm.TableHeader, *gfm.TableRow:
		return element("tr")
	case *gfm.TableCell:
		return cell(n)
	}
	return nil
}

func paragraph(n *ast.Paragraph) *Element {
	if l, ok := n.Parent().Parent().(*ast.List); ok && l.IsTight {
		return nil
	}
	return element("p")
}

func list(n *ast.List) *Element {
	if !n.IsOrdered() {
		return element("ul")
	}
	ol := element("ol")
	if n.Start != 1 {
		ol.Start = json.Number(strconv.Itoa(n.Start))
	}
	return ol
}

func listItem(n *ast.ListItem) *Element {
	status, ok := extension.TaskStatusOf(n)
	if !ok {
		return element("li")
	}
	box := element("input")
	box.Checked = status != extension.TaskStatusActive
	return element("li", box)
}

func cell(n *gfm.TableCell) *Element {
	e := element("td")
	if _, ok := n.Parent().(*gfm.TableHeader); ok {
		e.Tag = "th"
	}
	if n.Alignment != gfm.AlignNone {
		e.Class = n.Alignment.String()
	}
	return e
}

// link returns an empty link, or nil for a target that is not safe to follow.
func (c converter) link(destination text.SingleLineValue) *Element {
	if c.inLink || *c.targets > maxTargets {
		return nil
	}
	target := destination.Value(c.source)
	*c.targets += len(target)
	u, err := url.Parse(target)
	if err != nil {
		return nil
	}
	// Without a host, a browser takes "http:/api" for a path on the gateway.
	if web := (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""; !web && u.Scheme != "mailto" {
		return nil
	}
	a := element("a")
	a.Href = u.Scheme + target[len(u.Scheme):]
	return a
}

// brokenLines returns a paragraph that keeps the text's line ends.
func brokenLines(text string) *Element {
	p := element("p")
	for line := range strings.Lines(strings.TrimRight(text, "\r\n")) {
		if len(p.Children) > 0 {
			p.Children = append(p.Children, element("br"))
		}
		p.Children = append(p.Children, strings.TrimRight(line, "\r\n"))
	}
	return p
}

// A reply may hold anything that an attachment talked the model into, and the
// parser's work on a few shapes of text grows with the square of their size.
// Each bound is far above what people ask for, and costs about half a second.
const (
	// MaxMarkdown is the size past which a text is shown by [Plain].
	MaxMarkdown = 1 << 20
	maxCells    = 100_000 // in tables, whose short rows are filled up
	maxBrackets = 100_000
	maxMarkers  = 30_000 // bytes of quote and list markers at the start of a line
	// maxTargets is the size of all links' targets, which references can repeat.
	maxTargets = 4 << 20
	// maxDepth is the nesting past which elements give way to their text.
	maxDepth = 40
)

// tooCostly reports whether a text is better shown as it is than parsed.
func tooCostly(text string) bool {
	if len(text) > MaxMarkdown || strings.Count(text, "[") > maxBrackets {
		return true
	}
	var columns, cells, nesting int64
	for line := range strings.Lines(text) {
		switch {
		case strings.TrimSpace(line) == "":
			columns = 0
		case strings.Trim(line, "|-:> \t\r\n") == "":
			columns = max(columns, int64(strings.Count(line, "|")))
		}
		markers := int64(len(line) - len(strings.TrimLeft(line, "> \t-*+0123456789.)")))
		cells, nesting = cells+columns, nesting+markers*markers
	}
	return cells > maxCells || nesting > maxMarkers*maxMarkers
}

// Plain shows a text as it is.
func Plain(text string) []Node {
	return []Node{element("pre", text)}
}
