package server

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/server/internal/render"
)

type seenEvent struct {
	chat.Event
	Render json.RawMessage
}

type openStream struct {
	t     *testing.T
	lines *bufio.Reader
	io.Closer
}

func (g *gateway) open(id, query string, headers ...string) openStream {
	g.t.Helper()
	resp, err := g.client.Do(g.request("GET /api/conversations/"+id+"/events"+query, nil, headers...))
	if err != nil || resp.Header.Get("Content-Type") != "text/event-stream" {
		g.t.Fatalf("no stream: %v, %v", resp, err)
	}
	g.t.Cleanup(func() { _ = resp.Body.Close() })
	return openStream{g.t, bufio.NewReader(resp.Body), resp.Body}
}

func (s openStream) next() (e seenEvent) {
	s.t.Helper()
	for id := ""; ; {
		line, err := s.lines.ReadString('\n')
		if err != nil {
			s.t.Fatalf("the stream ended: %v", err)
		}
		if data, ok := strings.CutPrefix(line, "data: "); ok {
			if err := conforms(data, "components", "schemas", "Event"); err != nil || json.Unmarshal([]byte(data), &e) != nil || id != fmt.Sprintf("id: %d\n", e.Seq) {
				s.t.Fatalf("%s%s: %v", id, line, err)
			}
			return e
		}
		id = line
	}
}

func (s openStream) until(eventType string) seenEvent {
	s.t.Helper()
	for {
		if e := s.next(); e.Type == eventType {
			return e
		}
	}
}

func (s openStream) wantEnd() {
	s.t.Helper()
	if rest, err := io.ReadAll(s.lines); err != nil || strings.Contains(string(rest), "data:") {
		s.t.Errorf("want the end of the stream, got %q, %v", rest, err)
	}
}

func TestDroppedStreamResumesExactly(t *testing.T) {
	g := start(t)
	id := g.post(object{"text": "count", "engine": "puppet"})
	var want, got strings.Builder
	for i := range 200 {
		fmt.Fprintf(&want, "%d\n\n", i)
	}
	go func() {
		for line := range strings.Lines(want.String()) {
			g.puppet.say(line)
			time.Sleep(time.Millisecond)
		}
		g.puppet.end(nil)
	}()

	// Each connection is dropped after one event.
	var e seenEvent
	for seq := int64(1); e.Type != chat.TurnEnded; seq++ {
		stream := g.open(id, fmt.Sprint("?render=", seq%2), "Last-Event-ID", fmt.Sprint(e.Seq))
		e = stream.next()
		if e.Seq != seq {
			t.Fatalf("got event %d, want %d", e.Seq, seq)
		}
		_ = stream.Close()
		if e.Type == chat.ReplyDelta {
			got.WriteString(e.Text)
		}
	}
	if got.String() != want.String() || e.Text != want.String() || e.Status != chat.Done {
		t.Errorf("pieces %q, end %+v", got.String(), e)
	}
}

func TestReplyGoesOnWithoutItsBrowser(t *testing.T) {
	g := start(t)
	id := g.post(object{"text": "hello", "engine": "puppet"})
	stream := g.open(id, "")
	g.puppet.say("before ")
	stream.until(chat.ReplyDelta)
	_ = stream.Close()
	g.client.CloseIdleConnections()
	eventually(t, "the stream to end", func() bool { return strings.Contains(g.log.String(), "/events") })

	g.puppet.say("after")
	g.puppet.end(nil)
	if turn := g.turns(id)[0]; turn.Reply != "before after" || turn.Status != chat.Done {
		t.Errorf("got %+v", turn)
	}
}

