package server

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/server/internal/preview"
)

func zipOf(files map[string]string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(must(w.Create(name)).Write([]byte(files[name])))
	}
	_ = w.Close()
	return out.String()
}

// numbered fills a pattern with each number up to n, and with a word that only that number has.
func numbered(n int, pattern string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, pattern, i, fmt.Sprintf("mark%dx says that the tide was %d feet high on the quay", i, i*7%31))
	}
	return text.String()
}

func openDocument(kind, body string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	must(must(w.CreateHeader(&zip.FileHeader{Name: "mimetype"})).Write([]byte("application/vnd.oasis.opendocument." + kind)))
	const space = "urn:oasis:names:tc:opendocument:xmlns:"
	fmt.Fprintf(must(w.Create("content.xml")), `<o:document-content xmlns:o="%[1]soffice:1.0" xmlns:t="%[1]stext:1.0" xmlns:g="%[1]stable:1.0" xmlns:d="%[1]sdrawing:1.0">`+
		`<o:body><o:%[2]s>%[3]s</o:%[2]s></o:body></o:document-content>`, space, kind, body)
	_ = w.Close()
	return out.String()
}

var markWord = regexp.MustCompile(`mark\d+x`)

// markedWords returns the words that a preview shows as sent.
func (g *gateway) markedWords(id, file string, marks preview.Marks, converted bool) (words []string) {
	for cursor := "0"; cursor != ""; {
		var w preview.Window
		g.do(fmt.Sprintf("GET /api/attachments/%s/preview?as=text&file=%s&cursor=%s&converted=%t", id, url.QueryEscape(file), cursor, converted), nil).into(&w)
		for i, line := range w.Lines {
			for _, s := range marks.Spans {
				if s.Start < w.Offsets[i+1] && s.End > w.Offsets[i] {
					words = append(words, markWord.FindAllString(fmt.Sprint(line), -1)...)
				}
			}
		}
		cursor = w.Next
	}
	return words
}

func TestThePreviewMarksWhatThePromptHolds(t *testing.T) {
	g := start(t)
	row := `<g:table-row><g:table-cell><t:p>%d</t:p></g:table-cell><g:table-cell><t:p>%s</t:p></g:table-cell></g:table-row>`
	sheet := openDocument("spreadsheet", `<g:table g:name="First">`+fmt.Sprintf(row, 0, "none")+`</g:table><g:table g:name="Tides">`+numbered(5000, row)+`</g:table>`)
	slides := openDocument("presentation", numbered(4000, `<d:page><d:frame><d:text-box><t:p>%d %s</t:p></d:text-box></d:frame></d:page>`))
	text := numbered(6000, "%d %s\n")
	archive := zipOf(map[string]string{"p/a,b.txt": "mark9001x\n", "p/docs/long.txt": text, "p/other.txt": "mark9002x\n"})
	for _, c := range []struct{ name, content, place, summary string }{
		{"a.txt", text, "", `^[\d,]+ of 6,000 lines: best match at 34\d\d.*; 1-`},
		{"a.txt", text, "5-9,20", `^Lines 5-9, 20$`},
		{"a.txt", text, "5-9,20,100-5900", `^[\d,]+ of 5,807 lines: .*20, 100-`},
		{"a.html", "<html>" + numbered(6000, "<p>%d %s</p>"), "", ` lines: best match`},
		{"a.ods", sheet, "", `^[\d,]+ of 5,00\d rows: .*Tides 1-`},
		{"a.ods", sheet, "Tides:10-20", `^Rows 10-20 of Tides$`},
		{"a.ods", sheet, "Tides:500-4900", ` of 4,401 rows: best match at Tides 34.*; Tides 500-`},
		{"a.odp", slides, "", ` of 4,000 slides.*: best match at 34.*; 1`},
		{"a.odp", slides, "3,7-8", `^Slides 3, 7-8$`},
		{"a.odp", slides, "3,500-3900", ` of 3,402 slides.*; 3`},
		{"a.zip", archive, "", `^All 3 files, 1 in part: p/docs/long.txt`},
		{"a.zip", archive, "p/a,b.txt,p/other.txt", `^All 2 files: p/a,b.txt, p/other.txt$`},
		{"a.zip", archive, "p/docs/long.txt#7-9", `p/docs/long.txt`},
	} {
		id := g.add(c.name, c.content)
		message := object{"text": "What does mark3456x say?", "attachments": []string{id}, "places": object{id: c.place}}
		var plan chat.Plan
		g.do("POST /api/plan?prompt=true", message).into(&plan)
		var contents preview.Contents
		g.do("POST /api/attachments/"+id+"/contents", message).into(&contents)
		if summary := contents.Attachment.Summary; !regexp.MustCompile(c.summary).MatchString(summary) {
			t.Errorf("%s#%s: the summary is %q", c.name, c.place, summary)
		}

		marked := g.markedWords(id, "", contents.Marks, contents.Converted)
		for _, s := range contents.Sections {
			if s.File != "" {
				marked = append(marked, g.markedWords(id, s.File, s.Marks, false)...)
			}
		}
		// Only whole lines of the file count: an outline or a profile may quote others.
		var sent []string
		for _, line := range regexp.MustCompile(`(?m)^(\d+[ ,])?mark\d+x( says.*quay)?$`).FindAllString(plan.Prompt, -1) {
			sent = append(sent, markWord.FindString(line))
		}
		marked = slices.Compact(marked)
		if len(sent) == 0 || !slices.Equal(marked, sent) {
			t.Errorf("%s#%s: %d lines are marked, but %d are sent", c.name, c.place, len(marked), len(sent))
		}
	}
}

