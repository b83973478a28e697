package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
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

// refusalOf gives any error its status, its code and the gateway's advice.
func refusalOf(err error) *refusal {
	if e, ok := errors.AsType[*refusal](err); ok {
		return e
	}
	if errors.Is(err, context.Canceled) {
		return errCutOff
	}
	if e, ok := errors.AsType[*chat.Error](err); ok {
		// A provider's failure ends a turn, not a request, so this is about the message.
		status, _ := lookUp(string(e.Code))
		return &refusal{cmp.Or(status, http.StatusBadRequest), string(e.Code), err.Error(), withAdvice(e).Advice}
	}
	code, _ := errors.AsType[store.Error](err)
	status, advice := lookUp(string(code))
	if status == 0 {
		return &refusal{http.StatusInternalServerError, "internal", err.Error(), advice}
	}
	return &refusal{status, string(code), err.Error(), advice}
}

// withAdvice returns a copy of a failure, with what the person can do about it in
// the web app. It passes nil on.
func withAdvice(e *chat.Error) *chat.Error {
	if e == nil {
		return nil
	}
	advised := *e
	_, advice := lookUp(string(e.Code))
	// A turn that an earlier version recorded may have advice for the command line.
	if strings.Contains(" "+e.Advice, " --") {
		advised.Advice = ""
	}
	advised.Advice = cmp.Or(advised.Advice, advice)
	return &advised
}

// lookUp returns the status of a failure's code, or 0, and the web app's advice.
func lookUp(code string) (status int, advice string) {
	for _, row := range []struct {
		codes  string
		status int
		advice string
	}{
		{"empty", http.StatusBadRequest, "check that the file was saved, or has finished downloading"},
		{"empty_message", http.StatusBadRequest, "write something, or attach a file"},
		{"too_many", http.StatusBadRequest, "send the rest in another message, or put them in a zip file"},
		{"bad_request", http.StatusBadRequest, ""},
		{"bad_place", http.StatusBadRequest, "pick a part that it has"},
		{"unread", http.StatusBadRequest, "remove it, or attach it in another format"},
		{"no_engine unknown_engine no_model host_changed", http.StatusBadRequest, "choose a model from the list"},
		{"too_long too_many_pictures", http.StatusBadRequest, "attach less, or choose a model that takes more"},
		{"interrupted incomplete bad_reply", http.StatusBadRequest, "retry the turn"},
		{"bad_code", http.StatusUnauthorized, "open the link that 'conch serve link' prints"},
		{"not_found", http.StatusNotFound, "it was deleted, or it is an upload that was not sent within a day"},
		{"no_picture", http.StatusNotFound, ""},
		{"sent", http.StatusConflict, "it goes when its chats are deleted"},
		{"turn_running", http.StatusConflict, "wait for it to end, or stop it"},
		{"nothing_to_retry", http.StatusConflict, "send a new message"},
		{"draft_changed", http.StatusConflict, "look at it, and send it again"},
		{"not_last", http.StatusConflict, "send it as a new message"},
		{"key_reused", http.StatusConflict, "give each message a key of its own"},
		{"too_large", http.StatusRequestEntityTooLarge, "attach a part of it, or put it in a zip file"},
		{"damaged", http.StatusInternalServerError, "restore Conch's home from a backup; 'conch store check' lists the damage"},
		{"busy", http.StatusServiceUnavailable, "try again when it has finished"},
		{"closed", http.StatusServiceUnavailable, "try again when it is back"},
		{"unsent_limit", http.StatusInsufficientStorage, "send or remove some of the files in your drafts"},
		{"disk_full", http.StatusInsufficientStorage, "free some space, or delete a chat; what was stored before is safe"},
	} {
		if slices.Contains(strings.Fields(row.codes), code) {
			return row.status, row.advice
		}
	}
	return 0, ""
}

func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	e := refusalOf(err)
	// A handler may have got as far as the headers of a file.
	w.Header().Del("Content-Disposition")
	setSafeHeaders(w.Header())
	if e.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if e.Status >= http.StatusInternalServerError && e.Code != "closed" {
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
