package extract

import (
	"bytes"
	"compress/zlib"
	"crypto/rc4"
	"crypto/sha1"
	"maps"
	"slices"
	"testing"

	"conch.example/conch.git/pkg/extract/internal/cfb"
)

const encryptionID = 99

// deckOf appends one save after another. Each has records by their identifiers, and
// the document's is 1.
func deckOf(loops bool, saves ...map[u32][]byte) []cfb.Node {
	var data []byte
	last := u32(0)
	for _, save := range saves {
		var directory []byte
		for _, id := range slices.Sorted(maps.Keys(save)) {
			directory = pack(directory, id|1<<20, u32(len(data)))
			data = append(data, save[id]...)
		}
		at := u32(len(data))
		data = append(data, art(0x1772, 0, directory)...)
		before := last
		last = u32(len(data))
		if loops {
			before = last
		}
		edit := pack(zeros(8), before, at, u32(1), zeros(8))
		if save[encryptionID] != nil {
			edit = pack(edit, u32(encryptionID))
		}
		data = append(data, art(0x0FF5, 0, edit)...)
	}
	return []cfb.Node{stream("PowerPoint Document", data), stream("Current User", art(0x0FF6, 0, zeros(8), last))}
}

func sampleDeck() []cfb.Node {
	text := func(kind u32, words string, more ...any) []byte {
		return pack(art(0x0F9F, 0, kind), art(0x0FA0, 0, wideText(words)), pack(more...))
	}
	box := func(top, left int, content []byte, more ...any) []byte {
		return art(0xF004, 0, art(0xF010, 0, top, left, left+900, top+300), art(0xF00D, 0, content), pack(more...))
	}
	drawing := func(shapes ...any) []byte { return art(0x040C, 0, art(0xF002, 0, art(0xF003, 0, shapes...))) }
	slide := func(notes u32, parts ...any) []byte {
		return art(0x03EE, 0, art(0x03EF, 0, zeros(12), u32(9), notes, 1), pack(parts...))
	}
	listed := func(object, id u32) []byte { return art(0x03F3, 0, object, zeros(8), id) }
	tag := func(name string, records []byte) []byte {
		return art(0x1388, 0, art(0x138A, 0, art(0x0FBA, 0, wideText(name)), art(0x138B, 0, records)))
	}
	document := func(slides ...any) []byte {
		return art(0x03E8, 0, art(0x03E9, 0, u32(5760), u32(4320)),
			art(0x03F2, 0, art(0x07D5, 0, art(0x0FB7, 0, wideText("Arial")), art(0x0FB7, 1, wideText("Symbol")))),
			art(0x0409, 0, art(0x0FD7, 0, art(0x0FD3, 0, u32(1)), art(0x0FBA, 1, wideText("https://example.com"))),
				art(0x0FCC, 0, art(0x0FC3, 0, zeros(8), u32(2), u32(0), u32(7)))),
			art(0x0FD9, 3, art(0x0FDA, 0, 0, 0x20), art(0x0FBA, 2, wideText("Draft"))),
			art(0x0FF0, 1, listed(8, 9)), art(0x0FF0, 0, slides...), art(0x0FF0, 2, listed(6, 300)))
	}

	styles := art(0x0FA1, 0, u32(11), 0, u32(0), u32(3), u32(0), u32(1), u32(0x10000), 1, u32(7), u32(0))
	link := pack(art(0x0FF2, 0, art(0x0FF3, 0, u32(0), u32(1), u8(4))), art(0x0FDF, 0, u32(6), u32(10)))
	numbered := art(0xF011, 0, tag("___PPT9", art(0x0FAC, 0, u32(0x3000000), 1, 9, 1, u32(0), u32(0))))
	first := slide(300, drawing(
		box(2000, 0, text(1, "One\rTwo"), numbered), box(1000, 0, text(1, "80 mg\rsite", styles, link)), box(0, 0, art(0x0F9E, 0, u32(0))),
		box(3000, 0, text(4, "SECRET shape"), art(0xF00B, 1, 0x03BF, u32(0x00020002))),
	), tag("___PPT10", art(0x2EE0, 0, art(0x0FBA, 0, wideText("Editor")), art(0x0FBA, 1, wideText("Check this")))))
	table := art(0xF003, 0, art(0xF004, 0, art(0xF00A, 0, u32(0), u32(1)), art(0xF122, 1, 0x039F, u32(1))),
		box(300, 900, text(4, "d")), box(300, 0, text(4, "c")), box(0, 900, text(4, "b")), box(0, 0, text(4, "a")))
	object := compound(workbookOf(nil, testSheet{name: "S", records: textCell(0, 0, "Embedded")}))
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(object)
	_ = w.Close()

	return deckOf(false, map[u32][]byte{
		1: document(listed(2, 256), text(0, "SECRET old title"), listed(3, 257)),
		2: slide(0, drawing(box(0, 0, text(4, "SECRET old version")))),
		3: slide(0, drawing(box(0, 0, text(4, "SECRET deleted slide")))),
		4: slide(0, art(0x03F9, 0, zeros(10), 4), drawing(box(0, 0, text(4, "SECRET hidden slide")))),
		5: slide(0, drawing(table, art(0xF004, 0, art(0xF011, 0, art(0x0BC1, 0, u32(2)))))),
		6: art(0x03F0, 0, drawing(box(0, 0, text(2, "Speak slowly")))),
		7: art(0x1011, 1, u32(len(object)), packed.Bytes()),
		8: art(0x03F8, 0, drawing(box(0, 0, text(0, "Click to edit"), art(0xF011, 0, art(0x0BC3, 0, u32(0), u8(1)))), box(4000, 0, text(4, "Internal")),
			box(4000, 2000, text(4, "*"), art(0xF011, 0, art(0x0BC3, 0, u32(0), u8(9)))))),
	}, map[u32][]byte{
		1: document(listed(2, 256), text(0, "Doses"), listed(4, 258), listed(5, 259)),
		2: first,
	})
}

