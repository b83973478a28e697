package extract

import (
	"strings"
	"testing"

	"conch.example/conch.git/pkg/extract/internal/cfb"
)

// A testRun is text with one format. If it ends a paragraph, it has that one's
// properties too.
type testRun struct {
	text                 string
	character, paragraph []byte
	style                int
	change               int // that a fast save has laid over it
}

// A testDocument is saved as a fast save leaves it: each run is a piece of its own,
// with deleted text before it.
type testDocument struct {
	stories    [8][]testRun
	structures map[int][]byte
	data       []byte
	flags      int
	more       []cfb.Node
}

// position returns where some text starts in a story.
func (d testDocument) position(story int, text string) u32 {
	var all strings.Builder
	for _, run := range d.stories[story] {
		all.WriteString(run.text)
	}
	before, _, _ := strings.Cut(all.String(), text)
	return u32(len([]rune(before)))
}

func (d testDocument) streams() []cfb.Node {
	const page = 512
	main := zeros(2 * page)
	var lengths, positions, pieces, offsets []byte
	var pages [2][]byte
	position := 0
	for _, story := range d.stories {
		start := position
		for _, run := range story {
			text := pack(wideText("SECRET leftover"), wideText(run.text))
			first, end := u32(len(main)+2*len("SECRET leftover")), u32(len(main)+len(text))
			positions, offsets = pack(positions, u32(position)), pack(offsets, first)
			pieces = pack(pieces, 0, first, run.change)
			position += len([]rune(run.text))
			main = pack(main, text, zeros(-len(text)&(page-1)))

			paragraph := pack(run.style, run.paragraph, zeros(len(run.paragraph)&1))
			for i, format := range [][]byte{pack(u8(len(run.character)), run.character), pack(u8(0), u8(len(paragraph)/2), paragraph)} {
				pages[i] = pack(pages[i], u32(len(main)/page))
				main = pack(main, first, end, u8(16), zeros(23), format, zeros(page-33-len(format)), u8(1))
			}
		}
		lengths = pack(lengths, u32(position-start))
	}
	table := pack(positions, u32(position), pieces)
	structures := map[int][]byte{
		12: pack(offsets, u32(len(main)), pages[0]), 13: pack(offsets, u32(len(main)), pages[1]), 33: pack(u8(2), u32(len(table)), table),
	}
	var tables []byte
	for i := range 93 {
		data := pack(structures[i], d.structures[i])
		copy(main[154+8*i:], pack(u32(len(tables)), u32(len(data))))
		tables = append(tables, data...)
	}
	copy(main, pack(0xA5EC, 0xC1, zeros(6), d.flags))
	copy(main[76:], lengths)
	copy(main[152:], pack(93))
	return append([]cfb.Node{stream("WordDocument", main), stream("0Table", tables), stream("Data", d.data)}, d.more...)
}

