package prompt

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync/atomic"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/ocr"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/picture"
	"conch.example/conch.git/pkg/plan"
)

// composer holds what all attachments of a message share.
type composer struct {
	ctx      context.Context
	opt      Options
	question *excerpt.Question
	spool    reading.Spool

	longest, total int64 // characters, of one text and of all; longest is 0 for no bound
	holdLimit      int64 // a text of more characters is not held
	bounded        bool  // a text may have to be cut
	shared         bool  // one text can take room from another
	oneByOne       bool  // no attachment's fate depends on another's
	heldChars      atomic.Int64
}

// longestChoice bounds one text's outline or answers where no budget does.
const longestChoice = 4 << 20

func newComposer(ctx context.Context, opt Options) *composer {
	opt = opt.withDefaults()
	c := &composer{ctx: ctx, opt: opt, question: excerpt.Ask(opt.Words)}
	c.longest, c.total = share.Longest(*opt.Budget, opt.Model), share.Total(*opt.Budget, opt.Model)
	c.holdLimit = cmp.Or(c.longest, heldWithoutBound)
	if c.longest == 0 && c.alwaysChooses() {
		// The plan cuts nothing without a bound.
		c.longest, c.opt.Budget = longestChoice, &plan.Budget{Each: longestChoice}
	}
	c.shared = share.HasTotal(*opt.Budget, opt.Model) || c.alwaysChooses()
	c.bounded = c.longest > 0
	c.oneByOne = !c.shared && !c.takesFiles()
	return c
}

// alwaysChooses reports whether even a text that fits is not sent whole.
func (c *composer) alwaysChooses() bool { return c.opt.OnlyAnswers || c.opt.Keep == excerpt.Outline }

// takesFiles reports whether the model takes anything but text.
func (c *composer) takesFiles() bool {
	m := c.opt.Model
	return m.Images || m.PDF || m.Paths || len(m.MediaTypes) > 0
}

// entry is a file on its way from being read to being a part.
type entry struct {
	input int
	in    *Input
	file  *reading.File
	text  *text // nil if it has none
	files []*entry
	pool  int // see share.Item

	fromWebPage bool              // its text is a page's, in place of the source that was too long
	pictures    []picture.Picture // its own prepared copies, or its first scanned pages
	figures     []*figure         // those that are sent
	paths       map[bool]string   // where it was placed, by whether as the original

	interest float64 // these two are as in share.Item
	enough   int64
	decision share.Decision
	chosen   *excerpt.Chosen // if its pool chose it
}

// run makes the parts of a message, and hands them to yield in order.
func (c *composer) run(inputs iter.Seq[Input], yield func(*Part) error) error {
	if err := c.opt.check(); err != nil {
		return err
	}
	each := func(parts []*Part) error {
		for _, p := range parts {
			if err := yield(p); err != nil {
				return err
			}
		}
		return nil
	}
	if c.oneByOne {
		return inOrder(c.ctx, inputs, func(ctx context.Context, index int, in *Input) ([]*Part, error) {
			e, err := c.read(ctx, index, in, c.opt.Readable)
			if err != nil {
				return nil, err
			}
			return c.newMessage([]*entry{e}).parts()
		}, each)
	}
	var entries []*entry
	err := inOrder(c.ctx, inputs, func(ctx context.Context, index int, in *Input) (*entry, error) {
		return c.read(ctx, index, in, c.opt.Readable)
	}, func(e *entry) error {
		entries = append(entries, e)
		return nil
	})
	if err != nil {
		return err
	}
	parts, err := c.newMessage(entries).parts()
	if err != nil {
		return err
	}
	return each(parts)
}

const (
	// scannedAlone is how many of the first inputs are ranked while they are read.
	// That takes some megabytes for each, so later ones are read again if need be.
	scannedAlone = 20
	// folderPool is the pool of all files in folders. Each archive has its own.
	folderPool = 1
)

// read reads one input.
func (c *composer) read(ctx context.Context, index int, in *Input, readable bool) (*entry, error) {
	if in.Open == nil && in.LeftOut == "" {
		return nil, &reading.InputError{Name: in.Name, Err: errors.New("it has no Open")}
	}
	opt := &c.opt
	if opt.Progress != nil {
		opt.Progress(in.Name, 0, 0)
	}
	file, err := reading.Read(ctx, *in, reading.Options{
		Encoding: opt.Encoding, Members: opt.Members, Readable: readable, Hold: c.takesFiles(), OCR: c.ocrLanguage(),
		Progress: opt.Progress, Notice: opt.Notice,
		Receive: func(f *reading.File) reading.Receiver {
			piped := f.Again == nil && !f.Extracted
			alone := !f.Found && !f.Member && !f.Archive && !opt.OnlyAnswers && (index < scannedAlone || piped || c.oneByOne)
			return &text{c: c, in: in, file: f, alone: alone}
		},
	})
	if err != nil {
		return nil, err
	}
	pool := folderPool
	if file.Archive && !file.Found {
		pool += index + 1
	}
	return newEntry(index, in, file, pool), nil
}

// ocrLanguage returns "" for a model that sees, which gets the pictures themselves.
func (c *composer) ocrLanguage() string {
	if c.opt.Model.Images {
		return ""
	}
	return cmp.Or(c.opt.OCRLanguage, ocr.DefaultLanguage)
}

func newEntry(index int, in *Input, file *reading.File, pool int) *entry {
	e := &entry{input: index, in: in, file: file, pool: pool}
	e.text, _ = file.Text.(*text)
	e.files = slices.Grow(e.files, len(file.Files))
	for _, inner := range file.Files {
		e.files = append(e.files, newEntry(index, in, inner, pool))
	}
	return e
}
