package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"conch.example/conch.git/pkg/store"
)

// round times the routes at one size.
type round struct {
	*gateway
	table   table
	size    int
	store   *store.Store
	newChat func(turns int) string
}

func timeRoutes(t table, conch, dir string, size int) {
	home := must(os.MkdirTemp(dir, "home-"))
	defer os.RemoveAll(home)
	s := must(store.Open(context.Background(), home))
	defer s.Close()
	manual, code := source("docs/*.md"), source("pkg/*/*.go")
	r := round{table: t, size: size, store: s, newChat: func(turns int) string { return addChat(s, turns, manual, code) }}

	const workers = 10 // They share their waits for the disk.
	var filling sync.WaitGroup
	for range workers {
		filling.Go(func() {
			for range sizes[size].chats / workers {
				r.newChat(1)
			}
		})
	}
	filling.Wait()

	r.gateway = startGateway(conch, dir, home)
	defer r.stop()
	r.basics()
	r.longChat()
	r.typedText()
	for name, reply := range replies(size) {
		r.longReply(name, reply)
	}
	for _, f := range files(dir, size) {
		r.attachment(f)
	}
}

// request times a route, with its id filled in and a query added.
func (r round) request(route, id, query string, body any, headers ...string) time.Duration {
	var data []byte
	if body != nil {
		data = encode(body)
	}
	return timed(func() { r.call(strings.Replace(route, "{id}", id, 1)+query, data, headers...) })
}

// repeat adds a case whose request can be made again and again.
func (r round) repeat(route, name, id, query string, body any, headers ...string) {
	r.table.add(route, name, r.size, func() time.Duration { return r.request(route, id, query, body, headers...) })
}

// each adds a case that sets each run up, and returns the part that counts.
func (r round) each(route, name string, run func(route string) time.Duration) {
	r.table.add(route, name, r.size, func() time.Duration { return run(route) })
}

func (r round) basics() {
	for _, route := range []string{"GET /api/info", "GET /api/openapi.yaml", "GET /api/engines", "POST /api/sign-out"} {
		r.repeat(route, "", "", "", nil)
	}
	r.each("POST /api/sign-in", "", func(route string) time.Duration {
		return r.request(route, "", "", object{"code": must(r.store.Internal().NewCode(context.Background(), time.Minute))})
	})
	r.repeat("GET /api/conversations", "a page of many chats", "", "", nil)
	for name, query := range map[string]string{"a common word": "the", "one letter": "e", "two words": "budget gateway", "no match": "narwhal", "common words in no chat": "the of to in is chat file sweep tile"} {
		r.repeat("GET /api/search", name, "", "?q="+url.QueryEscape(query), nil)
	}
}

func (r round) longChat() {
	const name, events = "a long chat", "GET /api/conversations/{id}/events"
	turns := sizes[r.size].turns
	id := r.newChat(turns)
	r.repeat("GET /api/conversations/{id}", "20 turns of "+name, id, "?limit=20", nil)
	r.repeat(events, "all of "+name, id, "?until=idle", nil)
	r.repeat(events, "the end of "+name, id, "?until=idle&render=true", nil, "Last-Event-ID", fmt.Sprint(3*turns))
	r.repeat("PATCH /api/conversations/{id}", name, id, "", object{"title": "Another title"})
	message := object{"conversationId": id, "text": "And then?"}
	r.repeat("POST /api/plan", name, "", "", message)
	r.each("POST /api/conversations/send", name, func(route string) time.Duration {
		defer r.await(id)
		return r.request(route, "", "", message)
	})

	const stop, retry = "POST /api/conversations/{id}/stop", "POST /api/conversations/{id}/retry"
	r.send(object{"conversationId": id, "text": "Go on", "model": "mock-slow"})
	r.request(stop, id, "", nil)
	r.each(retry, name, func(route string) time.Duration {
		defer r.request(stop, id, "", nil)
		return r.request(route, id, "", nil)
	})
	r.each(stop, name, func(route string) time.Duration {
		r.request(retry, id, "", nil)
		return r.request(route, id, "", nil)
	})
	r.each("DELETE /api/conversations/{id}", name, func(route string) time.Duration { return r.request(route, r.newChat(turns), "", nil) })
}

