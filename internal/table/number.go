package table

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// number is a cell, read in each spelling that fits it.
type number struct {
	value [2]float64 // by Spelling
	fits  spellings
	unit  []byte
	// code says that the digits name something: 00417, or too many to count with.
	code bool
}

const (
	// exactDigits is how many digits a float64 is sure to hold.
	exactDigits  = 15
	maxNumberLen = 64
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// plainNumber reads the usual case, such as -12.5, quickly. It leaves to
// readNumber what could be a code or has a second reading, such as 007 and 1.234.
func plainNumber(p []byte) (value float64, hasPoint, ok bool) {
	negative := p[0] == '-'
	if negative {
		p = p[1:]
	}
	if len(p) == 0 || len(p) > exactDigits {
		return 0, false, false
	}
	var digits int64
	point := -1
	for i, c := range p {
		switch {
		case c-'0' <= 9:
			digits = digits*10 + int64(c-'0')
		case c == '.' && point < 0 && i > 0:
			point = i
		default:
			return 0, false, false
		}
	}
	if p[0] == '0' && len(p) > 1 && point != 1 {
		return 0, false, false
	}
	if negative {
		digits = -digits
	}
	if point < 0 {
		return float64(digits), false, true
	}
	decimals := len(p) - point - 1
	if decimals == 0 || decimals == 3 && point <= 3 && p[0] != '0' {
		return 0, false, false
	}
	return float64(digits) / powersOfTen[decimals], true, true
}

// statedNumber reads a cell whose format says that it is a number.
func statedNumber(p []byte) (float64, bool) {
	if value, _, ok := plainNumber(p); ok {
		return value, true
	}
	value, err := strconv.ParseFloat(string(p), 64)
	return value, err == nil && !math.IsInf(value, 0) && !math.IsNaN(value)
}

// ReadNumber reads a number in one spelling, whatever its unit.
func ReadNumber(text []byte, s Spelling) (float64, bool) {
	n := readNumber(trim(text))
	return n.value[s], n.fits.has(s)
}

// readNumber reads a number as people write it: -1.234,5 or ($1,200) or 12 %.
func readNumber(p []byte) (n number) {
	if len(p) > maxNumberLen {
		return n
	}
	if !isASCII(p) {
		p = plainCharacters(p)
	}
	start := indexDigit(p)
	if start < 0 {
		return n
	}
	if start > 0 && (p[start-1] == '.' || p[start-1] == ',') && (start == 1 || !isLetter(p[start-2])) {
		start--
	}
	end := endOfDigits(p, start)
	negative, unit, ok := signAndUnit(p[:start], p[end:])
	if !ok {
		return n
	}
	digits := p[start:end]
	for s, mark := range [2]byte{'.', ','} {
		if value, ok := readDigits(digits, mark); ok {
			if negative {
				value = 0 - value
			}
			if len(unit) == 1 && unit[0] == '%' {
				value /= 100
			}
			n.value[s] = value
			n.fits |= 1 << s
		}
	}
	n.unit = unit
	if len(unit) == 0 && !negative && allDigits(digits) {
		isPhone := p[0] == '+' && len(digits) >= 8
		n.code = len(digits) > 1 && digits[0] == '0' || len(digits) > exactDigits || isPhone
	}
	return n
}

// plainCharacters replaces full-width digits, unusual spaces and typographic signs.
func plainCharacters(p []byte) []byte {
	return bytes.Map(func(r rune) rune {
		switch {
		case r == '−', r == '–', r == '‐', r == '‑':
			return '-'
		case r == '’':
			return '\''
		case r >= '！' && r <= '～':
			return r - '！' + '!'
		case unicode.Is(unicode.Zs, r):
			return ' '
		}
		return r
	}, p)
}

// endOfDigits returns where the digits end, with the marks among them and any exponent.
func endOfDigits(p []byte, i int) int {
	for i < len(p) {
		c := p[i]
		isMark := c == '.' || c == ',' || c == ' ' || c == '\'' || c == 'e' || c == 'E'
		switch {
		case isDigit(c):
			i++
		case isMark && i+1 < len(p) && isDigit(p[i+1]):
			i += 2
		case c|0x20 == 'e' && i+2 < len(p) && (p[i+1] == '+' || p[i+1] == '-') && isDigit(p[i+2]):
			i += 3
		default:
			return i
		}
	}
	return i
}

// readDigits reads digits with this decimal mark. Any other mark must stand
// between thousands, or as in India's 12,34,567.
func readDigits(p []byte, decimalMark byte) (float64, bool) {
	var buffer [maxNumberLen]byte
	plain := buffer[:0]
	var groupMark byte
	run, i := 0, 0
	for ; i < len(p) && p[i] != decimalMark && p[i]|0x20 != 'e'; i++ {
		c := p[i]
		if isDigit(c) {
			plain = append(plain, c)
			run++
			continue
		}
		first := groupMark == 0 && run >= 1 && run <= 3 && p[0] != '0'
		later := groupMark == c && (run == 3 || run == 2 && c == ',')
		if !first && !later {
			return 0, false
		}
		groupMark, run = c, 0
	}
	if groupMark != 0 && run != 3 {
		return 0, false
	}
	if i < len(p) && p[i] == decimalMark {
		plain = append(plain, '.')
		i++
	}
	for _, c := range p[i:] {
		if c == '.' || c == ',' {
			return 0, false
		}
		plain = append(plain, c)
	}
	return statedNumber(plain)
}

// signAndUnit reads what stands before and after a number's digits.
func signAndUnit(before, after []byte) (negative bool, unit []byte, ok bool) {
	if len(before) == 0 && len(after) == 0 {
		return false, nil, true
	}
	signs := 0
	if bytes.IndexByte(before, '(') >= 0 && bytes.IndexByte(after, ')') >= 0 {
		before, after = bytes.Trim(before, "( "), bytes.TrimRight(bytes.TrimPrefix(after, []byte(")")), ") ")
		signs++
	}
	signs += bytes.Count(before, []byte("-"))
	before = bytes.Trim(before, "+- ")
	// "12,-" is a price without cents, and "12-" is how some accounts write -12.
	if bytes.HasPrefix(after, []byte(",-")) || bytes.HasPrefix(after, []byte(".-")) {
		after = bytes.TrimLeft(after[1:], "-")
	} else if rest, found := bytes.CutPrefix(after, []byte("-")); found && (len(rest) == 0 || rest[0] == ' ') {
		after = rest
		signs++
	}
	spaced := len(after) > 0 && after[0] == ' '
	after = bytes.TrimLeft(after, " ")
	switch {
	case signs > 1, len(before) > 0 && len(after) > 0:
		return false, nil, false
	case len(before) > 0:
		return signs == 1, before, isCurrency(before) || string(before) == "%"
	}
	return signs == 1, after, len(after) == 0 || isUnit(after) || spaced && isWord(after)
}

// isCurrency reports whether p is a currency's sign or code, such as €, US$ or CHF.
func isCurrency(p []byte) bool {
	if len(p) == 0 {
		return false
	}
	sign, size := utf8.DecodeLastRune(p)
	if unicode.Is(unicode.Sc, sign) {
		country := p[:len(p)-size]
		return len(country) <= 2 && len(bytes.TrimFunc(country, unicode.IsUpper)) == 0
	}
	switch string(p) {
	case "USD", "EUR", "GBP", "JPY", "CNY", "RMB", "CHF", "CAD", "AUD", "NZD", "INR", "BRL", "MXN", "SEK", "NOK", "DKK", "PLN", "CZK",
		"HUF", "RUB", "TRY", "ZAR", "KRW", "SGD", "HKD", "AED", "kr", "kr.", "Fr.", "Rs", "Rs.", "Rp", "zł", "Kč", "Ft", "руб.", "円", "元", "원":
		return true
	}
	return false
}

// isUnit reports whether p is a unit that may touch its number. A single letter
// is more often part of a code, as in seat 12A.
func isUnit(p []byte) bool {
	switch string(p) {
	case "%", "‰", "°", "°C", "°F", "℃", "kg", "g", "mg", "t", "lb", "lbs", "oz", "km", "m", "cm", "mm", "µm", "mi", "ft", "m²", "m³", "l", "ml", "mL",
		"ns", "µs", "ms", "s", "min", "h", "kB", "KB", "MB", "GB", "TB", "KiB", "MiB", "GiB", "kW", "kWh", "Hz", "px", "pcs", "km/h", "mph":
		return true
	}
	return isCurrency(p)
}

func isWord(p []byte) bool {
	return len(p) <= 16 && !bytes.ContainsFunc(p, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("./²³°", r) })
}

