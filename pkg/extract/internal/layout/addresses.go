package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// sideBySide finds the blocks at the head of a letter or an invoice: addresses, and
// lists of labels with their values. Their lines are level only by chance, so they
// are no table. It gives each block's words, or nil if any is something else.
func (p *page) sideBySide(lines []*line) (blocks [][]*word) {
	const fewestLines, mostLines = 3, 16
	if len(lines) < fewestLines || len(lines) > mostLines {
		return nil
	}
	columns := stacksOf(lines)
	titled := 0
	for len(columns) > 0 {
		stack, n := columns[0], 1
		labels := count(stack, func(p phrase) bool { return endsWithAny(p.String(), ":") })
		fields := count(stack, func(p phrase) bool { return strings.Contains(p.String(), ": ") })
		postcodes := count(stack[1:], phrase.hasPostcode)
		switch {
		case len(stack) < 2 || p.rules.levelBetween(stack[1].Box, stack[len(stack)-1].Box) && labels < 2:
			return nil
		case labels > 1 && 2*labels > len(stack) && len(columns) > 1:
			n = 2 // The values stand in the next column.
		case 2*fields > len(stack), postcodes > 0 && 2*postcodes <= len(stack) && len(stack) >= fewestLines:
		case labels == 1 && endsWithAny(stack[0].String(), ":") && len(stack) >= fewestLines && !isValue(stack[1].String()):
			titled++
		default:
			return nil
		}
		var words []*word
		for _, p := range slices.Concat(columns[:n]...) {
			words = append(words, p.words...)
		}
		blocks, columns = append(blocks, words), columns[n:]
	}
	// A table's headers may each end in a colon too.
	if len(blocks) < 2 || titled == len(blocks) {
		return nil
	}
	return blocks
}

// addressBlocks gives each block as a paragraph that keeps its lines.
func (d *Document) addressBlocks(beside [][]*word) (blocks doc.Blocks) {
	for _, words := range beside {
		lines := linesOf(words)
		var texts []string
		for _, l := range lines {
			texts = append(texts, l.String())
		}
		blocks = append(blocks, doc.Block{Text: d.marked(strings.Join(texts, "\n"), lines)})
	}
	return blocks
}

// stacksOf groups the phrases that stand over each other, from left to right.
func stacksOf(lines []*line) (stacks [][]phrase) {
	var all []phrase
	for _, l := range lines {
		all = append(all, l.phrases...)
	}
	slices.SortStableFunc(all, func(a, b phrase) int { return cmp.Compare(a.Left, b.Left) })
	var right float32
	for i, p := range all {
		if i == 0 || p.Left > right {
			stacks, right = append(stacks, nil), p.Right
		}
		stacks[len(stacks)-1] = append(stacks[len(stacks)-1], p)
		right = max(right, p.Right)
	}
	for _, stack := range stacks {
		slices.SortStableFunc(stack, func(a, b phrase) int { return cmp.Compare(a.Top, b.Top) })
	}
	return stacks
}

// hasPostcode reports a name beside a code such as "18503", "D-63571" or the "1AA" of "SW1A 1AA".
func (p phrase) hasPostcode() bool {
	isCode := func(w *word) bool {
		code := strings.Trim(strings.TrimPrefix(w.text, "D-"), ",.")
		code, _, _ = strings.Cut(code, "-")
		if len(code) == 3 && unicode.IsDigit(rune(code[0])) && unicode.IsUpper(rune(code[1])) {
			return true
		}
		return len(code) >= 4 && len(code) <= 6 && strings.Trim(code, "0123456789") == "" && !isYear(code)
	}
	isName := func(w *word) bool {
		return unicode.IsUpper(firstRune(w.text)) && !endsWithAny(w.text, ":") && !isCode(w)
	}
	return slices.ContainsFunc(p.words, isCode) && slices.ContainsFunc(p.words, isName)
}

// tightEnd takes in the lines from end on by which one block is longer than the others.
func tightEnd(lines []*line, end int) int {
	for end < len(lines) && len(lines[end].phrases) == 1 && lines[end].words[0].table == nil && lines[end-1].gapAfter(lines[end]) < 0.6 {
		end++
	}
	return end
}
