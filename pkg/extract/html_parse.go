package extract

import (
	"bytes"
	"io"

	"golang.org/x/net/html"
)

// A page of HTML is held in memory as a tree.
const (
	maxHTML     = 16 << 20
	maxHTMLTags = 400_000
)

// inert starts the names that simplifyHTML gives to formatting elements.
const inert = "x-"

func parseHTML(page []byte, isXML bool) (*html.Node, error) {
	if len(page) > maxHTML || bytes.Count(page, []byte("<")) > maxHTMLTags {
		return nil, tooMuchHTML()
	}
	root, err := html.Parse(simplifyHTML(page, isXML))
	if err != nil {
		// Any bytes are HTML: only the parser's own bound on nesting can fail.
		return nil, tooDeep()
	}
	return root, nil
}

func tooMuchHTML() *Error {
	return pastLimit("It holds a page of HTML with more than %d MB or 400,000 tags", maxHTML>>20)
}

// simplifyHTML makes a page safe to parse. The parser copies each unclosed <b>
// or <font> into every later paragraph, so a small page could fill gigabytes;
// it leaves elements that it doesn't know alone. Elements whose content is not
// markup go too, since a tag could hide in them.
func simplifyHTML(page []byte, isXML bool) io.Reader {
	out := bytes.NewBuffer(make([]byte, 0, len(page)))
	z := html.NewTokenizer(bytes.NewReader(page))
	z.AllowCDATA(isXML)
	for dropText := false; ; {
		kind := z.Next()
		switch kind {
		case html.ErrorToken:
			return out
		case html.CommentToken, html.DoctypeToken:
			continue
		case html.TextToken:
			if !dropText {
				out.WriteString(html.EscapeString(string(z.Text())))
			}
			continue
		}
		tag := z.Raw()
		name, _ := z.TagName()
		closesItself := kind == html.SelfClosingTagToken && isXML
		prefix := ""
		switch dropText = false; string(name) {
		case "script", "style", "title", "iframe", "noembed", "noframes":
			if dropText = kind == html.StartTagToken; !dropText {
				z.NextIsNotRawText()
			}
			continue
		case "font", "big", "small", "u", "nobr", "noscript", "textarea", "xmp", "plaintext":
			z.NextIsNotRawText()
			continue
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
		if closesItself && string(name) != "br" {
			out.WriteString("</" + prefix + string(name) + ">")
		}
	}
}
