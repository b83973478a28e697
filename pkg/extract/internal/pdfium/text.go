package pdfium

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
	"golang.org/x/text/unicode/norm"
)

func (e *engine) pageText(page requests.Page) (text string) {
	textPage := must(e.lib.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})).TextPage
	if n := must(e.lib.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: textPage})).Count; n > 0 {
		text = must(e.lib.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: textPage, Count: n})).Text
		box := must(e.lib.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: page})).Rect
		left, bottom, right, top := float64(box.Left), float64(box.Bottom), float64(box.Right), float64(box.Top)
		outside := func(i int) bool {
			at := must(e.lib.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: textPage, Index: i}))
			return at.X < left-1 || at.X > right+1 || at.Y < bottom-1 || at.Y > top+1
		}
		switch {
		case strings.ContainsFunc(text, isRightToLeft):
			text = e.rightToLeftText(textPage, n)
		case outside(0) || outside(n-1):
			// The page is cropped, or has labels that are not meant to show.
			text = must(e.lib.FPDFText_GetBoundedText(&requests.FPDFText_GetBoundedText{TextPage: textPage, Left: left, Top: top, Right: right, Bottom: bottom})).Text
		default:
			text = e.mendLines(textPage, text)
		}
	}
	must(e.lib.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: textPage}))
	return text
}

// mendLines takes out the line breaks that PDFium puts in the middle of a line,
// around a raised number or an index's punctuation. Asking for places is slow,
// so a line that starts with a letter is taken as it is.
func (e *engine) mendLines(page references.FPDF_TEXTPAGE, text string) string {
	box := func(at int) (structs.FPDF_FS_RECTF, bool) {
		char, err := e.lib.FPDFText_GetCharIndexFromTextIndex(&requests.FPDFText_GetCharIndexFromTextIndex{TextPage: page, NTextIndex: at})
		if err != nil {
			return structs.FPDF_FS_RECTF{}, false
		}
		got, err := e.lib.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: page, Index: char.CharIndex})
		if err != nil {
			return structs.FPDF_FS_RECTF{}, false
		}
		return got.Rect, true
	}
	var mended strings.Builder
	for at := 0; ; { // at counts UTF-16 units, as PDFium does.
		line, rest, found := strings.Cut(text, "\r\n")
		if mended.WriteString(line); !found {
			return mended.String()
		}
		var last rune
		for _, last = range line {
			at += utf16.RuneLen(last)
		}
		joint := "\r\n"
		if next, _ := utf8.DecodeRuneInString(rest); line != "" && rest != "" && !unicode.IsLetter(next) {
			a, okA := box(at - 1)
			b, okB := box(at + 2)
			height := max(a.Top-a.Bottom, b.Top-b.Bottom)
			shared, gap := min(a.Top, b.Top)-max(a.Bottom, b.Bottom), b.Left-a.Right
			if okA && okB && shared > 0.3*height && gap > -0.2*height && gap < height {
				// A footnote's mark must not become a number's last digit.
				if joint = ""; last != ' ' && next != ' ' && (gap > 0.15*height || unicode.IsDigit(last) && unicode.IsDigit(next)) {
					joint = " "
				}
			}
		}
		mended.WriteString(joint)
		text, at = rest, at+2
	}
}

// fromWordProcessor reports whether the file was made by a program that breaks
// no words unless it is asked to. There "third-party" must not become "thirdparty".
func (e *engine) fromWordProcessor() bool {
	for _, tag := range [...]string{"Producer", "Creator"} {
		meta, err := e.lib.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: e.doc, Tag: tag})
		if err == nil && slices.ContainsFunc([]string{"Word", "LibreOffice", "OpenOffice", "Skia/PDF"}, func(program string) bool {
			return strings.Contains(meta.Value, program)
		}) {
			return true
		}
	}
	return false
}

// tidy turns PDFium's text into lines that end in "\n" and hold no control
// characters. It gives nothing for text that is all white space.
func tidy(raw string) []byte {
	text := make([]byte, 0, len(raw)+1)
	var last rune
	for i, r := range raw {
		switch {
		case r >= ' ' && r < 0x7f, r == '\t':
			text = append(text, byte(r))
		case r == '\r', r == '\n' && last != '\r':
			text = append(bytes.TrimRight(text, " "), '\n')
		case r == 2, r == 0xfffe:
			// A hyphen at a line's end. Only one inside a word came from the line break.
			rest := raw[i+utf8.RuneLen(r):]
			if next, _ := utf8.DecodeRuneInString(rest); !unicode.IsLetter(last) || !unicode.IsLetter(next) || unicode.IsUpper(next) != unicode.IsUpper(last) || isCode(text, rest) {
				text = append(text, '-')
			}
		case unicode.IsControl(r), r == 0xffff, r == 0xad:
		case isGlyphForm(r):
			text = append(text, strings.TrimSpace(norm.NFKC.String(string(r)))...)
		default:
			text = utf8.AppendRune(text, r)
		}
		last = r
	}
	text = bytes.TrimRightFunc(bytes.TrimLeft(text, "\n"), unicode.IsSpace)
	if len(text) == 0 {
		return nil
	}
	return append(text, '\n')
}

// isCode reports whether the text around a hyphen is an identifier, such as a
// key or a UUID, which is broken only at hyphens of its own.
func isCode(before []byte, after string) bool {
	const reach, fewest = 32, 12
	outside := func(r rune) bool {
		return r >= utf8.RuneSelf || r != '-' && r != '_' && r != 2 && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	before, after = before[max(0, len(before)-reach):], after[:min(len(after), reach)]
	if i := strings.IndexFunc(after, outside); i >= 0 {
		after = after[:i]
	}
	word := string(before[bytes.LastIndexFunc(before, outside)+1:]) + after
	// Digits at its end may be a footnote's mark.
	return len(word) >= fewest && strings.ContainsAny(strings.Trim(word, "0123456789"), "0123456789")
}

// isGlyphForm reports the characters that fonts use for the look of others:
// ligatures, shaped Arabic letters, and radicals in place of whole kanji.
func isGlyphForm(r rune) bool {
	return r >= 0xfb00 && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc || r >= 0x2f00 && r <= 0x2fd5
}
