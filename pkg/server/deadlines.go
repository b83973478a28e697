package server

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"
)

// response gives each write its own deadline, so that an answer may take any
// time, but a client may not stop taking it.
type response struct {
	http.ResponseWriter
	stall  time.Duration
	status int
}

func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *response) extend() {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(w.stall))
}

func (w *response) WriteHeader(status int) {
	w.extend()
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) Write(p []byte) (int, error) {
	w.extend()
	return w.ResponseWriter.Write(p)
}

// body fails when its client stalls, or is too slow in all.
type body struct {
	io.ReadCloser
	control *http.ResponseController
	stall   time.Duration
	end     time.Time
	err     error
}

func (s *Server) timedBody(w http.ResponseWriter, r *http.Request) io.ReadCloser {
	if r.ContentLength == 0 {
		return r.Body
	}
	return &body{ReadCloser: r.Body, control: http.NewResponseController(w), stall: s.times.stall, end: time.Now().Add(s.times.body)}
}

func (b *body) Read(p []byte) (n int, _ error) {
	// A deadline set after the body's end would cancel the request.
	if b.err != nil {
		return 0, b.err
	}
	_ = b.control.SetReadDeadline(time.Now().Add(min(b.stall, time.Until(b.end))))
	switch n, b.err = b.ReadCloser.Read(p); {
	case errors.Is(b.err, os.ErrDeadlineExceeded):
		b.err = errTooSlow
	case b.err != nil && !errors.Is(b.err, io.EOF):
		b.err = errCutOff
	}
	return n, b.err
}
