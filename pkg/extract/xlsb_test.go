package extract

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"testing"
)

const xlsbType = "application/vnd.ms-excel.sheet.binary.macroEnabled.12"

func binaryRecord(id uint64, values ...any) string {
	data := pack(values...)
	return string(append(binary.AppendUvarint(binary.AppendUvarint(nil, id), uint64(len(data))), data...))
}

func counted(text string) []byte { return pack(u32(len([]rune(text))), wideText(text)) }

func xlsbMembers() members {
	r := binaryRecord
	row := func(number u32, flags u8) string { return r(0, number, zeros(7), flags, zeros(5)) }
	text := func(column u32, text string) string { return r(6, column, u32(0), counted(text)) }
	return members{
		"_rels/.rels":                relationsXML("officeDocument", "xl/workbook.bin"),
		"xl/_rels/workbook.bin.rels": relationsXML("worksheet", "sheet.bin", "styles", "styles.bin", "sharedStrings", "strings.bin"),
		"xl/_rels/sheet.bin.rels":    relationsXML("comments", "comments.bin"),
		"xl/workbook.bin":            r(153, u32(1)) + r(156, u32(0), u32(1), counted("worksheet"), counted("Orders")) + r(156, u32(1), u32(2), counted("worksheet"), counted("Salaries")),
		"xl/styles.bin":              r(44, 164, counted("0.0%")) + r(47, 0, 10) + r(617) + r(47, 0, 0) + r(47, 0, 14) + r(47, 0, 164) + r(618),
		"xl/strings.bin":             r(19, u8(0), counted("Café")),
		"xl/comments.bin":            r(635, zeros(20)) + r(637, u8(0), counted("Check this")),
		"xl/sheet.bin": r(60, u32(3), u32(3), u32(2000), u32(0), 1) +
			row(0, 0) + r(7, u32(0), u32(0), u32(0)) + r(2, u32(1), u32(1), u32(366<<2|2)) + r(16, u32(2), 0.125) + text(3, "SECRET column") +
			row(1, 0x10) + text(0, "SECRET row") +
			row(2, 0) + r(10, u32(0), u32(0), u8(1)) + r(3, u32(1), u32(0), u8(7)) + r(8, u32(2), u32(0), counted("worked out")) +
			row(3, 0x10) + text(0, "filtered") +
			r(161, u32(2), u32(3), zeros(8)) + r(163) + r(479, 0, counted(""), counted("&CInternal")),
	}
}

func sampleXLSB(t testing.TB) []byte { return xlsbMembers().pack(t, 0) }

func TestXLSB(t *testing.T) {
	wantTranscript(t, xlsbType, sampleXLSB(t), `## Sheet: Orders
Café,1905-01-01,12.5%
[Row 2 is hidden]
TRUE,#DIV/0!,worked out
filtered

Footer: Internal
Comment on A1: Check this
<note: Hidden row 2 of sheet “Orders” was left out.>
<note: Hidden column D of sheet “Orders” was left out.>
<note: Hidden sheet “Salaries” was left out.>
`)
}

func TestXLSBRecordThatIsCutOffSaysSo(t *testing.T) {
	m := xlsbMembers()
	before, _, _ := strings.Cut(m["xl/sheet.bin"], "w\x00o\x00r\x00k")
	wantEnding(t, xlsbType, m.with("xl/sheet.bin", before).pack(t, 0), damagedEnding)
}

func TestXLSBRunInASymbolFont(t *testing.T) {
	r := binaryRecord
	m := xlsbMembers().with(
		"xl/styles.bin", r(43, zeros(21), counted("Arial"))+r(43, zeros(21), counted("Symbol")),
		"xl/strings.bin", r(19, u8(1), counted("80 mg"), u32(2), 3, 1, 4, 0),
		"xl/sheet.bin", r(0, zeros(17))+r(7, zeros(12)), "xl/comments.bin", "", "xl/workbook.bin", r(156, zeros(8), counted("worksheet"), counted("S")))
	wantTranscript(t, xlsbType, m.pack(t, 0), "## Sheet: S\n80 μg\n")
}

func TestXLSBOfTheBetaOfExcel2007(t *testing.T) {
	m := xlsbMembers().with("xl/workbook.bin", binaryRecord(156, zeros(8), u32(1), counted("worksheet"), counted("Beta")))
	if got := transcript(t.Context(), t, documentOf(xlsbType, m.pack(t, 0))); !strings.HasPrefix(got, "## Sheet: Beta\nCafé,") {
		t.Errorf("got %q", got)
	}
}

func FuzzXLSB(f *testing.F) {
	minimizeBriefly(f)
	m := xlsbMembers()
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(m)), func(name string) bool { return !strings.HasSuffix(name, ".bin") })
	for i, name := range names {
		f.Add(u8(i), m[name])
	}
	f.Fuzz(func(t *testing.T, which u8, data string) {
		transcript(t.Context(), t, documentOf(xlsbType, m.with(names[int(which)%len(names)], data).pack(t, 0)))
	})
}
