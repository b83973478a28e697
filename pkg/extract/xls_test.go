package extract

import (
	"crypto/md5"
	"crypto/rc4"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/pkg/extract/internal/cfb"
	"conch.example/conch.git/pkg/extract/internal/raw"
)

func biff(id int, values ...any) []byte {
	data := pack(values...)
	return pack(id, len(data), data)
}

type testSheet struct {
	name    string
	hidden  u8
	records []byte
}

func workbookOf(globals []byte, sheets ...testSheet) cfb.Node {
	head := func(offsets []u32) []byte {
		data := pack(biff(0x0809, 0x0600, 0x05, zeros(12)), globals)
		for i, s := range sheets {
			data = append(data, biff(0x0085, offsets[i], s.hidden, u8(0), u8(len(s.name)), u8(0), s.name)...)
		}
		return append(data, biff(0x000A)...)
	}
	offsets := make([]u32, len(sheets))
	var body []byte
	for i, s := range sheets {
		offsets[i] = u32(len(head(offsets)) + len(body))
		body = pack(body, biff(0x0809, 0x0600, 0x10, zeros(12)), s.records, biff(0x000A))
	}
	return stream("Workbook", head(offsets), body)
}

func narrow(text string) []byte { return pack(len(text), u8(0), text) }

func numberCell(row, column, style int, v float64) []byte { return biff(0x0203, row, column, style, v) }

func textCell(row, column int, text string) []byte { return biff(0x0204, row, column, 0, narrow(text)) }

func rowRecord(row int, flags u8) []byte {
	return biff(0x0208, row, 0, 0, 255, u32(0), flags, zeros(3))
}

// art is a record of a drawing, or of PowerPoint.
func art(kind, instance int, values ...any) []byte {
	data := pack(values...)
	return pack(instance<<4, kind, u32(len(data)), data)
}

func sampleWorkbook() []cfb.Node {
	font := func(name string) []byte { return biff(0x0031, zeros(14), u8(len(name)), u8(0), name) }
	style := func(font, format int) []byte { return biff(0x00E0, font, format, zeros(16)) }
	png := art(0xF01E, 0x6E0, zeros(17), "PNG bytes")
	globals := pack(
		font("Arial"), font("Symbol"), biff(0x041E, 164, narrow("0.0%")),
		style(0, 0), style(0, 14), style(0, 164), style(1, 0),
		biff(0x0018, 0x21, u8(0), u8(1), 11, 0, 1, u32(0), u8(0), u8(0x0D), u8(0x3B), 0, 5, 6, 0, 1),
		biff(0x00EB, art(0xF000, 0, art(0xF001, 1, art(0xF007, 6, u8(6), zeros(35), png)))),
		// The second string runs on into a record with wider characters. The third has fonts.
		biff(0x00FC, u32(3), u32(3), narrow("Day"), 6, u8(0), "Caf"),
		biff(0x003C, u8(1), wideText("é €"), 4, u8(8), 1, "mg/L", 1, 0),
	)
	shape := func(values ...any) []byte { return art(0xF004, 0, pack(values...), art(0xF011, 0)) }
	object := func(kind, id int, parts ...any) []byte {
		return biff(0x005D, 0x15, 18, kind, id, zeros(14), pack(parts...), u32(0))
	}
	objectText := func(text string) []byte {
		return pack(biff(0x01B6, zeros(10), len(text), 16, u32(0)), biff(0x003C, u8(0), text), biff(0x003C, zeros(16)))
	}
	hiddenShape := shape(art(0xF00B, 1, 0x03BF, u32(0x00020002)))
	orders := pack(
		biff(0x0014, narrow("&LInternal&RPage &P")), biff(0x007D, 3, 3, 2000, 0, 1, 0), biff(0x009B),
		rowRecord(3, 0x20), rowRecord(4, 0x21), rowRecord(6, 0x20),
		biff(0x00FD, 0, 0, 0, u32(0)), biff(0x00FD, 0, 1, 0, u32(1)), biff(0x00FD, 0, 2, 3, u32(2)), textCell(0, 3, "SECRET column"),
		biff(0x00BD, 1, 0, 1, u32(46085<<2|2), 0, u32(1990<<2|3), 1), numberCell(1, 2, 2, 0.125),
		biff(0x0205, 2, 0, 0, u8(1), u8(0)), biff(0x0205, 2, 1, 0, u8(7), u8(1)),
		biff(0x0006, 2, 2, 0, zeros(6), 0xFFFF, zeros(8)), biff(0x04BC, zeros(10)), biff(0x0207, narrow("worked out")),
		textCell(3, 0, "SECRET row"), textCell(4, 0, "folded"), textCell(5, 0, "Filter"), textCell(6, 0, "filtered"),
		biff(0x00EC, art(0xF002, 0, art(0xF003, 0, shape(), shape(), hiddenShape, shape(), shape(art(0xF00B, 1, 0x4104, u32(1)))))),
		object(0x19, 1), objectText("Check this"), object(6, 2), objectText("A box"), object(6, 3), objectText("SECRET box"),
		object(5, 4), biff(0x0809, 0x0600, 0x20), biff(0x1025), biff(0x100D, 0, u8(5), u8(0), "Sales"), biff(0x1027, 1), numberCell(0, 0, 0, 9), biff(0x000A),
		object(8, 5, 0x09, 6, 0, u32(0xAB)),
		biff(0x001C, 1, 0, 0, 1),
		biff(0x01B8, 0, 0, 0, 0, zeros(20), u32(3), u32(0x79EAC9E0), zeros(12), u32(42), wideText("https://example.com/\x00")),
	)
	return []cfb.Node{
		workbookOf(globals, testSheet{"Orders", 0, orders}, testSheet{"Salaries", 2, textCell(0, 0, "SECRET sheet")}),
		storage("MBD000000AB", stream("\x01Ole10Native", u32(0), packaged("notes.txt", "Attached"))),
	}
}

