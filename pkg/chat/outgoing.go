package chat

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/store"
)

// outgoing is a message on its way, with what has been decided about it.
type outgoing struct {
	service *Service
	m       Message
	chat    string      // its id, though it may be new
	past    *Transcript // without the turn that is retried
	retried *Turn       // the try that this one replaces, if any
	// remasked are the attachments that were not masked in that try, and now are.
	remasked []Attachment

	to     target
	turn   *Turn // the message, and what is sent of it
	schema *replySchema
	folder *agentFolder // nil unless the engine is an agent
	copies copies
}

func (s *Service) newOutgoing(m Message) *outgoing {
	// What is sent now is what the record gives back later, byte for byte.
	m.Text = strings.ToValidUTF8(m.Text, "\uFFFD")
	if strings.TrimSpace(m.Text) == "" {
		m.Text = ""
	}
	// With no store there is nowhere to save it.
	m.NoSave = m.NoSave || s.store == nil
	return &outgoing{
		service: s, m: m, chat: cmp.Or(m.Chat, home.NewID()), past: &Transcript{},
		copies: copies{store: s.store, readOnly: m.NoSave},
	}
}

// takePlace sets the turns that the message follows. A retry or an edit takes the
// place of the last one.
func (o *outgoing) takePlace(retry bool) error {
	turns, last := o.past.Turns, lastOf(o.past.Turns)
	switch {
	case retry && last.Status == Done && !o.m.EvenIfDone:
		return errNoRetry
	case retry:
		o.m.Text = last.Text
	case o.m.Replaces == 0:
	case o.m.Replaces != last.Number:
		return errNotLast
	}
	if retry || o.m.Replaces > 0 {
		o.retried, turns = last, turns[:len(turns)-1]
	}
	for i, t := range turns {
		turns[i] = cmp.Or(t.Previous, t)
	}
	o.past.Turns = turns
	return nil
}

// isRetry reports whether the message is the last one again, unchanged.
func (o *outgoing) isRetry() bool { return o.retried != nil && o.m.Replaces == 0 }

// tried returns the earlier turns, and the try that this one replaces.
func (o *outgoing) tried() []*Turn {
	if o.retried == nil {
		return o.past.Turns
	}
	return append(slices.Clip(o.past.Turns), o.retried)
}

// prepare chooses the model, and decides what it gets of the message. Unless it is
// for sending, it writes no file for an agent.
func (o *outgoing) prepare(ctx context.Context, sending bool) error {
	if err := o.address(ctx, sending); err != nil {
		return err
	}
	if o.isRetry() {
		return o.compose(ctx, o.composer().sourcesOf(ctx, o.maskedForOthers(o.retried)), nil)
	}
	stored, err := o.storedSources(ctx)
	if err != nil {
		return err
	}
	return o.compose(ctx, stored, o.m.Inputs)
}

// maskedForOthers turns masking back on in a turn that is retried with another
// provider: the person turned it off for the first one only.
func (o *outgoing) maskedForOthers(t *Turn) *Turn {
	if !t.sameProvider(o.turn) {
		for i, a := range t.Attachments {
			if a.NoRedact {
				t.Attachments[i].NoRedact = false
				o.remasked = append(o.remasked, a)
			}
		}
	}
	return t
}

// address chooses the engine and the model, and starts the turn that goes to them.
func (o *outgoing) address(ctx context.Context, sending bool) (err error) {
	s, m := o.service, o.m
	if m.Engine == "" {
		if err := s.checkHost(o.past.Engine, o.tried()); err != nil {
			return err
		}
	}
	o.to, err = s.choose(ctx, m.Choice, Choice{o.past.Engine, o.past.Model})
	if err != nil {
		return err
	}
	o.turn = &Turn{
		Number: len(o.past.Turns) + 1, Text: m.Text, Choice: Choice{o.to.info.Name, o.to.model.ID},
		host: o.to.engine.Host(), relay: o.to.model.Relay,
		shape: &shape{s.opt.Budget, m.Reading.Keep, m.Reading.Numbers, m.Reading.Encoding, cmp.Or(m.Reading.OCRLanguage, s.opt.OCRLanguage), m.Reading.Members},
	}
	o.inherit()
	o.schema, err = parseSchema(o.turn.Settings.Schema)
	if err != nil {
		return err
	}
	if o.to.unreachable == nil {
		if err := o.to.engine.Accepts(engines.Request{Model: o.to.model, Settings: o.turn.Settings}); err != nil {
			return err
		}
	}
	if o.to.info.Agent {
		home := s.store
		if m.NoSave && m.Chat == "" {
			home = nil
		}
		o.folder, err = newAgentFolder(home, o.chat, o.to.info.Name, sending)
		if err != nil {
			return err
		}
	}
	if m.Chat != "" {
		o.copies.present = map[string]bool{}
		err = s.store.EachAttachment(ctx, store.Listing{Chat: o.chat, Intact: true}, func(a store.Attachment) error {
			o.copies.present[a.ID] = true
			return nil
		})
	}
	return err
}

