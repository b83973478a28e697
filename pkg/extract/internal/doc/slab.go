package doc

import (
	"slices"
	"unsafe"
)

// A slab gives out slices of one larger allocation, as a table or a deck has
// thousands of small ones.
type slab[T any] struct{ items []T }

// clone returns a copy of items.
func (s *slab[T]) clone(items []T) []T {
	const slabSize = 8 << 10
	if len(items) > cap(s.items)-len(s.items) {
		s.items = make([]T, 0, max(len(items), slabSize/int(unsafe.Sizeof(items[0]))))
	}
	start := len(s.items)
	s.items = append(s.items, items...)
	return slices.Clip(s.items[start:])
}

// slabs hold what a builder has captured.
type slabs struct {
	words  slab[byte]
	runs   slab[Run]
	blocks slab[Block]
}

// Reuse lets later blocks take the memory of those so far, which must no longer be in
// use, unless they came from [Builder.CaptureToKeep]. It saves time between slides.
func (b *Builder) Reuse() {
	s := &b.slabs
	s.words.items, s.runs.items, s.blocks.items = s.words.items[:0], s.runs.items[:0], s.blocks.items[:0]
}

// seal puts all that was given out so far beyond the reach of Reuse.
func (s *slabs) seal() {
	s.words.items = s.words.items[len(s.words.items):]
	s.runs.items = s.runs.items[len(s.runs.items):]
	s.blocks.items = s.blocks.items[len(s.blocks.items):]
}
