package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/turn"
)

// maxRounds is how many times in a turn a model gets the results of its calls.
const maxRounds = 12

// Dialect writes a conversation as a request to one API. Its error is for a
// setting that the API can't take.
type Dialect func(*Conversation) (Post, error)

// Post is one request, with the way to read its answer.
type Post struct {
	Path string
	Body Object
	// Read adds one event of the answer to the reply, and says if it was the last.
	Read func(r *Reply, event gjson.Result) (last bool)
}

// Conversation is a turn as far as it has come.
type Conversation struct {
	engines.Request
	// Rounds are this turn's earlier replies, each with its calls' results.
	Rounds []*Reply
	// MustAnswer says that the model may call no more tools.
	MustAnswer bool
	// Refused holds the optional parts of a request that the server has refused.
	Refused map[Optional]bool
	Encode  Encoding

	provider turn.Provider
	gap      string   // separates the next text from that of earlier rounds
	notices  []string // for the person, once a changed request is accepted
}

// CheckSettings refuses bad settings, and an effort that is not one of these.
func (c *Conversation) CheckSettings(efforts ...string) error {
	return c.provider.CheckSettings(c.Settings, efforts...)
}

func (c *Client) conversation(req engines.Request, encode Encoding) *Conversation {
	if !req.Model.Capabilities.Tools {
		req.Tools = nil
	}
	return &Conversation{Request: req, Refused: map[Optional]bool{}, Encode: encode, provider: c.Provider}
}

// Accepts checks a request's settings, for [engines.Engine].
func (c *Client) Accepts(req engines.Request) error {
	req.Messages = nil
	_, err := c.dialect(c.conversation(req, Elided))
	return err
}

// Show writes the first request of a turn, without its credentials and with each
// file's size in place of its bytes.
func (c *Client) Show(w io.Writer, req engines.Request) error {
	if err := c.valid(); err != nil {
		return err
	}
	post, err := c.dialect(c.conversation(req, Elided))
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(w, "POST %s%s\n", c.origin(), c.Secrets.Mask(path.Join("/", c.base.Load().Path, post.Path))); err != nil {
		return err
	}
	return Indent(w, post.Body)
}

// Send runs a turn: it asks the model, runs the tools that the model calls, and
// asks again with their results, until the model answers.
func (c *Client) Send(ctx context.Context, req engines.Request, emit func(engines.Event)) error {
	if err := c.Configured(); err != nil {
		return err
	}
	return c.Run(ctx, req, emit, func(ctx context.Context, t *turn.Turn) error {
		conv := c.conversation(req, Base64)
		toolbox := t.Toolbox(conv.Request)
		for {
			reply, err := c.ask(ctx, t, conv)
			if err != nil {
				return err
			}
			// Several servers say "stop" of a reply that ends in calls.
			wantsTools := len(reply.Calls) > 0 && (reply.StopReason == CallsTools || reply.StopReason == turn.Complete)
			switch {
			case !wantsTools:
				return t.Stop(reply.StopReason, reply.Detail)
			case conv.MustAnswer:
				return t.Stop(turn.ToolLimit, "")
			}
			if err := conv.runCalls(ctx, t, toolbox, reply); err != nil {
				return err
			}
		}
	})
}

// runCalls runs a reply's calls, and adds it to the conversation with their results.
func (c *Conversation) runCalls(ctx context.Context, t *turn.Turn, toolbox *turn.Toolbox, reply *Reply) error {
	if len(reply.Calls) > turn.MaxCalls {
		return t.Stop(turn.ToolLimit, "")
	}
	switch {
	case reply.Text() == "":
	case len(c.Schema) > 0 || c.Refused[schemaField]:
		t.Replace("") // The reply is to be nothing but JSON.
	default:
		c.gap = "\n\n"
	}
	toolbox.Measured(reply.Usage)
	for i, call := range reply.Calls {
		result, err := toolbox.Call(ctx, call.Name, call.Arguments.String(), len(reply.Calls)-i)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		call.Result = result
		if err != nil {
			call.Result.Text, call.Failed = "Error: "+err.Error(), true
		}
		if Blank(call.Result.Text) {
			call.Result.Text = "(No text.)"
		}
	}
	c.Rounds = append(c.Rounds, reply)
	if len(c.Rounds) == maxRounds || toolbox.UsedUp() {
		c.endCalls("The model has reached this turn's limit on tools, and answers from what it has read.")
	}
	return nil
}

// endCalls makes the model answer, and tells it and the person why.
func (c *Conversation) endCalls(notice string) {
	calls := c.Rounds[len(c.Rounds)-1].Calls
	last := calls[len(calls)-1]
	if !strings.HasSuffix(last.Result.Text, turn.AnswerNow) {
		last.Result.Text += "\n\n" + turn.AnswerNow
	}
	c.MustAnswer = true
	c.notices = append(c.notices, notice)
}

// ask gets the model's next reply. While nothing of it has come, it tries again
// after a failure that may pass, or without a part that the server refused.
func (c *Client) ask(ctx context.Context, t *turn.Turn, conv *Conversation) (*Reply, error) {
	for attempt := 0; ; {
		var reply *Reply
		err := c.atEitherAddress(func(base *url.URL) error {
			reply = &Reply{turn: t, gap: conv.gap}
			return c.stream(ctx, base, conv, reply)
		})
		t.Count(reply.Usage)
		failed, ok := errors.AsType[*failure](err)
		switch {
		case !ok || ctx.Err() != nil || reply.Text() != "":
			return reply, err
		case conv.dropOptional(c.dialect, failed):
			continue
		case conv.refusedSetting(failed) != "":
			return nil, c.Unsupported(conv.refusedSetting(failed), "%s", failed.cause.Message)
		case conv.dropTools(failed), conv.dropResults(failed):
			continue
		}
		wait := cmp.Or(failed.cause.RetryAfter, firstBackoff<<attempt)
		if !failed.mayPass || attempt == retries || wait > turn.LongestWait {
			return nil, err
		}
		t.Retrying(wait)
		if err := t.Wait(ctx, wait); err != nil {
			return nil, err
		}
		attempt++
	}
}
