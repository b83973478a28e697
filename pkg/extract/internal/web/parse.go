package web

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html"

	"conch.example/conch.git/internal/charset"
	"conch.example/conch.git/pkg/extract/internal/doc"
)

// A page of HTML is held in memory as a tree.
const (
	maxSize = 16 << 20
	maxTags = 400_000
)

// inert starts the names that simplify gives to formatting elements.
const inert = "x-"

// headSize is how far into a page its declarations are looked for.
const headSize = 4 << 10

var (
	ownCharset    = lazily(`(?i)<(?:\?xml|meta)[^>]*(?:encoding|charset)\s*=\s*["']?([\w-]+)`)
	xhtmlPrefix   = lazily(`xmlns:([\w.-]+)\s*=\s*["']http://www\.w3\.org/1999/xhtml["']`)
	mayChangeText = lazily(`(?i)symbol|dings|display\s*:\s*none`)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Load reads a page into memory.
func Load(r io.Reader) ([]byte, error) {
	page, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if len(page) > maxSize {
		return nil, tooLarge()
	}
	return page, err
}

// decode gives a page in UTF-8, by the label that came with it or by its own.
func decode(b *doc.Builder, page []byte, label string) []byte {
	if charset.Stated(label) == "" && (!utf8.Valid(page) || bytes.IndexByte(page, '\x1b') >= 0) {
		// A label that can be read as ASCII is wrong if it says UTF-16.
		if m := ownCharset().FindSubmatch(page[:min(len(page), headSize)]); m != nil && !charset.IsWide(string(m[1])) {
			label = string(m[1])
		}
	}
	return b.Decode(page, label)
}

func (r *reader) parse(page []byte) (*html.Node, error) {
	endTags := bytes.Count(page, []byte("</"))
	startTags := bytes.Count(page, []byte("<")) - endTags
	if len(page) > maxSize || max(startTags, endTags) > maxTags {
		return nil, tooLarge()
	}
	if r.page.IsXML {
		page = withoutPrefix(page)
	}
	root, err := html.Parse(r.simplify(page))
	if err != nil {
		// Any bytes are HTML: only the parser's own bound on nesting can fail.
		return nil, doc.TooDeep()
	}
	return root, nil
}

// withoutPrefix turns tags such as <h:p> into <p>, where h stands for XHTML.
func withoutPrefix(page []byte) []byte {
	m := xhtmlPrefix().FindSubmatch(page[:min(len(page), headSize)])
	if m == nil {
		return page
	}
	page = bytes.ReplaceAll(page, []byte("<"+string(m[1])+":"), []byte("<"))
	return bytes.ReplaceAll(page, []byte("</"+string(m[1])+":"), []byte("</"))
}

func tooLarge() error {
	return doc.PastLimit("It holds a page of HTML with more than %d MB or 400,000 tags", maxSize>>20)
}

// simplify makes a page safe to parse. The parser copies each unclosed <b>
// or <font> into every later paragraph, so a small page could fill gigabytes;
// it leaves elements that it doesn't know alone. Elements whose content is not
// markup go too, since a tag could hide in them.
func (r *reader) simplify(page []byte) io.Reader {
	out := bytes.NewBuffer(make([]byte, 0, len(page)))
	z := html.NewTokenizer(bytes.NewReader(page))
	z.AllowCDATA(r.page.IsXML)
	for kind := z.Next(); kind != html.ErrorToken && r.Err() == nil; kind = z.Next() {
		switch kind {
		case html.TextToken:
			writeText(out, z)
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			r.writeTag(out, z, kind)
		}
	}
	return out
}

func writeText(out *bytes.Buffer, z *html.Tokenizer) {
	if raw := z.Raw(); bytes.IndexByte(raw, '<') < 0 && bytes.IndexByte(raw, '&') < 0 {
		out.Write(raw)
	} else {
		out.WriteString(html.EscapeString(string(z.Text())))
	}
}

func (r *reader) writeTag(out *bytes.Buffer, z *html.Tokenizer, kind html.TokenType) {
	tag := z.Raw()
	name, _ := z.TagName()
	prefix := ""
	switch string(name) {
	case "script", "style", "title", "iframe", "noembed", "noframes":
		if kind != html.StartTagToken {
			z.NextIsNotRawText()
			return
		}
		isStyle, media := string(name) == "style", attributes(z)["media"]
		// What follows is the element's content, or its end.
		if z.Next() == html.TextToken && isStyle {
			r.styles.add(z.Text(), media)
		}
		return
	case "link":
		if a := attributes(z); strings.EqualFold(a["rel"], "stylesheet") {
			r.styles.add(r.linkedSheet(a["href"]), a["media"])
		}
		return
	case "noscript", "textarea", "xmp", "plaintext":
		z.NextIsNotRawText()
		return
	case "big", "small", "u", "nobr", "font":
		// Old pages leave thousands of these open, so they stay only where they may
		// hide their text or turn it into symbols.
		if kind == html.StartTagToken && !mayChangeText().Match(tag) {
			return
		}
		prefix = inert
	case "b", "strong", "i", "em", "s", "strike", "code", "tt":
		prefix = inert
	}
	opening := len("<")
	if kind == html.EndTagToken {
		opening = len("</")
	}
	out.Write(tag[:opening])
	out.WriteString(prefix)
	out.Write(tag[opening:])
	if kind == html.SelfClosingTagToken && r.page.IsXML && string(name) != "br" {
		out.WriteString("</" + prefix + string(name) + ">")
	}
}

// attributes returns those of the tag whose name was just read.
func attributes(z *html.Tokenizer) map[string]string {
	all := map[string]string{}
	for key, value, _ := z.TagAttr(); key != nil; key, value, _ = z.TagAttr() {
		all[string(key)] = string(value)
	}
	return all
}
