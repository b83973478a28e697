package server

import (
	"net/http"
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/server/internal/render"
)

const maxTitle = 200 // characters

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
	Nodes []render.Node `json:"nodes"`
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
	all, err := s.chats.Transcript(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	turns, out := all.Turns, object{"conversation": all.Chat}
	if before > 0 {
		turns = turns[:min(before-1, int64(len(turns)))]
	}
	if len(turns) > limit {
		turns = turns[len(turns)-limit:]
		out["earlier"] = turns[0].Number
	}

	rendered := make([]renderedTurn, len(turns))
	var work errgroup.Group
	work.SetLimit(runtime.GOMAXPROCS(0))
	for i, t := range turns {
		work.Go(func() error {
			if r.Context().Err() == nil {
				rendered[i] = renderedTurn{t, list(render.Markdown(t.Reply))}
			}
			return r.Context().Err()
		})
	}
	if err := work.Wait(); err != nil {
		return err
	}
	out["turns"] = rendered
	return writeJSON(w, out)
}

func (s *Server) rename(w http.ResponseWriter, r *http.Request) error {
	var in struct {
		Title string `json:"title"`
	}
	if err := readJSON(r, &in, smallJSON); err != nil {
		return err
	}
	title := strings.Join(strings.Fields(in.Title), " ")
	if title == "" || utf8.RuneCountInString(title) > maxTitle {
		return badRequest("a title has from 1 to %d characters", maxTitle)
	}
	return done(w, s.Store.Rename(r.Context(), r.PathValue("id"), title))
}

func (s *Server) deleteConversation(w http.ResponseWriter, r *http.Request) error {
	return done(w, s.chats.Delete(r.Context(), r.PathValue("id")))
}

func (s *Server) search(w http.ResponseWriter, r *http.Request) error {
	limit, err := pageSize(r)
	if err != nil {
		return err
	}
	hits, err := s.Store.Search(r.Context(), r.URL.Query().Get("q"), limit)
	if err != nil {
		return err
	}
	return writeJSON(w, object{"hits": list(hits)})
}
