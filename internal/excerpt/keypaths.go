package excerpt

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// keyPaths is the tree of the keys in JSON, in bounded memory.
type keyPaths struct {
	root   *keyPath
	size   int
	rest   keyPath    // counts all that there is no room for, and is not listed
	byID   []*keyPath // the arrays that passages refer to
	merged bool       // some keys are counted under anyKey
}

// keyPath stands for all the values at one path, such as .orders[].total.
type keyPath struct {
	parent   *keyPath
	name     string
	children []*keyPath
	byName   map[string]*keyPath
	items    *keyPath // of the arrays here
	id       int
	counts   []count // the question's terms in its name

	count int64
	types uint8 // a bit for each of jsonTypes
	// values counts each short value, until there are too many for them to be states or kinds.
	values []valueCount
	varied bool
}

type valueCount struct {
	text  string
	count int64
}

const (
	// anyKey stands for the keys of an object that is a table, with IDs or names for keys.
	anyKey = "*"
	// An object's keys get paths of their own up to these numbers: if they look like IDs, and if not.
	mostIDKeys, mostKeys = 30, 3000
	mostKeyPaths         = 30_000
	mostValues           = 8
	longestValue         = 32
)

var jsonTypes = [...]string{"object", "array", "string", "number", "boolean", "null"}

func (t *keyPaths) child(parent *keyPath, key []byte, s *scanner) *keyPath {
	key = key[:lineEnd(key, longestLabel)]
	if known := parent.byName[string(key)]; known != nil {
		return known
	}
	// When paths run out, the keys at the top still get theirs.
	siblings := len(parent.children)
	if siblings >= mostKeys || (siblings >= mostIDKeys || parent.byName[anyKey] != nil) && isID(string(key)) || t.size >= mostKeyPaths && parent != t.root {
		key, t.merged = []byte(anyKey), true
		if known := parent.byName[anyKey]; known != nil {
			return known
		}
	}
	p := t.named(parent, string(key))
	if p.name == anyKey && p.count == 0 {
		t.mergeIDs(parent, p)
	} else {
		p.counts = slices.Clone(s.matcher.countIn(p.name))
	}
	return p
}

func isID(key string) bool { return strings.ContainsAny(key, "0123456789/@ ") }

func (t *keyPaths) named(parent *keyPath, name string) *keyPath {
	if parent.byName == nil {
		parent.byName = map[string]*keyPath{}
	}
	if parent.byName[name] == nil {
		parent.byName[name] = t.add(parent, name)
	}
	return parent.byName[name]
}

// mergeIDs moves an object's first keys under anyKey, once it proves to be a table.
func (t *keyPaths) mergeIDs(object, into *keyPath) {
	var others []*keyPath
	for _, child := range object.children {
		if !isID(child.name) {
			others = append(others, child)
			continue
		}
		delete(object.byName, child.name)
		t.merge(child, into)
	}
	object.children = others
}

func (t *keyPaths) merge(from, into *keyPath) {
	into.count += from.count
	into.types |= from.types
	if from.varied {
		into.values, into.varied = nil, true
	}
	for _, v := range from.values {
		into.addValue(v.text, v.count)
	}
	for _, child := range from.children {
		if child == from.items {
			t.merge(child, t.items(into))
		} else {
			t.merge(child, t.named(into, child.name))
		}
	}
}

func (t *keyPaths) items(array *keyPath) *keyPath {
	if array.items == nil {
		array.items = t.add(array, "")
		array.items.counts = array.counts
	}
	return array.items
}

func (t *keyPaths) add(parent *keyPath, name string) *keyPath {
	// Past the limit, even the paths that anyKey and items make must end.
	if t.size >= 2*mostKeyPaths && parent != t.root {
		return &t.rest
	}
	p := &keyPath{parent: parent, name: name}
	parent.children = append(parent.children, p)
	t.size++
	return p
}

func (t *keyPaths) idOf(p *keyPath) int {
	if p.id == 0 {
		t.byID = append(t.byID, p)
		p.id = len(t.byID)
	}
	return p.id
}

