package sniff

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"conch.example/conch.git/internal/charset"
	"conch.example/conch.git/internal/scan"
)

// headSize is how many of a file's first bytes [Head] looks at.
const headSize = 4096

const unknownType = "application/octet-stream"

// Head guesses kind, family and type from a file's first bytes; only the whole
// file can confirm the kind [Text]. It also reports whether the bytes look like
// text in any encoding.
func Head(head []byte, name, claim string) (info Info, textual bool) {
	head = head[:min(len(head), headSize)]
	name = strings.ToLower(path.Base(name))
	claim, _, _ = strings.Cut(strings.ToLower(claim), ";")
	if isPDF(head) {
		return Info{Kind: File, Family: PDF, Type: "application/pdf"}, false
	}
	if bytes.HasPrefix(head, []byte(`{\rtf`)) && !charset.IsText(scan.WholeCharacters(head)) {
		return Info{Kind: File, Family: Document, Type: "text/rtf"}, true
	}
	// Clean text wins over a short signature: "BMW,320i" is not a bitmap.
	if charset.IsText(scan.WholeCharacters(head)) {
		return textInfo(Text, head, name, claim), true
	}
	odd := oddBytes(head)
	if wide, _ := charset.Wide(head); odd == 0 || wide != "" {
		return textInfo(File, head, name, claim), true
	}
	if old, ok := earlyOffice(head); ok {
		return Info{Kind: File, Family: old.family, Type: old.mime}, false
	}
	found := mimetype.Detect(head)
	if found.Is(unknownType) || descends(found, "text/plain") {
		if mostlyText(head, odd) {
			return textInfo(File, head, name, claim), true
		}
		found = mimetype.Lookup(unknownType)
	}
	return binaryInfo(found, name, claim), false
}

// earlyOffice knows the files that Excel and Word saved before there were compound files.
func earlyOffice(head []byte) (format, bool) {
	if bytes.HasPrefix(head, []byte("\xdb\xa5\x2d\x00")) || bytes.HasPrefix(head, []byte("\x9b\xa5\x21\x00")) {
		return format{"application/msword", Document}, true
	}
	// A workbook's first record has a type, a size, a version and the kind of sheet.
	isBook := len(head) >= 8 && head[0] == 0x09 && strings.IndexByte("\x00\x02\x04\x08", head[1]) >= 0 &&
		head[2] >= 4 && head[2] <= 20 && head[3] == 0 &&
		slices.Contains([]string{"\x05\x00", "\x10\x00", "\x20\x00", "\x40\x00", "\x00\x01"}, string(head[6:8]))
	return format{"application/vnd.ms-excel", Sheet}, isBook
}

// mostlyText allows a stray control byte in a log, and in UTF-8 the zeros that a
// crash or a fixed-width export leaves.
func mostlyText(head []byte, odd int) bool {
	text := bytes.ReplaceAll(scan.WholeCharacters(head), []byte{0}, nil)
	return odd*100 <= len(text) || odd*8 <= len(text) && oddBytes(text) == 0 && charset.IsText(text)
}

// isPDF looks for the header's whole line, since a PDF can be pure ASCII.
func isPDF(head []byte) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(head, "\ufeff \r\n"), []byte("%PDF-"))
	if !ok || len(rest) < len("1.7") || rest[1] != '.' {
		return false
	}
	rest = bytes.TrimLeft(rest[len("1.7"):], " \t")
	return len(rest) == 0 || rest[0] == '\r' || rest[0] == '\n' || rest[0] == '%' || rest[0] == 0
}

// oddBytes counts the control bytes that text has no use for. A run of zeros
// counts once.
func oddBytes(p []byte) int {
	n := 0
	for i, b := range p {
		switch {
		case b >= ' ', b >= '\a' && b <= '\r', b == '\x1b':
		case b == 0 && i > 0 && p[i-1] == 0:
		case b == '\x1a' && i == len(p)-1: // the end-of-file mark of DOS
		default:
			n++
		}
	}
	return n
}

func textInfo(kind Kind, head []byte, name, claim string) Info {
	f, ok := textFormatByName(name)
	if !ok {
		f, ok = textFormatByType(claim)
	}
	if !ok {
		f = textFormatByContent(head, name)
	}
	if f.mime == "text/rtf" && !bytes.Contains(head, []byte(`{\rt`)) {
		// Word opens any text under this name, so programs export web pages and plain text under it.
		f = textFormatByContent(head, name)
	}
	return Info{Kind: kind, Family: f.family, Type: f.mime}
}

// textFormatByContent knows the formats that show in how they start.
// Guesses at the others, such as CSV, are wrong too often.
func textFormatByContent(head []byte, name string) format {
	if wide, _ := charset.Wide(head); wide != "" {
		head, _ = charset.Text(head, "")
	}
	start := bytes.TrimLeft(head, "\ufeff \t\r\n")
	if f, ok := textFormatByName(extensionOf(head, start, name)); ok {
		return f
	}
	if len(start) > 0 && bytes.IndexByte([]byte("<{["), start[0]) >= 0 || bytes.HasPrefix(start, []byte("#!")) {
		for m := mimetype.Detect(start); m != nil; m = m.Parent() {
			if f, ok := textFormatByType(bareType(m)); ok {
				return f
			}
		}
	}
	return format{"text/plain", Prose}
}

