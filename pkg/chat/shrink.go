package chat

import (
	"context"
	"errors"
	"slices"

	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/plan"
)

// learnt is what refusals have shown of a model. It holds while the chat stays
// with that model.
type learnt struct {
	Tokens   int64 `json:"tokens,omitempty"`   // that it takes, by Conch's estimate
	Pictures int   `json:"pictures,omitempty"` // that it takes in one request
	// FilesFrom is the first turn whose pictures and PDFs it takes.
	FilesFrom int `json:"filesFrom,omitempty"`
}

// lower returns a model's limits with what was learnt of it.
func (l learnt) lower(c plan.Capabilities) plan.Capabilities {
	if l.Pictures > 0 {
		c.MaxImages = l.Pictures
	}
	if l.Tokens > 0 && l.Tokens < share.Room(c).Tokens {
		// The context also holds the reply, whose share Room knows.
		c.ContextTokens = int(l.Tokens + l.Tokens/3)
		c.ContextTokens -= int(max(0, share.Room(c).Tokens-l.Tokens))
	}
	return c
}

// mayRefuseFiles reports whether a refusal may be the fault of earlier pictures and
// PDFs: the model is new to them, or has just refused the chat.
func (o *outgoing) mayRefuseFiles() bool {
	return !lastOf(replayed(o.past.Turns)).sameModel(o.turn) || lastOf(o.tried()).refused()
}

// learnFrom notes what the nth refusal of a request with this cost says of the
// model, and reports whether it says anything.
func (t *Turn) learnFrom(refusal error, cost share.Cost, nth int, suspectFiles bool) bool {
	e, ok := errors.AsType[*Error](refusal)
	switch {
	case !ok:
		return false
	case e.Code == engines.TooLong:
		t.learnt.Tokens = max(1, cost.Tokens*2/3)
		if nth > 1 {
			t.learnt.Tokens = max(1, cost.Tokens/2)
		}
		if e.Limit > 0 {
			t.learnt.Tokens = min(t.learnt.Tokens, share.Room(plan.Capabilities{ContextTokens: e.Limit}).Tokens)
		}
	case e.Code == engines.TooManyPictures && cost.Images > 1:
		t.learnt.Pictures = int(cost.Images / 2)
		if e.Limit > 0 && int64(e.Limit) < cost.Images {
			t.learnt.Pictures = e.Limit
		}
	case e.Code == engines.Rejected && suspectFiles && t.learnt.FilesFrom != t.Number:
		t.learnt.FilesFrom = t.Number
	default:
		return false
	}
	return true
}

// shrink makes a request within what was just learnt, and reports whether it is
// smaller than the refused one. The history gives way first, and only then the
// message's own attachments.
func (o *outgoing) shrink(ctx context.Context, refused request) (request, bool) {
	req := o.request(ctx, true)
	if len(o.turn.sent) > 0 && !req.cost.Fits(share.Room(o.limits())) {
		req.close()
		err := o.compose(ctx, o.composer().sourcesOf(ctx, o.turn), nil)
		if err != nil || o.turn.onlyNames() {
			return request{}, false
		}
		req = o.request(ctx, true)
	}
	was, now := refused.cost, req.cost
	if now.Tokens < was.Tokens || now.Images+now.Pages < was.Images+was.Pages {
		return req, true
	}
	req.close()
	return request{}, false
}

// onlyNames reports whether a message has attachments, of which nothing is sent.
func (t *Turn) onlyNames() bool {
	return len(t.Attachments) > 0 && !slices.ContainsFunc(t.sent, func(s *sent) bool { return s.Body || len(s.blobs()) > 1 || len(s.Files) > 0 })
}
