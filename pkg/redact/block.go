package redact

import (
	"bytes"
	"slices"
)

const (
	blockStart = "-----BEGIN "
	blockEnd   = "-----END "
	puttyStart = "Private-Lines: "
	puttyEnd   = "Private-MAC: "
	maxBlock   = 256 << 10
	maxPutty   = 16 << 10 // several times the largest RSA key
	maxArmor   = 64       // the length of a BEGIN or END line

	// A key's lines are long runs of base64. Between them stand line ends and
	// whatever holds the key: quotes, a diff's signs, a log's timestamps. Before
	// the first and after the last there may be headers and a short line too.
	keyLine  = 32
	innerGap = 160
	outerGap = 400
)

// privateKey returns the size of the private-key block that p starts with. A
// program that only mentions the BEGIN and END lines holds none, and a block
// whose end was cut off still does.
func privateKey(p []byte, last bool) int {
	if len(p) < maxArmor && !last {
		return needMore
	}
	start := armor(p, blockStart)
	if start == 0 {
		return 0
	}
	if len(p) < maxBlock && !last {
		return needMore
	}
	p = p[:min(len(p), maxBlock)]
	end := keyLines(p, start)
	after := p[end:min(len(p), end+outerGap)]
	if i := bytes.Index(after, []byte("-----")); i >= 0 {
		i += max(0, len(after[i:])-len(bytes.TrimLeft(after[i:], "-"))-len("-----")) // a diff's own dash
		if n := armor(p[end+i:], blockEnd); n > 0 && (end > start || bareLines(after[:i])) {
			return end + i + n
		}
	}
	if end == start {
		return 0
	}
	// The cut may have left part of one more line.
	if lines := bytes.SplitN(after, []byte("\n"), 3); len(lines) > 1 && len(bytes.TrimSpace(lines[0])) == 0 && bareLines(lines[1]) {
		end += len(lines[0]) + 1 + len(bytes.TrimRight(lines[1], "\r"))
	}
	return end
}

const longestKey = 8 << 10

// keyTail returns where the rest of a private key lies in p, if p starts in the
// middle of one. Otherwise both are 0.
func keyTail(p []byte) (start, end int) {
	end = bytes.Index(p[:min(len(p), longestKey)], []byte(blockEnd))
	if end < 0 || armor(p[end:], blockEnd) == 0 || bytes.Contains(p[:end], []byte(blockStart)) {
		return 0, 0
	}
	for start < end {
		n := base64.run(p[start:end])
		if n >= keyLine && keyLines(p[:end], start) > end-innerGap {
			return start, end + armor(p[end:], blockEnd)
		}
		start += n + 1
	}
	return 0, 0
}

// withKeyStart gives a piece that starts in the middle of a private key the BEGIN line that it lacks.
func withKeyStart(p []byte) []byte {
	if start, end := keyTail(p); end > 0 {
		return slices.Concat(p[:start], []byte(blockStart+"PRIVATE KEY-----"), p[start:])
	}
	return p
}

// keyInHunk masks what a hunk shows of a private key that starts above it: in the
// line that git repeats at offset i, and in the lines from next on.
func (m *masker) keyInHunk(i int, above []byte, next int) {
	if len(above) >= keyLine && base64.run(above) == len(above) && mixed(above) && looksRandom(above) {
		m.mask(i, i+len(above), "private key")
	}
	lines := m.ahead(next, longestKey, max(0, m.diff.oldLeft, m.diff.newLeft))
	start, end := keyTail(lines)
	if end > 0 && start == 0 {
		start++ // A diff's plus sign is one of base64's too.
	}
	m.mask(next+start, next+end, "private key")
}

// puttyKey returns the size of the private half of a PuTTY key that p starts with.
func puttyKey(p []byte, last bool) int {
	if len(p) < maxPutty && !last {
		return needMore
	}
	p = p[:min(len(p), maxPutty)]
	end := keyLines(p, len(puttyStart))
	// The last line may be short, and the checksum after it looks like a line.
	i := bytes.Index(p[:min(len(p), end+innerGap)], []byte(puttyEnd))
	if i >= 0 && keyLines(p[:i], len(puttyStart)) > len(puttyStart) {
		return i
	}
	if i >= 0 || end == len(puttyStart) {
		return 0
	}
	return end
}

// armor returns the size of the BEGIN or END line of a private key.
func armor(p []byte, start string) int {
	rest, ok := bytes.CutPrefix(p[:min(len(p), maxArmor)], []byte(start))
	label, _, closed := bytes.Cut(rest, []byte("-----"))
	if !ok || !closed || !containsAny(string(label), "PRIVATE KEY", "Static key") {
		return 0
	}
	return len(start) + len(label) + len("-----")
}

// keyLines returns the end of the last line of key material from start on.
func keyLines(p []byte, start int) int {
	end, gap := start, outerGap
	for i := start; i < len(p) && i-end <= gap && !bytes.HasPrefix(p[i:], []byte("-----")); {
		n := base64.run(p[i:])
		i += max(n, 1)
		if n >= keyLine {
			end, gap = i, innerGap
		}
	}
	return end
}

// bareLines reports whether p is some base64 with only line ends around it.
func bareLines(p []byte) bool {
	p = bytes.ReplaceAll(p, []byte(`\n`), []byte("\n"))
	return len(bytes.TrimSpace(p)) > 0 && !slices.ContainsFunc(bytes.Split(p, []byte("\n")), func(line []byte) bool {
		line = bytes.TrimSpace(line)
		return base64.run(line) < len(line)
	})
}
