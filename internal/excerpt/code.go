package excerpt

import (
	"bytes"
	"path"
	"strings"

	"conch.example/conch.git/internal/filekind"
)

// code is source code in any language, or settings. Its passages are its declarations, each
// with the comments above it. A long one is cut at blank lines.
type code struct {
	basic
	text *Text
	// declared returns the name that a line declares, or nil.
	declared func(line []byte, indent int, following []byte) []byte
	joined   bool // the next passage goes on with the same declaration
	python   bool
	quoted   bool // inside one of Python's strings of several lines
}

// looksLikeCode reports whether a text starts with several declarations.
func looksLikeCode(head []byte) bool {
	const sample, enough = 16 << 10, 3
	declarations := 0
	for line := range bytes.Lines(head[:min(len(head), sample)]) {
		indent, words := indentOf(line)
		if bytes.HasPrefix(words, []byte("```")) {
			return false
		}
		if (bytes.HasSuffix(words, []byte("{")) || bytes.HasSuffix(words, []byte("):"))) && declared(words, indent, nil) != nil {
			declarations++
		}
	}
	return declarations >= enough
}

func newCode(t *Text) *code {
	return &code{text: t, declared: declared, python: strings.HasPrefix(path.Ext(t.source.Name), ".py") || !filekind.IsCode(t.source.Name)}
}

func (k *code) split(s *scanner) {
	for len(s.rest) > 4*passageSize || s.last && len(s.rest) > 0 {
		k.takeOne(s)
	}
}

// hasBlocks reports whether a file is settings whose keys stand in named blocks.
func hasBlocks(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml", ".toml", ".ini", ".cfg":
		return true
	}
	return false
}

// rank prefers, among equal matches, what is short, what is code and not comment,
// and the top of the file, where its imports are.
func (k *code) rank(p *passage, match float64) float64 {
	if p.offset == 0 && p.comments >= len(p.text)-2 && isLicence(p.text) {
		return match + filler
	}
	if match < 0.01 {
		return match + k.overviewValue(p)/4*(1+1/(1+float64(p.offset)/5000))/2
	}
	value := match + 0.4/(1+float64(p.chars)/1000) + 0.25*max(0, 1-float64(p.comments)/float64(len(p.text)))
	if p.section == nil && p.offset < 2*passageSize {
		value += 0.15
	}
	return value
}

// overviewValue says, up to 1, how well a passage introduces its file. The opening
// comment and the declaration that the file is named after rank first, then types,
// then anything with a comment.
func (k *code) overviewValue(p *passage) float64 {
	comment := min(1, float64(p.comments)/300)
	s := p.section
	switch {
	case s == nil && p.offset < 2*passageSize:
		return 0.15 + 0.85*comment
	case s == nil || s.line < p.line:
		return 0.1
	case strings.EqualFold(s.name, strings.ReplaceAll(stemOfName(k.text.source.Name), "_", "")) || s.name == "main":
		return 1
	}
	worth := 0.2 + 0.2*comment
	for word := range strings.FieldsSeq(s.label) {
		if word == "class" || word == "struct" || word == "interface" || word == "trait" {
			worth += 0.4 * min(1, float64(p.chars)/400)
			break
		}
	}
	if s.name[0] == '_' {
		return worth / 2
	}
	return worth
}

func (k *code) summary(share int64) string { return k.text.outlineSummary(share) }

// isLicence reports whether a comment is a notice of copyright.
func isLicence(comment []byte) bool {
	start := comment[:min(len(comment), 200)]
	return bytes.Contains(start, []byte("Copyright ")) || bytes.Contains(start, []byte("Licensed "))
}

// takeOne takes the lines up to the next declaration, or as many as make a passage.
func (k *code) takeOne(s *scanner) {
	tr := traits{joined: k.joined}
	n := 0
	lead := -1    // where the comments ahead of this line start
	blank := 0    // the end of the last blank line
	body := false // the passage has more than comments
	k.joined = true
	for line := s.line; n < len(s.rest); line++ {
		text := firstLine(s.rest[n:])
		if n+len(text) > 2*passageSize {
			switch {
			case n == 0:
				n = lineEnd(text, passageSize)
			case lead > 0:
				tr.comments -= n - lead
				n = lead
			}
			break
		}
		indent, words := indentOf(text)
		inString := k.quoted
		switch {
		case len(words) == 0:
			lead, blank = -1, n+len(text)
		case inString:
			tr.comments += len(text)
		case isLead(words):
			tr.comments += len(text)
			if lead < 0 {
				lead = n
			}
		default:
			name := k.declared(words, indent, s.rest[n+len(text):])
			leaves := s.section != nil && indent <= s.section.level && blank > 0 && (blank == n || blank == lead) && isNameByte(words[0])
			if body && (name != nil || leaves) {
				k.joined = name != nil && s.section != nil && indent > s.section.level && s.section.parent != nil
				if lead >= 0 {
					tr.comments -= n - lead
					n = lead
				}
				s.take(n, tr)
				return
			}
			if name != nil {
				s.enter(indent, line, string(name), string(bytes.TrimRight(words, "{}:( ")))
			} else if !body && isNameByte(words[0]) {
				s.leave(indent)
			}
			body, lead = true, -1
		}
		if k.python && bytes.Count(words, []byte(`"""`))%2 == 1 {
			k.quoted = !k.quoted
		}
		n += len(text)
		if blank == n && (n > passageSize || s.offset == 0 && !body && isLicence(s.rest[:n])) {
			break
		}
	}
	s.take(n, tr)
}

// indentOf returns how far a line is indented, and the line without spaces around it.
func indentOf(line []byte) (int, []byte) {
	indent := 0
	for i := 0; i < len(line) && (line[i] == ' ' || line[i] == '\t'); i++ {
		indent++
		if line[i] == '\t' {
			indent += 3
		}
	}
	return indent, bytes.TrimSpace(line)
}

// isLead reports whether a line is a comment or an annotation, which belongs to what follows.
func isLead(line []byte) bool {
	switch line[0] {
	case '#', '@', ';':
		return true
	case '/', '-':
		return len(line) > 1 && (line[1] == line[0] || line[1] == '*')
	case '*':
		return len(line) == 1 || line[1] == ' ' || line[1] == '/'
	case '[':
		return len(line) > 2 && classOf(rune(line[1])) == upper && line[len(line)-1] == ']'
	}
	return false
}
