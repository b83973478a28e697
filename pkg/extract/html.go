package extract

import (
	"bytes"
	"context"
	"io"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// maxHTML bounds one page of HTML, which is held in memory as a tree.
const maxHTML = 16 << 20

// htmlToMarkdown converts a page in UTF-8. The result is valid UTF-8 that ends
// at a line end, or is empty.
func htmlToMarkdown(ctx context.Context, r io.Reader) ([]byte, error) {
	page, err := io.ReadAll(io.LimitReader(r, maxHTML+1))
	if err != nil {
		return nil, err
	}
	if len(page) > maxHTML {
		return nil, pastLimit("It holds a page of HTML larger than %d MB", maxHTML>>20)
	}
	root, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		return nil, err
	}
	for n := range root.Descendants() {
		for i, a := range n.Attr {
			if strings.HasPrefix(a.Val, "data:") {
				n.Attr[i].Val = ""
			}
		}
	}
	text, err := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
			table.WithHeaderPromotion(true),
		),
	)).ConvertNode(root, converter.WithContext(ctx))
	if text = bytes.TrimSpace(text); err != nil || len(text) == 0 {
		return nil, err
	}
	return append(bytes.ToValidUTF8(text, []byte("\uFFFD")), '\n'), nil
}
