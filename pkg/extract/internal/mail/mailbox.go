package mail

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// ReadMailbox reads an mbox: messages end to end, each after a line that starts with "From ".
func ReadMailbox(b *doc.Builder, f doc.File) error {
	s := &scanner{b: b, data: f.Stream(), window: make([]byte, 0, min(windowSize, f.Size))}
	number, start, hasLines := 0, int64(0), false
	add := func(end int64) {
		if hasLines {
			number++
			addFromMailbox(b, io.NewSectionReader(f.Data, start, end-start), number)
		}
	}
	for s.seek(0); s.more() && b.Err() == nil; s.step() {
		if !s.goesOn && isSeparator(s.line) {
			add(s.before)
			start, hasLines = s.next, false
		} else if len(s.line) > 0 {
			hasLines = true
		}
	}
	if s.err == nil && b.Err() == nil {
		add(f.Size)
	}
	return s.err
}

// ReadApple reads a message from Apple Mail's folders, which has its size on a line before
// it and a list of flags after it. The size is wrong once line ends have been converted.
func ReadApple(b *doc.Builder, f doc.File) error {
	first, err := bufio.NewReader(io.LimitReader(f.Stream(), 32)).ReadString('\n')
	size, sizeErr := strconv.ParseInt(strings.Trim(first, "\ufeff \r\n"), 10, 64)
	if err != nil || sizeErr != nil { // An ordinary message was only named so.
		return Read(b, f)
	}
	start, end := int64(len(first)), f.Size
	tail := make([]byte, min(windowSize, end-start))
	if _, err := io.ReadFull(io.NewSectionReader(f.Data, end-int64(len(tail)), end), tail); err != nil {
		return err
	}
	if flags := bytes.LastIndex(tail, []byte("<?xml")); flags >= 0 && bytes.Contains(tail[flags:], []byte("<plist")) {
		end -= int64(len(tail) - flags)
	} else if size > end-start {
		err = io.ErrUnexpectedEOF
	}
	return cmp.Or(read(b, io.NewSectionReader(f.Data, start, end-start)), err)
}

// isSeparator knows "From sender date" by the time in it, since not every program
// escapes the lines of a body that start with that word.
func isSeparator(line []byte) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimPrefix(line, []byte("\ufeff")), []byte("From "))
	if !ok {
		return false
	}
	weekday, clock := false, false
	for i, word := range strings.Fields(string(rest)) {
		weekday = weekday || i <= 3 && slices.Contains([]string{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"}, strings.TrimSuffix(word, ","))
		clock = clock || strings.Contains(word, ":") && strings.Trim(word, "0123456789:") == ""
	}
	return weekday && clock || len(bytes.Trim(rest, " -")) == 0
}

// addFromMailbox tells of a message that can't be read in a note, so that the next
// ones still are.
func addFromMailbox(b *doc.Builder, data *io.SectionReader, number int) {
	m, err := open(b, data)
	if err == nil && isDeleted(m.root) {
		b.NoteOnce(doc.HeldBack, "Messages that were deleted from it were left out.")
		return
	}
	if err == nil {
		m.inMailbox = true
		subject := doc.OneLine(decodeWords(b, m.root.field("subject"), m.root.params["charset"]))
		b.Heading(2, doc.Plain(strings.TrimSuffix(fmt.Sprintf("Message %d: %s", number, subject), ": ")))
		m.addHeader()
		err = m.addBody(fmt.Sprintf("message-%d/", number))
	}
	if err == nil || !b.OK() {
		return
	}
	b.Note(doc.Lost, fmt.Sprintf("Message %d was not read in full. %s", number, doc.Explain(err).Reason))
}

// isDeleted reads Thunderbird's mark on a message that stays in the file until the
// folder is compacted.
func isDeleted(message *part) bool {
	const expunged = 0x8
	status, _ := strconv.ParseUint(message.field("x-mozilla-status"), 16, 16)
	return status&expunged != 0
}
