package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"strconv"
	"time"

	"conch.example/conch.git/pkg/store"
)

// The sizes of a request's JSON. A message can hold the largest paste.
const (
	smallJSON   = 1 * store.MB
	messageJSON = store.MaxSize + 2*store.MB
)

// The number of things on a page of a list.
const (
	usualPage   = 50
	largestPage = 1000
)

type object = map[string]any

// readJSON fills v from the body. No body at all leaves v as it is.
func readJSON(r *http.Request, v any, limit int64) error {
	if r.ContentLength == 0 {
		return nil
	}
	if err := needType(r, "application/json"); err != nil {
		return err
	}
	data, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
	if err != nil {
		return err
	}
	if int64(len(data)) > limit {
		return &refusal{http.StatusRequestEntityTooLarge, "too_large", fmt.Sprintf("the request is larger than %d MB", limit/store.MB), "upload long text as an attachment"}
	}
	// A file that Windows saved may start with a byte-order mark.
	dec := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	dec.DisallowUnknownFields()
	if err := dec.Decode(v); err != nil {
		return badRequest("can't read the request: %v", err)
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return badRequest("can't read the request: something follows its JSON")
	}
	return nil
}

func needType(r *http.Request, want string) error {
	if got, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); got != want {
		return &refusal{http.StatusUnsupportedMediaType, "unsupported_type", "this route takes only " + want, "send the body as it is, with Content-Type: " + want}
	}
	return nil
}

func writeJSON(w http.ResponseWriter, v any) error { return writeStatus(w, http.StatusOK, v) }

func writeStatus(w http.ResponseWriter, status int, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(data)+1))
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // A client that has gone needs no error.
	return nil
}

// done answers a request that has nothing to return.
func done(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// number reads a count, which is 0 if it is left out.
func number(name, text string) (int64, error) {
	n, err := strconv.ParseUint(text, 10, 63)
	if err != nil && text != "" {
		return 0, badRequest("%s is not a whole number", name)
	}
	return int64(n), nil
}

func pageSize(r *http.Request) (int, error) {
	text := r.URL.Query().Get("limit")
	if text == "" {
		return usualPage, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > largestPage {
		return 0, badRequest("limit is not a number from 1 to %d", largestPage)
	}
	return n, nil
}

func isTrue(text string) bool {
	yes, _ := strconv.ParseBool(text)
	return yes
}

// list keeps an empty list from being written as null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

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