func TestStreamIsRendered(t *testing.T) {
	g := start(t)
	id := g.post(object{"text": "hello", "engine": "puppet"})
	stream := g.open(id, "?render=true")
	step := func(e engines.Event, want string) seenEvent {
		t.Helper()
		g.puppet.script <- e
		got := stream.until(chat.ReplyDelta)
		if string(got.Render) != want {
			t.Errorf("after %q:\n got %s\nwant %s", e.Text, got.Render, want)
		}
		return got
	}
	step(engines.Event{Text: "a"}, `{"path":[],"keep":0,"nodes":[{"tag":"p","children":["a"]}]}`)
	last := step(engines.Event{Text: " *b*"}, `{"path":[0],"keep":0,"nodes":["a ",{"tag":"em","children":["b"]}]}`)

	// After a drop, the first patch has all of the reply.
	stream = g.open(id, "?render=true", "Last-Event-ID", fmt.Sprint(last.Seq))
	step(engines.Event{Text: "!"}, `{"path":[],"keep":0,"nodes":[{"tag":"p","children":["a ",{"tag":"em","children":["b"]},"!"]}]}`)
	step(engines.Event{Kind: engines.Replace, Text: "new"}, `{"path":[],"keep":0,"nodes":[{"tag":"p","children":["new"]}]}`)
	g.puppet.end(nil)
	if got := stream.until(chat.TurnEnded); string(got.Render) != `{"path":[],"keep":0,"nodes":[{"tag":"p","children":["new"]}]}` {
		t.Errorf("the end has %s", got.Render)
	}
	g.do("GET /api/conversations/"+id, nil).is(http.StatusOK, `"nodes":[{"tag":"p","children":["new"]}]`)
}

func TestQuietStreamOutlivesTheTimeouts(t *testing.T) {
	onFakeClock(t, func(t *testing.T, g *gateway) {
		id := must(g.chats.Send(t.Context(), chat.Message{Text: "hello", Choice: chat.Choice{Engine: "puppet"}})).Chat
		stream := g.open(id, "")
		for beats := 0; beats < 2*int(g.times.stall/g.times.heartbeat); {
			if strings.HasPrefix(must(stream.lines.ReadString('\n')), ":") {
				beats++
			}
		}
		g.puppet.end(nil)
		stream.until(chat.TurnEnded)
	})
}

func TestStreamEndsWithItsChat(t *testing.T) {
	g := start(t)
	id := g.post(object{"text": "hello", "engine": "puppet"})
	stream := g.open(id, "")
	stream.until(chat.TurnStarted)
	g.do("GET /api/conversations/"+id+"/events", nil, "Last-Event-ID", "x").is(http.StatusBadRequest)
	g.do("DELETE /api/conversations/"+id, nil).is(http.StatusNoContent)
	stream.wantEnd()
	g.do("GET /api/conversations/"+id+"/events", nil).is(http.StatusNotFound)
}

func TestSendsAtOnceStayInOrder(t *testing.T) {
	g := start(t)
	id := g.post(object{"text": "first"})
	var senders sync.WaitGroup
	for i := range 6 {
		senders.Go(func() { g.post(object{"conversationId": id, "text": fmt.Sprint("word", i)}) })
	}
	senders.Wait()

	turns := g.turns(id)
	for i, turn := range turns {
		// The mock counts the messages that it gets, and quotes the last.
		if turn.Status != chat.Done || !strings.Contains(turn.Reply, fmt.Sprintf("received %d message", 2*i+1)) || !strings.Contains(turn.Reply, turn.Text) {
			t.Errorf("turn %d: %+v", i+1, turn)
		}
	}
	stream := g.open(id, "?until=idle")
	for turn := 1; turn <= 7; turn++ {
		for e := (seenEvent{}); e.Type != chat.TurnEnded; {
			e = stream.next()
			if e.Turn != turn {
				t.Fatalf("in turn %d: %+v", turn, e)
			}
		}
	}
	stream.wantEnd()
}

func TestSendWaitsForAReplyLongerThanTheTimeouts(t *testing.T) {
	onFakeClock(t, func(t *testing.T, g *gateway) {
		id := must(g.chats.Send(t.Context(), chat.Message{Text: "first", Choice: chat.Choice{Engine: "puppet"}})).Chat
		time.AfterFunc(3*g.times.stall, func() { g.puppet.end(nil) })
		g.post(object{"conversationId": id, "text": "second", "engine": "mock"})
	})
}

