package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/walk"
)

// account tells the person on stderr what became of the attachments.
type account struct {
	a       *app
	opt     *attachOptions
	told    map[prompt.WarningKind]int
	leftOut map[walk.Reason]*[2]int64 // files, folders
	tokens  int64
	lost    bool
}

// toldOfFound is how many of a folder's files get a line for one kind of warning.
const toldOfFound = 5

func (a *app) newAccount(opt *attachOptions) *account {
	return &account{a: a, opt: opt, told: map[prompt.WarningKind]int{}, leftOut: map[walk.Reason]*[2]int64{}}
}

func (c *account) add(p *prompt.Part) {
	if p.Status == prompt.LeftOut {
		if c.leftOut[p.Reason] == nil {
			c.leftOut[p.Reason] = new([2]int64)
		}
		c.leftOut[p.Reason][len(p.Name)-len(strings.TrimSuffix(p.Name, "/"))]++
		if c.opt.verbose && len(p.Warnings) == 0 {
			c.a.tell("left out %s: %s", p.Name, strings.TrimSuffix(string(p.Reason)+", "+p.Detail, ", "))
		}
	}
	if p.Status == prompt.Omitted && c.opt.verbose {
		c.a.tell("left out %s: it does not fit", p.Name)
	}
	for _, w := range p.Warnings {
		c.lost = c.lost || w.Kind.Loss()
		if p.Found && !c.opt.verbose {
			if c.told[w.Kind]++; c.told[w.Kind] > toldOfFound {
				continue
			}
		} else if _, ok := c.told[w.Kind]; !ok {
			c.told[w.Kind] = 0
		}
		if p.Input < 0 {
			c.a.tell("%s", w.Text)
		} else {
			c.a.tell("%s: %s", p.Name, w.Text)
		}
	}
	if c.opt.prompt.Tokens && p.Chars > 0 {
		c.tokens += p.Tokens
		c.a.line(fmt.Sprintf("%9d tokens  %s", p.Tokens, p.Name))
	}
}

// advice says, for a kind of warning, what many files had and what to do.
var advice = [...]struct {
	kind       prompt.WarningKind
	many, hint string
}{
	{prompt.TooLong, "", "--max-each 0 --max-total 0 lifts the budget, though not past a model's context; --keep start|end|both chooses what stays"},
	{prompt.NoRoom, "", "narrow it with --include or --exclude, or lift the budget with --max-each 0 --max-total 0"},
	{prompt.Unread, "could not be read in full", ""},
	{prompt.Unseen, "", "'conch engines' lists the models that see; 'conch ask' sends them pictures"},
	{prompt.Masked, "had keys masked", "--no-redact leaves keys in"},
	{prompt.Stripped, "had hidden text dropped", ""},
	{prompt.Guessed, "had their encoding guessed", "--encoding overrides the guess"},
	{prompt.Repaired, "had bytes replaced", ""},
}

// finish sums up, and returns the error of --strict if anything was lost.
func (c *account) finish() error {
	if c.opt.prompt.Tokens {
		c.a.line(fmt.Sprintf("%9d tokens  in all (%s: exact for OpenAI's models, an estimate for others)", c.tokens, prompt.Tokenizer))
	}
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
