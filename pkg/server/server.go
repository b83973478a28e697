// Package server is Conch's gateway: the web app, and the HTTP API that
// openapi.yaml describes, for one signed-in person on loopback.
//
// Most callers need [Listen], [New] and [Server.Serve], and [Link] for a way in.
// The rules about attachments and chats are those of packages store and chat.
package server

import (
	"context"
	"crypto/cipher"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"sync"
	"time"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/store"
)

// Options is what a gateway is made of.
type Options struct {
	Store *store.Store
	Chat  chat.Options
	// Token, if set, is accepted beside the tokens of signed-in browsers.
	Token   string
	Version string
	// Sweep, if set, runs with each sweep of the store, and returns what else it removed.
	Sweep func() []string
	// Log, if set, gets failures, and each request at the debug level. It never
	// gets a token, a name or a person's text.
	Log *slog.Logger
}

// Server is a gateway.
type Server struct {
	Options
	home     *home.Home
	chats    *chat.Service
	senders  senders
	times    times
	mux      *http.ServeMux
	grants   cipher.AEAD
	hashing  chan struct{} // a slot for each upload that may use a core
	encoding chan struct{} // a slot for each stream that may hold a page of events
}

// times are the gateway's intervals, which tests shorten.
type times struct {
	stall     time.Duration // a client may send or take nothing for this long
	body      time.Duration // a whole request may take this long to arrive
	link      time.Duration // a media URL works for this long
	heartbeat time.Duration // between comments on a quiet stream
	survey    time.Duration // for the providers to say whether they are ready
	send      time.Duration // the answer to an edit waits this long for the send that it starts
	sweep     time.Duration
	grace     time.Duration // for requests under way at shutdown
}

// New returns a gateway, which can serve once.
func New(o Options) *Server {
	if o.Log == nil {
		o.Log = slog.New(slog.DiscardHandler)
	}
	s := &Server{Options: o, home: o.Store.Internal(), chats: chat.New(o.Store, o.Chat), mux: http.NewServeMux(), grants: newGrants(), times: times{
		stall:     30 * time.Second,
		body:      10 * time.Minute,
		link:      15 * time.Minute,
		heartbeat: 15 * time.Second,
		survey:    4 * time.Second,
		send:      500 * time.Millisecond,
		sweep:     time.Hour,
		grace:     5 * time.Second,
	}}
	s.senders.byChat = map[string]sender{}
	s.hashing = make(chan struct{}, max(1, runtime.GOMAXPROCS(0)-1))
	s.encoding = make(chan struct{}, 2)
	for _, r := range s.routes() {
		s.mux.Handle(r.pattern, s.handler(r))
	}
	return s
}

// ErrNotLoopback is the error of an address that other machines could reach.
var ErrNotLoopback = errors.New("the gateway listens on loopback only")

// Listen listens on HOST:PORT, where the host is localhost, a loopback address,
// or empty for 127.0.0.1. Port 0 takes a free one.
func Listen(ctx context.Context, addr string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if !isLoopback(host) {
		return nil, fmt.Errorf("can't listen on %s: %w", addr, ErrNotLoopback)
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
}

// Serve answers requests, and sweeps the store at once and every hour. When ctx
// ends it ends the running replies, lets other requests finish, and returns nil.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	var conns connections
	srv := &http.Server{
		Handler:   http.HandlerFunc(s.serveHTTP),
		ConnState: conns.track,
		// A request that makes progress moves this deadline on.
		ReadTimeout:                  s.times.stall,
		IdleTimeout:                  4 * s.times.stall,
		MaxHeaderBytes:               64 << 10,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     slog.NewLogLogger(s.Log.Handler(), slog.LevelError),
	}
	var work sync.WaitGroup
	work.Go(func() { s.sweep(ctx) })
	work.Go(func() { s.resumeSends(ctx) })
	work.Go(func() {
		<-ctx.Done()
		// This ends the event streams too, which would keep the shutdown waiting.
		s.chats.Close()
		s.senders.close()
		conns.closeUnused()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.times.grace)
		defer cancel()
		if srv.Shutdown(grace) != nil {
			_ = srv.Close()
		}
	})
	err := srv.Serve(patientListener{l, s.times.stall})
	stop()
	work.Wait()
	conns.open.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// connections does two things that net/http's shutdown doesn't: it waits for the
// handlers of the connections that it cut, which have files to clear away, and
// not for those that a browser opened just in case.
type connections struct {
	open   sync.WaitGroup
	unused sync.Map
}

func (c *connections) track(conn net.Conn, state http.ConnState) {
	if state == http.StateNew {
		c.open.Add(1)
		c.unused.Store(conn, nil)
		return
	}
	c.unused.Delete(conn)
	if state == http.StateClosed {
		c.open.Done()
	}
}

func (c *connections) closeUnused() {
	for conn := range c.unused.Range {
		_ = conn.(net.Conn).Close()
	}
}

func (s *Server) sweep(ctx context.Context) {
	tick := time.Tick(s.times.sweep)
	for {
		swept, err := s.Store.Sweep(ctx, store.SweepOptions{})
		if err == nil && s.Sweep != nil {
			swept.Debris = append(swept.Debris, s.Sweep()...)
		}
		if err != nil && ctx.Err() == nil {
			s.Log.Error("sweep failed", "cause", cause(err))
		} else if len(swept.Uploads)+len(swept.Debris) > 0 {
			s.Log.Info("swept", "uploads", len(swept.Uploads), "debris", len(swept.Debris))
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}