func TestRetriedSendIsOneMessage(t *testing.T) {
	g := start(t)
	message := object{"type": "conversation.send", "text": "once", "attachments": []string{g.add("a.txt", "a")}}
	ids := make([]string, 4)
	var senders sync.WaitGroup
	for i := range ids {
		senders.Go(func() { ids[i] = g.post(message, "Idempotency-Key", "k") })
	}
	senders.Wait()
	g.halt()
	g = startAt(t, g.Store.Home())
	ids = slices.Compact(append(ids, g.post(message, "Idempotency-Key", "k")))
	if chats := must(g.Store.Chats(t.Context(), "", 0)); len(ids) != 1 || len(chats) != 1 || len(g.turns(ids[0])) != 1 {
		t.Errorf("answers %v, chats %v", ids, chats)
	}
	g.do("POST /api/conversations/send", object{"text": "other"}, "Idempotency-Key", "k").is(http.StatusConflict, "key_reused")
}

func TestStopFailAndRetry(t *testing.T) {
	g := start(t)
	id := g.post(object{"text": "hello", "engine": "puppet"})
	stop, retry, stream := "POST /api/conversations/"+id+"/stop", "POST /api/conversations/"+id+"/retry", g.open(id, "")
	g.puppet.say("part")
	g.do(retry, nil).is(http.StatusConflict, "turn_running")
	g.do(stop, nil).is(http.StatusNoContent)
	if e := stream.until(chat.TurnEnded); e.Status != "stopped" || e.Text != "part" {
		t.Errorf("got %+v", e)
	}
	g.do(stop, nil).is(http.StatusNoContent)

	// Some clients send no body as an empty run of chunks.
	g.do(retry, chunked(strings.NewReader("")), "Content-Type", "application/json").is(http.StatusNoContent)
	g.puppet.end(&engines.Error{Engine: "puppet", Code: engines.BadKey, Message: "no", Advice: "fix it"})
	if e := stream.until(chat.TurnEnded); e.Status != "failed" || e.Error.Code != "bad_key" || e.Error.Advice != "fix it" {
		t.Errorf("got %+v", e)
	}

	g.do(retry, object{"engine": "mock"}).is(http.StatusNoContent)
	if turns := g.turns(id); len(turns) != 1 || turns[0].Status != chat.Done || turns[0].Engine != "mock" {
		t.Errorf("got %+v", turns)
	}
}

func TestShutdownClosesUnusedConnections(t *testing.T) {
	g := start(t, func(ts *times) { ts.grace = time.Hour })
	spare := must(net.Dial("tcp", g.addr))
	defer spare.Close()
	g.do("GET /api/info", nil).is(http.StatusOK)
	go g.halt()
	// Left to itself, net/http gives such a connection five seconds.
	_ = spare.SetReadDeadline(time.Now().Add(4 * time.Second))
	if _, err := io.ReadAll(spare); err != nil {
		t.Error(err)
	}
}

func TestShutdownKeepsTheReplySoFar(t *testing.T) {
	g := start(t, func(ts *times) { ts.grace = 100 * time.Millisecond })
	id := g.post(object{"text": "hello", "engine": "puppet"})
	g.open(id, "")
	g.puppet.say("part")
	g.dial("Content-Length: 100\r\n\r\nhalf")
	eventually(t, "the upload to begin", func() bool { return strings.Contains(fmt.Sprint(g.stored()), "tmp/") })
	g.halt()
	if left := g.stored(); len(left) > 0 {
		t.Errorf("it left %v", left)
	}

	g = startAt(t, g.Store.Home())
	if turn := g.turns(id)[0]; turn.Status != "interrupted" || turn.Reply != "part" {
		t.Errorf("got %+v", turn)
	}
}

func TestAReplyOfMegabytesArrivesWhole(t *testing.T) {
	g := start(t)
	id, text := g.post(object{"text": "go", "engine": "puppet"}), strings.Repeat("é \"語\" <\\\n", 200_000)
	g.puppet.say(text)
	g.puppet.end(nil)
	g.turns(id)
	body := strings.TrimSpace(g.do("GET /api/conversations/"+id+"/events?until=idle&render=true", nil).body)
	var end struct {
		Text   string
		Render struct{ Nodes []render.Element }
	}
	must(0, json.Unmarshal([]byte(body[strings.LastIndex(body, "data: ")+len("data: "):]), &end))
	if pre := end.Render.Nodes[0]; end.Text != text || pre.Tag != "pre" || pre.Children[0] != text {
		t.Errorf("got %d of %d bytes, in %q", len(end.Text), len(text), pre.Tag)
	}
}
