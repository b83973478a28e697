package wire

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/plan"
)

// Hosted is the engine of a provider that has one API for its own models, with a
// paged list of them and a route for each.
type Hosted struct {
	*Client
	Title, DefaultModel string
	// ModelsPath is the list's route, and the start of each model's. PageSize and
	// PageAfter are the names of its parameters.
	ModelsPath, PageSize, PageAfter string
	// ReadPage gives a page's chat models, and what asks for the next page, or "".
	ReadPage func(page gjson.Result) (models []engines.Model, next string)
	// Describe gives a model by the API's entry for it, which may be empty.
	Describe func(id string, entry gjson.Result) engines.Model
}

// Info describes the engine.
func (h Hosted) Info() engines.Info {
	return engines.Info{Name: h.Name, Title: h.Title, Setup: h.config.Setup, Capabilities: h.Limits("")}
}

// Ready checks that there is a key. It doesn't ask whether the key is good.
func (h Hosted) Ready(context.Context) error { return h.Configured() }

// Limits returns what the table of limits says of a model.
func (h Hosted) Limits(id string) plan.Capabilities {
	return h.Describe(id, gjson.Result{}).Capabilities
}

// Models lists the models that the key can use.
func (h Hosted) Models(ctx context.Context) ([]engines.Model, error) {
	const mostPages = 50
	var all []engines.Model
	query := url.Values{h.PageSize: {"1000"}}
	for range mostPages {
		page, err := h.Ask(ctx, h.ModelsPath+"?"+query.Encode(), nil)
		if err != nil {
			return nil, err
		}
		models, next := h.ReadPage(page)
		all = append(all, models...)
		if next == "" || next == query.Get(h.PageAfter) {
			break
		}
		query.Set(h.PageAfter, next)
	}
	return all, nil
}

// Model asks the API only about a model that the table doesn't know in full.
func (h Hosted) Model(ctx context.Context, id string) (engines.Model, error) {
	id = cmp.Or(strings.TrimPrefix(id, "models/"), h.DefaultModel) // Gemini's names start so.
	if known := h.Describe(id, gjson.Result{}); known.ReplyTokens > 0 {
		return known, nil
	}
	entry, err := h.LookUp(ctx, h.ModelsPath+"/"+url.PathEscape(id))
	return h.Describe(id, entry), err
}
