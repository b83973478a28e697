package layout

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
func hasLetter(s string) bool     { return strings.ContainsFunc(s, unicode.IsLetter) }

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func endsWithAny(s, runes string) bool { return strings.ContainsRune(runes, lastRune(s)) }

// startsMidSentence reports whether text seems to go on from a line before it.
func startsMidSentence(s string) bool {
	first, _, _ := strings.Cut(s, " ")
	r := firstRune(s)
	return (unicode.IsLower(r) || r == '(' || r == '&') && !isNumbering(first)
}

// isNumber reports whether s is a figure, such as "$(1,200.50)", "12%" or "3-5".
func isNumber(s string) bool {
	digits, letters := 0, 0
	for _, r := range s {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
		if letters > 1 || letters > digits {
			return false
		}
	}
	return digits > 0
}

// isValue reports whether a cell holds a figure, or a sign that stands for one.
// A year is none, as years head columns, nor is the first half of a range.
func isValue(s string) bool {
	switch strings.ToLower(strings.Trim(s, "$€£% ")) {
	case "-", "–", "—", "--", "n/a", "na", "n.a.", "†", "‡", "#", "*", "..", "...":
		return true
	}
	// A sum of money, or an entry of an account.
	if first, second, found := strings.Cut(s, " "); found && len(s) < 24 {
		isUnit := func(word string) bool {
			return slices.Contains([]string{"USD", "EUR", "GBP", "CHF", "JPY", "INR", "Rs", "Rs.", "kr", "zł", "CR", "DR"}, word)
		}
		if isUnit(first) && isNumber(second) || isNumber(first) && isUnit(second) {
			return true
		}
	}
	return isNumber(s) && !isYear(s) && !endsWithAny(s, "–")
}

// isYear also accepts what follows one, as in "2003-04" and "2019 (1)".
func isYear(s string) bool {
	if len(s) < 4 || len(s) > 4 && strings.ContainsRune("0123456789.,%", rune(s[4])) {
		return false
	}
	year, err := strconv.Atoi(s[:4])
	return err == nil && year >= 1900 && year < 2100
}

func isCurrency(s string) bool {
	return len(s) <= 4 && unicode.Is(unicode.Sc, lastRune(s)) && !isNumber(s)
}

// isBullet reports whether a word is a sign that only lists use. Symbol fonts
// have theirs among the private characters.
func isBullet(s string) bool {
	r, size := utf8.DecodeRuneInString(s)
	return size > 1 && size == len(s) && (strings.ContainsRune("•◦▪▫■□●○‣⁃∙·◆◇♦❖►▶▸➢➤➔・", r) || r >= 0xf000 && r <= 0xf0ff)
}

// isNumbering reports whether a word is such as "1.", "2.3)", "(a)", "iv." or "[7]".
func isNumbering(s string) bool {
	if len(s) < 2 || len(s) > 8 || !strings.ContainsRune(".)]", rune(s[len(s)-1])) {
		return false
	}
	inner := strings.TrimLeft(s[:len(s)-1], "([")
	switch {
	case inner == "":
		return false
	case len(inner) == 1:
		return isLetterOrDigit(rune(inner[0]))
	case strings.Trim(inner, "ivx") == "", strings.Trim(inner, "IVX") == "":
		return true
	}
	return strings.Trim(inner, "0123456789.") == "" && (len(inner) <= 3 || s[0] != '(' && strings.Contains(inner, "."))
}

// isMarker reports whether the word may start a list item.
func (w *word) isMarker() bool {
	switch w.text {
	case "-", "–", "*":
		return true
	case "o": // Word's second level
		return w.style&Monospaced != 0
	}
	return isBullet(w.text) || isNumbering(w.text)
}

// isLeader reports whether a word is dots that lead the eye along a row.
func isLeader(s string) bool {
	return (s[0] == '.' || s[0] >= utf8.RuneSelf) && strings.Trim(s, ".…·") == ""
}

// isCaption reports whether text starts as "Table 3" or "Figure A.1" does.
func isCaption(s string) bool {
	kind, rest, _ := strings.Cut(s, " ")
	number, _, _ := strings.Cut(rest, " ")
	switch strings.ToLower(kind) {
	case "table", "figure", "fig.", "exhibit", "chart", "tabelle", "abbildung", "tableau", "tabla", "figura":
		return strings.ContainsFunc(number, unicode.IsDigit)
	}
	return false
}

// superscript gives a raised number in raised digits, so that a footnote's mark
// or a power does not become the last digit of the number before it.
func superscript(s string) (string, bool) {
	const plain, longest = "0123456789+-(),", 9
	raised := []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾,")
	s = strings.ReplaceAll(s, "−", "-")
	if len(s) > longest || strings.Trim(s, plain) != "" || !isNumber(s) {
		return s, false
	}
	return strings.Map(func(r rune) rune { return raised[strings.IndexRune(plain, r)] }, s), true
}
