package server

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"time"
)

type object = map[string]any

// encode writes one line of JSON. No page ever holds it as markup, so "<" is
// left at one byte in place of six.
func encode(out io.Writer, v any) error {
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

func writeJSON(w http.ResponseWriter, v any) error { return writeStatus(w, http.StatusOK, v) }

func writeStatus(w http.ResponseWriter, status int, v any) error {
	var out bytes.Buffer
	if err := encode(&out, v); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(out.Len()))
	w.WriteHeader(status)
	_, _ = out.WriteTo(w) // A client that has gone needs no error.
	return nil
}

// done answers a request that has nothing to return.
func done(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// list keeps an empty list from being written as null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// writeContent is http.ServeContent, but it returns its refusals, so that they
// get the form of all others.
func writeContent(w http.ResponseWriter, r *http.Request, content io.ReadSeeker) error {
	out := &unlessRefused{ResponseWriter: w}
	http.ServeContent(out, r, "", time.Time{}, content)
	return out.err
}

type unlessRefused struct {
	http.ResponseWriter
	err error
}

func (w *unlessRefused) WriteHeader(status int) {
	switch status {
	case http.StatusRequestedRangeNotSatisfiable:
		w.err = errBadRange
	case http.StatusPreconditionFailed:
		w.err = errPrecondition
	default:
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w *unlessRefused) Write(p []byte) (int, error) {
	if w.err != nil {
		return 0, w.err
	}
	return w.ResponseWriter.Write(p)
}
