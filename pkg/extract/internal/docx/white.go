package docx

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// A paint is what a style or a run says of its colours.
type paint struct {
	colour string // of the text, or "" to inherit
	// standsOut is set by shading, or by an effect that shows even white text.
	standsOut bool
}

// over returns p with what it leaves to its parent. Shading that is turned off again
// still counts, as it only makes more text be sent.
func (p paint) over(parent paint) paint {
	return paint{cmp.Or(p.colour, parent.colour), p.standsOut || parent.standsOut}
}

// read takes an element of a run's or a paragraph's properties.
func (p *paint) read(x *xmlscan.Scanner) {
	switch string(x.Name) {
	case "color":
		p.colour = x.Str("val")
	case "shd":
		isClear := x.Is("val", "clear") && (x.Is("fill", "auto") || x.Is("fill", "FFFFFF"))
		p.standsOut = p.standsOut || !isClear
	case "highlight", "outline", "shadow", "emboss", "imprint", "glow", "textOutline", "textFill", "props3d":
		p.standsOut = true
	}
}

// hides reports whether text surely can't be seen: it is white, and has only the white
// page behind it. Any other text is sent.
func (d *document) hides(p paint, text []byte) bool {
	if !strings.EqualFold(p.colour, "FFFFFF") || p.standsOut || d.defaultPaint.standsOut || !d.onPage || len(bytes.TrimSpace(text)) == 0 {
		return false
	}
	if d.hasBackdrop == nil {
		// A shape that floats may lie behind any text. Tracked changes have colours of their own.
		members := append([]string{d.Main()}, slices.Concat(d.Rels.ByKind["header"], d.Rels.ByKind["footer"])...)
		d.hasBackdrop = new(slices.ContainsFunc(members, func(member string) bool {
			return d.Mentions(member, "background", "anchor", "pict", "object", "txbxContent", "framePr", "ins", "moveTo")
		}))
	}
	return !*d.hasBackdrop
}
