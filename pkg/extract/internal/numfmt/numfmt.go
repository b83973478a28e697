// Package numfmt shows a spreadsheet's values as their format codes ask.
package numfmt

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"conch.example/conch.git/internal/typed"
)

// A Format is a parsed format code of a spreadsheet, such as
// "#,##0.00;(#,##0.00)". A nil one is General.
type Format struct {
	sections []section // for numbers
	forText  []token
	tokens   int // in its longest section
}

type section struct {
	tokens   []token
	operator string // of its condition, if it has one
	operand  float64

	isDate, hasDay, twelveHours, foreign, hasEra bool
	decimals, scale                              int // scale is a power of ten
	grouped                                      bool
}

// A token's kind is literal, or one of:
//
//	0 # ?      a digit
//	. , % / @  themselves
//	E          an exponent, with its sign in text
//	G          General
//	y m d h s  a part of a date, of this width; n is minutes, f a second's fraction
//	H N S      elapsed time
//	A          AM/PM
type token struct {
	kind  byte
	width int
	text  string
}

const literal = 0

// maxCode bounds the bytes of a code, which Excel keeps to 255 characters.
const maxCode = 400

func (t token) isDigit() bool { return t.kind == '0' || t.kind == '#' || t.kind == '?' }

// Parse reads a format code. Any text is one.
func Parse(code string) *Format {
	if code == "" || len(code) > maxCode {
		code = "General"
	}
	f := new(Format)
	for more := true; more; {
		var s section
		for code != "" && code[0] != ';' {
			code = code[s.scan(code):]
		}
		code, more = strings.CutPrefix(code, ";")
		f.tokens = max(f.tokens, len(s.tokens))
		if s.index('@') >= 0 {
			f.forText = s.tokens
		} else if len(f.sections) < 3 {
			s.resolve()
			f.sections = append(f.sections, s)
		}
	}
	if len(f.sections) == 0 {
		f.sections = []section{{tokens: []token{{kind: 'G'}}}}
	}
	return f
}

func (s *section) index(kind byte) int {
	return slices.IndexFunc(s.tokens, func(t token) bool { return t.kind == kind })
}

// scan takes one token and returns its length.
func (s *section) scan(code string) int {
	add := func(kind byte, text string) { s.tokens = append(s.tokens, token{kind, len(text), text}) }
	starts := func(word string) bool { return len(code) >= len(word) && strings.EqualFold(code[:len(word)], word) }
	_, size := utf8.DecodeRuneInString(code)
	_, next := utf8.DecodeRuneInString(code[size:])
	switch c := code[0]; {
	case c == '"':
		text, _, _ := strings.Cut(code[1:], `"`)
		add(literal, text)
		return min(len(text)+2, len(code))
	case c == '[':
		text, _, _ := strings.Cut(code[1:], "]")
		s.bracket(text)
		return min(len(text)+2, len(code))
	case c == '\\':
		add(literal, code[1:1+next])
		return 1 + next
	case c == '_' || c == '*': // padding
		return 1 + next
	case starts("General"):
		add('G', "")
		return len("General")
	case starts("AM/PM"):
		add('A', code[:5])
		return 5
	case starts("A/P"):
		add('A', code[:3])
		return 3
	case starts("E+"), starts("E-"):
		add('E', code[:2])
		return 2
	case strings.IndexByte("0#?.,%/@", c) >= 0:
		add(c, code[:1])
	case strings.IndexByte("ymdhsegYMDHSG", c) >= 0, starts("aaa"):
		for size < len(code) && code[size]|0x20 == c|0x20 {
			size++
		}
		c |= 0x20
		switch c {
		case 'e', 'g': // a year of an era
			s.hasEra = true
			add('y', "yyyy")
		case 'a':
			add('d', code[:size])
		default:
			add(c, code[:size])
		}
	default:
		add(literal, code[:size])
	}
	return size
}

// bracket reads a currency, a language, a condition or elapsed time. Colours
// are dropped.
func (s *section) bracket(text string) {
	lower := strings.ToLower(text)
	switch {
	case text == "":
	case text[0] == '$':
		currency, language, _ := strings.Cut(text[1:], "-")
		s.tokens = append(s.tokens, token{text: currency})
		language = strings.ToLower(language)
		// A Windows language number ends in 09 for every kind of English.
		english := strings.HasSuffix(language, "09") || strings.HasPrefix(language, "en")
		s.foreign = s.foreign || language != "" && !english
	case strings.IndexByte("<>=", text[0]) >= 0:
		number := strings.TrimLeft(text, "<>=")
		s.operator = text[:len(text)-len(number)]
		s.operand, _ = strconv.ParseFloat(strings.TrimSpace(number), 64)
	case strings.Trim(lower, lower[:1]) == "":
		if i := strings.IndexByte("hms", lower[0]); i >= 0 {
			s.tokens = append(s.tokens, token{kind: "HNS"[i], width: len(text)})
		}
	}
}

