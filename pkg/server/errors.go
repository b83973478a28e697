package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"syscall"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/store"
)

// refusal is an error as a client gets it.
type refusal struct {
	Status  int    `json:"-"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

func (e *refusal) Error() string { return e.Message }

var (
	errSignedOut     = &refusal{http.StatusUnauthorized, "unauthorized", "not signed in", "open the link that 'conch serve link' prints; a script sends CONCH_TOKEN as Authorization: Bearer"}
	errForeignHost   = &refusal{http.StatusForbidden, "forbidden", "the gateway doesn't answer to this host name and port", "use the address that 'conch serve' printed"}
	errForeignOrigin = &refusal{http.StatusForbidden, "forbidden", "the request comes from another site's page", "use the address that 'conch serve' printed"}
	errBadGrant      = &refusal{http.StatusForbidden, "bad_link", "the link has expired, or is not for this attachment", "open the attachment in the app again"}
	errNoRoute       = &refusal{http.StatusNotFound, "not_found", "there is nothing at this path", "/api/openapi.yaml lists the routes"}
	errMethod        = &refusal{http.StatusMethodNotAllowed, "bad_method", "this path doesn't take this method", "/api/openapi.yaml lists the routes"}
	errEncoded       = &refusal{http.StatusUnsupportedMediaType, "unsupported_type", "an upload can't have a Content-Encoding", "send the file's own bytes"}
	errNotUTF8       = &refusal{http.StatusBadRequest, "bad_request", "the request's JSON is not UTF-8", "encode it as UTF-8; in Windows PowerShell, add charset=utf-8 to the content type"}
	errBadRange      = &refusal{http.StatusRequestedRangeNotSatisfiable, "bad_range", "the range is malformed, or starts past the end", "write it as bytes=FIRST-LAST, counted from 0"}
	errPrecondition  = &refusal{http.StatusPreconditionFailed, "no_match", "If-Match names other bytes", "an attachment's ETag is its sha256, in quotes"}
	errTooSlow       = &refusal{http.StatusRequestTimeout, "timeout", "the request took too long to arrive", "try again"}
	errCutOff        = &refusal{http.StatusBadRequest, "cut_off", "the request was cut off", "try again"}
)

func badRequest(format string, args ...any) error {
	return &refusal{http.StatusBadRequest, "bad_request", fmt.Sprintf(format, args...), "/api/openapi.yaml describes the requests"}
}

// refusalOf gives any error its status and code.
func refusalOf(err error) *refusal {
	if e, ok := errors.AsType[*refusal](err); ok {
		return e
	}
	if errors.Is(err, context.Canceled) {
		return errCutOff
	}
	if e, ok := errors.AsType[store.Error](err); ok {
		status, code := storeStatus(e)
		return &refusal{status, code, err.Error(), e.Hint()}
	}
	if e, ok := errors.AsType[*chat.Error](err); ok {
		return &refusal{chatStatus(e.Code), e.Code, err.Error(), e.Hint()}
	}
	return &refusal{http.StatusInternalServerError, "internal", err.Error(), ""}
}

func storeStatus(e store.Error) (status int, code string) {
	switch e {
	case store.ErrEmpty:
		return http.StatusBadRequest, "empty"
	case store.ErrTooMany:
		return http.StatusBadRequest, "too_many"
	case store.ErrBadTitle:
		return http.StatusBadRequest, "bad_request"
	case store.ErrBadCode:
		return http.StatusUnauthorized, "bad_code"
	case store.ErrNotFound:
		return http.StatusNotFound, "not_found"
	case store.ErrSent:
		return http.StatusConflict, "sent"
	case store.ErrTurnRunning:
		return http.StatusConflict, "turn_running"
	case store.ErrKeyReused:
		return http.StatusConflict, "key_reused"
	case store.ErrTooLarge:
		return http.StatusRequestEntityTooLarge, "too_large"
	case store.ErrBusy:
		return http.StatusServiceUnavailable, "busy"
	case store.ErrUnsentLimit:
		return http.StatusInsufficientStorage, "unsent_limit"
	case store.ErrDiskFull:
		return http.StatusInsufficientStorage, "disk_full"
	case store.ErrDamaged:
		return http.StatusInternalServerError, "damaged"
	}
	return http.StatusInternalServerError, "internal"
}

func chatStatus(code string) int {
	switch code {
	case chat.CodeNoPicture:
		return http.StatusNotFound
	case chat.CodeNoRetry:
		return http.StatusConflict
	case chat.CodeClosed:
		return http.StatusServiceUnavailable
	}
	// A provider's failure ends a turn, not a request, so these are about the message.
	return http.StatusBadRequest
}

func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	e := refusalOf(err)
	// A handler may have got as far as the headers of a file.
	w.Header().Del("Content-Disposition")
	setSafeHeaders(w.Header())
	if e.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if e.Status >= http.StatusInternalServerError && e.Code != chat.CodeClosed {
		s.Log.Error("request failed", "route", r.Pattern, "status", e.Status, "cause", cause(err))
	}
	_ = writeStatus(w, e.Status, object{"error": e}) // It holds only strings.
}

// cause describes an error for the log. Its own text may name a person's file.
func cause(err error) string {
	if e, ok := errors.AsType[store.Error](err); ok {
		return e.Error()
	}
	if e, ok := errors.AsType[syscall.Errno](err); ok {
		return e.Error()
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Sprintf("%T", err)
}
