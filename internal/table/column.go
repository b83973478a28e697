package table

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/text/unicode/norm"
)

// describeColumns gives each column its name and its type.
func (b *body) describeColumns() []*Column {
	// What one column shows of the file's spelling holds for the others.
	var numbersShown, datesShown spellings
	for _, p := range b.columns {
		if p.words.count == 0 && p.codes.count == 0 {
			numbersShown |= p.numbers.shown()
			datesShown |= p.dates.shown()
		}
	}
	for _, p := range b.columns {
		if numbersShown == 0 && p.words.count == 0 {
			numbersShown = p.numbers.shownByGroups(b.reader.split.separator)
		}
	}
	var columns []*Column
	taken := map[string]bool{}
	for i, p := range b.columns {
		if p.name == "" && p.count() == 0 {
			continue
		}
		c := &Column{Name: UniqueName(cmp.Or(p.name, "column"+strconv.Itoa(i+1)), taken), Empty: b.rows - p.count(), cells: p.cells}
		d := describer{p, c, b.reader}
		switch {
		case p.numbers.count > 0 && p.numbers.count >= p.dates.count, p.codes.count > p.dates.count:
			d.numbers(numbersShown)
			if p.codes.count == 0 && p.numbers.count >= p.words.count {
				c.Meant = Number
			}
		case p.dates.count > 0:
			d.dates(datesShown)
			c.Meant = Date
		}
		if unit := b.units.cell(i); hasValue(unit) {
			d.note("Its unit is given as %q.", unit.Text)
		}
		d.values()
		columns = append(columns, c)
	}
	return columns
}

// UniqueName numbers a name that is taken. SQL doesn't tell capitals from small letters.
func UniqueName(name string, taken map[string]bool) string {
	unique := name
	for n := 2; taken[strings.ToLower(unique)]; n++ {
		unique = name + "_" + strconv.Itoa(n)
	}
	taken[strings.ToLower(unique)] = true
	return unique
}

// shown returns the spellings that some cell fits alone.
func (e *evidence) shown() (set spellings) {
	for s, only := range e.only {
		if only.count > 0 {
			set |= 1 << s
		}
	}
	return set
}

// describer fills in a column from its profile.
type describer struct {
	p      *profile
	c      *Column
	reader *Reader
}

func (d describer) note(format string, args ...any) {
	d.c.Notes = append(d.c.Notes, fmt.Sprintf(format, args...))
}

func (d describer) keepAsText(format string, args ...any) { d.c.WhyText = fmt.Sprintf(format, args...) }

// cite writes the first of some cells, and where it is.
func (d describer) cite(e examples) string {
	return fmt.Sprintf("%q in %s %d", e.text, d.reader.lineWord(), e.line)
}

// several writes "1 cell ("n/a" in line 4)" or "3 cells (the first is "n/a" in line 4)".
func (d describer) several(e examples) string {
	if e.count == 1 {
		return "1 cell (" + d.cite(e) + ")"
	}
	return fmt.Sprintf("%s (the first is %s)", english.Plural(int(e.count), "cell", ""), d.cite(e))
}

func (d describer) numbers(shownByOthers spellings) {
	p, n := d.p, &d.p.numbers
	// A sheet's own formulas pass over words among numbers.
	fewWords := d.reader.opt.Format == Sheet && p.wordsWithDigits == 0 && n.stated >= 2*p.words.count
	bare := n.count - n.withUnit - n.otherUnit.count - n.zeros
	switch {
	case p.words.count > 4*(n.count+p.codes.count):
	case p.codes.count > 0:
		d.keepAsText("it holds codes, such as %s", d.cite(p.codes))
	case p.words.count > 0 && !fewWords:
		d.keepAsText("among its numbers is other text: %s", d.several(p.words))
	case p.dates.count > 0:
		d.keepAsText("it holds both numbers and dates")
	case n.otherUnit.count > 0:
		d.keepAsText("its numbers have different units: %q, and %s", n.unit, d.cite(n.otherUnit))
	case n.withUnit > 0 && bare > 0 && !isCurrency([]byte(n.unit)):
		d.keepAsText("only some of its numbers have the unit %q", n.unit)
	case n.shown() == eitherSpelling:
		d.keepAsText("%s has a decimal point, but %s has a decimal comma", d.cite(n.only[DecimalPoint]), d.cite(n.only[DecimalComma]))
	case d.chooseDecimalMark(shownByOthers):
		d.describeNumbers()
	}
}

// chooseDecimalMark reports whether the column's spelling can be told.
func (d describer) chooseDecimalMark(shownByOthers spellings) bool {
	n := &d.p.numbers
	if n.shown() != 0 || n.ambiguous.count == 0 {
		d.c.Spelling = n.shown().first()
		return true
	}
	example := n.ambiguous.text
	hasComma := strings.Contains(example, ",")
	separator := d.reader.split.separator
	commaSeparated := separator == ',' || d.reader.opt.Format != Separated
	switch {
	case commaSeparated && !hasComma && shownByOthers != 1<<DecimalComma && n.unit != "€":
		// This is the standard form of CSV and JSON.
		return true
	case shownByOthers != 0 && shownByOthers != eitherSpelling:
		d.c.Spelling = shownByOthers.first()
	case hasComma && separator != ';' && (n.unit == "$" || n.unit == "£"):
		d.c.Spelling = DecimalPoint
	default:
		d.keepAsText("in %s the mark may set off thousands or decimals, and no other cell shows which", d.cite(n.ambiguous))
		return false
	}
	value, _ := ReadNumber([]byte(example), d.c.Spelling)
	d.note("%q is read as %s, going by the file's other numbers.", example, FormatNumber(value))
	return true
}

