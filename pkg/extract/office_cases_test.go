package extract

import "strings"

type officeCase struct {
	name string
	file members
	want string
}

// officeCases are written as Word, Excel, PowerPoint and libraries write their
// files, where that differs from LibreOffice.
func officeCases() []officeCase {
	run := func(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }
	p := func(properties, content string) string {
		return "<w:p><w:pPr>" + properties + "</w:pPr>" + content + "</w:p>"
	}
	item := func(list, level, text string) string {
		return p(`<w:numPr><w:ilvl w:val="`+level+`"/><w:numId w:val="`+list+`"/></w:numPr>`, run(text))
	}
	field := func(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }
	cell := func(text string) string { return "<w:tc>" + p("", run(text)) + "</w:tc>" }
	math := func(name, text string) string {
		return "<m:" + name + "><m:r><m:t>" + text + "</m:t></m:r></m:" + name + ">"
	}
	level := func(n, format, pattern, more string) string {
		return `<w:lvl w:ilvl="` + n + `"><w:start w:val="1"/><w:numFmt w:val="` + format + `"/><w:lvlText w:val="` + pattern + `"/>` + more + `</w:lvl>`
	}
	numbering := `<w:numbering><w:abstractNum w:abstractNumId="0">` + level("0", "upperRoman", "Article %1", "") + level("1", "decimalZero", "%1.%2", "<w:isLgl/>") +
		`</w:abstractNum><w:abstractNum w:abstractNumId="1">` + level("0", "bullet", "o", `<w:pPr><w:ind w:left="360"/></w:pPr>`) +
		`</w:abstractNum><w:abstractNum w:abstractNumId="2">` + level("0", "bullet", "o", `<w:pPr><w:ind w:left="720"/></w:pPr>`) + `</w:abstractNum>` +
		`<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/></w:num>` +
		`<w:num w:numId="3"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>` +
		`<w:num w:numId="4"><w:abstractNumId w:val="1"/></w:num><w:num w:numId="5"><w:abstractNumId w:val="2"/></w:num></w:numbering>`
	utf16 := "\xff\xfe" + strings.Join(strings.Split("<document><body><p><r><t>wide</t></r></p></body></document>", ""), "\x00") + "\x00"
	const sheet = "## Sheet: S\n"

	return []officeCase{
		{"docx runs are joined", docxOf(p("", `<w:r><w:rPr><w:b/></w:rPr><w:t>sk_li</w:t></w:r><w:proofErr/><w:r><w:rPr><w:b w:val="1"/><w:i w:val="0"/></w:rPr><w:t>ve_x </w:t></w:r>`+run("&lt;a&gt;"))), "**sk_live_x** <a>\n"},
		{"docx heading in another language", docxOf(p(`<w:pStyle w:val="Mine"/>`, run("Titel"))).with("word/styles.xml",
			`<w:styles><w:style w:styleId="berschrift2"><w:name w:val="heading 2"/><w:basedOn w:val="Mine"/></w:style><w:style w:styleId="Mine"><w:basedOn w:val="berschrift2"/></w:style></w:styles>`), "## Titel\n"},
		{"docx numbers go on and start again", docxOf(item("1", "0", "a")+item("1", "1", "b")+item("2", "0", "c")+item("3", "0", "d")+item("3", "0", "e")).with("word/numbering.xml", numbering),
			"Article I a\n    1.01 b\nArticle II c\nArticle IX d\nArticle X e\n"},
		{"docx lists nest by indent", docxOf(item("4", "0", "a")+item("5", "0", "b")+item("4", "0", "c")).with("word/numbering.xml", numbering), "- a\n    - b\n- c\n"},
		{"docx link fields", docxOf(p("", field("begin")+`<w:r><w:instrText> HYPERLINK "https://exam</w:instrText></w:r><w:r><w:instrText>ple.com/x" \l "y"</w:instrText></w:r>`+field("separate")+run("here")+field("end")+run(" ")+
			`<w:hyperlink r:id="hyperlink">`+run("https://example.com")+`</w:hyperlink>`)), "[here](https://example.com/x#y) https://example.com\n"},
		{"docx tracked changes", docxOf(p(`<w:rPr><w:del/></w:rPr>`, run("one ")+"<w:moveFrom>"+run("moved")+"</w:moveFrom>") + p(`<w:pPrChange><w:pPr><w:pStyle w:val="Heading1"/></w:pPr></w:pPrChange>`, "<w:ins>"+run("two")+"</w:ins>") +
			"<w:tbl><w:tr><w:trPr><w:del/></w:trPr>" + cell("gone") + "</w:tr><w:tr>" + cell("kept") + "</w:tr></w:tbl>"), "one two\n\n| kept |\n| --- |\n"},
		{"docx content controls", docxOf(`<w:sdt><w:sdtPr><w:alias w:val="x"/></w:sdtPr><w:sdtContent><w:tbl><w:sdt><w:sdtContent><w:tr><w:sdt><w:sdtContent>` + cell(`a\|b`) + `</w:sdtContent></w:sdt></w:tr></w:sdtContent></w:sdt></w:tbl></w:sdtContent></w:sdt>`), "| a\\\\\\|b |\n| --- |\n"},
		{"docx forms and symbols", docxOf(p("", `<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>`+field("end")+
			`<w:r><w:t>5</w:t><w:sym w:font="Symbol" w:char="F06D"/><w:sym w:font="Wingdings" w:char="F0FC"/><mc:AlternateContent><mc:Choice><w16se:symEx/></mc:Choice><mc:Fallback><w:t>🙂</w:t></mc:Fallback></mc:AlternateContent></w:r>`)), "☒5μ✓🙂\n"},
		{"docx equations", docxOf(p("", "<m:oMathPara><m:oMath><m:f>"+math("num", "a+b")+math("den", "2")+"</m:f><m:r><m:t>=</m:t></m:r><m:sSup>"+math("e", "x")+math("sup", "2")+"</m:sSup></m:oMath></m:oMathPara>")), "(a+b)/2=x^2\n"},
		{"docx diagrams", docxOf(p("", `<w:r><w:drawing><dgm:relIds r:dm="diagramData"/></w:drawing></w:r>`)).with("word/data.xml", "<d><dgm:pt><dgm:t><a:p><a:r><a:t>Plan</a:t></a:r></a:p></dgm:t></dgm:pt></d>"), "- Plan\n"},
		{"docx charts format their values", docxOf(p("", `<w:r><w:drawing><c:chart r:id="chart"/></w:drawing></w:r>`)).with("word/chart.xml",
			`<s><ser><cat><formatCode>m/d/yy</formatCode><pt idx="0"><v>46085</v></pt><pt idx="1"><v>46086</v></pt></cat><val><formatCode>General</formatCode><pt idx="1"><v>4.4000000000000004</v></pt></val></ser></s>`),
			"[Chart]\n\n|  | Value |\n| --- | --- |\n| 2026-03-04 |  |\n| 2026-03-05 | 4.4 |\n"},
		{"docx imported HTML", docxOf(`<w:altChunk r:id="aFChunk"/>`).with("chunk.html", "<h1>Made</h1>"), "# Made\n"},
		{"docx imported web archive", docxOf(`<w:altChunk r:id="aFChunk"/>`).with("word/_rels/document.xml.rels", relationsXML("aFChunk", "a.mht"), "word/a.mht",
			"Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<h1>Caf=C3=A9</h1>\n--b--"), "# Café\n"},
		{"docx imported text", docxOf(`<w:altChunk r:id="aFChunk"/>`).with("word/_rels/document.xml.rels", relationsXML("aFChunk", "a.txt"), "word/a.txt", "a\r\nb\r\n"), "a\nb\n"},
		{"docx unused first header", docxOf(`<w:sectPr><w:headerReference w:type="first" r:id="header"/></w:sectPr>`).with("word/header.xml", "<w:hdr>"+p("", run("Old"))+"</w:hdr>"), ""},
		{"docx in UTF-16", docxOf("").with("word/document.xml", utf16), "wide\n"},
		{"docx entities stay unexpanded", docxOf("").with("word/document.xml", `<!DOCTYPE d [<!ENTITY e SYSTEM "file:///x">]><document><body>`+p("", run("&e;"))+"</body></document>"), "&e;\n"},

		{"xlsx shared strings", xlsxOf(`<row><c t="s"><v>1</v></c><c t="s"><v>0</v></c></row>`).with("xl/strings.xml",
			`<sst><si><t>a_x000D_`+"\r\n"+`b_x005F_x000D_</t></si><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si></sst>`), sheet + "東京,\"a\nb_x000D_\"\n"},
		{"xlsx formulas without values", xlsxOf(`<row><c><f>1+1</f><v></v></c><c t="str"><f>""</f><v></v></c><c><f>1-1</f><v>0</v></c></row>`), sheet + "=1+1,,0\n"},
		{"xlsx strict dates", xlsxOf(`<row><c t="d" s="1"><v>2026-03-04T09:30:00Z</v></c></row>`), sheet + "2026-03-04 9:30\n"},
		{"xlsx far cells", xlsxOf(`<row r="2"><c r="B2"><v>1</v></c></row><row r="900"><c r="ZZ900"><v>2</v></c></row>`), sheet + "\n,1\n[Rows 3 to 899 are empty]\n[Cell ZZ900: 2]\n"},
		{"xlsx threads come once", xlsxOf("").with("xl/_rels/s.xml.rels", relationsXML("comments", "c.xml", "threadedComment", "t.xml"),
			"xl/c.xml", `<c><comment ref="A1"><t>[Threaded comment] Why?</t></comment></c>`, "xl/t.xml", `<t><threadedComment ref="A1"><text>Why?</text></threadedComment></t>`), sheet + "Comment on A1: Why?\n"},
		{"xlsx charts of any size give their titles", xlsxOf("").with("xl/_rels/s.xml.rels", relationsXML("drawing", "d.xml"), "xl/d.xml", `<d><chart r:id="chart"/></d>`, "xl/_rels/d.xml.rels", relationsXML("chart", "c.xml"),
			"xl/c.xml", `<s><chart><title><t>Load</t></title><ser><val><pt idx="1000000"/></val></ser></chart></s>`), sheet + "[Chart: Load]\n"},
		{"xlsx with only styles", xlsxOf(`<row><c s="1"/></row>`), ""},

		{"pptx placeholders", pptxOf(`<p:sp><p:ph idx="1"/><p:txBody><a:p><a:r><a:t>a</a:t></a:r></a:p><a:p><a:pPr lvl="1"/><a:r><a:t>b</a:t></a:r></a:p></p:txBody></p:sp>` +
			`<p:sp><p:ph type="sldNum"/><p:txBody><a:p><a:fld><a:t>1</a:t></a:fld></a:p></p:txBody></p:sp><p:sp><p:ph type="ctrTitle"/><p:txBody><a:p><a:r><a:t>T</a:t></a:r><a:br/><a:r><a:t>U</a:t></a:r></a:p></p:txBody></p:sp>`), "## Slide 1: T U\n\n- a\n    - b\n"},
		{"pptx with only a picture", pptxOf("<p:pic/>"), ""},

		{"odt deletions in place", odfOf("text", `<tracked-changes><changed-region id="c"><deletion/></changed-region></tracked-changes><p>a<change-start change-id="c"/>b<change-end change-id="c"/><s c="2"/>c`+"\n   d</p>"), "a  c d\n"},
		{"ods short dates", odsOf(`<table-row><table-cell date-value="2026-03-04T09:30:00"><p>03/04/26 09:30</p></table-cell><table-cell value="7"/><table-cell><p>01.02.03</p></table-cell></table-row>`), sheet + "2026-03-04 09:30,7,01.02.03\n"},
		{"ods repeats", odsOf(`<table-row number-rows-repeated="2"><table-cell number-columns-repeated="2"><p>x</p></table-cell><table-cell number-columns-repeated="16382"/></table-row><table-row number-rows-repeated="1048574"><table-cell/></table-row>`), sheet + "x,x\nx,x\n"},
		{"odp notes inside a title", odfOf("presentation", `<page><frame class="title"><text-box><p>T</p><notes/></text-box></frame></page>`), "## Slide 1: T\n"},
		{"odp with empty slides", odfOf("presentation", "<page/><page/>"), ""},

		{"epub self-closing tags", epubOf(`<html><head><title/><script src="a"/></head><body><a id="x"/><h2>One</h2><p>a` + "\n" + ` b<a epub:type="noteref" href="#n">1</a></p><p hidden="">no</p></body></html>`), "## One\n\na b<sup>1</sup>\n"},
		{"epub lists and code", epubOf(`<ol start="3"><li><p>a_b</p><ul><li>c</li></ul></li><li>d</li></ol><pre>x &lt; y` + "\n  z</pre><blockquote><p>q</p><p>r</p></blockquote>"), "3. a_b\n    - c\n4. d\n\n```\nx < y\n  z\n```\n\n> q\n>\n> r\n"},
		{"epub unclosed formatting ends with its paragraph", epubOf(`<p><b id="1"><font>a<p>b &amp;lt; <<u>i> <![CDATA[<c>]]>`), "**a**\n\nb &lt; <i> <c>\n"},
		{"epub in another encoding", epubOf(`<?xml version="1.0" encoding="windows-1251"?><p>` + "\xe4\xe0"), "да\n"},
		{"epub maths", epubOf(`<p><math><semantics><mrow><mfrac><mn>1</mn> <mn>2</mn></mfrac><mo>=</mo><msup><mi>x</mi><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></msup></mrow><annotation>no</annotation></semantics></math>`), "1/2=x^(n+1)\n"},
		{"epub lettered lists", epubOf(`<ol type="a"><li>x<ol type="I" start="4"><li>y</ol><li>z</ol>`), "a. x\n    IV. y\nb. z\n"},
		{"epub hidden cells and code", epubOf(`<table><tr><td>a<td hidden="">no<td>b<tr style="DISPLAY:` + "\n" + `none"><td>no<td>no</table><pre><div>c<i hidden="">no</i></div><div>d</div></pre>`), "| a | b |\n| --- | --- |\n\n```\nc\nd\n```\n"},
		{"epub tables", epubOf(`<table><tr><td rowspan="2">a|b</td><td><ul><li>x</li><li>y</li></ul></td></tr><tr><td>2</td></tr></table>`), "| a\\|b | - x<br>- y |\n| --- | --- |\n|  | 2 |\n"},
	}
}