func TestPPT(t *testing.T) {
	workbook := compound(workbookOf(nil, testSheet{name: "S", records: textCell(0, 0, "Embedded")}))
	wantTranscript(t, compoundType, compound(sampleDeck()...), `## Slide 1: Doses

- 80 μg
- [site](https://example.com)
a) One
b) Two

Footer: Draft

Footer: Internal

Speaker notes: Speak slowly

Comment by Editor: Check this

## Slide 3

| a | b |
| --- | --- |
| c | d |
<note: Hidden slide 2 was left out.>
`+"<file object1.xls: "+string(workbook)+">\n")
}

// encryptedDeck has one slide, and the RC4 encryption of PowerPoint 2002.
func encryptedDeck(password string) []byte {
	sum := func(values ...any) []byte {
		digest := sha1.Sum(pack(values...))
		return digest[:]
	}
	salt, verifier := sum("salt")[:16], sum("verifier")[:16]
	encrypt := func(block u32, data []byte) []byte {
		cipher, _ := rc4.NewCipher(sum(sum(salt, wideText(password)), block)[:16])
		cipher.XORKeyStream(data, data)
		return data
	}
	check := encrypt(0, pack(verifier, sum(verifier)))
	box := art(0xF004, 0, art(0xF00D, 0, art(0x0F9F, 0, u32(0)), art(0x0FA8, 0, "Opened")))
	return compound(deckOf(false, map[u32][]byte{
		1:            encrypt(1, art(0x03E8, 0, art(0x0FF0, 0, art(0x03F3, 0, u32(2))))),
		2:            encrypt(2, art(0x03EE, 0, art(0x040C, 0, art(0xF002, 0, art(0xF003, 0, box))))),
		encryptionID: art(0x2F14, 0, 2, 2, u32(0), u32(32), zeros(16), u32(128), zeros(12), u32(16), salt, check[:16], u32(20), check[16:]),
	})...)
}

func TestPPTThatIsLockedOnlyAgainstChangesOpens(t *testing.T) {
	wantTranscript(t, compoundType, encryptedDeck("/01Hannes Ruescher/01"), "## Slide 1: Opened\n")
	wantTranscript(t, compoundType, encryptedDeck("another"), lockedEnding)
}

func TestPPTWhoseSavesLoopIsDamaged(t *testing.T) {
	wantTranscript(t, compoundType, compound(deckOf(true, map[u32][]byte{1: art(0x03E8, 0)})...), damagedEnding)
}

func TestPPTFooterAndDateNeedAPlaceholder(t *testing.T) {
	placeholder := func(role u8) []byte { return art(0xF004, 0, art(0xF011, 0, art(0x0BC3, 0, u32(0), role))) }
	settings := art(0x0FD9, 3, art(0x0FDA, 0, 0, 0x25), art(0x0FBA, 0, wideText("May 2026")), art(0x0FBA, 2, wideText("Draft")))
	title := art(0xF004, 0, art(0xF00D, 0, art(0x0F9F, 0, u32(0)), art(0x0FA8, 0, "T")))
	for want, shapes := range map[string][]byte{
		"## Slide 1: T\n": nil,
		"## Slide 1: T\n\nFooter: May 2026\n\nFooter: Draft\n": pack(placeholder(7), placeholder(9)),
	} {
		wantTranscript(t, compoundType, compound(deckOf(false, map[u32][]byte{
			1: art(0x03E8, 0, settings, art(0x0FF0, 1, art(0x03F3, 0, u32(3))), art(0x0FF0, 0, art(0x03F3, 0, u32(2)))),
			2: art(0x03EE, 0, art(0x040C, 0, art(0xF002, 0, art(0xF003, 0, title)))),
			3: art(0x03F8, 0, art(0x040C, 0, art(0xF002, 0, art(0xF003, 0, shapes)))),
		})...), want)
	}
}

func FuzzPPT(f *testing.F) { fuzzStreams(f, sampleDeck()) }
