// Package word has what Word's formats share: fields, lists and built-in styles.
package word

import (
	"strconv"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/symbols"
)

// maxInstruction is as much of a field's instruction as a link needs.
const maxInstruction = 8 << 10

// Fields are those that are open, such as a link or a table of contents. A field's
// instruction is hidden, and its result is shown.
type Fields struct{ open []field }

type field struct {
	instruction []byte
	inResult    bool
	hidden      bool // it is inside another field's instruction
	link        string
	content     int // the document's, when the field began
}

func (f *Fields) last() *field {
	if len(f.open) == 0 {
		return &field{inResult: true}
	}
	return &f.open[len(f.open)-1]
}

// Begin opens a field.
func (f *Fields) Begin(b *doc.Builder) {
	if len(f.open) == doc.MaxDepth {
		b.Fail(doc.TooDeep())
		return
	}
	f.open = append(f.open, field{hidden: f.InInstruction(), link: f.Link(), content: b.Content()})
}

// Instruct adds to the instruction.
func (f *Fields) Instruct(text []byte) {
	if last := f.last(); !last.inResult {
		last.instruction = append(last.instruction, text[:min(len(text), maxInstruction-len(last.instruction))]...)
	}
}

// Separate ends the instruction, and starts the result.
func (f *Fields) Separate() {
	last := f.last()
	last.inResult = true
	if link := Link(string(last.instruction)); link != "" {
		last.link = link
	}
}

// End closes a field. Some kinds have no result, and it returns what they show.
func (f *Fields) End(b *doc.Builder) string {
	ended := *f.last()
	f.open = f.open[:max(0, len(f.open)-1)]
	if ended.hidden || ended.content != b.Content() {
		return ""
	}
	return shownBy(string(ended.instruction))
}

// InInstruction reports whether text is part of an instruction.
func (f *Fields) InInstruction() bool {
	n := len(f.open)
	return n > 0 && (f.open[n-1].hidden || !f.open[n-1].inResult)
}

// IsNested reports whether text is in a field that lies in another's instruction.
func (f *Fields) IsNested() bool { return len(f.open) > 0 && f.last().hidden }

// Link returns where text leads.
func (f *Fields) Link() string {
	if len(f.open) == 0 {
		return ""
	}
	return f.last().link
}

// Link returns the address in an instruction such as HYPERLINK "address".
func Link(instruction string) string {
	rest, ok := strings.CutPrefix(strings.TrimSpace(instruction), "HYPERLINK ")
	rest = strings.TrimSpace(rest)
	if !ok || strings.HasPrefix(rest, `\`) {
		return ""
	}
	link, switches := argument(rest)
	if _, place, ok := strings.Cut(switches, `\l `); ok {
		anchor, _ := argument(place)
		link += "#" + anchor
	}
	return strings.ReplaceAll(link, `\\`, `\`)
}

// argument cuts the first word, or the first words in quotes, off an instruction.
func argument(text string) (first, rest string) {
	text, end := strings.TrimSpace(text), " "
	if strings.HasPrefix(text, `"`) {
		text, end = text[1:], `"`
	}
	first, rest, _ = strings.Cut(text, end)
	return first, rest
}

func shownBy(instruction string) string {
	switch kind, rest := argument(instruction); strings.ToUpper(kind) {
	case "SYMBOL":
		number, switches := argument(rest)
		_, font, _ := strings.Cut(switches, `\f`)
		font, _ = argument(font)
		if code, err := strconv.ParseUint(number, 0, 16); err == nil {
			return symbols.Text(font, string(rune(code)))
		}
	case "MACROBUTTON", "GOTOBUTTON":
		_, label := argument(rest)
		return strings.TrimSpace(label)
	case "EQ":
		// Word sets a reading over a word as \o\ad(\s\up 9(reading),word).
		if _, over, ok := strings.Cut(rest, `\s\up`); ok && strings.Contains(rest, `\o`) {
			_, base, _ := strings.Cut(over, ")")
			return strings.Trim(base, ",;) ")
		}
		return strings.TrimSpace(rest)
	}
	return ""
}

// HeadingLevel goes by a built-in style's name, which is English in every language's
// files. It is 0 for any other style.
func HeadingLevel(styleName string) int {
	styleName = strings.ToLower(styleName)
	if styleName == "title" {
		return 1
	}
	if rest, ok := strings.CutPrefix(styleName, "heading"); ok {
		level, _ := strconv.Atoi(strings.TrimSpace(rest))
		return level
	}
	return 0
}