// shownByGroups returns the spelling that ambiguous numbers suggest, if it is the
// usual one for the separator. A program that writes 12 without decimals would
// not write 1.500 with them, nor three decimals every time.
func (n *numbers) shownByGroups(separator byte) spellings {
	hasSmall := n.common.min > -1000 && n.common.max < 1000 && n.common.min <= n.common.max
	hasComma := strings.Contains(n.ambiguous.text, ",")
	switch {
	case !hasSmall || !n.endsInZero && n.ambiguous.count < 20:
	case hasComma && separator != ';':
		return 1 << DecimalPoint
	case !hasComma && separator == ';':
		return 1 << DecimalComma
	}
	return 0
}

func (set spellings) first() Spelling {
	if set == 1<<1 {
		return 1
	}
	return 0
}

func (d describer) describeNumbers() {
	c, n := d.c, &d.p.numbers
	own := n.each[c.Spelling]
	least, greatest := min(n.common.min, own.min), max(n.common.max, own.max)
	c.Type, c.Sum, c.Min, c.Max = Number, n.sum(c.Spelling), FormatNumber(least), FormatNumber(greatest)
	c.Whole = !n.common.fraction && !own.fraction && max(math.Abs(least), math.Abs(greatest)) < 1<<53
	switch {
	case n.unit == "%":
		d.note("Percentages are read as fractions: 12%% is 0.12.")
	case n.unit != "":
		d.note("Its unit is %q.", n.unit)
	}
	if d.p.words.count > 0 {
		c.HasWords = true
		c.Empty += d.p.words.count
		d.note("Words count as empty, as in the sheet's own formulas: %s.", d.several(d.p.words))
	}
	if asText := n.count - n.stated; n.stated > 0 && asText > 0 && d.reader.opt.Format == Sheet {
		d.note("Numbers that are stored as text count here, though the sheet's own formulas pass over them: %s.", english.Plural(int(asText), "cell", ""))
	}
	d.noteMissing()
	name := strings.ToLower(c.Name)
	if least > 20000 && greatest < 80000 && (strings.Contains(name, "dat") || strings.Contains(name, "day") || strings.Contains(name, "time")) {
		d.note("These may be a spreadsheet's serial numbers for dates; adding 2415018.5 gives one that date() reads.")
	}
}

func (d describer) noteMissing() {
	if d.p.missing.count > 0 {
		d.c.Empty += d.p.missing.count
		d.note("Read as empty: %s.", d.several(d.p.missing))
	}
}

func (d describer) dates(shownByOthers spellings) {
	p, c, dates := d.p, d.c, &d.p.dates
	shown := dates.shown()
	switch {
	case p.words.count > 4*dates.count:
		return
	case p.words.count > 0:
		d.keepAsText("among its dates is other text: %s", d.several(p.words))
	case p.numbers.count+p.codes.count > 0:
		d.keepAsText("it holds both dates and numbers")
	case shown == eitherSpelling:
		d.keepAsText("%s has the day first, but %s has the month first", d.cite(dates.only[DayFirst]), d.cite(dates.only[MonthFirst]))
	case shown == 0 && dates.ambiguous.count > 0 && (shownByOthers == 0 || shownByOthers == eitherSpelling):
		d.keepAsText("in %s the day or the month may come first, and no other cell shows which", d.cite(dates.ambiguous))
	}
	if c.WhyText != "" {
		return
	}
	c.Type, c.Spelling = Date, cmp.Or(shown, shownByOthers).first()
	iso := func(day int32) string {
		return string((&date{day: [2]int32{day}, clock: -1}).appendISO(nil, 0))
	}
	c.Min, c.Max = iso(dates.min[c.Spelling]), iso(dates.max[c.Spelling])
	if example := dates.ambiguous.text; example != "" && shown == 0 {
		read, _ := AppendDate(nil, []byte(example), c.Spelling)
		d.note("%q is read as %s, going by the file's other dates.", example, read)
	}
	if dates.shortYear {
		d.note("Years of two digits are read as 1969 to 2068, and as the last part of the date.")
	}
	d.noteMissing()
}

// values lists the column's values, and names those that look like one value typed in two ways.
func (d describer) values() {
	counts := d.p.distinct.counts()
	if d.p.distinct.many {
		for _, v := range d.p.distinct.values[:min(3, len(d.p.distinct.values))] {
			d.c.Examples = append(d.c.Examples, composed(string(v.text)))
		}
		return
	}
	d.c.Common = counts
	if d.c.Type != Text {
		return
	}
	seen := map[string]string{}
	for _, count := range counts {
		key := strings.TrimRight(strings.ToLower(norm.NFKC.String(count.Value)), ".")
		if other, ok := seen[key]; ok && len(key) > 1 {
			d.note("%q and %q differ only in how they are typed, but count as two values.", shorten(other, 40), shorten(count.Value, 40))
			return
		}
		seen[key] = count.Value
	}
}
