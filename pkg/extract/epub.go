package extract

import (
	"strings"
)

func readEPUB(b *bundle) {
	var root string
	b.parse("META-INF/container.xml", func(x *xmlScanner) {
		x.each("rootfile", func() {
			if root == "" {
				root = x.str("full-path")
			}
		})
	})
	// Fonts are often scrambled in books that anyone may read.
	scrambled := map[string]bool{}
	b.parseIf("META-INF/encryption.xml", func(x *xmlScanner) {
		x.each("CipherReference", func() { scrambled[memberKey(b.keepString(x.attr("URI")))] = true })
	})
	chapters := readSpine(b, root)
	for _, chapter := range chapters {
		if scrambled[memberKey(chapter)] {
			b.fail(&Error{Reason: "It is locked against copying (DRM)."})
		}
	}
	missing := false
	for i := 0; i < len(chapters) && b.err == nil; i++ {
		if b.has(chapters[i]) {
			b.writePage(chapters[i], true)
		} else {
			missing = true
		}
		b.progress(i+1, len(chapters))
	}
	if missing {
		b.fail(&Error{Reason: "Some of its chapters are missing."})
	}
}

// readSpine writes a book's title and authors, and returns its chapters in order.
func readSpine(b *bundle, root string) (chapters []string) {
	pages, listed := map[string]string{}, map[string]bool{}
	b.parse(root, func(x *xmlScanner) {
		for name := range x.descendants() {
			switch string(name) {
			case "title":
				b.labelled("Title", oneLine(string(x.text())))
			case "creator":
				b.labelled("Author", oneLine(string(x.text())))
			case "item":
				if kind := x.str("media-type"); strings.Contains(kind, "xml") || strings.Contains(kind, "html") {
					// Some books list each anchor in a page as a chapter.
					page, _, _ := strings.Cut(resolve(root, x.str("href")), "#")
					b.keep(len(page))
					pages[b.keepString(x.attr("id"))] = page
				}
			case "itemref":
				if page := pages[x.str("idref")]; page != "" && !listed[page] && b.keep(entryCost) {
					listed[page] = true
					chapters = append(chapters, page)
				}
			}
		}
	})
	return chapters
}
