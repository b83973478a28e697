package excerpt

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// signs are what a question names outright.
type signs struct {
	strings []found            // quoted text, and names of several words
	symbols map[string]float64 // each name, by how surely it is one from the code
	paths   []pathSign
	lines   []lineRange // of no file in particular
	pages   []lineRange // and slides
	// asksFigures says that it has a number in it, or asks for one.
	asksFigures bool
}

type found struct {
	text string
	at   int
}

// pathSign is a path or a module's dotted name, perhaps from a stack frame.
type pathSign struct {
	parts []string
	file  bool // parts ends with a file's name and its extension
	lines lineRange
}

var patterns = sync.OnceValue(func() (p struct{ name, quoted, path, page, line, figure *regexp.Regexp }) {
	const numbers = `(\d{1,9})(?:\s*(?:-|–|to|bis|à|and|und)\s*(\d{1,9}))?`
	p.name = regexp.MustCompile(`\w+`)
	p.quoted = regexp.MustCompile("`([^`\n]{3,120})`" + `|"([^"\n]{3,120})"|(?:^|\W)'([^'\n]{3,120})'|[“„«「『]([^\n“”»」』]{2,120})[“”»」』]`)
	p.path = regexp.MustCompile(`([\w@+-]+(?:[./\\]+[\w@+-]+|::\w+)+)(?:(?::|#L?|\(|"?,? line )(\d{1,9})(?:-L?(\d{1,9}))?)?`)
	p.page = regexp.MustCompile(`(?i)(?:\b(?:pages?|pp?\.|slides?|seiten?|folien?|p[aá]ginas?)|стр\.|страниц\pL*|\.(?:pdf|pptx?|odp)#)\s*` + numbers + `|(\d{1,9})()\s*(?:ページ|頁|页)`)
	p.line = regexp.MustCompile(`(?i)(?:^|[^,] )(?:lines?|zeilen?|lignes?|l[ií]neas?)\s+` + numbers + `|(\d{1,9})()\s*行`)
	p.figure = regexp.MustCompile(`(?i)\d|%|how (?:much|many)|wie ?viel|wie hoch|combien|cu[aá]nt[oa]|quant[oaie]\b|сколько|多少|いくら|いくつ`)
	return p
})

func findSigns(question string) signs {
	s := signs{symbols: map[string]float64{}}
	if question == "" {
		return s
	}
	re := patterns()
	s.asksFigures = re.figure.MatchString(question)
	for _, m := range re.name.FindAllStringIndex(question, -1) {
		name := question[m[0]:m[1]]
		words := 0
		eachWord([]byte(name), func(int, int) { words++ })
		if words > 1 {
			s.strings = append(s.strings, found{name, m[0]})
		}
		before, after := question[max(0, m[0]-1):m[0]], question[m[1]:min(len(question), m[1]+1)]
		sureness := 0.3
		if words > 1 || name[0] == '_' || before == "." || before == "`" || after == "(" || after == "`" {
			sureness = 1
		}
		s.symbols[name] = max(s.symbols[name], sureness)
	}
	for _, m := range re.quoted.FindAllStringSubmatchIndex(question, -1) {
		for i := 2; i < len(m); i += 2 {
			if m[i] >= 0 {
				s.strings = append(s.strings, found{strings.TrimSpace(question[m[i]:m[i+1]]), m[i]})
			}
		}
	}
	for _, m := range re.path.FindAllStringSubmatch(question, mostPaths) {
		s.addPath(m[1], rangeOf(m[2], m[3]))
	}
	for _, m := range re.page.FindAllStringSubmatch(question, mostPaths) {
		s.pages = append(s.pages, rangeOf(m[1]+m[3], m[2]))
	}
	s.pages = joinRanges(s.pages)
	for _, m := range re.line.FindAllStringSubmatch(question, mostPaths) {
		s.lines = append(s.lines, rangeOf(m[1]+m[3], m[2]))
	}
	return s
}

const mostPaths = 300

func rangeOf(first, last string) lineRange {
	from, _ := strconv.ParseInt(first, 10, 64)
	to, _ := strconv.ParseInt(cmp.Or(last, first), 10, 64)
	return lineRange{from, max(from, to)}
}

// addPath adds "a/b.go" as a path, and "a.b.c" both as a file's name and as a module's.
func (s *signs) addPath(text string, lines lineRange) {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == '/' || r == '\\' })
	s.paths = append(s.paths, pathSign{parts, path.Ext(text) != "", lines})
	if len(parts) == 1 {
		s.paths = append(s.paths, pathSign{parts: strings.FieldsFunc(text, func(r rune) bool { return r == '.' || r == ':' })})
	}
}

// shared returns how many of a file's last folders and its name the sign has in a row.
func (p pathSign) shared(name string) int {
	dir, base := path.Split(name)
	if !p.file {
		base = strings.TrimSuffix(base, path.Ext(base))
	}
	most := 0
	for end, part := range p.parts {
		if part != base || p.file && end < len(p.parts)-1 {
			continue
		}
		n := 1
		for rest := dir; n <= end && rest != "" && path.Base(rest) == p.parts[end-n]; n++ {
			rest, _ = path.Split(rest[:len(rest)-1])
		}
		most = max(most, n)
	}
	return most
}

// leastShared returns how many parts a file must share with the sign to be meant
// by it. One part of a dotted name may be any word.
func (p pathSign) leastShared() int {
	if p.file {
		return 1
	}
	return 2
}

// linesIn returns the lines of a file that the words name. Lines that are named
// without a file only count for a text that stands alone.
func (s *signs) linesIn(name string, alone bool) []lineRange {
	var lines []lineRange
	if alone {
		lines = append(lines, s.lines...)
	}
	for _, p := range s.paths {
		if p.lines.first > 0 && p.shared(name) >= min(2, len(p.parts), strings.Count(name, "/")+1) {
			lines = append(lines, p.lines)
		}
	}
	return lines
}
