package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"runtime"
	"time"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/server/internal/render"
)

// restFactor keeps the rendering of a stream to a small share of one core. One
// endless table costs more with each row, so its pieces go in ever larger batches.
const restFactor = 10

var errIdle = errors.New("no reply is running")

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
	// Pieces before renderFrom are of a reply that has ended, and its end renders it whole.
	renderFrom int64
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
	e := &eventStream{Server: s, w: w, chat: r.PathValue("id"), token: bearer(r), untilIdle: query.Get("until") != ""}
	if err := e.seek(ctx, after, isTrue(query.Get("render"))); err != nil {
		return err
	}

	w.Header().Set("Content-Type", "text/event-stream")
	w.WriteHeader(http.StatusOK)
	if r.Method == http.MethodHead {
		return nil
	}
	err = http.NewResponseController(w).Flush()
	if err == nil {
		err = e.checkIdle(ctx)
	}
	for err == nil {
		err = e.follow(ctx)
	}
	// The stream just ends. A client that connects again is told why.
	return nil
}

// seek starts the stream after an event.
func (e *eventStream) seek(ctx context.Context, after int64, rendered bool) error {
	c, err := e.Store.Chat(ctx, e.chat)
	if err != nil {
		return err
	}
	// A power cut can lose pieces that a client has seen, with their numbers.
	e.sent = min(after, c.Seq)
	e.read = e.sent
	if !rendered {
		return nil
	}
	e.reply = new(render.Stream)
	last, err := e.Store.Last(ctx, e.chat, chat.TurnStarted, chat.TurnEnded)
	if last.Type == chat.TurnStarted {
		e.read = min(e.sent, last.Seq)
	}
	e.renderFrom = last.Seq
	return err
}

// follow passes on the next events, or a heartbeat if none come in time.
func (e *eventStream) follow(ctx context.Context) error {
	beat, cancel := context.WithTimeout(ctx, e.times.heartbeat)
	defer cancel()
	err := e.chats.Wait(beat, e.chat, e.read)
	if errors.Is(err, context.DeadlineExceeded) {
		return e.write(ctx, heartbeat)
	}
	if err != nil {
		return err
	}
	page, err := e.nextPage(ctx)
	if err != nil {
		return err
	}
	err = e.write(ctx, page.writeTo)
	switch {
	case err != nil:
		return err
	case page.lastType == chat.TurnEnded:
		return e.checkIdle(ctx)
	case page.lastType == chat.ReplyDelta && e.reply != nil:
		select {
		case <-time.After(min(restFactor*page.took, 2*time.Second)):
		case <-ctx.Done():
		}
	}
	return nil
}

// nextPage encodes the events that the client lacks, or the first of them.
func (e *eventStream) nextPage(ctx context.Context) (*eventPage, error) {
	e.encoding <- struct{}{}
	defer func() { <-e.encoding }()
	page, err := e.readPage(ctx)
	if err == nil && page.placeholder != "" {
		// Reading a long text makes several copies, on which the next stream's would pile up.
		runtime.GC()
	}
	return page, err
}

func (e *eventStream) readPage(ctx context.Context) (*eventPage, error) {
	batch, last, err := e.chats.Events(ctx, e.chat, e.read)
	if err != nil {
		return nil, err
	}
	page, start := new(eventPage), time.Now()
	for i, event := range batch {
		page.lastType = event.Type
		e.track(event)
		if event.Seq <= e.sent {
			continue
		}
		event.Error = withAdvice(event.Error)
		if err := page.add(event, e.patch(ctx, event, batch[i+1:])); err != nil {
			return nil, err
		}
		e.sent = event.Seq
	}
	e.read, page.took = last, time.Since(start)
	return page, nil
}

// track keeps the text of the running reply.
func (e *eventStream) track(event chat.Event) {
	if e.reply == nil || event.Seq < e.renderFrom {
		return
	}
	if event.Type == chat.TurnStarted || event.Type == chat.TurnEnded || event.Replace {
		*e.reply = render.Stream{}
	}
	if event.Type == chat.ReplyDelta {
		e.reply.Add(event.Text)
	}
}

// patch renders the reply as of an event, unless the next one will do so anyway.
func (e *eventStream) patch(ctx context.Context, event chat.Event, rest []chat.Event) *render.Patch {
	switch {
	case e.reply == nil:
	case event.Type == chat.TurnEnded:
		return render.Whole(e.replyRenderer(ctx, e.chat)(event.Text))
	case event.Seq < e.renderFrom:
	case event.Type == chat.ReplyDelta && (len(rest) == 0 || rest[0].Type != chat.ReplyDelta && rest[0].Type != chat.TurnEnded):
		return e.reply.Patch()
	}
	return nil
}

// checkIdle returns errIdle if the client waits for the last reply's end, and has it.
func (e *eventStream) checkIdle(ctx context.Context) error {
	if !e.untilIdle {
		return nil
	}
	last, err := e.Store.Last(ctx, e.chat, chat.TurnStarted, chat.TurnEnded)
	if err == nil && last.Type != chat.TurnStarted && last.Seq <= e.sent {
		return errIdle
	}
	return err
}

// write sends nothing more to a browser that has been signed out.
func (e *eventStream) write(ctx context.Context, writeTo func(io.Writer) error) error {
	if err := e.checkToken(ctx, e.token); err != nil {
		return err
	}
	if err := writeTo(e.w); err != nil {
		return err
	}
	return http.NewResponseController(e.w).Flush()
}

func heartbeat(w io.Writer) error {
	_, err := io.WriteString(w, ": still here\n\n")
	return err
}
