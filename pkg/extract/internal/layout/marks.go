package layout

import (
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// struck is the style of text with a line through it, as in a contract's deletions.
const struck = Monospaced << 1

// markStruck finds the glyphs that a rule strikes out. Such a rule lies on
// letters for most of its length, as a table's or a chart's does not.
func markStruck(glyphs []Glyph, level []rule) {
	if len(level) == 0 {
		return
	}
	through := func(g *Glyph) (rule, bool) {
		if g.Direction != Right || g.Size == 0 {
			return rule{}, false
		}
		return crossing(level, g.Y-0.42*g.Size, g.Y-0.2*g.Size, g.middleX())
	}
	var inked map[rule]float32
	for i := range glyphs {
		if r, found := through(&glyphs[i]); found {
			if inked == nil {
				inked = map[rule]float32{}
			}
			inked[r] += glyphs[i].width()
		}
	}
	for i := 0; i < len(glyphs) && inked != nil; i++ {
		if r, found := through(&glyphs[i]); found && inked[r] > 0.75*(r.to-r.from) && inked[r] > 1.1*glyphs[i].Size {
			glyphs[i].Style |= struck
		}
	}
}

// markLinks gives each glyph in a link that link's number, from 1.
func markLinks(glyphs []Glyph, links []Link) {
	const most = 500
	for n, link := range links[:min(len(links), most)] {
		for i := range glyphs {
			if link.holds(glyphs[i].Box) {
				glyphs[i].link = uint16(n + 1)
			}
		}
	}
}

// A look is the style and the link of a word, from one of its bytes on.
type look struct {
	from  int
	style Style
	link  uint16
}

// marked gives text, which was made of these lines, with its bold, italics and links.
func (d *Document) marked(text string, lines []*line) doc.Text {
	// Lines were joined and signs rewritten, so a word may stand a little further on.
	const furthest = 12
	var runs doc.Text
	var open doc.Look
	start, next := 0, 0
	for _, l := range lines {
		for _, w := range wordsInReadingOrder(l.words) {
			stem := strings.TrimSuffix(w.text, "-")
			skipped := strings.Index(text[next:min(next+len(stem)+furthest, len(text))], stem)
			if skipped < 0 || w.raised || isLeader(w.text) {
				continue
			}
			for _, part := range w.looks {
				at := next + skipped + part.from
				if now := d.lookOf(part); now != open && part.from < len(stem) {
					runs = appendRun(runs, text[start:at], open)
					start, open = at, now
				}
			}
			next += skipped + len(stem)
		}
	}
	return appendRun(runs, text[start:], open)
}

// lookOf leaves out a style that the document's ordinary text has.
func (d *Document) lookOf(part look) (l doc.Look) {
	if part.style&Bold != 0 && !d.body.isMostly(d.body.bold) {
		l.Marks |= doc.Bold
	}
	if part.style&Italic != 0 && !d.body.isMostly(d.body.italic) {
		l.Marks |= doc.Italic
	}
	if part.link > 0 {
		l.Link = d.page.links[part.link-1].Address
	}
	return l
}

func appendRun(runs doc.Text, text string, l doc.Look) doc.Text {
	// A single letter is a variable or an initial, and no emphasis.
	if l.Marks != 0 && count([]rune(text), isLetterOrDigit) < 2 {
		l.Marks = 0
	}
	// An address that is written out needs no link, but loses its line breaks.
	if l.Link != "" && isAddress(text, l.Link) {
		shown := doc.TrimEnd(text)
		text, l.Link = strings.Join(strings.Fields(shown), "")+text[len(shown):], ""
	}
	if text == "" {
		return runs
	}
	return append(runs, doc.Run{Text: text, Look: l})
}

func isAddress(text, address string) bool {
	shown := strings.TrimSuffix(strings.Join(strings.Fields(text), ""), "/")
	scheme, found := strings.CutSuffix(strings.TrimSuffix(address, "/"), shown)
	return found && (scheme == "" || endsWithAny(scheme, ":") || strings.HasSuffix(scheme, "://"))
}
