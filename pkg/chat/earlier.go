package chat

import (
	"cmp"
	"context"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"conch.example/conch.git/internal/table"
	"conch.example/conch.git/internal/tools"
	"conch.example/conch.git/pkg/picture"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/sniff"

	"github.com/dustin/go-humanize/english"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/oneline"
	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/plan"
)

// given is an attachment that the chat has given its present provider.
type given struct {
	*sent
	turn *Turn
}

// given returns the attachments that follow-up questions and tools may reach, the
// newest first: none from before a handoff, and of several with one name the last.
func (h *history) given() (all []given) {
	seen := map[string]bool{}
	for _, t := range slices.Backward(h.turns[h.moved:]) {
		var own []given
		for _, s := range t.sent[:len(t.Attachments)] {
			a := s.attachment
			if !seen[a.ID] && (s.Several || !seen["/"+a.Name]) && (s.fresh || s.repeated || h.copies.present[a.ID]) {
				own = append(own, given{s, t})
			}
		}
		// Two files of one message may share a name, and neither replaces the other.
		for _, g := range own {
			seen[g.attachment.ID], seen["/"+g.attachment.Name] = g.attachment.ID != "", true
		}
		all = append(all, own...)
	}
	return all
}

// readsLike reports whether two attachments were read by the same rules.
func (g given) readsLike(other given) bool {
	a, b := g.turn.shape, other.turn.shape
	return a.Encoding == b.Encoding && a.OCRLanguage == b.OCRLanguage && a.Numbers == b.Numbers && reflect.DeepEqual(a.Members, b.Members)
}

// followUp returns the passages of earlier attachments that answer the message's
// words, and that the model does not have. It takes a quarter of the budget at
// most. An attachment that can't be read any more only adds nothing.
func (o *outgoing) followUp(ctx context.Context) (passages []*sent) {
	h := o.history()
	cut := slices.DeleteFunc(h.given(), func(g given) bool { return !g.More || g.turn == o.turn })
	if o.turn.Text == "" || len(cut) == 0 {
		return nil
	}
	var groups [][]given
	for _, g := range cut {
		i := slices.IndexFunc(groups, func(group []given) bool { return g.readsLike(group[0]) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], g)
	}
	fit := h.fit()
	budget := o.followUpBudget(h, *cmp.Or(o.m.Budget, &cut[0].turn.shape.Budget), fit.Cost, int64(len(groups)))
	for _, group := range groups {
		c := composer{opt: o.m.Reading, copies: o.copies, dry: true}.forTurn(group[0].turn)
		c.opt.Words, c.opt.Budget, c.opt.Keep = o.turn.Text, &budget, excerpt.Auto
		// Only text is added, but whether scans are read as text depends on this.
		c.opt.Model = plan.Capabilities{Images: h.limits.Images}
		c.opt.OnlyAnswers, c.opt.Sent, c.opt.Tokens = true, map[string][]excerpt.Span{}, false
		var sources []*source
		for i, inputs := range o.copies.distinctInputs(ctx, group) {
			g := group[i]
			if len(inputs) > 0 {
				sources = append(sources, &source{Attachment: g.attachment, inputs: inputs, several: g.Several})
				h.addSpans(c.opt.Sent, g, fit)
			}
		}
		found, _ := c.compose(ctx, sources, nil)
		for _, s := range found {
			if s.Body {
				s.Of, s.attachment.Warnings = s.attachment, nil
				passages = append(passages, s)
			}
		}
	}
	return passages
}

// outOfReach tells the person of the files that follow-up questions and tools would
// read, but that were not saved and are no longer as they were sent.
func (c copies) outOfReach(ctx context.Context, attachments []given) []Notice {
	var gone []Attachment
	seen := map[string]bool{} // The newest come first, so a file that was attached again is found whole.
	for _, g := range attachments {
		for _, in := range g.inputs {
			seen[in.given.Name] = true
		}
		if g.inputs != nil || !g.attachment.AsSent {
			continue
		}
		files, _ := c.originsOf(ctx, g.sent, g.attachment.ID)
		for _, f := range files {
			// What a folder's rules left out was never opened, and has no path either.
			wasRead := f.Path != "" || !f.Found && !f.Listed
			if g.needsTools() && wasRead && !seen[f.Name] && !f.matches(os.Stat(f.Path)) {
				gone = append(gone, Attachment{Name: f.Name})
			}
			seen[f.Name] = true
		}
	}
	if gone == nil {
		return nil
	}
	text := "Not saved with the chat, and changed or gone since, so the model has only what was sent of: " + listNames(gone) + "."
	return []Notice{{Kind: aboutHistory, Text: text}}
}

