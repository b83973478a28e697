package pdf_test

import (
	"bytes"
	"encoding/ascii85"
	"fmt"
	"image"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"conch.example/conch.git/pkg/extract"
)

func TestPagesWithoutText(t *testing.T) {
	background, drawing := page{content: "1 g 0 0 200 200 re f"}, page{content: "10 10 50 50 re f"}
	want(t, pdfOf(page{}, background, says(" ")), "")
	want(t, pdfOf(page{content: at(20, 900, "unseen")}), "<unshown>\n")
	want(t, pdfOf(scan, drawing, says("three"), page{content: scan.content + says("Scanned").content}),
		"<page 1>\n<page 2>\n--- Page 3 ---\nthree\n\n--- Page 4 ---\nScanned\n<page 4>\n")
}

func TestFigures(t *testing.T) {
	caption := at(10, 180, "Sales by region, over the") + at(10, 166, "last three years of trade")
	for name, drawing := range map[string]string{
		"photo":      "q 150 0 0 100 20 20 cm /I Do Q",
		"line chart": "20 20 m 60 120 l 100 60 l 180 140 l S",
		"bar chart":  "20 20 30 60 re 70 20 30 120 re 120 20 30 90 re f",
	} {
		if got := textOf(t, pdfOf(page{content: caption + drawing})); !strings.HasSuffix(got, "trade\n<figure on page 1>\n") {
			t.Errorf("%s gives %q", name, got)
		}
	}
	if got := textOf(t, pdfOf(page{content: caption + "q 20 0 0 20 5 5 cm /I Do Q 5 30 190 100 re S"})); strings.Contains(got, "<figure") {
		t.Errorf("an icon and a frame give %q", got)
	}
}

func TestFieldsAndComments(t *testing.T) {
	filled := says("Form")
	filled.entries = "/Annots[null<</Subtype/Widget/FT/Tx/T(f1)/TU(Surname:)/V(Ng)>><</Subtype/Widget/FT/Btn/T(Agreed)/V/Yes>>" +
		"<</Subtype/Widget/FT/Btn/T(Spam)/V/Off>><</Subtype/Text/Contents(Check\rthis)>><</Subtype/Text/F 2/Contents(hidden)>>]"
	want(t, pdfOf(filled), "<unshown>\n--- Page 1 ---\nForm\n\n[Form field] Surname: Ng\n[Form field] Agreed: Yes\n[Comment] Check\nthis\n")
	wantWithin(t, pdfWith("/AcroForm<</Fields[]/XFA 5 0 R>>", []string{stream("", "<xdp/>")}, says("Please wait")), "<lost: It has an XFA form")
}

func TestRightToLeft(t *testing.T) {
	// A font whose a, b, c and d stand for Hebrew letters, drawn from the left.
	hebrew := says("some English ) Tj /H 12 Tf (dc ba) Tj /F 12 Tf ( and more")
	hebrew.entries = "/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>/H<</Subtype/Type1/BaseFont/Helvetica" +
		"/FirstChar 32/Widths[" + strings.Repeat("500 ", 70) + "]/Encoding<</Differences[97/uni05D0/uni05D1/uni05D2/uni05D3]>>>>>>>>"
	want(t, pdfOf(hebrew), "--- Page 1 ---\nsome English \u05d0\u05d1 \u05d2\u05d3 and more\n")
}

func TestGlyphs(t *testing.T) {
	// As TeX's do, these fonts name their glyphs in ways that PDFium doesn't know.
	unknown := "/Subtype/Type3/FontMatrix[.001 0 0 .001 0 0]/FontBBox[0 0 900 900]/CharProcs<</odd 4 0 R>>" +
		"/Encoding<</Differences[0" + strings.Repeat("/odd", 128) + "]>>/FirstChar 0/LastChar 127/Widths[" + strings.Repeat("1000 ", 54) + "0 0 " + strings.Repeat("1000 ", 72) + "]"
	fonts := "/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>/S<</BaseFont/ABCDEF+CMSY10" + unknown +
		">>/E<</BaseFont/CMEX10" + unknown + ">>/U<</BaseFont/Unknown" + unknown + ">>/B<<" + unknown + ">>>>>>"
	for shown, text := range map[string]string{
		`(Copyright )Tj /S 10 Tf (\015)Tj /F 10 Tf [750(c)-250( 2026)]TJ`:      "Copyright © 2026\n",
		`(a )Tj /S 10 Tf (6)Tj /F 10 Tf (= )Tj /E 10 Tf (P)Tj /F 10 Tf ( P)Tj`: "a ≠ ∑ P\n",
		`[(Jos)-110(\302)443(e Mart\302)305(\365n, or \302e)]TJ`:               "José Martín, or ´e\n",
		`/B 10 Tf (e\036cient 1\0252)Tj`:                                       "efficient 1–2\n",
		`/U 10 Tf (Laid out as ASCII)Tj`:                                       "Laid out as ASCII\n",
		`(Seen)Tj /U 4 Tf (` + strings.Repeat(`7K\003`, 12) + `)Tj`:            "Seen\n<page 1>\n",
	} {
		want(t, pdfOf(page{"BT /F 10 Tf 5 150 Td " + shown + " ET", fonts}), "--- Page 1 ---\n"+text)
	}
}

