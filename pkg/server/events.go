package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/server/internal/render"
	"conch.example/conch.git/pkg/store"
)

// restFactor keeps the rendering of a stream to a small share of one core. One
// endless table costs more with each row, so its pieces go in ever larger batches.
const restFactor = 10

var errIdle = errors.New("no reply is running")

type renderedEvent struct {
	chat.Event
	Render *render.Patch `json:"render,omitempty"`
}

// eventStream writes one chat's events to one client.
type eventStream struct {
	*Server
	w         http.ResponseWriter
	chat      string
	token     string
	untilIdle bool
	// The client has the events up to sent. Those up to read were looked at,
	// which is fewer while the start of a running reply is read for rendering.
	sent, read int64
	reply      *render.Stream // nil if the client wants no rendering
}

func (s *Server) events(w http.ResponseWriter, r *http.Request) error {
	ctx, query := r.Context(), r.URL.Query()
	after, err := number("Last-Event-ID", r.Header.Get("Last-Event-ID"))
	if err != nil {
		return err
	}
	if until := query.Get("until"); until != "" && until != "idle" {
		return badRequest(`until can only be "idle"`)
	}
	all, err := s.chats.Turns(ctx, r.PathValue("id"), 0, 1)
	if err != nil {
		return err
	}
	// A power cut can lose pieces that a client has seen, with their numbers.
	after = min(after, all.Seq)
	e := &eventStream{Server: s, w: w, chat: all.ID, token: bearer(r), untilIdle: query.Get("until") != "", sent: after, read: after}
	last := &chat.Turn{}
	if len(all.Turns) > 0 {
		last = all.Turns[len(all.Turns)-1]
	}
	if isTrue(query.Get("render")) {
		e.reply, e.read = new(render.Stream), min(after, last.Seq)
	}

	w.Header().Set("Content-Type", "text/event-stream")
	w.WriteHeader(http.StatusOK)
	if r.Method == http.MethodHead {
		return nil
	}
	if err = e.write(ctx, nil); err == nil && last.Status != chat.Running {
		err = e.checkIdle(ctx)
	}
	for err == nil {
		err = e.follow(ctx)
	}
	// The stream just ends. A client that connects again is told why.
	return nil
}

// follow passes events on until it is time for a heartbeat.
func (e *eventStream) follow(ctx context.Context) error {
	beat, cancel := context.WithTimeout(ctx, e.times.heartbeat)
	defer cancel()
	err := e.chats.Follow(beat, e.chat, e.read, func(batch []chat.Event) error { return e.pass(ctx, batch) })
	if errors.Is(err, context.DeadlineExceeded) {
		return e.write(ctx, []byte(": still here\n\n"))
	}
	return err
}

func (e *eventStream) pass(ctx context.Context, batch []chat.Event) error {
	var out bytes.Buffer
	start := time.Now()
	for i, event := range batch {
		e.read = event.Seq
		e.track(event)
		if event.Seq <= e.sent {
			continue
		}
		fmt.Fprintf(&out, "id: %d\ndata: ", event.Seq)
		if err := encode(&out, renderedEvent{event, e.patch(event, batch[i+1:])}); err != nil {
			return err
		}
		out.WriteByte('\n')
		e.sent = event.Seq
	}
	took := time.Since(start)
	if err := e.write(ctx, out.Bytes()); err != nil {
		return err
	}
	switch last := batch[len(batch)-1]; {
	case last.Type == chat.TurnEnded:
		return e.checkIdle(ctx)
	case last.Type == chat.ReplyDelta && e.reply != nil:
		select {
		case <-time.After(min(restFactor*took, 2*time.Second)):
		case <-ctx.Done():
		}
	}
	return nil
}

// track keeps the text of the running reply.
func (e *eventStream) track(event chat.Event) {
	if e.reply == nil {
		return
	}
	if event.Type == chat.TurnStarted || event.Replace {
		*e.reply = render.Stream{}
	}
	if event.Type == chat.ReplyDelta {
		e.reply.Add(event.Text)
	}
}

// patch renders the reply as of an event, unless the next one will do so anyway.
func (e *eventStream) patch(event chat.Event, rest []chat.Event) *render.Patch {
	switch {
	case e.reply == nil:
	case event.Type == chat.TurnEnded:
		return render.Whole(render.Markdown(event.Text))
	case event.Type == chat.ReplyDelta && (len(rest) == 0 || rest[0].Type == chat.TurnNotice):
		return e.reply.Patch()
	}
	return nil
}

// checkIdle is for a chat whose last reply was seen to have ended. It returns
// errIdle if the client waits for that, and has all there is.
func (e *eventStream) checkIdle(ctx context.Context) error {
	if !e.untilIdle {
		return nil
	}
	const few = 16 // more than the requests to stop that can follow a reply's end
	rest, err := e.Store.Events(ctx, e.chat, e.sent, few)
	if err == nil && len(rest) < few && !slices.ContainsFunc(rest, func(r store.Event) bool { return r.Type == chat.TurnStarted || r.Type == chat.TurnEnded }) {
		return errIdle
	}
	return err
}

// write sends nothing more to a browser that has been signed out.
func (e *eventStream) write(ctx context.Context, data []byte) error {
	if err := e.checkToken(ctx, e.token); err != nil {
		return err
	}
	if _, err := e.w.Write(data); err != nil {
		return err
	}
	return http.NewResponseController(e.w).Flush()
}
