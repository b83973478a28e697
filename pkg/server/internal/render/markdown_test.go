package render

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/chroma/v3"
)

// A busy machine must not change the colours.
func init() { replyPatience, filePatience = time.Hour, time.Hour }

// outline writes nodes as <tag attributes:children>, with text as it is.
func outline(nodes []Node) string {
	var b strings.Builder
	for _, n := range nodes {
		e, ok := n.(*Element)
		if !ok {
			b.WriteString(n.(string))
			continue
		}
		b.WriteString("<" + e.Tag)
		for _, value := range []string{e.Class, e.Href, e.Language, string(e.Start), e.Attachment, e.File, e.Place, map[bool]string{true: "checked"}[e.Checked]} {
			if value != "" {
				b.WriteString(" " + value)
			}
		}
		b.WriteString(":" + outline(e.Children) + ">")
	}
	return b.String()
}

var markdownCases = []struct{ text, want string }{
	{"## A *b* **c** ~~d~~ `e`", "<h2:A <em:b> <strong:c> <del:d> <code:e>>"},
	{"a &amp; b \\* c\nd", "<p:a & b * c<br:>d>"},
	{"> a\n\n---", "<blockquote:<p:a>><hr:>"},
	{"0. a\n1. b", "<ol 0:<li:a><li:b>>"},
	{"1. a\n\n2. b", "<ol:<li:<p:a>><li:<p:b>>>"},
	{"- [x] a\n- [ ] b", "<ul:<li:<input checked:>a><li:<input:>b>>"},
	{"|a|b|\n|-|-:|\n|1|2|", "<table:<thead:<tr:<th:a><th right:b>>><tbody:<tr:<td:1><td right:2>>>>"},
	{"```go\nreturn \"<b>\" // x\n```", `<pre go:<span keyword:return> <span string:"<b>"> <span comment:// x>>`},
	{"```nonsense\na\n\nb\n```", "<pre nonsense:a\n\nb>"},
	{"[a](HTTPS://example.com/?a=1&amp;b) <me@example.com> www.example.com", "<p:<a https://example.com/?a=1&b:a> <a mailto:me@example.com:me@example.com> <a http://www.example.com:www.example.com>>"},
	{"[a][r]\n\n[r]: http://example.com", "<p:<a http://example.com:a>>"},

	// A formula keeps every character.
	{`a $$x_i\,dx$$ $\{a*b\}_1$, \( a_1 \\ b_2 \) \[\sum\_i\] *b*`, `<p:a $$x_i\,dx$$ $\{a*b\}_1$, \( a_1 \\ b_2 \) \[\sum\_i\] <em:b>>`},
	{"2*3*4, a*b*c and x**2 + y**2", "<p:2*3*4, a*b*c and x**2 + y**2>"},
	{"a\n$$\nx \\\\\n- y\n=\n$$\n*b*", "<p:a><pre:$$\nx \\\\\n- y\n=\n$$><p:<em:b>>"},
	{"- \\[\\begin{a}\n  \\, x\\]\n- b", "<ul:<li:<pre:\\[\\begin{a}\n\\, x\\]>><li:b>>"},
	{"$$\nnever closed\n\n*a*", "<pre:$$\nnever closed><p:<em:a>>"},
	// Prices, variables, escapes and emphasis are no formulas.
	{"**$5**-**$6**, $7 *or* $8, $A*$B `$x` \\[1\\] \\$a\\_b\\$", "<p:<strong:$5>-<strong:$6>, $7 <em:or> $8, $A*$B <code:$x> [1] $a_b$>"},
	{"$$ is *the* id; **A**lpha 很*好*的 *a*, `$a\\,$`", "<p:$$ is <em:the> id; <strong:A>lpha 很<em:好>的 <em:a>, <code:$a\\,$>>"},

	// One tilde is a range, or "about".
	{"3~5 days, or 7~10; ~2 h to ~/a~b; ~~gone~~", "<p:3~5 days, or 7~10; ~2 h to ~/a~b; <del:gone>>"},
	// Emphasis needs no space beside it, and takes nothing that follows along.
	{"**注意：**这是 的**「a」**は **(예)**는 *好。*的 **Note:**this", "<p:<strong:注意：>这是 的<strong:「a」>は <strong:(예)>는 <em:好。>的 <strong:Note:>this>"},
	{"H**2**O and CO**2** are **b** c", "<p:H<strong:2>O and CO<strong:2> are <strong:b> c>"},
	{"**Step**2 *un*done **b** c", "<p:<strong:Step>2 <em:un>done <strong:b> c>"},
	{"2**3**2, x**2 and **b**, f(x)**2", "<p:2**3**2, x**2 and <strong:b>, f(x)**2>"},
	// A link to a file keeps its path.
	{"[the handler](src/a%20b.go#L3), [`a.go`](a.go), [top](#top)", "<p:the handler (<code:src/a b.go#L3>), <code:a.go>, top>"},
	{"|a|\n|-|\n|1<br>2<BR />`<br>`|", "<table:<thead:<tr:<th:a>>><tbody:<tr:<td:1<br:>2<br:><code:<br>>>>>>"},
	{"a[^1] [^a-z]\n\n[^1]: b *c*", "<p:a<sup:1> [^a-z]><div footnote:<sup:1><p:b <em:c>>>"},

	// HTML stays text.
	{"a <img src=x onerror=alert(1)> b", "<p:a <img src=x onerror=alert(1)> b>"},
	{"<script>\nalert(1)\n</script>", "<p:<script><br:>alert(1)<br:></script>>"},
	// Other links lose their target.
	{"[a](javascript:alert(1)) [b](JaVa&#115;cript:x) [c](data:text/html,x) [d](/api/info) [e](//example.com) [f](http:/api) <file:///x>", "<p:a b c d (<code:/api/info>) e f file:///x>"},
	// An image is a link, but never one inside another.
	{"![a](http://example.com/a.png) ![](http://example.com/b.png) ![c](c.png)", "<p:<a image http://example.com/a.png:a> <a image http://example.com/b.png:http://example.com/b.png> c (<code:c.png>)>"},
	{"[![a](http://example.com/a.png)](http://example.com)", "<p:<a http://example.com:a>>"},
}

