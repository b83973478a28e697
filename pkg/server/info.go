package server

import (
	"cmp"
	"context"
	_ "embed"
	"net/http"
	"time"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/pkg/store"
)

// protocol is the version of the API.
const protocol = 7

// tileRatio is the height over the width past which a picture is cut into tiles.
const tileRatio = 3

//go:embed openapi.yaml
var openAPI []byte

func describe(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Content-Type", "application/yaml")
	_, _ = w.Write(openAPI)
	return nil
}

func (s *Server) info(w http.ResponseWriter, _ *http.Request) error {
	return writeJSON(w, object{
		"protocol": protocol,
		"version":  s.Version,
		"limits": object{
			"attachments":     store.MaxAttachments,
			"attachmentBytes": store.MaxSize,
			"unsentBytes":     int64(home.MaxUnsent),
			"requestBytes":    messageJSON,
			"titleChars":      home.MaxTitle,
			"uploadSeconds":   home.UploadLife / time.Second,
			"draftSeconds":    home.DraftLife / time.Second,
			"linkSeconds":     s.times.link / time.Second,
		},
		"pasteFold": object{"chars": 1000, "lines": 20},
		"pictures":  object{"bytes": 5 << 20, "side": 8000, "scaleTo": 4096, "tileRatio": tileRatio},
		"budget":    s.Chat.Budget,
	})
}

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