func TestASheetKeepsItsRowNumbers(t *testing.T) {
	g := start(t)
	path := "GET /api/attachments/" + g.add("orders.xlsx", input("orders.xlsx")) + "/preview"
	var first, second preview.Window
	g.do(path, nil).into(&first)
	g.do(path+"?place=Far", nil).into(&second)
	if got := fmt.Sprint(first.Sheet, first.Numbers, first.Next, first.Rows[2], second.Sheet, second.Previous, second.Rows[0]); got != "Q1[1 2 3 4 5][Day Code Share Note Total]Far[near]" {
		t.Error(got)
	}
}

func TestACardSaysWhatBecomesOfAPicture(t *testing.T) {
	g := start(t)
	encoded := func(width, height int) string {
		var out bytes.Buffer
		_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, width, height)))
		return out.String()
	}
	frames := func(n int) string {
		var out bytes.Buffer
		frame := image.NewPaletted(image.Rect(0, 0, 40, 40), color.Palette{color.Black, color.White})
		_ = gif.EncodeAll(&out, &gif.GIF{Image: slices.Repeat([]*image.Paletted{frame}, n), Delay: make([]int, n)})
		return out.String()
	}
	for content, want := range map[string]string{
		encoded(40, 40):     `"summary":"As a picture"}`,
		encoded(3000, 3000): `"summary":"As a picture, scaled to `,
		encoded(400, 9000):  `"summary":"As a picture in `,
		frames(1):           `"summary":"As a picture"}`,
		frames(2):           "Only the first frame",
	} {
		g.do("POST /api/plan", object{"attachments": []string{g.add("a.png", content)}}).is(http.StatusOK, want)
	}
}

func TestACardWithNoRoomSaysSo(t *testing.T) {
	g := start(t)
	var ids []string
	for i := range 20 {
		ids = append(ids, g.add(fmt.Sprint(i, ".txt"), numbered(700, "%d %s\n")))
	}
	// Somewhere between these lengths of question, the room for each text runs out.
	for words := 0; words < 1500; words += 50 {
		var plan chat.Plan
		g.do("POST /api/plan", object{"text": strings.Repeat("why ", words), "attachments": ids[:1+words%20], "model": "mock-small"}).into(&plan)
		for _, a := range plan.Attachments {
			if told := fmt.Sprint(a.Summary, a.Warnings); a.Summary == "" || strings.Contains(told, ": 0 of") || strings.HasPrefix(told, "0 of") {
				t.Fatalf("with %d words: %s", words, told)
			}
		}
	}
}

func TestAnEmailListsItsTextAndItsFiles(t *testing.T) {
	g := start(t)
	id := g.add("a.eml", "From: a@example.com\nSubject: Tides\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSee the file.\n"+
		"--b\nContent-Type: text/plain\nContent-Disposition: attachment; filename=tides.txt\n\nHigh at noon.\n--b--\n")
	g.do("POST /api/attachments/"+id+"/contents", object{"attachments": []string{id}}).is(http.StatusOK, `{"title":"Its own text","sent":"all"}`, `"sent":"all","file":"tides.txt"`)
	g.do("GET /api/attachments/"+id+"/preview?file=tides.txt", nil).is(http.StatusOK, `"lines":[["High at noon."]]`)
}

func TestAFirstWindowDoesNotWaitForTheWholeDocument(t *testing.T) {
	g := start(t)
	id := g.add("orders.xlsx", input("orders.xlsx"))
	isKept := func() bool { return strings.Contains(fmt.Sprint(g.stored()), "derived/") }
	first := g.do("GET /api/attachments/"+id+"/preview", nil).is(http.StatusOK).body
	keptAtOnce := isKept()
	g.do("POST /api/plan", object{"attachments": []string{id}}).is(http.StatusOK)
	if again := g.do("GET /api/attachments/"+id+"/preview", nil).body; keptAtOnce || !isKept() || again != first {
		t.Errorf("kept by the window: %t, by the plan: %t\n%s\n%s", keptAtOnce, isKept(), first, again)
	}
}
