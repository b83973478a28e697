package server

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"conch.example/conch.git/internal/drafts"
	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/redact"
	"conch.example/conch.git/pkg/store"
)

// senders are the goroutines that send drafts, at most one for each chat. The store
// sees to it that a revision goes once; these only do the waiting.
type senders struct {
	mu     sync.Mutex
	byChat map[string]sender
	closed bool
	work   sync.WaitGroup
}

type sender struct {
	revision int64
	cancel   func()
}

// resumeSends takes up the sends that were waiting when the gateway last ran.
func (s *Server) resumeSends(ctx context.Context) {
	chats, err := drafts.Waiting(ctx, s.home)
	if err != nil && ctx.Err() == nil {
		s.Log.Error("waiting messages not resumed", "cause", cause(err))
	}
	for _, id := range chats {
		s.followDraft(ctx, id)
	}
}

// close lets no more sends start, and waits for those under way.
func (all *senders) close() {
	all.mu.Lock()
	all.closed = true
	all.mu.Unlock()
	all.work.Wait()
}

// followDraft ends the sender of a send that was called off, and starts one for a
// send whose uploads are done. If it starts one, the channel closes when that ends.
func (s *Server) followDraft(ctx context.Context, id string) <-chan struct{} {
	all := &s.senders
	all.mu.Lock()
	defer all.mu.Unlock()
	d, err := drafts.Read(ctx, s.home, id)
	cards, waiting := d.Outgoing()
	current, running := all.byChat[id]
	if err != nil || all.closed || running && waiting && current.revision == d.Send.Revision {
		return nil
	}
	if running {
		current.cancel()
		delete(all.byChat, id)
	}
	if !waiting || slices.ContainsFunc(cards, func(c drafts.Card) bool { return c.ID == "" }) {
		return nil
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	all.byChat[id] = sender{d.Send.Revision, cancel}
	all.work.Go(func() {
		defer cancel()
		s.sendDraft(ctx, id, d, cards)
		all.mu.Lock()
		defer all.mu.Unlock()
		if all.byChat[id].revision == d.Send.Revision {
			delete(all.byChat, id)
		}
	})
	return ctx.Done()
}

// sendDraft sends a draft's waiting message, or says in the draft why it can't.
func (s *Server) sendDraft(ctx context.Context, id string, d drafts.Draft, cards []drafts.Card) {
	send := d.Send
	m := chat.Message{
		Chat: id, Text: send.Text, Choice: chat.Choice{Engine: send.Engine, Model: send.Model},
		Places: map[string]string{}, Replaces: d.Replaces, DraftRevision: send.Revision, EvenIfUnread: true,
	}
	for _, c := range cards {
		m.Attachments = append(m.Attachments, c.ID)
		if c.NoRedact {
			m.NoRedact = append(m.NoRedact, c.ID)
		}
		if c.Place != nil {
			m.Places[c.ID] = *c.Place
		}
	}
	var unwarned []string
	m.Approve = func(all []chat.Attachment) error {
		for _, a := range all {
			if slices.ContainsFunc(a.Warnings, func(w prompt.Warning) bool { return w.Kind.Loss() }) && !slices.Contains(send.Warned, a.ID) {
				unwarned = append(unwarned, a.ID)
			}
		}
		if len(unwarned) > 0 {
			return &refusal{Code: "warned", Message: "the model won’t get all that is attached"}
		}
		return nil
	}
	err := checkForKeys(send)
	if err == nil {
		_, err = s.chats.Send(ctx, m)
	}
	if err == nil || ctx.Err() != nil {
		return
	}
	why := refusalOf(err)
	if why.Code == "closed" {
		return // It goes at the next start.
	}
	err = drafts.HoldBack(ctx, s.home, id, send.Revision, drafts.Hold{Code: why.Code, Message: why.Message, Hint: why.Hint}, unwarned)
	if err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrNotFound) {
		s.Log.Error("message not held back", "cause", cause(err))
	}
}

// checkForKeys stops words that hold a key: unlike attachments, they are never masked.
func checkForKeys(send *drafts.Send) error {
	found := map[string]bool{}
	_, marks := redact.String(send.Text)
	for _, m := range marks {
		if m.Key != "" {
			found[m.Key] = true
		}
	}
	if len(found) == 0 || send.WithKeys {
		return nil
	}
	kinds := strings.Join(slices.Sorted(maps.Keys(found)), ", ")
	return &refusal{Code: "key", Message: "the message seems to hold a secret (" + kinds + "), and what you type is not masked"}
}

func draftChat(r *http.Request) string {
	if id := r.PathValue("id"); id != "new" {
		return id
	}
	return ""
}

func (s *Server) draft(w http.ResponseWriter, r *http.Request) error {
	d, err := drafts.Read(r.Context(), s.home, draftChat(r))
	if err != nil {
		return err
	}
	if r.URL.Query().Get("unless") == strconv.FormatInt(d.Revision, 10) {
		return done(w, nil)
	}
	return writeJSON(w, d)
}

func (s *Server) saveDraft(w http.ResponseWriter, r *http.Request) error {
	var d drafts.Draft
	if err := readJSON(r, &d, messageJSON); err != nil {
		return err
	}
	if err := drafts.Save(r.Context(), s.home, draftChat(r), d); err != nil {
		return err
	}
	s.followDraft(context.WithoutCancel(r.Context()), draftChat(r))
	return done(w, nil)
}

func (s *Server) editDraft(w http.ResponseWriter, r *http.Request) error {
	var e drafts.Edit
	// An edit holds the text as it was and as it is.
	if err := readJSON(r, &e, 2*messageJSON); err != nil {
		return err
	}
	// Once an edit has arrived, it does not depend on a client that waits for the answer.
	ctx, chat := context.WithoutCancel(r.Context()), draftChat(r)
	dropped, err := drafts.Apply(ctx, s.home, chat, e)
	if err != nil {
		return err
	}
	for _, id := range dropped {
		_ = s.Store.Remove(ctx, id) // One that was sent stays, and any other is swept.
	}
	// Most sends are over at once, and their answer can say so.
	if started := s.followDraft(ctx, chat); started != nil {
		select {
		case <-started:
		case <-time.After(s.times.send):
		}
	}
	d, err := drafts.Read(ctx, s.home, chat)
	if err != nil {
		return err
	}
	return writeJSON(w, d)
}
