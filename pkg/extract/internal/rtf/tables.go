package rtf

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/lists"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/symbols"
	"conch.example/conch.git/pkg/extract/internal/word"
)

type font struct {
	name     string
	symbols  symbols.Font
	codePage raw.CodePage // or 0 for the document's
}

// readFonts reads the font table. A semicolon ends each font, with or without a group.
func (r *reader) readFonts() {
	var f font
	number := 0
	for depth := 1; r.b.Err() == nil && r.s.within(&depth); {
		switch s := r.s; {
		case s.is("*") && depth > 1:
			s.skipGroup()
			depth--
		case s.is("f") && r.b.Keep(doc.EntryCost):
			f, number = font{}, s.number
		case s.is("fcharset") && s.number == 0:
			f.codePage = raw.Western
		case s.is("fcharset"):
			f.codePage = raw.OfCharset(s.number)
		case s.is("cpg"):
			f.codePage = raw.CodePage(s.number)
		case s.kind == textToken && len(f.name) < maxToken:
			f.name += string(s.text[:min(len(s.text), maxToken)])
			name, _, _ := strings.Cut(f.name, ";")
			r.fonts[number] = font{name, symbols.Named(name), f.codePage}
		}
	}
}

type style struct {
	heading int
	// marks are those that say nothing where the whole style has them.
	marks doc.Marks
}

func (r *reader) readStyles() {
	var current style
	name, number := "", 0
	for depth := 1; r.b.Err() == nil && r.s.within(&depth); {
		switch s := r.s; {
		case s.is("*") && depth > 1, s.is("cs") && depth > 1:
			s.skipGroup()
			depth--
		case s.kind == openToken && depth == 2:
			current, name, number = style{}, "", 0
		case s.kind == closeToken && depth == 1 && r.b.Keep(doc.EntryCost):
			name, _, _ = strings.Cut(name, ";")
			current.heading = cmp.Or(word.HeadingLevel(strings.TrimSpace(name)), current.heading)
			r.styles[number] = current
		case s.is("s"):
			number = s.number
		case s.is("outlinelevel"):
			current.heading = outlineLevel(s.number)
		case s.is("b") && s.on():
			current.marks |= doc.Bold
		case s.is("i") && s.on():
			current.marks |= doc.Italic
		case s.kind == textToken && len(name) < maxToken:
			name += string(s.text)
		}
	}
}

func (r *reader) readLists() {
	definition, level := new(word.Definition), 0
	for depth := 1; r.b.Err() == nil && r.s.within(&depth); {
		switch s := r.s; {
		case s.is("list") && r.b.Keep(word.ListCost):
			definition, level = new(word.Definition), 0
		case s.is("listlevel") && depth > 1:
			definition.Style[lists.Clamp(level)] = r.readLevel()
			level++
			depth--
		case s.is("listid") && r.b.Keep(doc.EntryCost):
			r.definitions[s.number] = definition
		}
	}
}

func (r *reader) readLevel() lists.Level {
	format, start, indent, font, legal := 0, 1, 0, 0, false
	label := ""
	for depth := 1; r.b.Err() == nil && r.s.within(&depth); {
		switch s := r.s; {
		case s.is("levelnfc"), s.is("levelnfcn"):
			format = s.number
		case s.is("levelstartat"):
			start = s.number
		case s.is("levellegal"):
			legal = s.on()
		case s.is("li"):
			indent = s.number
		case s.is("f"):
			font = s.number
		case s.is("leveltext") && depth > 1:
			// The label comes after its length.
			label = strings.TrimSuffix(r.textOf(), ";")
			_, size := utf8.DecodeRuneInString(label)
			label = label[size:]
			r.b.Keep(len(label))
			depth--
		}
	}
	level := word.NewLevel(format, label, r.fonts[font].name)
	level.Start, level.Arabic, level.Indent = start, legal, indent
	return level
}

func (r *reader) readListInstances() {
	list, level, restarts := word.NewList(nil), -1, false
	for depth := 1; r.b.Err() == nil && r.s.within(&depth); {
		switch s := r.s; {
		case s.is("listoverride") && r.b.Keep(word.ListCost):
			list, level = word.NewList(nil), -1
		case s.is("listid"):
			list.Definition = r.definitions[s.number]
		case s.is("ls") && r.b.Keep(doc.EntryCost):
			r.lists[s.number] = list
		case s.is("lfolevel"):
			level, restarts = lists.Clamp(level+1), false
		case level < 0:
		case s.is("listoverridestartat"):
			restarts = true
		case s.is("levelstartat"):
			list.Restarts[level] = s.number
		case s.is("listlevel") && depth > 1:
			list.Overrides[level] = r.readLevel()
			if restarts {
				list.Restarts[level] = list.Overrides[level].Start
			}
			depth--
		}
	}
}

// readLabel reads the number or the bullet that is spelt out for programs without lists.
func (r *reader) readLabel() {
	label := doc.OneLine(r.textOf())
	isNumber := strings.ContainsFunc(label, unicode.IsDigit) || utf8.RuneCountInString(label) > 1 && strings.ContainsFunc(label, unicode.IsLetter)
	switch {
	case isNumber || label == "":
		r.flow.label = label
	case symbols.IsCheckMark(label):
		r.flow.label = doc.Bullet + " " + label
	default:
		r.flow.label = doc.Bullet
	}
}

// role counts the paragraph in its list, if it is in one.
func (r *reader) role() doc.Role {
	role := doc.Role{Marker: r.flow.label, Indent: r.indent}
	if list := r.lists[r.list]; r.list != 0 && list != nil && list.Definition != nil {
		role = list.Next(r.level)
	}
	role.Heading = cmp.Or(r.heading, r.styles[r.style].heading)
	return role
}

func (r *reader) field() {
	r.fields.Begin(r.b)
	r.group()
	shown := r.fields.End(r.b)
	if r.collected == nil {
		r.write([]byte(shown))
	}
}

// formField writes what a form's check box or drop-down list shows.
func (r *reader) formField() {
	const checkBox, dropDown, useDefault = 1, 2, 25
	kind, chosen, usual := 0, useDefault, 0
	var entries []string
	for depth := 1; r.b.Err() == nil && r.s.within(&depth); {
		switch s := r.s; {
		case s.is("fftype"):
			kind = s.number
		case s.is("ffres"):
			chosen = s.number
		case s.is("ffdefres"):
			usual = s.number
		case s.is("ffl") && depth > 1 && r.b.Hold(doc.EntryCost):
			entries = append(entries, r.textOf())
			depth--
		}
	}
	if chosen == useDefault {
		chosen = usual
	}
	switch {
	case r.isHidden():
	case kind == checkBox:
		r.flow.line.WriteString(symbols.CheckBox(chosen != 0), doc.Look{})
	case kind == dropDown && chosen >= 0 && chosen < len(entries):
		r.flow.line.WriteString(entries[chosen], doc.Look{})
	}
}
