package redact

import "bytes"

// maskMisread masks what is left of keys in text that was read by OCR and has been
// through the masker, which made the marks. OCR misspells prefixes, drops
// underscores and puts spaces into keys, so any long random run counts as one.
// It could not have been trusted letter by letter anyway.
func maskMisread(text []byte, marks []Mark) (masked []byte, moved []Mark) {
	const shortest, shortestRest = 16, 4
	copied, maskEnd := 0, -1 // maskEnd is where the last mask ends in text
	for at := 0; at <= len(text); {
		for len(marks) > 0 && marks[0].At <= at {
			if marks[0].Key != "" {
				maskEnd = marks[0].At + bytes.IndexByte(text[marks[0].At:], ']') + 1
				at = max(at, maskEnd)
			}
			moved, marks = append(moved, marks[0].moved(len(masked)-copied)), marks[1:]
		}
		limit := len(text)
		for _, m := range marks {
			if m.Key != "" {
				limit = m.At
				break
			}
		}
		isRest := maskEnd >= 0 && at-maskEnd <= 1 && text[at-1] != '\n'
		n := randomRun(text[at:limit], isRest)
		switch {
		case isRest && n >= shortestRest:
			masked = append(masked, text[copied:maskEnd]...)
		case n >= shortest:
			masked = append(masked, text[copied:at]...)
			moved = append(moved, Mark{At: len(masked), Key: "key", Count: 1})
			masked = append(masked, "[REDACTED key]"...)
		default:
			at += max(1, pieceLength(text[at:limit]))
			continue
		}
		at += n
		copied = at
		for len(marks) > 0 && marks[0].At < at {
			moved, marks = append(moved, Mark{At: len(masked), Count: marks[0].Count}), marks[1:]
		}
	}
	return append(masked, text[copied:]...), moved
}

// pieceLength gives the length of what text starts with, up to a blank or a sign
// that ends a name or a value.
func pieceLength(text []byte) int {
	if n := bytes.IndexAny(text, " \t\n=:\"',"); n >= 0 {
		return n
	}
	return len(text)
}

// randomRun gives the length of the random pieces that text starts with, with
// single spaces between them. isRest says that it follows a mask.
func randomRun(text []byte, isRest bool) (length int) {
	const longestSplinter = 3
	afterSplinter := false
	for at := 0; at < len(text); at++ {
		piece := text[at : at+pieceLength(text[at:])]
		// Figures, hashes and numbers of parts or accounts have letters of one case, or none.
		isMixed := has(piece, "az") && has(piece, "AZ") || (length > 0 || isRest) && has(piece, "09") && (has(piece, "az") || has(piece, "AZ"))
		isRandom := isMixed && looksRandom(piece)
		// A piece too short to judge counts if a random one follows.
		if !isRandom && (afterSplinter || len(piece) == 0 || len(piece) > longestSplinter || length == 0 && !isRest) {
			break
		}
		at, afterSplinter = at+len(piece), !isRandom
		if isRandom {
			length = at
		}
		if at == len(text) || text[at] != ' ' {
			break
		}
	}
	return length
}
