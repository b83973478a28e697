package excerpt

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"conch.example/conch.git/internal/filekind"
)

// Folder chooses among the files of a folder or an archive. It reads the likely
// ones again, once, so asking for a smaller share is cheap. It is safe for
// concurrent use.
type Folder struct {
	question *Question
	keep     Keep
	most     int64
	read     func(file int, t *Text) error

	mutex               sync.Mutex
	terms               *terms
	weights             []float64
	byWorth, byStanding []*member // the highest first
	strength            float64   // of the words; see stats.strength
	files               []*member
}

// member is a file with its standing in the folder.
type member struct {
	*File
	index   int
	role    role
	dir     string
	central float64 // up to 1, by what imports it and what it imports
	match   float64 // by its words and its name; 1 for the best
	named   float64 // up to 1, if the words give its path
	worth   float64 // with no words; up to 1
	reason  string  // for its worth
	text    *Text   // once it has been read again
}

// Folder returns a folder of surveyed files. keep is [Outline], or else taken as
// [Auto]. most is the largest share that one file may get; 0 is no bound.
//
// read writes files[file] to t once more, with its landmarks. It is called at
// most once a file, from several goroutines.
func (q *Question) Folder(files []*File, keep Keep, most int64, read func(file int, t *Text) error) *Folder {
	f := &Folder{question: q, keep: keep, most: cmp.Or(most, noLimit), read: read, terms: q.terms()}
	root := commonFolder(files)
	for i, file := range files {
		_ = file.Close() // It never fails.
		// A project that is kept under "examples" is not itself an example.
		name := file.source.Name[len(root):]
		m := &member{File: file, index: i, role: roleOf(name), dir: path.Dir(name)}
		if file.generated && m.role != readme {
			m.role = generated
		}
		f.files = append(f.files, m)
	}
	f.weighFiles()
	f.matchFiles()
	f.byWorth = f.sorted(func(m *member) float64 { return m.worth })
	f.byStanding = f.sorted((*member).standing)
	return f
}

// commonFolder returns the folder that holds all the files, with its last slash.
func commonFolder(files []*File) string {
	if len(files) == 0 {
		return ""
	}
	root, _ := path.Split(files[0].source.Name)
	for _, file := range files {
		for !strings.HasPrefix(file.source.Name, root) {
			root, _ = path.Split(root[:len(root)-1])
		}
	}
	return root
}

// Budget is the room for a folder, in characters.
type Budget struct {
	Total int64 // for the bodies, their tags and the map
	Each  int64 // for one body; 0 is no limit
	// Tag returns what a file costs besides its body. If it is nil, nothing.
	Tag func(file int) int64
}

func (b Budget) tag(file int) int64 {
	if b.Tag == nil {
		return 0
	}
	return b.Tag(file)
}

// Selection is what was chosen of a folder.
type Selection struct {
	Files []Chosen // in the order of the folder
	Map   string   // whole lines that show the files left out, if there is room
	Chars int64    // in the bodies and the map
}

// Chosen is a file that is sent, whole or in part.
type Chosen struct {
	*Excerpt
	File   int
	Reason string
}

// Choose returns the files and passages that fit the budget, and a map of the rest.
// Its only errors are those of read.
func (f *Folder) Choose(b Budget) (*Selection, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	b.Total = min(b.Total, noLimit)
	b.Each = min(cmp.Or(b.Each, noLimit), f.most, b.Total)
	if f.keep == Outline {
		return f.outline(b)
	}
	likely, err := f.readLikely(b, true)
	if err != nil {
		return nil, err
	}
	choices := f.choices(likely, b, b.Total/10)
	reserved := f.mapReserve(b)
	room := b.Total - reserved

	if reserved > 0 {
		// The words choose first, and leave a little for what shows the project as a whole.
		matches := f.rank(choices)
		pointed := int64(float64(room-min(room/20, overviewShare)) * f.strength * f.strength)
		best, narrow := closeToBest(matches), min(pointed, narrowShare)
		left := pointed - narrow + fill(best, narrow)
		if narrow < pointed {
			left = fill(f.widen(best), left)
		}
		room -= pointed - left
		room = fill(f.rankByWorth(matches, b.Total), room)
	}
	room = f.complete(choices, room)
	s := f.selection(choices)
	s.Map = f.drawMap(s, min(room+reserved, 2*mapShare(b.Total), b.Each))
	s.Chars += length(s.Map)
	return s, nil
}

// complete sends files whole where there is room, the best first, and returns
// what is left. After one that doesn't fit, no new one is started.
func (f *Folder) complete(choices []*choice, room int64) int64 {
	slices.SortStableFunc(choices, func(a, b *choice) int {
		return cmp.Compare(f.files[b.file].standing(), f.files[a.file].standing())
	})
	full := false
	for _, c := range choices {
		if c.count > 0 || !full {
			room -= c.chooseWhole(room)
		}
		full = full || !c.whole() && c.text.size.Chars <= c.limit && f.files[c.file].role != generated
	}
	return room
}

// Answers returns the passages that answer the words and were not sent before,
// with no map. sent returns what was sent of a file.
func (f *Folder) Answers(b Budget, sent func(file int) []Span) (*Selection, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.strength == 0 {
		return &Selection{}, nil
	}
	b.Each = min(cmp.Or(b.Each, noLimit), f.most, b.Total)
	likely, err := f.readLikely(b, false)
	if err != nil {
		return nil, err
	}
	choices := f.choices(likely, b, 0)
	fill(answers(f.rank(choices), func(c *choice) []Span { return sent(c.file) }), b.Total)
	return f.selection(choices), nil
}

