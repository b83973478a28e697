package excerpt

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// diffKind is a unified diff, or a series of commits. Its passages are whole
// hunks, each with its file's header, under a list of all the files.
type diffKind struct {
	basic
	files  []*changedFile
	byName map[string]*changedFile
	more   int // files that there was no room to list

	// Where the text that is taken next stands.
	file     *changedFile
	header   *passage
	hunks    int      // of this file, so far
	longHunk *passage // the first part of a hunk that goes on
}

type changedFile struct {
	name, change   string
	role           role
	line           int64
	added, removed int64
}

const (
	mostChangedFiles = 50_000
	// longestHunk bounds a hunk that is sent whole or not at all.
	longestHunk = 32 << 10
)

// worthInDiff is what the first hunk of a file is worth, by its role.
var worthInDiff = [...]float64{source: 0.5, readme: 0.3, manifest: 0.45, settings: 0.35, docs: 0.25, example: 0.25, test: 0.3, history: 0.15, generated: filler}

func isDiff(name string, head []byte) bool {
	if !bytes.Contains(head, []byte("\n@@")) && !bytes.Contains(head, []byte("\nindex ")) {
		return false
	}
	ext := path.Ext(name)
	if ext == ".diff" || ext == ".patch" || startsFile(head) {
		return true
	}
	// A commit's message or a list of files may come first. A log may quote a diff further down.
	at := bytes.Index(head, []byte("\ndiff --git "))
	return (ext == "" || ext == ".txt") && (at >= 0 && (at < 200 || hasAnyPrefix(head, "commit ", "From ", " ")) || hasAnyPrefix(head, "Index: "))
}

func hasAnyPrefix(p []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if bytes.HasPrefix(p, []byte(prefix)) {
			return true
		}
	}
	return false
}

// startsFile reports whether p starts with a file's header.
func startsFile(p []byte) bool {
	if !bytes.HasPrefix(p, []byte("--- ")) {
		return bytes.HasPrefix(p, []byte("diff -"))
	}
	second := p[len(firstLine(p)):]
	return bytes.HasPrefix(second, []byte("+++ ")) && bytes.HasPrefix(second[len(firstLine(second)):], []byte("@@"))
}

func (k *diffKind) split(s *scanner) {
	// What is left is enough to see the end of any hunk that is taken whole.
	for len(s.rest) > longestHunk+passageSize || s.last && len(s.rest) > 0 {
		switch {
		case !s.midLine && startsFile(s.rest):
			k.takeFileHeader(s)
		case k.file != nil && !s.midLine && bytes.HasPrefix(s.rest, []byte("@@")):
			k.hunks++
			k.longHunk = nil
			k.takeHunk(s)
		case k.longHunk != nil && (s.midLine || isHunkLine(s.rest)):
			k.takeHunk(s)
		default:
			k.takeOther(s)
		}
	}
}

func isHunkLine(p []byte) bool {
	return strings.IndexByte(" +-\\\r\n", p[0]) >= 0 && !startsFile(p) && !hasAnyPrefix(p, "-- \n")
}

