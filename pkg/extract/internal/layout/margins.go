package layout

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A marginLine is where a running header or footer was last seen.
type marginLine struct {
	page int
	base float32
}

// takeMargins sets apart the lines at the top and at the bottom of a page, and
// drops those that the pages before it had too.
func (d *Document) takeMargins(p *page, lines []*line) (header, body, footer []*line) {
	const remembered = 4 // pages
	maps.DeleteFunc(d.margins, func(_ string, seen marginLine) bool { return p.number-seen.page > remembered })
	depth := 0.13 * p.box.height()
	top := d.marginLength(p, lines, func(l *line) bool { return l.Bottom < p.box.Top+depth })
	reversed := slices.Clone(lines[top:])
	slices.Reverse(reversed)
	// A printed web page has its number wherever its text ends.
	bottom := len(lines) - d.marginLength(p, reversed, func(l *line) bool {
		return l.Top > p.box.Bottom-depth || l == reversed[0] && len(l.words) == 1 && isCount(l.words[0].text)
	})
	fresh := func(lines []*line, isFooter bool) []*line {
		return slices.DeleteFunc(slices.Clone(lines), func(l *line) bool { return d.isRepeated(p, l, isFooter) })
	}
	// A new line may be a heading or a paragraph's line, and then goes with the body.
	const wordy = 10
	header, footer = fresh(lines[:top], false), fresh(lines[bottom:], true)
	above, below := len(header), 0
	for above > 0 && (len(header[above-1].phrases) == 1 || len(header[above-1].words) > 2*wordy) {
		above--
	}
	for below < len(footer) && len(footer[below].words) > wordy {
		below++
	}
	return header[:above], slices.Concat(header[above:], lines[top:bottom], footer[:below]), footer[below:]
}

// marginLength counts the lines, from the page's edge inwards, that stand apart from its body.
func (d *Document) marginLength(p *page, lines []*line, inMargin func(*line) bool) (n int) {
	const most, mostPhrases = 3, 3
	for i := 0; i < most && i+1 < len(lines); i++ {
		l, next := lines[i], lines[i+1]
		if l.words[0].table != nil || !inMargin(l) || l.size > 1.25*d.body.size {
			break
		}
		l.findPhrases(p.rules)
		next.findPhrases(p.rules)
		// A table's header or row is no running header, however often it comes.
		isRow := len(l.phrases) > 1 && len(next.phrases) > 1 && (l.alignsWith(next) || next.alignsWith(l)) && -l.sharedY(next.Box) < 2*l.size
		if len(l.phrases) > mostPhrases || isRow {
			break
		}
		_, isKnown := d.margins[l.String()]
		if gap := -l.sharedY(next.Box); gap > 0.9*l.size || isKnown && gap > 0.3*l.size {
			n = i + 1
		}
	}
	return n
}

func isCount(s string) bool { return s != "" && len(s) <= 4 && strings.Trim(s, "0123456789") == "" }

// isRepeated reports whether a recent page had the line, but for its page number.
func (d *Document) isRepeated(p *page, l *line, isFooter bool) (repeated bool) {
	texts := make([]string, len(l.words))
	for i, w := range l.words {
		texts[i] = w.text
	}
	keys := []string{l.String()}
	for i, text := range texts {
		digits, rest, _ := strings.Cut(strings.Trim(text, "-–"), "/")
		if !isCount(digits) || rest == "" && !l.isPageNumber(i, isFooter) {
			continue
		}
		number, _ := strconv.Atoi(digits)
		keys = append(keys, fmt.Sprint(texts[:i], number-p.number, rest, texts[i+1:]))
	}
	for _, key := range keys {
		seen, found := d.margins[key]
		repeated = repeated || found && seen.page != p.number && (abs(seen.base-l.base) < l.size || len(texts) == 1 && key != keys[0])
		d.margins[key] = marginLine{p.number, l.base}
	}
	return repeated
}

// isPageNumber reports whether word i stands as a page number does. "Invoice 12"
// also goes up by one from page to page, and must stay.
func (l *line) isPageNumber(i int, isFooter bool) bool {
	isSign := func(j int) bool {
		if j < 0 || j >= len(l.words) {
			return false
		}
		return slices.Contains([]string{"page", "seite", "página", "pagina", "p.", "of", "/", "|", "-", "–", "—", "•"}, strings.ToLower(l.words[j].text))
	}
	isAlone := slices.ContainsFunc(l.phrases, func(p phrase) bool { return len(p.words) == 1 && p.words[0] == l.words[i] })
	afterLabel := i > 0 && endsWithAny(l.words[i-1].text, ":#.") && !isSign(i-1)
	return !afterLabel && (isAlone || isSign(i-1) || isSign(i+1) || isFooter && i == 0)
}
