package extract

import "fmt"

// shownCases are those in which what a person sees differs from the file's bare text.
func shownCases() []officeCase {
	const sheet = "## Sheet: S\n"
	run := func(properties, text string) string { return "<r><rPr>" + properties + "</rPr><t>" + text + "</t></r>" }
	item := func(list, text string) string {
		return `<p><pPr><numId val="` + list + `"/></pPr>` + run("", text) + "</p>"
	}
	bullets := func(list, character string) string {
		return `<abstractNum abstractNumId="` + list + `"><lvl ilvl="0"><numFmt val="bullet"/><lvlText val="` + character + `"/><rPr><rFonts ascii="Wingdings"/></rPr></lvl></abstractNum>` +
			`<num numId="` + list + `"><abstractNumId val="` + list + `"/></num>`
	}
	row := func(attributes string, n int) string {
		return fmt.Sprintf("<row %s><c><v>%d</v></c></row>", attributes, n)
	}
	odsRow := func(attributes string, n int) string {
		return fmt.Sprintf(`<table-row %s><table-cell value="%d"/></table-row>`, attributes, n)
	}
	const hidden, filter = `hidden="1"`, `<autoFilter ref="A1:A2"><filterColumn><filters/></filterColumn></autoFilter>`
	filtered := row("", 1) + row(hidden, 2) + row(hidden, 3) + row("", 4)
	const afterFilter = sheet + "1\n2\n[Row 3 is hidden]\n4\nHidden row 3 of sheet “S” was left out."
	shape := func(placeholder, place, text string) string {
		return "<sp>" + placeholder + place + "<txBody><p><pPr><buNone/></pPr>" + run("", text) + "</p></txBody></sp>"
	}
	at := func(top int) string { return fmt.Sprintf(`<xfrm><off x="0" y="%d"/><ext cx="90" cy="5"/></xfrm>`, top) }
	layout := relationsXML("slideLayout", "l.xml")

	return []officeCase{
		{"docx symbol fonts by style", docxOf(`<p>`+run(`<rStyle val="G"/>`, "m")+run(`<rStyle val="G"/><rFonts ascii="Arial"/>`, "g")+run(`<rFonts ascii="Wingdings 2"/>`, "\uf052")+`</p>`).
			with("word/styles.xml", `<s><style styleId="G"><rPr><rFonts ascii="Symbol"/></rPr></style></s>`), "μg☑\n"},
		{"docx checklists", docxOf(item("1", "a")+item("2", "b")+item("3", "c")).with("word/numbering.xml", "<n>"+bullets("1", "\uf0fe")+bullets("2", "\uf0a8")+bullets("3", "\uf0a7")+"</n>"),
			"- ☑ a\n- ☐ b\n- c\n"},
		{"docx drop caps", docxOf(`<p><pPr><framePr dropCap="drop"/></pPr>` + run("", "O") + "</p><p>" + run("", "nce") + "</p>"), "Once\n"},
		{"docx paragraphs are no headings", docxOf("<p>" + run("", "# of items") + "<r><br/></r>" + run("", "## 2") + "<r><br/></r>" + run("", "#3") + "</p>"), "\\# of items\n\\## 2\n#3\n"},

		{"xlsx check boxes", xlsxOf(`<control shapeId="1" r:id="on"/><control shapeId="2" r:id="off"/>`).with("xl/_rels/s.xml.rels", relationsXML("drawing", "d.xml", "on", "on.xml", "off", "off.xml"),
			"xl/on.xml", `<f objectType="CheckBox" checked="Checked"/>`, "xl/off.xml", `<f objectType="CheckBox"/>`,
			"xl/d.xml", `<d><sp><nv><cNvPr id="1"/></nv><txBody><t>Brakes</t></txBody></sp><sp><nv><cNvPr id="2"/></nv><txBody><t>Horn</t></txBody></sp></d>`), sheet + "Text box: ☒ Brakes\nText box: ☐ Horn\n"},
		{"xlsx diagrams and automatic chart titles", xlsxOf("").with("xl/_rels/s.xml.rels", relationsXML("drawing", "d.xml"), "xl/_rels/d.xml.rels", relationsXML("data", "m.xml", "chart", "c.xml"),
			"xl/d.xml", `<d><relIds dm="data"/><chart r:id="chart"/></d>`, "xl/m.xml", "<m><t><p>"+run("", "Plan")+"</p></t><t><p>"+run("", "Do")+"</p></t></m>",
			"xl/c.xml", `<c><chart><title/><ser><tx><v>Sales</v></tx></ser></chart></c>`), sheet + "Text box: Plan Do\n[Chart: Sales]\n"},
		{"xlsx dates that LibreOffice spelt out", xlsxOf(`<row><c s="0"><v>41286</v></c><c><v>NaN</v></c></row>`).with(
			"xl/workbook.xml", `<workbook><workbookPr dateCompatibility="false"/><sheets><sheet name="S" r:id="worksheet"/></sheets></workbook>`,
			"xl/styles.xml", `<s><numFmts><numFmt numFmtId="165" formatCode="m/d/yyyy"/></numFmts><cellXfs><xf numFmtId="165"/></cellXfs></s>`), sheet + "2013-01-12,#NUM!\n"},
		{"xlsx symbol fonts", xlsxOf(`<row><c s="1" t="str"><v>ü</v></c><c t="inlineStr"><is>`+run(`<rFont val="Symbol"/>`, "m")+run("", "g")+`</is></c></row>`).
			with("xl/styles.xml", `<s><fonts><font/><font><name val="Wingdings"/></font></fonts><cellXfs><xf/><xf fontId="1"/></cellXfs></s>`), sheet + "✓,μg\n"},
		{"xlsx runs that leave their cell's symbol font", xlsxOf(`<row><c s="1" t="s"><v>0</v></c></row>`).with("xl/strings.xml", "<sst><si>"+run("", "·")+run(`<rFont val="Arial"/>`, " dose")+"</si></sst>",
			"xl/styles.xml", `<s><fonts><font><name val="Symbol"/></font></fonts><cellXfs><xf/><xf fontId="0"/></cellXfs></s>`), sheet + "• dose\n"},
		{"xlsx buttons are not hidden", xlsxOf("").with("xl/_rels/s.xml.rels", relationsXML("drawing", "d.xml"), "xl/d.xml",
			`<d><sp><nv><cNvPr hidden="1"><compatExt/></cNvPr></nv><txBody><t>Go</t></txBody></sp><sp><nv><cNvPr hidden="1"/></nv><txBody><t>No</t></txBody></sp></d>`), sheet + "Text box: Go\n"},
		{"xlsx day zero", xlsxOf(`<row><c s="1"><v>0</v></c><c s="1"><v>0.5</v></c><c s="1"><v>1</v></c></row>`), sheet + "0,12:00:00,1900-01-01 0:00\n"},
		{"xlsx pictures and linked values in cells", pictureInCell(), sheet + "[Picture: Roof],Leeds,#VALUE!\n"},
		{"xlsx headers and footers", xlsxOf(row("", 1) + `<oddHeader>&amp;C&amp;A</oddHeader><oddFooter>&amp;L&amp;"Arial,Bold"&amp;10&amp;K000000R&amp;&amp;D: Internal&amp;RPage &amp;P of &amp;N</oddFooter>`),
			sheet + "1\n\nFooter: R&D: Internal\n"},
		{"xlsx hidden columns keep their place", xlsxOf(`<col min="2" max="3" hidden="1"/><row><c><v>1</v></c><c><v>2</v></c><c><v>3</v></c><c><v>4</v></c></row>`),
			sheet + "1,,,4\nHidden columns B to C of sheet “S” were left out."},
		{"xlsx folded rows are data", xlsxOf(row(hidden+` outlineLevel="1"`, 1)), sheet + "1\n"},
		{"xlsx filtered rows are data", xlsxOf("").with("xl/s.xml", "<w><sheetData>"+filtered+"</sheetData>"+filter+"</w>"), afterFilter},
		{"xlsx rows that a table filters", xlsxOf(filtered).with("xl/_rels/s.xml.rels", relationsXML("table", "t.xml"), "xl/t.xml", "<t>"+filter+"</t>"), afterFilter},
		{"xlsx rows of an advanced filter", xlsxOf(`<sheetPr filterMode="1"/>`+filtered).with("xl/workbook.xml",
			`<workbook><sheet name="S" r:id="worksheet"/><definedName name="_xlnm._FilterDatabase" localSheetId="0">S!$A$1:$A$2</definedName></workbook>`), afterFilter},
		{"xlsx filter buttons alone hide nothing", xlsxOf("").with("xl/s.xml", "<w><sheetData>"+filtered+`</sheetData><autoFilter ref="A1:A4"/></w>`),
			sheet + "1\n[Rows 2 to 3 are hidden]\n4\nHidden rows 2 to 3 of sheet “S” were left out."},

		{"ods filtered and folded rows are data", odsOf(`<table-row-group display="false">` + odsRow(`visibility="collapse"`, 1) + "</table-row-group>" +
			odsRow(`visibility="filter"`, 2) + odsRow(`visibility="collapse"`, 3) + odsRow("", 4)), afterFilter},
		{"ods day zero", odsOf(`<table-row><table-cell date-value="1899-12-30"><p>12/30/99</p></table-cell></table-row>`), sheet + "0\n"},

		{"pptx placeholders lie where the layout has them", pptxOf(shape(`<ph idx="2"/>`, "", "c")+shape("", at(40), "b")+shape(`<ph idx="1"/>`, "", "a")).with(
			"ppt/_rels/s.xml.rels", layout, "ppt/l.xml", "<l>"+shape(`<ph idx="1"/>`, "", "Click")+shape(`<ph idx="2"/>`, at(60), "Click")+"</l>",
			"ppt/_rels/l.xml.rels", relationsXML("slideMaster", "m.xml"), "ppt/m.xml", "<m>"+shape(`<ph type="body" idx="1"/>`, at(20), "Click")+"</m>"),
			"## Slide 1\n\na\n\nb\n\nc\n"},
		{"pptx dates and converted footers", pptxOf(shape(`<cNvPr name="Footer Placeholder 4"/>`, at(95), "Draft")+shape(`<cNvPr name="Date Placeholder 3"/>`, at(40), "Moved")+
			shape(`<ph type="dt"/>`, "", "May 2026")+`<sp><ph type="dt"/><txBody><p><fld><t>1 June 2026</t></fld></p></txBody></sp>`).with(
			"ppt/presentation.xml", `<presentation><sldIdLst><sldId r:id="slide"/></sldIdLst><sldSz cy="100"/><notesSz cy="100"/></presentation>`,
			"ppt/_rels/s.xml.rels", relationsXML("notesSlide", "n.xml"),
			"ppt/n.xml", "<n>"+shape("", "", "Smile")+shape("", at(0), "&lt;header>")+shape(`<cNvPr name="Footer Placeholder 2"/>`, at(95), "Printed")+`<sp><txBody><p><fld><t>7</t></fld></p></txBody></sp></n>`),
			"## Slide 1\n\nMoved\n\nFooter: Draft\n\nFooter: May 2026\n\nSpeaker notes: Smile\n"},
		{"pptx footers", pptxOf(shape("", "", "a")+shape(`<ph type="ftr"/>`, "", "Draft")).with(
			"ppt/presentation.xml", `<presentation><sldIdLst><sldId r:id="slide"/><sldId r:id="slide"/></sldIdLst><sldSz cy="100"/></presentation>`,
			"ppt/_rels/s.xml.rels", layout, "ppt/l.xml", "<l>"+shape("", at(95), "Sensitivity: Internal")+shape("", at(50), "Art")+shape("", at(60), "&lt;date/time> 01:41")+shape("", at(95), "‹#›")+"</l>"),
			"## Slide 1\n\na\n\nFooter: Draft\n\nFooter: Sensitivity: Internal\n\nBackground: Art\n\n## Slide 2\n\na\n"},
		{"pptx numbers with no value", pptxOf(`<sp><txBody><p><r><t>&lt;number></t></r><fld><t>&lt;number></t></fld></p></txBody></sp>`), "## Slide 1\n\n<number>\n"},
		{"pptx symbols", pptxOf(`<sp><txBody><p><pPr><buFont typeface="Wingdings"/><buChar char="þ"/></pPr>` + run(`<sym typeface="Symbol"/>`, "5 \uf06dm") + "</p></txBody></sp>"),
			"## Slide 1\n\n- ☑ 5 μm\n"},
		{"odp reading order and footers", odfOf("presentation", `<footer-decl name="f">Internal</footer-decl><page use-footer-name="f">`+
			`<rect y="2in" width="9cm" height="1cm"><p>b</p></rect><g><rect y="3cm" width="9cm" height="1cm"><p>a</p></rect></g></page>`), "## Slide 1\n\na\n\nb\n\nFooter: Internal\n"},
		{"odt symbol fonts", members{"content.xml": `<d><automatic-styles><style name="G" family="text"><text-properties font-name="Symbol1"/></style></automatic-styles>` +
			`<text><p><span style-name="G">m</span>g</p></text></d>`}, "μg\n"},

		{"epub descriptions", epubOf("a").with("b/book.opf", `<p><description>&lt;p>A &lt;b>tale&lt;/b></description><item id="a" href="one%20page.xhtml" media-type="text/html"/><itemref idref="a"/></p>`),
			"Description: A tale\n\na\n"},
		{"epub symbols and check boxes", epubOf(`<p><font face="Symbol">m</font>g <span style="font-family: 'Wingdings 2'">R</span> <input type="checkbox" checked=""/>`), "μg ☑ ☒\n"},
		{"epub tables in tables", epubOf(`<table><tr><td>Part<td>Sizes<tr><td>Bolt<td><table><tr><td>M4<td>12<tr><td>M6<td>7</table></table>`),
			"| Part | Sizes |\n| --- | --- |\n| Bolt | \\| M4 \\| 12 \\|<br>\\| M6 \\| 7 \\| |\n"},
		{"epub tables that only place others", epubOf(`<table><tr><td>Bill<tr><td><table><tr><td>M4<td>12</table></table>`), "Bill\n\n| M4 | 12 |\n| --- | --- |\n"},
	}
}
