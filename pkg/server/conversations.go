package server

import (
	"net/http"
	"runtime"

	"golang.org/x/sync/errgroup"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/server/internal/render"
)

func (s *Server) conversations(w http.ResponseWriter, r *http.Request) error {
	limit, err := pageSize(r)
	if err != nil {
		return err
	}
	chats, err := s.Store.Chats(r.Context(), r.URL.Query().Get("cursor"), limit+1)
	if err != nil {
		return err
	}
	if len(chats) > limit {
		return writeJSON(w, object{"conversations": chats[:limit], "next": chats[limit-1].Cursor()})
	}
	return writeJSON(w, object{"conversations": list(chats)})
}

type renderedTurn struct {
	*chat.Turn
	Nodes    []render.Node `json:"nodes"`
	Previous *renderedTurn `json:"previous,omitempty"`
}

func renderTurn(t *chat.Turn, draw func(string) []render.Node) *renderedTurn {
	if t == nil {
		return nil
	}
	t.Error = withAdvice(t.Error)
	return &renderedTurn{t, list(draw(t.Reply)), renderTurn(t.Previous, draw)}
}

func (s *Server) conversation(w http.ResponseWriter, r *http.Request) error {
	limit, err := pageSize(r)
	if err != nil {
		return err
	}
	before, err := number("before", r.URL.Query().Get("before"))
	if err != nil {
		return err
	}
	page, err := s.chats.Turns(r.Context(), r.PathValue("id"), int(before), limit)
	if err != nil {
		return err
	}
	// Highlighting is slow, so it gets every core.
	turns, draw := make([]*renderedTurn, len(page.Turns)), s.replyRenderer(r.Context(), page.ID)
	var work errgroup.Group
	work.SetLimit(runtime.GOMAXPROCS(0))
	for i, t := range page.Turns {
		work.Go(func() error {
			if r.Context().Err() == nil {
				turns[i] = renderTurn(t, draw)
			}
			return r.Context().Err()
		})
	}
	if err := work.Wait(); err != nil {
		return err
	}
	out := object{"conversation": page.Chat, "turns": turns}
	if len(turns) > 0 && turns[0].Number > 1 {
		out["earlier"] = turns[0].Number
	}
	return writeJSON(w, out)
}

func (s *Server) rename(w http.ResponseWriter, r *http.Request) error {
	var in struct {
		Title string `json:"title"`
	}
	if err := readJSON(r, &in, smallJSON); err != nil {
		return err
	}
	return done(w, s.Store.Rename(r.Context(), r.PathValue("id"), in.Title))
}

func (s *Server) deleteConversation(w http.ResponseWriter, r *http.Request) error {
	return done(w, s.chats.Delete(r.Context(), r.PathValue("id")))
}

func (s *Server) search(w http.ResponseWriter, r *http.Request) error {
	limit, err := pageSize(r)
	if err != nil {
		return err
	}
	perChat, err := number("perChat", r.URL.Query().Get("perChat"))
	if err != nil {
		return err
	}
	hits, err := s.Store.Search(r.Context(), r.URL.Query().Get("q"), limit, int(perChat))
	if err != nil {
		return err
	}
	return writeJSON(w, object{"hits": list(hits)})
}
