package numfmt

import (
	"cmp"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// A Table has a workbook's formats by their numbers. The zero value has the built-in ones.
type Table struct {
	// BareDates says that m/d/yyyy stands for the built-in date even without a language.
	BareDates bool

	codes  map[int]string
	parsed map[int]*Format
}

// Len returns how many formats were defined.
func (t *Table) Len() int { return len(t.codes) }

// Define takes a format that the workbook spells out.
func (t *Table) Define(limits *doc.Limits, id int, code string) {
	// Other programs spell the built-in dates out, in their American form.
	language, rest, _ := strings.Cut(strings.ToLower(code), "409]")
	switch {
	case !strings.HasPrefix(language, "[$-") && !t.BareDates:
	case cmp.Or(rest, language) == `m/d/yyyy`:
		code = builtIn(14)
	case cmp.Or(rest, language) == `m/d/yyyy\ h:mm`:
		code = builtIn(22)
	}
	if t.codes == nil {
		t.codes = map[int]string{}
	}
	if limits.Keep(len(code) + doc.EntryCost) {
		t.codes[id] = code
	}
}

// Format returns a format, which is parsed once.
func (t *Table) Format(limits *doc.Limits, id int) *Format {
	if format, ok := t.parsed[id]; ok {
		return format
	}
	code, ok := t.codes[id]
	if !ok {
		code = builtIn(id)
	}
	if !limits.Keep(4*doc.EntryCost + 64*len(code)) {
		return nil
	}
	if t.parsed == nil {
		t.parsed = map[int]*Format{}
	}
	t.parsed[id] = Parse(code)
	return t.parsed[id]
}

// builtIn gives the formats that a file names by number alone. Those that
// follow the reader's country are written as in ISO 8601, and without a currency.
func builtIn(id int) string {
	switch {
	case id >= 32 && id <= 35:
		return "h:mm:ss"
	case id >= 27 && id <= 36, id >= 50 && id <= 58, id >= 71 && id <= 74, id == 81:
		id = 14
	}
	codes := [...]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00",
		5: "#,##0;(#,##0)", 6: "#,##0;(#,##0)", 7: "#,##0.00;(#,##0.00)", 8: "#,##0.00;(#,##0.00)",
		9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
		14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
		18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm",
		37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
		41: "#,##0;(#,##0);-", 42: "#,##0;(#,##0);-", 43: "#,##0.00;(#,##0.00);-", 44: "#,##0.00;(#,##0.00);-",
		45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
	}
	if id < 0 || id >= len(codes) {
		return ""
	}
	return codes[id]
}