// isMissing reports whether a cell says that there is no value, as n/a and #DIV/0! do.
func isMissing(p []byte) bool {
	var buffer [16]byte
	if len(p) > len(buffer) {
		return false
	}
	switch string(appendLower(buffer[:0], p)) {
	case "-", "--", "–", "—", ".", "..", "...", "…", "?", "n/a", "na", "n.a.", "nan", "null", "(null)", "none", "nil", `\n`,
		"missing", "n/d", "n.d.", "k.a.", "#nv", "#wert!", "#n/d", "#valeur!", "#¡valor!", "#¡div/0!",
		"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!":
		return true
	}
	// An accounting format shows zero as "$ -".
	return len(bytes.Trim(p, "*")) == 0 || p[len(p)-1] == '-' && isCurrency(bytes.TrimRight(p, "- "))
}

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func indexDigit(p []byte) int {
	for i, c := range p {
		if isDigit(c) {
			return i
		}
	}
	return -1
}

func allDigits(p []byte) bool {
	for _, c := range p {
		if !isDigit(c) {
			return false
		}
	}
	return true
}

func isASCII(p []byte) bool {
	var all byte
	for _, c := range p {
		all |= c
	}
	return all < utf8.RuneSelf
}

// appendLower lowers ASCII letters only.
func appendLower(dst, p []byte) []byte {
	for _, c := range p {
		if c-'A' < 26 {
			c |= 0x20
		}
		dst = append(dst, c)
	}
	return dst
}

// trim drops the spaces and control characters around a cell.
func trim(p []byte) []byte {
	if len(p) == 0 || p[0]-'!' < 0x5e && p[len(p)-1]-'!' < 0x5e {
		return p
	}
	return trimSlowly(p)
}

func trimSlowly(p []byte) []byte {
	return bytes.TrimFunc(p, func(r rune) bool { return r <= ' ' || unicode.IsSpace(r) })
}

// composed gives an accented letter one form, so that equal words are equal.
func composed(s string) string { return norm.NFC.String(s) }
