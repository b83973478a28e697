package excerpt

import (
	"bytes"
	"path"
	"strconv"
	"strings"
)

// jsonKind is JSON, or a series of JSON values. It keeps the first items of each
// list, all that is in no list, and the items that have a new key or a rare value,
// under the paths of all its keys. It never checks the syntax, so a text that is
// damaged or cut off is read as far as it makes sense.
type jsonKind struct {
	basic
	paths keyPaths
	stack []container
	// tooDeep counts the open brackets that there was no room for on the stack.
	tooDeep int

	read     int  // bytes of s.rest that were read, and make the next passage so far
	inString bool // they end inside a string that was too long for one passage
	worth    float64
	cuts     int // passages so far
}

// container is an array or an object that is open.
type container struct {
	path    *keyPath
	member  *keyPath // of the value that comes next; nil where a key does
	isArray bool
	isList  bool  // it is an array, or an object with IDs for keys
	index   int64 // of the present member
	// The passages in which it started, and in which its present member did.
	opened, memberOpened int
}

const (
	deepestJSON = 64
	// A passage ends after a list's item once it has this many bytes.
	jsonItems = 400
	// stringStart is how much of a long string counts as its value.
	stringStart = 300
	// The worth of what is in no list, and of an item that shows something new.
	outsideLists, novelItem = 0.7, 0.5
)

// stringGoesOn is the id of a passage that ends inside a string. One that ends inside
// an array has the id of that array's path.
const stringGoesOn = -1

func isJSON(source Source, head []byte) bool {
	head = bytes.TrimLeft(head, " \t\r\n")
	if len(head) == 0 || head[0] != '{' && head[0] != '[' {
		return false
	}
	ext := path.Ext(source.Name)
	return strings.Contains(ext, "json") || strings.HasSuffix(source.Type, "json") || hasAnyPrefix(bytes.TrimLeft(head, "[{ \t\r\n"), `"`)
}

func isJSONLines(head []byte) bool {
	first := firstLine(head)
	return bytes.HasSuffix(bytes.TrimSpace(first), []byte("}")) && hasAnyPrefix(head[len(first):], "{")
}

func newJSON() *jsonKind {
	k := new(jsonKind)
	root := &keyPath{}
	k.paths.root = root
	k.stack = []container{{path: root, member: root, isArray: true, isList: true}}
	return k
}

func (k *jsonKind) split(s *scanner) {
	// What is left holds any token that is read in one step.
	for k.read < len(s.rest) && (s.last || len(s.rest)-k.read > 2*passageSize) {
		if k.inString {
			k.readString(s, 0)
			continue
		}
		switch c := s.rest[k.read]; c {
		case '"':
			k.readString(s, 1)
		case '{', '[':
			k.open(c == '[')
		case '}', ']':
			k.close(s)
		case ',':
			k.read++
			k.nextMember(s)
		case ' ', '\t', '\r', '\n', ':':
			k.read++
		default:
			rest := s.rest[k.read:]
			n := bytes.IndexAny(rest[:min(len(rest), passageSize)], ",]} \r\n")
			if n < 0 {
				n = lineEnd(rest, passageSize)
			}
			k.value(rest[:n])
			k.read += n
		}
		if k.read > 2*passageSize {
			k.cut(s, k.read)
		}
	}
	if s.last {
		k.worth = max(k.worth, 0.2)
		k.cut(s, len(s.rest))
	}
}

func (k *jsonKind) top() *container { return &k.stack[len(k.stack)-1] }

// readString reads a string from skip bytes on, or the next passage of a long one.
func (k *jsonKind) readString(s *scanner, skip int) {
	rest := s.rest[k.read:]
	limit := min(len(rest), passageSize)
	n := skip
	for n < limit && rest[n] != '"' && rest[n] != '\n' {
		if rest[n] == '\\' && n+1 < len(rest) && rest[n+1] < 0x80 {
			n++
		}
		n++
	}
	k.inString = n >= limit
	switch {
	case !k.inString:
		n++
	case skip > 0:
		n = stringEdge(rest, stringStart)
	default:
		n = stringEdge(rest, passageSize)
	}
	switch top := k.top(); {
	case skip == 0:
		k.worth = max(k.worth, k.worthHere()/20)
	case top.member == nil && k.tooDeep == 0:
		top.member = k.paths.child(top.path, bytes.TrimSuffix(rest[1:n], []byte(`"`)), s)
		top.isList = top.isList || top.member.name == anyKey
	default:
		k.value(rest[:n])
	}
	k.read += n
	if k.inString {
		k.cut(s, k.read)
	}
}

