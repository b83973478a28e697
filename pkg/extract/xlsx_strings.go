package extract

import (
	"bytes"
	"errors"
	"strconv"
)

// sharedStrings reads a workbook's table of text only as far as cells ask for
// it, so that stopping early in a large sheet skips most of it.
type sharedStrings struct {
	*bundle
	member      string
	x           *xmlScanner
	pages       []stringPage
	count, size int
}

const stringsPerPage = 512

// A stringPage holds strings end to end, at four bytes each over their text.
type stringPage struct {
	text []byte
	ends [stringsPerPage + 1]uint32
}

func (s *sharedStrings) at(index []byte) []byte {
	if len(index) == 0 {
		return nil
	}
	i, err := strconv.Atoi(string(bytes.TrimSpace(index)))
	if s.x == nil {
		s.x = s.scan(s.member)
	}
	for i >= s.count && s.x.within(1) {
		if s.x.token == xmlStart && string(s.x.name) == "si" {
			s.readOne()
		}
	}
	if err != nil || i < 0 || i >= s.count {
		s.fail(errors.New("a cell points to no shared string"))
		return nil
	}
	page, n := &s.pages[i/stringsPerPage], i%stringsPerPage
	return page.text[page.ends[n]:page.ends[n+1]]
}

func (s *sharedStrings) readOne() {
	n := s.count % stringsPerPage
	if n == 0 {
		s.pages = append(s.pages, stringPage{})
	}
	page := &s.pages[len(s.pages)-1]
	before := cap(page.text)
	page.text = appendRichText(page.text, s.x)
	page.ends[n+1] = uint32(len(page.text))
	cost := cap(page.text) - before + 8
	s.count, s.size = s.count+1, s.size+cost
	s.keep(cost)
}

// appendRichText reads text that may come in runs, without its phonetic guide.
func appendRichText(text []byte, x *xmlScanner) []byte {
	start := len(text)
	for depth := x.depth; x.within(depth); {
		if x.token != xmlStart {
			continue
		}
		switch string(x.name) {
		case "t":
			if text = append(text, unescapeCell(x.text())...); len(text)-start > maxHeld {
				x.sink.hold(len(text))
			}
		case "rPh":
			x.skip()
		}
	}
	return text
}

// unescapeCell decodes the likes of _x000D_, and drops that carriage return.
func unescapeCell(text []byte) []byte {
	const size = len("_x0000_")
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for len(text) > 0 {
		if len(text) >= size && text[0] == '_' && text[1] == 'x' && text[size-1] == '_' {
			if c, err := strconv.ParseUint(string(text[2:size-1]), 16, 16); err == nil {
				if text = text[size:]; c != '\r' {
					plain = append(plain, string(rune(c))...)
				}
				continue
			}
		}
		plain, text = append(plain, text[0]), text[1:]
	}
	return plain
}
