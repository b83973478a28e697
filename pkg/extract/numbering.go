package extract

import (
	"strconv"
	"strings"
)

const (
	maxListLevels = 10
	bullet        = "-"
	// maxPattern bounds the bytes of a list's label and of a number format, which
	// Excel keeps to 255 characters.
	maxPattern = 400
)

// A listLevel says how one level of a list is labelled. The zero value is a bullet.
type listLevel struct {
	numbered bool
	format   string // how 1 is written: "1", "01", "a", "A", "i", "I", or "" for not at all
	pattern  string // such as "%1.%2)", where %1 is the first level's number
	start    int
	arabic   bool // the outer levels are written in digits too
	indent   int
}

type listStyle [maxListLevels]listLevel

// listStyleCost is about the memory of a listStyle.
const listStyleCost = 1 << 10

// A listCounter holds how far each level of a list has counted.
type listCounter struct {
	value   [maxListLevels]int
	running [maxListLevels]bool
}

func clampLevel(level int) int { return max(0, min(level, maxListLevels-1)) }

// restart makes n the level's next number.
func (c *listCounter) restart(level, n int) { c.value[level], c.running[level] = n-1, true }

// next counts an item and returns its label as the page shows it, since the
// text may refer to "clause 2.1(b)".
func (c *listCounter) next(style *listStyle, level int) string {
	for i := range level + 1 {
		if !c.running[i] {
			c.value[i], c.running[i] = style[i].start, true
		} else if i == level {
			c.value[i]++
		}
	}
	clear(c.running[level+1:])
	own := style[level]
	if !own.numbered || len(own.pattern) > maxPattern {
		return bullet
	}
	var label strings.Builder
	for i := 0; i < len(own.pattern); i++ {
		if own.pattern[i] != '%' || i+1 == len(own.pattern) || own.pattern[i+1] < '1' || own.pattern[i+1] > '9' {
			label.WriteByte(own.pattern[i])
			continue
		}
		i++
		of := int(own.pattern[i] - '1')
		format := style[of].format
		if own.arabic && format != "01" {
			format = "1"
		}
		label.WriteString(listNumber(c.value[of], format))
	}
	return strings.TrimSpace(label.String())
}

func listNumber(n int, format string) string {
	switch {
	case format == "":
		return ""
	case format == "01" && n >= 0 && n < 10:
		return "0" + strconv.Itoa(n)
	case (format == "a" || format == "A") && n > 0 && n <= 26*10:
		return strings.Repeat(string(rune(int(format[0])+(n-1)%26)), (n-1)/26+1)
	case format == "i" && n > 0 && n < 4000:
		return strings.ToLower(listNumber(n, "I"))
	case format == "I" && n > 0 && n < 4000:
		var roman strings.Builder
		values := [...]int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
		for i, letters := range [...]string{"M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"} {
			for ; n >= values[i]; n -= values[i] {
				roman.WriteString(letters)
			}
		}
		return roman.String()
	}
	return strconv.Itoa(n)
}
