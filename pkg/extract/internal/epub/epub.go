// Package epub reads books.
package epub

import (
	"cmp"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/bundle"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/web"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// Read reads a book.
func Read(b *doc.Builder, f doc.File) error { return bundle.Read(b, f, read) }

func read(b *bundle.Bundle) {
	var root string
	b.Parse("META-INF/container.xml", func(x *xmlscan.Scanner) {
		x.Each("rootfile", func() { root = cmp.Or(root, x.Str("full-path")) })
	})
	// Fonts are often scrambled in books that anyone may read.
	scrambled := map[string]bool{}
	b.ParseIf("META-INF/encryption.xml", func(x *xmlscan.Scanner) {
		x.Each("CipherReference", func() { scrambled[bundle.Key(x.Str("URI"))] = true })
	})
	chapters := readSpine(b, root)
	for _, chapter := range chapters {
		if scrambled[bundle.Key(chapter)] {
			b.Fail(&doc.Error{Reason: "It is locked against copying (DRM)."})
		}
	}
	missing := false
	for i := 0; i < len(chapters) && b.OK(); i++ {
		if b.Has(chapters[i]) {
			b.AddPage(chapters[i], true)
		} else {
			missing = true
		}
		b.Options.Progress(i+1, len(chapters))
	}
	if missing {
		b.Fail(&doc.Error{Reason: "Some of its chapters are missing."})
	}
}

// readSpine writes what a book says of itself, and returns its chapters in order.
func readSpine(b *bundle.Bundle, root string) (chapters []string) {
	pages, listed := map[string]string{}, map[string]bool{}
	b.Parse(root, func(x *xmlscan.Scanner) {
		// These are no text of the book's own: with nothing else, it holds none.
		fact := func(label, text string) { b.Labelled(label, doc.Label(doc.OneLine(text)).Paragraphs()) }
		for name := range x.Descendants() {
			switch string(name) {
			case "title":
				fact("Title", string(x.Text()))
			case "creator":
				fact("Author", string(x.Text()))
			case "description": // Shops write it in HTML.
				fact("Description", b.Capture(func() { web.Page{Source: x.Text()}.Add(b.Builder) }).OneLine())
			case "item":
				if kind := x.Str("media-type"); strings.Contains(kind, "xml") || strings.Contains(kind, "html") {
					// Some books list each anchor in a page as a chapter.
					page, _, _ := strings.Cut(bundle.Resolve(root, x.Str("href")), "#")
					pages[x.Str("id")] = page
				}
			case "itemref":
				if page := pages[x.Str("idref")]; page != "" && !listed[page] {
					listed[page] = true
					chapters = append(chapters, page)
				}
			}
		}
	})
	return chapters
}
