package main

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/store"
)

// sizes are the table's columns: small, usual, and ten times that.
var sizes = [3]struct{ bytes, pages, rows, pixels, turns, chats, reply, draft int }{
	{2 << 10, 1, 4, 120_000, 2, 10, 2 << 10, 100},
	{3 << 20, 100, 40, 4_800_000, 200, 1_000, 30 << 10, 300 << 10},
	{30 << 20, 1000, 400, 48_000_000, 2_000, 10_000, 300 << 10, 3000 << 10},
}

const legend = `Small, usual and ten times: text of 2 KB, 3 MB and 30 MB; PDFs of 1, 100 and 1,000 pages; sheets of
1,000 columns and 4, 40 and 400 rows; photos of 0.1, 4.8 and 48 megapixels; chats of 2, 200 and 2,000 turns
among 10, 1,000 and 10,000 chats; replies of 2, 30 and 300 KB; typed text of 0.1, 300 and 3,000 KB.`

// shape is one kind of input, which is made only if a route needs it.
type shape struct {
	name, file string
	data       func() []byte
}

func files(dir string, size int) []shape {
	s := sizes[size]
	text := func(name, file, head, line string) shape {
		return shape{name, file, sync.OnceValue(func() []byte { return []byte(numbered(head, line, s.bytes)) })}
	}
	return []shape{
		text("a log", "a.log", "", "2026-03-01T10:00:00Z INFO request %d was served\n"),
		text("one line", "a.json", "", `{"id":%d,"tags":["a","b"]},`),
		{"all <", "a.html", func() []byte { return bytes.Repeat([]byte("<"), s.bytes) }},
		text("CSV", "a.csv", "", "%d;\"Lamp, brass\";12,50;in stock\n"),
		text("CSV in Windows-1252", "b.csv", "", "%d;Ren\xe9e;K\xf6ln;12,50 \x80\n"),
		{"code", "a.go", sync.OnceValue(func() []byte { return []byte(repeated(source("pkg/*/*.go"), s.bytes)) })},
		{"PDF", "a.pdf", func() []byte { return must(os.ReadFile(filepath.Join(dir, fmt.Sprint(s.pages, ".pdf")))) }},
		{"a wide sheet", "a.xlsx", sync.OnceValue(func() []byte { return workbook(s.rows, 1000) })},
		{"a photo", "a.jpg", sync.OnceValue(func() []byte { return photo(s.pixels) })},
	}
}

// replies are long replies in Markdown, by their shape.
func replies(size int) map[string]string {
	n := sizes[size].reply
	return map[string]string{
		"a manual":       repeated(source("docs/*.md"), n),
		"one code block": "````go\n" + repeated(source("pkg/store/*.go"), n),
		"one table":      numbered("| a | b |\n|---|---|\n", "| row %d | another *cell* of the table |\n", n),
		"one list":       numbered("", "- Item %d has *some* words, and `code`.\n", n),
		"one line":       numbered("", "Sentence %d has *some* words. ", n),
		"all <":          strings.Repeat("<", n),
	}
}

func numbered(head, line string, size int) string {
	var b strings.Builder
	b.WriteString(head)
	for i := 0; b.Len() < size; i++ {
		fmt.Fprintf(&b, line, i)
	}
	return b.String()[:size]
}

func repeated(text string, size int) string {
	return strings.ToValidUTF8(strings.Repeat(text, size/len(text)+1)[:size], "")
}

// source joins some of this repository's files.
func source(pattern string) string {
	var b strings.Builder
	for _, name := range must(filepath.Glob(pattern)) {
		b.Write(must(os.ReadFile(name)))
	}
	return b.String()
}

func workbook(rows, columns int) []byte {
	var sheet strings.Builder
	for r := range rows {
		sheet.WriteString("<row>")
		for c := 0; c < columns; c += 2 {
			fmt.Fprintf(&sheet, `<c t="inlineStr"><is><t>item %d</t></is></c><c><v>%d.5</v></c>`, r*c, r+c)
		}
		sheet.WriteString("</row>")
	}
	const (
		schemas = "http://schemas.openxmlformats.org/"
		kinds   = schemas + "officeDocument/2006/relationships"
		main    = ` xmlns="` + schemas + `spreadsheetml/2006/main"`
		link    = `<Relationships xmlns="` + schemas + `package/2006/relationships"><Relationship Id="r" Type="` + kinds + `/%s" Target="%s"/></Relationships>`
	)
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types"/>`},
		{"_rels/.rels", fmt.Sprintf(link, "officeDocument", "xl/workbook.xml")},
		{"xl/workbook.xml", `<workbook` + main + ` xmlns:r="` + kinds + `"><sheets><sheet name="Wide" sheetId="1" r:id="r"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", fmt.Sprintf(link, "worksheet", "sheet.xml")},
		{"xl/sheet.xml", `<worksheet` + main + `><sheetData>` + sheet.String() + `</sheetData></worksheet>`},
	} {
		must(must(archive.Create(part[0])).Write([]byte(part[1])))
	}
	must(0, archive.Close())
	return b.Bytes()
}

// photo is a slope of colours with a sensor's noise, at 4:3.
func photo(pixels int) []byte {
	unit := 1
	for unit*unit*12 < pixels {
		unit++
	}
	img := image.NewYCbCr(image.Rect(0, 0, 4*unit, 3*unit), image.YCbCrSubsampleRatio420)
	random := rand.New(rand.NewPCG(1, 1))
	for _, plane := range [][]byte{img.Y, img.Cb, img.Cr} {
		for i := range plane {
			plane[i] = byte(60 + 120*i/len(plane) + random.IntN(12))
		}
	}
	var b bytes.Buffer
	must(0, jpeg.Encode(&b, img, &jpeg.Options{Quality: 85}))
	return b.Bytes()
}

// addChat stores a finished chat, whose replies are 2 KB of the manual and some
// code. Sending each turn would take most of the benchmark's time.
func addChat(s *store.Store, turns int, manual, code string) string {
	part := func(text string, size int) string {
		return strings.ToValidUTF8(text[rand.IntN(len(text)-size):][:size], "")
	}
	m := store.Message{New: true, Title: part(manual, 40), Engine: "mock", Model: "mock"}
	for turn := 1; turn <= turns; turn++ {
		for _, e := range []chat.Event{
			{Type: chat.UserMessage, Text: part(manual, 200), Attachments: []chat.Attachment{}},
			{Type: chat.TurnStarted, Choice: chat.Choice{Engine: m.Engine, Model: m.Model}},
			{Type: chat.TurnEnded, Status: chat.Done, Text: "````go\n" + part(code, 600) + "\n````\n\n" + part(manual, 1400)},
		} {
			e.Turn = turn
			m.Events = append(m.Events, store.Entry{Type: e.Type, Text: e.Text, Payload: encode(e)})
		}
	}
	return must(s.Send(context.Background(), m)).Chat
}
