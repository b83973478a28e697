package plan

import (
	"cmp"
	"slices"
)

// Budget bounds the characters of text in one message. Zero lifts a bound.
type Budget struct {
	Each  int64 `json:"each"`
	Total int64 `json:"total"`
}

// DefaultBudget holds unless the person sets another.
var DefaultBudget = Budget{Each: 150_000, Total: 400_000}

const (
	// freeMarkup is how many characters of tags don't count against the total.
	// Past it they do, or a folder of tiny files would have no bound.
	freeMarkup = 2000
	// When more than manyFiles would be cut to less than stub characters each,
	// they are treated as a folder's files: stubs of so many help nobody.
	manyFiles = 20
	stub      = 2000
)

// Longest returns the most characters that one attachment can get from this
// budget and model, or 0 if there is no bound.
func (b Budget) Longest(model Capabilities) int64 {
	if n := min(orUnlimited(b.Each), b.Within(model)); n < unlimited/2 {
		return n
	}
	return 0
}

// Within returns the total, or less where the model has less room for plain
// English. It is huge when neither has a bound; see [Budget.Shared].
func (b Budget) Within(model Capabilities) int64 {
	room := model.Room()
	return min(orUnlimited(b.Total), room.Chars, room.Bytes, room.Tokens*bytesPerToken)
}

// Shared reports whether one attachment's text can take room from another's.
func (b Budget) Shared(model Capabilities) bool { return b.Within(model) < unlimited/2 }

func (b Budget) allowsPDF(it Item) bool {
	return it.Chars <= min(orUnlimited(b.Each), orUnlimited(b.Total))
}

func (b Budget) less(chars int64) Budget {
	if b.Total > 0 {
		b.Total = max(1, b.Total-chars)
	}
	return b
}

func orUnlimited(n int64) int64 {
	if n <= 0 {
		return unlimited
	}
	return n
}

// Level returns the largest size to which the bigger of sizes can be cut, with
// the smaller staying whole, so that all come to at most total.
func Level(sizes []int64, total int64) int64 {
	total = max(0, total)
	for i, size := range slices.Sorted(slices.Values(sizes)) {
		if share := total / int64(len(sizes)-i); size > share {
			return share
		}
		total -= size
	}
	return unlimited
}

// boundNotes omits the files of which the model would get only a tag, once such
// tags take a quarter of the total: a thousand of them must not crowd out the text.
func boundNotes(items []Item, decisions []Decision, total int64) {
	room := max(freeMarkup, total/4)
	for i, it := range items {
		if d := &decisions[i]; !it.Found && d.Text == NoText && d.Pictures == 0 && !d.PDF && !d.Path {
			if room -= it.Markup; room < 0 && it.Markup > 0 {
				d.Text = Omitted
			}
		}
	}
}

// shareText settles each decision that says Whole: it stays so, or becomes Cut
// or Omitted.
func shareText(items []Item, decisions []Decision, budget Budget, room Cost) {
	var named, found []int
	for i, it := range items {
		switch {
		case decisions[i].Text != Whole:
		case it.Found:
			found = append(found, i)
		default:
			named = append(named, i)
		}
	}
	each, total := orUnlimited(budget.Each), orUnlimited(budget.Total)
	// The model's room is in tokens, and the scripts differ in characters to a
	// token, so the total is lowered until what it lets through fits.
	for {
		used, chars := share(items, decisions, named, found, each, total)
		if used.Fits(room) || chars == 0 {
			return
		}
		scale := min(ratio(room.Tokens, used.Tokens), ratio(room.Chars, used.Chars), ratio(room.Bytes, used.Bytes))
		total = max(0, min(total-1, int64(float64(chars)*min(scale, 0.995))))
	}
}

func ratio(a, b int64) float64 { return float64(a) / float64(max(b, 1)) }

// share shares out total, and returns what the text then costs and how much of
// total it takes.
func share(items []Item, decisions []Decision, named, found []int, each, total int64) (used Cost, taken int64) {
	var bodies, bare int64
	for i, it := range items {
		if decisions[i].Text == NoText && !it.Found {
			bare += it.Markup // It has a tag all the same.
		}
	}
	markup := bare
	sizes := make([]int64, len(named))
	for n, i := range named {
		sizes[n] = min(items[i].Chars, each)
		markup += items[i].Markup
	}
	overhead := func(markup int64) int64 { return max(0, markup-freeMarkup) }
	send := func(i int, chars int64) {
		it := items[i]
		bodies += chars
		used = used.Add(SizeCost(chars+it.Markup, int64(float64(chars)*ratio(it.Bytes, it.Chars))+it.Markup))
	}
	level := Level(sizes, total-overhead(markup))
	groups := [][]int{found}
	if level < stub && len(named) > manyFiles {
		groups, named, markup = [][]int{named, found}, nil, bare
	}
	level = min(level, each)
	for _, i := range named {
		decisions[i].Text, decisions[i].Limit = Whole, 0
		if items[i].Chars > level {
			decisions[i].Text, decisions[i].Limit = Cut, level
		}
		send(i, min(items[i].Chars, level))
	}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b int) int {
			return cmp.Compare(items[a].Chars+items[a].Markup, items[b].Chars+items[b].Markup)
		})
		full := false
		for _, i := range group {
			it := items[i]
			decisions[i].Text, decisions[i].Limit = Omitted, 0
			if it.Chars > each {
				continue
			}
			if full = full || bodies+it.Chars+overhead(markup+it.Markup) > total; !full {
				decisions[i].Text = Whole
				markup += it.Markup
				send(i, it.Chars)
			}
		}
	}
	return used, min(total, bodies+overhead(markup))
}