func (r round) typedText() {
	size := sizes[r.size].draft
	for name, text := range map[string]string{"typed prose": repeated(source("docs/*.md"), size), "typed <": strings.Repeat("<", size)} {
		r.request("PUT /api/drafts/{id}", "new", "", object{"text": text})
		r.repeat("PUT /api/drafts/{id}", name, "new", "", object{"text": text})
		r.repeat("GET /api/drafts/{id}", name, "new", "", nil)
		r.each("PATCH /api/drafts/{id}", name, func(route string) time.Duration {
			r.request("PUT /api/drafts/{id}", "new", "", object{"text": text})
			return r.request(route, "new", "", object{"text": object{"from": text, "to": text + "a"}})
		})
		r.repeat("POST /api/plan", name, "", "", object{"text": text})
		r.each("POST /api/conversations/send", name, func(string) time.Duration { return r.sendAndDelete(object{"text": text}) })
	}
}

// sendAndDelete returns the time of the send.
func (r round) sendAndDelete(message object) time.Duration {
	var id string
	took := timed(func() { id = r.send(message) })
	r.await(id)
	r.call("DELETE /api/conversations/"+id, nil)
	return took
}

// longReply counts processor time for the stream, which the provider paces.
func (r round) longReply(name, reply string) {
	start := func() string {
		r.replies <- reply
		return r.send(object{"text": "Write it all", "engine": "openai", "model": "parrot"})
	}
	var id string
	r.each("GET /api/conversations/{id}/events", "processor time to stream "+name, func(route string) time.Duration {
		before := r.processorTime()
		id = start()
		r.request(route, id, "?until=idle&render=true", nil)
		return r.processorTime() - before
	})
	r.each("GET /api/conversations/{id}", "a reply of "+name, func(route string) time.Duration {
		if id == "" {
			id = start()
			r.await(id)
		}
		return r.request(route, id, "", nil)
	})
}

// attachment gives each run an upload of its own, so that nothing is cached.
func (r round) attachment(f shape) {
	fresh := func(route, name string, run func(route, id string) time.Duration) {
		r.each(route, name, func(route string) time.Duration {
			id := r.upload(f.file, f.data())
			defer r.store.Remove(context.Background(), id) //nolint:errcheck // The run may have removed it.
			return run(route, id)
		})
	}
	plain := func(route, id string) time.Duration { return r.request(route, id, "", nil) }
	links := func(id string) answer { return decode(r.call("GET /api/attachments/"+id+"/links", nil)) }
	const preview = "GET /api/attachments/{id}/preview"

	r.each("POST /api/attachments", f.name, func(string) time.Duration {
		id, data := "", f.data()
		defer func() { r.call("DELETE /api/attachments/"+id, nil) }()
		return timed(func() { id = r.upload(f.file, data) })
	})
	fresh(preview, f.name, plain)
	fresh(preview, "the next window of "+f.name, func(route, id string) time.Duration {
		return r.request(route, id, "?cursor="+decode(r.call("GET /api/attachments/"+id+"/preview", nil)).Next, nil)
	})
	fresh("POST /api/plan", f.name, func(route, id string) time.Duration {
		return r.request(route, "", "", object{"attachments": []string{id}})
	})
	fresh("POST /api/plan", f.name+", again", func(route, id string) time.Duration {
		r.request(route, "", "", object{"attachments": []string{id}})
		return r.request(route, "", "", object{"text": "a", "attachments": []string{id}})
	})
	fresh("POST /api/attachments/{id}/contents", f.name, func(route, id string) time.Duration {
		return r.request(route, id, "", object{"text": "a", "attachments": []string{id}})
	})
	fresh("POST /api/conversations/send", f.name, func(_, id string) time.Duration {
		return r.sendAndDelete(object{"attachments": []string{id}})
	})
	switch f.name {
	case "a log":
		for _, route := range []string{"GET /api/attachments/{id}", "DELETE /api/attachments/{id}", "GET /api/attachments/{id}/links"} {
			fresh(route, f.name, plain)
		}
		fresh("GET /media/{id}", f.name, func(_, id string) time.Duration { return plain("GET "+links(id).URL, "") })
	case "a photo":
		fresh("GET /media/{id}/thumbnail", f.name, func(_, id string) time.Duration { return plain("GET "+links(id).Thumbnail, "") })
	}
}
