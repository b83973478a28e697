package extract

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A sheet stores a date as a serial number of days.
const (
	secondsADay     = 24 * 60 * 60
	unixEpochSerial = 25569
	daysTo1904      = 1462
	firstSerial     = -693593 // the start of the year 1
	lastSerial      = 2958465 // the end of 9999
)

func (t formatToken) isTime() bool { return strings.IndexByte("ymdhnsHNSA", t.kind) >= 0 }

func (s *formatSection) settleDate() {
	var parts []*formatToken
	for i := range s.tokens {
		t := &s.tokens[i]
		if t.isTime() {
			parts = append(parts, t)
		} else if t.kind == '0' && len(parts) > 0 && parts[len(parts)-1].kind|0x20 == 's' && s.decimals < 3 {
			t.kind, t.width = 'f', s.decimals
			s.decimals++
		}
	}
	named := false
	for i, t := range parts {
		afterHours := i > 0 && parts[i-1].kind|0x20 == 'h'
		beforeSeconds := i+1 < len(parts) && parts[i+1].kind|0x20 == 's'
		if t.kind == 'm' && t.width <= 2 && (afterHours || beforeSeconds) {
			t.kind = 'n'
		}
		s.twelveHours = s.twelveHours || t.kind == 'A'
		named = named || (t.kind == 'm' || t.kind == 'd') && t.width > 2
	}
	// The names of months, days and eras are only known in English.
	if s.foreign && named || s.hasEra {
		code := "yyyy-mm-dd"
		if slices.ContainsFunc(parts, func(t *formatToken) bool { return t.kind == 'h' }) {
			code += " hh:mm:ss"
		}
		iso := parseNumberFormat(code).sections[0]
		iso.operator, iso.operand = s.operator, s.operand
		*s = iso
	}
}

func (s *formatSection) appendDate(dst []byte, serial float64, from1904 bool) []byte {
	if serial < firstSerial || serial >= lastSerial+1 {
		return appendGeneral(dst, serial)
	}
	if serial < 0 && s.index('y') < 0 && s.index('m') < 0 && s.index('d') < 0 {
		dst, serial = append(dst, '-'), -serial
	}
	// A time is rounded to what is shown of it, but a bare date never up to the next day.
	unit := math.Pow10(s.decimals)
	if s.index('n') < 0 && s.index('s') < 0 && s.index('S') < 0 {
		unit = 1000
	}
	millis := int64(math.Round(serial*secondsADay*unit)) * int64(1000/unit)
	shift := int64(-unixEpochSerial)
	if from1904 {
		shift += daysTo1904
	} else if serial >= 1 && serial < 60 {
		shift++ // Excel counts a 29 February 1900.
	}
	t := time.UnixMilli(millis + shift*secondsADay*1000).UTC()
	year, month, day := t.Date()
	hour, minute, second := t.Clock()

	start := len(dst)
	number := func(n, width int) {
		if width > 1 && n < 10 {
			dst = append(dst, '0')
		}
		dst = strconv.AppendInt(dst, int64(n), 10)
	}
	for _, token := range s.tokens {
		switch width := token.width; token.kind {
		case 'y':
			if width > 2 {
				number(year, 1)
			} else {
				number(year%100, 2)
			}
		case 'm':
			if width > 2 {
				dst = append(dst, shortName(month.String(), width)...)
			} else {
				number(int(month), width)
			}
		case 'd':
			if width > 2 {
				dst = append(dst, shortName(t.Weekday().String(), min(width, 4))...)
			} else {
				number(day, width)
			}
		case 'h':
			if s.twelveHours {
				number((hour+11)%12+1, width)
			} else {
				number(hour, width)
			}
		case 'n':
			number(minute, width)
		case 's':
			number(second, width)
		case 'f':
			dst = append(dst, byte('0'+t.Nanosecond()/int(math.Pow10(8-width))%10))
		case 'H':
			number(int(millis/3600_000), width)
		case 'N':
			number(int(millis/60_000), width)
		case 'S':
			number(int(millis/1000), width)
		case 'A':
			half, afternoon, _ := strings.Cut(token.text, "/")
			if hour >= 12 {
				half = afternoon
			}
			dst = append(dst, strings.ToUpper(half)...)
		default:
			dst = append(dst, token.text...)
		}
	}
	if s.index('y') < 0 {
		return dst
	}
	return append(dst[:start], spellOutDate(dst[start:], func() string { return t.Format(time.DateOnly) })...)
}

func shortName(name string, width int) string {
	switch width {
	case 3:
		return name[:3]
	case 5:
		return name[:1]
	}
	return name
}
