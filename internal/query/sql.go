package query

import (
	"fmt"
	"slices"
	"strings"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"conch.example/conch.git/internal/table"
)

// Quote writes a name as SQL needs it.
func Quote(name string) string {
	if name != "" && !isDigit(name[0]) && wordLength(name) == len(name) && !isKeyword(name) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func isKeyword(word string) bool {
	tls := libc.NewTLS()
	defer tls.Close()
	p := tls.Alloc(len(word))
	defer tls.Free(len(word))
	copy(libc.GoBytes(p, len(word)), word)
	return sqlite3.Xsqlite3_keyword_check(tls, p, int32(len(word))) != 0
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func wordLength(s string) (n int) {
	for n < len(s) && (isDigit(s[n]) || (s[n]|0x20)-'a' < 26 || s[n] == '_' || s[n] >= 0x80) {
		n++
	}
	return n
}

// token is a word, a name, a string or a sign of a statement.
type token struct {
	// text is in lower case. A name has no quotes, and a string is only its first quote.
	text  string
	start int
}

type statement []token

// tokenize drops comments, and the table's name before a column's.
func tokenize(sql string) (s statement) {
	for rest := sql; rest != ""; {
		start := len(sql) - len(rest)
		text := rest[:max(wordLength(rest), 1)]
		rest = rest[len(text):]
		switch {
		case isDigit(text[0]) && strings.HasPrefix(rest, "."):
			n := 1 + wordLength(rest[1:])
			text, rest = text+rest[:n], rest[n:]
		case text == "'":
			_, rest, _ = strings.Cut(rest, "'")
		case text == `"`, text == "`", text == "[":
			text, rest, _ = strings.Cut(rest, strings.ReplaceAll(text, "[", "]"))
		case text == "-" && strings.HasPrefix(rest, "-"):
			_, rest, _ = strings.Cut(rest, "\n")
			continue
		case text == "/" && strings.HasPrefix(rest, "*"):
			_, rest, _ = strings.Cut(rest[1:], "*/")
			continue
		case text == "-" && strings.HasPrefix(rest, ">"):
			text, rest = "->", strings.TrimLeft(rest, ">")
		case text == "." && len(s) > 0 && rest != "" && !isDigit(rest[0]):
			s = s[:len(s)-1]
			continue
		case text[0] <= ' ':
			continue
		}
		s = append(s, token{strings.ToLower(text), start})
	}
	return s
}

// text returns the token at an index, or "" if there is none.
func (s statement) text(i int) string {
	if i < 0 || i >= len(s) {
		return ""
	}
	return s[i].text
}

// is reports whether the token at an index is one of some words.
func (s statement) is(i int, words string) bool {
	return slices.Contains(strings.Fields(words), s.text(i))
}

func (s statement) isNumber(i int) bool { return s.text(i) != "" && isDigit(s.text(i)[0]) }

// enclosing returns the index of the bracket, or of the clause's keyword, that an index stands in.
func (s statement) enclosing(i int) int {
	for depth := 0; i >= 0; i-- {
		switch {
		case depth == 0 && s.is(i, "( select from where group having order partition limit"):
			return i
		case s.is(i, ")"):
			depth++
		case s.is(i, "("):
			depth--
		}
	}
	return i
}

// keepFractions rewrites a / b as a * 1.0 / b, since SQLite makes 3 of 7 / 2 and
// 0 of every share. It also returns a note if it left a division as it was.
func keepFractions(sql string) (rewritten, note string) {
	s, done := tokenize(sql), 0
	var out strings.Builder
	for i, t := range s {
		switch {
		case sql[t.start] != '/':
		case s.roundsDown(i):
			note = fmt.Sprintf("This / %s drops a whole number's fraction, as it seems to number groups or rows. Write / %[1]s.0 to keep it.", s.text(i+1))
		default:
			out.WriteString(sql[done:t.start] + "*1.0")
			done = t.start
		}
	}
	return out.String() + sql[done:], note
}

// roundsDown reports whether the division at an index is one of the idioms that
// rely on losing the fraction.
func (s statement) roundsDown(i int) bool {
	divisor := s.text(i + 1)
	if !s.isNumber(i+1) || strings.Contains(divisor, ".") {
		return false
	}
	next := i + 2
	for s.is(next, ")") {
		next++
	}
	// year / 10 * 10, unless the query does its own rounding.
	isBucket := s.is(next, "*") && s.text(next+1) == divisor && !s.is(s.enclosing(i)-1, "round ceil ceiling floor")
	// (month + 2) / 3 for a quarter, and (n + 1) / 2 for the middle row.
	isOrdinal := s.is(i-3, "+ -") && s.is(i-2, "1 2") && s.is(i-1, ")") && s.is(i+1, "2 3")
	// offset (select count(*) / 2 …), and offset (select count(*) …) / 2.
	clause := s.enclosing(i)
	isOffset := s.is(clause, "limit") || s.is(clause-2, "limit offset")
	return isBucket || isOrdinal || isOffset
}

// calculatesWith reports whether a column of text is used as the numbers or
// dates that it seems to hold. SQLite would read "1,234" as 1 there, or put 9
// after 10, and say nothing.
func (s statement) calculatesWith(c *table.Column) bool {
	for i, t := range s {
		if t.text != strings.ToLower(c.Name) {
			continue
		}
		isArgument := func(functions string) bool { return s.is(i-1, "(") && s.is(i-2, functions) }
		compared := s.is(i+1, "< between") && !s.is(i+2, ">") || s.is(i+1, ">")
		other := i + 2
		if s.is(other, "=") {
			other++
		}
		switch {
		case s.is(i-1, "+ - * / %"), s.is(i+1, "+ - * / %"), isArgument("sum total avg round abs"):
			return true
		case compared && (s.is(other, "-") || s.isNumber(other)):
			return true
		case c.Meant == table.Text:
		case compared, isArgument("min max median date datetime julianday unixepoch"), s.is(i-4, "strftime"):
			return true
		case isArgument("cast") && !s.is(i+2, "text"), s.is(s.enclosing(i), "order") && !s.is(i+1, "|"):
			return true
		}
	}
	return false
}
