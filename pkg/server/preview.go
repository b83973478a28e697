package server

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"net/http"
	"strings"
	"sync"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/server/internal/preview"
	"conch.example/conch.git/pkg/server/internal/render"
	"conch.example/conch.git/pkg/sniff"
	"conch.example/conch.git/pkg/store"
)

const (
	// thumbnailSide suits a card on a screen with two pixels to the point.
	thumbnailSide = 480
	// readableSide keeps the small print of a scanned page legible.
	readableSide = 4096
)

func (s *Server) thumbnail(w http.ResponseWriter, r *http.Request) error {
	side := thumbnailSide
	if isTrue(r.URL.Query().Get("large")) {
		side = readableSide
	}
	data, err := preview.Thumbnail(r.Context(), s.Store, r.PathValue("id"), side)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", http.DetectContentType(data))
	return writeContent(w, r, bytes.NewReader(data))
}

func (s *Server) preview(w http.ResponseWriter, r *http.Request) (err error) {
	query := r.URL.Query()
	q := preview.Query{
		File: query.Get("file"), Place: query.Get("place"), Offset: math.MaxInt64,
		AsText: query.Get("as") == "text", Converted: isTrue(query.Get("converted")),
	}
	if query.Get("cursor") != "end" {
		q.Offset, err = number("cursor", query.Get("cursor"))
	}
	if err != nil {
		return err
	}
	given, _, err := s.chats.Given(r.Context(), r.PathValue("id"), chat.Message{}, 0)
	if err != nil {
		return err
	}
	given.Input.NoRedact = isTrue(query.Get("noRedact"))
	window, err := preview.WindowOn(r.Context(), given, q)
	if err != nil {
		return err
	}
	return writeJSON(w, window)
}

func (s *Server) contents(w http.ResponseWriter, r *http.Request) error {
	turn, err := number("turn", r.URL.Query().Get("turn"))
	if err != nil {
		return err
	}
	m, err := readMessage(r)
	if err != nil {
		return err
	}
	given, card, err := s.chats.Given(r.Context(), r.PathValue("id"), m, int(turn))
	if err != nil {
		return err
	}
	if card == nil {
		return fmt.Errorf("attachment %.40q of the message: %w", r.PathValue("id"), store.ErrNotFound)
	}
	contents, err := preview.ContentsOf(r.Context(), given, *card)
	if err != nil {
		return err
	}
	return writeJSON(w, contents)
}

// replyRenderer returns a function that renders a chat's finished replies, with
// a button for each place in its attachments. Those are read only if a reply
// seems to name one.
func (s *Server) replyRenderer(ctx context.Context, chatID string) func(reply string) []render.Node {
	targets := sync.OnceValue(func() map[string]render.Target { return s.targetsIn(ctx, chatID) })
	return func(reply string) []render.Node {
		return render.LinkPlaces(render.Markdown(reply), func(name string) (render.Target, bool) {
			target := targets()[name]
			return target, target.Attachment != ""
		})
	}
}

// targetsIn returns a chat's files by every name that a reply may use. A file that
// can't be read only loses its buttons.
func (s *Server) targetsIn(ctx context.Context, chatID string) map[string]render.Target {
	targets := map[string]render.Target{}
	all, err := s.chats.Turns(ctx, chatID, 0, 0)
	if err != nil {
		return nil
	}
	for _, t := range all.Turns {
		for _, a := range t.Attachments {
			if a.AsSent {
				continue
			}
			if a.Family == sniff.Archive {
				s.addMembers(ctx, targets, a.ID, a.Name)
			}
			for _, name := range tailsOf(a.Name) {
				targets[name] = render.Target{Attachment: a.ID, Sheets: a.Family == sniff.Sheet}
			}
		}
	}
	return targets
}

// addMembers adds an archive's files. A short name that fits several stands for none.
func (s *Server) addMembers(ctx context.Context, targets map[string]render.Target, id, archive string) {
	given, _, err := s.chats.Given(ctx, id, chat.Message{}, 0)
	if err != nil {
		return
	}
	paths, _ := preview.Members(ctx, given.Input)
	fits := map[string]int{}
	for _, path := range paths {
		for _, name := range tailsOf(path) {
			fits[name]++
		}
	}
	for _, path := range paths {
		for _, name := range append(tailsOf(archive+"/"+path), archive+"#"+path) {
			if fits[name] <= 1 || name == path {
				targets[name] = render.Target{Attachment: id, File: path}
			}
		}
	}
}

// tailsOf returns a path, and what is left of it without each of its folders.
func tailsOf(path string) (tails []string) {
	for more := true; more; _, path, more = strings.Cut(path, "/") {
		tails = append(tails, path)
	}
	return tails
}