// add counts a value, and reports whether it shows something new: it is the first
// at its path or of its type, or a rare one where most are the same.
func (p *keyPath) add(text []byte) bool {
	kind := strings.IndexByte(`{["`, text[0])
	switch {
	case kind >= 0:
	case text[0] == 't', text[0] == 'f':
		kind = 4
	case text[0] == 'n':
		kind = 5
	default:
		kind = 3
	}
	isNew := p.types&(1<<kind) == 0
	p.types |= 1 << kind
	p.count++
	isRare := kind >= 2 && !p.varied && p.addValue(string(text), 1) <= 3 && !p.varied && p.count > often
	return isRare || isNew && !p.amongMany()
}

// addValue counts a value n times, and returns its count.
func (p *keyPath) addValue(text string, n int64) int64 {
	for i := range p.values {
		if p.values[i].text == text {
			p.values[i].count += n
			return p.values[i].count
		}
	}
	if p.varied || len(p.values) == mostValues || len(text) > longestValue {
		p.values, p.varied = nil, true
	} else {
		p.values = append(p.values, valueCount{strings.Clone(text), n})
	}
	return n
}

// amongMany reports whether a path is under an object with so many keys that a new one says little.
func (p *keyPath) amongMany() bool {
	for ; p.parent != nil; p = p.parent {
		if len(p.parent.children) > mostIDKeys {
			return true
		}
	}
	return false
}

// path spells the path as jq does.
func (p *keyPath) path() string {
	var steps []string
	for ; p.parent != nil; p = p.parent {
		if p == p.parent.items {
			steps = append(steps, "[]")
		} else {
			steps = append(steps, "."+p.name)
		}
	}
	slices.Reverse(steps)
	path := strings.Join(steps, "")
	if !strings.HasPrefix(path, ".") {
		path = "." + path
	}
	return shorten(path, 2*longestLabel)
}

// line describes the values at a path.
func (p *keyPath) line() string {
	var types, values []string
	for i, name := range jsonTypes {
		if p.types&(1<<i) == 0 {
			continue
		}
		if name == "array" && p.items != nil {
			name += " of " + countOf(p.items.count, "item")
			if p.count > 1 {
				name += " in all"
			}
		}
		types = append(types, name)
	}
	line := p.path() + ": " + strings.Join(types, " or ")
	if p.count > 1 {
		line += " ×" + humanize.Comma(p.count)
	}
	for _, v := range p.values {
		if p.count == 1 {
			values = append(values, v.text)
		} else if p.count > 2*mostValues {
			values = append(values, v.text+" ×"+humanize.Comma(v.count))
		}
	}
	if values != nil {
		line += " (" + shorten(strings.Join(values, ", "), 2*longestLabel) + ")"
	}
	return line + "\n"
}

// list describes every path. If they don't all fit, the deepest go first, and those
// under an object with very many keys.
func (t *keyPaths) list(share int64) string {
	type entry struct {
		line  string
		order int
		cost  float64
	}
	var entries []entry
	var visit func(p *keyPath, cost float64)
	visit = func(p *keyPath, cost float64) {
		// An object in an array needs no line: its keys show it.
		if p.count > 0 && (p.types != 1 || len(p.children) == 0 || p.name != "" || p.parent == nil && p.count > 1) {
			entries = append(entries, entry{p.line(), len(entries), cost})
		}
		for _, child := range p.children {
			visit(child, cost+1+math.Log10(float64(len(p.children))))
		}
	}
	visit(t.root, 0)
	intro, end := "[… The paths of all its keys, with types and counts:\n", "…]\n"
	if t.merged {
		intro = "[… The paths of its keys, with types and counts; * stands for an object's many keys:\n"
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.cost, b.cost) })
	room, n := share-length(intro+end+"and 999,999 more paths\n"), 0
	for ; n < len(entries) && length(entries[n].line) <= room; n++ {
		room -= length(entries[n].line)
	}
	if n == 0 {
		return ""
	}
	if n < len(entries) {
		end = "and " + countOf(int64(len(entries)-n), "more path") + "\n" + end
	}
	slices.SortFunc(entries[:n], func(a, b entry) int { return a.order - b.order })
	var list strings.Builder
	for _, e := range entries[:n] {
		list.WriteString(e.line)
	}
	return intro + list.String() + end
}
