package redact

import (
	"bytes"
	"slices"
	"strings"
)

// separators stand between a label and its value in code, CSV, XML and Markdown.
const separators = " \t=:\"'\\,;|*`>"

// token masks the token whose prefix is at i.
func (m *masker) token(t *token, i int) {
	if i < m.tokenEnd {
		return
	}
	before, start := m.before(i), i
	switch {
	case t.rules&infix != 0:
		for start > i-len(before) && (urlSafe | dot | tilde).has(m.text[start-1]) {
			start--
		}
		if i-start < 3 {
			return
		}
	case t.rules&midWord != 0:
	case !startsWord(before), t.rules&random != 0 && bytes.HasSuffix(before, []byte("+")):
		return
	}
	skip, size := t.match(m.text[i:], m.last)
	if skip > 0 {
		start = i + skip
	}
	if !m.found(size) {
		return
	}
	m.maskToken(start, i+skip+size, t.name)
	if t.rules&paired != 0 {
		if skip, size := awsSecret(m.text[m.tokenEnd:], true); size > 0 {
			m.maskToken(m.tokenEnd+skip, m.tokenEnd+skip+size, t.name)
		}
	}
}

// whole returns the rule for a kind of secret whose size measure gives.
func whole(name string, measure func(p []byte, last bool) int) rule {
	return func(m *masker, i int) {
		if i < m.tokenEnd {
			return
		}
		if size := measure(m.text[i:], m.last); m.found(size) {
			m.maskToken(i, i+size, name)
		}
	}
}

// found reports whether a size is that of a match, and notes one that is not known yet.
func (m *masker) found(size int) bool {
	m.short = m.short || size == needMore
	return size > 0
}

// startsWord reports whether a word can start after these bytes. One can after
// "\n" in a string and "%3D" in a URL.
func startsWord(before []byte) bool {
	n := len(before)
	return n == 0 || !alnum.has(before[n-1]) || n >= 2 && before[n-2] == '\\' || n >= 3 && before[n-3] == '%' && hex.has(before[n-2])
}

// jwt masks the JSON Web Token that may start at i.
func (m *masker) jwt(i int) {
	if startsWord(m.before(i)) {
		whole("JWT", jwtSize)(m, i)
	}
}

// jwtSize follows a token over line ends until it has a signature of the shortest
// usual length, since a page's margin can break it anywhere.
func jwtSize(p []byte, last bool) int {
	const shortestPart, usualSignature = 16, 43
	if len(p) >= 2*maxToken {
		p, last = p[:2*maxToken], true
	}
	if header := urlSafe.run(p); header < shortestPart && header < len(p) {
		return 0
	}
	size, dots := 0, 0
	for end, signature := 0, 0; ; {
		piece := p[end : end+(urlSafe|dot).run(p[end:])]
		end += len(piece)
		if end+len("\r\n") >= len(p) && !last {
			return needMore
		}
		if len(piece) == 0 || size > 0 && signature+len(piece) < usualSignature && end < len(p) && !isLineEnd(p[end]) {
			break
		}
		trimmed := bytes.TrimRight(piece, ".")
		dots += bytes.Count(trimmed, []byte("."))
		if dots >= 2 {
			signature += len(trimmed) - bytes.LastIndexByte(trimmed, '.') - 1
			size = end - len(piece) + len(trimmed)
		}
		if signature >= usualSignature || len(piece) < shortestPart || end == len(p) || !isLineEnd(p[end]) || size > 0 && len(piece) == end {
			break
		}
		dots += len(piece) - len(trimmed)
		end += len(p[end:]) - len(bytes.TrimPrefix(bytes.TrimPrefix(p[end:], []byte("\r")), []byte("\n")))
	}
	if size < 2*shortestPart {
		return 0
	}
	return size
}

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
	if n == 0 || t.rules&random != 0 && !looksRandom(p[start:start+n]) {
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
		rest = bytes.TrimLeft(rest, "_- \r\n")
		if len(rest) < len(word) && !last {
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
		end, n = end+run, n+run
		if end == len(p) && !last {
			return needMore
		}
		if n >= least {
			break
		}
		gap := joint(p[end:], last)
		if gap == needMore {
			return needMore
		}
		joints++
		if gap == 0 || joints > most/shortestPiece {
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
		}
		if size == 0 {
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

// has reports whether p has a byte in a range, such as "az".
func has(p []byte, ends string) bool {
	return slices.ContainsFunc(p, func(c byte) bool { return c >= ends[0] && c <= ends[1] })
}

// awsSecret finds the secret that follows a key's ID with no label, as in the
// file that AWS's console saves. A commit's hash is as long, but has no capitals.
func awsSecret(p []byte, last bool) (skip, size int) {
	const length, longestGap = 40, 16
	gap := p[:min(len(p), longestGap)]
	skip = len(gap) - len(bytes.TrimLeft(gap, separators+"\r\n"))
	secret := p[skip:min(len(p), skip+length+1)]
	size = base64.run(secret)
	switch {
	case size <= length && skip+size == len(p) && !last:
		return 0, needMore
	case skip == 0, size != length, !has(secret[:size], "AZ"), !has(secret[:size], "az"):
		return 0, 0
	}
	return skip, size
}