func TestXLS(t *testing.T) {
	wantTranscript(t, compoundType, compound(sampleWorkbook()...), `## Sheet: Orders
Day,Café €,μg/L
2026-03-04,19.9,12.5%
TRUE,#DIV/0!,worked out
[Row 4 is hidden]
folded
Filter
filtered

Link on A1: https://example.com/
Comment on A2: Check this
Text box: A box
[Chart: Sales]
[Picture]
<picture on line 14: PNG bytes>
Header: Internal
<note: Hidden row 4 of sheet “Orders” was left out.>
<note: Hidden column D of sheet “Orders” was left out.>
<note: Hidden sheet “Salaries” was left out.>
<file notes.txt: Attached>
`)
}

func TestXLSCellsMayComeInAnyOrder(t *testing.T) {
	var cells [][]byte
	for i := range 12 {
		cells = append(cells, numberCell(i/3, i%3, 0, float64(i)))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		random.Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
		records := pack(textCell(1, 1, "overwritten"), slices.Concat(cells...))
		wantTranscript(t, compoundType, compound(workbookOf(nil, testSheet{name: "S", records: records})), "## Sheet: S\n0,1,2\n3,4,5\n6,7,8\n9,10,11\n")
	}
}

func TestXLSCountsDaysFrom1904(t *testing.T) {
	globals := pack(biff(0x0022, 1), biff(0x00E0, 0, 14))
	wantEnding(t, compoundType, compound(workbookOf(globals, testSheet{name: "S", records: numberCell(0, 0, 0, 366)})), "1905-01-01\n")
}

func TestXLSValuesThatOtherProgramsWrite(t *testing.T) {
	globals := pack(biff(0x041E, 164, narrow("[$-409]m/d/yyyy")), biff(0x00E0, 0, 164))
	records := pack(numberCell(0, 0, 0, 46085), numberCell(0, 1, 0, math.NaN()))
	wantEnding(t, compoundType, compound(workbookOf(globals, testSheet{name: "S", records: records})), "2026-03-04,#NUM!\n")
}

func TestXLSFormulaWithNoResultIsSpeltOut(t *testing.T) {
	formula := func(column int, result float64, flags int, tokens ...any) []byte {
		return biff(0x0006, 0, column, 0, result, flags, u32(0), len(pack(tokens...)), pack(tokens...))
	}
	sum := []any{u8(0x25), 1, 8, 0xC000, 0x0001, u8(0x19), u8(0x10), 0, u8(0x1E), 2, u8(0x05), u8(0x1E), 0, u8(0x41), 27}
	index := biff(0x020B)
	for want, records := range map[string][]byte{
		`"=ROUND(SUM(A2:$B$9)*2,0)"`:        formula(0, 0, 2, sum...),
		"=(a formula with no saved result)": formula(0, 0, 2, u8(0x01), u32(0)),
		"0":                                 pack(index, formula(0, 0, 0, sum...)),
		"0,7":                               pack(formula(0, 0, 2, sum...), formula(1, 7, 2, sum...)),
	} {
		wantTranscript(t, compoundType, compound(workbookOf(nil, testSheet{name: "S", records: records})), "## Sheet: S\n"+want+"\n")
	}
}

