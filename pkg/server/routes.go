package server

import (
	"cmp"
	"io"
	"net/http"
	"path"
	"strings"
	"time"

	"conch.example/conch.git/pkg/store"
)

// access is what a route asks of a request, beyond an allowed Host.
type access int

const (
	signedIn   access = iota // the gateway's own origin, and a token
	granted                  // its own origin, and a grant in the URL
	sameOrigin               // its own origin
	anyone                   // the app's files, which a link from anywhere may open
)

type route struct {
	pattern string
	access  access
	serve   func(http.ResponseWriter, *http.Request) error
}

func (s *Server) routes() []route {
	return []route{
		{"POST /api/sign-in", sameOrigin, s.signIn},
		{"POST /api/sign-out", signedIn, s.signOut},
		{"GET /api/info", signedIn, s.info},
		{"GET /api/openapi.yaml", signedIn, describe},
		{"GET /api/engines", signedIn, s.engines},

		{"POST /api/attachments", signedIn, s.upload},
		{"GET /api/attachments/{id}", signedIn, s.download},
		{"DELETE /api/attachments/{id}", signedIn, s.removeUpload},
		{"GET /api/attachments/{id}/links", signedIn, s.links},
		{"GET /api/attachments/{id}/preview", signedIn, s.preview},
		{"POST /api/attachments/{id}/contents", signedIn, s.contents},
		{"GET /media/{id}", granted, s.download},
		{"GET /media/{id}/thumbnail", granted, s.thumbnail},

		{"GET /api/drafts/{id}", signedIn, s.draft},
		{"PUT /api/drafts/{id}", signedIn, s.saveDraft},
		{"PATCH /api/drafts/{id}", signedIn, s.editDraft},
		{"POST /api/plan", signedIn, s.plan},
		{"POST /api/conversations/send", signedIn, s.send},
		{"GET /api/conversations", signedIn, s.conversations},
		{"GET /api/conversations/{id}", signedIn, s.conversation},
		{"PATCH /api/conversations/{id}", signedIn, s.rename},
		{"DELETE /api/conversations/{id}", signedIn, s.deleteConversation},
		{"GET /api/conversations/{id}/events", signedIn, s.events},
		{"POST /api/conversations/{id}/stop", signedIn, s.stop},
		{"POST /api/conversations/{id}/retry", signedIn, s.retry},
		{"GET /api/search", signedIn, s.search},

		{"/api/", signedIn, s.noRoute},
		{"/", anyone, serveApp},
	}
}

// serveHTTP does what every request needs before it has a route.
func (s *Server) serveHTTP(w http.ResponseWriter, r *http.Request) {
	setSafeHeaders(w.Header())
	start, out := time.Now(), &response{ResponseWriter: w}
	switch {
	case !allowedHost(r):
		s.fail(out, r, errForeignHost)
	case path.Clean(r.URL.Path) != r.URL.Path || r.URL.Path == "/api":
		// The mux would redirect these.
		s.fail(out, r, errNoRoute)
	default:
		s.mux.ServeHTTP(out, r)
	}
	// The pattern stands for the URL, which may hold a grant or a search.
	s.Log.Debug("request", "route", r.Pattern, "status", cmp.Or(out.status, http.StatusOK), "took", time.Since(start))
}

// response remembers its status, for the log.
type response struct {
	http.ResponseWriter
	status int
}

func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *response) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func setSafeHeaders(h http.Header) {
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Content-Security-Policy", inertPolicy)
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Referrer-Policy", "same-origin")
	// A browser's cache would outlive the deletion of a chat.
	h.Set("Cache-Control", "no-store")
}

func (s *Server) handler(rt route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := s.admit(r, rt.access)
		if err == nil && rt.access == signedIn {
			err = checkQuery(r)
		}
		if err != nil {
			s.fail(w, r, err)
			return
		}
		r = r.WithContext(r.Context()) // A copy, since net/http keeps using the body that it made.
		r.Body = s.timedBody(w, r)
		err = rt.serve(w, r)
		if err == nil {
			return
		}
		// Many clients look at the answer only once they have sent everything.
		control := http.NewResponseController(w)
		drain := r.ContentLength != 0 && rt.access == signedIn && control.EnableFullDuplex() == nil
		s.fail(w, r, err)
		if drain && control.Flush() == nil {
			_, _ = io.CopyN(io.Discard, r.Body, 4*store.MaxSize)
		}
	}
}

// noRoute tells a wrong method from a wrong path.
func (s *Server) noRoute(w http.ResponseWriter, r *http.Request) error {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if _, pattern := s.mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != r.Pattern {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		return errNoRoute
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return errMethod
}
