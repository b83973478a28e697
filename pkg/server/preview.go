package server

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/server/internal/render"
	"conch.example/conch.git/pkg/store"
)

func (s *Server) thumbnail(w http.ResponseWriter, r *http.Request) error {
	data, mimeType, err := s.chats.Thumbnail(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", mimeType)
	return writeContent(w, r, bytes.NewReader(data))
}

func (s *Server) preview(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	var at render.Cursor
	if text := query.Get("cursor"); text != "" {
		if err := at.UnmarshalText([]byte(text)); err != nil {
			return badRequest("bad cursor: %v", err)
		}
	}
	a, err := s.Store.Attachment(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	text, err := s.chats.Text(r.Context(), a.ID, isTrue(query.Get("noRedact")))
	if err != nil {
		return err
	}
	window := windowOn(a, text, at, query.Get("as") == "text")
	window.Extracted, window.Note = text.Extracted, noteOn(window, text, at)
	return writeJSON(w, window)
}

func windowOn(a store.Attachment, t chat.Text, at render.Cursor, asText bool) render.Window {
	switch {
	case t.Text == "":
		return render.Window{Type: "none"}
	case t.Extracted:
		return render.Text(t.Text, "", at)
	case asText || a.Type != "text/csv" && a.Type != "text/tab-separated-values":
		return render.Text(t.Text, a.Name, at)
	}
	// Half a row would pass for a whole one.
	if end := strings.LastIndexAny(t.Text, "\r\n"); t.Truncated && end >= 0 {
		t.Text = t.Text[:end+1]
	}
	return render.Table(t.Text, at)
}

// noteOn tells of a cut from the first window on, since few scroll to the last.
func noteOn(w render.Window, t chat.Text, at render.Cursor) string {
	notes, none := strings.Join(t.Notes, " "), render.Cursor{}
	switch {
	case t.Text == "":
		return cmp.Or(notes, "Conch can't show this kind of file.")
	case t.Truncated && at != none && w.Next == none:
		notes += " The preview ends here. Download the file for the rest."
	case t.Truncated:
		notes += " This file is long, so the preview holds only part of it. Download it for the rest."
	}
	return strings.TrimSpace(notes + " " + w.Note)
}
