package rtf

import (
	"cmp"
	"unicode/utf16"
	"unicode/utf8"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/symbols"
)

// text takes the bytes of a text token. They are decoded together with their
// neighbours, since a character may take two.
func (r *reader) text() {
	skipped := min(r.skip, len(r.s.text))
	r.skip -= skipped
	r.pending = append(r.pending, r.s.text[skipped:]...)
	if len(r.pending) > doc.MaxHeld {
		r.b.Fail(doc.TooMuchHeld())
	}
}

func (r *reader) currentFont() font {
	if r.isWide {
		return r.fonts[r.wideFont]
	}
	return r.fonts[r.font]
}

func (r *reader) flush() {
	if len(r.pending) == 0 {
		return
	}
	r.surrogate = 0
	f := r.currentFont()
	if f.symbols != 0 {
		r.decodedTo = f.symbols.Bytes(raw.AppendNarrow(r.decodedTo[:0], r.pending))
	} else {
		r.decodedTo = cmp.Or(f.codePage, r.codePage).Append(r.decodedTo[:0], r.pending)
	}
	r.pending = r.pending[:0]
	r.write(r.decodedTo)
}

func (r *reader) isHidden() bool { return r.deleted || r.marks&doc.Hidden != 0 }

// write adds decoded text wherever it belongs.
func (r *reader) write(text []byte) {
	switch {
	case r.collected != nil:
		if !r.notHTML && !r.deleted && r.b.Hold(len(text)) {
			*r.collected = append(*r.collected, text...)
		}
	case !r.deleted:
		// A paragraph repeats its style's bold, which is no emphasis.
		marks := r.marks &^ r.styles[r.style].marks
		r.flow.line.Write(text, doc.Look{Marks: marks, Link: r.fields.Link()})
	}
}

func (r *reader) writeRune(c rune) {
	r.decodedTo = utf8.AppendRune(r.decodedTo[:0], c)
	r.write(r.decodedTo)
}

// unicode handles \u, whose number is a signed half of a character.
func (r *reader) unicode() {
	c := rune(r.s.number)
	if c < 0 {
		c = rune(uint16(c))
	}
	r.skip = r.fallback
	first := r.surrogate
	r.surrogate = 0
	f := r.fonts[r.font]
	switch {
	case c >= 0xD800 && c < 0xDC00:
		r.surrogate = c
	case utf16.IsSurrogate(c):
		r.writeRune(utf16.DecodeRune(first, c))
	case symbols.IsPrivate(c):
		r.writeRune(f.symbols.Rune(c))
	default:
		r.writeRune(c)
	}
}

// control handles a control word that starts no destination.
func (r *reader) control() {
	if c := character(r.s.text); c != 0 {
		r.writeRune(c)
	} else if !r.characterWord() && !r.paragraphWord() && !r.documentWord() && r.collected == nil {
		r.tableWord()
	}
}

// character returns what a control word stands for, or 0.
func character(word []byte) rune {
	switch string(word) {
	case "tab", "\t", "pmartabqr", "pindtabqr", "pmartabqc", "pindtabqc":
		return '\t'
	case "line", "page", "column":
		return '\n'
	case "~":
		return '\u00a0'
	case "_":
		return '-'
	case "emspace", "enspace", "qmspace":
		return ' '
	case "emdash":
		return '—'
	case "endash":
		return '–'
	case "bullet":
		return '•'
	case "lquote":
		return '‘'
	case "rquote":
		return '’'
	case "ldblquote":
		return '“'
	case "rdblquote":
		return '”'
	case "zwj":
		return '\u200d'
	case "zwnj":
		return '\u200c'
	}
	return 0
}

func (r *reader) setMark(mark doc.Marks, on bool) {
	r.marks &^= mark
	if on {
		r.marks |= mark
	}
}

func (r *reader) characterWord() bool {
	switch s := r.s; string(s.text) {
	case "u":
		r.unicode()
	case "uc":
		r.fallback = max(0, s.number)
	case "plain":
		r.characters = characters{font: r.defaultFont, wideFont: r.defaultFont}
	case "f":
		r.font = s.number
		if r.isWide {
			r.wideFont = s.number
		}
	case "af":
		if r.isWide {
			r.wideFont = s.number
		}
	case "dbch":
		r.isWide = true
	case "loch", "hich":
		r.isWide = false
	case "b":
		r.setMark(doc.Bold, s.on())
	case "i":
		r.setMark(doc.Italic, s.on())
	case "strike", "striked":
		r.setMark(doc.Struck, s.on())
	case "v":
		r.setMark(doc.Hidden, s.on())
	case "super", "sub", "nosupersub":
		r.setMark(doc.Raised, s.is("super") && s.on())
		r.setMark(doc.Lowered, s.is("sub") && s.on())
	case "deleted", "mvf":
		r.deleted = s.on()
	case "htmlrtf":
		r.notHTML = s.on()
	default:
		return false
	}
	return true
}

func (r *reader) paragraphWord() bool {
	switch s := r.s; string(s.text) {
	case "par", "sect", "\n", "\r":
		r.endParagraph()
	case "pard":
		r.paragraph = paragraph{}
	case "s":
		r.style = s.number
	case "outlinelevel":
		r.heading = outlineLevel(s.number)
	case "ls":
		r.list = s.number
	case "ilvl":
		r.level = s.number
	case "li":
		r.indent = s.number
	case "intbl":
		r.inTable = s.on()
	case "itap":
		r.nesting = max(0, min(s.number, doc.MaxDepth/2))
	case "dropcapt":
		r.flow.dropCap = true
	default:
		return false
	}
	return true
}

// outlineLevel returns the level of a heading, or 0 for body text.
func outlineLevel(number int) int {
	if number < 0 || number > 8 {
		return 0
	}
	return number + 1
}

func (r *reader) documentWord() bool {
	switch s := r.s; string(s.text) {
	case "mac":
		r.codePage = raw.MacRoman
	case "pc":
		r.codePage = 437
	case "pca":
		r.codePage = 850
	case "ansicpg":
		r.codePage = cmp.Or(raw.CodePage(s.number), r.codePage)
	case "deff":
		r.defaultFont, r.font, r.wideFont = s.number, s.number, s.number
	case "facingp":
		r.facingPages = s.on()
	case "sectd":
		r.titlePage = false
	case "titlepg":
		r.titlePage = s.on()
	case "ftnalt":
		r.flow.isEndnote = true
	default:
		return false
	}
	return true
}

func (r *reader) endParagraph() {
	switch f := r.flow; {
	case r.collected != nil:
		r.writeRune('\n')
	case f.dropCap, r.deleted, r.marks&doc.Hidden != 0 && f.line.IsEmpty():
		// A drop cap is a paragraph of its own, and a deleted mark joins two.
		f.dropCap, f.label = false, ""
	default:
		f.endParagraph(r.tableDepth(), r.role())
	}
}
