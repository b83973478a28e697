package xlsx

import (
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/drawing"
	"conch.example/conch.git/pkg/extract/internal/sheet"
	"conch.example/conch.git/pkg/extract/internal/symbols"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// AddThreads adds a sheet's threaded comments, and returns the cells that have one.
// Each is also stored as a plain comment, with an apology to old programs.
func AddThreads(r drawing.Reader, s *sheet.Sheet, people map[string]string) map[string]bool {
	threaded := map[string]bool{}
	r.ParseIf(r.Rels.First("threadedComment"), func(x *xmlscan.Scanner) {
		x.Each("threadedComment", func() {
			cell, author := x.Str("ref"), people[x.Str("personId")]
			threaded[cell] = true
			x.Each("text", func() { s.Comment(cell, author, string(x.Text())) })
		})
	})
	return threaded
}

// AddDrawing adds a sheet's text boxes, pictures, charts and diagrams. marks has the
// box or tick of each shape that is a check box, by its id.
func AddDrawing(ofSheet drawing.Reader, s *sheet.Sheet, marks map[string]string) {
	member := ofSheet.Rels.First("drawing")
	ofSheet.ParseIf(member, func(x *xmlscan.Scanner) {
		r := drawing.In(ofSheet.Bundle, member)
		mark := ""
		for name := range x.Descendants() {
			switch string(name) {
			case "cNvPr":
				shape := x.Depth - 2
				mark = marks[x.Str("id")]
				if isHidden(x) {
					r.Unshown()
					x.Leave(shape)
				}
			case "txBody":
				s.TextBox(mark + " " + r.PlainText(x))
			case "pic":
				var p doc.Picture
				hidden := false
				for range x.Descendants() {
					hidden = hidden || x.Flag("hidden", false)
					r.PictureElement(x, &p)
				}
				if hidden {
					r.Unshown()
				} else {
					s.Remark(p.Text())
				}
			case "chart":
				r.ParseIf(r.Target(x), func(x *xmlscan.Scanner) { s.Remark(r.Chart(x, false).Caption()) })
			case "relIds":
				s.TextBox(r.Capture(func() { r.Graphic(x) }).OneLine())
			case "Fallback":
				x.Skip()
			}
			r.Release(doc.MaxHeld)
		}
	})
}

// checkMark returns what a form's control shows, if it is a check box or a radio button.
func checkMark(r drawing.Reader, member string) (mark string) {
	r.ParseIf(member, func(x *xmlscan.Scanner) {
		if x.Is("objectType", "CheckBox") || x.Is("objectType", "Radio") {
			mark = symbols.CheckBox(x.Is("checked", "Checked"))
		}
	})
	return mark
}

// isHidden reads a shape's properties. A button or a check box is marked as hidden
// only so that old programs don't draw it twice.
func isHidden(x *xmlscan.Scanner) bool {
	hidden := x.Flag("hidden", false)
	x.Each("compatExt", func() { hidden = false })
	return hidden
}
