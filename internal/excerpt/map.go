package excerpt

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// mapShare is the room that is set aside for a folder's map.
func mapShare(total int64) int64 { return min(total/20, 12_000) + min(total/5, 200) }

const mapIntro = "Not sent:\n"

// mapReserve returns the room to set aside: none if every file fits, and no more
// than it takes to name them all.
func (f *Folder) mapReserve(b Budget) int64 {
	names, bodies := length(mapIntro), int64(0)
	for _, m := range f.files {
		names += length(m.source.Name) + int64(len(" 1,000 files: \n"))
		bodies += m.chars + b.tag(m.index)
		if m.chars > b.Each || f.keep == Outline {
			bodies += b.Total
		}
		if bodies > b.Total && names > mapShare(b.Total) {
			break
		}
	}
	if bodies <= b.Total {
		return 0
	}
	return min(names, mapShare(b.Total))
}

// branch is a folder in the map, with the files that were not sent.
type branch struct {
	name     string // ends with a slash, or is empty
	files    []*member
	branches []*branch
	count    int       // of the files in it, at any depth
	standing float64   // of the best of those
	open     bool      // its branches have lines of their own
	named    []*branch // if it is not open, the branches that its line names
	listed   int       // how many of its files are named
}

// drawMap shows the files that were not sent, in at most share characters. It
// starts with one line for all, and adds detail where the files rank highest:
// folders with counts, then the files' names, then their declarations.
func (f *Folder) drawMap(s *Selection, share int64) string {
	sent := map[int]bool{}
	for _, c := range s.Files {
		sent[c.File] = true
	}
	rest := slices.DeleteFunc(slices.Clone(f.byStanding), func(m *member) bool { return sent[m.index] })
	root := growTree(rest)
	room := share - length(mapIntro+root.line())
	if len(rest) == 0 || room < 0 {
		return ""
	}
	room -= root.openBranches(room / 2)

	shown := map[string]*branch{}
	root.each(func(b *branch) { shown[b.name] = b })
	declarations := min(room/3, share/4)
	room -= declarations
	for _, m := range rest {
		dir, base := path.Split(m.source.Name)
		b := shown[dir]
		if b == nil || !b.open && len(b.branches) > 0 || b.files[b.listed] != m {
			continue
		}
		// The names of many tests or changelog entries say no more than their count.
		if m.role >= test && len(b.files) > 20 && m.match == 0 {
			continue
		}
		cost := length(base) + 1
		if b.listed == 0 {
			cost += length(": …")
		}
		if cost <= room {
			b.listed++
			room -= cost
		}
	}
	var text strings.Builder
	text.WriteString(mapIntro)
	root.each(func(b *branch) { text.WriteString(b.line()) })
	return text.String() + declarationLines(rest, room+declarations)
}

// growTree sorts files, which come the best first, into their folders.
func growTree(files []*member) *branch {
	branches := map[string]*branch{"": {}}
	var branchOf func(dir string, standing float64) *branch
	branchOf = func(dir string, standing float64) *branch {
		if branches[dir] == nil {
			branches[dir] = &branch{name: dir, standing: standing}
			above, _ := path.Split(dir[:len(dir)-1])
			parent := branchOf(above, standing)
			parent.branches = append(parent.branches, branches[dir])
		}
		return branches[dir]
	}
	for _, m := range files {
		dir, _ := path.Split(m.source.Name)
		b := branchOf(dir, m.standing())
		b.files = append(b.files, m)
	}
	return branches[""].tidy()
}

// tidy counts the files, and skips folders that hold only one other.
func (b *branch) tidy() *branch {
	if len(b.files) == 0 && len(b.branches) == 1 {
		return b.branches[0].tidy()
	}
	b.count = len(b.files)
	for i := range b.branches {
		b.branches[i] = b.branches[i].tidy()
		b.count += b.branches[i].count
	}
	slices.SortFunc(b.branches, func(x, y *branch) int { return cmp.Compare(x.name, y.name) })
	return b
}

// openBranches opens as many as fit, the best first, and returns what that costs.
func (b *branch) openBranches(room int64) int64 {
	used := int64(0)
	for closed := []*branch{b}; len(closed) > 0; {
		next := slices.MaxFunc(closed, func(x, y *branch) int { return cmp.Compare(x.standing, y.standing) })
		closed = slices.DeleteFunc(closed, func(x *branch) bool { return x == next || len(x.branches) == 0 })
		before := length(next.line())
		cost := func() int64 {
			size := int64(0)
			next.each(func(b *branch) { size += length(b.line()) })
			return size - before
		}
		next.open = true
		if used+cost() > room {
			next.open = false
			next.nameBranches((room - used) / 2)
		}
		used += cost()
		if next.open {
			closed = append(closed, next.branches...)
		}
	}
	return used
}

// nameBranches has its line name as many branches as fit, the best first.
func (b *branch) nameBranches(room int64) {
	room -= length(": …")
	for _, inner := range slices.SortedStableFunc(slices.Values(b.branches), func(x, y *branch) int { return cmp.Compare(y.standing, x.standing) }) {
		room -= length(inner.name[len(b.name):]) + 1
		if room < 0 {
			return
		}
		b.named = append(b.named, inner)
	}
}

// each visits the branches that the map shows.
func (b *branch) each(visit func(*branch)) {
	visit(b)
	if b.open {
		for _, inner := range b.branches {
			inner.each(visit)
		}
	}
}

func (b *branch) line() string {
	count, noun := b.count, " files"
	if b.open {
		count = len(b.files)
	}
	switch count {
	case 0:
		return ""
	case 1:
		noun = " file"
	}
	line := cmp.Or(b.name, "./") + " " + humanize.Comma(int64(count)) + noun
	if !b.open && len(b.branches) > 0 {
		if len(b.named) == 0 {
			return line + " with its folders\n"
		}
		line += " with its folders:"
		for _, inner := range b.branches {
			if slices.Contains(b.named, inner) {
				line += " " + inner.name[len(b.name):]
			}
		}
		if len(b.named) < len(b.branches) {
			line += " …"
		}
		return line + "\n"
	}
	if b.listed == 0 {
		return line + "\n"
	}
	var names []string
	for _, m := range b.files[:b.listed] {
		names = append(names, path.Base(m.source.Name))
	}
	slices.Sort(names)
	if b.listed < count {
		names = append(names, "…")
	}
	return line + ": " + strings.Join(names, " ") + "\n"
}

// declarationLines lists what the files declare, for as many as fit.
func declarationLines(files []*member, room int64) string {
	const longestList = 240
	var text strings.Builder
	for _, m := range files {
		if m.text == nil || m.role != source {
			continue
		}
		var names []string
		for _, s := range m.text.outline.sections {
			if s.depth == 0 && !slices.Contains(names, s.name) && len(names) < longestList/4 {
				names = append(names, s.name)
			}
		}
		line := fmt.Sprintf("%s declares %s\n", m.source.Name, shorten(strings.Join(names, " "), longestList))
		if len(names) > 0 && length(line) <= room {
			text.WriteString(line)
			room -= length(line)
		}
	}
	return text.String()
}
