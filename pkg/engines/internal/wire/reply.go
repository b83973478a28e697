package wire

import (
	"encoding/json"
	"strings"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/turn"
)

// CallsTools is the stop reason of a reply that waits for its calls' results.
const CallsTools = "tool_calls"

// Reply is the answer to one request, which a dialect fills in as it reads.
type Reply struct {
	Calls []*Call
	// Echo holds what the provider wants back with the calls' results, such as
	// signed thinking, in the dialect's own form. It never outlives the turn.
	Echo  []any
	Usage engines.Usage
	// StopReason is empty until the provider says how the reply ended.
	StopReason string
	// Detail is the provider's explanation of that.
	Detail string

	turn  *turn.Turn
	text  strings.Builder
	gap   string // goes before the first text, after that of earlier replies
	think thinkSplitter
}

// Call is a tool call in a reply and, once it has run, its result.
type Call struct {
	ID, Name  string
	Arguments strings.Builder
	// Extra is a signature or the like, which must go back with the call.
	Extra json.RawMessage

	Result engines.Message
	Failed bool
}

// AddCall starts a call.
func (r *Reply) AddCall(id, name, arguments string) *Call {
	call := &Call{ID: id, Name: name}
	call.Arguments.WriteString(arguments)
	r.Calls = append(r.Calls, call)
	return call
}

// Input returns the arguments to send back with the call's result. Providers
// refuse any that are not a JSON object, even those that their model wrote.
func (c *Call) Input() json.RawMessage {
	arguments := strings.TrimSpace(c.Arguments.String())
	if !strings.HasPrefix(arguments, "{") || !json.Valid([]byte(arguments)) {
		arguments = "{}"
	}
	return json.RawMessage(arguments)
}

// Pictures returns the calls' pictures as a message, for an API whose results
// hold only text. It is empty if there are none.
func (r *Reply) Pictures() engines.Message {
	m := engines.Message{Role: engines.User}
	for _, call := range r.Calls {
		m.Pictures = append(m.Pictures, call.Result.Pictures...)
	}
	if len(m.Pictures) > 0 {
		m.Text = "These are the pictures of the tool results above, in order."
	}
	return m
}

// Text returns the reply's text so far.
func (r *Reply) Text() string { return r.text.String() }

// Say passes on the next piece of the reply.
func (r *Reply) Say(text string) {
	if text == "" {
		return
	}
	r.text.WriteString(text)
	r.turn.Delta(r.gap + text)
	r.gap = ""
}

// Think passes on the next piece of the model's thinking.
func (r *Reply) Think(text string) { r.turn.Thinking(text) }

// SayAfterThinking is [Reply.Say] for a server that may start the text with the
// model's thinking, between <think> tags.
func (r *Reply) SayAfterThinking(piece string) {
	thinking, text := r.think.next(piece)
	r.Think(thinking)
	r.Say(text)
}

func (r *Reply) flush() {
	thinking, text := r.think.rest()
	r.Think(thinking)
	r.Say(text)
}

// thinkSplitter takes <think>…</think> off the start of a text that comes in
// pieces. The same tags further on are part of the reply.
type thinkSplitter struct {
	state int
	held  string // what may be the start of a tag
}

const (
	atStart = iota
	inThinking
	afterThinking // in the white space that follows it
	inReply
)

func (s *thinkSplitter) next(piece string) (thinking, text string) {
	const openTag, closeTag, space = "<think>", "</think>", " \t\r\n"
	text, s.held = s.held+piece, ""
	if s.state == atStart {
		start := strings.TrimLeft(text, space)
		switch {
		case strings.HasPrefix(start, openTag):
			s.state, text = inThinking, start[len(openTag):]
		case strings.HasPrefix(openTag, start) && len(text)-len(start) < 100:
			s.held = text
			return "", ""
		default:
			s.state = inReply
		}
	}
	if s.state == inThinking {
		var closed bool
		thinking, text, closed = strings.Cut(text, closeTag)
		if closed {
			s.state = afterThinking
		} else if i := strings.LastIndexByte(thinking, '<'); i >= 0 && strings.HasPrefix(closeTag, thinking[i:]) {
			thinking, s.held = thinking[:i], thinking[i:]
		}
	}
	if s.state == afterThinking {
		text = strings.TrimLeft(text, space)
		if text != "" {
			s.state = inReply
		}
	}
	return thinking, text
}

func (s *thinkSplitter) rest() (thinking, text string) {
	if s.state == inThinking {
		return s.held, ""
	}
	return "", s.held
}
