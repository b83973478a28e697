package extract

import (
	"strings"
	"testing"
)

func TestWhiteTextOnAWhitePageStaysOut(t *testing.T) {
	const white = `<color val="FFFFFF"/>`
	paragraph := func(own, ofRun string) string {
		return "<p><pPr>" + own + "</pPr><r><t>a</t></r><r><rPr>" + ofRun + "</rPr><t>word</t></r></p>"
	}
	const shading = `<shd val="clear" fill="000080"/>`
	plain := paragraph("", white)
	styled := docxOf(paragraph(`<pStyle val="S"/>`, white))

	for name, file := range map[string]members{
		"plain":         docxOf(plain),
		"white shading": docxOf(paragraph(`<shd val="clear" fill="FFFFFF"/>`, white)),
		"by its style":  docxOf(paragraph("", `<rStyle val="W"/>`)).with("word/styles.xml", `<s><style styleId="W"><rPr>`+white+`</rPr></style></s>`),
		"after a table": docxOf("<tbl/>" + plain),
	} {
		if got, _ := file.read(t); got != "a\nWhite text on the white page was left out." {
			t.Errorf("%s: got %q", name, got)
		}
	}
	for name, file := range map[string]members{
		"highlighted":           docxOf(paragraph("", white+`<highlight val="black"/>`)),
		"outlined":              docxOf(paragraph("", white+`<textOutline/>`)),
		"shaded":                docxOf(paragraph(shading, white)),
		"shaded by its style":   styled.with("word/styles.xml", `<s><style styleId="S"><basedOn val="T"/></style><style styleId="T"><pPr>`+shading+`</pPr></style></s>`),
		"shaded by default":     docxOf(plain).with("word/styles.xml", `<s><docDefaults><pPr>`+shading+`</pPr></docDefaults></s>`),
		"in a table":            docxOf("<tbl><tr><tc>" + plain + "</tc></tr></tbl>"),
		"on a coloured page":    docxOf("").with("word/document.xml", `<document><background color="000000"/><body>`+plain+"</body></document>"),
		"before a shape":        docxOf(plain + "<p><r><drawing><anchor/></drawing></r></p>"),
		"over a header's shape": docxOf(plain).with("word/header.xml", "<hdr><p><r><pict/></r></p></hdr>"),
	} {
		if got, _ := file.read(t); !strings.Contains(got, "aword") || strings.Contains(got, "left out") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestTextInTheColourOfItsSlideStaysOut(t *testing.T) {
	fill := func(colour string) string { return "<solidFill>" + colour + "</solidFill>" }
	white, navy := fill(`<srgbClr val="FFFFFF"/>`), fill(`<srgbClr val="000080"/>`)
	const here, far = `<xfrm><off x="0" y="0"/><ext cx="900" cy="90"/></xfrm>`, `<xfrm><off x="0" y="5000000"/><ext cx="900" cy="90"/></xfrm>`
	box := func(own, ofRun string) string {
		return "<sp>" + here + own + "<txBody><p><r><t>a</t></r><r><rPr>" + ofRun + "</rPr><t>word</t></r></p></txBody></sp>"
	}
	deck := func(shapes, ofLayout string) members {
		return pptxOf(shapes).with(
			"ppt/_rels/s.xml.rels", relationsXML("slideLayout", "l.xml"), "ppt/l.xml", "<l>"+ofLayout+"</l>",
			"ppt/_rels/l.xml.rels", relationsXML("slideMaster", "m.xml"), "ppt/m.xml", `<m><bg><bgRef idx="1001"><schemeClr val="bg1"/></bgRef></bg><clrMap bg1="lt1"/></m>`,
			"ppt/_rels/m.xml.rels", relationsXML("theme", "t.xml"), "ppt/t.xml", `<t><clrScheme><lt1><sysClr val="window" lastClr="FFFFFF"/></lt1></clrScheme></t>`)
	}
	navyPage := "<bg><bgPr>" + navy + "</bgPr></bg>"

	for name, file := range map[string]members{
		"white":            deck(box("", white), ""),
		"by the theme":     deck(box("", fill(`<schemeClr val="bg1"/>`)), ""),
		"navy on navy":     deck(box("", navy), navyPage),
		"far from a shape": deck("<sp>"+far+navy+"</sp>"+box("", white), ""),
	} {
		if got, _ := file.read(t); got != "## Slide 1\n\na\nText in the colour of its background was left out of slide 1." {
			t.Errorf("%s: got %q", name, got)
		}
	}
	for name, file := range map[string]members{
		"white on navy":         deck(box("", white), navyPage),
		"on a picture":          deck("<bg><bgPr><blipFill/></bgPr></bg>"+box("", white), ""),
		"darkened":              deck(box("", fill(`<schemeClr val="bg1"><lumMod val="50000"/></schemeClr>`)), ""),
		"outlined":              deck(box("", "<ln>"+navy+"</ln>"+white), ""),
		"with a shadow":         deck(box("", white+"<effectLst><outerShdw/></effectLst>"), ""),
		"in a filled shape":     deck(box(navy, white), ""),
		"in a styled shape":     deck(box("<style/>", white), ""),
		"over a shape":          deck("<sp>"+here+navy+"</sp>"+box("", white), ""),
		"over a layout's photo": deck(box("", white), "<pic>"+here+"</pic>"),
		"after a group":         deck("<grpSp><sp>"+far+navy+"</sp></grpSp>"+box("", white), ""),
		"animated":              deck(box("", white)+"<timing><spTgt/></timing>", ""),
	} {
		if got, _ := file.read(t); !strings.Contains(got, "aword") || strings.Contains(got, "left out") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
