package table

import (
	"bytes"
	"strings"
	"time"
)

// date is a cell, read in each spelling that fits it.
type date struct {
	day  [2]int32 // as the number YYYYMMDD, by Spelling
	fits spellings
	// clock is the time of day in seconds, or -1. Rest is what follows it: a fraction and a zone.
	clock     int32
	rest      []byte
	shortYear bool
}

// isoDate reads the usual case quickly: 2024-01-31, with or without a time.
func isoDate(p []byte) (day int32, ok bool) {
	if len(p) < 10 || p[4] != '-' || p[7] != '-' {
		return 0, false
	}
	if len(p) > 10 && (len(p) < 16 || len(p) > 35 || p[10] != 'T' && p[10] != ' ' || p[13] != ':' || p[len(p)-1]|0x20 == 'm') {
		return 0, false
	}
	y0, y1, y2, y3, m0, m1, d0, d1 := p[0]-'0', p[1]-'0', p[2]-'0', p[3]-'0', p[5]-'0', p[6]-'0', p[8]-'0', p[9]-'0'
	if max(y0, y1, y2, y3, m0, m1, d0, d1) > 9 {
		return 0, false
	}
	return dayNumber(int(y0)*1000+int(y1)*100+int(y2)*10+int(y3), int(m0*10+m1), int(d0*10+d1))
}

