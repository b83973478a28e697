package extract

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"conch.example/conch.git/internal/typed"
)

// describe gives a line for each part of a file.
func (m members) describe(t *testing.T, opt Options) string {
	t.Helper()
	var out strings.Builder
	err := Read(t.Context(), documentOf(m.officeType(), m.pack(t, zip.Store)), opt, func(p Part) error {
		switch p.Kind {
		case Text:
			fmt.Fprintf(&out, "line %d %v %v %d %q: %q\n", p.Line, p.Place, p.Starts, p.Level, p.Heading, p.Text)
		case Picture, File:
			r, err := p.Open()
			if err != nil {
				return err
			}
			data, err := io.ReadAll(r)
			fmt.Fprintf(&out, "%s line %d %v %q: %s\n", p.Name, p.Line, p.Place, p.Text, data)
			return err
		case Row:
			for _, c := range p.Cells {
				value := fmt.Sprint(c.Number)
				if c.Type == typed.Date {
					value = c.Time().Format(time.DateTime)
				}
				kind := [...]string{"text", "number", "date", "duration", "bool", "error"}[c.Type]
				fmt.Fprintf(&out, "%s %d,%d %s %s %q %v\n", p.Title, p.Row, c.Column, kind, value, c.Text, c.Formula)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantLines(t *testing.T, got string, want ...string) {
	t.Helper()
	if all := strings.Join(want, "\n") + "\n"; got != all {
		t.Errorf("got\n%swant\n%s", got, all)
	}
}

func twoSheets(rows string) members {
	return xlsxOf(rows).with("xl/workbook.xml", `<workbook><sheet name="S" r:id="worksheet"/><sheet name="T" r:id="worksheet"/></workbook>`)
}

func TestHeadingsStartParts(t *testing.T) {
	wantLines(t, epubOf("<p>a<h2>One <b>two</b></h2><p>b<p>c").describe(t, Options{}),
		`line 1 { 0  0} false 0 "": "a\n\n"`,
		`line 3 { 0  0} false 2 "One two": "## One **two**\n\nb\n\nc\n"`)
}

// Counting lines from a part's Row gives each row's number, whatever the gaps and line breaks.
func TestLinesGiveRowNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var rows strings.Builder
	visible := 0
	for row := 1; row < 30_000; row += 1 + random.IntN(3)*random.IntN(2)*random.IntN(15) {
		hidden := random.IntN(20) == 0
		text := []string{"a", "a", "a", "a\nb"}[random.IntN(4)]
		fmt.Fprintf(&rows, `<row r="%d" hidden="%v"><c><v>%[1]d</v></c><c t="str"><v>%[3]s</v></c></row>`, row, hidden, text)
		if !hidden {
			visible++
		}
	}
	file, line := xlsxOf(rows.String()), 1
	err := Read(t.Context(), documentOf(file.officeType(), file.pack(t, zip.Store)), Options{}, func(p Part) error {
		if p.Kind != Text {
			return nil
		}
		if p.Line != line {
			t.Fatalf("line %d is called %d", line, p.Line)
		}
		line += bytes.Count(p.Text, []byte("\n"))
		for i, text := range strings.Split(string(p.Text), "\n") {
			if number, _, isRow := strings.Cut(text, ","); isRow && number != fmt.Sprint(p.Row+i) {
				t.Fatalf("row %s is called %d", number, p.Row+i)
			} else if isRow {
				visible--
			}
		}
		return nil
	})
	if err != nil || visible != 0 {
		t.Errorf("%d rows are missing, %v", visible, err)
	}
}

func TestPicking(t *testing.T) {
	total := ""
	opt := Options{
		Pick:  func(p Place) bool { return p.Title == "T" || p.Unit == Slides && p.Number == 2 },
		Total: func(unit Unit, n int) { total += fmt.Sprint(n, " ", unit, ";") },
	}
	wantLines(t, twoSheets("<row><c><v>1</v></c></row>").describe(t, opt),
		`line 1 {sheet 2 T 0} true 0 "": "## Sheet: T\n"`, `line 2 {sheet 2 T 1} false 0 "": "1\n"`)
	for _, name := range []string{"talk.pptx", "talk.odp"} {
		_, deck := officeFixture(t, name)
		if got := deck.describe(t, opt); !strings.HasPrefix(got, "line 1 {slide 2 Figures 0} true") || strings.Count(got, "\n") != 1 {
			t.Errorf("%s: %s", name, got)
		}
	}
	if total != "2 sheet;3 slide;3 slide;" {
		t.Errorf("the totals are %s", total)
	}
}

func TestTypedCells(t *testing.T) {
	want := []string{
		`line 1 {sheet 1 S 0} true 0 "": "## Sheet: S\n"`,
		`S 2,1 number 0.125 "13%" false`, `S 2,2 date 2026-03-04 12:00:00 "2026-03-04 12:00" false`, `S 2,3 duration 1.5 "36:00:00" true`,
		`S 2,5 text 0 "007" false`, `S 2,6 bool 1 "TRUE" false`, `S 2,7 error 0 "#DIV/0!" true`,
	}
	xlsx := xlsxOf(`<col min="4" max="4" hidden="1"/><row hidden="1"><c><v>9</v></c></row><row><c s="2"><v>0.125</v></c><c s="1"><v>46085.5</v></c>`+
		`<c s="3"><f>1</f><v>1.5</v></c><c><v>9</v></c><c t="str"><v>007</v></c><c t="b"><v>1</v></c><c t="e"><f>1/0</f><v>#DIV/0!</v></c></row>`).
		with("xl/styles.xml", `<s><cellXfs><xf/><xf numFmtId="22"/><xf numFmtId="9"/><xf numFmtId="46"/></cellXfs></s>`)
	wantLines(t, xlsx.describe(t, Options{Cells: true}), want...)
	from1904 := xlsx.with("xl/workbook.xml", `<workbook><workbookPr date1904="1"/><sheet name="S" r:id="worksheet"/></workbook>`,
		"xl/s.xml", strings.Replace(xlsx["xl/s.xml"], "46085.5", "44623.5", 1))
	wantLines(t, from1904.describe(t, Options{Cells: true}), want...)

	cell := func(attributes, text string) string {
		return "<table-cell " + attributes + "><p>" + text + "</p></table-cell>"
	}
	ods := odsOf(`<table-column number-columns-repeated="3"/><table-column visibility="collapse"/><table-row visibility="collapse">` + cell("", "9") + "</table-row><table-row>" +
		cell(`value="0.125"`, "13%") + cell(`date-value="2026-03-04T12:00:00"`, "2026-03-04 12:00") + cell(`formula="1" time-value="PT36H00M00S"`, "36:00:00") +
		cell("", "9") + cell("", "007") + cell(`boolean-value="true"`, "TRUE") + cell(`formula="1/0" string-value="" value-type="error"`, "#DIV/0!") + "</table-row>")
	wantLines(t, ods.describe(t, Options{Cells: true}), want...)
}

func TestPicturesAndEmbeddedFilesHaveTheirPlace(t *testing.T) {
	const pic = `<pic><cNvPr descr="Roof"/><blip r:embed="image"/></pic>`
	rels := relationsXML("image", "/a.png", "package", "/embeddings/b.xlsx", "drawing", "d.xml")
	for name, c := range map[string]struct {
		file members
		want []string
	}{
		"docx": {docxOf(`<p><r><t>a</t></r></p><p><r><t>b</t><br/><drawing><docPr descr="Roof"/>`+pic+`</drawing><object><OLEObject r:id="package"/></object></r></p>`).with("word/_rels/document.xml.rels", rels),
			[]string{`a.png line 4 { 0  0} "Roof": png`, `b.xlsx line 0 { 0  0} "": xlsx`}},
		"docx of a picture alone": {docxOf(`<p><r><pict><imagedata r:id="image"/></pict></r></p>`).with("word/_rels/document.xml.rels", rels),
			[]string{`a.png line 1 { 0  0} "": png`}},
		"pptx": {pptxOf(pic+`<graphicFrame><oleObj r:id="package"/></graphicFrame>`).with("ppt/_rels/s.xml.rels", rels),
			[]string{`a.png line 3 {slide 1  0} "Roof": png`, `b.xlsx line 0 { 0  0} "": xlsx`}},
		"xlsx": {xlsxOf(`<row><c><v>1</v></c></row><oleObject r:id="package"/>`).with("xl/_rels/s.xml.rels", rels, "xl/d.xml", "<d>"+pic+"</d>", "xl/_rels/d.xml.rels", rels),
			[]string{`a.png line 4 {sheet 1 S 0} "Roof": png`, `b.xlsx line 0 { 0  0} "": xlsx`}},
		"xlsx cell": {pictureInCell(), []string{`a.png line 2 {sheet 1 S 0} "Roof": png`}},
		"odt":       {odfOf("text", `<p>a</p><p><frame><image href="a.png"/><desc>Roof</desc></frame></p>`), []string{`a.png line 3 { 0  0} "Roof": png`}},
		"ods": {odsOf(`<shapes><frame><image href="a.png"/></frame></shapes><table-row><table-cell value="1"/></table-row>`),
			[]string{`a.png line 4 {sheet 1 S 0} "": png`}},
		"odp":  {odfOf("presentation", `<page><frame><image href="./a.png"/></frame></page>`), []string{`a.png line 3 {slide 1  0} "": png`}},
		"epub": {epubOf(`<p>a<p><img src="../a.png" alt="Roof"><img src="https://example.com/a.png">`), []string{`a.png line 3 { 0  0} "Roof": png`}},
	} {
		t.Run(name, func(t *testing.T) {
			got := ""
			for line := range strings.Lines(c.file.with("a.png", "png", "embeddings/b.xlsx", "xlsx").describe(t, Options{})) {
				if !strings.HasPrefix(line, "line") {
					got += line
				}
			}
			wantLines(t, got, c.want...)
		})
	}
}

func pictureInCell() members {
	return xlsxOf(`<row><c t="e" vm="1"><v>#VALUE!</v></c><c t="e" vm="2"><v>#VALUE!</v></c><c t="e"><v>#VALUE!</v></c></row>`).with(
		"xl/_rels/workbook.xml.rels", relationsXML("worksheet", "s.xml", "sheetMetadata", "m.xml", "rdRichValue", "v.xml", "rdRichValueStructure", "t.xml", "richValueRel", "r.xml"),
		"xl/m.xml", `<m><rvb i="1"/><rvb i="0"/><valueMetadata><rc v="0"/><rc v="1"/></valueMetadata></m>`,
		"xl/t.xml", `<t><s><k n="_DisplayString"/></s><s><k n="_rvRel:LocalImageIdentifier"/><k n="CalcOrigin"/><k n="Text"/></s></t>`,
		"xl/v.xml", `<r><rv s="0"><v>Leeds</v></rv><rv s="1"><v>0</v><v>5</v><v>Roof</v></rv></r>`,
		"xl/r.xml", `<r><rel r:id="image"/></r>`, "xl/_rels/r.xml.rels", relationsXML("image", "/a.png"))
}

// An original must not be sent where it holds a secret that its text does not show.
func TestOriginalsThatHoldMore(t *testing.T) {
	const run, secret = "<r><t>a</t></r>", "<r><t>secret</t></r>"
	const paragraph, cell = "<p>" + run + "</p>", "<table-cell><p>a</p></table-cell>"
	const shape = "<sp><txBody>" + paragraph + "</txBody></sp>"
	const row, secretCell = "<row><c><v>1</v></c></row>", `<c t="str"><v>secret</v></c>`
	holdsMore := func(file members) (unshown bool) {
		err := Read(t.Context(), documentOf(file.officeType(), file.pack(t, zip.Store)), Options{}, func(p Part) error {
			if bytes.Contains(p.Text, []byte("secret")) {
				t.Errorf("the text has %q", p.Text)
			}
			unshown = unshown || p.Kind == Unshown
			return nil
		})
		if err != nil {
			t.Error(err)
		}
		return unshown
	}
	for name, file := range map[string]members{
		"a deletion":          docxOf("<p>" + run + "<del><r><delText>secret</delText></r></del></p>"),
		"a deleted row":       docxOf("<tbl><tr><trPr><del/></trPr><tc><p>" + secret + "</p></tc></tr></tbl>"),
		"moved text":          docxOf("<moveFrom><p>" + secret + "</p></moveFrom>"),
		"hidden text":         docxOf("<p><r><rPr><vanish/></rPr><t>secret</t></r></p>"),
		"a covered cell":      docxOf("<tbl><tr><tc><vMerge/><p>" + secret + "</p></tc></tr></tbl>"),
		"a comment on none":   docxOf(paragraph).with("word/_rels/document.xml.rels", relationsXML("comments", "c.xml"), "word/c.xml", `<c><comment id="1"><p>`+secret+"</p></comment></c>"),
		"a chart's workbook":  docxOf(paragraph).with("word/embeddings/a.xlsx", "secret"),
		"a macro":             docxOf(paragraph).with("word/vbaProject.bin", "secret"),
		"a hidden row":        xlsxOf(`<row hidden="1">` + secretCell + "</row>"),
		"a hidden column":     xlsxOf(`<col min="1" max="1" hidden="1"/><row>` + secretCell + "</row>"),
		"a hidden comment":    xlsxOf(`<row hidden="1"/>`).with("xl/_rels/s.xml.rels", relationsXML("comments", "c.xml"), "xl/c.xml", `<c><comment ref="A1"><t>secret</t></comment></c>`),
		"a hidden sheet":      xlsxOf("<row>"+secretCell+"</row>").with("xl/workbook.xml", `<workbook><sheet name="S" state="veryHidden" r:id="worksheet"/></workbook>`),
		"a pivot's records":   xlsxOf(row).with("xl/pivotCache/pivotCacheRecords1.xml", "secret"),
		"a hidden slide":      pptxOf("").with("ppt/s.xml", `<sld show="0"><sp><txBody><p>`+secret+"</p></txBody></sp></sld>"),
		"a hidden shape":      pptxOf(`<sp><nvSpPr><cNvPr hidden="1"/></nvSpPr><txBody><p>` + secret + "</p></txBody></sp>"),
		"a hidden group":      pptxOf(`<grpSp><nvGrpSpPr><cNvPr hidden="1"/></nvGrpSpPr><sp><txBody><p>` + secret + "</p></txBody></sp></grpSp>"),
		"a deletion in ODT":   odfOf("text", `<tracked-changes><changed-region id="c"><deletion><p>secret</p></deletion></changed-region></tracked-changes>`),
		"a hidden section":    odfOf("text", `<section display="none"><p>secret</p></section>`),
		"a hidden row in ODS": odsOf(`<table-row visibility="collapse"><table-cell><p>secret</p></table-cell></table-row>`),
		"hidden HTML":         epubOf("<p hidden>secret"),
	} {
		if !holdsMore(file) {
			t.Errorf("%s may be sent", name)
		}
	}
	for _, file := range []members{docxOf(paragraph), xlsxOf(row + `<row hidden="1"/>`), pptxOf(shape), odsOf("<table-row>" + cell + "</table-row>"), epubOf("a")} {
		if holdsMore(file) {
			t.Errorf("%v may not be sent", file)
		}
	}
}

// However many sheets have hidden rows, a few notes name them all.
func TestNotesOfManySheets(t *testing.T) {
	file := xlsxOf(`<row hidden="1"><c><v>1</v></c></row>`).with("xl/workbook.xml", "<workbook>"+filled(7, `<sheet name="S¹" r:id="worksheet"/>`)+"</workbook>")
	const end = "Hidden row 1 of sheet “S4” was left out.Hidden rows or columns were also left out of “S5”, “S6” and “S7”."
	if got, err := file.read(t); err != nil || !strings.HasSuffix(got, end) {
		t.Errorf("got %q, %v", got, err)
	}
}

// A long table is written in pieces, which must join up, and so has no limit of its own.
func TestLongTable(t *testing.T) {
	const rows = 200_000 // More than could be held at once.
	row := "<tr><tc><p><r><t>¹</t></r></p></tc><tc/></tr>"
	got, err := docxOf("<tbl><tr><tc><p><r><t>a</t></r></p></tc><tc/><tc/></tr>" + filled(rows, row) + "</tbl><tbl>" + filled(1, row) + "</tbl>").read(t)
	want := "| a |  |  |\n| --- | --- | --- |\n" + filled(rows, "| ¹ |  |  |\n") + "\n| 1 |  |\n| --- | --- |\n"
	if err != nil || got != want {
		t.Errorf("%v: got %d bytes, want %d", err, len(got), len(want))
	}
}

func TestOfficeFileInOpenDocument(t *testing.T) {
	file := odfOf("text", `<p><frame><object-ole href="./Obj1"/></frame></p>`).with("Obj1", "PK...")
	wantLines(t, file.describe(t, Options{}), `Obj1 line 0 { 0  0} "": PK...`)
}

// Slides share their memory, so nothing of one may show in another.
func TestSlidesKeepTheirOwnText(t *testing.T) {
	const master = `<s><master-page name="M¹"><frame class="footer"><p>Footer ¹</p></frame></master-page></s>`
	const slide = `<page master-page-name="M¹"><frame class="title"><p>Title ¹</p></frame><frame><text-box><p>Words ¹</p></text-box></frame></page>`
	got, err := odfOf("presentation", filled(300, slide)).with("styles.xml", "<all>"+filled(300, master)+"</all>").read(t)
	if want := filled(300, "## Slide ¹: Title ¹\n\nWords ¹\n\nFooter: Footer ¹\n\n"); got+"\n" != want || err != nil {
		t.Errorf("got %.300q, %v", got, err)
	}
}
