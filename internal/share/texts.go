package share

import (
	"maps"
	"slices"

	"conch.example/conch.git/internal/fair"
)

const (
	// freeMarkup is how many characters of tags don't count against the total.
	// Past it they do, or a folder of tiny files would have no bound.
	freeMarkup = 2000
	// Many named files that would be cut to stubs are pooled, as a folder's files
	// are. For listed ones it is enough that they are many, or would be stubs.
	manyFiles = 20
	stub      = 2000
)

// The pools of named and of listed files, where they are too many for a share each.
const (
	NamedPool  = -1
	ListedPool = -2
)

// boundNotes drops the files of which the model would get only a tag, once such
// tags take a quarter of the total: a thousand of them must not crowd out the text.
func (p *Plan) boundNotes() {
	room := max(freeMarkup, p.total/4)
	for i, it := range p.items {
		d := &p.Decisions[i]
		if it.Origin == Found || d.Text != Unusable || d.Pictures > 0 || d.Native || d.Path {
			continue
		}
		room -= it.Markup
		if room < 0 && it.Markup > 0 {
			d.Text = Crowded
		}
	}
}

// sharing is the state of one sharing out.
type sharing struct {
	*Plan
	bodies, markup int64 // given so far
}

// left returns the characters that bodies can still have beside so much more markup.
func (s *sharing) left(markup int64) int64 {
	return s.total - s.bodies - max(0, s.markup+markup-freeMarkup)
}

// wanted returns the most characters that a text can use.
func (s *sharing) wanted(item int) int64 {
	it := s.items[item]
	return min(it.Text.Chars, s.each, orUnlimited(it.Enough))
}

// share gives each text its fate.
func (p *Plan) share() {
	if p.each == unlimited && p.total >= unlimited/2 {
		return
	}
	s := sharing{Plan: p}
	var named, listed []int
	pools := map[int][]int{}
	for i, it := range p.items {
		switch fate := p.Decisions[i].Text; {
		case fate == Unusable && it.Origin != Found:
			s.markup += it.Markup
		case fate >= Unusable:
		case it.Origin == Found || it.Listing:
			pools[it.Pool] = append(pools[it.Pool], i)
		case it.Origin == Named:
			named = append(named, i)
		default:
			listed = append(listed, i)
		}
	}
	forArchives := s.shareOfArchives(named, pools)
	s.bodies += forArchives
	s.amongTexts(named, NamedPool)
	s.amongTexts(listed, ListedPool)
	s.bodies -= forArchives
	s.amongPools(pools)
	p.taken = min(p.total, p.total-s.left(0))
}

// shareOfArchives returns the room to keep for the archives that the person named.
// Where named texts must be cut in any case, each archive counts as one of them.
func (s *sharing) shareOfArchives(named []int, pools map[int][]int) (kept int64) {
	var sizes, archives []int64
	var wanted int64
	for _, i := range named {
		sizes = append(sizes, s.wanted(i))
		wanted += s.wanted(i)
	}
	if wanted <= s.left(0) {
		return 0
	}
	for _, files := range pools {
		if first := s.items[files[0]]; !first.Listing || first.Origin != Named {
			continue
		}
		var size int64
		for _, i := range files {
			size += s.wanted(i) + s.items[i].Markup
		}
		archives = append(archives, size)
	}
	level := fair.Level(append(sizes, archives...), s.left(0))
	for _, size := range archives {
		kept += min(size, level)
	}
	return kept
}

// needsPool reports whether texts are better chosen from together than each cut to a limit.
func (s *sharing) needsPool(texts []int, limit int64, pool int) bool {
	if pool == NamedPool {
		return len(texts) > manyFiles && limit < stub
	}
	anyCut := slices.ContainsFunc(texts, func(i int) bool { return s.wanted(i) > limit })
	return len(texts) > 1 && limit < stub || len(texts) > manyFiles && anyCut
}

// amongTexts keeps small texts whole, and cuts the others, unless they become a pool.
func (s *sharing) amongTexts(texts []int, pool int) {
	if len(texts) == 0 {
		return
	}
	var sizes []int64
	var markup int64
	var poolable []int
	for _, i := range texts {
		sizes = append(sizes, s.wanted(i))
		markup += s.items[i].Markup
		if !s.items[i].Once {
			poolable = append(poolable, i)
		}
	}
	limit := fair.Level(sizes, s.left(markup))
	pooled := s.needsPool(poolable, limit, pool)
	if pooled {
		limit = s.left(0) / int64(len(texts)-len(poolable)+1) / 2
	}
	limit = max(0, min(limit, s.each))
	var cut []int
	for _, i := range texts {
		it, d := s.items[i], &s.Decisions[i]
		if pooled && !it.Once {
			continue
		}
		d.Text, d.Limit = Whole, 0
		given := min(s.wanted(i), limit)
		if given < it.Text.Chars {
			d.Text, d.Limit = Cut, given
		}
		if given < s.wanted(i) {
			cut = append(cut, i)
		}
		s.bodies += given
		s.markup += it.Markup
	}
	s.favour(cut, limit)
	if pooled {
		s.amongPools(map[int][]int{pool: poolable})
	}
}

const (
	// leastOfEqual is the part of an equal share that a text keeps, whatever the words say.
	leastOfEqual = 0.3
	// favourGain is how many times the weight of a text grows by an interest of 1.
	favourGain = 40
)

// favour moves room among texts that are cut to one limit, towards those that the words point to.
func (s *sharing) favour(cut []int, limit int64) {
	if !slices.ContainsFunc(cut, func(i int) bool { return s.items[i].Interest > 0 }) {
		return
	}
	least := int64(leastOfEqual * float64(limit))
	wanted, weights := make([]int64, len(cut)), make([]float64, len(cut))
	for n, i := range cut {
		wanted[n] = s.wanted(i) - least
		weights[n] = 1 + favourGain*s.items[i].Interest
	}
	for n, more := range fair.ByWeight(wanted, weights, (limit-least)*int64(len(cut))) {
		d := &s.Decisions[cut[n]]
		d.Limit = least + more
		if d.Limit >= s.items[cut[n]].Text.Chars {
			d.Text, d.Limit = Whole, 0
		}
	}
}

// amongPools keeps small pools whole, and gives the others equal shares.
func (s *sharing) amongPools(pools map[int][]int) {
	if len(pools) == 0 {
		return
	}
	keys := slices.Sorted(maps.Keys(pools))
	sizes, tooLong := make([]int64, len(keys)), make([]bool, len(keys))
	var bodies, markup int64
	for n, key := range keys {
		for _, i := range pools[key] {
			it := s.items[i]
			chars := min(it.Text.Chars, s.each)
			bodies, markup = bodies+chars, markup+it.Markup
			sizes[n] += chars + it.Markup
			tooLong[n] = tooLong[n] || it.Text.Chars > s.each
		}
	}
	allFit, share := bodies <= s.left(markup), fair.Level(sizes, s.left(0))
	for n, key := range keys {
		fate, limit := Whole, int64(0)
		if tooLong[n] || !allFit && sizes[n] > share {
			// The last term leaves a pool that nearly fits the room for its map.
			fate, limit = Pooled, min(share, sizes[n]+max(0, s.left(0)-bodies-markup)/int64(len(keys)))
		}
		for _, i := range pools[key] {
			d := &s.Decisions[i]
			d.Text, d.Limit, d.Pool = fate, limit, key
		}
		sizes[n] = min(sizes[n], share)
	}
	for _, size := range sizes {
		s.bodies += size
	}
}