// extensionOf returns the usual extension for a text that starts so, or "".
func extensionOf(head, start []byte, name string) string {
	switch {
	case isNotebook(start):
		return ".ipynb"
	case bytes.HasPrefix(start, []byte(`{\rtf`)):
		return ".rtf"
	case isMailbox(start):
		return ".mbox"
	case isEmail(head):
		return ".eml"
	case path.Ext(name) != ".xls":
		return ""
	// Many programs export a page or a plain table under this name, as Excel opens it.
	case bytes.Contains(bytes.ToLower(start), []byte("<table")) && !bytes.Contains(start, []byte("<Workbook")):
		return ".html"
	case !bytes.HasPrefix(start, []byte("<")) && bytes.Contains(head, []byte("\t")):
		return ".tsv"
	}
	return ""
}

// isMailbox knows the line that an mbox has before each message's header. Git writes
// patches so too, always with one date.
func isMailbox(start []byte) bool {
	first, header, _ := bytes.Cut(start, []byte("\n"))
	field, _, isField := bytes.Cut(header, []byte(": "))
	sender, hasFrom := bytes.CutPrefix(first, []byte("From "))
	hasTime := bytes.Count(sender, []byte(":")) >= 2 && !bytes.Contains(sender, []byte("Mon Sep 17 00:00:00 2001"))
	isBare := len(bytes.TrimSpace(sender)) == 0 // as in Thunderbird
	return hasFrom && (hasTime || isBare) && isField && !bytes.ContainsAny(field, " \n")
}

// isNotebook knows the start that Jupyter, which sorts its keys, gives one.
func isNotebook(start []byte) bool {
	for _, token := range [...]string{"{", `"cells"`, ":", "[", "{"} {
		var ok bool
		start, ok = bytes.CutPrefix(bytes.TrimLeft(start, " \t\r\n"), []byte(token))
		if !ok {
			return false
		}
	}
	return bytes.Contains(start, []byte(`"cell_type"`))
}

// isEmail knows the headers of a message that has parts or an encoded body, or more
// headers than the head holds. As source, those would go in base64, unread and
// unmasked. A thread that a person copied from a mail program is not one.
func isEmail(head []byte) bool {
	mailed, encoded := false, false
	for line := range bytes.Lines(head) {
		name, value, _ := bytes.Cut(line, []byte(":"))
		switch {
		case len(bytes.TrimRight(line, "\r\n")) == 0:
			return mailed && encoded
		case line[0] == ' ', line[0] == '\t', line[len(line)-1] != '\n':
		case len(value) == 0 || bytes.ContainsAny(name, " \t"):
			return false
		}
		has := func(word string) bool { return bytes.Contains(bytes.ToLower(value), []byte(word)) }
		switch string(bytes.ToLower(name)) {
		case "mime-version", "message-id", "received":
			mailed = true
		case "content-type":
			encoded = encoded || has("multipart/")
		case "content-transfer-encoding":
			encoded = encoded || has("base64") || has("quoted-printable")
		}
	}
	return mailed && len(head) == headSize
}

func binaryInfo(found *mimetype.MIME, name, claim string) Info {
	mime := bareType(found)
	switch {
	case descends(found, "image/png"):
		return Info{Kind: Image, Family: Picture, Type: "image/png"}
	case mime == "image/jpeg", mime == "image/gif", mime == "image/webp":
		return Info{Kind: Image, Family: Picture, Type: mime}
	case mime == "application/zip", mime == "application/java-archive", mime == "application/vnd.android.package-archive":
		// The member that tells a zip-based format can lie past the head, and a book
		// that starts with its META-INF folder looks like a Java program.
		if t := zipTypeByName(name); t != "" {
			mime = t
		} else if strings.HasPrefix(claim, officeOpenXML) && familyOf(claim) != Other {
			mime = claim
		}
	case mime == compound:
		// The list of streams, which tells the program, most often lies past the head.
		mime = compoundTypeByName(name)
	}
	if mime == xlsx && path.Ext(name) == ".xlsb" {
		mime = "application/vnd.ms-excel.sheet.binary.macroenabled.12"
	}
	family := familyOf(mime)
	if mime == compound && path.Ext(name) != ".zip" { // A locked DOCX is one of these.
		family = familyOf(zipTypeByName(name))
	}
	return Info{Kind: File, Family: family, Type: mime}
}

func bareType(m *mimetype.MIME) string {
	mime, _, _ := strings.Cut(m.String(), ";")
	return mime
}

func descends(m *mimetype.MIME, ancestor string) bool {
	for ; m != nil; m = m.Parent() {
		if bareType(m) == ancestor {
			return true
		}
	}
	return false
}
