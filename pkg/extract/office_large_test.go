package extract

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/pkg/extract/internal/cfb"
	"conch.example/conch.git/pkg/extract/internal/raw"
)

// A brokenFile is one that must end in a note, however large it is.
type brokenFile struct {
	name, mimeType string
	data           []byte
	ending         string
}

// looped leads a compound file's first stream back to its start, from its middle.
func looped(streams ...cfb.Node) []byte {
	const sector = 4096
	file := raw.Bytes(compound(streams...))
	root := file.From((file.U32(48) + 1) * sector)
	for entry := range slices.Chunk(root.Slice(0, sector), 128) {
		if first, size := entry.U32(116), entry.U32(120); size > len(file)/2 {
			copy(file[(file.U32(76)+1)*sector+4*(first+size/sector/2):], pack(u32(first)))
		}
	}
	return file
}

// brokenStreams has the ways in which any compound file can break.
func brokenStreams(format string, streams ...cfb.Node) []brokenFile {
	whole := compound(streams...)
	short := slices.Clone(streams)
	short[0].Data = short[0].Data[:len(short[0].Data)*9/10]
	return []brokenFile{
		{format + " cut", compoundType, whole[:len(whole)*9/10], damagedEnding},
		{format + " with a short stream", compoundType, compound(short...), damagedEnding},
		{format + " whose sectors loop", compoundType, looped(streams...), damagedEnding},
	}
}

func brokenXLS(size int) []brokenFile {
	cell := numberCell(0, 0, 0, 1.5)
	cells := bytes.Repeat(cell, size/len(cell))
	for i := range size / len(cell) {
		copy(cells[i*len(cell)+4:], []byte{byte(i / 64), byte(i / 64 >> 8), byte(i % 64)})
	}
	locked := workbookOf(biff(0x002F, 1, 1, 1, zeros(48)), testSheet{name: "S", records: cells})
	entry := biff(0x0085, u32(0), 0, u8(1), u8(0), "S")
	start := u32(20 + 1001*len(entry) + 4)
	repeated := workbookOf(bytes.Repeat(biff(0x0085, start, 0, u8(1), u8(0), "S"), 1000), testSheet{name: "S", records: cells})
	return append(brokenStreams("xls", workbookOf(nil, testSheet{name: "S", records: cells})),
		brokenFile{"xls locked", compoundType, compound(locked), lockedEnding},
		brokenFile{"xls whose sheets are all one", compoundType, compound(repeated), damagedEnding})
}

func brokenXLSB(t testing.TB, size int) []brokenFile {
	var rows strings.Builder
	cells := strings.Repeat(binaryRecord(16, u32(0), 1.5), 64)
	for row := u32(0); rows.Len() < size; row++ {
		rows.WriteString(binaryRecord(0, row, zeros(13)) + cells)
	}
	m := xlsbMembers().with("xl/sheet.bin", rows.String())
	whole := m.pack(t, zip.Store)
	repeated := m.with("xl/workbook.bin", strings.Repeat(binaryRecord(156, zeros(8), counted("worksheet"), counted("S")), 1000))
	return []brokenFile{
		{"xlsb locked", compoundType, encryptPackage(whole, "another"), lockedEnding},
		{"xlsb cut", xlsbType, whole[:len(whole)*9/10], damagedEnding},
		{"xlsb with a short sheet", xlsbType, m.with("xl/sheet.bin", rows.String()[:rows.Len()-3]).pack(t, zip.Store), damagedEnding},
		{"xlsb whose sheets are all one", xlsbType, repeated.pack(t, zip.Store), damagedEnding},
	}
}

func brokenDOC(size int) []brokenFile {
	body := testRun{text: strings.Repeat("Some words of a short paragraph.\r", size/66)}
	locked := testDocument{stories: [8][]testRun{{body}}, flags: 0x0100}

	// Each section names the same long header.
	const sections = 1000
	var texts []byte
	for range 3 + 3*sections {
		texts = pack(texts, u32(len(body.text)), u32(0))
	}
	repeated := testDocument{stories: [8][]testRun{0: {{text: "a\r"}}, 2: {body}}, structures: map[int][]byte{
		6: pack(zeros(4*sections+4), bytes.Repeat(pack(0, u32(0xFFFFFFFF), zeros(6)), sections)), 11: texts,
	}}
	return append(brokenStreams("doc", testDocument{stories: [8][]testRun{{body}}}.streams()...),
		brokenFile{"doc locked", compoundType, compound(locked.streams()...), lockedEnding},
		brokenFile{"doc whose headers are all one", compoundType, compound(repeated.streams()...), damagedEnding})
}

