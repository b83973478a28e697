package extract

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"github.com/klauspost/compress/zip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/unicode/norm"
)

// zipNames gives each member's path in UTF-8, with slashes. macOS writes UTF-8,
// decomposed and without saying so; Windows writes its DOS code page, and
// doesn't say which.
func zipNames(files []*zip.File) []string {
	names := make([]string, len(files))
	var sample []byte
	for i, f := range files {
		names[i] = unicodePath(f)
		if !utf8.ValidString(names[i]) && len(sample) < 4096 {
			sample = append(append(sample, names[i]...), ' ')
		}
	}
	var legacy *encoding.Decoder
	if sample != nil {
		legacy = codePage(sample).NewDecoder()
	}
	for i, name := range names {
		if !utf8.ValidString(name) {
			name, _ = legacy.String(name) // These decoders replace what they can't read.
		}
		// Only now: in Shift-JIS, a backslash can be half of a character.
		names[i] = strings.TrimPrefix(norm.NFC.String(strings.ReplaceAll(name, `\`, "/")), "./")
	}
	return names
}

// unicodePath prefers the second name that Info-ZIP, WinRAR and 7-Zip record.
func unicodePath(f *zip.File) string {
	const tag = 0x7075
	for extra := f.Extra; len(extra) >= 4; {
		size := 4 + int(binary.LittleEndian.Uint16(extra[2:]))
		if size > len(extra) {
			break
		}
		if binary.LittleEndian.Uint16(extra) == tag && size > 9 && binary.LittleEndian.Uint32(extra[5:]) == crc32.ChecksumIEEE([]byte(f.Name)) {
			return string(extra[9:size])
		}
		extra = extra[size:]
	}
	return f.Name
}

func codePage(sample []byte) encoding.Encoding {
	// The detector doesn't commit itself on a few characters.
	results, _ := chardet.NewTextDetector().DetectAll(bytes.Repeat(sample, 1+1024/len(sample)))
	var best encoding.Encoding
	confidence := 50
	// The detector's order among equals varies from run to run, so this one decides.
	for _, page := range []struct {
		name string
		encoding.Encoding
	}{
		{"Shift_JIS", japanese.ShiftJIS}, {"GB18030", simplifiedchinese.GB18030},
		{"Big5", traditionalchinese.Big5}, {"EUC-KR", korean.EUCKR},
	} {
		for _, r := range results {
			if r.Charset == page.name && r.Confidence > confidence {
				best, confidence = page.Encoding, r.Confidence
			}
		}
	}
	if best != nil {
		return best
	}
	// The detector knows no DOS code page, and misses a name of rare characters.
	switch {
	case looksWestern(sample):
		return charmap.CodePage850
	case !slices.ContainsFunc(sample, func(b byte) bool { return b >= 0xb0 && b < 0xe0 }): // its box-drawing characters
		return charmap.CodePage866
	case slices.ContainsFunc(sample, func(b byte) bool { return b >= 0x80 && b < 0xa0 }): // rare in Chinese
		return japanese.ShiftJIS
	}
	return simplifiedchinese.GB18030
}