func TestXLSWithWrongOffsetsKeepsItsHiddenSheetOut(t *testing.T) {
	book := workbookOf(nil, testSheet{"A", 1, textCell(0, 0, "SECRET")}, testSheet{"B", 0, textCell(0, 0, "Shown")})
	book.Data = slices.Insert(book.Data, 20, biff(0x00E1, 0)...)
	wantTranscript(t, compoundType, compound(book), "## Sheet: B\nShown\n<note: Hidden sheet “A” was left out.>\n")
}

func TestXLSShapeWithNoRoomStaysOut(t *testing.T) {
	box := func(firstRow, lastRow int, text string) []byte {
		shape := art(0xF004, 0, art(0xF010, 0, 0, 0, 0, firstRow, 0, 2, 0, lastRow, 0), art(0xF011, 0))
		return pack(biff(0x00EC, art(0xF002, 0, shape)), biff(0x005D, 0x15, 18, 6, zeros(16)), biff(0x01B6, zeros(10), len(text)), biff(0x003C, u8(0), text))
	}
	for want, records := range map[string][]byte{
		"## Sheet: S\nText box: Shown\n": box(1, 2, "Shown"),
		"":                               box(1, 1, "SECRET"),
		"## Sheet: S\n1\n":               pack(rowRecord(1, 0x20), rowRecord(2, 0x20), numberCell(0, 0, 0, 1), box(1, 2, "SECRET")),
	} {
		wantTranscript(t, compoundType, compound(workbookOf(nil, testSheet{name: "S", records: records})), want)
	}
}

func TestChartOfMicrosoftGraphGivesItsValues(t *testing.T) {
	book := workbookOf(nil, testSheet{records: pack(biff(0x0004, 0, 0, zeros(3), u8(4), u8(0), "East"), biff(0x0003, 0, 1, u8(0), 9, 0.25))})
	book.Data[4] = 0x80
	wantTranscript(t, compoundType, compound(book), "## Sheet: Chart data\nEast,25%\n\n[Chart]\n")
}

func TestXLSChartWithOneSeriesHasItsName(t *testing.T) {
	series := pack(biff(0x1003), biff(0x100D, 0, u8(5), u8(0), "Sales"))
	title := func(flags int) []byte { return pack(biff(0x1025, zeros(24), flags), biff(0x1027, 1)) }
	for _, c := range [][2]string{
		{string(pack(series, title(0))), "[Chart: Sales]\n"},
		{string(pack(series, title(0x40))), "[Chart]\n"},
		{string(pack(series, series, title(0))), "[Chart]\n"},
	} {
		records := pack(biff(0x005D, 0x15, 18, 5, zeros(16)), biff(0x0809, 0x0600, 0x20), c[0], biff(0x000A))
		wantEnding(t, compoundType, compound(workbookOf(nil, testSheet{name: "S", records: records})), c[1])
	}
}

func TestXLSLinkToAFileOnAMac(t *testing.T) {
	link := biff(0x01B8, 0, 0, 0, 0, zeros(20), u32(1), u32(0x0303), zeros(12), 0, u32(7), "a.xlsx\x00", zeros(24), u32(14), u32(8), 4, ":a.xlsx\x00")
	wantEnding(t, compoundType, compound(workbookOf(nil, testSheet{name: "S", records: link})), "Link on A1: a.xlsx\n")
}

func excel95() []cfb.Node {
	head := pack(biff(0x0809, 0x0500, 0x05), biff(0x0042, 1251))
	sheet := pack(biff(0x0809, 0x0500, 0x10), biff(0x0204, 0, 0, 0, 3, "\xec\xe8\xf0"), biff(0x001C, 0, 0, 2, "\xe4\xe0"), biff(0x000A))
	return []cfb.Node{stream("Book", head, biff(0x0085, u32(len(head)+16), 0, u8(1), "\xcb"), biff(0x000A), sheet)}
}

func TestXLSOfExcel95GivesItsEmbeddedFiles(t *testing.T) {
	book := excel95()[0]
	book.Data = slices.Insert(book.Data, len(book.Data)-4, biff(0x005D, u32(1), 8, zeros(60), u32(0xAB))...)
	wantEnding(t, compoundType, compound(book, sampleWorkbook()[1]), "<file notes.txt: Attached>\n")
}

