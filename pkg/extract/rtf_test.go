package extract

import (
	"encoding/hex"
	"strings"
	"testing"
)

const rtfHead = `{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}{\f2\fcharset204 Arial Cyr;}{\f3\fcharset128 MS Mincho;}{\f4\fcharset2 Wingdings;}}` +
	`{\colortbl;\red0\green0\blue0;}{\stylesheet{Normal;}{\s1\b heading 1;}}{\info{\author SECRET}}{\*\generator SECRET}` +
	`{\*\listtable{\list{\listlevel\levelnfc0\levelstartat3{\leveltext\'02\'00.;}}{\listlevel\levelnfc4{\leveltext\'03(\'01);}}\listid5}}` +
	`{\*\listoverridetable{\listoverride\listid5\ls1}}`

func rtfCases() [][2]string {
	native := packaged("notes.txt", "Attached")
	object := hex.EncodeToString(pack(u32(0x501), u32(2), u32(8), "Package\x00", u32(0), u32(0), u32(len(native)), native))
	return [][2]string{
		{`\s1\b Report\par\pard\plain One {\b two} x{\super 2}\line\{3\}\emdash 4`, "# Report\n\nOne **two** x<sup>2</sup>\n{3}—4\n"},
		{`Caf\'e9 {\f2\'ec\'e8\'f0} {\f3\'93\'fa\'96\'7b} 80 {\f1 m}g \u8364?{\uc2\u-10179??\u-8704\'3f\'3f}`, "Café мир 日本 80 μg €😀\n"},
		{`a{\v SECRET{\footnote SECRET}}{\deleted SECRET\par}b{\xe SECRET}{\upr{SECRET}{\*\ud c}}`, "abc\n"},
		{`{\listtext 9.}\ls1 One\par\ilvl1 Sub\par\pard{\pntext\f1\'b7\tab}Dot\par{\pntext\f4\'fe\tab}Done\par`, "3. One\n    (a) Sub\n- Dot\n- ☑ Done\n"},
		{`{\field{\*\fldinst HYPERLINK "https://example.com"}{\fldrslt site}} {\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt}} ` +
			`{\field{\*\fldinst FORMCHECKBOX{\*\formfield\fftype1\ffres1}}{\fldrslt}}`, "[site](https://example.com) μ ☒\n"},
		{`\trowd\cellx2000\cellx3000\intbl Wide\cell C\cell\row\trowd\cellx1000\cellx2000\cellx3000 a\par b\cell\itap2 x\nestcell` +
			`{\*\nesttableprops\trowd\cellx500\nestrow}{\nonesttables\par}\itap1\cell c\cell\row\pard After`,
			"| Wide |  | C |\n| --- | --- | --- |\n| a<br>b | \\| x \\| | c |\n\nAfter\n"},
		{`{\header Internal}{\headerf SECRET}a{\footnote\chftn One}{\v{\*\atnauthor Editor}{\*\annotation Two}}`,
			"a[^1][^c1]\n\n[^1]: One\n\n[^c1]: Comment by Editor: Two\n\nHeader: Internal\n"},
		{`a{\shp{\*\shpinst{\shptxt Box}}{\shprslt Box}}{\shp{\*\shpinst{\sp{\sn fHidden}{\sv 1}}{\shptxt SECRET}}}`, "a\n\nBox\n"},
		{`a{\*\shppict{\pict\pngblip 504e` + "\n" + `47}}{\nonshppict{\pict 00}}{\pict\pngblip\bin3 }{}}`,
			"a[Picture][Picture]\n<picture on line 1: PNG>\n<picture on line 1: }{}>\n"},
		{`{\object\objemb{\*\objdata ` + object + `}{\result Icon}}`, "Icon\n<file notes.txt: Attached>\n"},
		{`\u-10179?a\u-8704?`, "a\uFFFD\n"},
		{`{\mmath{\*\moMath{\mf{\mnum{\mr a+b}}{\mden{\mr 2}}}}{\mmathPict{\pict 00}}}`, "(a+b)/2\n"},
	}
}

func TestRTF(t *testing.T) {
	for _, c := range rtfCases() {
		wantTranscript(t, "text/rtf", []byte(rtfHead+c[0]+"}"), c[1])
	}
}

func TestRTFReadsAcrossItsBuffer(t *testing.T) {
	const unit = `{\f3\'93\'fa}\u8364?\tab x`
	for shift := range len(unit) {
		file := rtfHead + strings.Repeat("\n", shift) + strings.Repeat(unit, 3000) + "}"
		wantTranscript(t, "text/rtf", []byte(file), strings.Repeat("日€\tx", 3000)+"\n")
	}
}

func TestRTFTableMayBeLongerThanCanBeHeld(t *testing.T) {
	const rows = 120_000
	file := `{\rtf1\trowd\cellx2000\intbl Wide\cell\row` + filled(rows, `\trowd\cellx1000\cellx2000 ¹\cell b\cell\row`) + `\pard After}`
	want := "| Wide |  |\n| --- | --- |\n" + filled(rows, "| ¹ | b |\n") + "\nAfter\n"
	if got := transcript(t.Context(), t, documentOf("text/rtf", []byte(file))); got != want {
		t.Errorf("got %d bytes, want %d: %.80q", len(got), len(want), got)
	}
}

func TestRTFThatIsBrokenSaysSo(t *testing.T) {
	wantTranscript(t, "text/rtf", []byte(`{\rtf1 One\par Tw`), "One\n\nTw\n"+damagedEnding)
	for _, open := range []string{`{`, `{\footnote `, `{\shp `, `{\field `, `{\*\moMath{\mf`} {
		wantEnding(t, "text/rtf", []byte(`{\rtf1 `+strings.Repeat(open, 10_000)), "levels deep, which is past the limit.>\n")
	}
}

func FuzzRTF(f *testing.F) {
	minimizeBriefly(f)
	seeds := [][]byte{[]byte(rtfHead + `\ls1 a\par}`)}
	for _, c := range rtfCases() {
		seeds = append(seeds, []byte(`{\rtf1 `+c[0]+"}"))
	}
	fuzzTranscript(f, "text/rtf", seeds...)
}