func sampleDocument() testDocument {
	on := func(code int) []byte { return pack(code, u8(1)) }
	special, hidden, deleted, inTable := on(0x0855), on(0x083C), on(0x0800), on(0x2416)
	item := func(text string, level u8) testRun {
		return testRun{text: text, paragraph: pack(0x460B, 1, 0x260A, level)}
	}
	rowEnd := func(edges ...any) testRun {
		return testRun{text: "\a", paragraph: pack(inTable, on(0x2417), 0xD608, 2+2*len(edges), u8(len(edges)-1), pack(edges...))}
	}
	cell := func(text string) testRun { return testRun{text: text + "\a", paragraph: inTable} }
	inner := pack(inTable, 0x6649, u32(2), on(0x244B))
	checkBox := pack(u32(90), 68, zeros(62), u32(0xFFFFFFFF), 1|1<<2, zeros(16))
	picture := pack(u32(0), 68, 0x64, zeros(60), art(0xF004, 0, art(0xF00B, 2, 0x4104, u32(1), 0x8381, u32(8), wideText("Map\x00"))),
		art(0xF007, 6, u8(6), zeros(35), art(0xF01E, 0x6E0, zeros(17), "PNG bytes")))

	d := testDocument{data: pack(checkBox, picture), stories: [8][]testRun{
		0: {
			{text: "Report\r", style: 1},
			{text: "Take 80 "}, {text: "m", character: pack(0x4A4F, 1)}, {text: "g "}, {text: "daily", character: on(0x0835)},
			{text: " SECRET hidden", character: hidden}, {text: " SECRET deleted", character: deleted},
			{text: " SECRET styled", character: pack(0x4A30, 2)}, {text: " SECRET since the last save", change: 92<<1 | 1<<8},
			{text: "\x02", character: special}, {text: "\x05", character: pack(special, hidden)}, {text: "\x08", character: special}, {text: ".\r"},
			{text: "Joined "}, {text: "\r", character: deleted},
			{text: "\x13 HYPERLINK \"https://example.com\" \x14site\x15 \x13 FORMCHECKBOX "},
			{text: "\x01", character: pack(on(0x0806), 0x6A03, u32(0))}, {text: "\x15 "},
			{text: "\x01", character: pack(0x6A03, u32(len(checkBox)))},
			{text: "\x13 EMBED Package "}, {text: "\x14", character: pack(on(0x080A), 0x6A03, u32(7))}, {text: "\x15\r"},
			item("One\r", 0), item("Sub\r", 1), item("Two\r", 0),
			cell("Wide"), cell("C"), rowEnd(0, 2000, 3000),
			cell("a"), {text: "x\r", paragraph: inner}, {text: "\r", paragraph: pack(inner, on(0x244C))}, cell(""), cell("c"), rowEnd(0, 1000, 2000, 3000),
			{text: "End\r"},
		},
		1: {{text: "\x02", character: special}, {text: " With food\r"}},
		2: {{text: "Internal\r"}, {text: "SECRET first page\r"}},
		4: {{text: "Check this\r"}},
		6: {{text: "In a box\r"}, {text: "SECRET deleted box\r"}},
	}}
	style := func(builtIn, kind int, parts ...any) []byte {
		data := pack(builtIn, 0xFFF0|kind, zeros(6), 0, 0, pack(parts...))
		return pack(len(data), data)
	}
	font := func(name string) []byte { return pack(u8(41+2*len(name)), zeros(39), wideText(name), 0) }
	level := func(format u8, label string) []byte {
		return pack(u32(1), format, zeros(23), len(label), wideText(label))
	}
	end := u32(1000)
	d.structures = map[int][]byte{
		1:  pack(18, 3, 10, zeros(14), style(0, 1), style(1, 1, 2, 1, 3, on(0x0835)), style(0xFFE, 2, 3, hidden)),
		2:  pack(d.position(0, "\x02"), end, 1),
		3:  pack(u32(0), end),
		4:  pack(d.position(0, "\x05"), end, zeros(30)),
		5:  pack(u32(0), end),
		6:  pack(u32(0), end, 0, u32(0xFFFFFFFF), zeros(6)),
		11: pack(zeros(4*8), u32(9), u32(9), u32(9), end, end),
		15: pack(2, 0, font("Arial"), font("Symbol")),
		36: pack(6, wideText("Editor")),
		40: pack(d.position(0, "\x08"), end, u32(1025), zeros(22)),
		50: pack(art(0xF000, 0), u8(0), art(0xF002, 0, art(0xF003, 0, art(0xF004, 0, art(0xF00A, 202, u32(1025), u32(0)), art(0xF00B, 1, 0x0080, u32(1<<16)))))),
		56: pack(u32(0), d.position(6, "SECRET"), end, zeros(44)),
		73: pack(1, u32(5), zeros(24), level(0, "\x00."), level(4, "\x00.\x01)"), zeros(7*30)),
		74: pack(u32(1), u32(5), zeros(12), u32(0)),
	}
	object := func(name, file, content string) cfb.Node {
		return storage(name, stream("\x01Ole10Native", u32(0), packaged(file, content)))
	}
	d.more = []cfb.Node{storage("ObjectPool", object("_7", "notes.txt", "Attached"), object("_8", "deleted.txt", "SECRET object"))}
	return d
}

func TestDOC(t *testing.T) {
	wantTranscript(t, compoundType, compound(sampleDocument().streams()...), `# Report

Take 80 μg **daily**[^1][^c1].

[^1]: With food

[^c1]: Comment by Editor: Check this

In a box

Joined [site](https://example.com) ☒ [Picture: Map]
<picture on line 11: PNG bytes>

1. One
    1.a) Sub
2. Two

| Wide |  | C |
| --- | --- | --- |
| a | \| x \| | c |

End

Header: Internal
<file notes.txt: Attached>
`)
}

func TestDOCGivesTheObjectOfAFloatingShape(t *testing.T) {
	d := testDocument{stories: [8][]testRun{
		0: {{text: "a"}, {text: "\x08", character: pack(0x0855, u8(1))}, {text: "\r"}},
		6: {{text: "\x13 EMBED Package "}, {text: "\x14", character: pack(0x080A, u8(1), 0x6A03, u32(7))}, {text: "\x15\r"}},
	}, structures: map[int][]byte{
		40: pack(u32(1), u32(3), u32(1025), zeros(22)),
		50: pack(art(0xF000, 0), u8(0), art(0xF002, 0, art(0xF003, 0, art(0xF004, 0, art(0xF00A, 75, u32(1025), u32(0)), art(0xF00B, 1, 0x010B, u32(1<<16)))))),
		56: pack(u32(0), u32(100), zeros(22)),
	}, more: sampleDocument().more}
	wantTranscript(t, compoundType, compound(d.streams()...), "a[Picture]\n<file notes.txt: Attached>\n")
}

