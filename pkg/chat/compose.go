package chat

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"sync"

	"github.com/dustin/go-humanize/english"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/store"
	"conch.example/conch.git/pkg/walk"
)

// shape is how a message's attachments were read, for a retry to do the same.
type shape struct {
	Budget      plan.Budget  `json:"budget"`
	Keep        excerpt.Keep `json:"keep,omitempty"`
	Numbers     bool         `json:"numbers,omitempty"`
	Encoding    string       `json:"encoding,omitempty"`
	OCRLanguage string       `json:"ocrLanguage,omitempty"`
	Members     walk.Options `json:"members,omitzero"`
}

// composer takes the attachments of one turn through package prompt.
type composer struct {
	opt    prompt.Options
	turn   int
	copies copies
	folder *agentFolder
	review func([]*prompt.Part) error
	// dry says that no file is written for the agent.
	dry bool
}

func (o *outgoing) composer() composer {
	opt := o.m.Reading
	opt.Model = o.messageLimits()
	c := composer{opt: opt, copies: o.copies, folder: o.folder, review: o.m.Review, dry: o.folder == nil || !o.folder.created}
	return c.forTurn(o.turn)
}

// forTurn returns a composer that reads as a turn does.
func (c composer) forTurn(t *Turn) composer {
	c.turn, c.opt.Words = t.Number, t.Text
	if sh := t.shape; sh != nil {
		c.opt.Budget, c.opt.Keep, c.opt.Numbers = new(sh.Budget), sh.Keep, sh.Numbers
		c.opt.Encoding, c.opt.OCRLanguage, c.opt.Members = sh.Encoding, sh.OCRLanguage, sh.Members
	}
	return c
}

// compose decides what the model gets of the message's attachments, and of
// earlier ones that its words ask about.
func (o *outgoing) compose(ctx context.Context, stored []*source, inputs iter.Seq[prompt.Input]) error {
	all, err := o.composer().compose(ctx, stored, inputs)
	if err != nil {
		return err
	}
	o.turn.setSent(all)
	o.turn.sent = append(o.turn.sent, o.followUp(ctx)...)
	// Choosing among very many files leaves hundreds of megabytes of garbage, and
	// the collector would let what follows pile up on that.
	const veryMany = 20_000
	if slices.ContainsFunc(o.turn.sent, func(s *sent) bool { return len(s.inputs) > veryMany }) {
		runtime.GC()
	}
	return ctx.Err()
}

// sourcesOf returns the attachments of a turn, to be composed again.
func (c composer) sourcesOf(ctx context.Context, t *Turn) (sources []*source) {
	for _, s := range t.sent[:len(t.Attachments)] {
		sources = append(sources, c.copies.source(ctx, *s.attachment, s))
	}
	return sources
}

// compose returns what is sent of each source, and then of the inputs.
func (c composer) compose(ctx context.Context, sources []*source, inputs iter.Seq[prompt.Input]) ([]*sent, error) {
	for _, s := range sources {
		c.setAsideIfRepeated(ctx, s)
	}
	var (
		mu     sync.Mutex // the inputs are listed in a goroutine of their own
		owners []*source  // by the index of the input
		added  []*source
		files  int
	)
	all := func(yield func(prompt.Input) bool) {
		pass := func(owner *source, in prompt.Input) bool {
			mu.Lock()
			owners = append(owners, owner)
			mu.Unlock()
			return yield(in)
		}
		for _, s := range sources {
			for _, in := range s.inputs {
				if !s.repeat && !pass(s, in.later()) {
					return
				}
			}
		}
		if inputs == nil {
			return
		}
		for given := range inputs {
			// A file that may be stored on its own is held, so that the very bytes are.
			hold := !c.copies.readOnly && !given.Found && len(added) < store.MaxAttachments
			in := &input{given: given}
			added = append(added, &source{inputs: []*input{in}})
			if !pass(added[len(added)-1], in.first(ctx, hold)) {
				return
			}
		}
	}
	c.opt.Place = func(f prompt.File) (string, error) {
		mu.Lock()
		defer mu.Unlock()
		files++
		p := c.folder.place(f, c.turn, files)
		owners[f.Input].files = append(owners[f.Input].files, p)
		return p.Path, nil
	}
	parts, err := prompt.Compose(ctx, all, c.opt)
	if _, ok := errors.AsType[*reading.PlaceError](err); ok {
		return nil, &Error{Code: "bad_place", Message: err.Error()}
	}
	if err != nil {
		return nil, err
	}
	defer prompt.Close(parts)
	if c.review != nil {
		if err := c.review(parts); err != nil {
			return nil, err
		}
	}
	var summary *prompt.Part
	for _, p := range parts {
		if p.Input < 0 {
			summary = p
		} else {
			owners[p.Input].parts = append(owners[p.Input].parts, p)
		}
	}
	added, err = bundle(added, store.MaxAttachments-len(sources))
	if err != nil {
		return nil, err
	}
	return c.results(append(slices.Clip(sources), added...), summary)
}

