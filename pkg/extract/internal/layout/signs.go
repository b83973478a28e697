package layout

import "slices"

// withDrawnBullets adds a word for each small dot or square before a line, as
// browsers draw their bullets.
func withDrawnBullets(words []*word, shapes []Shape) []*word {
	const most = 200
	isDot := func(s Shape) bool { return s.width() > 2 && s.width() < 7 && abs(s.width()-s.height()) < 0.5 }
	if n := count(shapes, isDot); n == 0 || n > most {
		return words
	}
	for _, s := range shapes {
		if !isDot(s) {
			continue
		}
		if next := wordAfter(s.Box, words, 2); next != nil && s.Top > next.Top && s.Bottom < next.base+1 {
			words = append(words, next.signAt(s.Box, "•"))
		}
	}
	return words
}

// withCheckboxes adds a word for each box that a form draws beside its choices. It
// does so only if one is crossed, since a chart's legend has empty squares too.
func withCheckboxes(words []*word, shapes []Shape) []*word {
	const sides, most = 4, 200
	var signs []*word
	anyCrossed := false
	for i := 0; i+sides <= len(shapes) && len(signs) < most; i++ {
		box, isSquare := squareOf(shapes[i : i+sides])
		if !isSquare {
			continue
		}
		i += sides - 1
		// A box may hold a typed mark, which speaks for itself.
		next := wordAfter(box, words, 0)
		if next == nil || slices.ContainsFunc(words, func(w *word) bool { return box.holds(w.Box) }) {
			continue
		}
		sign := "☐"
		// The cross is drawn straight after its box.
		if i+1 < len(shapes) && shapes[i+1].Kind == Curve && box.holds(shapes[i+1].Box) && shapes[i+1].area() < 2*box.area() {
			sign, anyCrossed = "☒", true
		}
		signs = append(signs, next.signAt(box, sign))
	}
	if !anyCrossed {
		return words
	}
	return append(words, signs...)
}

// squareOf reports whether four shapes are the sides of a square as large as a letter.
func squareOf(sides []Shape) (Box, bool) {
	const smallest, largest = 5, 16
	box := sides[0].Box
	for _, side := range sides {
		if side.Kind != Rule {
			return Box{}, false
		}
		box = box.union(side.Box)
	}
	return box, box.width() > smallest && box.width() < largest && abs(box.width()-box.height()) < 1
}

// wordAfter gives the word that closely follows a box on its line. It gives nil if
// another ends less than margin ems before the box.
func wordAfter(box Box, words []*word, margin float32) (next *word) {
	for _, w := range words {
		isOnLine := w.table == nil && box.middleY() > w.Top && box.middleY() < w.Bottom
		if isOnLine && w.Right > box.Left-margin*w.size && (next == nil || w.Left < next.Left) {
			next = w
		}
	}
	if next == nil || next.Left < box.Right || next.Left > box.Right+1.5*next.size {
		return nil
	}
	return next
}

// signAt gives a word on w's line, for something that is drawn in a box.
func (w *word) signAt(box Box, text string) *word {
	sign := *w
	sign.text, sign.Left, sign.Right, sign.style, sign.looks = text, box.Left, box.Right, 0, []look{{}}
	return &sign
}
