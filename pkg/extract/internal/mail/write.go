// Package mail reads email: a message, a mailbox, or a web page saved as a message.
//
// It also writes the messages of other formats, so that they all look alike.
package mail

import (
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/markdown"
	"conch.example/conch.git/pkg/extract/internal/web"
)

// shownFields are the fields of a header that are shown, in this order.
var shownFields = [...]string{"From", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject"}

// AddHeader writes the fields that a person sees. values gives those of a name such
// as "Reply-To", in UTF-8.
func AddHeader(b *doc.Builder, values func(field string) []string) {
	var lines strings.Builder
	for _, field := range shownFields {
		var shown []string
		for _, value := range values(field) {
			// An encoded line break must not start a field of its own.
			if line := doc.OneLine(value); line != "" {
				shown = append(shown, line)
			}
		}
		if len(shown) > 0 {
			lines.WriteString(field + ": " + strings.Join(shown, ", ") + "\n")
		}
	}
	b.Verbatim(lines.String())
}

// PlainBody returns a body of plain text, with any kind of line ends.
func PlainBody(text string) doc.Blocks {
	body := doc.Plain(unixLines(text))
	if body.IsEmpty() {
		return nil
	}
	return doc.Blocks{{Kind: doc.Verbatim, Text: body}}
}

func unixLines(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
}

// HTMLBody returns a body in HTML. Past a limit it returns the start, and the error.
func HTMLBody(b *doc.Builder, page web.Page) (doc.Blocks, error) {
	page.IsMail = true
	return capturePage(b, page)
}

func capturePage(b *doc.Builder, page web.Page) (body doc.Blocks, err error) {
	err = b.Try(func() { body = b.Capture(func() { page.Add(b) }) })
	return body, err
}

// BestBody takes the plain form of a body, unless it is a stub such as "This message
// needs HTML". The pictures of the rich form are kept either way.
func BestBody(b *doc.Builder, plain, rich doc.Blocks) doc.Blocks {
	const stubSize = 300
	if len(plain) > 0 && len(rich) > 0 {
		b.Unshown() // The form that is left out may say more.
	}
	size := len(markdown.String(b.Limits, plain))
	if size == 0 || size < stubSize && len(markdown.String(b.Limits, rich)) > 3*size {
		return rich
	}
	rich.Runs(func(run *doc.Run, _ bool) {
		if p := run.Picture; p != nil && p.Open != nil {
			p.Unmarked = true
			plain = append(plain, doc.Block{Text: p.Text()})
		}
	})
	return plain
}
