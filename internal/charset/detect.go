package charset

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"github.com/segmentio/asm/ascii"
)

const western = "windows-1252"

// guess names the encoding of a text that is not UTF-8. The detector goes by how
// common runs of letters are, so it gets only the phrases that are not ASCII: a
// table's English cells would outvote them.
func guess(text []byte) string {
	const sampleSize, fewBytes = 32 << 10, 4
	var sample []byte
	// Digits and most punctuation lie below "@", and end no two-byte character.
	for phrase := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r < '@' && r != ' ' }) {
		if len(sample) < sampleSize && !ascii.Valid(phrase) {
			sample = append(append(sample, phrase...), ' ')
		}
	}
	high := 0
	for _, b := range sample {
		high += int(b / utf8.RuneSelf)
	}
	if high < fewBytes { // Any encoding would fit.
		return western
	}
	name, _ := detect(sample)
	// Where the two agree, as on é and ö, the commoner is the likelier.
	if bytes.Equal(decode(sample, name), decode(sample, western)) {
		return western
	}
	return name
}

func decode(raw []byte, name string) []byte {
	enc, _ := Lookup(name)
	text, _ := enc.NewDecoder().Bytes(raw) // It replaces what it can't read.
	return text
}

// detect is the one call of the detector.
func detect(sample []byte) (name string, confidence int) {
	// It doesn't commit itself on a few characters, so a short sample is repeated.
	const enough = 1024
	results, _ := chardet.NewTextDetector().DetectAll(bytes.Repeat(sample, 1+enough/len(sample)))
	// It orders equal answers by chance, and the same input must give the same text.
	rank := func(r chardet.Result) string {
		_, name := Lookup(r.Charset)
		switch name { // The commonest go first.
		case western:
			return "1"
		case "gb18030":
			return "2"
		}
		return name
	}
	slices.SortFunc(results, func(a, b chardet.Result) int {
		return cmp.Or(b.Confidence-a.Confidence, strings.Compare(rank(a), rank(b)))
	})
	for _, r := range results {
		enc, name := Lookup(windowsTwin(r.Charset, sample))
		if enc != nil && !strings.HasPrefix(name, "utf-") && fits(sample, name) {
			return name, r.Confidence
		}
	}
	return western, 0
}

// windowsTwin corrects two answers for which the detector doesn't know Windows' form.
func windowsTwin(name string, sample []byte) string {
	const accentedAlpha = 0xA2
	switch {
	case strings.HasPrefix(name, "ISO-8859-8"):
		return "windows-1255"
	case name == "ISO-8859-7" && bytes.IndexByte(sample, accentedAlpha) >= 0:
		return "windows-1253"
	}
	return name
}

// fits reports whether nearly all of a sample means something in an encoding.
func fits(sample []byte, name string) bool {
	const bytesPerFault = 200
	return bytes.Count(decode(sample, name), []byte(replacement)) <= len(sample)/bytesPerFault
}

// OfZipNames names the likeliest encoding of a zip's names, given some that are not
// UTF-8. Windows writes them in its DOS code page, and doesn't say which.
func OfZipNames(sample []byte) string {
	name, confidence := detect(sample)
	if confidence > 50 && slices.Contains([]string{"shift_jis", "gb18030", "big5", "euc-kr"}, name) {
		return name
	}
	// The detector knows no DOS code page, and misses a name of rare characters.
	has := func(from, to byte) bool {
		return slices.ContainsFunc(sample, func(b byte) bool { return b >= from && b <= to })
	}
	switch {
	case looksWestern(sample):
		return "ibm850"
	case !has(0xb0, 0xdf): // its box-drawing characters
		return "ibm866"
	case has(0x80, 0x9f): // rare in Chinese
		return "shift_jis"
	}
	return "gb18030"
}

// looksWestern goes by this: no Western word has four accented letters in a row.
func looksWestern(text []byte) bool {
	run := 0
	for _, b := range text {
		run++
		if b < utf8.RuneSelf {
			run = 0
		}
		if run == 4 {
			return false
		}
	}
	return true
}
