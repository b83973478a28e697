package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"conch.example/conch.git/internal/oneline"
	"conch.example/conch.git/internal/scan"
	"conch.example/conch.git/pkg/store"
)

// save records the start of the turn, and claims the attachments: all or nothing.
func (o *outgoing) save(ctx context.Context, notices []Notice) (receipt store.Receipt, err error) {
	t, st := o.turn, o.service.store
	added := slices.DeleteFunc(slices.Clone(t.sent), func(s *sent) bool { return s.attachment.ID != "" })
	err = o.copies.saveAll(ctx, t.sent)
	if err == nil {
		m := store.Message{
			Chat: o.chat, New: o.m.Chat == "", Title: t.title(), Engine: t.Engine, Model: t.Model,
			Events: entries(o.opening(notices, false)), ClearDraft: o.m.ClearDraft, DraftRevision: o.m.DraftRevision,
			Key: o.m.Key, Request: o.m.identity(),
		}
		for i, a := range t.Attachments {
			m.Attachments = append(m.Attachments, store.Claim{ID: a.ID, Text: t.sent[i].searchable()})
		}
		receipt, err = st.Send(ctx, m)
	}
	if err != nil || receipt.Repeat {
		for _, s := range added {
			_ = st.Remove(context.WithoutCancel(ctx), s.attachment.ID) // What stays is swept.
			s.attachment.ID, s.attachment.AsSent = "", false
		}
	}
	return receipt, err
}

// saveAll stores the attachments that are not stored yet, and what is sent of each.
func (c copies) saveAll(ctx context.Context, all []*sent) error {
	var g errgroup.Group
	g.SetLimit(8) // They share their waits for the disk.
	for _, s := range all {
		if s.fresh {
			g.Go(func() error { return c.save(ctx, s) })
		}
	}
	return g.Wait()
}

func (c copies) save(ctx context.Context, s *sent) error {
	a := s.attachment
	if a.ID == "" {
		stored, err := c.addOriginal(ctx, s)
		a.AsSent = errors.Is(err, errNotAsSent) || errors.Is(err, store.ErrTooLarge) || errors.Is(err, store.ErrEmpty)
		if a.AsSent {
			text := scan.WholeCharacters(s.Text.data[:min(len(s.Text.data), store.MaxSize)])
			stored, err = c.store.Add(ctx, bytes.NewReader(text), store.Upload{Name: path.Base(a.Name) + asSentSuffix})
			s.Text.Original = len(text) == len(s.Text.data)
		}
		if err != nil {
			return err
		}
		a.ID, a.Info = stored.ID, stored.Info
	}
	// A recording is never its original, as it has lost its metadata.
	for _, whole := range s.PDFs {
		whole.Original = !a.AsSent && whole.Size == a.Size
	}
	blobs := s.blobs()
	if a.AsSent && s.Of == nil {
		files := make([]origin, len(s.inputs))
		for i, in := range s.inputs {
			files[i] = in.origin()
		}
		list, _ := json.Marshal(files) // It holds only strings and numbers.
		s.OnDisk = newBlob(list)
		blobs = append(blobs, s.OnDisk)
	}
	for _, b := range blobs {
		if err := c.keep(ctx, a.ID, b); err != nil {
			return err
		}
	}
	return nil
}

// addOriginal stores the very bytes that an attachment was made of.
func (c copies) addOriginal(ctx context.Context, s *sent) (stored store.Attachment, err error) {
	if s.Several || s.attachment.Size > store.MaxSize {
		return stored, store.ErrTooLarge
	}
	in := s.inputs[0]
	r, err := in.reopen()
	if err != nil {
		return stored, err
	}
	defer r.Close()
	stored, err = c.store.Add(ctx, r, store.Upload{Name: s.attachment.Name})
	if f, ok := r.(*os.File); ok && err == nil && !in.file.matches(f.Stat()) {
		_ = c.store.Remove(ctx, stored.ID) // What stays is swept.
		return stored, errNotAsSent
	}
	return stored, err
}

// opening returns the first events of a turn, or of another try at it. With
// smaller, they are those of a smaller request in the same try.
// It leaves out the notices that held for the turn before as well.
func (o *outgoing) opening(notices []Notice, smaller bool) []record {
	t, before := o.turn, lastOf(o.past.Turns)
	start := record{Event: Event{Type: TurnStarted, Choice: t.Choice}, Host: t.host, Relay: t.relay, Settings: t.Settings, NoTools: t.noTools}
	start.Sent, start.Passages = t.sent[:len(t.Attachments)], t.sent[len(t.Attachments):]
	if len(t.sent) > 0 {
		start.Shape = t.shape
	}
	var news []record
	for _, n := range notices {
		if n.Kind == aboutHistory {
			start.Told = append(start.Told, n.Text)
		}
		if n.Kind != aboutHistory || before.Status != Done || !slices.Contains(before.told, n.Text) {
			news = append(news, record{Event: n.event()})
		}
	}
	records := []record{{Event: Event{Type: UserMessage, Text: t.Text, Attachments: t.Attachments}}, start}
	switch {
	case smaller:
		start.Attachments = t.Attachments
		records = []record{start}
	case o.retried != nil:
		start.Attachments, start.Keeps = t.Attachments, o.retried.worthKeeping()
		if o.m.Replaces > 0 {
			start.Edited, start.Text = true, t.Text
		}
		o.hideReplaced(&start, o.keptTry())
		records = []record{start}
	}
	records = append(records, news...)
	for i := range records {
		records[i].Turn = t.Number
	}
	return records
}

// keptTry returns the earlier try that stays until this one is done, if any.
func (o *outgoing) keptTry() *Turn {
	if o.retried.worthKeeping() {
		return o.retried
	}
	return o.retried.Previous
}

// hideReplaced has a record take the earlier tries at the message out of search,
// but for one that is kept, and for what the chat still shows of the others.
func (o *outgoing) hideReplaced(r *record, kept *Turn) {
	shown := append(slices.Clone(o.past.Turns), o.turn)
	var shownEvents []int64
	if o.isRetry() {
		shownEvents = append(shownEvents, o.retried.textSeq)
	}
	if kept != nil {
		shown = append(shown, kept)
		shownEvents = append(shownEvents, kept.textSeq, kept.replySeq)
	}
	for _, old := range []*Turn{o.retried, o.retried.Previous} {
		if old == nil {
			continue
		}
		for _, seq := range []int64{old.textSeq, old.replySeq} {
			if !slices.Contains(shownEvents, seq) {
				r.hiddenEvents = append(r.hiddenEvents, seq)
			}
		}
		for _, a := range old.Attachments {
			if !slices.ContainsFunc(shown, func(t *Turn) bool { return t.sentOf(a.ID) != nil }) {
				r.hiddenAttachments = append(r.hiddenAttachments, a.ID)
			}
		}
	}
}

// title names a chat after its first words, or else its attachments.
func (t *Turn) title() string {
	const longest = 60
	title := masked(t.Text)
	if title == "" && len(t.Attachments) > 0 {
		title = t.Attachments[0].Name
		if more := len(t.Attachments) - 1; more > 0 {
			title += fmt.Sprintf(" and %d more", more)
		}
	}
	title, _, _ = strings.Cut(strings.TrimSpace(title), "\n")
	return oneline.Short(title, longest)
}
