package pdfium

import (
	"testing"
	"time"

	"conch.example/conch.git/pkg/extract/internal/layout"
)

func TestAllowance(t *testing.T) {
	const all = 50_000
	full := layout.Page{Glyphs: make([]layout.Glyph, 5000)}
	for name, c := range map[string]struct {
		page Page
		read int
	}{
		"ordinary pages":            {Page{Page: full, work: 5 * time.Millisecond}, all},
		"slow pages that are full":  {Page{Page: full, work: time.Second}, 301},
		"slow pages that are empty": {Page{work: time.Second}, 11},
		"pages that never end":      {Page{Err: TooSlow, work: WorkLimit}, 3},
		"pages that crash":          {Page{Err: TooLarge}, 23},
	} {
		a, read := allowanceFor(10_000), 0
		for ; read < all && !a.isUsedUp(); read++ {
			a.charge(&c.page)
		}
		if read != c.read {
			t.Errorf("%s: %d are read", name, read)
		}
	}
}
