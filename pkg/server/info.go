package server

import (
	_ "embed"
	"net/http"
	"time"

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
