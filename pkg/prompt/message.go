package prompt

import (
	"bytes"
	"fmt"
	"slices"

	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/share"
)

// message is a set of attachments that are planned together.
type message struct {
	*composer
	inputs  []*entry
	entries []*entry // those, and the files inside them
	plan    *share.Plan
	pools   map[int]*pool
}

func (c *composer) newMessage(inputs []*entry) *message {
	m := &message{composer: c, inputs: inputs}
	for _, e := range inputs {
		m.entries = slices.AppendSeq(m.entries, reading.Tree(e, func(e *entry) []*entry { return e.files }))
	}
	return m
}

// parts decides what the model gets, and makes it.
func (m *message) parts() ([]*Part, error) {
	if err := m.decide(); err != nil {
		return nil, err
	}
	for {
		parts, err := m.render()
		if err != nil {
			return nil, err
		}
		cost, err := m.textCost(parts)
		if err != nil {
			return nil, err
		}
		if m.plan.Fits(cost) {
			return parts, m.finish(parts)
		}
		if tightened := m.plan.Tighten(cost); tightened {
			continue
		}
		if m.opt.Budget.Tokens > 0 {
			room := share.MessageRoom(*m.opt.Budget, m.opt.Model)
			return nil, fmt.Errorf("the words and the attachments' tags alone take more than %s", plural(room.Tokens, "token"))
		}
		return parts, m.finish(parts) // The provider's refusal says more than a guess would.
	}
}

// decide makes the plan. What is costly to prepare waits until a first plan has
// shown that it is needed.
func (m *message) decide() error {
	if m.opt.OnlyAnswers {
		m.makePlan()
		return nil
	}
	if err := m.preparePictures(); err != nil {
		return err
	}
	m.makePlan()
	changed := false
	for _, e := range m.entries {
		var err error
		switch {
		case e.text != nil && e.text.isWebPage() && e.decision.Text == share.Cut:
			err = m.readAsWebPage(e)
		case len(e.file.Scans) > 0 && !e.file.Found && m.takesPicturesIn(e):
			err = m.prepareScans(e)
		default:
			continue
		}
		if err != nil {
			return err
		}
		changed = true
	}
	if changed {
		m.makePlan()
	}
	if err := m.reshare(); err != nil {
		return err
	}
	return m.chooseFigures()
}

func (m *message) makePlan() {
	items := make([]share.Item, len(m.entries))
	for i, e := range m.entries {
		items[i] = m.measure(e)
	}
	m.plan = share.Make(items, m.wordsCost(), m.opt.Model, *m.opt.Budget)
	m.takeDecisions()
}

func (m *message) takeDecisions() {
	for i, e := range m.entries {
		e.decision = m.plan.Decisions[i]
	}
}

const (
	// The characters of a tag beside its name and type, without and with a note.
	plainMarkup = 60
	notedMarkup = 260
	// neverWhole is the size given to a text that must be chosen from.
	neverWhole = 1 << 40
)

func (m *message) measure(e *entry) share.Item {
	f := e.file
	item := share.Item{
		Interest: e.interest, Enough: e.enough, Pool: e.pool, Listing: f.Archive && m.shared, HasText: e.text != nil, Markup: int64(len(f.Name) + len(f.Type) + plainMarkup),
		Picture: f.Picture && !f.Member && f.Problem == "", Type: f.Type, Size: f.Size, Pages: f.Pages,
		Original: (f.Extracted || f.Opaque || len(f.Scans) > 0) && f.Open != nil && !f.Member && f.Problem == "" && !f.Private &&
			!e.fromWebPage && !m.alwaysChooses(),
	}
	switch {
	case m.opt.OnlyAnswers:
		item.Origin, item.Pool = share.Found, folderPool
	// With no total, a folder's long file is cut like any other.
	case f.Found && (m.shared || e.text == nil):
		item.Origin = share.Found
	case e.in.Listed:
		item.Origin = share.Listed
	}
	item.Original = item.Original && !f.Found
	for _, p := range e.pictures {
		item.Pictures = append(item.Pictures, measurePicture(p))
	}
	t := e.text
	switch {
	case f.LeftOut != "":
		item.Markup = 0
	case t == nil || !t.measured:
		item.Markup += notedMarkup - plainMarkup
	}
	if t != nil {
		item.Text, item.Once = share.SizeCost(t.chars+t.added.chars(), t.bytes+t.added.chars()), !t.repeatable()
		if m.alwaysChooses() || !t.measured {
			item.Text.Chars = max(item.Text.Chars, neverWhole)
		}
	}
	return item
}

// readAsWebPage replaces a page's source, which is too long, by its readable text.
// A page that has none, such as an app's, keeps its source.
func (m *message) readAsWebPage(e *entry) error {
	if e.file.Picked != "" || !e.text.repeatable() {
		return nil
	}
	in := Input{Name: e.file.Name, Claim: e.file.Type, Charset: e.in.Charset, NoRedact: e.in.NoRedact, Open: e.file.Open}
	if in.Open == nil {
		source := bytes.NewBufferString("\ufeff") // The mark outranks what the page says of its encoding.
		if err := e.text.copyTo(source); err != nil {
			return err
		}
		in.Open = reading.OpenBytes(source.Bytes())
	}
	page, err := m.read(m.ctx, e.input, &in, true)
	if err == nil && page.text != nil && page.file.Problem == "" {
		page.file.Size, page.file.Member, page.file.Found = e.file.Size, e.file.Member, e.file.Found
		page.file.Figures = nil // They lie elsewhere on the web.
		e.file, e.text, e.fromWebPage = page.file, page.text, true
	}
	return err
}

// finish adds to the parts what takes no room in the block.
func (m *message) finish(parts []*Part) error {
	for _, root := range parts {
		root.rollUp()
		if !m.opt.Tokens {
			continue
		}
		for p := range root.All() {
			if err := p.countTokens(); err != nil {
				return err
			}
		}
	}
	return nil
}
