package table

import (
	"slices"
	"strings"
	"unicode"
)

// label says how much a row's words sound like a total.
type label int

const (
	noLabel      label = iota
	summaryLabel       // "Average"
	partLabel          // "Total North"
	totalLabel         // "Total"
)

// mayBeTotal is a quick test that every label of a total passes. It looks at the
// first three and the last three letters.
func mayBeTotal(p []byte) bool {
	n := len(p)
	if n < 3 || isDigit(p[0]) && isDigit(p[n-1]) {
		return false
	}
	if p[0] >= 0x80 || p[n-1] >= 0x80 {
		return n < 40 && labelOf(p) != noLabel
	}
	three := func(p []byte) [3]byte { return [3]byte{p[0] | 0x20, p[1] | 0x20, p[2] | 0x20} }
	for _, letters := range [2][3]byte{three(p), three(p[n-3:])} {
		switch string(letters[:]) {
		case "tot", "sub", "sum", "gra", "ges", "ins", "zwi", "sou", "som", "ove", "raz", "cel", "top", "yht", "uku", "jum", "kok", "spo", "sku", "i a", "tal", "als", "mme", "amt", "nis":
			return labelOf(p) != noLabel
		}
	}
	return !isLetter(p[0]) && !isDigit(p[0]) && labelOf(p) != noLabel
}

func labelOf(p []byte) label {
	if len(p) > 80 {
		return noLabel
	}
	words := strings.FieldsFunc(strings.ToLower(string(p)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return noLabel
	}
	switch whole := strings.Join(words, ""); whole {
	case "grandtotal", "grandtotals", "subtotals", "soustotal", "totalgénéral", "totalgeneral", "totalgeral", "totalegenerale", "общийитог":
		return totalLabel
	case "average", "avg", "mean", "median", "min", "max", "minimum", "maximum", "count", "mittelwert", "durchschnitt", "moyenne", "promedio", "平均":
		return summaryLabel
	default:
		if isTotalWord(whole) {
			return totalLabel
		}
	}
	first, last := words[0], words[len(words)-1]
	isAtAnEnd := func(total string) bool { return strings.HasPrefix(first, total) || strings.HasSuffix(last, total) }
	if isTotalWord(first) || isTotalWord(last) || slices.ContainsFunc(asianTotals, isAtAnEnd) {
		return partLabel
	}
	return noLabel
}

func isTotalWord(word string) bool {
	switch word {
	case "total", "totals", "subtotal", "sum", "overall", "summe", "gesamt", "gesamtsumme", "gesamtergebnis", "insgesamt", "zwischensumme",
		"totale", "totales", "totaux", "totaal", "subtotaal", "totalt", "somme", "soma", "suma", "summa", "razem", "celkem", "toplam", "yhteensä",
		"ialt", "összesen", "ukupno", "jumlah", "kokku", "kopā", "spolu", "skupaj", "σύνολο", "итого", "всего", "разом", "المجموع", "الإجمالي", "รวม":
		return true
	}
	return slices.Contains(asianTotals, word)
}

// asianTotals also stand at either end of a longer label, with no space.
var asianTotals = []string{"合计", "总计", "小计", "合計", "総計", "總計", "小計", "합계", "총계", "소계"}

// labelOfRow judges a row by its first two words, and by any others before its first number.
func labelOfRow(r row) (found label) {
	seen, hasNumber := 0, false
	for _, c := range r.cells {
		switch {
		case len(c.Text) == 0:
			continue
		case seen >= 2 && hasNumber:
			return found
		case typeOf(c) == Text:
			found = max(found, labelOf(c.Text))
		default:
			hasNumber = true
		}
		seen++
	}
	return found
}
