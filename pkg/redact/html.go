package redact

import "bytes"

// htmlRows is the separator of a table whose rows are HTML's.
const htmlRows = '<'

// htmlHeader starts to follow a table, if the word at i ends the text of a cell in its header.
func (m *masker) htmlHeader(i int) {
	p := m.after(i)
	end := bytes.IndexByte(firstLine(p[:min(len(p), maxColumnName)]), '<')
	if end < 0 || !hasPrefix(p[end:], "</t") || m.table.separator != 0 {
		return
	}
	behind := m.behind(i)
	row := bytes.LastIndex(behind, []byte("<tr"))
	if row < 0 {
		return
	}
	name := append(bytes.Clone(behind[bytes.LastIndexByte(behind, '>')+1:]), p[:end]...)
	c := columnNamed(bytes.TrimSpace(name))
	index := bytes.Count(behind[row:], []byte("</t"))
	_, next := m.line(i)
	if c.noun == "" || m.short {
		return
	}
	t := table{separator: htmlRows, columns: append(make([]column, index), c), index: index}
	if index == 0 && hasPrefix(p[end:], "</td") { // a setting, with its value beside it
		t.columns, t.oneRow = []column{{}, {c.noun, max(c.least, made)}}, true
	}
	m.table, m.nextLine, m.longLine = t, max(m.nextLine, next), false
	m.readCells(i, next)
}

// readCells follows a table's tags from i up to limit.
func (m *masker) readCells(i, limit int) {
	t := &m.table
	for p := m.text[i:limit]; ; {
		_, tag, found := bytes.Cut(p, []byte("<"))
		_, p, _ = bytes.Cut(tag, []byte(">"))
		switch {
		case !found:
			return
		case hasPrefix(tag, "/table"), t.oneRow && hasPrefix(tag, "/tr"):
			*t = table{}
			return
		case hasPrefix(tag, "tr"):
			t.index = -1
		case hasPrefix(tag, "td"), hasPrefix(tag, "th") && !hasPrefix(tag, "thead"):
			t.index++
		}
		text, _, _ := bytes.Cut(p, []byte("<"))
		if t.index >= 0 && !hasPrefix(tag, "/") {
			m.maskCell(limit-len(p)+spaces(text), bytes.TrimSpace(text), false)
		}
	}
}
