package web

import (
	"bytes"
	"math"
	"strings"

	"golang.org/x/net/html"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// hiding is what a page's style sheets say about which elements are displayed.
//
// It errs on the side of showing. A class that any rule shows is taken for one that a
// person can switch on, such as a tab, a folded answer or the form for another screen.
type hiding struct {
	// Both give the number of the last such rule.
	hidden map[string]int // by a whole selector, such as ".note", "p.note" or "#note"
	shown  map[string]int // by each class or id in the selector's last part
	rules  int
}

// maxSelectors bounds the tables. The largest frameworks need a few thousand.
const maxSelectors = 100_000

func newHiding() *hiding { return &hiding{hidden: map[string]int{}, shown: map[string]int{}} }

// linkedSheet returns a style sheet that was saved with the page.
func (r *reader) linkedSheet(address string) []byte {
	if r.page.Picture == nil {
		return nil
	}
	open := r.page.Picture(address).Open
	if open == nil {
		return nil
	}
	file, err := open()
	if err != nil {
		r.Fail(err)
		return nil
	}
	sheet, err := Load(file)
	r.Fail(err)
	r.Spend(len(sheet) + doc.EntryCost)
	return sheet
}

// add takes a style sheet for the given media, which may be none.
func (h *hiding) add(sheet []byte, media string) {
	// open has what stands before each brace that is open, after the condition of the whole sheet.
	open := []string{"@media " + media}
	for rest := withoutComments(sheet); ; {
		brace := strings.IndexAny(rest, "{}")
		if brace < 0 || len(open) > doc.MaxDepth {
			return
		}
		before := rest[:brace]
		if rest[brace] == '{' {
			open = append(open, strings.TrimSpace(before[strings.LastIndexByte(before, ';')+1:]))
		} else if last := len(open) - 1; last > 0 {
			if display := property(before, "display"); display != "" {
				h.addRule(open[last], strings.HasPrefix(display, "none"), alwaysHolds(open[:last]))
			}
			open = open[:last]
		}
		rest = rest[brace+1:]
	}
}

func withoutComments(sheet []byte) string {
	var rules strings.Builder
	for len(sheet) > 0 {
		before, comment, _ := bytes.Cut(sheet, []byte("/*"))
		rules.Write(before)
		_, sheet, _ = bytes.Cut(comment, []byte("*/"))
	}
	// Mail programs put the sheet in an HTML comment, which CSS passes over.
	return strings.ReplaceAll(rules.String(), "<!--", "")
}

// alwaysHolds reports whether rules under these conditions hold on any screen.
func alwaysHolds(conditions []string) bool {
	for _, condition := range conditions {
		switch strings.TrimSpace(strings.TrimPrefix(condition, "@media")) {
		case "", "all", "screen", "only screen":
		default:
			return false
		}
	}
	return true
}

func (h *hiding) addRule(selectors string, hides, always bool) {
	h.rules++
	for selector := range strings.SplitSeq(selectors, ",") {
		selector = strings.TrimSpace(selector)
		switch {
		case len(h.hidden)+len(h.shown) > maxSelectors:
			clear(h.hidden) // It is no longer known what is shown again.
		case hides && always:
			h.hidden[selector] = h.rules
		case !hides:
			h.show(selector[strings.LastIndexAny(selector, " \t\n>+~")+1:])
		}
	}
}

// show takes a selector such as "li.tab.active:hover".
func (h *hiding) show(selector string) {
	if strings.Contains(selector, ":before") || strings.Contains(selector, ":after") {
		return // That shows what is drawn beside the element.
	}
	for i, c := range selector {
		if c != '.' && c != '#' {
			continue
		}
		name := selector[i:]
		if end := strings.IndexAny(name[1:], ".#:[)"); end >= 0 {
			name = name[:1+end]
		}
		h.shown[name] = h.rules
	}
}

// hides reports whether a rule hides the element, and no later one shows it.
func (h *hiding) hides(n *html.Node) bool {
	if len(h.hidden) == 0 || n.Data == "body" || n.Data == "html" { // A script shows these once it has loaded.
		return false
	}
	lastHidden, lastShown := 0, 0
	look := func(name string) {
		if rule := h.shown[name]; rule == 0 {
			lastHidden = max(lastHidden, h.hidden[name], h.hidden[strings.TrimPrefix(n.Data, inert)+name])
		} else if name[0] == '#' { // An id outweighs any class.
			lastShown = math.MaxInt
		} else {
			lastShown = max(lastShown, rule)
		}
	}
	for class := range strings.FieldsSeq(attr(n, "class")) {
		look("." + class)
	}
	if id := attr(n, "id"); id != "" {
		look("#" + id)
	}
	return lastHidden > lastShown
}

// property returns the value that declarations such as "color: red; display: none" last
// give to a property, in lower case.
func property(declarations, name string) (value string) {
	for declaration := range strings.SplitSeq(declarations, ";") {
		key, text, _ := strings.Cut(declaration, ":")
		if strings.EqualFold(strings.TrimSpace(key), name) {
			value = strings.ToLower(strings.TrimSpace(text))
		}
	}
	return value
}

func (r *reader) isHidden(n *html.Node) bool {
	if len(n.Attr) == 0 {
		return false
	}
	display := property(attr(n, "style"), "display")
	bySheet := display == "" && r.styles.hides(n)
	hidden := bySheet || strings.HasPrefix(display, "none") || has(n, "hidden") && attr(n, "hidden") != "until-found"
	if hidden && n.FirstChild != nil {
		r.Unshown()
	}
	if bySheet && !r.page.IsMail {
		// A script might show it, so the person is told.
		if hasWords, _ := content(n); hasWords {
			r.NoteOnce(doc.HeldBack, "Text that its style sheet hides was left out.")
		}
	}
	return hidden
}
