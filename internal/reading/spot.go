package reading

import (
	"strings"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/pkg/extract"
)

// Spot is where a line stands, as its landmarks tell.
type Spot struct {
	Part      excerpt.Landmark // its page, slide or sheet, if the file has such
	Row, Line int64
}

// Advance moves the spot on to the next line, which has this number in the text
// that was received. It returns the landmarks that are still ahead.
func (s *Spot) Advance(line int64, ahead []excerpt.Landmark) []excerpt.Landmark {
	s.Line++
	if s.Row > 0 {
		s.Row++
	}
	for ; len(ahead) > 0 && ahead[0].Line <= line; ahead = ahead[1:] {
		switch l := ahead[0]; l.Unit {
		case excerpt.Page, excerpt.Slide, excerpt.Sheet:
			s.Part, s.Row = l, 0
		case excerpt.Row:
			s.Row = l.Number
		case excerpt.Line:
			s.Line = l.Number
		}
	}
	return ahead
}

// PicksMember reports whether an archive's place names a file in it, or a folder
// above that. inner is the place in the file, as in "main.go#100-200".
func PicksMember(place, path string) (inner string, picked bool) {
	if path == place {
		return "", true
	}
	paths, inner, _ := strings.Cut(place, "#")
	for name := path; name != ""; name = name[:max(0, strings.LastIndexByte(name, '/'))] {
		// A name may have a comma of its own, so the list is searched and not split.
		if list := "," + paths + ","; strings.Contains(list, ","+name+",") || strings.Contains(list, ","+name+"/,") || name == place {
			return inner, true
		}
	}
	return "", false
}

// Place is a place as after "#", for choosing among lines that are read already.
// An input's own Place holds first, so this one can only narrow it.
type Place struct{ picker *partPicker }

// ParsePlace reads a place. One that makes no sense has no lines.
func ParsePlace(place string) *Place { return &Place{newPartPicker(place)} }

// Has reports whether a line stands at the place.
func (p *Place) Has(s Spot) bool {
	switch s.Part.Unit {
	case 0:
		return p.picker.numbers.has(s.Line)
	case excerpt.Sheet:
		inSheet := p.picker.pick(extract.Place{Unit: extract.Sheets, Number: int(s.Part.Number), Title: s.Part.Title})
		return inSheet && (p.picker.rows == nil || p.picker.rows.has(s.Row))
	}
	return p.picker.numbers.has(s.Part.Number)
}

// EndsBefore reports whether a plain text has nothing at the place from a line on.
func (p *Place) EndsBefore(line int64) bool {
	numbers := p.picker.numbers
	return len(numbers) > 0 && numbers[len(numbers)-1].last < line
}
