package reading

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"path"

	"conch.example/conch.git/internal/oneline"
	"conch.example/conch.git/pkg/extract"
	"conch.example/conch.git/pkg/sniff"
)

// Figure is a picture inside a document or an archive, or a page as a picture.
type Figure struct {
	Page        int    // of a PDF, if it is one
	Name        string // of an archive's member, if it is one
	Member      int    // its index in the archive's Files, then
	Where       string // such as "slide 3", if the document has such places
	Line        int64  // of the text, where it stands
	Description string

	nth   int // among the document's pictures, or the archive's members
	facts pictureFacts
}

// String says where a document's figure stands, in words that a model can follow.
func (f *Figure) String() string {
	if f.Page > 0 {
		return fmt.Sprint("page ", f.Page)
	}
	place := fmt.Sprint("picture ", f.nth)
	if f.Where != "" {
		place += " on " + f.Where
	}
	place += fmt.Sprint(", line ", f.Line)
	if f.Description != "" {
		place += " (" + oneline.Short(f.Description, 40) + ")"
	}
	return place
}

// Fingerprint is the same for two figures that show the same. It is zero for a page.
func (f *Figure) Fingerprint() [32]byte { return f.facts.Sum }

// pictureFacts is what the start of a picture tells.
type pictureFacts struct {
	Sum  [32]byte
	Icon bool
}

const (
	// pictureHead is how much of a picture is looked at until it is known to be sent.
	pictureHead = 64 << 10
	// A picture is an icon, a bullet or a rule if it is no larger than iconSide
	// either way, or no thicker than ruleSide.
	iconSide, ruleSide = 96, 24
)

// examine looks at a picture's start. Two long pictures with the same start
// count as one only if they also have the same identity: a name or a size.
func examine(head []byte, identity string) pictureFacts {
	if len(head) < pictureHead {
		identity = ""
	}
	head = head[:min(len(head), pictureHead)]
	info, _ := sniff.Reader(bytes.NewReader(head), "", "")
	small := max(info.Width, info.Height) <= iconSide || min(info.Width, info.Height) <= ruleSide
	sum := sha256.New()
	sum.Write([]byte(identity))
	sum.Write(head)
	return pictureFacts{Sum: [32]byte(sum.Sum(nil)), Icon: info.Width > 0 && small}
}

// examine opens a picture part, unless it is a page, which would have to be drawn.
func (d *document) examine(p extract.Part) pictureFacts {
	if p.Kind != extract.Picture || p.Unit == extract.Pages || p.Open == nil {
		return pictureFacts{}
	}
	// A deck shows one logo on every slide. Its names, unlike a mail's, are unique.
	isShared := p.Unit == extract.Slides && p.Name != ""
	if facts, ok := d.examined[p.Name]; ok && isShared {
		return facts
	}
	r, err := p.Open()
	if err != nil {
		return pictureFacts{}
	}
	if d.examined == nil {
		d.examined, d.pictureHead = map[string]pictureFacts{}, make([]byte, pictureHead)
	}
	n, _ := io.ReadFull(r, d.pictureHead) // Damage shows if it comes to be sent.
	facts := examine(d.pictureHead[:n], cmp.Or(p.Name, fmt.Sprint(p.Line)))
	if isShared {
		d.examined[p.Name] = facts
	}
	return facts
}

func (d *document) figure(p extract.Part, facts pictureFacts) {
	figure := &Figure{Line: int64(p.Line) + d.shift, Description: d.masked(string(p.Text)), nth: d.pictures, facts: facts}
	switch p.Unit {
	case extract.Pages:
		figure.Page = p.Number
	case extract.Sheets:
		figure.Where = "sheet " + d.masked(p.Title)
	case extract.Slides:
		figure.Where = fmt.Sprint("slide ", p.Number)
	}
	if d.picker != nil && d.picker.unit == "" && !d.picker.numbers.has(figure.Line) {
		return
	}
	d.addFigure(figure)
}

// addOwnFigure lets a picture that is attached to a document compete with the
// figures of all documents, unless it is an icon.
func (f *File) addOwnFigure(head []byte) {
	if facts := examine(head, path.Base(f.Name)); !facts.Icon {
		f.Figures = []*Figure{{Name: f.Name, facts: facts}}
	}
}

func (d *document) addFigure(figure *Figure) {
	sum := figure.Fingerprint()
	if figure.facts.Icon || d.repeats[sum] {
		return
	}
	if d.repeats == nil {
		d.repeats = map[[32]byte]bool{}
	}
	d.repeats[sum] = sum != [32]byte{}
	d.file.Figures = append(d.file.Figures, figure)
}
