package extract

import (
	"encoding/binary"
	"strings"
	"testing"

	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/tnef"
)

func winmail() []byte {
	number := func(n int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(n))) }
	attribute := func(id int, value string) string {
		return "\x01" + number(id) + number(len(value)) + value + "\x00\x00"
	}
	property := func(id, kind int, value string) string {
		return number(id<<16|kind) + number(1) + number(len(value)) + value + strings.Repeat("\x00", -len(value)&3)
	}
	named := number(0x8001<<16|0x1040) + strings.Repeat("g", 16) + number(1) + number(2) + "n\x00\x00\x00" + number(2) + strings.Repeat("t", 16)
	return []byte(tnef.Signature + "\x01\x00" + attribute(0x9007, number(1251)) + attribute(0x8004, "Keys\x00") +
		attribute(0x9003, number(2)+named+property(0x1009, 0x102, number(0)+number(0)+"MELA"+number(0)+`{\rtf1 Under the {\b mat}}`)) +
		attribute(0x9002, "") + attribute(0x8010, "\xe4\xe0.txt\x00") + attribute(0x800F, "one") +
		attribute(0x9002, "") + attribute(0x8010, "ORDERS~1.CSV\x00") + attribute(0x800F, "two") +
		attribute(0x9005, number(1)+property(0x3707, 0x1F, string(raw.ToUTF16("Orders 2026.csv\x00")))))
}

func TestWinmail(t *testing.T) {
	const start = "Subject: Keys\n\nUnder the **mat**\n<file да.txt: one>\n"
	data := winmail()
	if _, got := readNamed(t, "winmail.dat", data); got != start+"<file Orders 2026.csv: two>\n" {
		t.Errorf("got %q", got)
	}
	if _, got := readNamed(t, "cut", data[:len(data)-9]); got != start+"<file ORDERS~1.CSV: two>\n"+damagedEnding {
		t.Errorf("cut short, it gives %q", got)
	}
}

func FuzzWinmail(f *testing.F) { fuzzTranscript(f, "application/vnd.ms-tnef", winmail()) }
