package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/internal/tokens"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/walk"
)

// account tells the person on stderr what became of the attachments.
type account struct {
	a                 *app
	opt               *attachOptions
	told              map[prompt.WarningKind]int
	leftOut           map[walk.Reason]entryCount
	tags              int // in the block
	tokens, tagTokens int64
	lost              bool
	// chosen holds the files that were chosen from among too many, and chosenCut
	// counts those of them that are cut.
	chosen    []chosenFile
	chosenCut int64
}

type chosenFile struct {
	name  string
	chars int64
}

// toldOfFound is how many of the files in folders, archives and mail get a line for one kind of warning.
const toldOfFound = 5

func (a *app) newAccount(opt *attachOptions) *account {
	return &account{a: a, opt: opt, told: map[prompt.WarningKind]int{}, leftOut: map[walk.Reason]entryCount{}}
}

// add accounts for a part, and for the files inside it.
func (c *account) add(root *prompt.Part) {
	for p := range root.All() {
		c.count(p)
		if c.opt.verbose {
			c.explain(p)
		}
		for _, w := range p.Warnings {
			c.warn(p, w, p.Found || p != root)
		}
		c.tokens, c.tagTokens = c.tokens+p.Tokens, c.tagTokens+p.TagTokens
		if c.opt.prompt.Tokens && p.Chars > 0 {
			c.a.line(fmt.Sprintf("%9d tokens  %s", p.Tokens, p.Name))
		}
	}
}

func (c *account) count(p *prompt.Part) {
	if p.InBlock() {
		c.tags++
	}
	if p.Why != "" {
		c.chosen = append(c.chosen, chosenFile{p.Name, p.Chars})
	}
	if p.Why != "" && p.Status == prompt.Cut {
		c.chosenCut++
	}
	if p.Status == prompt.LeftOut {
		c.leftOut[p.Reason] = c.leftOut[p.Reason].with(p.Name)
	}
}

// explain says why a file was chosen or left out.
func (c *account) explain(p *prompt.Part) {
	switch {
	case p.Why != "" && p.Places != "":
		c.a.tell("chose %s#%s: %s", p.Name, p.Places, p.Why)
	case p.Why != "":
		c.a.tell("chose %s: %s", p.Name, p.Why)
	case p.Status == prompt.Omitted:
		c.a.tell("left out %s: it does not fit", p.Name)
	case p.Status == prompt.LeftOut && len(p.Warnings) == 0:
		c.a.tell("left out %s: %s", p.Name, strings.TrimSuffix(string(p.Reason)+", "+p.Detail, ", "))
	}
}

// warn prints a warning. Those about files that nobody named are soon only counted.
func (c *account) warn(p *prompt.Part, w prompt.Warning, unnamed bool) {
	c.lost = c.lost || w.Kind.Loss()
	told, summedUp := c.told[w.Kind], p.Why != "" && w.Kind == prompt.TooLong
	if unnamed && !c.opt.verbose && !summedUp {
		told++
	}
	c.told[w.Kind] = told
	switch {
	case summedUp:
	case unnamed && told > toldOfFound:
	case p.Input < 0:
		c.a.tell("%s", w.Text)
	default:
		c.a.tell("%s: %s", p.Name, w.Text)
	}
}

// sumUpChoice says in a line what was chosen of a folder.
func (c *account) sumUpChoice() {
	const named = 3
	if len(c.chosen) == 0 || c.opt.verbose {
		return
	}
	slices.SortStableFunc(c.chosen, func(a, b chosenFile) int { return cmp.Compare(b.chars, a.chars) })
	var most []string
	for _, f := range c.chosen[:min(len(c.chosen), named)] {
		most = append(most, f.name)
	}
	c.a.tell("chose %s, %s of them in part; most is from %s (-v says why)",
		english.Plural(len(c.chosen), "file", ""), humanize.Comma(c.chosenCut), english.WordSeries(most, "and"))
}

const noLimits = "--max-each 0 --max-total 0"

// advice says, for a kind of warning, what many files had and what to do.
var advice = [...]struct {
	kind       prompt.WarningKind
	many, hint string
}{
	{prompt.TooLong, "were cut", noLimits + " lifts the budget, though not past a model's context; your words, --keep or FILE#PLACE choose what stays"},
	{prompt.NoRoom, "hold files that did not fit", "your words choose what stays; narrow it with --include or --exclude, or lift the budget with " + noLimits},
	{prompt.Unread, "could not be read in full", ""},
	{prompt.Unseen, "are pictures that are not included", "'conch engines' lists the models that see; 'conch ask' sends them pictures"},
	{prompt.Skipped, "have pictures that are not included", ""},
	{prompt.HeldBack, "have parts that stay out", ""},
	{prompt.Masked, "had keys masked", "--no-redact leaves keys in"},
	{prompt.Stripped, "had hidden text dropped", ""},
	{prompt.Guessed, "had their encoding guessed", "--encoding overrides the guess"},
	{prompt.Repaired, "had bytes replaced", ""},
	{prompt.AsText, "go as text", ""},
	{prompt.Metadata, "go with their metadata", ""},
}

// finish sums up, and returns the error of --strict if anything was lost.
func (c *account) finish() error {
	if c.opt.prompt.Tokens {
		rest := c.tagTokens + tokens.Count(share.Frame(c.opt.prompt.Words))
		c.a.line(fmt.Sprintf("%9d tokens  the tags and your words", rest))
		c.a.line(fmt.Sprintf("%9d tokens  in all (%s: exact for OpenAI's models, an estimate for others)", c.tokens+rest, tokens.Vocabulary))
	}
	c.sumUpChoice()
	for _, adv := range advice {
		if more := c.told[adv.kind] - toldOfFound; more > 0 {
			c.a.tell("%s more %s (-v names them)", humanize.Comma(int64(more)), adv.many)
		}
	}
	if len(c.leftOut) > 0 {
		var counts []string
		for _, reason := range slices.SortedFunc(maps.Keys(c.leftOut), cmp.Compare) {
			counts = append(counts, c.leftOut[reason].String()+" "+string(reason))
		}
		why := " (-v says why)"
		if c.opt.verbose {
			why = ""
		}
		c.a.tell("left out: %s%s", strings.Join(counts, ", "), why)
	}
	if _, ok := c.told[prompt.NoRoom]; ok {
		delete(c.told, prompt.TooLong) // One hint about the budget is enough.
	}
	for _, adv := range advice {
		hint := adv.hint
		if c.opt.budget.Tokens > 0 {
			hint = strings.Replace(hint, noLimits, "a larger --token-budget", 1)
		}
		if _, ok := c.told[adv.kind]; ok && hint != "" {
			c.a.hint(hint)
		}
	}
	if c.opt.strict && c.lost {
		return &failure{errors.New("--strict: not everything would reach the model whole"), "mend what is named above, or leave --strict out", exitStrict}
	}
	return nil
}

// entryCount counts files and folders.
type entryCount struct{ files, folders int64 }

func (n entryCount) with(name string) entryCount {
	if strings.HasSuffix(name, "/") {
		n.folders++
	} else {
		n.files++
	}
	return n
}

func (n entryCount) String() string {
	var parts []string
	if n.files > 0 {
		parts = append(parts, humanize.Comma(n.files)+" "+english.PluralWord(int(n.files), "file", ""))
	}
	if n.folders > 0 {
		parts = append(parts, humanize.Comma(n.folders)+" "+english.PluralWord(int(n.folders), "folder", ""))
	}
	return strings.Join(parts, " and ")
}
