package chat

import (
	"context"
	"slices"

	"conch.example/conch.git/pkg/prompt"
)

// savedAsSent returns how the chat first sent an attachment of which only the
// text that was sent is stored, or a nil *sent for any other.
func (w *work) savedAsSent(id string) (Attachment, *sent) {
	turns := w.past.Turns
	if w.retried != nil {
		turns = append(slices.Clip(turns), w.retried)
	}
	for _, t := range turns {
		if i := slices.IndexFunc(t.Attachments, func(a Attachment) bool { return a.AsSent && a.ID == id }); i >= 0 {
			return t.Attachments[i], t.sent[i]
		}
	}
	return Attachment{}, nil
}

// repetition is an attachment that goes again as it went before.
type repetition struct {
	Attachment
	sent  *sent
	place int // in the message
}

// setAside takes out the attachments that were saved as sent and still fit, and
// leaves opt the room that remains. Read as files, they would be fenced a second
// time, cut as if they were one, and lose their pictures.
func (w *work) setAside(ctx context.Context, all []Attachment, opt *prompt.Options) (rest []Attachment, again []repetition) {
	for i, a := range all {
		was, s := w.savedAsSent(a.ID)
		if s == nil || !fits(was, s, opt) || !w.loadAll(ctx, a.ID, s) {
			rest = append(rest, a)
			continue
		}
		again = append(again, repetition{was, s, i})
		if opt.Budget.Total > 0 {
			opt.Budget.Total = max(1, opt.Budget.Total-was.Chars)
		}
		if m := s.measure(); opt.Model.ContextTokens > 0 {
			opt.Model.ContextTokens = max(1, opt.Model.ContextTokens-int(m.Cost(m.FateFor(opt.Model)).Tokens))
		}
	}
	return rest, again
}

func fits(a Attachment, s *sent, opt *prompt.Options) bool {
	budget, m := opt.Budget, s.measure()
	if s.Several {
		budget.Each = 0
	}
	most := budget.Longest(opt.Model)
	return (most == 0 || a.Chars <= most) && m.Cost(m.FateFor(opt.Model)).Fits(opt.Model.Room())
}

// remake prepares an earlier message again, and takes from that the copies which
// are lost, as after a backup that left them out. Only the very bytes will do.
func (w *work) remake(ctx context.Context, t *Turn) {
	twin := &work{
		Service: w.Service, target: w.target, dir: w.dir,
		m:    Message{Text: t.Text, NoSave: true, Reading: prompt.Options{Exists: w.m.Reading.Exists}},
		past: &Transcript{Turns: w.past.Turns[:t.Number-1]}, turn: &Turn{Number: t.Number},
	}
	there := slices.DeleteFunc(slices.Clone(t.Attachments), func(a Attachment) bool { return !w.present[a.ID] })
	if twin.settle(ctx, there, *t.shape) != nil {
		return
	}
	made := map[string][]byte{}
	for _, s := range twin.turn.sent {
		for _, b := range s.blobs() {
			made[sum(b.data)] = b.data
		}
	}
	for i, s := range t.sent {
		for _, b := range s.blobs() {
			if id := t.Attachments[i].ID; made[b.Sum] != nil && w.load(ctx, id, b) != nil {
				b.data = made[b.Sum]
				cache{ctx, w.Service, id, w.m.NoSave}.Put(b.key(), b.data)
			}
		}
	}
}
