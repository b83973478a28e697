package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A hyphenator joins lines. It tells "exam-ple" from "market-based" by how the
// document spells its words elsewhere.
type hyphenator struct {
	// known has the hash of each word so far.
	known map[uint32]struct{}
	// breaks is above 0 while the document seems to break words at line ends.
	breaks int
}

func newHyphenator(makers string) *hyphenator {
	h := &hyphenator{known: map[uint32]struct{}{}}
	madeBy := func(programs ...string) bool {
		return slices.ContainsFunc(programs, func(program string) bool { return strings.Contains(makers, program) })
	}
	switch {
	case madeBy("TeX", "dvip", "InDesign", "Quark", "FrameMaker", "roff", "Typst"):
		h.breaks = 3
	case madeBy("Word", "Office", "Skia", "Qt ", "wkhtml", "EDG", "Wdesk", "Workiva"):
		h.breaks = -3 // These break no word unless they are asked to.
	}
	return h
}

// hash ignores the case of ASCII letters.
func hash(parts ...string) uint32 {
	sum := uint32(2166136261)
	for _, part := range parts {
		for i := range len(part) {
			sum = (sum ^ uint32(part[i]|0x20)) * 16777619
		}
	}
	return sum
}

func notLetter(r rune) bool { return !unicode.IsLetter(r) }

// learn notes a page's words, but not the halves of those that are broken.
func (h *hyphenator) learn(words []*word) {
	const most = 200_000
	afterHyphen := false
	for _, w := range words {
		broken := strings.HasSuffix(w.text, "-")
		if !broken && !afterHyphen && len(h.known) < most {
			h.known[hash(strings.TrimFunc(w.text, notLetter))] = struct{}{}
		}
		afterHyphen = broken
	}
}

func (h *hyphenator) knows(parts ...string) bool {
	_, found := h.known[hash(parts...)]
	return found
}

// join gives two lines of a paragraph as one.
func (h *hyphenator) join(text, next string) string {
	drop, between := h.joint(text, next)
	return text[:len(text)-drop] + between + next
}

// joint says how many bytes to drop from a line's end, and what to put before the next.
func (h *hyphenator) joint(text, next string) (drop int, between string) {
	stem, hyphenated := strings.CutSuffix(text, "-")
	last, first := lastRune(text), firstRune(next)
	switch {
	case text == "" || next == "", isUnspaced(last) && isUnspaced(first):
		return 0, ""
	case (last == '—' || last == '–' || last == '/') && !strings.HasSuffix(text, " "+string(last)) && len(text) > utf8.RuneLen(last):
		return 0, ""
	case last == '.' && unicode.IsLower(first) && isInAddress(text):
		return 0, ""
	case !hyphenated || !isLetterOrDigit(lastRune(stem)):
		return 0, " "
	}
	before := stem[strings.LastIndexByte(stem, ' ')+1:]
	after, _, _ := strings.Cut(next, " ")
	if after == "and" || after == "or" || after == "und" || after == "oder" {
		return 0, " " // as in "short- and long-term"
	}
	if h.isBroken(before, after) {
		return 1, ""
	}
	return 0, ""
}

// isInAddress reports whether text ends in a web address.
func isInAddress(text string) bool {
	return strings.Contains(text[strings.LastIndexByte(text, ' ')+1:], "://")
}

// isBroken reports whether the hyphen between two halves came from the line break.
func (h *hyphenator) isBroken(before, after string) bool {
	last, first := lastRune(before), firstRune(after)
	// A key, a UUID or an address is broken only at hyphens of its own. Digits at the end may be a footnote's mark.
	isCode := strings.ContainsAny(before+strings.TrimRightFunc(after, notLetter), "0123456789_@") || isInAddress(before) || strings.Count(before+after, "-") > 1
	if notLetter(last) || notLetter(first) || unicode.IsUpper(first) != unicode.IsUpper(last) || isCode {
		return false
	}
	before, after = strings.TrimFunc(before, notLetter), strings.TrimFunc(after, notLetter)
	const sure, shortestWord = 6, 4
	switch {
	case h.knows(before, "-", after):
		return false
	case h.knows(before, after):
		h.breaks = min(h.breaks+1, sure)
		return true
	case h.breaks < 0, after == "based", before == "self":
		return false
	case h.breaks > 0:
		return !h.knows(before) || !h.knows(after) || min(len(before), len(after)) < shortestWord
	}
	if min(len(before), len(after)) < shortestWord {
		return !h.knows(before) || !h.knows(after)
	}
	return !h.knows(before) && !h.knows(after)
}
