package server

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"
	"time"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/server/internal/render"
)

func (s *Server) thumbnail(w http.ResponseWriter, r *http.Request) error {
	data, mimeType, err := s.chats.Thumbnail(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", mimeType)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	return nil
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
	notes, body := text.Notes, previewed(text)

	var window render.Window
	switch {
	case body == "":
		window.Type = "none"
		notes = []string{cmp.Or(strings.Join(notes, " "), "Conch can't show this kind of file.")}
	case text.Extracted:
		window = render.Text(body, "", at)
	case (a.Type == "text/csv" || a.Type == "text/tab-separated-values") && query.Get("as") != "text":
		window = render.Table(body, at)
	default:
		window = render.Text(body, a.Name, at)
	}
	if text.Truncated && window.Next == (render.Cursor{}) {
		notes = append(notes, "The preview holds only part of this file. Download it for the rest.")
	}
	window.Extracted, window.Note = text.Extracted, strings.TrimSpace(strings.Join(append(notes, window.Note), " "))
	return writeJSON(w, window)
}

// previewed leaves out the end of a text that lacks its middle, because the
// numbers of its lines, and where its rows start, are not known.
func previewed(t chat.Text) string {
	if !t.Truncated || t.Extracted {
		return t.Text
	}
	head, _, _ := strings.Cut(t.Text, "\n[…]\n")
	if end := strings.LastIndexByte(head, '\n'); end >= 0 {
		return head[:end+1]
	}
	return head
}
