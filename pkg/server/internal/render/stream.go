package render

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// Stream renders a reply as it grows. Blocks that more text can't change are
// rendered once and forgotten, so the work for a piece depends on the last block
// alone. The zero value is an empty reply.
//
// A link whose definition stands in another block is resolved only by [Markdown].
type Stream struct {
	open     []byte // the source from the first block that may still change
	finished int    // the number of top-level nodes before it
	shown    []Node // what the last patch made of open
	chunks   map[chunk][]Node
	// plainPieces counts the texts in the last block, once that is too costly to parse.
	plainPieces int
}

// chunk is some lines of a code block that is still growing.
type chunk struct{ language, code string }

// chunkSize is about how much code is highlighted again for each piece.
const chunkSize = 1 << 10

// Add appends the next piece of the reply.
func (s *Stream) Add(piece string) { s.open = append(s.open, piece...) }

// Patch returns the change since the last patch. The first replaces everything.
func (s *Stream) Patch() *Patch {
	if s.plainPieces > 0 || tooCostly(string(s.open)) {
		return s.plainPatch()
	}
	nodes, done, size := s.render()
	p := diff(s.shown, nodes)
	if len(p.Path) > 0 {
		p.Path[0] += s.finished
	} else {
		p.Keep += s.finished
	}
	// The copies let go of what is finished.
	s.open, s.shown = slices.Clone(s.open[size:]), slices.Clone(nodes[done:])
	s.finished += done
	return p
}

// plainPatch shows the open text as it is, and forgets it. All that follows joins it.
func (s *Stream) plainPatch() *Patch {
	text := string(s.open)
	p := &Patch{Path: []int{s.finished}, Keep: s.plainPieces, Nodes: []Node{text}}
	if s.plainPieces == 0 {
		p = &Patch{Path: []int{}, Keep: s.finished, Nodes: Plain(text)}
	}
	*s = Stream{finished: s.finished, plainPieces: s.plainPieces + 1}
	return p
}

// render returns the nodes of the open text, how many of them are finished, and
// the size of their source.
func (s *Stream) render() (nodes []Node, done, size int) {
	doc := markdownParser().Parse(s.open)
	first, size := s.firstOpen(doc)
	h := newHighlighter(replyPatience)
	c := converter{source: s.open, code: h.block, targets: new(int)}
	known := s.chunks
	s.chunks = map[chunk][]Node{}
	for n := range doc.Children() {
		if n == first {
			done = len(nodes)
			c.code = func(language, code string) []Node { return s.growingCode(h, known, language, code) }
		}
		nodes = c.node(nodes, n)
	}
	return nodes, done, size
}

// firstOpen returns the last block that can't join the one before it, with the
// offset of its line. Such a block follows an empty line, and its own first line
// is complete: "2" may yet become an item of the list above.
func (s *Stream) firstOpen(doc ast.Node) (ast.Node, int) {
	complete := bytes.LastIndexByte(s.open, '\n')
	for n := doc.LastChild(); n != doc.FirstChild(); n = n.PreviousSibling() {
		if n.Pos() < 0 || n.Pos() > complete {
			continue
		}
		start := bytes.LastIndexByte(s.open[:n.Pos()], '\n') + 1
		before := s.open[:start]
		afterGap := bytes.HasSuffix(before, []byte("\n\n")) || bytes.HasSuffix(before, []byte("\n\r\n"))
		if afterGap && n.PreviousSibling().Pos() < start {
			return n, start
		}
	}
	return doc.FirstChild(), 0
}

// growingCode highlights a block in chunks, and takes those that it can from the
// last patch. A comment across two chunks gets its colour when the block ends.
func (s *Stream) growingCode(h highlighter, known map[chunk][]Node, language, code string) []Node {
	var out []Node
	for code != "" {
		// Without the clone, each chunk would keep its own copy of the whole block in memory.
		c := chunk{language, strings.Clone(code[:chunkEnd(code)])}
		runs, ok := known[c]
		if !ok {
			runs = h.block(language, c.code)
		}
		s.chunks[c] = runs
		out, code = append(out, runs...), code[len(c.code):]
	}
	return out
}

// chunkEnd prefers an empty line, which is seldom inside a string or a comment.
func chunkEnd(code string) int {
	if len(code) <= chunkSize {
		return len(code)
	}
	if i := strings.Index(code[chunkSize:min(len(code), 2*chunkSize)], "\n\n"); i >= 0 {
		return chunkSize + i + 2
	}
	if i := strings.IndexByte(code[min(len(code), 2*chunkSize):], '\n'); i >= 0 {
		return 2*chunkSize + i + 1
	}
	return len(code)
}