func TestDoubleLettersThatOverlap(t *testing.T) {
	// As Qt does, it draws each glyph by itself.
	var content string
	for i, x := range []float64{0, 6, 9.34, 12.68, 18.01, 23.34} {
		content += fmt.Sprintf("BT /I 12 Tf %g 150 Td (%c) Tj ET ", 20+x, "affect"[i])
	}
	want(t, pdfOf(page{content, "/Resources<</Font<</I<</Subtype/Type1/BaseFont/Times-Italic>>>>>>"}), "--- Page 1 ---\naffect\n")
}

func TestChineseInAFontThatIsNotEmbedded(t *testing.T) {
	const font = "/Resources<</Font<</C<</Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Subtype/CIDFontType0" +
		"/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>>>>>"
	want(t, pdfOf(page{"BT /C 12 Tf 20 150 Td <5e74> Tj 12 0 Td <62a5> Tj ET", font}), "--- Page 1 ---\n年报\n")
}

func TestLinksAndStyles(t *testing.T) {
	const entries = "/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>/B<</Subtype/Type1/BaseFont/Helvetica-Bold>>>>>>" +
		"/Annots[<</Subtype/Link/Rect[42 162 20 148]/A<</S/URI/URI(https://shop.example/)>>>><</Subtype/Link/Rect[0 0 200 200]/Dest[0/Fit]>>]"
	want(t, pdfOf(page{at(20, 150, "Pay the sum ) Tj /B 12 Tf (now) Tj /F 12 Tf (, please"), entries}),
		"--- Page 1 ---\n[Pay](https://shop.example/) the sum **now**, please\n")
}

func TestTagsAndBookmarksMarkHeadings(t *testing.T) {
	tagged := page{"/H2<</MCID 0>>BDC " + at(20, 150, "Terms") + "EMC /P<</MCID 1>>BDC " + at(20, 136, "Net 30") + "EMC", "/StructParents 0"}
	want(t, pdfWith("/MarkInfo<</Marked true>>/StructTreeRoot 5 0 R", []string{
		"<</Type/StructTreeRoot/K[6 0 R 7 0 R]/ParentTree<</Nums[0[6 0 R 7 0 R]]>>>>",
		"<</S/H2/P 5 0 R/Pg 8 0 R/K 0>>", "<</S/P/P 5 0 R/Pg 8 0 R/K 1>>",
	}, tagged), "--- Page 1 ---\n## Terms\n\nNet 30\n")

	// The second bookmark leads back to the first.
	marked := page{content: "BT /F 18 Tf 20 170 Td (2.1 Terms) Tj ET " + at(20, 140, "Payment is due at once.")}
	want(t, pdfWith("/Outlines<</First 5 0 R>>", []string{"<</Title(Sale)/First 6 0 R>>", "<</Title(Terms)/Next 5 0 R>>"}, marked),
		"--- Page 1 ---\n## 2.1 Terms\n\nPayment is due at once.\n")
}

func TestEmbeddedFiles(t *testing.T) {
	pinned := says("See the files")
	pinned.entries = "/Annots[<</Subtype/FileAttachment/FS<</F(pinned.txt)/EF<</F 5 0 R>>>>>>]"
	broken := []byte(deflated("one two three four", 1))
	broken[len(broken)/2] ^= 0x55
	data := pdfWith("/Names<</EmbeddedFiles<</Names[(a)<</F(inner.pdf)/EF<</F 6 0 R>>>>(b)<</F(bad.txt)/EF<</F 7 0 R>>>>]>>>>",
		[]string{stream("", deflated("a note", 1)), stream("", deflated(string(pdfOf(says("inside"))), 1)), stream("", string(broken))}, pinned)
	// With more readers than workers, one that kept its worker for the inner PDF would wait for ever.
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			want(t, data, "<unshown>\n--- Page 1 ---\nSee the files\n<file inner.pdf: --- Page 1 ---\ninside\n>\n<file bad.txt: It is damaged or incomplete.>\n<file pinned.txt: a note>\n")
		})
	}
	wg.Wait()
}