// inherit fills in what the message leaves to its chat, or to the try before it.
func (o *outgoing) inherit() {
	t, set := o.turn, o.m.Settings
	system := o.service.opt.System
	if tried := o.tried(); len(tried) > 0 {
		last := lastOf(tried)
		system = last.Settings.System
		if !last.sameProvider(t) {
			system = masked(system)
		}
	}
	if !o.m.NoSystem {
		set.System = cmp.Or(set.System, system)
	}
	t.noTools = o.m.NoTools
	if old := o.retried; old != nil {
		t.noTools = t.noTools || old.noTools
		t.retriedElsewhere = o.isRetry() && (old.retriedElsewhere || !old.sameProvider(t))
		if old.shape != nil {
			t.shape = new(*old.shape)
		}
		if set.Schema == nil {
			set.Schema = old.Settings.Schema
		}
		// These are in one provider's terms, and another might refuse them.
		if old.Engine == t.Engine {
			set.MaxOutput, set.Effort = cmp.Or(set.MaxOutput, old.Settings.MaxOutput), cmp.Or(set.Effort, old.Settings.Effort)
			if set.Options == nil {
				set.Options = old.Settings.Options
			}
		}
	}
	set.NoCache = o.m.NoSave && o.m.Chat == ""
	t.Settings = set
	if o.m.Budget != nil {
		t.shape.Budget = *o.m.Budget
	}
	if last := lastOf(replayed(o.past.Turns)); last.sameModel(t) {
		t.learnt = last.learnt
	}
}

// limits returns the model's, lowered to what the provider has been seen to take.
func (o *outgoing) limits() plan.Capabilities {
	return o.turn.learnt.lower(o.to.model.Capabilities)
}

// messageLimits returns the limits that leave room for the chat's words.
func (o *outgoing) messageLimits() plan.Capabilities {
	return share.InChat(o.limits(), wordsOf(replayed(o.past.Turns), o.turn.Settings.System))
}

// storedSources looks up the attachments that the message names by id.
func (o *outgoing) storedSources(ctx context.Context) (sources []*source, err error) {
	var ids []string
	for _, id := range o.m.Attachments {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
		if len(ids) > store.MaxAttachments {
			return nil, store.ErrTooMany
		}
	}
	for _, id := range ids {
		if o.service.store == nil {
			return nil, store.ErrNoStore
		}
		stored, err := o.service.store.Attachment(ctx, id)
		if err != nil {
			return nil, err
		}
		a := Attachment{ID: id, Name: stored.Name, Info: stored.Info, Pasted: stored.Pasted, NoRedact: slices.Contains(o.m.NoRedact, id)}
		var earlier *sent
		if t := o.service.lastSentIn(ctx, o.tried(), stored); t != nil {
			earlier = t.sentOf(id)
		}
		place, picked := o.m.Places[id]
		if !picked && earlier != nil {
			place = earlier.attachment.Place
		}
		a.Place = place
		sources = append(sources, o.copies.source(ctx, a, earlier))
	}
	return sources, nil
}

// checkWorthSending refuses a message that would only cost the person money.
func (o *outgoing) checkWorthSending() error {
	all := o.turn.Attachments
	if o.m.Text == "" && len(all) == 0 {
		return errEmpty
	}
	// In a chat under way, the name of a file of an unknown kind may be all that is meant.
	meant := func(a Attachment) bool {
		return !a.unread || o.m.Chat != "" && o.m.Text != "" && a.Type == "application/octet-stream"
	}
	if len(all) > 0 && !o.m.EvenIfUnread && !o.isRetry() && !slices.ContainsFunc(all, meant) {
		return &Error{Code: "unread", Message: "nothing was sent, since no attachment can be read: " + listNames(all)}
	}
	return nil
}

// request is what an engine gets, and what the person is told of it.
type request struct {
	engines.Request
	cost        share.Cost
	offersTools bool
	notices     []Notice
	close       func() // frees what its tools hold
}

// request fits the history to the model. Without content, only the new message has any.
func (o *outgoing) request(ctx context.Context, content bool) request {
	h := o.history()
	fit := h.fitIntact(ctx, content)
	req := request{cost: fit.Cost, offersTools: h.tools, close: func() {}}
	req.Request = engines.Request{Model: o.to.model, Settings: o.turn.Settings, Messages: h.messages(fit)}
	req.notices = append(h.notices(o.past.Turns, fit.Dropped), o.copies.outOfReach(ctx, h.given())...)
	if len(o.remasked) > 0 {
		req.notices = append(req.notices, Notice{Kind: aboutHandoff, Text: "This is another provider, so masking is back on for " + listNames(o.remasked) + "."})
	}
	if o.folder != nil {
		req.Dir = o.folder.dir
	}
	if content && h.tools {
		o.addTools(ctx, &req, h.given())
	}
	offerIntegrations(&req, o.service.opt.Integrations, o.to.info, h.turns)
	return req
}
