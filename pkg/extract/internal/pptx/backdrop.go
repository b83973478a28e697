package pptx

import (
	"cmp"
	"slices"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/drawing"
	"conch.example/conch.git/pkg/extract/internal/slides"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// maxPainted bounds the shapes of one page whose places are kept.
const maxPainted = 1000

// A backdrop is what lies behind the text of a page.
type backdrop struct {
	hasBackground bool
	background    string // its colour, or "" if it is not a plain one
	// painted has the shapes so far that have a fill, a line or a picture. A zero box may
	// be anywhere.
	painted []slides.Box
	// themeNames is a master's: it leads from a name such as bg1 to the theme's lt1.
	themeNames  map[string]string
	themeValues map[string]string // once they are needed
	// mayChange is set once it is known whether effects or animations could show any text.
	mayChange *bool
}

func (b *backdrop) paint(box slides.Box) {
	if len(b.painted) == maxPainted {
		b.painted[0] = slides.Box{}
		return
	}
	b.painted = append(b.painted, box)
}

func (b *backdrop) readBackground(x *xmlscan.Scanner) {
	const solidInTheme = "1001"
	b.hasBackground = true
	for name := range x.Descendants() {
		if string(name) == "solidFill" || string(name) == "bgRef" && x.Is("idx", solidInTheme) {
			b.background = drawing.Colour(x)
		}
	}
}

// hides reports whether text in a box surely can't be seen: it has the colour of the
// slide's plain background, and nothing else lies behind it. Any other text is sent.
func (p *page) hides(box slides.Box, colour string) bool {
	shown, master := p, p
	for !shown.hasBackground && shown.parent != nil {
		shown = shown.parent
	}
	for master.parent != nil {
		master = master.parent
	}
	if shown.background == "" || master.valueOf(colour) != master.valueOf(shown.background) {
		return false
	}
	for from := p; from != nil; from = from.parent {
		if slices.ContainsFunc(from.painted, func(painted slides.Box) bool { return isNear(box, painted) }) {
			return false
		}
	}
	if p.mayChange == nil {
		p.mayChange = new(p.Mentions(p.member, "spTgt", "overrideClrMapping", "highlight", "outerShdw", "innerShdw", "prstShdw", "glow", "sp3d"))
	}
	p.hasUnseenText = p.hasUnseenText || !*p.mayChange
	return !*p.mayChange
}

// valueOf returns a colour of a master's slides as RRGGBB, if its theme knows it.
func (p *page) valueOf(colour string) string {
	if p.themeValues == nil {
		p.themeValues = map[string]string{}
		p.ParseIf(p.Rels.First("theme"), func(x *xmlscan.Scanner) {
			x.Each("clrScheme", func() {
				for name := range x.Children() {
					key := string(name)
					if p.themeValues[key] == "" && p.Keep(doc.EntryCost) {
						p.themeValues[key] = drawing.Colour(x)
					}
				}
			})
		})
	}
	return strings.ToUpper(cmp.Or(p.themeValues[cmp.Or(p.themeNames[colour], colour)], colour))
}

// isNear reports whether text could reach a shape, if it ran well over the edges of its box.
func isNear(text, shape slides.Box) bool {
	const inch = 914_400
	if text == (slides.Box{}) || shape == (slides.Box{}) {
		return true
	}
	across, down := text.Width+inch, text.Height+inch
	return shape.Left < text.Left+text.Width+across && shape.Left+shape.Width > text.Left-across &&
		shape.Top < text.Top+text.Height+down && shape.Top+shape.Height > text.Top-down
}
