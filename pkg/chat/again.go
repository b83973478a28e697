package chat

import (
	"context"
	"slices"
	"strings"

	"conch.example/conch.git/pkg/prompt"
)

// asSentSuffix ends the name of a stored file that is only the text that was sent.
const asSentSuffix = " (as sent).txt"

// savedAsSent returns how an attachment was first sent, in this chat or another,
// if only the text that was sent is stored of it.
func (w *work) savedAsSent(ctx context.Context, id string) (repetition, bool) {
	if r, ok := firstAsSent(w.tried(), id); ok {
		return r, true
	}
	// Where the other chat can't be read, the attachment still goes, as a file.
	if a, err := w.store.Attachment(ctx, id); err != nil || !strings.HasSuffix(a.Name, asSentSuffix) {
		return repetition{}, false
	}
	chats, _ := w.store.Holders(ctx, id)
	for _, chat := range chats {
		if other, err := w.read(ctx, chat, 0, 0); err == nil {
			if r, ok := firstAsSent(other.Turns, id); ok {
				return r, true
			}
		}
	}
	return repetition{}, false
}

func firstAsSent(turns []*Turn, id string) (repetition, bool) {
	for _, t := range turns {
		if i := slices.IndexFunc(t.Attachments, func(a Attachment) bool { return a.AsSent && a.ID == id }); i >= 0 {
			return repetition{Attachment: t.Attachments[i], sent: t.sent[i]}, true
		}
	}
	return repetition{}, false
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
	w.asSent = map[string]repetition{}
	for i, a := range all {
		r, ok := w.savedAsSent(ctx, a.ID)
		was, s := r.Attachment, r.sent
		// Keys that went out once are masked unless the person says so again.
		if w.asSent[a.ID] = r; !ok || was.NoRedact && !a.NoRedact || !fits(was, s, opt) || !w.loadAll(ctx, a.ID, s) {
			rest = append(rest, a)
			continue
		}
		again, w.present[a.ID] = append(again, repetition{was, s, i}), true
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
		Service: w.Service, target: w.target, dir: w.dir, present: w.present,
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