func (k *diffKind) takeFileHeader(s *scanner) {
	f := &changedFile{line: s.line}
	n, oldName := 0, ""
	for n < min(len(s.rest), passageSize) {
		raw := firstLine(s.rest[n:])
		line := strings.TrimRight(string(raw[:min(len(raw), passageSize)]), "\r\n")
		word, rest, _ := strings.Cut(line, " ")
		switch {
		case word == "diff" && n == 0:
			f.name = fileInHeader(rest[max(strings.LastIndex(rest, " b/"), strings.LastIndex(rest, ` "`), strings.IndexByte(rest, ' '))+1:])
		case word == "---":
			oldName = fileInHeader(rest)
		case word == "+++":
			f.name = cmp.Or(fileInHeader(rest), oldName)
		case word == "new" && strings.HasPrefix(rest, "file"), word == "deleted":
			f.change = word
		case word == "rename" && strings.HasPrefix(rest, "from "):
			f.change = "was " + rest[len("from "):]
		case word == "Binary", word == "GIT":
			f.change = strings.TrimPrefix(f.change+", binary", ", ")
		case word != "index" && word != "old" && word != "new" && word != "mode" && word != "rename" && word != "copy" && !strings.HasSuffix(word, "similarity"):
			raw = nil
		}
		n += lineEnd(raw, passageSize)
		if raw == nil || word == "+++" {
			break
		}
	}
	f.name = shorten(f.name, 2*longestLabel)
	f.role = roleOf(f.name)
	k.file, k.hunks, k.longHunk = k.list(f), 0, nil
	// The outline is the list of files, so this section stays out of it.
	s.section = &section{line: s.line, name: f.name, counts: append([]count(nil), s.matcher.countIn(f.name)...)}
	k.header = s.takeHeader(n, traits{id: int(f.role)})
}

// fileInHeader returns the path in a header's line, or "" for no file.
func fileInHeader(name string) string {
	name, _, _ = strings.Cut(name, "\t")
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = strings.ToValidUTF8(unquoted, "\ufffd")
	}
	switch {
	case name == "/dev/null":
		return ""
	case len(name) > 2 && name[1] == '/' && strings.IndexByte("abciow", name[0]) >= 0:
		return name[2:]
	}
	return name
}

// list returns the entry for a file, which several commits may change.
func (k *diffKind) list(f *changedFile) *changedFile {
	switch known := k.byName[f.name]; {
	case known != nil:
		return known
	case len(k.files) == mostChangedFiles:
		k.more++
	default:
		k.files, k.byName[f.name] = append(k.files, f), f
	}
	return f
}

// takeHunk takes a hunk, or the next part of one that no share could hold whole.
func (k *diffKind) takeHunk(s *scanner) {
	limit := int(min(longestHunk, s.text.most/2))
	size := k.hunkSize(s.rest, limit)
	isWhole := k.longHunk == nil && size <= limit
	if !isWhole {
		size = lineEnd(s.rest[:k.hunkSize(s.rest, passageSize)], passageSize)
	}
	f, text := k.file, s.rest[:size]
	k.countChanges(text, s.midLine)
	if k.hunks == 1 && k.longHunk == nil && f.role != generated && startsGenerated(text) {
		f.role = generated
	}
	// Every file's first hunks come ahead of any file's later ones.
	tr := traits{worth: worthInDiff[f.role] / (1 + float64(s.offset-k.header.offset+int64(size))/8000), needs: k.header, id: int(f.role)}
	if f.change == "deleted" {
		tr.worth /= 4
	}
	switch {
	case k.longHunk != nil:
		tr.needs, tr.joined = k.longHunk, true
		s.take(size, tr)
	case !isWhole:
		k.longHunk = s.takeHeader(size, tr)
	default:
		tr.whole = true
		s.take(size, tr)
	}
}

// hunkSize returns the size of the rest of a hunk, or some size over limit.
func (k *diffKind) hunkSize(p []byte, limit int) int {
	n := len(firstLine(p))
	for n < len(p) && n <= limit && isHunkLine(p[n:]) {
		n += len(firstLine(p[n:]))
	}
	return n
}

func (k *diffKind) countChanges(text []byte, midLine bool) {
	for line := range bytes.Lines(text) {
		switch {
		case midLine:
			midLine = false
		case line[0] == '+':
			k.file.added++
		case line[0] == '-':
			k.file.removed++
		}
	}
}

// startsGenerated reports whether a file's first hunk shows that a program wrote it.
func startsGenerated(hunk []byte) bool {
	var text []byte
	for line := range bytes.Lines(hunk[len(firstLine(hunk)):min(len(hunk), len(firstLine(hunk))+passageSize)]) {
		text = append(text, line[1:]...)
	}
	return saysGenerated(text)
}