var longestMonth = [12]int{31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func dayNumber(year, month, day int) (int32, bool) {
	if month < 1 || month > 12 || day < 1 || day > longestMonth[month-1] {
		return 0, false
	}
	if month == 2 && day == 29 && time.Date(year, 2, 29, 0, 0, 0, 0, time.UTC).Day() != 29 {
		return 0, false
	}
	return int32(year*10000 + month*100 + day), true
}

// datePart is a number or a month's name.
type datePart struct {
	value, digits int // a name has no digits
	mark          byte
}

// readDate reads a date as people write it: 31.01.2024, 1/31/24 5:00 PM, Jan 31, 2024 or 2024年1月31日.
func readDate(p []byte) (d date) {
	if len(p) < 6 || len(p) > 48 {
		return d
	}
	p = withoutWeekday(p)
	var parts [3]datePart
	for i := range parts {
		var ok bool
		parts[i], p, ok = nextDatePart(p)
		if !ok {
			return d
		}
	}
	if !d.readClock(p) {
		return d
	}
	a, b, c := parts[0], parts[1], parts[2]
	try := func(s Spelling, year, month, day datePart) {
		if year.digits == 2 {
			d.shortYear = true
			// As in POSIX, 69 is the first year of the last century.
			year.value = 1969 + (year.value+31)%100
		}
		number, ok := dayNumber(year.value, month.value, day.value)
		if ok && (year.digits == 2 || year.digits == 4) && month.digits <= 2 && day.digits > 0 && day.digits <= 2 {
			d.day[s] = number
			d.fits |= 1 << s
		}
	}
	only := func(year, month, day datePart) {
		try(DayFirst, year, month, day)
		try(MonthFirst, year, month, day)
	}
	switch {
	case a.digits == 0:
		only(c, a, b)
	case b.digits == 0 && a.digits <= 2:
		only(c, b, a)
	case b.digits != 0 && (a.mark != b.mark || a.mark == ' ' || a.mark == ','):
	case a.digits == 4:
		only(a, b, c)
	case a.mark == '.':
		// 1.2.10 is a version.
		if c.digits == 4 || a.digits == 2 && b.digits == 2 {
			only(c, b, a)
		}
	default:
		try(DayFirst, c, b, a)
		try(MonthFirst, c, a, b)
	}
	return d
}

// withoutWeekday drops the start of a long date such as "Monday, January 15, 2024".
func withoutWeekday(p []byte) []byte {
	word, rest, found := bytes.Cut(p, []byte(", "))
	const weekdays = " monday tuesday wednesday thursday friday saturday sunday montag dienstag mittwoch donnerstag freitag samstag sonntag"
	if found && len(word) >= 3 && strings.Contains(weekdays, " "+strings.ToLower(string(word))) {
		return rest
	}
	return p
}

func nextDatePart(p []byte) (part datePart, rest []byte, ok bool) {
	for part.digits < len(p) && part.digits <= 4 && isDigit(p[part.digits]) {
		part.value = part.value*10 + int(p[part.digits]-'0')
		part.digits++
	}
	rest = p[part.digits:]
	letters := 0
	for letters < len(rest) && (isLetter(rest[letters]) || rest[letters] >= 0x80) {
		letters++
	}
	word := rest[:letters]
	switch {
	case part.digits == 0:
		part.value = monthNumber(word)
		if part.value == 0 {
			return part, nil, false
		}
	case letters == 0, string(word) == "T":
		letters = 0
	default:
		switch string(word) {
		case "st", "nd", "rd", "th":
		case "年", "月", "日", "년", "월", "일":
			part.mark = '-'
		default:
			letters = 0 // a month follows at once, as in 31JAN2024
		}
	}
	rest = rest[letters:]
	if part.mark == 0 && len(rest) > 0 {
		part.mark = rest[0]
	}
	for len(rest) > 0 && strings.IndexByte(" ,./-", rest[0]) >= 0 {
		rest = rest[1:]
	}
	return part, bytes.TrimPrefix(rest, []byte("de ")), true // as in 15 de enero de 2024
}

// monthNumber knows the months in English, German, French, Spanish, Italian,
// Portuguese and Dutch, whole or shortened to three letters or more.
func monthNumber(word []byte) int {
	if len(word) < 3 || len(word) > 10 {
		return 0
	}
	start := " " + strings.ToLower(string(word))
	found := 0
	for i, names := range [...]string{
		" january januar janvier enero gennaio janeiro januari", " february februar février febrero febbraio fevereiro februari",
		" march märz mrz mars marzo março maart mrt", " april avril abril aprile", " may mai mayo maggio maio mei",
		" june juni juin junio giugno junho", " july juli juillet julio luglio julho", " august août agosto augustus",
		" september septembre septiembre settembre setembro", " october oktober octobre octubre ottobre outubro",
		" november novembre noviembre novembro", " december dezember décembre diciembre dicembre dezembro",
	} {
		if strings.Contains(names, start) {
			if found != 0 {
				return 0
			}
			found = i + 1
		}
	}
	return found
}

// readClock reads what follows a date: nothing, or a time such as 17:05:09.25Z or 5:05 PM.
func (d *date) readClock(p []byte) bool {
	d.clock = -1
	p = bytes.TrimPrefix(p, []byte("T"))
	if len(p) == 0 {
		return true
	}
	var fields [3]int32
	count := 0
	for count < 3 {
		digits := 0
		for digits < len(p) && digits < 2 && isDigit(p[digits]) {
			fields[count] = fields[count]*10 + int32(p[digits]-'0')
			digits++
		}
		if digits == 0 {
			return false
		}
		p = p[digits:]
		count++
		if count == 3 || len(p) == 0 || p[0] != ':' {
			break
		}
		p = p[1:]
	}
	if n := len(p) - 2; n >= 0 && p[n+1]|0x20 == 'm' {
		switch p[n] | 0x20 {
		case 'a':
			fields[0] %= 12
		case 'p':
			fields[0] = fields[0]%12 + 12
		default:
			return false
		}
		p = trim(p[:n])
	}
	d.clock, d.rest = fields[0]*3600+fields[1]*60+fields[2], p
	return count >= 2 && fields[0] < 24 && fields[1] < 60 && fields[2] < 60 && len(bytes.Trim(p, "0123456789.:+- ZUTC")) == 0
}

// appendISO writes the date in the form that SQLite's date functions read.
func (d *date) appendISO(dst []byte, s Spelling) []byte {
	two := func(mark string, n int32) {
		dst = append(append(dst, mark...), byte('0'+n/10%10), byte('0'+n%10))
	}
	day := d.day[s]
	two("", day/1000000)
	two("", day/10000)
	two("-", day/100)
	two("-", day)
	if d.clock >= 0 {
		two(" ", d.clock/3600)
		two(":", d.clock/60%60)
		two(":", d.clock%60)
	}
	return append(dst, d.rest...)
}

// AppendDate appends a date that is read in one spelling, as in ISO 8601.
func AppendDate(dst, text []byte, s Spelling) ([]byte, bool) {
	text = trim(text)
	if _, ok := isoDate(text); ok {
		return append(dst, text...), true
	}
	d := readDate(text)
	if !d.fits.has(s) {
		return dst, false
	}
	return d.appendISO(dst, s), true
}