func TestPublicFiles(t *testing.T) {
	// Its font says that most of the Arabic glyphs stand for nothing.
	stray := func(r rune) bool { return r > unicode.MaxASCII && !unicode.In(r, unicode.Arabic, unicode.Mn) }
	if got := textOf(t, publicPDF(t, "habibi.pdf")); strings.ContainsFunc(got, stray) || !strings.Contains(got, "habibi") {
		t.Errorf("got %+q", got)
	}
	// Raised footnote marks neither break the row nor join its numbers.
	wantWithin(t, publicPDF(t, "google-doc-document.pdf"), "| Population | 273.879.750¹ | 83,190,556² | 8,935,112³ | 67,413,000 | 453 |\n")
	want(t, publicPDF(t, "libreoffice-writer-password.pdf"), "<error: It needs a password.>\n")
	want(t, publicPDF(t, "imagemagick-images.pdf"), "<unshown>\n<page 1>\n<page 2>\n<page 3>\n<page 4>\n<page 5>\n<page 6>\n")
	wantWithin(t, publicPDF(t, "libreoffice-form.pdf"), "[Form field] First Name: Alice\n[Form field] First Name_2: Bob\n")
}

func TestPickedPagesAloneAreRead(t *testing.T) {
	total := 0
	opt := extract.Options{Pick: func(p extract.Place) bool { return p.Number == 2 }, Total: func(_ extract.Unit, n int) { total = n }}
	if got := transcript(t, documentOf(pdfOf(endlessPage(), says("two"), endlessPage())), opt); got != "--- Page 2 ---\ntwo\n" || total != 3 {
		t.Errorf("got %q of %d pages", got, total)
	}
}

func TestAnyPageCanBeDrawn(t *testing.T) {
	var centres []string
	err := extract.Read(t.Context(), documentOf(pdfOf(scan, says("text"))), extract.Options{Draw: true}, func(p extract.Part) error {
		r, err := p.Open()
		if err != nil {
			return err
		}
		m, _, err := image.Decode(r)
		if err == nil {
			centres = append(centres, fmt.Sprint(p.Number, m.Bounds().Size(), m.At(800, 800)))
		}
		return err
	})
	if wanted := []string{"1 (1760,1760) {255 0 0 255}", "2 (1760,1760) {255 255 255 255}"}; err != nil || !slices.Equal(centres, wanted) {
		t.Errorf("got %q, %v", centres, err)
	}
}

func TestManyFilesAtOnce(t *testing.T) {
	var wg sync.WaitGroup
	for _, pages := range []int{300, 1, 70, 2, 3, 150} {
		wg.Go(func() {
			data, text := longPDF(pages)
			want(t, data, text)
		})
	}
	wg.Wait()
}

func TestReadingStopsAtEnough(t *testing.T) {
	data, _ := longPDF(500)
	var done, parts int
	opt := extract.Options{Progress: func(n, _ int) { done = n }}
	err := extract.Read(t.Context(), documentOf(data), opt, func(extract.Part) error { parts++; return extract.ErrEnough })
	if err != nil || done > 2 || parts != 1 {
		t.Errorf("%d parts, %d pages, %v", parts, done, err)
	}
}

func TestDamagedFiles(t *testing.T) {
	data, _ := longPDF(20)
	for _, size := range []int{0, 9, len(data) / 2, len(data) - 200} {
		wantWithin(t, data[:size], "<error: It is damaged or incomplete.>\n")
	}
	// A wrong offset for the index is common, and harmless.
	if got := textOf(t, bytes.Replace(data, []byte("startxref\n"), []byte("startxref\n1"), 1)); !strings.HasSuffix(got, "number 20\n") {
		t.Errorf("got %s", got)
	}
	wantWithin(t, bytes.Replace(data, []byte(" 7 0 R"), []byte(" 0 0 R"), 1), "number 20\n<unshown>\n<lost: The file is damaged at page 2.>\n")
}

func TestAnyFlippedByteInAPageIsNamed(t *testing.T) {
	packed := deflated(at(20, 150, "pay 120"), 5)
	whole := textOf(t, pdfOf(says("one"), page{content: packed}, says("three")))
	for i := 1; i < len(packed); i++ {
		flipped := []byte(packed)
		flipped[i] ^= 0xff
		got := textOf(t, pdfOf(says("one"), page{content: string(flipped)}, says("three")))
		if got != whole && !strings.HasSuffix(got, "<lost: The file is damaged at page 2.>\n") || !strings.Contains(got, "three") {
			t.Errorf("byte %d of %d: got %q", i, len(packed), got)
		}
	}
	want(t, pdfOf(says("one"), page{content: packed[:len(packed)-4]}, says("three")), whole) // without its checksum
}