// stringEdge is lineEnd, but never within an escape unless the text ends there.
func stringEdge(p []byte, size int) int {
	n := lineEnd(p, size)
	if n == len(p) {
		return n
	}
	return n - (n-len(bytes.TrimRight(p[:n], `\`)))%2
}

// value counts a value, or the bracket that opens one.
func (k *jsonKind) value(text []byte) {
	k.worth = max(k.worth, k.worthHere())
	if member := k.top().member; member != nil && k.tooDeep == 0 && member.add(text) {
		k.worth = max(k.worth, novelItem)
	}
}

// worthHere is the worth of a value by how far down its lists it stands.
func (k *jsonKind) worthHere() float64 {
	place := int64(0)
	for i := range k.stack {
		if k.stack[i].isList {
			place += k.stack[i].index
		}
	}
	return outsideLists / (1 + float64(place))
}

func (k *jsonKind) open(isArray bool) {
	k.read++
	bracket := "{"
	if isArray {
		bracket = "["
	}
	k.value([]byte(bracket))
	at := k.top().member
	if at == nil || len(k.stack) > deepestJSON || k.tooDeep > 0 {
		k.tooDeep++
		return
	}
	c := container{path: at, isArray: isArray, isList: isArray, opened: k.cuts, memberOpened: k.cuts}
	if isArray {
		c.member = k.paths.items(at)
	}
	k.stack = append(k.stack, c)
}

func (k *jsonKind) close(s *scanner) {
	if k.tooDeep > 0 || len(k.stack) == 1 {
		k.tooDeep = max(0, k.tooDeep-1)
		k.read++
		return
	}
	// What follows a long list gets its own passage, or it would be dropped with the last items.
	if top := k.top(); top.isList && top.opened < k.cuts && top.index > 2 {
		before := s.rest[:k.read]
		if indent := bytes.TrimRight(before, " \t"); bytes.HasSuffix(indent, newline) {
			before = indent
		}
		k.cut(s, len(before))
		k.stack = k.stack[:len(k.stack)-1]
		k.situate(s)
	} else {
		k.stack = k.stack[:len(k.stack)-1]
	}
	k.read++
	if len(k.stack) == 1 {
		k.nextMember(s)
	}
}

// nextMember moves past a comma, and ends the passage if this is a good place.
func (k *jsonKind) nextMember(s *scanner) {
	if k.tooDeep > 0 {
		return
	}
	top := k.top()
	top.index++
	if !top.isArray {
		top.member = nil
	}
	if k.read >= passageSize || k.read >= jsonItems && k.betweenItems() {
		rest := s.rest[k.read:]
		if hasAnyPrefix(rest, "\n", "\r\n") {
			k.read += len(firstLine(rest))
		}
		k.cut(s, k.read)
		k.situate(s)
	}
	top.memberOpened = k.cuts
}

// betweenItems reports whether a cut here would leave whole the items that started in this passage.
func (k *jsonKind) betweenItems() bool {
	for i := 1; i < len(k.stack)-1; i++ {
		if k.stack[i].isList && k.stack[i].memberOpened == k.cuts {
			return false
		}
	}
	return k.top().isList
}

func (k *jsonKind) cut(s *scanner, n int) {
	if n == 0 {
		return
	}
	tr := traits{worth: k.worth}
	if k.inString {
		tr.id = stringGoesOn
	}
	for i := len(k.stack) - 1; i > 0 && tr.id == 0; i-- {
		if c := &k.stack[i]; c.isArray && c.index > 0 {
			tr.id = k.paths.idOf(c.path)
		}
	}
	s.take(n, tr)
	k.read, k.worth = max(0, k.read-n), 0
	k.cuts++
}

// situate gives the next passage its path, for the marker ahead of it.
func (k *jsonKind) situate(s *scanner) {
	var name []byte
	for i := 1; i < len(k.stack); i++ {
		switch c := &k.stack[i]; {
		case c.isArray:
			name = append(strconv.AppendInt(append(name, '['), c.index, 10), ']')
		case c.member != nil && i < len(k.stack)-1:
			name = append(append(name, '.'), c.member.name...)
		}
	}
	s.section = nil
	if len(name) > 0 {
		s.section = &section{name: shorten(string(name), longestLabel), counts: k.top().path.counts}
	}
}

func (k *jsonKind) remark(p *passage) string {
	switch p.id {
	case 0:
		return ""
	case stringGoesOn:
		return "the string goes on"
	}
	if array := k.paths.byID[p.id-1]; array.count == 1 {
		return array.path() + " has " + countOf(array.items.count, "item")
	}
	return ""
}

func (k *jsonKind) summary(share int64) string { return k.paths.list(share) }
