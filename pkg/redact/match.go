package redact

import (
	"bytes"
	"strings"
)

// separators stand between a label and its value in code, CSV, XML and Markdown.
const separators = " \t=:\"'\\,;|*`>"

// match takes text that starts with the prefix, and returns how many bytes
// stay and how many after them are the token.
func (t *token) match(p []byte, last bool) (skip, size int) {
	reach := maxToken
	if t.rules&exact != 0 {
		reach = maxExact
	}
	if len(p) >= reach {
		p, last = p[:reach], true
	}
	start := len(t.prefix)
	if t.rules&accessKey != 0 {
		n := words(p[start:], last, "access", "key")
		if n <= 0 {
			return 0, n
		}
		start += n
	}
	if t.rules&label != 0 {
		start = len(p) - len(bytes.TrimLeft(p[start:], separators))
		skip = start
	}
	n := t.wrapped(p[start:], last)
	if n == needMore {
		return 0, needMore
	}
	if n == 0 {
		n = t.plain(p[start:])
	}
	if n == 0 {
		return 0, 0
	}
	if t.rules&paired != 0 {
		if _, secret := awsSecret(p[start+n:], last); secret == needMore {
			return 0, needMore
		}
	}
	return skip, start + n - skip
}

// words returns the size of these words at the start of p, in any letter case,
// joined as in code or in a sentence that may be wrapped. It is 0 for other text.
func words(p []byte, last bool, words ...string) int {
	rest := p
	for _, word := range words {
		if rest = bytes.TrimLeft(rest, "_- \r\n"); len(rest) < len(word) && !last {
			return needMore
		}
		if len(rest) < len(word) || !bytes.EqualFold(rest[:len(word)], []byte(word)) {
			return 0
		}
		rest = rest[len(word):]
	}
	return len(p) - len(rest)
}

// plain returns the size of a body that is all in one piece, or 0.
func (t *token) plain(p []byte) int {
	n := len(bytes.TrimRight(p[:t.body.run(p)], ".")) // the end of a sentence
	if n < t.length || n > t.length && t.rules&exact != 0 {
		return 0
	}
	return n
}

// wrapped returns the size of a body that a page's margin or a change of style
// has broken up, or 0. The pieces must come to the issuer's length, which keeps
// the line after a whole token, or after a placeholder, from being taken too.
func (t *token) wrapped(p []byte, last bool) int {
	const slack, shortestPiece = 4, 8 // on average
	least, most := max(t.length, t.usual-slack), max(t.length, t.usual)
	if t.rules&exact == 0 {
		most += slack
	}
	end, n, joints := 0, 0, 0
	for {
		run := t.body.run(p[end:])
		if end, n = end+run, n+run; end == len(p) && !last {
			return needMore
		}
		if n >= least {
			break
		}
		gap := joint(p[end:], last)
		if gap == needMore {
			return needMore
		}
		if joints++; gap == 0 || joints > most/shortestPiece {
			return 0
		}
		end += gap
	}
	if joints == 0 || n > most || !mixed(p[:end]) {
		return 0
	}
	return end
}

// joint returns the size of the line end or the markup that p starts with.
func joint(p []byte, last bool) int {
	const longest = 12
	for n, breaks := 0, false; n <= longest; {
		size := 0
		for _, s := range [...]string{"\n", "\r", " ", ">", "*", "`", "~", "<br>", "\u200b", "\u00ad"} {
			if bytes.HasPrefix(p[n:], []byte(s)) {
				size, breaks = len(s), breaks || s != " " && s != ">"
			} else if !last && len(p)-n < len(s) && strings.HasPrefix(s, string(p[n:])) {
				return needMore
			}
		}
		if size == 0 && breaks {
			return n
		} else if size == 0 {
			break
		}
		n += size
	}
	return 0
}

// mixed reports whether p has two or more of digits, capitals and small letters.
func mixed(p []byte) bool {
	kinds := 0
	for _, ends := range [...]string{"09", "AZ", "az"} {
		if has(p, ends) {
			kinds++
		}
	}
	return kinds > 1
}

func has(p []byte, ends string) bool {
	return bytes.ContainsFunc(p, func(r rune) bool { return r >= rune(ends[0]) && r <= rune(ends[1]) })
}

// awsSecret finds the secret that follows a key's ID with no label, as in the
// file that AWS's console saves. A commit's hash is as long, but has no capitals.
func awsSecret(p []byte, last bool) (skip, size int) {
	const length, longestGap = 40, 16
	gap := p[:min(len(p), longestGap)]
	skip = len(gap) - len(bytes.TrimLeft(gap, separators+"\r\n"))
	secret := p[skip:min(len(p), skip+length+1)]
	switch size = base64.run(secret); {
	case size <= length && skip+size == len(p) && !last:
		return 0, needMore
	case skip == 0, size != length, !has(secret[:size], "AZ"), !has(secret[:size], "az"):
		return 0, 0
	}
	return skip, size
}