func TestOtherKindsOfDamageAreNamed(t *testing.T) {
	content := strings.Repeat(at(20, 150, "pay 120"), 5)
	ascii := make([]byte, ascii85.MaxEncodedLen(len(content)))
	ascii = append(ascii[:ascii85.Encode(ascii, []byte(content))], "~>"...)
	for name, c := range map[string]struct{ object, sound, damaged string }{
		"a missing object":  {stream("", content), "\n5 0 obj", "\n0 0 ???"},
		"a wrong reference": {stream("", content), "/Contents 5 0 R", "/Contents 0 0 R"},
		"a wrong filter":    {stream("", deflated(content, 1)), "FlateDecode", "FlateDe0ode"},
		"zeros":             {stream("", content), content[40:120], strings.Repeat("\x00", 80)},
		"ASCII85":           {stream("/Filter/ASCII85Decode", string(ascii)), string(ascii[60:62]), "\xff\xff"},
		"hexadecimal":       {stream("/Filter/ASCIIHexDecode", fmt.Sprintf("%x>", content)), "4254", "4z54"},
	} {
		// The later of a dictionary's two entries counts.
		data := pdfWith("", []string{c.object}, says("one"), page{entries: "/Contents 5 0 R"}, says("three"))
		if got := textOf(t, data); !strings.Contains(got, "pay 120") || strings.Contains(got, "<") {
			t.Errorf("without %s: got %q", name, got)
		}
		got := textOf(t, bytes.Replace(data, []byte(c.sound), []byte(c.damaged), 1))
		if !strings.HasSuffix(got, "three\n<unshown>\n<lost: The file is damaged at page 2.>\n") {
			t.Errorf("%s: got %q", name, got)
		}
	}
	want(t, pdfOf(says("one"), page{entries: "/Contents null/Resources<<>>"}), "--- Page 1 ---\none\n") // a blank page that was put in
}

func TestDamageInAnEncryptedFileIsNamed(t *testing.T) {
	// It has two pages, and opens without a password.
	data, err := os.ReadFile("testdata/encrypted.pdf")
	if err != nil {
		t.Fatal(err)
	}
	want(t, data, "--- Page 1 ---\none\n\n--- Page 2 ---\ntwo\n")
	data[bytes.LastIndex(data, []byte("endstream"))-3] ^= 0xff
	wantWithin(t, data, "<lost: The file is damaged at page 2.>\n")
}

func TestHeavyPages(t *testing.T) {
	// In a long file, the other workers give way to them, and lose none of their pages.
	pages := slices.Repeat([]page{says("light")}, 100)
	bomb := deflated(strings.Repeat(" ", 1<<20), 170)
	pages[0].content, pages[70].content = bomb, bomb
	got := textOf(t, pdfOf(pages...))
	if strings.Count(got, "light") != 98 || !strings.HasSuffix(got, "<lost: Reading pages 1 and 71 takes more than 160 MB of memory, which is past the limit.>\n") {
		t.Errorf("got %s", got)
	}
}

func TestFileOfEndlessPagesIsGivenUp(t *testing.T) {
	endless := page{content: deflated(endlessPage().content, 1) + "%/X Do"}
	wantWithin(t, pdfOf(says("one"), endless, endless, endless, says("five")),
		"<error that may pass: Its pages take too much work, so those from page 5 on were not read.>\n")
}

func TestEndlessPageIsLeftOut(t *testing.T) {
	want(t, pdfOf(says("one"), endlessPage(), says("three")), "--- Page 1 ---\none\n\n--- Page 3 ---\nthree\n<unshown>\n"+
		"<may pass: Reading page 2 takes more than 5 seconds of processor time, which is past the limit.>\n")
}

func FuzzRead(f *testing.F) {
	form := says("a-")
	form.entries = "/Rotate 90/Annots[<</Subtype/Widget/FT/Tx/T(a)/V<FEFF05D0D800>>>]"
	seed := pdfOf(form, scan, page{content: "1 1 9 9 re f"})
	// A fuzzed call that also had to compile PDFium could be taken for a hang.
	textOf(f, seed)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) { textOf(t, data) })
}

func BenchmarkHundredPages(b *testing.B) {
	full := page{content: "BT /F 3 Tf 3.5 TL 10 190 Td " + strings.Repeat("(The quick brown fox jumps over the lazy dog, 120 times a day.) ' ", 50) + "ET"}
	data := pdfOf(slices.Repeat([]page{full}, 100)...)
	textOf(b, data)
	for b.Loop() {
		textOf(b, data)
	}
}