// resolve works out the tokens whose meaning depends on their neighbours.
func (s *section) resolve() {
	s.isDate = slices.ContainsFunc(s.tokens, token.isTime)
	if s.isDate {
		s.resolveDate()
		return
	}
	afterPoint, afterDigit, inExponent := false, false, false
	for i := range s.tokens {
		switch t := &s.tokens[i]; {
		case t.isDigit():
			afterDigit = true
			if afterPoint && !inExponent {
				s.decimals++
			}
		case t.kind == 'E':
			inExponent = true
		case t.kind == '.' && !afterPoint:
			afterPoint = true
		case t.kind == '.':
			t.kind = literal
		case t.kind == '%':
			s.scale += 2
		case t.kind == ',' && afterDigit:
			t.text = ""
			if i+1 < len(s.tokens) && s.tokens[i+1].isDigit() {
				s.grouped = true
			} else {
				s.scale -= 3
			}
		}
	}
}

// sectionFor picks the section for v, and says whether it needs a minus sign.
func (f *Format) sectionFor(v float64) (s *section, minus bool) {
	all := f.sections
	if all[0].operator == "" && (len(all) == 1 || all[1].operator == "") {
		switch {
		case v < 0 && len(all) > 1:
			return &all[1], false
		case v == 0 && len(all) > 2:
			return &all[2], false
		}
		return &all[0], v < 0
	}
	for i := range all {
		s = &all[i]
		has := func(sign string) bool { return strings.Contains(s.operator, sign) }
		if s.operator == "" || has("<") && v < s.operand || has(">") && v > s.operand || has("=") && v == s.operand {
			onlyNegatives := has("<") && !has(">") && s.operand <= 0
			return s, v < 0 && !onlyNegatives
		}
	}
	return nil, false
}

// Text shows a cell that holds text.
func (f *Format) Text(value []byte) []byte {
	if f == nil || len(f.forText) < 2 || len(value) == 0 {
		return value
	}
	var shown []byte
	for _, t := range f.forText {
		if t.kind == '@' {
			shown, value = append(shown, value...), nil
		} else {
			shown = append(shown, t.text...)
		}
	}
	return shown
}

// AppendStored is like Append, for a number in digits. Other text stays as it is.
func (f *Format) AppendStored(dst, stored []byte, from1904 bool) []byte {
	if v, ok := Number(stored); ok {
		return f.Append(dst, v, from1904)
	}
	return append(dst, stored...)
}

// Number reads a finite number as a file stores it.
func Number(stored []byte) (float64, bool) {
	if len(stored) == 0 {
		return 0, false
	}
	// Most are short whole numbers, which strconv takes several times as long to read.
	whole, digits := 0, 0
	for digits < min(len(stored), 9) && isDigit(stored[digits]) {
		whole = whole*10 + int(stored[digits]-'0')
		digits++
	}
	if digits == len(stored) {
		return float64(whole), true
	}
	v, err := strconv.ParseFloat(string(stored), 64)
	return v, err == nil && !math.IsInf(v, 0) && !math.IsNaN(v)
}

// Append shows a number. from1904 says that the workbook counts days from that year.
func (f *Format) Append(dst []byte, v float64, from1904 bool) []byte {
	if f == nil || math.IsInf(v, 0) || math.IsNaN(v) {
		return appendGeneral(dst, v)
	}
	s, minus := f.sectionFor(v)
	start := len(dst)
	switch {
	case s == nil:
		return appendGeneral(dst, v)
	case s.isDate:
		dst = s.appendDate(dst, v, from1904)
	default:
		dst = s.appendNumber(dst, math.Abs(v))
		// What rounds to zero has no sign.
		if minus && bytes.ContainsAny(dst[start:], "123456789") {
			dst = slices.Insert(dst, start, '-')
		}
	}
	return append(dst[:start], bytes.Trim(dst[start:], " ")...)
}

// Value says what a number means in this format. A date comes back in days since 1970.
func (f *Format) Value(v float64, from1904 bool) (typed.Type, float64) {
	if f == nil {
		return typed.Number, v
	}
	switch s, _ := f.sectionFor(v); {
	case s == nil || !s.isDate || v < firstSerial || v >= lastSerial+1:
		return typed.Number, v
	case !s.hasDay || isDayZero(v, from1904):
		return typed.Duration, v
	}
	return typed.Date, v + float64(epochShift(v, from1904))
}

// Cost is about the work of showing one number, in bytes handled.
func (f *Format) Cost() int {
	if f == nil {
		return 0
	}
	return f.tokens
}

// IsDate reports whether the format is one for dates or times.
func (f *Format) IsDate() bool { return f != nil && f.sections[0].isDate }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
