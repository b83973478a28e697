package sheet

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// Remark queues a line to follow the cells, such as a chart's caption or a picture.
func (s *Sheet) Remark(text doc.Text) {
	if !text.IsEmpty() && s.keep(len(text.String())+doc.EntryCost) {
		s.remarks = append(s.remarks, text)
	}
}

// Shows reports whether the cell at an address, or at the start of a range, is visible.
func (s *Sheet) Shows(address string) bool {
	column, row := ParseAddress(address)
	if s.isHiddenColumn(column) || s.hiddenRows.has(row) {
		s.b.Unshown()
		return false
	}
	return true
}

// Comment queues the comment on a cell such as "B2". The author may be unknown.
func (s *Sheet) Comment(address, author, text string) {
	text = doc.OneLine(text)
	if text != "" && s.Shows(address) {
		by := strings.TrimSuffix(" by "+doc.OneLine(author), " by ")
		s.Remark(doc.Plain("Comment on " + address + by + ": " + text))
	}
}

// Link queues the link on a cell or a range.
func (s *Sheet) Link(address, link string) {
	if link != "" && s.Shows(address) {
		s.Remark(doc.Plain("Link on " + address + ": " + link))
	}
}

// TextBox queues the text of a shape.
func (s *Sheet) TextBox(text string) {
	if words := doc.OneLine(text); words != "" {
		s.Remark(doc.Plain("Text box: " + words))
	}
}

// Margin queues a "Header" or a "Footer", after the sheet's rows, from Excel's codes
// such as "&LInternal&RPage &P". Each different one comes once in a workbook.
func (s *Sheet) Margin(label, codes string) {
	text := doc.OneLine(strings.Join(marginSections(codes), " "))
	if s.started && text != "" && s.b.IsNew(label+text) {
		s.Remark(doc.Plain(label + ": " + text))
	}
}

// marginSections gives the words on the left, in the centre and on the right. Fields
// such as the date are dropped, and so is a section that only numbers the page.
func marginSections(codes string) (sections []string) {
	var words strings.Builder
	hasField := false
	end := func() {
		if !hasField || !isPageLabel(words.String()) {
			sections = append(sections, words.String())
		}
		words.Reset()
		hasField = false
	}
	for {
		text, rest, _ := strings.Cut(codes, "&")
		words.WriteString(text)
		if rest == "" {
			end()
			return sections
		}
		// Early versions of Excel wrote the codes in lower case.
		code := unicode.ToUpper(rune(rest[0]))
		codes = rest[1:]
		switch {
		case code == '&':
			words.WriteByte('&')
		case code == 'L', code == 'C', code == 'R':
			end()
		case code == '"': // a font
			_, codes, _ = strings.Cut(codes, `"`)
		case code == 'K': // a colour
			codes = codes[min(len(codes), len("RRGGBB")):]
		case code >= '0' && code <= '9': // a size
			codes = strings.TrimLeft(codes, "0123456789")
		case strings.ContainsRune("PNDTAFZ", code):
			hasField = true
		case code < 'A' || code > 'Z':
			codes = rest
		}
	}
}

func isPageLabel(text string) bool {
	usual := strings.Fields("page of seite von página pagina de di van sur sida side av af sivu strona z strana " +
		"oldal sayfa стр страница из ページ 第 页 頁 共 페이지")
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(usual, word) })
}

// Range returns the address of some cells, such as "B2:C3", or of one.
func Range(firstColumn, firstRow, lastColumn, lastRow int) string {
	first, last := doc.Address(firstColumn, firstRow), doc.Address(lastColumn, lastRow)
	if first == last {
		return first
	}
	return first + ":" + last
}

// ColumnOf returns the column of an address such as "AB12", or 0.
func ColumnOf(address []byte) int {
	column := 0
	for _, c := range address {
		c |= 0x20
		if c < 'a' || c > 'z' || column > MaxColumns {
			break
		}
		column = column*26 + int(c-'a') + 1
	}
	return column
}

// ParseAddress returns the cell that an address or a range such as "$B$2:C3" starts with.
func ParseAddress(address string) (column, row int) {
	address, _, _ = strings.Cut(strings.ReplaceAll(address, "$", ""), ":")
	row, _ = strconv.Atoi(strings.TrimLeftFunc(address, unicode.IsLetter))
	return ColumnOf([]byte(address)), row
}