func TestMarkdown(t *testing.T) {
	for _, c := range markdownCases {
		if got := outline(Markdown(c.text)); got != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestNamedFootnote(t *testing.T) {
	if got := outline(Markdown("a[^why]\n\n[^why]: b")); got != "<p:a<sup:why>><div footnote:<sup:why><p:b>>" {
		t.Error(got)
	}
}

func TestLinkPlaces(t *testing.T) {
	known := map[string]Target{"Annual report.pdf": {Attachment: "r"}, "main.go": {Attachment: "z", File: "src/main.go"}, "orders.xlsx": {Attachment: "o", Sheets: true}}
	for text, want := range map[string]string{
		"See Annual report.pdf#48, and main.go:120.":   "See <button r 48:Annual report.pdf#48>, and <button z src/main.go 120:main.go:120>.",
		"见main.go#L3-L9 (**./main.go:4–6**)":           "见<button z src/main.go 3-L9:main.go#L3-L9> (<strong:<button z src/main.go 4-6:./main.go:4–6>>)",
		"[here](Annual%20report.pdf#page=7)":           "here (<code:<button r 7:Annual report.pdf#page=7>>)",
		"orders.xlsx#Q1:5-9. `orders.xlsx#North east`": "<button o Q1:5-9:orders.xlsx#Q1:5-9>. <code:<button o North east:orders.xlsx#North east>>",
		"domain.go:1 lib/main.go:2 main.go: 3 a.b:80":  "domain.go:1 lib/main.go:2 main.go: 3 a.b:80",
		"[main.go:1](https://example.com)":             "<a https://example.com:main.go:1>",
	} {
		nodes := LinkPlaces(Markdown(text), func(name string) (Target, bool) {
			target, ok := known[name]
			return target, ok
		})
		if got := outline(nodes); got != "<p:"+want+">" {
			t.Errorf("%q:\n got %s\nwant <p:%s>", text, got, want)
		}
	}
}

func checkTree(t *testing.T, nodes []Node, depth int) {
	const tags = "p h1 h2 h3 h4 h5 h6 blockquote ul ol li pre code span em strong del a br hr table thead tbody tr th td input sup div"
	for _, n := range nodes {
		e, ok := n.(*Element)
		if !ok {
			continue
		}
		u, err := url.Parse(e.Href)
		safe := err == nil && slices.Contains([]string{"http", "https", "mailto"}, u.Scheme) && strings.HasPrefix(e.Href, u.Scheme+":")
		if !slices.Contains(strings.Fields(tags), e.Tag) || safe != (e.Tag == "a") || depth > maxDepth+3 {
			t.Fatalf("%+v at depth %d", e.Attributes, depth)
		}
		checkTree(t, e.Children, depth+1)
	}
}

func FuzzMarkdown(f *testing.F) {
	for _, c := range markdownCases {
		f.Add(c.text)
	}
	f.Add(strings.Repeat("> - ", 500) + "a")
	f.Fuzz(func(t *testing.T, text string) {
		nodes := Markdown(text)
		if _, err := json.Marshal(nodes); err != nil {
			t.Fatal(err)
		}
		checkTree(t, nodes, 1)
		shown, _ := replay(text, func() int { return 1 + len(text)/8 }, nil)
		checkTree(t, shown, 1)
	})
}

// replay streams a text, and applies each patch as a page does. It returns the
// tree, and the bytes that it took to send.
func replay(text string, pieceSize func() int, each func(s *Stream, upTo int, shown []Node)) (shown []Node, sent int) {
	var s Stream
	for at := 0; at < len(text); {
		end := min(len(text), at+pieceSize())
		s.Add(text[at:end])
		p := s.Patch()
		data, _ := json.Marshal(p)
		shown, sent, at = apply(shown, p.Path, p), sent+len(data), end
		if each != nil {
			each(&s, at, shown)
		}
	}
	return shown, sent
}

func apply(nodes []Node, path []int, p *Patch) []Node {
	if len(path) == 0 {
		return slices.Concat(nodes[:len(nodes):len(nodes)][:p.Keep], p.Nodes)
	}
	e := *nodes[path[0]].(*Element)
	e.Children = apply(e.Children, path[1:], p)
	nodes = slices.Clone(nodes)
	nodes[path[0]] = &e
	return nodes
}

func TestStreamAlwaysShowsTheReplySoFar(t *testing.T) {
	lines := []string{"", "", "", "text *with* `marks`", "# Head", "===", "---", "- item", "  - nested", "1. one", "22. two", "   more", "    indented",
		"> quote", "```go", "```", "x := 1 // c", "| a | b |", "|---|---|", "<div>", "<!-- c", "-->", "- [ ] task", "$$", `\[`, `a_1 \]`, "\ttab"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		text, end := "", []string{"\n", "\r\n"}[random.IntN(2)]
		for range 16 {
			text += lines[random.IntN(len(lines))] + end
		}
		replay(text, func() int { return 1 + random.IntN(12) }, func(_ *Stream, upTo int, shown []Node) {
			if got, want := outline(shown), outline(Markdown(text[:upTo])); got != want {
				t.Fatalf("%q:\n got %q\nwant %q", text[:upTo], got, want)
			}
		})
	}
}

func TestStreamSendsLittleMoreThanTheReply(t *testing.T) {
	for name, text := range map[string]string{
		"prose": strings.Repeat("Some *words* in a paragraph of their own.\n\n", 300),
		"list":  strings.Repeat("- an item with `code` in it\n", 300),
		"table": "|a|b|\n|-|-|\n" + strings.Repeat("| a cell | another cell |\n", 300),
		"code":  "```go\n" + strings.Repeat("x := f(1, \"a\") // a comment\n", 300),
	} {
		whole, _ := json.Marshal(Markdown(text))
		shown, sent := replay(text, func() int { return 40 }, func(s *Stream, _ int, _ []Node) {
			if name == "prose" && len(s.open) > 200 {
				t.Fatalf("%d bytes are parsed again for each piece", len(s.open))
			}
		})
		if sent > 4*len(whole) || outline(shown) != outline(Markdown(text)) {
			t.Errorf("%s: sent %d bytes for a tree of %d, or another tree", name, sent, len(whole))
		}
	}
}

func TestCostlyRepliesStayBounded(t *testing.T) {
	many := strings.Repeat
	for _, text := range []string{many("|a", 3000) + "\n" + many("|-", 3000) + "\n" + many("x\n", 3000), many(">", 50_000), many("[", 200_000), many("word ", 300_000)} {
		if got := outline(Markdown(text)); got != "<pre:"+text+">" {
			t.Errorf("%.20q… was parsed: %.40q…", text, got)
		}
	}
	if size := len(outline(Markdown("[a]: http://a/" + many("a", 25_000) + "\n\n" + many("[a] ", 6000)))); size > 2*maxTargets {
		t.Errorf("references gave %d bytes", size)
	}
	if got := outline(Markdown("|a|b|c|\n|-|-|-|\n" + many("|1|2|3|\n", 5000))); !strings.HasPrefix(got, "<table") {
		t.Errorf("a long table gave %.40q…", got)
	}
}

func TestHighlightingOutOfTimeKeepsTheCode(t *testing.T) {
	if got := outline(newHighlighter(-1).block("go", "return 1\n")); got != "return 1\n" {
		t.Errorf("got %q", got)
	}
}

func TestLabelsAreRememberedWithinBounds(t *testing.T) {
	labels.lexers = map[string]chroma.Lexer{}
	for i := range 255 {
		labels.lexers[fmt.Sprint(i)] = nil
	}
	if lexerOf("output") != nil || len(labels.lexers) != 256 || lexerOf("yml") == nil || len(labels.lexers) != 1 {
		t.Errorf("%d labels are kept", len(labels.lexers))
	}
}

func ExampleMarkdown() {
	tree, _ := json.Marshal(Markdown("*Don't* [click](javascript:evil)"))
	fmt.Println(string(tree))
	// Output: [{"tag":"p","children":[{"tag":"em","children":["Don't"]}," ","click"]}]
}

func TestLinesAreHighlightedFromTheTopOfTheirFile(t *testing.T) {
	const above, first, second, third = "a = \"\"\"\n", "return one\n", "\"\"\"\n", "return b\n"
	start := len(above)
	lines, _ := Lines("a.py", above+first+second+third, start, []int{start + len(first), start + len(first+second), start + len(first+second+third)})
	if got := outline(slices.Concat(lines...)); got != `<span string:return one><span string:"""><span keyword:return> b` {
		t.Error(got)
	}
}

func TestAStreamForgetsWhatIsTooCostlyToParse(t *testing.T) {
	text := "First.\n\nSecond.\n\n" + strings.Repeat("a long line ", MaxMarkdown/4)
	shown, sent := replay(text, func() int { return 300_000 }, func(s *Stream, _ int, _ []Node) {
		if len(s.open) > MaxMarkdown {
			t.Fatalf("it holds %d bytes", len(s.open))
		}
	})
	if strings.ReplaceAll(textOf(shown), "\n", "") != strings.ReplaceAll(text, "\n", "") || sent > 2*len(text) {
		t.Errorf("%d of %d bytes are shown, and %d were sent", len(textOf(shown)), len(text), sent)
	}
}
