package render

import (
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
)

// Highlighting runs regular expressions that backtrack, so it gets only so much
// time. What it has not reached by then stays plain.
var replyPatience, filePatience = 500 * time.Millisecond, time.Second

type highlighter struct {
	deadline time.Time
	enough   int // if set, the bytes after so many stay plain
}

func newHighlighter(patience time.Duration) highlighter {
	return highlighter{deadline: time.Now().Add(patience)}
}

// block highlights the code of a fenced block.
func (h highlighter) block(language, code string) []Node {
	if language == "" || time.Now().After(h.deadline) {
		return h.runs(nil, code)
	}
	return h.runs(lexerOf(language), code)
}

// labels remembers the lexer for each label of a code block. For one that is no
// language's name, such as "output", chroma tries every pattern of a file name,
// which takes as long as highlighting 10 KB.
var labels struct {
	sync.Mutex
	lexers map[string]chroma.Lexer
}

func lexerOf(label string) chroma.Lexer {
	const most, longest = 256, 255
	if len(label) > longest {
		return nil
	}
	labels.Lock()
	defer labels.Unlock()
	lexer, known := labels.lexers[label]
	if !known {
		if labels.lexers == nil || len(labels.lexers) == most {
			labels.lexers = map[string]chroma.Lexer{}
		}
		lexer = lexers.Get(label)
		labels.lexers[strings.Clone(label)] = lexer
	}
	return lexer
}

// runs cuts code into strings and spans, none of which goes on past a line end.
// Together they are exactly the code, whatever the lexer does.
func (h highlighter) runs(lexer chroma.Lexer, code string) []Node {
	var out []Node
	class, from, to := "", 0, 0
	flush := func() {
		for line := range strings.Lines(code[from:to]) {
			if class == "" {
				out = append(out, line)
			} else {
				out = append(out, &Element{Attributes{Tag: "span", Class: class}, []Node{line}})
			}
		}
		from = to
	}
	extend := func(next string, size int) {
		if next != class {
			flush()
			class = next
		}
		to += size
	}
	h.tokenise(lexer, code, func(t chroma.Token) bool {
		// A lexer may add a line end after the last line.
		value := t.Value[:min(len(t.Value), len(code)-to)]
		if !strings.HasPrefix(code[to:], value) {
			return false
		}
		extend(classOf(t.Type), len(value))
		return h.enough == 0 || to < h.enough
	})
	extend("", len(code)-to)
	flush()
	return out
}

func (h highlighter) tokenise(lexer chroma.Lexer, code string, yield func(chroma.Token) bool) {
	if lexer == nil {
		return
	}
	// A lexer reports a match that takes too long by panicking.
	defer func() { _ = recover() }()
	tokens, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, code)
	if err != nil {
		return
	}
	for t := range tokens {
		if !yield(t) || time.Now().After(h.deadline) {
			return
		}
	}
}

// classOf sorts the many types of token into the few that get a colour.
func classOf(t chroma.TokenType) string {
	switch t {
	case chroma.KeywordType, chroma.NameClass, chroma.NameException:
		return "type"
	case chroma.NameFunction, chroma.NameFunctionMagic, chroma.NameDecorator:
		return "function"
	case chroma.NameBuiltin, chroma.NameBuiltinPseudo, chroma.KeywordConstant:
		return "builtin"
	case chroma.NameTag:
		return "tag"
	case chroma.NameAttribute, chroma.NameProperty:
		return "attribute"
	case chroma.NameVariable, chroma.NameVariableGlobal, chroma.NameVariableInstance, chroma.NameConstant:
		return "variable"
	case chroma.OperatorWord, chroma.CommentPreproc:
		return "keyword"
	case chroma.GenericInserted:
		return "inserted"
	case chroma.GenericDeleted:
		return "deleted"
	case chroma.GenericHeading, chroma.GenericSubheading:
		return "heading"
	}
	switch {
	case t.InCategory(chroma.Keyword):
		return "keyword"
	case t.InSubCategory(chroma.LiteralString):
		return "string"
	case t.InSubCategory(chroma.LiteralNumber):
		return "number"
	case t.InCategory(chroma.Comment):
		return "comment"
	case t.InCategory(chroma.Operator):
		return "operator"
	}
	return ""
}

// MaxHighlighted is how far into a file it is highlighted. A comment or a string
// may have begun anywhere above a line, so the work starts at the top each time.
const MaxHighlighted = 256 << 10

// Lines highlights some lines of a file as its name suggests. Each ends at one
// of the offsets in ends, and the first starts at start. text is the start of
// the file, and should go on past them. The result has no line ends.
func Lines(name, text string, start int, ends []int) (lines [][]Node, language string) {
	lexer := lexers.Match(name)
	if lower := strings.ToLower(name); lexer == nil && lower != name {
		lexer = lexers.Match(lower)
	}
	if lexer != nil {
		language = lexer.Config().Name
	}
	h := newHighlighter(filePatience)
	h.enough = ends[len(ends)-1]
	lines = make([][]Node, len(ends))
	for i := range lines {
		lines[i] = []Node{}
	}
	at, i := 0, 0
	for _, run := range h.runs(lexer, text) {
		runEnd := at + len(textOf([]Node{run}))
		for at = max(at, min(start, runEnd)); at < runEnd && i < len(ends); {
			end := min(runEnd, ends[i])
			lines[i] = appendLike(lines[i], run, strings.TrimRight(text[at:end], "\r\n"))
			at = end
			if end == ends[i] {
				i++
			}
		}
	}
	return lines, language
}

// appendLike appends some text in the colour of a run.
func appendLike(line []Node, run Node, text string) []Node {
	span, coloured := run.(*Element)
	switch {
	case text == "":
		return line
	case coloured:
		return append(line, &Element{span.Attributes, []Node{text}})
	}
	return append(line, text)
}
