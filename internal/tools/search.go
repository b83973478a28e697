package tools

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/table"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/extract"
	"conch.example/conch.git/pkg/fence"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/sniff"
)

// A search and an outline are first looks, and leave room for what they lead to.
const (
	searchSize  = 12_000
	outlineSize = 16_000
)

func (c *call) search() (engines.Message, error) {
	if strings.TrimSpace(c.Words) == "" {
		return engines.Message{}, errors.New("search needs words")
	}
	t, err := c.resolve()
	if err != nil {
		return engines.Message{}, err
	}
	text, err := c.compose(t, searchSize, prompt.Options{Words: c.Words, OnlyAnswers: true},
		"These are only the best matches. To see more around one, call read with its path and #PLACE; for other matches, search with other words or a narrower path.")
	if text == "" {
		text = "Nothing matches those words. Try other ones, or call outline.\n"
	}
	return engines.Message{Text: text}, err
}

func (c *call) outline() (engines.Message, error) {
	t, err := c.resolve()
	if err != nil {
		return engines.Message{}, err
	}
	if !t.folder && table.CanQuery("", t.name()) {
		return c.describe(t)
	}
	if t.folder && len(t.inputs) > mostOutlined {
		return c.list(t)
	}
	text, err := c.compose(t, outlineSize, prompt.Options{Keep: excerpt.Outline},
		"For the text at a place, call read with its path and #PLACE; for more of this outline, call outline with a narrower path.")
	if t.folder {
		text += unlisted(t, text, c.maxBytes-len(text))
	}
	if text == "" && err == nil {
		err = errors.New("there is nothing to read there")
	}
	return engines.Message{Text: text}, err
}

// compose writes what a prompt with these options would hold of the target. It
// returns "" if that is nothing.
func (c *call) compose(t target, size int, opt prompt.Options, words string) (string, error) {
	var inputs []prompt.Input
	for _, s := range t.inputs {
		// Where the person has picked a part, all of that part is looked at, and no other.
		if s.Place == "" {
			s.Place = t.placeIn(s.Input)
		}
		inputs = append(inputs, s.Input)
	}
	opt.Exists, opt.Encoding, opt.Members = noMentions, c.opt.Encoding, c.opt.Members
	opt.OCRLanguage = c.opt.OCRLanguage
	return fit(min(size, c.maxBytes*3/4), c.maxBytes, func(size int) (string, error) {
		opt.Budget = &plan.Budget{Each: int64(size), Total: int64(size)}
		var out strings.Builder
		block := fence.Writer{W: &out}
		err := prompt.Stream(c.ctx, slices.Values(inputs), opt, func(p *prompt.Part) error { return t.addParts(&block, p) })
		if err != nil || out.Len() == 0 {
			return "", err
		}
		err = block.End(words)
		return out.String(), err
	})
}

// addParts adds a part, or those inside it that the path names.
func (t target) addParts(block *fence.Writer, p *prompt.Part) error {
	if t.covers(p.Name) || p.Input < 0 {
		return p.Write(block)
	}
	for _, inner := range p.Files {
		if err := t.addParts(block, inner); err != nil {
			return err
		}
	}
	return nil
}

// placeIn returns the target as a place in an input, as far as a place can say it.
func (t target) placeIn(in prompt.Input) string {
	switch {
	case t.inner == "":
		return t.place
	// A lone compressed file stands for what is in it, so its places are that file's.
	case t.innerPath() == strings.TrimSuffix(path.Base(in.Name), path.Ext(in.Name)):
		return t.place
	case !isArchive(in):
		return ""
	case t.place == "":
		return t.innerPath()
	}
	return fmt.Sprint(t.innerPath(), "#", t.place)
}

// isArchive reports whether an input holds files that a place can pick.
func isArchive(in prompt.Input) bool {
	r, err := in.Open()
	if err != nil {
		return false
	}
	defer r.Close()
	head, _ := io.ReadAll(io.LimitReader(r, 64<<10)) // The reading proper reports a failure.
	info, _ := sniff.Head(head, in.Name, in.Claim)
	_, holdsFiles := extract.Identify(extract.Document{Name: in.Name, Type: info.Type, Data: bytes.NewReader(head)})
	return holdsFiles
}

// name returns the name of the one file that a target names.
func (t target) name() string {
	if t.inner != "" {
		return t.inner
	}
	return t.inputs[0].Name
}