func brokenPPT(size int) []brokenFile {
	const slides = 100
	box := art(0xF004, 0, art(0xF00D, 0, art(0x0F9F, 0, u32(4)), art(0x0FA8, 0, "Some words in a box")))
	slide := art(0x03EE, 0, art(0x040C, 0, art(0xF002, 0, art(0xF003, 0, bytes.Repeat(box, size/slides/len(box))))))
	deck := func(loops bool, list []byte, encryption []byte) []cfb.Node {
		objects := map[u32][]byte{1: art(0x03E8, 0, art(0x0FF0, 0, list))}
		for id := range u32(slides) {
			objects[100+id] = slide
		}
		if encryption != nil {
			objects[encryptionID] = encryption
		}
		return deckOf(loops, objects)
	}
	var list []byte
	for id := range u32(slides) {
		list = append(list, art(0x03F3, 0, 100+id)...)
	}
	return append(brokenStreams("ppt", deck(false, list, nil)...),
		brokenFile{"ppt locked", compoundType, compound(deck(false, list, art(0x2F14, 0, 2, 2, zeros(100)))...), lockedEnding},
		brokenFile{"ppt whose saves loop", compoundType, compound(deck(true, list, nil)...), damagedEnding},
		brokenFile{"ppt whose slides repeat", compoundType, compound(deck(false, bytes.Repeat(list, 1000), nil)...), damagedEnding})
}

func brokenRTF(size int) []brokenFile {
	of := func(unit string) []byte { return []byte(`{\rtf1 ` + strings.Repeat(unit, size/len(unit))) }
	const pastLimit = "which is past the limit.>\n"
	return []brokenFile{
		{"rtf cut", "text/rtf", of(`Some {\b words}\par `), damagedEnding},
		{"rtf cut in a paragraph", "text/rtf", of(`words `), ">\n"},
		{"rtf cut in a table", "text/rtf", of(`\trowd\cellx9\intbl a\cell\row `), damagedEnding},
		{"rtf cut in a wide table", "text/rtf", of(`\intbl ` + strings.Repeat(`a\cell `, 60) + `\row `), damagedEnding},
		{"rtf cut in an inner table", "text/rtf", of(`\itap2 ` + strings.Repeat(`a\nestcell `, 60) + `\nestrow `), ">\n"},
		{"rtf cut in a table with notes", "text/rtf", of(`\intbl{\footnote n}` + strings.Repeat(`a\cell `, 60) + `\row `), ">\n"},
		{"rtf cut in a picture", "text/rtf", append([]byte(`{\rtf1 a{\pict `), bytes.Repeat([]byte("0"), size)...), damagedEnding},
		{"rtf cut in an object", "text/rtf", append([]byte(`{\rtf1 a{\*\objdata `), bytes.Repeat([]byte("0"), size)...), damagedEnding},
		{"rtf whose groups never close", "text/rtf", of(`{\field `), pastLimit},
	}
}

func brokenMSG(size int) []brokenFile {
	const damagedText = "<note: It is damaged, and some of its text is missing.>\n"
	body := textProperty(0x1000, strings.Repeat("Some words of a line.\r\n", size/46))
	whole := compound(body, numbers(32))
	attachment := storage("__attach_version1.0_#00000000", stream("__substg1.0_37010102", zeros(size)))
	// After its start, each two bytes of this body give 17 from the dictionary. It has no end.
	packed := pack(zeros(4), u32(2*size), "LZFu", u32(0), u8(0), `{\rtf1 a`, bytes.Repeat(pack(u8(0xFF), bytes.Repeat([]byte{0x01, 0x0F}, 8)), size/17))
	return []brokenFile{
		{"msg cut", compoundType, whole[:len(whole)*9/10], damagedEnding},
		{"msg whose sectors loop", compoundType, looped(body, numbers(32)), damagedText},
		{"msg whose attachment loops", compoundType, looped(numbers(32), attachment), "It is damaged or incomplete.>\n"},
		{"msg locked", compoundType, compound(numbers(32), textProperty(0x001A, "IPM.Note.SMIME"), attachment), "Its body is encrypted"},
		{"msg whose packed body never ends", compoundType, compound(numbers(32), stream("__substg1.0_10090102", packed)), ">\n"},
	}
}

func brokenFiles(t testing.TB, size int) []brokenFile {
	return slices.Concat(brokenXLS(size), brokenXLSB(t, size), brokenDOC(size), brokenPPT(size), brokenRTF(size), brokenMSG(size))
}

// However often a file points to the same content, it gives no more than its size allows.
func TestBrokenFilesEndInANoteAndStaySmall(t *testing.T) {
	const size = 200_000
	for _, file := range brokenFiles(t, size) {
		got := transcript(t.Context(), t, documentOf(file.mimeType, file.data))
		if !strings.Contains(got, file.ending) || len(got) > 10*size {
			t.Errorf("%s gives %d bytes that end in %q", file.name, len(got), got[max(0, len(got)-100):])
		}
	}
}