// takeOther takes what stands between files, such as a commit's message.
func (k *diffKind) takeOther(s *scanner) {
	n := lineEnd(firstLine(s.rest), passageSize)
	for n < len(s.rest) && !startsFile(s.rest[n:]) && !bytes.HasPrefix(s.rest[n:], []byte("@@")) && n+len(firstLine(s.rest[n:])) <= passageSize {
		n += len(firstLine(s.rest[n:]))
	}
	tr := traits{worth: filler}
	if hasAnyPrefix(bytes.TrimLeft(s.rest[:n], "\r\n"), "commit ", "From ", "-- \n") || s.offset == 0 {
		tr.worth, s.section = 0.4, nil
	}
	k.longHunk = nil
	s.take(n, tr)
}

func (k *diffKind) rank(p *passage, match float64) float64 {
	if role(p.id) == generated {
		// A lock file holds so many words that it matches almost any question.
		return match/20 + p.worth
	}
	return match + p.worth
}

// summary lists every file with its size. If that is too long, the files of a
// folder share a line, and failing that only the folders are listed.
func (k *diffKind) summary(share int64) string {
	var added, removed int64
	for _, f := range k.files {
		added, removed = added+f.added, removed+f.removed
	}
	intro := fmt.Sprintf("[… The diff changes %s, with lines added and removed (+%d -%d):\n", countOf(int64(len(k.files)+k.more), "file"), added, removed)
	const end = "…]\n"
	share -= length(intro + end)
	var lines []string
	for _, list := range []func() []string{k.fileLines, func() []string { return k.folderLines(true) }, func() []string { return k.folderLines(false) }} {
		lines = list()
		if length(strings.Join(lines, "")) <= share {
			break
		}
	}
	if list := fitLines(lines, share, "folder"); list != "" {
		return intro + list + end
	}
	return ""
}

func (f *changedFile) describe(name string) string {
	notes := f.change
	if f.role == generated {
		notes = strings.TrimPrefix(notes+", generated", ", ")
	}
	if notes != "" {
		notes = " (" + shorten(notes, longestLabel) + ")"
	}
	return fmt.Sprintf("%s +%d -%d%s", name, f.added, f.removed, notes)
}

func (k *diffKind) fileLines() []string {
	lines := make([]string, len(k.files))
	for i, f := range k.files {
		lines[i] = fmt.Sprintf("%s #%d\n", f.describe(f.name), f.line)
	}
	return lines
}

func (k *diffKind) folderLines(withFiles bool) []string {
	var folders, lines []string
	in := map[string][]*changedFile{}
	for _, f := range k.files {
		folder := path.Dir(f.name)
		if in[folder] == nil {
			folders = append(folders, folder)
		}
		in[folder] = append(in[folder], f)
	}
	for _, folder := range folders {
		var sum changedFile
		var files []string
		for _, f := range in[folder] {
			sum.added, sum.removed = sum.added+f.added, sum.removed+f.removed
			files = append(files, f.describe(path.Base(f.name)))
		}
		if !withFiles {
			files = []string{sum.describe(countOf(int64(len(files)), "file"))}
		}
		lines = append(lines, folder+"/: "+strings.Join(files, ", ")+"\n")
	}
	return lines
}

// fitLines joins as many lines as fit in share characters, and counts the rest.
func fitLines(lines []string, share int64, noun string) string {
	if all := strings.Join(lines, ""); length(all) <= share {
		return all
	}
	note := func(left int) string { return "and " + countOf(int64(left), "more "+noun) + "\n" }
	share -= length(note(len(lines)))
	n := 0
	for ; n < len(lines) && length(lines[n]) <= share; n++ {
		share -= length(lines[n])
	}
	if share < 0 {
		return ""
	}
	return strings.Join(lines[:n], "") + note(len(lines)-n)
}

func countOf(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(n) + " " + noun
}