// results returns what is sent of each source. The summary of the files that did
// not fit, if any, goes with the last source that has such a file.
func (c composer) results(sources []*source, summary *prompt.Part) ([]*sent, error) {
	all := make([]*sent, len(sources))
	for i, s := range slices.Backward(sources) {
		if summary != nil && (i == 0 || slices.ContainsFunc(s.parts, isOmitted)) {
			s.parts, summary = append(s.parts, summary), nil
		}
		var err error
		all[i], err = s.result()
		if err == nil && !all[i].More && !c.opt.OnlyAnswers {
			all[i].Spans = nil // No follow-up will need them.
		}
		if err == nil && !c.dry {
			err = writeFiles(s.files)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func isOmitted(p *prompt.Part) bool { return p.Status == prompt.Omitted }

// setAsideIfRepeated marks a source of which only the text that was sent is left,
// if that still fits, and takes its room. Read as a file, it would be fenced a
// second time, cut as if it were one text, and lose its pictures.
func (c *composer) setAsideIfRepeated(ctx context.Context, s *source) {
	// Keys that went out once are masked unless the person says so again.
	if s.asSent == nil || s.asSent.attachment.NoRedact && !s.NoRedact {
		return
	}
	budget, model, chars := *c.opt.Budget, c.opt.Model, s.asSent.attachment.Chars
	if s.asSent.Several {
		budget.Each = 0
	}
	m := s.asSent.measure()
	cost, most := m.Cost(m.FateFor(model), model), share.Longest(budget, model)
	s.repeat = (most == 0 || chars <= most) && cost.Fits(share.Room(model)) && c.copies.loadAll(ctx, s.asSent)
	if !s.repeat {
		return
	}
	if budget.Total > 0 {
		c.opt.Budget.Total = max(1, budget.Total-chars)
	}
	if budget.Tokens > 0 {
		c.opt.Budget.Tokens = max(1, budget.Tokens-cost.Tokens)
	}
	if model.ContextTokens > 0 {
		c.opt.Model.ContextTokens = max(1, model.ContextTokens-int(cost.Tokens))
	}
}

// bundle makes attachments of a message's new inputs, at most so many. Each gets
// one of its own if there is room and all are sent. Otherwise those from the first
// folder on, or those past the room, become one.
func bundle(added []*source, room int) ([]*source, error) {
	added = slices.DeleteFunc(added, func(s *source) bool { return len(s.parts) == 0 || s.parts[0].Status == prompt.LeftOut })
	omitted := slices.IndexFunc(added, func(s *source) bool { return isOmitted(s.parts[0]) })
	own := len(added)
	if own > room || omitted >= 0 {
		found := slices.IndexFunc(added, func(s *source) bool { return s.inputs[0].given.Found })
		own = room - 1
		for _, first := range []int{omitted, found} {
			if first >= 0 {
				own = min(own, first)
			}
		}
	}
	if own < 0 {
		return nil, store.ErrTooMany
	}
	sources := slices.Clone(added[:own])
	for _, s := range sources {
		given := s.inputs[0].given
		s.Attachment = &Attachment{Name: given.Name, NoRedact: given.NoRedact, Place: given.Place}
	}
	if own < len(added) {
		sources = append(sources, joinSources(added[own:]))
	}
	return sources, nil
}

func joinSources(files []*source) *source {
	all := &source{several: true, Attachment: &Attachment{Name: english.Plural(len(files), "file", ""), NoRedact: files[0].inputs[0].given.NoRedact}}
	for _, s := range files {
		all.inputs = append(all.inputs, s.inputs...)
		all.parts = append(all.parts, s.parts...)
		all.files = append(all.files, s.files...)
	}
	return all
}