// distinctInputs returns the inputs of each attachment. A folder that was attached
// twice has its files only in the first.
func (c copies) distinctInputs(ctx context.Context, attachments []given) [][]*input {
	all, seen := make([][]*input, len(attachments)), map[string]bool{}
	for i, g := range attachments {
		inputs, _ := c.inputsOf(ctx, g.sent, *g.attachment)
		all[i] = slices.DeleteFunc(inputs, func(in *input) bool { return g.Several && seen[in.given.Name] })
		for _, in := range all[i] {
			seen[in.given.Name] = true
		}
	}
	return all
}

// followUpBudget returns one of so many shares of a quarter of the budget, or less
// if the message's own attachments leave less. The request costs so much without it.
func (o *outgoing) followUpBudget(h *history, b plan.Budget, request share.Cost, shares int64) plan.Budget {
	var used share.Cost
	limits := o.limits()
	for _, s := range o.turn.sent {
		used = used.Add(s.measure().Cost(share.Whole, limits))
	}
	quarter := func(all, used int64) int64 { return max(1, min(all/4, all-used)/shares) }
	part := plan.Budget{Each: (b.Each + 3) / 4}
	if share.HasTotal(b, limits) {
		part.Total = quarter(share.Total(b, limits), used.Chars)
	}
	if limits.ContextTokens > 0 || b.Tokens > 0 {
		room := share.Room(limits).Tokens
		part.Tokens = quarter(min(room, cmp.Or(b.Tokens, room)), used.Tokens)
		// Fewer passages are better than pushing out the excerpt that they add to,
		// unless there is room for hardly any.
		const hardlyAny = 2000
		if free := (h.room().Tokens - request.Tokens) * 3 / 4 / shares; free >= min(part.Tokens/3, hardlyAny) {
			part.Tokens = max(1, min(part.Tokens, free))
		}
	}
	return part
}

// addSpans adds what the model still has of an attachment: what has given way to
// newer things can be sent again.
func (h *history) addSpans(spans map[string][]excerpt.Span, g given, fit share.History) {
	first := max(fit.Dropped, slices.Index(h.turns, g.turn))
	for i := first; i < len(h.turns); i++ {
		for j, s := range h.turns[i].sent {
			if s.attachment.ID != g.attachment.ID || fit.Fates[i][j] > share.TextOnly {
				continue
			}
			for name, sent := range s.Spans {
				spans[name] = append(spans[name], sent...)
				slices.SortFunc(spans[name], func(a, b excerpt.Span) int { return cmp.Compare(a.Start, b.Start) })
			}
		}
	}
}

// describePassages names what a follow-up adds of an attachment.
func (s *sent) describePassages() string {
	const named = 3
	if s.Of.Included != "" {
		return s.Of.Name + "#" + oneline.Short(s.Of.Included, 80)
	}
	files := slices.Sorted(maps.Keys(s.Spans))
	if len(files) > named {
		return "passages of " + strings.Join(files[:named], ", ") + " and " + english.Plural(len(files)-named, "more file", "")
	}
	return "passages of " + strings.Join(files, ", ")
}

// offersTools reports whether the model can gain by searching, reading and querying
// these attachments, and may.
func (o *outgoing) offersTools(all []given) bool {
	return o.to.model.Capabilities.Tools && !o.turn.noTools && !o.service.opt.NoTools && slices.ContainsFunc(all, given.needsTools)
}

// addTools gives a request the tools over the attachments that the model was given.
func (o *outgoing) addTools(ctx context.Context, req *request, all []given) {
	can := req.Model.Capabilities
	var inputs []prompt.Input
	var opt tools.Options
	for _, g := range slices.Backward(all) {
		opt.Encoding = cmp.Or(g.turn.shape.Encoding, opt.Encoding)
		opt.OCRLanguage = cmp.Or(g.turn.shape.OCRLanguage, opt.OCRLanguage)
		if g.holdsFiles() {
			opt.Members = g.turn.shape.Members
		}
	}
	for i, own := range slices.Backward(o.copies.distinctInputs(ctx, all)) {
		// The tools follow one set of rules, so an archive that was read by others stays out of reach.
		if all[i].holdsFiles() && !reflect.DeepEqual(all[i].turn.shape.Members, opt.Members) {
			continue
		}
		for _, in := range own {
			if !in.spent {
				inputs = append(inputs, in.later())
			}
		}
	}
	if len(inputs) == 0 {
		return
	}
	if can.Images {
		opt.Pictures = &picture.Limits{Side: can.ImageSide, Bytes: can.ImageBytes, Types: can.ImageTypes}
	}
	set := tools.ForAttachments(inputs, opt)
	req.Tools, req.close = set.Tools(), set.Close
}

// needsTools reports whether an attachment was cut, or is a table. Of one that an
// earlier version sent, only its card says so.
func (g given) needsTools() bool {
	a := g.attachment
	return g.More || g.Table || a.Status == prompt.Cut || table.CanQuery(a.Type, a.Name)
}

func (g given) holdsFiles() bool { return g.Nested || g.attachment.Family == sniff.Archive }