// Rank returns how well a text that is not one of the files, such as a picture's
// name, answers the words: 0 for not at all, and more for better.
func (q *Question) Rank(text string) float64 {
	t := q.terms()
	m := t.matcher()
	defer m.release()
	sum := 0.0
	for _, c := range m.countIn(text) {
		sum += t.list[c.term].weight
	}
	return sum
}

// closelyRead is how many of the best matching files are ranked by their passages.
const closelyRead = 80

// narrowShare is how much the words choose by themselves.
const narrowShare = 120_000

// overviewShare is the most that the matches leave for the README and files like it.
const overviewShare = 8000

// readLikely reads the files that could be chosen, and returns them in order.
func (f *Folder) readLikely(b Budget, unmatched bool) ([]*member, error) {
	likely := map[*member]bool{}
	add := func(members []*member, least int, room int64) {
		for i, m := range members {
			if i >= least && room < 0 {
				break
			}
			likely[m] = true
			room -= min(m.chars, b.Each, b.Total/20) + b.tag(m.index) + 1
		}
	}
	if f.strength > 0 || !unmatched {
		add(slices.DeleteFunc(slices.Clone(f.byStanding), func(m *member) bool { return m.match == 0 }), closelyRead, 3*b.Total)
	}
	if unmatched {
		add(f.byWorth, 1, 2*b.Total)
	}
	members := slices.DeleteFunc(slices.Clone(f.files), func(m *member) bool { return !likely[m] })
	return members, f.readAll(members, unmatched)
}

// sorted returns the files, the highest first.
func (f *Folder) sorted(by func(*member) float64) []*member {
	type ranked struct {
		value float64
		index int
	}
	order := make([]ranked, len(f.files))
	for i, m := range f.files {
		order[i] = ranked{by(m), i}
	}
	slices.SortFunc(order, func(a, b ranked) int {
		if a.value != b.value {
			return cmp.Compare(b.value, a.value)
		}
		return a.index - b.index
	})
	members := make([]*member, len(order))
	for i, r := range order {
		members[i] = f.files[r.index]
	}
	return members
}

// readAll reads files again. Without summarised, no summary can be asked of them.
func (f *Folder) readAll(members []*member, summarised bool) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	errs := make([]error, len(members))
	for i, m := range members {
		if m.text != nil {
			continue
		}
		group.Go(func() error {
			t := &Text{question: f.question, source: m.source, keep: Auto, most: f.most, holdLimit: max(4*f.most, 4*blockSize), noSummary: !summarised}
			t.startScan()
			errs[i] = f.read(m.index, t)
			t.finishScan()
			if errs[i] == nil {
				m.text = t
			}
			return nil
		})
	}
	_ = group.Wait() // The first error in the folder's order is the one to report.
	return cmp.Or(errs...)
}

func (f *Folder) choices(members []*member, b Budget, summarised int64) []*choice {
	choices := make([]*choice, len(members))
	for i, m := range members {
		// A marker for each gap says enough of code, and a short file isn't worth cutting.
		atomic := summarised > 0 && m.chars <= min(2*passageSize, b.Each/2)
		share := summarised
		if atomic || filekind.IsCode(m.source.Name) || hasBlocks(m.source.Name) || filekind.IsMarkup(m.source.Name) {
			share = 0
		}
		c := m.text.newChoice(b.Each, share)
		c.file, c.tag, c.atomic = m.index, b.tag(m.index), atomic
		choices[i] = c
	}
	return choices
}

func (f *Folder) selection(choices []*choice) *Selection {
	s := &Selection{}
	for _, c := range choices {
		if c.count > 0 {
			chosen := Chosen{c.excerpt(), c.file, f.reason(c)}
			s.Files = append(s.Files, chosen)
			s.Chars += chosen.Chars
		}
	}
	slices.SortFunc(s.Files, func(a, b Chosen) int { return a.File - b.File })
	return s
}

// outline gives the declarations and headings of as many files as fit, the best first.
func (f *Folder) outline(b Budget) (*Selection, error) {
	const batch = 64
	s := &Selection{}
	reserved := f.mapReserve(b)
	room := b.Total - reserved
	for members := range slices.Chunk(f.byStanding, batch) {
		if err := f.readAll(members, true); err != nil {
			return nil, err
		}
		full := false
		for _, m := range members {
			e := m.text.outlineExcerpt(min(b.Each, max(b.Total/10, 2000)))
			cost := e.Chars + b.tag(m.index)
			full = full || cost > room
			if cost <= room && len(m.text.outline.sections) > 0 {
				s.Files = append(s.Files, Chosen{e, m.index, m.reason})
				s.Chars += e.Chars
				room -= cost
			}
			m.text.held, m.text.dropped = nil, true // Only its outline is needed.
		}
		if full {
			break
		}
	}
	slices.SortFunc(s.Files, func(a, b Chosen) int { return a.File - b.File })
	s.Map = f.drawMap(s, min(room+reserved, 2*mapShare(b.Total), b.Each))
	s.Chars += length(s.Map)
	return s, nil
}
