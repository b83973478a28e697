package server

import (
	"encoding/json"
	"net/http"
	"slices"

	"conch.example/conch.git/pkg/chat"
)

// turnOptions are the fields that a message and a retry share.
type turnOptions struct {
	chat.Choice
	System    *string                    `json:"system"`
	Schema    json.RawMessage            `json:"schema"`
	MaxOutput uint32                     `json:"maxOutput"`
	Effort    string                     `json:"effort"`
	Options   map[string]json.RawMessage `json:"options"`
	NoTools   bool                       `json:"noTools"`
}

func (o turnOptions) message(chatID string) chat.Message {
	m := chat.Message{Chat: chatID, Choice: o.Choice, NoTools: o.NoTools}
	m.Settings.MaxOutput, m.Settings.Effort = int(o.MaxOutput), o.Effort
	if string(o.Schema) != "null" {
		m.Settings.Schema = o.Schema
	}
	if o.System != nil {
		m.Settings.System, m.NoSystem = *o.System, *o.System == ""
	}
	if len(o.Options) > 0 {
		m.Settings.Options = map[string]string{}
	}
	for key, value := range o.Options {
		m.Settings.Options[key] = string(value)
	}
	return m
}

func readMessage(r *http.Request) (chat.Message, error) {
	const sendType = "conversation.send"
	in := struct {
		Type           string            `json:"type"`
		ConversationID string            `json:"conversationId"`
		Text           string            `json:"text"`
		Attachments    []string          `json:"attachments"`
		NoRedact       []string          `json:"noRedact"`
		Places         map[string]string `json:"places"`
		ClearDraft     bool              `json:"clearDraft"`
		EvenIfUnread   bool              `json:"evenIfUnread"`
		Replaces       int               `json:"replaces"`
		turnOptions
	}{Type: sendType}
	if err := readJSON(r, &in, messageJSON); err != nil {
		return chat.Message{}, err
	}
	if in.Type != sendType {
		return chat.Message{}, badRequest("a message's type is %q", sendType)
	}
	for id := range in.Places {
		if !slices.Contains(in.Attachments, id) {
			return chat.Message{}, badRequest("places has %.40q, which is not among the attachments", id)
		}
	}
	m := in.message(in.ConversationID)
	m.Text, m.Attachments, m.NoRedact, m.Places = in.Text, in.Attachments, in.NoRedact, in.Places
	m.Replaces = in.Replaces
	m.ClearDraft, m.EvenIfUnread, m.Key = in.ClearDraft, in.EvenIfUnread, r.Header.Get("Idempotency-Key")
	return m, nil
}

func (s *Server) plan(w http.ResponseWriter, r *http.Request) error {
	m, err := readMessage(r)
	if err != nil {
		return err
	}
	p, err := s.chats.Plan(r.Context(), m, nil)
	if err != nil {
		return err
	}
	p.Problem = withAdvice(p.Problem)
	if !isTrue(r.URL.Query().Get("prompt")) {
		p.Prompt = ""
	}
	return writeJSON(w, p)
}

func (s *Server) send(w http.ResponseWriter, r *http.Request) error {
	m, err := readMessage(r)
	if err != nil {
		return err
	}
	reply, err := s.chats.Send(r.Context(), m)
	if err != nil {
		return err
	}
	return writeJSON(w, object{"conversationId": reply.Chat})
}

func (s *Server) stop(w http.ResponseWriter, r *http.Request) error {
	return done(w, s.chats.Stop(r.Context(), r.PathValue("id")))
}

func (s *Server) retry(w http.ResponseWriter, r *http.Request) error {
	var in struct {
		turnOptions
		EvenIfDone bool `json:"evenIfDone"`
	}
	if err := readJSON(r, &in, smallJSON); err != nil {
		return err
	}
	m := in.message(r.PathValue("id"))
	m.EvenIfDone = in.EvenIfDone
	_, err := s.chats.Retry(r.Context(), m)
	return done(w, err)
}
