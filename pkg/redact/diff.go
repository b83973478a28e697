package redact

import (
	"bytes"
	"path"
	"strconv"
	"strings"
)

// diff follows a diff that is part of the text, so that each file's hunks are
// masked as that file would be.
type diff struct {
	state   diffState
	margin  int // the width of what stands ahead of each line, as with git log --graph
	file    file
	ignored bool
	// parents is the number of signs ahead of a line, and oldLeft and newLeft are the
	// lines that the hunk's header still promises.
	parents, oldLeft, newLeft int
	binary                    bool
}

type diffState uint8

const (
	noDiff diffState = iota
	inHeader
	inHunk
)

// signs returns the width of what stands ahead of a file's own text.
func (d *diff) signs() int {
	if d.state != inHunk {
		return 0
	}
	return d.margin + d.parents
}

func (d *diff) dropping() bool { return d.state == inHunk && d.ignored }

// diffStart starts to follow a diff, if its first header is at i.
func (m *masker) diffStart(i int) {
	if m.diff.state != noDiff || m.file.credential {
		return
	}
	margin := m.before(i)
	for n := len(margin) - 1; n >= 0; n-- {
		if margin[n] == '\n' {
			margin = margin[n+1:]
			break
		}
		if strings.IndexByte("|>*\\/ ", margin[n]) < 0 {
			return
		}
	}
	line, next := m.line(i)
	if line[0] != 'd' {
		second, _ := m.line(next)
		if !hasAnyPrefix(string(second[min(len(margin), len(second)):]), "+++ ", "@@") {
			return
		}
	}
	if !m.short && len(margin) < lookBack/2 && len(line) < lookAhead {
		m.diff = diff{state: inHeader, margin: len(margin)}
		m.nextLine, m.longLine = next, false
		m.diffHeader(line)
	}
}

// diffLine takes the line of a diff that starts at i and ends ahead of next.
func (m *masker) diffLine(i int, line []byte, next int) {
	d := &m.diff
	start := i
	margin := min(d.margin, len(line))
	i, line = i+margin, line[margin:]
	promised := d.state == inHunk && (d.oldLeft > 0 || d.newLeft > 0)
	switch {
	case hasPrefix(line, "diff -"):
		m.diff = diff{state: inHeader, margin: d.margin}
		m.diffHeader(line)
	case hasPrefix(line, "@@"), !promised && isPlainHunk(line), string(line) == "GIT binary patch":
		m.hunkHeader(i, line, next)
	case hasPrefix(line, "--- ") && m.startsFile(next):
		if d.state == inHunk {
			m.diff = diff{state: inHeader, margin: d.margin}
		}
		m.diffHeader(line)
	case m.short:
	case d.state == inHeader:
		m.diffHeader(line)
	case promised, d.binary && !hasPrefix(line, "commit "), len(line) > 0 && strings.IndexByte(" +-<>\\", line[0]) >= 0:
		if d.ignored {
			m.drop(start, next, "")
		}
		m.hunkLine(i, line)
	default:
		d.state = noDiff
	}
}

// startsFile reports whether the line at next goes on with a file's header. A
// hunk's counts can't tell, as they are often wrong in a patch that was edited.
func (m *masker) startsFile(next int) bool {
	for _, prefix := range [...]string{"+++ ", "@@"} {
		var line []byte
		line, next = m.line(next)
		if !hasPrefix(line[min(m.diff.margin, len(line)):], prefix) {
			return false
		}
	}
	return !m.short
}

// isPlainHunk reports whether a line is like "3,4c3", as diff writes without options.
func isPlainHunk(line []byte) bool {
	letter := bytes.Trim(line, "0123456789,")
	return len(letter) == 1 && strings.IndexByte("acd", letter[0]) >= 0 && isDigit(line[0]) && isDigit(line[len(line)-1])
}

func (m *masker) diffHeader(line []byte) {
	text := string(line)
	switch {
	case hasAnyPrefix(text, "--- ", "+++ "):
		name, _, _ := strings.Cut(text[len("--- "):], "\t")
		m.diffName(name)
	case hasAnyPrefix(text, "rename from ", "copy from "):
		_, name, _ := strings.Cut(text, "from ")
		m.diffName(name)
	case strings.HasPrefix(text, "diff "):
		// A binary patch and a plain diff have no other line with the name.
		last := max(strings.LastIndex(text, " b/"), strings.LastIndex(text, ` "`))
		if last < 0 {
			last = strings.LastIndexByte(text, ' ')
		}
		m.diffName(text[last+1:])
	case !hasAnyPrefix(text, "index ", "new ", "old ", "deleted ", "mode ", "similarity ", "dissimilarity ", "rename ", "copy "):
		m.diff.state = noDiff
	}
}

// diffName takes one of a file's names. If it was renamed, the stricter one counts.
func (m *masker) diffName(name string) {
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	if name == "/dev/null" {
		return
	}
	d := &m.diff
	credential := d.file.credential
	d.file = fileOf(name, false, false)
	d.file.credential = d.file.credential || credential
	if m.ignored != nil {
		// The first folder is git's a/ or b/, or one of two trees, or part of the path.
		top, rest, nested := strings.Cut(name, "/")
		d.ignored = d.ignored || nested && m.ignored(rest) || (!nested || len(top) > 1) && m.ignored(name)
	}
}

func (m *masker) hunkHeader(i int, line []byte, next int) {
	d := &m.diff
	d.state, d.binary, d.file.public = inHunk, line[0] == 'G', false
	d.parents, d.oldLeft, d.newLeft = 1, 0, 0
	end, atTop := len(line), false
	if line[0] == '@' {
		marks := line[:len(line)-len(bytes.TrimLeft(line, "@"))]
		ranges, context, _ := bytes.Cut(line[len(marks):], marks)
		end, d.parents = len(line)-len(context), len(marks)-1
		for r := range strings.FieldsSeq(string(ranges)) {
			count := 1
			if _, after, ok := strings.Cut(r, ","); ok {
				count, _ = strconv.Atoi(after)
			}
			if r[0] == '+' {
				d.newLeft = count
				atTop = hasAnyPrefix(r+",", "+0,", "+1,")
			} else {
				d.oldLeft = count
			}
		}
	}
	// Git repeats a line from above the hunk after its ranges.
	switch {
	case d.ignored:
		m.drop(i+end, next, ignoredHunk)
	case d.file.credential:
		m.maskValues(&d.file, i+end, i+len(line))
	default:
		above := bytes.TrimLeft(line[end:], " ")
		at := i + len(line) - len(above)
		m.tableInHunk(at, above, atTop)
		m.keyInHunk(at, above, next)
	}
}

func (m *masker) hunkLine(i int, line []byte) {
	d := &m.diff
	signs := line[:min(d.parents, len(line))]
	if hasPrefix(line, `\ `) {
		return
	}
	if len(bytes.Trim(signs, " +-<>")) > 0 { // as with --word-diff
		signs = nil
	}
	if !bytes.Contains(signs, []byte("+")) {
		d.oldLeft--
	}
	if !bytes.Contains(signs, []byte("-")) {
		d.newLeft--
	}
	switch ext := path.Ext(d.file.name); {
	case d.ignored:
	case d.file.credential:
		m.maskValues(&d.file, i+len(signs), i+len(line))
	case ext == ".yaml", ext == ".yml":
		m.maskEncoded(i, line)
	}
}

// drop removes a stretch, in which nothing more needs to be found.
func (m *masker) drop(start, end int, name string) {
	m.mask(start, end, name)
	m.searched = end
}
