package render

import "strings"

// A reply may hold anything that an attachment talked the model into, and the
// parser's work on a few shapes of text grows with the square of their size.
// Each bound is far above what people ask for, and costs about half a second.
const (
	// MaxMarkdown is the size past which a text is shown by [Plain].
	MaxMarkdown = 1 << 20
	maxCells    = 100_000 // in tables, whose short rows are filled up
	maxBrackets = 100_000
	maxMarkers  = 30_000 // bytes of quote and list markers at the start of a line
	// maxTargets is the size of all links' targets, which references can repeat.
	maxTargets = 4 << 20
	// maxDepth is the nesting past which elements give way to their text.
	maxDepth = 40
)

// tooCostly reports whether a text is better shown as it is than parsed.
func tooCostly(text string) bool {
	if len(text) > MaxMarkdown || strings.Count(text, "[") > maxBrackets {
		return true
	}
	var columns, cells, nesting int64
	for line := range strings.Lines(text) {
		switch {
		case strings.TrimSpace(line) == "":
			columns = 0
		case strings.Trim(line, "|-:> \t\r\n") == "":
			columns = max(columns, int64(strings.Count(line, "|")))
		}
		markers := int64(len(line) - len(strings.TrimLeft(line, "> \t-*+0123456789.)")))
		cells, nesting = cells+columns, nesting+markers*markers
	}
	return cells > maxCells || nesting > maxMarkers*maxMarkers
}

// Plain shows a text as it is.
func Plain(text string) []Node {
	return []Node{element("pre", text)}
}
