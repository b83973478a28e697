package server

import (
	"cmp"
	"context"
	"net/http"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
)

func (s *Server) engines(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), s.times.survey)
	defer cancel()
	all := engines.Check(ctx, s.Chat.Engines, true)
	for i := range all {
		all[i].Problem = withAdvice(all[i].Problem)
	}
	return writeJSON(w, object{"engines": all, "default": s.offer(r.Context(), all)})
}

// offer returns the choice for a new chat: the default that is set, or else the last
// chat's, or else the first engine that is ready. An engine that is off does not give
// way to another, which may be on another machine.
func (s *Server) offer(ctx context.Context, all []engines.Status) chat.Choice {
	offer := s.Chat.Default
	if offer.Engine == "" {
		offer = cmp.Or(s.lastChoice(ctx), offer)
	}
	for _, e := range all {
		if e.Ready {
			offer.Engine = cmp.Or(offer.Engine, e.Name)
		}
		for _, m := range e.Models {
			if e.Name == offer.Engine && m.Default {
				offer.Model = cmp.Or(offer.Model, m.ID)
			}
		}
	}
	return offer
}

// lastChoice returns where the last chat went, if that was a real engine.
func (s *Server) lastChoice(ctx context.Context) chat.Choice {
	chats, err := s.Store.Chats(ctx, "", 1)
	if err != nil || len(chats) == 0 || chats[0].Engine == "mock" {
		return chat.Choice{}
	}
	return chat.Choice{Engine: chats[0].Engine, Model: chats[0].Model}
}
