package server

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"conch.example/conch.git/internal/drafts"
)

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
