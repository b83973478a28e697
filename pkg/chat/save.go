package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"conch.example/conch.git/pkg/fence"
	"conch.example/conch.git/pkg/internal/oneline"
	"conch.example/conch.git/pkg/sniff"
	"conch.example/conch.git/pkg/store"
)

// saveAtOnce is how many attachments wait for the disk together.
const saveAtOnce = 8

// saveAttachments stores the inputs that are not stored yet, and what is sent of
// each attachment. It returns those that it added, also with an error.
func (w *work) saveAttachments(ctx context.Context) (added []*Attachment, err error) {
	var g errgroup.Group
	g.SetLimit(saveAtOnce)
	for i, s := range w.turn.sent {
		a := &w.turn.Attachments[i]
		if a.ID == "" {
			added = append(added, a)
		}
		if s.fresh {
			g.Go(func() error { return w.saveAttachment(ctx, a, s) })
		}
	}
	err = g.Wait()
	return slices.DeleteFunc(added, func(a *Attachment) bool { return a.ID == "" }), err
}

func (w *work) saveAttachment(ctx context.Context, a *Attachment, s *sent) error {
	if a.ID == "" {
		stored, err := w.upload(ctx, a, s)
		if a.AsSent = errors.Is(err, store.ErrTooLarge) || errors.Is(err, store.ErrEmpty); a.AsSent {
			text := sniff.WholeCharacters(s.Text.data[:min(len(s.Text.data), store.MaxSize)])
			stored, err = w.store.Add(ctx, bytes.NewReader(text), store.Upload{Name: path.Base(a.Name) + asSentSuffix})
			s.Text.Original = len(text) == len(s.Text.data)
		}
		if err != nil {
			return err
		}
		a.ID, a.Info = stored.ID, stored.Info
	}
	for _, pdf := range s.PDFs {
		pdf.Original = !a.AsSent
	}
	for _, b := range s.blobs() {
		if err := w.keep(ctx, a.ID, b); err != nil {
			return err
		}
	}
	return nil
}

func (w *work) upload(ctx context.Context, a *Attachment, s *sent) (stored store.Attachment, err error) {
	var r io.ReadCloser
	switch {
	case s.input == nil, a.Size > store.MaxSize:
		return stored, store.ErrTooLarge
	case len(s.PDFs) > 0:
		// Later turns send the original, so it must be these bytes, whatever has
		// become of the file since.
		r = heldBytes{bytes.NewReader(s.PDFs[0].data)}
	default:
		if r, err = s.input.Open(); errors.Is(err, fs.ErrNotExist) {
			err = store.ErrEmpty
		}
		if err != nil {
			return stored, err
		}
	}
	defer r.Close()
	return w.store.Add(ctx, r, store.Upload{Name: a.Name})
}

// save records the start of the turn, and claims the attachments: all or nothing.
func (w *work) save(ctx context.Context, req request) (receipt store.Receipt, start []record, err error) {
	if w.m.NoSave {
		return store.Receipt{Chat: w.m.Chat}, w.opening(req), nil
	}
	added, err := w.saveAttachments(ctx)
	if err == nil {
		start = w.opening(req)
		m := store.Message{
			Chat: w.chat, New: w.m.Chat == "", Title: w.title(), Engine: w.turn.Engine, Model: w.turn.Model,
			Events: entries(start), ClearDraft: w.m.ClearDraft, Key: w.m.Key, Request: w.m.identity(),
		}
		for i, s := range w.turn.sent {
			m.Attachments = append(m.Attachments, store.Claim{ID: w.turn.Attachments[i].ID, Text: s.searchable(w.turn.Attachments[i])})
		}
		receipt, err = w.store.Send(ctx, m)
	}
	if err != nil || receipt.Repeat {
		for _, a := range added {
			_ = w.store.Remove(context.WithoutCancel(ctx), a.ID) // What stays is swept.
			a.ID, a.AsSent = "", false
		}
	}
	return receipt, start, err
}

// opening returns the first events of the turn.
func (w *work) opening(req request) []record {
	t := w.turn
	message := record{Event: Event{Type: UserMessage, Text: t.Text, Attachments: t.Attachments}}
	start := record{Event: Event{Type: TurnStarted, Choice: t.Choice}, Host: t.host, Relay: t.relay, Sent: t.sent}
	if len(t.sent) > 0 {
		start.Shape = t.shape
	}
	var notices []record
	for _, n := range req.notices {
		if n.Kind == AboutHistory {
			start.Told = append(start.Told, n.Text)
		}
		if w.isNews(n) {
			notices = append(notices, record{Event: n.event()})
		}
	}
	records := append([]record{message, start}, notices...)
	if w.retried != nil {
		records = records[1:]
		records[0].Attachments = t.Attachments
	}
	for i := range records {
		records[i].Chat, records[i].Turn = w.chat, t.Number
	}
	return records
}

// identity tells a message from another that comes with the same key.
func (m Message) identity() string {
	if m.Key == "" {
		return ""
	}
	// No list and an empty one are the same message.
	m.Attachments, m.NoRedact = append([]string{}, m.Attachments...), append([]string{}, m.NoRedact...)
	data, _ := json.Marshal(m) // It holds only strings.
	return string(data)
}

// title names a chat after its first words, or else its attachments.
func (w *work) title() string {
	const longest = 60
	title := masked(w.turn.Text)
	if all := w.turn.Attachments; title == "" && len(all) > 0 {
		if title = all[0].Name; len(all) > 1 {
			title += fmt.Sprintf(" and %d more", len(all)-1)
		}
	}
	title, _, _ = strings.Cut(strings.TrimSpace(title), "\n")
	return oneline.Short(title, longest)
}

// searchable returns the text that was sent, with its keys masked even if the
// model got them.
func (s *sent) searchable(a Attachment) string {
	text := fence.Unescape(bytes.Join(s.bodies, []byte("\n")))
	if a.NoRedact {
		return masked(string(text))
	}
	return string(text)
}

// index gives search the text that the model did not get inline. It runs beside
// the reply, and a failure costs only those hits.
func (w *work) index(ctx context.Context) {
	var claims []store.Claim
	for i, s := range w.turn.sent {
		if a := w.turn.Attachments[i]; s.partial && a.ID != "" && !a.AsSent {
			a.NoRedact = false
			if text, err := readText(ctx, w.input(ctx, a, a.Lines > 0), w.turn.shape.Encoding, true); err == nil {
				claims = append(claims, store.Claim{ID: a.ID, Text: text.Text})
			}
		}
	}
	if len(claims) > 0 {
		_, _ = w.store.Send(ctx, store.Message{Chat: w.chat, Attachments: claims})
	}
}