func TestDOCThatIsLockedSaysSo(t *testing.T) {
	d := sampleDocument()
	d.flags = 0x0100
	wantTranscript(t, compoundType, compound(d.streams()...), lockedEnding)
}

// word95 has Russian text, of which the second word is hidden.
func word95() []cfb.Node {
	const text = "\xec\xe8\xf0 SECRET\r"
	main := zeros(2048)
	copy(main, pack(0xA5DC, 104, 0, 0x0419, zeros(16), u32(768)))
	copy(main[52:], pack(u32(len(text))))
	copy(main[88+8*12:], pack(u32(1536), u32(10)))
	copy(main[768:], text)
	copy(main[1024:], pack(u32(768), u32(771), u32(778), u8(0), u8(16), zeros(18), u8(2), u8(92), u8(1)))
	copy(main[1535:], pack(u8(2), u32(768), u32(778), 2))
	return []cfb.Node{stream("WordDocument", main)}
}

func TestDOCOfWord95(t *testing.T) {
	wantTranscript(t, compoundType, compound(word95()...), "мир\n")
}

// word6 has a paragraph in each of Word 6's kinds of list, and a header and a footer.
func word6() []cfb.Node {
	const textAt, paragraphPage, tablesAt = 768, 1024, 1536
	numbered := func(level, format, flags u8, start int, after string) []byte {
		description := pack(format, u8(0), u8(len(after)), flags, zeros(6), start, zeros(8), after)
		return pack(u8(13), level, u8(12), u8(len(description)), description)
	}
	paragraphs := []testRun{
		{text: "Scope\r", paragraph: numbered(1, 0, 0, 1, ".")}, {text: "Terms\r", paragraph: numbered(2, 0, 4, 1, ")")},
		{text: "Tea\r", paragraph: numbered(10, 4, 0, 3, ")")}, {text: "Milk\r", paragraph: numbered(10, 4, 0, 3, ")")},
		{text: "Dot\r", paragraph: numbered(11, 0, 0, 0, "")}, {text: "Plain\r"}, {text: "Again\r", paragraph: numbered(10, 4, 0, 3, ")")},
	}
	main := zeros(2048)
	body, bounds, slots := "", pack(u32(textAt)), []byte(nil)
	for i, p := range paragraphs {
		body += p.text
		at := 128 + 48*i
		bounds, slots = pack(bounds, u32(textAt+len(body))), pack(slots, u8(at/2), zeros(6))
		copy(main[paragraphPage+at:], pack(u8((len(p.paragraph)+3)/2), 0, p.paragraph))
	}
	const margins = "Top\rFoot\rSECRET\r"
	copy(main, pack(0xA5DC, 101, 0, 0x0409, zeros(16), u32(textAt)))
	copy(main[52:], pack(u32(len(body)), u32(0), u32(len(margins))))
	copy(main[textAt:], body+margins)
	copy(main[paragraphPage:], pack(bounds, slots))
	main[paragraphPage+511] = u8(len(paragraphs))

	// The section has texts for its header, its footer, and a first page that doesn't differ.
	copy(main[2000:], pack(2, u8(153), u8(1<<1|1<<3|1<<4)))
	at := tablesAt
	for index, table := range map[int][]byte{
		6:  pack(u32(0), u32(len(body)), 0, u32(2000), zeros(6)),
		11: pack(u32(0), u32(4), u32(9), u32(len(margins))),
		13: pack(u32(textAt), u32(textAt+len(body)), paragraphPage/512),
	} {
		copy(main[88+8*index:], pack(u32(at), u32(len(table))))
		at += copy(main[at:], table)
	}
	return []cfb.Node{stream("WordDocument", main)}
}

func TestDOCOfWord6HasItsListsAndMargins(t *testing.T) {
	wantTranscript(t, compoundType, compound(word6()...), "1. Scope\n1.1) Terms\nc) Tea\nd) Milk\n- Dot\n\nPlain\n\nc) Again\n\nHeader: Top\n\nFooter: Foot\n")
}

func FuzzDOC(f *testing.F) {
	small := testDocument{stories: [8][]testRun{{{text: "a\x13b\x14c\x15\a", character: pack(0x0835, u8(1)), paragraph: pack(0x2416, u8(1))}}}}
	fuzzStreams(f, sampleDocument().streams(), small.streams(), word95(), word6())
}