func excel2() []byte {
	return pack(biff(0x0009, 2, 0x10), biff(0x001E, u8(7), "General"), biff(0x001E, u8(4), "0.00"),
		biff(0x0004, 0, 0, zeros(3), u8(3), "Tea"), biff(0x0002, 0, 1, u8(0), u8(1), u8(0), 7), biff(0x000A))
}

func TestXLSOfOlderVersions(t *testing.T) {
	wantTranscript(t, compoundType, compound(excel95()...), "## Sheet: Л\nмир\n\nComment on A1: да\n")
	wantTranscript(t, "application/vnd.ms-excel", excel2(), "## Sheet: Sheet1\nTea,7.00\n")

	// Its header's codes are in lower case, and its cell's style has a record of its own.
	file := pack(biff(0x0009, 2, 0x10), biff(0x0014, u8(9), "&lDraft&p"), biff(0x001E, u8(3), "0.0"), biff(0x001E, u8(2), "0%"), biff(0x0043, u32(1<<16)),
		biff(0x0044, 0), biff(0x0002, 0, 0, u8(0x3F), zeros(2), 7), biff(0x000A))
	wantTranscript(t, "application/vnd.ms-excel", file, "## Sheet: Sheet1\n700%\n\nHeader: Draft\n")
}

// encryptedWorkbook has one cell, and the RC4 encryption of Excel 97.
func encryptedWorkbook(password, text string) cfb.Node {
	sum := func(values ...any) []byte {
		digest := md5.Sum(pack(values...))
		return digest[:]
	}
	salt, verifier := sum("salt"), sum("verifier")
	base := sum(slices.Repeat(pack(sum(wideText(password))[:5], salt), 16))
	encrypt := func(data []byte) []byte {
		out := slices.Clone(data)
		for i, block := range slices.Collect(slices.Chunk(out, 1024)) {
			cipher, _ := rc4.NewCipher(sum(base[:5], u32(i)))
			cipher.XORKeyStream(block, block)
		}
		return out
	}
	book := workbookOf(biff(0x002F, 1, 1, 1, salt, encrypt(pack(verifier, sum(verifier)))), testSheet{name: "S", records: textCell(0, 0, text)})
	encrypted := encrypt(book.Data)
	eachEncrypted(book.Data, func(start, end, _ int) { copy(book.Data[start:end], encrypted[start:]) })
	return book
}

// eachEncrypted visits the part of each record that Excel encrypts.
func eachEncrypted(records raw.Bytes, visit func(start, end, size int)) {
	for at := 0; at < len(records); at += 4 + records.U16(at+2) {
		size := records.U16(at + 2)
		switch records.U16(at) {
		case 0x0809, 0x002F:
		case 0x0085:
			visit(at+8, at+4+size, size)
		default:
			visit(at+4, at+4+size, size)
		}
	}
}

func TestXLSWithExcelsDefaultPasswordOpens(t *testing.T) {
	text := strings.Repeat("long ", 500)
	wantTranscript(t, compoundType, compound(encryptedWorkbook("VelvetSweatshop", text)), "## Sheet: S\n"+text+"\n")
	wantTranscript(t, compoundType, compound(encryptedWorkbook("another", text)), lockedEnding)
}

// obfuscatedWorkbook has one cell, and the XOR obfuscation of Excel 95. The key and the
// verifier are those of Excel's default password.
func obfuscatedWorkbook(verifier int, text string) cfb.Node {
	const key = 0xB359
	mask := []byte("VelvetSweatshop\xbb")
	for i := range mask {
		mask[i] = bits.RotateLeft8(mask[i]^pack(key)[i%2], 2)
	}
	book := workbookOf(biff(0x002F, 0, key, verifier), testSheet{name: "S", records: textCell(0, 0, text)})
	eachEncrypted(book.Data, func(start, end, size int) {
		for at := start; at < end; at++ {
			book.Data[at] = bits.RotateLeft8(book.Data[at]^mask[(at+size)%16], -3)
		}
	})
	return book
}

func TestXLSObfuscatedWithExcelsDefaultPasswordOpens(t *testing.T) {
	text := strings.Repeat("long ", 50)
	wantTranscript(t, compoundType, compound(obfuscatedWorkbook(0x9A0A, text)), "## Sheet: S\n"+text+"\n")
	wantTranscript(t, compoundType, compound(obfuscatedWorkbook(0x1234, text)), lockedEnding)
}

func FuzzXLS(f *testing.F) {
	fuzzStreams(f, sampleWorkbook(), excel95(), []cfb.Node{stream("Book", excel2())}, []cfb.Node{encryptedWorkbook("VelvetSweatshop", "a")})
}
