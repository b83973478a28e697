package extract

import (
	"fmt"
	"strings"
	"testing"

	"conch.example/conch.git/pkg/extract/internal/cfb"
)

func textProperty(id int, text string) cfb.Node {
	return stream(fmt.Sprintf("__substg1.0_%04X001F", id), wideText(text))
}

// numbers is the stream of a message's numbers and times. Each follows its identifier.
func numbers(headerSize int, pairs ...uint64) cfb.Node {
	data := zeros(headerSize)
	for i := 0; i < len(pairs); i += 2 {
		data = pack(data, 3, int(pairs[i]), u32(0), pairs[i+1])
	}
	return stream("__properties_version1.0", data)
}

// march4 is noon on 4 March 2026, as Windows counts time.
const march4 = (1772625600 + 11644473600) * 10_000_000

// packedRTF takes its first six bytes from the dictionary, and spells out the rest.
func packedRTF(rest string) cfb.Node {
	items := [][]byte{{0, 4}}
	for i := range len(rest) {
		items = append(items, []byte{rest[i]})
	}
	end := (207 + 6 + len(rest)) << 4
	items = append(items, []byte{byte(end >> 8), byte(end)})
	var data []byte
	flagsAt := 0
	for i, item := range items {
		if i%8 == 0 {
			flagsAt, data = len(data), append(data, 0)
		}
		data[flagsAt] |= byte(len(item)-1) << (i % 8)
		data = append(data, item...)
	}
	return stream("__substg1.0_10090102", u32(len(data)+12), u32(6+len(rest)), "LZFu", u32(0), data)
}

func sampleMessage() []cfb.Node {
	recipient := func(n int, kind uint64, name, address string) cfb.Node {
		return storage(fmt.Sprintf("__recip_version1.0_#%08X", n), numbers(8, 0x0C15, kind), textProperty(0x3001, name), textProperty(0x3003, address))
	}
	return []cfb.Node{
		numbers(32, 0x0039, march4, 0x3FFD, 1251),
		stream("__substg1.0_0037001E", "\xca\xeb\xfe\xf7\xe8"),
		textProperty(0x0C1A, "Sales"), textProperty(0x0C1F, "sales@example.com"),
		recipient(0, 1, "Support", "/O=EXAMPLE/CN=SUPPORT"), recipient(1, 2, "Billing", "billing@example.com"),
		packedRTF(`\fromhtml1{\*\htmltag <meta charset="koi8-r"><p>}\htmlrtf only RTF\htmlrtf0 Caf\'e9 {\*\htmltag <img src="cid:logo">}}`),
		storage("__attach_version1.0_#00000000", textProperty(0x3707, "keys.txt"), stream("__substg1.0_37010102", "Under the mat")),
		storage("__attach_version1.0_#00000001", textProperty(0x3712, "logo"), stream("__substg1.0_37010102", "PNG bytes")),
		storage("__attach_version1.0_#00000002", textProperty(0x3707, "shared.xlsx")),
	}
}

func TestMSG(t *testing.T) {
	wantTranscript(t, compoundType, compound(sampleMessage()...), `From: Sales <sales@example.com>
To: Support
Cc: Billing <billing@example.com>
Date: Wed, 04 Mar 2026 12:00:00 +0000
Subject: Ключи

Café
<picture on line 6: PNG bytes>
<file keys.txt: Under the mat>
<file shared.xlsx: The message has only a link to it.>
`)
}

func TestMSGBodies(t *testing.T) {
	for want, properties := range map[string][]cfb.Node{
		"Plain words\n": {numbers(32), textProperty(0x1000, "Plain words\r\n"), packedRTF(` Rich words}`)},
		"**Rich**\n":    {numbers(32), packedRTF(`\b Rich}`)},
		"мир\n":         {numbers(32, 0x3FDE, 1251), stream("__substg1.0_10130102", "<p>\xec\xe8\xf0")},
		"Signed\n": {numbers(32), textProperty(0x001A, "IPM.Note.SMIME.MultipartSigned"),
			storage("__attach_version1.0_#00000000", stream("__substg1.0_37010102", "Content-Type: text/plain\r\n\r\nSigned\r\n"))},
		"Start: Wed, 04 Mar 2026 12:00:00 +0000\nLocation: Room 4\n": {
			textProperty(0x001A, "IPM.Appointment"), numbers(32, 0x8000, march4), textProperty(0x8001, "Room 4"),
			storage("__nameid_version1.0", stream("__substg1.0_00030102", u32(0x820D), 6, 0, u32(0x8208), 6, 1))},
	} {
		wantTranscript(t, compoundType, compound(properties...), want)
	}
}

func TestMSGContactsAndTasks(t *testing.T) {
	names := func(numbers ...u32) cfb.Node {
		var table []byte
		for i, number := range numbers {
			table = pack(table, number, 6, i)
		}
		return storage("__nameid_version1.0", stream("__substg1.0_00030102", table))
	}
	contact := compound(numbers(32), names(0x8083, 0x801B), textProperty(0x001A, "IPM.Contact"), textProperty(0x3001, "Front desk"), textProperty(0x3A16, "Example Ltd"),
		textProperty(0x8000, "desk@example.com"), textProperty(0x3A08, "555 0100"), textProperty(0x8001, "1 High St\r\nLeeds"))
	wantTranscript(t, compoundType, contact, "Name: Front desk\nCompany: Example Ltd\nEmail: desk@example.com\nWork phone: 555 0100\nWork address: 1 High St Leeds\n")

	// Outlook saves "no date" as the start of the year 4501.
	const never = 0x0CB34557A3DD4000
	task := compound(numbers(32, 0x8000, never, 0x8001, march4), names(0x8104, 0x8105, 0x811F), textProperty(0x001A, "IPM.Task"),
		textProperty(0x8002, "Sales"), textProperty(0x1000, "Order the keys"))
	wantTranscript(t, compoundType, task, "Due: 2026-03-04\nOwner: Sales\n\nOrder the keys\n")
}

func TestMSGInsideAnotherIsAFile(t *testing.T) {
	inner := storage("__substg1.0_3701000D", numbers(24, 0x0039, march4), textProperty(0x1000, "Forwarded"))
	outer := compound(numbers(32), storage("__attach_version1.0_#00000000", textProperty(0x3001, "Keys"), inner))
	file, ok := strings.CutPrefix(transcript(t.Context(), t, documentOf(compoundType, outer)), "<file Keys.msg: ")
	if !ok {
		t.Fatalf("got %.100q", file)
	}
	wantTranscript(t, compoundType, []byte(file), "Date: Wed, 04 Mar 2026 12:00:00 +0000\n\nForwarded\n")
}

func FuzzMSG(f *testing.F) { fuzzStreams(f, sampleMessage()) }
