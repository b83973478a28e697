package prompt

import (
	"fmt"
	"slices"
	"strings"

	"conch.example/conch.git/internal/ocr"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/picture"
)

// renderPictures gives a part its pictures, and tells of those that don't go.
func (m *message) renderPictures(p *Part, e *entry) {
	p.Pictures = slices.Clip(e.pictures[:e.decision.Pictures])
	switch f := e.file; {
	case f.Picture && f.OCR:
		p.tell(Skipped, "Only the picture's text is included. It was read by OCR, and may hold mistakes.")
	case f.Picture && f.Member:
		m.renderAttachedPicture(p, e)
	case f.Picture:
		tellOfPicture(p, e)
	case f.OCR:
		p.tell(Skipped, "The text of "+pageList(f.Recognized)+" was read by OCR, and may hold mistakes.")
		fallthrough
	default:
		addScans(p, e)
	}
	m.suggestOCR(p, e.file)
	if !e.file.Picture {
		m.addFigures(p, e)
	}
	if len(p.Pictures) > 0 && p.Status == Noted {
		p.Status = AsPicture
	}
}

// renderAttachedPicture renders one that is attached to a mail or another
// document. Like any figure, it is no loss if it does not go.
func (m *message) renderAttachedPicture(p *Part, e *entry) {
	switch {
	case len(e.figures) > 0:
		p.Pictures = e.pictures
		tellOfPicture(p, e)
	case e.file.Problem != "":
	case !m.opt.Model.Images:
		p.tell(Skipped, "It is a picture, and this model gets text only.")
	case len(e.file.Figures) == 0:
		p.note("It is an icon, or a repeat of another picture, and is not included.")
	default:
		p.tell(Skipped, "It is a picture, and is not included.")
	}
}

// suggestOCR adds to the warning about a scan or a picture that tesseract would read.
func (m *message) suggestOCR(p *Part, f *reading.File) {
	unread := len(f.Scans) > 0 || f.Picture && !f.Member && f.Problem == ""
	if last := len(p.Warnings) - 1; last >= 0 && unread && !f.Found && m.ocrLanguage() != "" && !ocr.Installed() {
		p.Warnings[last].Text += " " + ocr.HowToInstall()
	}
}

func tellOfPicture(p *Part, e *entry) {
	p.tiles = len(e.pictures)
	if len(p.Pictures) > 0 {
		p.Type = p.Pictures[0].Type
	}
	if len(p.Pictures) > 0 && len(e.pictures) > 1 {
		p.note(fmt.Sprintf("It is attached beside this block as %d overlapping tiles, in reading order.", len(e.pictures)))
		if len(p.Pictures) < len(e.pictures) {
			p.note(fmt.Sprintf("Only the first %d of them are there.", len(p.Pictures)))
		}
	}
	if e.decision.Note != "" {
		p.tell(Unseen, e.decision.Note)
	}
}

// addScans tells of the pages without text, and adds those that go as figures.
func addScans(p *Part, e *entry) {
	var sent, unsent []*reading.Figure
	for i, page := range e.file.Scans {
		pictures := e.picturesOf(page)
		p.Pictures = append(p.Pictures, pictures...)
		if i < e.decision.Pictures || pictures != nil {
			sent = append(sent, page)
		} else {
			unsent = append(unsent, page)
		}
	}
	if sent != nil {
		p.note("Attached beside this block as pictures, for want of text: " + pageList(sent) + ".")
	}
	if unsent != nil {
		p.tell(Unread, "There is no text on "+pageList(unsent)+", and what is pictured there is not included.")
	}
}

// picturesOf returns a figure's prepared copies, or nil if it is not sent.
func (e *entry) picturesOf(want *reading.Figure) []picture.Picture {
	for _, f := range e.figures {
		if f.Figure == want {
			return f.pictures
		}
	}
	return nil
}

func (m *message) addFigures(p *Part, e *entry) {
	var places []string
	unsent := 0
	for _, want := range e.file.Figures {
		pictures := e.picturesOf(want)
		if pictures == nil {
			unsent++
			continue
		}
		if e.file.Archive {
			member := p.Files[want.Member]
			member.Status, member.Reason, member.Pictures = AsPicture, "", pictures
			member.Type = member.Pictures[0].Type
			continue
		}
		place := want.String()
		if n := len(pictures); n > 1 {
			place += fmt.Sprintf(", as %d tiles", n)
		}
		p.Pictures, places = append(p.Pictures, pictures...), append(places, place)
	}
	if places != nil {
		p.note("Pictures from it are attached beside this block, in this order: " + strings.Join(places, "; ") + ".")
	}
	if unsent > 0 && !m.alwaysChooses() {
		sentence := "Not included: " + plural(int64(unsent), "picture") + " in it."
		if e.file.Pages > 0 {
			sentence = "Of the figures on " + plural(int64(unsent), "page") + ", only the text is included."
		}
		p.tell(Skipped, sentence)
	}
}

// pageList names pages, with ranges, in bounded room.
func pageList(pages []*reading.Figure) string {
	const most = 20
	var ranges []string
	for i := 0; i < len(pages); i++ {
		if len(ranges) == most {
			ranges = append(ranges, fmt.Sprintf("and %d more", len(pages)-i))
			break
		}
		first := i
		for i+1 < len(pages) && pages[i+1].Page == pages[i].Page+1 {
			i++
		}
		name := fmt.Sprint(pages[first].Page)
		if i > first {
			name += fmt.Sprintf("-%d", pages[i].Page)
		}
		ranges = append(ranges, name)
	}
	if len(pages) == 1 {
		return "page " + ranges[0]
	}
	return "pages " + strings.Join(ranges, ", ")
}
