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

	"conch.example/conch.git/internal/tokens"
	"conch.example/conch.git/pkg/fence"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/walk"
)

// account tells the person on stderr what became of the attachments.
type account struct {
	a                 *app
	opt               *attachOptions
	told              map[prompt.WarningKind]int
	leftOut           map[walk.Reason]*[2]int64 // files, folders
	tags              int                       // in the block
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

// toldOfFound is how many of a folder's files get a line for one kind of warning.
const toldOfFound = 5

func (a *app) newAccount(opt *attachOptions) *account {
	return &account{a: a, opt: opt, told: map[prompt.WarningKind]int{}, leftOut: map[walk.Reason]*[2]int64{}}
}

// add accounts for a part, and for the files inside it.
func (c *account) add(root *prompt.Part) {
	for p := range root.All() {
		c.count(p)
		if c.opt.verbose {
			c.explain(p)
		}
		for _, w := range p.Warnings {
			c.warn(p, w)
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
		if c.leftOut[p.Reason] == nil {
			c.leftOut[p.Reason] = new([2]int64)
		}
		c.leftOut[p.Reason][len(p.Name)-len(strings.TrimSuffix(p.Name, "/"))]++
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

func (c *account) warn(p *prompt.Part, w prompt.Warning) {
	c.lost = c.lost || w.Kind.Loss()
	told, summedUp := c.told[w.Kind], p.Why != "" && w.Kind == prompt.TooLong
	if p.Found && !c.opt.verbose && !summedUp {
		told++
	}
	c.told[w.Kind] = told
	switch {
	case summedUp:
	case p.Found && told > toldOfFound:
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

// advice says, for a kind of warning, what many files had and what to do.
var advice = [...]struct {
	kind       prompt.WarningKind
	many, hint string
}{
	{prompt.TooLong, "were cut", "--max-each 0 --max-total 0 lifts the budget, though not past a model's context; your words, --keep or FILE#PLACE choose what stays"},
	{prompt.NoRoom, "", "your words choose what stays; narrow it with --include or --exclude, or lift the budget with --max-each 0 --max-total 0"},
	{prompt.Unread, "could not be read in full", ""},
	{prompt.Unseen, "", "'conch engines' lists the models that see; 'conch ask' sends them pictures"},
	{prompt.Skipped, "have pictures that are not included", ""},
	{prompt.HeldBack, "have parts that stay out", ""},
	{prompt.Masked, "had keys masked", "--no-redact leaves keys in"},
	{prompt.Stripped, "had hidden text dropped", ""},
	{prompt.Guessed, "had their encoding guessed", "--encoding overrides the guess"},
	{prompt.Repaired, "had bytes replaced", ""},
}

// finish sums up, and returns the error of --strict if anything was lost.
func (c *account) finish() error {
	if c.opt.prompt.Tokens {
		rest := c.tagTokens + tokens.Count(fence.Frame(c.opt.prompt.Words))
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
			counts = append(counts, filesAndFolders(*c.leftOut[reason])+" "+string(reason))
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
		if _, ok := c.told[adv.kind]; ok && adv.hint != "" {
			c.a.hint(adv.hint)
		}
	}
	if c.opt.strict && c.lost {
		return &failure{errors.New("--strict: not everything would reach the model whole"), "mend what is named above, or leave --strict out", exitStrict}
	}
	return nil
}

func filesAndFolders(counts [2]int64) string {
	var parts []string
	for i, noun := range [...]string{"file", "folder"} {
		if counts[i] > 1 {
			noun += "s"
		}
		if counts[i] > 0 {
			parts = append(parts, humanize.Comma(counts[i])+" "+noun)
		}
	}
	return strings.Join(parts, " and ")
}
